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
    ink = Pixels.joined([word.ink for line in lines for word in line.words])
    ink = ink[np.flatnonzero(ink.sure < 0.995)]
    rows = [Counter(word.spelled.row for word in line.words if word.spelled) for line in lines]
    kept = sum(max(row.values(), default=0) for row in rows) >= KEPT_LINES * sum(row.total() for row in rows)
    found = []
    for index, (line, row) in enumerate(zip(lines, rows, strict=True)):
        lost = ink[np.flatnonzero(ink.rivals == index)]
        missing = np.append(0, np.bincount(lost.xs, 1 - lost.sure, ink.xs.max(initial=0) + 1).cumsum())
        odds = []
        for place, word in enumerate(line.words):
            beside = np.ptp(missing.take([word.ink.xs.min() - 4, word.ink.xs.max() + 5], mode="clip"))
            misplaced = kept and word.spelled is not None and row[word.spelled.row] < row.total() / 2
            odds.append(_log_odds(line, place, float(beside)) + MISPLACED * misplaced)
        found.append([round(1 / (1 + math.exp(-value)), 4) for value in odds])
    return found


def _log_odds(line: ReadLine, place: int, lost: float) -> float:
    """`lost` is how much ink beside it may be its own, though another line has it."""
    word, size = line.words[place], len(line.words[place].ink)
    offsets = np.abs(word.ink.ys - line.evidence.line.centre(word.ink.xs)) / LETTER_HEIGHT
    astray = (size - word.ink.sure.sum() + lost) / size
    around = line.words[max(place - 1, 0) : place + 2]
    departs = any(other.status is not Status.OK for other in around)
    quoted = any(other.spelled and _ENCLOSING.fullmatch(other.spelled.token.text) for other in around)
    return float(
        BASE
        + SIZE * math.log(size / LETTER_HEIGHT**2)
        + DISPUTED * (math.log(word.disputed + UNDISPUTED) + math.log(astray + UNDISPUTED))
        + CUT * word.cut
        + FAR * math.sqrt(np.count_nonzero(offsets > FAR_OFF) / size)
        + SPARE * math.sqrt(min(word.spare / size, 1))
        + UNMET * min(word.unmet, 2)
        + FIT * min(max(word.fit or 0, -1.5), 1)
        + DEPARTS * departs
        + QUOTED * quoted
    )
