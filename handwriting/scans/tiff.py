"""The pages of a TIFF, checked and copied out without decoding them.

Pillow only warns of a directory that is cut off, and then reports the pages before it as the whole file.
"""

import operator
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO, NamedTuple

from handwriting.scans.files import (
    MAX_PAGES,
    Format,
    check_page_bytes,
    check_pages,
    check_pixels,
    cut_short,
    damaged,
    size_of,
)

_SUBFILE_TYPE, _WIDTH, _HEIGHT = 254, 256, 257
_THUMBNAIL_OR_MASK = 0b101  # bits of the subfile type
# Tags that point at pixel data, each with the tag of its lengths: strips, tiles, and the old JPEG stream of copiers.
_DATA_TAGS = {273: 279, 324: 325, 513: 514}
# Tags that point at anything else (free space, sub-images, old JPEG tables, EXIF, GPS), which a copy would not hold.
_OTHER_POINTERS = {288, 289, 330, 400, 519, 520, 521, 34665, 34853}
_TYPE_SIZES = {1: 1, 2: 1, 3: 2, 4: 4, 5: 8, 6: 1, 7: 1, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8, 16: 8}
_INTEGER_TYPES = {1: "B", 3: "H", 4: "I", 16: "Q"}
_LONG = 4
_MAX_TAGS = 500  # a directory: scanners write about 20
_MAX_BLOCKS = 100_000  # strips or tiles a page: one strip a row and colour is under 30,000


class _Field(NamedTuple):
    type: int
    length: int  # in values
    offset: int  # of the values, in the file


@dataclass(frozen=True)
class _Dialect:
    """`struct` codes for the file's byte order and word size, which is 8 bytes in BigTIFF and otherwise 4."""

    order: str
    word: str
    tag_count: str

    def size(self, codes: str) -> int:
        return struct.calcsize(self.order + codes)

    def pack(self, codes: str, *values: int) -> bytes:
        return struct.pack(self.order + codes, *values)


class Tiff:
    """A file is refused unless all of every page is in it, and within the limits."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._size = file, size_of(file)
        signature = self._read(0, 4)
        order = "<" if signature.startswith(b"II") else ">"
        self._dialect = _Dialect(order, "Q", "Q") if b"+" in signature else _Dialect(order, "I", "H")
        self._word_size = self._dialect.size(self._dialect.word)
        self._pages = [fields for fields in self._directories() if self._is_page(fields)]
        check_pages(len(self._pages))
        for fields in self._pages:
            check_pixels(self._integers(fields, _WIDTH)[0], self._integers(fields, _HEIGHT)[0])
            for tag in _DATA_TAGS.keys() & fields.keys():
                self._check_data(self._integers(fields, tag), self._integers(fields, _DATA_TAGS[tag]))

    def __len__(self) -> int:
        return len(self._pages)

    def page(self, index: int) -> bytes:
        """One page as a TIFF of its own, with the same tags and the same compressed data."""
        fields, dialect = self._pages[index], self._dialect
        copy = bytearray(self._read(0, self._word_size) + bytes(self._word_size))

        def append(data: bytes) -> int:
            copy.extend(bytes(len(copy) % 2))  # offsets must be even
            copy.extend(data)
            return len(copy) - len(data)

        entries = []
        for tag, (type_, length, offset) in sorted(fields.items()):
            if tag in _DATA_TAGS:
                blocks = map(
                    self._read, self._integers(fields, tag), self._integers(fields, _DATA_TAGS[tag]), strict=False
                )
                offsets = [append(block) for block in blocks]
                type_, value = _LONG, dialect.pack(f"{length}I", *offsets)
            else:
                value = self._read(offset, length * _TYPE_SIZES[type_])
            if len(value) > self._word_size:
                value = dialect.pack(dialect.word, append(value))
            check_page_bytes(len(copy))
            entries.append(dialect.pack(f"HH{dialect.word}", tag, type_, length) + value.ljust(self._word_size, b"\0"))
        directory = append(dialect.pack(dialect.tag_count, len(entries)) + b"".join(entries) + bytes(self._word_size))
        copy[self._word_size : 2 * self._word_size] = dialect.pack(dialect.word, directory)
        return bytes(copy)

    def _directories(self) -> Iterator[dict[int, _Field]]:
        word, seen = self._dialect.word, set()
        entry_size = self._dialect.size(f"HH{word}{word}")
        (offset,) = self._unpack(word, self._word_size)
        while offset:
            (count,) = self._unpack(self._dialect.tag_count, offset)
            if offset in seen or count > _MAX_TAGS:
                raise damaged(Format.TIFF)
            seen.add(offset)
            if len(seen) > 2 * MAX_PAGES:  # each page may have a thumbnail
                check_pages(len(seen))
            first = offset + self._dialect.size(self._dialect.tag_count)
            end = first + count * entry_size
            fields = {}
            for start in range(first, end, entry_size):
                tag, type_, length, where = self._unpack(f"HH{word}{word}", start)
                if type_ in _TYPE_SIZES and tag not in _OTHER_POINTERS:
                    size = length * _TYPE_SIZES[type_]
                    where = where if size > self._word_size else start + entry_size - self._word_size
                    self._need(where + size)
                    fields[tag] = _Field(type_, length, where)
            yield fields
            (offset,) = self._unpack(word, end)

    def _is_page(self, fields: dict[int, _Field]) -> bool:
        return _SUBFILE_TYPE not in fields or not self._integers(fields, _SUBFILE_TYPE)[0] & _THUMBNAIL_OR_MASK

    def _check_data(self, offsets: tuple[int, ...], sizes: tuple[int, ...]) -> None:
        if len(offsets) != len(sizes):
            raise damaged(Format.TIFF)
        self._need(max(map(operator.add, offsets, sizes, strict=False)))
        check_page_bytes(sum(sizes))

    def _integers(self, fields: dict[int, _Field], tag: int) -> tuple[int, ...]:
        field = fields.get(tag)
        if not field or field.type not in _INTEGER_TYPES or not 0 < field.length <= _MAX_BLOCKS:
            raise damaged(Format.TIFF)
        return self._unpack(f"{field.length}{_INTEGER_TYPES[field.type]}", field.offset)

    def _unpack(self, codes: str, offset: int) -> tuple[int, ...]:
        return struct.unpack(self._dialect.order + codes, self._read(offset, self._dialect.size(codes)))

    def _read(self, offset: int, size: int) -> bytes:
        self._need(offset + size)
        check_page_bytes(size)
        self._file.seek(offset)
        return self._file.read(size)

    def _need(self, end: int) -> None:
        if end > self._size:
            raise cut_short(Format.TIFF)
