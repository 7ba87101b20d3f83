"""What a text is written with above its line and below it."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

from handwriting.text.dots import BELOW, DOTS, loose_marks
from handwriting.text.joining import positions

LETTER, STROKE, DOT, DOT_GROUP, SIGN = range(KINDS := 5)

_TALL = "الكکگطظbdfhklt0123456789()[]/!?؟"
_DEEP = "رزژڑومgjpqy()[]"
_DEEP_AT_END = "جحخچسشصضعغقلنںيىیے"
_RAISED = "\"'«»“”‘’"


def reaches(text: str) -> NDArray[np.bool_]:
    """For each character, which of the KINDS it has above the line, and below. A mark counts as its letter's."""
    found = np.zeros((len(text), 2, KINDS), bool)
    letter = 0
    for index, (character, form) in enumerate(zip(text, positions(text), strict=True)):
        if not unicodedata.combining(character):
            letter, bare = index, unicodedata.normalize("NFD", character)[0]
            deep = bare in _DEEP or (bare in _DEEP_AT_END and form in ("isolated", "final"))
            found[letter, :, LETTER] = not character.isspace()
            found[letter, :, STROKE] = bare in _TALL or bare.isupper(), deep
            found[letter, 0, SIGN] = bare in _RAISED
        for side, count in loose_marks(character):
            found[letter, int(side == BELOW), DOT_GROUP if count > 1 else DOT if character in DOTS else SIGN] = True
    return found
