"""Labelled pieces of pages for the page network: crowded lines among rulings, edges and dirt."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from handwriting.page import Direction
from handwriting.segment import maps
from handwriting.simulate.babble import babble
from handwriting.simulate.writing import Writing
from handwriting.training.hands import Hands

SHAPE = (160, 256)  # pixels
LINES_A_HAND, PAGES_A_HAND = 3, 4
FINE = 3  # strokes are drawn this many times larger, then shrunk
CENTRE_WIDTH = 1.8  # pixels: the standard deviation of the ridge that marks a line's centre
_FINE_SHAPE = (SHAPE[0] * FINE, SHAPE[1] * FINE)
_CELLS = (SHAPE[0] // maps.CELL, SHAPE[1] // maps.CELL)

Picture = NDArray[np.float32]


class PageSample(NamedTuple):
    picture: NDArray[np.uint8]
    writing: NDArray[np.uint8]  # of each pixel: 255 on handwriting
    centres: NDArray[np.uint8]  # of each cell: 255 on a line's centre
    offsets: NDArray[np.float16]  # of each cell: pixels down to its own line's centre; NaN if it has no ink
    size: float


def page_samples(hands: Hands, random: Generator) -> Iterator[PageSample]:
    """Without end. Writing takes longer than laying out, so a hand's few lines make several pages."""
    while True:
        lines, direction = hand_lines(hands, random)
        yield from (_page(lines, direction, random) for _ in range(PAGES_A_HAND))


def hand_lines(hands: Hands, random: Generator, haste: float = 0) -> tuple[list[Writing], Direction]:
    hand, arabic = hands.draw(random, haste)
    texts = [babble(random, arabic=arabic, length=70) for _ in range(LINES_A_HAND)]
    crossed = [[0] * (text[0].isalpha() and random.random() < 0.15) for text in texts]
    direction: Direction = "rtl" if arabic else "ltr"
    return [hand.write(text, direction, crossed_out=out) for text, out in zip(texts, crossed, strict=True)], direction


def _page(lines: list[Writing], direction: Direction, random: Generator) -> PageSample:
    size = random.normal(0, 0.2) if random.random() < 0.85 else random.uniform(-1.1, 1.1)
    height = maps.LETTER_HEIGHT * np.exp(size)
    slope = random.normal(0, 0.025 if random.random() < 0.75 else 0.13)
    pitch = height * (random.uniform(1.25, 2.2) if random.random() < 0.75 else random.uniform(2, 3.6))
    labels, courses, _ = write_lines(lines, direction, random, height=height, pitch=pitch, slope=slope)
    writing = _shrunk(labels > 0)
    # The segmenter scales a page's darkness by that of its pen.
    picture = writing * random.uniform(0.75, 1.25) * (1 + _blots(random, 12) * random.uniform(0, 0.22))
    if random.random() < 0.2:  # the other side shows through
        picture = np.maximum(picture, _blurred(np.roll(writing[:, ::-1], 9, 0), 0.8) * random.uniform(0.05, 0.3))
    clutter = _rulings(random, courses, height, pitch, slope)
    picture = np.maximum(picture, clutter) + np.minimum(picture, clutter) * random.uniform(0, 0.7)
    if random.random() < 0.2:
        desk = _desk(random)
        picture = np.where(desk > 0, desk, picture)
        hidden = desk > 0
        writing[hidden] = 0
        labels[cv2.resize(hidden.view(np.uint8), _FINE_SHAPE[::-1]) > 0] = 0
    picture = _blurred(picture, random.uniform(0.1, 0.6)) + _blots(random, 1) * random.exponential(0.012)
    centres, offsets = _targets(labels, courses)
    return PageSample(_bytes(picture), _bytes(writing > 0.08), _bytes(centres), offsets, size)


