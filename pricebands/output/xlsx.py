"""Write tables as a workbook, in which numbers are numbers and text is text."""

import io
import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from itertools import pairwise
from typing import IO, Any, NamedTuple

from rich.cells import cell_len

from pricebands.analyses.result import Column, MoneyColumn, Row, Table
from pricebands.core.language import ENGLISH, language
from pricebands.core.wording import UNDEFINED, printable, say
from pricebands.output.style import breaks_without_spaces, colour_of, heat

_NUMBER_FORMATS = {
    "share": "0.0%",
    "score": "0.000",
    "points": "+0.0;-0.0;0.0",
    "figure": "#,##0.00",
}
WIDEST_COLUMN = 44
LINE_LENGTH = 110  # in characters, which is about the width of a chart
LONGEST_SHEET_NAME = 31  # in UTF-16 units, of which an emoji takes two


def storable(text: str) -> str:
    """Replace the two characters that XML forbids and XlsxWriter lets through."""
    return text.replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")


class Placed(NamedTuple):
    """Where a table's cells went, so that a chart can point at them."""

    sheet: "Sheet"
    header_row: int

    def cells(self, rows: range, column: int) -> list[object]:
        """Give the range that holds some rows of one column."""
        first, last = (self.header_row + 1 + row for row in (rows[0], rows[-1]))
        return [self.sheet.name, first, column, last, column]

    def title(self, column: int) -> list[object]:
        """Give the cell that holds a column's title."""
        return [self.sheet.name, self.header_row, column]


class Book:
    """A workbook that is being written."""

    def __init__(self, file: IO[bytes], title: str | None = None, streams: bool = False) -> None:
        """Start a book. With `streams`, rows go out in order and none is kept in memory."""
        options = {"strings_to_formulas": False, "strings_to_urls": False, "remove_timezone": True}
        import xlsxwriter

        self.native = xlsxwriter.Workbook(
            file, options | {"constant_memory": streams, "in_memory": not streams}
        )
        # A fixed date, so that the same rows give the same bytes.
        self.native.set_properties(
            {"title": printable(title or "")[:255], "created": datetime(2000, 1, 1)}
        )
        self._styles: dict[tuple[object, ...], Any] = {}
        self._names: set[str] = set()

    def style(self, **properties: object) -> Any:
        """Return the cell format with these properties, which is made only once."""
        key = tuple(sorted(properties.items()))
        if key not in self._styles:
            self._styles[key] = self.native.add_format(properties)
        return self._styles[key]

    def sheet(self, wanted: str) -> "Sheet":
        """Add a sheet, under the nearest name that Excel allows and no other sheet has."""
        units = re.sub(r"[][:*?/\\']", " ", printable(wanted)).strip().encode("utf-16-le", "ignore")
        # Room is left for a number. Half of an emoji is dropped.
        stem = units[: 2 * (LONGEST_SHEET_NAME - 4)].decode("utf-16-le", "ignore").strip()
        name, number = stem or say("Sheet"), 1
        while name.casefold() in self._names or name.casefold() == "history":
            number += 1
            name = f"{stem} {number}"
        self._names.add(name.casefold())
        return Sheet(self, name)


