"""What the letter network makes of a page's lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from handwriting.page import Direction
from handwriting.segment.alphabet import SCRIBBLE, SPACE, Alphabet
from handwriting.segment.model import Floats, Model
from handwriting.segment.strips import FRAME, HEIGHT, LETTER_WIDTH, LineInk, Strip, strip_length, usual

UNLEARNED, ANYTHING = -2, -1  # beside the network's classes: a letter that it never learned, and any word at all

STRETCH = (0.6, 1.7)  # the narrowest and widest that hands are, for their height
OWN_SIZE = 25  # spreads of length at which a line's own size counts as much as the page's
TRUST = 0.5  # the power of a frame's odds: neighbouring frames see the same ink, and real hands are not simulated ones
PRIOR = 0.85  # the power of how common a class is, by which its probability is divided
FLOOR = 0.05  # the odds of any class in any frame
GAP_IN_WORD = 0.04  # the share of a space's odds that a letter has, since PAWs may stand far apart
ANY_WORD = (0.9, 0.5)  # the odds of unknown writing: this times the best letter's odds to this power
UNLEARNED_LETTER = 1.5  # times those, so that a script that the network cannot read is still taken for its prompt


@dataclass
class Evidence:
    """One line. Frames run from left to right, until `turned` puts them in reading order."""

    line: LineInk
    strip: Strip
    chances: Floats  # for each frame, of each class
    anchors: NDArray[np.intp]  # for each pixel, the frame at the middle of its letter
    priors: Floats
    backwards: bool = False

    def __len__(self) -> int:
        return len(self.chances)

    def turned(self, direction: Direction) -> Evidence:
        if direction == "ltr":
            return self
        return Evidence(self.line, self.strip, self.chances[::-1], len(self) - 1 - self.anchors, self.priors, True)

    def odds(self, classes: NDArray[np.intp]) -> NDArray[np.float64]:
        """For each frame, how much likelier it is under each of these classes than under none in particular."""
        distinct, places = np.unique(classes, return_inverse=True)
        odds = self._odds(distinct).astype(np.float64) + FLOOR
        odds[:, distinct == ANYTHING] = np.maximum(self.any_word, self._odds(np.array([SCRIBBLE]))[:, 0])[:, None]
        odds[:, distinct == UNLEARNED] = UNLEARNED_LETTER * self.any_word[:, None]
        odds[:, distinct != SPACE] += GAP_IN_WORD * self._odds(np.array([SPACE]))
        return odds.take(places, axis=1)

    @cached_property
    def best_letters(self) -> NDArray[np.intp]:
        """For each frame, the likeliest class that is neither a space nor a scribble."""
        return self.chances[:, SCRIBBLE + 1 :].argmax(axis=1) + SCRIBBLE + 1

    @cached_property
    def any_word(self) -> Floats:
        best = self.best_letters
        odds: Floats = (self.chances[np.arange(len(self)), best] / self.priors[best] ** PRIOR) ** TRUST
        return np.minimum(ANY_WORD[0] * odds ** ANY_WORD[1], odds).astype(np.float32) + np.float32(FLOOR)

    def frames_at(self, xs: NDArray[np.float64]) -> NDArray[np.float64]:
        frames = self.strip.column_of(xs) / FRAME
        return len(self) - frames if self.backwards else frames

    def xs_at(self, frames: NDArray[np.float64]) -> NDArray[np.float64]:
        return self.strip.x_of((len(self) - frames if self.backwards else frames) * FRAME)

    def _odds(self, classes: NDArray[np.intp]) -> Floats:
        return np.asarray((self.chances.take(classes, axis=1) / self.priors[classes] ** PRIOR) ** TRUST, np.float32)


def weigh(lines: Sequence[LineInk], letters: int | None, model: Model) -> list[Evidence]:
    """`letters` is how many letters and spaces the lines should hold in all, if that is known."""
    size = usual(lines, [line.spread for line in lines])
    shares = [length / (length + OWN_SIZE * size) for length in (len(line.density) - 1 for line in lines)]
    spreads = [line.spread**share * size ** (1 - share) for line, share in zip(lines, shares, strict=True)]
    length = sum(map(strip_length, lines, spreads, strict=True)) + 1
    stretch = float(np.clip(LETTER_WIDTH * letters / length, *STRETCH)) if letters else 1.0
    return [_weigh(line, Strip(line, spread, stretch), model) for line, spread in zip(lines, spreads, strict=True)]


def _weigh(line: LineInk, strip: Strip, model: Model) -> Evidence:
    chances, shifts = model.read(strip.image)
    frames = strip.places / FRAME
    rows = (strip.rows * (len(shifts) / HEIGHT)).astype(np.intp)
    anchors = frames + shifts.take(rows * len(chances) + frames.astype(np.intp))
    return Evidence(line, strip, chances, anchors.astype(np.intp).clip(0, len(chances) - 1), model.priors)


def best_guess(evidence: Evidence, alphabet: Alphabet) -> str:
    """The letters and spaces that the network sees with no prompt to help it. About two in three are right."""
    chances, best = evidence.chances, evidence.best_letters
    forms = best // 2 * (chances[np.arange(len(best)), best] > np.maximum(chances[:, SPACE], chances[:, SCRIBBLE]))
    starts = np.flatnonzero(np.diff(forms, prepend=-1, append=-1))
    # A letter that lasts one frame is the network wavering between its neighbours.
    kept = [
        form
        for form, frames in zip(forms[starts[:-1]].tolist(), np.diff(starts).tolist(), strict=True)
        if frames > 1 or not form
    ]
    return "".join(alphabet.forms[form - 1][0] if form else " " for form in kept).strip()
