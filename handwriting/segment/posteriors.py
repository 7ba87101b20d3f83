"""The chance of each state in each frame of each line, given the whole page.

A line starts where the one before it ended, but sweeping one line after another is slow. So all are swept together,
with no word from their neighbours. Those whose neighbours then have something new to say are swept again.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from handwriting.segment.chain import Chain, Chances, skip_cost
from handwriting.segment.spelling import Spelled
from handwriting.segment.sweep import Swept, sweep

# Costs are minus the natural logarithm of a weight.
SKIPPED_LINE = 20.0
OWN_BREAK = 10.0  # ending a line where the prompt's does not end
SETTLED = 0.002  # a line is not swept again to move less chance than this


def posteriors(chains: Sequence[Chain], odds: Sequence[Chances], tokens: Sequence[Spelled]) -> list[Chances]:
    stops = [
        np.array([0]),
        *(np.arange(chain.window.start, chain.window.stop + 1) for chain in chains),
        np.array([len(tokens)]),
    ]
    breaks = _Breaks(tokens)
    crossings = [breaks.weights(ends, starts) for ends, starts in pairwise(stops)]
    # What each line says of its own two ends. The page's start and end count as lines.
    ending, starting = ([np.ones(len(own)) for own in stops] for _ in range(2))
    swept: dict[int, Swept] = {}
    given: dict[int, tuple[Chances, Chances]] = {}
    while True:
        told = [
            (_normalised(ending[line] @ before), _normalised(after @ starting[line + 2]))
            for line, (before, after) in enumerate(pairwise(crossings))
        ]
        due = [
            line
            for line, (start, end) in enumerate(told)
            if line not in given
            or _moves(starting[line + 1], given[line][0], start)
            or _moves(ending[line + 1], given[line][1], end)
        ]
        if not due:
            return [swept[line].chances for line in range(len(chains))]
        starts, ends = zip(*(told[line] for line in due), strict=True)
        found = sweep([chains[line] for line in due], [odds[line] for line in due], starts, ends)
        for line, own in zip(due, found, strict=True):
            swept[line], given[line] = own, told[line]
            starting[line + 1], ending[line + 1] = _normalised(own.starting), _normalised(own.ending)


def _moves(own: Chances, given: Chances, told: Chances) -> bool:
    """Whether the news changes the chances at one end of a line. It counts twice, as the other end may agree."""
    return bool(np.abs(_normalised(own * given) - _normalised(own * told * (told / given))).sum() > 2 * SETTLED)


class _Breaks:
    """The weight of ending a line before one token and starting the next line at another."""

    def __init__(self, tokens: Sequence[Spelled]) -> None:
        rows = np.array([-1, *(token.row for token in tokens), -2])
        self._at_row = np.diff(rows) != 0
        self._rows_before = np.cumsum(self._at_row)
        self._skipped = np.cumsum([0, *map(skip_cost, tokens)])
        self._own_break = OWN_BREAK if rows.max() > 0 else 0

    def weights(self, ends: NDArray[np.intp], starts: NDArray[np.intp]) -> Chances:
        ends = ends[:, None]
        by_words = self._skipped[starts] - self._skipped[ends]
        leap = SKIPPED_LINE + np.abs(self._rows_before[starts] - self._rows_before[ends]) ** 0.5
        leap = leap + SKIPPED_LINE * ~(self._at_row[starts] & self._at_row[ends])
        costs = np.minimum(by_words, leap) + self._own_break * ~self._at_row[ends]
        return np.exp(-np.where(starts >= ends, costs, 200))


def _normalised(weights: Chances) -> Chances:
    weights = weights + 1e-300
    return weights / weights.sum() + 1e-100
