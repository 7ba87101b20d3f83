"""Taking back a page that was corrected in another program, which knows nothing of its prompt or its strokes."""

from difflib import SequenceMatcher

import numpy as np
from msgspec.structs import replace

from handwriting.editing.aligning import type_text
from handwriting.editing.changes import checked, lines_of
from handwriting.editing.desk import Desk, new_id
from handwriting.editing.surface import Surface
from handwriting.errors import InputError
from handwriting.page import Line, Page, Region, Status, Word
from handwriting.segment.assemble import findings_of
from handwriting.segment.model import load_model

SAME_SHAPE = 0.01  # of the ratio of an image's sides


def taken_back(given: Page, ours: Page, surface: Surface) -> Page:
    """Its lines and words, under our prompt. What it left as it was keeps all that we knew of it."""
    scale = ours.frame.width / given.frame.width
    if abs(given.frame.height * scale / ours.frame.height - 1) > SAME_SHAPE:
        raise InputError("This file is of an image of another shape, so it is not of this page.")
    desk, texts, old_lines = (
        Desk(replace(given, frame=ours.frame, prompt=None), surface, load_model()),
        given.texts,
        lines_of(ours),
    )
    for region in desk.page.regions:
        for part in (region, *region.lines, *(word for line in region.lines for word in line.words)):
            part.outline = part.outline and desk.in_frame(
                np.rint(np.multiply(part.outline, scale)).astype(int).tolist()
            )
    for line in desk.lines:
        line.baseline = line.baseline and desk.in_frame(np.rint(np.multiply(line.baseline, scale)).astype(int).tolist())
        for word in line.words:
            word.written, word.token, word.characters = texts[word.id] or None, None, []
            word.strokes = surface.ranges(surface.inside(word.outline))
        if (old := old_lines.get(line.id)) is not None:
            line.attributes, line.baseline = old.attributes | line.attributes, line.baseline or old.baseline
        if len(line.words) == 1 and " " in (text := line.words[0].written or ""):  # it knows only lines
            if old and old.outline == line.outline and ours.text_of(old) == text:
                line.words = [replace(word, written=ours.texts[word.id] or None, token=None) for word in old.words]
            elif desk.line_ink(line).any():
                type_text(desk, line, text)
    page = desk.finish()
    for word, text in zip(page.words, [page.texts[word.id] for word in page.words], strict=True):
        word.written, word.token = text or None, None
    page.prompt, page.direction = ours.prompt, ours.direction
    _name_words(page)
    _keep_what_is_known(page, ours)
    page.findings = findings_of(page)
    return checked(page)


def _name_words(page: Page) -> None:
    tokens = page.prompt.tokens if page.prompt else []
    words = [word for word in page.words if word.written and word.status not in (Status.EXTRA, Status.ERASED)]
    matcher = SequenceMatcher(None, [token.text for token in tokens], [word.written for word in words], autojunk=False)
    for _, first, last, start, stop in matcher.get_opcodes():
        for token, word in zip(tokens[first:last], words[start:stop], strict=False):
            word.token, word.written = token.id, None if word.written == token.text else word.written
    rows = {token.id: row for row, line in enumerate(page.prompt.lines if page.prompt else []) for token in line}
    for line in page.lines:
        line.prompt_line = next((rows[word.token] for word in line.words if word.token), None)
        for word in line.words:
            if word.status is Status.OK and (word.written or not word.token):
                word.status = Status.TYPO if word.token else Status.EXTRA


def _keep_what_is_known(page: Page, ours: Page) -> None:
    def key(word: Word) -> object:
        return word.token, word.written, word.status, tuple(word.outline)

    known = {key(word): word for word in ours.words}
    for line in page.lines:
        line.words = [
            known.pop(key(word), replace(word, id=new_id("w"), vouched_by="person", confidence=1))
            for word in line.words
        ]
        line.strokes = [part for word in line.words for part in word.strokes]
    for region in page.regions:
        region.lines = [line for line in region.lines if line.words]
    taken = {word.id for word in page.words} | (page.prompt.ids if page.prompt else set())
    parts: list[Region | Line] = [*page.regions, *lines_of(page).values()]
    for part in parts:
        part.id = new_id("z") if part.id in taken else part.id
