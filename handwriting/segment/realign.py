"""Align one line again under what a person has settled about it. Quick enough to follow each correction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import msgspec
import numpy as np
from numpy.typing import NDArray

from handwriting.errors import InputError
from handwriting.page import Line, Page, Point, Prompt, Status
from handwriting.scans.decode import Grey
from handwriting.segment.align import ReadLine, flag_miscopied
from handwriting.segment.assemble import in_reading_order
from handwriting.segment.chain import GAP, Chain, Chances, posteriors
from handwriting.segment.evidence import Evidence, weigh
from handwriting.segment.model import Model, load_model
from handwriting.segment.outlines import Outliner
from handwriting.segment.paper import LETTER_HEIGHT, find_ink
from handwriting.segment.pixels import Pixels
from handwriting.segment.scan import outlined_words
from handwriting.segment.spelling import Spelled, spell
from handwriting.segment.strips import LineInk
from handwriting.segment.words import prompted_words

FORBIDDEN = 1e-12  # the odds of what a constraint rules out: not 0, so that constraints that clash still give an answer
BOX_TO_LETTER = 0.7  # a letter's height over that of a word's box: the first guess


@dataclass(frozen=True)
class Boundary:
    """The token starts at `x` of the page's frame: no ink before that is its own, and none after is an earlier's."""

    token: str
    x: float


@dataclass(frozen=True)
class Pin:
    """The line's ink inside `outline` is this token's, and the token has no other."""

    token: str
    outline: list[Point]


def realign_line(
    grey: Grey, page: Page, line: Line, constraints: Sequence[Boundary | Pin], *, model: Model | None = None
) -> Line:
    """`grey` shows the page's frame, at any size. Words keep their ids, and the rest of the page is left alone."""
    model = model or load_model()
    tokens = _tokens(page, line, constraints, model)
    ink, origin, scale = _ink_of(grey, page, line)
    evidence = weigh([ink], sum(len(token.letters) + 1 for token in tokens), model)[0].turned(page.direction)
    chain = Chain(tokens, range(len(tokens)))
    odds = evidence.odds(chain.classes)
    places = {token.token.id: 2 * index + 1 for index, token in enumerate(tokens)}
    pins, boundaries = {}, {}
    for constraint in constraints:
        place = places[constraint.token]
        if isinstance(constraint, Pin):
            pins[place] = _inside(ink.pixels, (np.array(constraint.outline) - origin) / scale)
            _pin(odds, chain, evidence, place, pins[place])
        else:
            boundaries[place] = (constraint.x - origin[0]) / scale[0]
            _divide(odds, chain, place, float(evidence.frames_at(np.array(boundaries[place]))))
    read = ReadLine(evidence, prompted_words(evidence, chain, odds, posteriors([chain], [odds], tokens)[0], tokens))
    flag_miscopied([read], tokens)
    _enforce(read, tokens, pins, boundaries)
    outliner = Outliner([ink.pixels], (scale[0], scale[1]), page.frame, origin)
    words = in_reading_order(read, outlined_words([read], outliner)[0])
    before = {word.token: word for word in line.words if word.token}
    taken = {word.id for region in page.regions for other in region.lines for word in other.words}
    fresh = (name for number in range(1, len(taken) + len(words) + 1) if (name := f"w{number}") not in taken)
    for word in words:
        old = before.get(word.token or "")
        word.id, word.written = (old.id, old.written) if old else (next(fresh), None)
        if places.get(word.token or "") in pins:
            word.vouched_by, word.confidence = "person", 1.0
            word.status = old.status if old and old.vouched_by == "person" else Status.OK
    return msgspec.structs.replace(line, words=words)


def _tokens(page: Page, line: Line, constraints: Sequence[Boundary | Pin], model: Model) -> list[Spelled]:
    """From the line's first token to its last, with the skipped ones among and beside them."""
    prompt = page.prompt or Prompt([], [], page.direction)
    elsewhere = {word.token for other in page.lines if other.id != line.id for word in other.words}
    named = {word.token for word in line.words} | {constraint.token for constraint in constraints}
    rows = [row for row in prompt.lines if any(token.id in named for token in row)]
    tokens = spell(Prompt(rows, [], prompt.direction), model.alphabet)
    tokens = [token for token in tokens if token.token.id not in elsewhere]
    if not tokens or {constraint.token for constraint in constraints} - {token.token.id for token in tokens}:
        raise InputError("A line can be aligned only to words of the prompt that no other line holds.")
    return tokens


