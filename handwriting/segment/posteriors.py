"""The chance of each state in each frame of each line, given the whole page.

A line starts where the one before it ended, but sweeping one line after another is slow. So all are swept together,
with no word from their neighbours. Those whose neighbours then have something new to say are swept again. A page
that has not settled by then, as when it is not this prompt, is finished line by line: down the page, and back up.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from handwriting.segment.chain import Chain, Chances, skip_cost
from handwriting.segment.spelling import Spelled
from handwriting.segment.sweep import sweep

# Costs are minus the natural logarithm of a weight.
SKIPPED_LINE = 20.0
OWN_BREAK = 10.0  # ending a line where the prompt's does not end

ROUNDS = 2  # of sweeping lines together
SETTLED = 0.002  # a line is not swept again to move less chance than this
ECHO = 4  # times that a neighbour's news counts in judging that, since several lines may each push a little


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
    chances: dict[int, Chances] = {}
    given: dict[int, tuple[Chances, Chances]] = {}

    def update(lines: Sequence[int]) -> bool:
        """Whether any of these had to be swept."""
        due = {}
        for line in lines:
            start = _normalised(ending[line] @ crossings[line])
            end = _normalised(crossings[line + 1] @ starting[line + 2])
            if (
                line not in given
                or _moves(starting[line + 1], given[line][0], start)
                or _moves(ending[line + 1], given[line][1], end)
            ):
                due[line] = start, end
        if due:
            starts, ends = zip(*due.values(), strict=True)
            found = sweep([chains[line] for line in due], [odds[line] for line in due], starts, ends)
            for line, own in zip(due, found, strict=True):
                chances[line], given[line] = own.chances, due[line]
                starting[line + 1], ending[line + 1] = _normalised(own.starting), _normalised(own.ending)
        return bool(due)

    every = range(len(chains))
    unsettled = all(update(every) for _ in range(ROUNDS))
    while unsettled:
        unsettled = sum(update([line]) for line in [*every, *reversed(every)]) > 0
    return [chances[line] for line in every]


def _moves(own: Chances, given: Chances, told: Chances) -> bool:
    """Whether the news may change the chances at one end of a line."""
    before = np.log(own * given)
    after = before + ECHO * np.log(told / given)
    shares = [_normalised(np.exp(logs - logs.max())) for logs in (before, after)]
    return bool(np.abs(shares[0] - shares[1]).sum() > 2 * SETTLED)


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
