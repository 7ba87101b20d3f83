"""Parsing other people's XML, with entities and the network off."""

from lxml import etree

from handwriting.errors import InputError

Element = etree._Element


def parse_xml(data: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, collect_ids=False, remove_comments=True)
    try:
        root = etree.fromstring(data.lstrip(b" \t\r\n") if data[1:2] != b"\0" else data, parser)
    except etree.XMLSyntaxError as error:
        raise InputError("This file is empty, cut short or not XML: %(cause)s.", cause=error.msg) from error
    if next(root.iter(etree.Entity), None) is not None:
        raise InputError("This XML file uses entities of its own, which are not read. Save it without them.")
    return root


def local_name(element: Element) -> str:
    return etree.QName(element).localname


def child(parent: Element, tag: str, text: str | None = None, /, **attributes: str) -> Element:
    """A new last child, in its parent's namespace."""
    element = etree.SubElement(parent, parent.tag[: parent.tag.find("}") + 1] + tag, attributes)
    element.text = text
    return element


def xml_bytes(root: Element) -> bytes:
    etree.indent(root, " ")
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"
