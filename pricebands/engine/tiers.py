"""The round numbers that shops print, and the best tiers among given edges.

There are only a few hundred edges to choose from, so the cost of every possible band is tabled,
rules and all, and a dynamic programme adds one band at a time.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pricebands.core.errors import TRUSTED_ROWS
from pricebands.core.model import Floats, Ints, Mask, Prices
from pricebands.engine.solver.prefix_costs import PrefixCosts, is_first, prefix_sums
from pricebands.engine.solver.programme import least_in_rows

# Each rung, in every decade, and the GVF that an edge on it must gain over one on a power of ten.
RUNGS = {
    1: 0.0,
    5: 0.002,
    2: 0.003,
    3: 0.006,
    1.5: 0.007,
    2.5: 0.008,
    4: 0.011,
    6: 0.013,
    8: 0.013,
    7.5: 0.018,
    7: 0.02,
    1.2: 0.02,
    3.5: 0.022,
    4.5: 0.025,
    9: 0.025,
}
# Each edge is at least this many times the last.
MIN_RATIO = 1.2
MOST_DECADES = 24

# A price this near one of so many digits, for its size, is that price.
NOISE, DIGITS = 1e-6, 5
# Less weight than this just under an edge is no sign of noise: any wide spread has some there.
NOISY_SHARE = 1e-3


def rungs_in(above: float, up_to: float) -> tuple[Floats, Floats]:
    """Return the rungs in (above, up_to], in order, and the GVF that each must gain."""
    top = math.floor(math.log10(up_to))
    bottom = max(math.floor(math.log10(above)), top - MOST_DECADES)
    numbers, penalties = _decades(bottom, top).T
    inside = (numbers > above) & (numbers <= up_to)
    return numbers[inside], penalties[inside]


@lru_cache(maxsize=64)  # groups span much the same decades
def _decades(bottom: int, top: int) -> Floats:
    pairs = sorted(
        (float(f"{rung}e{power}"), penalty)
        for power in range(bottom, top + 1)
        for rung, penalty in RUNGS.items()
    )
    return np.array(pairs)


def snapped(prices: Prices) -> Prices:
    """Merge positive prices that differ only by float noise."""
    powers = (DIGITS - 1 - np.floor(np.log10(prices.values))).clip(-22, 22)
    up, down = 10.0 ** np.maximum(powers, 0), 10.0 ** np.maximum(-powers, 0)
    short = np.rint(prices.values * up / down) * down / up
    if (short == prices.values).all():
        return prices
    values = np.where(np.abs(short - prices.values) <= NOISE * short, short, prices.values)
    firsts = np.flatnonzero(is_first(values))
    counts = np.add.reduceat(prices.counts, firsts)
    is_weighted = prices.weights is not prices.counts
    weights = np.add.reduceat(prices.weights, firsts) if is_weighted else counts
    return Prices(values[firsts], counts, weights)


class NoisyEdges:
    """Find the edges that would part a price from its own noise."""

    def __init__(self, prices: Prices) -> None:
        self._values, self._running = prices.values, prefix_sums(prices.weights)

    def among(self, edges: Floats) -> Mask:
        """Mark the edges that have more than a trace of the weight just under them."""
        near, at = self._values.searchsorted(edges * (1 - NOISE)), self._values.searchsorted(edges)
        return np.asarray(self._running[at] - self._running[near] > NOISY_SHARE * self._running[-1])


# A band over this share is split, unless its 90th percentile is within TIGHT_RATIO of its 10th.
MAX_SHARE, TIGHT_RATIO = 0.6, 1.5
# With no gaps to follow, a band of several prices is kept under this share where it can be.
BALANCED_SHARE = 0.55
# Given enough rows to trust, no narrow tier is made for one price. A tier is narrow if the prices
# on its two sides are within NARROW_RATIO, and it is one price's if all but stray rows have it.
NARROW_RATIO, ONE_PRICE_SHARE = 2.0, 0.99
# In GVF. The first two outweigh any loss of fit.
_TOO_LARGE, _ONE_PRICE, _UNBALANCED = 10.0, 1.0, 0.1


class Tiers(NamedTuple):
    """A set of tiers has its edges, its fit, and a penalty for bands that break the rules."""

    edges: list[float]
    gvf: float
    crowding: float  # 0 if no band is too large, or a narrow one for a single price


@dataclass(frozen=True, eq=False)
class TierSearch:
    """A search picks edges among the candidates, for the least crowding and then the best fit."""

    prices: Prices
    costs: PrefixCosts  # of the prices on the scale of the fit
    candidates: Floats  # in order
    min_share: float
    # What an edge on each candidate must gain. Default: all are equally round.
    penalties: Floats | None = None
    min_ratio: float = 1.0
    # Candidates that must be edges, since they lie in real gaps.
    kept: Sequence[float] = ()
    balances: bool = True
    _layers: dict[bool, list[tuple[Floats, Ints]]] = field(default_factory=dict)

    def best(self, k: int, rounder: bool = False) -> Tiers | None:
        """Return the best k tiers, or None if the rules allow none.

        With `rounder`, the roundness of the edges is weighed against their fit.
        """
        table = self._rounder_table if rounder else self._table
        if rounder not in self._layers:
            self._layers[rounder] = [(table[0], np.zeros(len(table), np.intp))]
        layers = self._layers[rounder]
        while len(layers) < k and k < len(table):
            layers.append(least_in_rows(np.add(table.T, layers[-1][0], order="C")))
        if len(layers) < k or layers[k - 1][0][-1] == np.inf:
            return None
        path = [len(table) - 1]
        for _, starts in reversed(layers[:k]):
            path.insert(0, starts.item(path[0]))
        bands = np.array([start * len(table) + stop for start, stop in pairwise(path)])
        return Tiers(
            edges=[self._edges.item(at) for at in path[1:-1]],
            gvf=float(self._explained.take(bands).sum()),
            crowding=float(self._crowding.take(bands).sum()),
        )

    @cached_property
    def _edges(self) -> Floats:
        return np.concatenate(([0.0], self.candidates, [np.inf]))

    @cached_property
    def _is_kept(self) -> Mask:
        return np.asarray((self._edges[:, None] == np.array(self.kept)).any(axis=1))

    @cached_property
    def _bounds(self) -> Ints:
        return self.prices.values.searchsorted(self._edges)

    @cached_property
    def _shares(self) -> Floats:
        """Like every table here, this has a cell for the band from each edge to each other."""
        below = self.costs.weight[self._bounds] / self.costs.weight[-1]
        return np.asarray(below[None, :] - below[:, None])

    @cached_property
    def _explained(self) -> Floats:
        weight, sums = self.costs.weight[self._bounds], self.costs.sum[self._bounds]
        ends = np.arange(len(weight))
        between = -self.costs.cost_between(weight, sums)(ends[:, None], ends[None, :])
        return between / (self.costs.total_cost or 1.0)

    @cached_property
    def _crowding(self) -> Floats:
        crowding = np.zeros(self._shares.shape)
        is_large = self._shares > BALANCED_SHARE + 1e-9
        starts, stops = is_large.nonzero()
        shares, running, first = self._shares[is_large], self.costs.weight, self._bounds[starts]
        low, high = (
            self.prices.values[
                running.searchsorted(running[first] + part * shares * running[-1]) - 1
            ]
            for part in (0.1, 0.9)
        )
        too_large = (shares > MAX_SHARE + 1e-9) & (high > TIGHT_RATIO * low)
        penalties = too_large * _TOO_LARGE * shares
        if self.balances:
            several_prices = self._bounds[stops] - first > 1
            penalties += several_prices * (_UNBALANCED + shares - BALANCED_SHARE)
        crowding[is_large] = penalties
        largest = self.prices.weights.max() / running[-1] / ONE_PRICE_SHARE + 1e-9
        if largest >= self.min_share - 1e-12 and self.prices.sample_size >= TRUSTED_ROWS:
            crowding[self._narrow_for_one_price(largest)] += _ONE_PRICE
        return crowding

    def _narrow_for_one_price(self, largest: float) -> tuple[Ints, Ints]:
        """Return the cells of bands such as 5–6 for 5.95, unless real gaps set it apart."""
        values, weights, running = self.prices.values, self.prices.weights, self.costs.weight
        starts, stops = np.nonzero((self._shares > 0) & (self._shares <= largest))
        first, after = self._bounds[starts], self._bounds[stops]
        # A price that holds most of a band is its median.
        median = running.searchsorted((running[first] + running[after]) / 2) - 1
        is_one = weights[median] >= (ONE_PRICE_SHARE - 1e-9) * (running[after] - running[first])
        is_kept = self._is_kept
        is_one &= (first > 0) & (after < len(values)) & ~(is_kept[starts] & is_kept[stops])
        # The neighbours decide what is narrow, so that moving an edge within a gap changes nothing.
        below, above = (values.take(at, mode="clip") for at in (first - 1, after))
        is_one &= above <= NARROW_RATIO * below
        return starts[is_one], stops[is_one]

    @cached_property
    def _table(self) -> Floats:
        edges = self._edges
        allowed = (self._shares > 0) & (self._shares >= self.min_share - 1e-12)
        apart = edges[None, :] >= edges[:, None] * self.min_ratio * (1 - 1e-9)
        if self.kept:
            is_kept = self._is_kept
            apart |= is_kept[None, :] & is_kept[:, None]
            kept_up_to = np.cumsum(is_kept)
            allowed &= (kept_up_to - is_kept)[None, :] <= kept_up_to[:, None]  # it spans none
        return np.where(allowed & apart, self._crowding - self._explained, np.inf)

    @cached_property
    def _rounder_table(self) -> Floats:
        if self.penalties is None:
            return self._table
        return self._table + np.concatenate(([0], self.penalties, [0]))[None, :]
