"""What was paid for a whole order is shared among its lines, so that discounts come off each."""

from functools import cached_property

import numpy as np

from pricebands.core.model import Fingerprints, Floats
from pricebands.engine.keyed_sums import KeyedSums, Run, combined


class OrderTakings:
    """Every priced line is noted, even one that --where drops, since it has its share too."""

    def __init__(self) -> None:
        self._sums = KeyedSums()

    def add(
        self, orders: Fingerprints, prices: Floats, worth: Floats, paid: Floats, repeats: Floats
    ) -> None:
        """`worth` is price × quantity. `paid` is NaN on the lines that do not state it."""
        stated = ~np.isnan(paid)
        sums = [prices, worth, np.ones(len(orders)), np.where(stated, paid, 0), stated]
        groups = np.zeros(len(orders), np.int16)
        self._sums.add(combined(Run(groups, orders, [column * repeats for column in sums])))

    @cached_property
    def _orders(self) -> Run:
        return self._sums.merged()

    def of(self, orders: Fingerprints, worth: Floats, by_units: bool) -> Floats:
        """A line takes its share by its worth. If nothing is stated, it takes its worth.

        Without `by_units` that worth is the bare price, as where a quantity proved unreadable.
        """
        at = np.searchsorted(self._orders.keys, orders)
        prices, with_units, lines, paid, stated = (column[at] for column in self._orders.sums)
        whole = with_units if by_units else prices
        share = np.divide(worth, whole, out=1 / lines, where=whole != 0)
        return np.divide(paid * share, stated, out=np.array(worth), where=stated > 0)
