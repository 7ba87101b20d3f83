import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from handwriting.recognise.decoding import Lexicon, Ngrams, beam_search, best_path
from handwriting.recognise.reader import along_line
from handwriting.recognise.scoring import Pair, accuracy_on, score


@given(st.integers(0, 1000))
def test_a_words_score_is_the_chance_of_all_the_paths_that_spell_it(seed):
    chances = np.random.default_rng(seed).dirichlet([3, 3, 3], 5)
    totals = dict.fromkeys(["a", "aa", "ab", "bab"], 0.0)
    for path in itertools.product(range(3), repeat=5):
        if (text := best_path(np.eye(3)[list(path)], "ab")) in totals:
            totals[text] += chances[range(5), path].prod()
    assert np.ptp(Lexicon(totals).scores(chances, "ab") - np.log(list(totals.values()))) < 0.01


def test_a_lexicon_or_a_language_model_settles_what_the_ink_leaves_open():
    chances = np.eye(6)[[1, 0, 2, 0, 4]]
    chances[2, 2:4] = 0.6, 0.4
    assert best_path(chances, "caot ") == "cat"
    assert beam_search(chances, "caot ", Lexicon(["cot"]), None).strip() == "cot"
    assert beam_search(chances, "caot ", None, Ngrams(["cot"] * 9)).strip() == "cot"


def test_a_number_in_arabic_is_met_backwards_and_put_right_again():
    assert along_line("عام 2019 كان", "rtl") == "عام 9102 كان"
    assert along_line("عام 9102 كان", "rtl") == "عام 2019 كان"


def test_rates_are_pooled_over_lines_and_given_by_group():
    found = score([Pair("a b c d", "a b c x", {"page": ["1"]}), Pair("e f g h", "e f g h", {"page": ["2"]})])
    assert (found["all"]["all"]["WER"], found["page"]["1"]["WER"]) == (12.5, 25)
    assert [accuracy_on(found["page"], "WER", share) for share in (0.5, 1)] == [100, 75]
