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
SPACE = 0.3  # ems: no bundled font's is wider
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


@lru_cache(maxsize=256)
def fit_paragraph(text: str, direction: Direction, language: str, box: tuple[float, float], largest: float) -> Caption:
    """All of the text, wrapped at the largest size at which it fits the box."""
    words = text.split()
    widths = [shape(word, direction, language=language).width + SPACE for word in words]
    size = min(largest, box[1] / LINE_HEIGHT)
    while True:
        rows: list[list[str]] = [[]]
        used = 0.0
        for word, width in zip(words, widths, strict=True):
            if rows[-1] and (used + width) * size > box[0]:
                rows.append([])
                used = 0
            rows[-1].append(word)
            used += width
        if len(rows) * size * LINE_HEIGHT <= box[1] + 0.01 and (max(widths, default=0) - SPACE) * size <= box[0]:
            return Caption([shape(" ".join(row), direction, language=language) for row in rows], size)
        size *= 0.95


def _first_row(text: str, direction: Direction, ems: float, ellipsis: str) -> tuple[str, str]:
    """As many words as fit in the width, or letters if no word does, and the rest of the text."""
    if shape(text, direction).width <= ems:
        return text, ""
    fitting = bisect_right(range(1, len(text)), ems, key=lambda stop: shape(text[:stop] + ellipsis, direction).width)
    space = text.rfind(" ", 0, fitting + 1)
    stop = space if space > 0 else fitting
    return text[:stop] + ellipsis, text[stop:].lstrip()
