"""The networks, and their way to and from ONNX files."""

import io
import warnings
from collections.abc import Mapping

import onnx
import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate, relu
from torch.nn.utils import fuse_conv_bn_eval

from handwriting.segment import maps, tangles
from handwriting.segment.strips import FRAME, HEIGHT
from handwriting.training.quantise import float_weights

Pair = tuple[int, int]


class Layer(nn.Module):
    """A convolution that keeps the size but for its stride. Its normalisation is folded into it when it is saved."""

    def __init__(
        self, inputs: int, outputs: int, kernel: Pair = (3, 3), stride: Pair = (1, 1), dilation: Pair = (1, 1)
    ) -> None:
        super().__init__()
        padding = tuple(size // 2 * spacing * (size % 2) for size, spacing in zip(kernel, dilation, strict=True))
        self.conv = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation)
        self.norm = nn.BatchNorm2d(outputs)

    def forward(self, values: Tensor) -> Tensor:
        return relu(self.norm(self.conv(values)))

    def fold(self) -> None:
        if isinstance(self.norm, nn.BatchNorm2d):
            self.conv, self.norm = fuse_conv_bn_eval(self.conv, self.norm), nn.Identity()


class LetterNetwork(nn.Module):
    """For each frame of a strip, the logits of the classes; for each cell, the frames to the middle of its letter."""

    outputs = ("classes", "shifts")

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.strokes = nn.Sequential(Layer(1, 32, (5, 5), (2, FRAME)), Layer(32, 48, stride=(2, 1)))
        self.shapes = nn.Sequential(Layer(48, 64, stride=(2, 1)), Layer(64, 128, (HEIGHT // 8, 1)))
        self.along = nn.ModuleList(Layer(128, 128, (1, 3), dilation=(1, step)) for step in (1, 2, 4, 1, 6))
        self.classes = nn.Conv2d(128, classes, 1)
        self.context = nn.Conv2d(128, 16 * HEIGHT // 4, 1)
        self.local = nn.Conv2d(48, 16, (1, 3), padding=(0, 1))
        self.shifts = nn.Conv2d(16, 1, 1)

    def forward(self, strips: Tensor) -> tuple[Tensor, Tensor]:
        strokes, frames = self.trunk(strips)
        context = self.context(frames).reshape(strips.shape[0], 16, HEIGHT // 4, -1)
        return self.classes(frames)[:, :, 0], self.shifts(relu(self.local(strokes) + context))[:, 0]

    def trunk(self, strips: Tensor) -> tuple[Tensor, Tensor]:
        strokes = self.strokes(strips)
        frames = self.shapes(strokes)
        for layer in self.along:
            frames = frames + layer(frames)
        return strokes, frames


class ReadingNetwork(nn.Module):
    """For each frame of a strip, the logits of no character and of each character."""

    outputs = ("characters",)

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.letters = LetterNetwork(1)
        self.along = nn.ModuleList(Layer(128, 128, (1, 3), dilation=(1, step)) for step in (2, 5, 1))
        self.dropout = nn.Dropout2d(0.15)
        self.characters = nn.Conv2d(128, classes, 1)

    def forward(self, strips: Tensor) -> tuple[Tensor]:
        frames = self.letters.trunk(strips)[1]
        for layer in self.along:
            frames = frames + layer(self.dropout(frames))
        return (self.characters(self.dropout(frames))[:, :, 0],)


class PageNetwork(nn.Module):
    """A small U-Net. `handwriting.segment.maps` describes its output."""

    outputs = ("maps",)

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(Layer(1, 16, (5, 5), (2, 2)), Layer(16, 16))
        self.middle = nn.Sequential(Layer(16, 32, stride=(2, 2)), Layer(32, 32))
        self.coarse = Layer(32, 64, stride=(2, 2))
        self.wide = nn.ModuleList(Layer(64, 64, dilation=step) for step in ((1, 2), (2, 4), (1, 1)))
        self.to_middle, self.to_fine = Layer(64, 32, (1, 1)), Layer(32, 16, (1, 1))
        self.back_middle, self.back_fine = Layer(32, 32), Layer(16, 16)
        self.from_fine, self.from_middle = nn.Conv2d(16, maps.CHANNELS, 1), nn.Conv2d(32, maps.CHANNELS, 1)

    def forward(self, pictures: Tensor) -> tuple[Tensor]:
        fine, middle = _down_and_up(self, pictures)
        return (self.from_fine(fine) + interpolate(self.from_middle(middle), scale_factor=2),)


class TangleNetwork(nn.Module):
    """A small U-Net: for each pixel of `handwriting.segment.tangles`, the logit that it is an even line's."""

    outputs = ("even",)

    def __init__(self) -> None:
        super().__init__()
        self.fine = Layer(tangles.CHANNELS, 16)
        self.middle = nn.Sequential(Layer(16, 48, stride=(2, 2)), Layer(48, 48))
        self.coarse = Layer(48, 96, stride=(2, 2))
        self.wide = nn.ModuleList(Layer(96, 96, dilation=step) for step in ((1, 1), (2, 2), (1, 1)))
        self.to_middle, self.to_fine = Layer(96, 48, (1, 1)), Layer(48, 16, (1, 1))
        self.back_middle, self.back_fine = nn.Sequential(Layer(48, 48), Layer(48, 48)), Layer(16, 16)
        self.even = nn.Conv2d(16, tangles.DETAIL**2, 1)

    def forward(self, pictures: Tensor) -> tuple[Tensor]:
        return (self.even(_down_and_up(self, pictures)[0]),)


def _down_and_up(network: PageNetwork | TangleNetwork, pictures: Tensor) -> tuple[Tensor, Tensor]:
    fine = network.fine(pictures)
    middle = network.middle(fine)
    coarse = network.coarse(middle)
    for layer in network.wide:
        coarse = coarse + layer(coarse)
    middle = network.back_middle(middle + interpolate(network.to_middle(coarse), scale_factor=2))
    return network.back_fine(fine + interpolate(network.to_fine(middle), scale_factor=2)), middle


def fold(network: nn.Module) -> None:
    for layer in list(network.eval().modules()):
        if isinstance(layer, Layer):
            layer.fold()


def to_onnx(
    network: LetterNetwork | ReadingNetwork | PageNetwork | TangleNetwork, metadata: Mapping[str, str]
) -> bytes:
    fold(network)
    file = io.BytesIO()
    sizes = {3: "width"} if isinstance(network, LetterNetwork | ReadingNetwork) else {2: "height", 3: "width"}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.to(memory_format=torch.contiguous_format),
            (torch.zeros(1, next(network.parameters()).shape[1], HEIGHT, 64),),
            file,
            input_names=["picture"],
            output_names=list(network.outputs),
            dynamic_axes={"picture": sizes},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(file.getvalue())
    onnx.helper.set_model_props(model, dict(metadata))
    return model.SerializeToString()


def load_weights(network: nn.Module, data: bytes, *, trunk_only: bool = False) -> None:
    """Start from a saved network. Classes that it did not have keep their fresh weights."""
    fold(network)
    saved = float_weights(data)
    with torch.no_grad():
        for name, weights in network.named_parameters():
            if not (trunk_only and name.startswith("classes")):
                weights[: len(saved[name])] = torch.tensor(saved[name])
