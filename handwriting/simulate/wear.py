"""What printers, scanners, cameras and handling do to a sheet. The same seed gives the same wear."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from handwriting.forms.layout import MM_PER_INCH, PAPER_SIZES
from handwriting.scans.resample import Grey, Matrix, corners, project, reduced, scaling, shifting, warped

_NOISE_TILE = 509  # pixels: drawing fresh noise for a whole page would take longer than all the rest
_FOCAL_LENGTH = 0.8  # times the picture's longer side, as in a phone's main camera


@dataclass(frozen=True)
class Worn:
    grey: Grey
    matrix: Matrix  # from the clean sheet's pixels to this picture's
    mishaps: tuple[str, ...] = ()

    def showing(self, grey: Grey, *mishaps: str) -> Worn:
        return Worn(grey, self.matrix, self.mishaps + mishaps)

    def moved(self, matrix: Matrix, size: tuple[int, int], *mishaps: str, outside: int = 255) -> Worn:
        return Worn(warped(self.grey, matrix, size, outside), matrix @ self.matrix, self.mishaps + mishaps)

    @property
    def size(self) -> tuple[int, int]:
        return self.grey.shape[1], self.grey.shape[0]


def scanned(grey: Grey, *, dpi: float, seed: int) -> Worn:
    """A good printer and a good feeder: a little askew, soft and noisy, at the same size and the same way up."""
    random, per_mm = np.random.default_rng(seed), dpi / MM_PER_INCH
    sheet = Worn(grey, np.eye(3))
    sheet = sheet.moved(_askew(sheet.size, random, degrees=0.8, shift=1.5 * per_mm), sheet.size)
    toned = _toned(sheet.grey, ink=random.uniform(10, 35), paper=random.uniform(240, 250))
    return sheet.showing(_noisy(_blurred(toned, 0.05 * per_mm), random, 1.5))


def mishandled(grey: Grey, *, dpi: float, seed: int) -> Worn:
    """A careless print, rough handling, and a feeder on any setting, with the sheet put in any way round."""
    random, per_mm = np.random.default_rng(seed), dpi / MM_PER_INCH
    sheet = _handled(_printed(grey, random, per_mm), random, per_mm)
    stretch = scaling(1, random.uniform(0.99, 1.01))  # a feeder's rollers slip
    sheet = sheet.moved(stretch @ _askew(sheet.size, random, degrees=3, shift=3 * per_mm), sheet.size, outside=200)
    if random.random() < 0.2:
        streaked, column = sheet.grey.copy(), random.integers(sheet.size[0])
        streaked[:, column : column + math.ceil(0.25 * per_mm)] = 90
        sheet = sheet.showing(streaked, "streak")
    setting = min(dpi, int(random.choice([100, 150, 200, 300])))
    small, back = reduced(_blurred(sheet.grey, random.uniform(0.04, 0.16) * per_mm), setting / dpi)
    sheet = Worn(_noisy(small, random, 6), np.linalg.inv(back) @ sheet.matrix, (*sheet.mishaps, f"{setting:.0f} dpi"))
    if random.random() < 0.2:
        sheet = sheet.showing(np.where(sheet.grey < 175, np.uint8(0), np.uint8(255)), "black and white")
    else:
        sheet = sheet.showing(_compressed(sheet.grey, random))
    for _ in range(random.integers(4)):
        width, height = sheet.size
        sheet = sheet.moved(shifting(height, 0) @ _turning(90), (height, width))
    return sheet


def photographed(grey: Grey, *, dpi: float, seed: int) -> Worn:
    """The same print and handling, then a phone held at an angle over a desk, with a shadow across the sheet."""
    random, per_mm = np.random.default_rng(seed), dpi / MM_PER_INCH
    sheet = _handled(_printed(grey, random, per_mm), random, per_mm)
    longer = int(random.choice([1600, 2400, 3200]))  # a messaging app leaves 1600
    size = longer * 3 // 4, longer
    camera = _camera(sheet.size, size, random)
    optics = _blurred(sheet.grey, 0.4 * sheet.size[1] / longer)  # or the warp would alias
    sheet = sheet.showing(optics).moved(camera, size, f"photo {longer} px", outside=int(random.integers(40, 190)))
    lit = np.asarray(cv2.multiply(sheet.grey, _light(size, random), scale=1 / 255), np.uint8)
    soft = _blurred(lit, random.uniform(0.5, 1.1) * longer / 1600)
    return sheet.showing(_compressed(_noisy(soft, random, 4), random))


def _printed(grey: Grey, random: Generator, per_mm: float) -> Worn:
    sheet = Worn(grey, np.eye(3))
    width, height = sheet.size
    chance = random.random()
    if chance < 0.2:
        sheet = sheet.moved(_centred(scaling(0.9, 0.9), sheet.size, sheet.size), sheet.size, "printed at 90%")
    elif chance < 0.4:
        other = max(PAPER_SIZES.values(), key=lambda paper: abs(paper[1] * per_mm - height))
        size = round(other[0] * per_mm), round(other[1] * per_mm)
        fit = min(size[0] / width, size[1] / height)
        sheet = sheet.moved(_centred(scaling(fit, fit), sheet.size, size), size, "other paper")
    faded = random.random() < 0.15
    ink = random.uniform(90, 130) if faded else random.uniform(10, 50)
    return sheet.showing(_toned(sheet.grey, ink=ink, paper=random.uniform(225, 250)), *["faded"] * faded)


def _handled(sheet: Worn, random: Generator, per_mm: float) -> Worn:
    """Tear off, staple or scribble on corners; the same corner may suffer all three."""
    grey, mishaps = sheet.grey.copy(), []
    for mishap, chance in (("torn", 0.3), ("stapled", 0.25), ("scribbled", 0.15)):
        if random.random() >= chance:
            continue
        mishaps.append(mishap)
        corner = corners(*sheet.size)[random.integers(4)]
        inward = np.where(corner > 0, -per_mm, per_mm)
        if mishap == "torn":
            along = np.linspace(0, 1, 12)[:, None]
            edge = np.hstack([along, 1 - along]) * random.uniform(20, 60, 2) + random.normal(0, 1, (12, 2))
            missing = corner + np.vstack([edge, (-5, -5)]) * inward
            cv2.fillPoly(grey, [missing.astype(np.int32)], (int(random.choice([40, 250])),))
        else:
            count, spread, pen = (2, 4, 0.7) if mishap == "stapled" else (5, 10, 0.4)
            path = corner + (random.uniform(8, 22, 2) + random.normal(0, spread, (count, 2))) * inward
            cv2.polylines(grey, [path.astype(np.int32)], False, (50,), math.ceil(pen * per_mm))
    return sheet.showing(grey, *mishaps)


def _camera(sheet: tuple[int, int], picture: tuple[int, int], random: Generator) -> Matrix:
    """A pinhole view, tilted by up to 30 degrees and turned any way, with the whole sheet in the picture."""
    heading, tilt = random.uniform(0, 2 * math.pi), math.radians(random.uniform(0, 30))
    rotation = cv2.Rodrigues(np.array([math.cos(heading), math.sin(heading), 0]) * tilt)[0]
    distance = _FOCAL_LENGTH * max(sheet) / 0.8
    view = _turning(random.choice([0, 0, 0, 180, 90]) + random.normal(0, 6))
    view = view @ np.column_stack([rotation[:, :2], (0, 0, distance)]) @ shifting(-sheet[0] / 2, -sheet[1] / 2)
    outline = project(view, corners(*sheet))
    zoom = random.uniform(0.8, 0.98) * (picture / np.ptp(outline, axis=0)).min()
    middle = (outline.min(axis=0) + outline.max(axis=0)) / 2
    return shifting(picture[0] / 2, picture[1] / 2) @ scaling(zoom, zoom) @ shifting(*-middle) @ view


def _light(size: tuple[int, int], random: Generator) -> Grey:
    """A lamp to one side, and the soft-edged shadow of a hand or the phone."""
    x, y = np.meshgrid(np.linspace(-1, 1, 150), np.linspace(-1, 1, 200))
    lamp = 1 - 0.08 * np.hypot(x - random.uniform(-1, 1), y - random.uniform(-1, 1))
    heading = random.uniform(0, 2 * math.pi)
    depth = x * math.cos(heading) + y * math.sin(heading) - random.uniform(0, 0.8)
    shadow = 1 - random.uniform(0.2, 0.6) * np.clip(depth / random.uniform(0.02, 0.2), 0, 1)
    return np.asarray(cv2.resize((255 * lamp * shadow).astype(np.uint8), size))


def _turning(degrees: float) -> Matrix:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def _centred(matrix: Matrix, before: tuple[int, int], after: tuple[int, int]) -> Matrix:
    return shifting(after[0] / 2, after[1] / 2) @ matrix @ shifting(-before[0] / 2, -before[1] / 2)


def _askew(size: tuple[int, int], random: Generator, *, degrees: float, shift: float) -> Matrix:
    turn = _centred(_turning(random.uniform(-degrees, degrees)), size, size)
    return shifting(*random.uniform(-shift, shift, 2)) @ turn


def _toned(grey: Grey, *, ink: float, paper: float) -> Grey:
    return np.asarray(cv2.convertScaleAbs(grey, alpha=(paper - ink) / 255, beta=ink))


def _blurred(grey: Grey, sigma: float) -> Grey:
    return np.asarray(cv2.GaussianBlur(grey, (0, 0), sigma))


def _noisy(grey: Grey, random: Generator, sigma: float) -> Grey:
    tile = random.normal(0, sigma, (_NOISE_TILE, _NOISE_TILE)).round().astype(np.int8)
    height, width = grey.shape
    noise = np.tile(tile, (height // _NOISE_TILE + 1, width // _NOISE_TILE + 1))[:height, :width]
    return np.asarray(cv2.add(grey, noise, dtype=cv2.CV_8U))


def _compressed(grey: Grey, random: Generator) -> Grey:
    data = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(45, 90))])[1]
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_GRAYSCALE))
