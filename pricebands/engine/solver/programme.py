"""The dynamic programme has one layer for each band.

Layer t holds, for each point, the least cost of t bands that end there. Both losses are Monge, so
the best start never moves left as the end moves right, and a layer takes O(n log n).
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pricebands.core.model import Floats, Ints
from pricebands.engine.solver.prefix_costs import Cost

# Up to this many pairs, trying them all takes fewer NumPy calls and less time.
ALL_PAIRS = 30_000
# Up to this many, the cost of every pair is kept, and a layer is one sum.
KEPT_PAIRS = 120_000
# Below this many ends, NumPy's calls cost more than their work, so fewer and wider levels win.
FEW_ENDS = 4_000
# A band may miss its floor by this share of all weight, which is the rounding of prefix sums.
WEIGHT_SLACK = 1e-12


class Layer(NamedTuple):
    """A layer holds, for each point, the least cost of so many bands that end there."""

    first: int  # the point that best[0] belongs to
    best: Floats
    start: Ints  # where the last band starts


NO_BANDS = Layer(0, np.zeros(1), np.zeros(1, dtype=np.intp))


def latest_starts(at_start: Floats, at_end: Floats, floor: float) -> Ints:
    """Each end gets the last start that leaves its band `floor`. Both are prefix weights."""
    limits: Floats = at_end - floor + WEIGHT_SLACK * at_end[-1]
    return np.searchsorted(at_start, limits, "right") - 1


def advance(layer: Layer, cost: Cost, latest: Ints, first: int, stop: int) -> Layer | None:
    """This adds a band that ends at a point j in [first, stop) and starts by `latest[j]`."""
    first = max(first, int(latest.searchsorted(layer.first)))
    if first >= stop:
        return None
    ends = np.arange(first, stop)
    limits = np.minimum(latest[first:stop], layer.first + len(layer.best) - 1)
    few = len(ends) * len(layer.best) <= ALL_PAIRS or min(len(ends), len(layer.best)) == 1
    search = _try_all if few else divide
    best, start = search(layer, cost, ends, limits)
    return Layer(first, best, start)


def _try_all(layer: Layer, cost: Cost, ends: Ints, limits: Ints) -> tuple[Floats, Ints]:
    starts = np.arange(layer.first, layer.first + len(layer.best))
    totals = cost(starts[None, :], ends[:, None]) + layer.best
    totals[starts > limits[:, None]] = np.inf
    best, chosen = _least(totals)
    return best, chosen + layer.first


def _least(totals: Floats) -> tuple[Floats, Ints]:
    chosen = totals.argmin(axis=1)
    return totals[np.arange(len(totals)), chosen], chosen


class _Level(NamedTuple):
    """A level holds the ends to solve, and the solved ends around each, all shifted by one."""

    middles: Ints
    before: Ints
    after: Ints


def _levels(count: int, bits: int) -> Iterator[_Level]:
    stride = 1 << (count.bit_length() - 1) // bits * bits
    while stride:
        solved = stride << bits  # every end at a multiple of this has its start
        middles = np.arange(stride, count + 1, stride)
        middles = middles[middles & (solved - 1) > 0]
        before = middles & -solved
        yield _Level(middles, before, np.minimum(before + solved, count + 1))
        stride >>= bits


@lru_cache(maxsize=256)
def _wide_levels(count: int) -> tuple[_Level, ...]:
    return tuple(_levels(count, bits=2))


def spans(firsts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """This lays ranges of whole numbers end to end, and says where each begins."""
    offsets = lengths.cumsum() - lengths
    numbers = (firsts - offsets).repeat(lengths)
    numbers += np.arange(len(numbers))
    return numbers, offsets


def divide(
    layer: Layer, cost: Cost, ends: Ints, limits: Ints, earliest: Ints | None = None
) -> tuple[Floats, Ints]:
    """This divides and conquers a whole level at a time, with its search ranges end to end."""
    count = len(ends)
    best = np.empty(count)
    start = np.empty(count + 2, dtype=np.intp)  # shifted by one, with a bound at each end
    start[0], start[-1] = layer.first, limits[-1]
    for middles, before, after in _wide_levels(count) if count < FEW_ENDS else _levels(count, 1):
        unshifted = middles - 1
        high = np.minimum(start[after], limits[unshifted])
        low = start[before] if earliest is None else np.maximum(start[before], earliest[unshifted])
        low = np.minimum(low, high)
        lengths = high - low + 1
        starts, offsets = spans(low, lengths)
        totals = cost(starts, ends[unshifted].repeat(lengths))
        totals += layer.best[starts - layer.first]
        best[unshifted] = least = np.minimum.reduceat(totals, offsets)
        (hits,) = (totals == least.repeat(lengths)).nonzero()
        start[middles] = starts[hits[hits.searchsorted(offsets)]]
    return best, start[1:-1]


def trace(layers: Sequence[Layer]) -> Ints:
    """The best bounds are traced back from the last layer, which holds only the final point."""
    path = [layers[-1].first]
    for layer in reversed(layers[1:]):
        path.append(int(layer.start[path[-1] - layer.first]))
    return np.array(path[::-1], dtype=np.intp)


class Programme:
    """A programme finds the best partition for any k, and reuses its layers for the next."""

    def __init__(self, cost: Cost, latest: Ints) -> None:
        self._cost, self._latest = cost, latest
        self._layers, self._table = [NO_BANDS], None
        if len(latest) ** 2 <= KEPT_PAIRS:
            points = np.arange(len(latest))
            costs = cost(points[None, :], points[:, None])
            self._table = np.where(points <= latest[:, None], costs, np.inf)

    def _advance(self, layer: Layer, first: int) -> Layer | None:
        if self._table is None:
            return advance(layer, self._cost, self._latest, first, len(self._latest))
        totals = self._table[first:, : len(layer.best)] + layer.best
        best, start = _least(totals)
        return Layer(first, best, start) if best[-1] < np.inf else None

    def solve(self, k: int) -> Ints | None:
        """This returns the bounds of the best k bands, or None if no k bands are allowed."""
        while len(self._layers) < k:
            layer = self._advance(self._layers[-1], 0)
            if layer is None:
                return None
            self._layers.append(layer)
        last = self._advance(self._layers[k - 1], len(self._latest) - 1)
        return None if last is None else trace([*self._layers[:k], last])
