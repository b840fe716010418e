"""Reduce rows to distinct prices or to orders, so that memory follows those and not rows."""

from dataclasses import dataclass

import numpy as np

from pricebands.core.errors import MAX_PRICE, DataError, flag
from pricebands.core.model import Fingerprints, Floats, Ints, Mask, Prices
from pricebands.core.wording import plural
from pricebands.engine import sums as keyed_sums
from pricebands.engine.sums import UNITS, KeyedSums, Run, combined, denoised, joined, split
from pricebands.reading.formats.source import Batch

CENTS, GROUPS = 1 << 18, 12
_SPARE_CELL = CENTS * GROUPS  # where rows that do not fit are added, to be ignored

WATCHED = 3
# Most prices are whole cents, which go into tables. Fewer rows in all do not repay their set-up.
TABLE_FROM_ROWS = 20_000


class CentTables:
    """Tables that sum the rows with a modest price in whole cents and an early group."""

    def __init__(self) -> None:
        self._tables: list[Floats] = []  # the rows, and then each sum
        self._groups_in_use = 1

    def add(self, prices: Floats, groups: Ints | None, sums: list[Floats]) -> Ints | slice:
        """Add the rows that fit, and give back the rest, or all of them if most do not fit."""
        cents = prices * 100
        np.rint(cents, out=cents)
        fits = (cents / 100 == prices) & (cents >= 0) & (cents < CENTS)
        if groups is not None:
            fits &= groups < GROUPS
            cents += groups * CENTS
            self._groups_in_use = max(self._groups_in_use, min(int(groups.max()) + 1, GROUPS))
        rest = np.flatnonzero(~fits)
        if 2 * len(rest) > len(prices):
            return slice(None)
        cents[rest] = _SPARE_CELL
        cells = cents.astype(np.intp)
        for index, column in enumerate([1.0, *sums]):
            if index == len(self._tables):
                self._tables.append(np.zeros(_SPARE_CELL + 1))  # only pages in use take memory
            np.add.at(self._tables[index], cells, column)  # type: ignore[arg-type]
        return rest

    def run(self) -> Run | None:
        """Give the sums in order of group and price, or None if nothing was added."""
        if not self._tables:
            return None
        cells = np.flatnonzero(self._tables[0][: CENTS * self._groups_in_use] > 0)
        groups, cents = np.divmod(cells, CENTS)
        return Run(groups.astype(np.int16), cents / 100, [table[cells] for table in self._tables])


class Extremes:
    """Where the few dearest and cheapest prices stand, for a notice to name their lines."""

    def __init__(self) -> None:
        self.places: dict[float, str] = {}

    def watch(self, batch: Batch, prices: Floats, usable: Mask) -> None:
        """Note the place where each extreme price was first seen."""
        known = sorted(self.places)
        notable = usable & (prices > 0)
        if len(known) == 2 * WATCHED:
            notable &= (prices < known[WATCHED - 1]) | (prices > known[WATCHED])
        found = np.flatnonzero(notable)
        if not len(found):
            return
        prices = prices[found]
        ranked = sorted({*known, *_ends(prices)})
        self.places = {
            price: self.places.get(price) or batch.place(found[(prices == price).argmax()])
            for price in {*ranked[:WATCHED], *ranked[-WATCHED:]}
        }


def _ends(values: Floats) -> list[float]:
    ordered = np.sort(values)
    distinct = ordered[np.diff(ordered, prepend=0) > 0]
    return [*distinct[:WATCHED].tolist(), *distinct[-WATCHED:].tolist()]


@dataclass(frozen=True, eq=False)
class Orders:
    """Each order's value and group."""

    ids: Fingerprints  # sorted
    values: Floats
    groups: Ints
    rows_not_positive: int

    def values_of(self, ids: Fingerprints) -> Floats:
        """Give each line the value of its order."""
        order = np.argsort(ids)  # looking up in order spares the cache
        values = np.empty(len(ids))
        values[order] = self.values.take(np.searchsorted(self.ids, ids[order]), mode="clip")
        return values


