"""Outlines that hold their own ink and keep clear of their neighbours'.

An outline is a band: a top edge and a bottom edge, each with one height a column. A band cannot cross itself, so
every outline is a simple polygon.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from handwriting.page import Point

MARGIN = 3  # working pixels of paper round the ink, to take in the soft edge of a stroke
TOLERANCE = 0.8  # working pixels that a simplified edge may stray; under half of MARGIN, so that no ink is lost


@dataclass
class Band:
    """Rows `top[i]` to `bottom[i]` of column `left + i`, in working pixels."""

    left: int
    top: NDArray[np.float32]
    bottom: NDArray[np.float32]


def band_round(own: NDArray[np.bool_], left: int, top: int, ink: NDArray[np.bool_], reach: int) -> Band:
    """The band round `own`, which lies at (left, top) in the page's `ink`. It bridges hollows under `reach` wide."""
    x, y, width, height = cv2.boundingRect(own.view(np.uint8))
    x0, y0 = max(left + x - MARGIN, 0), max(top + y - 2 * MARGIN, 0)
    window = ink[y0 : top + y + height + 2 * MARGIN, x0 : left + x + width + MARGIN]
    mine = np.zeros_like(window)
    mine[top + y - y0 :, left + x - x0 :][:height, :width] = own[y : y + height, x : x + width]
    inked = np.flatnonzero(mine.any(axis=0))
    columns = np.arange(mine.shape[1])
    first = np.interp(columns, inked, mine.argmax(axis=0)[inked]).astype(np.float32)
    last = np.interp(columns, inked, mine[::-1].argmax(axis=0)[inked]).astype(np.float32)
    others = window & ~mine
    upper = _edge(first, others, reach)
    lower = len(mine) - 1 - _edge(last, others[::-1], reach)
    return Band(x0, upper + y0, lower + y0)


def _edge(first: NDArray[np.float32], others: NDArray[np.bool_], reach: int) -> NDArray[np.float32]:
    raised = cv2.erode(first[None], np.ones((1, 2 * (reach // 2 + MARGIN) + 1), np.uint8))
    wanted = cv2.dilate(raised, np.ones((1, 2 * (reach // 2) + 1), np.uint8))[0] - MARGIN
    rows = np.arange(1, len(others) + 1, dtype=np.int16)[:, None]
    ceiling = (rows * (others & (rows <= first))).max(axis=0)
    return np.maximum(wanted, np.where(ceiling > 0, np.minimum(ceiling + 1, (ceiling + first) / 2), -MARGIN))


def polygon(band: Band, scale: float, width: int, height: int) -> list[Point]:
    """The band's corners in an image `scale` times the working size, clockwise from the top left."""
    xs = (band.left + np.arange(len(band.top)) + 0.5) * scale
    edges = []
    for edge in band.top, band.bottom + 1:
        points = np.stack([xs.clip(0, width - 1), (edge * scale).clip(0, height - 1)], axis=1).astype(np.int32)
        edges.append(cv2.approxPolyDP(points, TOLERANCE * scale, False)[:, 0].tolist())
    return [(x, y) for x, y in edges[0] + edges[1][::-1]]
