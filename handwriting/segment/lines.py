"""Give each pixel of handwriting to a line. A stroke stays whole, unless it plainly joins two lines."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from handwriting.segment import maps
from handwriting.segment.courses import Course, find_courses
from handwriting.segment.model import softmax
from handwriting.segment.paper import DETAIL, LETTER_HEIGHT, Ink
from handwriting.segment.strips import LineInk

CELL = maps.CELL * DETAIL  # working pixels
OVERRUN = 4 * maps.LETTER_HEIGHT  # the network's pixels beyond a course's end at which a full stop may still lie
UNCLAIMED = 0.002  # ink that no line wants more than this is dirt
PLAIN = 0.75  # a pixel is plainly a line's if its chance is higher
CUT = 0.02 * LETTER_HEIGHT**2  # working pixels that are plainly another line's, for a piece to be cut: a short stroke
LEAST_INK = 0.16 * LETTER_HEIGHT**2  # working pixels in a line: about one letter


@dataclass
class FoundLine:
    ink: LineInk
    baseline: NDArray[np.float64]  # points from left to right


def find_lines(ink: Ink) -> list[FoundLine]:
    """From the top of the page down."""
    courses, slope = find_courses(ink.maps[maps.CENTRE])
    points = cv2.findNonZero(ink.mask)
    if points is None:
        return []
    xs, ys = points.reshape(-1, 2).T
    pieces = cv2.connectedComponents(ink.mask)[1][ys, xs]
    while courses:
        owners, sure = _owners(ink, xs, ys, pieces, courses, slope)
        real = _real(owners, courses, slope)
        if real.all():
            break
        courses = [course for course, keep in zip(courses, real, strict=True) if keep]
    lines = []
    for index, course in enumerate(courses):
        own = np.flatnonzero(owners == index)
        line = LineInk(xs[own], ys[own], pieces[own], sure[own])
        along = np.linspace(line.xs.min(), line.xs.max(), int(np.ptp(line.xs) / LETTER_HEIGHT / 4) + 2)
        heights = course.heights(along / DETAIL, slope) * DETAIL + maps.CENTRE_RISE * LETTER_HEIGHT
        lines.append(FoundLine(line, np.column_stack([along, heights])))
    return _downwards(lines, slope)


def _owners(
    ink: Ink, xs: NDArray[np.int32], ys: NDArray[np.int32], pieces: NDArray[np.int32], courses: list[Course], slope: float
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Each pixel's line, or the number of lines for none, and the chance that this is right."""
    width, count = ink.maps.shape[2], len(courses) + 1
    at = ys // CELL * width + xs // CELL
    inked = np.bincount(at) > 0
    cells, cell_of = np.flatnonzero(inked), np.cumsum(inked)[at] - 1
    candidates, chances = _claims(ink, cells, courses, slope)
    keys = pieces.astype(np.intp) * count
    size = (pieces.max() + 1) * count
    votes = sum(np.bincount(keys + line[cell_of], chance[cell_of], size) for line, chance in zip(candidates, chances, strict=True))
    votes = np.reshape(votes, (-1, count))
    best = np.take_along_axis(candidates, chances.argmax(axis=0)[None], 0)[0][cell_of]
    top = chances.max(axis=0)[cell_of]
    plain = np.bincount(keys + best, top > PLAIN, size).reshape(-1, count) >= CUT
    plain[:, -1] = False
    cut = (plain.sum(axis=1) > 1)[pieces] & plain[pieces, best]
    whole_sure = votes.max(axis=1) / (votes.sum(axis=1) + 1e-9)
    return np.where(cut, best, votes.argmax(axis=1)[pieces]), np.where(cut, top, whole_sure[pieces])


def _claims(
    ink: Ink, cells: NDArray[np.intp], courses: list[Course], slope: float
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """For each cell, the two lines above it, the two below it and "none", with the chance of each."""
    height, width = ink.maps.shape[1:]
    rows, columns = np.divmod(cells, width)
    xs = (np.arange(width) + 0.5) * maps.CELL
    beyond = np.array([np.maximum(np.maximum(course.xs[0] - xs, xs - course.xs[-1]), 0) for course in courses])
    far = 4.0 * (height + width) * maps.CELL
    heights = np.where(beyond < OVERRUN, [course.heights(xs, slope) for course in courses], far)
    order = heights.argsort(axis=0)
    in_columns = (np.take_along_axis(heights, order, 0) + 3 * far * np.arange(width)).T.ravel()
    ys = (rows + 0.5) * maps.CELL
    ranks = np.searchsorted(in_columns, ys + 3 * far * columns) - columns * len(courses) + np.arange(-2, 2)[:, None]
    lines = order[ranks.clip(0, len(courses) - 1), columns]
    place = (heights[lines, columns] - ys) / maps.OFFSET_STEP + (maps.OFFSET_COUNT - 1) / 2
    bins = np.pad(softmax(ink.maps[maps.OFFSETS][:, rows, columns]), ((1, 2), (0, 0)))
    lower, share = np.divmod((place + 1).clip(0, maps.OFFSET_COUNT + 1), 1)
    lower, every = lower.astype(np.intp), np.arange(len(cells))
    claims = bins[lower, every] * (1 - share) + bins[lower + 1, every] * share
    claims += 0.05 * np.exp(-np.abs(heights[lines, columns] - ys) / (0.6 * maps.LETTER_HEIGHT))
    claims *= ((ranks >= 0) & (ranks < len(courses))) / (1 + (beyond[lines, columns] / maps.LETTER_HEIGHT) ** 2)
    claims = np.vstack([claims, np.full(len(cells), UNCLAIMED)])
    return np.vstack([lines, np.full(len(cells), len(courses))]), claims / claims.sum(axis=0)


def _real(
    owners: NDArray[np.intp], courses: list[Course], slope: float
) -> NDArray[np.bool_]:
    """A course is no line if it won little ink, or is a short one along another's dots or tails."""
    real = np.bincount(owners, minlength=len(courses) + 1)[:-1] >= LEAST_INK
    weights = [sum(course.chances) for course in courses]
    for index, course in enumerate(courses):
        along = np.array(course.xs)
        for other, weight in zip(courses, weights, strict=True):
            if weight > 3 * weights[index] and other.xs[0] - OVERRUN < along.mean() < other.xs[-1] + OVERRUN:
                apart = np.abs(other.heights(along, slope) - course.ys).mean() / maps.LETTER_HEIGHT
                real[index] &= apart > (0.75 if len(along) > 6 else 1.0)
    return real


def _downwards(lines: list[FoundLine], slope: float) -> list[FoundLine]:
    """A short line is placed by the long one nearest to it, since a page's lines may fan out."""

    def height_at_middle(line: FoundLine) -> float:
        x, y = line.baseline.mean(axis=0)
        guide = min(long, key=lambda other: abs(np.interp(x, *other.baseline.T) - y))
        inside = np.clip(x, guide.baseline[0, 0], guide.baseline[-1, 0])
        level = guide.baseline[:, 1].mean() - slope * guide.baseline[:, 0].mean()
        return float(level + y - np.interp(x, *guide.baseline.T) - slope * (x - inside))

    longest = max((len(line.baseline) for line in lines), default=0)
    long = [line for line in lines if len(line.baseline) >= 0.6 * longest]
    return sorted(lines, key=height_at_middle)
