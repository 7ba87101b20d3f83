"""Real ink, laid on printed sheets, takes the whole road."""

import xml.etree.ElementTree as ET

import cv2
import numpy as np
import pytest
from django.core.files.base import ContentFile

from annotation.releases.archive import chunks_of
from annotation.releases.services import make_release
from annotation.review.services import review
from collection.kits.printing import kit_page
from handwriting.scans.decode import read_scans
from handwriting.scans.resample import evenly_lit
from handwriting.simulate.sheet import blank_sheet, lay_ink
from handwriting.simulate.wear import scanned
from tests.support import kaldi
from tests.support.handwriting import inside
from tests.support.paper import encoded

FILES = {
    "TIFF": (600, lambda grey: encoded(grey, "TIFF", compression="tiff_lzw", dpi=(600, 600))),
    "JPEG": (300, lambda grey: encoded(np.rot90(grey).copy(), "JPEG")),
}


@pytest.mark.parametrize("format_", FILES)
@pytest.mark.parametrize("pattern", ["arabic/*.png", "news/*.heic"])
def test_the_released_lines_sit_on_the_writing(world, shared, pattern, format_):
    source = sorted((shared / "corpus").glob(pattern))[list(FILES).index(format_)]
    rows = source.with_suffix(".txt").read_text().strip().splitlines()
    world.new_campaign("real", "\n".join(rows), words_per_line=12, lines_per_page=30)
    (assignment,) = world.assign()
    dpi, as_file = FILES[format_]
    page = kit_page(assignment)
    laid = lay_ink(page, evenly_lit(next(read_scans(source)).grey), dpi=dpi).grey

    (capture,) = world.upload(ContentFile(as_file(scanned(laid, dpi=dpi, seed=1).grey), "scan"))
    review(world.reviewer, capture, outcome="accept")
    release = make_release(world.manager, campaign=world.campaign)
    world.work()
    data = b"".join(chunks_of(release.files.get(path__endswith=".xml")))
    with release.files.get(path__endswith=".tif").stored.open() as file:
        image = next(read_scans(file))

    lines = list(kaldi.read_page(data)[1].values())
    assert (image.dpi, len(lines)) == (dpi, len(rows))
    words = [(set(row.split()), set(line.split())) for row, line in zip(rows, lines, strict=True)]
    assert sum(len(row & line) for row, line in words) >= 0.9 * sum(len(row | line) for row, line in words)
    height, width = np.minimum(image.grey.shape, laid.shape)
    printed = cv2.dilate((blank_sheet(page, dpi) < 200).astype(np.uint8), np.ones((15, 15)))[:height, :width] > 0
    writing = (image.grey[:height, :width] < 128) & ~printed
    zones = [kaldi.points(zone.find("polygon")) for zone in ET.fromstring(data).iter("zone")]
    covered = np.logical_or.reduce([inside(zone, writing.shape) for zone in zones])
    assert (writing & covered).sum() >= 0.97 * writing.sum()
    assert not (covered & printed).any()
