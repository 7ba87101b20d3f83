"""Find the words in lines of ink."""

import numpy as np

from handwriting.page import Finding, FindingKind, Prompt, Status, Token
from handwriting.segment.model import Model
from handwriting.segment.reading import LineInk, LineReading, PageReading, WordReading


def align(lines: list[LineInk], prompt: Prompt | None, model: Model | None = None) -> PageReading:
    direction = prompt.direction if prompt else "rtl"
    rows = prompt.lines if prompt else []
    readings = [
        _cut(line, rows[n] if n < len(rows) else [], direction == "rtl", n if n < len(rows) else None)
        for n, line in enumerate(lines)
    ]
    return PageReading(readings, direction, [] if lines else [Finding(FindingKind.BLANK)])


def _cut(line: LineInk, tokens: list[Token], backwards: bool, row: int | None) -> LineReading:
    mask = line.mask[:, ::-1] if backwards else line.mask
    inked = np.flatnonzero(mask.any(axis=0))
    gaps = np.diff(inked)
    count = len(tokens) - 1 if tokens else int((gaps > len(mask) / 3).sum())
    widest = np.argsort(-gaps)[:count]
    cuts = np.sort(inked[widest[gaps[widest] > 1]])
    labels = (mask * (np.searchsorted(cuts, np.arange(mask.shape[1])) + 1)).astype(np.uint16)
    words = [WordReading(token, Status.OK, 0.3) for token in tokens[: len(cuts) + 1]]
    words = words or [WordReading(None, Status.EXTRA, 0.3) for _ in range(len(cuts) + 1)]
    return LineReading(labels[:, ::-1] if backwards else labels, words, row)
