"""From each frame's chances of the characters to a text, by connectionist temporal classification (CTC)."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from handwriting.segment.model import Floats

BEAM = 24
FAINT = 1e-3  # a character that is less likely in a frame is not tried
ORDER = 5  # characters in an n-gram
DISCOUNT = 0.8
WEIGHT, BONUS = 0.45, 2.4  # the power of the language model's chance, and what makes up for that for each character
UNKNOWN = 0.01  # the odds of a word that is not in the lexicon
_UNSEEN, _DEAD = -2, -1  # the states of a character that the network never learned, and of no character at all


class Lexicon:
    def __init__(self, words: Iterable[str]) -> None:
        self.words = sorted(set(words))
        self._whole = set(self.words)
        self._starts = {word[:stop] for word in self.words for stop in range(len(word) + 1)}
        self._states: dict[str, NDArray[np.intp]] = {}

    def odds(self, text: str, character: str) -> float:
        """A word pays once, at the character that takes it out of the lexicon."""
        word = "".join(filter(str.isalpha, text.rpartition(" ")[2]))
        if word not in self._starts:
            return 1
        stays = (
            word + character in self._starts
            if character.isalpha()
            else character != " " or not word or word in self._whole
        )
        return 1 if stays else UNKNOWN

    def scores(self, chances: Floats, characters: str) -> NDArray[np.float64]:
        """The logarithm of each word's chance of being all that is written."""
        if characters not in self._states:  # all the words' states in one row, with a dead one after each word
            classes = {character: index for index, character in enumerate(characters, 1)}
            letters = ([state for own in word for state in (classes.get(own, _UNSEEN), 0)] for word in self.words)
            self._states[characters] = np.array([state for own in letters for state in (0, *own, _DEAD)])
        states = self._states[characters]
        ends = np.flatnonzero(states == _DEAD)
        skips = (states[2:] != states[:-2]) & (states[2:] != 0) & (states[:-2] != _DEAD)
        forward = np.zeros(len(states))
        forward[np.append(0, ends[:-1] + 1)] = 1
        for frame in np.pad(np.pad(chances, ((0, 0), (0, 1))) + 1e-5, ((0, 0), (0, 1))):
            before, forward = forward, forward.copy()
            forward[1:] += before[:-1]
            forward[2:] += before[:-2] * skips
            forward *= (frame / forward.max())[states]
        return np.asarray(np.log(forward[ends - 1] + forward[ends - 2] + 1e-300))


class Ngrams:
    """A model of the next character, by interpolated absolute discounting."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        for text in (f" {text} " for text in texts):
            for at in range(1, len(text)):
                for start in range(max(at - ORDER + 1, 0), at + 1):
                    self._counts[text[start:at]][text[at]] += 1
        self.chance = lru_cache(maxsize=200_000)(self._chance)

    def _chance(self, before: str, character: str) -> float:
        shorter = self.chance(before[1:], character) if before else 0.01
        if not (counts := self._counts.get(before)):
            return shorter
        return (max(counts[character] - DISCOUNT, 0) + DISCOUNT * len(counts) * shorter) / counts.total()


def best_path(chances: Floats, characters: str) -> str:
    classes = chances.argmax(axis=1)
    return "".join(characters[index - 1] for index in classes[np.diff(classes, prepend=0) != 0] if index)


def beam_search(chances: Floats, characters: str, lexicon: Lexicon | None, ngrams: Ngrams | None) -> str:
    beam = {" ": [1.0, 0.0]}  # for each text, its chance of ending in a blank, and in its last character
    for frame in chances.tolist():
        grown: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
        likely = [(characters[index], chance) for index, chance in enumerate(frame[1:]) if chance > FAINT]
        for text, (blank, held) in beam.items():
            grown[text][0] += (blank + held) * (frame[0] + 1e-9)
            for character, chance in likely:
                odds = lexicon.odds(text, character) if lexicon else 1
                odds *= BONUS * ngrams.chance(text[1 - ORDER :], character) ** WEIGHT if ngrams else 1
                repeats = character == text[-1]
                grown[text][1] += held * chance * repeats
                grown[text + character][1] += (blank + held * (not repeats)) * chance * odds
        best = sorted(grown.items(), key=lambda item: -math.fsum(item[1]))[:BEAM]
        beam = {text: [part / sum(best[0][1]) for part in parts] for text, parts in best}
    return next(iter(beam))
