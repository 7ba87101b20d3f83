"""Digital ink, whatever file it came from."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray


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


@dataclass
class DigitalInk:
    strokes: list[Stroke]  # in the order of writing
    per_inch: float | None = None
