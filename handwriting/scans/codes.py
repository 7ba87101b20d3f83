"""Find the QR codes that say which sheet a picture shows."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
import zxingcpp
from msgspec import Struct

from handwriting.errors import InputError
from handwriting.forms.codes import Payload, parse_payload
from handwriting.scans.resample import Grey, Matrix, Points, corners, evenly_lit, project, reduced, scaling

# The picture's longer side in pixels, for each search. The first is A4 at 150 dpi, which reads almost every scan in a
# few milliseconds; the others are for a sheet that is small in a photograph, and for blur or speckle.
SEARCH_SIDES = (1750, 2600, 1200, 3500)
ENOUGH_CODES = 2  # with the marks, these place the sheet as well as three do
MAX_ENLARGEMENT = 2.0
FAINTEST = 0.78  # dark modules over light ones, in brightness: faded toner is 0.6, print seen through paper 0.85


class FoundCode(Struct, frozen=True):
    payload: Payload
    quad: list[tuple[float, float]]  # in the picture's pixels, clockwise from the code's own top left


def read_codes(grey: Grey) -> list[FoundCode]:
    """Our codes on the front of the paper, at any angle. Those that only show through it are left out."""
    found: dict[Payload, FoundCode] = {}
    for picture, back, binarizer in _searches(grey):
        for code in zxingcpp.read_barcodes(
            picture, zxingcpp.QRCode, try_downscale=False, try_invert=False, binarizer=binarizer
        ):
            at = code.position
            quad = project(back, [(p.x, p.y) for p in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)])
            if (payload := parse_payload(code.text)) and payload not in found and _is_on_front(grey, quad, code):
                found[payload] = FoundCode(payload, [(x, y) for x, y in quad.tolist()])
        if len(found) >= ENOUGH_CODES:
            break
    return list(found.values())


def one_page(codes: Sequence[FoundCode]) -> Payload | None:
    """The serial and kind that all the codes agree on. Of two sheets in a picture, neither is guessed to be on top."""
    if len({(code.payload.serial, code.payload.kind) for code in codes}) > 1:
        raise InputError(
            "This picture shows the codes of more than one page (%(serials)s). Scan each page by itself.",
            serials=", ".join(sorted({code.payload.serial for code in codes})),
        )
    return codes[0].payload if codes else None


def _searches(grey: Grey) -> Iterator[tuple[Grey, Matrix, zxingcpp.Binarizer]]:
    """Versions of the picture to try, cheapest first, each with the matrix back to the picture's pixels."""
    for side in SEARCH_SIDES:
        scale = side / max(grey.shape)
        if scale > MAX_ENLARGEMENT:
            continue
        picture, back = reduced(grey, scale)
        if scale > 1:
            picture = np.asarray(cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC))
            back = scaling(1 / scale, 1 / scale)
        yield picture, back, zxingcpp.Binarizer.LocalAverage
        yield _restored(picture), back, zxingcpp.Binarizer.FixedThreshold


def _restored(grey: Grey) -> Grey:
    """Black and white, without the shadows, and with the edges that blur has softened."""
    even = evenly_lit(grey)
    fine, coarse = (cv2.GaussianBlur(even, (0, 0), sigma * max(grey.shape) / SEARCH_SIDES[0]) for sigma in (0.7, 5))
    darker_than_round_it = cv2.addWeighted(fine, 1, coarse, -0.93, 0) == 0
    return np.where(darker_than_round_it, np.uint8(0), np.uint8(255))


def _is_on_front(grey: Grey, quad: Points, code: zxingcpp.Barcode) -> bool:
    """ZXing also reads a code that shows through from the back or from the sheet beneath, and does not say so.

    The first kind is mirrored and both are faint, so compare the picture with the code as it was printed.
    """
    printed = zxingcpp.create_barcode(
        code.text, zxingcpp.QRCode, ec_level=code.extra["ECLevel"], data_mask=code.extra["DataMask"]
    )
    dark = np.asarray(printed.to_image(add_quiet_zones=False)) == 0
    modules = len(dark)
    to_picture = cv2.getPerspectiveTransform(corners(modules, modules).astype(np.float32), quad.astype(np.float32))
    centres = project(np.asarray(to_picture), np.dstack(np.meshgrid(range(modules), range(modules))) + 0.5)
    columns, rows = np.clip(centres.astype(int), 0, np.array(grey.shape[::-1]) - 1).transpose(2, 0, 1)
    seen = grey[rows, columns]
    straight, mirrored = (seen[pattern].mean() / max(seen[~pattern].mean(), 1) for pattern in (dark, dark.T))
    return bool(straight < min(mirrored, FAINTEST))
