"""Where lines run into each other, a closer look at whose each pixel is.

Every other line is called even and the rest odd. The tangle network sees the ink at twice the page network's detail,
where the even and the odd lines run, and what their text has above and below each place. It says for each pixel which
of the two kinds it is.
"""

import numpy as np
from numpy.typing import NDArray

from handwriting.segment import maps
from handwriting.segment.model import Floats, in_sight, run_on_page
from handwriting.segment.pixels import Pixels
from handwriting.text.reach import KINDS

DETAIL = 2  # working pixels to one of the page network's: strokes that do not touch are still apart
LINE_CHANNELS = 2 + KINDS
CHANNELS = DETAIL**2 + 2 * LINE_CHANNELS
SHIFT = 2  # the network's pixels: half of its coarsest step
SIGHT = 3 * maps.GRID  # the network's pixels: about as far as it sees
FADE = (1.2, 1.7)  # letter heights over which a line's presence fades, and what its text calls for


def by_column(spans: NDArray[np.floating], reaches: NDArray[np.bool_], columns: int) -> NDArray[np.bool_]:
    """From each letter's two sides and its `reaches`, what a line has above and below each of the network's columns."""
    xs = np.arange(columns) + 0.5
    covers = (spans.min(axis=1)[:, None] <= xs) & (xs < spans.max(axis=1)[:, None])
    return np.asarray(np.moveaxis(reaches, 0, -1).astype(np.float32) @ covers.astype(np.float32) > 0)


def in_cells(mask: NDArray[np.generic]) -> Floats:
    """A channel for each of the working pixels that make one of the network's."""
    rows, columns = len(mask) // DETAIL, mask.shape[1] // DETAIL
    cells = mask.reshape(rows, DETAIL, columns, DETAIL).transpose(1, 3, 0, 2)
    return cells.reshape(-1, rows, columns).astype(np.float32)


def tangle_picture(
    ink: NDArray[np.generic], heights: NDArray[np.floating], reaches: NDArray[np.bool_], first: int = 0
) -> Floats:
    """`ink` is in working pixels. The others have a row for each line, by column; `heights` is infinite beyond it."""
    rows, columns = len(ink) // DETAIL, ink.shape[1] // DETAIL
    picture = np.zeros((CHANNELS, rows, columns), np.float32)
    picture[: DETAIL**2] = in_cells(ink)
    kinds = picture[DETAIL**2 :].reshape(2, LINE_CHANNELS, rows, columns)
    for index, course in enumerate(np.clip(heights, -1000, rows + 1000).astype(np.float32)):
        near = course[course < rows + 1000]
        top = max(int(near.min(initial=rows) - 3 * maps.LETTER_HEIGHT), 0)
        bottom = min(max(int(near.max(initial=0) + 3 * maps.LETTER_HEIGHT), top), rows)
        below = (np.arange(top, bottom, dtype=np.float32)[:, None] + 0.5 - course) / np.float32(maps.LETTER_HEIGHT)
        presence, called = (np.exp(-np.minimum((below / fade) ** 2, 20)) for fade in FADE)
        own = kinds[(index + first) % 2, :, top:bottom]
        own[0] += presence
        own[1] += 2 * below * presence
        for reach, side in zip(reaches[index], (below < 0, below >= 0), strict=True):
            own[2:] += reach[:, None].astype(np.float32) * (called * side)
    return picture


def even_odds(
    pixels: Pixels, heights: NDArray[np.floating], reaches: NDArray[np.bool_], rows: int, *, twice: bool
) -> Floats:
    """For each pixel, the logarithm of the odds that it is an even line's."""
    down, across = in_sight(pixels.ys // DETAIL, rows, SIGHT), in_sight(pixels.xs // DETAIL, heights.shape[1], SIGHT)
    ys, xs = pixels.ys - down.start * DETAIL, pixels.xs - across.start * DETAIL
    ink = np.zeros(((down.stop - down.start) * DETAIL, (across.stop - across.start) * DETAIL), np.uint8)
    ink[ys, xs] = 1
    within, ys, xs = ys % DETAIL * DETAIL + xs % DETAIL, ys // DETAIL, xs // DETAIL
    picture = tangle_picture(ink, heights[:, across] - down.start, reaches[..., across])
    even = run_on_page("tangles", picture)[within, ys, xs]
    if not twice:
        return np.asarray(even)
    # A second look, with the kinds swapped and the picture moved against the network's grid, evens out its whims.
    cells, evens, odds = np.split(np.arange(CHANNELS), [DETAIL**2, DETAIL**2 + LINE_CHANNELS])
    moved = np.zeros(np.add(picture.shape, (0, maps.GRID, maps.GRID)), np.float32)
    moved[np.concatenate([cells, odds, evens]), SHIFT : SHIFT - maps.GRID, SHIFT : SHIFT - maps.GRID] = picture
    return np.asarray((even - run_on_page("tangles", moved)[within, ys + SHIFT, xs + SHIFT]) / 2, np.float32)
