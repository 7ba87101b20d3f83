import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import Polygon

from handwriting.errors import InputError
from handwriting.page import FindingKind, Status
from handwriting.segment.scan import segment_scan
from handwriting.simulate.babble import babble
from handwriting.simulate.hand import Hand
from handwriting.text.prompts import prompt_from_text
from tests.support.handwriting import inside, placed, simulated
from tests.support.paper import ARABIC, ENGLISH

ROWS = ARABIC.split("\n")


def findings(page):
    return [(finding.kind, finding.prompt_line) for finding in page.findings]


@settings(max_examples=12)
@given(st.integers(0, 10_000), st.booleans(), st.booleans(), st.sampled_from([150, 200, 300]))
def test_every_token_is_accounted_for_once_inside_a_simple_outline(seed, arabic, lined, dpi):
    random = np.random.default_rng(seed)
    text = "\n".join(babble(random, arabic=arabic, length=25) for _ in range(random.integers(1, 7)))
    grey, _ = simulated(text, seed=seed, lined=lined, dpi=dpi)
    page = segment_scan(grey, prompt := prompt_from_text(text))
    named = [word.token for word in page.words if word.token]
    assert sorted(named + [token.id for token in page.skipped]) == sorted(token.id for token in prompt.tokens)
    assert len(page.lines) == len(prompt.lines)
    for part in [*page.lines, *page.words]:
        assert Polygon(part.outline).is_valid
        assert ((np.array(part.outline) >= 0) & (np.array(part.outline) < grey.shape[::-1])).all()
    assert all(0 <= word.confidence <= 1 for word in page.words)


@pytest.mark.parametrize("lined", [False, True])
@pytest.mark.parametrize("text", [ARABIC, ENGLISH, "اكتب إلى reed pen قبل 2027 أو\nاتصل بالرقم (٣٥٠) بعد العصر"])
def test_words_are_placed_on_their_own_ink_in_reading_order(text, lined):
    grey, truth = simulated(text, lined=lined)
    page = segment_scan(grey, prompt := prompt_from_text(text))
    assert [word.token for word in page.words] == [token.id for token in prompt.tokens]
    assert placed(page, truth) >= 0.9
    assert page.findings == []


def test_the_result_is_the_same_at_300_and_600_dpi():
    fine, _ = simulated(ARABIC, dpi=600)
    coarse = cv2.resize(fine, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    large, small = (list(segment_scan(grey, prompt_from_text(ARABIC)).words) for grey in (fine, coarse))
    assert [word.token for word in large] == [word.token for word in small]
    for one, other in zip(large, small, strict=True):
        assert np.abs(np.array(Polygon(one.outline).bounds) - 2 * np.array(Polygon(other.outline).bounds)).max() < 20


@pytest.mark.parametrize("prompted", [True, False])
def test_lines_that_run_into_each_other_lose_less_ink_once_untangled(prompted, monkeypatch):
    def astray(seed):
        hand, truth = Hand(seed, haste=0.7), np.zeros((520, 1100), np.uint8)
        for number, row in enumerate(ROWS, 1):
            line = hand.write(row, "rtl")
            line.draw(truth, np.array([[40.0, 0, 1050 - 40 * line.width], [0, 40, 50 + 64 * number]]), number)
        page = segment_scan(255 * (truth == 0).view(np.uint8), prompt_from_text(ARABIC) if prompted else None)
        assert len(page.lines) == len(ROWS)
        held = [inside(line.outline, truth.shape) & (truth > 0) for line in page.lines]
        return sum((own != (truth == number)).sum() for number, own in enumerate(held, 1)) / (truth > 0).sum()

    untangled = sum(map(astray, range(4)))
    monkeypatch.setattr("handwriting.segment.scan.TANGLED", 1)
    assert untangled < 0.8 * sum(map(astray, range(4)))


def test_a_prompt_with_no_line_breaks_follows_the_scribes():
    grey, truth = simulated(ARABIC)
    page = segment_scan(grey, prompt_from_text(" ".join(ROWS)))
    assert (len(page.lines), page.findings) == (len(ROWS), [])
    assert placed(page, truth) >= 0.9


def test_skipped_added_and_miscopied_words_are_reported():
    written = ARABIC.replace("قديما ", "").replace("يرتب", "يرتب بسرعة").replace("مسافر", "الطبيب")
    page = segment_scan(simulated(written)[0], prompt := prompt_from_text(ARABIC))
    texts = {token.id: token.text for token in prompt.tokens}
    assert [token.text for token in page.skipped] == ["قديما"]
    flagged = [(word.status, texts.get(word.token)) for word in page.words if word.status is not Status.OK]
    assert flagged == [(Status.EXTRA, None), (Status.TYPO, "مسافر")]


@pytest.mark.parametrize(
    ("written", "found"),
    [
        (ROWS[:2] + ROWS[3:], [(FindingKind.SKIPPED_LINE, 2)]),
        ([*ROWS[:2], "هذه جملة غريبة لا مكان لها", *ROWS[2:]], [(FindingKind.ADDED_LINE, None)]),
        ([ROWS[0], "كتابا قديما عن", "النجوم والبحار.", *ROWS[2:]], [(FindingKind.WRAPPED_LINE, 1)]),
        (ROWS[:2], [(FindingKind.SKIPPED_LINE, row) for row in range(2, 6)]),
    ],
)
def test_the_prompts_lines_are_never_forced(written, found):
    assert findings(segment_scan(simulated("\n".join(written))[0], prompt_from_text(ARABIC))) == found


def test_another_text_is_not_taken_for_the_prompt():
    other = "تعود القوارب إلى الميناء قبل\nالغروب بقليل ويفرغ الصيادون شباكهم\nعلى الرصيف وتحوم النوارس فوق"
    page = segment_scan(simulated(other)[0], prompt_from_text(ARABIC))
    assert findings(page) == [(FindingKind.WRONG_PROMPT, None)]
    assert len(page.lines) == 3 and not any(word.token for word in page.words)


@pytest.mark.parametrize(("text", "direction"), [(ARABIC, "rtl"), (ENGLISH, "ltr")])
def test_with_no_prompt_it_finds_the_lines_their_direction_and_likely_words(text, direction):
    page = segment_scan(simulated(text)[0], None)
    assert (page.direction, len(page.lines)) == (direction, text.count("\n") + 1)
    assert abs(len(list(page.words)) - len(text.split())) <= 3


def test_a_script_that_the_model_never_saw_is_aligned_by_widths_and_gaps():
    text = "הסופר פתח את החנות בבוקר\nוהתלמיד הכין דיו חדש\nאחר כך בא נוסע מעיר רחוקה"
    grey, truth = simulated(text)
    assert placed(segment_scan(grey, prompt_from_text(text)), truth) >= 0.85


def test_characters_run_from_the_right_with_their_positions():
    word = next(segment_scan(simulated(ARABIC)[0], prompt_from_text(ARABIC)).words)
    assert [(c.text, c.position) for c in word.characters] == [("ج", "initial"), ("ل", "medial"), ("س", "final")]
    lefts = [character.outline[0][0] for character in word.characters]
    assert lefts == sorted(set(lefts), reverse=True)


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 3), (1200, 900)])
@pytest.mark.parametrize("shade", [0, 240])
def test_a_page_with_nothing_on_it_is_blank(shape, shade):
    grey = (np.random.default_rng(0).integers(0, 12, shape) + shade).astype(np.uint8)
    assert findings(segment_scan(grey, prompt_from_text(ARABIC))) == [(FindingKind.BLANK, None)]


