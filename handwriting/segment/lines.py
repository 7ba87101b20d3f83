"""Give each pixel of handwriting to a line. A stroke stays whole, unless it plainly joins two lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from handwriting.page import Direction
from handwriting.segment import maps
from handwriting.segment.align import ReadLine
from handwriting.segment.courses import Course, find_courses
from handwriting.segment.model import softmax
from handwriting.segment.order import BETWEEN_LINES, by_writing_order
from handwriting.segment.paper import CELL, DETAIL, LETTER_HEIGHT, Ink
from handwriting.segment.pixels import Pixels, ranked
from handwriting.segment.strips import LineInk
from handwriting.segment.tangles import by_column, even_odds
from handwriting.text.reach import KINDS, reaches

OVERRUN = 4 * maps.LETTER_HEIGHT  # the network's pixels beyond a course's end at which a full stop may still lie
UNCLAIMED = 0.0001  # ink that no line wants more than this is dirt
ON_CENTRE = (0.8, 0.3)  # a line's own claim on its centre, and the letter heights over which that fades
PULL = 1.0  # what a claim's logarithm loses for each square letter height from the centre
ESTABLISHED = 12.0  # steps of sure centre: a shorter or fainter course claims less
VOICES = (0.5, 0.8)  # the powers of the page network's odds and of the tangle network's, which see much the same
SUREST = 9.0  # the most that is believed of the logarithm of the tangle network's odds
DOUBTED = (0.9, 0.01)  # a pixel's chance of its line, and the share of ink below it that calls for a second look
TANGLED = 0.1  # the crowding above which the tangle network does more good than harm
PLAIN = (0.78, 0.62)  # a pixel is plainly a line's if its chance is higher: without that network, and with it
CUT = (0.02, 0.005)  # likewise, the square letter heights that are plainly another line's, for a piece to be cut
# In letter heights:
TAIL = (2.0, 1.3)  # a course this short and this near a line is that line's tails or dots
SHORT, INDENT = 4.0, 5.0  # a course this short, and this far from where its neighbour starts, or with little ink...
SQUEEZED = 1.7  # ...is part of that neighbour, if it is this near
THIN = 0.3  # of the ink that the page's lines have for their length
LEAST_INK = 0.16 * LETTER_HEIGHT**2  # working pixels in a line: about one letter


@dataclass
class FoundLine:
    ink: LineInk
    baseline: NDArray[np.float64]  # points from left to right
    course: Course
    slope: float  # the page's


def find_lines(ink: Ink, pixels: Pixels, direction: Direction | None, *, strokes: bool = False) -> list[FoundLine]:
    """From the top of the page down. With `strokes`, the pieces are those of digital ink, in the order of writing."""
    if not pixels:
        return []
    courses, slope = find_courses(ink.maps[maps.CENTRE])
    courses = _downwards(courses, slope)
    while courses:
        owners, judged = _owners(ink, pixels, courses, slope, strokes=strokes)
        real = _real(owners, courses, slope, direction)
        if real.all():
            break
        courses = [course for course, keep in zip(courses, real, strict=True) if keep]
    return _lines(owners, judged, courses, slope, strokes=strokes) if courses else []


def untangle(ink: Ink, found: Sequence[FoundLine], read: Sequence[ReadLine]) -> list[FoundLine]:
    """The same lines, with the ink shared out again now that it is known which letter stands where."""
    courses, slope = [line.course for line in found], found[0].slope
    told = np.array([_told(line, ink.maps.shape[2] * maps.CELL) for line in read])
    return _lines(*_owners(ink, ink.pixels, courses, slope, strokes=False, told=told), courses, slope, strokes=False)


def _told(line: ReadLine, columns: int) -> NDArray[np.bool_]:
    spans, letters = [np.zeros((0, 2))], [np.zeros((0, 2, KINDS), bool)]
    for word in line.words:
        if word.spelled and len(word.edges):
            xs = line.evidence.xs_at(word.edges) / DETAIL
            spans.append(np.column_stack([xs[:-1], xs[1:]]))
            letters.append(reaches(word.spelled.token.text)[word.spelled.letters])
    return by_column(np.concatenate(spans), np.concatenate(letters), columns)


def _lines(
    owners: NDArray[np.intp], judged: Pixels, courses: list[Course], slope: float, *, strokes: bool
) -> list[FoundLine]:
    lines = []
    for course, pixels in zip(courses, judged.shared_out(owners, len(courses)), strict=True):
        line = LineInk(pixels, strokes)
        if not line.pixels:
            continue
        along = baseline_columns(line)
        heights = course.heights(along / DETAIL, slope) * DETAIL + maps.CENTRE_RISE * LETTER_HEIGHT
        lines.append(FoundLine(line, np.column_stack([along, heights]), course, slope))
    return lines


def baseline_columns(line: LineInk) -> NDArray[np.float64]:
    """Where its baseline has points."""
    return np.linspace(line.xs.min(), line.xs.max(), int(np.ptp(line.xs) / LETTER_HEIGHT / 4) + 2)


def _owners(
    ink: Ink,
    pixels: Pixels,
    courses: list[Course],
    slope: float,
    *,
    strokes: bool,
    told: NDArray[np.bool_] | None = None,
) -> tuple[NDArray[np.intp], Pixels]:
    """Each pixel's line, or the number of lines for none. Each part of a piece that is cut becomes a piece."""
    pieces, width, count = pixels.pieces.astype(np.intp), ink.maps.shape[2], len(courses) + 1
    # The pixels that one piece has in one cell are judged together.
    at = (pixels.ys // CELL * width + pixels.xs // CELL).astype(np.int64)
    groups, _, group_of, sizes = np.unique_all(at * (pieces.max() + 1) + pieces)
    cells, piece = np.divmod(groups, pieces.max() + 1)
    candidates, chances = _claims(ink, cells, courses, slope)
    if told is not None:  # now each pixel is judged by itself
        candidates = candidates[:, group_of]
        chances = _untangled(ink, pixels, courses, slope, told, candidates, chances[:, group_of])
        piece, sizes, group_of = pieces, np.ones(len(pixels), np.intp), np.arange(len(pixels))
    size = (pieces.max() + 1) * count
    votes = np.bincount((piece * count + candidates).ravel(), (chances * sizes).ravel(), size).reshape(-1, count)
    shares = votes / (votes.sum(axis=1, keepdims=True) + 1e-9)
    if strokes:  # a pen makes no dirt
        shares = np.pad(by_writing_order(shares[:, :-1], pixels, pieces, BETWEEN_LINES), ((0, 0), (0, 1)))
    best, top = candidates[chances.argmax(axis=0), np.arange(len(piece))], chances.max(axis=0)
    closely = told is not None
    held = np.bincount(piece * count + best, (top > PLAIN[closely]) * sizes, size).reshape(-1, count)
    plain = held >= CUT[closely] * LETTER_HEIGHT**2
    plain[:, -1] = False
    cut = (plain.sum(axis=1) > 1)[piece] & plain[piece, best] & (not strokes)
    owners, sure = np.where(cut, best, shares.argmax(axis=1)[piece]), np.where(cut, top, shares.max(axis=1)[piece])
    leading = shares[:, :-1].argsort(axis=1)[:, -2:]
    rivals = np.where(owners == leading[piece, -1], leading[piece, 0], leading[piece, -1])
    parts = piece if strokes else ranked(piece * count + owners)
    return owners[group_of], Pixels(
        pixels.xs, pixels.ys, parts[group_of].astype(np.int32), sure[group_of], rivals[group_of]
    )


def _untangled(
    ink: Ink,
    pixels: Pixels,
    courses: list[Course],
    slope: float,
    told: NDArray[np.bool_],
    candidates: NDArray[np.intp],
    chances: NDArray[np.float64],
) -> NDArray[np.float64]:
    """The chances of each pixel's lines, once the tangle network has had its say."""
    xs = np.arange(ink.maps.shape[2] * maps.CELL) + 0.5
    reached = [(xs > course.xs[0] - OVERRUN) & (xs < course.xs[-1] + OVERRUN) for course in courses]
    heights = np.where(reached, [course.heights(xs, slope) for course in courses], np.inf)
    twice = bool(np.mean(chances.max(axis=0) < DOUBTED[0]) > DOUBTED[1])
    even = even_odds(pixels, heights, told, ink.maps.shape[1] * maps.CELL, twice=twice).clip(-SUREST, SUREST)
    lines = chances[:-1] ** VOICES[0] * np.exp(VOICES[1] / 2 * np.where(candidates[:-1] % 2, -even, even))
    return np.vstack([lines / (lines.sum(axis=0) + 1e-30) * (1 - chances[-1]), chances[-1]])


def _claims(
    ink: Ink, cells: NDArray[np.intp], courses: list[Course], slope: float
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """For each cell, the two lines above it, the two below it and "none", with the chance of each."""
    height, width = ink.maps.shape[1:]
    rows, columns = np.divmod(cells, width)
    xs = (np.arange(width) + 0.5) * maps.CELL
    beyond = np.array([abs(xs - xs.clip(course.xs[0], course.xs[-1])) for course in courses])
    far = 4.0 * (height + width) * maps.CELL
    heights = np.where(beyond < OVERRUN, [course.heights(xs, slope) for course in courses], far)
    order = heights.argsort(axis=0)
    in_columns = (np.take_along_axis(heights, order, 0) + 3 * far * np.arange(width)).T.ravel()
    ys = (rows + 0.5) * maps.CELL
    ranks = np.searchsorted(in_columns, ys + 3 * far * columns) - columns * len(courses) + np.arange(-2, 2)[:, None]
    lines = order.take(ranks.clip(0, len(courses) - 1) * width + columns)
    at = lines * width + columns
    below = heights.take(at) - ys
    place = below / maps.OFFSET_STEP + (maps.OFFSET_COUNT - 1) / 2
    bins = np.pad(softmax(ink.maps[maps.OFFSETS].reshape(maps.OFFSET_COUNT, -1).take(cells, axis=1)), ((1, 2), (0, 0)))
    share, lower = np.modf((place + 1).clip(0, maps.OFFSET_COUNT + 1))
    lower = lower.astype(np.intp) * len(cells) + np.arange(len(cells))
    claims = bins.take(lower) * (1 - share) + bins.take(lower + len(cells)) * share
    # Real ink keeps nearer to its line than simulated ink does, so nearness counts beyond what the network says.
    apart = np.abs(below) / maps.LETTER_HEIGHT
    claims = (claims + ON_CENTRE[0] * np.exp(-apart / ON_CENTRE[1])) * np.exp(-PULL * apart.clip(max=2) ** 2)
    standing = np.clip([sum(course.chances) / ESTABLISHED for course in courses], 0, 1)
    claims *= standing[lines] * ((ranks >= 0) & (ranks < len(courses)))
    claims /= 1 + (beyond.take(at) / maps.LETTER_HEIGHT) ** 2
    claims = np.vstack([claims, np.full(len(cells), UNCLAIMED)])
    return np.vstack([lines, np.full(len(cells), len(courses))]), claims / claims.sum(axis=0)


def _real(
    owners: NDArray[np.intp], courses: list[Course], slope: float, direction: Direction | None
) -> NDArray[np.bool_]:
    """A course is no line if it won little ink, or runs along another's dots, its tails or a word squeezed under it."""
    won = np.bincount(owners, minlength=len(courses) + 1)[:-1]
    lengths = np.array([course.xs[-1] - course.xs[0] + maps.LETTER_HEIGHT / 2 for course in courses])
    real = (won >= LEAST_INK) & (won / lengths >= THIN * won.sum() / lengths.sum())
    weights = [sum(course.chances) for course in courses]
    ends = {"ltr": [0], "rtl": [-1], None: [0, -1]}[direction]
    for index, course in enumerate(courses):
        along = np.array(course.xs)
        for other, weight in zip(courses, weights, strict=True):
            if weight > 3 * weights[index] and other.xs[0] - OVERRUN < along.mean() < other.xs[-1] + OVERRUN:
                apart = np.abs(other.heights(along, slope) - course.ys).mean() / maps.LETTER_HEIGHT
                indent = min(abs(course.xs[end] - other.xs[end]) for end in ends) / maps.LETTER_HEIGHT
                length = np.ptp(along) / maps.LETTER_HEIGHT
                squeezed = ((length < SHORT and indent > INDENT) or won[index] < 2 * LEAST_INK) and apart < SQUEEZED
                real[index] &= not (squeezed or (length < TAIL[0] and apart < TAIL[1]))
    return real


def _downwards(courses: list[Course], slope: float) -> list[Course]:
    """A short line is placed by the long one nearest to it, since a page's lines may fan out."""
    if not courses:
        return []
    xs, ys = np.array([(fmean(course.xs), fmean(course.ys)) for course in courses]).T
    lengths = np.array([len(course.xs) for course in courses])
    long = np.flatnonzero(lengths >= 0.6 * lengths.max())
    below = ys - [courses[guide].heights(xs, slope) for guide in long]
    nearest = np.abs(below).argmin(axis=0)
    levels = (ys - slope * xs)[long[nearest]] + below[nearest, np.arange(len(courses))]
    return [courses[index] for index in levels.argsort(stable=True)]
