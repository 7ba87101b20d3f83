"""Tell handwriting from paper, rulings and the desk, and bring it to one size whatever the scan's resolution."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from handwriting.scans.resample import Grey, evenly_lit, halved
from handwriting.segment import maps
from handwriting.segment.model import Floats, page_maps
from handwriting.segment.pixels import Pixels, ranked
from handwriting.segment.strips import LineInk
from handwriting.segment.tangles import DETAIL

Area = tuple[int, int, int, int]  # left, top, right, bottom

LETTER_HEIGHT = maps.LETTER_HEIGHT * DETAIL  # working pixels
CELL = maps.CELL * DETAIL  # working pixels
USUAL_SIZE = 1 / 50  # a letter's height over the page's longer side: the first guess
MOST_PIXELS = 2_000_000  # of the network's picture: A4 with letters 2.3 mm high
SAMPLE = (128, 192)  # the network's pixels, in the piece of the page that the writing's size is measured on
SIZE_TOLERANCE = 0.35  # of the size's logarithm: the network was taught this much
FAINTEST_PEN = 40  # of 255: fainter than this is the grain of the paper, or its other side
BLACK = 32  # of 255: a picture that is nowhere lighter shows only a sensor's noise
INK = (0.25, 0.48)  # of the pen's darkness: what is fainter is never ink, and what is darker always is
WRITING = -1.0  # the logit above which ink is kept: a piece of ruling costs less than a lost stroke
UNRULED = 0.97  # the share of a page's strokes that is writing, if its paper has no rulings
MOSTLY = 0.6  # of a piece
RULING = round(4 * LETTER_HEIGHT) + 1  # working pixels: no letter runs straight for so long
ON_RULINGS = 0.9  # of a piece that is no more than their corner
CLOSE = 2.0  # letter heights between two lines
CROWDED = 0.15  # a page's crowding
RIM = 5  # working pixels: a piece that keeps this close to the picture's side is the scanner's edge
EDGE = (round(3 * LETTER_HEIGHT), round(2 * LETTER_HEIGHT))  # working pixels: its least length, and its greatest width
LETTER = 0.04  # square letter heights of ink in the smallest letter
STRAYING = (0.9, 3.0)  # letter heights from a letter at which a speck, and a piece of almost that size, are dirt


@dataclass
class Ink:
    pixels: Pixels  # of handwriting, at the working size
    maps: Floats
    scale: tuple[float, float]  # the scan's pixels to a working pixel, across and down
    crowding: float  # the share of the lines' length along which they are CLOSE


def find_ink(grey: Grey, areas: Sequence[Area] | None = None, letter_height: float | None = None) -> Ink:
    """`letter_height` is a first guess, in the scan's pixels."""
    page = _Page(grey, areas)
    height = letter_height or max(grey.shape) * USUAL_SIZE
    smallest = max((grey.size / MOST_PIXELS) ** 0.5, 0.5) * maps.LETTER_HEIGHT
    height = max(height, smallest)
    for _ in range(3):
        picture = page.picture(height)
        error = _size_error(page_maps(_busiest(picture)))
        height = max(height * np.exp(error), smallest)
        if abs(error) < SIZE_TOLERANCE:
            break
    for last in (False, False, True):
        dark = page.darkness(height, DETAIL)
        picture = _for_network(dark, pen := _pen(dark), DETAIL)
        found = page_maps(picture)
        error = _size_error(found)
        if last or abs(error) < SIZE_TOLERANCE or (error < 0 and height == smallest):
            break
        height = max(height * np.exp(error), smallest)
    # A second look, with the picture moved against the network's grid, evens out its whims.
    if (crowding := _crowding(found)) > CROWDED:
        moved = page_maps(np.pad(picture, ((maps.CELL, maps.GRID), (2 * maps.CELL, maps.GRID))))
        found = (found + moved[:, 1 : 1 + found.shape[1], 2 : 2 + found.shape[2]]) / np.float32(2)
    writing = np.empty(np.multiply(found.shape[1:], maps.CELL), np.uint8)
    for (row, column), logits in zip(np.ndindex(maps.CELL, maps.CELL), found[maps.WRITING], strict=True):
        writing[row :: maps.CELL, column :: maps.CELL] = logits > WRITING
    writing = np.asarray(cv2.resize(writing, None, fx=DETAIL, fy=DETAIL, interpolation=cv2.INTER_NEAREST))
    pixels = _written(_without_edges(_strokes(dark, pen)), writing[: dark.shape[0], : dark.shape[1]])
    scale = grey.shape[1] / dark.shape[1], grey.shape[0] / dark.shape[0]
    return Ink(_without_dirt(pixels, dark.shape), found, scale, crowding)


