"""Files that arrive in pieces. A piece is synced to disk before it is acknowledged."""

import os
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.db import transaction
from django.utils import timezone

from collection.core.models import User
from collection.intake.models import Transfer, Upload
from collection.intake.services import add_file, open_upload, stored_file
from handwriting.text.reading import clean_text

KEPT = timedelta(days=14)  # for one that is never finished


def begin(user: User, *, name: str, length: int, fingerprint: str, upload: Upload | None) -> Transfer:
    """An unfinished one with the same fingerprint goes on, so a client need remember nothing."""
    for stale in Transfer.objects.filter(file=None, created__lt=timezone.now() - KEPT):
        abandon(stale)
    values = {"name": clean_text(name)[-255:], "length": length, "fingerprint": clean_text(fingerprint)[:200]}
    known = Transfer.objects.filter(upload__uploader=user, file=None, **values).first() if fingerprint else None
    if known and upload:
        known.upload = upload
        known.save()
    return known or Transfer.objects.create(upload=upload or open_upload(user), **values)


def offset(transfer: Transfer) -> int:
    """How many bytes have come. One that has all of them is handed on, in case that was cut off."""
    if transfer.file_id:
        return transfer.length
    path = _path(transfer)
    path.parent.mkdir(exist_ok=True)
    path.touch()
    size = path.stat().st_size
    if size >= transfer.length:
        _finish(transfer)
    return size


def append(transfer: Transfer, at: int, pieces: Iterable[bytes]) -> int:
    """Written at its own place, so that a piece that is sent twice at once does no harm."""
    with _path(transfer).open("r+b") as file:
        file.seek(at)
        file.writelines(pieces)
        file.flush()
        os.fsync(file.fileno())
    return offset(transfer)


def abandon(transfer: Transfer) -> None:
    _path(transfer).unlink(missing_ok=True)
    transfer.delete()


def _finish(transfer: Transfer) -> None:
    with _path(transfer).open("rb") as file:
        row = stored_file(File(file, transfer.name or "-"), size=transfer.length)
    with transaction.atomic():
        if Transfer.objects.select_for_update().get(pk=transfer.pk).file_id is None:
            add_file(transfer.upload, row)
            transfer.file = row
            transfer.save()
    _path(transfer).unlink(missing_ok=True)


def _path(transfer: Transfer) -> Path:
    """With the time, since a restored database may give an id out again."""
    return Path(settings.DATA) / "arriving" / f"{transfer.pk}-{transfer.created.timestamp():.0f}"
