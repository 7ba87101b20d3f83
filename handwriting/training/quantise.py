"""Make a trained network work in bytes, which takes two fifths less time."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
from onnxruntime.quantization import CalibrationDataReader, QuantFormat, QuantType, quantize_static

from handwriting.segment.model import Floats

LAST_LAYERS = ("/classes/", "/shifts/", "/even/")  # their logits need finer steps than a byte has


def quantised(data: bytes, pictures: Iterable[Floats]) -> bytes:
    """The pictures, each with its channels first, show the range of every layer's values."""
    feeds = ({"picture": picture[None]} for picture in pictures)

    class Feeds(CalibrationDataReader):
        def get_next(self) -> dict[str, Floats] | None:
            return next(feeds, None)

    model = onnx.load_from_string(data)
    with tempfile.TemporaryDirectory() as folder:
        quantize_static(
            model,
            path := Path(folder, "bytes.onnx"),
            Feeds(),
            quant_format=QuantFormat.QOperator,
            activation_type=QuantType.QUInt8,
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,  # seven bits, or the sums overflow on a processor without VNNI
            nodes_to_exclude=[node.name for node in model.graph.node if node.name.startswith(LAST_LAYERS)],
        )
        return path.read_bytes()


def float_weights(data: bytes) -> dict[str, Floats]:
    """By name, whether or not the network was quantised."""
    graph = onnx.load_from_string(data).graph
    saved = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type == "QLinearConv":
            _, input_step, _, weight, step, *_, bias = node.input
            for name, steps in (weight, saved[step][:, None, None, None]), (bias, saved[step] * saved[input_step]):
                saved[name.removesuffix("_quantized")] = (saved[name] * steps).astype(np.float32)
    return saved
