"""One simulated line. Lengths are in heights of an alef or an l, from the left end of the baseline, with y down."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from handwriting.simulate.skeleton import Stroke

_SUBPIXELS = 4  # bits
_OVERDRAW = 0.7  # pixels by which OpenCV draws a line wider than it is asked to


@dataclass
class Writing:
    text: str
    strokes: list[Stroke]  # from left to right
    owners: list[int]  # for each stroke, the index of its character in the text
    spans: NDArray[np.float64]  # each character's left and right on the baseline; NaN for a space or a mark
    baseline: NDArray[np.float64]
    pen: float

    @property
    def width(self) -> float:
        return float(self.baseline[-1, 0])

    def between(self, left: float, right: float) -> Writing:
        """Only the letters whose middles lie there."""
        middles = self.spans.mean(axis=1)[self.owners]
        kept = np.flatnonzero((middles >= left) & (middles <= right))
        return replace(self, strokes=[self.strokes[k] for k in kept], owners=[self.owners[k] for k in kept])

    def draw(self, canvas: NDArray[Any], matrix: NDArray[np.float64], values: Sequence[float] | float) -> None:
        """Ink the strokes through a 2 by 3 `matrix`, in one value or in one for each character."""
        points = np.concatenate(self.strokes) @ matrix[:, :2].T + matrix[:, 2]
        paths = np.split(np.rint(points * 2**_SUBPIXELS).astype(np.int32), np.cumsum([len(s) for s in self.strokes]))
        pen = max(round(self.pen * abs(np.linalg.det(matrix[:, :2])) ** 0.5 - _OVERDRAW), 1)
        for owner, group in groupby(zip(self.owners, paths, strict=False), key=lambda pair: pair[0]):
            value = float(values if isinstance(values, float | int) else values[owner])
            cv2.polylines(canvas, [path for _, path in group], False, (value,), pen, cv2.LINE_8, _SUBPIXELS)
