import msgspec
import numpy as np
import pytest

from handwriting.errors import InputError
from handwriting.segment.realign import Boundary, Pin, realign_line
from handwriting.segment.scan import segment_scan
from handwriting.text.prompts import prompt_from_text
from tests.support.handwriting import placed, simulated
from tests.support.paper import ARABIC


@pytest.fixture(scope="module")
def scan():
    grey, truth = simulated(ARABIC)
    return grey, truth, segment_scan(grey, prompt_from_text(ARABIC))


def span(word):
    xs = np.array(word.outline)[:, 0]
    return xs.min(), xs.max()


def test_with_no_constraint_a_line_comes_out_as_it_was(scan):
    grey, truth, page = scan
    again = msgspec.json.decode(msgspec.json.encode(page), type=type(page))
    again.regions[0].lines = [realign_line(grey, page, line, []) for line in page.lines]
    assert [(word.id, word.token) for word in again.words] == [(word.id, word.token) for word in page.words]
    assert placed(again, truth) >= 0.9


def test_a_boundary_holds_even_inside_a_stroke(scan):
    grey, _, page = scan
    x = np.mean(span(page.lines[0].words[1]))
    words = {word.token: word for word in realign_line(grey, page, page.lines[0], [Boundary("t3", x)]).words}
    assert span(words["t2"])[0] >= x - 6 and span(words["t3"])[1] <= x + 6
    assert np.allclose(span(words["t5"]), span(page.lines[0].words[4]), atol=8)


def test_a_pin_gives_its_ink_to_its_token_and_the_rest_make_way(scan):
    grey, _, page = scan
    line = page.lines[0]
    words = {word.token: word for word in realign_line(grey, page, line, [Pin("t3", line.words[3].outline)]).words}
    assert np.allclose(span(words["t3"]), span(line.words[3]), atol=8)
    assert words["t3"].vouched_by == "person"
    assert all(span(word)[1] < span(words["t3"])[0] + 15 for token, word in words.items() if token in ("t4", "t5"))


def test_a_word_of_another_line_cannot_be_taken(scan):
    grey, _, page = scan
    with pytest.raises(InputError, match="no other line holds"):
        realign_line(grey, page, page.lines[0], [Boundary("t7", 500)])
