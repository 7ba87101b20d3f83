"""Labelled pieces of crowded writing for the tangle network."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from handwriting.segment import maps
from handwriting.segment.model import Floats
from handwriting.segment.tangles import DETAIL, by_column, in_cells, tangle_picture
from handwriting.simulate.writing import Writing
from handwriting.text.reach import DOT, reaches
from handwriting.training.hands import Hands
from handwriting.training.pages import PAGES_A_HAND, SHAPE, hand_lines, write_lines

PIECE = (72, 112)  # the page network's pixels that are learned from at once
PITCH = (1.3, 2.1)  # letter heights between lines
ASTRAY = (0.07, 0.13)  # letter heights by which a course that was found misses the true one, and a letter its place
HASTE = 1.4  # at most
UNTOLD = (0.1, 0.04, 0.04)  # the shares of pieces, of lines and of marks of which the text says nothing
UNWRITTEN = 0.008  # how often the text calls for a mark that is not there


class TangleSample(NamedTuple):
    labels: NDArray[np.uint8]  # of each working pixel: its line's number from 1, or 0
    courses: NDArray[np.float32]
    reaches: NDArray[np.bool_]


def tangle_samples(hands: Hands, random: Generator) -> Iterator[TangleSample]:
    size = (SHAPE[1] * DETAIL, SHAPE[0] * DETAIL)
    while True:
        lines, direction = hand_lines(hands, random, haste=random.uniform(0, HASTE))
        for _ in range(PAGES_A_HAND if direction == "rtl" else PAGES_A_HAND // 2):
            height = maps.LETTER_HEIGHT * np.exp(random.normal(0, 0.17))
            pitch, slope = height * random.uniform(*PITCH), random.normal(0, 0.04)
            labels, courses, placed = write_lines(lines, direction, random, height=height, pitch=pitch, slope=slope)
            if len(courses) > 2:
                cover = cv2.resize((labels > 0).astype(np.float32), size, interpolation=cv2.INTER_AREA)
                owners = cv2.resize(labels, size, interpolation=cv2.INTER_NEAREST_EXACT)
                owners = np.where(owners > 0, owners, cv2.dilate(owners, np.ones((3, 3), np.uint8)))
                yield TangleSample(
                    (owners * (cover > random.uniform(0.1, 0.5))).astype(np.uint8),
                    np.array(courses, np.float32),
                    np.array([_told(writing, matrix, random) for writing, matrix in placed]),
                )


def _told(writing: Writing, matrix: NDArray[np.float64], random: Generator) -> NDArray[np.bool_]:
    """What an alignment would say of the line, with its mistakes."""
    middles, owners = writing.spans.mean(axis=1), writing.spans[writing.owners]
    written = (middles >= np.nanmin(owners)) & (middles <= np.nanmax(owners))
    told, spans = reaches(writing.text)[written], writing.spans[written]
    knots = np.arange(0, writing.width + 1)
    spans = spans + np.interp(spans, knots, random.normal(0, ASTRAY[1], len(knots)))
    chances = random.random(told[..., DOT:].shape)
    told[..., DOT:] = np.where(told[..., DOT:], chances > UNTOLD[2], chances < UNWRITTEN)
    return by_column(spans * matrix[0, 0] + matrix[0, 2], told & (random.random() > UNTOLD[1]), SHAPE[1])


def tangle_piece(sample: TangleSample, random: Generator) -> tuple[Floats, Floats]:
    """The network's picture of a piece of the sample, and 1 for each pixel of an even line."""

    def cut(top: int, left: int) -> NDArray[np.uint8]:
        return sample.labels[top * DETAIL : (top + PIECE[0]) * DETAIL, left * DETAIL : (left + PIECE[1]) * DETAIL]

    corners = random.integers(np.subtract(SHAPE, PIECE), size=(2, 2)).tolist()
    top, left = max(corners, key=lambda corner: np.count_nonzero(cut(*corner)))  # the busier of two teaches more
    labels, columns = cut(top, left), slice(left, left + PIECE[1])
    wobble = random.normal(0, ASTRAY[0] * maps.LETTER_HEIGHT, (len(sample.courses), 5))
    wobble += random.normal(0, ASTRAY[0] * maps.LETTER_HEIGHT)
    courses = sample.courses[:, columns] - top + cv2.resize(wobble, (PIECE[1], len(wobble)))
    first, told = int(random.integers(2)), sample.reaches[..., columns] & (random.random() > UNTOLD[0])
    return tangle_picture(labels > 0, courses, told, first), in_cells((labels > 0) & (labels % 2 != first))
