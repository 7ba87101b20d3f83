"""A campaign's documents: adding one, breaking it into prompt pages, and changing it until it is printed."""

import hashlib
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import msgspec
from django.core.files import File
from django.db import transaction
from django.db.models import Max, ProtectedError
from django.utils.translation import gettext as _

from collection.campaigns.models import Campaign, Document, Dropped, Kind, Partition, PromptPage, Sentence
from collection.campaigns.presets import standing_text
from collection.campaigns.sifting import sifted
from collection.core.access import require
from collection.core.audit import record
from collection.core.errors import Refused, translated
from collection.core.files import store
from collection.core.models import User
from handwriting.errors import InputError
from handwriting.forms.designs import GRID
from handwriting.page import Prompt
from handwriting.text.coverage import arabic_shapes, covering_paragraph
from handwriting.text.fonts import missing_characters
from handwriting.text.prompts import SourceSentence, paginate, prompt_from_text, split_sentences
from handwriting.text.reading import MAX_BYTES, clean_text, read_text

LONGEST: dict[str, int] = {Kind.SHARED: 700, Kind.TASK: 300, Kind.PERSONAL: 600}  # characters that the form holds
MOST_DETAILS = 12  # rows on the page of personal details


def add_document(
    user: User,
    campaign: Campaign,
    *,
    file: File | None = None,
    text: str = "",
    title: str = "",
    kind: str = Kind.TEXT,
    **details: str,
) -> Document:
    """Turn a text, uploaded or typed, into numbered prompt pages. `details` are a document's, such as `partition`."""
    require(user)
    text = text if text or file else standing_text(kind, campaign.language)
    if (file is None) == (not text):
        raise Refused(_("Give either a file or the text itself."), "file")
    data = text.encode() if file is None else file.read(MAX_BYTES + 1)
    name = "" if file is None else PurePath(file.name or "").name
    text = _printable_text(data, name)
    if len(text) > LONGEST.get(kind, len(text)) or (kind == Kind.PERSONAL and text.count("\n") > MOST_DETAILS):
        raise Refused(_("This is too long for its form. Shorten it."), "text")
    title = clean_text(title or name or " ".join(text.split()[:5]))[:255]
    document = Document(campaign=campaign, title=title, kind=kind, original=store(data, ".txt"), **details)
    sentences = [SourceSentence(sentence) for sentence in split_sentences(text)]
    with transaction.atomic():
        document.campaign = Campaign.objects.all().locked_for(user, campaign)
        plain = [Sentence(position=position, text=own.text) for position, own in enumerate(sentences)]
        save_document(user, document, sifted(campaign, [sentences])[0] if kind == Kind.TEXT else plain)
    return document


def save_document(
    user: User | None, document: Document, sentences: Sequence[Sentence], prompts: Sequence[Prompt] = ()
) -> int:
    """The number of its pages. The caller holds the campaign's lock."""
    documents = document.campaign.documents
    document.fingerprint = fingerprint_of(document.kind, sentences)
    if same := documents.filter(fingerprint=document.fingerprint).first():
        raise Refused(_("This text is already in the campaign, as %(document)s.") % {"document": same}, "file")
    if all(sentence.dropped for sentence in sentences):
        raise Refused(_("Every sentence of this text is already in the campaign."), "file")
    document.number = (documents.aggregate(last=Max("number"))["last"] or 0) + 1
    document.clean_fields(exclude=["original", "batch", "campaign"])
    document.save()
    for sentence in sentences:
        sentence.document = document
    Sentence.objects.bulk_create(sentences, batch_size=500)
    prompts = prompts or prompts_of(document, sentences)
    PromptPage.objects.bulk_create((_page(document, *own) for own in enumerate(prompts, 1)), batch_size=200)
    record(user, "document.added", document, pages=len(prompts), partition=document.partition)
    return len(prompts)


def fingerprint_of(kind: str, sentences: Sequence[Sentence]) -> str:
    words = " ".join(sentence.text for sentence in sentences).split()
    return hashlib.sha256(" ".join([kind] * (kind != Kind.TEXT) + words).encode()).hexdigest()


def build_paragraph(user: User, campaign: Campaign) -> Document:
    """A fixed paragraph, from clauses of the campaign's own text, that shows every letter shape."""
    require(user)
    rows = Sentence.objects.filter(document__campaign=campaign, document__kind=Kind.TEXT, dropped="")
    texts = list(rows.filter(document__partition=Partition.TRAIN).values_list("text", flat=True)[:20_000])
    if not texts:
        raise Refused(_("Add some text first. The paragraph is made from it."))
    spare = standing_text(Kind.SHARED, campaign.language)
    paragraph = covering_paragraph([*texts, spare], arabic_shapes() if spare else ())
    return add_document(
        user, campaign, text=paragraph if len(paragraph) <= LONGEST[Kind.SHARED] else "", kind=Kind.SHARED
    )


