"""Tables as people save them: any of the usual separators, headers in any case, a title above, and empty rows."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from zipfile import BadZipFile, ZipFile

import regex

from handwriting.errors import InputError
from handwriting.text.reading import MAX_BYTES, clean_text, folded, read_text

HEADER_WITHIN = 20  # rows from the top
MOST_ROWS = 500_000
MOST_COLUMNS = 200
MOST_UNPACKED = 300_000_000  # bytes of XML in a workbook
_FOOT = regex.compile(r"```|(?:total|sum|المجموع|الإجمالي)[\d\W]*", regex.IGNORECASE)

Row = tuple[int, dict[str, str]]  # its number in the file, and its cells by column
Headings = Mapping[str, Sequence[str]]  # for each column, the other headings that it may have

csv.field_size_limit(10 * MAX_BYTES)


def read_spreadsheet(data: bytes, required: Sequence[str], headings: Headings, limit: int = MAX_BYTES) -> list[Row]:
    """An XLSX workbook, or a table saved as text."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This is an old Excel file, or one with a password. Save it as XLSX or CSV.")
    if not data.startswith(b"PK"):
        return read_table(read_text(data, limit), required, headings)
    for rows in _sheets(data):
        for start, cells in enumerate(rows[:HEADER_WITHIN], 1):
            if columns := _columns(cells, required, headings):
                return _named(enumerate(rows[start:], start + 1), columns, cells)
    raise _no_header(required)


def read_table(text: str, required: Sequence[str], headings: Headings | None = None) -> list[Row]:
    lines = text.split("\n")
    for start, line in enumerate(lines[:HEADER_WITHIN], 1):
        separator = max("\t,;|", key=lambda separator: len(_cells(line, separator)))
        header = _cells(line, separator)
        if columns := _columns(header, required, headings or {}):
            rows = list(enumerate(_rows(lines[start:], separator, len(header)), start + 1))
            if long := next((number for number, cells in rows if "".join(cells[len(header) :]).strip()), None):
                raise InputError(
                    "Row %(row)s has more cells than the header. Put its text in quotation marks.", row=long
                )
            return _named(rows, columns, header)
    raise _no_header(required)


def column_named(heading: str, headings: Headings) -> str | None:
    key = _key(heading)
    return next((name for name, others in headings.items() if key in map(_key, (name, *others))), None)


def _key(heading: str) -> str:
    return regex.sub(r"\(.*\)|[\W_]", "", folded(heading))


def _columns(cells: Sequence[str], required: Sequence[str], headings: Headings) -> dict[str, int]:
    known = dict.fromkeys(required, ()) | dict(headings)
    named = [(column_named(cell[:100], known), index) for index, cell in enumerate(cells[:MOST_COLUMNS])]
    columns = {name: next(index for own, index in named if own == name) for name, _ in named if name}
    return columns if set(required) <= set(columns) else {}


def _named(rows: Iterable[tuple[int, Sequence[str]]], columns: dict[str, int], header: Sequence[str]) -> list[Row]:
    """A header that is repeated, as at the top of each printed page, is no row. Nor is a sum or a fence at the end."""
    filled = [(number, cells) for number, cells in rows if "".join(cells).strip() and cells != header]
    if filled and _FOOT.fullmatch(" ".join(filled[-1][1]).strip()):
        filled.pop()
    return [
        (number, {name: cells[index].strip() if index < len(cells) else "" for name, index in columns.items()})
        for number, cells in filled
    ]


def _rows(lines: list[str], separator: str, count: int) -> list[list[str]]:
    """A spreadsheet quotes its cells and a typist does not, so a quotation mark that breaks the rules is text."""
    if len(lines) > MOST_ROWS:
        raise _too_long()
    try:
        rows = list(
            csv.reader((line + "\n" for line in lines), delimiter=separator, strict=True, skipinitialspace=True)
        )
    except csv.Error:
        rows = []
    swallowed = any(
        "\n" in cell and separator == "\t" and cell.count("\t") >= count - 1 > 0 for r in rows for cell in r
    )
    return rows if rows and not swallowed else [_cells(line, separator) for line in lines]


def _cells(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, strict=True, skipinitialspace=True), [])
    except csv.Error:
        return line.split(separator)


def _sheets(data: bytes) -> Iterable[list[list[str]]]:
    from openpyxl import load_workbook

    try:
        if sum(entry.file_size for entry in ZipFile(io.BytesIO(data)).infolist()) > MOST_UNPACKED:
            raise _too_long()
        for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # other programs write them wrongly
            rows = []
            for row in sheet.iter_rows(max_col=None, values_only=True):
                rows.append([_text(value) for value in row[:MOST_COLUMNS]])
                if len(rows) > MOST_ROWS:
                    raise _too_long()
            yield rows
    except (BadZipFile, LookupError, ValueError, TypeError, OSError, SyntaxError) as error:
        raise InputError("This is not an XLSX workbook, or it is damaged. Save it again as XLSX or CSV.") from error


def _text(value: object) -> str:
    if isinstance(value, datetime):
        return value.date().isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else clean_text(str(value))


def _no_header(required: Sequence[str]) -> InputError:
    return InputError("No header row has the columns %(columns)s.", columns=", ".join(required))


def _too_long() -> InputError:
    return InputError("This table has more than %(limit)s rows. Split it into smaller files.", limit=MOST_ROWS)
