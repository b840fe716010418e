"""Pruning finds the exact optimum of many values without looking at most of them.

Cut the values into blocks. A block's stretch of the curve lies inside a triangle: its two ends, and
the apex where the tangents at those ends meet. Both losses are concave in a cut's point, so no cut
inside the block beats the best of the three corners. Solving on corners, forwards and backwards,
therefore bounds every partition whose t-th cut is in that block. Where the bound is worse than a
partition already in hand, the block is out for that cut. Split the blocks that are left and repeat
until they are single values. A floor on the weight of bands only makes the bound a little lenient.
"""

import numpy as np

from pricebands.core.model import Floats, Ints, Mask
from pricebands.engine.solver.prefix_costs import Cost, PrefixCosts, block_bounds, merged
from pricebands.engine.solver.programme import (
    NO_BANDS,
    WEIGHT_SLACK,
    Layer,
    advance,
    latest_starts,
    trace,
)

SPLIT = 4
# A block is dropped only if it loses by more than rounding could explain.
SLACK = 1e-11


def solve_pruned(costs: PrefixCosts, k: int, floor: float = 0.0) -> Ints | None:
    """Find the best k bands that each weigh at least `floor`, for 2 <= k <= len(costs).

    It returns None if there are no such bands, or if the floor leaves too little to prune.
    """
    # The range of positions that each cut may still take.
    low = _earliest_cuts(costs.weight, k, floor)
    high = len(costs) - _earliest_cuts(costs.weight[-1] - costs.weight[::-1], k, floor)[::-1]
    if (low > high).any():
        return None
    bounds = merged(block_bounds(costs.values, max(32, 4 * k)), low, high)
    undecided = np.diff(bounds) > 1
    best_known = np.inf
    while undecided.any():
        if floor and len(bounds) > len(costs) // 8:
            return None
        weight, sums = _corners(costs, bounds)
        cost = costs.cost_between(weight, sums)
        first, last = 2 * np.searchsorted(bounds, low), 2 * np.searchsorted(bounds, high)
        latest = _lenient_starts(weight[::2], undecided, floor)
        forward, through = _bounds_through(cost, *latest, first, last)
        if floor:
            real = _best_on(costs, bounds, low, high, floor)
        else:
            real = np.searchsorted(costs.weight, weight[trace(forward)])
        best_known = min(best_known, np.inf if real is None else costs.score(real))
        alive = np.zeros(len(bounds) - 1, dtype=bool)
        for cut, totals in enumerate(through):
            limit = max(best_known, totals.min()) + SLACK * costs.total_cost
            corners = np.flatnonzero(totals <= limit) + first[cut]
            if low[cut] < high[cut]:
                blocks = np.concatenate(((corners - 1) // 2, corners // 2))
                blocks = blocks.clip(first[cut] // 2, last[cut] // 2 - 1)
                alive[blocks] = True
                low[cut], high[cut] = bounds[blocks.min()], bounds[blocks.max() + 1]
        divisible = np.flatnonzero(alive & (np.diff(bounds) > 1))
        if not len(divisible):
            break
        finer = merged(bounds, _splits(costs, bounds[divisible], bounds[divisible + 1]))
        undecided = alive[np.searchsorted(bounds, finer[:-1], "right") - 1] & (np.diff(finer) > 1)
        bounds = finer
    return _best_on(costs, bounds, low, high, floor)


def _earliest_cuts(weight: Floats, k: int, floor: float) -> Ints:
    cuts = [0]
    for _ in range(k - 1):
        reach = weight[cuts[-1]] + floor - WEIGHT_SLACK * weight[-1]
        cuts.append(min(int(np.searchsorted(weight, reach)), len(weight) - 1))
    return np.array(cuts[1:], dtype=np.intp)


def _best_on(costs: PrefixCosts, bounds: Ints, low: Ints, high: Ints, floor: float) -> Ints | None:
    """Find the best real partition that cuts only between blocks."""
    weight = costs.weight[bounds]
    latest = np.minimum(latest_starts(weight, weight, floor), np.arange(len(bounds)) - 1)
    spans = np.searchsorted(bounds, low), np.searchsorted(bounds, high)
    layers = _sweep(costs.cost_between(weight, costs.sum[bounds]), latest, *spans)
    return bounds[trace(layers)] if len(layers) == len(low) + 2 else None


def _lenient_starts(weight: Floats, undecided: Mask, floor: float) -> tuple[Ints, Ints]:
    """Find the latest corner at which a band may start, forwards and backwards.

    A corner stands for every cut in its undecided blocks, so it meets the floor if any would.
    """
    corners = np.arange(2 * len(weight) - 1)
    if not floor:
        return corners, corners
    least = np.append(0, np.where(undecided, weight[:-1], weight[1:]).repeat(2))
    most = np.append(np.where(undecided, weight[1:], weight[:-1]).repeat(2), weight[-1])
    forwards = latest_starts(least, most, floor)
    backwards = latest_starts(weight[-1] - most[::-1], weight[-1] - least[::-1], floor)
    return np.minimum(forwards, corners), np.minimum(backwards, corners)


def _splits(costs: PrefixCosts, starts: Ints, stops: Ints) -> Ints:
    """Only the loosest blocks get new bounds, since splitting others is wasted until then."""
    lowest, highest = costs.values[starts], costs.values[stops - 1]
    power = 2 if costs.loss == "squared" else 1
    looseness = (costs.weight[stops] - costs.weight[starts]) * (highest - lowest) ** power
    loose = looseness >= looseness.max() / SPLIT ** (power + 2)
    starts, stops = starts[loose, None], stops[loose, None]
    by_rank = starts + (stops - starts) * np.arange(1, SPLIT) // SPLIT
    by_width = np.searchsorted(costs.values, (lowest + highest)[loose] / 2)
    return np.concatenate((by_rank.ravel(), by_width))


def _corners(costs: PrefixCosts, bounds: Ints) -> tuple[Floats, Floats]:
    """The blocks' ends are at the even indices, and their apexes lie between them."""
    starts, stops = bounds[:-1], bounds[1:]
    weight, sums = np.empty((2, 2 * len(bounds) - 1))
    weight[::2], sums[::2] = costs.weight[bounds], costs.sum[bounds]
    lowest, highest = costs.values[starts], costs.values[stops - 1]
    # The weight that sits on the lowest value when the block is spread to its two ends.
    surplus = highest * np.diff(weight[::2]) - np.diff(sums[::2])
    widths = highest - lowest
    on_lowest = np.divide(surplus, widths, out=np.zeros(len(starts)), where=highest > lowest)
    apex = np.minimum(costs.weight[starts] + on_lowest, costs.weight[stops - 1])
    weight[1::2] = np.maximum(apex, costs.weight[starts + 1])
    sums[1::2] = costs.sum[starts] + (weight[1::2] - costs.weight[starts]) * lowest
    single = np.flatnonzero(stops - starts == 1)
    sums[2 * single + 1] = sums[2 * single + 2]
    return weight, sums


def _bounds_through(
    cost: Cost, ahead_by: Ints, behind_by: Ints, first: Ints, last: Ints
) -> tuple[list[Layer], list[Floats]]:
    """Return the forward layers and, for each cut, the least total through each corner."""
    end = len(ahead_by) - 1
    forward = _sweep(cost, ahead_by, first, last)
    backward = _sweep(
        lambda i, j: cost(end - j, end - i), behind_by, end - last[::-1], end - first[::-1]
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
        if layer is None:
            break
        layers.append(layer)
    return layers
