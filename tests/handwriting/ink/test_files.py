import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handwriting.errors import InputError
from handwriting.formats.inkml import inkml_bytes
from handwriting.ink.dhw import SIGNATURE
from handwriting.ink.files import load_ink, read_ink
from handwriting.ink.picture import drawn
from handwriting.ink.unipen import unipen_bytes
from handwriting.page import StrokeRange
from tests.support.tools import warraq

DHW = (
    SIGNATURE
    + struct.pack("<BHHB2x", 1, 5905, 8307, 0)
    + bytes([0x81, 1, 2, 3, 4, 5, 2, 3, 4, 0x80, 9, 2, 3, 4, 0x88, 5, 0x81, 0, 1, 0, 1, 0x80, 0, 1, 0, 1, 0x90, 1])
)
UNIPEN = (
    '.VERSION 1.0\n.COORD X Y P T\n.X_POINTS_PER_MM 10\n.PAD A pad\n.SEGMENT WORD 0:1-2 OK "ق\\"ل"\n'
    ".PEN_DOWN\n1 2 9 0\n3 4 8 5\n.PEN_UP\n5 5 0 7\n.PEN_UP\n.PEN_DOWN\n7 -8 3 9\n"
).encode()
IAM = (
    b'<?xml version="1.0" encoding="ISO-8859-1"?><WhiteboardCaptureSession><StrokeSet>'
    b'<Stroke colour="black"><Point x="1" y="2" time="0.5"/><Point x="3" y="9" time="0.75"/></Stroke>'
    b"</StrokeSet></WhiteboardCaptureSession>"
)


def test_dhw_has_y_down_and_the_point_after_the_lift():
    ink = read_ink(DHW)
    assert ink.strokes[0].points.tolist() == [[257, 7792], [261, 7792], [265, 7792]]
    assert (len(ink.strokes), ink.per_inch, ink.device) == (2, 1000, "ACECAD DigiMemo")


@pytest.mark.parametrize("data", [UNIPEN, UNIPEN.replace(b"\n", b"\r\n"), UNIPEN.decode().encode("utf-16")])
def test_unipen_keeps_time_pressure_hovering_and_labels(data):
    ink = read_ink(data)
    assert [stroke.touching for stroke in ink.strokes] == [True, False, True]
    assert ink.strokes[0].values.tolist() == [[1, -2, 9, 0], [3, -4, 8, 5]] and ink.per_inch == 254
    assert (ink.labels[0].text, ink.labels[0].parts) == (
        'ق"ل',
        [StrokeRange("t0", 1), StrokeRange("t1"), StrokeRange("t2")],
    )


@pytest.mark.parametrize("data", [DHW, UNIPEN, IAM])
@pytest.mark.parametrize("write", [inkml_bytes, unipen_bytes])
def test_what_is_written_reads_back_the_same(data, write):
    def told(ink):
        channels = [sorted(channel.name for channel in stroke.channels) for stroke in ink.strokes]
        return (
            [(s.points.tolist(), s.touching) for s in ink.strokes],
            channels,
            ink.per_inch,
            ink.device,
            [(n.level, n.text, len(n.parts)) for n in ink.labels],
        )

    assert told(read_ink(write(read_ink(data)))) == told(read_ink(data))


def test_seconds_become_unipens_milliseconds():
    assert read_ink(unipen_bytes(read_ink(IAM))).strokes[0].values[:, 2].tolist() == [500, 750]


@pytest.mark.parametrize(
    ("name", "strokes", "points"),
    [
        ("dhw/PAGE_001.DHW", 104, 2966),
        ("dhw/PGLT_161.DHW", 1, 103),
        ("dhw/PGLT_162.DHW", 2, 232),
        ("dhw/PGLT_163.DHW", 5, 464),
        ("inkml/001.inkml", 225, 5213),
    ],
)
def test_real_files_keep_every_point_through_both_formats(shared, tmp_path, name, strokes, points):
    assert warraq("convert", shared / "formats" / name, tmp_path / "a.unp").returncode == 0
    for ink in (load_ink(shared / "formats" / name), read_ink(inkml_bytes(load_ink(tmp_path / "a.unp")))):
        assert (len(ink.strokes), sum(len(stroke.values) for stroke in ink.strokes)) == (strokes, points)


def test_real_unipen_and_iam_files(shared):
    ink = load_ink(shared / "formats/unipen/demo.unp")
    assert np.bincount([stroke.touching for stroke in ink.strokes]).tolist() == [953, 1163]
    assert [sum(label.level == level for label in ink.labels) for level in ("word", "char")] == [210, 1447]
    path = shared / "formats/iam-ondb/a01-000u-01.xml"
    assert sum(len(stroke.values) for stroke in load_ink(path).strokes) == path.read_bytes().count(b"<Point ")


@settings(max_examples=400)
@given(
    st.sampled_from([DHW, UNIPEN, IAM, inkml_bytes(read_ink(UNIPEN))]),
    st.lists(
        st.tuples(
            st.integers(0, 2000),
            st.integers(0, 3),
            st.binary(max_size=3) | st.sampled_from([b"nan", b"1e999", b"-", b"\n", b"9" * 30, b"0"]),
        ),
        max_size=3,
    ),
)
def test_fuzzed_ink_is_read_and_drawn_or_refused_in_words(data, changes):
    data = bytearray(data)
    for place, length, damage in changes:
        data[place % len(data) : place % len(data) + length] = damage
    try:
        ink = read_ink(bytes(data))
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert drawn(ink).min() < 255 and unipen_bytes(ink) and inkml_bytes(ink)


@pytest.mark.parametrize(
    "data",
    [
        DHW[:40] + bytes(4_100_000),
        b".COORD X Y\n.PEN_DOWN\n" + b"1 1\n" * 1_100_000,
        b".COORD X Y\n" + b".PEN_DOWN\n1 1\n" * 21_000,
    ],
    ids=["dhw", "points", "strokes"],
)
def test_too_much_ink_is_refused(data):
    with pytest.raises(InputError, match="has over"):
        read_ink(data)
