"""Rows are summed by price with no sorting, in tables that have a cell for each whole cent."""

import numpy as np

from pricebands.core.model import Floats, Ints
from pricebands.engine.keyed_sums import Run

CENTS, GROUPS = 1 << 18, 12
_SPARE_CELL = CENTS * GROUPS  # where rows that do not fit are added, to be ignored


class CentTables:
    """These tables sum the rows that have a modest price in whole cents and an early group."""

    def __init__(self) -> None:
        self._tables: list[Floats] = []  # the rows, and then each sum
        self._groups_in_use = 1

    def add(self, prices: Floats, groups: Ints | None, sums: list[Floats]) -> Ints | slice:
        """The rows that fit are added, and the rest are given back. If most do not fit, all are."""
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
        """The sums come out in order of group and price, or as None if nothing was added."""
        if not self._tables:
            return None
        cells = np.flatnonzero(self._tables[0][: CENTS * self._groups_in_use] > 0)
        groups, cents = np.divmod(cells, CENTS)
        return Run(groups.astype(np.int16), cents / 100, [table[cells] for table in self._tables])
