"""Roughly which part of the prompt each line holds, so that the exact search need only look there."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from handwriting.segment.spelling import Spelled

# Scores are in letters matched.
CHANCE = 0.4  # the share of letters that two unrelated lines have in common
DRIFT = 0.12  # for each letter between where a line should start, after the one before it, and where it does
LEAP = 4.0  # the most that this costs: a line was skipped or added
ROW_START = 1.5  # for starting where a line of the prompt does
SLACK = 2  # tokens added on each side


def locate(guesses: Sequence[str], lengths: Sequence[float], tokens: Sequence[Spelled]) -> list[range]:
    """For each line, the tokens that it may hold. `lengths` are in letters. Neither end ever moves back."""
    text = " ".join(token.outline for token in tokens)
    starts = np.cumsum([0] + [len(token.outline) + 1 for token in tokens])
    rows = np.array([token.row for token in tokens] + [-1])
    bonus = ROW_START * (np.diff(rows, prepend=-2) != 0)
    between = (starts[:, None] - starts).astype(np.float32)
    backwards = np.float32(1e6) * (between < 0)
    best, trail = -np.minimum(DRIFT * starts, LEAP), []
    for guess, length in zip(guesses, lengths, strict=True):
        stretches = [text[start : start + len(guess)] for start in starts.tolist()]
        alike = cdist([guess], stretches, scorer=Indel.normalized_similarity)[0]
        best = best + bonus + np.maximum(alike - CHANCE, 0) * len(guess)
        onwards = best - (np.minimum(DRIFT * np.abs(between - float(length + 1)), LEAP) + backwards)
        trail.append(onwards.argmax(axis=1))
        best = onwards[np.arange(len(best)), trail[-1]]
    firsts = [int((best - np.minimum(DRIFT * (starts[-1] - starts), LEAP)).argmax())]
    for came_from in reversed(trail):
        firsts.insert(0, int(came_from[firsts[0]]))
    windows, stop = [], 0
    for first, following, length in zip(firsts, firsts[1:], lengths, strict=False):
        least, most = np.searchsorted(starts, starts[first] + np.array([length, 1.5 * length + 10]))
        stop = max(stop, min(int(np.clip(following, least, most)) + SLACK, len(tokens)))
        windows.append(range(max(first - SLACK, 0), stop))
    return windows
