"""Rows are reduced to distinct prices, so that memory follows prices and not rows."""

import numpy as np

from pricebands.core.model import Floats, Ints, Prices
from pricebands.engine import keyed_sums
from pricebands.engine.exact_sums import UNITS, joined, split
from pricebands.engine.keyed_sums import KeyedSums, Run
from pricebands.reading.cent_tables import CentTables

# Most prices are whole cents, which go into tables. Fewer rows in all do not repay their set-up.
TABLE_FROM_ROWS = 20_000


class Tally:
    """A run's sums are the rows and, with weights, their squares and then their exact parts."""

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
        """With `repeats`, each row stands for so many, which an engine has counted."""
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
        """It gives the prices of all rows, and those of each group."""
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
    """The groups' sums are added up by price. Only those that fit no table need sorting."""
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
