"""Reads a release by the rules that Kaldi's MADCAT recipe imposes, and fails where that would."""

import re
import xml.etree.ElementTree as ET

import cv2
import numpy as np
from PIL import Image


def points(element):
    return np.array([(int(point.get("x")), int(point.get("y"))) for point in element.iter("point")], np.int32)


def read_page(data):
    """The writer, and each line's text by its zone."""
    root = ET.fromstring(data)
    ids = [element.get("id") for element in root.iter() if "id" in element.attrib]
    assert len(ids) == len(set(ids))
    assert not any("}" in element.tag for element in root.iter())
    writer = next(root.iter("writer")).get("id")
    zone_of = {}
    for zone in root.iter("zone"):
        assert re.fullmatch(r"\w+", zone.get("id"))
        assert len(list(zone.iter("zone"))) == 1
        images = list(zone.iter("token-image"))
        assert images
        assert cv2.contourArea(cv2.convexHull(np.concatenate([points(image) for image in images]))) > 0
        zone_of |= {image.get("id"): zone.get("id") for image in images}
    lines = {}
    for segment in root.iter("segment"):
        for token in segment.iter("token"):
            assert token.findtext("source")
            lines.setdefault(zone_of[token.get("ref_id")], []).append(token.findtext("source"))
    assert re.fullmatch(r"\w+", writer)
    return writer, {zone: " ".join(words) for zone, words in lines.items()}


def read_release(folder):
    """For each page's BASE, its split, its condition code, its writer and its lines."""
    rows = [row.split("\t") for row in (folder / "docs/writing_conditions.tab").read_text().splitlines()]
    conditions = {row[0]: row[3] for row in rows}
    pages = {}
    for split in ("train", "dev", "test"):
        previous = None
        for row in (folder / f"docs/madcat.{split}.raw.lineid").read_text().splitlines():
            base = row.split(" ")[0].rsplit(".", 2)[0]
            if base != previous:
                assert base not in pages and ".tif" not in base
                data = (folder / f"data/madcat/{base}.madcat.xml").read_bytes()
                with Image.open(folder / f"data/images/{base}.tif") as image:
                    page = next(ET.fromstring(data).iter("page"))
                    assert image.size == (int(page.get("width")), int(page.get("height")))
                    assert ((points(page) >= 0) & (points(page) < image.size)).all()
                writer, lines = read_page(data)
                pages[base] = {
                    "split": split,
                    "conditions": conditions[base],
                    "writer": writer,
                    "lines": list(lines.values()),
                }
            previous = base
    assert len(pages) == len(conditions) == len(list((folder / "data/madcat").iterdir()))
    return pages
