import numpy as np
import pytest

from handwriting.text.reach import DOT, DOT_GROUP, LETTER, SIGN, STROKE, reaches


@pytest.mark.parametrize(
    ("text", "above", "below"),
    [
        ("أ", {STROKE, SIGN}, set()),
        ("إ", {STROKE}, {SIGN}),
        ("ن", {DOT}, {STROKE}),
        ("نا", {DOT}, set()),  # joined on, it has no bowl
        ("يُ", {SIGN}, {STROKE, DOT_GROUP}),
        ("É", {STROKE, SIGN}, set()),
        ("ק", set(), set()),
    ],
)
def test_what_the_first_letter_has_above_and_below_its_line(text, above, below):
    assert [set(np.flatnonzero(side)) - {LETTER} for side in reaches(text)[0]] == [above, below]


def test_a_space_has_nothing():
    assert reaches("a b").any(axis=(1, 2)).tolist() == [True, False, True]
