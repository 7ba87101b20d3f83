"""Tell ink from paper."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

Area = tuple[int, int, int, int]
WORKING_SIDE = 1750


def find_ink(grey: NDArray[np.uint8], areas: Sequence[Area] | None) -> tuple[NDArray[np.uint8], float]:
    scale = max(1.0, max(grey.shape) / WORKING_SIDE)
    small = cv2.resize(grey, None, fx=1 / scale, fy=1 / scale, interpolation=cv2.INTER_AREA)
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((21, 21), np.uint8))
    dark = 255 - cv2.divide(small, paper, scale=255)
    level, _ = cv2.threshold(dark, 0, 1, cv2.THRESH_OTSU)
    mask = (dark > max(level, 30)).astype(np.uint8)
    mask[cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((1, 121), np.uint8)) > 0] = 0
    if areas is not None:
        inside = np.zeros_like(mask)
        for area in areas:
            left, top, right, bottom = (max(0, round(side / scale)) for side in area)
            inside[top:bottom, left:right] = 1
        mask &= inside
    return mask, scale