def _ink_of(grey: Grey, page: Page, line: Line) -> tuple[LineInk, NDArray[np.float64], NDArray[np.float64]]:
    """The ink inside the line's outline. A working pixel p lies at origin + scale * p in the frame."""
    to_grey = np.divide(grey.shape[::-1], (page.frame.width, page.frame.height))
    outline = np.array(line.outline) * to_grey
    heights = [np.ptp(np.array(word.outline)[:, 1]) * to_grey[1] for word in line.words if word.outline]
    height = max(BOX_TO_LETTER * float(np.median(heights or [np.ptp(outline[:, 1])])), LETTER_HEIGHT / 4)
    (left, top), (right, bottom) = (
        (outline.min(axis=0) - height).clip(0).astype(int),
        (outline.max(axis=0) + height).astype(int),
    )
    found = find_ink(grey[top:bottom, left:right], letter_height=height)
    pixels = found.pixels[_inside(found.pixels, (outline - (left, top)) / found.scale)]
    if not pixels:
        raise InputError("There is no writing inside this line's outline.")
    return LineInk(pixels), (left, top) / to_grey, found.scale / to_grey


def _inside(pixels: Pixels, outline: NDArray[np.float64]) -> NDArray[np.bool_]:
    canvas = np.zeros((pixels.ys.max(initial=0) + 1, pixels.xs.max(initial=0) + 1), np.uint8)
    return np.asarray(cv2.fillPoly(canvas, [np.rint(outline - 0.5).astype(np.int32)], (1,))[pixels.ys, pixels.xs] > 0)


def _pin(odds: Chances, chain: Chain, evidence: Evidence, place: int, inside: NDArray[np.bool_]) -> None:
    xs = evidence.line.xs[inside]
    if not len(xs):
        raise InputError("A word was pinned to a place that holds none of this line's ink.")
    first, last = np.sort(evidence.frames_at(np.percentile(xs, [10, 90])))
    frames = np.arange(len(odds))[:, None]
    odds[(frames >= int(first)) & (frames <= last) & (chain.places != place)] *= FORBIDDEN
    first, last = np.sort(evidence.frames_at(np.array([xs.min(), xs.max()], float)))
    odds[((frames < first - 2) | (frames > last + 2)) & (chain.places == place)] *= FORBIDDEN


def _divide(odds: Chances, chain: Chain, place: int, frame: float) -> None:
    frames = np.arange(len(odds))[:, None]
    between = (chain.places == place - 1) & (chain.kinds == GAP)
    odds[np.where(frames < int(frame), chain.places >= place, (chain.places < place) & ~between)] *= FORBIDDEN


def _enforce(
    read: ReadLine, tokens: list[Spelled], pins: dict[int, NDArray[np.bool_]], boundaries: dict[int, float]
) -> None:
    """Votes keep a piece of ink whole, but a person's word is final."""
    evidence, words = read.evidence, read.words
    along = evidence.line.xs * (-1 if evidence.backwards else 1)
    for place in pins.keys() | boundaries.keys():
        if not any(word.spelled is tokens[place // 2] for word in words):
            blank = replace(words[0], ink=words[0].ink[np.zeros(0, int)], status=Status.TYPO)
            words.append(replace(blank, spelled=tokens[place // 2], place=place))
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
        neighbours = np.where(along < np.median(along[inside]), rank - 1, rank + 1).clip(0, len(words) - 1)
        owners = np.where(inside, rank, np.where(owners == rank, neighbours, owners))
    for rank, word in enumerate(words):
        word.ink = evidence.line.pixels[owners == rank]
    read.words = [word for word in words if word.ink]


def _keys(pixels: Pixels) -> NDArray[np.complex128]:
    return pixels.xs + 1j * pixels.ys