def write_lines(
    lines: list[Writing], direction: Direction, random: Generator, *, height: float, pitch: float, slope: float
) -> tuple[NDArray[np.uint8], list[NDArray[np.float64]], list[tuple[Writing, NDArray[np.float64]]]]:
    """Each line's ink under its number, the height of its centre at each column, and the matrix that placed it."""
    labels = np.zeros(_FINE_SHAPE, np.uint8)
    courses: list[NDArray[np.float64]] = []
    placed = []
    unruly = random.uniform(0, 1)
    left = random.uniform(-60, 90) if random.random() < 0.5 else -30
    right = SHAPE[1] - (random.uniform(-60, 90) if random.random() < 0.5 else -30)
    y = random.uniform(-1, 1) * pitch - abs(slope) * SHAPE[1] / 2 + (random.random() < 0.15) * random.uniform(0, 200)
    last = SHAPE[0] + pitch + abs(slope) * SHAPE[1] / 2 - (random.random() < 0.15) * random.uniform(0, 120)
    columns = np.arange(SHAPE[1]) + 0.5
    while y < last and len(courses) < 40:
        share = random.uniform(0.02, 0.7) if random.random() < 0.18 else random.uniform(0.85, 1.05)
        whole = lines[random.integers(len(lines))]
        length = min(max(share * (right - left) / height, 1.5), whole.width)
        start = random.uniform(0, whole.width - length)
        writing = whole.between(start, start + length)
        if not writing.strokes:
            continue
        matrix = _placed(height * np.exp(random.normal(0, 0.06)), slope + random.normal(0, 0.02 * unruly), y)
        indent = random.normal(0, 8) + (random.random() < 0.1) * random.uniform(0, 100)
        x = right - indent - length * matrix[0, 0] if direction == "rtl" else left + indent
        x -= start * matrix[0, 0]
        matrix[:, 2] += (x, matrix[1, 0] / matrix[0, 0] * (x - SHAPE[1] / 2))
        writing.draw(labels, matrix * FINE - [(0, 0, 0.5), (0, 0, 0.5)], len(courses) + 1)
        centre = (writing.baseline - (0, maps.CENTRE_RISE)) @ matrix[:, :2].T + matrix[:, 2]
        courses.append(np.interp(columns, *centre.T))
        placed.append((writing, matrix))
        y += max(pitch * np.exp(random.normal(0, 0.13 * unruly)), 1.1 * height) * (1 + (random.random() < 0.06))
    return labels, courses, placed


def _placed(height: float, slope: float, y: float) -> NDArray[np.float64]:
    cos, sin = height * np.cos(slope), height * np.sin(slope)
    return np.array([[cos, -sin, 0], [sin, cos, y]])


def _targets(labels: NDArray[np.uint8], courses: list[NDArray[np.float64]]) -> tuple[Picture, NDArray[np.float16]]:
    centres = np.zeros(_CELLS, np.float32)
    offsets = np.full(_CELLS, np.nan, np.float16)
    if (points := cv2.findNonZero(labels)) is None:
        return centres, offsets
    xs, ys = np.asarray(points, np.int32).reshape(-1, 2).T
    owners, columns, rows = labels[ys, xs] - 1, xs // (FINE * maps.CELL), ys // (FINE * maps.CELL)
    heights = np.array(courses).reshape(len(courses), -1, maps.CELL).mean(axis=2)
    middles = (np.arange(_CELLS[0]) + 0.5) * maps.CELL
    offsets[rows, columns] = heights[owners, columns] - middles[rows]
    for owner in np.unique(owners):
        own = columns[owners == owner]
        span = slice(own.min(), own.max() + 1)
        ridge = np.exp(-0.5 * ((heights[owner, span] - middles[:, None]) / CENTRE_WIDTH) ** 2)
        centres[:, span] = np.maximum(centres[:, span], ridge)
    return centres, offsets


