"""Digital ink as a picture, so that it can be shown, cropped and exported as a scan is."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from handwriting.ink.strokes import DigitalInk, Stroke

SIDES = (600, 4000)  # pixels: the least and the most for the longer side
STROKE_HEIGHT = 40  # pixels, for a tall stroke
MARGIN = 60  # pixels
PEN = 4  # pixels


def framed(ink: DigitalInk) -> tuple[DigitalInk, tuple[int, int]]:
    """What touched the page, moved and scaled to the pixels of its picture, and that picture's size."""
    strokes = [stroke for stroke in ink.strokes if stroke.touching and len(stroke.values)]
    points = np.concatenate([stroke.points for stroke in strokes] or [np.zeros((1, 2))])
    extent = np.ptp(points, axis=0) + 1e-9
    tall = np.percentile([np.ptp(stroke.points[:, 1]) for stroke in strokes] or [np.float64(0)], 80) + 1e-9
    scale = np.clip(STROKE_HEIGHT / tall, SIDES[0] / extent.max(), SIDES[1] / extent.max())
    origin = points.min(axis=0)

    def moved(stroke: Stroke) -> Stroke:
        return replace(stroke, values=np.hstack([(stroke.points - origin) * scale + MARGIN, stroke.values[:, 2:]]))

    width, height = (extent * scale + 2 * MARGIN).astype(int).tolist()
    return DigitalInk(list(map(moved, strokes))), (width, height)


def drawn(ink: DigitalInk) -> NDArray[np.uint8]:
    ink, (width, height) = framed(ink)
    grey = np.full((height, width), 255, np.uint8)
    paths = [np.rint(np.vstack([stroke.points[:1], stroke.points]) * 8).astype(np.int32) for stroke in ink.strokes]
    cv2.polylines(grey, paths, False, (0,), PEN - 1, cv2.LINE_AA, 3)
    return grey
