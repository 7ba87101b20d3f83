"""Workers' part of an import: reading the files into a preview, and saving what was confirmed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any, cast

import msgspec
from django.db import transaction
from django.db.models import Count, prefetch_related_objects

from collection.campaigns.models import Campaign, Document, Dropped, ImportState, Kind, Partition, Sentence, TextImport
from collection.campaigns.sifting import sifted
from collection.campaigns.texts import prompts_of, save_document, spelled_out
from collection.core.audit import move
from collection.core.errors import Refused
from collection.core.files import content_of, store
from collection.core.jobs import job
from collection.core.models import StoredFile
from handwriting.errors import InputError
from handwriting.text.coverage import choose_for_coverage
from handwriting.text.fonts import missing_characters
from handwriting.text.prompts import SourceSentence, line_text
from handwriting.text.reading import clean_text
from handwriting.text.sources import DETAILS, Named, Problem, Source, read_sources

LONG, PART = 200, 50  # sentences: a longer source is cut into documents of so many, which partitions can share out
AT_ONCE = 50  # documents in a transaction
SHOWN = 10


@transaction.atomic
def _fail(batch_id: int) -> None:
    batch = TextImport.objects.all().locked(batch_id)
    if batch.busy:
        move(None, batch, "failed")


@job("campaigns.read", given_up=_fail)
def read(batch_id: int) -> None:
    batch = TextImport.objects.select_related("campaign").get(pk=batch_id)
    if batch.preview is not None:
        return
    sources, problems = _sources(batch)
    rows = sifted(batch.campaign, [source.sentences for source in sources])
    left_out = {reason: [row.text for own in rows for row in own if row.dropped == reason] for reason in Dropped.values}
    preview: dict[str, Any] = {
        "problems": msgspec.to_builtins(problems[:100]),
        "repeated": len(left_out[Dropped.REPEATED]),
        "repeats": [text[:200] for text in left_out[Dropped.REPEATED][:SHOWN]],
        "unprintable": len(left_out[Dropped.UNPRINTABLE]),
        "missing_characters": spelled_out(missing_characters("".join(left_out[Dropped.UNPRINTABLE]))[:30]),
        "coverage": None,
    }
    if batch.options.get("coverage"):
        sources, preview["coverage"] = _for_coverage(batch, sources, rows)
        rows = [
            [Sentence(text=own.text, translation=own.translation) for own in source.sentences] for source in sources
        ]
    useful = [(source, own) for source, own in zip(sources, rows, strict=True) if not all(row.dropped for row in own)]
    parts = [part for source, _ in useful for part in _parts(source)]
    preview |= _summary(batch.campaign, useful) | {"documents": len(parts)}
    stored = store(msgspec.json.encode(parts), ".json")
    with transaction.atomic():
        batch = TextImport.objects.all().locked(batch_id)
        if batch.preview is None:
            batch.preview, batch.sources = preview, stored
            move(None, batch, "previewed")


@job("campaigns.save", given_up=_fail, minutes=60)
def save(batch_id: int) -> None:
    """If it is cut off, it goes on from the document that it had reached."""
    stored = cast(StoredFile, TextImport.objects.get(pk=batch_id).sources)
    sources = msgspec.json.decode(content_of(stored), type=list[Source])
    while True:
        with transaction.atomic():
            batch = TextImport.objects.all().locked(batch_id)
            if batch.state == ImportState.SAVED:
                return
            _save_some(batch, sources[batch.saved_count : batch.saved_count + AT_ONCE])
            if batch.saved_count == len(sources):
                move(None, batch, "saved")


def _save_some(batch: TextImport, sources: Sequence[Source]) -> None:
    campaign = Campaign.objects.all().locked(batch.campaign_id)
    prefetch_related_objects([campaign], "quotas")
    texts = campaign.documents.filter(kind=Kind.TEXT).order_by()
    pages = Counter(dict(texts.values_list("partition").annotate(Count("pages"))))
    for source, rows in zip(sources, sifted(campaign, [source.sentences for source in sources]), strict=True):
        # Test text is filled first, since there is little of it and all that is over goes to training.
        short = (
            quota.partition for quota in reversed(campaign.quotas.all()) if pages[quota.partition] < (quota.pages or 0)
        )
        partition = batch.options.get("partition") or next(short, Partition.TRAIN)
        details = {name: source.details.get(name) or clean_text(batch.options.get(name, "")) for name in DETAILS}
        details = {
            name: value[: cast(Any, Document._meta.get_field(name)).max_length] for name, value in details.items()
        }
        document = Document(
            campaign=campaign, batch=batch, title=source.title[:255] or "-", partition=partition, **details
        )
        with suppress(Refused):  # the campaign has all of it already
            pages[partition] += save_document(None, document, rows)
    batch.saved_count += len(sources)
    batch.save()


def _sources(batch: TextImport) -> tuple[list[Source], list[Problem]]:
    files = [(file.role, Named(file.name, content_of(file.stored))) for file in batch.files.select_related("stored")]
    texts = [file for role, file in files if role == "files"]
    try:
        return read_sources(texts, batch.campaign.language, **{role: file for role, file in files if role != "files"})
    except InputError as error:
        return [], [Problem(texts[0].name, error.message)]


def _for_coverage(batch: TextImport, sources: list[Source], rows: list[list[Sentence]]) -> tuple[list[Source], Any]:
    """What is chosen runs on in one document while its details stay the same, so that pages are full."""
    passages: list[tuple[Source, list[Sentence]]] = []
    for source, own in zip(sources, rows, strict=True):
        runs_on = False
        for row in (row for row in own if not row.dropped):
            if not runs_on:
                passages.append((source, []))
            passages[-1][1].append(row)
            runs_on = bool(batch.options.get("keep_paragraphs")) and "\n" not in row.text[len(row.text.rstrip()) :]
    had = Sentence.objects.filter(document__campaign=batch.campaign, document__kind=Kind.TEXT, dropped="")
    choice = choose_for_coverage(
        [" ".join(row.text for row in own) for _, own in passages],
        target=batch.options["coverage"] / 100,
        floor=batch.options.get("floor") or 1,
        already=had.values_list("text", flat=True).iterator(),
    )
    chosen = []
    for _, group in groupby((passages[index] for index in choice.chosen), key=lambda passage: passage[0].details):
        run = list(group)
        sentences = [SourceSentence(row.text, row.translation) for _, own in run for row in own]
        chosen.append(Source(run[0][0].title, sentences, run[0][0].details))
    return chosen, {name: getattr(choice, name) for name in ("wanted", "covered", "words", "curve")}


def _parts(source: Source) -> Iterator[Source]:
    if len(source.sentences) <= LONG:
        yield source
        return
    for number, at in enumerate(range(0, len(source.sentences), PART), 1):
        yield Source(f"{source.title[:240]} ({number})", source.sentences[at : at + PART], source.details)


def _summary(campaign: Campaign, useful: list[tuple[Source, list[Sentence]]]) -> dict[str, Any]:
    kept = [[row for row in rows if not row.dropped] for _, rows in useful]
    first = prompts_of(Document(campaign=campaign), kept[0][:PART])[:2] if kept else []
    return {
        "sentences": sum(map(len, kept)),
        "words": sum(len(row.text.split()) for rows in kept for row in rows),
        "translated": sum(bool(row.translation) for rows in kept for row in rows),
        "first_documents": [
            {"title": source.title, "sentences": len(rows), "text": rows[0].text[:200], **source.details}
            | {"translation": rows[0].translation[:200]}
            for (source, _), rows in zip(useful[:SHOWN], kept, strict=False)
        ],
        "first_pages": [{"direction": own.direction, "lines": list(map(line_text, own.lines))} for own in first],
    }
