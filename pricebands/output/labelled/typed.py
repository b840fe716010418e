"""Labelled rows as Parquet or xlsx, whose cells have types.

Whether a column of text holds numbers shows only at its end, so rows wait in a temporary file.
"""

import datetime
import pickle
import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pricebands.core.arrow_arrays import Cells, filled_cells, mask_of
from pricebands.core.errors import DataError, flag
from pricebands.core.model import Floats, Ints
from pricebands.core.typed_cells import cell_text, text_cells
from pricebands.core.wording import quoted
from pricebands.jobs.label import Sink
from pricebands.reading import Source, WholeRows

SHEET_ROWS, SHEET_COLUMNS, CELL_CHARACTERS = 1_048_576, 16_384, 32_767
# A leading zero, or more digits than a number keeps.
_AN_ID = r"^[-+]?0\d+$|^\d{16,}$"


@dataclass
class _Column:
    """This notes what a column's cells have shown so far."""

    name: str
    types: set[pa.DataType] = field(default_factory=set)  # binary is text that came untyped
    has_ids: bool = False
    has_words: bool = False
    has_fractions: bool = False
    has_numbers: bool = False

    def observe(self, cells: Cells, numbers: Floats) -> None:
        """More cells are seen, with the number that each would be."""
        is_number = ~np.isnan(numbers)
        self.has_ids |= bool(mask_of(pc.match_substring_regex(cells, _AN_ID)).any())
        self.has_words |= bool((filled_cells(cells) & ~is_number).any())
        self.has_fractions |= bool((numbers[is_number] % 1).any())
        self.has_numbers |= bool(is_number.any())

    def final(self, array: pa.Array, numbers: Floats | None) -> pa.Array:
        """The cells get the type that the whole column has."""
        if numbers is None and len(self.types) == 1:
            return array
        if numbers is not None and self.types == {pa.binary()} and self.is_numeric:
            floats = pa.array(numbers, mask=np.isnan(numbers))
            return floats if self.has_fractions else floats.cast(pa.int64())
        try:
            return text_cells(array).cast(pa.string())
        except pa.ArrowInvalid:
            raise DataError(
                f"column {quoted(self.name)} is not readable text. Name the {flag('--encoding')}."
            ) from None

    @property
    def is_numeric(self) -> bool:
        """Every filled cell is a number, and none is an id."""
        return self.has_numbers and not self.has_ids and not self.has_words


