"""What the order of writing says of whose a stroke is."""

import numpy as np
from numpy.typing import NDArray

from handwriting.segment.paper import LETTER_HEIGHT
from handwriting.segment.pixels import Pixels

# Costs are minus the logarithm of a chance: of moving on to the next owner, and of any other move.
BETWEEN_WORDS = (1.5, 3.5)
BETWEEN_LINES = (4.0, 8.0)
CLINGING = 6.0  # more, for a mark that is made just after the letters beside it: no word starts with one
MARK = 0.6 * LETTER_HEIGHT  # a mark's greatest height; it may be half as wide again
DOT = 0.2 * LETTER_HEIGHT  # what is larger is a small letter, unless it is...
OFF_LEVEL = 0.35 * LETTER_HEIGHT  # ...this far above or below the letters
BESIDE = 1.3 * LETTER_HEIGHT
RECENT = 4  # strokes
FLOOR = 0.002  # the chance of an owner that no pixel votes for


def by_writing_order(
    shares: NDArray[np.float64], pixels: Pixels, strokes: NDArray[np.intp], costs: tuple[float, float]
) -> NDArray[np.float64]:
    """The chance of each owner for each stroke, given the share of its pixels that vote for it.

    `strokes` numbers each pixel's stroke from 0, in the order of writing.
    """
    count = shares.shape[1]
    moves = np.full((count, count), np.exp(-costs[1]))
    moves[np.arange(count - 1), np.arange(1, count)] = np.exp(-costs[0])
    np.fill_diagonal(moves, 0)
    free, held = (moves * factor + np.eye(count) for factor in (1, np.exp(-CLINGING)))
    arrivals = [held if clings else free for clings in _clinging(pixels, strokes)]
    sizes = np.bincount(strokes)
    trust = np.clip(2 * np.sqrt(sizes / np.percentile(sizes, 70)), 0.8, 3)  # a dot's place says less than a letter's
    odds = (shares + FLOOR) ** trust[:, None]
    chances, carried = np.empty_like(odds), np.ones(count)
    for stroke, row in enumerate(odds):
        carried = (carried @ arrivals[stroke]) * row
        chances[stroke] = carried = carried / carried.sum()
    carried = np.ones(count)
    for stroke in reversed(range(len(odds))):
        chances[stroke] *= carried
        carried = arrivals[stroke] @ (carried * odds[stroke])
        carried /= carried.sum()
    return chances / chances.sum(axis=1, keepdims=True)


def _clinging(pixels: Pixels, strokes: NDArray[np.intp]) -> NDArray[np.bool_]:
    low, high, _, sizes = pixels.by_piece()
    small = np.asarray((high - low < (1.5 * MARK, MARK)).all(axis=1))
    tiny = np.asarray((high - low < DOT).all(axis=1))
    levels = np.bincount(strokes, pixels.ys) / sizes
    clinging = np.zeros(len(sizes), bool)
    for back in range(1, RECENT + 1):
        after, before = low[back:] - high[:-back], low[:-back] - high[back:]
        apart = np.maximum(after, before).max(axis=1, initial=0)
        marking = tiny[back:] | (np.abs(levels[back:] - levels[:-back]) > OFF_LEVEL)
        clinging[back:] |= small[back:] & marking & ~small[:-back] & (apart < BESIDE)
    # What lies within the next stroke is the start of a letter.
    clinging[:-1] &= ~((low[:-1] >= low[1:]) & (high[:-1] <= high[1:])).all(axis=1)
    return clinging
