"""Storing files by their content, and sending them."""

import hashlib
import zlib
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Exists, ManyToOneRel, OuterRef, ProtectedError, QuerySet
from django.http import FileResponse, Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.utils import timezone
from django.utils.cache import get_conditional_response

from collection.core.models import StoredFile

UNCLAIMED = timedelta(hours=1)  # a file is stored before the row that names it, but not this long before


def store(content: File | bytes, suffix: str) -> StoredFile:
    """The file is written before its row, so call this outside a transaction."""
    file = ContentFile(content) if isinstance(content, bytes) else content
    digest, crc = digests_of(file)
    stored = StoredFile.objects.filter(sha256=digest).first()
    stored = stored or StoredFile(sha256=digest, size=file.size, crc=crc, suffix=suffix)
    if not default_storage.exists(stored.path):
        default_storage.save(stored.path, file)
    if stored.pk and StoredFile.objects.filter(pk=stored.pk).update(touched=timezone.now()):
        return stored
    return StoredFile.objects.get_or_create(
        sha256=stored.sha256, defaults={"size": stored.size, "crc": crc, "suffix": suffix}
    )[0]


def digests_of(file: File) -> tuple[str, int]:
    """SHA-256 and CRC-32."""
    digest, crc = hashlib.sha256(), 0
    for chunk in file.chunks(1 << 20):
        digest.update(chunk)
        crc = zlib.crc32(chunk, crc)
    return digest.hexdigest(), crc


def send(request: HttpRequest, stored: StoredFile | None, name: str, *, download: bool = False) -> HttpResponseBase:
    """The caller has checked that the user may see it. A browser asks again each time, and is told if it has it."""
    if stored is None:
        raise Http404
    tag = f'"{stored.sha256}"'
    response = get_conditional_response(request, tag) or FileResponse(
        stored.open(), as_attachment=download, filename=name
    )
    response["ETag"], response["Cache-Control"] = tag, "private, no-cache"
    return response


def content_of(stored: StoredFile) -> bytes:
    with stored.open() as file:
        return bytes(file.read())


def unnamed_files() -> QuerySet[StoredFile]:
    """Those that a job left behind, or that another has replaced."""
    rows = StoredFile.objects.filter(touched__lt=timezone.now() - UNCLAIMED)
    for link in StoredFile._meta.get_fields(include_hidden=True):
        if isinstance(link, ManyToOneRel):
            rows = rows.exclude(Exists(link.field.model._base_manager.filter(**{link.field.name: OuterRef("pk")})))
    return rows


def forget(stored: Iterable[int | None]) -> None:
    """Delete those of these files that no row names any more. Call it after the transaction that let them go."""
    for unused in StoredFile.objects.filter(pk__in=set(filter(None, stored))):
        with suppress(ProtectedError), transaction.atomic():
            path = unused.path
            unused.delete()
            default_storage.delete(path)