def _rulings(
    random: Generator, courses: list[NDArray[np.float64]], height: float, pitch: float, slope: float
) -> Picture:
    """Rulings that the hand follows or ignores, margins, squares, the paper's edge, punched holes and specks."""
    canvas = np.zeros(_FINE_SHAPE, np.uint8)
    xs = np.linspace(0, SHAPE[1], 9)
    bend = random.normal(0, 1.5) * np.linspace(-1, 1, 9) ** 2

    def stroke(points: NDArray[np.float64], darkness: float, width: int) -> None:
        cv2.polylines(canvas, [np.rint(points * FINE * 16).astype(np.int32)], False, (darkness,), width, shift=4)

    if random.random() < 0.5:
        darkness, width = random.uniform(40, 255), int(random.choice([1, 1, 2, 2, 3]))
        followed = bool(courses) and random.random() < 0.4
        step = pitch if followed else height * random.uniform(1.1, 3)
        tilt = slope + (0 if followed else random.normal(0, 0.02))
        first = courses[0][SHAPE[1] // 2] + height * random.uniform(0.2, 0.5) if followed else random.uniform(0, step)
        for y in np.arange(first % step - 3 * step, SHAPE[0] + 3 * step, step):
            stroke(np.column_stack([xs, y + tilt * (xs - SHAPE[1] / 2) + bend]), darkness, width)
        squared = random.random() < 0.1
        for x in np.arange(0, SHAPE[1], step) if squared else random.uniform(0, SHAPE[1], random.poisson(0.4)):
            stroke(np.array([(x, -5), (x - tilt * SHAPE[0], SHAPE[0] + 5)]), darkness, width)
        if random.random() < 0.3:  # dotted, or printed so faintly that it comes and goes
            canvas[:, np.repeat(random.random(_FINE_SHAPE[1] // 4) < random.uniform(0.1, 0.6), 4)] = 0
    for _ in range(random.poisson(0.25)):
        turn = slope + random.integers(2) * np.pi / 2 + random.normal(0, 0.08)
        reach = np.outer([-1, 1], [np.cos(turn), np.sin(turn)]) * random.uniform(60, 400)
        stroke(random.uniform(0, SHAPE[::-1]) + reach, random.uniform(60, 255), int(random.integers(1, 14)))
    for _ in range(random.poisson(0.06)):
        centre = tuple(random.integers(0, _FINE_SHAPE[::-1]).tolist())
        cv2.circle(canvas, centre, int(height * FINE * random.uniform(0.35, 0.7)), (255,), int(random.choice([-1, 2])))
    specks = random.integers(0, _FINE_SHAPE, (int(random.exponential(60) * (random.random() < 0.3)), 2))
    canvas[specks[:, 0], specks[:, 1]] = 255
    return _shrunk(canvas) / np.float32(255)


def _desk(random: Generator) -> Picture:
    """Grain, cloth or clutter on one side of a straight edge; 0 on the other."""
    turn = random.integers(4) * np.pi / 2 + random.normal(0, 0.12)
    ys, xs = np.indices(SHAPE)
    depth = (xs - SHAPE[1] / 2) * np.cos(turn) + (ys - SHAPE[0] / 2) * np.sin(turn) - random.uniform(-30, 90)
    grain = _blots(random, random.uniform(1, 9), random.uniform(1, 9) * random.choice([1, 1, 6]))
    veins = np.exp(-((_blots(random, random.uniform(5, 20)) / random.uniform(0.05, 0.3)) ** 2))
    texture = np.abs(grain) * random.uniform(0, 0.45) + veins * random.uniform(0, 0.7) * (random.random() < 0.4)
    edge = np.exp(-np.abs(depth) / random.uniform(0.5, 4)) * random.uniform(0, 1)
    return np.where(depth > 0, texture + edge + 0.001, 0).astype(np.float32)


def _blots(random: Generator, across: float, down: float | None = None) -> Picture:
    """Smooth noise with a standard deviation of about 1."""
    shape = int(SHAPE[0] / (down or across)) + 2, int(SHAPE[1] / across) + 2
    return np.asarray(cv2.resize(random.standard_normal(shape, np.float32), SHAPE[::-1], interpolation=cv2.INTER_CUBIC))


def _shrunk(fine: NDArray[np.generic]) -> Picture:
    return np.asarray(cv2.resize(fine.astype(np.float32), SHAPE[::-1], interpolation=cv2.INTER_AREA))


def _blurred(picture: Picture, sigma: float) -> Picture:
    return np.asarray(cv2.GaussianBlur(picture.astype(np.float32), (5, 5), sigma))


def _bytes(values: NDArray[np.generic]) -> NDArray[np.uint8]:
    return (np.clip(values, 0, 1) * 255).astype(np.uint8)
