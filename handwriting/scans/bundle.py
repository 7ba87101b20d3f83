"""An uploaded file as a list of pages, each a file of its own. Nothing here decodes pixels, so it is quick."""

from typing import BinaryIO, Protocol

from handwriting.scans.files import Format, check_page_bytes, identify, size_of
from handwriting.scans.pictures import open_picture
from handwriting.scans.tiff import Tiff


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

    def check(self) -> None:
        """Refuse a file that is cut short or over a limit. Damage inside its pixels passes."""
        if self._pages is None:
            with open_picture(self.page(0), self.format):
                pass
        elif len(self) == 1:
            check_page_bytes(size_of(self._file))

    def page(self, index: int) -> bytes:
        """Page `index`, from 0, with the same bytes every time. A file of one page is returned as it is."""
        if not 0 <= index < len(self):
            raise IndexError(f"There is no page {index} among {len(self)}.")
        if self._pages and len(self) > 1:
            return self._pages.page(index)
        check_page_bytes(size_of(self._file))
        self._file.seek(0)
        return self._file.read()
