"""Handwriting as a list of pixels at the working size."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray


@dataclass
class Pixels:
    xs: NDArray[np.int32]
    ys: NDArray[np.int32]
    pieces: NDArray[np.int32]  # pixels with the same number are joined, or are one stroke of digital ink
    sure: NDArray[np.float64]  # the chance that each is in the right line
    rivals: NDArray[np.intp]  # the line that it is in if not; while it is sure, whatever a caller wants to know it by

    @classmethod
    def at(cls, xs: NDArray[Any], ys: NDArray[Any], pieces: NDArray[Any]) -> Pixels:
        xs, ys, pieces = (np.ascontiguousarray(part, np.int32) for part in (xs, ys, pieces))
        return cls(xs, ys, pieces, np.ones(len(xs)), np.zeros(len(xs), np.intp))

    @classmethod
    def of(cls, mask: NDArray[Any]) -> Pixels:
        places = np.flatnonzero(mask > 0)
        ys = places // mask.shape[1]
        return cls.at(places - ys * mask.shape[1], ys, cv2.connectedComponents(mask)[1].take(places))

    @classmethod
    def joined(cls, parts: list[Pixels]) -> Pixels:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def by_piece(self, *more: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any], NDArray[np.intp], NDArray[np.intp]]:
        """For each piece in order: the least and the greatest of x, y and `more`, its first pixel, and its size."""
        order = _in_order(self.pieces)
        starts = np.flatnonzero(np.diff(self.pieces.take(order), prepend=-1))
        columns = [column.take(order) for column in (self.xs, self.ys, *more)]
        low, high = (
            np.column_stack([end.reduceat(own, starts) for own in columns]) for end in (np.minimum, np.maximum)
        )
        return low, high, order[starts], np.diff(starts, append=len(self))

    def shared_out(self, owners: NDArray[np.intp], count: int) -> list[Pixels]:
        """The pixels of each owner below `count`."""
        ordered, stops = self[_in_order(owners)], np.bincount(owners, minlength=count).cumsum()[:count]
        return [ordered[start:stop] for start, stop in pairwise([0, *stops.tolist()])]

    def __len__(self) -> int:
        return len(self.xs)

    def __getitem__(self, chosen: NDArray[Any] | slice) -> Pixels:
        return Pixels(self.xs[chosen], self.ys[chosen], self.pieces[chosen], self.sure[chosen], self.rivals[chosen])


def ranked(numbers: NDArray[Any]) -> NDArray[np.intp]:
    """The same order, counted from 0 with none left out. For numbers that are too small to be worth sorting."""
    return np.asarray(np.cumsum(np.bincount(numbers) > 0).take(numbers) - 1)


def _in_order(numbers: NDArray[Any]) -> NDArray[np.intp]:
    """NumPy sorts narrow integers by radix, which is several times quicker."""
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0))).argsort(stable=True)
