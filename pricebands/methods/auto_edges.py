"""`auto` chooses its edges from the ladder, and from finer numbers where it must."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

import numpy as np

from pricebands.core.model import Floats, Prices
from pricebands.engine.edges import bounds_of, grids, is_publishable, roundest
from pricebands.engine.ladder import MIN_RATIO, rungs_in
from pricebands.engine.noise import NoisyEdges
from pricebands.engine.solver.prefix_costs import block_bounds
from pricebands.engine.statistics import quantiles

# A rung beside a gap may stand for it, if it leaves no more than this share on the wrong side.
MISPLACED_SHARE = 0.005
MOST_CANDIDATES = 600
BLOCKS = 150


class Candidates:
    """The candidates are the numbers that may be edges. None parts a price from its float noise."""

    def __init__(self, prices: Prices, written: Prices, min_share: float) -> None:
        """`prices` are the `written` ones without their float noise."""
        self._prices, self._noisy = prices, NoisyEdges(written)
        self._low, self._high = prices.values[[0, -1]].tolist()
        if min_share:  # no edge further out leaves a band enough
            share = min(min_share, 0.5) * 0.999
            self._low, self._high = quantiles(prices.values, prices.weights, share, 1 - share)

    def ladder(self, low: float | None = None, high: float | None = None) -> tuple[Floats, Floats]:
        """This returns the rungs in a range of prices, and the GVF that each must gain."""
        rungs, penalties = rungs_in(low or self._low, high or self._high)
        clear = ~self._noisy.among(rungs)
        return rungs[clear], penalties[clear]

    def finer(self) -> Iterator[Floats]:
        """This yields grids of ever more digits. The first three add nothing to the ladder."""
        for grid in islice(grids(np.array([self._low, self._high])), 3, None):
            inside = np.sort(grid[(grid > self._low) & (grid <= self._high)])
            if len(inside) > MOST_CANDIDATES:
                return
            yield inside[~self._noisy.among(inside)]

    def unrounded(self, points: Floats) -> Floats:
        """One edge lies between each two prices or, if those are many, each two blocks of them."""
        values = self._prices.values
        few = len(values) <= 2 * BLOCKS
        bounds = np.arange(len(values) + 1) if few else block_bounds(points, BLOCKS)
        return (values[bounds[1:-1] - 1] + values[bounds[1:-1]]) / 2

    def tidied(self, edges: Sequence[float], fives: bool) -> list[float]:
        """Each edge moves to the roundest number in its gap."""
        values = self._prices.values
        bounds = values.searchsorted(edges)
        return [self._in_gap(values[at - 1], values[at], fives) for at in bounds]

    def _in_gap(self, above: float, up_to: float, fives: bool) -> float:
        edge = roundest(above, up_to, fives)
        if self._noisy.among(np.array([edge]))[0]:
            return roundest(above + (up_to - above) / 4, up_to - (up_to - above) / 4, fives)
        return edge

    def in_valleys(
        self, valleys: Sequence[tuple[float, float]], rounds: bool, ladder_only: bool
    ) -> list[float]:
        """Each valley gets an edge.

        With `ladder_only`, a narrow gap gets one only on a rung that stands apart from the others.
        """
        gaps = [self._widest_gap(valley) for valley in valleys]
        pairs = zip(valleys, gaps, strict=True)
        edges = [self._in_valley(valley, gap, rounds) for valley, gap in pairs]
        if not ladder_only:
            return sorted(set(edges))
        prices = self._prices
        bounds = bounds_of(prices.values, [gap[1] for gap in gaps])
        groups = (prices[start:stop] for start, stop in pairwise(bounds))
        widths = [
            np.ptp(quantiles(group.values, group.weights, 0.05, 0.95)) if len(group) else 0
            for group in groups
        ]
        is_wide = [
            high >= MIN_RATIO * low or high - low >= max(beside)
            for (low, high), beside in zip(gaps, pairwise(widths), strict=True)
        ]
        kept = {edge for edge, wide in zip(edges, is_wide, strict=True) if wide}
        for edge in edges:
            is_apart = all(max(edge / other, other / edge) >= MIN_RATIO - 1e-9 for other in kept)
            if is_apart and edge in rungs_in(edge / 2, edge)[0]:
                kept.add(edge)
        return sorted(kept)

    def _widest_gap(self, valley: tuple[float, float]) -> tuple[float, float]:
        start, stop = np.searchsorted(self._prices.values, valley)
        near = self._prices.values[max(start - 1, 0) : stop + 1]
        widest = int(np.diff(near.clip(*valley)).argmax())
        return float(near[widest]), float(near[widest + 1])

    def _in_valley(
        self, valley: tuple[float, float], gap: tuple[float, float], rounds: bool
    ) -> float:
        """The edge is a rung in or beside the valley's widest gap, or else a finer number."""
        values, (low, high) = self._prices.values, valley
        edge = self._in_gap(*gap, fives=rounds)
        if not rounds:
            return edge
        below = self._prices.weights[values < gap[1]].sum() / self._prices.weights.sum()
        slack = below - MISPLACED_SHARE, below + MISPLACED_SHARE
        beside = quantiles(values, self._prices.weights, *slack)
        for above, up_to in gap, (max(low, values[0]), high), beside:
            rungs, penalties = self.ladder(above, up_to)
            if len(rungs):
                from_middle = np.abs(np.log(rungs / gap[0]) - np.log(gap[1] / rungs))
                return float(rungs[np.lexsort((from_middle, penalties))[0]])
        for margin in (high - low) / 4, 0:
            if not is_publishable(edge):
                edge = roundest(low + margin, high - margin, fives=True)
        return edge
