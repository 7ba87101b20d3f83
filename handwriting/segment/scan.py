"""Find the lines and words of a scanned page."""

from collections.abc import Sequence
from itertools import islice, pairwise

import numpy as np

from handwriting.page import Character, Frame, Line, Page, Point, Prompt, Status, Word
from handwriting.scans.resample import Grey
from handwriting.segment import maps
from handwriting.segment.align import ReadLine, align
from handwriting.segment.assemble import assemble, new_words
from handwriting.segment.lines import TANGLED, baseline_columns, find_lines, untangle
from handwriting.segment.margins import clear_margins
from handwriting.segment.marks import settle_marks
from handwriting.segment.model import Model, load_model
from handwriting.segment.outlines import Outliner
from handwriting.segment.paper import LETTER_HEIGHT, Area, Ink, find_ink
from handwriting.segment.pixels import Pixels
from handwriting.segment.reread import reread
from handwriting.segment.spelling import Spelled
from handwriting.segment.strips import LineInk
from handwriting.text.joining import positions

VERSION = "6"  # recorded as the author of what this makes: raise it when results change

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
    return segment_found(
        find_ink(grey, areas), grey.shape, prompt, frame or Frame(*grey.shape[::-1]), model or load_model()
    )


def segment_found(ink: Ink, shape: tuple[int, ...], prompt: Prompt | None, frame: Frame, model: Model) -> Page:
    """`shape` is that of the picture that the ink was found in."""
    height, width = shape
    found = find_lines(ink, ink.pixels, prompt.direction if prompt else None)
    reading = align([line.ink for line in found], prompt, model)
    if ink.crowding > TANGLED and len(found) > 1:
        found = untangle(ink, found, reading.lines)
        reading = align([line.ink for line in found], prompt, model)
    reread(reading.lines, model)
    settle_marks(reading.lines)
    clear_margins(found, reading.lines)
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
        xs = line.evidence.xs_at(np.concatenate([read.edges for read in line.words]))
        edges = iter(outliner.along(xs, 0).tolist())
        for read, word in zip(line.words, words, strict=True):
            word.outline, own = next(outlines), list(islice(edges, len(read.edges)))
            if read.spelled and word.status is Status.OK:
                own[0], own[-1] = (1 << 30, 0) if line.evidence.backwards else (0, 1 << 30)
                word.characters = characters_of(read.spelled, word, own)
    return outlined


def characters_of(spelled: Spelled, word: Word, edges: Sequence[int]) -> list[Character]:
    """Each letter, with its marks, as a slice of the word's box. `edges` are in the direction of reading."""
    xs, ys = zip(*word.outline, strict=True)
    left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
    forms, characters = positions(spelled.token.text), {}
    inside = pairwise([min(max(edge, left), right) for edge in edges])
    for start, text, (x0, x1) in zip(spelled.letters, spelled.written, map(sorted, inside), strict=True):
        box = [(x0, top), (x1, top), (x1, bottom), (x0, bottom)]
        characters[start] = Character(text=text, position=forms[start] or "isolated", outline=box)
    return [characters[start] for start in sorted(characters)]


def baseline_of(line: LineInk, outliner: Outliner) -> list[Point]:
    """For a line that has no course of the page network's."""
    along = baseline_columns(line)
    points = np.column_stack([along, line.centre(along.astype(np.int32)) + maps.CENTRE_RISE * LETTER_HEIGHT])
    return [(x, y) for x, y in outliner.in_frame(points).tolist()]
