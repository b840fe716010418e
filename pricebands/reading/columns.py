"""The columns of one file that a job asked for, each read the way that all of its cells show."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from pricebands.core.arrow_arrays import filled_cells, take, text_of
from pricebands.core.model import Floats, Ints, Mask
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.wording import quoted
from pricebands.reading.cells.currencies import sign_named
from pricebands.reading.cells.date_spans import DateSpan
from pricebands.reading.cells.names import NAMES
from pricebands.reading.conventions.base import Convention, layout_of
from pricebands.reading.conventions.date_order import DateOrdering
from pricebands.reading.conventions.decimal_mark import DecimalMark
from pricebands.reading.formats.source import SAMPLED_ROWS, Batch, Inputs, Kind, Needs, Source
from pricebands.reading.lookahead import Lookahead
from pricebands.reading.options import ReadOptions
from pricebands.reading.rows.conditions import Condition, condition_for
from pricebands.reading.rows.filters import DateFilter, Filter, filter_for, needs_cells
from pricebands.reading.rows.shopify import CarriedDown

UNFILTERED = NoticeKind("unfiltered")


@dataclass(frozen=True)
class Wanted:
    """A column that a job asks for."""

    role: str
    name: str
    kind: Kind
    # A file that lacks it is read without it.
    is_optional: bool = False


class PooledProof:
    """What the other files prove of a column, looked up once for each layout."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._proofs: dict[object, str | None] = {}

    def of(self, convention: Convention) -> str | None:
        key = layout_of(convention.source), convention.column, type(convention)
        if key not in self._proofs:
            self._proofs[key] = convention.proven_by(self._inputs.others(convention.source))
        return self._proofs[key]