def line_ink(grey: Grey) -> LineInk | None:
    """The writing in a picture of one line."""
    pixels = find_ink(grey, letter_height=min(len(grey), grey.shape[1] / 12) / 2.5).pixels
    return LineInk(pixels) if pixels else None


def _crowding(found: Floats) -> float:
    centres = found[maps.CENTRE] > -1
    columns, rows = np.nonzero((centres[1:] & ~centres[:-1]).T)
    close = (np.diff(columns) == 0) & (np.diff(rows) * maps.CELL < CLOSE * maps.LETTER_HEIGHT)
    return float(close.sum() / max(len(close), 1))


def _strokes(dark: Grey, pen: float) -> NDArray[np.uint8]:
    """A stroke is cut at half its own darkness, so that a hairline stays whole and heavy strokes stay apart."""
    least, most = (int(share * pen) for share in INK)
    half = (np.asarray(cv2.dilate(dark, np.ones((5, 5), np.uint8)), np.uint8) >> 1).clip(least, most)
    return np.asarray(dark > half).view(np.uint8)


def _without_edges(strokes: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A scanner's dark edge runs down the side of the picture for longer than any letter does."""
    for side in strokes, strokes[:, ::-1]:
        long = cv2.morphologyEx(side[:, :1].copy(), cv2.MORPH_OPEN, np.ones((EDGE[0], 1), np.uint8))
        band = side[:, : EDGE[1]]
        band[np.logical_and.accumulate((band > 0) & (long > 0), axis=1)] = 0
    return strokes


def _written(strokes: NDArray[np.uint8], writing: NDArray[np.uint8]) -> Pixels:
    """A long, flat join looks like a ruling. So on paper that has none, a piece that is mostly writing is so wholly."""
    mask = strokes & writing
    if cv2.countNonZero(mask) > UNRULED * cv2.countNonZero(strokes):
        pixels = Pixels.of(strokes)
        written = mask.take(pixels.ys * mask.shape[1] + pixels.xs) > 0
        sizes = np.bincount(pixels.pieces)
        whole = (np.bincount(pixels.pieces[~written], minlength=len(sizes)) < (1 - MOSTLY) * sizes).take(pixels.pieces)
        if len(parts := np.flatnonzero(written & ~whole)):  # what is left of a piece may have fallen apart
            pixels.pieces[parts] = len(sizes) + _pieces_at(pixels.xs[parts], pixels.ys[parts])
        return pixels[written | whole]
    return Pixels.of(_without_corners(mask, strokes))


def _pieces_at(xs: NDArray[np.int32], ys: NDArray[np.int32]) -> NDArray[np.int32]:
    """For a few pixels, so they are drawn with all but one of the empty rows and columns between them left out."""
    columns, rows = (ranked(np.append(places, places + 1))[: len(places)] for places in (xs, ys))
    mask = np.zeros((rows.max() + 1, columns.max() + 1), np.uint8)
    mask[rows, columns] = 1
    return np.asarray(cv2.connectedComponents(mask)[1][rows, columns], np.int32)


def _without_corners(mask: NDArray[np.uint8], strokes: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Where rulings meet they look like a letter, but all of it lies on long, straight strokes."""
    thick = cv2.dilate(strokes, np.ones((3, 3), np.uint8))  # since a ruling may lean

    def straight(shape: tuple[int, int]) -> NDArray[np.uint8]:
        kernel = np.ones(shape, np.uint8)
        return np.asarray(cv2.morphologyEx(thick, cv2.MORPH_OPEN, kernel, borderValue=(0,)), np.uint8)

    if ((upright := straight((RULING, 1))) & mask).any():
        pixels, level = Pixels.of(mask), straight((1, RULING))
        at, sizes = (pixels.ys, pixels.xs), np.bincount(pixels.pieces)
        ruled = np.bincount(pixels.pieces, upright[at] | level[at]) > ON_RULINGS * sizes
        mask[at] = ~(ruled & (np.bincount(pixels.pieces, upright[at]) > 0))[pixels.pieces]
    return mask


def _without_dirt(pixels: Pixels, size: tuple[int, ...]) -> Pixels:
    """The smaller a piece is, the nearer it must be to a letter, or to as much ink in the crumbs of a faint stroke."""
    shape = size[0] // CELL + 1, size[1] // CELL + 1
    cells = pixels.ys // CELL * shape[1] + pixels.xs // CELL
    ink = np.bincount(cells, minlength=shape[0] * shape[1]).astype(np.uint8).reshape(shape)
    around = cv2.boxFilter(ink, cv2.CV_16U, (7, 7), normalize=False, borderType=cv2.BORDER_CONSTANT)
    paper = ((around < math.ceil(LETTER * LETTER_HEIGHT**2)) | (ink == 0)).view(np.uint8)
    distances = cv2.distanceTransform(paper, cv2.DIST_L2, 3).take(cells) * (CELL / LETTER_HEIGHT)
    sizes = np.bincount(pixels.pieces)
    on_rim = np.bincount(pixels.pieces[(pixels.xs < RIM) | (pixels.xs >= size[1] - RIM)], minlength=len(sizes))
    furthest = np.where(on_rim < sizes, np.interp(sizes / LETTER_HEIGHT**2, (0, LETTER), STRAYING), -1)
    return pixels[distances <= furthest.take(pixels.pieces)]


class _Page:
    """A scan's darkness at any size, with its lighting evened out and all but its writing areas blank."""

    def __init__(self, grey: Grey, areas: Sequence[Area] | None) -> None:
        self._shape, self._areas = grey.shape, areas
        self._halvings = [grey if grey[::4, ::4].max() > BLACK else np.zeros_like(grey)]

    def picture(self, letter_height: float) -> Floats:
        dark = self.darkness(letter_height, 1)
        return _for_network(dark, _pen(dark), 1)

    def darkness(self, letter_height: float, detail: int) -> Grey:
        """With letters of `letter_height` pixels at `detail` times the network's size."""
        height, width = self._shape
        scale = maps.LETTER_HEIGHT / letter_height
        size = max(round(width * scale), 1) * detail, max(round(height * scale), 1) * detail
        while self._halvings[-1].shape[1] >= 2 * size[0] and self._halvings[-1].shape[0] >= 2 * size[1]:
            self._halvings.append(halved(self._halvings[-1]))
        source = next((half for half in reversed(self._halvings) if half.shape[1] >= size[0]), self._halvings[0])
        dark = ~evenly_lit(np.asarray(cv2.resize(source, size)))
        if self._areas is None:
            return dark
        kept = np.zeros_like(dark)
        scales = (size[0] / width, size[1] / height) * 2
        for area in self._areas:
            left, top, right, bottom = (round(max(side, 0) * by) for side, by in zip(area, scales, strict=True))
            kept[top:bottom, left:right] = dark[top:bottom, left:right]
        return kept


def _pen(dark: Grey) -> float:
    """How dark the middle of a stroke is."""
    sample = np.ascontiguousarray(dark[::3, ::3])
    threshold, _ = cv2.threshold(sample, 0, 1, cv2.THRESH_OTSU)
    strokes = sample[sample > threshold]
    return max(float(np.percentile(strokes, 80)) if len(strokes) else 0, FAINTEST_PEN)


def _for_network(dark: Grey, pen: float, detail: int) -> Floats:
    small = cv2.resize(dark, None, fx=1 / detail, fy=1 / detail, interpolation=cv2.INTER_AREA)
    grain = float(np.median(small[::4, ::4]))
    levels = np.clip((np.arange(256, dtype=np.float32) - grain) / max(pen - grain, FAINTEST_PEN), 0, 1)
    return np.asarray(cv2.LUT(small, levels), np.float32)


def _busiest(picture: Floats) -> Floats:
    """The piece with the most upright strokes, which rulings and shadows lack."""
    step = maps.GRID
    edges = np.abs(np.diff(picture[step // 2 :: step], axis=1, append=0))
    busy = cv2.blur(edges, (SAMPLE[1], SAMPLE[0] // step), borderType=cv2.BORDER_CONSTANT) if len(edges) else picture
    x, y = cv2.minMaxLoc(busy)[3]
    left, top = max(x - SAMPLE[1] // 2, 0), max(y * step - SAMPLE[0] // 2, 0)
    return picture[top : top + SAMPLE[0], left : left + SAMPLE[1]]


def _size_error(found: Floats) -> float:
    """The logarithm of how much larger the writing is than the network likes; 0 if there is none."""
    cells, centred = found.reshape(len(found), -1), np.flatnonzero(found[maps.CENTRE] > -1.5)
    sizes = cells[maps.SIZE, centred[cells[maps.WRITING].take(centred, axis=1).max(axis=0) > 0]]
    return float(np.median(sizes)) if len(sizes) else 0.0
