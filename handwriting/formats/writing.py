"""What the writers of ground truth share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from handwriting.page import Line, Point, Region, Status, Word

DATE = "2000-01-01T00:00:00"  # where a format wants one and none is given: the same page must give the same bytes


@dataclass(frozen=True)
class Document:
    """What a page does not know of itself."""

    id: str
    image: str
    writer: str = "unknown"
    metadata: Mapping[str, str] = field(default_factory=dict)
    writer_traits: Mapping[str, str] = field(default_factory=dict)
    date: str = DATE


def pairs(points: Sequence[Point]) -> str:
    return " ".join([f"{x},{y}" for x, y in points])


def bounds(points: Sequence[Point]) -> tuple[int, int, int, int]:
    """Left, top, width and height."""
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)


def baseline_of(line: Line) -> list[Point]:
    """kraken drops a line that has none."""
    left, top, width, height = bounds(line.outline)
    return line.baseline if len(line.baseline) > 1 else [(x, top + 2 * height // 3) for x in (left, left + width)]


def outline_of(region: Region) -> list[Point]:
    left, top, width, height = bounds([point for line in region.lines for point in line.outline] or region.outline)
    return region.outline or [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]


def said_of(word: Word) -> dict[str, str]:
    """Our own attributes, for a format to carry."""
    said = {"confidence": f"{word.confidence:.4f}", "vouched_by": word.vouched_by}
    return said | {
        key: str(own) for key, own in (("status", word.status), ("scratch", word.scratch)) if own not in ("", Status.OK)
    }


def attributes_of(line: Line) -> dict[str, str]:
    return {name: "yes" if value else "no" for name, value in line.attributes.items()}
