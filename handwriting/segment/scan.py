"""Find the lines and words of a scanned page."""

from collections.abc import Sequence

import numpy as np

from handwriting.page import Character, Frame, Line, Page, Prompt, Status, Word
from handwriting.scans.decode import Grey
from handwriting.segment.align import ReadLine, align
from handwriting.segment.assemble import assemble, new_word
from handwriting.segment.lines import find_lines
from handwriting.segment.model import Model, load_model
from handwriting.segment.outlines import Outliner
from handwriting.segment.paper import Area, find_ink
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
    frame = frame or Frame(width, height)
    ink = find_ink(grey, areas)
    found = find_lines(ink)
    reading = align([line.ink for line in found], prompt, model or load_model())
    pixels = [(line.ink.xs, line.ink.ys) for line in found]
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
    shapes = [(line.evidence.line.xs[w.pixels], line.evidence.line.ys[w.pixels]) for line in lines for w in line.words]
    outlines = iter(outliner.outlines(shapes, WORD_BRIDGE))
    outlined = [[new_word(read) for read in line.words] for line in lines]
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
    text, starts = read.spelled.token.text, sorted(read.spelled.letters)
    forms, characters = positions(text), []
    for start, stop in zip(starts, [*starts[1:], len(text)], strict=True):
        slot = read.spelled.letters.index(start)
        x0, x1 = sorted(edges[slot : slot + 2])
        box = [(x0, top), (x1, top), (x1, bottom), (x0, bottom)]
        characters.append(Character(text=text[start:stop], position=forms[start] or "isolated", outline=box))
    return characters
