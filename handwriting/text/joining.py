"""How letters join in Arabic and the other cursive scripts, from Unicode's joining types."""

from functools import cache
from typing import Literal

import regex

Position = Literal["isolated", "initial", "medial", "final"]

_JOINING_TYPE = regex.compile("|".join(rf"(?P<{kind}>\p{{Joining_Type={kind}}})" for kind in "DRLCT"))
# By whether a letter joins the one before it, and the one after.
_POSITIONS: dict[tuple[bool, bool], Position] = {
    (False, False): "isolated",
    (False, True): "initial",
    (True, True): "medial",
    (True, False): "final",
}


@cache
def joining_type(character: str) -> str:
    """D joins on both sides, R backwards only, L forwards only and U never; C is a kashida or joiner, T a mark."""
    match = _JOINING_TYPE.match(character)
    return (match and match.lastgroup) or "U"


def positions(text: str) -> list[Position | None]:
    """The positional form of each character. A vowel mark has None, and its neighbours join across it."""
    letters = [(index, kind) for index, character in enumerate(text) if (kind := joining_type(character)) != "T"]
    forms: list[Position | None] = [None] * len(text)
    joins_back = False
    for place, (index, kind) in enumerate(letters, 1):
        joins_on = kind in "DLC" and place < len(letters) and letters[place][1] in "DRC"
        forms[index] = _POSITIONS[joins_back, joins_on]
        joins_back = joins_on
    return forms


def paws(text: str) -> list[str]:
    """The PAWs (pieces of Arabic words): runs of joined letters, with their marks. Digits and signs are in none."""
    pieces: list[str] = []
    for character, form in zip(text, positions(text), strict=True):
        if not pieces or form in ("isolated", "initial"):
            pieces.append("")
        pieces[-1] += character
    return [piece for piece in pieces if any(character.isalpha() for character in piece)]
