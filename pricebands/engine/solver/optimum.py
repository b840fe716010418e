"""This finds the exact partition of sorted values into k bands, with or without constraints.

A wild price that is too light for a band of its own takes ordinary ones with it, and each of those
costs dearly, so its band is as light as it may be. Prefix sums are blind beside such a price and
pruning drops nothing, so setting that band aside first saves most of the work.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from pricebands.core.model import Floats, Ints
from pricebands.engine.scores import band_costs
from pricebands.engine.solver.prefix_costs import (
    Loss,
    PrefixCosts,
    block_bounds,
    inner,
    merged,
    prefix_sums,
)
from pricebands.engine.solver.programme import (
    FEWEST_GROUPS,
    MOST_BANDS,
    WEIGHT_SLACK,
    Programme,
    Together,
    latest_starts,
)
from pricebands.engine.solver.pruning import solve_pruned

JOIN_ABOVE, PRUNE_ABOVE = 350, 3_000
# Prefix sums cannot rank partitions whose cost is below this share of the total.
TRUSTED_SHARE = 1e-5
# Bands that cost this many times more than others hide those others' differences.
DWARFS = 1e6


def forced_top_band(values: Floats, weights: Floats, floor: float) -> int:
    """Count the top band's values in every optimum of three or more bands, or give 0.

    It is as light as it may be if any further values would cost more there than they possibly
    could in the band beneath, which cannot start before the end of the lightest first band.
    """
    running = prefix_sums(weights)
    least = floor - WEIGHT_SLACK * running[-1]
    first = max(int(np.searchsorted(running, least)), 1)
    cut = min(int(np.searchsorted(running, running[-1] - least, "right")), len(values)) - 1
    if cut <= first:
        return 0
    top_weight = float(weights[cut:].sum())
    above = inner(values[cut:] - values[cut - 1], weights[cut:]) / top_weight
    if above <= values[cut - 1] - values[first]:  # not even true of one further value
        return 0
    further, their_weights = values[first:cut][::-1], weights[first:cut][::-1]
    weight = their_weights.cumsum()
    between_means = above + (their_weights * (further[0] - further)).cumsum() / weight
    least_on_top = weight * top_weight / (weight + top_weight) * between_means**2
    most_beneath = (their_weights * (further - further[-1]) ** 2).cumsum()
    return len(values) - cut if (least_on_top > most_beneath).all() else 0


def forced_bottom_band(values: Floats, weights: Floats, floor: float) -> int:
    """Apply the top band's rule to the mirrored values."""
    return forced_top_band(-values[::-1], weights[::-1], floor)


