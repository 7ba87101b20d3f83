"""Find the lines and words of a scanned page."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from handwriting.page import Character, Frame, Line, Page, Prompt, Status, Word
from handwriting.scans.decode import Grey
from handwriting.segment.align import ReadLine, align
from handwriting.segment.assemble import assemble, new_words
from handwriting.segment.lines import find_lines
from handwriting.segment.marks import settle_marks
from handwriting.segment.model import Model, load_model
from handwriting.segment.outlines import Outliner
from handwriting.segment.paper import Area, find_ink
from handwriting.segment.pixels import Pixels
from handwriting.segment.reread import reread
from handwriting.segment.words import ReadWord
from handwriting.text.joining import positions

VERSION = "1"  # recorded as the author of what this makes: raise it when results change

WORD_BRIDGE, LINE_BRIDGE = 10, 16  # working pixels: hollows narrower than this are left inside an outline


def segment_scan(
    grey: Grey,
    prompt: Prompt | None,
    *,
    frame: Frame | None = None,
    areas: Sequence[Area] | None = None,
    model: Model | None = None,
) -> Page:
    """Coordinates are in `frame`, of which `grey` may be a smaller copy. `areas` are in the pixels of `grey`."""
    height, width = grey.shape
    frame, ink = frame or Frame(width, height), find_ink(grey, areas)
    model = model or load_model()
    found = find_lines(ink, ink.pixels, prompt.direction if prompt else None)
    reading = align([line.ink for line in found], prompt, model)
    reread(reading.lines, model)
    settle_marks(reading.lines)
    pixels = [Pixels.joined([word.ink for word in line.words]) for line in reading.lines]
    outliner = Outliner(pixels, (ink.scale[0] * frame.width / width, ink.scale[1] * frame.height / height), frame)
    lines = [
        Line(
            id="", outline=outline, words=words, baseline=[(x, y) for x, y in outliner.in_frame(line.baseline).tolist()]
        )
        for line, outline, words in zip(
            found, outliner.outlines(pixels, LINE_BRIDGE), outlined_words(reading.lines, outliner), strict=True
        )
    ]
    return assemble(frame, prompt, reading, lines)


def outlined_words(lines: Sequence[ReadLine], outliner: Outliner) -> list[list[Word]]:
    outlines = iter(outliner.outlines([word.ink for line in lines for word in line.words], WORD_BRIDGE))
    outlined = new_words(lines)
    for line, words in zip(lines, outlined, strict=True):
        for read, word in zip(line.words, words, strict=True):
            word.outline = next(outlines)
            word.characters = _characters(read, line, word, outliner)
    return outlined


def _characters(read: ReadWord, line: ReadLine, word: Word, outliner: Outliner) -> list[Character]:
    """Each letter, with its marks, as a slice of the word's box."""
    if read.spelled is None or word.status is not Status.OK:
        return []
    xs, ys = zip(*word.outline, strict=True)
    left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
    edges = outliner.in_frame(line.evidence.xs_at(read.edges)[:, None] * np.ones(2))[:, 0].clip(left, right).tolist()
    edges[0], edges[-1] = (right, left) if line.evidence.backwards else (left, right)
    forms, characters = positions(read.spelled.token.text), {}
    for start, text, sides in zip(read.spelled.letters, read.spelled.written(), pairwise(edges), strict=True):
        x0, x1 = sorted(sides)
        box = [(x0, top), (x1, top), (x1, bottom), (x0, bottom)]
        characters[start] = Character(text=text, position=forms[start] or "isolated", outline=box)
    return [characters[start] for start in sorted(characters)]
