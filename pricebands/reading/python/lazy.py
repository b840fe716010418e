"""A lazy frame stays in its engine, which groups and adds but decides nothing.

The engine counts the different rows in the columns that are needed. The ordinary reader judges
those, and its verdict on each goes back to the engine as a join. Where nearly all rows differ that
saves nothing, so an engine that can stream them does so instead.
"""

import uuid
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from copy import copy
from dataclasses import replace
from functools import partial, reduce
from operator import and_
from typing import Any, NamedTuple

import narwhals.stable.v2 as nw
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pricebands.core.errors import DataError, UsageError
from pricebands.core.model import Floats, Ints
from pricebands.core.plan import Plan, Planned
from pricebands.core.wording import quoted
from pricebands.reading.columns import Columns
from pricebands.reading.conventions.writing import PooledProof
from pricebands.reading.formats.source import (
    SAMPLED_ROWS,
    Batch,
    Needs,
    Source,
    on_workers,
    prepare,
)
from pricebands.reading.formats.typed import BATCH_ROWS, ColumnBatch, MemorySource, in_batches
from pricebands.reading.kept import Cells, Measures
from pricebands.reading.lines import Lines
from pricebands.reading.options import ReadOptions
from pricebands.reading.pooling import locate
from pricebands.reading.python.columns import column_of
from pricebands.reading.values import Values

UNUSED = -1  # the cell of a row that does not count


class Engine(NamedTuple):
    """A frame is given as the engine's own, and comes back as such."""

    # It gives the columns these names, by position.
    renamed: Callable[[Any, Sequence[str]], Any]
    # It adds a table's columns to the rows that match on the keys, null ones too. The keys map a
    # frame's column to the table's. The last argument asks it to keep any order that rows have.
    joined: Callable[[Any, pa.Table, Mapping[str, str], bool], Any]
    # An engine in this process can hand over its rows so many at a time.
    streamed: Callable[[Any, int], Generator[pa.Table]] | None = None


def _polars_joined(frame: Any, table: pa.Table, keys: Mapping[str, str], in_order: bool) -> Any:
    import polars as pl

    types = frame.collect_schema()
    other = pl.DataFrame(table).lazy().cast({key: types[name] for name, key in keys.items()})
    on = {"left_on": list(keys), "right_on": list(keys.values())}
    order = "left" if in_order else "none"
    return frame.join(other, how="left", nulls_equal=True, maintain_order=order, **on)


def _polars_streamed(frame: Any, rows: int) -> Generator[pa.Table]:
    for part in frame.collect_batches(chunk_size=rows):
        yield part.to_arrow()


def _duckdb_streamed(frame: Any, rows: int) -> Generator[pa.Table]:
    with frame.to_arrow_reader(rows) as parts:  # the connection is busy until this is closed
        yield from map(pa.table, parts)


def _duckdb_renamed(frame: Any, names: Sequence[str]) -> Any:
    quoted = (name.replace('"', '""') for name in names)
    return frame.project(", ".join(f'#{at} AS "{name}"' for at, name in enumerate(quoted, 1)))


def _duckdb_joined(frame: Any, table: pa.Table, keys: Mapping[str, str], in_order: bool) -> Any:
    pricebands_verdicts = table  # DuckDB finds it by this name, on the frame's own connection
    view = f"pricebands_{uuid.uuid4().hex}"
    on = " AND ".join(f"{name} IS NOT DISTINCT FROM {key}" for name, key in keys.items())
    place, order = ("row_number() OVER ()", "ORDER BY place") if in_order else ("0", "")
    added = [name for name in pricebands_verdicts.column_names if name not in keys.values()]
    return frame.query(
        view,
        f"SELECT {', '.join([*frame.columns, *added])} FROM (SELECT *, {place} AS place FROM "
        f"{view}) LEFT JOIN pricebands_verdicts ON {on} {order}",
    )


def _spark_joined(frame: Any, table: pa.Table, keys: Mapping[str, str], in_order: bool) -> Any:
    other = frame.sparkSession.createDataFrame(table)
    on = reduce(and_, (frame[name].eqNullSafe(other[key]) for name, key in keys.items()))
    return frame.join(other, on, "left").drop(*keys.values())


def _ibis_joined(frame: Any, table: pa.Table, keys: Mapping[str, str], in_order: bool) -> Any:
    import ibis

    other = ibis.memtable(table)
    on = [frame[name].identical_to(other[key]) for name, key in keys.items()]
    return frame.left_join(other, on).drop(*keys.values())


