"""The path that a pen would take through a font's letter: the middle of its strokes."""

from dataclasses import dataclass
from functools import cache
from math import comb

import cv2
import numpy as np
from numpy.typing import NDArray

from handwriting.text.fonts import Font

Stroke = NDArray[np.float32]  # points as rows of x and y, with y down
Placed = tuple[int, float, float]  # a glyph's id, and its place in ems with y up

PIXELS = 72  # to the em, while a letter is thinned: loops are still open
SPACING = 2  # pixels between the points of a stroke
LOOSE = 0.3  # ems: a piece that is smaller than this, and not the largest, is a dot or a mark
LAXITIES = (1, 3, 7)  # rounds of smoothing, from a careful hand to one that flattens teeth and closes loops

_BEZIER = np.array([[(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3] for t in np.linspace(0.2, 1, 5)])
_NEIGHBOURS = np.array([[128, 1, 2], [64, 0, 4], [32, 16, 8]], np.float32)  # one bit each, clockwise from the top


@dataclass(frozen=True)
class Skeleton:
    """Lengths are in ems. A stroke goes out along each branch and back, so one stroke covers a whole piece."""

    body: list[Stroke]
    loose: list[Stroke]
    knot: Stroke | None  # the thickest point of a letter with no loop, where a broad nib has filled one in


@cache
def skeleton(font: Font, glyphs: tuple[Placed, ...], laxity: int) -> Skeleton:
    pieces, knot = _pieces(font, glyphs)
    largest = max((size for size, _ in pieces), default=0)
    body: list[Stroke] = []
    loose: list[Stroke] = []
    for size, strokes in pieces:
        (body if size == largest or size > LOOSE else loose).extend(_smoothed(path, laxity) for path in strokes)
    return Skeleton(body, loose, knot)


@cache
def _pieces(font: Font, glyphs: tuple[Placed, ...]) -> tuple[list[tuple[float, list[Stroke]]], Stroke | None]:
    """Each connected piece's size and strokes, and the letter's knot."""
    contours = [
        (contour + np.array((x, y))) * (PIXELS, -PIXELS) for id_, x, y in glyphs for contour in _flat(font, id_)
    ]
    if not contours:
        return [], None
    origin = np.floor(np.concatenate(contours).min(axis=0)) - 2
    width, height = (np.concatenate(contours).max(axis=0) - origin + 3).astype(int)
    winding = np.zeros((height, width), np.int8)
    for contour in contours:
        points = np.rint((contour - origin) * 16).astype(np.int32)
        filled = cv2.fillPoly(np.zeros(winding.shape, np.uint8), [points], (255,), cv2.LINE_AA, 4) > 127
        winding += filled * np.int8(np.sign(cv2.contourArea(points, oriented=True)))
    ink = (winding != 0).astype(np.uint8)
    count, labels, stats, centres = cv2.connectedComponentsWithStats(ink)
    thin = _thinned(ink)
    pieces = []
    for label in range(1, count):
        paths = cv2.findContours(thin * (labels == label), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        strokes = [path[:: SPACING if len(path) > 8 else 1, 0] for path in paths] or [centres[label][None]]
        size = float(stats[label, 2:4].max() / PIXELS)
        pieces.append((size, [((stroke + origin) / PIXELS).astype(np.float32) for stroke in strokes]))
    if len(cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]) >= count or count == 1:
        return pieces, None
    body = (labels == stats[1:, cv2.CC_STAT_AREA].argmax() + 1).view(np.uint8)
    thickest = cv2.minMaxLoc(cv2.distanceTransform(body, cv2.DIST_L2, 3))[3]
    return pieces, ((thickest + origin) / PIXELS).astype(np.float32)


@cache
def _flat(font: Font, glyph: int) -> list[NDArray[np.float64]]:
    contours: list[list[NDArray[np.float64]]] = []
    for verb, values in font.outline(glyph):
        points = np.reshape(values, (-1, 2))
        if verb == "move":
            contours.append([points])
        elif verb == "line":
            contours[-1].append(points)
        elif verb == "curve":
            contours[-1].append(_BEZIER @ np.vstack([contours[-1][-1][-1], points]))
    return [np.concatenate(contour) for contour in contours if len(contour) > 1]


def _thinned(ink: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Zhang and Suen's thinning."""
    ink = ink.copy()
    while True:
        before = np.count_nonzero(ink)
        for removable in _removable():
            ink[removable[np.asarray(cv2.filter2D(ink, -1, _NEIGHBOURS, borderType=cv2.BORDER_CONSTANT), np.uint8)]] = 0
        if np.count_nonzero(ink) == before:
            return ink


@cache
def _removable() -> list[NDArray[np.bool_]]:
    """For each of the two half-steps, the neighbourhoods whose middle pixel may go."""
    ring = np.arange(256)[:, None] >> np.arange(8) & 1
    simple = (ring.sum(1) >= 3) & (ring.sum(1) <= 6) & ((np.roll(ring, -1, 1) > ring).sum(1) == 1)
    north, east, south, west = ring[:, ::2].T
    return [simple & (east * south * (north | west) == 0), simple & (north * west * (east | south) == 0)]


def _smoothed(path: Stroke, rounds: int) -> Stroke:
    """The path closed, with each point moved towards its neighbours."""
    steps = np.arange(-rounds, rounds + 1)
    weights = np.array([comb(2 * rounds, rounds + step) / 4**rounds for step in steps], np.float32)
    return weights @ path[(np.arange(len(path) + 1)[:, None] + steps) % len(path)]
