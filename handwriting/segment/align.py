"""Find the words in a page's lines, and match them to its prompt. Scans and digital ink both come through here."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from handwriting.errors import InputError
from handwriting.page import Direction, Prompt
from handwriting.segment.chain import Chain, Chances
from handwriting.segment.evidence import UNLEARNED, Evidence, best_guess, weigh
from handwriting.segment.locate import locate
from handwriting.segment.model import Model
from handwriting.segment.posteriors import posteriors
from handwriting.segment.slips import flag_miscopied
from handwriting.segment.spelling import Spelled, spell
from handwriting.segment.strips import FRAME, LETTER_WIDTH, LineInk
from handwriting.segment.words import ReadWord, prompted_words, unprompted_words

MOST_TOKENS = 2000  # in a page's prompt: four times what a small hand fits on A4
MOST_LETTERS = 20_000
MISJUDGED = 1.35  # if letters turn out this many times wider or narrower than was assumed, the page is read again
FITTING = -0.3  # a word of a better fit is recognised
RECOGNISED = 0.4  # the share of the writing that must be, for the page to be of that prompt
BY_CHANCE = 0.1  # the share of words that fit any prompt


@dataclass
class ReadLine:
    evidence: Evidence
    words: list[ReadWord]  # as they lie along the line
    expected: tuple[NDArray[np.intp], Chances] | None = None  # each state's class, and its chance in each frame


@dataclass
class Reading:
    lines: list[ReadLine]
    direction: Direction
    wrong_prompt: bool = False


def align(lines: Sequence[LineInk], prompt: Prompt | None, model: Model, *, trusted: bool = False) -> Reading:
    """A `trusted` prompt was read off the page by a person, so it is neither wrong nor miscopied."""
    if not lines:
        return Reading([], prompt.direction if prompt else "rtl")
    if prompt is None:
        return _unprompted(lines, model)
    if len(prompt.tokens) > MOST_TOKENS or sum(len(token.text) for token in prompt.tokens) > MOST_LETTERS:
        raise InputError(
            "The prompt has more than %(words)s words or %(letters)s letters. Give each page only its own text.",
            words=MOST_TOKENS,
            letters=MOST_LETTERS,
        )
    tokens = spell(prompt, model.alphabet)
    learned = sum(UNLEARNED not in token.classes for token in tokens) > len(tokens) / 2
    letters = sum(len(token.letters) + 1 for token in tokens)
    read = _prompted(weigh(lines, letters, model), tokens, prompt.direction, model, learned=learned)
    if not learned:
        return Reading(read, prompt.direction)
    # The scribe may have copied only part of the prompt, or more than it, and then the strips were stretched amiss.
    if (
        _share_recognised(read, len(tokens)) < RECOGNISED
        or not 1 / MISJUDGED < _letter_width(read) / LETTER_WIDTH < MISJUDGED
    ):
        again = _prompted(weigh(lines, None, model), tokens, prompt.direction, model, learned=True)
        read = max(read, again, key=lambda reading: _share_recognised(reading, len(tokens)))
    if trusted:
        return Reading(read, prompt.direction)
    if _share_recognised(read, len(tokens)) < RECOGNISED and sum(len(line.words) for line in read) > 3:
        return Reading(
            [ReadLine(line.evidence, unprompted_words(line.evidence)) for line in read], prompt.direction, True
        )
    flag_miscopied([line.words for line in read], tokens)
    return Reading(read, prompt.direction)


def _unprompted(lines: Sequence[LineInk], model: Model) -> Reading:
    weighed = weigh(lines, None, model)
    kinds = [unicodedata.bidirectional(letter) for line in weighed for letter in best_guess(line, model.alphabet)]
    direction: Direction = "ltr" if kinds.count("L") > kinds.count("AL") + kinds.count("R") else "rtl"
    turned = [line.turned(direction) for line in weighed]
    return Reading([ReadLine(line, unprompted_words(line)) for line in turned], direction)


def _prompted(
    weighed: list[Evidence], tokens: list[Spelled], direction: Direction, model: Model, *, learned: bool
) -> list[ReadLine]:
    lines = [line.turned(direction) for line in weighed]
    guesses = [best_guess(line, model.alphabet) if learned else "" for line in lines]
    per_frame = sum(len(token.letters) + 1 for token in tokens) / sum(map(len, lines))
    lengths = [len(guess) if learned else len(line) * per_frame for guess, line in zip(guesses, lines, strict=True)]
    chains = [Chain(tokens, window) for window in locate(guesses, lengths, tokens)]
    odds = [chain.odds(line) for line, chain in zip(lines, chains, strict=True)]
    parts = zip(lines, chains, odds, posteriors(chains, odds, tokens), strict=True)
    return [
        ReadLine(line, prompted_words(line, chain, own, chances, tokens), (chain.classes, chances) if learned else None)
        for line, chain, own, chances in parts
    ]


def _share_recognised(lines: Sequence[ReadLine], tokens: int) -> float:
    """Of the lines that were matched at all, so that a page with more on it than its prompt still counts."""
    words = [word for line in lines if any(word.spelled for word in line.words) for word in line.words]
    fitting = [word for word in words if word.fit is not None and word.fit > FITTING]
    if len(fitting) <= BY_CHANCE * min(tokens, sum(len(line.words) for line in lines)):
        return 0
    return sum(len(word.frames) for word in fitting) / sum(len(word.frames) for word in words)


def _letter_width(lines: Sequence[ReadLine]) -> float:
    widths = [len(word.frames) / len(word.spelled.letters) for line in lines for word in line.words if word.spelled]
    return float(np.median(widths)) * FRAME if widths else LETTER_WIDTH
