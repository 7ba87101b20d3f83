"""The operations on words: their text, their status and their ink."""

import cv2
import numpy as np

from handwriting.editing import aligning, layout
from handwriting.editing import operations as op
from handwriting.editing.desk import Desk, gone, no_ink, vouch
from handwriting.editing.surface import Mask
from handwriting.errors import InputError
from handwriting.page import Line, Status, Word
from handwriting.text.reading import clean_text


def confirm(desk: Desk, act: op.Confirm) -> None:
    words = {word.id: word for line in desk.lines for word in line.words}
    if not words.keys() >= set(act.words):
        raise gone()
    for name in act.words:
        vouch(words[name])


def describe(desk: Desk, act: op.Describe) -> None:
    _, word = desk.word(act.word)
    before = desk.page.texts[word.id]
    if act.token is not None:
        _name(desk, word, act.token)
    if act.written is not None:
        typed, asked = " ".join(clean_text(act.written).split()), desk.tokens.get(word.token or "")
        word.written = typed if typed and (not asked or typed != asked.text) else None
        if asked and word.status in (Status.OK, Status.TYPO):
            word.status = Status.TYPO if word.written else Status.OK
    if act.status in (Status.EXTRA, Status.ERASED):
        word.token = None
    word.status = (
        Status.EXTRA if not word.token and act.status in (Status.OK, Status.TYPO) else act.status or word.status
    )
    word.written = None if act.status is Status.OK and word.token and act.written is None else word.written
    word.scratch = word.scratch if act.scratch is None else act.scratch
    word.characters = word.characters if desk.page.texts[word.id] == before else []
    vouch(word)


def _name(desk: Desk, word: Word, token: str) -> None:
    """A token is written once: a word that had it gives it up."""
    if token and token not in desk.tokens:
        raise gone()
    for line in desk.lines:
        for other in line.words:
            if token and other.token == token and other is not word:
                other.token, other.status, other.characters = None, Status.EXTRA, []
                other.vouched_by, other.confidence = "machine", 0.0
    word.token, word.status, word.written = token or None, Status.OK if token else Status.EXTRA, None


def move_boundary(desk: Desk, act: op.MoveBoundary) -> None:
    line, word = desk.word(act.word)
    after = (desk.surface.across >= act.x) == (desk.page.direction == "ltr")
    inked = sorted((own for own in line.words if desk.ink(own).any()), key=lambda own: desk.along(desk.ink(own)))
    place = next((place for place, own in enumerate(inked) if own is word), 0)
    pair = inked[max(place - 1, 0) : place + 1]
    if word.token and all(own.token for own in pair):
        for own in inked:  # this says more than the vouching for the words that it cuts
            if (
                desk.ink(own) & (after if desk.along(desk.ink(own)) < desk.along(desk.ink(word)) else ~after)
            ).any() or own is word:
                own.vouched_by = "machine"
        aligning.realign(desk, line, {word.token: act.x})
    elif len(pair) == 2:
        both = desk.ink(pair[0]) | desk.ink(word)
        desk.set_ink(pair[0], both & ~after)
        desk.set_ink(word, both & after)
    vouch(word)


def pin(desk: Desk, act: op.Pin) -> None:
    ink = layout.picked(desk, act.outline)
    if act.word in desk.tokens:
        line, word = add_word(desk, op.AddWord(act.outline, act.word))
    else:
        line, word = desk.word(act.word)
    # A box round a word also takes in the tails of other lines. Only one that is mostly another line's moves the word.
    own = ink & desk.line_ink(line)
    if 2 * own.sum() > ink.sum():
        ink = own | (ink & ~np.logical_or.reduce([own, *(desk.ink(other) for _, other in desk.holders(ink))]))
    elif (holders := desk.holders(ink)) and holders[0][0] is not line:
        line.words.remove(word)
        line.words.append(desk.new_word(outline=word.outline, strokes=word.strokes, confidence=0.0))
        left, line = line, holders[0][0]
        desk.set_ink(word, ink)
        aligning.place(desk, line, word)  # first, or the line that it left would take its token again
        aligning.realign(desk, left)
        desk.touch(left)
    rest, vouched = desk.ink(word) & ~ink, [other for _, other in desk.holders(ink) if other is not word]
    desk.give(ink, word)
    desk.set_ink(word, ink)
    for other in vouched:
        other.vouched_by = "machine"
    if rest.any():
        line.words.append(spare := desk.new_word(confidence=0.0))
        desk.set_ink(spare, rest)
    word.status = Status.OK if word.token and word.vouched_by == "machine" and not word.written else word.status
    vouch(word)
    aligning.realign(desk, line)


