"""Forward-backward along many chains at once. Their states lie side by side, so that a frame is a few array steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from handwriting.segment.chain import Chain, Chances

RESCALE = 8  # frames between normalisations, which keep the products within a float's range
LEAST = 1e-150  # of a state's weight: none is ruled out, so the two sweeps always meet


@dataclass
class Swept:
    chances: Chances  # of each state, in each frame
    starting: Chances  # for each gap, the weight of the paths that start there, less the weight given for that
    ending: Chances  # and of those that end there


def sweep(
    chains: Sequence[Chain], odds: Sequence[Chances], starts: Sequence[Chances], ends: Sequence[Chances]
) -> list[Swept]:
    """`starts` and `ends` weigh each chain's gaps."""
    states, longest = _States(chains), max(map(len, odds))
    table = np.zeros((longest, states.count))
    for span, own in zip(states.spans, odds, strict=True):
        table[: len(own), span] = own
    gaps = [span.start + chain.gaps for span, chain in zip(states.spans, chains, strict=True)]
    weights, reaching = np.empty_like(table), np.zeros(states.count)
    reaching[np.concatenate(gaps)] = np.concatenate(starts)
    for frame, (row, forward) in enumerate(zip(table, weights, strict=True)):
        reaching = states.moved(np.multiply(reaching, row, out=forward), frame, backwards=False)
    ending = [weights[len(own) - 1, at] for own, at in zip(odds, gaps, strict=True)]
    ending_at: dict[int, list[int]] = {}
    for index, own in enumerate(odds):
        ending_at.setdefault(len(own) - 1, []).append(index)
    for frame in reversed(range(longest)):
        for index in ending_at.get(frame, ()):
            reaching[states.spans[index]] = 0
            reaching[gaps[index]] = ends[index]
        weights[frame] *= reaching
        reaching = states.moved(backward := reaching * table[frame], frame, backwards=True)
    joint = [weights[: len(own), span] for span, own in zip(states.spans, odds, strict=True)]
    for chances in joint:
        chances *= 1 / (chances @ np.ones((chances.shape[1], 1)) + 1e-300)
    return list(map(Swept, joint, (backward[at] for at in gaps), ending, strict=True))


class _States:
    def __init__(self, chains: Sequence[Chain]) -> None:
        self._sizes = np.array([len(chain.classes) for chain in chains])
        self._firsts, self.count = self._sizes.cumsum() - self._sizes, int(self._sizes.sum())
        self.spans = [slice(*span) for span in pairwise([*self._firsts.tolist(), self.count])]
        self._stay = np.concatenate([chain.stay for chain in chains])
        self._step = np.concatenate([chain.step for chain in chains])[:-1]
        self._leap = np.concatenate([chain.leap for chain in chains])
        leaps: NDArray[np.intp] = np.hstack(
            [chain.leaps + first for chain, first in zip(chains, self._firsts, strict=True)]
        )
        self._ways = {False: (slice(-1), slice(1, None), *leaps), True: (slice(1, None), slice(-1), *leaps[::-1])}

    def moved(self, weights: Chances, frame: int, *, backwards: bool) -> Chances:
        """The weight that reaches each state in the next frame."""
        here, there, sources, targets = self._ways[backwards]
        reaching = weights * self._stay
        reaching[there] += weights[here] * self._step
        np.add.at(reaching, targets, weights.take(sources) * self._leap)
        if not frame % RESCALE:
            reaching *= np.repeat(1 / (np.add.reduceat(reaching, self._firsts) + 1e-300), self._sizes)
            reaching += LEAST
        return reaching
