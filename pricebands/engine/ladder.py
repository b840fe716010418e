"""The round numbers that shops print, and the float noise that hides them."""

import math
from functools import lru_cache

import numpy as np

from pricebands.core.model import Floats, Mask, Prices
from pricebands.engine.solver.prefix_costs import prefix_sums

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
    up, down = 10.0 ** powers.clip(min=0), 10.0 ** (-powers).clip(min=0)
    short = np.rint(prices.values * up / down) * down / up
    values = np.where(np.abs(short - prices.values) <= NOISE * short, short, prices.values)
    firsts = np.flatnonzero(np.diff(values, prepend=0) > 0)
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
        near, at = (np.searchsorted(self._values, edges * part) for part in (1 - NOISE, 1))
        return np.asarray(self._running[at] - self._running[near] > NOISY_SHARE * self._running[-1])
