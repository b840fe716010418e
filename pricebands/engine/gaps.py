"""This tells real gaps between groups of prices from merely convenient places to cut.

GVF and silhouette cannot tell, since uniform noise scores well on both. Here the prices are cut
into too many pieces, and the least separated neighbours merge until every boundary that is left
has a valley: a stretch far emptier than the groups on both sides, by more than chance.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias, cast

import numpy as np

from pricebands.core.model import Floats, Prices, Scale, from_scale, to_scale
from pricebands.engine.edges import bounds_of
from pricebands.engine.scores import IQR_OF_A_NORMAL, fences, gvf
from pricebands.engine.solver.prefix_costs import PrefixCosts, block_bounds, is_first, prefix_sums
from pricebands.engine.solver.programme import Programme

# The search starts from so many pieces, cut among so many blocks of equal count and of equal width.
PIECES, BLOCKS = 14, 64
# Distance between two medians over the sum of the two spreads. The halves of a normal
# distribution have 1.1, and those of a uniform one 1.35.
MIN_SEPARATION = 1.7
LUCK = 3.5  # what chance may add to that, times the root of the smaller group's size
FEWEST_ROWS = 3  # in a group
MAX_DEPTH = 0.25  # a valley's density, as a share of the thinner group's
MIN_EVIDENCE = 3.5  # standard errors by which a valley falls short of that group's density
MIN_EXPLAINED = 0.6  # the GVF of the groups: less, and a valley is a quirk of the price list
POPULAR = 0.01  # the share of weight that makes one price a price point
PLAIN_GAP = 2  # a gap, in widths of the widest group, that needs no statistics to see
# Plans: prices that together hold this share, each so many times the last. Any ladder starts with a
# doubling, so just two must be further apart.
PLAN_SHARE, PLAN_RATIO, TWO_PLAN_RATIO = 0.9, 1.8, 2.5
SAME_LADDER = 3.5  # price points further apart than this ratio are not steps of one ladder


@dataclass(frozen=True)
class Gaps:
    """The gaps are the nearly empty stretches of price that show on one scale."""

    scale: Scale
    valleys: tuple[tuple[float, float], ...]  # stretches of price, in order

    @property
    def groups(self) -> int:
        """There is one more group of prices than there are gaps."""
        return len(self.valleys) + 1


def find_gaps(prices: Prices, preferred: Scale, min_share: float) -> Gaps:
    """Find the gaps on the scale that shows the most groups, each holding `min_share`."""
    if plans := _between_plans(prices, min_share):
        return Gaps(preferred, plans)
    values = prices.values.clip(*fences(prices.values, prices.weights))
    scales: list[Scale] = ["linear", "log"] if values[0] > 0 else ["linear"]
    scales.sort(key=lambda scale: scale != preferred)
    values, weights = _unstepped(values, prices.weights)
    weights = weights * (prices.sample_size / weights.sum())
    found = [
        Gaps(scale, _valleys(to_scale(values, scale), weights, scale, min_share))
        for scale in scales
    ]
    real = [gaps for gaps in found if gaps.valleys and _parts_the_prices(gaps, prices.values)]
    return max(real or [Gaps(preferred, ())], key=lambda gaps: gaps.groups)


def plainly_separate(points: Floats, weights: Floats) -> int:
    """Count groups in too few rows to test: every gap must be twice the widest group."""
    gaps = np.diff(points)
    widest_first = np.argsort(-gaps, kind="stable")
    for groups in range(min(len(points), int(weights.sum()) // FEWEST_ROWS), 1, -1):
        cuts = np.sort(widest_first[: groups - 1])
        starts, stops = np.append(0, cuts + 1), np.append(cuts, len(points) - 1)
        is_filled = np.add.reduceat(weights, starts).min() >= FEWEST_ROWS
        if is_filled and gaps[cuts].min() >= PLAIN_GAP * (points[stops] - points[starts]).max():
            return groups
    return 1


def _between_plans(prices: Prices, min_share: float) -> tuple[tuple[float, float], ...]:
    """Nearly every row is at one of a few prices, each a multiple of the last: 9, 29 and 99."""
    shares = prices.weights / prices.weights.sum()
    common = (shares >= min_share) & (shares * prices.sample_size >= FEWEST_ROWS)
    plans = prices.values[common]
    if len(plans) < 2 or plans[0] <= 0 or shares[common].sum() < PLAN_SHARE:
        return ()
    if (plans[1:] / plans[:-1]).min() < (PLAN_RATIO if len(plans) > 2 else TWO_PLAN_RATIO):
        return ()
    thirds = np.diff(plans) / 3
    return tuple(zip((plans[:-1] + thirds).tolist(), (plans[1:] - thirds).tolist(), strict=True))


def _parts_the_prices(gaps: Gaps, values: Floats) -> bool:
    """A group made only of a price point's spread-out weight is none."""
    return bool(np.diff(bounds_of(values, [sum(valley) / 2 for valley in gaps.valleys])).all())


