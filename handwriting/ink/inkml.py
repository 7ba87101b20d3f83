"""Reading InkML as real programs write it: with or without the namespace, `xml:id` and the `#` of a reference."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from lxml import etree
from numpy.typing import NDArray

from handwriting.errors import InputError
from handwriting.ink.strokes import MAX_CHANNELS, Channel, DigitalInk, Label, Stroke, check_counts
from handwriting.ink.traces import trace_values
from handwriting.markup import Element, local_name, parse_xml
from handwriting.page import StrokeRange

MAX_DEPTH = 16  # of contexts that refer to contexts

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_PER_INCH = {"1/in": 1.0, "1/cm": 2.54, "1/mm": 25.4, "1/himetric": 2540.0}


@dataclass(frozen=True)
class _Context:
    channels: tuple[Channel, ...] = (Channel("X"), Channel("Y"))
    flipped: tuple[str, ...] = ()  # channels that grow leftwards or upwards
    per_inch: tuple[float, float] | None = None
    transform: NDArray[np.float64] | None = None  # 2 by 3


def read_inkml(data: bytes) -> DigitalInk:
    root = parse_xml(data)
    traces = [(trace.text or "").count(",") + 1 for trace in root.iter("{*}trace")]
    check_counts(len(traces), sum(traces))
    with np.errstate(all="ignore"):
        return _Reader(root).ink()


class _Reader:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._named = {name: element for element in root.iter(etree.Element) if (name := _id(element))}
        self._contexts: dict[Element, _Context] = {}
        self._strokes: dict[Element, Stroke] = {}

    def ink(self) -> DigitalInk:
        traces = list(self._traces(self._root, _Context()))
        per_inch = next((context.per_inch[0] for _, context in traces if context.per_inch), None)
        spare = (name for number in count() if (name := f"t{number}") not in self._named)
        strokes: dict[str, Stroke] = {}
        for trace, context in traces:
            name = _id(trace)
            name = name if name and name not in strokes else next(spare)
            strokes[name] = _stroke(name, trace, context, per_inch)
            self._strokes[trace] = strokes[name]
        source = next(self._root.iter("{*}inkSource"), self._root)
        device = " ".join(filter(None, (source.get(key) for key in ("manufacturer", "model"))))
        labels = [label for group in self._root.iter("{*}traceGroup", "{*}traceView") if (label := self._label(group))]
        return DigitalInk(list(strokes.values()), per_inch, device, labels=labels)

    def _label(self, group: Element) -> Label | None:
        """Programs name a group's level and text in many ways. What a recogniser guessed is no label."""
        notes = {note.get("type", "").lower(): note.text or "" for note in group.findall("{*}annotation")}
        notes |= {local_name(note).lower(): note.text or "" for note in group.findall("{*}annotationXML/{*}*")}
        text = next((notes[key] for key in ("transcription", "truth", "label", "tg_truth") if key in notes), None)
        if text is None:
            return None
        parts = []
        for part in group.iter("{*}trace", "{*}traceView"):
            if stroke := self._strokes.get(self._named.get(part.get("traceDataRef", "").rpartition("#")[2], part)):
                first, last = (int(own) if (own := part.get(key, "")[:9]).isdecimal() else 0 for key in ("from", "to"))
                parts.append(StrokeRange(stroke.id, max(first - 1, 0), last or None))
        return Label(notes.get("type", "").lower().replace("textline", "line"), text, parts)

    def _traces(self, parent: Element, current: _Context) -> Iterator[tuple[Element, _Context]]:
        for child in parent.iterchildren(etree.Element):
            kind = local_name(child)
            if kind == "context":
                current = self._context(child, current)
            elif kind == "traceFormat":
                current = _with_format(current, child)
            elif kind in ("trace", "traceGroup"):
                own = self._referred(child, "context")
                context = current if own is None else self._defined(own)
                yield from [(child, context)] if kind == "trace" else self._traces(child, context)

    def _defined(self, element: Element, depth: int = 0) -> _Context:
        if depth > MAX_DEPTH:
            raise InputError("The contexts of this ink file refer to each other in a circle.")
        if element not in self._contexts:
            self._contexts[element] = self._context(element, _Context(), depth)
        return self._contexts[element]

    def _context(self, element: Element, context: _Context, depth: int = 0) -> _Context:
        if (parent := self._referred(element, "context")) is not None:
            context = self._defined(parent, depth + 1)
        source = self._part(element, "inkSource")
        for holder in (source, element):
            if holder is not None and (format_ := self._part(holder, "traceFormat")) is not None:
                context = _with_format(context, format_)
        if source is not None:
            context = replace(context, per_inch=_resolution(source))
        if (transform := self._part(element, "canvasTransform")) is not None:
            context = replace(context, transform=_affine(transform))
        return context

    def _part(self, element: Element, kind: str) -> Element | None:
        inline = element.find(f"{{*}}{kind}")
        return self._referred(element, kind) if inline is None else inline

    def _referred(self, element: Element, kind: str) -> Element | None:
        name = element.get(f"{kind}Ref", "").rpartition("#")[2]
        if name and name not in self._named and not name.startswith("Default"):
            raise InputError("This ink file refers to “%(name)s”, which it does not define.", name=name[:40])
        return self._named.get(name)


