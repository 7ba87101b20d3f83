"""From a line of text to positioned glyphs: bidi runs, split by font and script, each shaped by HarfBuzz."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

import uharfbuzz as hb

from handwriting.page import Direction
from handwriting.text.bidi import visual_runs
from handwriting.text.fonts import Font, choose_fonts, print_fonts


class Glyph(NamedTuple):
    """Lengths are in ems, from the left end of the baseline, with y up."""

    font: Font
    id: int
    cluster: int  # the index in the text of the first character that it shows; a mark has its letter's
    x: float
    y: float
    advance: float


class Shaped(NamedTuple):
    glyphs: list[Glyph]  # from left to right
    width: float  # ems


def shape(text: str, direction: Direction, *, fonts: Sequence[Font] = (), language: str = "") -> Shaped:
    """Set one line. `fonts` are tried before the print fonts; `language` picks local forms, such as Urdu's digits."""
    styles = list(zip(choose_fonts(text, (*fonts, *print_fonts())), _scripts(text), strict=True))
    code_points = list(map(ord, text))
    glyphs = []
    pen = 0.0
    for run in visual_runs(text, direction):
        items = [(style, list(group)) for style, group in groupby(range(run.start, run.stop), styles.__getitem__)]
        for (font, script), indices in reversed(items) if run.direction == "rtl" else items:
            buffer = hb.Buffer()
            # Given the whole line as context, letters keep their joined forms across a change of font.
            buffer.add_codepoints(code_points, indices[0], len(indices))
            buffer.direction = run.direction
            buffer.script = script
            buffer.language = language or "und"  # left unset, it would come from the machine's locale
            hb.shape(font.harfbuzz, buffer)
            em = font.units_per_em
            for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
                x, y, advance = pen + place.x_offset / em, place.y_offset / em, place.x_advance / em
                glyphs.append(Glyph(font, info.codepoint, info.cluster, x, y, advance))
                pen += advance
    return Shaped(glyphs, pen)


def _scripts(text: str) -> list[str]:
    """Each character's script. Spaces, marks and punctuation take that of the letter before, or of the first."""
    own = list(map(_script, text))
    current = next(filter(None, own), "Zyyy")
    return [current := script or current for script in own]


@cache
def _script(character: str) -> str | None:
    buffer = hb.Buffer()
    buffer.add_codepoints([ord(character)])
    buffer.guess_segment_properties()
    return buffer.script or None
