"""Runs the networks: two find handwriting and its lines on a page, and one reads letters along a line."""

import json
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from handwriting.errors import InputError
from handwriting.segment import maps
from handwriting.segment.alphabet import Alphabet

WEIGHTS = Path(__file__).parent / "weights"

Floats = NDArray[np.float32]


class Model:
    """The letter network: the part that `warraq train` adapts to a script or a hand."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        try:
            self._session = open_session(data)
            described = self._session.get_modelmeta().custom_metadata_map
            self.alphabet = Alphabet(json.loads(described["forms"]))
            self.priors = np.array(json.loads(described["priors"]), np.float32)
        except Exception as error:  # the runtime's errors have no narrower base
            raise InputError("This is not a model of Warraq's. Make one with `warraq train`.") from error

    def read(self, strip: Floats) -> tuple[Floats, Floats]:
        """Each frame's probabilities of the classes, and each cell's distance in frames to the middle of its letter."""
        logits, shifts = self._session.run(None, {"picture": strip[None, None]})
        return np.asarray(cv2.transpose(softmax(logits[0])), np.float32), shifts[0]


@cache
def load_model(path: Path | None = None) -> Model:
    return Model((path or WEIGHTS / "letters.onnx").read_bytes())


def page_maps(picture: Floats) -> Floats:
    """The channels that `maps` describes, for a picture of any size. They may cover a little more than it."""
    shape = (maps.CHANNELS, *(-(-side // maps.GRID) * maps.GRID // maps.CELL for side in picture.shape))
    marked = picture > maps.GRAIN
    if not marked.any():
        return _blank(shape)
    down, across = (
        in_sight(np.flatnonzero(marked.any(axis=1 - axis)), side, maps.SIGHT) for axis, side in enumerate(picture.shape)
    )
    seen = run_on_page("page", picture[None, down, across])
    if seen.shape == shape:
        return seen
    found = _blank(shape)
    found[:, down.start // maps.CELL :, across.start // maps.CELL :][:, : seen.shape[1], : seen.shape[2]] = seen
    return found


def _blank(shape: tuple[int, ...]) -> Floats:
    found = np.zeros(shape, np.float32)
    found[maps.WRITING] = found[maps.CENTRE] = maps.BLANK
    return found


def in_sight(places: NDArray[np.integer], side: int, sight: int) -> slice:
    """The rows or columns that bear on these, on the network's grid. The page's margins would only take time."""
    first, last = (int(place) // maps.GRID * maps.GRID for place in (places.min(), places.max()))
    return slice(max(first - sight, 0), min(last + maps.GRID + sight, side))


def run_on_page(network: str, channels: Floats) -> Floats:
    lacking = [(0, -side % maps.GRID) for side in channels.shape[1:]]
    padded = np.pad(channels, [(0, 0), *lacking]) if np.any(lacking) else channels
    return np.asarray(_shipped(network).run(None, {"picture": padded[None]})[0][0])


def softmax(logits: Floats) -> Floats:
    """Down each column."""
    odds: Floats = logits - logits.max(axis=0)
    cv2.exp(odds, odds)
    odds *= 1 / (np.ones(len(odds), np.float32) @ odds)
    return odds


@cache
def _shipped(network: str) -> onnxruntime.InferenceSession:
    return open_session((WEIGHTS / f"{network}.onnx").read_bytes())


def open_session(data: bytes) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Pages are spread over processes. Threads within one would only wait for each other.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it pays only when sizes repeat
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(data, options, providers=["CPUExecutionProvider"])
