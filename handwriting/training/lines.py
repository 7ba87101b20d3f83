"""Labelled strips for the letter network. The simulator knows where each letter is, so labels cost nothing."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from handwriting.segment.alphabet import SCRIBBLE, SPACE, Alphabet, letter_forms
from handwriting.segment.pixels import Pixels
from handwriting.segment.strips import FRAME, HEIGHT, LETTER_WIDTH, LineInk, Strip, strip_length
from handwriting.simulate.babble import babble
from handwriting.simulate.writing import Writing
from handwriting.training.hands import Hands

UNLABELLED = -100  # what PyTorch's cross entropy passes over
SHIFT_ROWS = HEIGHT // 4


class LineSample(NamedTuple):
    image: NDArray[np.uint8]
    classes: NDArray[np.int16]  # of each frame
    shifts: NDArray[np.float16]  # for each cell, frames to the middle of its letter; NaN where that is not known


def simulated_alphabet() -> Alphabet:
    """Every letter form that the made-up words hold."""
    random = np.random.default_rng(0)
    text = " ".join(babble(random, arabic=bool(turn % 3), length=60) for turn in range(6000))
    return Alphabet(sorted(set(filter(None, letter_forms(text)))))


def line_sample(hands: Hands, alphabet: Alphabet, random: Generator) -> LineSample:
    hand, arabic = hands.draw(random)
    text = babble(random, arabic=arabic, length=int(random.integers(4, 55)))
    forms = letter_forms(text)
    crossed = [index for index, form in enumerate(forms) if form and text[index].isalpha() and random.random() < 0.002]
    writing = hand.write(text, "rtl" if arabic else "ltr", crossed_out=crossed)
    line, owners, spans = _inked(writing, len(text), random)
    spread = line.spread * np.exp(random.normal(0, 0.12))
    stretch = LETTER_WIDTH * np.exp(random.normal(0, 0.15)) * sum(map(bool, [*forms, *text.split()[1:]]))
    strip = Strip(line, spread, float(np.clip(stretch / (strip_length(line, spread) + 1), 0.55, 1.8)))
    frames = strip.column_of(spans.ravel()).reshape(-1, 2) / FRAME
    halves = [None if form is None else alphabet.left_half(form) for form in forms]
    classes = _classes(text, halves, frames, crossed, strip.image.shape[1] // FRAME)
    return LineSample((strip.image * 255).astype(np.uint8), classes, _shifts(line, strip, frames.mean(axis=1)[owners]))


def _inked(writing: Writing, length: int, random: Generator) -> tuple[LineInk, NDArray[np.intp], NDArray[np.float64]]:
    """The pixels, the character of each, and the characters' spans, with the faults of a line cut from a page."""
    size = random.uniform(26, 40)
    slope = random.normal(0, 0.025)
    margin = 3 * size + abs(slope) * size * writing.width
    canvas = np.zeros((int(2 * margin), int((writing.width + 4) * size)), np.uint8)
    writing.draw(canvas, np.array([[size, 0, 2 * size], [slope * size, size, margin]]), range(1, length + 1))
    for _ in range(random.poisson(writing.width / 14)):  # a neighbour's dot or the tip of its tail
        x = random.uniform(0, writing.width) * size
        start = np.array(
            [x + 2 * size, margin + slope * x + random.choice([-1.1, 0.6]) * size * random.uniform(0.7, 1.3)]
        )
        path = start + np.cumsum(random.normal(0, random.choice([0.02, 0.15]) * size, (3, 2)), axis=0)
        cv2.polylines(canvas, [path.astype(np.int32)], False, (255,), 2)
    if random.random() < 0.25:  # a faint pen, whose strokes break up
        blots = cv2.resize(random.random((canvas.shape[0] // 4, canvas.shape[1] // 4), np.float32), canvas.shape[::-1])
        canvas[blots < random.uniform(0.1, 0.33)] = 0
    xs, ys = np.asarray(cv2.findNonZero(canvas), np.int32).reshape(-1, 2).T
    owners = np.minimum(canvas[ys, xs].astype(np.intp) - 1, length)
    return LineInk(Pixels.at(xs, ys, xs)), owners, np.vstack([(writing.spans + 2) * size, (np.nan, np.nan)])


def _classes(
    text: str, halves: list[int | None], spans: NDArray[np.float64], crossed: list[int], length: int
) -> NDArray[np.int16]:
    """A gap inside a word belongs to the letters beside it. Words have a frame of space between them, touch or not."""
    classes = np.full(length, SPACE, np.int16)
    middles = np.arange(length) + 0.5
    starts = []
    start = 0
    for word in text.split(" "):
        indices = [index for index in range(start, start + len(word)) if not np.isnan(spans[index, 0])]
        start += len(word) + 1
        if not indices:
            continue
        indices.sort(key=lambda index: spans[index].sum())
        left, right = spans[indices].T
        joints = np.concatenate([left[:1], (right[:-1] + left[1:]) / 2, right[-1:]])
        edges = np.maximum.accumulate(np.append(np.column_stack([joints[:-1], (left + right) / 2]), joints[-1]))
        states = [
            UNLABELLED if (half := halves[index]) is None else half + side for index in indices for side in (0, 1)
        ]
        inside = (middles >= edges[0]) & (middles < edges[-1])
        scribbled = any(index in crossed for index in indices)
        classes[inside] = (
            SCRIBBLE if scribbled else np.take(states, np.searchsorted(edges, middles[inside], "right") - 1)
        )
        starts.append(min(max(round(edges[0]) - 1, 0), length - 1))
    classes[starts] = SPACE
    return classes


def _shifts(line: LineInk, strip: Strip, targets: NDArray[np.float64]) -> NDArray[np.float16]:
    known = ~np.isnan(targets)
    frames = strip.column_of(line.xs[known].astype(float)) / FRAME
    length = strip.image.shape[1] // FRAME
    cells = (strip.rows[known] * SHIFT_ROWS / HEIGHT).astype(int) * length + frames.astype(int)
    totals, counts = (np.bincount(cells, weights, SHIFT_ROWS * length) for weights in (targets[known] - frames, None))
    return (totals / np.where(counts, counts, np.nan)).reshape(SHIFT_ROWS, length).astype(np.float16)
