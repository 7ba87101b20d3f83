import cv2
import numpy as np
import pytest

from handwriting.recognise.features import SIDE, normalised, oddness


def written(text, size=2.0, corner=(20, 150)):
    return cv2.putText(np.zeros((200, 200), np.uint8), text, corner, cv2.FONT_HERSHEY_SIMPLEX, size, 255, 4)


@pytest.mark.parametrize("text", "147LT")
def test_a_character_is_centred_by_its_mass_wherever_and_however_large_it_was(text):
    picture = normalised(written(text))
    moments = cv2.moments(picture)
    assert np.allclose([moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]], (SIDE - 1) / 2, atol=0.5)
    larger = normalised(cv2.resize(written(text, corner=(90, 70)), None, fx=3, fy=3, interpolation=cv2.INTER_NEAREST))
    assert np.abs(picture - larger).mean() < 0.02


@pytest.mark.parametrize("shape", [(1, 1), (1, 500), (500, 1), (3, 3)])
def test_a_speck_or_a_hairline_keeps_its_ink_and_a_blank_has_none(shape):
    picture = normalised(np.ones(shape, np.uint8))
    assert picture.shape == (SIDE, SIDE) and 0.5 < picture.max() <= 1
    assert not normalised(np.zeros(shape, np.uint8)).any()


def test_another_character_is_the_oddest_of_a_gallery():
    pictures = [normalised(written(text, 1.5 + place / 8)) for place, text in enumerate("333337333")]
    assert oddness(pictures).argmax() == 5