_SPARK = Engine(lambda frame, names: frame.toDF(*names), _spark_joined)
_ENGINES = {
    nw.Implementation.POLARS: Engine(
        lambda frame, names: frame.rename(dict(zip(frame.collect_schema(), names, strict=True))),
        _polars_joined,
        _polars_streamed,
    ),
    nw.Implementation.DUCKDB: Engine(_duckdb_renamed, _duckdb_joined, _duckdb_streamed),
    nw.Implementation.PYSPARK: _SPARK,
    nw.Implementation.PYSPARK_CONNECT: _SPARK,
    nw.Implementation.IBIS: Engine(
        lambda frame, names: frame.rename(dict(zip(names, frame.columns, strict=True))),
        _ibis_joined,
    ),
}


def engine_of(frame: nw.LazyFrame[Any]) -> Engine:
    """Find a lazy frame's engine, and refuse one of any other library."""
    if frame.implementation not in _ENGINES:
        raise UsageError("a lazy frame must be of polars, DuckDB, Spark or Ibis. Collect it first.")
    engine, native = _ENGINES[frame.implementation], frame.to_native()
    is_recent = hasattr(native, "collect_batches") or hasattr(native, "to_arrow_reader")
    return engine if is_recent else engine._replace(streamed=None)


class LazySource(MemorySource):
    """In the engine the columns go by plain names, since a user's may hold any character."""

    is_in_an_engine = True

    def __init__(self, native: Any, options: ReadOptions) -> None:
        given = nw.from_native(native)
        self._engine, self._options = engine_of(given), options
        super().__init__(given.collect_schema().names())
        self._names = [f"column_{at}" for at in range(len(self.header.names))]
        self._frame: nw.LazyFrame[Any] = nw.from_native(self._engine.renamed(native, self._names))
        self._types = self._frame.collect_schema()
        self._head = self._fetched(self._frame.head(SAMPLED_ROWS))
        # The last grouping: its keys by their columns, its rows, and what was added up for each.
        self._keys: dict[int, str] = {}
        self._counted = self._head
        self._more: tuple[list[str], list[nw.Expr]] = [], []
        self._streams, self._open_streams = False, ExitStack()

    def sources(self) -> Generator[Source]:
        with self._open_streams:  # an error leaves its stream half read
            yield self

    def follow(self, plan: Plan) -> None:
        """Order ids, and times that are written as text, set nearly every row apart."""
        dates = (int(locate(planned, self) or 0) for planned in plan.of("date"))
        texts = (self.sample(at) for at in dates if self._types[self._names[at]] == nw.String)
        has_times = any(":" in cell for cells in texts for cell in cells)
        rows_differ = has_times or bool(plan.of("order", "sum_per"))
        # Labels are joined to the frame, which takes the groups.
        self._streams = rows_differ and bool(self._engine.streamed) and not self._options.whole_rows

    @property
    def is_grouped(self) -> bool:
        return not self._streams

    def part(self, rows: slice, index: int) -> Any:
        """Only the first rows are at hand, to show what a column holds."""
        return column_of(self._head.column(index)[rows])

    def _fetched(self, frame: nw.LazyFrame[Any]) -> pa.Table:
        return self._in_own_zones(frame.collect(backend="pyarrow").to_native())

    def _in_own_zones(self, table: pa.Table) -> pa.Table:
        """Timestamps get the zone in which the engine shows them."""
        for at, (name, kind) in enumerate(zip(table.column_names, table.schema.types, strict=True)):
            zone = getattr(self._types.get(name), "time_zone", None)
            if zone and pa.types.is_timestamp(kind):
                table = table.set_column(at, name, table[name].cast(pa.timestamp(kind.unit, zone)))
        return table

    def _batches(self, needs: Needs) -> Iterator[Batch]:
        for column in needs.columns:
            if self._types[self._names[column]] == nw.Object:
                raise DataError(
                    f"column {quoted(self.header.names[column])} holds Python's objects, which a "
                    "lazy frame cannot hand over. Collect the frame first."
                )
        if self._streams:
            return on_workers(partial(prepare, needs=needs), self._streamed(needs))
        return self._grouped(needs)

    def _streamed(self, needs: Needs) -> Iterator[Batch]:
        assert self._engine.streamed
        names = {column: self._names[column] for column in needs.columns}
        parts = self._engine.streamed(self._frame.select(*names.values()).to_native(), BATCH_ROWS)
        self._open_streams.callback(parts.close)
        for table in map(self._in_own_zones, filter(len, parts)):
            yield ColumnBatch(
                size=len(table),
                columns={column: column_of(table[name]) for column, name in names.items()},
                width=len(self.header.names),
                first_row=None,
            )

    def _grouped(self, needs: Needs) -> Iterator[Batch]:
        keys = {column: self._names[column] for column in sorted(needs.columns)}
        for column in needs.by_day:  # a moment's day is enough, and there are far fewer days
            if self._types[self._names[column]] == nw.Datetime:
                keys[column] = f"day_{column}"
                day = nw.col(self._names[column]).dt.date()
                self._frame = self._frame.with_columns(day.alias(keys[column]))
        self._keys, (more_keys, sums) = keys, self._more
        groups = self._frame.group_by(*keys.values(), *more_keys)
        self._counted = self._fetched(groups.agg(nw.len().alias("repeats"), *sums))
        columns = {column: column_of(self._counted[key]) for column, key in keys.items()}
        repeats = self._numbers("repeats")

        def batch_of(some: slice) -> Batch:
            return ColumnBatch(
                size=some.stop - some.start,
                columns={index: column[some] for index, column in columns.items()},
                width=len(self.header.names),
                first_row=None,
                repeats=repeats[some],
            )

        return in_batches(len(repeats), batch_of, needs)

    @property
    def can_read_again(self) -> bool:
        """A second query could give its rows in another order."""
        return False

    def _numbers(self, name: str, rows: slice = slice(None)) -> Floats:
        return np.asarray(self._counted[name][rows].to_numpy(), dtype=np.float64)

    def _rows_counted(self) -> int:
        return int(pc.sum(self._counted["repeats"], min_count=0).as_py())

    def _joined(self, verdicts: Mapping[str, Any], in_order: bool) -> nw.LazyFrame[Any]:
        """`verdicts` have a cell for each row of the last grouping."""
        keys = {name: f"key_{column}" for column, name in self._keys.items()}
        table = pa.table({key: self._counted[name] for name, key in keys.items()} | dict(verdicts))
        joined = self._engine.joined(self._frame.to_native(), table, keys, in_order)
        return nw.from_native(joined)  # type: ignore[no-any-return]

    def with_columns(self, columns: Mapping[str, Any]) -> Any:
        verdicts = {f"added_{at}": cells for at, cells in enumerate(columns.values())}
        frame = self._joined(verdicts, in_order=True).select(*self._names, *verdicts)
        return self._engine.renamed(frame.to_native(), [*self.header.names, *columns])

    def added_up(
        self,
        measured: Iterable[tuple[Lines, Ints, Measures]],
        by: Sequence[Planned],
        counting: Sequence[Planned],
        values: Values,
    ) -> Iterator[Cells]:
        """Have the engine add up the measures by cell, and by the columns that split the rows."""
        size, rows = len(self._counted), self._rows_counted()
        cells = np.full(size, UNUSED)
        parts: dict[tuple[str, int], Floats] = defaultdict(lambda: np.zeros(size))
        for lines, numbers, measures in measured:
            cells[lines.positions] = numbers
            for name, columns in measures.items():
                for index, part in enumerate(columns):
                    parts[name, index][lines.positions] = 1 if part is None else part
        names = {key: f"part_{at}" for at, key in enumerate(parts)}
        # To add up a 1 for each row is to count the rows, which the engine does anyway.
        names |= {key: "repeats" for key in parts if (parts[key] == 1)[cells != UNUSED].all()}
        summed = {name: parts[key] for key, name in names.items() if name != "repeats"}
        joined = copy(self)
        joined._frame = self._joined({"cell": cells} | summed, False)
        for wanted, sums in (by, names), *(([one], {}) for one in counting):
            joined._more = (
                ["cell"],
                [nw.col(name).sum() for name in sums.values() if name in summed],
            )
            yield from joined._cells(wanted, sums, values)
            if joined._rows_counted() != rows or joined._counted["cell"].null_count:
                raise DataError("the frame's rows changed while they were read. Try again.")

    def _cells(
        self, wanted: Sequence[Planned], sums: Mapping[tuple[str, int], str], values: Values
    ) -> Iterator[Cells]:
        at = {planned: int(locate(planned, self) or 0) for planned in wanted}
        columns, first = Columns(self, at, replace(self._options, where=()), PooledProof(self)), 0
        uncounted = values.not_yet_counted(wanted)
        with columns.batches as batches:
            for batch in batches:
                some, first = slice(first, first + batch.size), first + batch.size
                numbers = self._numbers("cell", some)  # NaN for a row that is new
                usable = numbers > UNUSED
                if usable.any():
                    measures: dict[str, list[Floats]] = defaultdict(list)
                    for (name, _), part in sums.items():
                        measures[name].append(self._numbers(part, some)[usable])
                    keys = values.read(wanted, columns, batch, usable)
                    new = {one: keys[one] for one in keys if one in uncounted}
                    values.count_unread(new, self._numbers("repeats", some)[usable])
                    yield Cells(numbers[usable].astype(np.intp), measures, keys)
