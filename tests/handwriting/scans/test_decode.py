import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from handwriting.errors import InputError
from handwriting.scans.bundle import Bundle
from handwriting.scans.decode import read_scans
from tests.support.awkward import STORED, files_of
from tests.support.paper import encoded

PAGE = np.full((120, 80), 240, np.uint8)
PAGE[10:40, 8:24] = 16
FORMATS = ["TIFF", "PNG", "JPEG", "WEBP", "BMP", "PDF"]
FILES = {format_: encoded(PAGE, format_) for format_ in FORMATS}
AWKWARD = files_of(PAGE)


def pages(data):
    return [scan.grey for scan in read_scans(io.BytesIO(data))]


def alike(found, wanted=PAGE):
    return found.shape == wanted.shape and np.abs(found.astype(int) - wanted).mean() < 3


@pytest.mark.parametrize("format_", FORMATS)
def test_every_format_gives_the_page(format_):
    assert [alike(page) for page in pages(FILES[format_])] == [True]


@pytest.mark.parametrize(("format_", "options"), [("TIFF", {"compression": "tiff_lzw"}), ("PDF", {})])
def test_each_page_of_a_bundle_becomes_a_file_that_is_the_same_every_time(format_, options):
    greys = [PAGE, PAGE[::-1].copy(), PAGE.T.copy()]
    bundle = Bundle(io.BytesIO(encoded(greys, format_, **options)))
    assert len(bundle) == 3
    for index, grey in enumerate(greys):
        assert bundle.page(index) == bundle.page(index)
        assert alike(pages(bundle.page(index))[0], grey)


@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_file_gives_the_page_as_a_viewer_shows_it(name):
    (page,), (split,) = pages(AWKWARD[name]), pages(Bundle(io.BytesIO(AWKWARD[name])).page(0))
    assert page.shape == PAGE.shape and np.mean((page < 128) != (PAGE < 128)) < 0.005 and page.min() < 40
    assert np.array_equal(page, split)


@pytest.mark.parametrize("orientation", STORED)
def test_a_tiff_is_turned_as_a_viewer_turns_it(orientation):
    (exif := Image.Exif())[274] = orientation
    assert alike(pages(encoded(STORED[orientation](PAGE).copy(), "TIFF", exif=exif))[0])


@given(st.sampled_from(FORMATS), st.floats(0.2, 0.95))
def test_a_file_that_is_cut_short_says_so(format_, share):
    with pytest.raises(InputError, match="cut short"):
        pages(FILES[format_][: int(len(FILES[format_]) * share)])


@given(st.sampled_from(FORMATS), st.integers(0, 400), st.binary(min_size=1, max_size=4))
@pytest.mark.filterwarnings("ignore")
def test_damage_gives_pages_or_a_message_and_never_a_crash(format_, place, damage):
    data = bytearray(FILES[format_])
    place %= len(data)
    data[place : place + len(damage)] = damage
    try:
        assert all(page.ndim == 2 for page in pages(bytes(data)))
    except InputError as error:
        assert str(error).endswith(".")


def test_a_huge_page_is_refused_before_it_is_decoded():
    huge = io.BytesIO()
    Image.new("1", (10_000, 10_000)).save(huge, "PNG")
    with pytest.raises(InputError, match="over the limit"):
        pages(huge.getvalue())


@pytest.mark.parametrize("format_", ["PNG", "TIFF", "PDF"])
def test_a_file_of_one_page_that_is_over_the_limit_is_refused(format_, monkeypatch):
    Image.new("L", (300, 400), 255).save(file := io.BytesIO(), format_)
    monkeypatch.setattr("handwriting.scans.files.MAX_PAGE_BYTES", len(file.getvalue()) - 1)
    with pytest.raises(InputError, match="over the limit"):
        Bundle(file).check()
