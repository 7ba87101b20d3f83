"""MADCAT's seven line attributes, as far as they can be measured. A person may change each."""

import numpy as np
import regex

from handwriting.editing.surface import Surface
from handwriting.page import Line, Page, Status
from handwriting.text.coverage import is_cursive

SHORT = 2  # words
SKEW = 0.05  # radians
SLANT = 0.3  # of a pixel across for each down
POOR = 0.4  # the share of a line's words that the aligner could not make out
_SHEARS = np.linspace(-0.6, 0.6, 9)


def measure_attributes(page: Page, surface: Surface, *, ruled: bool) -> None:
    texts = page.texts
    cursive = is_cursive(" ".join(texts.values()))
    foreign = regex.compile(r"(?V1)[\p{L}--\p{Arabic}--\p{Common}]" if cursive else r"\p{Arabic}")
    inks = [surface.held_by(line) for line in page.lines]
    # A piece that two lines share is a stroke that runs into its neighbour.
    pieces = [np.flatnonzero(np.bincount(surface.pieces[ink]) > 10) for ink in inks]
    shared = np.flatnonzero(np.bincount(np.concatenate([np.zeros(0, int), *pieces])) > 1)
    for line, ink, own in zip(page.lines, inks, pieces, strict=True):
        unread = [
            word.status in (Status.TYPO, Status.UNCLEAR) or word.confidence < 0.5 for word in line.words if word.token
        ]
        line.attributes = {
            "overlap": bool(np.isin(own, shared).any()),
            "poor_legibility": sum(unread) > POOR * len(unread),
            "other_script": bool(foreign.search(page.text_of(line, texts))),
            "ruled": ruled,
            "short": len(line.words) <= SHORT,
            "skew": len(line.words) > SHORT and _slope(line) > SKEW,
            "slant": bool(ink.any()) and _slant(surface.xs[ink], surface.ys[ink]) >= SLANT,
        }


def _slope(line: Line) -> float:
    (x0, y0), (x1, y1) = line.baseline[0], line.baseline[-1]
    return abs(y1 - y0) / max(x1 - x0, 1)


def _slant(xs: np.ndarray, ys: np.ndarray) -> float:
    """The shear that makes the most strokes upright."""
    columns = (xs + _SHEARS[:, None] * (ys - ys.mean())).astype(int)
    return float(abs(_SHEARS[np.argmax([(np.bincount(own - own.min()) ** 2).sum() for own in columns])]) + 1e-6)
