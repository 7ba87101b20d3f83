"""Reading lines and words with no prompt. The network is the aligner's, with one class for each character."""

import json
from collections.abc import Sequence

import numpy as np

from handwriting.errors import InputError
from handwriting.page import Direction
from handwriting.recognise.decoding import Lexicon, Ngrams, beam_search, best_path
from handwriting.scans.resample import Grey
from handwriting.segment.align import align
from handwriting.segment.evidence import best_guess
from handwriting.segment.lines import find_lines
from handwriting.segment.model import Floats, load_model, open_session, softmax
from handwriting.segment.paper import find_ink, line_ink
from handwriting.segment.strips import LineInk, Strip
from handwriting.text.bidi import visual_runs

ONE_LINE = 5  # a picture this many times wider than high is a line, and no page
STRETCHES = (0.85, 1.0, 1.2)  # a word says little of its own size, so it is read at each of these


class Reader:
    def __init__(self, data: bytes) -> None:
        try:
            self._session = open_session(data)
            described = self._session.get_modelmeta().custom_metadata_map
            self.characters: str = json.loads(described["characters"])  # class 0 is none of them
            self.direction: Direction = described["direction"]
        except Exception as error:  # the runtime's errors have no narrower base
            raise InputError("This is not a recogniser. Make one with `warraq train --recogniser`.") from error

    def chances(self, line: LineInk, stretch: float = 1.0) -> Floats:
        """For each frame, in the direction of reading."""
        logits = self._session.run(None, {"picture": Strip(line, line.spread, stretch).image[None, None]})[0]
        return softmax(logits[0]).T[:: -1 if self.direction == "rtl" else 1]

    def read(self, line: LineInk, lexicon: Lexicon | None = None, ngrams: Ngrams | None = None) -> str:
        chances = self.chances(line)
        found = (
            beam_search(chances, self.characters, lexicon, ngrams)
            if lexicon or ngrams
            else best_path(chances, self.characters)
        )
        return along_line(" ".join(found.split()), self.direction)

    def read_word(self, word: LineInk, lexicon: Lexicon) -> str:
        """The lexicon's words are bare: punctuation and vowel marks that are written count as nothing."""
        signs = [index for index, own in enumerate(self.characters, 1) if not own.isalnum()]
        scores = np.zeros(len(lexicon.words))
        for stretch in STRETCHES:
            chances = self.chances(word, stretch).copy()
            chances[:, 0] += chances[:, signs].sum(axis=1)
            scores += lexicon.scores(chances, self.characters)
        return along_line(lexicon.words[int(scores.argmax())], self.direction)


def lines_of(grey: Grey) -> Sequence[LineInk]:
    if grey.shape[1] > ONE_LINE * len(grey):
        return [line] if (line := line_ink(grey)) else []
    ink = find_ink(grey)
    return [line.ink for line in find_lines(ink, ink.pixels, None)]


def rough_reading(lines: Sequence[LineInk]) -> list[str]:
    """By the aligner's own network."""
    reading = align(lines, None, model := load_model())
    return [
        along_line(" ".join(best_guess(line.evidence, model.alphabet).split()), reading.direction)
        for line in reading.lines
    ]


def along_line(text: str, direction: Direction) -> str:
    """The characters as the eye meets them, in which a run of the other direction is backwards. It also undoes that."""
    runs = visual_runs(text, direction)
    shown = "".join(text[run.start : run.stop][:: -1 if run.direction == "rtl" else 1] for run in runs)
    return shown[:: -1 if direction == "rtl" else 1]


def bare_word(text: str) -> str:
    return "".join(filter(str.isalnum, text))
