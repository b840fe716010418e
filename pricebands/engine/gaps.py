"""This tells real gaps between groups of prices from merely convenient places to cut.

GVF and silhouette cannot tell, since uniform noise scores well on both. Here the prices are cut
into too many pieces, and the least separated neighbours merge until every boundary that is left
has a valley: a stretch far emptier than the groups on both sides, by more than chance.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from pricebands.core.model import Floats, Prices, Scale, from_scale, to_scale
from pricebands.engine.edges import bounds_of
from pricebands.engine.scores import IQR_OF_A_NORMAL, fences, gvf
from pricebands.engine.solver.optimum import Solver
from pricebands.engine.solver.prefix_costs import block_bounds, prefix_sums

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
    real = [gaps for gaps in found if _parts_the_prices(gaps, prices.values)]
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
    running = prefix_sums(weights)
    floor = max(min_share * running[-1], FEWEST_ROWS) * (1 - 1e-9)
    allowed = block_bounds(values, 64)
    allowed = allowed[np.diff(values[np.minimum(allowed, len(values) - 1)], prepend=-np.inf) > 0]
    tiny = (values[-1] - values[0]) * 1e-9
    bounds = Solver(values, weights).restricted(allowed).solve(14).tolist()

    @cache
    def piece(start: int, stop: int) -> tuple[float, float, float]:
        """Return a piece's weight, median and spread."""
        below = running.item(start)
        weight = running.item(stop) - below
        quartiles = [below + weight * share for share in (0.25, 0.5, 0.75)]
        at = running[start + 1 : stop].searchsorted(quartiles)
        low, median, high = values[start:stop][at].tolist()
        whole = values.item(stop - 1) - values.item(start)
        least = max(whole / 20, tiny)  # when one price fills the middle
        return weight, median, max((high - low) / IQR_OF_A_NORMAL, least)

    @cache
    def boundary(start: int, cut: int, stop: int) -> tuple[float, tuple[float, float] | None]:
        """Say how far apart two neighbours are, and find any valley between them."""
        left, low, left_spread = piece(start, cut)
        right, high, right_spread = piece(cut, stop)
        separation = (high - low) / (left_spread + right_spread)
        smaller = min(left, right)
        if smaller < floor or separation < MIN_SEPARATION + LUCK / math.sqrt(smaller):
            return separation, None
        centre = low + separation * left_spread
        density = min(left / left_spread, right / right_spread) / (2 * IQR_OF_A_NORMAL)
        for part in 1 / 3, 1 / 2, 1 / 6:
            valley = centre - part * (centre - low), centre + part * (high - centre)
            first, last = running[values.searchsorted(valley)]
            seen, expected = last - first, density * (valley[1] - valley[0])
            evidence = 2 * (math.sqrt(expected) - math.sqrt(seen))
            if seen <= MAX_DEPTH * expected and evidence >= MIN_EVIDENCE:
                return separation, valley
        return separation, None

    while True:
        tested = list(map(boundary, bounds, bounds[1:], bounds[2:]))
        doubtful = [(apart, at) for at, (apart, valley) in enumerate(tested) if valley is None]
        if not doubtful:
            if gvf(values, weights, np.array(bounds)) < MIN_EXPLAINED:
                return ()
            ends = from_scale(np.array([valley for _, valley in tested]), scale)
            return tuple((low, high) for low, high in ends.tolist())
        del bounds[min(doubtful)[1] + 1]
