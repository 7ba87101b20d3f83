from datetime import timedelta

from django.utils import timezone, translation

from collection.core.files import forget, store
from collection.core.jobs import job
from collection.pay.filters import EntryFilter
from collection.pay.models import Entry, Spreadsheet, SpreadsheetState
from collection.pay.spreadsheets import drop
from collection.pay.workbook import workbook

KEPT = timedelta(days=1)


def _failed(spreadsheet_id: int) -> None:
    Spreadsheet.objects.filter(pk=spreadsheet_id, stored=None).update(state=SpreadsheetState.FAILED)


@job("pay.spreadsheet", given_up=_failed)
def write(spreadsheet_id: int) -> None:
    unwritten = Spreadsheet.objects.filter(pk=spreadsheet_id, stored=None)
    if asked := unwritten.first():
        entries = Entry.objects.filter(scribe__site=asked.site) if asked.site else Entry.objects.all()
        entries = EntryFilter({"subject_id": asked.subject_id, "kind": asked.kind}, entries).qs
        with translation.override(asked.language):
            stored = store(workbook(entries, "ledger").getvalue(), ".xlsx")
        if not unwritten.update(stored=stored, state=SpreadsheetState.READY):  # a scribe was erased meanwhile
            forget([stored.pk])


@job("pay.tidy")
def tidy(_day: int) -> None:
    forget(drop(Spreadsheet.objects.filter(created__lt=timezone.now() - KEPT)))
