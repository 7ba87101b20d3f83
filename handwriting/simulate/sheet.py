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
from handwriting.ink.strokes import Channel, DigitalInk, Stroke
from handwriting.page import Prompt, Token
from handwriting.scans.pdf import POINTS_PER_INCH
from handwriting.scans.resample import Grey
from handwriting.simulate.hand import Hand
from handwriting.text.prompts import line_text

MARGIN = 7.0  # mm that writing keeps from the sides of its area
LETTER_HEIGHT = 5.0  # mm, of an alef: an ordinary hand's
FLOW = 9  # words a line, where the scribe chooses the breaks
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
    grey, prompt, areas = blank_sheet(page, dpi), page.prompt, page.layout.areas
    hand, truth = Hand(seed), np.zeros(grey.shape, np.uint16)
    numbers = {token.id: index + 1 for index, token in enumerate(prompt.tokens) if index not in skipping}
    rows = [kept for line in prompt.lines if (kept := [token for token in line if token.id in numbers])]
    if areas[0].name == "cell":
        shares = [[[token]] * (token.id in numbers) for token in prompt.tokens]
    elif prompt.flowing:
        shares = [[row[at : at + FLOW] for at in range(0, len(row), FLOW)] for row in rows]
    else:
        shares = [rows] if len(areas) == 1 else [[row] for row in rows]
    for area, own in zip(areas, shares, strict=False):
        lines = [hand.write(line_text(row), prompt.direction) for row in own]
        box, margin = area.box, min(MARGIN, area.box.height / 3)
        pitch = min((box.height - margin) / max(len(own), 1), PITCH * LETTER_HEIGHT)
        baselines = [ruling.y for ruling in area.rulings] or [box.top + pitch * (row + 1) for row in range(len(own))]
        size = min(pitch / PITCH * 1.1, LETTER_HEIGHT, *((box.width - 2 * margin) / line.width for line in lines))
        for row, line, y in zip(own, lines, baselines, strict=False):
            x = box.right - margin - size * line.width if prompt.direction == "rtl" else box.left + margin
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


def simulated_ink(prompt: Prompt, *, seed: int) -> DigitalInk:
    """The prompt as a pen pad would record it, in tenths of a millimetre, with the strokes in reading order."""
    hand, strokes, size = Hand(seed), list[Stroke](), 10 * LETTER_HEIGHT
    for row, tokens in enumerate(prompt.lines):
        line = hand.write(line_text(tokens), prompt.direction)
        left = 1900 - size * line.width if prompt.direction == "rtl" else 100
        for index in np.argsort(line.owners, kind="stable"):
            points = line.strokes[index] * size + (left, 200 + 3 * size * row)
            strokes.append(Stroke(f"t{len(strokes)}", (Channel("X"), Channel("Y")), points.round(1).astype(np.float64)))
    return DigitalInk(strokes, 254)
