import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handwriting.editing import operations as op
from handwriting.editing.apply import apply
from handwriting.editing.changes import checked, corrections, merged, patch_between, patched
from handwriting.editing.first import read_ink, read_scan
from handwriting.editing.outside import taken_back
from handwriting.editing.surface import Surface
from handwriting.errors import InputError
from handwriting.formats.reading import box_of
from handwriting.formats.truth import WRITERS, read_truth
from handwriting.formats.writing import Document, bounds
from handwriting.page import FindingKind, Frame, Status
from handwriting.segment.model import load_model
from handwriting.simulate.sheet import simulated_ink
from handwriting.text.prompts import prompt_from_text
from tests.support.handwriting import simulated
from tests.support.paper import ARABIC


class Open:
    def __init__(self, page, surface):
        self.page, self.surface = page, Surface.from_bytes(surface.to_bytes())

    def do(self, *operations, page=None):
        page = page or self.page
        for operation in operations:
            page = checked(apply(page, self.surface, operation, load_model()))
        return page

    def ink(self, page, token):
        return self.surface.held_by(word(page, token))

    def alike(self, page, token, other=None):
        now, before = self.ink(page, token), self.ink(self.page, other or token)
        return (now & before).sum() / (now | before).sum() > 0.93


def word(page, token):
    return next(word for word in page.words if word.token == token)


def box(*parts):
    return box_of(*bounds([point for part in parts for point in part.outline]))


def middle(part):
    left, _, width, _ = bounds(part.outline)
    return left + width // 2


def scanned(prompt):
    grey, _ = simulated(ARABIC)
    return Open(
        *read_scan(
            grey, Frame(*grey.shape[::-1]), prompt, [("text", (0, 0, *grey.shape[::-1]))], load_model(), ruled=False
        )
    )


@pytest.fixture(scope="module", params=["scan", "ink"])
def own(request):
    prompt = prompt_from_text(ARABIC)
    return (
        scanned(prompt)
        if request.param == "scan"
        else Open(*read_ink(simulated_ink(prompt, seed=2), prompt, load_model(), ruled=False))
    )


def test_aligning_again_with_no_constraint_leaves_the_words_where_they_were(own):
    page = own.do(*(op.Realign(line.id) for line in own.page.lines))
    assert [(w.id, w.token) for w in page.words] == [(w.id, w.token) for w in own.page.words]
    assert np.mean([own.alike(page, w.token) for w in page.words]) > 0.9


def test_a_boundary_holds_even_inside_a_stroke_and_the_rest_of_the_line_stays(own):
    x = middle(word(own.page, "t2"))
    page = own.do(op.MoveBoundary(word(own.page, "t3").id, x))
    assert bounds(word(page, "t2").outline)[0] >= x - 14
    assert sum(bounds(word(page, "t3").outline)[::2]) <= x + 14
    assert own.alike(page, "t5") and page.lines[1:] == own.page.lines[1:]


def test_one_pin_mends_a_line_whose_words_have_slipped(own):
    slipped = own.do(op.Pin(word(own.page, "t2").id, word(own.page, "t3").outline))
    assert own.alike(slipped, "t2", "t3") and not own.alike(slipped, "t2")
    mended = own.do(op.Pin(word(slipped, "t2").id, word(own.page, "t2").outline), page=slipped)
    assert all(own.alike(mended, token) for token in ("t1", "t2", "t3", "t4", "t5"))


def test_what_a_person_vouched_for_survives_realigning(own):
    first = word(own.page, "t1")
    page = own.do(
        op.Describe(first.id, written="جلست"), op.MoveBoundary(word(own.page, "t4").id, middle(word(own.page, "t3")))
    )
    assert (word(page, "t1").written, word(page, "t1").status, word(page, "t1").outline) == (
        "جلست",
        Status.TYPO,
        first.outline,
    )


def test_a_click_gives_a_piece_to_the_neighbour_and_no_ink_is_lost(own):
    ink, surface = own.ink(own.page, "t2"), own.surface
    at = np.flatnonzero(ink)[surface.xs[ink].argmax()]  # the alef that it starts with
    page = own.do(op.Give((int(surface.across[at]), int(surface.ys[at] * surface.scale[1]))))
    assert own.ink(page, "t1")[at] and not own.ink(page, "t2")[at]
    assert (own.ink(page, "t1") | own.ink(page, "t2")).sum() >= 0.99 * (own.ink(own.page, "t1") | ink).sum()


def test_splitting_undoes_merging_and_gives_the_skipped_token_back(own):
    first, second = word(own.page, "t2"), word(own.page, "t3")
    joined = own.do(op.MergeWords(first.id, second.id))
    assert [token.id for token in joined.skipped] == ["t3"]
    page = own.do(op.SplitWord(first.id, bounds(first.outline)[0]), page=joined)
    assert own.alike(page, "t2") and own.alike(page, "t3")


def test_a_deleted_line_is_reported_and_adding_it_finds_its_words(own):
    line = own.page.lines[2]
    without = own.do(op.Delete(line.id))
    assert [finding.kind for finding in without.findings] == [FindingKind.SKIPPED_LINE]
    page = own.do(op.AddLine(line.outline), page=without)
    assert [w.token for w in page.words] == [w.token for w in own.page.words] and page.findings == []


