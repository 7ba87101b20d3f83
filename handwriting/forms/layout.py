"""Where everything is on a sheet, in millimetres from its top left corner, with y down.

One layout both prints a sheet and reads it back. It is stored as JSON with the sheet, so a new field needs a default.
"""

from typing import Literal

from msgspec import Struct

from handwriting.forms.codes import Corner

Paper = Literal["a4", "letter"]
PAPER_SIZES: dict[Paper, tuple[float, float]] = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
MM_PER_INCH = 25.4
MAX_LINES = 30  # more would leave under 7 mm a line on Letter, which is too little for a hand

EDGE = 8.0  # mm: printers leave up to 6.4 blank, and feed paper a little askew
BOTTOM_EDGE = 13.0  # mm: inkjets let go of the last 12.7
CODE_SIZE = 15.75  # mm: 21 modules of 0.75, which still read at 100 dpi
QUIET_ZONE = 3.0  # mm: the four blank modules that a QR code needs round it
MARK_SIZE = 4.0  # mm: larger than any dot of a pen
MARK_INSET = 32.0  # mm from the side: beyond a staple or a dog-ear that takes the code beside it
AREA_INSET = 5.0  # mm from the side: scribes write almost to the edge, but a scanner's shadow lies on it
RULING_INSET = 12.0  # mm from the side
DESCENT = 4.0  # mm kept below the last ruling, for tails and dots


class Box(Struct, frozen=True):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def grown(self, by: float) -> Box:
        return _box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    @property
    def quad(self) -> list[tuple[float, float]]:
        """The four corners, clockwise from the top left."""
        return [(self.left, self.top), (self.right, self.top), (self.right, self.bottom), (self.left, self.bottom)]


class Code(Struct, frozen=True):
    """An upright QR code. The box is that of its modules, without the quiet zone."""

    corner: Corner
    box: Box


class Ruling(Struct, frozen=True):
    """A printed line to write on."""

    left: float
    right: float
    y: float


class Area(Struct, frozen=True, omit_defaults=True):
    """Where handwriting is looked for. Nothing but its rulings is printed in it."""

    box: Box
    name: str = "text"
    rulings: list[Ruling] = []
    personal: bool = False  # it holds personal details, so it is never segmented or released
    caption: Box | None = None  # where what to write in it is printed; with none, that is on a page of its own
    frame: Box | None = None  # a printed border, just outside it


class Layout(Struct, frozen=True):
    width: float
    height: float
    codes: list[Code]
    marks: list[Box]  # registration marks: solid black squares
    areas: list[Area]
    header: Box  # the caller's words, in print
    footer: Box  # the serial, in print


def writing_layout(paper: Paper, *, lined: bool, lines: int = 25) -> Layout:
    """A MADCAT writing sheet: blank but for a band at the top and one at the bottom, and `lines` rulings if lined."""
    if not 1 <= lines <= MAX_LINES:
        raise ValueError(f"A sheet has 1 to {MAX_LINES} lines, not {lines}.")
    width, height = PAPER_SIZES[paper]
    top, bottom = EDGE, height - BOTTOM_EDGE
    words_inset = MARK_INSET + MARK_SIZE + QUIET_ZONE
    box = _box(AREA_INSET, top + CODE_SIZE + QUIET_ZONE, width - AREA_INSET, bottom - CODE_SIZE - QUIET_ZONE)
    pitch = (box.height - DESCENT) / lines
    rulings = [
        Ruling(RULING_INSET, round(width - RULING_INSET, 2), round(box.top + pitch * row, 2))
        for row in range(1, lines + 1)
    ]
    return Layout(
        width=width,
        height=height,
        # The top right has no code, because that is where a right-to-left kit is stapled.
        codes=[
            Code(Corner.TOP_LEFT, _square(EDGE, top, CODE_SIZE)),
            Code(Corner.BOTTOM_RIGHT, _square(width - EDGE - CODE_SIZE, bottom - CODE_SIZE, CODE_SIZE)),
            Code(Corner.BOTTOM_LEFT, _square(EDGE, bottom - CODE_SIZE, CODE_SIZE)),
        ],
        marks=[
            _square(left, mark_top, MARK_SIZE)
            for mark_top in (top, bottom - MARK_SIZE)
            for left in (MARK_INSET, width - MARK_INSET - MARK_SIZE)
        ],
        areas=[Area(box, rulings=rulings if lined else [])],
        header=_box(words_inset, top, width - words_inset, top + CODE_SIZE),
        footer=_box(words_inset, bottom - CODE_SIZE / 2, width - words_inset, bottom),
    )


def _square(left: float, top: float, size: float) -> Box:
    return _box(left, top, left + size, top + size)


def _box(*sides: float) -> Box:
    return Box(*(round(side, 2) for side in sides))
