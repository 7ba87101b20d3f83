"""Lines, words and characters as pictures of their own, with their neighbours' ink masked out, and KHATT's files."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from handwriting.formats.writing import bounds
from handwriting.page import Line, Page, Point, Status, Word
from handwriting.scans.encode import tiff_bytes
from handwriting.scans.resample import Grey, reduced

KHATT_DPI = (200, 300, 600)
WIDE = 1.0  # line heights between two words that KHATT types as one more space
_SCRATCHES = {"in": "#", "above": "#<", "below": ">#"}


class Crop(NamedTuple):
    name: str  # unique on its page
    text: str
    grey: Grey
    more: dict[str, object]

    @property
    def png(self) -> bytes:
        return cv2.imencode(".png", self.grey)[1].tobytes()


def masked(grey: Grey, outlines: Sequence[Sequence[Point]], box: Sequence[Point] | None = None) -> Grey:
    """What is inside the outlines, on the paper's own tone. By default it is cut to them."""
    left, top, width, height = bounds(box or [point for outline in outlines for point in outline])
    cut = grey[min(top, len(grey) - 1) : top + height + 1, min(left, grey.shape[1] - 1) : left + width + 1]
    inside = np.zeros(cut.shape, np.uint8)
    for outline in outlines:
        cv2.fillPoly(inside, [np.array(outline, np.int32) - (left, top)], (1,))
    return np.where(inside > 0, cut, np.uint8(np.percentile(cut[::3, ::3], 75)))


def line_crops(page: Page, grey: Grey) -> Iterator[Crop]:
    """Only those whose text is known throughout."""
    texts = page.texts
    for line in page.lines:
        if (text := page.text_of(line, texts)) and all(
            is_known(word, texts) or word.status is Status.ERASED for word in line.words
        ):
            yield Crop(line.id, text, masked(grey, [line.outline]), dict(line.attributes))


def word_crops(page: Page, grey: Grey) -> Iterator[Crop]:
    texts = page.texts
    for word in page.words:
        if is_known(word, texts):
            yield Crop(
                word.id,
                texts[word.id],
                masked(grey, [word.outline]),
                {"vouched_by": word.vouched_by, "confidence": float(word.confidence)},
            )


def character_crops(page: Page, grey: Grey) -> Iterator[Crop]:
    for word in page.words:
        for index, own in enumerate(word.characters, 1):
            yield Crop(
                f"{word.id}_{index}", own.text, masked(grey, [word.outline], own.outline), {"position": own.position}
            )


def is_known(word: Word, texts: dict[str, str]) -> bool:
    """A word that was miscopied has no label until a person has read it."""
    return (
        bool(texts[word.id])
        and word.status is not Status.ERASED
        and (word.status is Status.OK or word.written is not None)
    )


def khatt_text(page: Page, line: Line, texts: dict[str, str]) -> str:
    """As written. A crossed-out word is `#`, a scratch above or below is `#<` or `>#`, a wide gap more spaces."""
    height = np.median([bounds(word.outline)[3] for word in line.words]) + 1
    boxes, parts = [bounds(word.outline) for word in line.words], []
    gaps = [max(a[0] - b[0] - b[2], b[0] - a[0] - a[2], 0) for a, b in pairwise(boxes)]
    for word, gap in zip(line.words, [*gaps, 0], strict=True):
        own = ["#"] if word.status is Status.ERASED else [texts[word.id], _SCRATCHES.get(word.scratch, "")]
        parts.append(" ".join(filter(None, own)) + " " * min(int(gap / height / WIDE), 5))
    return " ".join(filter(str.strip, parts)).strip()


def khatt_files(page: Page, grey: Grey, name: str) -> Iterator[tuple[str, bytes]]:
    """Text and images for the page, each paragraph and each line. An image is never enlarged."""
    texts, regions = page.texts, [region for region in page.regions if region.kind != "stray" and region.lines]
    parts: list[tuple[str, Grey, list[Line]]] = [(f"pages/{name}", grey, page.lines)]
    for number, region in enumerate(regions, 1):
        parts.append(
            (f"paragraphs/{name}_Para{number}", masked(grey, [line.outline for line in region.lines]), region.lines)
        )
        parts += [
            (f"lines/{name}_Para{number}_{row}", masked(grey, [line.outline]), [line])
            for row, line in enumerate(region.lines, 1)
        ]
    own = page.frame.per_inch
    resolutions: list[float | None] = [dpi for dpi in KHATT_DPI if own and dpi <= own] or [own]
    for path, picture, lines in parts:
        yield f"text/{path}.txt", "".join(khatt_text(page, line, texts) + "\n" for line in lines).encode()
        for dpi in resolutions:
            small = reduced(picture, dpi / own)[0] if dpi and own else picture
            yield f"{f'{dpi:.0f}dpi' if dpi in KHATT_DPI else 'as-captured'}/{path}.tif", tiff_bytes(small, dpi)