class Sheet:
    """A sheet that is filled from the top down."""

    def __init__(self, book: Book, name: str) -> None:
        self.book, self.name, self.native = book, name, book.native.add_worksheet(name)
        self.row = 0  # the next that is free
        self._widths: dict[int, int] = {}

    def line(self, text: str, **style: object) -> None:
        """Write a line of text on the next free row."""
        self.native.write_string(self.row, 0, printable(text), self.book.style(**style))
        self.row += 1

    def paragraph(self, text: str, **style: object) -> None:
        """Write a long sentence over several rows, so that it can be read and printed."""
        if language() == ENGLISH:
            lines = textwrap.wrap(text, LINE_LENGTH, break_long_words=False, break_on_hyphens=False)
        else:
            starts = [0, *breaks_without_spaces(text, LINE_LENGTH), len(text)]
            lines = [text[start:stop] for start, stop in pairwise(starts)]
        for line in lines:
            self.line(line, **style)

    def table(self, table: Table) -> Placed:
        """Write a table with its heading and notes, and return where it went."""
        self.native.hide_gridlines(2)
        self.native.set_paper(9)  # A4
        self.native.fit_to_pages(1, 0)
        self.line(table.heading, bold=True, font_size=13)
        for sentence in table.lead:
            self.paragraph(sentence)
        self.row += 1
        placed = Placed(self, self.row)
        if table.columns:
            self._header(table)
            for row in table.rows:
                self._row(table, row)
            self.row += 1
        for name, figure in table.facts:
            self.line(f"{name}: {figure}")
        for note in table.notes:
            self.paragraph(note, font_color="#5b6673")
        if table.conclusion:
            self.line(table.conclusion, bold=True)
        self.row += 1
        return placed

    def _header(self, table: Table) -> None:
        for index, column in enumerate(table.columns):
            style: dict[str, object] = {"bold": True, "bottom": 1}
            if column.band is not None:
                style |= {"bottom": 5, "bottom_color": colour_of(column.band, table.bands)}
            self._write(
                index, printable(column.title), column.title, style | _alignment(column, index)
            )
        self.row += 1

    def _row(self, table: Table, row: Row) -> None:
        for index, (column, value) in enumerate(zip(table.columns, row.cells, strict=True)):
            style: dict[str, object] = {"bold": row.stands_out}
            text = column.text(value)
            if not isinstance(value, int | float) or text == UNDEFINED:
                self._write(index, text, text, style | _alignment(column, index))
                continue
            if column.drawn == "heat" and column.band is not None and not row.stands_out:
                style["bg_color"] = heat(colour_of(column.band, table.bands), value)
            self._write(index, value, text, style | {"num_format": number_format(column)})
        self.row += 1

    def _write(self, column: int, value: str | float, shown: str, style: dict[str, object]) -> None:
        if not isinstance(value, str):
            self.native.write_number(self.row, column, value, self.book.style(**style))
        elif value not in ("", UNDEFINED):  # a dash would get in the way of sums and charts
            self.native.write_string(self.row, column, storable(value), self.book.style(**style))
        width = min(cell_len(shown) + 3, WIDEST_COLUMN)
        if width > self._widths.get(column, 9):
            self._widths[column] = width
            self.native.set_column(column, column, width)


def _alignment(column: Column, index: int) -> dict[str, object]:
    """Align a cell, and set text off from the figure before it."""
    return {"align": "left", "indent": min(index, 1)} if column.is_text else {"align": "right"}


def number_format(column: Column) -> str:
    if column.kind != "number" or column.decimals is None:
        return _NUMBER_FORMATS.get(column.kind, "General")
    digits = f"#,##0.{'0' * column.decimals}".rstrip(".")
    if not isinstance(column, MoneyColumn):
        return digits
    return f"{_literal(column.currency.prefix)}{digits}{_literal(column.currency.suffix)}"


def _literal(sign: str) -> str:
    """Quote a sign, so that a number format shows it as it is."""
    sign = printable(sign).replace('"', "")
    return f'"{sign}"' if sign else ""


@contextmanager
def workbook(content: io.BytesIO, title: str | None) -> Iterator[Book]:
    """Open a book, and write it to `content` when the block ends."""
    book = Book(content, title)
    yield book
    book.native.close()


def to_xlsx(tables: Sequence[Table], title: str | None) -> bytes:
    """Write a result's tables on one sheet, and return the workbook's bytes."""
    content = io.BytesIO()
    with workbook(content, title) as book:
        sheet = book.sheet(tables[0].title)
        if title:
            sheet.line(title, bold=True, font_size=16)
        for table in tables:
            sheet.table(table)
    return content.getvalue()
