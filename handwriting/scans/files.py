"""What kind of file an upload is, the limits on it, and the words that refuse it. Names and suffixes play no part."""

import io
import re
from enum import StrEnum
from typing import BinaryIO

from handwriting.errors import InputError

MAX_PIXELS = 80_000_000  # a page: A3 at 600 dpi is 70 million
MAX_PAGE_BYTES = 500_000_000  # A3 at 600 dpi in 48-bit colour, uncompressed, is 420 million
MAX_PAGES = 1000  # a file: several loads of the largest feeders


class Format(StrEnum):
    TIFF = "TIFF"
    PDF = "PDF"
    PNG = "PNG"
    JPEG = "JPEG"
    HEIC = "HEIC"
    WEBP = "WebP"
    BMP = "BMP"

    @property
    def suffix(self) -> str:
        return {Format.TIFF: ".tif", Format.JPEG: ".jpg"}.get(self, f".{self.lower()}")


# Only for picking the scans out of a folder.
SUFFIXES = frozenset({format_.suffix for format_ in Format} | {".tiff", ".jpeg", ".jfif", ".heif"})

_HEAD = 1024  # bytes: a PDF's signature may come this late
_SIGNATURES = {
    Format.TIFF: rb"II[*+]\0|MM\0[*+]",
    Format.PNG: rb"\x89PNG\r\n\x1a\n",
    Format.JPEG: rb"\xff\xd8\xff",
    Format.HEIC: rb"....ftyp(hei[cxms]|hev[cxms]|mif1|msf1)",
    Format.WEBP: rb"RIFF....WEBP",
    Format.BMP: rb"BM.{12}[\x0c-\x7c]\0\0\0",
    Format.PDF: rb".*%PDF-\d",
}


def identify(file: BinaryIO) -> Format:
    file.seek(0)
    head = file.read(_HEAD)
    if not head:
        raise InputError("This file is empty. Copy it from the scanner or camera again.")
    if head.startswith(b"PK\3\4"):
        raise InputError("This file is a zip archive or an office document. Take the scans out of it.")
    for format_, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return format_
    raise InputError("This file is not an image that can be read. Send TIFF, PDF, PNG, JPEG, HEIC, WebP or BMP.")


def size_of(file: BinaryIO) -> int:
    return file.seek(0, io.SEEK_END)


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(
            "A page of %(width)s by %(height)s pixels is over the limit of %(limit)s million. "
            "Scan it at 600 dpi or less.",
            width=width,
            height=height,
            limit=MAX_PIXELS // 1_000_000,
        )


def check_page_bytes(size: int) -> None:
    if size > MAX_PAGE_BYTES:
        raise InputError(
            "A page of %(size)s MB is over the limit of %(limit)s MB. Scan it in grey, at 600 dpi or less.",
            size=size // 1_000_000,
            limit=MAX_PAGE_BYTES // 1_000_000,
        )


def check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise InputError("This file has more than %(limit)s pages. Split it into smaller files.", limit=MAX_PAGES)
    if not count:
        raise InputError("This file has no pages. Scan them again.")


def cut_short(format_: Format) -> InputError:
    return InputError(
        "This %(format)s file is cut short: its end is missing. Copy it from the scanner or camera again.",
        format=format_.value,
    )


def damaged(format_: Format) -> InputError:
    return InputError(
        "This %(format)s file is damaged, or of a kind that cannot be read. Scan it again, or save it as PNG.",
        format=format_.value,
    )
