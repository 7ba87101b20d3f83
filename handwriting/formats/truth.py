"""The formats of ground truth that can be both written and read."""

from collections.abc import Callable
from functools import partial

from handwriting.errors import InputError
from handwriting.formats.alto import alto_xml, read_alto
from handwriting.formats.gedi import gedi_xml, read_gedi
from handwriting.formats.madcat import madcat_xml, read_madcat
from handwriting.formats.pagexml import page_xml, read_page_xml
from handwriting.formats.writing import Document
from handwriting.markup import local_name, parse_xml
from handwriting.page import Page

MAX_BYTES = 20_000_000  # a dense page with its characters is 1 MB

WRITERS: dict[str, Callable[[Page, Document], bytes]] = {  # by the name in a file's suffix, as in .page.xml
    "madcat": madcat_xml,
    "gedi": gedi_xml,
    "page": page_xml,
    "page2013": partial(page_xml, year=2013),
    "alto": alto_xml,
}
_READERS = {"madcat": read_madcat, "GEDI": read_gedi, "PcGts": read_page_xml, "alto": read_alto}


def read_truth(data: bytes) -> tuple[Page, Document]:
    if len(data) > MAX_BYTES:
        raise InputError(
            "This file is over %(limit)s MB, which is more than one page's ground truth.", limit=MAX_BYTES // 10**6
        )
    root = parse_xml(data)
    if (reader := _READERS.get(local_name(root))) is None:
        raise InputError("This XML file is not MADCAT, GEDI, PAGE or ALTO.")
    return reader(root)
