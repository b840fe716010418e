"""The exact optimum of many values without looking at most of them.

Cut the values into blocks. A block's stretch of the curve lies inside a triangle: its two ends, and
the apex where the tangents at those ends meet. Both losses are concave in a cut's point, so no cut
inside the block beats the best of the three corners. Solving on corners, forwards and backwards,
therefore bounds every partition whose t-th cut is in that block. Where the bound is worse than a
partition already in hand, the block is out for that cut. Split the blocks that are left and repeat
until they are single values.
"""

import numpy as np

from pricebands.engine.curve import Cost, Curve, block_bounds, merged
from pricebands.engine.layers import NO_BANDS, Layer, advance, trace
from pricebands.model import Floats, Ints

SPLIT = 4
# A block is dropped only if it loses by more than rounding could explain.
SLACK = 1e-11


def solve_pruned(curve: Curve, k: int) -> Ints:
    """Bounds of the best k bands, for 2 <= k <= len(curve)."""
    bounds = block_bounds(curve.values, max(32, 4 * k))
    # The range of positions that each cut may still take.
    low = np.zeros(k - 1, dtype=np.intp)
    high = np.full(k - 1, len(curve), dtype=np.intp)
    in_hand = np.inf
    while True:
        weight, sums = _corners(curve, bounds)
        cost = curve.cost_between(weight, sums)
        first, last = 2 * np.searchsorted(bounds, low), 2 * np.searchsorted(bounds, high)
        forward, through = _bounds_through(cost, len(weight), first, last)
        nearby = np.searchsorted(curve.weight, weight[trace(forward)])
        in_hand = min(in_hand, curve.score(nearby))
        alive = np.zeros(len(bounds) - 1, dtype=bool)
        for cut, totals in enumerate(through):
            corners = np.flatnonzero(totals <= max(in_hand, totals.min()) + SLACK * curve.spread)
            corners += first[cut]
            blocks = np.concatenate(((corners - 1) // 2, corners // 2))
            blocks = blocks.clip(first[cut] // 2, last[cut] // 2 - 1)
            alive[blocks] = True
            low[cut], high[cut] = bounds[blocks.min()], bounds[blocks.max() + 1]
        divisible = np.flatnonzero(alive & (np.diff(bounds) > 1))
        if not len(divisible):
            break
        bounds = merged(bounds, _splits(curve, bounds[divisible], bounds[divisible + 1]))
    cost = curve.cost_between(curve.weight[bounds], curve.sum[bounds])
    spans = np.searchsorted(bounds, low), np.searchsorted(bounds, high)
    return bounds[trace(_sweep(cost, np.arange(len(bounds)) - 1, *spans))]


def _splits(curve: Curve, starts: Ints, stops: Ints) -> Ints:
    """New bounds inside the loosest blocks. Until those are tight, splitting others is wasted."""
    lowest, highest = curve.values[starts], curve.values[stops - 1]
    power = 2 if curve.loss == "squared" else 1
    looseness = (curve.weight[stops] - curve.weight[starts]) * (highest - lowest) ** power
    loose = looseness >= looseness.max() / SPLIT ** (power + 2)
    starts, stops = starts[loose, None], stops[loose, None]
    by_rank = starts + (stops - starts) * np.arange(1, SPLIT) // SPLIT
    by_width = np.searchsorted(curve.values, (lowest + highest)[loose] / 2)
    return np.concatenate((by_rank.ravel(), by_width))


def _corners(curve: Curve, bounds: Ints) -> tuple[Floats, Floats]:
    """Block ends at the even indices, and apexes between them."""
    starts, stops = bounds[:-1], bounds[1:]
    weight, sums = np.empty((2, 2 * len(bounds) - 1))
    weight[::2], sums[::2] = curve.weight[bounds], curve.sum[bounds]
    lowest, highest = curve.values[starts], curve.values[stops - 1]
    # The weight that sits on the lowest value when the block is spread to its two ends.
    surplus = highest * np.diff(weight[::2]) - np.diff(sums[::2])
    on_lowest = np.divide(
        surplus, highest - lowest, out=np.zeros(len(starts)), where=highest > lowest
    )
    apex = np.minimum(curve.weight[starts] + on_lowest, curve.weight[stops - 1])
    weight[1::2] = np.maximum(apex, curve.weight[starts + 1])
    sums[1::2] = curve.sum[starts] + (weight[1::2] - curve.weight[starts]) * lowest
    single = np.flatnonzero(stops - starts == 1)
    sums[2 * single + 1] = sums[2 * single + 2]
    return weight, sums


def _bounds_through(
    cost: Cost, points: int, first: Ints, last: Ints
) -> tuple[list[Layer], list[Floats]]:
    """The forward layers and, for each cut, the least total through each of its corners."""
    end = points - 1
    may_be_empty = np.arange(points)
    forward = _sweep(cost, may_be_empty, first, last)
    backward = _sweep(
        lambda i, j: cost(end - j, end - i), may_be_empty, end - last[::-1], end - first[::-1]
    )
    through = []
    for low, high, ahead, behind in zip(first, last, forward[1:-1], backward[-2:0:-1], strict=True):
        totals = np.full((2, high - low + 1), np.inf)
        totals[0, -len(ahead.best) :] = ahead.best
        totals[1, : len(behind.best)] = behind.best[::-1]
        through.append(totals.sum(axis=0))
    return forward, through


def _sweep(cost: Cost, latest: Ints, first: Ints, last: Ints) -> list[Layer]:
    end = len(latest) - 1
    layers = [NO_BANDS]
    for low, high in zip([*first, end], [*last, end], strict=True):
        layer = advance(layers[-1], cost, latest, int(low), int(high) + 1)
        assert layer is not None, "the optimum is never pruned"
        layers.append(layer)
    return layers
