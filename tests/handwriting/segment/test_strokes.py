import numpy as np
import pytest

from handwriting.ink.strokes import Channel, DigitalInk, Stroke
from handwriting.segment.strokes import segment_ink
from handwriting.simulate.hand import Hand
from handwriting.text.prompts import prompt_from_text
from tests.support.paper import ARABIC, ENGLISH

XY = (Channel("X"), Channel("Y"))


def penned(text, unit, *, dots_last):
    """Simulated ink, and each token's strokes."""
    prompt, hand = prompt_from_text(text), Hand(2)
    strokes, truth = [], {token.id: set() for token in prompt.tokens}
    for row, (line, tokens) in enumerate(zip(text.split("\n"), prompt.lines, strict=True)):
        writing = hand.write(line, prompt.direction)
        drawn = sorted(zip(writing.owners, writing.strokes, strict=True), key=lambda pair: pair[0])
        if dots_last:
            drawn.sort(key=lambda pair: len(pair[1]) <= 3 and abs(pair[1][:, 1].mean()) > 0.4)
        for owner, points in drawn:
            strokes.append(Stroke(f"s{len(strokes)}", XY, (points + np.array([-50, 2.4 * row])) * unit))
            truth[tokens[line[:owner].count(" ")].id].add(strokes[-1].id)
    return DigitalInk(strokes), prompt, truth


@pytest.mark.parametrize(
    ("text", "unit", "dots_last"), [(ARABIC, 300, False), (ARABIC, 0.02, True), (ENGLISH, 40, True)]
)
def test_each_stroke_goes_to_its_word_at_any_scale_however_late_it_comes(text, unit, dots_last):
    ink, prompt, truth = penned(text, unit, dots_last=dots_last)
    page = segment_ink(ink, prompt)
    found = {word.token: {part.stroke for part in word.strokes} for word in page.words}
    assert len(page.lines) == len(prompt.lines)
    assert sorted(part.stroke for word in page.words for part in word.strokes) == sorted(s.id for s in ink.strokes)
    assert sum(len(found[token] & strokes) for token, strokes in truth.items()) >= 0.98 * len(ink.strokes)


@pytest.mark.parametrize("touching", [True, False])
def test_a_single_dot_is_no_writing(touching):
    page = segment_ink(DigitalInk([Stroke("a", XY, np.array([[5.0, 5.0]]), touching)]), prompt_from_text("word"))
    assert page.lines == []
