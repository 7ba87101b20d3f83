import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from handwriting.editing.changes import checked
from handwriting.errors import InputError
from handwriting.formats.crops import khatt_text
from handwriting.formats.madcat import SCHEMA
from handwriting.formats.reading import box_of
from handwriting.formats.truth import WRITERS, read_truth
from handwriting.formats.writing import Document
from handwriting.page import Frame, Line, Page, Region, Status, Word
from handwriting.text.prompts import SourceSentence, paginate
from tests.support.schemas import schema_of
from tests.support.tools import warraq

DOCUMENT = Document("a", "a.tif", "S0001", {"implement": "pen"})


def sample():
    (prompt,) = paginate(
        [SourceSentence('جلس <الوراق> & "في" دكانه.', "He sat."), SourceSentence("ثم قام.")], words_per_line=4
    )
    said = [
        {"token": "t1"},
        {"token": "t2", "status": Status.TYPO, "written": "الورق", "vouched_by": "person"},
        {"status": Status.ERASED},
        {"token": "t4", "scratch": "below", "confidence": 0.5},
        {"token": "t6", "status": Status.UNCLEAR},
        {"status": Status.EXTRA, "written": "زائد"},
    ]
    words = [
        Word(id=f"w{n}", outline=box_of(800 - 110 * (n % 4), 100 + 100 * (n // 4), 100, 40), **own)
        for n, own in enumerate(said)
    ]
    lines = [
        Line(
            id=f"z{n}",
            outline=box_of(400, 95 + 100 * n, 510, 50),
            baseline=[(400, 130), (900, 131)],
            words=words[4 * n : 4 * n + 4],
            attributes={"skew": not n},
            prompt_line=n,
        )
        for n in range(2)
    ]
    return Page(
        frame=Frame(1000, 600, per_inch=300), direction="rtl", prompt=prompt, regions=[Region(id="r1", lines=lines)]
    )


@pytest.mark.parametrize("format_", WRITERS)
def test_each_format_gives_back_the_words_their_outlines_statuses_and_order(format_):
    page = sample()
    again, document = read_truth(WRITERS[format_](page, DOCUMENT))

    def told(own):
        words = [(w.id, w.outline, w.status, w.scratch, w.confidence, w.vouched_by, own.texts[w.id]) for w in own.words]
        return own.direction, words, [(line.id, line.attributes) for line in own.lines]

    assert told(checked(again)) == told(page) and document.image == "a.tif"


def test_madcat_also_keeps_sentences_translations_skipped_words_and_the_writer():
    again, document = read_truth(xml := WRITERS["madcat"](sample(), DOCUMENT))
    assert (document, again.prompt.sentences) == (DOCUMENT, sample().prompt.sentences)
    assert [token.text for token in again.skipped] == ["&", "دكانه.", "قام."]
    assert WRITERS["madcat"](again, document) == xml
    etree.XMLSchema(file=str(SCHEMA)).assertValid(etree.fromstring(xml))


@pytest.mark.parametrize("format_", ["page", "page2013", "alto"])
def test_page_and_alto_are_valid_against_the_official_schemas(format_):
    schema_of(format_).assertValid(etree.fromstring(WRITERS[format_](sample(), DOCUMENT)))


def test_gedi_has_one_chain_that_holds_the_missing_and_not_the_extra():
    zones = {zone.get("id"): zone for zone in etree.fromstring(WRITERS["gedi"](sample(), DOCUMENT)).iter("{*}DL_ZONE")}
    chain = [zones["1"]]
    while following := chain[-1].get("nextZoneID"):
        chain.append(zones[following])
    assert [zone.get("status") for zone in chain] == [None, "TYPO", "MISSING", None, "MISSING", "UNREADABLE", "MISSING"]
    assert [(zone.get("status"), zone.get("contents")) for zone in zones.values() if zone not in chain] == [
        ("EXTRA", "")
    ] * 2


def test_khatt_text_is_as_written_with_its_signs_for_scratches():
    page = sample()
    page.lines[0].words[3].outline = box_of(380, 100, 100, 40)
    assert khatt_text(page, page.lines[0], page.texts) == 'جلس الورق #   "في" >#'


def test_other_programs_files_are_read_and_written_again_validly(shared):
    paths = sorted((shared / "formats").glob("*/samples/*.xml"))
    for path in paths:
        page, document = read_truth(path.read_bytes())
        assert len(page.lines) == sum(1 for _ in etree.parse(path).iter("{*}TextLine")), path
        for format_ in ("page", "alto"):
            schema_of(format_).assertValid(etree.fromstring(xml := WRITERS[format_](page, document)))
            assert list(map(page.text_of, page.lines)) == list(map((again := read_truth(xml)[0]).text_of, again.lines))
    assert len(paths) == 7


@given(
    st.sampled_from(list(WRITERS)),
    st.integers(0, 10_000),
    st.sampled_from([b"", b"-", b"9" * 12, b"x", b'"', b"<a/>", b".", b" "]),
    st.integers(0, 9),
)
def test_damage_gives_a_page_that_can_be_written_or_a_message(format_, place, damage, length):
    data = bytearray(WRITERS[format_](sample(), DOCUMENT))
    data[place % len(data) : place % len(data) + length] = damage
    try:
        page, document = read_truth(bytes(data))
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert all(etree.fromstring(write(page, document)) is not None for write in WRITERS.values())


def test_convert_and_score_from_the_command_line(tmp_path):
    (tmp_path / "a.madcat.xml").write_bytes(WRITERS["madcat"](sample(), DOCUMENT))
    for source, target in (("a.madcat.xml", "a.page.xml"), ("a.page.xml", "a.gedi.xml"), ("a.gedi.xml", "out/a.txt")):
        assert warraq("convert", tmp_path / source, tmp_path / target).returncode == 0
    text = tmp_path / "out/a.txt"
    assert text.read_text() == 'جلس الورق "في"\nثم زائد\n'
    text.write_text(text.read_text().replace("جلس", "جلست"))
    rows = [row.split() for row in warraq("score", tmp_path / "a.madcat.xml", text, "--post-edit").stdout.splitlines()]
    assert (
        rows[0] == ["CER", "WER", "HTER"]
        and ["all", "4.76", "20.00", "20.00"] in rows
        and ["line", "skew", "7.14", "33.33", "33.33"] in rows
    )
    assert ["scribe", "S0001"] in [row[:2] for row in rows] and rows[-1][:4] == ["80%", "accuracy", "on", "90%"]
    assert "must end in" in warraq("convert", text, tmp_path / "a.doc").stderr
