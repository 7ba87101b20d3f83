import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from handwriting.forms.codes import Kind, clean_serial, new_serial
from handwriting.forms.kit import kit_pdf
from handwriting.scans.codes import read_codes
from handwriting.simulate.sheet import blank_sheet
from handwriting.text.shaping import shape
from tests.support.paper import sheet

SERIAL = new_serial()


@pytest.mark.parametrize("kind", list(Kind))
def test_each_printed_page_has_three_codes_that_name_it(kind):
    page = sheet()
    codes = read_codes(blank_sheet(page, 150, kind=kind))
    assert [(code.payload.serial, code.payload.kind) for code in codes] == [(page.serial, kind)] * 3


@pytest.mark.parametrize(("lined", "rulings"), [(False, 0), (True, 25)])
def test_the_writing_area_holds_only_its_rulings_however_long_the_header(lined, rulings):
    page = msgspec.structs.replace(sheet(lined=lined), header="عنوان طويل " * 80)
    box = page.layout.areas[0].box
    area = blank_sheet(page, 254)[int(box.top * 10) : int(box.bottom * 10), int(box.left * 10) : int(box.right * 10)]
    assert np.count_nonzero(np.diff((area < 250).any(axis=1).astype(int), prepend=0) == 1) == rulings


def test_a_kit_prints_the_same_every_time():
    pages = [sheet(), sheet()]
    assert kit_pdf(pages) == kit_pdf(pages)


def test_arabic_is_joined_and_its_digits_keep_their_order():
    initial, medial, final = (glyph.id for glyph in reversed(shape("ععع", "rtl").glyphs))
    assert len({initial, medial, final, shape("ع", "rtl").glyphs[0].id}) == 4
    assert [glyph.cluster for glyph in shape("عد ١٢٣", "rtl").glyphs] == [3, 4, 5, 2, 1, 0]


def test_a_serial_is_read_however_it_is_typed():
    typed = SERIAL.lower().replace("-", " ").translate(str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩"))
    assert clean_serial(typed) == SERIAL


@given(st.sampled_from([0, 1, 2, 3, 4, 6, 7, 8, 9, 10]), st.sampled_from("0123456789ACDEFGHJKMNPQRTVWXY"))
def test_one_wrong_character_never_gives_another_serial(place, character):
    assert clean_serial(SERIAL[:place] + character + SERIAL[place + 1 :]) in (SERIAL, None)
