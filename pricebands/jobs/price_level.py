"""The price level says how much dearer or cheaper new prices are than a baseline's."""

import math
from typing import NamedTuple

import numpy as np

from pricebands.core.model import Floats, Prices
from pricebands.engine import chance
from pricebands.engine.statistics import quantiles
from pricebands.results.baseline import Baseline
from pricebands.results.drift import is_far_from_one

# For a move of the rows to count, the weighted prices must have moved this part as far.
WEIGHTED_PART = 0.25


class _Move(NamedTuple):
    """A move says how far prices lie from the baseline's marks, in three ways."""

    level: float | None  # the mean ratio of the percentiles, if any are positive
    travel: float  # their mean log ratio, whichever way each went
    distance: float  # Kolmogorov and Smirnov's


def price_level(
    prices: Prices, baseline: Baseline, sizes: tuple[float, float], tests: int, max_shift: float
) -> tuple[float | None, bool]:
    """This returns the price level, and whether the prices differ by more than chance.

    A few large quantities make the weighted prices too unsteady to tell, but the rows still can.
    """
    marks, levels, spans = baseline.marks()
    weighted = _measure_move(prices.values, prices.weights, marks, levels, spans)
    moved = chance.distance_is_real(weighted.distance, *sizes, tests)
    if baseline.row_percentiles is None or (moved and is_far_from_one(weighted.level, max_shift)):
        return weighted.level, moved
    row_marks = np.array(baseline.row_percentiles, dtype=float)
    by_rows = _measure_move(prices.values, prices.counts, row_marks, levels, spans)
    # If the weights are counts, the rows are a price list, whose percentiles move with its length
    # while the weighted ones stand still. So those must have moved as well.
    distance = min(weighted.distance, by_rows.distance)
    if (
        is_far_from_one(by_rows.level, max_shift)
        and weighted.travel > by_rows.travel * WEIGHTED_PART
        and chance.distance_is_real(distance, baseline.rows, prices.rows, tests)
    ):
        return by_rows.level, True
    return weighted.level, moved


def _measure_move(
    values: Floats, weights: Floats, then: Floats, levels: Floats, spans: Floats
) -> _Move:
    now = np.array(quantiles(values, weights, *levels))
    distance = chance.distance(values, weights, then, levels)
    positive = (then > 0) & (now > 0)
    if not positive.any():
        return _Move(None, 0, distance)
    ratios = np.log(now[positive]) - np.log(then[positive])
    level = math.exp(np.clip(np.average(ratios, weights=spans[positive]), -99, 99))
    return _Move(level, float(np.abs(ratios).mean()), distance)
