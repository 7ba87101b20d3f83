"""Starting and confirming an import of texts. The reading and the saving are in `tasks`."""

from collections.abc import Sequence
from typing import Any

from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext as _

from collection.campaigns.models import Campaign, ImportFile, TextImport
from collection.core.access import require
from collection.core.audit import move, record
from collection.core.errors import Refused
from collection.core.files import store
from collection.core.jobs import enqueue
from collection.core.models import User
from handwriting.text.reading import clean_text
from handwriting.text.sources import MAX_BYTES


def start_import(
    user: User,
    campaign: Campaign,
    *,
    files: Sequence[File] = (),
    folder: Sequence[File] = (),
    translations: File | None = None,
    document_ids: File | None = None,
    **options: Any,
) -> TextImport:
    require(user)
    given = [("files", file) for file in (*files, *folder)]
    if not given:
        raise Refused(_("Choose at least one file."), "files")
    given += [(role, file) for role, file in (("translations", translations), ("document_ids", document_ids)) if file]
    if sum(file.size for _role, file in given) > MAX_BYTES:
        raise Refused(_("This is more than %(limit)s MB. Import it in parts.") % {"limit": MAX_BYTES // 10**6}, "files")
    rows = [
        ImportFile(role=role, name=clean_text(file.name or "")[-255:], stored=store(file, ".bin"))
        for role, file in given
    ]
    with transaction.atomic():
        batch = TextImport.objects.create(campaign=campaign, options=options)
        for row in rows:
            row.batch = batch
        ImportFile.objects.bulk_create(rows)
        record(user, "textimport.started", batch, files=len(rows))
        enqueue("campaigns.read", batch)
    return batch


@transaction.atomic
def confirm_import(user: User, batch: TextImport) -> TextImport:
    require(user)
    batch = TextImport.objects.all().locked_for(user, batch)
    if batch.preview and not batch.preview["documents"]:
        raise Refused(_("There is nothing to save."))
    move(user, batch, "confirmed")
    enqueue("campaigns.save", batch)
    return batch
