"""The one page type. The segmenter makes it, people correct it, and every format reads or writes it.

Text is in logical order. Coordinates have their origin at the top left, with y down. A page is stored as JSON, so a
new field needs a default.
"""

from collections.abc import Iterator
from enum import StrEnum
from typing import Literal

from msgspec import Struct

Direction = Literal["rtl", "ltr"]
Point = tuple[int, int]

DOUBTFUL = 0.8  # a word of lower confidence is worth a person's look


class Token(Struct, frozen=True, omit_defaults=True):
    """A prompt word: what lies between spaces, with its punctuation. `text + after`, in order, rebuilds the source."""

    id: str
    text: str
    after: str = " "


class Sentence(Struct, frozen=True, omit_defaults=True):
    """The ids of a sentence's tokens on this page. It may span lines."""

    id: str
    tokens: list[str]
    translation: str = ""


class Prompt(Struct, frozen=True, omit_defaults=True):
    """What the scribe was asked to write. Every token is in one line and one sentence."""

    lines: list[list[Token]]
    sentences: list[Sentence]
    direction: Direction
    language: str = ""  # BCP 47; empty if unknown

    @property
    def tokens(self) -> list[Token]:
        return [token for line in self.lines for token in line]


class Frame(Struct, frozen=True, omit_defaults=True):
    """The space that coordinates refer to: an image's pixels, or a pen device's units."""

    width: int
    height: int
    unit: Literal["pixel", "ink"] = "pixel"
    per_inch: float | None = None


class StrokeRange(Struct, frozen=True, omit_defaults=True):
    """Points `start:stop` of a stroke of digital ink; by default, all of it."""

    stroke: str
    start: int = 0
    stop: int | None = None


class Placed(Struct, kw_only=True, omit_defaults=True):
    """Where something is: an outline on a scan, stroke ranges in digital ink, neither if it was not written."""

    outline: list[Point] = []
    strokes: list[StrokeRange] = []


class Character(Placed, kw_only=True):
    text: str
    position: Literal["isolated", "initial", "medial", "final"] = "isolated"


class Status(StrEnum):
    """How a written word stands to the prompt."""

    OK = "ok"
    TYPO = "typo"  # written in the token's place, but not as the token is spelled
    EXTRA = "extra"  # written, with no token
    UNCLEAR = "unclear"
    ERASED = "erased"  # crossed out


class Word(Placed, kw_only=True):
    """A written word. A token that no word names was skipped."""

    id: str
    token: str | None = None
    written: str | None = None  # only where a person has read something other than the token's text
    status: Status = Status.OK
    confidence: float = 1.0  # the chance that it has the right ink
    vouched_by: Literal["machine", "person"] = "machine"
    characters: list[Character] = []


class Line(Placed, kw_only=True):
    """A written line, with its words in reading order."""

    id: str
    words: list[Word] = []
    baseline: list[Point] = []  # left to right, whatever the script
    prompt_line: int | None = None  # the index of the prompt line that most of its words are from
    attributes: dict[str, bool] = {}


class Region(Placed, kw_only=True):
    """An area of writing, with its lines in reading order."""

    id: str
    kind: str = "text"  # or "stray": page numbers and blots, which are kept but are no part of the text
    lines: list[Line] = []


class FindingKind(StrEnum):
    BLANK = "blank"  # no writing at all
    WRONG_PROMPT = "wrong_prompt"  # the writing is not this prompt
    SKIPPED_LINE = "skipped_line"
    WRAPPED_LINE = "wrapped_line"  # a prompt line runs over more than one written line
    ADDED_LINE = "added_line"


class Finding(Struct, frozen=True, omit_defaults=True):
    """Something about the page or a whole line that a reviewer should know."""

    kind: FindingKind
    prompt_line: int | None = None
    line: str | None = None


class Page(Struct, kw_only=True, omit_defaults=True):
    frame: Frame
    direction: Direction
    prompt: Prompt | None = None
    regions: list[Region] = []
    findings: list[Finding] = []

    @property
    def lines(self) -> list[Line]:
        return [line for region in self.regions if region.kind != "stray" for line in region.lines]

    @property
    def words(self) -> Iterator[Word]:
        return (word for line in self.lines for word in line.words)

    @property
    def skipped(self) -> list[Token]:
        """The prompt's tokens that were not written."""
        named = {word.token for word in self.words}
        return [token for token in self.prompt.tokens if token.id not in named] if self.prompt else []
