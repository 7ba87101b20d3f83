"""MADCAT-style XML, in four layers: the document, the scribe, the image's zones, and the text.

No DTD is public, so the shape is the one that Kaldi's MADCAT recipe reads. docs/releases.md describes it.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from lxml import etree

from handwriting.page import Line, Page, Point, Prompt, Status, Word


@dataclass(frozen=True)
class Document:
    """What a page does not know of itself. The two mappings become attributes of `doc` and of `writer`."""

    id: str
    image: str
    writer: str = "unknown"
    metadata: Mapping[str, str] = field(default_factory=dict)
    writer_traits: Mapping[str, str] = field(default_factory=dict)


def madcat_xml(page: Page, document: Document) -> bytes:
    root = etree.Element("madcat", version="2008.1")
    doc = etree.SubElement(root, "doc", {"id": document.id, "src": document.image, "nbpages": "1", **document.metadata})
    etree.SubElement(doc, "writer", {"id": document.writer, **document.writer_traits})
    _add_image(doc, page)
    content = etree.SubElement(doc, "content", direction=page.direction)
    if page.prompt:
        _add_text(content, page, page.prompt)
    for finding in page.findings:
        element = etree.SubElement(doc, "finding", type=finding.kind.value)
        if finding.prompt_line is not None:
            element.set("prompt_line", str(finding.prompt_line + 1))
        if finding.line:
            element.set("zone", finding.line)
    for element in root.iter("madcat", "doc", "image", "page", "zone", "content", "section", "segment"):
        element.text = "\n"
        for child in element:
            child.tail = "\n"
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"


def _add_image(doc: etree._Element, page: Page) -> None:
    frame = page.frame
    element = etree.SubElement(
        etree.SubElement(doc, "image"),
        "page",
        id="p1",
        colordepth="8",
        width=str(frame.width),
        height=str(frame.height),
    )
    if frame.per_inch:
        element.set("dpi", str(round(frame.per_inch)))
    for line in page.lines:
        # Kaldi stops at a zone that holds no word.
        if words := [word for word in line.words if word.outline]:
            _add_zone(element, line, words)


def _add_zone(parent: etree._Element, line: Line, words: list[Word]) -> None:
    zone = etree.SubElement(parent, "zone", id=line.id, type="line")
    if line.prompt_line is not None:
        zone.set("prompt_line", str(line.prompt_line + 1))
    if line.baseline:
        zone.set("baseline", " ".join(f"{x},{y}" for x, y in line.baseline))
    _add_polygon(zone, line.outline or [point for word in words for point in word.outline])
    for word in words:
        image = etree.SubElement(
            zone, "token-image", id=word.id, confidence=f"{word.confidence:.4f}", vouched_by=word.vouched_by
        )
        if word.status != Status.OK:
            image.set("status", word.status.value)
        if word.written is not None:
            image.set("written", word.written)
        _add_polygon(image, word.outline)


def _add_polygon(parent: etree._Element, outline: Sequence[Point]) -> None:
    """A page has some 10,000 points, and parsing them is four times faster than making each."""
    points = "".join([f'<point x="{x:d}" y="{y:d}"/>' for x, y in _with_area(outline)])
    parent.append(etree.fromstring(f"<polygon>{points}</polygon>"))


def _with_area(outline: Sequence[Point]) -> Sequence[Point]:
    """Kaldi cannot fit a rectangle round points on one straight line, so those give way to their box."""
    (x0, y0), (x1, y1) = min(outline), max(outline)
    if any((x - x0) * (y1 - y0) != (y - y0) * (x1 - x0) for x, y in outline):
        return outline
    right, bottom = max(x1, 1), max(y0, y1, 1)
    left, top = min(x0, right - 1), min(y0, y1, bottom - 1)
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _add_text(content: etree._Element, page: Page, prompt: Prompt) -> None:
    tokens = {token.id: token for token in prompt.tokens}
    written: dict[str | None, list[Word]] = defaultdict(list)
    for word in page.words:
        if word.outline:
            written[word.token].append(word)
    section = etree.SubElement(content, "section", id="sec1", type="text")
    if prompt.language:
        section.set("language", prompt.language)
    for sentence in prompt.sentences:
        segment = etree.SubElement(section, "segment", id=sentence.id)
        for token in (tokens[token_id] for token_id in sentence.tokens):
            # Kaldi stops at a token without an image, so a skipped word has an element of its own.
            if not written[token.id]:
                etree.SubElement(segment, "missing", id=token.id).text = token.text
            for copy, word in enumerate(written[token.id]):
                element = etree.SubElement(segment, "token", id=token.id + (f".{copy}" if copy else ""), ref_id=word.id)
                if word.status != Status.OK:
                    element.set("status", word.status.value)
                etree.SubElement(element, "source").text = token.text
        source = "".join(tokens[token_id].text + tokens[token_id].after for token_id in sentence.tokens)
        etree.SubElement(segment, "transcription").text = " ".join(source.split())
        if sentence.translation:
            etree.SubElement(segment, "translation").text = sentence.translation
