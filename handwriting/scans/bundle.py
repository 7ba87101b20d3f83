"""An uploaded file as a list of pages, each a file of its own. Nothing here decodes pixels, so it is quick."""

from pathlib import Path
from typing import BinaryIO, Protocol

from msgspec import Struct

from handwriting.scans.files import Format, check_page_bytes, identify, size_of
from handwriting.scans.pictures import open_picture
from handwriting.scans.tiff import Tiff


class FileInfo(Struct, frozen=True):
    format: Format
    suffix: str
    pages: int


class Original(Struct, frozen=True):
    """One page as it was uploaded: its pixels have never been decoded or compressed again."""

    data: bytes
    suffix: str


class _Pages(Protocol):
    def __len__(self) -> int: ...

    def page(self, index: int) -> bytes: ...


class Bundle:
    """The pages of an open file of any format. Only TIFF and PDF have more than one."""

    def __init__(self, file: BinaryIO) -> None:
        self.format = identify(file)
        self._file = file
        self._pages: _Pages | None = None
        if self.format is Format.TIFF:
            self._pages = Tiff(file)
        elif self.format is Format.PDF:
            from handwriting.scans.pdf import Pdf  # PDFium takes a while to load

            self._pages = Pdf(file)

    def __len__(self) -> int:
        return len(self._pages) if self._pages else 1

    def page(self, index: int) -> bytes:
        if not 0 <= index < len(self):
            raise IndexError(f"There is no page {index} among {len(self)}.")
        if self._pages and len(self) > 1:
            return self._pages.page(index)
        check_page_bytes(size_of(self._file))
        self._file.seek(0)
        return self._file.read()


def inspect_file(path: Path | str) -> FileInfo:
    """Refuse a file that is empty, not an image, cut short or over a limit. Damage inside its pixels passes."""
    with Path(path).open("rb") as file:
        bundle = Bundle(file)
        if bundle.format not in (Format.TIFF, Format.PDF):
            with open_picture(bundle.page(0), bundle.format):
                pass
        return FileInfo(bundle.format, bundle.format.suffix, len(bundle))


def split_page(path: Path | str, index: int) -> Original:
    """Page `index`, from 0, with the same bytes every time. A file of one page is returned as it is."""
    with Path(path).open("rb") as file:
        bundle = Bundle(file)
        return Original(bundle.page(index), bundle.format.suffix)