def _id(element: Element) -> str:
    return element.get(XML_ID) or element.get("id") or ""


def _with_format(context: _Context, format_: Element) -> _Context:
    declared = list(format_.iter("{*}channel"))
    channels = tuple(Channel(channel.get("name", ""), channel.get("units", "")) for channel in declared)
    if not {"X", "Y"} <= {channel.name for channel in channels} or len(channels) > MAX_CHANNELS:
        raise InputError(
            "A trace format of this ink file lacks X or Y, or has over %(limit)s channels.", limit=MAX_CHANNELS
        )
    flipped = tuple(channel.get("name", "") for channel in declared if channel.get("orientation") == "-ve")
    return replace(context, channels=channels, flipped=flipped)


def _resolution(source: Element) -> tuple[float, float] | None:
    found = {}
    for item in source.iter("{*}channelProperty"):
        if item.get("name") == "resolution" and item.get("units") in _PER_INCH:
            value = trace_values(item.get("value", ""), 1, "resolution").sum()
            found[item.get("channel")] = float(value) * _PER_INCH[item.get("units", "")]
    return (found["X"], found["Y"]) if found.get("X", 0) > 0 and found.get("Y", 0) > 0 else None


def _affine(transform: Element) -> NDArray[np.float64] | None:
    """The rows and columns for X and Y, which come first, and the last column, which shifts."""
    text = transform.findtext(".//{*}matrix") or transform.findtext(".//{*}affine")
    if not text:
        return None
    rows = trace_values(text, len(text.split(",")[0].split()), "matrix")
    return rows[:2, [0, 1, -1]] if len(rows) >= 2 and rows.shape[1] >= 3 else None


def _stroke(name: str, trace: Element, context: _Context, per_inch: float | None) -> Stroke:
    names = [channel.name for channel in context.channels]
    order = sorted(range(len(names)), key=lambda index: {"X": 0, "Y": 1}.get(names[index], 2))
    values = trace_values(trace.text or "", len(names), name)[:, order]
    values[:, :2] *= [-1 if axis in context.flipped else 1 for axis in "XY"]
    if per_inch and context.per_inch:
        values[:, :2] *= per_inch / np.array(context.per_inch)
    if context.transform is not None:
        values[:, :2] = values[:, :2] @ context.transform[:, :2].T + context.transform[:, 2]
    timing = {key: value for key in ("timeOffset", "duration") if (value := trace.get(key))}
    channels = tuple(context.channels[index] for index in order)
    return Stroke(name, channels, values, trace.get("type") != "penUp", timing)
