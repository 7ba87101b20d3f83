"""Where a sheet lies in a picture, and the picture straightened to the frame of the sheet's layout."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from handwriting.errors import InputError
from handwriting.forms.layout import MM_PER_INCH, Box, Layout
from handwriting.scans.codes import FoundCode, one_page
from handwriting.scans.decode import Scan
from handwriting.scans.files import MAX_PIXELS
from handwriting.scans.marks import find_marks
from handwriting.scans.resample import Grey, Matrix, Points, halved, project, scaling, shifting, warped

MARK_WEIGHT = 3.0  # against a code's corner, which ZXing rounds to a pixel
FLAT = 0.2  # mm: a simpler mapping that misses by no more than this is right, and safer far from what it was fitted to
BEND = 2.5  # mm by which a mark may be out of place on paper that is not flat
WAVY = 1.0  # mm of misfit, as a root mean square, that cost as much as a missing mark
MISFIT = 5.0  # mm: codes further than this from their places are not those of this layout
REACH = (3.0, 0.6)  # a mark is sought this many mm from its place, and this share of its way from what is known
LAST_REACH = 8.0  # mm, once three marks have placed the sheet
TRIED = 4  # squares for each mark, from the largest, since a pen's dots are many and small
SIZE_SLACK = 0.3  # of the logarithm of a mark's side. The eye of a code is 0.6 smaller
USUAL_DPI = (100, 150, 200, 240, 300, 400, 600, 1200)
DPI_TOLERANCE = 0.02  # printers and feeders stretch a page by up to this share
SHARP_SCALE = 0.7  # shrinking further than this while warping would skip thin strokes
SOFTENING = 0.4  # of a new pixel: the blur that prevents it


class Registration(Struct, frozen=True, omit_defaults=True):
    """How a picture becomes the straight frame that all coordinates refer to."""

    width: int
    height: int
    dpi: float | None  # pixels to an inch of the layout; without one, what the file claims
    matrix: list[list[float]]  # from the picture's pixels to the frame's
    anchors: int = 0  # codes and marks found; with none, the frame is the picture and no layout applies to it
    error: float = 0.0  # mm: the root mean square of how far they are from their places
    seen: float = 1.0  # the share of the writing areas that is inside the picture


@dataclass(frozen=True)
class _Anchors:
    """Points known both on the sheet, in mm, and in the picture, in pixels."""

    on_sheet: Points
    in_picture: Points
    weights: NDArray[np.float64]
    marks: tuple[tuple[Box, float], ...] = ()  # each with its side in the picture

    def with_mark(self, mark: Box, centre: Points, side: float) -> _Anchors:
        return _Anchors(
            np.vstack([self.on_sheet, mark.centre]),
            np.vstack([self.in_picture, centre]),
            np.append(self.weights, MARK_WEIGHT),
            (*self.marks, (mark, side)),
        )

    def distance_to(self, mark: Box) -> float:
        return float(np.linalg.norm(self.on_sheet - mark.centre, axis=1).min())

    @cached_property
    def to_picture(self) -> Matrix:
        """The simplest mapping that fits: a turn and a scale, then a stretch as well, then perspective."""
        for freedoms in (4, 6):
            matrix = self._fitted(freedoms)
            if _root_mean_square(self._misses(matrix)) <= FLAT:
                return matrix
        return self._fitted(8)

    @property
    def to_sheet(self) -> Matrix:
        return _inverse(self.to_picture)

    @cached_property
    def misses(self) -> NDArray[np.float64]:
        """How far, in mm, each point is from its place."""
        return self._misses(self.to_picture)

    @property
    def error(self) -> float:
        return _root_mean_square(self.misses)

    @cached_property
    def missized(self) -> NDArray[np.float64]:
        """The logarithm of how much too large or small each mark is."""
        return np.abs(np.log([mark.width * _pixels_per_mm(self.to_picture, mark) / side for mark, side in self.marks]))

    @property
    def merit(self) -> float:
        """One for each mark, and less for each sign that one of them is something else."""
        sides = [side for _, side in self.marks] or [1]
        slant = math.log(max(sides) / min(sides))  # a steep enough view would explain any dot as a distant mark
        return len(self.marks) - self.error / WAVY - slant**2 - float(np.sum((self.missized / SIZE_SLACK) ** 2))

    def _misses(self, to_picture: Matrix) -> NDArray[np.float64]:
        return np.linalg.norm(project(_inverse(to_picture), self.in_picture) - self.on_sheet, axis=1)

    def _fitted(self, freedoms: int) -> Matrix:
        """Weighted least squares, with the origin among the points so that perspective is well conditioned."""
        origin = self.on_sheet.mean(axis=0)
        (x, y), (u, v) = (self.on_sheet - origin).T, self.in_picture.T
        one, zero = np.ones_like(x), np.zeros_like(x)
        across = np.column_stack([x, y, one, zero, zero, zero, -x * u, -y * u])
        down = np.column_stack([zero, zero, zero, x, y, one, -x * v, -y * v])
        basis = np.eye(8)[:, :freedoms]
        if freedoms == 4:
            basis[3:6] = [(0, -1, 0, 0), (1, 0, 0, 0), (0, 0, 0, 1)]  # the second row is the first, turned
        weights = np.tile(self.weights, 2)
        solution = np.linalg.lstsq(np.vstack([across, down]) @ basis * weights[:, None], np.append(u, v) * weights)[0]
        return np.append(basis @ solution, 1).reshape(3, 3) @ shifting(*-origin)


def register(scan: Scan, codes: Sequence[FoundCode], layout: Layout) -> Registration:
    """Place the sheet by its codes, of which one is enough, and then more exactly by its marks."""
    one_page(codes)
    boxes = {code.corner: code.box for code in layout.codes}
    if not codes or any(code.payload.corner not in boxes for code in codes):
        raise _misfit()
    anchors = _Anchors(
        np.concatenate([boxes[code.payload.corner].quad for code in codes]),
        np.concatenate([code.quad for code in codes]),
        np.ones(4 * len(codes)),
    )
    if anchors.misses.max() > MISFIT:
        raise _misfit()
    anchors = _with_marks(anchors, scan.grey, layout.marks)
    page = Box(0, 0, layout.width, layout.height)
    if (np.column_stack([page.quad, np.ones(4)]) @ anchors.to_picture[2]).min() <= 0:  # behind the camera
        raise _misfit()
    dpi = _frame_dpi(_pixels_per_mm(anchors.to_picture, page) * MM_PER_INCH, page)
    per_mm = dpi / MM_PER_INCH
    return Registration(
        width=round(layout.width * per_mm),
        height=round(layout.height * per_mm),
        dpi=dpi,
        matrix=(scaling(per_mm, per_mm) @ anchors.to_sheet).tolist(),
        anchors=len(codes) + len(anchors.marks),
        error=round(anchors.error, 3),
        seen=_share_seen(anchors.to_picture, scan.grey, layout),
    )


def as_scanned(scan: Scan, quarter_turns: int = 0) -> Registration:
    """The picture as its own frame, turned clockwise: for a page with no code."""
    height, width = scan.grey.shape
    matrix = np.eye(3)
    for _ in range(quarter_turns % 4):
        matrix = np.array([[0, -1, height], [1, 0, 0], [0, 0, 1]]) @ matrix
        width, height = height, width
    return Registration(width, height, scan.dpi, matrix.tolist())


def by_corners(corners: Points, layout: Layout, *, printed: bool) -> Registration:
    """Place a page by the corners that a person showed, clockwise from its top left, in the picture's pixels."""
    page = Box(0, 0, layout.width, layout.height)
    quad = corners.astype(np.float32)
    if not cv2.isContourConvex(quad) or cv2.contourArea(quad, oriented=True) < 100**2:
        raise InputError("The four corners do not enclose a page. Drag each to its own corner of the paper.")
    to_picture = np.asarray(cv2.getPerspectiveTransform(np.array(page.quad, np.float32), quad), np.float64)
    dpi = _frame_dpi(_pixels_per_mm(to_picture, page) * MM_PER_INCH, page)
    per_mm = dpi / MM_PER_INCH
    matrix = scaling(per_mm, per_mm) @ np.linalg.inv(to_picture)
    return Registration(round(layout.width * per_mm), round(layout.height * per_mm), dpi, matrix.tolist(), 4 * printed)


