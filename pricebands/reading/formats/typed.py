"""Batches whose cells have types: Arrow arrays, NumPy arrays or lists of Python values."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from pricebands.core.arrow_arrays import Cells, cells_of, distinct, text_of
from pricebands.core.model import NO_DATE, Floats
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
from pricebands.reading.cells import amounts
from pricebands.reading.cells.amounts import Amounts, Parser
from pricebands.reading.cells.dates import Dates
from pricebands.reading.formats.source import Batch, Kind

BATCH_ROWS = 1 << 17


def _floats(column: pa.Array) -> Floats:
    if not pa.types.is_integer(column.type) and column.type != pa.float64():
        column = column.cast(pa.string())  # so that a float32 19.99 stays 19.99
    values, nulls = values_and_nulls(column.cast(pa.float64(), safe=False), np.float64)
    return np.asarray(values if nulls is None else np.where(nulls, np.nan, values))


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
    """By way of its text, which keeps a float32's cents and cannot overflow."""
    return float(str(number) if isinstance(number, np.floating | int) else number)


@dataclass(eq=False, kw_only=True)
class ColumnBatch(Batch):
    columns: dict[int, Any]
    first_row: int | None  # None where rows have no order
    of_file: str = ""
    # Fetches the columns that hold words, where `columns` has only those that are needed.
    fetch: Callable[[], dict[int, Any]] | None = None

    def _column(self, column: int) -> Any:
        return self.columns[column] if column in self.columns else self._everything.get(column)

    def written(self, column: int) -> Cells:
        found = self._column(column)
        return cells_of(["0"] * self.size) if found is None else text_cells(found)

    @cached_property
    def _everything(self) -> dict[int, Any]:
        return self.columns | (self.fetch() if self.fetch else {})

    def cell(self, index: int, column: int) -> str:
        if column in self.supplied:
            return super().cell(index, column)
        found = self._column(column)
        return "0" if found is None else text_of(text_cells(found[index : index + 1])[0].as_py())

    def row(self, index: int) -> list[str]:
        """A column that was not fetched holds no words, and stands here as 0."""
        return [self.cell(int(index), column) for column in range(max(self._everything) + 1)]

    def all_columns(self) -> list[Any]:
        return [self.columns[column] for column in sorted(self.columns)]

    def all_text(self) -> list[Cells]:
        return [
            text_cells(column)
            for column in self._everything.values()
            if not isinstance(column, pa.Array) or is_text(column.type)
        ]

    def _parse(self, column: int, kind: Kind) -> Any:
        found = self.columns.get(column)
        is_encoded = isinstance(found, pa.DictionaryArray) and not found.null_count
        if kind == "text" and found is not None and is_encoded and column not in self.supplied:
            texts, text_of_entry = distinct(text_cells(found.dictionary))
            return texts, text_of_entry[np.from_dlpack(found.indices).astype(np.intp)]
        return super()._parse(column, kind)

    def _amounts(self, column: int, parser: Parser) -> Amounts:
        if column in self.supplied:
            return super()._amounts(column, parser)
        return _typed_amounts(self.columns[column], parser)

    def _dates(self, column: int) -> Dates:
        if column in self.supplied or not is_dated(self.columns[column]):
            return super()._dates(column)
        days, seconds, nulls = days_and_seconds(self.columns[column])
        days = days.clip(FIRST_DAY, LAST_DAY)
        return Dates.typed(days if nulls is None else np.where(nulls, NO_DATE, days), seconds)

    def place(self, index: int) -> str:
        if self.first_row is None:
            return "a row"
        return f"row {self.first_row + index}{self.of_file}"

    def appending(self, endings: Cells) -> bytes:
        return delimited(self.all_columns(), ",", endings)
