"""Flag the words that were miscopied, and not those that are only written in this scribe's own way."""

from collections.abc import Iterator, Sequence

import numpy as np

from handwriting.page import Status
from handwriting.segment.chain import Chances
from handwriting.segment.pixels import ranked
from handwriting.segment.spelling import Spelled
from handwriting.segment.words import ReadWord

MISCOPIED = -1.3  # a word is not the prompt's if its fit is this far under that of its letters in the other words
USUAL_FIT = 0.6  # of real hands
# Frames of ink at which what was seen counts as much as what was expected:
OWN_HAND = 100  # the whole hand's fit, against the usual one
OWN_LETTER = 10  # half a letter's, against the whole hand's


def flag_miscopied(lines: Sequence[Sequence[ReadWord]], tokens: Sequence[Spelled]) -> None:
    """A word is miscopied if it fits its token badly, or stands where a token was skipped."""
    words = [word for line in lines if any(word.spelled for word in line) for word in line]
    for word in _ill_fitting(words):
        word.status = Status.TYPO
    placed = {word.place // 2 for word in words if word.spelled}
    for word in words:
        if word.status is Status.EXTRA:
            nearby = (word.place // 2, word.place // 2 - 1)
            free = [k for k in nearby if 0 <= k < len(tokens) and k not in placed and tokens[k].is_word]
            if free:
                word.spelled, word.status = tokens[free[0]], Status.TYPO
                placed.add(free[0])


def _ill_fitting(words: Sequence[ReadWord]) -> Iterator[ReadWord]:
    """Each word is set against all the others."""
    judged = [(word, word.spelled.classes) for word in words if word.spelled and word.fit is not None]
    if not judged:
        return
    classes = np.concatenate([own for _, own in judged])
    owners = np.arange(len(judged)).repeat([len(own) for _, own in judged])
    gains, inked = (np.concatenate([getattr(word, name) for word, _ in judged]) for name in ("gains", "inked"))
    alike = ranked(owners * (classes.max() + 1) + classes)

    def of_other_words(values: Chances) -> Chances:
        return values.sum() - np.bincount(owners, values)[owners]

    def of_their_like(values: Chances) -> Chances:
        return np.bincount(classes, values)[classes] - np.bincount(alike, values)[alike]

    hand = (of_other_words(gains) + OWN_HAND * USUAL_FIT) / (of_other_words(inked) + OWN_HAND)
    habits = (of_their_like(gains) + OWN_LETTER * hand) / (of_their_like(inked) + OWN_LETTER)
    for (word, _), gain in zip(judged, np.bincount(owners, gains - habits * inked), strict=True):
        if word.for_each_frame(gain) < MISCOPIED:
            yield word
