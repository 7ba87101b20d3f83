import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from handwriting.errors import InputError
from handwriting.formats.inkml import inkml_bytes
from handwriting.ink.files import load_ink
from handwriting.ink.traces import trace_text, trace_values
from handwriting.page import Frame, Page

POINTS = st.lists(st.tuples(st.integers(-9999, 9999), st.integers(-9999, 9999)), min_size=3, max_size=20)
REAL = {
    "001.inkml": (225, 5213),
    "journal_output.xml": (116, 7064),
    "onenote_multiple_contexts.xml": (555, 8748),
    "ink1.xml": (13, 623),
    "word_output.xml": (1, 237),
}


def read(folder, text):
    (folder / "a.inkml").write_text(text)
    return load_ink(folder / "a.inkml")


@given(POINTS)
def test_values_and_differences_give_the_same_points(points):
    points = np.array(points) / 4
    steps, bends = np.diff(points, axis=0), np.diff(points, 2, axis=0)
    text = "{} {},'{}'{},\"{}\"{}".format(*points[0], *steps[0], *bends[0])
    text += "".join(f",{x}{'' if y < 0 else ' '}{y}" for x, y in bends[1:] + 0.0)
    assert np.array_equal(trace_values(text, 2, "t"), points)
    assert np.array_equal(trace_values(trace_text(points), 2, "t"), points)


@given(st.text("0123456789 ,.-'\"!*?TFe#x\n", max_size=30))
def test_any_trace_gives_points_or_a_message(text):
    try:
        assert trace_values(text, 3, "t7").shape[1] == 3
    except InputError as error:
        assert "t7" in str(error)


@pytest.mark.parametrize("name", REAL)
def test_real_files_keep_every_point_when_they_are_read_and_written(shared, tmp_path, name):
    ink = load_ink(shared / "formats/inkml" / name)
    assert (len(ink.strokes), sum(len(stroke.values) for stroke in ink.strokes)) == REAL[name]
    (tmp_path / "copy.inkml").write_bytes(inkml_bytes(ink, Page(frame=Frame(1, 1), direction="ltr")))
    for stroke, copy in zip(ink.strokes, load_ink(tmp_path / "copy.inkml").strokes, strict=True):
        assert (stroke.id, stroke.channels) == (copy.id, copy.channels)
        np.testing.assert_allclose(stroke.values, copy.values, atol=1e-6)


def test_a_context_orders_the_channels_and_turns_the_page(tmp_path):
    ink = read(
        tmp_path,
        """<ink><context><traceFormat><channel name="T"/><channel name="Y"/><channel name="X"/></traceFormat>
        <canvasTransform><mapping><matrix>-1 0 100, 0 -1 50</matrix></mapping></canvasTransform></context>
        <trace id="0">7 1 2</trace><trace id="0">8 3 4</trace></ink>""",
    )
    assert [(stroke.id, stroke.values.tolist()) for stroke in ink.strokes] == [
        ("0", [[98, 49, 7]]),
        ("t0", [[96, 47, 8]]),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("<ink><trace>1 2", "cut short"),
        ("<svg/>", "not digital ink"),
        ("<ink/>", "no strokes"),
        ("<ink><trace>1 2, 3</trace></ink>", "lacks X or Y"),
        ("<ink><trace>1 1e999</trace></ink>", "out of all range"),
        ('<ink><context id="a" contextRef="a"/><trace>1 2</trace></ink>', "circle"),
        ('<!DOCTYPE ink [<!ENTITY e "3 4">]><ink><trace>1 2,&e;</trace></ink>', "entities"),
    ],
)
def test_bad_ink_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)
