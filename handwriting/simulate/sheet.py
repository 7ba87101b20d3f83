"""Writing sheets as images: blank, with real handwriting laid on them, or filled in by a simulated hand."""

from typing import NamedTuple

import cv2
import numpy as np
import pypdfium2
from numpy.typing import NDArray

from handwriting.forms.codes import Kind
from handwriting.forms.kit import KitPage, kit_pdf
from handwriting.forms.layout import MM_PER_INCH

Grey = NDArray[np.uint8]

POINTS_PER_INCH = 72
MARGIN = 7.0  # mm that writing keeps from the sides of its area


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


def lay_ink(page: KitPage, ink: Grey, *, dpi: float) -> Laid:
    """Put an image of handwriting on white at the top of the writing area, as large as fits."""
    grey = blank_sheet(page, dpi)
    box = page.layout.areas[0].box
    per_mm = dpi / MM_PER_INCH
    scale = per_mm * min((box.width - 2 * MARGIN) / ink.shape[1], (box.height - 2 * MARGIN) / ink.shape[0])
    sized = cv2.resize(ink, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    left, top = round(box.centre[0] * per_mm - sized.shape[1] / 2), round((box.top + MARGIN) * per_mm)
    _overprint(grey, np.asarray(sized, np.uint8), left, top)
    return Laid(grey, left, top, scale)


def _overprint(grey: Grey, ink: Grey, left: int, top: int) -> None:
    under = grey[top : top + ink.shape[0], left : left + ink.shape[1]]
    np.minimum(under, ink, out=under)
