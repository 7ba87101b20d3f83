"""Telling which of many prompts a page with no code was copied from."""

from collections.abc import Mapping

from rapidfuzz import fuzz, process

from handwriting.recognise.reader import lines_of, rough_reading
from handwriting.scans.resample import Grey
from handwriting.text.reading import folded


def likeliest(grey: Grey, texts: Mapping[int, str], count: int) -> list[tuple[int, float]]:
    """The keys of the texts that are nearest to a rough reading of the page, each with its likeness from 0 to 1."""
    reading = _letters("".join(rough_reading(lines_of(grey))))
    found = process.extract(
        reading, {key: _letters(text) for key, text in texts.items()}, scorer=fuzz.ratio, limit=count
    )
    return [(key, round(score / 100, 3)) for _, score, key in found] if reading else []


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, folded(text)))
