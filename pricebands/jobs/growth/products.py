"""Rows are added up by product and period. The sums stay in arrays, as products may be many."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pricebands.core.arrow_arrays import distinct, take
from pricebands.core.group_names import clean
from pricebands.core.model import NO_ID, Fingerprints, Floats, Ints
from pricebands.engine.edges import band_of
from pricebands.engine.exact_sums import joined, split
from pricebands.jobs.report.sums import (
    AMOUNT,
    ROWS,
    SQUARED_AMOUNT,
    SQUARED_UNITS,
    UNITS_SOLD,
    measures_of,
)
from pricebands.reading import KeptRows, Measures, Rows
from pricebands.results.bands import Bands
from pricebands.results.growth.span import Span

_PRICES, _CROSSED = "prices", "amount by units"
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


class _RunningSums:
    """Each item has two places in a column of sums, one for each period."""

    def __init__(self, bands: int) -> None:
        self._unnamed = bands + 1
        self._ids: Fingerprints = np.array([NO_ID])
        self._columns: dict[str, list[Floats]] = defaultdict(list)
        self._waiting: list[tuple[Fingerprints, Ints, Ints, Measures]] = []
        self._waiting_rows = 0

    def add(self, ids: Fingerprints, bands: Ints, periods: Ints, measures: Measures) -> None:
        """A row of period 2 is in neither, and is added to a place that nothing reads."""
        self._waiting.append((ids, bands, periods, measures))
        self._waiting_rows += len(ids)
        if self._waiting_rows >= max(WAITING_ROWS, len(self._ids)):
            self._add_waiting()

    def _numbered(self, ids: list[Fingerprints]) -> Ints:
        """Ids are numbered as they first appear, so those that are known keep their numbers."""
        known, every = len(self._ids), np.concatenate([self._ids, *ids])
        array = pa.Array.from_buffers(pa.uint64(), len(every), [None, pa.py_buffer(every)])
        encoded = array.dictionary_encode()
        self._ids = np.asarray(np.from_dlpack(encoded.dictionary), np.uint64)
        return np.from_dlpack(encoded.indices)[known:].astype(np.intp)

    def _add_waiting(self) -> None:
        numbers = self._numbered([ids for ids, *_ in self._waiting])
        size = 2 * (self._unnamed + len(self._ids) - 1) + 1
        for _, bands, periods, measures in self._waiting:
            own, numbers = numbers[: len(bands)], numbers[len(bands) :]
            items = np.where(own == 0, bands, own + (self._unnamed - 1))
            places = np.where(periods == 2, 0, 2 * items + periods + 1)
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
        """Products are sorted by their ids, so that the order of rows leaves no trace."""
        self._add_waiting()
        ids = np.concatenate([np.full(self._unnamed, NO_ID), self._ids[1:]])
        order = np.argsort(ids, kind="stable")
        sums = {
            name: joined(columns)[1:].reshape(-1, 2)[order].T
            for name, columns in self._columns.items()
        }
        return Sums(
            ids=ids[order],
            rows=sums[ROWS],
            units=sums.get(UNITS_SOLD, sums[ROWS]),
            amounts=sums[AMOUNT],
            prices=sums[_PRICES],
            squared_units=sums.get(SQUARED_UNITS, sums[ROWS]),
            squared_amounts=sums[SQUARED_AMOUNT],
            crossed=sums.get(_CROSSED, sums[AMOUNT]),
        )


def sums_by_product(kept: KeptRows, fit: Bands, spans: tuple[Span, Span]) -> Sums:
    """This takes a look at the rows, once the periods are known."""
    [date], product = kept.plan.of("date"), kept.plan.one("product")

    def measure(rows: Rows) -> tuple[Ints, Measures]:
        more = {_PRICES: split(rows.prices)}
        if rows.units is not None:
            more[_CROSSED] = [rows.amounts * rows.units]
        return band_of(rows.prices, fit.edges, fit.positive_only), {**measures_of(rows), **more}

    sums = _RunningSums(fit.k)
    for bands, measures, keys in kept.added_up(measure, kept.plan.of("date", "product")):
        days, periods = keys[date], np.full(len(bands), 2)
        for period, (first, last) in enumerate(span.numbers for span in spans):
            periods[(first <= days) & (days <= last)] = period
        if periods.min() < 2:
            ids = keys[product] if product else np.full(len(bands), NO_ID)
            sums.add(ids, bands, periods, measures)
    return sums.finished()


def names_of(kept: KeptRows, ids: Fingerprints) -> list[str]:
    """This takes another look at the rows. A product with several names gets the first by order."""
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
    return [min(filter(None, names), default="(no name)") for names in found.values()]
