"""Train a recogniser on lines with their text, starting from the aligner's letter network. No letter is ever placed."""

import json
from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from handwriting.page import Direction, Status
from handwriting.recognise.reader import along_line
from handwriting.segment.align import align
from handwriting.segment.model import Model
from handwriting.segment.strips import FRAME, HEIGHT, LineInk, Strip
from handwriting.text.prompts import line_text
from handwriting.training.adapt import Example
from handwriting.training.fit import descend
from handwriting.training.networks import ReadingNetwork, load_weights, to_onnx

RATE = 2e-3
COLUMNS = 5000  # in a batch
WORD_BATCHES = 0.25  # the share of the batches that are of single words, which the aligner cuts out
MOST_CHARACTERS = 3000

Sample = tuple[NDArray[np.uint8], str]


def train_recogniser(model: Model, examples: Sequence[Example], *, steps: int, seed: int) -> bytes:
    random = np.random.default_rng(seed)
    torch.manual_seed(seed)
    direction: Direction = Counter(one.prompt.direction for one in examples).most_common(1)[0][0]
    lines = [_sample(one.ink, " ".join(map(line_text, one.prompt.lines)), direction) for one in examples]
    words = [
        _sample(LineInk(word.ink), word.spelled.token.text, direction)
        for one in examples
        for word in align([one.ink], one.prompt, model).lines[0].words
        if word.spelled and word.status is Status.OK and len(word.ink)
    ]
    counts = Counter(character for _, text in lines for character in text)
    characters = "".join(sorted(character for character, _ in counts.most_common(MOST_CHARACTERS)))
    classes = {character: index for index, character in enumerate(characters, 1)}
    network = ReadingNetwork(len(characters) + 1)
    load_weights(network.letters, model.data, trunk_only=True)
    pools = [sorted(pool, key=lambda sample: sample[0].shape[1]) for pool in (lines, words or lines)]

    def loss() -> Tensor:
        batch = _batch(pools[int(random.random() < WORD_BATCHES)], random)
        images = [_shaken(image, random) for image, _ in batch]
        width = max(image.shape[1] for image in images)
        stacked = np.stack([np.pad(image, ((0, 0), (0, width - image.shape[1]))) for image in images])
        logits = network(torch.from_numpy(stacked)[:, None])[0].permute(2, 0, 1)
        texts = [
            [classes[own] for own in text[:: -1 if direction == "rtl" else 1] if own in classes] for _, text in batch
        ]
        frames, lengths = [image.shape[1] // FRAME for image in images], list(map(len, texts))
        wanted = torch.tensor([index for text in texts for index in text], dtype=torch.long)
        total = functional.ctc_loss(logits.log_softmax(2), wanted, frames, lengths, reduction="sum", zero_infinity=True)
        return total / max(sum(lengths), 1)

    descend(network, loss, steps, RATE)
    return to_onnx(network, {"characters": json.dumps(characters), "direction": direction})


def _sample(ink: LineInk, text: str, direction: Direction) -> Sample:
    return (Strip(ink, ink.spread).image * 255).astype(np.uint8), along_line(text, direction)


def _batch(pool: Sequence[Sample], random: Generator) -> list[Sample]:
    """Of about one width, so that little of it is padding."""
    middle, reach = int(random.integers(len(pool))), len(pool) // 20 + 1
    count = min(max(COLUMNS // pool[middle][0].shape[1], 2), 64)
    return [
        pool[index] for index in (middle + random.integers(-reach, reach + 1, count)).clip(0, len(pool) - 1).tolist()
    ]


def _shaken(image: NDArray[np.uint8], random: Generator) -> NDArray[np.float32]:
    """As another hand might have written it: stretched, slanted, bent, and with another pen."""
    width = max(round(image.shape[1] * np.exp(random.normal(0, 0.12)) / FRAME), 4) * FRAME
    ys, xs = np.indices((HEIGHT, width), np.float32)
    ys -= HEIGHT / 2

    def sway(rows: int, step: int, size: float) -> NDArray[np.float32]:
        knots = random.normal(0, size, (rows, width // step + 2)).astype(np.float32)
        return np.asarray(cv2.resize(knots, (width, HEIGHT), interpolation=cv2.INTER_CUBIC), np.float32)

    across = xs * image.shape[1] / width + ys * (random.normal(0, 0.2) + sway(1, 40, 0.08)) + sway(4, 9, 0.8)
    down = ys * (np.exp(random.normal(0, 0.1)) + sway(1, 30, 0.07)) + HEIGHT / 2 + sway(1, 40, 1.0) + sway(4, 9, 0.6)
    warped = cv2.remap(image, across.astype(np.float32), down.astype(np.float32), cv2.INTER_CUBIC) / np.float32(255)
    pen = warped ** np.exp(random.normal(0, 0.3)) * np.exp(random.normal(0, 0.25) + sway(3, 14, 0.15))
    return np.minimum(pen, 1).astype(np.float32)
