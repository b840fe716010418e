"""Split the change of revenue into price, volume, mix, and the products of one period alone."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pricebands.analyses.fit.result import Bands
from pricebands.analyses.growth.result import (
    Effects,
    Mover,
    ProductCounts,
    Standing,
    Status,
    change_of,
    settled,
)
from pricebands.analyses.growth.words import no_name
from pricebands.analyses.report.result import Cell, Span
from pricebands.analyses.report.sums import (
    AMOUNT,
    ROWS,
    SQUARED_AMOUNT,
    SQUARED_UNITS,
    UNITS_SOLD,
    measures_of,
)
from pricebands.core.arrow_arrays import distinct, take
from pricebands.core.group_names import clean
from pricebands.core.model import NO_ID, Fingerprints, Floats, Ints, Json, Mask
from pricebands.core.plan import Plan
from pricebands.core.wording import tidy
from pricebands.engine.edges import band_of
from pricebands.engine.sums import denoised, joined, split
from pricebands.reading import KeptRows, Measures, Rows

THEN, NOW = 0, 1
_PRICES, _CROSSED, _SALES = "prices", "amount by units", "sales"
# Products are numbered for at least so many rows at a time.
WAITING_ROWS = 1 << 19


class Sums(NamedTuple):
    """Each array has a line for the earlier period and one for the later, and a column per item.

    The first items are the rows with no product, one for each band from 0. The rest are products.
    """

    ids: Fingerprints  # of the items, which is NO_ID for the first ones
    rows: Floats
    units: Floats  # the rows, where there is no quantity
    amounts: Floats
    prices: Floats  # of the rows, added up
    squared_units: Floats
    squared_amounts: Floats
    crossed: Floats  # each row's amount times its units
    sold_outside: Mask  # whether it has a sale after the earlier period, and before the later


class _Batch(NamedTuple):
    """Rows that wait to be added. One of period 2 is in neither period."""

    ids: Fingerprints
    bands: Ints
    periods: Ints
    measures: Measures
    sold_outside: Mask


class _RunningSums:
    """Each item has two places in a column of sums, one for each period."""

    def __init__(self, bands: int) -> None:
        self._unnamed = bands + 1
        self._ids: Fingerprints = np.array([NO_ID])
        self._columns: dict[str, list[Floats]] = defaultdict(list)
        self._sold_outside: Mask = np.zeros((2, 0), bool)
        self._waiting: list[_Batch] = []
        self._waiting_rows = 0

    def add(self, batch: _Batch) -> None:
        """Add rows. The sums of one in neither period go to a place that nothing reads."""
        self._waiting.append(batch)
        self._waiting_rows += len(batch.ids)
        if self._waiting_rows >= max(WAITING_ROWS, len(self._ids)):
            self._add_waiting()

    def _numbered(self, ids: list[Fingerprints]) -> Ints:
        """Number ids as they first appear, so that known ones keep their numbers."""
        known, every = len(self._ids), np.concatenate([self._ids, *ids])
        array = pa.Array.from_buffers(pa.uint64(), len(every), [None, pa.py_buffer(every)])
        encoded = array.dictionary_encode()
        self._ids = np.asarray(np.from_dlpack(encoded.dictionary), np.uint64)
        return np.from_dlpack(encoded.indices)[known:].astype(np.intp)

    def _add_waiting(self) -> None:
        numbers = self._numbered([batch.ids for batch in self._waiting])
        count = self._unnamed + len(self._ids) - 1
        size, added = 2 * count + 1, count - self._sold_outside.shape[1]
        self._sold_outside = np.pad(self._sold_outside, ((0, 0), (0, added)))
        for _, bands, periods, measures, sold_outside in self._waiting:
            own, numbers = numbers[: len(bands)], numbers[len(bands) :]
            items = np.where(own == 0, bands, own + (self._unnamed - 1))
            places = np.where(periods == 2, 0, 2 * items + periods + 1)
            for period in THEN, NOW:
                self._sold_outside[period, items[sold_outside[period]]] = True
            for name, parts in measures.items():
                columns = self._columns[name]
                columns += [np.zeros(size) for _ in parts[len(columns) :]]
                for at, column in enumerate(columns):
                    if len(column) < size:
                        columns[at] = np.pad(column, (0, size - len(column)))
                for column, part in zip(columns, parts, strict=False):
                    np.add.at(column, places, 1.0 if part is None else part)
        self._waiting, self._waiting_rows = [], 0

    def finished(self) -> Sums:
        """Give the sums, sorted by id so that the order of rows leaves no trace."""
        self._add_waiting()
        ids = np.concatenate([np.full(self._unnamed, NO_ID), self._ids[1:]])
        order = np.argsort(ids, kind="stable")
        sums = {}
        for name, columns in self._columns.items():
            whole = joined(columns)[1:]  # it lacks the last items, if they are in neither period
            sums[name] = np.pad(whole, (0, 2 * len(ids) - len(whole))).reshape(-1, 2)[order].T
        return Sums(
            ids=ids[order],
            rows=sums[ROWS],
            units=sums.get(UNITS_SOLD, sums[ROWS]),
            amounts=sums[AMOUNT],
            prices=sums[_PRICES],
            squared_units=sums.get(SQUARED_UNITS, sums[ROWS]),
            squared_amounts=sums[SQUARED_AMOUNT],
            crossed=sums.get(_CROSSED, sums[AMOUNT]),
            sold_outside=self._sold_outside[:, order],
        )


def sums_by_product(kept: KeptRows, fit: Bands, spans: tuple[Span, Span], real_days: Ints) -> Sums:
    """Add up each product's rows in the two periods, and see if it sold on other real days."""
    [date], product = kept.plan.of("date"), kept.plan.one("product")

    def measure(rows: Rows) -> tuple[Ints, Measures]:
        more = {_PRICES: split(rows.prices)}
        is_sale = rows.amounts > 0
        if rows.units is not None:
            more[_CROSSED] = [rows.amounts * rows.units]
            is_sale &= rows.units > 0
        more[_SALES] = [is_sale.astype(float)]
        return band_of(rows.prices, fit.edges, fit.positive_only), {**measures_of(rows), **more}

    sums, then_ends, now_starts = _RunningSums(fit.k), spans[THEN].numbers[1], spans[NOW].numbers[0]
    for bands, measures, keys in kept.added_up(measure, kept.plan.of("date", "product")):
        days, periods = keys[date], np.full(len(bands), 2)
        for period, (first, last) in enumerate(span.numbers for span in spans):
            periods[(first <= days) & (days <= last)] = period
        sold = (np.asarray(measures[_SALES][0]) > 0) & (real_days[0] <= days)
        sold &= days <= real_days[-1]
        outside = np.array([sold & (days > then_ends), sold & (days < now_starts)])
        names = [name for name in measures if name != _SALES] if periods.min() < 2 else []
        ids = keys[product] if product else np.full(len(bands), NO_ID)
        sums.add(_Batch(ids, bands, periods, {name: measures[name] for name in names}, outside))
    return sums.finished()


