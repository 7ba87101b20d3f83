"""Ledger entries as a spreadsheet. In XLSX, unlike CSV, Excel needs to guess no encoding, separator or formula."""

from io import BytesIO
from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from django.utils import timezone
from django.utils.translation import get_language_bidi
from django.utils.translation import gettext as _

from collection.core.money import amount_of
from collection.pay.models import Entry, EntryKind
from handwriting.text.reading import clean_text

WIDTHS = (12, 12, 32, 16, 14, 10, 50)


def workbook(entries: QuerySet[Entry], name: str, *, sign: int = 1) -> FileResponse:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet(name)
    sheet.sheet_view.rightToLeft, sheet.freeze_panes = get_language_bidi(), "A2"
    for letter, width in zip("ABCDEFG", WIDTHS, strict=True):
        sheet.column_dimensions[letter].width = width

    def cell(value: Any, **style: str) -> Any:
        made = WriteOnlyCell(sheet, value)
        for key, own in style.items():
            setattr(made, key, own)
        return made

    sheet.append([_("Date"), _("Subject id"), _("Name"), _("Kind"), _("Amount"), _("Currency"), _("Reason")])
    kinds = {value: str(label) for value, label in EntryKind.choices}
    columns = ("created", "scribe__subject_id", "scribe__identity__name", "kind", "mills", "currency", "reason")
    for created, subject, person, kind, mills, currency, reason in (
        entries.order_by("id").values_list(*columns).iterator()
    ):
        amount = amount_of(sign * mills, currency)
        places = "0" * len(str(amount).partition(".")[2])
        typed = [cell(clean_text(text), data_type="s") if text else None for text in (person, reason)]
        number = cell(amount, number_format=f"#,##0.{places}".rstrip("."))
        sheet.append([timezone.localdate(created), subject, typed[0], kinds[kind], number, currency, typed[1]])
    book.save(file := BytesIO())
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{name}.xlsx")
