"""Which kind of ink a file holds, told from its content, and reading any of them."""

import re
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path

from handwriting.errors import InputError
from handwriting.ink.dhw import SIGNATURE, read_dhw
from handwriting.ink.iam import read_iam
from handwriting.ink.inkml import read_inkml
from handwriting.ink.strokes import DigitalInk
from handwriting.ink.unipen import read_unipen

MAX_BYTES = 20_000_000  # a full page at 200 points a second is 2 MB
HEAD = 16_000  # bytes: UNIPEN files open with long comments


class InkFormat(StrEnum):
    """By its usual suffix."""

    DHW = ".dhw"
    INKML = ".inkml"
    IAM = ".xml"
    UNIPEN = ".unp"


SUFFIXES = {*InkFormat, ".dat", ".unipen"}
_READERS: dict[InkFormat, Callable[[bytes], DigitalInk]] = {
    InkFormat.DHW: read_dhw,
    InkFormat.INKML: read_inkml,
    InkFormat.IAM: read_iam,
    InkFormat.UNIPEN: read_unipen,
}


def ink_format(head: bytes) -> InkFormat | None:
    if head.startswith(SIGNATURE):
        return InkFormat.DHW
    text = head[:HEAD].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")  # which makes UTF-16 read as ASCII
    if text.startswith(b"<") and (root := re.search(rb"<(?:\w+:)?(ink|WhiteboardCaptureSession)[\s>/]", text)):
        return InkFormat.INKML if root[1] == b"ink" else InkFormat.IAM
    return InkFormat.UNIPEN if re.match(rb"\.[A-Z_]{2,}\s", text) else None


def read_ink(data: bytes) -> DigitalInk:
    check_size(len(data))
    format_ = ink_format(data)
    if format_ is None:
        raise InputError("This file is empty, or is not digital ink. Send DHW, InkML, UNIPEN or IAM-OnDB XML.")
    return _READERS[format_](data).checked()


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError("This ink file is over %(limit)s MB. Save each page as a file.", limit=MAX_BYTES // 10**6)


def is_ink(path: Path) -> bool:
    with path.open("rb") as file:
        return ink_format(file.read(HEAD)) is not None


def load_ink(path: Path) -> DigitalInk:
    check_size(path.stat().st_size)
    return read_ink(path.read_bytes())
