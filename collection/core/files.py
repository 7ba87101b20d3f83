"""Storing files by their content, and sending them."""

import hashlib

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.utils.cache import get_conditional_response

from collection.core.models import StoredFile


def store(content: File | bytes, suffix: str) -> StoredFile:
    """The file is written before its row, so call this outside a transaction."""
    file = ContentFile(content) if isinstance(content, bytes) else content
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    stored = StoredFile.objects.filter(sha256=digest.hexdigest()).first()
    stored = stored or StoredFile(sha256=digest.hexdigest(), size=file.size, suffix=suffix)
    if not default_storage.exists(stored.path):
        default_storage.save(stored.path, file)
    if stored.pk:
        return stored
    return StoredFile.objects.get_or_create(sha256=stored.sha256, defaults={"size": stored.size, "suffix": suffix})[0]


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
