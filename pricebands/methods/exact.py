"""The exact methods share one search for the best k bands, shaped by the same options."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from pricebands.core.errors import check_k, check_share, flag, require
from pricebands.core.model import Floats, Ints, Prices, Scale, to_scale
from pricebands.core.wording import percent, say
from pricebands.engine.edges import edges_of, grids
from pricebands.engine.scores import band_costs, gvf
from pricebands.engine.solver.optimum import Solver, join
from pricebands.engine.solver.prefix_costs import Loss
from pricebands.methods.base import Cut, Method, fewer_bands

# What each grid, coarsest first, may give up of the total loss (for squared loss: of GVF). The
# first two have such long steps that a dearer fit on them would flip with every week's data.
AFFORDABLE = (0.005, 0.005, 0.02, 0.02, 0.02)
# None gives up more than this share of the loss that was left, which keeps edges in real gaps.
AFFORDABLE_SHARE = 0.25
# Edges with more digits than a shop would print must save at least this much.
WORTH_MORE_DIGITS = 0.05

DEFAULT_GVF = 0.8
LONG_SWEEP, SWEPT_PRICES = 16, 200_000


class Rounder:
    """A rounder tries ever finer grids of round numbers, and keeps their solvers for the next k."""

    def __init__(self, prices: Floats, solver: Solver) -> None:
        """`solver` holds the same values as `prices`, on the scale of the fit."""
        self._solver = solver
        self._unseen = (solver.restricted(np.searchsorted(prices, grid)) for grid in grids(prices))
        self._seen: list[Solver] = []
        self._total = self._loss(np.array([0, len(prices)]))

    def round(self, unrounded: Ints) -> Ints:
        """Return bounds at round edges, for as many bands as the optimum `unrounded` has."""
        left = self._loss(unrounded)
        for level, solver in enumerate(self._solvers()):
            bounds = solver.solve(len(unrounded) - 1)
            if len(bounds) < len(unrounded):
                continue
            allowance = WORTH_MORE_DIGITS * self._total
            if level < len(AFFORDABLE):
                allowance = min(AFFORDABLE[level] * self._total, AFFORDABLE_SHARE * left)
            if self._loss(bounds) <= left * (1 + 1e-9) + allowance:
                return bounds
        return unrounded

    def _solvers(self) -> Iterator[Solver]:
        yield from self._seen
        for solver in self._unseen:
            self._seen.append(solver)
            yield solver

    def _loss(self, bounds: Ints) -> float:
        solver = self._solver
        return float(band_costs(solver.values, solver.weights, bounds, solver.loss).sum())


class Search:
    """A search finds the best bands of one set of prices for any k, and remembers each answer."""

    def __init__(self, prices: Prices, scale: Scale, solver: Solver, rounds: bool = False) -> None:
        self.prices, self.scale, self.solver, self._rounds = prices, scale, solver, rounds
        self._unrounded: dict[int, Ints] = {}
        self._rounded: dict[int, Ints] = {}

    @classmethod
    def over(
        cls, prices: Prices, scale: Scale, loss: Loss, min_share: float = 0, rounds: bool = False
    ) -> Self:
        """Start a search on a scale, in which every band must hold `min_share`."""
        floor = min_share * float(prices.weights.sum()) if min_share else 0
        solver = Solver(to_scale(prices.values, scale), prices.weights, loss, floor)
        return cls(prices, scale, solver, rounds)

    @cached_property
    def _rounder(self) -> Rounder:
        return Rounder(self.prices.values, self.solver)

    @cached_property
    def _unpruned(self) -> Solver:
        """Pruning starts afresh for each k. Without it, one more band costs one more layer."""
        if self.solver.allowed is not None:
            return self.solver
        return self.solver.restricted(np.arange(len(self.prices)))

    def unrounded(self, k: int) -> Ints:
        """Return the bounds of the best k bands, wherever their edges fall."""
        if k not in self._unrounded:
            is_next_in_sweep = k > LONG_SWEEP and k - 1 in self._unrounded
            sweeping = is_next_in_sweep and len(self.prices) <= SWEPT_PRICES
            self._unrounded[k] = (self._unpruned if sweeping else self.solver).solve(k)
        return self._unrounded[k]

    def bounds(self, k: int) -> Ints:
        """Return the bounds of the best k bands, at round edges if those were asked for."""
        if self._rounds and k not in self._rounded:
            self._rounded[k] = self._rounder.round(self.unrounded(k))
        return self._rounded[k] if self._rounds else self.unrounded(k)

    def gvf(self, bounds: Ints) -> float:
        """Measure the GVF of these bounds on the scale of the search."""
        return gvf(self.solver.values, self.solver.weights, bounds)

    def cut(self, k: int) -> Cut:
        """Give the best k bands as edges, and note what rounding cost."""
        bounds = self.bounds(k)
        floor = percent(self.solver.min_weight / float(self.prices.weights.sum()))
        notices = fewer_bands(k, len(bounds) - 1, self.prices, "floor", floor)
        cut = Cut(edges_of(self.prices.values, bounds, self._rounds), self.scale, notices=notices)
        if not self._rounds:
            return cut
        cost = max(self.gvf(self.unrounded(k)) - self.gvf(bounds), 0.0)
        return cut.noting(rounding_note(cost), rounding_cost=cost)

    def beside_the_optimum(self, bounds: Ints, k: int) -> Cut:
        """Cut at a heuristic's bounds, and note how far they fell short of the exact optimum."""
        values, weights = self.solver.values, self.solver.weights
        found = float(band_costs(values, weights, bounds, "squared").sum())
        best = float(band_costs(values, weights, self.unrounded(k), "squared").sum())
        excess: float | None = 0.0
        if best:
            excess = max(found / best - 1, 0.0)
        elif found:
            excess = None  # no ratio to an optimum of zero
        if excess is None or excess >= 10:
            note = say("Its SSE ended far above the exact optimum's.")
        elif excess > 1e-12:
            share = f"{excess * 100:,.3g}%"
            note = say("Its SSE ended {share} above the exact optimum's.", share=share)
        else:
            note = say("This is the exact optimum.")
        notices = fewer_bands(k, len(bounds) - 1, self.prices, "empty")
        cut = Cut(edges_of(self.prices.values, bounds), self.scale, notices=notices)
        return cut.noting(note, optimal_sse=best, above_optimum=excess)