def give(desk: Desk, act: op.Give) -> None:
    ink = desk.surface.piece_at(act.point) if act.point else desk.surface.inside(act.outline or [])
    if not ink.any():
        raise no_ink()
    holders = desk.holders(ink)
    if act.point and not act.word and len(holders) > 1:  # a piece that two words share goes whole to the lesser
        desk.give(ink, holders[1][1])
    else:
        desk.give(ink, desk.word(act.word)[1] if act.word else _neighbour(desk, ink, holders))


def cut_stroke(desk: Desk, act: op.CutStroke) -> None:
    surface, stroke = desk.surface, desk.surface.piece_at(act.point)
    if surface.points is None or not stroke.any():
        raise no_ink()
    apart = np.hypot(surface.across - act.point[0], surface.ys * surface.scale[1] - act.point[1])
    later = surface.points >= surface.points[np.where(stroke, apart, np.inf).argmin()]
    parts, holders = [part for part in (stroke & later, stroke & ~later) if part.any()], desk.holders(stroke)
    middle = desk.along(desk.ink(holders[0][1])) if holders else 0
    far = max(parts, key=lambda part: abs(desk.along(part) - middle))
    desk.give(far, _neighbour(desk, far, holders[:1]))


def _neighbour(desk: Desk, ink: Mask, holders: list[tuple[Line, Word]]) -> Word:
    """The word whose ink comes nearest, but for the one that has it."""
    surface, own = desk.surface, holders[0][1] if holders else None
    x, y = surface.xs[ink].mean(), surface.ys[ink].mean()

    def apart(word: Word) -> float:
        theirs = desk.ink(word)
        return float(np.hypot(surface.xs[theirs] - x, 1.5 * (surface.ys[theirs] - y)).min(initial=np.inf))

    def roughly(word: Word) -> float:
        return -cv2.pointPolygonTest(
            np.array(word.outline, np.float32), (x * surface.scale[0], y * surface.scale[1]), True
        )

    others = sorted((word for line in desk.lines for word in line.words if word is not own), key=roughly)
    if not others:
        raise InputError("There is no other word to give it to.")
    return min(others[:5], key=apart)


def split_word(desk: Desk, act: op.SplitWord) -> None:
    line, word = desk.word(act.word)
    ink = desk.ink(word)
    later = ink & ((desk.surface.across >= act.x) == (desk.page.direction == "ltr"))
    if not later.any() or not (ink & ~later).any():
        raise InputError("Split it at a place inside the word.")
    order = list(desk.tokens)
    following = order[order.index(word.token) + 1 :][:1] if word.token else []
    token = next((token.id for token in desk.page.skipped if token.id in following), None)
    second = desk.new_word(token=token, status=Status.OK if token else Status.EXTRA, vouched_by="person")
    line.words.insert(line.words.index(word) + 1, second)
    desk.set_ink(word, ink & ~later)
    desk.set_ink(second, later)
    vouch(word)


def merge_words(desk: Desk, act: op.MergeWords) -> None:
    (_, word), (line, other) = desk.word(act.word), desk.word(act.other)
    if other is not word:
        desk.set_ink(word, desk.ink(word) | desk.ink(other))
        if other.token and not word.token:
            word.token, word.status, word.written = other.token, other.status, other.written
        line.words.remove(other)
        desk.touch(line)
        vouch(word)


def add_word(desk: Desk, act: op.AddWord) -> tuple[Line, Word]:
    ink, word = layout.picked(desk, act.outline), desk.new_word(vouched_by="person")
    holders = desk.holders(ink)
    line = holders[0][0] if holders else desk.nearest_line(ink, desk.lines) or layout.new_line(desk, ink)
    ink = ink & desk.line_ink(line) if holders and 2 * (ink & desk.line_ink(line)).sum() > ink.sum() else ink
    _name(desk, word, act.token)
    desk.give(ink, word)
    aligning.place(desk, line, word)
    return line, word


def describe_character(desk: Desk, act: op.DescribeCharacter) -> None:
    characters = desk.word(act.word)[1].characters
    if act.index >= len(characters):
        raise gone()
    character = characters[act.index]
    character.text, character.position = (
        clean_text(act.text).strip() or character.text,
        act.position or character.position,
    )
