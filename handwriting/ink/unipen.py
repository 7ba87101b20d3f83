"""UNIPEN 1.0, read and written. Its y grows upwards, and its labels are taken to be UTF-8."""

import re
from dataclasses import dataclass, field

import numpy as np

from handwriting.errors import InputError
from handwriting.ink.strokes import MAX_CHANNELS, Channel, DigitalInk, Label, Stroke, check_counts
from handwriting.ink.traces import trace_text
from handwriting.page import StrokeRange
from handwriting.text.reading import clean_text, decode_text

MOST_RANGES = 500_000  # strokes that all the labels name together
_KEYWORD = re.compile(r"^\.([A-Z][A-Z_0-9]*)", re.MULTILINE)
_SEGMENT = re.compile(r'\s*(\S+)\s+(\S+)[^"]*+(?:"((?:[^"\\]|\\.)*+)")?', re.DOTALL)
_RANGE = re.compile(r"(\d{1,9})(?::(\d{1,9}))?(?:-(\d{1,9})(?::(\d{1,9}))?)?")
_CHANNELS = {"P": Channel("F"), "T": Channel("T", "ms")}
_ESCAPES = {"t": "\t", "n": "\n"}
_MILLISECONDS = {"s": 1000}


@dataclass
class _Reader:
    ink: DigitalInk = field(default_factory=lambda: DigitalInk([]))
    columns: list[str] = field(default_factory=lambda: ["X", "Y"])
    per_inch: dict[str, float] = field(default_factory=dict)
    first: int = 0  # of the present set's strokes
    segments: list[tuple[int, str]] = field(default_factory=list)
    rate: float = 0
    points: int = 0

    def take(self, keyword: str, text: str) -> None:
        match keyword.split("_"):
            case ["COORD"]:
                self.columns = text.upper().split()
                if not {"X", "Y"} <= set(self.columns) or len(self.columns) > MAX_CHANNELS:
                    raise ValueError
            case ["PEN", "DOWN" | "UP" as state] if text.strip():
                self._stroke(text, touching=state == "DOWN")
            case ["X" | "Y" as axis, "POINTS", "PER", "INCH" | "MM" as unit]:
                self.per_inch[axis] = float(text.split()[0]) * (25.4 if unit == "MM" else 1)
            case ["POINTS", "PER", "SECOND"]:
                self.ink.rate = float(text.split()[0])
            case ["START", "SET"]:
                self.first = len(self.ink.strokes)
            case ["SEGMENT"]:
                self.segments.append((self.first, text))
            case ["PAD"]:
                self.ink.device = " ".join(clean_text(text).split())[:200]

    def _stroke(self, text: str, *, touching: bool) -> None:
        self.points += text.count("\n")
        check_counts(len(self.ink.strokes) + 1, self.points)
        order = sorted(range(len(self.columns)), key=lambda index: {"X": 0, "Y": 1}.get(self.columns[index], 2))
        values = np.array(text.split(), np.float64).reshape(-1, len(order))[:, order]
        across, down = (self.per_inch.get(axis, 0) for axis in "XY")
        values[:, 1] *= -across / down if across > 0 and down > 0 else -1
        channels = tuple(_CHANNELS.get(name := self.columns[index], Channel(clean_text(name))) for index in order)
        self.ink.strokes.append(Stroke(f"t{len(self.ink.strokes)}", channels, values + 0.0, touching))


def read_unipen(data: bytes) -> DigitalInk:
    reader, parts = _Reader(), _KEYWORD.split(decode_text(data, len(data)).replace("\r", "\n").replace("\n\n", "\n"))
    for keyword, text in zip(parts[1::2], parts[2::2], strict=True):
        try:
            with np.errstate(all="ignore"):
                reader.take(keyword, text)
        except (ValueError, IndexError) as error:
            if keyword.startswith(("PEN", "COORD")):
                raise InputError(
                    "A .%(keyword)s of this UNIPEN file does not hold what its .COORD says.", keyword=keyword
                ) from error
    ink, named = reader.ink, 0
    ink.per_inch = reader.per_inch["X"] if 0 < reader.per_inch.get("X", 0) < np.inf else None
    for first, text in reader.segments:
        if found := _SEGMENT.match(text):
            label = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), found[3] or "")
            ink.labels.append(
                Label(clean_text(found[1]).lower(), clean_text(label), _ranges(found[2], ink.strokes, first))
            )
            if (named := named + len(ink.labels[-1].parts)) > MOST_RANGES:
                raise _too_many_labels()
    return ink


def _ranges(text: str, strokes: list[Stroke], first: int) -> list[StrokeRange]:
    parts: list[StrokeRange] = []
    for found in filter(None, map(_RANGE.fullmatch, text.split(","))):
        own = strokes[first + int(found[1]) : first + int(found[3] or found[1]) + 1]
        last = found[4] if found[3] else found[2]
        for place, stroke in enumerate(own, 1):
            start = int(found[2] or 0) if place == 1 else 0
            parts.append(StrokeRange(stroke.id, start, int(last) + 1 if last and place == len(own) else None))
        if len(parts) > MOST_RANGES:
            raise _too_many_labels()
    return parts


def _too_many_labels() -> InputError:
    return InputError("The labels of this ink file name more than %(limit)s strokes in all.", limit=MOST_RANGES)


def unipen_bytes(ink: DigitalInk, writer: str = "unknown") -> bytes:
    """Time and pressure are written if every point has them."""
    strokes = [stroke for stroke in ink.strokes if len(stroke.values)]
    extras = {column: name for column, name in (("T", "T"), ("P", "F")) if all(own.has(name) for own in strokes)}
    levels = dict.fromkeys(_level(label) for label in ink.labels)
    rows = [".VERSION 1.0", ".DATA_SOURCE Warraq", f".COORD {' '.join(['X', 'Y', *extras])}"]
    rows += [f".HIERARCHY {' '.join(levels) or 'PAGE'}", f".WRITER_ID {writer}"]
    rows += [f".PAD {' '.join(ink.device.split())}"] * bool(ink.device)
    rows += [f".{axis}_POINTS_PER_INCH {ink.per_inch:g}" for axis in "XY" if ink.per_inch]
    rows += [f".POINTS_PER_SECOND {ink.rate:g}"] if ink.rate else []
    places = {stroke.id: (number, len(stroke.values)) for number, stroke in enumerate(strokes)}
    for label in ink.labels:
        ranges = ",".join(_range(part, *places[part.stroke]) for part in label.parts if part.stroke in places)
        text = re.sub(r'["\\]', r"\\\g<0>", label.text).replace("\n", "\\n").replace("\t", "\\t")
        rows.append(f'.SEGMENT {_level(label)} {ranges or "?"} ? "{text}"')
    for stroke in strokes:
        columns = [stroke.points * (1, -1) + 0.0]
        for name in extras.values():
            index = [channel.name for channel in stroke.channels].index(name)
            columns.append(stroke.values[:, index : index + 1] * _MILLISECONDS.get(stroke.channels[index].units, 1))
        rows += [".PEN_DOWN" if stroke.touching else ".PEN_UP", " " + trace_text(np.hstack(columns)).replace(",", "\n")]
    return "\n".join([*rows, ""]).encode()


def _level(label: Label) -> str:
    return re.sub(r"\W", "_", label.level.upper()) or "LABEL"


def _range(part: StrokeRange, number: int, count: int) -> str:
    return f"{number}:{part.start}-{number}:{(part.stop or count) - 1}" if part.start or part.stop else str(number)
