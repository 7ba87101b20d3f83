"""The order in which a line of mixed direction is shown: Unicode's bidirectional algorithm (UAX #9).

Rule names are the standard's. Embeddings, overrides and isolates are ignored, since `clean_text` leaves none.
"""

import unicodedata
from functools import cache
from itertools import groupby
from typing import NamedTuple

from handwriting.page import Direction

_IGNORED = frozenset(["BN", "LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"])
_STRONG = {"L": "L", "R": "R", "EN": "R", "AN": "R"}  # the side that each class takes in rules N0 to N2
_MAX_BRACKET_DEPTH = 63  # BD16


class Run(NamedTuple):
    """Characters `start:stop` of a line, which all run one way."""

    start: int
    stop: int
    direction: Direction


def visual_runs(text: str, direction: Direction) -> list[Run]:
    """The runs of one line, from left to right."""
    runs: list[tuple[int, Run]] = []
    start = 0
    for level, members in groupby(embedding_levels(text, direction)):
        stop = start + len(list(members))
        runs.append((level, Run(start, stop, "rtl" if level % 2 else "ltr")))
        start = stop
    # L2. With no level above 2, it comes to reversing each stretch of runs that is above level 0.
    stretches = [(raised, [run for _, run in group]) for raised, group in groupby(runs, key=lambda run: run[0] > 0)]
    return [run for raised, stretch in stretches for run in (reversed(stretch) if raised else stretch)]


def embedding_levels(text: str, direction: Direction) -> list[int]:
    """Each character's level: odd runs right to left. A joiner takes the level of the character before it."""
    base = int(direction == "rtl")
    side = "LR"[base]
    classes = [unicodedata.bidirectional(character) or "L" for character in text]
    kept = [index for index, kind in enumerate(classes) if kind not in _IGNORED]  # X9
    kinds = _resolve_weak([classes[index] for index in kept], side)
    _resolve_brackets("".join(text[index] for index in kept), kinds, side)
    level_of = {"L": 2 * base, "R": 1, "EN": 2, "AN": 2}  # I1, I2
    resolved = dict(zip(kept, _resolve_neutral(kinds, side), strict=True))
    levels = []
    level = base
    for index in range(len(text)):
        level = level_of[resolved[index]] if index in resolved else level
        levels.append(level)
    trailing = True
    for index in reversed(range(len(text))):  # L1
        if classes[index] in _IGNORED:
            continue
        trailing = classes[index] in ("S", "B") or (trailing and classes[index] == "WS")
        if trailing:
            levels[index] = base
    return levels


def _resolve_weak(classes: list[str], side: str) -> list[str]:
    kinds: list[str] = []
    letters = []  # the class of the last letter, at each character
    letter = previous = side
    for kind in classes:
        previous = previous if kind == "NSM" else kind  # W1
        letter = kind if kind in ("L", "R", "AL") else letter
        letters.append(letter)
        kinds.append("AN" if (previous, letter) == ("EN", "AL") else "R" if previous == "AL" else previous)  # W2, W3
    for index in range(1, len(kinds) - 1):  # W4
        before, kind, after = kinds[index - 1 : index + 2]
        if before == after and (before, kind) in (("EN", "ES"), ("EN", "CS"), ("AN", "CS")):
            kinds[index] = before
    for indices in (range(len(kinds)), reversed(range(len(kinds)))):  # W5
        previous = side
        for index in indices:
            previous = kinds[index] = "EN" if (previous, kinds[index]) == ("EN", "ET") else kinds[index]
    return [
        "L" if (kind, letter) == ("EN", "L") else kind if kind in _STRONG else "ON"  # W7, W6
        for kind, letter in zip(kinds, letters, strict=True)
    ]


def _resolve_brackets(text: str, kinds: list[str], side: str) -> None:
    """N0: both brackets of a pair go the same way."""
    for opening, closing in _bracket_pairs(text):
        inside = {_STRONG[kind] for kind in kinds[opening + 1 : closing] if kind in _STRONG}
        if not inside:
            continue
        before = next((_STRONG[kind] for kind in reversed(kinds[:opening]) if kind in _STRONG), side)
        for index in (opening, closing):
            kinds[index] = side if side in inside else before
            while index + 1 < len(text) and unicodedata.bidirectional(text[index + 1]) == "NSM":
                kinds[index + 1] = kinds[index]
                index += 1


def _bracket_pairs(text: str) -> list[tuple[int, int]]:
    pairs = []
    closers: list[str] = []
    openings: list[int] = []
    for index, typed in enumerate(text):
        character = unicodedata.normalize("NFC", typed)
        if closer := _closer(typed):
            if len(closers) == _MAX_BRACKET_DEPTH:
                return []
            closers.append(closer)
            openings.append(index)
        elif character in closers:
            while closers.pop() != character:
                openings.pop()
            pairs.append((openings.pop(), index))
    return sorted(pairs)


@cache
def _closer(character: str) -> str | None:
    """The bracket that closes this one. Unicode puts it within two code points."""
    if unicodedata.category(character) != "Ps" or not unicodedata.mirrored(character):
        return None
    following = (chr(ord(character) + step) for step in (1, 2))
    return next((unicodedata.normalize("NFC", c) for c in following if unicodedata.category(c) == "Pe"), None)


def _resolve_neutral(kinds: list[str], side: str) -> list[str]:
    """N1, N2: spaces and punctuation go with their neighbours if those agree, and otherwise with the line."""
    padded = [side, *kinds, side]
    start = 0
    for kind, members in groupby(padded.copy()):
        stop = start + len(list(members))
        if kind == "ON":
            before, after = _STRONG[padded[start - 1]], _STRONG[padded[stop]]
            padded[start:stop] = [before if before == after else side] * (stop - start)
        start = stop
    return padded[1:-1]
