"""Find the lines and words of a scanned page."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from handwriting.page import Frame, Line, Page, Prompt, Region, Word
from handwriting.segment.align import align
from handwriting.segment.lines import find_lines
from handwriting.segment.model import Model
from handwriting.segment.outlines import band_round, polygon
from handwriting.segment.paper import Area, find_ink

VERSION = "1"


def segment_scan(
    grey: NDArray[np.uint8],
    prompt: Prompt | None,
    *,
    dpi: float | None = None,
    areas: Sequence[Area] | None = None,
    model: Model | None = None,
) -> Page:
    height, width = grey.shape
    mask, scale = find_ink(grey, areas)
    found = find_lines(mask)
    reading = align(found, prompt, model)
    lines, count = [], 0
    for number, (ink, read) in enumerate(zip(found, reading.lines, strict=True), 1):
        words = []
        for label, word in enumerate(read.words, 1):
            if (own := read.labels == label).any():
                count += 1
                outline = polygon(band_round(own, ink.left, ink.top, mask.view(bool), 20), scale, width, height)
                token = word.token.id if word.token else None
                words.append(
                    Word(id=f"w{count}", token=token, status=word.status, confidence=word.confidence, outline=outline)
                )
        outline = polygon(band_round(ink.mask, ink.left, ink.top, mask.view(bool), 40), scale, width, height)
        if words:
            lines.append(Line(id=f"z{number}", outline=outline, words=words, prompt_line=read.prompt_line))
    return Page(
        frame=Frame(width, height, per_inch=dpi),
        direction=reading.direction,
        prompt=prompt,
        regions=[Region(id="r1", lines=lines)] if lines else [],
        findings=reading.findings,
    )
