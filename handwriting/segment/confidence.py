"""The chance that a word's outline is right, from signs of trouble that add up as log-odds."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
import regex

from handwriting.page import Status
from handwriting.segment.align import ReadLine
from handwriting.segment.paper import LETTER_HEIGHT
from handwriting.segment.pixels import Pixels

# Round figures, set so that confidence matches how often words are right on the scored sets.
BASE = -2.6
SIZE = 0.8  # for each e-fold of its ink: a small word is spoiled by one dot
DISPUTED = -0.7  # for each e-fold of the share of its ink that is in question, along the line and between lines
UNDISPUTED = 0.003  # the least such share
CUT = -1.0  # it shares a stroke with a neighbour
FAR = -0.6  # by the root of the share of its ink that lies...
FAR_OFF = 0.85  # ...this many letter heights from the line's centre
SPARE = -0.9  # by the root of the share of its ink that is in marks that no letter needs
UNMET = -0.5  # for each mark that it lacks, up to two
FIT = 0.3
DEPARTS = -1.5  # it departs from the prompt, or its neighbour does
QUOTED = -1.4  # it is a quotation mark or a bracket, or its neighbour is
MISPLACED = -2.5  # the scribe kept the prompt's lines, yet this word is on another
KEPT_LINES = 0.8  # the share of words that are on their own row's line, if the scribe did

_ENCLOSING = regex.compile(r"[\p{Quotation_Mark}\p{Ps}\p{Pe}]+")


def confidences(lines: Sequence[ReadLine]) -> list[list[float]]:
    if not lines:
        return []
    inks = [Pixels.joined([word.ink for word in line.words]) for line in lines]
    ink = Pixels.joined([own[np.flatnonzero(own.sure < 0.995)] for own in inks])
    rows = [Counter(word.spelled.row for word in line.words if word.spelled) for line in lines]
    kept = sum(max(row.values(), default=0) for row in rows) >= KEPT_LINES * sum(row.total() for row in rows)
    found = []
    for index, (line, row) in enumerate(zip(lines, rows, strict=True)):
        lost = ink[np.flatnonzero(ink.rivals == index)]
        missing = np.append(0, np.bincount(lost.xs, 1 - lost.sure, ink.xs.max(initial=0) + 1).cumsum())
        own, sizes = inks[index], np.array([len(word.ink) for word in line.words])
        starts = sizes.cumsum() - sizes
        sides = [np.minimum.reduceat(own.xs, starts) - 4, np.maximum.reduceat(own.xs, starts) + 5]
        left, right = missing.take(sides, mode="clip")
        astray = (sizes - np.add.reduceat(own.sure, starts) + right - left) / sizes
        off_centre = np.abs(own.ys - line.evidence.line.centre(own.xs)) > FAR_OFF * LETTER_HEIGHT
        far = np.add.reduceat(off_centre, starts) / sizes
        odds = []
        for place, (word, *shares) in enumerate(zip(line.words, astray.tolist(), far.tolist(), strict=True)):
            misplaced = kept and word.spelled is not None and row[word.spelled.row] < row.total() / 2
            odds.append(_log_odds(line, place, *shares) + MISPLACED * misplaced)
        found.append([round(1 / (1 + math.exp(-value)), 4) for value in odds])
    return found


def _log_odds(line: ReadLine, place: int, astray: float, far: float) -> float:
    """Both are shares of the word's ink: what may be in the wrong line, its own or beside it, and what is FAR_OFF."""
    word, size = line.words[place], len(line.words[place].ink)
    around = line.words[max(place - 1, 0) : place + 2]
    departs = any(other.status is not Status.OK for other in around)
    quoted = any(other.spelled and _ENCLOSING.fullmatch(other.spelled.token.text) for other in around)
    return float(
        BASE
        + SIZE * math.log(size / LETTER_HEIGHT**2)
        + DISPUTED * (math.log(word.disputed + UNDISPUTED) + math.log(astray + UNDISPUTED))
        + CUT * word.cut
        + FAR * math.sqrt(far)
        + SPARE * math.sqrt(min(word.spare / size, 1))
        + UNMET * min(word.unmet, 2)
        + FIT * min(max(word.fit or 0, -1.5), 1)
        + DEPARTS * departs
        + QUOTED * quoted
    )
