"""Read each planned column of one file in the way that all of its cells show."""

import pickle
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import IO, NamedTuple

import numpy as np
import pyarrow as pa

from pricebands.core.arrow_arrays import cells_of, filled_cells, take
from pricebands.core.atomic import scratch_file
from pricebands.core.errors import DataError
from pricebands.core.model import NO_ID, Floats, Ints, Mask
from pricebands.core.notices import Notice
from pricebands.core.plan import Planned
from pricebands.core.roles import CellType, Role
from pricebands.core.wording import quoted
from pricebands.reading.cells.currencies import sign_named
from pricebands.reading.conventions.writing import (
    Convention,
    DateOrdering,
    DecimalMark,
    PooledProof,
)
from pricebands.reading.formats.header import Header
from pricebands.reading.formats.source import Batch, Needs, Source
from pricebands.reading.layouts import Layout, recognised
from pricebands.reading.options import ReadOptions
from pricebands.reading.rows.where import Where

_ADDED_UP: tuple[CellType, ...] = ("amount", "count")


class Lookahead(ExitStack):
    """Looks ahead by reading a file a second time, or by storing a pipe in a temporary file."""

    def __init__(self, read: Callable[[], Iterator[Batch]], can_read_again: bool) -> None:
        super().__init__()
        self._read, self._can_read_again = read, can_read_again
        self._unread = read()
        self._batches_given = 0
        self._next: Batch | None = None
        # A pipe's batches wait in this file, at these offsets, once they have been looked at.
        self._spool: IO[bytes] | None = None
        self._spooled_offsets: deque[int] = deque()

    def __iter__(self) -> Iterator[Batch]:
        while (batch := self._peek()) is not None:
            self._next, self._batches_given = None, self._batches_given + 1
            yield batch

    def _peek(self) -> Batch | None:
        if self._next is None and self._spooled_offsets:
            self._next = self._load(self._spooled_offsets.popleft())
        elif self._next is None:
            self._next = next(self._unread, None)
        return self._next

    def following(self) -> Iterator[Batch]:
        """Yield the batches after the one that was last given, without using any up."""
        if (batch := self._peek()) is None:
            return
        yield batch
        if self._can_read_again:
            yield from islice(self._read(), self._batches_given + 1, None)
            return
        for offset in list(self._spooled_offsets):
            yield self._load(offset)
        for batch in self._unread:
            self._spool = self._spool or self.enter_context(scratch_file())
            self._spooled_offsets.append(self._spool.seek(0, 2))
            pickle.dump(batch, self._spool)
            yield batch

    def _load(self, offset: int) -> Batch:
        assert self._spool is not None
        self._spool.seek(offset)
        batch: Batch = pickle.load(self._spool)
        return batch


