"""Open one picture with Pillow, having made sure that all of it is there."""

import importlib
import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager

from PIL.ImageFile import ImageFile

from handwriting.scans.files import Format, check_pixels, cut_short, damaged

# Naming the decoder keeps every other one away from uploads, and saves importing them all.
_DECODERS = {
    Format.TIFF: ("PIL.TiffImagePlugin", "TiffImageFile"),
    Format.PNG: ("PIL.PngImagePlugin", "PngImageFile"),
    Format.JPEG: ("PIL.JpegImagePlugin", "JpegImageFile"),
    Format.WEBP: ("PIL.WebPImagePlugin", "WebPImageFile"),
    Format.BMP: ("PIL.BmpImagePlugin", "BmpImageFile"),
    Format.HEIC: ("pi_heif", "HeifImageFile"),
}
# What the decoders raise on bad data.
_BAD_DATA = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, LookupError, TypeError, struct.error)
_START_OF_SCAN = 0xDA


@contextmanager
def open_picture(data: bytes, format_: Format) -> Iterator[ImageFile]:
    """The picture, with its header read and no pixel decoded yet. Bad data inside the block becomes an InputError."""
    if not _is_whole(data, format_):
        raise cut_short(format_)
    module, name = _DECODERS[format_]
    decoder = getattr(importlib.import_module(module), name)
    try:
        picture = decoder(io.BytesIO(data))
        check_pixels(*picture.size)
        yield picture
    except _BAD_DATA as error:
        raise damaged(format_) from error


def _is_whole(data: bytes, format_: Format) -> bool:
    """Whether the file reaches the end that it promises. Phones add video and notes after that end."""
    match format_:
        case Format.JPEG:
            return data.find(b"\xff\xd9", _jpeg_scan_start(data)) >= 0
        case Format.PNG:
            return data.rfind(b"IEND\xaeB`\x82") >= 0
        case Format.WEBP:
            return int.from_bytes(data[4:8], "little") + 8 <= len(data)
        case Format.BMP:
            return int.from_bytes(data[2:6], "little") <= len(data)
        case Format.HEIC:
            return _has_heic_parts(data)
    return True  # a TIFF is checked page by page, as a bundle


def _jpeg_scan_start(data: bytes) -> int:
    """Step over the header's segments, since a thumbnail among them has an end marker of its own."""
    at = 2
    while at + 4 <= len(data) and data[at] == 0xFF and data[at + 1] != _START_OF_SCAN:
        at += 1 if data[at + 1] == 0xFF else 2 + int.from_bytes(data[at + 2 : at + 4])
    return at


def _has_heic_parts(data: bytes) -> bool:
    """Whether the boxes that hold the description and the pixels are both complete."""
    at, missing = 0, {b"meta", b"mdat"}
    while missing and at + 8 <= len(data):
        size = int.from_bytes(data[at : at + 4]) or len(data) - at
        missing.discard(data[at + 4 : at + 8])
        at += max(int.from_bytes(data[at + 8 : at + 16]) if size == 1 else size, 8)
    return not missing and at <= len(data)