def _unstepped(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Spread each price point towards the next: the steps of 9.99, 19.99, 29.99 are not gaps."""
    popular = weights >= max(POPULAR * weights.sum(), 1.5 * min(weights.min(), 1))
    points = values[popular]
    if len(points) < 2:
        return values, weights
    steps = np.diff(points)
    sizes = np.abs(points)
    related = np.maximum(sizes[1:], sizes[:-1]) <= SAME_LADDER * np.minimum(sizes[1:], sizes[:-1])
    steps = np.concatenate(([np.inf], np.where(related, steps, np.inf), [np.inf]))
    nearest = np.minimum(steps[:-1], steps[1:])
    widths = np.where(np.isfinite(nearest), np.minimum(nearest, 1.5 * sizes), 0)
    parts = 12
    smeared = points[:, None] + widths[:, None] * ((np.arange(parts) + 0.5) / parts - 0.5)
    values = np.concatenate((values[~popular], smeared.ravel()))
    weights = np.concatenate((weights[~popular], np.repeat(weights[popular] / parts, parts)))
    order = np.argsort(values, kind="stable")
    return values[order], weights[order]


def _valleys(
    values: Floats, weights: Floats, scale: Scale, min_share: float
) -> tuple[tuple[float, float], ...]:
    if values[0] == values[-1]:
        return ()
    bounds = _too_many_pieces(values, weights)
    valleys = _Pieces(values, weights, min_share).merge(bounds)
    if not valleys or gvf(values, weights, np.array(bounds)) < MIN_EXPLAINED:
        return ()
    return tuple((low, high) for low, high in from_scale(np.array(valleys), scale).tolist())


def _too_many_pieces(values: Floats, weights: Floats) -> list[int]:
    """Cut between blocks of values. The pieces are merged later, so they need no polish."""
    allowed = block_bounds(values, BLOCKS)
    allowed = np.append(allowed[is_first(values.take(allowed, mode="clip"))], len(values))
    costs = PrefixCosts(values, weights, "squared")
    cost = costs.cost_between(costs.weight[allowed], costs.sum[allowed])
    path = Programme(cost, np.arange(len(allowed)) - 1).solve(min(PIECES, len(allowed) - 1))
    assert path is not None  # nothing constrains the pieces
    return list(allowed[path].tolist())


# A piece's weight, median and spread.
_Piece: TypeAlias = tuple[float, float, float]


class _Pieces:
    """Measure and merge pieces of sorted values, one number at a time, where NumPy is slow."""

    def __init__(self, values: Floats, weights: Floats, min_share: float) -> None:
        # A view gives plain floats, and copies nothing.
        self._values = cast(Sequence[float], values.data)
        self._running = cast(Sequence[float], prefix_sums(weights).data)
        self._floor = max(min_share * self._running[-1], FEWEST_ROWS) * (1 - 1e-9)
        self._tiny = (self._values[-1] - self._values[0]) * 1e-9

    def merge(self, bounds: list[int]) -> list[tuple[float, float]]:
        """Delete the weakest of the bounds until each has a valley, and return those valleys."""
        pieces = list(map(self._piece, bounds, bounds[1:]))
        tested = list(map(self._boundary, pieces, pieces[1:]))
        while tested and not (weakest := min(tested))[1]:
            at = tested.index(weakest)
            del bounds[at + 1], pieces[at + 1], tested[at]
            pieces[at] = self._piece(bounds[at], bounds[at + 1])
            if at:
                tested[at - 1] = self._boundary(pieces[at - 1], pieces[at])
            if at < len(tested):
                tested[at] = self._boundary(pieces[at], pieces[at + 1])
        return [valley for _, valley in tested if valley]

    def _piece(self, start: int, stop: int) -> _Piece:
        values, running = self._values, self._running
        below = running[start]
        weight = running[stop] - below
        low = values[bisect_left(running, below + weight * 0.25, start + 1, stop) - 1]
        median = values[bisect_left(running, below + weight * 0.5, start + 1, stop) - 1]
        high = values[bisect_left(running, below + weight * 0.75, start + 1, stop) - 1]
        least = (values[stop - 1] - values[start]) / 20  # when one price fills the middle
        return weight, median, max((high - low) / IQR_OF_A_NORMAL, least, self._tiny)

    def _boundary(self, lower: _Piece, upper: _Piece) -> tuple[float, tuple[float, float] | None]:
        """Say how far apart two neighbours are, which is infinitely if a valley parts them."""
        (left, low, left_spread), (right, high, right_spread) = lower, upper
        separation = (high - low) / (left_spread + right_spread)
        smaller = min(left, right)
        if smaller < self._floor or separation < MIN_SEPARATION + LUCK / math.sqrt(smaller):
            return separation, None
        values, running = self._values, self._running
        centre = low + separation * left_spread
        density = min(left / left_spread, right / right_spread) / (2 * IQR_OF_A_NORMAL)
        for part in 1 / 3, 1 / 2, 1 / 6:
            start, stop = centre - part * (centre - low), centre + part * (high - centre)
            seen = running[bisect_left(values, stop)] - running[bisect_left(values, start)]
            expected = density * (stop - start)
            evidence = 2 * (math.sqrt(expected) - math.sqrt(seen))
            if seen <= MAX_DEPTH * expected and evidence >= MIN_EVIDENCE:
                return math.inf, (start, stop)
        return separation, None
