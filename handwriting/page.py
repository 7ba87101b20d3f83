"""The one page type. The segmenter makes it, people correct it, and every format reads or writes it.

Text is in logical order. Coordinates have their origin at the top left, with y down. A page is stored as JSON, so a
new field needs a default.
"""

from collections.abc import Collection, Iterator
from enum import StrEnum
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

Direction = Literal["rtl", "ltr"]
Point = tuple[int, int]
Scratch = Literal["", "in", "above", "below"]  # where something is crossed out: in the word, or beside its line
Attribute = Literal["overlap", "poor_legibility", "other_script", "ruled", "short", "skew", "slant"]

DOUBTFUL = 0.8  # a word of lower confidence is worth a person's look


class Token(Struct, frozen=True, omit_defaults=True):
    """A prompt word: what lies between spaces, with its punctuation. `text + after`, in order, rebuilds the source."""

    id: str
    text: str
    after: str = " "
    typed: bool = False  # a person read it off the page: it is free writing, and was not asked for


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
    flowing: bool = False  # each line is a paragraph, which the scribe breaks where they like

    @property
    def tokens(self) -> list[Token]:
        return [token for line in self.lines for token in line]

    @property
    def ids(self) -> set[str]:
        return {token.id for token in self.tokens} | {sentence.id for sentence in self.sentences}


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
    scratch: Scratch = ""
    confidence: float = 1.0  # the chance that it has the right ink
    vouched_by: Literal["machine", "person"] = "machine"
    characters: list[Character] = []

    @property
    def doubtful(self) -> bool:
        """Whether it is worth a person's look, and has had none."""
        return self.vouched_by == "machine" and (self.confidence < DOUBTFUL or self.status is not Status.OK)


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
    kind: str = "text"  # or shared, free, cell, label, margin; or stray, for page numbers and blots, which are no text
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
    def texts(self) -> dict[str, str]:
        """What each word reads as, by its id: what a person read, or else its token. Empty if that is not known."""
        tokens: dict[str | None, str] = {token.id: token.text for token in self.prompt.tokens} if self.prompt else {}
        words = (word for region in self.regions for line in region.lines for word in line.words)
        return {word.id: tokens.get(word.token, "") if word.written is None else word.written for word in words}

    def text_of(self, line: Line, texts: dict[str, str] | None = None) -> str:
        """Without what was crossed out. Pass `texts` to save finding them again."""
        texts = texts or self.texts
        return " ".join(texts[word.id] for word in line.words if texts[word.id] and word.status is not Status.ERASED)

    def without(self, tokens: Collection[str | None]) -> Page:
        """With these tokens taken out of its prompt."""
        if self.prompt is None:
            return self
        lines = [kept for line in self.prompt.lines if (kept := [token for token in line if token.id not in tokens])]
        sentences = [
            replace(own, tokens=[name for name in own.tokens if name not in tokens]) for own in self.prompt.sentences
        ]
        return replace(
            self, prompt=replace(self.prompt, lines=lines, sentences=[own for own in sentences if own.tokens])
        )

    @property
    def skipped(self) -> list[Token]:
        """The prompt's tokens that were not written."""
        named = {word.token for word in self.words}
        return [token for token in self.prompt.tokens if token.id not in named] if self.prompt else []
