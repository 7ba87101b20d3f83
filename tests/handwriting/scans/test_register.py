import numpy as np
import pytest

from handwriting.errors import InputError
from handwriting.scans.codes import one_page, read_codes
from handwriting.scans.decode import Scan
from handwriting.scans.register import as_scanned, register, straighten
from handwriting.scans.resample import project
from handwriting.simulate.sheet import blank_sheet
from handwriting.simulate.wear import mishandled, photographed, scanned
from tests.support.paper import sheet

DPI = 254
PAGE = sheet()
BLANK = blank_sheet(PAGE, DPI)


def misplacement(grey, matrix):
    codes = read_codes(grey)
    assert one_page(codes).serial == PAGE.serial
    placed = register(Scan(grey, None), codes, PAGE.layout)
    corners = np.array(PAGE.layout.areas[0].box.quad)
    return np.abs(project(np.array(placed.matrix) @ matrix, corners * 10) * 25.4 / placed.dpi - corners).max()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("wear", [scanned, mishandled, photographed])
def test_a_worn_sheet_is_placed_within_two_millimetres(wear, seed):
    worn = wear(BLANK, dpi=DPI, seed=seed)
    assert misplacement(worn.grey, worn.matrix) < 2


@pytest.mark.parametrize(("left", "top"), [(0, 0), (1, 0), (0, 1)])
def test_a_blot_near_a_lost_mark_is_not_taken_for_it(left, top):
    grey = BLANK.copy()
    grey[:280, :380] = 255  # a code and its mark
    x, y = 180 + 280 * left, 230 + 100 * top
    grey[y : y + 40, x : x + 40] = 0
    assert misplacement(grey, np.eye(3)) < 1


def test_two_sheets_in_one_picture_are_not_guessed_at():
    with pytest.raises(InputError, match="more than one page"):
        one_page(read_codes(np.hstack([BLANK, blank_sheet(sheet(), DPI)])))


def test_a_code_seen_through_the_back_is_not_read():
    assert read_codes(np.ascontiguousarray(BLANK[:, ::-1] // 6 + 205)) == []


@pytest.mark.parametrize("turns", range(4))
def test_a_page_with_no_code_is_turned_without_loss(turns):
    grey = np.random.default_rng(0).integers(0, 255, (30, 20), np.uint8)
    assert np.array_equal(straighten(grey, as_scanned(Scan(grey, None), turns)), np.rot90(grey, -turns))
