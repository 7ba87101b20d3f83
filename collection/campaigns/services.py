import hashlib
from pathlib import PurePath
from typing import Any

import msgspec
from django.core.files import File
from django.db import transaction
from django.db.models import Max, ProtectedError
from django.utils.translation import gettext as _

from collection.campaigns.models import Campaign, Document, Partition, PromptPage
from collection.core.access import require
from collection.core.audit import record
from collection.core.errors import Refused, translated
from collection.core.files import store
from collection.core.models import User
from handwriting.errors import InputError
from handwriting.text.fonts import missing_characters
from handwriting.text.prompts import SourceSentence, paginate, split_sentences
from handwriting.text.reading import MAX_BYTES, clean_text, read_text


@transaction.atomic
def create_campaign(user: User, **values: Any) -> Campaign:
    require(user)
    campaign = Campaign(**values)
    campaign.full_clean()
    campaign.save()
    record(user, "campaign.created", campaign)
    return campaign


def add_document(
    user: User,
    campaign: Campaign,
    *,
    file: File | None = None,
    text: str = "",
    title: str = "",
    partition: str = Partition.TRAIN,
) -> Document:
    """Turn a text, uploaded or typed, into numbered prompt pages."""
    require(user)
    if (file is None) == (not text):
        raise Refused(_("Give either a file or the text itself."), "file")
    data = text.encode() if file is None else file.read(MAX_BYTES + 1)
    name = "" if file is None else PurePath(file.name or "").name
    text = _printable_text(data, name)
    sentences = [SourceSentence(sentence) for sentence in split_sentences(text)]
    prompts = paginate(
        sentences,
        words_per_line=campaign.words_per_line,
        lines_per_page=campaign.lines_per_page,
        language=campaign.language,
    )
    words = text.split()
    document = Document(
        campaign=campaign,
        title=clean_text(title or name or " ".join(words[:5]))[:255],
        partition=partition,
        original=store(data, ".txt"),
        fingerprint=hashlib.sha256(" ".join(words).encode()).hexdigest(),
    )
    with transaction.atomic():
        Campaign.objects.all().locked_for(user, campaign)
        if same := campaign.documents.filter(fingerprint=document.fingerprint).first():
            raise Refused(_("This text is already in the campaign, as %(document)s.") % {"document": same}, "file")
        document.number = (campaign.documents.aggregate(last=Max("number"))["last"] or 0) + 1
        document.full_clean()
        document.save()
        pages = (
            PromptPage(
                document=document,
                number=number,
                content=msgspec.to_builtins(prompt),
                line_count=len(prompt.lines),
                token_count=len(prompt.tokens),
            )
            for number, prompt in enumerate(prompts, 1)
        )
        PromptPage.objects.bulk_create(pages, batch_size=200)
        record(user, "document.added", document, pages=len(prompts), partition=document.partition)
    return document


@transaction.atomic
def remove_document(user: User, document: Document) -> None:
    require(user)
    Campaign.objects.all().locked_for(user, document.campaign)
    record(user, "document.removed", document)
    try:
        document.delete()
    except ProtectedError as error:
        raise Refused(_("Pages of this text are in a kit, so it cannot be removed.")) from error


def _printable_text(data: bytes, name: str) -> str:
    try:
        text = read_text(data)
        if missing := missing_characters(text):
            raise InputError(
                "No font here can print these characters, so a scribe could not copy them: %(characters)s. "
                "Remove them from the text.",
                characters=", ".join(f"{character} (U+{ord(character):04X})" for character in missing[:10]),
            )
    except InputError as error:
        raise Refused(f"{name}: " * bool(name) + translated(error.message), "file") from error
    return text
