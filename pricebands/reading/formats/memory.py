"""Columns that are already in memory."""

from collections.abc import Iterator
from typing import Any

from pricebands.core.arrow_arrays import text_of
from pricebands.core.model import Floats
from pricebands.core.typed_cells import text_cells
from pricebands.reading.formats.header import Header, Row
from pricebands.reading.formats.source import SAMPLED_ROWS, Batch, Inputs, Needs, Source
from pricebands.reading.formats.typed import BATCH_ROWS, ColumnBatch


class MemorySource(Source, Inputs):
    may_have_totals = False

    def __init__(self, names: list[str]) -> None:
        self.name, self.header = "the data", Header(tuple(names))
        self.delimiter = ","
        self._columns: dict[int, Any] = {}
        self._repeats: Floats | None = None
        self._squared_weights: Floats | None = None

    @classmethod
    def of(
        cls,
        columns: dict[str, Any],
        repeats: Floats | None = None,
        squared_weights: Floats | None = None,
    ) -> "MemorySource":
        """With `repeats`, each row stands for so many, which an engine has counted."""
        source = cls(list(columns))
        source._columns = dict(enumerate(columns.values()))
        source._repeats, source._squared_weights = repeats, squared_weights
        return source

    def column(self, index: int) -> Any:
        return self._columns[index]

    def sources(self) -> Iterator[Source]:
        yield self

    def _first_rows(self) -> list[Row]:
        return []

    def sample(self, column: int) -> list[str]:
        cells = text_cells(self.column(column)[:SAMPLED_ROWS]).to_pylist()
        return [text_of(cell) for cell in cells if cell.strip()]

    def _batches(self, needs: Needs) -> Iterator[Batch]:
        columns = {index: self.column(index) for index in needs.columns}
        rows = len(columns[needs.price])
        for first in range(0, rows, BATCH_ROWS):
            some = slice(first, first + BATCH_ROWS)
            batch = ColumnBatch(
                size=min(BATCH_ROWS, rows - first),
                columns={index: column[some] for index, column in columns.items()},
                first_row=first + 1 if self._repeats is None else None,
            )
            if self._repeats is not None:
                batch.repeats = self._repeats[some]
            if self._squared_weights is not None:
                batch.squared_weights = self._squared_weights[some]
            yield batch
