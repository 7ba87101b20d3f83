"""What passes between the line finders and the aligner."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from handwriting.page import Direction, Finding, Status, Token


@dataclass
class LineInk:
    """The ink of one line and of no other, cropped from the page at the working resolution."""

    mask: NDArray[np.bool_]
    left: int = 0
    top: int = 0


@dataclass
class CharacterReading:
    text: str
    position: str
    left: float  # columns of the line's mask
    right: float


@dataclass
class WordReading:
    token: Token | None
    status: Status
    confidence: float
    characters: list[CharacterReading] = field(default_factory=list)


@dataclass
class LineReading:
    """A line's words in reading order. `labels` has the mask's shape: n on the ink of `words[n - 1]`, else 0."""

    labels: NDArray[np.uint16]
    words: list[WordReading]
    prompt_line: int | None = None


@dataclass
class PageReading:
    """One reading for each line given, in the same order. A finding names line n, counted from 1, as `zn`."""

    lines: list[LineReading]
    direction: Direction
    findings: list[Finding] = field(default_factory=list)
