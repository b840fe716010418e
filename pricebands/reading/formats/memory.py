"""Columns that are already in memory are read as a file's are."""

from collections.abc import Generator, Iterator, Mapping
from functools import partial
from typing import Any

from pricebands.core.arrow_arrays import text_of
from pricebands.core.model import Floats
from pricebands.core.typed_cells import text_cells
from pricebands.reading.formats.header import Header, Row
from pricebands.reading.formats.source import SAMPLED_ROWS, Batch, Inputs, Needs, Source
from pricebands.reading.formats.typed import BATCH_ROWS, ColumnBatch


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

    def column(self, index: int) -> Any:
        """A column is an Arrow array, a NumPy array or a list."""
        return self._columns[index]

    def sources(self) -> Generator[Source]:
        yield self

    def _first_rows(self) -> list[Row]:
        return []

    def first_cells(self, column: int) -> list[str]:
        if column not in self._first_cells:
            cells = text_cells(self.part(slice(SAMPLED_ROWS), column)).to_pylist()
            self._first_cells[column] = [text_of(cell) for cell in cells]
        return self._first_cells[column]

    def part(self, rows: slice, index: int) -> Any:
        """Some rows of a column are given without converting the rest."""
        return self.column(index)[rows]

    def _batches(self, needs: Needs) -> Iterator[Batch]:
        return self.in_batches({index: self.column(index) for index in needs.columns})

    def in_batches(
        self, columns: Mapping[int, Any], repeats: Floats | None = None
    ) -> Iterator[Batch]:
        """With `repeats`, each row stands for so many, which an engine has counted."""
        rows = len(next(iter(columns.values())) if repeats is None else repeats)
        for first in range(0, rows, BATCH_ROWS):
            some = slice(first, first + BATCH_ROWS)
            yield ColumnBatch(
                size=min(BATCH_ROWS, rows - first),
                columns={index: column[some] for index, column in columns.items()},
                width=len(self.header.names),
                first_row=first + 1 if repeats is None else None,
                repeats=None if repeats is None else repeats[some],
                fetch=partial(self.part, some) if repeats is None else None,
                fetch_part=self.part,
            )
