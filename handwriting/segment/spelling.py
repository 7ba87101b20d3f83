"""A prompt as the aligner meets it: its tokens and their letters in the order in which they lie along a line."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import regex

from handwriting.page import Prompt, Token
from handwriting.segment.alphabet import Alphabet, letter_forms
from handwriting.segment.evidence import ANYTHING, UNLEARNED
from handwriting.text.bidi import visual_runs
from handwriting.text.prompts import line_text

CROSSED_OUT = "#"  # KHATT and IAM transcribe a crossed-out word so
_RANGE = regex.compile(r"(?<!\d)\d+(-\d+)+")  # right-to-left scribes write a score, range or date either way round


@dataclass
class Spelled:
    token: Token
    order: int  # in the prompt, which differs from its order along the line within a run of the other direction
    row: int
    letters: list[int]  # indices in the token's text
    classes: list[int]  # two for each of those
    outline: str  # the letters as `best_guess` would give them
    turned: list[int]  # the classes if its numbers are written the other way round; empty if it has no range

    @cached_property
    def is_word(self) -> bool:
        return any(character.isalnum() for character in self.token.text)

    @cached_property
    def written(self) -> list[str]:
        """Each of its letters, with the marks that follow it in the text."""
        stops = dict(pairwise([*sorted(self.letters), len(self.token.text)]))
        return [self.token.text[start : stops[start]] for start in self.letters]


def spell(prompt: Prompt, alphabet: Alphabet) -> list[Spelled]:
    spelled: list[Spelled] = []
    backwards = prompt.direction == "rtl"
    for row, tokens in enumerate(prompt.lines):
        text = line_text(tokens)
        runs = visual_runs(text, prompt.direction)
        shown = [index for run in runs for index in range(run.start, run.stop)[:: -1 if run.direction == "rtl" else 1]]
        place = {index: -rank if backwards else rank for rank, index in enumerate(shown)}
        placed = []
        start = 0
        for order, token in enumerate(tokens, len(spelled)):
            forms = {index: form for index, form in enumerate(letter_forms(token.text)) if form} or {0: "-"}
            letters = [index for _, index in sorted((place[start + index], index) for index in forms)]
            classes = [half for index in letters for half in _halves(forms[index], alphabet)[:: -1 if backwards else 1]]
            outline = "".join(forms[index][0] for index in letters)
            if token.text == CROSSED_OUT:
                classes = [ANYTHING, ANYTHING]
            turned = _turned(classes, outline) if backwards else []
            middle = place[start + letters[len(letters) // 2]]
            placed.append((middle, Spelled(token, order, row, letters, classes, outline, turned)))
            start += len(token.text) + bool(token.after)
        spelled += [token for _, token in sorted(placed, key=lambda pair: pair[0])]
    return spelled


def _turned(classes: list[int], outline: str) -> list[int]:
    if not (found := _RANGE.search(outline)):
        return []
    parts = [part.span() for part in regex.finditer(r"\d+|-", outline, pos=found.start(), endpos=found.end())]
    spans = [(0, found.start()), *parts[::-1], (found.end(), len(outline))]
    return [half for start, stop in spans for half in classes[2 * start : 2 * stop]]


def _halves(form: str, alphabet: Alphabet) -> list[int]:
    left = alphabet.left_half(form)
    return [UNLEARNED, UNLEARNED] if left is None else [left, left + 1]
