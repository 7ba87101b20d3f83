"""The dots and other loose marks that a letter is written with."""

import unicodedata
from functools import cache

DOTS = {letter: count for count, letters in ((1, "بجخذزضظغفن"), (2, "تقية"), (3, "ثشپچژ")) for letter in letters}
DOTTED_BELOW = "بجيپچ"

ABOVE, BELOW = -1, 1
_STROKE_ABOVE = "كکگٹڈڑںij"  # a kaf's top stroke or small sign, Urdu's retroflex sign, and Latin's dots
_CLASSES_BELOW = (29, 32, 202, 220)  # Unicode's combining classes: kasratan, kasra, attached below, below


@cache
def loose_marks(letter: str) -> list[tuple[int, int]]:
    """For a letter with its combining marks: the side of each loose mark, and how many dots it is worth."""
    parts = unicodedata.normalize("NFD", letter)
    marks = [
        (BELOW if unicodedata.combining(part) in _CLASSES_BELOW else ABOVE, 1)
        for part in parts
        if unicodedata.combining(part)
    ]
    if letter[0] in DOTS:
        marks.append((BELOW if letter[0] in DOTTED_BELOW else ABOVE, DOTS[letter[0]]))
    return marks + [(ABOVE, 1)] * (letter[0] in _STROKE_ABOVE)