@transaction.atomic
def change_document(user: User, document: Document, **values: Any) -> Document:
    require(user)
    document = _locked(user, document)
    moved = values.get("partition", document.partition) != document.partition
    if moved and document.pages.filter(assignments__isnull=False).exists():
        raise Refused(_("This is fixed once a page of the text is in a kit."), "partition")
    for name, value in values.items():
        setattr(document, name, clean_text(value))
    document.clean_fields(exclude=["original", "batch"])
    document.save()
    if moved:
        repaginate(document)
    record(user, "document.changed", document, partition=document.partition)
    return document


@transaction.atomic
def change_sentence(
    user: User, sentence: Sentence, *, position: int | None = None, dropped: bool | None = None
) -> Sentence:
    """Move it to `position`, counted from 0, or drop it or bring it back."""
    require(user)
    document = _locked(user, sentence.document)
    if document.frozen:
        raise Refused(_("This text has been printed, so it can no longer change."))
    rows = list(document.sentences.all())
    sentence = rows[rows.index(sentence)]
    if dropped is not None and sentence.dropped not in ("", Dropped.BY_HAND):
        raise Refused(sentence.get_dropped_display())
    if dropped is not None:
        sentence.dropped = Dropped.BY_HAND if dropped else ""
        sentence.save()
    if all(row.dropped for row in rows):
        raise Refused(_("This is the last sentence. Remove the text instead."))
    if position is not None:
        rows.insert(max(position, 0), rows.pop(rows.index(sentence)))
        moved = [(row, place) for place, row in enumerate(rows) if row.position != place]
        for row, place in moved:
            row.position = place
        Sentence.objects.bulk_update([row for row, _place in moved], ["position"], batch_size=300)
    repaginate(document)
    record(user, "document.rearranged", document, sentence=sentence.pk)
    return sentence


@transaction.atomic
def remove_document(user: User, document: Document) -> None:
    require(user)
    document = _locked(user, document)
    record(user, "document.removed", document)
    try:
        document.delete()
    except ProtectedError as error:
        raise Refused(_("Pages of this text are in a kit, so it cannot be removed.")) from error


def freeze(documents: Sequence[int]) -> None:
    """Before their pages are read for a scribe. It waits for a change that is under way."""
    unfrozen = Document.objects.filter(pk__in=documents, frozen=False)
    if unfrozen.exists():
        unfrozen.update(frozen=True)


def repaginate(document: Document) -> None:
    """Pages keep their rows, since some may be in a kit that is not yet printed."""
    if Document.objects.all().locked(document.pk).frozen:
        return
    pages = [_page(document, *own) for own in enumerate(prompts_of(document, list(document.sentences.all())), 1)]
    try:
        document.pages.filter(number__gt=len(pages)).delete()
    except ProtectedError as error:
        message = _("%(document)s would lose a page that is in a kit. Print that kit first, or leave it as it is.")
        raise Refused(message % {"document": document}) from error
    fields = ["content", "line_count", "token_count"]
    PromptPage.objects.bulk_create(
        pages, 200, update_conflicts=True, update_fields=fields, unique_fields=["document", "number"]
    )


def prompts_of(document: Document, sentences: Sequence[Sentence]) -> list[Prompt]:
    campaign = document.campaign
    kept = [SourceSentence(sentence.text, sentence.translation) for sentence in sentences if not sentence.dropped]
    if document.kind in LONGEST:
        return [prompt_from_text("".join(sentence.text for sentence in kept), campaign.language)]
    if document.kind == Kind.GRID:
        cells, (columns, rows) = " ".join(sentence.text for sentence in kept).split(), GRID
        lines = [" ".join(cells[at : at + columns]) for at in range(0, len(cells), columns)]
        return [
            prompt_from_text("\n".join(lines[at : at + rows]), campaign.language) for at in range(0, len(lines), rows)
        ]
    limits = [campaign.tokens_per_page]
    limits += [quota.tokens_per_page for quota in campaign.quotas.all() if quota.partition == document.partition]
    return paginate(
        kept,
        words_per_line=campaign.words_per_line,
        lines_per_page=campaign.lines_per_page,
        tokens_per_page=min(filter(None, limits), default=None),
        language=campaign.language,
    )


def _page(document: Document, number: int, prompt: Prompt) -> PromptPage:
    counts = {"line_count": len(prompt.lines), "token_count": len(prompt.tokens)}
    return PromptPage(document=document, number=number, content=msgspec.to_builtins(prompt), **counts)


def _locked(user: User, document: Document) -> Document:
    campaign = Campaign.objects.all().locked_for(user, document.campaign)
    document = Document.objects.all().locked_for(user, document)
    document.campaign = campaign
    return document


def _printable_text(data: bytes, name: str) -> str:
    try:
        text = read_text(data)
        if missing := missing_characters(text):
            raise InputError(
                "No font here can print these characters, so a scribe could not copy them: %(characters)s. "
                "Remove them from the text.",
                characters=spelled_out(missing[:10]),
            )
    except InputError as error:
        raise Refused(f"{name}: " * bool(name) + translated(error.message), "file") from error
    return text


def spelled_out(characters: Sequence[str]) -> str:
    return ", ".join(f"{character} (U+{ord(character):04X})" for character in characters)
