"""Quantile bands hold equal counts or given shares, as nearly as whole prices allow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from pricebands.core.errors import MAX_K, check_k, check_not_both, flag, require
from pricebands.core.model import Prices, Scale
from pricebands.engine.edges import edges_of
from pricebands.engine.solver.prefix_costs import merged, prefix_sums
from pricebands.methods.base import Cut, Method, fewer_bands

DEFAULT_K = 4


@dataclass(frozen=True)
class Quantile(Method):
    """A method that cuts into k equal counts, or at the percentiles in `at`."""

    name = "quantile"
    k: int | None = None
    at: Sequence[float] | None = None

    def __post_init__(self) -> None:
        check_k(self.k)
        check_not_both(self.k, self.at, flag("-k"), flag("--at"))
        if self.at is not None:
            increasing = all(low < high for low, high in pairwise([0, *self.at, 100]))
            require(
                increasing and 0 < len(self.at) < MAX_K,
                f"{flag('--at')} takes increasing percentiles between 0 and 100, such as 10,50,90.",
            )
            message = f"{flag('--at')} takes percentiles, such as 10,50,90, not fractions."
            require(self.at[-1] >= 1, message)

    def with_k(self, k: int) -> Self:
        """Ask for k bands, unless given percentiles already set their number."""
        return self if self.at is not None else replace(self, k=k)

    def sized(self, names: int | None) -> Self:
        """Cut quartiles if no k or names were given."""
        return super().sized(names or self.k or DEFAULT_K)

    def cut(self, prices: Prices, scale: Scale | None) -> Cut:
        """Cut in the gap between prices that is nearest to each percentile."""
        k = (self.k or DEFAULT_K) if self.at is None else len(self.at) + 1
        bounds = np.arange(len(prices) + 1)
        if len(prices) > (k if self.at is None else 1):
            running = prefix_sums(prices.weights)
            if self.at is None:
                targets = running[-1] * np.arange(1, k) / k
            else:
                targets = running[-1] * np.array(self.at) / 100
            after = np.searchsorted(running, targets)
            nearest = after - (targets - running[after - 1] < running[after] - targets)
            bounds = merged(nearest.clip(1, len(prices) - 1), bounds[[0, -1]])
        notices = fewer_bands(k, len(bounds) - 1, prices, "heavy")
        return Cut(edges_of(prices.values, bounds), scale or "linear", notices=notices)
