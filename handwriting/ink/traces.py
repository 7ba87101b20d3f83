"""The text of an InkML trace, in which each channel may be given as values or as first or second differences."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from handwriting.errors import InputError

_VALUE = re.compile(
    r"""\s*(?:([!'"]?)\s*(?:(-?)\s*(#[0-9A-Fa-f]{1,15}|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|([TF*?]))|(\S))"""
)
_SIGNS = {"T": 1.0, "F": 0.0, "?": math.nan}


def trace_values(text: str, channels: int, name: str) -> NDArray[np.float64]:
    """A row for each point. Values that a point leaves out are NaN."""
    values, steps, bends, modes = [0.0] * channels, [0.0] * channels, [0.0] * channels, ["!"] * channels
    rows = []
    for point in text.split(","):
        row = []
        for channel, (mode, minus, digits, sign, other) in enumerate(_VALUE.findall(" ".join(point.split()))):
            if other or channel == channels:
                raise InputError(
                    "Trace %(trace)s has a point that does not fit its channels: “%(point)s”.",
                    trace=name,
                    point=point.strip()[:40],
                )
            if sign in _SIGNS:
                row.append(_SIGNS[sign])
                continue
            mode = modes[channel] = mode or modes[channel]
            if sign:  # a star repeats whatever was last given
                number = {"!": values, "'": steps, '"': bends}[mode][channel]
            else:
                number = (int(digits[1:], 16) if digits[0] == "#" else float(digits)) * (-1 if minus else 1)
            step = number - values[channel] if mode == "!" else number if mode == "'" else steps[channel] + number
            bends[channel], steps[channel] = step - steps[channel], step
            values[channel] = number if mode == "!" else values[channel] + step
            row.append(values[channel])
        if row:
            rows.append(row + [math.nan] * (channels - len(row)))
    return np.array(rows, np.float64).reshape(-1, channels)


def trace_text(values: NDArray[np.float64]) -> str:
    return ", ".join(" ".join(map(_number, row)) for row in values.tolist())


def _number(value: float) -> str:
    if math.isnan(value):
        return "?"
    return str(int(value)) if value.is_integer() else np.format_float_positional(value, precision=9, trim="-")
