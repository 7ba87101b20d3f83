"""A page's writing as the editor handles it: pixels that can be picked by an outline, and outlined again.

For digital ink each pixel also knows its point, so that what is picked becomes ranges of strokes.
"""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from handwriting.ink.strokes import DigitalInk
from handwriting.page import Frame, Placed, Point, StrokeRange
from handwriting.segment.outlines import Outliner
from handwriting.segment.paper import LETTER_HEIGHT
from handwriting.segment.pixels import Pixels

Mask = NDArray[np.bool_]  # for each pixel of the surface

REACH = 1.0  # letter heights from ink within which a click means that ink


@dataclass
class Surface:
    xs: NDArray[np.int32]  # in working pixels, sorted by row and then by column
    ys: NDArray[np.int32]
    pieces: NDArray[np.int32]  # joined pixels, or strokes, have one number
    scale: tuple[float, float]  # units of the frame to a working pixel
    points: NDArray[np.int32] | None = None  # for ink: the place in its stroke of each pixel's point
    strokes: Sequence[str] = ()  # for ink: their ids, by piece

    @classmethod
    def of_scan(cls, pixels: Pixels, scale: tuple[float, float]) -> Surface:
        order = np.lexsort((pixels.xs, pixels.ys))
        return cls(pixels.xs[order], pixels.ys[order], pixels.pieces[order], scale)

    @classmethod
    def of_ink(cls, ink: DigitalInk, scale: float) -> Surface:
        """`ink` is in the frame's units. Where strokes cross, each has a pixel of its own."""
        rows = []
        for number, stroke in enumerate(ink.strokes):
            points = stroke.points / scale
            along = np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum()) + 1e-6 * np.arange(len(points))
            steps = np.append(along, np.arange(0, along[-1], max(0.7, along[-1] / 2000)))
            places = np.column_stack(
                [np.interp(steps, along, axis) for axis in points.T]
                + [np.interp(steps, along, range(len(along))) + 0.5]
            )
            pen = places[:, None] + [(-0.5, -0.5, 0), (0.5, -0.5, 0), (-0.5, 0.5, 0), (0.5, 0.5, 0)]
            whole = pen.reshape(-1, 3).astype(np.int32)
            kept = np.union1d(np.unique(whole[:, :2], axis=0, return_index=True)[1], 4 * np.arange(len(points)))
            rows.append(np.column_stack([whole[kept], np.full(len(kept), number, np.int32)]))
        table = np.concatenate(rows)
        xs, ys, points, pieces = table[np.lexsort((table[:, 0], table[:, 1]))].T
        return cls(xs, ys, pieces, (scale, scale), points, [stroke.id for stroke in ink.strokes])

    @classmethod
    def from_bytes(cls, data: bytes) -> Surface:
        saved = np.load(io.BytesIO(data))
        xs, ys, pieces = saved["steps"].cumsum(axis=1, dtype=np.int32)
        return cls(xs, ys, pieces, tuple(saved["scale"].tolist()), saved.get("points"), saved["strokes"].tolist())

    def to_bytes(self) -> bytes:
        steps = np.diff([self.xs, self.ys, self.pieces], prepend=0).astype(np.int32)
        more: Any = {} if self.points is None else {"points": self.points}
        np.savez_compressed(
            file := io.BytesIO(), steps=steps, scale=self.scale, strokes=np.array(self.strokes, str), **more
        )
        return file.getvalue()

    @cached_property
    def across(self) -> NDArray[np.float64]:
        """Each pixel's x in the frame."""
        return (self.xs.astype(np.float64) + 0.5) * self.scale[0]

    def nothing(self) -> Mask:
        return np.zeros(len(self.xs), bool)

    def inside(self, outline: Sequence[Point]) -> Mask:
        mask = self.nothing()
        if len(outline) < 3 or not len(mask):
            return mask
        corners = (np.array(outline) + 0.5) / self.scale - 0.5
        left, top = np.floor(corners.min(axis=0)).astype(int).clip(0).tolist()
        right, bottom = np.minimum(np.ceil(corners.max(axis=0)).astype(int), self._last).tolist()
        if right < left or bottom < top:
            return mask
        canvas = np.zeros((bottom - top + 1, right - left + 1), np.uint8)
        cv2.fillPoly(canvas, [np.rint((corners - (left, top)) * 16).astype(np.int32)], (1,), shift=4)
        near = np.arange(*np.searchsorted(self.ys, [top, bottom + 1]))
        near = near[(self.xs[near] >= left) & (self.xs[near] <= right)]
        mask[near] = canvas[self.ys[near] - top, self.xs[near] - left]
        return mask

    def held_by(self, placed: Placed) -> Mask:
        if self.points is None:
            return self.inside(placed.outline)
        mask = self.nothing()
        for part in placed.strokes:
            own = self._by_stroke.get(part.stroke, np.zeros(0, int))
            mask[own] |= (self.points[own] >= part.start) & (self.points[own] < (part.stop or np.inf))
        return mask

    def piece_at(self, point: Point) -> Mask:
        """The nearest piece, if one is near."""
        apart = np.hypot(self.xs - point[0] / self.scale[0], self.ys - point[1] / self.scale[1])
        return (
            self.pieces == self.pieces[apart.argmin()]
            if len(apart) and apart.min() < REACH * LETTER_HEIGHT
            else self.nothing()
        )

    def pixels(self, mask: Mask) -> Pixels:
        """Each remembers its place in the surface, as its `rivals`."""
        chosen = np.flatnonzero(mask)
        return Pixels(self.xs[chosen], self.ys[chosen], self.pieces[chosen], np.ones(len(chosen)), chosen)

    def mask_of(self, pixels: Pixels) -> Mask:
        mask = self.nothing()
        mask[pixels.rivals] = True
        return mask

    def outliner(self, frame: Frame) -> Outliner:
        return Outliner([Pixels.at(self.xs, self.ys, self.pieces)], self.scale, frame)

    def ranges(self, mask: Mask) -> list[StrokeRange]:
        """In the order of writing. None for a scan."""
        if self.points is None:
            return []
        parts = []
        for piece in np.unique(self.pieces[mask]).tolist():
            own = self._by_stroke[self.strokes[piece]]
            held = np.bincount(self.points[own], mask[own] - 0.5) > 0
            edges = np.flatnonzero(np.diff(held, prepend=False, append=False)).reshape(-1, 2).tolist()
            parts += [
                StrokeRange(self.strokes[piece], start, None if stop == len(held) else stop) for start, stop in edges
            ]
        return parts

    def picture(self, mask: Mask) -> tuple[NDArray[np.uint8], tuple[int, int]]:
        """1 on this ink, and the working pixel at the picture's top left."""
        xs, ys = self.xs[mask], self.ys[mask]
        picture = np.zeros((np.ptp(ys) + 1, np.ptp(xs) + 1), np.uint8)
        picture[ys - ys.min(), xs - xs.min()] = 1
        return picture, (int(xs.min()), int(ys.min()))

    @cached_property
    def _last(self) -> tuple[int, int]:
        return int(self.xs.max()), int(self.ys.max())

    @cached_property
    def _by_stroke(self) -> dict[str, NDArray[np.intp]]:
        order = self.pieces.argsort(kind="stable")
        return dict(zip(self.strokes, np.split(order, np.flatnonzero(np.diff(self.pieces[order])) + 1), strict=True))
