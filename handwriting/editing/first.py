"""The machine's first reading of a capture: a page with its regions and line attributes, and its surface."""

from collections.abc import Sequence

import cv2
import numpy as np

from handwriting.editing.attributes import measure_attributes
from handwriting.editing.desk import Desk
from handwriting.editing.surface import Surface
from handwriting.ink.picture import framed
from handwriting.ink.strokes import DigitalInk
from handwriting.page import Character, Frame, Line, Page, Prompt, Region, Word
from handwriting.scans.resample import Grey, evenly_lit
from handwriting.segment.assemble import findings_of
from handwriting.segment.model import Model
from handwriting.segment.paper import LETTER_HEIGHT, Area, find_ink
from handwriting.segment.pixels import Pixels
from handwriting.segment.scan import segment_found
from handwriting.segment.strokes import Drawing, segment_ink

CELL_INK = 90  # of 255: how much darker than the paper a stroke in a grid's cell is, at most, to count


def read_scan(
    grey: Grey, frame: Frame, prompt: Prompt | None, areas: Sequence[tuple[str, Area]], model: Model, *, ruled: bool
) -> tuple[Page, Surface]:
    """`areas` are in the pixels of `grey`, each with the kind of region that it makes."""
    to_frame = frame.width / grey.shape[1]
    if prompt and areas[0][0] == "cell":
        return _read_grid(grey, frame, prompt, [area for _, area in areas], model)
    ink = find_ink(grey, [area for _, area in areas])
    page = segment_found(ink, grey.shape, prompt, frame, model)
    surface = Surface.of_scan(ink.pixels, (ink.scale[0] * to_frame, ink.scale[1] * frame.height / len(grey)))
    if len({kind for kind, _ in areas}) > 1 or areas[0][0] != "text":
        _into_regions(page, [(kind, top * to_frame, bottom * to_frame) for kind, (_, top, _, bottom) in areas])
    measure_attributes(page, surface, ruled=ruled)
    return page, surface


def read_ink(ink: DigitalInk, prompt: Prompt | None, model: Model, *, ruled: bool) -> tuple[Page, Surface]:
    """In the frame of the ink's picture, with outlines as well as strokes."""
    ink, size = framed(ink)
    page, surface = segment_ink(ink, prompt, model=model), Surface.of_ink(ink, 1 / Drawing.of(ink).scale)
    page.frame = Frame(*size)
    desk = Desk(page, surface, model)
    for line in desk.lines:
        for word in line.words:
            desk.set_ink(word, desk.ink(word))
    page = desk.finish()
    if prompt is None:
        _into_regions(page, [("free", 0, size[1])])
    measure_attributes(page, surface, ruled=ruled)
    return page, surface


def _into_regions(page: Page, bands: Sequence[tuple[str, float, float]]) -> None:
    regions = [Region(id=f"r{number}", kind=kind) for number, (kind, _, _) in enumerate(bands, 3)]
    for line in page.lines:
        y = np.mean(line.outline, axis=0)[1]
        regions[int(np.argmin([max(top - y, y - bottom, 0) for _, top, bottom in bands]))].lines.append(line)
    page.regions = [region for region in regions if region.lines] + [own for own in page.regions if own.kind == "stray"]


def _read_grid(grey: Grey, frame: Frame, prompt: Prompt, cells: Sequence[Area], model: Model) -> tuple[Page, Surface]:
    """All that is in a cell is its character, so no network is needed."""
    shrink = max((cells[0][3] - cells[0][1]) / (5 * LETTER_HEIGHT), 1)
    dark = ~evenly_lit(np.asarray(cv2.resize(grey, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)))
    owners = np.zeros(dark.shape, np.uint8)
    for number, cell in enumerate(cells, 1):
        left, top, right, bottom = np.rint(np.divide(cell, shrink)).astype(int)
        own = dark[top:bottom, left:right]
        owners[top:bottom, left:right] = number * (own > np.clip(own.max(initial=0) // 2, CELL_INK // 3, CELL_INK))
    pixels, scale = Pixels.of((owners > 0).view(np.uint8)), frame.width / dark.shape[1]
    surface = Surface.of_scan(
        pixels[np.bincount(pixels.pieces)[pixels.pieces] > 3] if pixels else pixels, (scale, scale)
    )
    desk = Desk(
        Page(frame=frame, direction=prompt.direction, prompt=prompt, regions=[Region(id="r1", kind="cell")]),
        surface,
        model,
    )
    numbers = {token.id: number for number, token in enumerate(prompt.tokens, 1)}
    for row, tokens in enumerate(prompt.lines):
        words = [Word(id=f"w{numbers[token.id]}", token=token.id, vouched_by="person") for token in tokens]
        desk.page.regions[0].lines.append(Line(id=f"z{row + 1}", words=words, prompt_line=row))
        for word, token in zip(words, tokens, strict=True):
            desk.set_ink(word, owners[surface.ys, surface.xs] == numbers[token.id])
    page = desk.finish()
    texts, page.findings = page.texts, findings_of(page)
    for word in page.words:
        word.vouched_by, word.characters = "machine", [Character(text=texts[word.id], outline=word.outline)]
    return page, surface
