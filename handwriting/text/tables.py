"""Tables as people save them: any of the usual separators, headers in any case, a title above, and empty rows."""

import csv
import io
from collections.abc import Sequence

from handwriting.errors import InputError

HEADER_WITHIN = 20  # rows from the top


def read_table(text: str, columns: Sequence[str]) -> list[tuple[int, dict[str, str]]]:
    """Each row's number in the file, and its cells under the `columns` asked for."""
    lines = text.split("\n")
    for start, line in enumerate(lines[:HEADER_WITHIN], 1):
        for separator in "\t,;|":
            header = [cell.strip(' "').casefold() for cell in line.split(separator)]
            if not set(columns) <= set(header):
                continue
            rows = []
            for number, row in enumerate(lines[start:], start + 1):
                cells = [cell.strip() for cell in _cells(row, separator, len(header), number)] + [""] * len(header)
                if any(cells):
                    rows.append((number, {name: cells[header.index(name)] for name in columns}))
            return rows
    raise InputError("No header row has the columns %(columns)s.", columns=", ".join(columns))


def _cells(row: str, separator: str, count: int, number: int) -> list[str]:
    """A spreadsheet quotes its cells and a typist does not, so a quotation mark that breaks the rules is text."""
    try:
        cells = next(csv.reader(io.StringIO(row), delimiter=separator, strict=True), [])
    except csv.Error:
        cells = row.split(separator)
    if any(cell.strip() for cell in cells[count:]):
        raise InputError("Row %(row)s has more cells than the header. Put its text in quotation marks.", row=number)
    return cells
