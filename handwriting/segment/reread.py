"""Settle ink that two lines both claim, by reading each line with it and without it.

A stroke that a line's text calls for makes that text likelier, and one that has strayed in does not.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from handwriting.segment.align import ReadLine
from handwriting.segment.model import Floats, Model
from handwriting.segment.paper import LETTER_HEIGHT
from handwriting.segment.pixels import Pixels
from handwriting.segment.strips import FRAME
from handwriting.segment.words import ReadWord

DOUBT = 0.93  # a piece is read again if the page network is less sure of it than this
LEAST_INK = 0.02 * LETTER_HEIGHT**2  # working pixels: less than this changes no word
WEIGHT = 0.1  # of the logarithm of a text's likelihood, against that of the page network's odds
NEAR = 4  # frames on each side of a piece that it bears on
CONTEXT = 12  # frames that the network is shown beyond them
READINGS = 3  # of one line, at most
FLOOR = 0.01  # the chance of a frame's letter, however badly it is written


@dataclass
class _Claim:
    ink: Pixels
    word: ReadWord
    line: int
    rival: int
    odds: float  # the logarithm of the odds that it is in the right line


def reread(lines: Sequence[ReadLine], model: Model) -> None:
    claims = sorted(_claims(lines), key=lambda claim: abs(claim.odds))
    for index, line in enumerate(lines):
        concerned = [claim for claim in claims if index in (claim.line, claim.rival)]
        for batch in _batches(line, concerned):
            for (claim, _), gain in zip(batch, _gains(line, index, batch, model), strict=True):
                claim.odds -= WEIGHT * gain
    for claim in claims:
        giver, own = claim.word, claim.word.ink.pieces == claim.ink.pieces[0]
        giver.ink.sure[own] = sure = 1 / (1 + np.exp(-abs(claim.odds)))
        if claim.odds < 0 and not own.all():
            rival = lines[claim.rival]
            frame = rival.evidence.frames_at(claim.ink.xs.mean(keepdims=True))
            taker = min(rival.words, key=lambda word: np.abs(word.frames + 0.5 - frame).min())
            moved = replace(claim.ink, sure=np.full(len(claim.ink), sure), rivals=np.full(len(claim.ink), claim.line))
            giver.ink, taker.ink = giver.ink[~own], Pixels.joined([taker.ink, moved])


def _claims(lines: Sequence[ReadLine]) -> list[_Claim]:
    claims = []
    for index, line in enumerate(lines):
        for word in line.words:
            if len(doubted := word.ink.pieces[word.ink.sure < DOUBT]) < LEAST_INK:
                continue
            pieces, sizes = np.unique(doubted, return_counts=True)
            for piece in pieces[sizes >= LEAST_INK]:
                ink = word.ink[word.ink.pieces == piece]
                sure, rival = float(np.clip(ink.sure.mean(), 0.5, 0.999)), int(ink.rivals[0])
                if rival != index and _within(ink, lines[rival]):
                    claims.append(_Claim(ink, word, index, rival, np.log(sure / (1 - sure))))
    return claims


def _within(ink: Pixels, line: ReadLine) -> bool:
    strip = line.evidence.strip
    return line.expected is not None and strip.left <= float(ink.xs.mean()) < strip.left + len(strip.columns)


def _batches(line: ReadLine, claims: list[_Claim]) -> list[list[tuple[_Claim, range]]]:
    """Claims that lie far enough apart to be tried together, each with the frames that it bears on."""
    batches: list[list[tuple[_Claim, range]]] = [[] for _ in range(READINGS if line.expected else 0)]
    for claim in claims:
        first, last = line.evidence.strip.column_of(np.array([claim.ink.xs.min(), claim.ink.xs.max()], float)) / FRAME
        frames = range(max(int(first) - NEAR, 0), min(int(last) + NEAR + 1, len(line.evidence)))
        for batch in batches:
            if all(frames.start >= other.stop or other.start >= frames.stop for _, other in batch):
                batch.append((claim, frames))
                break
    return [batch for batch in batches if batch]


def _gains(line: ReadLine, index: int, batch: list[tuple[_Claim, range]], model: Model) -> list[float]:
    """How much likelier the line's text is when each piece changes sides."""
    evidence, strip = line.evidence, line.evidence.strip
    image = strip.image.copy()
    for sign, own in ((-1, True), (1, False)):
        if inks := [claim.ink for claim, _ in batch if (claim.line == index) == own]:
            ink = Pixels.joined(inks)
            image = (image + sign * strip.drawn(ink.xs, ink.ys - evidence.line.centre(ink.xs))).clip(0, 1)
    # Only the stretches round the pieces are read, end to end.
    shown = np.zeros(len(evidence), bool)
    for _, frames in batch:
        shown[max(frames.start - CONTEXT, 0) : frames.stop + CONTEXT] = True
    kept = np.flatnonzero(shown)
    after = model.read(np.ascontiguousarray(image[:, np.repeat(shown, FRAME)]))[0]
    in_order = len(evidence) - 1 - kept if evidence.backwards else kept
    gains = np.zeros(len(evidence))
    gains[kept] = _likelihood(line, in_order, after) - _likelihood(line, in_order, evidence.chances[in_order])
    return [float(gains[frames.start : frames.stop].sum()) for _, frames in batch]


def _likelihood(line: ReadLine, frames: NDArray[np.intp], chances: Floats) -> NDArray[np.float64]:
    assert line.expected
    classes, states = line.expected
    # A letter's place may shift by a frame once its ink has changed.
    near = cv2.dilate(states.astype(np.float32), np.ones((3, 1), np.uint8))[frames]
    return np.asarray(np.log((near * chances[:, classes.clip(0)] * (classes >= 0)).sum(axis=1) + FLOOR))
