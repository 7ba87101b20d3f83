"""The chance that a word's place and text are both right."""

from collections.abc import Sequence

import numpy as np

from handwriting.segment.align import ReadLine
from handwriting.segment.pixels import Pixels

WEIGHTS = np.array([-1.5, -0.8, -0.6, -1.5, 1.0])


def signs(lines: Sequence[ReadLine]) -> list[np.ndarray]:
    """For each word: a constant, doubt along the line, doubt between lines, whether it was cut, and its fit."""
    ink = Pixels.joined([word.ink for line in lines for word in line.words])
    ink = ink[np.flatnonzero(ink.sure < 0.99)]
    found = []
    for index, line in enumerate(lines):
        lost = ink[np.flatnonzero(ink.rivals == index)]
        missing = np.append(0, np.bincount(lost.xs, 1 - lost.sure, ink.xs.max(initial=0) + 1).cumsum())
        rows = []
        for word in line.words:
            beside = np.ptp(missing.take([word.ink.xs.min(), word.ink.xs.max() + 1], mode="clip"))
            astray = ((1 - word.ink.sure).sum() + beside) / len(word.ink)
            rows.append((1, np.log(word.disputed + 0.003), np.log(astray + 0.01), word.cut, word.fit or 0))
        found.append(np.array(rows))
    return found


def confidences(lines: Sequence[ReadLine]) -> list[list[float]]:
    return [np.round(1 / (1 + np.exp(-line @ WEIGHTS)), 4).tolist() for line in signs(lines)] if lines else []
