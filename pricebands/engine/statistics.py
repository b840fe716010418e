"""These weighted summaries say where sorted values lie."""

import math

import numpy as np

from pricebands.core.model import Floats, Prices, Scale, from_scale, to_scale
from pricebands.engine.solver.prefix_costs import inner

IQR_OF_A_NORMAL = 1.349


def quantiles(values: Floats, weights: Floats, *shares: float) -> list[float]:
    """A quantile is the first value at which the running weight reaches that share."""
    running = weights.cumsum()
    at = running.searchsorted(np.array(shares) * running[-1])
    found: list[float] = values.take(at, mode="clip").tolist()
    return found


def _deviations(values: Floats, weights: Floats) -> Floats:
    return values - inner(values, weights) / float(weights.sum())


def deviation(values: Floats, weights: Floats) -> float:
    """This is the weighted standard deviation, with no correction for the size of the sample."""
    return math.sqrt(inner(_deviations(values, weights) ** 2, weights) / weights.sum())


def robust_deviation(values: Floats, weights: Floats) -> float:
    """The standard deviation is estimated from the quartiles where outliers would inflate it."""
    for tail in 0.25, 0.05, 0.01:  # further out, when one price fills the middle
        low, high = quantiles(values, weights, tail, 1 - tail)
        if high > low:
            return min(deviation(values, weights), (high - low) / IQR_OF_A_NORMAL)
    return deviation(values, weights)


def skewness(values: Floats, weights: Floats) -> float:
    """The skewness is positive for a long tail of high values, and 0 if all are equal."""
    sigma = deviation(values, weights)
    if not sigma:
        return 0.0
    standard = _deviations(values, weights) / sigma
    return inner(standard * standard, standard * weights) / float(weights.sum())


def fences(prices: Floats, weights: Floats) -> tuple[float, float]:
    """Prices outside these are extreme: three interquartile ranges out, in logarithms if positive.

    What holds 5% of the weight is part of the market however far off it lies, so a fence that
    would shut out that much moves beyond it.
    """
    scale: Scale = "log" if prices[0] > 0 else "linear"
    marks = np.array(quantiles(prices, weights, 0.045, 0.25, 0.75, 0.955))
    low_tail, low, high, high_tail = to_scale(marks, scale)
    reach, wide_reach = 3 * (high - low), max(high_tail - low_tail, 1.0)
    bottom = low - reach if reach and low - reach < low_tail else low_tail - wide_reach
    top = high + reach if reach and high + reach > high_tail else high_tail + wide_reach
    with np.errstate(over="ignore"):
        bottom, top = from_scale(np.array([bottom, top]), scale).tolist()
    return bottom, top


def effective_size(prices: Prices) -> float:
    """This is Kish's sample size: a quantity of 1,000 on one line is not 1,000 observations."""
    if prices.squares is None or not len(prices):
        return float(prices.rows)
    squares = float(prices.squares.sum())
    return float(prices.weights.sum()) ** 2 / squares if squares else float(prices.rows)