@dataclass(frozen=True, eq=False)
class Solver:
    """A solver gives the bounds of the best bands: k + 1 positions, from 0 to len(values)."""

    values: Floats
    weights: Floats
    loss: Loss = "squared"
    min_weight: float = 0.0
    # The positions at which a cut is allowed, 0 and len(values) among them. None allows all.
    allowed: Ints | None = None

    @cached_property
    def _shared_solver(self) -> Callable[[int], Ints] | None:
        """`join` sets this to a function that finds k bands along with other groups'."""
        return None

    def solve(self, k: int) -> Ints:
        """Find the best k bands, or as many as the values and the constraints allow."""
        if self.min_weight:
            k = int(min(k, float(self.weights.sum()) / self.min_weight + 1e-9))
        for bands in range(min(k, len(self.values)), 1, -1):
            bounds = self._solve_precisely(bands)
            if bounds is not None:
                return self._polished(bounds)
        return np.array([0, len(self.values)], dtype=np.intp)

    @cached_property
    def _costs(self) -> PrefixCosts:
        return PrefixCosts(self.values, self.weights, self.loss)

    @cached_property
    def _positions(self) -> Ints:
        return np.arange(len(self.values) + 1) if self.allowed is None else self.allowed

    @cached_property
    def _programme(self) -> Programme:
        weight = self._costs.weight[self._positions]
        latest = latest_starts(weight, weight, self.min_weight)
        latest = np.minimum(latest, np.arange(len(weight)) - 1)
        cost = self._costs.cost_between(weight, self._costs.sum[self._positions])
        return Programme(cost, latest)

    def _prunes(self, k: int) -> bool:
        return self.allowed is None and len(self.values) > max(PRUNE_ABOVE, 4 * k * k)

    def _solve_directly(self, k: int) -> Ints | None:
        bounds = solve_pruned(self._costs, k, self.min_weight) if self._prunes(k) else None
        if bounds is not None:
            return bounds
        if self._shared_solver and k <= MOST_BANDS:
            return self._shared_solver(k)
        path = self._programme.solve(k)
        return None if path is None else self._positions[path]

    def _solve_precisely(self, k: int) -> Ints | None:
        """Solve, narrowing gaps that are sure to be cut until the sums can tell the rest apart."""
        if part := self._beside_a_forced_band(k):
            inside = self._part(part.start, part.stop)._solve_precisely(k - 1)
            ends = np.array([0, len(self.values)], dtype=np.intp)
            return None if inside is None else merged(inside + part.start, ends)
        if self._prunes(k):
            # Pruning drops nothing while the sums are blind, so a rough answer goes first.
            rough = self.restricted(block_bounds(self.values, max(32, k)))._solve_directly(k)
            if rough is not None and (narrowed := self._narrowed(rough)):
                return narrowed._solve_precisely(k)
        bounds = self._solve_directly(k)
        if bounds is not None and (narrowed := self._narrowed(bounds)):
            return narrowed._solve_precisely(k)
        return bounds

    def _beside_a_forced_band(self, k: int) -> range | None:
        """If the minimum weight decides the top or bottom band, these values are left."""
        if not (self.min_weight and self.allowed is None and self.loss == "squared" and k > 2):
            return None
        if top := forced_top_band(self.values, self.weights, self.min_weight):
            return range(len(self.values) - top)
        if bottom := forced_bottom_band(self.values, self.weights, self.min_weight):
            return range(bottom, len(self.values))
        return None

    def _part(self, start: int, stop: int) -> "Solver":
        allowed = self.allowed
        if allowed is not None:
            allowed = allowed[(allowed >= start) & (allowed <= stop)] - start
        values, weights = self.values[start:stop], self.weights[start:stop]
        return replace(self, values=values, weights=weights, allowed=allowed)

    def restricted(self, positions: Ints) -> "Solver":
        """Return a solver of the same problem that may cut only at these positions."""
        ends = np.array([0, len(self.values)], dtype=np.intp)
        twin = replace(self, allowed=merged(positions, ends))
        vars(twin)["_costs"] = self._costs  # the sums do not depend on where cuts may go
        return twin

    def _narrowed(self, bounds: Ints) -> "Solver | None":
        """The widest gaps are narrowed if that is needed and helps, which keeps the optimum.

        A gap that alone would cost more than a known partition is cut in every optimum, however
        wide it is, so it may shrink to a width at which that still holds.
        """
        if self._costs.share_left(bounds) > TRUSTED_SHARE:
            return None
        known = band_costs(self.values, self.weights, bounds, self.loss).sum()
        left, right = self.weights[:-1], self.weights[1:]
        if self.loss == "squared":
            enough = 2 * np.sqrt(known * (1 / left + 1 / right))
        else:
            enough = 2 * known / np.minimum(left, right)
        gaps = np.minimum(np.diff(self.values), enough)
        if not 0 < 2 * gaps.sum() < self.values[-1] - self.values[0]:
            return None
        return replace(self, values=prefix_sums(gaps))

    def _polished(self, bounds: Ints) -> Ints:
        """Solve again on each side of a band that a constraint forced a wild value into."""
        if not self.min_weight and self.allowed is None:
            return bounds
        costs = band_costs(self.values, self.weights, bounds, self.loss)
        ranked = np.sort(costs[costs > 0])
        if not (ranked[1:] > DWARFS * ranked[:-1]).any():
            return bounds
        worst = int(costs.argmax())
        return merged(
            self._solved_again(bounds[: worst + 1]), self._solved_again(bounds[worst + 1 :])
        )

    def _solved_again(self, bounds: Ints) -> Ints:
        if len(bounds) < 3:
            return bounds
        start, stop = int(bounds[0]), int(bounds[-1])
        again = self._part(start, stop).solve(len(bounds) - 1) + start
        return again if len(again) == len(bounds) else bounds


def join(solvers: Iterable[Solver]) -> None:
    """Let solvers share their work where they gain by it. Each still gives its own optimum."""
    joined = [
        solver
        for solver in solvers
        if solver.allowed is None
        and solver.loss == "squared"
        and not solver.min_weight
        and JOIN_ABOVE < len(solver.values) <= PRUNE_ABOVE
    ]
    if len(joined) >= FEWEST_GROUPS:
        together = Together([solver._costs for solver in joined])
        for row, solver in enumerate(joined):
            vars(solver)["_shared_solver"] = partial(together.bounds_of, row)
