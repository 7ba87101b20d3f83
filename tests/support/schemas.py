"""The official schemas of PAGE and ALTO, which are other people's and so are not committed."""

from functools import cache
from pathlib import Path

import pytest
from lxml import etree

FOLDER = Path(__file__).parents[3] / "shared" / "formats"
FILES = {
    "page": "page/pagecontent-2019-07-15.xsd",
    "page2013": "page/pagecontent-2013-07-15.xsd",
    "alto": "alto/alto-4-4.xsd",
}


class _Xlink(etree.Resolver):
    def resolve(self, url, public_id, context):
        return self.resolve_filename(str(FOLDER / "alto/xlink.xsd"), context) if url.endswith("xlink.xsd") else None


@cache
def schema_of(format_):
    if not FOLDER.is_dir():
        pytest.skip("../shared is absent")
    parser = etree.XMLParser(no_network=True)
    parser.resolvers.add(_Xlink())
    return etree.XMLSchema(etree.parse(FOLDER / FILES[format_], parser))
