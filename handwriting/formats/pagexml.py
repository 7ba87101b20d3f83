"""PRImA's PAGE XML, of 2019 and 2013. What it has no place for goes in `custom`, as Transkribus has it."""

import re
from collections.abc import Mapping

from lxml import etree

from handwriting.errors import InputError
from handwriting.formats.reading import attributes_in, described, number_of, page_of, points_of
from handwriting.formats.writing import Document, attributes_of, baseline_of, outline_of, pairs, said_of
from handwriting.markup import Element, child, xml_bytes
from handwriting.page import Character, Direction, Line, Page, Point, Region, Word

NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/{}-07-15"
_DIRECTIONS: dict[str, Direction] = {"right-to-left": "rtl", "left-to-right": "ltr"}
_TYPES = {"margin": "marginalia", "label": "caption", "stray": "other"}
_KINDS = {"marginalia": "margin", "caption": "label"}


def page_xml(page: Page, document: Document, year: int = 2019) -> bytes:
    namespace, texts = NAMESPACE.format(year), page.texts
    root = etree.Element(f"{{{namespace}}}PcGts", nsmap={None: namespace})  # type: ignore[dict-item]
    metadata = child(root, "Metadata")
    for tag, text in (("Creator", "Warraq"), ("Created", document.date), ("LastChange", document.date)):
        child(metadata, tag, text)
    sheet = child(
        root, "Page", imageFilename=document.image, imageWidth=str(page.frame.width), imageHeight=str(page.frame.height)
    )
    direction = next(name for name, own in _DIRECTIONS.items() if own == page.direction)
    for index, region in enumerate(region for region in page.regions if region.lines and region.kind != "stray"):
        own = _placed(sheet, "TextRegion", region.id, outline_of(region), index, {"kind": region.kind})
        own.set("type", _TYPES.get(region.kind, "paragraph"))
        own.set("readingDirection", direction)
        for row, line in enumerate(region.lines):
            element = _placed(own, "TextLine", line.id, line.outline, row, attributes_of(line))
            child(element, "Baseline", points=pairs(baseline_of(line)))
            for place, word in enumerate(line.words if not _is_whole_line(line) else ()):
                _add_word(element, word, place, texts[word.id])
            _add_text(element, page.text_of(line, texts))
    return xml_bytes(root)


def read_page_xml(root: Element) -> tuple[Page, Document]:
    sheet = root.find("{*}Page")
    if sheet is None:
        raise InputError("This file does not give the size of its image in pixels.")
    order = {own.get("regionRef"): number_of(own, "index") for own in sheet.iter("{*}RegionRefIndexed")}
    regions = []
    for own in sorted(
        sheet.iter("{*}TextRegion", "{*}TableCell"), key=lambda own: order.get(own.get("id"), len(order))
    ):
        kind = _custom(own).get("kind") or _KINDS.get(own.get("type", ""), "text")
        lines = [_line(element) for element in _in_order(own, "TextLine")]
        regions.append(Region(id=own.get("id", ""), kind=kind, outline=_outline(own), lines=lines))
    stated = (own.get("readingDirection", "") for own in sheet.iter("{*}Page", "{*}TextRegion", "{*}TextLine"))
    size = number_of(sheet, "imageWidth"), number_of(sheet, "imageHeight")
    image = sheet.get("imageFilename", "")
    return page_of(size, regions, next(filter(None, map(_DIRECTIONS.get, stated)), None)), Document("", image)


def _is_whole_line(line: Line) -> bool:
    """As a line is read from a file that has no words."""
    return len(line.words) == 1 and line.words[0].outline == line.outline


def _placed(parent: Element, tag: str, name: str, outline: list[Point], index: int, said: Mapping[str, str]) -> Element:
    ours = "".join(f"{key}:{value};" for key, value in said.items())
    element = child(
        parent, tag, id=name, custom=f"readingOrder {{index:{index};}}" + f" warraq {{{ours}}}" * bool(ours)
    )
    child(element, "Coords", points=pairs(outline))
    return element


def _add_word(line: Element, word: Word, place: int, text: str) -> None:
    element = _placed(line, "Word", word.id, word.outline, place, said_of(word))
    for index, character in enumerate(word.characters):
        glyph = _placed(
            element, "Glyph", f"{word.id}_{index}", character.outline, index, {"position": character.position}
        )
        _add_text(glyph, character.text)
    _add_text(element, text)


def _add_text(parent: Element, text: str) -> None:
    child(child(parent, "TextEquiv"), "Unicode", text)


def _line(element: Element) -> Line:
    words = [_word(own) for own in _in_order(element, "Word")]
    baseline = element.find("{*}Baseline")
    stated = _text(element)
    # An editor that knows only lines may change a line's text and leave its words as they were.
    if not words or (
        stated and _letters(stated) != _letters(*(own.written or "" for own in words if own.status != "erased"))
    ):
        words = [Word(id="", written=stated, vouched_by="person")]
    points = points_of(None if baseline is None else baseline.get("points"))
    return Line(
        id=element.get("id", ""),
        outline=_outline(element),
        baseline=points,
        words=words,
        attributes=attributes_in(_custom(element)),
    )


def _word(element: Element) -> Word:
    word = Word(id=element.get("id", ""), outline=_outline(element), written=_text(element))
    for glyph in element.findall("{*}Glyph"):
        if (position := _custom(glyph).get("position")) in ("isolated", "initial", "medial", "final"):
            word.characters.append(Character(text=_text(glyph), position=position, outline=_outline(glyph)))  # type: ignore[arg-type]
    return described(word, _custom(element))


def _letters(*texts: str) -> list[str]:
    return sorted("".join("".join(texts).split()))


def _in_order(parent: Element, tag: str) -> list[Element]:
    elements = parent.findall(f"{{*}}{tag}")
    indices = [re.search(r"readingOrder\s*\{\s*index:\s*(\d{1,9})", own.get("custom", "")) for own in elements]
    places = [int(found[1]) for found in indices if found] if all(indices) else range(len(elements))
    return [own for _, own in sorted(zip(places, elements, strict=True), key=lambda pair: pair[0])]


def _custom(element: Element) -> dict[str, str]:
    return dict(re.findall(r"(\w+):([\w.]+);", element.get("custom", "").partition("warraq {")[2].partition("}")[0]))


def _outline(element: Element) -> list[Point]:
    coords = element.find("{*}Coords")
    if coords is None:
        return []
    return points_of(
        coords.get("points") or " ".join(f"{own.get('x')},{own.get('y')}" for own in coords.findall("{*}Point"))
    )


def _text(element: Element) -> str:
    return element.findtext("{*}TextEquiv/{*}Unicode") or ""
