"""Align one line again under what a person has settled about it. Quick enough to follow each correction."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from handwriting.page import Direction, Status
from handwriting.segment.align import ReadLine
from handwriting.segment.chain import GAP, Chain, Chances
from handwriting.segment.evidence import Evidence, weigh
from handwriting.segment.model import Model
from handwriting.segment.pixels import Pixels
from handwriting.segment.posteriors import posteriors
from handwriting.segment.slips import flag_miscopied
from handwriting.segment.spelling import Spelled
from handwriting.segment.strips import LineInk
from handwriting.segment.words import ReadWord, prompted_words

FORBIDDEN = 1e-12  # the odds of what a constraint rules out: not 0, so that constraints that clash still give an answer


def realign_line(
    ink: LineInk,
    tokens: list[Spelled],
    direction: Direction,
    pins: Mapping[str, NDArray[np.bool_]],
    boundaries: Mapping[str, float],
    model: Model,
) -> ReadLine:
    """Both constraints are by token.

    A pin says which pixels are the token's, and that it has no other. A boundary is the column at which it starts: no
    ink before that is its own, and none after is an earlier token's.
    """
    evidence = weigh([ink], sum(len(token.letters) + 1 for token in tokens), model)[0].turned(direction)
    chain = Chain(tokens, range(len(tokens)))
    odds = chain.odds(evidence)
    places = {token.token.id: 2 * index + 1 for index, token in enumerate(tokens)}
    pinned, bounded = {places[key]: own for key, own in pins.items()}, {places[key]: x for key, x in boundaries.items()}
    for place, inside in pinned.items():
        _pin(odds, chain, evidence, place, inside)
    for place, x in bounded.items():
        _divide(odds, chain, place, float(evidence.frames_at(np.array(x))))
    read = ReadLine(evidence, prompted_words(evidence, chain, odds, posteriors([chain], [odds], tokens)[0], tokens))
    flag_miscopied([read.words], tokens)
    _enforce(read, tokens, pinned, bounded)
    return read


def _pin(odds: Chances, chain: Chain, evidence: Evidence, place: int, inside: NDArray[np.bool_]) -> None:
    xs = evidence.line.xs[inside]
    first, last = np.sort(evidence.frames_at(np.percentile(xs, [10, 90])))
    frames = np.arange(len(odds))[:, None]
    odds[(frames >= int(first)) & (frames <= last) & (chain.places != place)] *= FORBIDDEN
    first, last = np.sort(evidence.frames_at(np.array([xs.min(), xs.max()], float)))
    odds[((frames < first - 2) | (frames > last + 2)) & (chain.places == place)] *= FORBIDDEN


def _divide(odds: Chances, chain: Chain, place: int, frame: float) -> None:
    frames = np.arange(len(odds))[:, None]
    between = (chain.places == place - 1) & (chain.kinds == GAP)
    if place > 1:  # what the word gives up is its neighbour's, and no added word
        odds[:, (chain.places == place - 1) & ~between] *= FORBIDDEN
    odds[np.where(frames < int(frame), chain.places >= place, (chain.places < place) & ~between)] *= FORBIDDEN


def _enforce(
    read: ReadLine, tokens: list[Spelled], pins: dict[int, NDArray[np.bool_]], boundaries: dict[int, float]
) -> None:
    """Votes keep a piece of ink whole, but a person's word is final."""
    evidence, words = read.evidence, read.words
    along = evidence.line.xs * (-1 if evidence.backwards else 1)
    for place in pins.keys() | boundaries.keys():
        if not any(word.spelled is tokens[place // 2] for word in words):
            words.append(
                ReadWord(tokens[place // 2], np.zeros(0, np.intp), np.zeros(len(evidence)), place, Status.TYPO)
            )
    index_of = {token.token.id: 2 * index + 1 for index, token in enumerate(tokens)}
    for word in words:
        word.place = index_of[word.spelled.token.id] if word.spelled else word.place
    words.sort(key=lambda word: word.place)
    ranks = {word.place: rank for rank, word in enumerate(words)}
    owners = np.zeros(len(along), np.intp)
    for rank, word in enumerate(words):
        owners[np.isin(_keys(evidence.line.pixels), _keys(word.ink))] = rank
    for place, x in boundaries.items():
        after = along >= x * (-1 if evidence.backwards else 1)
        owners = np.where(after, np.maximum(owners, ranks[place]), np.minimum(owners, max(ranks[place] - 1, 0)))
    for place, inside in pins.items():
        rank = ranks[place]
        free = [other for other, word in enumerate(words) if word.place not in pins] or [rank]
        earlier, later = (min(free, key=lambda other: abs(other - rank + side)) for side in (0.5, -0.5))
        owners = np.where(owners == rank, np.where(along < np.median(along[inside]), earlier, later), owners)
    for place, inside in pins.items():
        owners[inside] = ranks[place]
    for rank, word in enumerate(words):
        word.ink = evidence.line.pixels[owners == rank]
    read.words = [word for word in words if word.ink]


def _keys(pixels: Pixels) -> NDArray[np.int64]:
    return np.asarray((pixels.xs.astype(np.int64) << 44) + (pixels.ys.astype(np.int64) << 24) + pixels.pieces, np.int64)
