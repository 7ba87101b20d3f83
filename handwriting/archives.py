"""The files inside a zip, within limits that are checked before anything is unpacked."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from handwriting.errors import InputError

MOST_FILES = 5000
MOST_DEPTH = 3  # a zip of each day's zips, sent on inside another
_CLUTTER = ("thumbs.db", "desktop.ini")
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1


def is_zip(head: bytes) -> bool:
    return head.startswith((b"PK\3\4", b"PK\5\6"))


@contextmanager
def unzipping() -> Iterator[None]:
    try:
        yield
    except (BadZipFile, NotImplementedError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise InputError(
            "This zip is damaged or cut short, or packed in a way that is not read. Zip it again."
        ) from error


def members(file: IO[bytes], most_bytes: int, depth: int) -> tuple[ZipFile, list[tuple[str, ZipInfo]]]:
    """Its files by name, less what Windows and macOS add. `depth` counts the zips that it lies in."""
    if depth >= MOST_DEPTH:
        raise InputError("This zip lies inside %(limit)s others. Unpack it first.", limit=MOST_DEPTH)
    with unzipping():
        archive = ZipFile(file)
    entries = sorted(((_name(entry), entry) for entry in archive.infolist() if _wanted(entry)), key=lambda e: e[0])
    if len(entries) > MOST_FILES or sum(entry.file_size for _, entry in entries) > most_bytes:
        raise InputError(
            "This zip holds more than %(files)s files or %(size)s MB. Send it in parts.",
            files=MOST_FILES,
            size=most_bytes // 10**6,
        )
    if any(entry.flag_bits & _ENCRYPTED for _, entry in entries):
        raise InputError("This zip has a password. Zip it again without one.")
    if not entries:
        raise InputError("This zip holds no files.")
    return archive, entries


def is_clutter(name: str) -> bool:
    path = PurePosixPath(name)
    return path.name.startswith((".", "~$")) or path.name.lower() in _CLUTTER or "__MACOSX" in path.parts


def _wanted(entry: ZipInfo) -> bool:
    return not entry.filename.endswith(("/", "\\")) and not is_clutter(entry.filename.replace("\\", "/"))


def _name(entry: ZipInfo) -> str:
    """macOS writes UTF-8 names and does not flag them."""
    name = entry.filename if entry.flag_bits & _UTF8_NAME else entry.filename.encode("cp437").decode(errors="replace")
    return name.replace("\\", "/")
