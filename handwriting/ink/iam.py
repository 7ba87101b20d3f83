"""The XML of the IAM On-Line Handwriting Database, which was written on a whiteboard."""

import numpy as np

from handwriting.errors import InputError
from handwriting.ink.strokes import Channel, DigitalInk, Stroke, check_counts
from handwriting.markup import parse_xml

_CHANNELS = (Channel("X"), Channel("Y"), Channel("T", "s"))


def read_iam(data: bytes) -> DigitalInk:
    check_counts(data.count(b"<Stroke "), data.count(b"<Point"))
    strokes = []
    for number, stroke in enumerate(parse_xml(data).iter("Stroke")):
        try:
            values = [
                [float(point.get(name, "nan")) for name in ("x", "y", "time")] for point in stroke.findall("Point")
            ]
        except ValueError as error:
            raise InputError(
                "Line %(row)s of this ink file has a point that is not numbers.", row=str(stroke.sourceline)
            ) from error
        strokes.append(Stroke(f"t{number}", _CHANNELS, np.reshape(values, (-1, 3))))
    return DigitalInk(strokes, device="Whiteboard")
