"""Simulated pages with known truth."""

import cv2
import numpy as np

from handwriting.simulate.sheet import fill_sheet
from tests.support.paper import sheet


def simulated(text, *, seed=2, lined=False, dpi=200):
    """The writing area alone, and the number of the token on each of its pixels."""
    page = sheet(text, lined=lined)
    filled, box = fill_sheet(page, seed=seed, dpi=dpi), page.layout.areas[0].box
    rows = slice(int(box.top * dpi / 25.4), int(box.bottom * dpi / 25.4))
    return filled.grey[rows], filled.truth[rows]


def inside(outline, shape):
    return cv2.fillPoly(np.zeros(shape, np.uint8), [np.array(outline, np.int32)], 1) > 0


def placed(page, truth):
    """The share of tokens whose outline and true ink have 90% of their joint ink in common."""
    right = 0
    for word in page.words:
        if word.token:
            own, found = truth == int(word.token[1:]), inside(word.outline, truth.shape) & (truth > 0)
            right += (own & found).sum() >= 0.9 * (own | found).sum()
    return right / truth.max()
