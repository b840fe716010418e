"""Labelled rows as Parquet or xlsx, whose cells have types.

Whether a column of text holds numbers shows only at its end, so rows wait in a temporary file.
"""

import datetime
import pickle
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from decimal import Decimal
from typing import IO, Any

import numpy as np
import pyarrow as pa

from pricebands.analyses.label import Sink
from pricebands.core.arrow_arrays import cells_of
from pricebands.core.errors import DataError
from pricebands.core.model import Ints
from pricebands.core.typed_cells import array_of, cell_text, text_cells
from pricebands.core.wording import quoted, say
from pricebands.output.labelled.column_types import DIGITS_KEPT, ColumnPart, LabelledColumn
from pricebands.output.xlsx import Book
from pricebands.reading import Source, WholeRows

SHEET_ROWS, SHEET_COLUMNS, CELL_CHARACTERS = 1_048_576, 16_384, 32_767
ROW_GROUP_BYTES = 16 << 20


class TypedSink(Sink):
    """A sink that holds rows back until the type of each column is known."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool, self._batches, self.rows = spool, 0, 0
        self._columns: list[LabelledColumn] = []
        # One batch is judged and stored while the next is split into columns.
        self._pool = ThreadPoolExecutor(1)
        self._storing: Future[None] = self._pool.submit(lambda: None)

    def start(self, source: Source, added: list[str], choices: Sequence[Sequence[object]]) -> None:
        self._source = source
        self._choices = list(map(_choices, zip(*choices, strict=True)))
        titles = (source.header.title(at) for at in range(len(source.header.names)))
        self._columns = self._columns or [LabelledColumn(name) for name in (*titles, *added)]

    def write(self, rows: WholeRows, chosen: Ints) -> None:
        batch, source = rows.batch, self._source
        named_by_folders = range(source.own_width, len(source.header.names))
        columns = [*batch.all_columns(), *map(batch.cells, named_by_folders)]
        places = array_of(chosen, chosen == len(self._choices[0]))
        columns += [choices.take(places) for choices in self._choices]
        self._storing.result()
        self._storing = self._pool.submit(self._store, source, rows, columns, named_by_folders)
        self._batches, self.rows = self._batches + 1, self.rows + batch.size - len(rows.empty)

    def _store(
        self, source: Source, rows: WholeRows, columns: list[Any], named_by_folders: range
    ) -> None:
        mark = rows.decimal or ("" if source.delimiter == ";" else ".")
        kept = np.delete(np.arange(rows.batch.size), rows.empty) if len(rows.empty) else None
        pieces = []
        for at, (column, cells) in enumerate(zip(self._columns, columns, strict=True)):
            prices = rows.written.get(at)
            if kept is not None:
                cells = (
                    cells.take(kept) if isinstance(cells, pa.Array) else [cells[i] for i in kept]
                )
                prices = None if prices is None else prices[kept]
            is_untyped = source.delimiter is not None or at in named_by_folders
            if not isinstance(cells, pa.Array):
                if source.came_from_excel():  # a sheet gives an empty cell as empty text
                    cells = [None if cell == "" else cell for cell in cells]
                pieces.append(column.of_values(cells, prices))
            elif is_untyped and cells.type == pa.binary():
                pieces.append(column.of_text(cells, prices, mark))
            else:
                pieces.append(column.of_array(cells, prices))
        pickle.dump(pieces, self._spool, protocol=5)

    def _wait(self) -> None:
        """Wait until the last batch is stored, when the columns' types are known."""
        self._pool.shutdown()
        self._storing.result()

    def stored(self) -> Iterator[list[tuple[LabelledColumn, ColumnPart]]]:
        """Read the rows back, a batch at a time."""
        self._spool.seek(0)
        for _ in range(self._batches):
            yield list(zip(self._columns, pickle.load(self._spool), strict=True))

    @abstractmethod
    def finish(self, file: IO[bytes]) -> None:
        """Write all rows to the file."""


