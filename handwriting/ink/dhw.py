"""The files of ACECAD's DigiMemo pads: one page each, with no pressure and no time but the pauses between strokes."""

import re
import struct

import numpy as np

from handwriting.errors import InputError
from handwriting.ink.strokes import Channel, DigitalInk, Stroke, check_counts

SIGNATURE = b"ACECAD_DIGIMEMO_HANDWRITING_____"
PER_INCH = 1000.0
_HEADER = struct.Struct("<32xBHH3x")
_RECORD = re.compile(rb"(?P<points>(?:[\0-\x7f]{4})++)|(?P<pen>[\x80-\x87])|[\x88\x90].|(?P<bad>.)", re.DOTALL)
_CHANNELS = (Channel("X"), Channel("Y"))


def read_dhw(data: bytes) -> DigitalInk:
    if len(data) < _HEADER.size or data[len(SIGNATURE)] != 1:
        raise InputError("This DHW file is cut short, or of a version other than 1. Copy it from the pad again.")
    _, _, height = _HEADER.unpack_from(data)
    check_counts(0, len(data) // 4)
    runs: list[list[bytes]] = []
    for record in _RECORD.finditer(data, _HEADER.size):
        if record["bad"]:
            raise InputError(
                "This DHW file is damaged or cut short at byte %(at)s. Copy it from the pad again.", at=record.start()
            )
        if (record["pen"] and record["pen"][0] & 1) or (record["points"] and not runs):
            runs.append([])
            check_counts(len(runs), 0)
        if record["points"]:  # the one after the pen is lifted is still the stroke's
            runs[-1].append(record["points"])
    strokes = []
    for number, run in enumerate(filter(None, runs)):
        points = np.frombuffer(b"".join(run), np.uint8).reshape(-1, 2, 2) @ np.array([1.0, 128.0])
        strokes.append(Stroke(f"t{number}", _CHANNELS, points * (1, -1) + (0, height)))
    return DigitalInk(strokes, PER_INCH, "ACECAD DigiMemo")