class OrderSums:
    """Adds up each order exactly, so that the order of lines cannot change a sum."""

    def __init__(self) -> None:
        self._sums = KeyedSums()

    def add(
        self, ids: Fingerprints, prices: Floats, groups: Ints | None, repeats: Floats | None
    ) -> None:
        """Add each line to its order, as many times as it stands for."""
        numbers = np.zeros(len(ids), np.int16) if groups is None else groups.astype(np.int16)
        lines = np.ones(len(ids)) if repeats is None else repeats
        sums = [lines, *(part * lines for part in split(prices))]
        self._sums.add(combined(Run(numbers, ids, sums)))

    def finish(self) -> Orders:
        """Give the orders, each of which must lie in one group."""
        groups, ids, (lines, *parts) = self._sums.merged()
        values = denoised(joined(parts))
        if np.abs(values).max(initial=0) > MAX_PRICE:
            raise DataError(f"an order's sum is past the limit of 1e15. Check {flag('--sum-per')}.")
        rows_not_positive = int(lines[values <= 0].sum())
        if groups.any():
            order = np.argsort(ids)
            ids, values, groups = ids[order], values[order], groups[order]
            if split_orders := len(set(ids[1:][ids[1:] == ids[:-1]].tolist())):
                raise DataError(
                    f"the lines of {plural(split_orders, 'order', 'orders')} lie in several "
                    f"groups, so their sums belong to none. With {flag('--sum-per')}, give "
                    f"{flag('--by')} a column of the whole order, such as its country."
                )
        return Orders(ids, values, groups.astype(np.intp), rows_not_positive)


class Tally:
    """Sums by price: the rows and, with weights, their squares and then their exact parts."""

    def __init__(self) -> None:
        self._sums = KeyedSums()
        self._plain: list[Floats] = []
        self._tables = CentTables()
        self._rows_seen = self._plain_rows = 0

    def add(
        self,
        prices: Floats,
        groups: Ints | None = None,
        weights: Floats | None = None,
        repeats: Floats | None = None,
    ) -> None:
        """Add rows. With `repeats`, each stands for so many, which an engine has counted."""
        sums = [] if weights is None else [weights * weights, *split(weights)]
        if repeats is not None:
            sums = [column * repeats for column in sums]
        self._rows_seen += len(prices)
        if repeats is None and self._rows_seen >= TABLE_FROM_ROWS and len(sums) <= 2:
            rest = self._tables.add(prices, groups, sums)
            prices, sums = prices[rest], [column[rest] for column in sums]
            groups = None if groups is None else groups[rest]
        if groups is None and repeats is None and not sums:
            self._plain.append(prices)
            self._plain_rows += len(prices)
            if self._plain_rows >= keyed_sums.BUFFER_ROWS:
                self._sort_plain()
            return
        numbers = np.zeros(len(prices), np.int16) if groups is None else groups.astype(np.int16)
        rows = np.ones(len(prices)) if repeats is None else repeats
        self._sums.add(Run(numbers, prices + 0.0, [rows, *sums]))

    def _sort_plain(self) -> None:
        prices = Prices.of(np.concatenate(self._plain))
        self._plain, self._plain_rows = [], 0
        self._sums.add(Run(np.zeros(len(prices), np.int16), prices.values, [prices.counts]))

    def finish(self, grouped: bool) -> tuple[Prices, dict[int, Prices]]:
        """Give the prices of all rows, and those of each group."""
        if self._plain:
            self._sort_plain()
        if in_cents := self._tables.run():
            self._sums.add(in_cents)
        run = self._sums.merged()
        each = _prices(run)
        if not grouped:
            return each, {}
        starts = np.flatnonzero(np.diff(run.groups, prepend=-1)).tolist()
        spans = zip(starts, [*starts[1:], len(run.groups)], strict=True)
        groups = {int(run.groups[start]): each[start:stop] for start, stop in spans}
        return _prices(_over_all_groups(run)), groups


def _over_all_groups(run: Run) -> Run:
    """Add up the groups' sums by price. Only those that fit no table need sorting."""
    tables, sums = CentTables(), KeyedSums()
    rest = tables.add(run.keys, None, run.sums) if len(run.keys) >= TABLE_FROM_ROWS else slice(None)
    keys = run.keys[rest]
    sums.add(Run(np.zeros(len(keys), np.int16), keys, [column[rest] for column in run.sums]))
    if in_cents := tables.run():
        sums.add(in_cents._replace(sums=in_cents.sums[1:]))  # the first counts groups, not rows
    return sums.merged()


def _prices(run: Run) -> Prices:
    if len(run.sums) == 1:
        return Prices(run.keys, run.sums[0], run.sums[0])
    counts, squares, *parts = run.sums
    return Prices(run.keys, counts, np.maximum(joined(parts), 1 / UNITS[-1]), squares)
