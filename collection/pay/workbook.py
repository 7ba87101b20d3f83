"""Ledger entries as a spreadsheet. In XLSX, unlike CSV, Excel needs to guess no encoding, separator or formula."""

from functools import cache
from io import BytesIO
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import get_language_bidi
from django.utils.translation import gettext as _

from collection.core.money import amount_of
from collection.pay.models import Entry, EntryKind
from handwriting.text.reading import clean_text

WIDTHS = (12, 12, 32, 16, 14, 10, 50)
SHEET_ROWS = 1_000_000  # Excel holds few more, so the rest go on further sheets


def workbook(entries: QuerySet[Entry], name: str, *, sign: int = 1) -> BytesIO:
    from xlsxwriter import Workbook

    book = Workbook(file := BytesIO(), {"constant_memory": True, "default_date_format": "yyyy-mm-dd"})
    sheet, row, cleaned = _add_sheet(book, name), 0, cache(clean_text)

    @cache
    def style(places: int) -> Any:
        return book.add_format({"num_format": f"#,##0.{'0' * places}".rstrip(".")})

    kinds, zone = {value: str(label) for value, label in EntryKind.choices}, timezone.get_current_timezone()
    columns = ("created", "scribe__subject_id", "scribe__identity__name", "kind", "mills", "currency", "reason")
    for created, subject, person, kind, mills, currency, reason in (
        entries.order_by("id").values_list(*columns).iterator()
    ):
        if (row := row + 1) > SHEET_ROWS:
            sheet, row = _add_sheet(book, f"{name} {len(book.worksheets()) + 1}"), 1
        amount = amount_of(sign * mills, currency)
        sheet.write_datetime(row, 0, created.astimezone(zone).date())
        sheet.write_number(row, 4, amount, style(len(str(amount).partition(".")[2])))
        for column, text in (1, subject), (2, person), (3, kinds[kind]), (5, currency), (6, reason):
            if text:
                sheet.write_string(row, column, cleaned(text))
    book.close()
    file.seek(0)
    return file


def _add_sheet(book: Any, name: str) -> Any:
    sheet = book.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    if get_language_bidi():
        sheet.right_to_left()
    for column, width in enumerate(WIDTHS):
        sheet.set_column(column, column, width)
    sheet.write_row(0, 0, [_("Date"), _("Subject id"), _("Name"), _("Kind"), _("Amount"), _("Currency"), _("Reason")])
    return sheet
