"""GEDI XML: a zone for each token, in one chain by `nextZoneID`, from which only what is extra stands apart."""

import math
from collections import defaultdict
from itertools import pairwise

from lxml import etree

from handwriting.errors import InputError
from handwriting.formats.reading import attributes_in, box_of, described, number_of, page_of, points_of
from handwriting.formats.writing import Document, attributes_of, said_of
from handwriting.markup import Element, child, xml_bytes
from handwriting.page import Line, Page, Point, Region, Status, Word

NAMESPACE = "http://lamp.cfar.umd.edu/media/projects/GEDI/"
_WRITTEN = {Status.TYPO: "TYPO", Status.EXTRA: "EXTRA", Status.ERASED: "EXTRA", Status.UNCLEAR: "UNREADABLE"}
_READ = {"TYPO": Status.TYPO, "MISSPELLED": Status.TYPO, "ERROR": Status.TYPO, "EXTRA": Status.EXTRA}
_READ |= {"UNREADABLE": Status.UNCLEAR, "JUNK": Status.ERASED}


def gedi_xml(page: Page, document: Document) -> bytes:
    root = etree.Element(f"{{{NAMESPACE}}}GEDI", nsmap={None: NAMESPACE}, GEDI_version="2.4")  # type: ignore[dict-item]
    size = {"width": str(page.frame.width), "height": str(page.frame.height), "direction": page.direction}
    holder = child(root, "DL_DOCUMENT", src=document.image, docTag="xml", NrOfPages="1")
    sheet = child(
        holder, "DL_PAGE", gedi_type="DL_PAGE", src=document.image, pageID="1", writer=document.writer, **size
    )
    texts, chain = page.texts, list[Element]()
    order = {token.id: place for place, token in enumerate(page.prompt.tokens)} if page.prompt else {}
    skipped = page.skipped

    def zone(row: int, outline: list[Point], contents: str, status: str, **more: str) -> None:
        shape = ";".join(f"({x},{y})" for x, y in outline)
        own = child(
            sheet,
            "DL_ZONE",
            gedi_type="DL_TEXTLINEGT",
            id=str(len(sheet) + 1),
            polygon=shape,
            contents=contents,
            lineID=str(row),
            **more,
        )
        if status:
            own.set("status", status)
        if status != "EXTRA":
            chain.append(own)

    def missing(row: int, at: Point, before: float) -> None:
        while skipped and order[skipped[0].id] < before:
            x, y = max(at[0], 1), max(at[1], 1)
            zone(row, box_of(x - 1, y - 1, 1, 1), skipped.pop(0).text, "MISSING")

    for row, line in enumerate(page.lines, 1):
        for place, word in enumerate(line.words):
            missing(row, word.outline[0], order.get(word.token or "", -1))
            status = _WRITTEN.get(word.status, "")
            more = {
                f"warraq_{key}": value
                for key, value in (said_of(word) | {"id": word.id, "line": line.id, "place": str(place)}).items()
            }
            more |= {"warraq_written": texts[word.id]} if status == "EXTRA" and texts[word.id] else {}
            zone(
                row,
                word.outline,
                texts[word.id] * (status != "EXTRA"),
                status,
                **more,
                **attributes_of(line) if not place else {},
            )
    missing(len(page.lines), (0, 0), math.inf)
    for earlier, later in pairwise(chain):
        earlier.set("nextZoneID", later.get("id", ""))
    return xml_bytes(root)


def read_gedi(root: Element) -> tuple[Page, Document]:
    sheets = list(root.iter("{*}DL_PAGE"))
    if len(sheets) != 1:
        raise InputError("A GEDI file must hold one page.")
    zones = [own for own in sheets[0].iter("{*}DL_ZONE") if own.find("{*}DL_ZONE") is None and not own.get("elements")]
    rows: dict[str, list[Element]] = defaultdict(list)
    for own in _chained([own for own in zones if own.get("status") != "EXTRA"]):
        if own.get("status") != "MISSING" and (_contents(own) or own.get("lineID") or own.get("status")):
            rows[own.get("lineID") or f"zone {id(own)}"].append(own)
    for own in (own for own in zones if own.get("status") == "EXTRA"):
        row = rows[own.get("lineID") or f"zone {id(own)}"]
        row.insert(int(number_of(own, "warraq_place")) if own.get("warraq_place") else len(row), own)
    ordered = (
        [rows[key] for key in sorted(rows, key=int)]
        if all(key.isdecimal() and len(key) < 9 for key in rows)
        else rows.values()
    )
    lines = [
        Line(
            id=row[0].get("warraq_line", ""),
            words=list(map(_word, row)),
            attributes=attributes_in({str(key): str(value) for own in row for key, value in own.items()}),
        )
        for row in ordered
    ]
    sheet, stated = sheets[0], sheets[0].get("direction")
    page = page_of(
        (number_of(sheet, "width"), number_of(sheet, "height")),
        [Region(id="r1", lines=lines)],
        "rtl" if stated == "rtl" else "ltr" if stated == "ltr" else None,
    )
    return page, Document("", sheet.get("src", ""), sheet.get("writer", "unknown"))


def _chained(zones: list[Element]) -> list[Element]:
    """Each chain from its head, and then whatever runs in a circle."""
    by_id, followers = {own.get("id"): own for own in zones}, {own.get("nextZoneID") for own in zones}
    ordered: dict[Element, None] = {}
    for head in sorted(zones, key=lambda own: own.get("id") in followers):
        own: Element | None = head
        while own is not None and own not in ordered:
            ordered[own] = None
            own = by_id.get(own.get("nextZoneID") or "-1")
    return list(ordered)


def _contents(zone: Element) -> str:
    return zone.get("contents") or zone.get("Text_Content") or zone.get("warraq_written") or ""


def _word(zone: Element) -> Word:
    said = {
        str(key).removeprefix("warraq_"): str(value) for key, value in zone.items() if str(key).startswith("warraq_")
    }
    word = described(
        Word(id=said.get("id", ""), outline=points_of(zone.get("polygon")) or _box(zone), written=_contents(zone)), said
    )
    if _WRITTEN.get(word.status, "") != zone.get("status", ""):  # it was changed in GEDI
        word.status = _READ.get(zone.get("status", ""), Status.OK)
    return word


def _box(zone: Element) -> list[Point]:
    """It may be turned about its top left corner, anticlockwise."""
    left, top = number_of(zone, "col"), number_of(zone, "row")
    turn = math.radians(number_of(zone, "orientationD")) or number_of(zone, "orientation")
    cos, sin = math.cos(turn), math.sin(turn)
    corners = box_of(0, 0, number_of(zone, "width"), number_of(zone, "height"))
    return [(round(left + x * cos + y * sin), round(top - x * sin + y * cos)) for x, y in corners]
