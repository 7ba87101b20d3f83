"""A release's files, laid out as Kaldi's MADCAT recipe expects. docs/releases.md describes them."""

from collections.abc import Iterable, Iterator

from collection.campaigns.models import Partition
from collection.kits.models import Assignment, Implement, Paper, Speed
from handwriting.formats.madcat import Document, madcat_xml
from handwriting.page import Page

SPLITS = {Partition.TRAIN.value: "train", Partition.DEV.value: "dev", Partition.EVAL.value: "test"}
_LETTERS: dict[str, str] = {
    Implement.PEN: "I",
    Implement.PENCIL: "P",
    Paper.UNLINED: "U",
    Paper.LINED: "L",
    Speed.CAREFUL: "C",
    Speed.NORMAL: "N",
    Speed.FAST: "F",
}


def xml_path(assignment: Assignment) -> str:
    return f"data/madcat/{assignment}.madcat.xml"


def image_path(assignment: Assignment) -> str:
    return f"data/images/{assignment}.tif"


def page_xml(assignment: Assignment, page: Page) -> bytes:
    source = assignment.prompt_page.document
    metadata = {
        "source": str(source),
        "source_page": str(assignment.prompt_page.number),
        "partition": source.partition,
        "implement": assignment.implement,
        "paper": assignment.paper,
        "speed": assignment.speed,
    }
    scribe = assignment.scribe
    document = Document(
        str(assignment), f"{assignment}.tif", scribe.subject_id, metadata, {"partition": scribe.exposure}
    )
    return madcat_xml(page, document)


def lists(assignments: Iterable[Assignment]) -> Iterator[tuple[str, bytes]]:
    """The table of writing conditions, and a list for each split, even an empty one."""
    conditions = []
    splits: dict[str, list[str]] = {split: [] for split in SPLITS.values()}
    for assignment in assignments:
        name, partition = str(assignment), assignment.prompt_page.document.partition
        code = _LETTERS[assignment.implement] + _LETTERS[assignment.paper] + _LETTERS[assignment.speed]
        conditions.append(f"{name}\t{assignment.scribe}\t{partition}\t{code}\n")
        sentences = assignment.prompt_page.content["sentences"]
        splits[SPLITS[partition]] += [f"{name}.madcat.xml {sentence['id']}\n" for sentence in sentences]
    yield "docs/writing_conditions.tab", "".join(conditions).encode()
    for split, rows in splits.items():
        yield f"docs/madcat.{split}.raw.lineid", "".join(rows).encode()
