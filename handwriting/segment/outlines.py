"""Outlines that hold their own ink and keep clear of their neighbours'.

An outline is a band: a top edge and a bottom edge, each with one height a column. A band cannot cross itself, so
every outline is a simple polygon. All of a page's bands are worked out together, laid end to end.
"""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from handwriting.page import Frame, Point
from handwriting.segment.pixels import Pixels

MARGIN = 2  # working pixels of paper round the ink, to take in the soft edge of a stroke
TOLERANCE = 0.7  # working pixels that a simplified edge may stray
_TALL = 1 << 20  # more rows than any page has, so that a column and a row make one sortable number

Ints = NDArray[np.int32]


class Outliner:
    def __init__(
        self, everything: Sequence[Pixels], scale: tuple[float, float], frame: Frame, origin: ArrayLike = 0
    ) -> None:
        """A working pixel p lies at origin + scale * p in the frame."""
        self._origin = np.broadcast_to(origin, 2)
        places = [part.xs.astype(np.int64) * _TALL + part.ys for part in everything]
        self._ink = np.sort(np.concatenate([[-2 * MARGIN * _TALL, _TALL**2], *places]))
        self._scale, self._limit = scale, (frame.width - 1, frame.height - 1)

    def outlines(self, shapes: Sequence[Pixels], bridge: int) -> list[list[Point]]:
        """Each shape's outline in the frame, clockwise. Hollows that are under `bridge` pixels wide are bridged."""
        if not shapes:
            return []
        pad = bridge + 2 * MARGIN
        lefts = np.array([shape.xs.min() for shape in shapes]) - pad
        widths = np.array([shape.xs.max() for shape in shapes]) + pad + 1 - lefts
        starts = np.cumsum(widths) - widths
        columns = np.arange(widths.sum()) + np.repeat(lefts - starts, widths)
        at = np.concatenate([shape.xs + shift for shape, shift in zip(shapes, starts - lefts, strict=True)])
        rows = np.concatenate([shape.ys for shape in shapes]).astype(np.int64)
        first, last = np.full(len(columns), _TALL), np.full(len(columns), -1)
        np.minimum.at(first, at, rows)
        np.maximum.at(last, at, rows)
        for edge in first, last:  # beyond its ends a shape stays level, and does not lean towards the next
            edge[starts], edge[starts + widths - 1] = edge[starts + pad], edge[starts + widths - 1 - pad]
        inked = np.flatnonzero(last >= 0)
        first, last = (
            np.rint(np.interp(np.arange(len(columns)), inked, edge[inked])).astype(np.int64) for edge in (first, last)
        )
        above = self._ink[np.searchsorted(self._ink, columns * _TALL + first) - 1] - columns * _TALL
        below = self._ink[np.searchsorted(self._ink, columns * _TALL + last, "right")] - columns * _TALL
        top, bottom = _edge(first, above, bridge), 1 - _edge(-last, -below, bridge)
        lower = self.along(bottom, 1).clip(1)
        upper = np.minimum(self.along(top, 1), lower - 1)
        return self._polygons(self.along(columns + 0.5, 0), upper, lower, starts + pad - 1, widths - 2 * pad + 2)

    def in_frame(self, points: NDArray[np.float64]) -> NDArray[np.int32]:
        return np.column_stack([self.along(values, axis) for axis, values in enumerate(points.T)])

    def along(self, values: NDArray[np.floating], axis: int) -> NDArray[np.int32]:
        """Working columns, or with axis 1 rows, as the frame's."""
        placed = self._origin[axis] + np.asarray(values, float) * self._scale[axis]
        return np.asarray(placed.clip(0, self._limit[axis]), np.int32)

    def _polygons(
        self, xs: Ints, upper: Ints, lower: Ints, starts: NDArray[Any], widths: NDArray[Any]
    ) -> list[list[Point]]:
        """Each edge is simplified, unless the two would then touch."""
        stops, distinct = starts + widths, np.diff(xs, prepend=0) > 0
        distinct[starts] = True
        kept = np.flatnonzero(distinct)
        spans = kept.searchsorted(np.column_stack([starts, stops]))
        whole = [np.column_stack([xs.take(kept), edge.take(kept)]) for edge in (upper, lower)]
        tops, bottoms = (_simplified(edge, spans, TOLERANCE * self._scale[0]) for edge in whole)
        touching, outlines = _touching(tops, bottoms), []
        for index, (top, bottom) in enumerate(zip(tops, bottoms, strict=True)):
            if len(top) == 1:  # a speck in a coarse picture is under a pixel wide
                columns, left = slice(starts[index], stops[index]), max(int(top[0, 0]) - 1, 0)
                y0, y1 = int(upper[columns].min()), int(lower[columns].max())
                outlines.append([(left, y0), (left + 1, y0), (left + 1, y1), (left, y1)])
            else:
                top, bottom = [edge[slice(*spans[index])] for edge in whole] if index in touching else (top, bottom)
                outlines.append(list(zip(*np.concatenate([top, bottom[::-1]]).T.tolist(), strict=True)))
        return outlines


def _simplified(edge: Ints, spans: NDArray[np.intp], tolerance: float) -> list[Ints]:
    level = np.diff(edge[:, 1], prepend=-1, append=-1) == 0
    needed = ~(level[1:] & level[:-1])  # no point within a level stretch can be a corner
    needed[spans[:, 0]] = needed[spans[:, 1] - 1] = True
    points = edge.take(kept := np.flatnonzero(needed), axis=0)
    parts = (
        cv2.approxPolyDP(points[start:stop], tolerance, False) for start, stop in kept.searchsorted(spans).tolist()
    )
    return [np.asarray(part[:, 0], np.int32) for part in parts]


def _touching(tops: list[Ints], bottoms: list[Ints]) -> set[int]:
    """Which pairs of edges meet. If they do so anywhere, they do at a corner."""

    def end_to_end(edges: list[Ints]) -> tuple[NDArray[np.intp], Ints]:
        xs, ys = np.concatenate(edges).T
        return xs + _TALL * np.arange(len(edges)).repeat(list(map(len, edges))), ys

    top, bottom = end_to_end(tops), end_to_end(bottoms)
    corners = np.append(top[0], bottom[0])
    return set((corners[np.interp(corners, *top) >= np.interp(corners, *bottom)] // _TALL).tolist())


def _edge(own: NDArray[np.int64], others: NDArray[np.int64], bridge: int) -> NDArray[np.float32]:
    """The top edge over ink that starts at rows `own`, under other ink that ends at rows `others`."""
    raised = cv2.erode(own.astype(np.float32)[None], np.ones((1, 2 * (bridge // 2 + MARGIN) + 1), np.uint8))
    wanted = cv2.dilate(raised, np.ones((1, 2 * (bridge // 2) + 1), np.uint8))[0] - MARGIN
    allowed = np.minimum(others + 1 + MARGIN, (others + 1 + own) / 2)
    return np.maximum(wanted, allowed).astype(np.float32)
