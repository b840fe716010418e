"""The dynamic programme, for one set of values or for many groups at once.

Layer t holds, for each point, the least cost of t bands that end there. Both losses are Monge, so
the best start never moves left as the end moves right, and a layer takes O(n log n).

Best partitions interleave: with one more band, cut t falls no lower than cut t − 1 was. So bands
are added one at a time, and each layer is filled only down to that bound, which for prices with a
long tail is a small part of it. That takes k² / 2 steps, too many NumPy calls for one group alone.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pricebands.core.model import Floats, Ints
from pricebands.engine.solver.prefix_costs import Cost, PrefixCosts

# Up to this many pairs, trying them all takes fewer NumPy calls and less time.
ALL_PAIRS = 30_000
# Up to this many, the cost of every pair is kept, and a layer is one sum.
KEPT_PAIRS = 120_000
# Below this many ends, NumPy's calls cost more than their work, so fewer and wider levels win.
FEW_ENDS = 4_000
# A band may miss its floor by this share of all weight, which is the rounding of prefix sums.
WEIGHT_SLACK = 1e-12

# Outside these, the steps cost more than they save.
FEWEST_GROUPS, MOST_BANDS = 4, 16


class Layer(NamedTuple):
    """A layer holds, for each point, the least cost of so many bands that end there."""

    first: int  # the point that best[0] belongs to
    best: Floats
    start: Ints  # where the last band starts


NO_BANDS = Layer(0, np.zeros(1), np.zeros(1, dtype=np.intp))


def latest_starts(at_start: Floats, at_end: Floats, floor: float) -> Ints:
    """Find for each end the last start that leaves its band `floor`. Both are prefix weights."""
    limits: Floats = at_end - floor + WEIGHT_SLACK * at_end[-1]
    return np.searchsorted(at_start, limits, "right") - 1


def advance(layer: Layer, cost: Cost, latest: Ints, first: int, stop: int) -> Layer | None:
    """Add a band that ends at a point j in [first, stop) and starts by `latest[j]`."""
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
    best, chosen = least_in_rows(totals)
    return best, chosen + layer.first


def least_in_rows(totals: Floats) -> tuple[Floats, Ints]:
    """Return the least number in each row, and its column."""
    chosen = totals.argmin(axis=1)
    return totals.take(np.arange(0, totals.size, totals.shape[1]) + chosen), chosen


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
    """Lay ranges of whole numbers end to end, and say where each begins."""
    offsets = lengths.cumsum() - lengths
    numbers = (firsts - offsets).repeat(lengths)
    numbers += np.arange(len(numbers))
    return numbers, offsets


def divide(
    layer: Layer, cost: Cost, ends: Ints, limits: Ints, earliest: Ints | None = None
) -> tuple[Floats, Ints]:
    """Divide and conquer a whole level at a time, with its search ranges end to end."""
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
    """Trace the best bounds back from the last layer, which holds only the final point."""
    path = [layers[-1].first]
    for layer in reversed(layers[1:]):
        path.append(layer.start.item(path[-1] - layer.first))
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
        best, start = least_in_rows(totals)
        return Layer(first, best, start) if best[-1] < np.inf else None

    def solve(self, k: int) -> Ints | None:
        """Return the bounds of the best k bands, or None if no k bands are allowed."""
        while len(self._layers) < k:
            layer = self._advance(self._layers[-1], 0)
            if layer is None:
                return None
            self._layers.append(layer)
        last = self._advance(self._layers[k - 1], len(self._latest) - 1)
        return None if last is None else trace([*self._layers[:k], last])


class Together:
    """Groups share one programme if their loss is squared and they have no constraint.

    Each must have more values than bands.
    """

    def __init__(self, groups: Sequence[PrefixCosts]) -> None:
        weight = np.concatenate([costs.weight for costs in groups])
        sums = np.concatenate([costs.sum for costs in groups])
        self._cost = groups[0].cost_between(weight, sums)
        sizes = np.array([len(costs.weight) for costs in groups])
        self._lasts = sizes.cumsum() - 1
        self._firsts = self._lasts - sizes + 1
        origins = self._firsts.repeat(sizes)
        # These three start at one band. Each array has a row, or an item, for each group.
        self._layers = [Layer(0, self._cost(origins, np.arange(len(weight))), origins)]
        self._filled_from = [self._firsts + 1]
        self._partitions = [np.stack((self._firsts, self._lasts), axis=1)]

    def bounds_of(self, group: int, k: int) -> Ints:
        """Return one group's best k bands, which are found for every group at once."""
        while len(self._partitions) < k:
            self._add_band()
        return np.asarray(self._partitions[k - 1][group] - self._firsts[group])

    def _add_band(self) -> None:
        points = len(self._layers[0].best)
        self._layers.append(Layer(0, np.empty(points), np.empty(points, dtype=np.intp)))
        self._filled_from.append(self._lasts + 1)
        for index in range(1, len(self._layers)):
            self._fill(index, np.maximum(self._partitions[-1][:, index], self._firsts + index + 1))
        path = [self._lasts]
        for layer in reversed(self._layers):
            path.append(layer.start[path[-1]])
        self._partitions.append(np.stack(path[::-1], axis=1))

    def _fill(self, index: int, down_to: Ints) -> None:
        filled_from = self._filled_from[index]
        missing = np.maximum(filled_from - down_to, 0)
        if not missing.any():
            return
        ends, _ = spans(down_to, missing)
        earlier, layer = self._layers[index - 1 : index + 1]
        # The last band starts no earlier than with a band less, and no later than for a later end.
        earliest = np.maximum(earlier.start[ends], self._filled_from[index - 1].repeat(missing))
        ceilings = self._lasts if layer is self._layers[-1] else layer.start[filled_from]
        latest = np.minimum(ends - 1, ceilings.repeat(missing))
        layer.best[ends], layer.start[ends] = divide(earlier, self._cost, ends, latest, earliest)
        self._filled_from[index] = filled_from - missing
