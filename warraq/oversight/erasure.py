"""Erasing a scribe: the one exception to immutable originals, versioned truth and frozen releases."""

import os
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from annotation.releases.services import withdraw
from annotation.review.services import shred_reviews
from annotation.truth.services import shred_truth
from collection.core.access import require
from collection.core.audit import move
from collection.core.errors import Refused
from collection.core.files import forget, unnamed_files
from collection.core.models import Replay, User
from collection.intake.models import Capture
from collection.intake.services import shred
from collection.kits.models import AssignmentState
from collection.pay.models import Spreadsheet
from collection.pay.spreadsheets import drop
from collection.scribes.models import Duplicate, Identity, Scribe
from collection.scribes.services import change_standing
from handwriting.text.reading import plain_digits


def erase(user: User, scribe: Scribe, *, subject_id: str) -> Scribe:
    require(user)
    if plain_digits(subject_id).upper() != scribe.subject_id:
        raise Refused(_("This is not the scribe's subject id."), "subject_id")
    with register().open("a") as file:
        file.write(f"{_mark(scribe)}\n")
        file.flush()
        os.fsync(file.fileno())
    return _erase(user, scribe)


def register() -> Path:
    """The erasures, kept outside the database so that they outlast the restoring of an older backup."""
    return Path(settings.DATA) / "erasures.txt"


def erase_again() -> int:
    """Those of the register whom the database still holds."""
    marks = set(register().read_text().splitlines()) if register().exists() else set()
    due = [scribe for scribe in Scribe.objects.exclude(state="erased") if _mark(scribe) in marks]
    return len([_erase(None, scribe) for scribe in due])


def _mark(scribe: Scribe) -> str:
    """With the time of registration, since another collection has the same ids."""
    return f"{scribe.subject_id} {scribe.registered.timestamp():.0f}"


def _erase(user: User | None, scribe: Scribe) -> Scribe:
    with transaction.atomic():
        scribe = Scribe.objects.all().locked(scribe.pk)
        change_standing(user, scribe, "erased")
        for assignment in scribe.assignments.select_for_update(no_key=True).exclude(state=AssignmentState.CANCELLED):
            move(user, assignment, "erased")
        scribe.assignments.update(note="")
        scribe.entries.update(reason="")
        Identity(pk=scribe.identity.pk, scribe=scribe).save()
        Duplicate.objects.filter(Q(scribe=scribe) | Q(other=scribe)).delete()
        Replay.objects.all().delete()  # a kept answer may hold their details
        if scribe.account:
            scribe.account.set_unusable_password()
            scribe.account.save(update_fields=["password"])
            scribe.account.tokens.all().delete()
        theirs = (
            Q(assignment__scribe=scribe) | Q(coded__assignment__scribe=scribe) | Q(sheet__assignment__scribe=scribe)
        )
        sent = Q(file__upload__uploader=scribe.account_id or 0) | Q(file__assignment__scribe=scribe)
        captures = Capture.objects.filter(
            pk__in=list(Capture.objects.filter(theirs | sent).values_list("pk", flat=True))
        )
        shred_reviews(captures)
        unnamed = [*withdraw(user, scribe), *shred_truth(captures), *shred(captures), *drop(Spreadsheet.objects.all())]
    forget([*unnamed, *unnamed_files().values_list("pk", flat=True)])
    return Scribe.objects.get(pk=scribe.pk)
