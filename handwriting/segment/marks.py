"""Give dots and accents to the letters that need them.

Between crowded lines, a dot's place does not say whose it is. Once the words are aligned, the text does.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from handwriting.segment.align import ReadLine
from handwriting.segment.paper import LETTER_HEIGHT
from handwriting.segment.pixels import Pixels
from handwriting.segment.words import ReadWord
from handwriting.text.dots import loose_marks

# Lengths are in letter heights, and scores are logarithms of odds.
LARGEST = (1.2, 0.75)  # a mark's width and height
OFF_CENTRE = 0.2  # a mark lies at least this far from the middle of its line
DASH = 0.3  # a mark this wide is two dots, or three
DRIFT = 0.42  # how far a mark usually is from the middle of its letter, along the line
NEEDED = 2.0  # for a mark that some letter is still without
PLACE = 1.0  # the weight of what the page network thinks
SUREST = 0.995  # the network is never surer than this


@dataclass
class _Mark:
    line: int
    word: ReadWord
    piece: int
    x: float
    y: float
    dots: int
    chances: dict[int, float]  # of its own line and of the likeliest other


@dataclass
class _Needs:
    """What one line's letters are written with."""

    words: list[ReadWord]
    xs: NDArray[np.float64]
    sides: NDArray[np.intp]
    dots: list[int]  # still to be found


def settle_marks(lines: Sequence[ReadLine]) -> None:
    """The likeliest pairs of a mark and a letter are made first. A mark that no letter needs stays where it is."""
    needs = [_needs(line) for line in lines]
    marks = [mark for index, line in enumerate(lines) for mark in _marks(index, line)]
    pairs = []
    for number, mark in enumerate(marks):
        for index, chance in mark.chances.items():
            side = np.sign(mark.y - lines[index].evidence.line.centre(np.array([int(mark.x)]))[0])
            scores = NEEDED + PLACE * np.log(chance) - ((needs[index].xs - mark.x) / (DRIFT * LETTER_HEIGHT)) ** 2 / 2
            better = (needs[index].sides == side) & (scores > PLACE * np.log(mark.chances[mark.line]))
            pairs += [(-scores[need], number, index, need) for need in np.flatnonzero(better).tolist()]
    settled = set()
    for _, number, index, need in sorted(pairs):
        if number not in settled and needs[index].dots[need] > 0:
            settled.add(number)
            needs[index].dots[need] -= marks[number].dots
            _give(marks[number], needs[index].words[need])


def _give(mark: _Mark, word: ReadWord) -> None:
    own = mark.word.ink.pieces == mark.piece
    if word is not mark.word and not own.all():
        word.ink, mark.word.ink = Pixels.joined([word.ink, mark.word.ink[own]]), mark.word.ink[~own]


def _marks(index: int, line: ReadLine) -> list[_Mark]:
    marks = []
    for word in line.words:
        ink = word.ink
        order = ink.pieces.argsort(kind="stable")
        starts = np.flatnonzero(np.diff(ink.pieces[order], prepend=-1))
        points = np.column_stack([ink.xs[order], ink.ys[order]])
        low, high = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
        sizes, middles = (high - low) / LETTER_HEIGHT, (high + low) / 2
        offsets = np.abs(middles[:, 1] - line.evidence.line.centre(middles[:, 0].astype(np.int32))) / LETTER_HEIGHT
        for piece in np.flatnonzero((sizes < LARGEST).all(axis=1) & (offsets > OFF_CENTRE)).tolist():
            first = order[starts[piece]]
            sure = min(float(ink.sure[first]), SUREST)
            chances = {int(ink.rivals[first]): 1 - sure, index: sure}
            dots = 3 if sizes[piece, 0] > DASH else 1
            x, y = middles[piece]
            marks.append(_Mark(index, word, int(ink.pieces[first]), x, y, dots, chances))
    return marks


def _needs(line: ReadLine) -> _Needs:
    words, frames, sides, dots = [], [], [], []
    for word in line.words:
        if word.spelled and len(word.edges):
            for slot, letter in enumerate(word.spelled.written()):
                for side, count in loose_marks(letter):
                    words.append(word)
                    frames.append((word.edges[slot] + word.edges[slot + 1]) / 2)
                    sides.append(side)
                    dots.append(count)
    return _Needs(words, line.evidence.xs_at(np.array(frames)), np.array(sides, np.intp), dots)