def straighten(grey: Grey, registration: Registration, scale: float = 1.0) -> Grey:
    """The picture in its frame, at `scale` times the frame's size. What the picture does not reach is white."""
    matrix = scaling(scale, scale) @ np.array(registration.matrix)
    left = scale
    while left <= 0.5 and min(grey.shape) > 1:
        grey, matrix, left = halved(grey), matrix @ scaling(2, 2), 2 * left
    if left < SHARP_SCALE:
        grey = np.asarray(cv2.GaussianBlur(grey, (3, 3), SOFTENING / left))
    return warped(grey, matrix, _frame_size(registration, scale))


def writing_areas(registration: Registration, layout: Layout, scale: float = 1.0) -> list[tuple[int, int, int, int]]:
    """Where to look for handwriting in the straightened picture: left, top, right and bottom, in its pixels."""
    if not registration.anchors or not registration.dpi:
        return [(0, 0, *_frame_size(registration, scale))]
    per_mm = registration.dpi / MM_PER_INCH * scale
    return [
        (round(box.left * per_mm), round(box.top * per_mm), round(box.right * per_mm), round(box.bottom * per_mm))
        for box in (area.box for area in layout.areas if not area.personal)
    ]


def _with_marks(codes: _Anchors, grey: Grey, marks: list[Box]) -> _Anchors:
    """The squares that agree best with the codes and each other, since a blot or a code's eye can pass for a mark."""
    if not marks:
        return codes
    known = Box(*codes.on_sheet.min(axis=0), *codes.on_sheet.max(axis=0))
    squares, sides = find_marks(grey, marks[0].width * _pixels_per_mm(codes.to_picture, known))

    def choices(anchors: _Anchors, unsought: list[Box]) -> Iterator[_Anchors]:
        """Work outward, since each mark that is found tells better where the next one is."""
        if not unsought:
            yield anchors
            return
        mark, *rest = sorted(unsought, key=anchors.distance_to)
        offsets = np.linalg.norm(project(anchors.to_sheet, squares) - mark.centre, axis=1)
        reach = LAST_REACH if len(anchors.marks) >= 3 else REACH[0] + REACH[1] * anchors.distance_to(mark)
        near = np.flatnonzero(offsets <= reach)
        for index in near[sides[near].argsort()[::-1][:TRIED]]:
            trial = anchors.with_mark(mark, squares[index], sides[index])
            if trial.misses.max() <= BEND and trial.missized.max() <= SIZE_SLACK:
                yield from choices(trial, rest)
        yield from choices(anchors, rest)

    best = codes
    for choice in choices(codes, marks):
        best = max(best, choice, key=lambda anchors: anchors.merit)
        if best.merit > len(marks) - 0.5:
            break
    return best


