"""One pass over the input decides which rows count, and what each one's price is."""

from collections import Counter
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from pricebands.core.arrow_arrays import distinct, filled_cells, take
from pricebands.core.errors import MAX_PRICE, AllDroppedError, DataError, flag
from pricebands.core.model import NO_ID, Floats, Ints, Mark, Mask, ReadSettings
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.plan import Planned
from pricebands.core.roles import DEDUCTIONS, MONEY, SPLITTING, STATUSES, TAKINGS
from pricebands.core.wording import listed, quoted, say
from pricebands.engine.sums import denoised
from pricebands.reading.cells.money import CellKind
from pricebands.reading.cells.names import nature_of
from pricebands.reading.columns import Columns
from pricebands.reading.conventions.currency import Currencies
from pricebands.reading.conventions.writing import PooledProof
from pricebands.reading.formats.source import Batch, Inputs, Source
from pricebands.reading.options import ReadOptions
from pricebands.reading.planning import Proposal
from pricebands.reading.pooling import (
    PriceColumn,
    locate,
    locate_currencies,
    rightly_joined,
    unused_quantity,
)
from pricebands.reading.rows import ledger
from pricebands.reading.rows.total_rule import LineValues, mentions_a_total
from pricebands.reading.rows.totals import Totals
from pricebands.reading.values import Values, times

MIXED_UNITS = NoticeKind("mixed_units", when_quiet=True)
# Each of many pooled files may have a notice about its decimal mark.
MARKS_SHOWN = 3
_KEYS = ("order", "product", "date")


@dataclass(frozen=True, eq=False)
class Judged:
    """A batch in which each row is known to be usable, or has been counted as skipped."""

    batch: Batch
    columns: Columns
    first: int  # how many rows came before it
    usable: Mask
    wanted: Mask  # the rows that meet every condition
    empty: Ints  # lines that are not rows
    written: list[Floats]  # each price column, as its cells have it
    # The first of those: over its quantity or, towards an order's sum, times its weight.
    prices: Floats
    weights: Floats | None


