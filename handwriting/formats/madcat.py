"""MADCAT-style XML, in four layers: the document, the scribe, the image's zones, and the text.

No DTD is public, so the shape is the one that Kaldi's MADCAT recipe reads. madcat.xsd is our own schema for it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import chain, groupby
from pathlib import Path

from msgspec.structs import replace

from handwriting.errors import InputError
from handwriting.formats.reading import attributes_in, described, number_of, page_of, points_of
from handwriting.formats.writing import Document, attributes_of, pairs, said_of
from handwriting.markup import Element, local_name
from handwriting.page import Direction, Line, Page, Point, Prompt, Region, Sentence, Status, Token, Word
from handwriting.text.prompts import direction_of
from handwriting.text.reading import clean_text

SCHEMA = Path(__file__).with_suffix(".xsd")


def madcat_xml(page: Page, document: Document) -> bytes:
    """Written as text: a page has some 10,000 points, and making an element of each takes five times as long."""
    frame = page.frame
    size = {
        "colordepth": 8,
        "width": frame.width,
        "height": frame.height,
        "dpi": frame.per_inch and round(frame.per_inch),
    }
    rows = [
        "<?xml version='1.0' encoding='UTF-8'?>\n<madcat version=\"2008.1\">",
        _tag("doc", {"id": document.id, "src": document.image, "nbpages": 1, **document.metadata}),
        _tag("writer", {"id": document.writer, **document.writer_traits}, ""),
        "<image>",
        _tag("page", {"id": "p1", **size}),
        *(
            row
            for region in page.regions
            if region.kind != "stray"
            for line in region.lines
            for row in _zone(line, region.kind)
        ),
        "</page>\n</image>",
        _tag("content", {"direction": page.direction}),
        *(_section(page, page.prompt) if page.prompt else ()),
        "</content>",
        *(
            _tag("finding", {"type": own.kind, "prompt_line": _counted(own.prompt_line), "zone": own.line}, "")
            for own in page.findings
        ),
        "</doc>\n</madcat>\n",
    ]
    return "\n".join(rows).encode()


def _tag(name: str, attributes: Mapping[str, object], text: str | None = None) -> str:
    """An opening tag, or with `text` a whole element. An attribute of None is left out."""
    opening = name + "".join(
        [f' {key}="{escape(str(value))}"' for key, value in attributes.items() if value is not None]
    )
    return (
        f"<{opening}>"
        if text is None
        else f"<{opening}>{escape(text, quote=False)}</{name}>"
        if text
        else f"<{opening}/>"
    )


def _counted(index: int | None) -> int | None:
    return None if index is None else index + 1


def _zone(line: Line, kind: str) -> Iterator[str]:
    # Kaldi stops at a zone that holds no word.
    if words := [word for word in line.words if word.outline]:
        said = {
            "prompt_line": _counted(line.prompt_line),
            "baseline": pairs(line.baseline) or None,
            "region": None if kind == "text" else kind,
        }
        yield _tag("zone", {"id": line.id, "type": "line", **said, **attributes_of(line)})
        yield _polygon(line.outline or [point for word in words for point in word.outline])
        for word in words:
            opening = _tag("token-image", {"id": word.id, **said_of(word), "written": word.written})
            yield f"{opening}{_polygon(word.outline)}</token-image>"
        yield "</zone>"


def _polygon(outline: Sequence[Point]) -> str:
    points = _with_area(outline)
    return "<polygon>" + '<point x="%d" y="%d"/>' * len(points) % tuple(chain.from_iterable(points)) + "</polygon>"


def _with_area(outline: Sequence[Point]) -> Sequence[Point]:
    """Kaldi cannot fit a rectangle round points on one straight line, so those give way to their box."""
    x0, y0 = outline[0]
    x1, y1 = next(((x, y) for x, y in outline if (x, y) != (x0, y0)), (x0, y0))
    if any((x - x0) * (y1 - y0) != (y - y0) * (x1 - x0) for x, y in outline):
        return outline
    (x0, y0), (x1, y1) = min(outline), max(outline)
    right, bottom = max(x1, 1), max(y0, y1, 1)
    left, top = min(x0, right - 1), min(y0, y1, bottom - 1)
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _section(page: Page, prompt: Prompt) -> Iterator[str]:
    tokens = {token.id: token for token in prompt.tokens}
    written: dict[str | None, list[Word]] = defaultdict(list)
    for word in page.words:
        if word.outline:
            written[word.token].append(word)
    yield _tag("section", {"id": "sec1", "type": "text", "language": prompt.language or None})
    for sentence in prompt.sentences:
        yield _tag("segment", {"id": sentence.id})
        for token in (tokens[token_id] for token_id in sentence.tokens):
            # Kaldi stops at a token without an image, so a skipped word has an element of its own.
            if not written[token.id]:
                yield _tag("missing", {"id": token.id}, token.text)
            for copy, word in enumerate(written[token.id]):
                said = {
                    "id": token.id + f".{copy}" * bool(copy),
                    "ref_id": word.id,
                    "status": None if word.status is Status.OK else word.status,
                }
                yield f"{_tag('token', said)}<source>{escape(token.text, quote=False)}</source></token>"
        yield _tag(
            "transcription",
            {},
            " ".join("".join(tokens[own].text + tokens[own].after for own in sentence.tokens).split()),
        )
        if sentence.translation:
            yield _tag("translation", {}, sentence.translation)
        yield "</segment>"
    yield "</section>"


def read_madcat(root: Element) -> tuple[Page, Document]:
    doc, sheet, writer, content = (root.find(f".//{{*}}{name}") for name in ("doc", "page", "writer", "content"))
    if doc is None or sheet is None:
        raise InputError("This file does not give the size of its image in pixels.")
    zones = list(sheet.iter("{*}zone"))
    regions = [
        Region(id=f"r{n}", kind=kind, lines=list(map(_line, own)))
        for n, (kind, own) in enumerate(groupby(zones, _kind), 1)
    ]
    stated = content is not None and content.get("direction")
    prompt = _prompt(
        root,
        [line for region in regions for line in region.lines],
        "rtl" if stated == "rtl" else "ltr" if stated else None,
    )
    page = page_of(
        (number_of(sheet, "width"), number_of(sheet, "height")),
        regions,
        prompt.direction if prompt.lines or stated else None,
        prompt,
    )
    page.frame, page.prompt = (
        replace(page.frame, per_inch=number_of(sheet, "dpi") or None),
        prompt if prompt.lines else None,
    )
    metadata, traits = (
        {str(key): str(value) for key, value in (own.items() if own is not None else ())} for own in (doc, writer)
    )
    metadata.pop("nbpages", None)
    return page, Document(
        metadata.pop("id", ""), metadata.pop("src", ""), traits.pop("id", "unknown"), metadata, traits
    )


def _kind(zone: Element) -> str:
    return kind if (kind := zone.get("region", "")).isalpha() else "text"


def _line(zone: Element) -> Line:
    words = [
        described(
            Word(id=own.get("id", ""), outline=_outline(own), written=own.get("written")),
            {str(key): str(value) for key, value in own.items()},
        )
        for own in zone.findall("{*}token-image")
    ]
    row = int(number_of(zone, "prompt_line"))
    attributes = attributes_in({str(key): str(value) for key, value in zone.items()})
    return Line(
        id=zone.get("id", ""),
        outline=_outline(zone),
        baseline=points_of(zone.get("baseline")),
        words=words,
        prompt_line=row - 1 if row > 0 else None,
        attributes=attributes,
    )


def _outline(element: Element) -> list[Point]:
    return [(round(number_of(own, "x")), round(number_of(own, "y"))) for own in element.findall("{*}polygon/{*}point")]


def _prompt(root: Element, lines: list[Line], direction: Direction | None) -> Prompt:
    """It also gives each word its token. A skipped token joins the row before it."""
    words = {word.id: (row, word) for row, line in enumerate(lines) for word in line.words}
    rows: list[list[Token]] = []
    sentences, last, number = list[Sentence](), None, 0
    for segment in root.iter("{*}segment"):
        names = []
        for own in segment.iter("{*}token", "{*}missing"):
            if not (
                text := " ".join(
                    clean_text((own.findtext("{*}source") if local_name(own) == "token" else own.text) or "").split()
                )
            ):
                continue
            names.append(name := f"t{(number := number + 1)}")
            row, word = words.get(own.get("ref_id", ""), (last, None))
            if word:
                word.token, word.status = name, Status.TYPO if own.get("status") == "typo" else word.status
            if not rows or (row != last and last is not None):
                rows.append([])
            rows[-1].append(Token(name, text))
            last = row
        if names:
            sentences.append(
                Sentence(f"s{len(sentences) + 1}", names, clean_text(segment.findtext("{*}translation") or "").strip())
            )
    for _, word in words.values():
        word.status = Status.EXTRA if not word.token and word.status is Status.OK else word.status
    section = root.find(".//{*}section")
    direction = direction or direction_of(" ".join(token.text for row in rows for token in row))
    return Prompt(rows, sentences, direction, "" if section is None else section.get("language", ""))
