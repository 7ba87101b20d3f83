"""A page that is being changed: finding its parts, and moving ink between its words."""

import secrets
from functools import cached_property
from typing import NoReturn

import msgspec
import numpy as np

from handwriting.editing.surface import Mask, Surface
from handwriting.errors import InputError
from handwriting.page import Line, Page, Point, Region, Status, Token, Word
from handwriting.segment.model import Model
from handwriting.segment.outlines import Outliner
from handwriting.segment.scan import LINE_BRIDGE, WORD_BRIDGE, baseline_of
from handwriting.segment.strips import LineInk

CRUMB = 12  # working pixels: less than this, left of a word, is no word


class Desk:
    def __init__(self, page: Page, surface: Surface, model: Model) -> None:
        """It works on a copy."""
        self.page = msgspec.json.decode(msgspec.json.encode(page), type=Page)
        self.surface, self.model = surface, model
        self._inks: dict[str, Mask] = {}
        self._changed: set[str] = set()

    @cached_property
    def outliner(self) -> Outliner:
        return self.surface.outliner(self.page.frame)

    @property
    def lines(self) -> list[Line]:
        return [line for region in self.page.regions for line in region.lines]

    @property
    def tokens(self) -> dict[str, Token]:
        return {token.id: token for token in self.page.prompt.tokens} if self.page.prompt else {}

    def part(self, name: str) -> tuple[list, Region | Line | Word]:
        """What has this id, and the list that it is in."""
        lists: list[list] = [
            self.page.regions,
            *(own.lines for own in self.page.regions),
            *(own.words for own in self.lines),
        ]
        for holder in lists:
            for part in holder:
                if part.id == name:
                    return holder, part
        raise gone()

    def word(self, name: str) -> tuple[Line, Word]:
        return next(((line, word) for line in self.lines for word in line.words if word.id == name), None) or _raise()

    def line(self, name: str) -> tuple[Region, Line]:
        return (
            next(((own, line) for own in self.page.regions for line in own.lines if line.id == name), None) or _raise()
        )

    def ink(self, word: Word) -> Mask:
        if word.id not in self._inks:
            self._inks[word.id] = self.surface.held_by(word)
        return self._inks[word.id]

    def line_ink(self, line: Line) -> Mask:
        return np.logical_or.reduce([self.surface.nothing(), *map(self.ink, line.words)])

    def holders(self, mask: Mask) -> list[tuple[Line, Word]]:
        """The words that have some of this ink, with the one that has most first."""
        xs, ys = self.surface.xs[mask] * self.surface.scale[0], self.surface.ys[mask] * self.surface.scale[1]
        left, top, right, bottom = (
            (xs.min() - 10, ys.min() - 10, xs.max() + 10, ys.max() + 10) if len(xs) else (0, 0, 0, 0)
        )
        found = []
        for line in self.lines if len(xs) else ():
            for word in line.words:
                across, down = zip(*word.outline or [(0, 0)], strict=True)
                near = min(across) <= right and max(across) >= left and min(down) <= bottom and max(down) >= top
                if near or word.id in self._changed:
                    found.append((-int((self.ink(word) & mask).sum()), line, word))
        return [(line, word) for count, line, word in sorted(found, key=lambda own: own[0]) if count]

    def set_ink(self, word: Word, mask: Mask) -> None:
        if word.outline and np.array_equal(mask, self.ink(word)):
            return
        self._inks[word.id], word.characters = mask, []
        self._changed.add(word.id)

    def give(self, mask: Mask, taker: Word) -> None:
        for _, word in self.holders(mask):
            if word is not taker:
                self.set_ink(word, self.ink(word) & ~mask)
        self.set_ink(taker, self.ink(taker) | mask)

    def new_word(self, **values: object) -> Word:
        """With no ink yet. Its id is random, so that two people's new words do not clash."""
        return msgspec.structs.replace(Word(id=new_id("w"), status=Status.EXTRA), **values)

    def along(self, mask: Mask) -> float:
        """Where the ink lies along its line, growing in the direction of reading."""
        return float(np.median(self.surface.across[mask])) * (-1 if self.page.direction == "rtl" else 1)

    def nearest_line(self, mask: Mask, lines: list[Line]) -> Line | None:
        x, y = self.surface.across[mask].mean(), self.surface.ys[mask].mean() * self.surface.scale[1]

        def apart(line: Line) -> float:
            xs, ys = np.array(line.baseline or line.outline).T
            return float(
                abs(y - (np.interp(x, xs, ys) if line.baseline else ys.mean()))
                + 0.2 * max(xs.min() - x, x - xs.max(), 0)
            )

        return min(lines, key=apart, default=None)

    def in_frame(self, outline: list[Point]) -> list[Point]:
        return [
            (x, y) for x, y in np.clip(outline, 0, (self.page.frame.width - 1, self.page.frame.height - 1)).tolist()
        ]

    def touch(self, line: Line) -> None:
        """Its words have changed, so it is outlined again."""
        self._changed.add(line.id)

    def keep_outline(self, word: Word, outline: list[Point]) -> None:
        word.outline, word.strokes = outline, self.surface.ranges(self.ink(word))
        self._changed.discard(word.id)

    def finish(self) -> Page:
        """Outline what has changed. A word that has lost its ink goes, and so does a line that has lost its words."""
        for region in self.page.regions:
            for line in region.lines:
                if self._changed & {line.id, *(word.id for word in line.words)}:
                    self._outline(line)
            region.lines = [line for line in region.lines if line.words]
        self.page.regions = [region for region in self.page.regions if region.lines or region.outline]
        return self.page

    def _outline(self, line: Line) -> None:
        def stays(word: Word) -> bool:
            return word.id not in self._changed or int(self.ink(word).sum()) >= (
                CRUMB if word.vouched_by == "machine" else 1
            )

        line.words = list(filter(stays, line.words))
        words, surface = [word for word in line.words if word.id in self._changed], self.surface
        for word, outline in zip(
            words, self.outliner.outlines([surface.pixels(self.ink(own)) for own in words], WORD_BRIDGE), strict=True
        ):
            word.outline, word.strokes = outline, surface.ranges(self.ink(word))
        line.strokes = [part for word in line.words for part in word.strokes]
        if pixels := surface.pixels(self.line_ink(line)):
            line.outline = self.outliner.outlines([pixels], LINE_BRIDGE)[0]
            line.baseline = baseline_of(LineInk(pixels), self.outliner)
        elif line.words:
            line.outline = line.outline or line.words[0].outline


def vouch(word: Word) -> None:
    word.vouched_by = "person"


def new_id(prefix: str) -> str:
    return f"{prefix}x{secrets.token_hex(3)}"


def gone() -> InputError:
    return InputError("That word, line or region is no longer on the page.")


def no_ink() -> InputError:
    return InputError("There is no writing there.")


def _raise() -> NoReturn:
    raise gone()
