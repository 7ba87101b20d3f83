"""What a person can do to a page. Coordinates are in its frame. In JSON, `op` is the class's name in snake case."""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

from handwriting.page import Attribute, Line, Prompt, Scratch, Status
from handwriting.text.joining import Position

Coordinate = Annotated[int, Meta(ge=-100_000, le=100_000)]
Place = tuple[Coordinate, Coordinate]
Outline = Annotated[list[Place], Meta(min_length=3, max_length=5000)]
Text = Annotated[str, Meta(max_length=5000)]
RegionKind = Literal["text", "shared", "free", "cell", "label", "margin", "stray"]


class _Operation(
    Struct, tag_field="op", tag=lambda name: re.sub("(?<=.)(?=[A-Z])", "_", name).lower(), forbid_unknown_fields=True
):
    pass


class Confirm(_Operation):
    """These words have the right ink and text."""

    words: list[str]


class Describe(_Operation):
    """What is left out stays. An empty `written` goes back to the prompt's text, and an empty `token` is none."""

    word: str
    status: Status | None = None
    written: Text | None = None
    token: str | None = None
    scratch: Scratch | None = None


class MoveBoundary(_Operation):
    """The word starts at `x`. The rest of its line is aligned again."""

    word: str
    x: Coordinate


class Pin(_Operation):
    """The ink inside the outline is this word's, or this skipped token's. The rest of its line is aligned again."""

    word: str
    outline: Outline


class Realign(_Operation):
    line: str


class Give(_Operation):
    """The piece of ink or stroke at a point, or all inside an outline, goes to a word; by default, the neighbour."""

    point: Place | None = None
    outline: Outline | None = None
    word: str = ""


class SplitWord(_Operation):
    word: str
    x: Coordinate


class MergeWords(_Operation):
    word: str
    other: str


class AddWord(_Operation):
    outline: Outline
    token: str = ""


class AddLine(_Operation):
    outline: Outline


class SplitLine(_Operation):
    """Before this word."""

    word: str


class MergeLines(_Operation):
    line: str
    other: str


class Reshape(_Operation):
    """A word, a line or a region gets this outline, and the ink inside it."""

    id: str
    outline: Outline


class Delete(_Operation):
    """A word or a line. A region's lines go to the text."""

    id: str


class Move(_Operation):
    """A word, a line or a region goes `by` places later in the reading order."""

    id: str
    by: Annotated[int, Meta(ge=-1000, le=1000)]


class AddRegion(_Operation):
    """It takes the lines that lie in it."""

    outline: Outline
    kind: RegionKind


class SetKind(_Operation):
    region: str
    kind: RegionKind


class TypeText(_Operation):
    """The text of a line or a whole region that has no prompt, which is then aligned."""

    id: str
    text: Text


class CutCharacters(_Operation):
    """At these x, or with none, where the machine proposes."""

    word: str
    cuts: Annotated[list[Coordinate], Meta(max_length=200)] | None = None


class DescribeCharacter(_Operation):
    word: str
    index: Annotated[int, Meta(ge=0)]
    text: Annotated[str, Meta(max_length=20)] = ""
    position: Position | None = None


class SetAttribute(_Operation):
    line: str
    name: Attribute
    value: bool


class CutStroke(_Operation):
    """What lies on the far side of the point, along its stroke, goes to the neighbouring word."""

    point: Place


class RegionPlan(Struct, omit_defaults=True):
    id: str
    kind: str
    lines: list[str]
    outline: list[Place] = []


class Patch(_Operation, omit_defaults=True):
    """The regions with the ids of their lines, the lines that differ, and the prompt if it does. Undo sends one."""

    regions: list[RegionPlan]
    lines: list[Line] = []
    prompt: Prompt | None = None


Operation = (
    Confirm | Describe | MoveBoundary | Pin | Realign | Give | SplitWord | MergeWords | AddWord | AddLine | SplitLine
    | MergeLines | Reshape | Delete | Move | AddRegion | SetKind | TypeText | CutCharacters | SetAttribute | CutStroke
    | DescribeCharacter | Patch
)  # fmt: skip