def test_lines_split_merge_and_move(own):
    split = own.do(op.SplitLine(word(own.page, "t3").id))
    assert [len(line.words) for line in split.lines[:2]] == [2, 3]
    page = own.do(op.MergeLines(split.lines[0].id, split.lines[1].id), op.Move(split.lines[0].id, 1), page=split)
    assert [w.token for w in page.lines[1].words] == ["t1", "t2", "t3", "t4", "t5"]


def test_a_region_takes_the_words_in_it(own):
    page = own.do(op.AddRegion(box(word(own.page, "t5")), "margin"))
    assert [(r.kind, [w.token for w in r.lines[0].words]) for r in page.regions] == [
        ("text", ["t1", "t2", "t3", "t4"]),
        ("margin", ["t5"]),
    ]


def test_characters_are_proposed_with_their_positions_and_a_cut_can_be_moved(own):
    name = word(own.page, "t1").id
    characters = word(own.do(op.CutCharacters(name)), "t1").characters
    assert [(c.text, c.position) for c in characters] == [("ج", "initial"), ("ل", "medial"), ("س", "final")]
    assert all(c.strokes for c in characters) == (own.surface.points is not None)
    cuts = [bounds(c.outline)[0] - 3 for c in characters[:2]]
    assert [bounds(c.outline)[0] for c in word(own.do(op.CutCharacters(name, cuts)), "t1").characters[:2]] == cuts


def test_typed_text_is_aligned_to_free_writing_and_can_be_typed_again():
    free = scanned(None)
    page = free.do(*[op.TypeText("r1", " ".join(ARABIC.split()))] * 2)
    assert [page.text_of(line) for line in page.lines] == ARABIC.split("\n")
    assert len(page.prompt.tokens) == len(ARABIC.split()) and page.findings == []


def test_a_stroke_is_cut_in_two_between_words():
    prompt = prompt_from_text(ARABIC)
    own = Open(*read_ink(simulated_ink(prompt, seed=2), prompt, load_model(), ruled=False))
    surface, ink = own.surface, own.ink(own.page, "t1")
    longest = ink & (surface.pieces == np.bincount(surface.pieces[ink]).argmax())
    at = np.flatnonzero(longest)[surface.points[longest].argsort()[longest.sum() // 2]]
    page = own.do(op.CutStroke((int(surface.across[at]), int(surface.ys[at] * surface.scale[1]))))
    parts = sorted(
        (p.start, p.stop) for w in page.words for p in w.strokes if p.stroke == surface.strokes[surface.pieces[at]]
    )
    assert len(parts) == 2 and parts[0] == (0, parts[1][0]) and parts[1][1] is None


@settings(max_examples=25)
@given(st.data())
def test_any_run_of_operations_leaves_a_sound_page_that_a_patch_takes_back(own, data):
    page = own.page
    for _ in range(4):
        words, lines = (
            st.sampled_from([w.id for w in page.words] or ["w0"]),
            st.sampled_from([n.id for n in page.lines] or ["z0"]),
        )
        x, y = st.integers(-50, page.frame.width + 50), st.integers(-50, page.frame.height // 2)
        outline = st.lists(st.tuples(x, y), min_size=3, max_size=5)
        operation = data.draw(
            st.builds(op.MoveBoundary, words, x)
            | st.builds(op.Pin, words, outline)
            | st.builds(op.Give, st.tuples(x, y))
            | st.builds(op.SplitWord, words, x)
            | st.builds(op.MergeWords, words, words)
            | st.builds(op.AddWord, outline)
            | st.builds(op.AddLine, outline)
            | st.builds(op.SplitLine, words)
            | st.builds(op.MergeLines, lines, lines)
            | st.builds(op.Reshape, words | lines, outline)
            | st.builds(op.Delete, words | lines)
            | st.builds(op.AddRegion, outline, st.just("stray"))
            | st.builds(op.CutCharacters, words)
            | st.builds(op.Describe, words, st.sampled_from(Status), st.text(max_size=4))
            | st.builds(op.TypeText, lines, st.text(max_size=9))
        )
        try:
            page = own.do(operation, page=page)
        except InputError as error:
            assert "not sound" not in str(error)
        tokens = [w.token for w in page.words if w.token]
        assert len(tokens) == len(set(tokens))
    assert (
        patched(page, msgspec.json.decode(msgspec.json.encode(patch_between(page, own.page)), type=op.Patch)).regions
        == own.page.regions
    )


def test_two_peoples_changes_join_unless_they_are_to_one_line(own):
    def unclear(token):
        return own.do(op.Describe(word(own.page, token).id, Status.UNCLEAR))

    page, clashes = merged(own.page, unclear("t1"), unclear("t9"), prefer_mine=True)
    assert clashes == [] and corrections(own.page, page) == 2
    page, clashes = merged(own.page, unclear("t1"), unclear("t2"), prefer_mine=False)
    assert clashes == ["z1"] and page == unclear("t2")


@pytest.mark.parametrize("format_", WRITERS)
def test_a_page_comes_back_from_another_program_with_only_its_changes(own, format_):
    xml = WRITERS[format_](own.page, Document("a", "a.tif"))
    assert corrections(own.page, taken_back(read_truth(xml)[0], own.page, own.surface)) == 0
    page = taken_back(read_truth(xml.replace("دكانه".encode(), "دكان".encode()))[0], own.page, own.surface)
    assert [(w.token, w.written, w.status) for w in page.words if w.vouched_by == "person"] == [
        ("t4", "دكان", Status.TYPO)
    ]
