"""The dynamic programme: one layer for each band.

Layer t holds, for each point, the least cost of t bands that end there. Both losses are Monge, so
the best start never moves left as the end moves right, and a layer takes O(n log n).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pricebands.engine.curve import Cost
from pricebands.model import Floats, Ints

# Up to this many pairs, trying them all takes fewer NumPy calls and less time.
ALL_PAIRS = 30_000


class Layer(NamedTuple):
    first: int  # the point that best[0] belongs to
    best: Floats
    start: Ints  # where the last band starts


NO_BANDS = Layer(0, np.zeros(1), np.zeros(1, dtype=np.intp))


def advance(layer: Layer, cost: Cost, latest: Ints, first: int, stop: int) -> Layer | None:
    """Add a band that ends at a point j in [first, stop) and starts by `latest[j]`."""
    first = max(first, int(np.searchsorted(latest, layer.first)))
    if first >= stop:
        return None
    ends = np.arange(first, stop)
    limits = np.minimum(latest[first:stop], layer.first + len(layer.best) - 1)
    few = len(ends) * len(layer.best) <= ALL_PAIRS or min(len(ends), len(layer.best)) == 1
    return Layer(first, *(_try_all if few else _halve)(layer, cost, ends, limits))


def _try_all(layer: Layer, cost: Cost, ends: Ints, limits: Ints) -> tuple[Floats, Ints]:
    starts = np.arange(layer.first, layer.first + len(layer.best))
    totals = cost(starts[None, :], ends[:, None]) + layer.best
    totals[starts > limits[:, None]] = np.inf
    chosen = totals.argmin(axis=1)
    return totals[np.arange(len(ends)), chosen], chosen + layer.first


def _halve(layer: Layer, cost: Cost, ends: Ints, limits: Ints) -> tuple[Floats, Ints]:
    """Divide and conquer, a whole level at a time: its search ranges are laid end to end."""
    count = len(ends)
    best = np.empty(count)
    start = np.empty(count + 2, dtype=np.intp)  # shifted by one, with a bound at each end
    start[0], start[-1] = layer.first, limits[-1]
    stride = 1 << (count.bit_length() - 1)
    while stride:
        middles = np.arange(stride - 1, count, 2 * stride)
        high = np.minimum(start[np.minimum(middles + stride, count) + 1], limits[middles])
        low = np.minimum(start[middles - stride + 1], high)
        lengths = high - low + 1
        offsets = np.cumsum(lengths) - lengths
        starts = np.repeat(low - offsets, lengths)
        starts += np.arange(len(starts))
        totals = cost(starts, np.repeat(ends[middles], lengths))
        totals += layer.best[starts - layer.first]
        least = np.minimum.reduceat(totals, offsets)
        hits = np.flatnonzero(totals == np.repeat(least, lengths))
        best[middles] = least
        start[middles + 1] = starts[hits[np.searchsorted(hits, offsets)]]
        stride //= 2
    return best, start[1:-1]


def trace(layers: Sequence[Layer]) -> Ints:
    """The bounds of the best partition. The last layer holds only the final point."""
    path = [layers[-1].first]
    for layer in reversed(layers[1:]):
        path.append(int(layer.start[path[-1] - layer.first]))
    return np.array(path[::-1], dtype=np.intp)


class Programme:
    """Best partitions for any k, sharing their layers."""

    def __init__(self, cost: Cost, latest: Ints) -> None:
        self._cost, self._latest = cost, latest
        self._layers = [NO_BANDS]

    def solve(self, k: int) -> Ints | None:
        points = len(self._latest)
        while len(self._layers) < k:
            layer = advance(self._layers[-1], self._cost, self._latest, 0, points)
            if layer is None:
                return None
            self._layers.append(layer)
        last = advance(self._layers[k - 1], self._cost, self._latest, points - 1, points)
        return None if last is None else trace([*self._layers[:k], last])
