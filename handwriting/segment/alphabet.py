"""The classes that the letter network tells apart."""

import unicodedata
from collections.abc import Sequence
from functools import cache

from handwriting.text.joining import joining_type, positions

SPACE, SCRIBBLE = 0, 1  # then two classes for each letter form: its left half and its right half

# Characters that hands write alike, or one for the other, share the first one's class.
_ALIKE = [
    "اأإآٱ",
    "هةہۃۀ",
    "يیىئ",
    "كک",
    "وؤ",
    ",،",
    ";؛",
    "?؟",
    "%٪",
    ".۔…·",
    "-–—_",
    "\"“”„«»'‘’`",
    "()[]{}﴾﴿",
    "dđ",
    "DĐ",
    "oø",
    "lł",
    "iı",
]
_FOLDED = {character: group[0] for group in _ALIKE for character in group}
_KASHIDA = "ـ"


def letter_forms(text: str) -> list[str | None]:
    """Each character's letter form, such as `ب medial`; None for what takes no room of its own."""
    return [_form(character, position) for character, position in zip(text, positions(text), strict=True)]


@cache
def _form(character: str, position: str | None) -> str | None:
    if position is None or character.isspace() or character == _KASHIDA or unicodedata.category(character) == "Cf":
        return None
    if character.isdecimal():  # a scribe may copy a number in either kind of digits
        return str(unicodedata.decimal(character))
    base = unicodedata.normalize("NFD", character)[0]
    letter = _FOLDED.get(character) or _FOLDED.get(base, base if base.isascii() else character)
    return letter if joining_type(character) == "U" else f"{letter} {position}"


class Alphabet:
    def __init__(self, forms: Sequence[str]) -> None:
        self.forms = list(forms)
        self._classes = {form: 2 + 2 * index for index, form in enumerate(forms)}

    def __len__(self) -> int:
        return 2 + 2 * len(self.forms)

    def left_half(self, form: str) -> int | None:
        """The class of a form's left half, which its right half's follows; None if the form was never learned."""
        return self._classes.get(form)
