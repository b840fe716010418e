"""A frame that is in memory is read as a file is, rows of totals included."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from pricebands.core.errors import require
from pricebands.reading.formats.typed import MemorySource
from pricebands.reading.python.columns import aligned, column_of, is_pandas


class FrameSource(MemorySource):
    """A column is converted only as far as it is used."""

    may_have_totals = True

    def __init__(self, frame: Any, beside: Mapping[str, Any]) -> None:
        """`beside` holds more columns, which were passed as arrays."""
        self._frame = frame
        if not is_pandas(frame):
            import narwhals.stable.v2 as nw

            self._frame = nw.from_native(frame, eager_only=True)
        names = [str(name) for name in self._frame.columns]
        super().__init__([*names, *beside])
        by_position = self._frame.iloc if is_pandas(frame) else self._frame
        self._series = cache(lambda index: by_position[:, index])
        for index, data in enumerate(beside.values(), len(names)):
            self._columns[index] = column_of(aligned(data, frame))
            require(len(self._columns[index]) == len(self._frame), "the columns differ in length.")

    @property
    def row_count(self) -> int:
        return len(self._frame)

    def part(self, rows: slice, index: int) -> Any:
        if index in self._columns:
            return self._columns[index][rows]
        if is_pandas(self._frame):
            return column_of(self._series(index).iloc[rows])
        import narwhals.stable.v2 as nw
        import pyarrow as pa

        series = self._series(index)[rows]
        # `to_arrow` would copy polars' text, and keep every other thread waiting meanwhile.
        return column_of(pa.chunked_array(series) if series.dtype == nw.String else series)

    def with_columns(self, columns: Mapping[str, Any]) -> Any:
        if is_pandas(self._frame):
            import pandas as pd

            index = self._frame.index  # bare arrays would be copied
            added = {name: pd.Series(cells, index, copy=False) for name, cells in columns.items()}
            return self._frame.assign(**added)
        import narwhals.stable.v2 as nw
        import pyarrow as pa

        frame = nw.from_arrow(pa.table(dict(columns)), backend=self._frame.implementation)
        return self._frame.with_columns(frame[name] for name in columns).to_native()
