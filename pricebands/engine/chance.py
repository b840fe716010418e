"""These tests say whether two samples differ by more than chance would make them.

Every test is held to one false alarm in a thousand, shared among the tests of its kind.
"""

import math
from statistics import NormalDist

import numpy as np

from pricebands.core.model import Floats, Ints, Prices
from pricebands.engine.solver.prefix_costs import inner, prefix_sums

FALSE_ALARMS = 0.001


def standard_errors(tests: int = 1) -> float:
    """A real difference spans this many standard errors, which is about 3 for one test."""
    return NormalDist().inv_cdf(1 - FALSE_ALARMS / tests)


def effective_size(prices: Prices) -> float:
    """This is Kish's sample size: a quantity of 1,000 on one line is not 1,000 observations."""
    if prices.squares is None or not len(prices):
        return float(prices.rows)
    squares = float(prices.squares.sum())
    return float(prices.weights.sum()) ** 2 / squares if squares else float(prices.rows)


def distance(values: Floats, weights: Floats, marks: Floats, levels: Floats) -> float:
    """This is the Kolmogorov-Smirnov distance from a distribution with `marks` at `levels`.

    With repeated prices a level lies anywhere in its price's step, so this is the least it can be.
    """
    running = prefix_sums(weights) / weights.sum()
    below, up_to = (running[np.searchsorted(values, marks, side)] for side in ("left", "right"))
    return float(np.maximum(below - levels, levels - up_to).max(initial=0))


def distance_is_real(found: float, size: float, other_size: float, tests: int) -> bool:
    """A distance is real if two samples of these sizes would hardly ever show it by chance."""
    limit = math.sqrt(math.log(2 * tests / FALSE_ALARMS) / 2)  # 1.95 for one test
    return found > limit * math.sqrt(1 / size + 1 / other_size)


def shares_differ(then: Floats, now: Floats, then_size: float, now_size: float, tests: int) -> bool:
    """The shares differ if any one of them moved by more than chance.

    The test is Chernoff's bound, which also holds for a rare band in a small sample.
    """
    pooled = (then * then_size + now * now_size) / (then_size + now_size)
    surprise = then_size * _divergence(then, pooled) + now_size * _divergence(now, pooled)
    return bool(surprise.max() > math.log(len(then) * tests / FALSE_ALARMS))


def _divergence(shares: Floats, expected: Floats) -> Floats:
    shares, expected = shares.clip(1e-12, 1 - 1e-12), expected.clip(1e-12, 1 - 1e-12)
    inside = shares * np.log(shares / expected)
    return np.asarray(inside + (1 - shares) * np.log((1 - shares) / (1 - expected)))


def gain_error(points: Floats, prices: Prices, old: Ints, new: Ints) -> float:
    """This is the standard error of the GVF that the bounds `new` gain over `old`."""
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
