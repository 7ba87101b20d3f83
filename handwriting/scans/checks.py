"""What is wrong with a scan, in words that whoever made it can act on."""

import cv2
import numpy as np
from numpy.typing import NDArray

from handwriting.errors import Message
from handwriting.forms.layout import Box, Layout
from handwriting.scans.register import Registration
from handwriting.scans.resample import Grey, evenly_lit, reduced

SHRUNK = 0.88  # of the resolution asked for: a sheet printed at 90% still passes
SOFT = 0.55  # mm over which a code's edge goes from black to white: beyond it, dots run together
WHOLE = 0.99  # of the writing areas
RULED = 3.5  # widths of the page that its level lines add up to
LEVEL = 14  # mm: longer than any level stroke of a pen
BLANK = 4  # marks as large as a dot
ALIKE = 0.45  # the correlation of two scans of one sheet is above it, and that of two hands is far below
SLIP = 5  # mm by which two scans may be out of register


def check_scan(grey: Grey, page: Grey, registration: Registration, layout: Layout, least_dpi: int) -> list[Message]:
    """`page` is a small copy of the straightened picture."""
    found, per_mm, placed = [], page.shape[1] / layout.width, bool(registration.anchors)
    if placed and (dpi := registration.dpi) and dpi < SHRUNK * least_dpi:
        values: dict[str, str | int | float] = {"dpi": round(dpi), "wanted": least_dpi}
        found.append(
            Message("The sheet's marks show a resolution of %(dpi)s dpi, and %(wanted)s is asked for.", values)
        )
    tones = cv2.calcHist([grey[::3, ::3]], [0], None, [256], [0, 256])
    if tones[24:232].sum() < 0.02 * tones[:24].sum():
        found.append(
            Message("This was scanned in black and white, which loses faint strokes. Set the scanner to grey.")
        )
    if placed and min(_edge_width(_cut(page, code.box, per_mm)) for code in layout.codes) / per_mm > SOFT:
        found.append(Message("The picture is blurred. Hold the camera still, or press the sheet flat."))
    if registration.seen < WHOLE:
        values = {"share": max(round(100 * (1 - registration.seen)), 1)}
        found.append(Message("The picture cuts off %(share)s percent of the room for writing.", values))
    dark = ~evenly_lit(page)
    parts = [_cut(dark, area.box, per_mm) for area in layout.areas] if placed else [dark]
    seen, printed = sum(_level_lines(part, per_mm) for part in parts), sum(len(area.rulings) for area in layout.areas)
    if seen > RULED and not printed:
        found.append(Message("The paper has lines, but unlined paper was asked for."))
    elif seen < 1 and printed > 2 * RULED:
        found.append(Message("The paper shows no lines, but lined paper was asked for."))
    return found


def is_blank(grey: Grey) -> bool:
    """Whether this is the back of a sheet. What shows through from the front is paler than pencil."""
    small = evenly_lit(reduced(grey, 1600 / max(grey.shape))[0])
    rim = max(small.shape) // 30
    marks = (small[rim : -rim or None, rim : -rim or None] < 215).view(np.uint8)
    if not marks.size or np.median(grey[::16, ::16]) < 150:
        return False
    sizes = cv2.connectedComponentsWithStats(marks)[2][1:, cv2.CC_STAT_AREA]
    return bool((sizes > 12).sum() < BLANK and sizes.sum() < 600)


def same_writing(first: Grey, second: Grey, layout: Layout) -> bool:
    """Whether two straightened pictures of one serial can show one piece of paper. One may be cut off, or blank."""
    a, b = _strokes(first, layout), _strokes(second, layout)
    written = [cv2.blur(np.abs(own), (31, 31)) > 0.8 for own in (a, b)]
    both = written[0] & written[1]
    if min(own.sum() for own in written) < 2000:
        return True
    reach = 2 * SLIP
    sums = cv2.matchTemplate(np.pad(a * both, reach), b * both, cv2.TM_CCORR)
    return bool(sums.max() > ALIKE * np.sqrt((a[both] ** 2).sum() * (b[both] ** 2).sum()))


def _strokes(page: Grey, layout: Layout) -> NDArray[np.float32]:
    """At two pixels a millimetre, without the print, the rulings or the lie of the lines, which any two hands share."""
    size = round(2 * layout.width), round(2 * layout.height)
    dark = np.asarray(cv2.resize(~evenly_lit(page), size, interpolation=cv2.INTER_AREA), np.float32)
    dark = np.asarray(cv2.GaussianBlur(dark, (0, 0), 1.3))
    kept = np.zeros_like(dark)
    for area in layout.areas:
        own = _cut(dark, area.box.grown(-3), 2)
        _cut(kept, area.box.grown(-3), 2)[:] = own - cv2.blur(own, (15, 1))
    return kept


def _cut(page: NDArray[np.generic], box: Box, per_mm: float) -> NDArray[np.uint8]:
    return page[
        round(box.top * per_mm) : round(box.bottom * per_mm), round(box.left * per_mm) : round(box.right * per_mm)
    ]  # type: ignore[return-value]


def _edge_width(code: Grey) -> float:
    """In pixels. A code that is torn off has none to speak of."""
    contrast = float(np.ptp(np.percentile(code, [2, 98]))) if code.size > 4 else 0
    return (
        contrast / max(float(np.percentile(np.hypot(*np.gradient(code.astype(float))), 97)), 1)
        if contrast > 40
        else np.inf
    )


def _level_lines(dark: Grey, per_mm: float) -> float:
    """How many times over they would cross the picture."""
    if min(dark.shape) < 8:
        return 0
    thin = cv2.morphologyEx(cv2.blur(dark, (5, 1)), cv2.MORPH_TOPHAT, np.ones((7, 1), np.uint8))
    lines = cv2.dilate((thin > 14).view(np.uint8), np.ones((2, 3), np.uint8))
    lines = cv2.morphologyEx(lines, cv2.MORPH_OPEN, np.ones((1, max(round(LEVEL * per_mm), 1)), np.uint8))
    return float(np.count_nonzero(lines[1:] > lines[:-1])) / dark.shape[1]
