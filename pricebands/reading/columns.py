"""The planned columns of one file are each read in the way that all of their cells show."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

import numpy as np

from pricebands.core.model import Floats, Ints, Mask
from pricebands.core.notices import Notice
from pricebands.core.plan import Planned
from pricebands.core.roles import CellType, Role
from pricebands.reading.cells.currencies import sign_named
from pricebands.reading.conventions.base import Convention, PooledProof
from pricebands.reading.conventions.date_order import DateOrdering
from pricebands.reading.conventions.decimal_mark import DecimalMark
from pricebands.reading.formats.source import Batch, Needs, Source
from pricebands.reading.lookahead import Lookahead
from pricebands.reading.options import ReadOptions
from pricebands.reading.rows.carried import CarriedDown
from pricebands.reading.rows.where import Where

_ADDED_UP: tuple[CellType, ...] = ("amount", "count")


class Columns:
    """This gives one file's batches, and the values of each planned column in them."""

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
        """This is the file's column with the role, if it has one."""
        return next((planned for planned in self.at if planned.role == role), None)

    def _price_mark(self, column: int, index: int) -> DecimalMark:
        options = self._options
        saved = options.saved[index].decimal if options.saved else None
        mark = DecimalMark(self.source, column, "amount", options.decimal, saved=saved)
        if options.currency is not None and (stated := sign_named(options.currency)):
            mark.currencies.add(stated.codes)
        return mark

    def conventions(self) -> list[Convention]:
        """These are the conventions of the planned columns, and of those in conditions."""
        of_filters = [one.convention for one in self.where.filters if one.convention]
        return [*self.prices, *self._marks.values(), *self._orders.values(), *of_filters]

    def carried_down(self) -> CarriedDown | None:
        """The columns that describe a row may stand only on the first line of its order."""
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
        """These rows meet every condition."""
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
        """A price column is NaN where a cell is no price. A currency may hint at its mark."""
        own, currency = batch.as_written, self.one("currency")
        if currency and mark.choice is None and mark.amounts(own).ambiguous:
            texts, text_of_row = batch.texts(self.at[currency])
            signs = (sign_named(texts[at]) for at in set(text_of_row[rows].tolist()))
            mark.currencies |= {sign.codes for sign in signs if sign}
        self._settle(mark, own, rows, self.where.passing)
        return mark.read(own)

    def later_prices(self) -> Iterator[tuple[Batch, Floats]]:
        """The batches that are still to come are given with their prices, and not used up."""
        mark = self.prices[0]
        if mark.choice is None:
            self._look_further(mark, self.where.passing)
        return ((batch, mark.read(batch.as_written)) for batch in self.batches.following())

    def assumed_marks(self, rows: int) -> list[Notice]:
        """These are about the marks that no cell proved, in a file of so many rows."""
        marks = (*self.prices, *self._marks.values())
        return [notice for mark in marks for notice in mark.notices(rows)]

    def numbers(self, planned: Planned, batch: Batch, rows: Mask) -> Floats:
        """A column of counts or sums is NaN where a cell is no number."""
        self._settle(self._marks[planned], batch.as_written, rows, self.where.passing)
        return self._marks[planned].read(batch.as_written)

    def date_order(self) -> str | None:
        """Give the order of day and month in the column of dates, if it was needed."""
        return next((ordering.choice for ordering in self._orders.values()), None)

    def days(self, planned: Planned, batch: Batch, rows: Mask) -> Ints:
        """A column of dates is given as days since 1970."""
        self._settle(self._orders[planned], batch, rows, self.where.passing)
        return self._orders[planned].read(batch)
