"""The small strokes that hands make in their own way, whatever the font: dots, accents and crossings-out.

Lengths are in heights of an alef or an l, with y down.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from handwriting.simulate.skeleton import Stroke

LOOPED = "وؤمفق"
OFTEN_BARE = "أإآةي"  # hands often leave out their hamza or dots
BELOW = "\u0655\u0323\u0327\u0328\u0650\u064d"

Path = Sequence[tuple[float, float]]

_HAMZA: Path = [(0.7, -1), (-0.5, -0.8), (-0.4, 0.1), (0.8, 0.1), (-0.9, 1)]
_RISING: Path = [(-1, 0.6), (1, -0.6)]
_LOOP: Path = [(0.6, 0), (-0.2, -0.3), (0.2, -1), (0.7, -0.4), (-0.8, 1)]
_SHAPES: dict[str, list[Path]] = {
    "\u0300": [[(-0.8, -0.7), (0.8, 0.7)]],
    "\u0301": [[(-0.7, 0.8), (0.7, -0.8)]],
    "\u0302": [[(-1, 0.7), (0, -0.7), (1, 0.7)]],
    "\u0303": [[(-1.4, 0.4), (-0.6, -0.4), (0.6, 0.4), (1.4, -0.4)]],
    "\u0304": [[(-1.2, 0), (1.2, 0)]],
    "\u0306": [[(-1, -0.5), (-0.5, 0.4), (0.5, 0.4), (1, -0.5)]],
    "\u0308": [[(-0.8, 0)], [(0.8, 0)]],
    "\u0309": [[(-0.6, -0.8), (0.4, -1), (0.6, -0.2), (-0.2, 0.9)]],
    "\u030a": [[(0, -0.7), (0.7, 0), (0, 0.7), (-0.7, 0), (0, -0.7)]],
    "\u030c": [[(-1, -0.7), (0, 0.7), (1, -0.7)]],
    "\u031b": [[(1.2, 0.2), (2, 0.8), (1.2, 2)]],
    "\u0327": [[(0, -1.8), (0.6, 0), (-0.6, 0.8)]],
    "\u0328": [[(0.4, -1.8), (-0.4, 0), (0.8, 0.6)]],
    "\u064b": [[(-1, 0.2), (1, -1)], [(-1, 1.2), (1, 0)]],
    "\u064c": [_LOOP, [(-1, -0.4), (-0.6, 0.5)]],
    "\u064d": [[(-1, 0.2), (1, -1)], [(-1, 1.2), (1, 0)]],
    "\u064e": [_RISING],
    "\u064f": [_LOOP],
    "\u0650": [_RISING],
    "\u0651": [[(-1.2, -0.5), (-0.7, 0.6), (0, -0.3), (0.7, 0.5), (1.2, -0.7)]],
    "\u0652": [[(0, -0.6), (0.6, 0), (0, 0.6), (-0.6, 0), (0, -0.6)]],
    "\u0653": [[(-1.6, 0.3), (-0.6, -0.2), (0.6, 0.2), (1.6, -0.3)]],
    "\u0654": [_HAMZA],
    "\u0655": [_HAMZA],
}
_DOT_GROUPS: dict[int, Path] = {1: [(0, 0)], 2: [(-0.8, 0), (0.8, 0)], 3: [(-0.8, 0.4), (0.8, 0.4), (0, -0.8)]}
_JOINED_DOTS: dict[int, Path] = {2: [(-1.3, 0.1), (0, -0.1), (1.3, 0)], 3: [(-1.2, 0.7), (0, -0.8), (1.2, 0.7)]}


def accent(mark: str, size: float, random: Generator) -> list[Stroke]:
    """A combining mark about the origin. One with no shape of its own is a dot."""
    return [_shaken(path, size, random) for path in _SHAPES.get(mark, [[(0, 0)]])]


def dots(count: int, size: float, random: Generator, *, joined: bool) -> list[Stroke]:
    """A letter's dots about the origin. A quick hand joins two into a dash, and three into a peak."""
    if joined and count > 1:
        slanted = np.array([[random.uniform(0.7, 1.5), random.normal(-0.1, 0.2)], [0, 1]], np.float32)
        return [_shaken(_JOINED_DOTS[count], size, random) @ slanted]
    tick = random.normal(0, 0.3, 2)  # a dot is often a short stroke
    return [_shaken([dot, (dot[0] + tick[0], dot[1] + tick[1])], size, random) for dot in _DOT_GROUPS[count]]


def loop(random: Generator) -> Stroke:
    turns = np.linspace(0, 2 * np.pi, 9)
    return (np.column_stack([np.cos(turns), np.sin(turns)]) * random.uniform(0.06, 0.15, 2)).astype(np.float32)


def crossing_out(left: float, right: float, random: Generator) -> Stroke:
    """A scribble over a word: to and fro along it, or up and down across it."""
    if random.random() < 0.5:
        passes = int(random.integers(2, 9))
        xs = np.where(np.arange(passes + 1) % 2, right, left) + random.normal(0, 0.12, passes + 1)
        ys = random.uniform(-0.7, 0.15, passes + 1)
    else:
        xs = np.linspace(left, right, int((right - left) * random.uniform(5, 14)) + 3)
        ys = np.where(np.arange(len(xs)) % 2, 0.15, -0.7) + random.normal(0, 0.12, len(xs))
        xs = xs - ys * random.uniform(-0.2, 0.9)
    return np.column_stack([xs, ys]).astype(np.float32)


def _shaken(path: Path, size: float, random: Generator) -> Stroke:
    return ((np.array(path) + random.normal(0, 0.22, (len(path), 2))) * size).astype(np.float32)
