"""Train a shipped network from the simulator alone, on one core. Needs the `train` extra and tools/fetch_fonts.py.

python tools/train_models.py {letters,page,tangles} FONTS [--samples N] [--steps N] [--seed N] [--out FILE]
"""

import argparse
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch
from tqdm import trange

from handwriting.training.fit import fit_letters, fit_pages, fit_tangles
from handwriting.training.hands import Hands
from handwriting.training.lines import line_sample, simulated_alphabet
from handwriting.training.networks import LetterNetwork, PageNetwork, TangleNetwork
from handwriting.training.pages import page_samples
from handwriting.training.quantise import quantised
from handwriting.training.tangles import tangle_piece, tangle_samples

WEIGHTS = Path(__file__).parents[1] / "handwriting" / "segment" / "weights"
SHIPPED = {"letters": (50_000, 13_000), "page": (24_000, 18_000), "tangles": (20_000, 36_000)}  # samples and steps
RATE = 4e-3
CALIBRATION = 48  # pictures


def train(network: str, hands: Hands, samples: int, steps: int, seed: int) -> bytes:
    random = np.random.default_rng(seed)
    torch.manual_seed(seed)
    turns = trange(samples, desc="Simulating", mininterval=2)
    if network == "page":
        pages = page_samples(hands, random)
        return fit_pages(PageNetwork(), [next(pages) for _ in turns], steps, RATE, random)
    if network == "tangles":
        tangles = tangle_samples(hands, random)
        return fit_tangles(TangleNetwork(), [next(tangles) for _ in turns], steps, RATE, random)
    alphabet = simulated_alphabet()
    lines = [line_sample(hands, alphabet, random) for _ in turns]
    return fit_letters(LetterNetwork(len(alphabet)), alphabet, lines, steps, RATE, random)


def as_shipped(network: str, model: bytes) -> bytes:
    """In bytes, but for the page network, which would then lose lines."""
    hands, random = Hands.bundled(), np.random.default_rng(0)
    if network == "tangles":
        samples = islice(tangle_samples(hands, random), CALIBRATION)
        return quantised(model, (tangle_piece(sample, random)[0] for sample in samples))
    if network == "letters":
        lines = (line_sample(hands, simulated_alphabet(), random) for _ in range(CALIBRATION))
        return quantised(model, (line.image[None] / np.float32(255) for line in lines))
    return model


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("network", choices=SHIPPED)
    parser.add_argument("fonts", type=Path)
    parser.add_argument("--samples", type=int)
    parser.add_argument("--steps", type=int)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path)
    args = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    samples, steps = SHIPPED[args.network]
    model = train(args.network, Hands.from_folder(args.fonts), args.samples or samples, args.steps or steps, args.seed)
    (args.out or WEIGHTS / f"{args.network}.onnx").write_bytes(as_shipped(args.network, model))
