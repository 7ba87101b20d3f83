"""Give each pixel of ink to a line."""

import cv2
import numpy as np
from numpy.typing import NDArray

from handwriting.segment.reading import LineInk


def find_lines(mask: NDArray[np.uint8]) -> list[LineInk]:
    count, pieces, stats, _ = cv2.connectedComponentsWithStats(mask)
    heights = np.repeat(stats[1:, 3], np.minimum(stats[1:, 4] // 20, 20))
    if not len(heights):
        return []
    size = float(np.median(heights))
    step = size / 8
    small = cv2.resize(mask.astype(np.float32), None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
    heat = cv2.GaussianBlur(small, (0, 0), sigmaX=20, sigmaY=2.5)
    ridge = (heat >= cv2.dilate(heat, np.ones((7, 1), np.uint8))) & (heat > 0.2 * np.percentile(heat[heat > 1e-3], 95))
    _, ridges, spans, middles = cv2.connectedComponentsWithStats(
        cv2.dilate(ridge.astype(np.uint8), np.ones((3, 9), np.uint8))
    )
    kept = [n for n in np.argsort(middles[:, 1]) if n and spans[n, 2] > 45]
    if not kept:
        return []
    ys, xs = np.nonzero(mask)
    distances = []
    for n in kept:
        rows, columns = np.nonzero(((ridges == n) & ridge).T)[::-1]
        rows, columns = (rows + 0.5) * step, (columns + 0.5) * step
        distances.append(abs(ys - np.interp(xs, columns, rows)) + 0.3 * abs(xs - xs.clip(columns[0], columns[-1])))
    votes = np.zeros((count, len(kept)))
    np.add.at(votes, (pieces[ys, xs], np.argmin(distances, axis=0)), 1)
    owner = votes.argmax(axis=1)[pieces[ys, xs]]
    lines = []
    for n in np.unique(owner):
        y, x = ys[owner == n], xs[owner == n]
        ink = np.zeros((np.ptp(y) + 1, np.ptp(x) + 1), bool)
        ink[y - y.min(), x - x.min()] = True
        lines.append(LineInk(ink, int(x.min()), int(y.min())))
    return lines
