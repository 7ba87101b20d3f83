"""One page's files in each format, and what the statistics need of it. docs/releases.md describes the layout."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, cast, get_args

import msgspec

from annotation.releases.models import Format, ReleasePage
from annotation.truth.models import Version
from collection.core.files import content_of
from collection.core.models import StoredFile
from collection.intake import images
from collection.intake.models import Medium
from handwriting.errors import InputError
from handwriting.formats import crops
from handwriting.formats.inkml import inkml_bytes, labels_of
from handwriting.formats.truth import WRITERS
from handwriting.formats.writing import Document
from handwriting.ink.files import read_ink
from handwriting.ink.unipen import unipen_bytes
from handwriting.page import Attribute, Page, Status
from handwriting.scans.register import straighten
from handwriting.scans.resample import Grey
from handwriting.text.reading import folded

FOLDERS = {"train": "train", "dev": "validation", "eval": "test"}  # the names that Hugging Face knows
_CROPS: dict[str, Callable[[Page, Grey], Iterator[crops.Crop]]] = {
    Format.LINES: crops.line_crops,
    Format.KRAKEN: crops.line_crops,
    Format.WORDS: crops.word_crops,
    Format.CHARACTERS: crops.character_crops,
}
_OF_WRITER = ("writer", "exposure")


class Made(NamedTuple):
    path: str
    content: bytes | StoredFile


class PageFiles:
    def __init__(self, frozen: ReleasePage) -> None:
        self.frozen, self.version = frozen, cast(Version, frozen.version)
        self.capture, self.page = self.version.capture, self.version.page.without(frozen.elsewhere)
        if self.capture.registration != frozen.registration:
            self.capture.registration, self.capture.image = frozen.registration, None

    def check(self, name: str) -> None:
        """`name` is the scribe's own."""
        page, frame = self.page, self.page.frame
        corners = [
            corner
            for line in page.lines
            for own in (line, *line.words)
            for corner in (min(own.outline), max(own.outline))
        ]
        heights = [y for line in page.lines for _, y in line.outline]
        if (
            any(not 0 <= x <= frame.width for x, _ in corners)
            or not 0 <= min(heights, default=0) <= max(heights, default=0) <= frame.height
        ):
            raise InputError("%(page)s has an outline outside its image.", page=self.frozen.name)
        typed = {token.id for token in page.prompt.tokens if token.typed} if page.prompt else set()
        if len(name.split()) > 1 and any(word.written or word.token in typed for word in page.words):
            asked = " ".join(token.text for token in (page.prompt.tokens if page.prompt else ()) if not token.typed)
            if folded(name) in folded(" ".join(page.texts.values())) and folded(name) not in folded(asked):
                raise InputError(
                    "The scribe's name is written on %(page)s. Reopen the page and reject it.", page=self.frozen.name
                )

    def files(self, format_: str) -> Iterator[Made]:
        name, metadata, page = self.frozen.name, self.frozen.metadata, self.page
        split = FOLDERS[metadata["partition"]]
        if format_ in WRITERS:
            yield Made(f"data/images/{name}.tif", images.full_image(self.capture))
            yield Made(
                f"data/{format_}/{name}.{format_.removesuffix('2013')}.xml",
                WRITERS[format_](page, self._document(format_)),
            )
        elif format_ == Format.KHATT:
            yield from (Made(f"data/{split}/{path}", data) for path, data in crops.khatt_files(page, self._grey, name))
            yield Made(
                f"data/{split}/xml/{name}.madcat.xml", WRITERS[Format.MADCAT](page, self._document(Format.MADCAT))
            )
        elif format_ in _CROPS:
            yield from self._crops(format_, f"data/{split}")
        elif self.capture.medium == Medium.INK:
            ink = read_ink(content_of(cast(StoredFile, self.capture.original)))
            ink.labels = labels_of(page)
            inkml = format_ == Format.INKML
            yield Made(
                f"data/{split}/{name}.{'inkml' if inkml else 'unp'}",
                inkml_bytes(ink, page) if inkml else unipen_bytes(ink, metadata["writer"]),
            )

    def summary(self) -> dict[str, Any]:
        page, texts = self.page, self.page.texts
        words = list(page.words)
        counts = Counter(word.status.value for word in words if word.status is not Status.OK)
        counts.update(
            words=len(words), missing=len(page.skipped), vouched=sum(word.vouched_by == "person" for word in words)
        )
        return {
            "lines": [page.text_of(line, texts) for line in page.lines],
            "sentences": [own.id for own in page.prompt.sentences] if page.prompt else [],
            "counts": dict(counts),
            "attributes": dict(
                Counter(name for line in page.lines for name, value in line.attributes.items() if value)
            ),
        }

    @cached_property
    def _grey(self) -> Grey:
        return straighten(images.scan_of(self.capture).grey, images.registration_of(self.capture))

    def _document(self, format_: str) -> Document:
        name, metadata = self.frozen.name, self.frozen.metadata
        image = f"{name}.tif" if format_ in (Format.MADCAT, Format.GEDI) else f"../images/{name}.tif"
        own = {key: metadata[key] for key in sorted(metadata) if key not in _OF_WRITER}
        return Document(
            name,
            image,
            metadata["writer"],
            own,
            {"partition": metadata["exposure"]},
            f"{self.version.created:%Y-%m-%dT%H:%M:%SZ}",
        )

    def _crops(self, format_: str, folder: str) -> Iterator[Made]:
        """Each page has a folder and a table of its own, so that a page that is unchanged is left as it is."""
        name, rows = self.frozen.name, []
        for crop in _CROPS[format_](self.page, self._grey):
            yield Made(f"{folder}/{name}/{name}_{crop.name}.png", crop.png)
            if format_ == Format.KRAKEN:
                yield Made(f"{folder}/{name}/{name}_{crop.name}.gt.txt", crop.text.encode())
            more = dict.fromkeys(get_args(Attribute)) | crop.more if format_ == Format.LINES else crop.more
            row = {
                "file_name": f"{name}_{crop.name}.png",
                "text": crop.text,
                "page": name,
                "writer": self.frozen.metadata["writer"],
            }
            rows.append(row | {key: bool(own) if format_ == Format.LINES else own for key, own in more.items()})
        if rows and format_ != Format.KRAKEN:
            yield Made(f"{folder}/{name}/metadata.jsonl", msgspec.json.Encoder().encode_lines(rows))