class Columns:
    def __init__(
        self,
        source: Source,
        prices: Sequence[int],
        wanted: Sequence[Wanted],
        options: ReadOptions,
        pooled: PooledProof,
    ) -> None:
        self.source, self._options, self._pooled = source, options, pooled
        self.notices: list[Notice] = []
        self.prices = [self._price_mark(column, at) for at, column in enumerate(prices)]
        self.at = {one.role: source.header.find(one.name, source.name) for one in wanted}
        self._kinds = {one.role: one.kind for one in wanted}
        self._marks = {one.role: self._mark(one) for one in wanted if one.kind == "count"}
        self._orders = {
            one.role: DateOrdering(source, self.at[one.role], options.date_order)
            for one in wanted
            if one.kind == "date"
        }
        # Each condition's filter is made once there are cells to tell what it compares.
        self.conditions: dict[Condition, Filter | None] = {}
        for written in options.where:
            self._add_condition(condition_for(written, source.header))
        self.batches = Lookahead(self._read, source.can_read_again)

    def _price_mark(self, column: int, index: int) -> DecimalMark:
        options = self._options
        mark = DecimalMark(self.source, column, "amount", options.decimal)
        mark.fallback = lambda: options.saved[index].decimal if options.saved else None
        if options.currency is not None and (stated := sign_named(options.currency)):
            mark.currencies.add(stated.codes)
        return mark

    def _mark(self, wanted: Wanted) -> DecimalMark:
        mark, price = DecimalMark(self.source, self.at[wanted.role], "count"), self.prices[0]
        mark.fallback = lambda: price.choice or price.fallback()
        return mark

    def _add_condition(self, condition: Condition) -> None:
        header = self.source.header
        if self._options.where_is_saved and not header.has(condition.column):
            message = (
                f"The fit's --where {quoted(condition.written)} does not apply: no such column."
            )
            self.notices.append(UNFILTERED.says(message))
            return
        cells = self.source.sample(header.find(condition.column, self.source.name))
        if self._options.where_is_saved and self._picks_a_period(condition, cells):
            return
        waits = needs_cells(condition) and not cells
        self.conditions[condition] = None if waits else self._filter(condition, cells)

    def _picks_a_period(self, condition: Condition, cells: list[str]) -> bool:
        """Applied again, it would hide all that has come since the fit."""
        if not all(value.text for value in condition.values):
            return False
        if NAMES["period"].rank(condition.column) is not None:
            return True
        texts = [value.text for value in condition.values]
        is_a_date = all(DateSpan.of(text) and not text.isdigit() for text in texts)
        names_dates = NAMES["date"].rank(condition.column) is not None and texts[0][0].isdigit()
        return is_a_date or names_dates or isinstance(self._filter(condition, cells), DateFilter)

    def _filter(self, condition: Condition, cells: list[str]) -> Filter:
        return filter_for(condition, self.source, cells, self.prices[0], self._options)

    def _read(self) -> Iterator[Batch]:
        header = self.source.header
        parsed: set[tuple[int, Kind]] = {(mark.column, "amount") for mark in self.prices}
        parsed |= {(self.at[role], kind) for role, kind in self._kinds.items()}
        added_up = {column for column, kind in parsed if kind in ("amount", "count")}
        parsed |= {
            (one.column, kind) for one in self.conditions.values() if one for kind in one.kinds
        }
        columns = {column for column, _ in parsed}
        columns |= {header.find(one.column, self.source.name) for one in self.conditions}
        carried = CarriedDown.among(header, columns - added_up)
        if carried:
            columns.add(carried.key)
            parsed = {pair for pair in parsed if pair[0] not in carried.columns}
        needs = Needs(
            price=self.prices[0].column,
            columns=frozenset(columns),
            parsed=frozenset(parsed),
            whole_rows=self._options.whole_rows,
        )
        batches = self.source.batches(needs)
        return carried.fill(batches) if carried else batches

    def filters(self, batch: Batch) -> Iterator[Filter | Condition]:
        """A bare condition stands for one whose column has been blank so far."""
        for condition, known in self.conditions.items():
            if known is None:
                cells = batch.cells(self.source.header.find(condition.column, self.source.name))
                some = take(cells, np.flatnonzero(filled_cells(cells))[:SAMPLED_ROWS]).to_pylist()
                if some:
                    self.conditions[condition] = self._filter(condition, list(map(text_of, some)))
            yield self.conditions[condition] or condition

    def _passing(self, batch: Batch, before: Filter | None = None) -> Mask:
        """By the conditions as they read so far, up to one of them."""
        rows = np.ones(batch.size, dtype=bool)
        for one in self.filters(batch):
            if one is before:
                return one.evidence(batch, rows)
            rows &= one.passes(batch) if isinstance(one, Filter) else one.negated
        return rows

    def wanted_rows(self, batch: Batch) -> Mask:
        """Those that meet every condition."""
        rows = np.ones(batch.size, dtype=bool)
        for one in self.filters(batch):
            if isinstance(one, Filter) and one.convention:
                self.prices[0].observe(batch, np.zeros(batch.size, dtype=bool))  # for its hint
                evidence = partial(self._passing, before=one)
                self._settle(one.convention, batch, one.evidence(batch, rows), evidence)
            rows &= one.passes(batch) if isinstance(one, Filter) else one.negated
        return rows

    def check_conditions(self, batch: Batch, rows: Mask) -> None:
        """Each condition judges the rows that those before it have kept."""
        filters = [one for one in self.filters(batch) if isinstance(one, Filter)]
        for one in filters:
            one.check(batch, rows)
            if one is not filters[-1]:
                rows = rows & one.passes(batch)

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

    def price(self, index: int, batch: Batch, rows: Mask) -> Floats:
        mark = self.prices[index]
        if "currency" in self.at and mark.choice is None and mark.amounts(batch).ambiguous:
            texts, text_of_row = batch.texts(self.at["currency"])
            signs = (sign_named(texts[at]) for at in set(text_of_row[rows].tolist()))
            mark.currencies |= {sign.codes for sign in signs if sign}
        self._settle(mark, batch, rows, self._passing)
        return mark.read(batch)

    def following_prices(self) -> Iterator[tuple[Batch, Floats]]:
        mark = self.prices[0]
        if mark.choice is None:
            self._look_further(mark, self._passing)
        return ((batch, mark.read(batch)) for batch in self.batches.following())

    def numbers(self, role: str, batch: Batch, rows: Mask) -> Floats:
        self._settle(self._marks[role], batch, rows, self._passing)
        return self._marks[role].read(batch)

    def days(self, role: str, batch: Batch, rows: Mask) -> Ints:
        self._settle(self._orders[role], batch, rows, self._passing)
        return self._orders[role].read(batch)
