from pathlib import Path
from unicodedata import bidirectional

from handwriting.text.bidi import embedding_levels, visual_runs
from tests.support.tools import lacking

CONFORMANCE = Path("/usr/share/unicode/BidiCharacterTest.txt")
CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def test_levels_are_those_of_unicodes_conformance_test():
    if not CONFORMANCE.exists():
        lacking("unicode-data")
    cases = [row.split(";") for row in CONFORMANCE.read_text().splitlines() if row and row[0] != "#"]
    checked = 0
    for codes, _, base, levels, _ in cases[:300] + cases[300::17]:
        text = "".join(chr(int(code, 16)) for code in codes.split())
        if not CONTROLS & set(map(bidirectional, text)):
            found = embedding_levels(text, "rtl" if base == "1" else "ltr")
            assert all(want in ("x", str(got)) for want, got in zip(levels.split(), found, strict=True)), codes
            checked += 1
    assert checked > 5000


def test_an_address_inside_arabic_runs_left_to_right():
    text = "اكتب إلى a@b.org غدا"
    runs = [(text[run.start : run.stop], run.direction) for run in visual_runs(text, "rtl")]
    assert runs == [(" غدا", "rtl"), ("a@b.org", "ltr"), ("اكتب إلى ", "rtl")]
