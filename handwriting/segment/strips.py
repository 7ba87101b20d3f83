"""A line as the letter network sees it: straightened along its centre, at a fixed height, with long gaps closed up."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from handwriting.segment.pixels import Pixels

HEIGHT = 32  # pixels
FRAME = 2  # columns that the network scores as one
LETTER_WIDTH = 9.0  # columns to a letter or space, on average
SPREADS = 8.5  # in the strip's height: all but the tips of the tallest letters
REACH = 7  # columns kept on each side of ink. A wider gap says no more, and would only take time
SMOOTHING = 9.0  # spreads along the line over which its centre is averaged: about a word


@dataclass
class LineInk:
    """The pixels of one line, and of no other."""

    pixels: Pixels
    strokes: bool = False  # if so its pieces are numbered in the order of writing, and are never cut

    @property
    def xs(self) -> NDArray[np.int32]:
        return self.pixels.xs

    @property
    def ys(self) -> NDArray[np.int32]:
        return self.pixels.ys

    def centre(self, xs: NDArray[np.int32]) -> NDArray[np.float64]:
        """The height of the middle of the ink at these columns."""
        return self._centres.take(xs - self.left, mode="clip")

    @cached_property
    def left(self) -> int:
        return int(self.xs.min())

    @cached_property
    def density(self) -> NDArray[np.intp]:
        """The pixels in each column, from `left` on."""
        return np.bincount(self.xs - self.left)

    @cached_property
    def offsets(self) -> NDArray[np.float64]:
        return self.ys - self.centre(self.xs)

    @cached_property
    def spread(self) -> float:
        """How far ink lies from the centre on average: the measure of the writing's size."""
        return max(float(np.abs(self.offsets).mean()), 1.0)

    @cached_property
    def _centres(self) -> NDArray[np.float64]:
        columns, level = self.xs - self.left, self.ys.mean()
        middle = columns.mean()
        along, down = columns - middle, self.ys - level
        length, height = along @ along, down @ down
        # A short line's slope says more of its letters than of its course, so it is damped.
        slope = (along @ down) / (length + 20 * height / max(1, length / 50 / (height + len(down))) + 1)
        rest = down - slope * along
        sums = np.stack([np.bincount(columns, rest), self.density])
        sigma = SMOOTHING * max(float(np.abs(rest).mean()), 1.0)
        step = max(int(sigma / 4), 1)
        coarse = np.add.reduceat(sums, np.arange(0, sums.shape[1], step), axis=1)
        total, weight = cv2.GaussianBlur(coarse, (0, 1), sigma / step, borderType=cv2.BORDER_CONSTANT)
        every = np.arange(sums.shape[1])
        sway = np.interp(every, (np.arange(len(total)) + 0.5) * step, total / (weight + 0.01 * weight.max()))
        return level + slope * (every - middle) + sway


def usual(lines: Sequence[LineInk], values: Sequence[float]) -> float:
    """The median of a value for each line, in which a line counts by its ink."""
    return float(np.median(np.repeat(values, [len(line.xs) // 50 + 1 for line in lines])))


class Strip:
    def __init__(self, line: LineInk, spread: float, stretch: float = 1.0) -> None:
        self._down = HEIGHT / SPREADS / spread
        self._across = self._down * stretch
        self.left = line.left  # the page's column at which `columns` starts
        self.columns = _columns(line, self._across) + REACH  # for each column of the page, its place in the strip
        self.rows = self._rows(line.offsets)  # for each pixel of the line
        self.places = self.columns.take(line.xs - self.left)  # likewise
        self.image = self._drawn(self.places, self.rows)

    def drawn(self, xs: NDArray[np.int32], offsets: NDArray[np.float64]) -> NDArray[np.float32]:
        """A picture of these pixels, with 1 on ink. `offsets` are from the line's centre."""
        return self._drawn(self.columns.take(xs - self.left, mode="clip"), self._rows(offsets))

    def _drawn(self, x: NDArray[np.float64], y: NDArray[np.float64]) -> NDArray[np.float32]:
        width = -(-int(self.columns[-1] + REACH + 2) // FRAME) * FRAME
        column, row = x.astype(np.intp), y.astype(np.intp)
        right, down, at = x - column, y - row, row * width + column
        image = np.zeros(HEIGHT * width)
        for shift, share in (0, 1 - down), (width, down):
            np.add.at(image[shift + 1 :], at, moved := share * right)
            np.add.at(image[shift:], at, share - moved)
        return (image * (self._down * self._across)).astype(np.float32).clip(max=1).reshape(HEIGHT, width)

    def column_of(self, xs: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.interp(xs - self.left, np.arange(len(self.columns)), self.columns)

    def x_of(self, columns: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.interp(columns, self.columns, np.arange(len(self.columns))) + self.left

    def _rows(self, offsets: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.clip(offsets * self._down + HEIGHT / 2 - 0.5, 0, HEIGHT - 1.001)


def strip_length(line: LineInk, spread: float) -> float:
    """In columns, if the writing is not stretched."""
    return float(_columns(line, HEIGHT / SPREADS / spread)[-1])


def _columns(line: LineInk, across: float) -> NDArray[np.float64]:
    inked = (line.density > 0).view(np.uint8)
    kept = cv2.dilate(inked[None], np.ones((1, 2 * round(REACH / across) + 1), np.uint8))[0]
    return (np.cumsum(kept) - 1.0) * across
