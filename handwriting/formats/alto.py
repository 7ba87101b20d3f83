"""ALTO 4. Statuses and line attributes are tags."""

from collections.abc import Mapping

from lxml import etree

from handwriting.errors import InputError
from handwriting.formats.reading import attributes_in, box_of, described, number_of, page_of, points_of
from handwriting.formats.writing import Document, attributes_of, baseline_of, bounds, outline_of, pairs, said_of
from handwriting.markup import Element, child, local_name, xml_bytes
from handwriting.page import Direction, Line, Page, Point, Region, Word

NAMESPACE = "http://www.loc.gov/standards/alto/ns-v4#"
_SIDES = ("HPOS", "VPOS", "WIDTH", "HEIGHT")
_DIRECTIONS: dict[str, Direction] = {"rtl": "rtl", "ltr": "ltr"}


def alto_xml(page: Page, document: Document) -> bytes:
    root = etree.Element(f"{{{NAMESPACE}}}alto", nsmap={None: NAMESPACE}, SCHEMAVERSION="4.4")  # type: ignore[dict-item]
    description, tags, texts = child(root, "Description"), child(root, "Tags"), page.texts
    child(description, "MeasurementUnit", "pixel")
    child(child(description, "sourceImageInformation"), "fileName", document.image)
    size = {"WIDTH": str(page.frame.width), "HEIGHT": str(page.frame.height)}
    space = child(
        child(child(root, "Layout"), "Page", ID="page.1", PHYSICAL_IMG_NR="1", **size),
        "PrintSpace",
        HPOS="0",
        VPOS="0",
        **size,
    )
    used: dict[str, tuple[str, str]] = {}

    def placed(
        parent: Element, tag: str, name: str, outline: list[Point], said: Mapping[str, str], **more: str
    ) -> Element:
        own = {f"tag.{key}.{value}": (key, value) for key, value in said.items() if key != "confidence"}
        used.update(own)
        box = dict(zip(_SIDES, map(str, bounds(outline)), strict=True))
        element = child(parent, tag, ID=name, **box, **more, **{"TAGREFS": " ".join(own)} if own else {})
        child(child(element, "Shape"), "Polygon", POINTS=pairs(outline))
        return element

    for region in (region for region in page.regions if region.lines and region.kind != "stray"):
        block = placed(
            space, "TextBlock", region.id, outline_of(region), {"kind": region.kind}, BASEDIRECTION=page.direction
        )
        for line in region.lines:
            row = placed(
                block, "TextLine", line.id, line.outline, attributes_of(line), BASELINE=pairs(baseline_of(line))
            )
            spaced = False
            for word in line.words:
                text = texts[word.id] * (word.status != "erased")
                if text and spaced:
                    child(row, "SP")
                spaced |= bool(text)
                placed(row, "String", word.id, word.outline, said_of(word), CONTENT=text, WC=f"{word.confidence:.4f}")
    for name, (key, value) in used.items():
        child(tags, "OtherTag", ID=name, TYPE=key, LABEL=value)
    return xml_bytes(root)


def read_alto(root: Element) -> tuple[Page, Document]:
    sheets = list(root.iter("{*}Page"))
    if len(sheets) != 1 or (root.findtext(".//{*}MeasurementUnit") or "pixel").strip() != "pixel":
        raise InputError("An ALTO file must hold one page, measured in pixels.")
    tags = {own.get("ID", ""): (own.get("TYPE", ""), own.get("LABEL", "")) for own in root.iter("{*}OtherTag")}

    def said(element: Element) -> dict[str, str]:
        return dict(tags[name] for name in element.get("TAGREFS", "").split() if name in tags)

    def line(element: Element) -> Line:
        words: list[Word] = []
        for own in element.iter("{*}String", "{*}HYP"):
            if local_name(own) == "HYP" and words:
                words[-1].written = f"{words[-1].written}-"
            elif local_name(own) == "String":
                word = Word(id=own.get("ID", ""), outline=_outline(own), written=own.get("CONTENT", ""))
                words.append(described(word, said(own) | {"confidence": own.get("WC", "")}))
        baseline = points_of(element.get("BASELINE"))
        return Line(
            id=element.get("ID", ""),
            outline=_outline(element),
            baseline=baseline,
            words=words,
            attributes=attributes_in(said(element)),
        )

    regions = [
        Region(
            id=own.get("ID", ""),
            kind=kind if (kind := said(own).get("kind", "")).isalpha() else "text",
            outline=_outline(own),
            lines=list(map(line, own.iter("{*}TextLine"))),
        )
        for own in sheets[0].iter("{*}TextBlock")
    ]
    stated = (own.get("BASEDIRECTION", "") for own in root.iter("{*}TextBlock", "{*}TextLine"))
    size = number_of(sheets[0], "WIDTH"), number_of(sheets[0], "HEIGHT")
    image = root.findtext(".//{*}fileName") or ""
    return page_of(size, regions, next(filter(None, map(_DIRECTIONS.get, stated)), None)), Document("", image.strip())


def _outline(element: Element) -> list[Point]:
    polygon = element.find("{*}Shape/{*}Polygon")
    return (
        box_of(*(number_of(element, name) for name in _SIDES)) if polygon is None else points_of(polygon.get("POINTS"))
    )
