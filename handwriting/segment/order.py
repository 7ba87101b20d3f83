"""What the order of writing says of whose a stroke is."""

import numpy as np
from numpy.typing import NDArray

# Costs are minus the natural logarithm of a chance.
ONWARDS = 1.5  # of moving to the next word or line
ELSEWHERE = 3.5  # of any other move, such as going back for a dot


def by_writing_order(shares: NDArray[np.float64], weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """For strokes in the order of writing, the chance of each owner, given how much of each stroke votes for it.

    `weights` say how far each stroke's votes are trusted: a dot's place says less than a letter's.
    """
    count = shares.shape[1]
    moves = np.full((count, count), np.exp(-ELSEWHERE))
    moves[np.arange(count - 1), np.arange(1, count)] = np.exp(-ONWARDS)
    np.fill_diagonal(moves, 1)
    odds = (shares + 0.002) ** weights[:, None]
    chances, carried = np.empty_like(odds), np.ones(count)
    for stroke, row in enumerate(odds):
        chances[stroke] = carried * row / (carried @ row)
        carried = chances[stroke] @ moves
    carried = np.ones(count)
    for stroke in reversed(range(len(odds))):
        chances[stroke] *= carried
        carried = moves @ (carried * odds[stroke])
        carried /= carried.sum()
    return chances / chances.sum(axis=1, keepdims=True)


def trust(sizes: NDArray[np.float64]) -> NDArray[np.float64]:
    """From the strokes' amounts of ink."""
    return np.clip(np.sqrt(sizes / np.percentile(sizes, 70)) * 2, 0.8, 3)