class TypedSink(Sink):
    """This sink holds rows back until the type of each column is known."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool, self._batches, self.rows = spool, 0, 0
        self._columns: list[_Column] = []

    def start(self, source: Source, added: list[str], choices: Sequence[Sequence[object]]) -> None:
        self._source = source
        self._choices = [pa.array([*cells, None]) for cells in zip(*choices, strict=True)]
        titles = (source.header.title(at) for at in range(len(source.header.names)))
        self._columns = self._columns or [_Column(name) for name in (*titles, *added)]

    def write(self, rows: WholeRows, chosen: Ints) -> None:
        batch, source = rows.batch, self._source
        arrays = [self._as_array(column) for column in batch.all_columns()]
        arrays += [batch.cells(at) for at in range(source.own_width, len(source.header.names))]
        arrays += [choices.take(chosen) for choices in self._choices]
        prices = rows.written
        mark = rows.decimal or ("" if source.delimiter == ";" else ".")
        kept, parts = np.setdiff1d(np.arange(batch.size), rows.empty), []
        for index, (column, array) in enumerate(zip(self._columns, arrays, strict=True)):
            array, numbers = array.take(kept), None
            column.types.add(array.type)
            if array.type == pa.binary():
                numbers = prices[index][kept] if index in prices else _plain_numbers(array, mark)
                column.observe(array, numbers)
            parts.append((array, numbers))
        pickle.dump(parts, self._spool)
        self._batches, self.rows = self._batches + 1, self.rows + len(kept)

    def _as_array(self, column: Any) -> pa.Array:
        if isinstance(column, pa.Array):
            return column.dictionary_decode() if pa.types.is_dictionary(column.type) else column
        with suppress(pa.ArrowException, OverflowError, TypeError):  # a column of several types
            # Arrow would make a date of a time that follows one.
            if len({type(cell) for cell in column} & {datetime.date, datetime.datetime}) < 2:
                return pa.array([None if cell == "" else cell for cell in column])
        return text_cells(column)

    def stored(self) -> Iterator[list[tuple[pa.Array, Floats | None]]]:
        """The rows come back a batch at a time."""
        self._spool.seek(0)
        for _ in range(self._batches):
            yield pickle.load(self._spool)

    @abstractmethod
    def finish(self, file: IO[bytes]) -> None:
        """All rows are written to the file."""


def _plain_numbers(cells: Cells, mark: str) -> Floats:
    """NaN where a cell is anything but a number as a program would write it."""
    fraction = rf"({re.escape(mark)}\d+)?" if mark else ""
    is_plain = mask_of(pc.match_substring_regex(cells, rf"^-?(0|[1-9]\d{{0,14}}){fraction}$"))
    numbers = np.full(len(cells), np.nan)
    texts = pc.replace_substring(cells.filter(is_plain), ",", ".")
    numbers[is_plain] = texts.cast(pa.float64()).to_numpy()
    return numbers


class ParquetSink(TypedSink):
    """This sink writes Parquet."""

    def finish(self, file: IO[bytes]) -> None:
        import pyarrow.parquet

        names = [column.name for column in self._columns]
        tables = (
            pa.table([c.final(*part) for c, part in zip(self._columns, parts, strict=True)], names)
            for parts in self.stored()
        )
        first = next(tables, pa.table([pa.array([], pa.string())] * len(names), names))
        with pyarrow.parquet.ParquetWriter(file, first.schema) as writer:
            writer.write_table(first)
            for table in tables:
                writer.write_table(table)


class SheetSink(TypedSink):
    """This sink writes one sheet of a workbook."""

    def write(self, rows: WholeRows, chosen: Ints) -> None:
        super().write(rows, chosen)
        if self.rows >= SHEET_ROWS or len(self._columns) > SHEET_COLUMNS:
            raise DataError(
                f"a sheet holds at most {SHEET_ROWS - 1:,} rows under its header and "
                f"{SHEET_COLUMNS:,} columns, and there are more. Write .csv or .parquet instead."
            )

    def finish(self, file: IO[bytes]) -> None:
        from pricebands.output.xlsx import Book

        book = Book(file, streams=True)
        sheet, row = book.sheet("Labelled").native, 0
        sheet.freeze_panes(1, 0)
        for index, column in enumerate(self._columns):
            sheet.set_column(index, index, 18)
            sheet.write_string(0, index, column.name, book.style(bold=True))
        day, moment = (
            book.style(num_format=text) for text in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss")
        )
        for parts in self.stored():
            columns = [_values(c, *part) for c, part in zip(self._columns, parts, strict=True)]
            for cells in zip(*columns, strict=True):
                row += 1
                for index, cell in enumerate(cells):
                    if isinstance(cell, datetime.date):
                        style = moment if isinstance(cell, datetime.datetime) else day
                        sheet.write_datetime(row, index, cell, style)
                    elif isinstance(cell, str):
                        sheet.write_string(row, index, cell)
                    elif cell is not None:
                        sheet.write(row, index, cell)
        book.native.close()


def _values(column: _Column, array: pa.Array, numbers: Floats | None) -> list[Any]:
    """A sheet's column may mix numbers and words. With ids in it, all of it is text."""
    try:
        values = column.final(array, numbers).to_pylist()
    except (OverflowError, ValueError) as error:  # a date that Python has no year for
        if isinstance(error, DataError):
            raise
        values = text_cells(array).cast(pa.string()).to_pylist()
    if numbers is not None and not column.has_ids:
        values = [
            old if new != new else new for old, new in zip(values, numbers.tolist(), strict=True)
        ]
    return [_for_a_cell(value, column) for value in values]


def _for_a_cell(value: Any, column: _Column) -> Any:
    """What a sheet cannot hold exactly becomes text."""
    if isinstance(value, int | float | Decimal):
        return value if abs(float(value)) < 1e15 else cell_text(value) or None
    if isinstance(value, datetime.date) and value.year >= 1900:
        return value
    text = cell_text(value)
    if len(text) > CELL_CHARACTERS:
        raise DataError(
            f"column {quoted(column.name)} has a cell past the {CELL_CHARACTERS:,} characters that "
            "a sheet allows. Write .csv or .parquet instead."
        )
    return text or None
