"""Find the lines and words of digital ink. It is drawn, and then read as a scan is, but no stroke is ever cut."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from handwriting.ink.strokes import DigitalInk, Stroke
from handwriting.page import Frame, Line, Page, Prompt, StrokeRange
from handwriting.segment.align import align
from handwriting.segment.assemble import assemble, new_words
from handwriting.segment.lines import find_lines
from handwriting.segment.model import Model, load_model
from handwriting.segment.paper import LETTER_HEIGHT, find_ink
from handwriting.segment.pixels import Pixels

MOST_PIXELS = 12_000_000
LONGEST_SIDE = 16_000  # pixels
MARGIN = 24  # pixels
_SUBPIXELS = 3  # bits


@dataclass
class Drawing:
    strokes: list[Stroke]
    origin: NDArray[np.float64]
    scale: float  # pixels to a unit of ink
    size: tuple[int, int]

    @classmethod
    def of(cls, ink: DigitalInk) -> Drawing:
        """With letters about as high as the segmenter likes them."""
        strokes = [stroke for stroke in ink.strokes if stroke.touching and len(stroke.values)]
        points = np.concatenate([stroke.points for stroke in strokes] or [np.zeros((1, 2))])
        extent = np.ptp(points, axis=0) + 1e-9
        height = max(
            np.percentile([np.ptp(stroke.points[:, 1]) for stroke in strokes] or [np.float64(0)], 80),
            extent.max() / 500,
        )
        scale = min(LETTER_HEIGHT / height, (MOST_PIXELS / extent.prod()) ** 0.5, LONGEST_SIDE / extent.max())
        width, height = (extent * scale + 2 * MARGIN).astype(int).tolist()
        return cls(strokes, points.min(axis=0) - MARGIN / scale, float(scale), (width, height))

    def numbered(self, shrink: tuple[float, float] = (1, 1)) -> NDArray[np.uint16]:
        """Each stroke's pixels hold its number, from 1."""
        canvas = np.zeros((round(self.size[1] / shrink[1]), round(self.size[0] / shrink[0])), np.uint16)
        for number, stroke in enumerate(self.strokes, 1):
            path = np.rint(self.pixels(stroke.points[[0, *range(len(stroke.points))]], shrink) * 2**_SUBPIXELS)
            cv2.polylines(canvas, [path.astype(np.int32)], False, (number,), 2, cv2.LINE_8, _SUBPIXELS)
        return canvas

    def pixels(self, points: NDArray[np.float64], shrink: tuple[float, float]) -> NDArray[np.float64]:
        return (points - self.origin) * self.scale / shrink


def segment_ink(ink: DigitalInk, prompt: Prompt | None, *, model: Model | None = None) -> Page:
    drawing = Drawing.of(ink)
    seen = find_ink(np.where(drawing.numbered() > 0, np.uint8(0), np.uint8(255)), letter_height=LETTER_HEIGHT)
    numbered = drawing.numbered(seen.scale)
    ys, xs = np.nonzero(numbered)
    # A stroke that later ones cover completely is still there by its first point.
    firsts = drawing.pixels(np.reshape([stroke.points[0] for stroke in drawing.strokes], (-1, 2)), seen.scale)
    pixels = Pixels.joined(
        [Pixels.at(xs, ys, numbered[ys, xs] - 1), Pixels.at(firsts[:, 0], firsts[:, 1], np.arange(len(firsts)))]
    )
    found = find_lines(seen, pixels, prompt.direction if prompt else None, strokes=True)
    reading = align([line.ink for line in found], prompt, model or load_model())
    lines = []
    for line, read, words in zip(found, reading.lines, new_words(reading.lines), strict=True):
        for word, read_word in zip(words, read.words, strict=True):
            word.strokes = [StrokeRange(drawing.strokes[number].id) for number in np.unique(read_word.ink.pieces)]
        baseline = np.rint(line.baseline * seen.scale / drawing.scale + drawing.origin).astype(int).tolist()
        strokes = [part for word in words for part in word.strokes]
        lines.append(Line(id="", strokes=strokes, words=words, baseline=[(x, y) for x, y in baseline]))
    width, height = np.ceil(drawing.origin + np.divide(drawing.size, drawing.scale)).astype(int).tolist()
    return assemble(Frame(max(width, 1), max(height, 1), "ink", ink.per_inch), prompt, reading, lines)
