from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from handwriting.segment.chain import Chain
from handwriting.segment.model import load_model
from handwriting.segment.posteriors import _Breaks, posteriors
from handwriting.segment.spelling import spell
from handwriting.text.prompts import prompt_from_text


def by_the_book(chains, odds, tokens):
    """Forward-backward over one frame after another, with a full matrix between each two."""
    breaks, matrices = _Breaks(tokens), []
    stops = [[0], *(range(own.window.start, own.window.stop + 1) for own in chains), [len(tokens)]]
    gaps = [np.ones((1, 1)), *(np.eye(len(own.classes))[own.gaps] for own in chains), np.ones((1, 1))]
    for line, (ends, starts) in enumerate(pairwise(stops)):
        matrices.append(gaps[line].T @ breaks.weights(np.array(ends), np.array(starts)) @ gaps[line + 1])
        if line < len(chains):
            moves = np.diag(chains[line].stay) + np.diag(chains[line].step[:-1], 1)
            np.add.at(moves, tuple(chains[line].leaps), chains[line].leap)
            matrices += [moves] * (len(odds[line]) - 1)
    rows, forwards, backwards = [row for own in odds for row in own], [np.ones(1)], [matrices[-1][:, 0]]
    for matrix, row in zip(matrices, rows, strict=False):
        forwards.append((weights := forwards[-1] @ matrix * row) / weights.sum())
    for matrix, row in zip(matrices[-2:0:-1], rows[::-1], strict=False):
        backwards.append((weights := matrix @ (backwards[-1] * row)) / weights.sum())
    return [one * other / (one @ other) for one, other in zip(forwards[1:], backwards[::-1], strict=True)]


@settings(max_examples=40)
@given(st.integers(0, 10_000), st.integers(1, 7), st.sampled_from([0, 0.5, 3]), st.sampled_from(" \n"))
def test_lines_swept_together_get_the_chances_of_one_sweep_over_the_page(seed, lines, clarity, between):
    random = np.random.default_rng(seed)
    tokens = spell(prompt_from_text(between.join(["to be, a"] * lines)), load_model().alphabet)
    each = len(tokens) // lines
    windows = [range(max(each * line - 2, 0), min(each * (line + 1) + 2, len(tokens))) for line in range(lines)]
    chains = [Chain(tokens, window) for window in windows]
    odds = [np.exp(clarity * random.normal(size=(random.integers(1, 40), len(own.classes)))) for own in chains]
    found = [row for line in posteriors(chains, odds, tokens) for row in line]
    for row, wanted in zip(found, by_the_book(chains, odds, tokens), strict=True):
        assert np.abs(row - wanted).max() < 0.02
