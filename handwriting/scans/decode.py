"""Any scan or photograph, as grey pixels the way up that a viewer shows them."""

import math
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageOps

from handwriting.scans.bundle import Bundle
from handwriting.scans.files import Format, check_pixels
from handwriting.scans.pictures import open_picture
from handwriting.scans.resample import Grey

CREDIBLE_DPI = (100, 2400)  # cameras and editors write 1, 72 or 96 whatever the picture shows
OBLONG = (1.1, 4.0)  # ratios of a pixel's sides that are real, as in a fax mode's 200 by 100 dpi
_SIDEWAYS = (5, 6, 7, 8)  # EXIF orientations that swap the axes
_WHITE_IS_ZERO = 0


@dataclass(frozen=True)
class Scan:
    grey: Grey
    dpi: float | None  # what the file claims, if that is credible


def read_scans(source: Path | str | BinaryIO, pages: Iterable[int] | None = None) -> Iterator[Scan]:
    """Each page in turn, or just `pages`, from 0. A file that is cut short is refused before its first page."""
    with Path(source).open("rb") if isinstance(source, Path | str) else nullcontext(source) as file:
        bundle = Bundle(file)
        for index in range(len(bundle)) if pages is None else pages:
            yield _decoded(bundle.page(index), bundle.format)


def _decoded(data: bytes, format_: Format) -> Scan:
    if format_ is Format.PDF:
        from handwriting.scans.pdf import pdf_image  # PDFium takes a while to load

        image = pdf_image(data)
        return _with_square_pixels(image, *image.info["dpi"])
    with open_picture(data, format_) as picture:
        across, down = (float(value) for value in picture.info.get("dpi", (0, 0)))
        if picture.getexif().get(ExifTags.Base.Orientation) in _SIDEWAYS:
            across, down = down, across
        picture.draft("L", None)  # a JPEG then skips its colour
        ImageOps.exif_transpose(picture, in_place=True)
        return _with_square_pixels(_as_grey(picture), across, down)


def _as_grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        return _from_deep(image)
    if image.mode == "LAB":
        return image.getchannel("L")
    if image.has_transparency_data:
        grey, alpha = image.convert("RGBA").convert("LA").split()
        return Image.composite(grey, Image.new("L", image.size, 255), alpha)
    return image if image.mode == "L" else image.convert("L")


def _from_deep(image: Image.Image) -> Image.Image:
    """Pillow would clip 16 bits to white. Scanners also put 10 or 12 bits in 16, so the paper gives the range."""
    values = np.asarray(image)
    if image.mode == "F":
        values = (np.nan_to_num(values) * (255 if values.max() <= 1 else 1)).astype(np.int32)
    grey = (values.clip(min=0) >> max(int(values.max()).bit_length() - 8, 0)).astype(np.uint8)
    inverted = image.format == "TIFF" and image.getexif().get(ExifTags.Base.PhotometricInterpretation) == _WHITE_IS_ZERO
    return Image.fromarray(~grey if inverted else grey)


def _with_square_pixels(image: Image.Image, across: float, down: float) -> Scan:
    dpi = max(across, down)
    if not (CREDIBLE_DPI[0] <= round(dpi, 1) <= CREDIBLE_DPI[1] and math.isfinite(across + down)):
        return Scan(_pixels(image), None)
    if dpi / OBLONG[1] <= min(across, down) <= dpi / OBLONG[0]:
        size = round(image.width * dpi / across), round(image.height * dpi / down)
        check_pixels(*size)
        image = image.resize(size, Image.Resampling.BILINEAR)
    return Scan(_pixels(image), round(dpi, 1))  # PNG and BMP count by the metre: 300 comes back as 299.9994


def _pixels(image: Image.Image) -> Grey:
    """Pasted into the array's own memory, since NumPy would have Pillow make two more copies of the whole."""
    grey = np.empty((image.height, image.width), np.uint8)
    shared = Image.fromarray(grey)
    shared.readonly = 0
    shared.paste(image)
    return grey
