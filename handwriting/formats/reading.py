"""What the readers of other programs' ground truth share."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any, get_args

import cv2
import numpy as np

from handwriting.errors import InputError
from handwriting.markup import Element
from handwriting.page import (
    Attribute,
    Direction,
    Frame,
    Page,
    Point,
    Prompt,
    Region,
    Scratch,
    Sentence,
    Status,
    Token,
    Word,
)
from handwriting.text.prompts import direction_of
from handwriting.text.reading import clean_text

LARGEST = 200_000  # pixels along a side
_NUMBER = re.compile(r"-?\d{1,9}(?:\.\d*)?")


def points_of(text: str | None) -> list[Point]:
    """Pairs of numbers, however they are set apart."""
    numbers = [round(float(number)) for number in _NUMBER.findall(text or "")]
    return list(zip(numbers[::2], numbers[1::2], strict=False))


def number_of(element: Element, name: str) -> float:
    found = _NUMBER.match(element.get(name, "").strip())
    return float(found[0]) if found else 0


def box_of(left: float, top: float, width: float, height: float) -> list[Point]:
    corners = [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]
    return [(round(x), round(y)) for x, y in corners] if width or height else []


def hull_of(outlines: Iterable[Sequence[Point]]) -> list[Point]:
    points = np.array([point for outline in outlines for point in outline], np.int32)
    return [(int(x), int(y)) for x, y in cv2.convexHull(points).reshape(-1, 2).tolist()] if len(points) else []


def described(word: Word, said: Mapping[str, str]) -> Word:
    """With those of our own attributes that another format has carried."""
    word.status = Status(said["status"]) if said.get("status") in tuple(Status) else word.status
    word.scratch = said["scratch"] if said.get("scratch") in get_args(Scratch) else ""  # type: ignore[assignment]
    word.vouched_by = "machine" if said.get("vouched_by") == "machine" else "person"
    word.confidence = min(float(found[0]), 1) if (found := _NUMBER.match(said.get("confidence", "").lstrip("-"))) else 1
    return word


def page_of(
    size: tuple[float, float], regions: list[Region], direction: Direction | None = None, prompt: Prompt | None = None
) -> Page:
    """Ids are made sound, and outlines are brought inside the image.

    With no `prompt`, each word's `written` becomes a token, and each line a sentence.
    """
    lines = [line for region in regions for line in region.lines]
    corners = np.array([(1, 1), *(point for line in lines for own in (line, *line.words) for point in own.outline)])
    width, height = (round(given) or int(most) for given, most in zip(size, corners.max(axis=0), strict=True))
    if not (0 < width <= LARGEST and 0 < height <= LARGEST):
        raise InputError("This file does not give the size of its image in pixels.")
    taken = prompt.ids if prompt else set()
    fresh = (name for number in count(1) if (name := f"x{number}") not in taken)

    def mend(part: Any) -> None:
        part.id = (
            part.id
            if re.fullmatch(r"[A-Za-z_][\w.-]{0,59}", part.id, re.ASCII) and part.id not in taken
            else next(fresh)
        )
        taken.add(part.id)
        inside = [(min(max(x, 0), width), min(max(y, 0), height)) for x, y in part.outline]
        part.outline = inside if len(inside) > 2 or not inside else [*inside, *inside, *inside][:3]

    for line in lines:
        line.outline = line.outline or hull_of(word.outline for word in line.words) or line.baseline
        line.baseline = sorted((min(max(x, 0), width), min(max(y, 0), height)) for x, y in line.baseline)
        for word in line.words:
            word.outline = word.outline or line.outline
    for region in regions:
        region.lines = [line for line in region.lines if line.outline]
        for part in (region, *region.lines, *(word for line in region.lines for word in line.words)):
            mend(part)
    page = Page(
        frame=Frame(width, height), direction="ltr", prompt=prompt, regions=[own for own in regions if own.lines]
    )
    page.direction = direction or direction_of(" ".join(page.texts.values()))
    page.prompt = prompt or _prompt_of(page, taken)
    return page


def _prompt_of(page: Page, taken: set[str]) -> Prompt | None:
    rows: list[list[Token]] = []
    ids = (name for number in count(1) if (name := f"t{number}") not in taken)
    for line in page.lines:
        row = []
        for word in line.words:
            text = " ".join(clean_text(word.written or "").split())
            word.written = text or None
            if text and word.status not in (Status.EXTRA, Status.ERASED):
                word.token, word.written = next(ids), None
                row.append(Token(word.token, text))
            elif not text and word.status is Status.OK:
                word.status = Status.EXTRA
        if row:
            line.prompt_line = len(rows)
            rows.append(row)
    sentence_ids = (name for number in count(1) if (name := f"s{number}") not in taken)
    sentences = [Sentence(next(sentence_ids), [token.id for token in row]) for row in rows]
    return Prompt(rows, sentences, page.direction) if rows else None


def attributes_in(said: Mapping[str, str]) -> dict[str, bool]:
    return {name: said[name] == "yes" for name in get_args(Attribute) if name in said}