class Scan:
    """Reads the sources by the plan, and keeps the books on their rows."""

    def __init__(self, proposal: Proposal, options: ReadOptions, inputs: Inputs) -> None:
        plan, self.layout, notices, self._own_columns = proposal
        self.plan, self.options, self._pooled = plan, options, PooledProof(inputs)
        # Each file has its own statuses and money, which are gathered here.
        self.found: dict[Planned, None] = {}
        self.date_orders: set[str | None] = set()
        saved = options.saved or [None] * len(plan.of("price"))
        prices = zip(plan.of("price"), saved, strict=True)
        self._currencies = [Currencies(one.name, options.currency, was) for one, was in prices]
        self._sum_currencies = {one: Currencies(one.name) for one in plan.of("sum")}
        self._price_columns: dict[object, PriceColumn] = {}  # one for each header
        self._assumed_marks: set[Notice] = set()
        self._marks: list[set[str | None]] = [set() for _ in saved]
        self._units: Counter[str] = Counter()
        self._rows_seen = 0
        self.dropped = 0, 0  # as in a Dataset
        self._notices: dict[Notice, None] = dict.fromkeys((*inputs.notices(), *notices))
        self.ledger, self.values = ledger.Ledger(options.strict), Values()

    def all_batches(self, sources: Iterable[Source]) -> Iterator[Judged]:
        """Judge every source's batches, and then check the whole, which needs a usable row."""
        for source in rightly_joined(sources, self.plan, self._columns_of):
            yield from self.batches(source)
        if self.options.where_is_saved and self.dropped[0] == self.dropped[1] > 0:
            raise AllDroppedError(self.dropped[0])
        self.ledger.check_fit_for_use(", ".join(self.plan.names("price")))
        self.check_currency()

    def check_currency(self) -> None:
        """Require the currency columns of all files to agree."""
        self._currencies[0].check_column()
        for planned, currencies in self._sum_currencies.items():
            with self.values.dropping_a_bad_guess(planned):
                currencies.check_column()

    def batches(self, source: Source) -> Iterator[Judged]:
        """Judge one source's batches in order."""
        columns = self._columns_of(source)
        price, rows = columns.prices[0], 0
        totals = Totals(price.column, source.own_width, columns.later_prices, LineValues(price))
        with columns.batches as batches:
            for batch in batches:
                judged = self._judged(batch, columns, totals)
                self.ledger.used += batch.count(judged.usable)
                self._rows_seen += batch.size
                rows += batch.size if batch.repeats is None else int(batch.repeats.sum())
                if self.options.progress:
                    self.options.progress(self._rows_seen, source.share_read())
                yield judged
        for marks, mark in zip(self._marks, columns.prices, strict=True):
            marks.add(mark.known())
        self.date_orders.add(columns.date_order())
        self._assumed_marks.update(columns.assumed_marks(rows))
        self._notices |= dict.fromkeys((*source.notices(), *columns.where.notices, *totals.close()))

    def splits_in_engine(self, source: Source) -> bool:
        """Tell whether an engine may split the rows. Snapshots need each row's product and date."""
        return source.is_grouped and not self.plan.meaning.may_be_snapshots

    @property
    def cents_except(self) -> tuple[str, ...] | None:
        """The currencies that are written in whole units, if the others are in cents."""
        return self.layout.cents_except if self.layout else self.options.cents_except

    def left_to_the_engine(self, source: Source) -> list[Planned]:
        """List the columns by which an engine splits the rows, once their bands are known.

        The product and its name are fetched first, since the bands may depend on them. So are the
        order and the day where revenue may depend on them.
        """
        if not self.splits_in_engine(source):
            return []
        meaning, own = self.plan.meaning, self._own_columns(source, {})
        has_money = any(one.role in (*MONEY, *STATUSES) for one in own)
        fetched = ["product", "title"]
        if meaning.kind == "sales" and (has_money or meaning.per_order or meaning.is_open):
            fetched += "order", "date"
        return [one for one in self.plan.of(*SPLITTING) if one.role not in fetched]

    def _columns_of(self, source: Source) -> Columns:
        at: dict[Planned, int] = {}
        for planned in self.plan.columns:
            if planned.role == "outside" or planned in self.left_to_the_engine(source):
                continue
            with self.values.dropping_a_bad_guess(planned):
                price = next(iter(at.values()), -1)
                if (column := locate(planned, source, price, self.layout)) is not None:
                    at[planned] = column
        self._compare_with_earlier_files(source, at[self.plan.columns[0]])
        at |= locate_currencies(source, at, self.options)
        own = self._own_columns(source, at)
        self.found |= dict.fromkeys(own)
        at |= own
        return Columns(source, at, self.options, self._pooled)

    def _compare_with_earlier_files(self, source: Source, price: int) -> None:
        if source.header.names in self._price_columns:
            return
        own, earlier = PriceColumn(source, price), self._price_columns.values()
        if self.plan.columns[0].reason != "option":
            for other in earlier:
                own.require_like(other)
        if earlier and not any(other.has_quantity for other in earlier):
            self._notices |= dict.fromkeys(unused_quantity(self.plan, source, price, self.options))
        self._price_columns[source.header.names] = own

    def _judged(self, batch: Batch, columns: Columns, totals: Totals) -> Judged:
        own, first = batch.as_written, columns.prices[0].column
        wanted = columns.wanted_rows(batch)
        written = [columns.price(mark, batch, wanted) for mark in columns.prices]
        usable, empty = np.ones(batch.size, dtype=bool), np.empty(0, dtype=np.intp)
        if own.amounts(first).worst >= CellKind.BLANK:
            empty = batch.empty_among(np.flatnonzero(np.isnan(written[0])))
            usable[empty] = False
        if columns.source.may_have_formulas:
            _require_calculated(written[0], columns)
        if columns.source.may_have_totals and len(found := totals.find(own, written[0], wanted)):
            is_total = np.bincount(found, minlength=batch.size) > 0
            self.ledger.skip(ledger.TOTALS, own, is_total, usable, first)
        if self.options.where:
            columns.where.check(batch, usable & ~np.isnan(written[0]))
            dropped, judged = columns.where.dropped(batch, usable, wanted)
            self.dropped = self.dropped[0] + dropped, self.dropped[1] + judged
            self.ledger.skip(ledger.FILTERED, own, ~wanted, usable, first)
        has_money = self._unpriced_with_money(batch, columns, usable)
        usable &= ~has_money
        for mark in columns.prices:
            self.ledger.skip_unpriced(own, mark.column, usable)
        usable |= has_money
        for mark, values in zip(columns.prices, written, strict=True):
            _check_size(own, values, mark.column, usable)
        weight = columns.one("weight")
        weights = self._weights(weight, batch, columns, usable) if weight else None
        prices = self._derived(batch, columns, written[0], weights, usable)
        self._observe_money(batch, columns, usable)
        seen = self._rows_seen
        return Judged(batch, columns, seen, usable, wanted, empty, written, prices, weights)

    def _unpriced_with_money(self, batch: Batch, columns: Columns, usable: Mask) -> Mask:
        """Find the rows that have no price, but say what a sale took or what was paid back.

        Such a row names an order, a day or a product, and is not labelled as a total.
        """
        found, prices = (
            np.zeros(batch.size, dtype=bool),
            columns.prices[0].amounts(batch.as_written),
        )
        if not self.plan.meaning.reconciles or self.options.strict or prices.worst < CellKind.BLANK:
            return found
        keys = {one.role: at for one, at in columns.at.items() if one.role in _KEYS}
        filled = {role: filled_cells(batch.cells(at)) for role, at in keys.items()}
        is_placed = np.sum([found, *filled.values()], axis=0) >= min(2, max(len(keys), 1))
        for planned, column in columns.at.items():
            nature = nature_of(planned.name) if planned.role == "term" else None
            is_takings = planned.role in TAKINGS or nature == "total"
            if is_takings or planned.role in DEDUCTIONS or nature in ("discount", "refund"):
                has_amount = np.abs(batch.as_written.amounts(column, "count").values) > 0
                is_a_line = filled.get("product", is_placed) & (len(keys) > 1)
                found |= has_amount & is_placed & (is_a_line if is_takings else True)
        found &= usable & np.isin(prices.cell_kinds, (CellKind.BLANK, CellKind.WORDS))
        for column in keys.values() if found.any() else ():
            texts, text_of_row = distinct(take(batch.cells(column), np.flatnonzero(found)))
            found[found] = ~np.array([mentions_a_total(text) for text in texts], bool)[text_of_row]
        return found

    def _weights(self, planned: Planned, batch: Batch, columns: Columns, usable: Mask) -> Floats:
        weights = self.values.counts(planned, columns, batch, usable)
        if weights.min() > 0 and weights.max() <= MAX_PRICE:
            return weights
        own, column = batch.as_written, columns.at[planned]
        is_blank = own.amounts(column, "count").cell_kinds == int(CellKind.BLANK)
        self.ledger.skip(ledger.BLANK_WEIGHT, own, is_blank, usable, column)
        if (bad := usable & ~(np.abs(weights) <= MAX_PRICE)).any():
            raise DataError(
                f"the weight {own.example(int(bad.argmax()), column)} is not a number up to 1e15. "
                "Mend the cell, or blank it to skip its row."
            )
        if self.options.sum_per is not None:  # a return is part of its order's sum
            return weights
        if (negative := usable & (weights < 0)).any():
            raise DataError(
                f"the weight {own.example(int(negative.argmax()), column)} is negative, and a row "
                f"cannot count less than never. To net returns or losses, leave {flag('--weight')} "
                f"out and give the column to `pricebands report` as {flag('--qty')} or "
                f"{flag('--sum')}."
            )
        self.ledger.skip(ledger.ZERO_WEIGHT, own, weights == 0, usable, column)
        return weights

    def _derived(
        self, batch: Batch, columns: Columns, written: Floats, weights: Floats | None, usable: Mask
    ) -> Floats:
        if order := columns.one("sum_per"):
            column = columns.at[order]
            self.ledger.skip(ledger.NO_ORDER, batch, batch.ids(column) == NO_ID, usable, column)
            if weights is None:
                return written
            prices = times(np.where(usable, written, 0), np.where(usable, weights, 0))
        elif divisor := columns.one("divide_by"):
            quantities = self.values.counts(divisor, columns, batch, usable)
            missing = ~(np.abs(quantities) > 0) | np.isinf(quantities)
            if self.plan.meaning.price_is_takings:  # the takings count, so the line is one unit
                quantities, missing = np.where(missing, 1, quantities), np.zeros_like(missing)
            self.ledger.skip(ledger.NO_QUANTITY, batch, missing, usable, columns.at[divisor])
            with np.errstate(over="ignore"):
                prices = np.divide(written, quantities, out=np.zeros(batch.size), where=usable)
        else:
            return written
        _check_size(batch, prices, columns.prices[0].column, usable)
        return denoised(prices)

    def _observe_money(self, batch: Batch, columns: Columns, usable: Mask) -> None:
        """Look at the cells of money, on cancelled rows too, since their sum is shown."""
        if not usable.any():
            return
        prices = zip(self._currencies, self.plan.of("price"), strict=True)
        followed = {planned: currencies for currencies, planned in prices} | self._sum_currencies
        followed |= {one: self._currencies[0] for one in columns.at if one.role in MONEY}
        for planned, currencies in followed.items():
            if (column := columns.at.get(planned)) is not None:
                with self.values.dropping_a_bad_guess(planned):
                    # A column that revenue may not rest on must agree, but has no say in labels.
                    own = deepcopy(currencies) if planned.role in MONEY else currencies
                    own.observe_header(columns.source, column)
                    own.observe_signs(batch.as_written, column, usable, planned.cell_type)
        for planned, column in columns.at.items():
            if planned.belongs_to:
                currencies = self._sum_currencies[planned.belongs_to]
                currencies.observe_column(batch, column, usable, planned.name)
            elif planned.role == "currency":
                self._currencies[0].observe_column(batch, column, usable, planned.name)
        amounts = columns.prices[0].amounts(batch.as_written)
        if any(money.unit for money in amounts.shapes):
            for money, alike in amounts.shapes_among(usable):
                if money.unit:
                    self._units[money.unit] += batch.count(alike)

    def settings(self, index: int = 0) -> ReadSettings:
        """Say how one of the price columns was read, for a band file to keep."""
        marks, currencies, plan = self._marks[index] - {None}, self._currencies[index], self.plan
        settings = ReadSettings(
            column=plan.of("price")[index].name,
            decimal=cast(Mark, marks.pop()) if len(marks) == 1 else None,
            currency=currencies.for_labels(by_code=self.options.report is not None),
            by=plan.name("by"),
            weight=plan.name("weight"),
            where=self.options.where,
            divide_by=plan.name("divide_by"),
            sum_per=plan.name("sum_per"),
            currency_stated=currencies.stated is not None,
            currency_code=currencies.code(),
            cents_except=self.cents_except,
        )
        saved = self.options.saved[index] if self.options.saved else None
        if saved and saved.currency_stated and not settings.currency_stated:
            return replace(settings, currency=saved.currency, currency_stated=True)
        return settings

    def notices(
        self, fate: str | None = None, needs_dates: bool = False, blank_is_one: bool = False
    ) -> list[Notice]:
        """Give the notices. `fate` words what became of the rows that were not used."""
        notices = [*self.ledger.notices(fate), *self._notices]
        notices += sorted(self._assumed_marks, key=lambda notice: notice.message)[:MARKS_SHOWN]
        if len(self._units) > 1:
            units = sorted(self._units.items(), key=lambda pair: (-pair[1], pair[0]))
            counts = listed((f"{rows:,} {unit}" for unit, rows in units), 8)
            notices.append(
                MIXED_UNITS.says(
                    say("The prices are for different units: {counts}.", counts=counts)
                )
            )
        return [*notices, *self.values.notices(needs_dates, blank_is_one)]


def _require_calculated(prices: Floats, columns: Columns) -> None:
    """Refuse a sheet whose prices were never calculated. A sheet comes as one batch."""
    if np.nan_to_num(prices).any():
        return
    if not any(cell.strip("0") for cell in columns.source.sample(columns.prices[0].column)):
        raise DataError(
            f"every price in column {quoted(columns.prices[0].name)} of {columns.source.name} is "
            "zero or blank, so its formulas may never have been calculated. Open the workbook in "
            "Excel or LibreOffice, and save it again."
        )


def _check_size(batch: Batch, values: Floats, column: int, usable: Mask) -> None:
    if values.min() >= -MAX_PRICE and values.max() <= MAX_PRICE:
        return
    if (huge := usable & (np.abs(values) > MAX_PRICE)).any():
        raise DataError(
            f"{batch.example(int(huge.argmax()), column)} is past the limit of 1e15 for a price. "
            f"Check {flag('--column')}, or leave the row out with {flag('--where')}."
        )
