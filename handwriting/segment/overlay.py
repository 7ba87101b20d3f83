"""A picture of what was found on a page, for a person to judge at a glance."""

import cv2
import numpy as np

from handwriting.ink.strokes import DigitalInk
from handwriting.page import DOUBTFUL, Page, Point, Status, Word
from handwriting.scans.resample import Grey
from handwriting.segment.strokes import Drawing

LONGEST_SIDE = 2000  # pixels: a dot still shows, and the picture opens at once
TINT = 0.22  # the share of a word's colour in its fill, light enough to read through

# Blue, green, red. Lines take turns between the two pairs, and a line's words between the colours of its pair.
_WORD_COLOURS = (((230, 120, 0), (200, 200, 0)), ((40, 170, 0), (0, 200, 220)))
_FLAGGED = (0, 0, 230)
_DOUBTED = (200, 0, 200)
_LINE = (130, 130, 130)


def overlay_png(grey: Grey, page: Page) -> bytes:
    """Each word is tinted. It is edged in red if it departs from the prompt, and in magenta if it is in doubt."""
    scale = min(1.0, LONGEST_SIDE / max(grey.shape))
    size = [max(1, round(side * scale)) for side in grey.shape[::-1]]
    picture = cv2.cvtColor(cv2.resize(grey, size, interpolation=cv2.INTER_AREA), cv2.COLOR_GRAY2BGR)
    fills = picture.copy()

    def scaled(points: list[Point]) -> list[np.ndarray]:
        return [np.rint(np.array(points) * scale).astype(np.int32)]

    for row, line in enumerate(page.lines):
        for place, word in enumerate(line.words):
            cv2.fillPoly(fills, scaled(word.outline), _WORD_COLOURS[row % 2][place % 2])
    picture = cv2.addWeighted(fills, TINT, picture, 1 - TINT, 0)
    for line in page.lines:
        cv2.polylines(picture, scaled(line.outline), True, _LINE, 1, cv2.LINE_AA)
        cv2.polylines(picture, scaled(line.baseline), False, _LINE, 1, cv2.LINE_AA)
    for word in page.words:
        if colour := _warning(word, page):
            cv2.polylines(picture, scaled(word.outline), True, colour, 2, cv2.LINE_AA)
    return cv2.imencode(".png", picture)[1].tobytes()


def ink_overlay_png(ink: DigitalInk, page: Page) -> bytes:
    """Each word's strokes are in its colour: red if it departs from the prompt, and magenta if it is in doubt."""
    colours: dict[str, tuple[int, int, int]] = {}
    for row, line in enumerate(page.lines):
        for place, word in enumerate(line.words):
            colour = _warning(word, page) or _WORD_COLOURS[row % 2][place % 2]
            colours |= {part.stroke: colour for part in word.strokes}
    drawing = Drawing.of(ink)
    palette = np.array([(255, 255, 255), *(colours.get(stroke.id, _LINE) for stroke in drawing.strokes)], np.uint8)
    return cv2.imencode(".png", palette[drawing.numbered()])[1].tobytes()


def _warning(word: Word, page: Page) -> tuple[int, int, int] | None:
    if page.prompt is None:  # every word is then unasked for, and a warning on each would say nothing
        return None
    return _FLAGGED if word.status != Status.OK else _DOUBTED if word.confidence < DOUBTFUL else None