def rounding_note(cost: float) -> str:
    """Say how much GVF was given up for round edges."""
    if not cost:
        return say("Round edges cost no GVF.")
    if cost < 0.0005:
        return say("Round edges cost under 0.001 of GVF.")
    return say("Round edges cost {cost} of GVF.", cost=f"{cost:.3f}")


def gvf_by_k(
    search: Search, bounds_for: Callable[[int], Ints], target: float, most: int
) -> dict[int, float]:
    """Score each k from 2, until one reaches the target or no further band fits."""
    tried: dict[int, float] = {}
    for k in range(min(2, len(search.prices)), min(most, len(search.prices)) + 1):
        bounds = bounds_for(k)
        if tried and len(search.unrounded(k)) <= k:
            break
        tried[k] = search.gvf(bounds)
        if reaches(tried[k], target):
            break
    return tried


def reaches(fit: float, target: float) -> bool:
    """Say whether a fit reaches a target to within rounding, or exactly if the target is 1."""
    return fit >= target - (1e-12 if target < 1 else 0)


@dataclass(frozen=True)
class Exact(Method):
    """An exact method finds the best bands, and can be held to round edges and a minimum share."""

    k: int | None = None
    round: bool = False
    min_share: float | None = None

    def __post_init__(self) -> None:
        check_k(self.k)
        check_share(self.min_share, flag("--min-share"))

    @property
    def is_exact(self) -> bool:
        """Say whether the solver runs, and no heuristic stands in for it."""
        return True

    def check_shaping(self) -> None:
        """Refuse round edges or a minimum share for a heuristic algorithm."""
        shaped = self.round or bool(self.min_share)
        message = f"{flag('--round')} and {flag('--min-share')} need the exact algorithm."
        require(self.is_exact or not shaped, message)

    def shaped(self, round: bool | None, min_share: float | None) -> Self:
        """Replace the method's defaults with the shaping options that were given."""
        min_share = self.min_share if min_share is None else min_share
        return replace(self, round=self.round if round is None else round, min_share=min_share)

    def with_k(self, k: int) -> Self:
        """Ask for k bands."""
        return replace(self, k=k)

    @cached_property
    def _prepared(self) -> dict[tuple[Prices, Scale | None], Search]:
        return {}

    def prepared_for(self, parts: Sequence[Prices], scale: Scale | None) -> Self:
        """Set up the searches of all the parts at once, so that they can share their work."""
        prepared_method = replace(self)
        prepared_method._prepared.update(
            {(part, scale): self.search(part, scale) for part in parts}
        )
        join(search.solver for search in prepared_method._prepared.values())
        return prepared_method

    def search(self, prices: Prices, scale: Scale | None) -> Search:
        """Return the search that was prepared for these prices, or start a new one."""
        if prepared := self._prepared.get((prices, scale)):
            return prepared
        return Search.over(prices, scale or "linear", self.loss, self.min_share or 0, self.round)
