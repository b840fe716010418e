"""How far edges move when the rows are resampled."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from pricebands.core.model import EdgeFirmness, Floats, Ints, Prices
from pricebands.engine.edges import bounds_of

# Above this many prices, neighbours are pooled. Each of three rules cuts them into POOLS parts.
POOLED_ABOVE, POOLS = 5_000, 600
# Going away from an edge, each pool holds this many times the prices of the one before.
POOL_GROWTH = 1.15
# Sums of squares vary in their last digits with the order of rows, so a spread is rounded to a
# multiple of this. It is irrational so that no tidy spread lies halfway between two multiples.
SPREAD_STEP = math.pi * 1e-5

# An edge has come back if no more than this share of the rows lies between it and a refit's edge.
NEAR = 0.01
# A range leaves out one in so many of the nearest edges, at each end.
LEFT_OUT_ONE_IN = 20


def resamples(prices: Prices, seed: int = 0) -> Iterator[Prices]:
    """Draw resamples of as many rows as there are, with replacement, each with its weight."""
    random, rows = np.random.default_rng(seed), prices.rows
    chances, spreads = prices.counts / rows, _spreads(prices)
    means, is_whole = prices.weights / prices.counts, not (prices.weights % 1).any()
    while True:
        drawn = random.multinomial(rows, chances)
        at = np.flatnonzero(drawn)
        counts = drawn[at].astype(np.float64)
        if prices.squares is None:
            yield Prices(prices.values[at], counts, counts)
            continue
        # The rows at one price may differ in weight. Their sum is then drawn from a gamma
        # distribution with the mean and the variance that drawing the rows would give it.
        weights, spread = counts * means[at], spreads[at]
        if (varies := spread > 0).any():
            shape = counts[varies] / spread[varies]
            weights[varies] *= np.maximum(random.standard_gamma(shape) / shape, 1e-6)
        if is_whole:
            weights = np.maximum(weights.round(), 1)
        yield Prices(prices.values[at], counts, weights, weights**2 / counts * (1 + spread))


def _spreads(prices: Prices) -> Floats:
    """At each price, this is the variance of the rows' weights over their squared mean."""
    if prices.squares is None:
        return np.zeros(len(prices))
    spreads = prices.counts * prices.squares / prices.weights**2 - 1
    return np.maximum(spreads / SPREAD_STEP, 0).round() * SPREAD_STEP


def pooled(prices: Prices, edges: Sequence[float]) -> Prices:
    """Pool close prices at their middle row's price, most finely beside the edges."""
    if len(prices) <= POOLED_ABOVE:
        return prices
    starts = _pool_starts(prices, edges)
    counts = np.add.reduceat(prices.counts, starts)
    middles = np.searchsorted(prices.counts.cumsum(), counts.cumsum() - counts / 2)
    if prices.squares is None:
        return Prices(prices.values[middles], counts, counts)
    weights, squares = (np.add.reduceat(sums, starts) for sums in (prices.weights, prices.squares))
    return Prices(prices.values[middles], counts, weights, squares)


def _pool_starts(prices: Prices, edges: Sequence[float]) -> Ints:
    """No pool holds much weight, nor spans much of the linear scale or of the log scale."""
    values, positive = prices.values, prices.positive().values
    running = prices.weights.cumsum()
    starts = [
        np.searchsorted(running, np.linspace(0, running[-1], POOLS)),
        np.searchsorted(values, np.linspace(values[0], values[-1], POOLS)),
    ]
    if len(positive):
        starts.append(np.searchsorted(values, np.geomspace(positive[0], positive[-1], POOLS)))
    steps = (POOL_GROWTH ** np.arange(math.log(len(values), POOL_GROWTH))).astype(np.intp)
    around = bounds_of(values, edges)[:, None] + np.concatenate((-steps, [0], steps))
    return np.unique(np.concatenate([*starts, around.ravel()]).clip(0, len(values) - 1))


class Ruler:
    """A ruler measures from a fit's edges to other edges, in the rows that were fitted."""

    def __init__(self, prices: Prices, edges: Sequence[float]) -> None:
        self._values, self._edges = prices.values, np.array(edges, dtype=np.float64)
        self._running = np.concatenate(([0], prices.counts.cumsum()))

    def _rows_below(self, edges: Floats) -> Floats:
        return self._running[np.searchsorted(self._values, edges)]

    def nearest(self, others: Sequence[float]) -> tuple[Floats, Floats]:
        """Return for each edge the nearest of the others, and the share of rows between."""
        edges, found = self._edges, np.array(others, dtype=np.float64)
        after = np.searchsorted(found, edges)
        sides = found[np.clip([after - 1, after], 0, len(found) - 1)]
        rows = np.abs(self._rows_below(sides) - self._rows_below(edges))
        # Where the rows tie, the nearer price wins.
        nearer = np.lexsort((np.abs(sides - edges), rows), axis=0)[0], np.arange(len(edges))
        return sides[nearer], rows[nearer] / self._running[-1]

    def firmness(self, refits: Sequence[Sequence[float]]) -> list[EdgeFirmness]:
        """Measure each edge. A refit with no edges counts against all, and is in no range."""
        edges = self._edges.tolist()
        measured = [self.nearest(refit) for refit in refits if len(refit)]
        if not measured:
            return [EdgeFirmness(edge=edge, returns=0.0, low=None, high=None) for edge in edges]
        nearest = np.sort([found for found, _ in measured], axis=0)
        returns = np.sum([apart <= NEAR for _, apart in measured], axis=0) / len(refits)
        left_out = len(measured) // LEFT_OUT_ONE_IN
        lows, highs = nearest[left_out].tolist(), nearest[-1 - left_out].tolist()
        return [
            EdgeFirmness(edge=edge, returns=share, low=low, high=high)
            for edge, share, low, high in zip(edges, returns.tolist(), lows, highs, strict=True)
        ]
