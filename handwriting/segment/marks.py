"""Give dots and accents to the letters that need them.

Between crowded lines, a dot's place does not say whose it is. Once the words are aligned, the text does.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat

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
UPRIGHT = 0.3  # a slender piece this tall is an alef or a comma
DASH = 0.3  # a mark this wide is two dots, or three
DRIFT = 0.36  # how far a mark usually is from the middle of its letter, along the line
NEEDED = 2.8  # for a mark that some letter is still without
ACROSS = 2.0  # against taking it from the word beside
SUREST = 0.995  # the network is never surer than this


@dataclass
class _Marks:
    """A page's small loose pieces, with one entry for each in every field."""

    words: list[ReadWord]
    pieces: NDArray[np.int32]
    middles: NDArray[np.float64]
    sizes: NDArray[np.intp]
    dots: NDArray[np.intp]
    lines: NDArray[np.intp]
    rivals: NDArray[np.intp]
    sure: NDArray[np.float64]


@dataclass
class _Needs:
    """What one line's letters are written with."""

    words: list[ReadWord]
    xs: NDArray[np.float64]
    sides: NDArray[np.intp]
    dots: list[int]  # still to be found


def settle_marks(lines: Sequence[ReadLine]) -> None:
    """The likeliest pairs of a mark and a letter are made first. A mark that no letter needs stays where it is."""
    if not lines:
        return
    marks, needs = _marks(lines), [_needs(line) for line in lines]
    holders = np.array(list(map(id, marks.words)))
    pairs: list[tuple[float, int, int, int]] = []
    for index, (line, need) in enumerate(zip(lines, needs, strict=True)):
        near = np.flatnonzero((marks.lines == index) | (marks.rivals == index))
        xs, ys = marks.middles[near].T
        sides = np.sign(ys - line.evidence.line.centre(xs.astype(np.int32)))
        chances = np.where(marks.lines[near] == index, marks.sure[near], 1 - marks.sure[near])
        scores = NEEDED + np.log(chances)[:, None] - ((need.xs - xs[:, None]) / (DRIFT * LETTER_HEIGHT)) ** 2 / 2
        takers = np.array(list(map(id, need.words)))
        scores -= ACROSS * ((marks.lines[near] == index)[:, None] & (holders[near, None] != takers))
        better = (need.sides == sides[:, None]) & (scores > np.log(marks.sure[near])[:, None])
        rows, columns = np.nonzero(better)
        pairs += zip((-scores[better]).tolist(), near[rows].tolist(), repeat(index), columns.tolist(), strict=False)
    settled, met = set(), set()
    for _, mark, index, letter in sorted(pairs):
        if mark not in settled and needs[index].dots[letter] > 0:
            settled.add(mark)
            met.add((index, letter))
            needs[index].dots[letter] -= marks.dots[mark]
            marks.words[mark].give(marks.pieces[mark], needs[index].words[letter])
    for mark in set(range(len(marks.words))) - settled:
        marks.words[mark].spare += int(marks.sizes[mark])
    for index, need in enumerate(needs):
        for letter, word in enumerate(need.words):
            word.unmet += (index, letter) not in met


def _marks(lines: Sequence[ReadLine]) -> _Marks:
    words = [word for line in lines for word in line.words]
    ink = Pixels.joined([word.ink for word in words])
    word_of = np.repeat(np.arange(len(words)), [len(word.ink) for word in words])
    low, high, firsts, counts = ink.by_piece(word_of)
    sizes, middles = (high - low)[:, :2] / LETTER_HEIGHT, (high + low)[:, :2] / 2
    owners = np.repeat(np.arange(len(lines)), [len(line.words) for line in lines])[low[:, 2]]
    centres = np.array([line.evidence.line.centre(middles[:, 0].astype(np.int32)) for line in lines])
    off_centre = np.abs(middles[:, 1] - centres[owners, np.arange(len(owners))]) > OFF_CENTRE * LETTER_HEIGHT
    upright = (sizes[:, 1] > UPRIGHT) & (sizes[:, 1] > 1.5 * sizes[:, 0])
    kept = (sizes < LARGEST).all(axis=1) & ~upright & off_centre & (low[:, 2] == high[:, 2])
    first = ink[firsts[kept]]
    dots = np.where(sizes[kept, 0] > DASH, 3, 1)
    held_by = [words[index] for index in low[kept, 2]]
    sure = first.sure.clip(0.01, SUREST)
    return _Marks(held_by, first.pieces, middles[kept], counts[kept], dots, owners[kept], first.rivals, sure)


def _needs(line: ReadLine) -> _Needs:
    words, frames, sides, dots = [], [], [], []
    for word in line.words:
        if word.spelled and len(word.edges):
            for slot, letter in enumerate(word.spelled.written):
                for side, count in loose_marks(letter):
                    words.append(word)
                    frames.append((word.edges[slot] + word.edges[slot + 1]) / 2)
                    sides.append(side)
                    dots.append(count)
    return _Needs(words, line.evidence.xs_at(np.array(frames)), np.array(sides, np.intp), dots)