def _pixels_per_mm(to_picture: Matrix, box: Box) -> float:
    area = cv2.contourArea(project(to_picture, box.quad).astype(np.float32))
    return math.sqrt(area / (box.width * box.height))


def _frame_dpi(measured: float, page: Box) -> float:
    """The scanner's own setting if the marks bear it out, so that a release has round figures; else as measured."""
    usual = next((dpi for dpi in USUAL_DPI if abs(measured / dpi - 1) <= DPI_TOLERANCE), round(measured))
    return float(min(usual, int(math.sqrt(MAX_PIXELS / (page.width * page.height)) * MM_PER_INCH)))


def _share_seen(to_picture: Matrix, grey: Grey, layout: Layout) -> float:
    samples = (np.arange(50) + 0.5) / 50
    grid = np.dstack(np.meshgrid(samples, samples))
    seen = []
    for box in (area.box for area in layout.areas):
        points = project(to_picture, (box.left, box.top) + grid * (box.width, box.height))
        seen.append(((points >= 0) & (points <= grey.shape[::-1])).all(axis=-1).mean())
    return round(float(np.average(seen, weights=[area.box.width * area.box.height for area in layout.areas])), 3)


def _frame_size(registration: Registration, scale: float) -> tuple[int, int]:
    return max(round(registration.width * scale), 1), max(round(registration.height * scale), 1)


def _inverse(matrix: Matrix) -> Matrix:
    return np.asarray(np.linalg.pinv(matrix), np.float64)


def _root_mean_square(values: NDArray[np.float64]) -> float:
    return math.sqrt(np.mean(values**2))


def _misfit() -> InputError:
    return InputError("The codes on this page are not where they were printed. Flatten the sheet and scan it again.")
