"""A release's own files: its lists, its licence, its statistics and its data sheet. All are in English."""

import json
from collections.abc import Iterator
from typing import Any, cast

from django.template.loader import render_to_string
from django.utils import translation

from annotation.releases.models import DATA_SHEET, Format, Release, ReleaseState
from annotation.releases.statistics import statistics
from collection.campaigns.models import Kind, Sentence
from collection.scribes.models import Use
from handwriting.formats.madcat import SCHEMA

SPLITS = {"train": "train", "dev": "dev", "eval": "test"}  # Kaldi's names
_LETTERS = {"pen": "I", "pencil": "P", "unlined": "U", "lined": "L", "careful": "C", "normal": "N", "fast": "F"}


def common_files(release: Release, baselines: dict[str, Any] | None) -> dict[str, bytes]:
    """Those of every format."""
    pages, facts = cast(Any, release.pages.order_by("name")), release.facts
    source = Sentence.objects.filter(
        document__campaign=release.campaign, document__kind=Kind.TEXT, document__created__lte=release.created
    )
    figures = statistics(
        pages.values_list("metadata", "summary").iterator(),
        facts["writers"],
        source.order_by().values_list("text", flat=True).iterator(),
    )
    figures |= {"audit": facts["audit"], "baselines": baselines}
    changes = list(_changes(release))
    with translation.override("en"):
        use = Use(release.use).label.lower()
        licence = facts["licence"] or f"All rights reserved. The scribes consented to this use only: {use}."
        context = {"release": release, "use": use, "licence": licence, "changes": changes, **facts | figures}
        sheet = render_to_string(
            "releases/datasheet.html", context | {"licence": licence, "table": _turned(figures["partitions"])}
        )
    traits = sorted(next(iter(facts["writers"].values()), ()))
    texts = {
        "LICENCE.txt": licence.strip() + "\n",
        DATA_SHEET: sheet,
        "docs/statistics.json": json.dumps(figures, ensure_ascii=False, indent=1, sort_keys=True),
        "docs/changes.tsv": _table(("page", "change"), *changes),
        "docs/writers.tsv": _table(
            ("writer", *traits), *((writer, *map(own.get, traits)) for writer, own in sorted(facts["writers"].items()))
        ),
        "docs/writing_conditions.tab": _table(
            *(
                (name, own["writer"], own["partition"], _code(own))
                for name, own in pages.values_list("name", "metadata")
            )
        ),
    }
    return {path: text.encode() for path, text in texts.items()}


def own_files(release: Release, format_: str) -> dict[str, bytes]:
    """Kaldi's recipe needs a list for each split, even an empty one."""
    if format_ != Format.MADCAT:
        return {}
    rows: dict[str, list[str]] = {split: [] for split in SPLITS}
    for name, partition, sentences in release.pages.order_by("name").values_list(
        "name", "metadata__partition", "summary__sentences"
    ):
        rows[partition] += [f"{name}.madcat.xml {sentence}\n" for sentence in sentences]
    lists = {f"docs/madcat.{SPLITS[partition]}.raw.lineid": "".join(own).encode() for partition, own in rows.items()}
    return lists | {"docs/madcat.xsd": SCHEMA.read_bytes()}


def _changes(release: Release) -> Iterator[tuple[str, str]]:
    """Against the release that it replaces, or else the delivery before it."""
    earlier = release.campaign.releases.filter(number__lt=release.number).exclude(state=ReleaseState.FAILED)
    before = release.replaces or earlier.filter(use=release.use).order_by("delivery", "number").last()
    old, new = (dict(own.pages.values_list("name", "key")) if own else {} for own in (before, release))
    for name in sorted(old.keys() | new.keys()):
        if old.get(name) != new.get(name):
            yield name, "added" if name not in old else "changed" if name in new else "withdrawn"


def _code(metadata: dict[str, str]) -> str:
    return "".join(_LETTERS[metadata[name]] for name in ("implement", "paper", "speed"))


def _table(*rows: tuple[Any, ...]) -> str:
    return "".join("\t".join(row) + "\n" for row in rows)


def _turned(columns: dict[str, dict[str, float]]) -> list[tuple[str, list[str]]]:
    return [(name, [f"{own[name]:,}" for own in columns.values()]) for name in columns["all"]]