def test_a_whole_book_as_a_prompt_is_refused():
    with pytest.raises(InputError, match="more than 2000 words"):
        segment_scan(simulated(ARABIC)[0], prompt_from_text(ARABIC * 100))


@pytest.mark.parametrize("prompted", [True, False])
def test_a_number_in_the_margin_is_no_part_of_the_line_that_it_is_level_with(prompted):
    grey, truth = simulated(ARABIC)
    (ys, xs), edge = np.nonzero(truth == 8), np.nonzero(truth)[1].min()
    word = grey[ys.min() : ys.max(), xs.min() : xs.max()].copy()
    grey[ys.min() : ys.max(), edge - 170 - word.shape[1] : edge - 170] = word
    page = segment_scan(grey, prompt := prompt_from_text(ARABIC) if prompted else None)
    assert not prompt or [word.token for word in page.words] == [token.id for token in prompt.tokens]
    assert min(x for line in page.lines for x, _ in line.outline) > edge - 30
    assert [len(region.lines) for region in page.regions if region.kind == "stray"] == [1]


def test_a_line_that_runs_on_into_the_margin_keeps_its_added_words():
    grey, _ = simulated(ARABIC.replace("والبحار.", "والبحار. مزارع وحقول بعيدة"))
    assert [region.kind for region in segment_scan(grey, prompt_from_text(ARABIC)).regions] == ["text"]


def test_a_long_flat_stroke_is_no_ruling_on_plain_paper():
    grey, _ = simulated(ARABIC)
    ys, xs = np.nonzero(grey < 128)
    x, y = xs.min(), ys[xs.argmin()]
    stroke = cv2.line(np.zeros_like(grey), (x + 2, y), (x - 200, y), 1, 2) > 0
    page = segment_scan(np.where(stroke, 60, grey), prompt_from_text(ARABIC))
    assert np.any([inside(word.outline, grey.shape) for word in page.words], axis=0)[stroke].mean() > 0.9


def test_a_scanners_dark_edge_is_not_writing():
    grey = simulated(ARABIC)[0]
    right = np.nonzero(grey < 128)[1].max()
    grey = grey[:, : right + 49].copy()
    grey[:, -24:] = np.random.default_rng(0).integers(20, 40, (len(grey), 24))
    page = segment_scan(grey, prompt_from_text(ARABIC))
    assert max(x for line in page.lines for x, _ in line.outline) < right + 15


@pytest.mark.parametrize("written", ["1467-2035", "2035-1467"])
def test_a_score_is_one_word_whichever_way_round_it_is_written(written):
    grey, truth = simulated(f"{ROWS[0]}\nفاز الفريق بنتيجة {written} في المباراة")
    page = segment_scan(grey, prompt_from_text(f"{ROWS[0]}\nفاز الفريق بنتيجة 1467-2035 في المباراة"))
    assert {word.status for word in page.words} == {Status.OK} and placed(page, truth) >= 0.9


def test_a_miscopied_date_is_reported():
    grey, _ = simulated(f"{ROWS[0]}\nفاز الفريق بتاريخ 1467-11-20 في المباراة")
    page = segment_scan(grey, prompt_from_text(f"{ROWS[0]}\nفاز الفريق بتاريخ 9388-55-38 في المباراة"))
    assert [any(word.status is not Status.OK for word in line.words) for line in page.lines] == [False, True]


def test_the_corners_of_a_printed_box_join_no_word():
    grey, _ = simulated(ARABIC)
    left, top, width, height = cv2.boundingRect((grey < 128).view(np.uint8))
    box = np.array([(left - 25, top - 15), (left + width + 25, top + height + 15)])
    cv2.rectangle(grey, *box.tolist(), 0, 5)
    points = np.concatenate([word.outline for word in segment_scan(grey, prompt_from_text(ARABIC)).words])
    assert (points[:, 0] > box[0, 0] + 8).all() and (points[:, 0] < box[1, 0] - 8).all()
