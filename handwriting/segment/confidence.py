"""The chance that a word's outline is right: a logistic regression on signs of trouble."""

import json
from collections.abc import Sequence
from functools import cache

import numpy as np

from handwriting.page import Status
from handwriting.segment.align import ReadLine
from handwriting.segment.model import WEIGHTS
from handwriting.segment.paper import LETTER_HEIGHT
from handwriting.segment.pixels import Pixels
from handwriting.segment.words import ReadWord


def confidences(lines: Sequence[ReadLine]) -> list[list[float]]:
    weights = _weights()
    return [
        [
            round(float(1 / (1 + np.exp(-sum(weights[name] * value for name, value in word.items())))), 4)
            for word in line
        ]
        for line in signs(lines)
    ]


def signs(lines: Sequence[ReadLine]) -> list[list[dict[str, float]]]:
    if not lines:
        return []
    ink = Pixels.joined([word.ink for line in lines for word in line.words])
    ink = ink[np.flatnonzero(ink.sure < 0.995)]
    found = []
    for index, line in enumerate(lines):
        lost = ink[np.flatnonzero(ink.rivals == index)]
        missing = np.append(0, np.bincount(lost.xs, 1 - lost.sure, ink.xs.max(initial=0) + 1).cumsum())
        spans = np.array([(word.ink.xs.min(), word.ink.xs.max() + 1) for word in line.words])
        beside = np.diff(missing.take(spans + np.array([-4, 4]), mode="clip"))[:, 0]
        apart = np.maximum(spans[1:, 0] - spans[:-1, 1], spans[:-1, 0] - spans[1:, 1]) / LETTER_HEIGHT
        gaps = np.pad(apart.clip(-0.3, 1), 1, constant_values=1)
        found.append([_signs(line, n, beside[n], min(gaps[n], gaps[n + 1])) for n in range(len(line.words))])
    return found


def _signs(line: ReadLine, index: int, lost: float, gap: float) -> dict[str, float]:
    word, size = line.words[index], len(line.words[index].ink)
    neighbours = [other for other in line.words[max(index - 1, 0) : index + 2] if other is not word]
    offsets = np.abs(word.ink.ys - line.evidence.line.centre(word.ink.xs)) / LETTER_HEIGHT
    return {
        "constant": 1,
        "size": np.log(size / LETTER_HEIGHT**2),
        "disputed along the line": np.log(word.disputed + 0.003),
        "disputed between lines": np.log(((1 - word.ink.sure).sum() + lost) / size + 0.003),
        "cut from a neighbour": word.cut,
        "gap to a neighbour": gap,
        "ink far from the line": np.sqrt(np.mean(offsets > 0.85)),
        "marks that no letter needs": np.sqrt(min(word.spare / size, 0.3)),
        "marks not found": min(word.unmet, 2),
        "fit": _fit(word),
        "disputed beside it": np.log(max((other.disputed for other in neighbours), default=0) + 0.003),
        "departs from the prompt": word.status is not Status.OK,
        "beside a departure": any(other.status is not Status.OK for other in neighbours),
    }


def _fit(word: ReadWord) -> float:
    return float(np.clip(word.fit or 0, -1.5, 1))


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads((WEIGHTS / "confidence.json").read_text()))
