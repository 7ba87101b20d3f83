"""Fitting the caller's words, such as a header, into a box in the margin."""

from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from handwriting.page import Direction
from handwriting.text.prompts import direction_of
from handwriting.text.reading import clean_text
from handwriting.text.shaping import Shaped, shape

LINE_HEIGHT = 1.6  # ems: room for Arabic's vowel marks above and tails below
LARGEST = 3.9  # mm to the em (11 pt)
SMALLEST = 2.4  # mm to the em (7 pt): the least at which a laser printer keeps Arabic dots apart
MAX_CHARACTERS = 1000  # more than any margin holds at that size, and few enough to measure quickly


class Caption(NamedTuple):
    rows: list[Shaped]
    size: float  # mm to the em


@lru_cache(maxsize=64)  # a prompt and its sheet share a header, and a kit has few conditions
def fit_caption(text: str, width: float, height: float) -> Caption:
    """The text on one row, as large as fits. Failing that it is wrapped, and failing that it ends in an ellipsis."""
    text = " ".join(clean_text(text[:MAX_CHARACTERS]).split())
    direction = direction_of(text)
    whole = shape(text, direction)
    size = min(LARGEST, height / LINE_HEIGHT, width / whole.width) if whole.width else LARGEST
    if size >= SMALLEST:
        return Caption([whole], size)
    rows = []
    for rows_left in reversed(range(max(1, int(height / (SMALLEST * LINE_HEIGHT))))):
        row, text = _first_row(text, direction, width / SMALLEST, ellipsis="" if rows_left else "…")
        rows.append(shape(row, direction))
        if not text:
            break
    return Caption(rows, SMALLEST)


def _first_row(text: str, direction: Direction, ems: float, ellipsis: str) -> tuple[str, str]:
    """As many words as fit in the width, or letters if no word does, and the rest of the text."""
    if shape(text, direction).width <= ems:
        return text, ""
    fitting = bisect_right(range(1, len(text)), ems, key=lambda stop: shape(text[:stop] + ellipsis, direction).width)
    space = text.rfind(" ", 0, fitting + 1)
    stop = space if space > 0 else fitting
    return text[:stop] + ellipsis, text[stop:].lstrip()
