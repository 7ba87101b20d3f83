"""Asking for the ledger as a file, and letting such files go: they hold names."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import get_language

from collection.core.access import Role, require
from collection.core.audit import record
from collection.core.jobs import enqueue
from collection.core.models import Site, User
from collection.pay.models import Spreadsheet


@transaction.atomic
def make_spreadsheet(user: User, *, site: Site | None = None, subject_id: str = "", kind: str = "") -> Spreadsheet:
    require(user, Role.COORDINATOR)
    site = site or (None if user.manages else user.site)
    made = Spreadsheet.objects.create(site=site, subject_id=subject_id, kind=kind, language=get_language() or "")
    record(user, "spreadsheet.made", made)
    enqueue("pay.spreadsheet", made)
    return made


@transaction.atomic
def drop(spreadsheets: QuerySet[Spreadsheet]) -> list[int | None]:
    """Gives the files to `forget`."""
    files = dict(spreadsheets.select_for_update().values_list("pk", "stored"))
    Spreadsheet.objects.filter(pk__in=files).delete()
    return list(files.values())