class CarriedDown(NamedTuple):
    """Columns that describe every line of an order or a product, but stand on its first."""

    key: int
    columns: frozenset[int]

    @classmethod
    def among(
        cls, header: Header, columns: Collection[int], asked: Layout | None
    ) -> "CarriedDown | None":
        """Find those of some columns that need filling, by the layout asked for or recognised."""
        layout = asked or (recognised(header.names) if columns else None)
        if layout is None:
            return None
        keys = layout.columns.get("order") or layout.columns.get("parent") or ()
        key = layout.find(keys[0], header.names) if keys else None
        found = {
            at
            for at in columns
            if at != key
            and layout.covers(layout.first_line, header.names[at])
            and not layout.covers(layout.every_line, header.names[at])
        }
        return cls(key, frozenset(found)) if found and key is not None else None

    def read(self, source: Source, needs: Needs) -> Iterator[Batch]:
        """Fill each blank cell from the first line above it with the same key."""
        if source.is_in_an_engine:
            return (self._without_blanks(batch, source) for batch in source.batches(needs))
        return self._filled(source.batches(replace(needs, columns=needs.columns | {self.key})))

    def starts_afresh(self, batch: Batch, rows: list[int]) -> bool:
        """Tell whether these rows all have new keys, so that nothing is carried onto them."""
        keys = batch.ids(self.key)
        return all(row == 0 or keys[row] != keys[row - 1] for row in rows)

    def _without_blanks(self, batch: Batch, source: Source) -> Batch:
        for column in self.columns:
            if not filled_cells(batch.cells(column)).all():
                raise DataError(
                    f"in this export, {quoted(source.header.title(column))} stands only on "
                    "some lines, and a lazy frame has no order to fill it by. Pass the path "
                    "instead."
                )
        return batch

    def _filled(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        last_key, firsts = NO_ID, {column: cells_of([""]) for column in self.columns}
        for batch in batches:
            keys = batch.ids(self.key)
            starts = (keys != np.append(last_key, keys[:-1])) | (keys == NO_ID)
            # Counted from 1, since 0 is the first line that an earlier batch ended under.
            rows = np.arange(1, batch.size + 1)
            first_line = np.maximum.accumulate(rows * starts)
            filled = {}
            for column in self.columns:
                cells = batch.cells(column)
                known = pa.concat_arrays([firsts[column], cells])
                filled[column] = take(known, np.where(filled_cells(cells), rows, first_line))
                firsts[column] = take(known, first_line[-1:])
            last_key = keys[-1]
            yield batch.filled(filled)


class Columns:
    """One file's batches, and the values of each planned column in them."""

    def __init__(
        self, source: Source, at: Mapping[Planned, int], options: ReadOptions, pooled: PooledProof
    ) -> None:
        self.source, self.at, self._options, self._pooled = source, at, options, pooled
        prices = [column for planned, column in at.items() if planned.role == "price"]
        self.prices = [self._price_mark(column, index) for index, column in enumerate(prices)]
        first = next(iter(self.prices), None)
        self._marks = {
            planned: DecimalMark(source, column, "count", beside=first)
            for planned, column in at.items()
            if planned.cell_type == "count"
        }
        self._orders = {
            planned: DateOrdering(source, column, options.date_order)
            for planned, column in at.items()
            if planned.cell_type == "date"
        }
        self.where = Where(source, options, first)
        self.batches = Lookahead(self._read, source.can_read_again)

    def one(self, role: Role) -> Planned | None:
        """Give the file's column with a role, if it has one."""
        return next((planned for planned in self.at if planned.role == role), None)

    def _price_mark(self, column: int, index: int) -> DecimalMark:
        options = self._options
        saved = options.saved[index].decimal if options.saved else None
        mark = DecimalMark(self.source, column, "amount", options.decimal, saved=saved)
        if options.currency is not None and (stated := sign_named(options.currency)):
            mark.currencies.add(stated.codes)
        return mark

    def conventions(self) -> list[Convention]:
        """List the conventions of the planned columns, and of those in conditions."""
        of_filters = [one.convention for one in self.where.filters if one.convention]
        return [*self.prices, *self._marks.values(), *self._orders.values(), *of_filters]

    def carried_down(self) -> CarriedDown | None:
        """Fill in the columns that stand only on the first line of an order."""
        describing = {at for planned, at in self.at.items() if planned.cell_type not in _ADDED_UP}
        describing |= {one.column for one in self.where.filters}
        request = self._options.report
        return CarriedDown.among(
            self.source.header, describing, request.layout if request else None
        )

    def _read(self) -> Iterator[Batch]:
        planned = {(column, one.cell_type) for one, column in self.at.items()}
        added_up = {pair for pair in planned if pair[1] in _ADDED_UP}
        filters = self.where.filters
        describing = (planned - added_up) | {(one.column, one.cell_type) for one in filters}
        carried = self.carried_down()
        columns = {column for column, _ in added_up | describing}
        timed = {column for column, cell_type in planned if cell_type != "date"}
        timed |= {one.column for one in filters if not one.goes_by_day}
        if carried:
            describing = {pair for pair in describing if pair[0] not in carried.columns}
        needs = Needs(
            price=next(iter(self.at.values()), 0),
            columns=frozenset(columns),
            parsed=frozenset(added_up | describing),
            by_day=frozenset(columns - timed),
            whole_rows=self._options.whole_rows,
        )
        return carried.read(self.source, needs) if carried else self.source.batches(needs)

    def wanted_rows(self, batch: Batch) -> Mask:
        """Mark the rows that meet every condition."""
        rows = np.ones(batch.size, dtype=bool)
        for one in self.where.filters_for(batch):
            if one.convention:
                self.prices[0].observe_left_out(batch.as_written)
                evidence = partial(self.where.passing, up_to=one)
                self._settle(one.convention, batch, one.evidence(batch, rows), evidence)
            rows &= one.passes(batch)
        return rows

    def _settle(
        self, convention: Convention, batch: Batch, rows: Mask, rows_of: Callable[[Batch], Mask]
    ) -> None:
        convention.observe(batch, rows)
        if convention.is_open:
            self._look_further(convention, rows_of)

    def _look_further(self, convention: Convention, rows_of: Callable[[Batch], Mask]) -> None:
        convention.look_through((later, rows_of(later)) for later in self.batches.following())
        if convention.is_open:
            convention.conclude(self._pooled.of(convention))

    def price(self, mark: DecimalMark, batch: Batch, rows: Mask) -> Floats:
        """Read a price column, with NaN for no price. A currency may hint at its mark."""
        own, currency = batch.as_written, self.one("currency")
        if currency and mark.choice is None and mark.amounts(own).ambiguous:
            texts, text_of_row = batch.texts(self.at[currency])
            signs = (sign_named(texts[at]) for at in set(text_of_row[rows].tolist()))
            mark.currencies |= {sign.codes for sign in signs if sign}
        self._settle(mark, own, rows, self.where.passing)
        return mark.read(own)

    def later_prices(self) -> Iterator[tuple[Batch, Floats]]:
        """Yield the batches still to come with their prices, without using them up."""
        mark = self.prices[0]
        if mark.choice is None:
            self._look_further(mark, self.where.passing)
        return ((batch, mark.read(batch.as_written)) for batch in self.batches.following())

    def assumed_marks(self, rows: int) -> list[Notice]:
        """Give notices of the marks that no cell proved, in a file of so many rows."""
        marks = (*self.prices, *self._marks.values())
        return [notice for mark in marks for notice in mark.notices(rows)]

    def numbers(self, planned: Planned, batch: Batch, rows: Mask) -> Floats:
        """Read a column of counts or sums, with NaN where a cell is no number."""
        self._settle(self._marks[planned], batch.as_written, rows, self.where.passing)
        return self._marks[planned].read(batch.as_written)

    def date_order(self) -> str | None:
        """Give the order of day and month in the column of dates, if it was needed."""
        return next((ordering.choice for ordering in self._orders.values()), None)

    def days(self, planned: Planned, batch: Batch, rows: Mask) -> Ints:
        """Read a column of dates as days since 1970."""
        self._settle(self._orders[planned], batch, rows, self.where.passing)
        return self._orders[planned].read(batch)
