"""InkML with a page's lines and words as nested trace groups. docs/segmentation.md describes it."""

from lxml import etree

from handwriting.ink.inkml import XML_ID
from handwriting.ink.strokes import Channel, DigitalInk, Label
from handwriting.ink.traces import trace_text
from handwriting.markup import Element, child, xml_bytes
from handwriting.page import Page, Status, StrokeRange, Word

NAMESPACE = "http://www.w3.org/2003/InkML"


def inkml_bytes(ink: DigitalInk, page: Page | None = None) -> bytes:
    """Without a page, the ink's own labels are written."""
    root = etree.Element(f"{{{NAMESPACE}}}ink", nsmap={None: NAMESPACE})  # type: ignore[dict-item]
    if page:
        _note(root, "direction", page.direction)
    for finding in page.findings if page else ():
        _note(root, "finding", finding.kind.value)
    definitions = child(root, "definitions")
    contexts: dict[tuple[Channel, ...], str] = {}
    for stroke in ink.strokes:
        if stroke.channels not in contexts:
            contexts[stroke.channels] = f"warraq-context-{len(contexts)}"
            _add_context(definitions, contexts[stroke.channels], stroke.channels, ink)
        trace = child(root, "trace", contextRef=f"#{contexts[stroke.channels]}", **stroke.timing)
        # A number is no valid xml:id, and strict parsers refuse the file for it.
        trace.set(XML_ID if stroke.id.replace("-", "_").replace(".", "_").isidentifier() else "id", stroke.id)
        if not stroke.touching:
            trace.set("type", "penUp")
        trace.text = trace_text(stroke.values)
    for label in () if page else ink.labels:
        _add_views(_group(root, label.level, label.text), label.parts)
    if page:
        _add_page(root, page)
    return xml_bytes(root)


def labels_of(page: Page) -> list[Label]:
    texts, labels = page.texts, []
    for line in page.lines:
        labels.append(Label("line", page.text_of(line, texts), line.strokes))
        for word in line.words:
            labels.append(Label("word", texts[word.id], word.strokes))
            labels += [Label("character", own.text, own.strokes) for own in word.characters if own.strokes]
    return labels


def _add_page(root: Element, page: Page) -> None:
    texts = page.texts
    for line in page.lines:
        group = _group(root, "line", page.text_of(line, texts))
        for word in line.words:
            _add_word(group, word, texts[word.id])
    for token in page.skipped:
        _note(root, "missing", token.text)


def _group(parent: Element, level: str, text: str) -> Element:
    group = child(parent, "traceGroup")
    if level:
        _note(group, "type", "Textline" if level == "line" else level.capitalize())
    _note(group, "transcription", text)
    return group


def _add_context(definitions: Element, name: str, channels: tuple[Channel, ...], ink: DigitalInk) -> None:
    context = child(definitions, "context")
    context.set(XML_ID, name)
    source = child(context, "inkSource", **({"model": ink.device} if ink.device else {}))
    source.set(XML_ID, f"{name}-source")
    format_ = child(source, "traceFormat")
    for channel in channels:
        child(format_, "channel", name=channel.name, **({"units": channel.units} if channel.units else {}))
    if per_inch := ink.per_inch:
        properties = child(source, "channelProperties")
        for axis in "XY":
            child(properties, "channelProperty", channel=axis, name="resolution", value=f"{per_inch:f}", units="1/in")


def _add_word(line: Element, word: Word, text: str) -> None:
    group = _group(line, "word", text)
    _note(group, "confidence", f"{word.confidence:.4f}")
    if word.status is not Status.OK:
        _note(group, "status", word.status.value)
    characters = [character for character in word.characters if character.strokes]
    _add_views(group, [] if characters else word.strokes)
    for character in characters:
        own = _group(group, "character", character.text)
        _note(own, "position", character.position)
        _add_views(own, character.strokes)


def _add_views(group: Element, parts: list[StrokeRange]) -> None:
    for part in parts:
        view = child(group, "traceView", traceDataRef=f"#{part.stroke}")
        if part.start:
            view.set("from", str(part.start + 1))
        if part.stop is not None:
            view.set("to", str(part.stop))


def _note(parent: Element, kind: str, text: str) -> None:
    child(parent, "annotation", type=kind).text = text
