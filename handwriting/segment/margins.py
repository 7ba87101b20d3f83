"""Take a page number or a blot in the margin out of the line that it happens to be level with."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from handwriting.segment.align import ReadLine
from handwriting.segment.lines import FoundLine
from handwriting.segment.paper import LETTER_HEIGHT
from handwriting.segment.strips import LineInk
from handwriting.segment.words import ReadWord

CLEAR = 2.5 * LETTER_HEIGHT  # working pixels between it and every word of the text, across the page
FEWEST = 3  # lines that show where the margins are
NEAREST = 7  # lines that show it best, since the margins of a photograph lean


def clear_margins(found: list[FoundLine], lines: list[ReadLine]) -> None:
    """It becomes a line of its own, at the end of both lists."""
    # With no prompt, the margins are shown by the words that have a neighbour near them.
    text = [[word for word in line.words if word.spelled] for line in lines]
    text = text if any(text) else list(map(_in_company, lines))
    rows = [row for row, words in enumerate(text) if words]
    if len(rows) < FEWEST:
        return
    spans = {row: _span(text[row]) for row in rows}
    for here, (own, line) in enumerate(list(zip(found, lines, strict=True))):
        if set(map(id, line.words)) <= set(map(id, text[here])):
            continue
        xs = np.concatenate([spans[row] for row in sorted(rows, key=lambda row: abs(row - here))[:NEAREST]])
        inside = [word for word in line.words if _apart(word.ink.xs, xs) <= CLEAR]
        outside = [word for word in line.words if _apart(word.ink.xs, xs) > CLEAR]
        if not inside or not outside:
            continue
        kept = _span(inside)
        if min(_apart(word.ink.xs, kept) for word in outside) > CLEAR:  # or else the line simply runs on
            for word in outside:
                found.append(replace(own, ink=(ink := LineInk(word.ink)), baseline=_between(own.baseline, ink.xs)))
                lines.append(ReadLine(replace(line.evidence, line=ink), [word]))
            line.words, own.baseline = inside, _between(own.baseline, kept)


def _in_company(line: ReadLine) -> list[ReadWord]:
    return [word for pair in pairwise(line.words) if _apart(pair[0].ink.xs, pair[1].ink.xs) <= CLEAR for word in pair]


def _span(words: list[ReadWord]) -> NDArray[np.int32]:
    return np.array([min(word.ink.xs.min() for word in words), max(word.ink.xs.max() for word in words)])


def _apart(some: NDArray[np.int32], others: NDArray[np.int32]) -> int:
    return int(max(others.min() - some.max(), some.min() - others.max()))


def _between(baseline: NDArray[np.float64], xs: NDArray[np.int32]) -> NDArray[np.float64]:
    along = np.unique(np.clip([xs.min(), *baseline[:, 0], xs.max()], xs.min(), xs.max()))
    return np.column_stack([along, np.interp(along, *baseline.T)])
