"""The hidden Markov model of copying a prompt, and the chance of each of its states in each frame of each line.

Before each token lie a gap and room for words that the prompt lacks. Each letter has two states. A token may be
skipped, or have another word written in its place. A line starts and ends in a gap.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handwriting.segment.alphabet import SPACE
from handwriting.segment.evidence import ANYTHING
from handwriting.segment.spelling import Spelled

Chances = NDArray[np.float64]

# Costs are minus the natural logarithm of a weight.
SKIPPED_WORD = 18.0
SKIPPED_SIGN = 6.0  # scribes often leave punctuation out
ADDED_WORD = 20.0
WRONG_WORD = 30.0
SKIPPED_LINE = 20.0
OWN_BREAK = 10.0  # ending a line where the prompt's does not end
SHORTEST_WORD = 3  # frames of a word that the prompt lacks
RESCALE = 8  # frames between normalisations, which keep the products within a float's range

GAP, ADDED, LETTER = range(3)


class Chain:
    """The states of some tokens. Token k has place 2k + 1, and what lies before it has place 2k."""

    def __init__(self, tokens: Sequence[Spelled], window: range) -> None:
        self.window = window
        classes: list[int] = []
        kinds: list[int] = []
        gaps: list[int] = []
        arcs: list[tuple[int, int, float]] = []
        for token in [*tokens[window.start : window.stop], None]:
            gaps.append(gap := len(classes))
            first = gap + 1 + SHORTEST_WORD
            classes += [SPACE] + [ANYTHING] * SHORTEST_WORD + (token.classes if token else [])
            kinds += [GAP] + [ADDED] * SHORTEST_WORD + [LETTER] * (len(classes) - first)
            arcs += [(gap, gap, 0), (gap, gap + 1, ADDED_WORD), (first - 1, first - 1, 0), (first - 1, gap, 0)]
            arcs += [(state, state + 1, 0) for state in range(gap + 1, first - 1)]
            if token:
                arcs += _token_arcs(token, gap, first, len(classes))
        self.classes, self.kinds, self.gaps = np.array(classes), np.array(kinds), np.array(gaps)
        self.places = 2 * (window.start + np.cumsum(self.kinds == GAP) - 1) + (self.kinds == LETTER)
        sources, targets, costs = np.array(arcs).T
        self._sources, self._targets, self._weights = sources.astype(np.intp), targets.astype(np.intp), np.exp(-costs)

    def sweep(self, odds: Chances, at_gaps: Chances, *, backwards: bool) -> Chances:
        """For each frame and state, the weight of all the paths that reach it from one end, less its own odds."""
        sources, targets = (self._targets, self._sources) if backwards else (self._sources, self._targets)
        weights, count = self._weights, len(self.classes)
        reaching: NDArray[Any] = np.zeros(count)
        reaching[self.gaps] = at_gaps / at_gaps.sum()
        rows = []
        for frame, row in enumerate(odds[::-1] if backwards else odds):
            rows.append(reaching)
            reaching = np.bincount(targets, (reaching * row)[sources] * weights, count)
            if not frame % RESCALE:
                reaching = reaching / reaching.sum() + 1e-150  # no state is ruled out, so the two sweeps always meet
        return np.array(rows[::-1] if backwards else rows)


def _token_arcs(token: Spelled, gap: int, first: int, following: int) -> list[tuple[int, int, float]]:
    arcs = [(gap, first, 0.0), (first - 1, following, WRONG_WORD - ADDED_WORD), (gap, following, _skip_cost(token))]
    arcs += [(state, state + step, 0) for state in range(first, following) for step in (0, 1)]
    if token.is_word:
        for letter, index in enumerate(token.letters):
            if not token.token.text[index].isalnum():
                state = first + 2 * letter
                arcs.append((state - 1 if letter else gap, state + 2, SKIPPED_SIGN))
    return arcs


def _skip_cost(token: Spelled) -> float:
    return SKIPPED_WORD if token.is_word else SKIPPED_SIGN


def posteriors(chains: Sequence[Chain], odds: Sequence[Chances], tokens: Sequence[Spelled]) -> list[Chances]:
    """Forward-backward over the whole page: for each line, the chance of each state in each frame."""
    stops = [
        np.array([0]),
        *(np.arange(chain.window.start, chain.window.stop + 1) for chain in chains),
        np.array([len(tokens)]),
    ]
    breaks = _Breaks(tokens)
    crossings = [breaks.weights(ends, starts) for ends, starts in pairwise(stops)]
    forwards, carried = [], np.ones(1)
    for chain, line, crossing in zip(chains, odds, crossings, strict=False):
        forwards.append(chain.sweep(line, carried @ crossing, backwards=False) * line)
        carried = _normalised(forwards[-1][-1, chain.gaps])
    carried = np.ones(1)
    for chain, line, crossing, forward in zip(
        *(part[::-1] for part in (chains, odds, crossings, forwards)), strict=False
    ):
        backward = chain.sweep(line, crossing @ carried, backwards=True)
        carried = _normalised((backward[0] * line[0])[chain.gaps])
        forward *= backward
        forward /= forward.sum(axis=1, keepdims=True) + 1e-300
    return forwards


class _Breaks:
    """The weight of ending a line before one token and starting the next line at another."""

    def __init__(self, tokens: Sequence[Spelled]) -> None:
        rows = np.array([-1, *(token.row for token in tokens), -2])
        self._at_row = np.diff(rows) != 0
        self._rows_before = np.cumsum(self._at_row)
        self._skipped = np.cumsum([0, *map(_skip_cost, tokens)])
        self._own_break = OWN_BREAK if rows.max() > 0 else 0

    def weights(self, ends: NDArray[np.intp], starts: NDArray[np.intp]) -> Chances:
        ends = ends[:, None]
        by_words = self._skipped[starts] - self._skipped[ends]
        leap = SKIPPED_LINE + np.abs(self._rows_before[starts] - self._rows_before[ends]) ** 0.5
        leap = leap + SKIPPED_LINE * ~(self._at_row[starts] & self._at_row[ends])
        costs = np.minimum(by_words, leap) + self._own_break * ~self._at_row[ends]
        return np.exp(-np.where(starts >= ends, costs, 200))


def _normalised(weights: Chances) -> Chances:
    return (weights + 1e-300) / (weights + 1e-300).sum() + 1e-60
