import xml.etree.ElementTree as ET

from hypothesis import given
from hypothesis import strategies as st

from handwriting.formats.madcat import madcat_xml
from handwriting.formats.writing import Document
from handwriting.page import Frame, Line, Page, Region, Status, Word
from handwriting.text.prompts import prompt_from_text
from tests.support import kaldi

PROMPT = prompt_from_text("واحد <b>&amp; ثلاثة. أربعة\nخمسة ستة")
OUTLINES = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), max_size=4)
WORDS = st.lists(st.tuples(st.sampled_from([None, *(token.id for token in PROMPT.tokens)]), OUTLINES), max_size=4)


def page_of(lines):
    lines = [
        Line(
            id=f"z{row}",
            words=[
                Word(id=f"w{row}x{n}", token=token, outline=outline, status=Status.OK if token else Status.EXTRA)
                for n, (token, outline) in enumerate(words)
            ],
        )
        for row, words in enumerate(lines)
    ]
    return Page(frame=Frame(9, 9), direction="rtl", prompt=PROMPT, regions=[Region(id="r1", lines=lines)])


@given(st.lists(WORDS, max_size=3))
def test_any_page_obeys_kaldis_rules_and_accounts_for_every_token(lines):
    data = madcat_xml(page_of(lines), Document("page", "page.tif", "S0001"))
    assert kaldi.read_page(data)[0] == "S0001"
    named = {element.get("id") for element in ET.fromstring(data).iter() if element.tag in ("token", "missing")}
    assert named >= {token.id for token in PROMPT.tokens}


def test_a_line_reads_as_its_written_tokens_and_markup_stays_text():
    box = [(0, 0), (2, 0), (2, 2)]
    data = madcat_xml(page_of([[("t1", box), (None, box), ("t2", box), ("t4", box)]]), Document("page", "page.tif"))
    assert kaldi.read_page(data)[1] == {"z0": "واحد <b>&amp; أربعة"}
    assert [missing.text for missing in ET.fromstring(data).iter("missing")] == ["ثلاثة.", "خمسة", "ستة"]
