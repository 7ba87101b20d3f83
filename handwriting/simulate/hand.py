"""A simulated hand: a font's letters thinned to pen strokes, then stretched, tilted, shaken and spaced anew.

Lengths are in heights of an alef or an l, from the left end of the baseline, with y down.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from handwriting.page import Direction
from handwriting.simulate import marks
from handwriting.simulate.everyday import everyday_forms
from handwriting.simulate.skeleton import LAXITIES, Skeleton, Stroke, skeleton
from handwriting.simulate.writing import Writing
from handwriting.text.dots import DOTS, DOTTED_BELOW
from handwriting.text.fonts import Font, bundled_font
from handwriting.text.joining import positions
from handwriting.text.shaping import Glyph, shape

BEARING = 0.14  # kept clear on each side at which an everyday form does not join
_LAM_ALEF = re.compile("ل[اأإآ]")


@dataclass
class _Letter:
    """What a font draws as one: mostly a character, sometimes a ligature."""

    indices: list[int]  # from left to right
    shape: Skeleton
    advance: float
    rise: float
    scale: tuple[float, float]  # from ems
    everyday: bool = False  # from the table of everyday forms, and not from the font
    needs_dots: bool = False


class Hand:
    """One writer's habits, drawn from the seed. `wildness` 1 is as varied as real hands are, and 0 is neat.

    With `haste`, dots and signs are larger and land farther from their letters.
    """

    def __init__(self, seed: int, fonts: Sequence[Font] = (), wildness: float = 0.5, haste: float = 0) -> None:
        self._random = random = np.random.default_rng(seed)
        self._fonts = fonts or [bundled_font(random.choice(["ArefRuqaa", "NotoNaskhArabic", "Amiri"]))]
        self._haste = haste
        self._wild = wild = wildness * random.uniform(0.5, 1.3)
        self._laxity = LAXITIES[int(random.random() * min(wildness, 1) * len(LAXITIES))]
        self._width = np.exp(random.normal(0, 0.2 * wildness))
        self._ascent = np.exp(random.normal(-0.3 * haste, 0.25 * wildness))  # of what rises above the small letters
        self._descent = np.exp(random.normal(0, 0.3 * wildness))
        self._slant = random.normal(0, 0.25 * wildness)
        self._tilt = random.normal(0.04, 0.07) * wildness  # radians: a PAW runs downhill towards the left
        self._gap = random.uniform(-0.13, 0.14) * wildness
        self._space = 0.5 + random.uniform(-0.42, 0.45) * wildness
        self._cascade = 1 - random.uniform(0, 0.6) * min(wildness, 1)  # hands climb less than Ruqaa's fonts do
        self._kashida = random.exponential(0.07) * wildness
        self._cursive = random.choice([0, 0.5, 0.9]) * min(wildness, 1)  # how often other scripts' letters are joined
        self._joins_dots = random.choice([0, 0.6, 0.95])
        self._mark_size = random.uniform(0.08, 0.17) * (1 + haste / 2)
        self._dot_distance = random.uniform(-0.05, 0.28) * wildness + 0.12 * haste
        self._everyday = random.choice([0, 0.4, 0.8, 1]) * min(wildness, 1)  # how often it departs from its font
        self._stretches = random.choice([0.003, 0.01, 0.08]) * wildness  # how often it draws a join out long
        self._pen = 0.085 * np.exp(random.normal(0, 0.33 * wildness))
        self._sway = random.uniform(0, 0.22) * wild

    def write(self, text: str, direction: Direction, *, crossed_out: Collection[int] = ()) -> Writing:
        """A line that has some ink. The words that hold the characters `crossed_out` are scribbled over."""
        random, wild = self._random, self._wild
        strokes: list[Stroke] = []
        owners: list[int] = []
        spans = np.full((len(text), 2), np.nan)
        pen = 0.0
        for piece in self._pieces(text, direction):
            if not piece[0].shape.body:
                pen += self._space * np.exp(random.normal(0, 0.45 * wild)) + 0.15 * (direction == "ltr")
                continue
            left, first = pen, len(strokes)
            pen = self._write_piece(text, piece, pen, strokes, owners, spans)
            turn = random.normal(self._tilt * (direction == "rtl"), 0.06 * wild) / max(1, (pen - left) / 2.5)
            matrix = np.array([[1, -turn], [turn, np.exp(random.normal(0, 0.13 * wild))]], np.float32)
            middle = np.array([(left + pen) / 2, 0], np.float32)
            place = middle + np.array(
                [0, random.normal(0, wild * (0.07 if random.random() < 0.93 else 0.25))], np.float32
            )
            strokes[first:] = [np.asarray((stroke - middle) @ matrix + place) for stroke in strokes[first:]]
            # Only in a joining script does one piece tuck under the next.
            pen += (
                random.normal(self._gap, 0.1 * wild)
                if direction == "rtl"
                else random.normal(self._gap, 0.05 * wild) / 2
            )
        for index in crossed_out:
            word = spans[text.rfind(" ", 0, index) + 1 : (text + " ").find(" ", index)]
            strokes.append(marks.crossing_out(np.nanmin(word), np.nanmax(word), random))
            owners.append(index)
        return self._warped(text, strokes, owners, spans, max(pen, 0.1))

    def _pieces(self, text: str, direction: Direction) -> Iterator[list[_Letter]]:
        """The runs of letters that are written without lifting the pen, and the spaces, from left to right."""
        kept = [index for index, character in enumerate(text) if not unicodedata.combining(character)]
        plain = "".join(_parts(text[index])[0] for index in kept)
        forms = positions(plain)
        glyphs = shape(plain, direction, fonts=self._fonts).glyphs
        clusters = [(start, list(group)) for start, group in groupby(glyphs, key=lambda glyph: glyph.cluster)]
        stops = dict(pairwise([*sorted({start for start, _ in clusters}), len(plain)]))
        lam_alefs = {index for found in _LAM_ALEF.finditer(plain) for index in range(*found.span())}
        piece: list[_Letter] = []
        pen = 0.0
        for start, members in clusters:
            backwards = unicodedata.bidirectional(plain[start]) in ("AL", "R")
            indices = kept[start : stops[start]][:: -1 if backwards else 1]
            joins = forms[stops[start] - 1] in ("initial", "medial")
            if piece and not backwards and (plain[start] + text[piece[-1].indices[-1]]).isalpha():
                joins = bool(self._random.random() < self._cursive)
            letter = self._letter(members, indices, pen)
            pen += letter.advance
            if len(indices) == 1 and start not in lam_alefs and self._random.random() < self._everyday:
                letter = self._in_everyday_form(letter, plain[start], forms[start])
            if piece and not (joins and letter.shape.body and piece[-1].shape.body):
                yield piece
                piece = []
            piece.append(letter)
        if piece:
            yield piece

    def _letter(self, glyphs: list[Glyph], indices: list[int], pen: float) -> _Letter:
        base = max(glyphs, key=lambda glyph: glyph.advance)
        placed = tuple((g.id, round(g.x - pen, 2), round(g.y - base.y, 2)) for g in glyphs if g.font is base.font)
        advance = sum(glyph.advance for glyph in glyphs)
        form = skeleton(base.font, placed, self._laxity)
        return _Letter(indices, form, advance, base.y, _proportions(base.font))

    def _in_everyday_form(self, letter: _Letter, character: str, position: str | None) -> _Letter:
        choices = everyday_forms().get((character, position))
        if not choices:
            return letter
        form = choices[self._random.integers(len(choices))]
        left, right = (BEARING * (position in ("isolated", end)) for end in ("final", "initial"))
        strokes = [stroke + np.array([left, 0], np.float32) for stroke in form.strokes(0.03 * self._wild, self._random)]
        width, rise = left + form.width + right, letter.rise * letter.scale[1] / 2
        return _Letter(letter.indices, Skeleton(strokes, [], None), width, rise, (1.05, 1), True, form.dotted)

    def _write_piece(
        self,
        text: str,
        piece: list[_Letter],
        pen: float,
        strokes: list[Stroke],
        owners: list[int],
        spans: NDArray[np.float64],
    ) -> float:
        random, wild = self._random, self._wild
        before = None
        for letter in piece:
            wide, tall, shear, lean, lift = random.normal(0, wild, 5) * (0.2, 0.16, 0.12, 0.07, 0.02)
            across, up = letter.scale[0] * self._width * np.exp(wide), letter.scale[1] * np.exp(tall)
            matrix = np.array([[across, lean * up], [shear * across, up]], np.float32)
            place = np.array([pen, lift - letter.rise * letter.scale[1] * self._cascade], np.float32)
            drawn = [stroke @ matrix + place for stroke in letter.shape.body]
            body = np.concatenate(drawn)
            if before is not None:
                drawn.append(_link(before, body))
            if letter.shape.knot is not None and text[letter.indices[0]] in marks.LOOPED and random.random() < 0.6:
                drawn.append(marks.loop(random) + letter.shape.knot @ matrix + place)
            drawn += self._loose(text[letter.indices[0]], letter, matrix, place, body)
            drawn += self._accents(text, letter, body)
            strokes += drawn
            owners += [letter.indices[len(letter.indices) // 2]] * len(drawn)
            step = max(letter.advance * across, 0.15)
            if letter is not piece[-1]:
                long = not text[letter.indices[0]].isascii() and random.random() < self._stretches * (
                    1 + 2 * (before is None)
                )
                step += random.uniform(0.4, 2.6) if long else random.exponential(self._kashida)
            edges = np.linspace(pen, pen + step, len(letter.indices) + 1)
            spans[letter.indices] = np.column_stack([edges[:-1], edges[1:]])
            pen, before = pen + step, body
        return pen

    def _loose(self, character: str, letter: _Letter, matrix: Stroke, place: Stroke, body: Stroke) -> list[Stroke]:
        random = self._random
        loose = [stroke @ matrix + place for stroke in letter.shape.loose]
        dotted = len(letter.indices) == 1 and character in DOTS and (letter.needs_dots or bool(loose))
        if not (loose or dotted) or (character in marks.OFTEN_BARE and random.random() < 0.25 * self._wild):
            return []
        stray = (random.normal(0, self._wild, 2) * (0.14 + 0.05 * self._haste, 0.07)).astype(np.float32)
        if not dotted:
            return [self._flung(stroke, body) + stray if character.isalpha() else stroke for stroke in loose]
        side = 1 if character in DOTTED_BELOW else -1
        if loose:
            centre = np.mean([stroke.mean(axis=0) for stroke in loose], axis=0)
        else:
            edge = side * min(float((side * body[:, 1]).max()), 0.1 if character in "جچ" else 0.5)
            centre = np.array([body[:, 0].mean(), edge + side * 0.22], np.float32)
        centre += stray + np.array([0, side * self._dot_distance * random.uniform(0.4, 1.6)], np.float32)
        joined = bool(random.random() < self._joins_dots)
        return [dot + centre for dot in marks.dots(DOTS[character], self._mark_size, random, joined=joined)]

    def _flung(self, sign: Stroke, body: Stroke) -> Stroke:
        middle = sign.mean(axis=0)
        away = np.array([0, 0.12 * np.sign(middle[1] - body[:, 1].mean())], np.float32)
        return np.asarray(sign + np.float32(self._haste) * ((sign - middle) * np.float32(0.4) + away))

    def _accents(self, text: str, letter: _Letter, body: Stroke) -> list[Stroke]:
        index = letter.indices[0]
        signs = _parts(text[index])[1]
        if letter.everyday and self._random.random() > 0.2 * self._wild:
            signs = unicodedata.normalize("NFD", text[index])[1:]
        while index + 1 < len(text) and unicodedata.combining(text[index := index + 1]):
            signs += text[index]
        drawn = []
        (left, top), (right, bottom) = (body.min(axis=0), body.max(axis=0)) if signs else ((0, 0), (0, 0))
        for sign in signs:
            clear = self._random.uniform(0.18, 0.38) + self._dot_distance / 2
            top, bottom = (top, bottom + clear) if sign in marks.BELOW else (top - clear, bottom)
            x = (left + right) / 2 + self._random.normal(0.05, 0.14 * self._wild)
            centre = np.array([x, bottom if sign in marks.BELOW else top], np.float32)
            drawn += [stroke + centre for stroke in marks.accent(sign, self._mark_size, self._random)]
        return drawn

    def _warped(
        self, text: str, strokes: list[Stroke], owners: list[int], spans: NDArray[np.float64], width: float
    ) -> Writing:
        random = self._random
        points = np.concatenate(strokes).astype(np.float64)
        x, y = points.T
        y += np.minimum(y + 0.5, 0) * (self._ascent - 1) + np.maximum(y - 0.1, 0) * (self._descent - 1)
        for wavelength, strength in ((1.6, 0.035), (0.7, 0.016)):
            waves = np.sin(points @ random.normal(0, 2 * np.pi / wavelength / 1.4, (2, 4)) + random.uniform(0, 7, 4))
            points += waves @ random.normal(0, strength * self._wild, (4, 2))
        x -= self._slant * (y + 0.25)
        along = np.linspace(0, width, int(width) + 2)
        sway = np.sin(along[:, None] * random.uniform(0.08, 0.5, 2) + random.uniform(0, 7, 2)).sum(1) * self._sway
        y += np.interp(x, along, sway)
        paths = np.split(points.astype(np.float32), np.cumsum([len(stroke) for stroke in strokes[:-1]], dtype=int))
        paths = [path if len(path) > 1 else np.repeat(path, 2, axis=0) for path in paths]
        return Writing(text, paths, owners, spans, np.column_stack([along, sway]), float(self._pen))


@cache
def _parts(character: str) -> tuple[str, str]:
    """A letter and the accents that the hand adds to it. A hamza is left to the font."""
    parts = unicodedata.normalize("NFD", character)
    return (parts[0], parts[1:]) if parts[0].isascii() else (character, "")


@cache
def _proportions(font: Font) -> tuple[float, float]:
    """The scales across and up that give every font the same height, and most of a hand's usual width."""
    tall, sample = ("ا", "المدرسة") if font.covers("ا") else ("hx", "another")
    if not font.covers(tall):
        return 1.4, 1.4
    heights = []
    for glyph in shape(tall, "ltr", fonts=[font]).glyphs:
        heights.append(np.ptp(np.concatenate(skeleton(font, ((glyph.id, 0, 0),), LAXITIES[0]).body)[:, 1]))
    up = float((1 if tall == "ا" else 1.5) / sum(heights))  # an x is half as high as an h
    natural = shape(sample, "ltr", fonts=[font]).width * up / len(sample)
    return up * (0.8 / natural) ** 0.6, up


def _link(before: Stroke, after: Stroke) -> Stroke:
    """A short stroke between two letters, near the baseline."""
    before, after = before[::2], after[::2]
    distances = np.abs(before[:, None] - after[None]).sum(axis=2) + 0.5 * np.abs(before[:, 1:])
    start, end = divmod(int(distances.argmin()), distances.shape[1])
    return np.array([before[start], after[end]])
