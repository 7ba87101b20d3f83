"""Handwriting as a list of pixels at the working size."""

from dataclasses import dataclass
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
        xs, ys, pieces = (np.asarray(part, np.int32) for part in (xs, ys, pieces))
        return cls(xs, ys, pieces, np.ones(len(xs)), np.zeros(len(xs), np.intp))

    @classmethod
    def of(cls, mask: NDArray[Any]) -> Pixels:
        points = cv2.findNonZero(mask)
        xs, ys = np.zeros((2, 0), int) if points is None else np.asarray(points, np.int32).reshape(-1, 2).T
        return cls.at(xs, ys, cv2.connectedComponents(mask)[1][ys, xs])

    @classmethod
    def joined(cls, parts: list[Pixels]) -> Pixels:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def by_piece(self, *more: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any], NDArray[np.intp], NDArray[np.intp]]:
        """For each piece in order: the least and the greatest of x, y and `more`, its first pixel, and its size."""
        order = self.pieces.argsort(kind="stable")
        starts = np.flatnonzero(np.diff(self.pieces[order], prepend=-1))
        table = np.column_stack([self.xs, self.ys, *more])[order]
        low, high = np.minimum.reduceat(table, starts), np.maximum.reduceat(table, starts)
        return low, high, order[starts], np.diff(starts, append=len(self))

    def __len__(self) -> int:
        return len(self.xs)

    def __getitem__(self, chosen: NDArray[Any]) -> Pixels:
        return Pixels(*(values[chosen] for values in vars(self).values()))
