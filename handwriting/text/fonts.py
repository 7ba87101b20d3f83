"""The bundled fonts, their glyphs' outlines, and which font prints what."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

import regex
import uharfbuzz as hb

FOLDER = Path(__file__).parent / "typefaces"

# In order of choice. Noto Naskh comes before Amiri because it keeps letters in a row, where Amiri stacks them.
_PRINT_FONTS = [
    "NotoSans",
    "NotoNaskhArabic",
    "NotoSansHebrew",
    "NotoSansDevanagari",
    "NotoSansBengali",
    "NotoSansTamil",
    "NotoSansThaana",
    "NotoSansNKo",
    "NotoSansTifinagh",
    "NotoSansArmenian",
    "NotoSansGeorgian",
    "Amiri",
]

_NO_INK = regex.compile(r"[\s\p{Default_Ignorable_Code_Point}]")
_WORD_OR_SIGN = regex.compile(r"(?s)[\p{L}\p{M}\u200c\u200d]+|\X")
_GRAPHEME = regex.compile(r"\X")

# A step of a pen and its x, y pairs. A curve is cubic: two control points, then its end.
Step = tuple[Literal["move", "line", "curve", "close"], tuple[float, ...]]


class Font:
    """A font file. Lengths are in ems, with y up from the baseline."""

    def __init__(self, path: Path) -> None:
        face = hb.Face(hb.Blob(path.read_bytes()))
        self.name = path.stem
        self.harfbuzz = hb.Font(face)
        self.units_per_em: int = face.upem
        self._characters = frozenset(map(chr, face.unicodes))

    def covers(self, text: str) -> bool:
        """Whether it can print all of the text. HarfBuzz builds a letter that a font lacks from its parts."""
        return all(
            character in self._characters
            or _NO_INK.match(character)
            or self._characters.issuperset(unicodedata.normalize("NFD", character))
            for character in text
        )

    def outline(self, glyph: int) -> list[Step]:
        """The glyph's closed contours, to be filled by the non-zero winding rule."""
        steps: list[Step] = []
        # With no function for quadratic curves, HarfBuzz hands them over as cubic ones.
        pen = hb.DrawFuncs()
        pen.set_move_to_func(lambda *point: steps.append(("move", point[:-1])))
        pen.set_line_to_func(lambda *point: steps.append(("line", point[:-1])))
        pen.set_cubic_to_func(lambda *points: steps.append(("curve", points[:-1])))
        pen.set_close_path_func(lambda _: steps.append(("close", ())))
        self.harfbuzz.draw_glyph(glyph, pen, None)
        return [(verb, tuple(value / self.units_per_em for value in values)) for verb, values in steps]


@cache
def load_font(path: Path) -> Font:
    return Font(path)


def bundled_font(family: str) -> Font:
    return load_font(FOLDER / f"{family}-Regular.ttf")


@cache
def print_fonts() -> tuple[Font, ...]:
    return tuple(map(bundled_font, _PRINT_FONTS))


def missing_characters(text: str) -> list[str]:
    """The characters that no bundled font has, each once, in the order of the text. They print as empty boxes."""
    return [character for character in dict.fromkeys(text) if _first_covering(character, print_fonts()) is None]


def choose_fonts(text: str, fonts: Sequence[Font]) -> list[Font]:
    """A font for each character. A word keeps to one font if any has all of it, since letters join only within one."""
    chosen: list[Font] = []
    for piece in _WORD_OR_SIGN.findall(text):
        if piece.isspace() and chosen:
            chosen += [chosen[-1]] * len(piece)
        elif font := _first_covering(piece, fonts):
            chosen += [font] * len(piece)
        else:
            for letter in _GRAPHEME.findall(piece):
                font = _first_covering(letter, fonts)
                chosen += [font or _first_covering(character, fonts) or fonts[0] for character in letter]
    return chosen


def _first_covering(text: str, fonts: Sequence[Font]) -> Font | None:
    return next((font for font in fonts if font.covers(text)), None)
