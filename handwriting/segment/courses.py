"""Follow the centre of each line across the page network's map of centres."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from handwriting.segment import maps
from handwriting.segment.model import Floats

# Lengths are in the network's pixels.
STEP = 3 * maps.CELL  # between the columns at which centres are looked for
FAINTEST = 0.16  # the least chance of a centre that is followed
STRONG = 0.38  # a course must be this likely somewhere
SWERVE = 0.33 * maps.LETTER_HEIGHT  # from one step to the next
LAPSE = 2  # steps for which a centre may fade
JOIN = 0.75 * maps.LETTER_HEIGHT  # between two pieces of one line, across a gap
NEAREST = 0.85 * maps.LETTER_HEIGHT  # that two lines come to each other, on average
STEP_ASIDE = 1.1 * maps.LETTER_HEIGHT  # the same, where one mostly goes on from where the other ends
BESIDE = 1.5 * maps.LETTER_HEIGHT  # beyond a course's end
ALOOF = (3 * maps.LETTER_HEIGHT, 8 * maps.LETTER_HEIGHT)  # a piece this short, this far away, is a page number
MOST_LINES = 120  # a picture of gravel has more, and no page has
OVERLAP = 16  # steps by which two such pieces may pass each other


@dataclass
class Course:
    xs: list[float]
    ys: list[float]
    chances: list[float]

    def heights(self, xs: NDArray[np.floating], slope: float) -> NDArray[np.float64]:
        """Beyond its ends, it runs on as the page's lines do."""
        return np.interp(xs, self.xs, self.ys) + slope * (xs - xs.clip(self.xs[0], self.xs[-1]))


def find_courses(centres: Floats) -> tuple[list[Course], float]:
    """The lines' courses in no order, and their usual slope."""
    pieces = [piece for piece in _follow(centres) if max(piece.chances) > STRONG]
    pieces = _strongest(pieces, 4 * MOST_LINES)
    run = sum((piece.xs[-1] - piece.xs[0]) ** 2 for piece in pieces)
    slope = sum((piece.ys[-1] - piece.ys[0]) * (piece.xs[-1] - piece.xs[0]) for piece in pieces) / (run + STEP**2 * 100)
    return _merged(_strongest(_joined(pieces, slope), MOST_LINES), slope), slope


def _strongest(courses: list[Course], count: int) -> list[Course]:
    return sorted(courses, key=lambda course: -sum(course.chances))[:count]


def _merged(courses: list[Course], slope: float) -> list[Course]:
    """Where a course runs along a stronger one, they are one line, and the stronger gives its height."""
    kept: list[Course] = []
    for course in courses:
        xs, top, bottom = np.array(course.xs), min(course.ys), max(course.ys)
        for other in kept:
            if max(top - max(other.ys), min(other.ys) - bottom) > STEP_ASIDE + abs(slope) * BESIDE:
                continue
            beside = (xs > other.xs[0] - BESIDE) & (xs < other.xs[-1] + BESIDE)
            nearest = NEAREST if beside.mean() > 0.6 else STEP_ASIDE
            if beside.any() and np.abs(other.heights(xs, slope) - course.ys)[beside].mean() < nearest:
                before, after = np.searchsorted(xs, other.xs[0]), np.searchsorted(xs, other.xs[-1], "right")
                for own, more in zip(vars(other).values(), vars(course).values(), strict=True):
                    own[:] = more[:before] + own + more[after:]
                break
        else:
            kept.append(course)
    return kept


def _follow(centres: Floats) -> list[Course]:
    cells = STEP // maps.CELL
    chance = cv2.blur(1 / (1 + np.exp(-centres.clip(-20))), (cells + 2, 1))[:, cells // 2 :: cells].T
    padded = np.pad(chance, ((0, 0), (1, 1)))
    above, below = padded[:, :-2], padded[:, 2:]
    highest = cv2.dilate(chance, np.ones((1, 5), np.uint8))
    peaks = (chance >= highest) & (chance > above) & (chance > FAINTEST)
    columns, rows = np.nonzero(peaks)
    ys = (rows + 0.5 + (below - above)[peaks] / (above + chance + below)[peaks]) * maps.CELL
    order = np.lexsort((-chance[peaks], columns))
    courses: list[Course] = []
    live: list[Course] = []
    last_x = 0.0
    for x, y, likely in np.column_stack([(columns + 0.5) * STEP, ys, chance[peaks]])[order].tolist():
        if x != last_x:
            live, last_x = [course for course in live if x - course.xs[-1] <= (LAPSE + 1) * STEP], x
        course = None
        for near in live:
            if abs(near.ys[-1] - y) < SWERVE and near.xs[-1] < x and (not course or len(near.xs) > len(course.xs)):
                course = near
        if not course:
            courses.append(course := Course([], [], []))
            live.append(course)
        course.xs.append(x)
        course.ys.append(y)
        course.chances.append(likely)
    return courses


def _joined(pieces: list[Course], slope: float) -> list[Course]:
    """Join pieces end to start, the best fitting first."""
    if not pieces:
        return []
    starts = np.array([(piece.xs[0], np.mean(piece.ys[:4])) for piece in pieces])
    ends = np.array([(piece.xs[-1], np.mean(piece.ys[-4:])) for piece in pieces])
    gaps, drops = (starts[None] - ends[:, None]).transpose(2, 0, 1)
    misses = np.abs(drops - slope * gaps)
    onwards = (starts[None, :, 0] > starts[:, None, 0]) & (ends[None, :, 0] > ends[:, None, 0])
    for first, second in np.argwhere(onwards & (gaps < 0) & (gaps >= -OVERLAP * STEP) & (misses < 3 * JOIN)):
        shared = np.arange(starts[second, 0], ends[first, 0] + 1, STEP)
        misses[first, second] = np.abs(pieces[first].heights(shared, 0) - pieces[second].heights(shared, 0)).min()
    lengths = ends[:, 0] - starts[:, 0]
    onwards &= (gaps < ALOOF[1]) | (np.minimum.outer(lengths, lengths) > ALOOF[0])
    fitting = np.argwhere(onwards & (gaps >= -OVERLAP * STEP) & (misses < JOIN + 0.01 * gaps))
    costs = misses + 0.15 * np.abs(gaps)
    following: dict[int, int] = {}
    followers = set()
    for first, second in fitting[costs[*fitting.T].argsort(stable=True)].tolist():
        if first not in following and second not in followers:
            following[first] = second
            followers.add(second)
    courses = []
    for index in sorted(set(range(len(pieces))) - followers):
        course = pieces[index]
        while index in following:
            piece = pieces[index := following[index]]
            new = int(np.searchsorted(piece.xs, course.xs[-1], "right"))
            course = Course(
                course.xs + piece.xs[new:], course.ys + piece.ys[new:], course.chances + piece.chances[new:]
            )
        courses.append(course)
    return courses
