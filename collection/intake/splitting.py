"""From an uploaded file to one original and one capture for each page. A zip's files join its upload."""

import tempfile
from shutil import copyfileobj
from typing import BinaryIO, cast

import msgspec
from django.conf import settings
from django.core.files import File
from django.db import transaction
from django.db.models import Sum

from collection.core.audit import move
from collection.core.files import forget, store
from collection.core.jobs import enqueue
from collection.core.models import StoredFile
from collection.intake.models import CaptureState, FileState, Medium, UploadedFile
from collection.intake.services import add_file, stored_file
from handwriting.archives import members, unzipping
from handwriting.errors import InputError, Message
from handwriting.ink.files import InkFormat
from handwriting.scans.bundle import Bundle

MOST_UNPACKED = 4 * settings.MAX_UPLOAD_BYTES  # from all of an upload's zips: bare TIFFs pack to a quarter


def split(file: UploadedFile) -> None:
    stored, count, whole = cast(StoredFile, file.stored), 1, True
    with stored.open() as opened:
        if stored.suffix == ".zip":
            count, whole = 0, _unzip(file, cast(BinaryIO, opened))
        elif stored.suffix in tuple(InkFormat):
            _add_page(file, 1, original=stored, medium=Medium.INK)
        else:
            bundle = Bundle(cast(BinaryIO, opened))
            bundle.check()
            count = len(bundle)
            for number in sorted(set(range(1, count + 1)) - set(file.captures.values_list("number", flat=True))):
                try:
                    original = stored if count == 1 else store(bundle.page(number - 1), bundle.format.suffix)
                    _add_page(file, number, original=original)
                except InputError as error:
                    _add_page(file, number, state=CaptureState.UNREADABLE, reason=msgspec.to_builtins(error.message))
    with transaction.atomic():
        file = UploadedFile.objects.all().locked(file.pk)
        if file.state != FileState.SPLIT:
            safe = whole and not file.captures.filter(original=None).exists()
            file.page_count, file.reason, file.stored = count, None, None if safe else stored
            move(None, file, "split", pages=count)
    forget([stored.pk])


@transaction.atomic
def refuse(file_id: int, reason: Message) -> None:
    file = UploadedFile.objects.all().locked(file_id)
    if file.state != FileState.SPLIT:
        file.reason = msgspec.to_builtins(reason)
        move(None, file, "refused")


@transaction.atomic
def _add_page(file: UploadedFile, number: int, **values: object) -> None:
    capture, new = file.captures.get_or_create(number=number, defaults={"site_id": file.site_id, **values})
    if new and capture.original:
        enqueue("intake.match", capture)


def _unzip(file: UploadedFile, opened: BinaryIO) -> bool:
    """Whether every file came out whole. `page_count` counts those that are done, so that it can go on from there."""
    inner = file.upload.files.filter(depth__gt=0).aggregate(size=Sum("size"))["size"] or 0
    archive, entries = members(opened, MOST_UNPACKED - inner * (not file.page_count), file.depth)
    whole = not file.page_count
    for done, (name, entry) in list(enumerate(entries))[file.page_count :]:
        name = f"{file.name}/{name}"
        try:
            with tempfile.TemporaryFile() as copy, unzipping():
                copyfileobj(archive.open(entry), copy)
                copy.flush()
                row = stored_file(File(copy, name), file.depth + 1, entry.file_size)
        except InputError as error:
            row = UploadedFile(name=name[-255:], state=FileState.REFUSED, reason=msgspec.to_builtins(error.message))
            whole = False
        with transaction.atomic():
            if UploadedFile.objects.filter(pk=file.pk, page_count=done).update(page_count=done + 1):
                add_file(file.upload, row)
    return whole
