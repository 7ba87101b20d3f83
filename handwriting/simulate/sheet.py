"""Writing sheets as images: blank, with real handwriting laid on them, or filled in by a simulated hand."""

from collections.abc import Collection
from typing import NamedTuple

import cv2
import numpy as np
import pypdfium2
from numpy.typing import NDArray

from handwriting.forms.codes import Kind
from handwriting.forms.kit import KitPage, kit_pdf
from handwriting.forms.layout import MM_PER_INCH
from handwriting.page import Token
from handwriting.scans.decode import Grey
from handwriting.scans.pdf import POINTS_PER_INCH
from handwriting.simulate.hand import Hand
from handwriting.text.prompts import line_text

MARGIN = 7.0  # mm that writing keeps from the sides of its area
LETTER_HEIGHT = 5.0  # mm, of an alef: an ordinary hand's
PITCH = 2.3  # letter heights between lines on unlined paper


class Filled(NamedTuple):
    grey: Grey
    truth: NDArray[np.uint16]  # n on the ink of the prompt's nth token, and otherwise 0


class Laid(NamedTuple):
    """A sheet with ink on it. The point (x, y) of the ink's image is at (left + scale * x, top + scale * y)."""

    grey: Grey
    left: int
    top: int
    scale: float


def blank_sheet(page: KitPage, dpi: float, *, kind: Kind = Kind.SHEET) -> Grey:
    """The writing sheet, or its prompt, as the kit's own PDF prints it."""
    with pypdfium2.PdfDocument(kit_pdf([page], kinds=[kind])) as document:
        return document[0].render(scale=dpi / POINTS_PER_INCH, grayscale=True).to_numpy().copy()


def fill_sheet(page: KitPage, *, seed: int, dpi: float = 200, skipping: Collection[int] = ()) -> Filled:
    """The sheet as a simulated hand copies its prompt, leaving out the tokens at the indices `skipping`."""
    grey, prompt, area = blank_sheet(page, dpi), page.prompt, page.layout.areas[0]
    hand, truth = Hand(seed), np.zeros(grey.shape, np.uint16)
    numbers = {token.id: index + 1 for index, token in enumerate(prompt.tokens) if index not in skipping}
    rows = [kept for line in prompt.lines if (kept := [token for token in line if token.id in numbers])]
    lines = [hand.write(line_text(row), prompt.direction) for row in rows]
    box, pitch = area.box, min((area.box.height - MARGIN) / max(len(rows), 1), PITCH * LETTER_HEIGHT)
    baselines = [ruling.y for ruling in area.rulings] or [box.top + pitch * (row + 1) for row in range(len(rows))]
    size = min(pitch / PITCH * 1.1, LETTER_HEIGHT, *((box.width - 2 * MARGIN) / line.width for line in lines))
    for row, line, y in zip(rows, lines, baselines, strict=False):
        x = box.right - MARGIN - size * line.width if prompt.direction == "rtl" else box.left + MARGIN
        line.draw(truth, np.array([[size, 0, x], [0, size, y]]) * dpi / MM_PER_INCH, _owners(row, numbers))
    grey[truth > 0] = 0
    return Filled(grey, truth)


def _owners(row: list[Token], numbers: dict[str, int]) -> list[int]:
    return [numbers[token.id] for token in row for _ in range(len(token.text) + bool(token.after))]


def lay_ink(page: KitPage, ink: Grey, *, dpi: float) -> Laid:
    """Put an image of handwriting on white at the top of the writing area, as large as fits."""
    grey = blank_sheet(page, dpi)
    box = page.layout.areas[0].box
    per_mm = dpi / MM_PER_INCH
    scale = per_mm * min((box.width - 2 * MARGIN) / ink.shape[1], (box.height - 2 * MARGIN) / ink.shape[0])
    sized = cv2.resize(ink, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    left, top = round(box.centre[0] * per_mm - sized.shape[1] / 2), round((box.top + MARGIN) * per_mm)
    under = grey[top : top + sized.shape[0], left : left + sized.shape[1]]
    np.minimum(under, sized, out=under)
    return Laid(grey, left, top, scale)
