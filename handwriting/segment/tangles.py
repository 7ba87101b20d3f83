"""Where lines run into each other, a closer look at whose each pixel is.

Every other line is called even and the rest odd. The tangle network sees the ink at twice the page network's detail,
and where the even and the odd lines run, and says for each pixel which of the two kinds it is.
"""

import numpy as np
from numpy.typing import NDArray

from handwriting.segment import maps
from handwriting.segment.model import Floats, run_on_page
from handwriting.segment.pixels import Pixels

DETAIL = 2  # working pixels to one of the page network's: strokes that do not touch are still apart
CHANNELS = DETAIL**2 + 4
REACH = 1.2  # letter heights over which a line's presence fades


def tangle_picture(ink: NDArray[np.generic], even: NDArray[np.floating], odd: NDArray[np.floating]) -> Floats:
    """`ink` is in working pixels. The others hold each line's height at each of the network's columns, or infinity."""
    rows, columns = len(ink) // DETAIL, ink.shape[1] // DETAIL
    picture = np.zeros((CHANNELS, rows, columns), np.float32)
    picture[: DETAIL**2] = ink.reshape(rows, DETAIL, columns, DETAIL).transpose(1, 3, 0, 2).reshape(-1, rows, columns)
    for channel, lines in ((-4, even), (-2, odd)):
        for heights in np.clip(lines, -1000, rows + 1000).astype(np.float32):
            near = heights[heights < rows + 1000]
            top = max(int(near.min(initial=rows) - 3 * maps.LETTER_HEIGHT), 0)
            bottom = min(max(int(near.max(initial=0) + 3 * maps.LETTER_HEIGHT), top), rows)
            below = (np.arange(top, bottom, dtype=np.float32)[:, None] + 0.5 - heights) / np.float32(maps.LETTER_HEIGHT)
            presence = np.exp(-np.minimum((below / REACH) ** 2, 20))
            picture[channel, top:bottom] += presence
            picture[channel + 1, top:bottom] += 2 * below * presence
    return picture


def even_odds(pixels: Pixels, heights: NDArray[np.floating], rows: int) -> Floats:
    """For each pixel, the logarithm of the odds that it is an even line's. `heights` has a row for each line."""
    ink = np.zeros((rows * DETAIL, heights.shape[1] * DETAIL), np.uint8)
    ink[pixels.ys, pixels.xs] = 1
    found = run_on_page("tangles", tangle_picture(ink, heights[::2], heights[1::2]))
    return found[pixels.ys % DETAIL * DETAIL + pixels.xs % DETAIL, pixels.ys // DETAIL, pixels.xs // DETAIL]
