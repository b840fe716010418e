"""A float column can turn 50 into 49.999998, and no edge should come between the two."""

import numpy as np

from pricebands.core.model import Floats, Mask, Prices
from pricebands.engine.solver.prefix_costs import prefix_sums

# A price this near one of so many digits, for its size, is that price.
NOISE, DIGITS = 1e-6, 5
# Less weight than this just under an edge is no sign of noise: any wide spread has some there.
NOISY_SHARE = 1e-3


def snapped(prices: Prices) -> Prices:
    """Positive prices that differ only by float noise are made into one."""
    powers = (DIGITS - 1 - np.floor(np.log10(prices.values))).clip(-22, 22)
    up, down = 10.0 ** powers.clip(min=0), 10.0 ** (-powers).clip(min=0)
    short = np.rint(prices.values * up / down) * down / up
    values = np.where(np.abs(short - prices.values) <= NOISE * short, short, prices.values)
    firsts = np.flatnonzero(np.diff(values, prepend=0) > 0)
    counts = np.add.reduceat(prices.counts, firsts)
    is_weighted = prices.weights is not prices.counts
    weights = np.add.reduceat(prices.weights, firsts) if is_weighted else counts
    return Prices(values[firsts], counts, weights)


class NoisyEdges:
    """This finds the edges that would part a price from its own noise."""

    def __init__(self, prices: Prices) -> None:
        self._values, self._running = prices.values, prefix_sums(prices.weights)

    def among(self, edges: Floats) -> Mask:
        """An edge is noisy if more than a trace of the weight lies just under it."""
        near, at = (np.searchsorted(self._values, edges * part) for part in (1 - NOISE, 1))
        return np.asarray(self._running[at] - self._running[near] > NOISY_SHARE * self._running[-1])
