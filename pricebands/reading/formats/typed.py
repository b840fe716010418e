"""Batches whose cells have types, and columns that are already in memory."""

import math
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from pricebands.core.arrow_arrays import Cells, distinct, text_of, texts_of
from pricebands.core.model import NO_DATE, Floats
from pricebands.core.roles import CellType
from pricebands.core.typed_cells import (
    FIRST_DAY,
    LAST_DAY,
    days_and_seconds,
    delimited,
    is_dated,
    is_number,
    is_text,
    text_cells,
    values_and_nulls,
)
from pricebands.engine.sums import widened
from pricebands.reading.cells import amounts
from pricebands.reading.cells.amounts import Amounts, Parser
from pricebands.reading.cells.dates import Dates
from pricebands.reading.formats.header import Header, Row
from pricebands.reading.formats.source import (
    SAMPLED_ROWS,
    Batch,
    Inputs,
    Needs,
    Source,
    on_workers,
    prepare,
)

BATCH_ROWS = 1 << 17


def _floats(column: pa.Array) -> Floats:
    if pa.types.is_decimal(column.type):
        column = column.cast(pa.string())  # a direct cast can miss the nearest float
    is_narrow = column.type == pa.float32()
    column = column if is_narrow else column.cast(pa.float64(), safe=False)
    values, nulls = values_and_nulls(column, np.float32 if is_narrow else np.float64)
    return widened(values if nulls is None else np.where(nulls, np.nan, values))


def _typed_amounts(column: Any, parser: Parser) -> Amounts:
    if isinstance(column, np.ndarray) and column.dtype == np.float64:
        return amounts.of_numbers(column)
    if isinstance(column, pa.Array):
        if pa.types.is_dictionary(column.type):
            column = column.dictionary_decode()
        tests = pa.types.is_floating, pa.types.is_integer, pa.types.is_decimal
        if any(test(column.type) for test in tests):
            return amounts.of_numbers(_floats(column))
        return amounts.of_cells(text_cells(column), parser)
    typed = np.array([is_number(cell) for cell in column], dtype=bool)
    words = text_cells([None if is_number(cell) else cell for cell in column])
    written = amounts.of_cells(words, parser)
    given = amounts.of_numbers(np.array([_float(c) if is_number(c) else 0.0 for c in column]))
    return replace(
        written,
        values=np.where(typed, given.values, written.values),
        cell_kinds=np.where(typed, given.cell_kinds, written.cell_kinds),
    )


def _float(number: Any) -> float:
    """It goes by way of its text, which keeps a float32's cents and cannot overflow."""
    return float(str(number) if isinstance(number, np.floating | int) else number)


@dataclass(eq=False, kw_only=True)
class ColumnBatch(Batch):
    """Each column is an Arrow array, a NumPy array or a list of Python values."""

    columns: dict[int, Any]
    first_row: int | None  # None where rows have no order
    of_file: str = ""
    width: int = 0
    # Fetches another column of these rows, where `columns` has only those that are needed.
    fetch: Callable[[int], Any] | None = None
    # Fetches any rows of a column, counted from the source's first, where few cost less than many.
    fetch_part: Callable[[slice, int], Any] | None = None

    def _column(self, column: int) -> Any:
        if column not in self.columns and self.fetch:
            self.columns[column] = self.fetch(column)
        return self.columns[column]

    def written(self, column: int) -> Cells:
        return text_cells(self._column(column))

    def cell(self, index: int, column: int) -> str:
        if column in self.supplied:
            return super().cell(index, column)
        if column not in self.columns and self.fetch_part and self.first_row:
            at = self.first_row - 1 + index
            alone = self.fetch_part(slice(at, at + 1), column)
        else:
            alone = self._column(column)[index : index + 1]
        return text_of(text_cells(alone)[0].as_py())

    def row(self, index: int) -> list[str]:
        return [self.cell(int(index), at) for at in range(self.width or len(self.columns))]

    def all_columns(self) -> list[Any]:
        return [self._column(at) for at in range(self.width or len(self.columns))]

    def all_text(self) -> list[Cells]:
        columns = (one for one in self.all_columns() if not isinstance(one, np.ndarray))
        return [text_cells(c) for c in columns if not isinstance(c, pa.Array) or is_text(c.type)]

    def _parse(self, column: int, kind: CellType) -> Any:
        found = None if column in self.supplied else self._column(column)
        is_encoded = isinstance(found, pa.DictionaryArray) and not found.null_count
        if kind == "text" and found is not None and is_encoded:
            texts, text_of_entry = distinct(text_cells(found.dictionary))
            return texts, text_of_entry[np.from_dlpack(found.indices).astype(np.intp)]
        return super()._parse(column, kind)

    def _amounts(self, column: int, parser: Parser) -> Amounts:
        if column in self.supplied:
            return super()._amounts(column, parser)
        return _typed_amounts(self._column(column), parser)

    def _dates(self, column: int) -> Dates:
        if column in self.supplied or not is_dated(self._column(column)):
            return super()._dates(column)
        days, seconds, nulls = days_and_seconds(self._column(column))
        days = days.clip(FIRST_DAY, LAST_DAY)
        return Dates.typed(days if nulls is None else np.where(nulls, NO_DATE, days), seconds)

    def place(self, index: int) -> str:
        if self.first_row is None:
            return "a row"
        return f"row {self.first_row + index}{self.of_file}"

    def appending(self, endings: Cells) -> bytes:
        return delimited(self.all_columns(), ",", endings)


class MemorySource(Source, Inputs):
    """Loose columns are no printout, so they have no rows of totals."""

    may_have_totals = False

    def __init__(self, names: list[str]) -> None:
        self.name, self.header = "the data", Header(tuple(names))
        self.delimiter = ","
        self._columns: dict[int, Any] = {}
        self._first_cells: dict[int, list[str]] = {}

    @classmethod
    def of(cls, columns: dict[str, Any]) -> "MemorySource":
        """The columns are given by name, and are equally long."""
        source = cls(list(columns))
        source._columns = dict(enumerate(columns.values()))
        return source

    def sources(self) -> Generator[Source]:
        yield self

    def _first_rows(self) -> list[Row]:
        return []

    def first_cells(self, column: int) -> list[str]:
        if column not in self._first_cells:
            cells = text_cells(self.part(slice(SAMPLED_ROWS), column))
            self._first_cells[column] = texts_of(cells)
        return self._first_cells[column]

    def part(self, rows: slice, index: int) -> Any:
        """Some rows of a column are given as an Arrow array, a NumPy array or a list."""
        return self._columns[index][rows]

    @property
    def row_count(self) -> int:
        """All columns have so many rows."""
        return len(self._columns[0])

    def _batches(self, needs: Needs) -> Iterator[Batch]:
        def batch_of(some: slice) -> Batch:
            return ColumnBatch(
                size=some.stop - some.start,
                columns={},  # each is converted when it is parsed
                width=len(self.header.names),
                first_row=some.start + 1,
                fetch=partial(self.part, some),
                fetch_part=self.part,
            )

        return in_batches(self.row_count, batch_of, needs)


def in_batches(rows: int, batch_of: Callable[[slice], Batch], needs: Needs) -> Iterator[Batch]:
    """Cut the rows into equal batches, and parse the needed columns on other threads."""
    count = math.ceil(rows / BATCH_ROWS)
    parts = (slice(rows * at // count, rows * (at + 1) // count) for at in range(count))
    each = on_workers if count > 1 else map  # one batch is not worth starting a thread
    return each(partial(prepare, needs=needs), map(batch_of, parts))
