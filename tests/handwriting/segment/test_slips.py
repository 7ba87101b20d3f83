import numpy as np

from handwriting.page import Status
from handwriting.segment.model import load_model
from handwriting.segment.slips import flag_miscopied
from handwriting.segment.spelling import spell
from handwriting.segment.words import ReadWord
from handwriting.text.prompts import prompt_from_text


def flagged(text, odd):
    """The network likes every word of the text but the odd one."""
    tokens, words = spell(prompt_from_text(text), load_model().alphabet), []
    for token in tokens:
        inked, fit = np.full(len(token.classes), 4.0), -1.2 if token.token.text == odd else 0.6
        place = 2 * token.order + 1
        words.append(ReadWord(token, np.arange(1), np.ones(1), place, Status.OK, fit, fit * inked, inked))
    flag_miscopied([words], tokens)
    return [word.spelled.token.text for word in words if word.status is Status.TYPO]


def test_a_word_that_fits_badly_is_miscopied_even_by_itself():
    assert flagged("جلس الوراق عند المعرض", "المعرض") == flagged("المعرض", "المعرض") == ["المعرض"]


def test_a_shape_that_the_scribe_keeps_making_is_a_habit():
    assert flagged("جلس الوراق عند المعرض ثم ترك المعرض قبل فتح المعرض", "المعرض") == []
