"""Arabic letter forms of everyday writing, from a table of pen paths. Lengths are in alefs, with y down."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.random import Generator

from handwriting.simulate.skeleton import Stroke

_POSITIONS = {"i": "isolated", "b": "initial", "m": "medial", "f": "final"}


@dataclass(frozen=True)
class Form:
    width: float
    paths: list[Stroke]  # the points that steer the pen
    dotted: bool  # whether its dots are still to be added

    def strokes(self, shake: float, random: Generator) -> list[Stroke]:
        return [
            _curve(len(path)) @ (path + random.normal(0, shake, path.shape).astype(np.float32)) for path in self.paths
        ]


@cache
def everyday_forms() -> dict[tuple[str, str | None], list[Form]]:
    """By letter and position."""
    forms: dict[tuple[str, str | None], list[Form]] = {}
    for row in Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines():
        if row.startswith("#"):
            continue
        letters, positions, width, strokes = row.split(" ", 3)
        points = ([point.split(",") for point in stroke.split()] for stroke in strokes.split("|"))
        paths = [np.array(path, np.float32) * np.array([0.1, -0.1], np.float32) for path in points]
        form = Form(float(width.rstrip("!")) / 10, paths, not width.endswith("!"))
        for letter in letters:
            for position in positions:
                forms.setdefault((letter, _POSITIONS[position]), []).append(form)
    return forms


@cache
def _curve(count: int) -> Stroke:
    """The matrix that rounds a path's corners twice by Chaikin's method, and keeps its ends."""
    matrix = np.eye(count, dtype=np.float32)
    for _ in range(2):
        cut = np.stack([3 * matrix[:-1] + matrix[1:], matrix[:-1] + 3 * matrix[1:]], axis=1).reshape(-1, count) / 4
        matrix = np.vstack([matrix[:1], cut, matrix[-1:]])
    return matrix
