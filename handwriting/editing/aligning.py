"""The operations that go through the aligner."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from handwriting.editing.desk import Desk, new_id, no_ink
from handwriting.editing.surface import Mask
from handwriting.errors import InputError
from handwriting.page import Character, Line, Prompt, Region, Sentence, Status, Token, Word
from handwriting.segment.align import ReadLine, align
from handwriting.segment.assemble import in_reading_order, new_words
from handwriting.segment.realign import realign_line
from handwriting.segment.scan import characters_of
from handwriting.segment.spelling import spell
from handwriting.segment.strips import LineInk
from handwriting.segment.words import ReadWord
from handwriting.text.prompts import prompt_from_text

BESIDE = 4  # skipped tokens before and after a line that it may turn out to hold


def realign(desk: Desk, line: Line, boundaries: Mapping[str, float] | None = None) -> None:
    """What a person has vouched for stays, unless one of the `boundaries`, which are by token, runs through it."""
    ink, tokens, boundaries = desk.line_ink(line), _open_tokens(desk, line), boundaries or {}
    settled = [word for word in line.words if word.vouched_by == "person" and desk.ink(word).any()]
    for word in (word for word in settled if not word.token):
        ink &= ~desk.ink(word)
    if not tokens or not ink.any():
        return
    pins = {word.token: desk.ink(word)[ink] for word in settled if word.token and desk.ink(word)[ink].any()}
    spelled = spell(Prompt([tokens], [], desk.page.direction), desk.model.alphabet)
    places = {token: x / desk.surface.scale[0] for token, x in boundaries.items()}
    read = realign_line(_line_ink(desk, ink), spelled, desk.page.direction, pins, places, desk.model)
    _take(desk, line, read, [word for word in settled if not word.token])


def add_words(desk: Desk, line: Line, ink: Mask) -> None:
    """Give a new line its words: the prompt's, if some that were skipped are written there."""
    skipped = desk.page.skipped
    reading = align([_line_ink(desk, ink)], Prompt([skipped], [], desk.page.direction) if skipped else None, desk.model)
    _take(desk, line, reading.lines[0])
    if reading.direction != desk.page.direction:
        line.words.reverse()


def type_text(desk: Desk, part: Region | Line, text: str) -> None:
    """The text joins the page's prompt as the person's own, in place of what was typed there before."""
    lines, page = part.lines if isinstance(part, Region) else [part], desk.page
    lines = [line for line in lines if desk.line_ink(line).any()]
    before, tokens = {word.token for line in lines for word in line.words if word.token}, desk.tokens
    if any(not tokens[token].typed for token in before):
        raise InputError("This is copied from the prompt. Correct its words one by one instead.")
    if not lines:
        raise no_ink()
    typed, prefix = prompt_from_text(text), new_id("t")
    rows = [[replace(token, id=prefix + token.id, typed=True) for token in row] for row in typed.lines]
    sentences = [Sentence(prefix + own.id, [prefix + token for token in own.tokens]) for own in typed.sentences]
    own = Prompt(rows, sentences, typed.direction)
    reading = align([_line_ink(desk, desk.line_ink(line)) for line in lines], own, desk.model, trusted=True)
    rest = page.without(before).prompt
    page.prompt = replace(rest, lines=rest.lines + rows, sentences=rest.sentences + sentences) if rest else own
    for line, read in zip(lines, reading.lines, strict=True):
        line.words = []
        _take(desk, line, read)


def cut_characters(desk: Desk, word: Word, cuts: Sequence[int] | None) -> None:
    """Each piece that is small beside the word, such as a dot, stays whole, with the letter that its middle is over."""
    text, ink, surface = desk.page.texts[word.id], desk.ink(word), desk.surface
    if not text.strip() or not ink.any():
        raise InputError("Give the word its text first.")
    spelled = spell(Prompt([[Token("t", "".join(text.split()))]], [], desk.page.direction), desk.model.alphabet)
    read = realign_line(_line_ink(desk, ink), spelled, desk.page.direction, {"t": ink[ink]}, {}, desk.model)
    found = next(own for own in read.words if own.spelled)
    xs, count = surface.across[ink], len(spelled[0].letters)
    if cuts is not None and len(cuts) != count - 1:
        raise InputError("This word has %(count)s characters, and so needs one cut fewer.", count=count)
    proposed = read.evidence.xs_at(found.edges[1:-1]) * surface.scale[0]
    if len(proposed) != count - 1:
        proposed = np.linspace(xs.min(), xs.max(), count + 1)[1:-1]
    edges = [xs.min() - 1, *np.sort(proposed if cuts is None else cuts).clip(xs.min(), xs.max()), xs.max() + 1]
    word.characters = characters_of(
        spelled[0], word, np.rint(edges[:: -1 if read.evidence.backwards else 1]).astype(int).tolist()
    )
    if surface.points is not None:
        _share_strokes(desk, word.characters, ink, edges)


def _share_strokes(desk: Desk, characters: list[Character], ink: Mask, edges: list[float]) -> None:
    surface, xs = desk.surface, desk.surface.across.copy()
    for piece in np.unique(surface.pieces[ink]):
        own = ink & (surface.pieces == piece)
        if np.ptp(xs[own]) < 0.6 * np.ptp(edges) / len(characters):
            xs[own] = xs[own].mean()
    for character, (left, right) in zip(
        sorted(characters, key=lambda own: own.outline[0][0]), pairwise(edges), strict=True
    ):
        character.strokes = surface.ranges(ink & (xs >= left) & (xs < right))


def _open_tokens(desk: Desk, line: Line) -> list[Token]:
    """From the line's first token to its last, with the skipped ones among and beside them."""
    tokens = list(desk.tokens.values())
    elsewhere = {word.token for other in desk.lines if other is not line for word in other.words}
    own = {word.token for word in line.words}
    places = [place for place, token in enumerate(tokens) if token.id in own]
    if not places:
        return []
    first, last = places[0], places[-1]
    while first > max(places[0] - BESIDE, 0) and tokens[first - 1].id not in elsewhere:
        first -= 1
    while last < min(places[-1] + BESIDE, len(tokens) - 1) and tokens[last + 1].id not in elsewhere:
        last += 1
    return [token for token in tokens[first : last + 1] if token.id in own or token.id not in elsewhere]


def _line_ink(desk: Desk, ink: Mask) -> LineInk:
    return LineInk(desk.surface.pixels(ink), desk.surface.points is not None)


def _take(desk: Desk, line: Line, read: ReadLine, others: Sequence[Word] = ()) -> None:
    """A word keeps its id, and all that a person said of it."""
    before = {word.token: word for word in line.words if word.token}
    inks = {id(own): desk.surface.mask_of(own.ink) for own in read.words}

    def word_for(own: ReadWord, fresh: Word) -> Word:
        word = before.pop(fresh.token or "", None) or desk.new_word(token=fresh.token)
        same = bool(word.outline) and (desk.ink(word) ^ inks[id(own)]).sum() <= 0.01 * len(own.ink)
        if word.vouched_by == "machine" and not same:
            word.status, word.confidence = Status.TYPO if word.written else fresh.status, fresh.confidence
        if not same:
            desk.set_ink(word, inks[id(own)])
        return word

    line.words = in_reading_order(read, list(map(word_for, read.words, new_words([read])[0], strict=True)))
    for word in others:
        place(desk, line, word)
    desk.touch(line)


def place(desk: Desk, line: Line, word: Word) -> None:
    """Put a word into a line, where its ink lies."""
    along = desk.along(desk.ink(word))
    line.words.insert(sum(desk.along(ink) < along for other in line.words if (ink := desk.ink(other)).any()), word)
