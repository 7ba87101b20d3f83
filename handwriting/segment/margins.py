"""Take a page number or a blot in the margin out of the line that it happens to be level with."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from handwriting.segment.align import ReadLine
from handwriting.segment.lines import FoundLine
from handwriting.segment.paper import LETTER_HEIGHT
from handwriting.segment.strips import LineInk

CLEAR = 2.5 * LETTER_HEIGHT  # working pixels between it and every word of the prompt, across the page
FEWEST = 3  # lines that show where the margins are


def clear_margins(found: list[FoundLine], lines: list[ReadLine]) -> None:
    """It becomes a line of its own, at the end of both lists."""
    prompted = [line for line in lines if any(word.spelled for word in line.words)]
    if len(prompted) < FEWEST:
        return
    xs = np.concatenate([word.ink.xs for line in prompted for word in line.words if word.spelled])
    for own, line in list(zip(found, lines, strict=True)):
        inside = [word for word in line.words if _apart(word.ink.xs, xs) <= CLEAR]
        outside = [word for word in line.words if _apart(word.ink.xs, xs) > CLEAR]
        if not inside or not outside:
            continue
        kept = np.concatenate([word.ink.xs for word in inside])
        if min(_apart(word.ink.xs, kept) for word in outside) > CLEAR:  # or else the line simply runs on
            for word in outside:
                found.append(replace(own, ink=(ink := LineInk(word.ink)), baseline=_between(own.baseline, ink.xs)))
                lines.append(ReadLine(replace(line.evidence, line=ink), [word]))
            line.words, own.baseline = inside, _between(own.baseline, kept)


def _apart(some: NDArray[np.int32], others: NDArray[np.int32]) -> int:
    return int(max(others.min() - some.max(), some.min() - others.max()))


def _between(baseline: NDArray[np.float64], xs: NDArray[np.int32]) -> NDArray[np.float64]:
    along = np.unique(np.clip([xs.min(), *baseline[:, 0], xs.max()], xs.min(), xs.max()))
    return np.column_stack([along, np.interp(along, *baseline.T)])
