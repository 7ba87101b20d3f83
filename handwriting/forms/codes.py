"""A sheet's serial, and what its QR codes say."""

import re
import secrets
import unicodedata
from enum import StrEnum

from msgspec import Struct

# Digits and capitals, less U and the letters that pass for digits. Their number, 29, is prime, so the check character
# catches every wrong character and every swap of two.
_ALPHABET = "0123456789ACDEFGHJKMNPQRTVWXY"
_LOOK_ALIKES = str.maketrans("OILZSBU", "011258V")
_LENGTH = 10  # nine random characters (43 bits) and the check character


class Corner(StrEnum):
    TOP_LEFT = "top_left"
    TOP_RIGHT = "top_right"
    BOTTOM_RIGHT = "bottom_right"
    BOTTOM_LEFT = "bottom_left"


class Kind(StrEnum):
    """Which printed page a code is on. A cover has the serial of its kit's first sheet."""

    SHEET = "sheet"
    PROMPT = "prompt"
    COVER = "cover"


class Payload(Struct, frozen=True):
    serial: str
    kind: Kind
    corner: Corner


# These letters are on paper that may come back years later: never give one a new meaning.
_KINDS = {"S": Kind.SHEET, "P": Kind.PROMPT, "C": Kind.COVER}
_CORNERS = {"1": Corner.TOP_LEFT, "2": Corner.TOP_RIGHT, "3": Corner.BOTTOM_RIGHT, "4": Corner.BOTTOM_LEFT}
_LETTERS = {meaning: letter for letter, meaning in (_KINDS | _CORNERS).items()}
_PAYLOAD = re.compile(r"WQ([SPC])([1-4]):(.+)")


def new_serial() -> str:
    """A random serial, such as `7K3QD-9XM2A`."""
    return _completed("".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH - 1)))


def clean_serial(typed: str) -> str | None:
    """The serial that a person meant, whatever their case, spacing and kind of digits; None if it fails its check."""
    characters = (str(unicodedata.decimal(c, c)) for c in unicodedata.normalize("NFKC", typed) if c.isalnum())
    plain = "".join(characters).upper().translate(_LOOK_ALIKES)
    if len(plain) != _LENGTH or not set(plain) <= set(_ALPHABET):
        return None
    serial = _completed(plain[:-1])
    return serial if serial[-1] == plain[-1] else None


def encode_payload(payload: Payload) -> str:
    """Sixteen alphanumeric characters: all that the smallest QR code holds when a quarter of it may be damaged."""
    return f"WQ{_LETTERS[payload.kind]}{_LETTERS[payload.corner]}:{payload.serial}"


def parse_payload(text: str) -> Payload | None:
    """What one of our codes says; None for any other code."""
    match = _PAYLOAD.fullmatch(text)
    if not match or clean_serial(match[3]) != match[3]:
        return None
    return Payload(match[3], _KINDS[match[1]], _CORNERS[match[2]])


def _completed(body: str) -> str:
    check = sum(place * _ALPHABET.index(character) for place, character in enumerate(body, 1)) % len(_ALPHABET)
    return f"{body[: _LENGTH // 2]}-{body[_LENGTH // 2 :]}{_ALPHABET[check]}"
