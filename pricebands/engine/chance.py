"""These tests say whether two samples differ by more than chance would make them.

Every test is held to one false alarm in a thousand, shared among the tests of its kind.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from pricebands.core.model import SPREAD, Fingerprints, Floats, Ints, Mask, Prices
from pricebands.engine.solver.prefix_costs import inner, prefix_sums

FALSE_ALARMS = 0.001


def standard_errors(tests: int = 1) -> float:
    """Return how many standard errors a real difference spans: about 3 for one test."""
    return NormalDist().inv_cdf(1 - FALSE_ALARMS / tests)


def kish_size(total: float, squares: float) -> float:
    """Return how many observations weights with this total and sum of squares are worth."""
    return total**2 / squares


def size_of_average(sizes: Sequence[float]) -> float:
    """Return the size of one sample that is as sure as the plain average of these."""
    return kish_size(len(sizes), math.fsum(1 / size for size in sizes))


class Clumps:
    """Rows with one id, such as a product's, may all be alike, so their weights are added up.

    Ids share a fixed number of places. Two in one place only make a test a little more cautious.
    """

    _BITS = 18

    def __init__(self) -> None:
        self._weights = np.zeros(1 << self._BITS)

    def add(self, ids: Fingerprints, weights: Floats) -> None:
        """Add each row's weight to that of its id."""
        places = (ids * SPREAD >> np.uint64(64 - self._BITS)).astype(np.intp)
        np.add.at(self._weights, places, weights)

    @property
    def squares(self) -> float:
        """Return the sum of the clusters' squared weights."""
        return inner(self._weights, self._weights)


@dataclass(frozen=True)
class OrderSizes:
    """Lines of one order may all be alike, so together they count as one observation."""

    # So many orders have each number of lines. With none, every row stands alone.
    orders: Mapping[int, int] = field(default_factory=dict)

    def lines_per_order(self, rows: int) -> float:
        """Bound the variance over so many rows, as a multiple of that of independent rows.

        The rows are taken to come from the largest orders, as a wholesale channel's would.
        """
        left, squares = rows, 0
        for size in sorted(self.orders, reverse=True):
            whole = min(self.orders[size], left // size)
            left, squares = left - whole * size, squares + whole * size**2
            if whole < self.orders[size]:
                return (squares + left**2) / rows if rows else 1
        return (squares + left) / rows if rows else 1

    def lines_per_order_among(self, rows: int, orders: int) -> float:
        """Tighten that bound for rows known to come from so many different orders."""
        repeats, pairs = rows - orders, 0
        for size in sorted((size for size in self.orders if size > 1), reverse=True):
            whole = min(self.orders[size], repeats // (size - 1))
            repeats, pairs = repeats - whole * (size - 1), pairs + whole * size * (size - 1)
            if whole < self.orders[size]:
                pairs += repeats * (repeats + 1)
                break
        return min(1 + pairs / max(rows, 1), self.lines_per_order(rows))


class Share(NamedTuple):
    """A share was measured on so many independent observations."""

    part: float
    observations: float


def share_differs(one: Share, other: Share, tests: int) -> bool:
    """Say whether chance would hardly ever part two shares so far, in so many tests."""
    if min(one.observations, other.observations) <= 0:
        return False
    then, now = np.array([one.part]), np.array([other.part])
    return shares_differ(then, now, one.observations, other.observations, tests)


def distance(values: Floats, weights: Floats, marks: Floats, levels: Floats) -> float:
    """Return the Kolmogorov-Smirnov distance from a distribution with `marks` at `levels`.

    With repeated prices a level lies anywhere in its price's step, so this is the least it can be.
    """
    running = prefix_sums(weights) / weights.sum()
    below, up_to = (running[np.searchsorted(values, marks, side)] for side in ("left", "right"))
    return float(np.maximum(below - levels, levels - up_to).max(initial=0))


def distance_is_real(found: float, size: float, other_size: float, tests: int) -> bool:
    """Say whether samples of these sizes would hardly ever show this distance by chance."""
    limit = math.sqrt(math.log(2 * tests / FALSE_ALARMS) / 2)  # 1.95 for one test
    return found > limit * math.sqrt(1 / size + 1 / other_size)


def shares_differ(then: Floats, now: Floats, then_size: float, now_size: float, tests: int) -> bool:
    """Say whether any one of the shares moved by more than chance."""
    return bool(each_differs(then, now, then_size, now_size, tests))


def each_differs(
    then: Floats, now: Floats, then_size: Floats | float, now_size: Floats | float, tests: int
) -> Mask:
    """Test each column of shares by Chernoff's bound, which holds for a rare band too."""
    pooled = (then * then_size + now * now_size) / (then_size + now_size)
    surprise = then_size * _divergence(then, pooled) + now_size * _divergence(now, pooled)
    return np.asarray(surprise.max(axis=0) > math.log(len(then) * tests / FALSE_ALARMS))


def _divergence(shares: Floats, expected: Floats) -> Floats:
    shares, expected = shares.clip(1e-12, 1 - 1e-12), expected.clip(1e-12, 1 - 1e-12)
    inside = shares * np.log(shares / expected)
    return np.asarray(inside + (1 - shares) * np.log((1 - shares) / (1 - expected)))


def gain_error(points: Floats, prices: Prices, old: Ints, new: Ints) -> float:
    """Return the standard error of the GVF that the bounds `new` gain over `old`."""
    weights = prices.weights
    total = inner(_squared_errors(points, weights, np.array([0, len(points)])), weights)
    if not total:
        return 0.0
    gains = (_squared_errors(points, weights, old) - _squared_errors(points, weights, new)) / total
    gains -= inner(gains, weights) / float(weights.sum())
    squares = prices.counts if prices.squares is None else prices.squares
    return math.sqrt(inner(gains * gains, squares))


def _squared_errors(points: Floats, weights: Floats, bounds: Ints) -> Floats:
    band = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    means = np.bincount(band, points * weights) / np.maximum(np.bincount(band, weights), 1e-300)
    return np.asarray((points - means[band]) ** 2)
