"""Labelled pieces of crowded writing for the tangle network."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from handwriting.segment import maps
from handwriting.segment.model import Floats
from handwriting.segment.tangles import DETAIL, tangle_picture
from handwriting.training.hands import Hands
from handwriting.training.pages import PAGES_A_HAND, SHAPE, hand_lines, write_lines

PIECE = (72, 112)  # the page network's pixels that are learned from at once
PITCH = (1.2, 2.0)  # letter heights between lines
ASTRAY = 0.07  # letter heights by which a course that was found misses the true one


class TangleSample(NamedTuple):
    labels: NDArray[np.uint8]  # of each working pixel: its line's number from 1, or 0
    courses: NDArray[np.float32]


def tangle_samples(hands: Hands, random: Generator) -> Iterator[TangleSample]:
    size = (SHAPE[1] * DETAIL, SHAPE[0] * DETAIL)
    while True:
        lines, direction = hand_lines(hands, random)
        for _ in range(PAGES_A_HAND // 2):
            height = maps.LETTER_HEIGHT * np.exp(random.normal(0, 0.17))
            pitch, slope = height * random.uniform(*PITCH), random.normal(0, 0.04)
            labels, courses = write_lines(lines, direction, random, height=height, pitch=pitch, slope=slope)
            if len(courses) > 2:
                cover = cv2.resize((labels > 0).astype(np.float32), size, interpolation=cv2.INTER_AREA)
                owners = cv2.resize(labels, size, interpolation=cv2.INTER_NEAREST_EXACT)
                owners = np.where(owners > 0, owners, cv2.dilate(owners, np.ones((3, 3), np.uint8)))
                yield TangleSample(
                    (owners * (cover > random.uniform(0.2, 0.6))).astype(np.uint8), np.array(courses, np.float32)
                )


def tangle_piece(sample: TangleSample, random: Generator) -> tuple[Floats, Floats]:
    """The network's picture of a piece of the sample, and 1 for each pixel of an even line."""
    top, left = (int(random.integers(whole - part)) for whole, part in zip(SHAPE, PIECE, strict=True))
    labels = sample.labels[top * DETAIL : (top + PIECE[0]) * DETAIL, left * DETAIL : (left + PIECE[1]) * DETAIL]
    wobble = random.normal(0, ASTRAY * maps.LETTER_HEIGHT, (len(sample.courses), 5))
    wobble += random.normal(0, ASTRAY * maps.LETTER_HEIGHT)
    courses = sample.courses[:, left : left + PIECE[1]] - top + cv2.resize(wobble, (PIECE[1], len(wobble)))
    first = int(random.integers(2))
    even = tangle_picture((labels > 0) & (labels % 2 != first), courses[:0], courses[:0])[: DETAIL**2]
    return tangle_picture(labels > 0, courses[first::2], courses[1 - first :: 2]), even
