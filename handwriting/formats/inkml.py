"""InkML with a page's lines and words as nested trace groups. docs/segmentation.md describes it."""

from lxml import etree

from handwriting.ink.inkml import XML_ID
from handwriting.ink.strokes import Channel, DigitalInk
from handwriting.ink.traces import trace_text
from handwriting.page import Page, Status, Word

NAMESPACE = "http://www.w3.org/2003/InkML"

Element = etree._Element


def inkml_bytes(ink: DigitalInk, page: Page) -> bytes:
    root = etree.Element(f"{{{NAMESPACE}}}ink", nsmap={None: NAMESPACE})  # type: ignore[dict-item]
    _note(root, "direction", page.direction)
    for finding in page.findings:
        _note(root, "finding", finding.kind.value)
    definitions = _child(root, "definitions")
    contexts: dict[tuple[Channel, ...], str] = {}
    for stroke in ink.strokes:
        if stroke.channels not in contexts:
            contexts[stroke.channels] = f"warraq-context-{len(contexts)}"
            _add_context(definitions, contexts[stroke.channels], stroke.channels, ink.per_inch)
        trace = _child(root, "trace", contextRef=f"#{contexts[stroke.channels]}", **stroke.timing)
        # A number is no valid xml:id, and strict parsers refuse the file for it.
        trace.set(XML_ID if stroke.id.replace("-", "_").replace(".", "_").isidentifier() else "id", stroke.id)
        if not stroke.touching:
            trace.set("type", "penUp")
        trace.text = trace_text(stroke.values)
    texts = {token.id: token.text for token in page.prompt.tokens} if page.prompt else {}
    for line in page.lines:
        group = _child(root, "traceGroup")
        _note(group, "type", "Textline")
        _note(group, "transcription", " ".join(texts[word.token] for word in line.words if word.token))
        for word in line.words:
            _add_word(group, word, texts.get(word.token or "", ""))
    for token in page.skipped:
        _note(root, "missing", token.text)
    etree.indent(root, " ")
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"


def _add_context(definitions: Element, name: str, channels: tuple[Channel, ...], per_inch: float | None) -> None:
    context = _child(definitions, "context")
    context.set(XML_ID, name)
    source = _child(context, "inkSource")
    source.set(XML_ID, f"{name}-source")
    format_ = _child(source, "traceFormat")
    for channel in channels:
        _child(format_, "channel", name=channel.name, **({"units": channel.units} if channel.units else {}))
    if per_inch:
        properties = _child(source, "channelProperties")
        for axis in "XY":
            _child(properties, "channelProperty", channel=axis, name="resolution", value=f"{per_inch:f}", units="1/in")


def _add_word(line: Element, word: Word, text: str) -> None:
    group = _child(line, "traceGroup")
    _note(group, "type", "Word")
    _note(group, "transcription", text)
    _note(group, "confidence", f"{word.confidence:.4f}")
    if word.status is not Status.OK:
        _note(group, "status", word.status.value)
    for part in word.strokes:
        view = _child(group, "traceView", traceDataRef=f"#{part.stroke}")
        if part.start:
            view.set("from", str(part.start + 1))
        if part.stop is not None:
            view.set("to", str(part.stop))


def _note(parent: Element, kind: str, text: str) -> None:
    _child(parent, "annotation", type=kind).text = text


def _child(parent: Element, tag: str, /, **attributes: str) -> Element:
    return etree.SubElement(parent, f"{{{NAMESPACE}}}{tag}", attributes)
