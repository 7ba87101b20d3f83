"""The hidden Markov model of copying a prompt.

Before each token lie a gap and room for words that the prompt lacks. Each letter has two states. A token may be
skipped, or have another word written in its place. A line starts and ends in a gap.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from handwriting.segment.alphabet import SPACE
from handwriting.segment.evidence import ANYTHING, Evidence
from handwriting.segment.spelling import Spelled

Chances = NDArray[np.float64]
Leap = tuple[int, int, float]  # a source, a target and a cost

# Costs are minus the natural logarithm of a weight.
SKIPPED_WORD = 18.0
SKIPPED_SIGN = 6.0  # scribes often leave punctuation out
ADDED_WORD = 20.0
WRONG_WORD = 30.0
SHORTEST_WORD = 3  # frames of a word that the prompt lacks

GAP, ADDED, LETTER = range(3)


class Chain:
    """The states of some tokens. Token k has place 2k + 1, and what lies before it has place 2k.

    From one frame to the next, `stay` and `step` weigh each state's staying and its moving to the next. `leap` weighs
    the other moves, whose sources and targets are in `leaps`.
    """

    def __init__(self, tokens: Sequence[Spelled], window: range) -> None:
        self.window = window
        classes: list[int] = []
        kinds: list[int] = []
        gaps: list[int] = []
        leaps: list[Leap] = []
        self._turned: dict[int, int] = {}
        for token in [*tokens[window.start : window.stop], None]:
            gaps.append(gap := len(classes))
            first = gap + 1 + SHORTEST_WORD
            classes += [SPACE] + [ANYTHING] * SHORTEST_WORD + (token.classes if token else [])
            kinds += [GAP] + [ADDED] * SHORTEST_WORD + [LETTER] * (len(classes) - first)
            leaps.append((first - 1, gap, 0))
            if token:
                leaps += _token_leaps(token, gap, first, len(classes))
                self._turned.update(enumerate(token.turned, first))
        self.classes, self.kinds, self.gaps = np.array(classes), np.array(kinds), np.array(gaps)
        self.places = 2 * (window.start + np.cumsum(self.kinds == GAP) - 1) + (self.kinds == LETTER)
        self.stay, self.step = (self.kinds != ADDED).astype(float), np.ones(len(classes))
        self.stay[self.gaps + SHORTEST_WORD], self.step[self.gaps + SHORTEST_WORD] = 1, 0
        self.step[self.gaps] = math.exp(-ADDED_WORD)
        table = np.array(leaps, float).T
        self.leaps, self.leap = table[:2].astype(np.intp), np.exp(-table[2])

    def odds(self, evidence: Evidence) -> Chances:
        """For each frame, of each state."""
        odds = evidence.odds(self.classes)
        if states := list(self._turned):
            odds[:, states] = np.maximum(odds[:, states], evidence.odds(np.array(list(self._turned.values()))))
        return odds


def _token_leaps(token: Spelled, gap: int, first: int, following: int) -> list[Leap]:
    leaps = [(gap, first, 0.0), (first - 1, following, WRONG_WORD - ADDED_WORD), (gap, following, skip_cost(token))]
    if token.is_word and not token.token.text.isalnum():
        for letter, index in enumerate(token.letters):
            if not token.token.text[index].isalnum():
                state = first + 2 * letter
                leaps.append((state - 1 if letter else gap, state + 2, SKIPPED_SIGN))
    return leaps


def skip_cost(token: Spelled) -> float:
    return SKIPPED_WORD if token.is_word else SKIPPED_SIGN
