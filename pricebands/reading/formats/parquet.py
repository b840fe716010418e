"""A Parquet file is opened as a source."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet

from pricebands.core.arrow_arrays import texts_of
from pricebands.core.errors import DataError
from pricebands.core.typed_cells import is_text, text_cells
from pricebands.reading.formats.header import Header, Row
from pricebands.reading.formats.source import (
    SAMPLED_ROWS,
    Batch,
    Needs,
    Source,
    on_workers,
    prepare,
)
from pricebands.reading.formats.stream import Part
from pricebands.reading.formats.typed import BATCH_ROWS, ColumnBatch


class ParquetSource(Source):
    """Only the columns that are needed are read, a batch at a time."""

    def __init__(self, part: Part, file: IO[bytes]) -> None:
        self.name, self._of_file, self._done = part.name, part.of_file, 0
        self._bytes = pa.PythonFile(file, mode="r")
        try:
            self._file = self._opened()
        except (pa.ArrowException, OSError) as error:
            raise self._damaged() from error
        self._first_cells: dict[int, list[str]] = {}
        self._schema = self._file.schema_arrow
        self.header = Header(tuple(self._schema.names))

    def _opened(self, encoded: Sequence[str] = ()) -> pyarrow.parquet.ParquetFile:
        # In nanoseconds, Spark's timestamp 9999-12-31 would wrap around to 1816.
        return pyarrow.parquet.ParquetFile(
            self._bytes, pre_buffer=False, coerce_int96_timestamp_unit="us", read_dictionary=encoded
        )

    def _damaged(self) -> DataError:
        return DataError(f"{self.name} is a cut-off or damaged Parquet file. Copy it again.")

    def _parts(
        self, columns: Sequence[int], size: int, encoded: Sequence[str] = (), first_group: int = 0
    ) -> Iterator[dict[int, Any]]:
        names = [self._schema.names[column] for column in columns]
        by_name = len(set(self._schema.names)) == len(self._schema.names)
        try:
            file = self._opened(encoded)
            for group in range(first_group, file.num_row_groups):
                for part in file.iter_batches(size, [group], names if by_name else None, False):
                    keys = names if by_name else columns
                    if part.num_rows:
                        yield dict(zip(columns, map(part.column, keys), strict=True))
        except (pa.ArrowException, OSError) as error:
            raise self._damaged() from error

    def _batches(self, needs: Needs) -> Iterator[Batch]:
        return on_workers(partial(prepare, needs=needs), self._unparsed(needs))

    def _unparsed(self, needs: Needs) -> Iterator[Batch]:
        wanted = sorted(range(len(self._schema)) if needs.whole_rows else needs.columns)
        grouped = {column for column, kind in needs.parsed if kind == "text"}
        encoded = [
            self._schema.names[column]
            for column in grouped
            if is_text(self._schema.types[column]) and not needs.whole_rows
        ]
        first = 0
        for columns in self._parts(wanted, BATCH_ROWS, encoded):
            size = len(columns[wanted[0]])
            yield ColumnBatch(
                size=size,
                columns=columns,
                first_row=first + 1,
                of_file=self._of_file,
                width=len(self._schema),
                fetch=partial(self._column, first),
            )
            self._done = first = first + size

    def _column(self, first: int, column: int) -> Any:
        """Give one more column of the batch that starts at this row."""
        group = 0
        while first >= (size := self._file.metadata.row_group(group).num_rows):
            first, group = first - size, group + 1
        parts = self._parts([column], BATCH_ROWS, first_group=group)
        return next(islice(parts, first // BATCH_ROWS, None))[column]

    @property
    def is_empty(self) -> bool:
        return not self._file.metadata.num_rows

    def _first_rows(self) -> list[Row]:
        return []

    def first_cells(self, column: int) -> list[str]:
        if column not in self._first_cells:
            part = (
                next(self._parts([column], SAMPLED_ROWS), None) if column < self.own_width else None
            )
            self._first_cells[column] = texts_of(text_cells(part[column])) if part else []
        return self._first_cells[column]

    def share_read(self) -> float | None:
        return self._done / max(int(self._file.metadata.num_rows), 1)