def _choices(cells: Sequence[Any]) -> pa.Array:
    if isinstance(cells[0], str):
        return cells_of(cells).cast(pa.string())
    return array_of(np.array(cells, np.int64))


class ParquetSink(TypedSink):
    """A sink that writes Parquet."""

    def finish(self, file: IO[bytes]) -> None:
        import pyarrow.parquet

        self._wait()
        schema = pa.schema([(column.name, column.type) for column in self._columns])
        # The next rows are made ready while the last are written.
        with pyarrow.parquet.ParquetWriter(file, schema) as writer, ThreadPoolExecutor(1) as pool:
            writing: Future[None] = pool.submit(lambda: None)
            for table in self._row_groups(schema):
                writing.result()
                writing = pool.submit(writer.write_table, table)
            writing.result()

    def _row_groups(self, schema: pa.Schema) -> Iterator[pa.Table]:
        batches, size = [], 0
        for pieces in self.stored():
            arrays = [column.final(piece) for column, piece in pieces]
            batches.append(pa.record_batch(arrays, schema=schema))
            size += batches[-1].nbytes
            if size >= ROW_GROUP_BYTES:
                yield pa.Table.from_batches(batches)
                batches, size = [], 0
        if batches:
            yield pa.Table.from_batches(batches)


class SheetSink(TypedSink):
    """A sink that writes one sheet of a workbook."""

    def write(self, rows: WholeRows, chosen: Ints) -> None:
        super().write(rows, chosen)
        if self.rows >= SHEET_ROWS or len(self._columns) > SHEET_COLUMNS:
            raise DataError(
                f"a sheet holds at most {SHEET_ROWS - 1:,} rows under its header and "
                f"{SHEET_COLUMNS:,} columns, and there are more. Write .csv or .parquet instead."
            )

    def finish(self, file: IO[bytes]) -> None:
        self._wait()
        book = Book(file, streams=True)
        sheet, row = book.sheet(say("Labelled")).native, 0
        sheet.freeze_panes(1, 0)
        for index, column in enumerate(self._columns):
            sheet.set_column(index, index, 18)
            sheet.write_string(0, index, column.name, book.style(bold=True))
        day, moment = (
            book.style(num_format=text) for text in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss")
        )
        for pieces in self.stored():
            columns = [_values(column, piece) for column, piece in pieces]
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


def _values(column: LabelledColumn, piece: ColumnPart) -> list[Any]:
    """Give a column's values for a sheet: each keeps its own type, and each price is a number."""
    if not isinstance(cells := piece.cells, pa.Array):
        values = cells
    elif piece.is_text:
        values = column.final(piece).to_pylist()
    elif cells.type == pa.float32():  # by way of its text, 19.99 stays 19.99
        values = cells.cast(pa.string()).cast(pa.float64()).to_pylist()
    elif "binary" in str(cells.type):
        values = column.as_text(cells).to_pylist()
    else:
        try:
            values = cells.to_pylist()
        except (OverflowError, ValueError):  # a date that Python has no year for
            values = text_cells(cells).cast(pa.string()).to_pylist()
    if column.is_price and piece.numbers is not None:
        pairs = zip(values, piece.numbers.tolist(), strict=True)
        values = [new if isinstance(old, str) and new == new else old for old, new in pairs]
    return [_for_a_cell(value, column) for value in values]


def _for_a_cell(value: Any, column: LabelledColumn) -> Any:
    """Turn into text what a sheet cannot hold exactly."""
    if isinstance(value, Decimal) and Decimal(f"{value:.{DIGITS_KEPT}g}") != value:
        return str(value)
    if isinstance(value, int | float | Decimal):
        return value if abs(value) < 10**DIGITS_KEPT else cell_text(value) or None
    if isinstance(value, datetime.date) and value.year >= 1900:
        return value
    text = cell_text(value)
    if len(text) > CELL_CHARACTERS:
        raise DataError(
            f"column {quoted(column.name)} has a cell past the {CELL_CHARACTERS:,} characters that "
            "a sheet allows. Write .csv or .parquet instead."
        )
    return text or None