def names_of(kept: KeptRows, ids: Fingerprints) -> list[str]:
    """Look up the products' names. One with several gets the first in sorted order."""
    if not len(ids):
        return []
    [product], [title] = kept.plan.of("product"), kept.plan.of("title")
    found: dict[int, set[str]] = {one: set() for one in ids.tolist()}

    def every_row(rows: Rows) -> tuple[Ints, Measures]:
        return np.zeros(len(rows.prices), np.intp), {}

    for cells in kept.added_up(every_row, [product, title]):
        if len(rows := np.flatnonzero(np.isin(cells.keys[product], ids))):
            texts, text_of_row = distinct(take(cells.keys[title], rows))
            owners, owner_of_row = np.unique(cells.keys[product][rows], return_inverse=True)
            for pair in np.unique(owner_of_row * len(texts) + text_of_row).tolist():
                found[int(owners[pair // len(texts)])].add(clean(texts[pair % len(texts)]))
    return [min(filter(None, names), default=no_name()) for names in found.values()]


def _total(numbers: Floats) -> float:
    """Add up numbers without losing digits."""
    return math.fsum(numbers.data)


def ratio(top: Floats, bottom: Floats) -> Floats:
    """Divide, giving 0 where the bottom is not positive."""
    return np.asarray(np.divide(top, bottom, out=np.zeros(top.shape), where=bottom > 0))


class Bridge:
    """A bridge gives the cells and the effects of any set of items, such as those of a band."""

    def __init__(self, sums: Sums, plan: Plan, fit: Bands) -> None:
        self.sums, self._has_units = sums, bool(plan.of("qty"))
        self.has_products = bool(plan.of("product"))
        self.is_product: Mask = sums.ids != NO_ID
        self.everything: Mask = np.ones(len(sums.ids), bool)
        self._sells = self.is_product & (sums.units > 0) & (sums.amounts > 0)
        self.continues: Mask = self._sells[THEN] & self._sells[NOW]
        self.prices = np.where(self._sells, ratio(sums.amounts, sums.units), 0)
        # The volume effect is that of the continuing products or, with no products, of all rows.
        self.base = self.continues if self.has_products else self.everything
        then, now = (_total(units[self.base]) for units in sums.units)
        self.units_change = (now - then) / then if then > 0 else 0.0
        self.bands = self._bands(plan, fit)

    def _bands(self, plan: Plan, fit: Bands) -> Ints:
        """Band each product by its earlier price, else its price now, else its rows' mean."""
        sums, prices = self.sums, self.prices
        if plan.meaning.price_is == "line_total" and not plan.of("divide_by"):
            prices = ratio(sums.prices, sums.rows)  # the bands are not of unit prices
        listed = ratio(sums.prices.sum(axis=0), sums.rows.sum(axis=0))
        chosen = np.select(list(self._sells), list(prices), listed)
        bands = band_of(denoised(chosen), fit.edges, fit.positive_only)
        return np.where(self.is_product, bands, np.arange(len(bands)))

    def cell(self, period: int, items: Mask | Ints) -> Cell:
        """Add up some items in one period."""
        sums = self.sums
        return Cell(
            rows=int(sums.rows[period][items].sum()),
            units=tidy(_total(sums.units[period][items])) if self._has_units else None,
            amount=tidy(_total(sums.amounts[period][items])),
            sums={},
            squared_volume=float(sums.squared_units[period][items].sum()),
            squared_amount=float(sums.squared_amounts[period][items].sum()),
        )

    def effects(self, items: Mask) -> Effects:
        """Split some items' change. They share the whole volume effect by earlier revenue."""
        then, now = self.sums.amounts
        base, unnamed = items & self.base, items & ~self.is_product
        comes_or_goes = items & self.is_product & ~self.continues
        size = float(np.abs(self.sums.amounts[:, items]).sum(axis=1).max())
        volume = _total(then[base]) * self.units_change
        other = _total(now[unnamed]) - _total(then[unnamed])
        if not self.has_products:
            return Effects(None, settled(volume, size), None, 0, 0, settled(other - volume, size))
        at_earlier_prices = _total(self.sums.units[NOW][base] * self.prices[THEN][base])
        return Effects(
            price=settled(_total(now[base]) - at_earlier_prices, size),
            volume=settled(volume, size),
            mix=settled(at_earlier_prices - _total(then[base]) - volume, size),
            new=settled(_total(now[comes_or_goes]), size),
            dropped=settled(-_total(then[comes_or_goes]), size),
            other=settled(other, size),
        )

    def causes(self) -> dict[str, Json]:
        """Give the figures behind each effect, by the code that a finding on it has."""
        effects = self.effects(self.everything)
        causes: dict[str, Json] = {
            "volume_effect": {"effect": effects.volume, "change": self.units_change}
        }
        if effects.price is not None:
            at_earlier_prices = _total(self.sums.amounts[NOW][self.continues]) - effects.price
            change = effects.price / at_earlier_prices if at_earlier_prices else 0.0
            alone = {"new": effects.new, "dropped": effects.dropped}
            causes["price_effect"] = {"effect": effects.price, "change": change}
            causes["mix_effect"] = {"effect": effects.mix}
            causes["range_effect"] = {"effect": effects.new + effects.dropped, **alone}
        return causes

    def counts(self) -> ProductCounts:
        """Count the products that sold in both periods, and those that sold in one."""
        both = int(self.continues.sum())
        then, now = (int(sells.sum()) - both for sells in self._sells)
        gone, fresh = (self._sells & ~self.continues & ~self.sums.sold_outside).sum(axis=1).tolist()
        return ProductCounts(
            both, new=now, dropped=then, not_sold_before=fresh, not_sold_since=gone
        )

    def largest_changes(self, most: int) -> Ints:
        """Find the products whose revenue changed most, up or down."""
        sizes = np.abs(self.sums.amounts[NOW] - self.sums.amounts[THEN]).round(9) * self.is_product
        return np.argsort(-sizes, kind="stable")[: min(most, int(np.count_nonzero(sizes)))]

    def mover(self, item: int, name: str) -> Mover:
        """Give the figures of one product."""
        then, now = (self.cell(period, np.array([item])) for period in (THEN, NOW))
        earlier, later = (tidy(price) or None for price in self.prices[:, item].tolist())
        status: Status = "new" if later else "unsold"
        if earlier:
            status = "continuing" if later else "dropped"
        standing: Standing = status
        if status == "new" and self.sums.sold_outside[NOW, item]:
            standing = "later_only"
        elif status == "dropped" and self.sums.sold_outside[THEN, item]:
            standing = "earlier_only"
        band, change = int(self.bands[item]), change_of(then, now)
        return Mover(name, status, band, then, now, earlier, later, change, standing)
