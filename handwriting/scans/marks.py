"""Find what may be registration marks: solid dark squares with clear paper round them."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from handwriting.scans.resample import Grey, Points, evenly_lit, project, reduced

WORKING_SIDE = 18  # pixels along a mark while it is looked for: its centre is then known to 0.05 mm
DARK = 185  # of 255, on evenly lit paper: faded toner is darker than this
SIDE_RANGE = (0.4, 2.5)  # times the expected side: the far and near ends of a photograph taken at an angle
STROKE = 0.275  # of a side: what is thinner, such as a pen stroke across a mark, is wiped first
SOLID = 0.7  # share of its bounding rectangle that a mark fills, though sheared and blurred
OBLONG = 1.7  # the most that a camera's angle stretches a square
CLEARANCE = 0.45  # of a side: the margin that must be clear. The eye of a QR code has its ring within it
CLUTTER = 0.35  # ink allowed in that margin, as a share of the mark's own: a pen stroke or a scanner's streak


def find_marks(grey: Grey, side: float) -> tuple[Points, NDArray[np.float64]]:
    """The centres and sides, in pixels, of the squares that are about `side` pixels across."""
    small, back = reduced(grey, WORKING_SIDE / side)
    side /= back[0, 0]
    ink = (evenly_lit(small) < DARK).view(np.uint8)
    thinnest = int(side * STROKE / 2) * 2 + 1  # odd, so that the opening moves nothing
    solid = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((thinnest, thinnest), np.uint8))
    centres, sizes = [], []
    for outline in cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        moments, (_, sides, _) = cv2.moments(outline), cv2.minAreaRect(outline)
        area = moments["m00"]
        sized = SIDE_RANGE[0] <= (math.sqrt(area) + 1) / side <= SIDE_RANGE[1]
        if area and sized and area >= SOLID * math.prod(sides) and max(sides) <= OBLONG * min(sides):
            left, top, width, height = cv2.boundingRect(outline)
            margin = round(CLEARANCE * math.sqrt(area))
            near = ink[max(top - margin, 0) : top + height + margin, max(left - margin, 0) : left + width + margin]
            own = area + cv2.arcLength(outline, True) / 2  # the outline runs through the middle of the edge's pixels
            if SOLID * own <= np.count_nonzero(near) <= (1 + CLUTTER) * own:
                centres.append((moments["m10"] / area + 0.5, moments["m01"] / area + 0.5))
                sizes.append(math.sqrt(area) + 1)
    return project(back, np.reshape(centres, (-1, 2))), np.array(sizes) * back[0, 0]
