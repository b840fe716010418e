"""Rounding finds the best partition among round edges, on the coarsest grid that costs little."""

from collections.abc import Iterator

import numpy as np

from pricebands.core.model import Floats, Ints
from pricebands.engine.edges import grids
from pricebands.engine.scores import band_costs
from pricebands.engine.solver.optimum import Solver

# What each grid, coarsest first, may give up of the total loss (for squared loss: of GVF). The
# first two have such long steps that a dearer fit on them would flip with every week's data.
AFFORDABLE = (0.005, 0.005, 0.02, 0.02, 0.02)
# None gives up more than this share of the loss that was left, which keeps edges in real gaps.
AFFORDABLE_SHARE = 0.25
# Edges with more digits than a shop would print must save at least this much.
WORTH_MORE_DIGITS = 0.05


class Rounder:
    """A rounder tries ever finer grids of round numbers, and keeps their solvers for the next k."""

    def __init__(self, prices: Floats, solver: Solver) -> None:
        """`solver` holds the same values as `prices`, on the scale of the fit."""
        self._solver = solver
        self._unseen = (solver.restricted(np.searchsorted(prices, grid)) for grid in grids(prices))
        self._seen: list[Solver] = []
        self._total = self._loss(np.array([0, len(prices)]))

    def round(self, unrounded: Ints) -> Ints:
        """This returns bounds at round edges, for as many bands as the optimum `unrounded` has."""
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
