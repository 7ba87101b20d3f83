"""Digital ink, whatever file it came from."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from handwriting.errors import InputError
from handwriting.page import StrokeRange

MAX_STROKES = 20_000  # a full page has 1,500
MAX_POINTS = 1_000_000  # over an hour of writing at 200 a second
MAX_CHANNELS = 32
MAX_COORDINATE = 1e12


@dataclass(frozen=True)
class Channel:
    name: str  # as InkML has it: X, Y, F for pressure, T for time, and so on
    units: str = ""


@dataclass
class Stroke:
    id: str
    channels: tuple[Channel, ...]  # X and Y come first
    values: NDArray[np.float64]  # a row for each point, with y down; NaN where the pen gave none
    touching: bool = True  # or else the pen hovered
    timing: dict[str, str] = field(default_factory=dict)  # InkML's timeOffset and duration

    @property
    def points(self) -> NDArray[np.float64]:
        return self.values[:, :2]

    def has(self, name: str) -> bool:
        """Whether every point has a value of this channel."""
        return any(own.name == name and not np.isnan(self.values[:, at]).any() for at, own in enumerate(self.channels))


@dataclass
class Label:
    level: str  # line, word, character, or whatever the file calls it
    text: str
    parts: list[StrokeRange]


@dataclass
class DigitalInk:
    strokes: list[Stroke]  # in the order of writing
    per_inch: float | None = None
    device: str = ""
    rate: float | None = None  # points a second, for ink with no time
    labels: list[Label] = field(default_factory=list)

    def checked(self) -> DigitalInk:
        check_counts(len(self.strokes), sum(len(stroke.values) for stroke in self.strokes))
        if not any(stroke.touching and len(stroke.values) for stroke in self.strokes):
            raise InputError("This ink file holds no strokes.")
        for stroke in self.strokes:
            if not (np.abs(stroke.points) < MAX_COORDINATE).all() or np.isinf(stroke.values).any():
                raise InputError(
                    "Trace %(trace)s has a point that lacks X or Y, or is out of all range.", trace=stroke.id
                )
        return self


def check_counts(strokes: int, points: int) -> None:
    if strokes > MAX_STROKES or points > MAX_POINTS:
        raise InputError(
            "This ink file has over %(strokes)s strokes or %(points)s points. Save each page as a file.",
            strokes=MAX_STROKES,
            points=MAX_POINTS,
        )
