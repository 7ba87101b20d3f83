"""Shrinking and projecting pictures. In coordinates here, pixel (0, 0) spans 0 to 1, so that scaling is a product."""

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Grey = NDArray[np.uint8]
Matrix = NDArray[np.float64]  # 3 by 3, on columns (x, y, 1)
Points = NDArray[np.float64]  # n by 2

_PAPER_SIDE = 440  # pixels along the picture when its light is measured: about 1.5 a millimetre
_NEARLY = 0.9  # above this scale, interpolating gives what averaging would, in a fifth of the time
_DIMMEST = 64  # of 255: brightening what is darker than this would make ink of a sensor's noise
_LARGEST_INK = 15  # of those pixels: a dark patch wider than 10 mm is a shadow or the desk


def scaling(x: float, y: float) -> Matrix:
    return np.diag([x, y, 1.0])


def shifting(x: float, y: float) -> Matrix:
    return np.array([[1.0, 0, x], [0, 1, y], [0, 0, 1]])


def corners(width: float, height: float) -> Points:
    """Clockwise from the top left."""
    return np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float64)


def project(matrix: Matrix, points: ArrayLike) -> Points:
    mapped = np.asarray(points, np.float64) @ matrix[:, :2].T + matrix[:, 2]
    return mapped[..., :2] / mapped[..., 2:]


def halved(grey: Grey) -> Grey:
    """Without an odd last row or column, since OpenCV averages many times faster when it halves exactly."""
    rows, columns = len(grey) // 2, grey.shape[1] // 2
    return np.asarray(cv2.resize(grey[: 2 * rows, : 2 * columns], (columns, rows), interpolation=cv2.INTER_AREA))


def reduced(grey: Grey, scale: float) -> tuple[Grey, Matrix]:
    """The picture at `scale` (never enlarged), and the matrix from its new coordinates back to its old ones."""
    height, width = grey.shape
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    if scale >= 1:
        return grey, np.eye(3)
    small, step = grey, 1
    while small.shape[1] >= 2 * size[0] and small.shape[0] >= 2 * size[1]:
        small, step = halved(small), 2 * step
    back = scaling(step * small.shape[1] / size[0], step * small.shape[0] / size[1])
    how = cv2.INTER_LINEAR if size[0] > _NEARLY * small.shape[1] else cv2.INTER_AREA
    return np.asarray(cv2.resize(small, size, interpolation=how)), back


def warped(grey: Grey, matrix: Matrix, size: tuple[int, int], outside: int = 255) -> Grey:
    """The picture moved by `matrix` into a frame of `size`, as (width, height)."""
    between_centres = shifting(-0.5, -0.5) @ matrix @ shifting(0.5, 0.5)  # OpenCV puts a pixel's centre at 0
    return np.asarray(cv2.warpPerspective(grey, between_centres, size, borderValue=(outside,)))


def evenly_lit(grey: Grey) -> Grey:
    """The picture divided by the brightness of its paper, so that paper is white in a shadow too."""
    small, _ = reduced(grey, _PAPER_SIDE / max(grey.shape))
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((_LARGEST_INK, _LARGEST_INK), np.uint8))
    paper = cv2.resize(paper, grey.shape[::-1])
    return ~np.asarray(cv2.divide(cv2.subtract(paper, grey), np.maximum(paper, _DIMMEST), scale=255), np.uint8)
