"""The training loop, and each network's loss."""

import json
from collections.abc import Callable, Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional
from tqdm import trange

from handwriting.segment import maps
from handwriting.segment.alphabet import Alphabet
from handwriting.segment.strips import FRAME, HEIGHT
from handwriting.training.lines import SHIFT_ROWS, LineSample
from handwriting.training.networks import LetterNetwork, PageNetwork, TangleNetwork, to_onnx
from handwriting.training.pages import PageSample
from handwriting.training.tangles import TangleSample, tangle_piece

ROWS, FRAMES = 12, 256  # a batch of strips, laid end to end
PAGES = 6  # a batch
SHIFT_WEIGHT = 0.5


def fit_letters(
    network: LetterNetwork,
    alphabet: Alphabet,
    samples: Sequence[LineSample],
    steps: int,
    rate: float,
    random: Generator,
) -> bytes:
    """The trained network as an ONNX file, which also holds its alphabet and how common each class is."""

    def loss() -> Tensor:
        images, classes, shifts = _strips(samples, random)
        logits, found = network(images)
        known = ~shifts.isnan()
        misses = functional.smooth_l1_loss(found[known], shifts[known], reduction="sum") / known.sum().clamp(min=1)
        frames = logits.transpose(1, 2).flatten(0, 1)
        return functional.cross_entropy(frames, classes.flatten(), label_smoothing=0.02) + SHIFT_WEIGHT * misses

    descend(network, loss, steps, rate)
    seen = np.concatenate([sample.classes for sample in samples])
    counts = np.bincount(seen[seen >= 0], minlength=len(alphabet)) + 1
    priors = np.round(counts / counts.sum(), 7).tolist()
    return to_onnx(network, {"forms": json.dumps(alphabet.forms), "priors": json.dumps(priors)})


def fit_pages(network: PageNetwork, samples: Sequence[PageSample], steps: int, rate: float, random: Generator) -> bytes:
    def loss() -> Tensor:
        batch = [samples[index] for index in random.integers(len(samples), size=PAGES).tolist()]
        picture, writing, centres, offsets, size = (
            torch.from_numpy(np.stack(part)).float() for part in zip(*batch, strict=True)
        )
        gains = torch.from_numpy(np.exp(random.normal(0, 0.15, (PAGES, 1, 1)))).float()
        found = network((picture * gains / 255).clamp(max=1)[:, None])[0]
        return _page_loss(found, picture / 255, writing / 255, centres / 255, offsets, size)

    descend(network, loss, steps, rate)
    return to_onnx(network, {})


def fit_tangles(
    network: TangleNetwork, samples: Sequence[TangleSample], steps: int, rate: float, random: Generator
) -> bytes:
    def loss() -> Tensor:
        batch = [tangle_piece(samples[index], random) for index in random.integers(len(samples), size=PAGES).tolist()]
        pictures, even = (torch.from_numpy(np.stack(part)) for part in zip(*batch, strict=True))
        ink = pictures[:, : even.shape[1]]
        with torch.autocast("cpu", enabled=torch.cpu.get_capabilities().get("avx512_bf16", False)):  # twice as quick
            found = network(pictures.contiguous(memory_format=torch.channels_last))[0]
        return 100 * functional.binary_cross_entropy_with_logits(found.float(), even, weight=ink)

    descend(network, loss, steps, rate)
    return to_onnx(network, {})


def _page_loss(
    found: Tensor, picture: Tensor, writing: Tensor, centres: Tensor, offsets: Tensor, size: Tensor
) -> Tensor:
    entropy = functional.binary_cross_entropy_with_logits
    dark, writing = (functional.pixel_unshuffle(part[:, None], maps.CELL) for part in (picture, writing))
    loss = 12 * entropy(found[:, maps.WRITING], writing, weight=dark + 0.02) + 6 * entropy(
        found[:, maps.CENTRE], centres
    )
    inked = ~offsets.isnan()
    if not inked.any():
        return loss
    cells, offsets = found.permute(0, 2, 3, 1)[inked], offsets[inked]
    place = (offsets / maps.OFFSET_STEP + (maps.OFFSET_COUNT - 1) / 2).clamp(0, maps.OFFSET_COUNT - 1)
    shares = (1 - (place[:, None] - torch.arange(maps.OFFSET_COUNT)).abs()).clamp(min=0)
    # Ink near a centre is easy, and there is much of it: dots and tails are what has to be learned.
    weights = 0.4 + (offsets.abs() / maps.OFFSET_STEP).clamp(max=1.5) ** 2
    loss = loss + (functional.cross_entropy(cells[:, maps.OFFSETS], shares, reduction="none") * weights).mean()
    return loss + functional.smooth_l1_loss(cells[:, maps.SIZE], size[:, None, None].expand_as(inked)[inked], beta=0.2)


def _strips(samples: Sequence[LineSample], random: Generator) -> tuple[Tensor, Tensor, Tensor]:
    chosen, length = [], 0
    while length < ROWS * FRAMES:
        chosen.append(samples[int(random.integers(len(samples)))])
        length += len(chosen[-1].classes)
    gains = np.exp(random.normal(0, 0.25, len(chosen))) / 255
    images = [
        np.roll(sample.image, random.integers(-2, 3), axis=0) * gain for sample, gain in zip(chosen, gains, strict=True)
    ]
    image = np.hstack(images)[:, : ROWS * FRAMES * FRAME].clip(max=1).reshape(HEIGHT, ROWS, 1, -1).transpose(1, 2, 0, 3)
    classes = np.hstack([sample.classes for sample in chosen])[: ROWS * FRAMES].reshape(ROWS, -1)
    shifts = np.hstack([sample.shifts for sample in chosen])[:, : ROWS * FRAMES].reshape(SHIFT_ROWS, ROWS, -1)
    return torch.tensor(image).float(), torch.tensor(classes).long(), torch.tensor(shifts.transpose(1, 0, 2)).float()


def descend(network: nn.Module, loss: Callable[[], Tensor], steps: int, rate: float) -> None:
    network.train().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.08)
    average = None
    for _ in (progress := trange(steps, desc="Training", unit="step", mininterval=2, disable=None)):
        value = loss()
        optimiser.zero_grad()
        value.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step()
        schedule.step()
        average = value.item() if average is None else 0.99 * average + 0.01 * value.item()
        progress.set_postfix_str(f"loss {average:.3f}", refresh=False)
