"""The pages of a PDF: counted, copied out, and turned into pixels."""

import io
import math
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c
from PIL import Image

from handwriting.errors import InputError
from handwriting.scans.files import Format, check_page_bytes, check_pages, check_pixels, cut_short, damaged, size_of

POINTS_PER_INCH = 72
DRAWN_DPI = 300  # for a page that holds no scan, such as a tablet's notes
MAX_DRAWN_DPI = 600  # for a layered page: finer layers than this are logos
SCAN_SHARE = 0.05  # of the page's area: a smaller image is a stamp or a logo, and does not set the resolution
OVERHANG = 2.0  # points that a scan may stick out of its page through rounding
_TAIL = 4096  # bytes within which the end marker must lie; some scanners pad the file after it

_PDFIUM = threading.Lock()  # PDFium is not thread-safe, even between documents
# PDFium cannot say whether an image is masked, but an image's dictionary is never compressed.
_MASK = re.compile(rb"/(?:SMask|Mask|ImageMask)\b")
_STAMPS = re.compile(rb"(?<=/CreationDate\(D:)\d{14}|(?<=/ID\[<)[0-9A-F]{32}|(?<=><)[0-9A-F]{32}(?=>\])")
# The turn that shows a bitmap as the page does, by where its x and y axes point on the page, with y down.
_TURNS = {
    (-1, 0, 0, 1): Image.Transpose.FLIP_LEFT_RIGHT,
    (1, 0, 0, -1): Image.Transpose.FLIP_TOP_BOTTOM,
    (-1, 0, 0, -1): Image.Transpose.ROTATE_180,
    (0, -1, 1, 0): Image.Transpose.ROTATE_90,
    (0, 1, -1, 0): Image.Transpose.ROTATE_270,
    (0, 1, 1, 0): Image.Transpose.TRANSPOSE,
    (0, -1, -1, 0): Image.Transpose.TRANSVERSE,
}
_UPRIGHT = (1, 0, 0, 1)


class Pdf:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        # PDFium would rebuild a file that has lost its end, with the missing pages blank.
        file.seek(max(size_of(file) - _TAIL, 0))
        if not re.search(rb"%%EOF(?!.*\bobj\b)", file.read(), re.DOTALL):
            raise cut_short(Format.PDF)
        with _opened(file) as document:
            self._count = len(document)
        check_pages(self._count)

    def __len__(self) -> int:
        return self._count

    def page(self, index: int) -> bytes:
        """One page as a PDF of its own, with the same compressed images, and the same bytes every time."""
        copy = io.BytesIO()
        with _opened(self._file) as document, pdfium.PdfDocument.new() as single:
            single.import_pages(document, [index])
            single.save(copy)
        check_page_bytes(copy.tell())
        return _without_stamps(copy.getvalue())


def pdf_image(data: bytes) -> Image.Image:
    """What a one-page PDF shows, with its resolution in `info`: the scan's own pixels if it is only a scan."""
    with _opened(io.BytesIO(data)) as document:
        page = document[0]
        shown = [item for item in page.get_objects(max_depth=1) if not _is_hidden_text(item)]
        images = list(page.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE]))
        for image in images:
            check_pixels(*image.get_px_size())
        plain = len(shown) == 1 and not pdfium_c.FPDFPage_GetAnnotCount(page) and not _MASK.search(data)
        if plain and isinstance(shown[0], pdfium.PdfImage) and (scan := _embedded(page, shown[0])):
            return scan
        return _drawn(page, images)


@contextmanager
def _opened(file: BinaryIO) -> Iterator[pdfium.PdfDocument]:
    try:
        with _PDFIUM, pdfium.PdfDocument(file) as document:
            yield document
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY):
            raise InputError("This PDF file is locked with a password. Save it without one.") from error
        raise damaged(Format.PDF) from error


def _without_stamps(data: bytes) -> bytes:
    """Zero the time at the start of PDFium's output and the random id at its end, so that repeats hash alike."""
    head, rest = data[:_TAIL], data[_TAIL:]
    head, tail = (_STAMPS.sub(lambda stamp: b"0" * len(stamp[0]), part) for part in (head, rest[-_TAIL:]))
    return head + rest[:-_TAIL] + tail


def _is_hidden_text(item: pdfium.PdfObject) -> bool:
    """Scanners lay recognised text over a scan, unseen, to make it searchable."""
    return bool(pdfium_c.FPDFTextObj_GetTextRenderMode(item) == pdfium_c.FPDF_TEXTRENDERMODE_INVISIBLE)


def _embedded(page: pdfium.PdfPage, image: pdfium.PdfImage) -> Image.Image | None:
    """The image's own pixels, the way up that the page shows them; None if the page crops or tilts them."""
    left, bottom, right, top = image.get_bounds()
    page_left, page_bottom, page_right, page_top = page.get_bbox()
    if max(page_left - left, page_bottom - bottom, right - page_right, top - page_top) > OVERHANG:
        return None
    a, b, c, d, _, _ = image.get_matrix().rotate(page.get_rotation()).get()
    width, height = math.hypot(a, b), math.hypot(c, d)
    if not width or not height:
        return None
    axes = tuple(round(value, 3) for value in (a / width, -b / width, -c / height, d / height))
    if axes != _UPRIGHT and axes not in _TURNS:
        return None
    bitmap = image.get_bitmap()
    scan = bitmap.to_pil().convert("L")
    bitmap.close()
    dpi = (scan.width / width * POINTS_PER_INCH, scan.height / height * POINTS_PER_INCH)
    if axes != _UPRIGHT:
        scan = scan.transpose(_TURNS[axes])
    scan.info["dpi"] = dpi if axes[0] else dpi[::-1]
    return scan


def _drawn(page: pdfium.PdfPage, images: list[pdfium.PdfImage]) -> Image.Image:
    """The page rendered at the resolution of its finest scanned layer."""
    layers = [dpi for image in images if (dpi := _layer_dpi(page, image))]
    dpi = min(max(layers, default=DRAWN_DPI), MAX_DRAWN_DPI)
    width, height = (max(round(side * dpi / POINTS_PER_INCH), 1) for side in page.get_size())
    check_pixels(width, height)
    # Not `page.render`, which rounds the size up, and so resamples every layer by a pixel.
    bitmap = pdfium.PdfBitmap.new_native(width, height, pdfium_c.FPDFBitmap_Gray)
    bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
    pdfium_c.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, pdfium_c.FPDF_ANNOT)
    drawn = bitmap.to_pil().copy()
    bitmap.close()
    drawn.info["dpi"] = (dpi, dpi)
    return drawn


def _layer_dpi(page: pdfium.PdfPage, image: pdfium.PdfImage) -> float | None:
    area, item = 1.0, image
    while item:  # an image's matrix is relative to the forms that hold it
        a, b, c, d, _, _ = item.get_matrix().get()
        area, item = area * abs(a * d - b * c), item.container
    if area <= SCAN_SHARE * math.prod(page.get_size()):
        return None
    return math.sqrt(math.prod(image.get_px_size()) / area) * POINTS_PER_INCH
