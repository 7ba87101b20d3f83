"""Fit the weights of a word's confidence, on simulated pages whose every word can be checked."""

import json
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from tqdm import trange

from handwriting.page import Prompt
from handwriting.segment.confidence import signs
from handwriting.segment.model import load_model
from handwriting.segment.paper import find_ink
from handwriting.segment.scan import read_ink
from handwriting.simulate.babble import babble
from handwriting.text.prompts import prompt_from_text
from handwriting.training.hands import Hands

LINES, LETTERS = 7, 45
HEIGHT = 40  # pixels, of a letter
MATCH = 0.9  # of their joint ink, that a word and its true ink must share
RIDGE = 1.0


def fit_confidence(hands: Hands, pages: int, random: Generator) -> bytes:
    judged = [word for _ in trange(pages, desc="Calibrating", mininterval=2) for word in _judged(hands, random)]
    values, right = np.array([list(word.values()) for word, _ in judged], float), np.array([ok for _, ok in judged])
    weights = np.zeros(values.shape[1])
    for _ in range(30):  # Newton's method
        chances = 1 / (1 + np.exp(-values @ weights))
        curvature = values.T * (chances * (1 - chances)) @ values + RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, values.T @ (right - chances) - RIDGE * weights)
    return json.dumps(dict(zip(judged[0][0], weights.round(3).tolist(), strict=True)), indent=1).encode() + b"\n"


def _judged(hands: Hands, random: Generator) -> Iterator[tuple[dict[str, float], bool]]:
    truth, prompt = _page(hands, random)
    ink = find_ink(np.where(truth > 0, np.uint8(0), np.uint8(255)), letter_height=HEIGHT)
    reading = read_ink(ink, prompt, load_model())[1]
    truth = np.asarray(np.where(truth > 0, truth, cv2.dilate(truth, np.ones((3, 3), np.uint8))), np.uint16)

    def tokens_at(xs: NDArray[np.int32], ys: NDArray[np.int32]) -> NDArray[np.uint16]:
        return truth[((ys + 0.5) * ink.scale[1]).astype(int), ((xs + 0.5) * ink.scale[0]).astype(int)]

    sizes = np.bincount(tokens_at(ink.pixels.xs, ink.pixels.ys), minlength=len(prompt.tokens) + 1)
    for line, found in zip(reading.lines, signs(reading.lines), strict=True):
        for word, values in zip(line.words, found, strict=True):
            if word.spelled and word.spelled.is_word:
                number, under = word.spelled.order + 1, tokens_at(word.ink.xs, word.ink.ys)
                common = np.count_nonzero(under == number)
                yield values, bool(common > MATCH * (np.count_nonzero(under) + sizes[number] - common))


def _page(hands: Hands, random: Generator) -> tuple[NDArray[np.uint16], Prompt]:
    """Each token's number on its ink."""
    hand, arabic = hands.draw(random, wildness=(0.5, 0.9))
    rows = [babble(random, arabic=arabic, length=LETTERS).split() for _ in range(LINES)]
    prompt, pitch = prompt_from_text("\n".join(map(" ".join, rows))), random.uniform(2.1, 3.4)
    writings, count = [], 0
    for row in rows:
        owners = np.repeat(count + 1 + np.arange(len(row)), [len(word) + 1 for word in row]).tolist()
        writings.append((hand.write(" ".join(row), prompt.direction), owners))
        count += len(row)
    width = max(writing.width for writing, _ in writings)
    truth = np.zeros((int((LINES * pitch + 4) * HEIGHT), int((width + 4) * HEIGHT)), np.uint16)
    for index, (writing, owners) in enumerate(writings):
        left = 2 + (width - writing.width) * arabic
        writing.draw(truth, np.array([[1, 0, left], [0, 1, 3 + index * pitch]]) * HEIGHT, owners)
    return truth, prompt
