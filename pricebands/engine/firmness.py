"""Edges are compared with those of refits. Two edges are as far apart as the rows between them."""

from collections.abc import Sequence

import numpy as np

from pricebands.core.details import EdgeFirmness
from pricebands.core.model import Floats, Prices

# An edge has come back if no more than this share of the rows lies between it and a refit's edge.
NEAR = 0.01
# A range leaves out one in so many of the nearest edges, at each end.
LEFT_OUT_ONE_IN = 20


class Ruler:
    """A ruler measures from a fit's edges to other edges, in the rows that were fitted."""

    def __init__(self, prices: Prices, edges: Sequence[float]) -> None:
        self._values, self._edges = prices.values, np.array(edges, dtype=np.float64)
        self._running = np.concatenate(([0], prices.counts.cumsum()))

    def _rows_below(self, edges: Floats) -> Floats:
        return self._running[np.searchsorted(self._values, edges)]

    def nearest(self, others: Sequence[float]) -> tuple[Floats, Floats]:
        """For each edge, this gives the nearest of the others, and the share of rows between."""
        edges, found = self._edges, np.array(others, dtype=np.float64)
        after = np.searchsorted(found, edges)
        sides = found[np.clip([after - 1, after], 0, len(found) - 1)]
        rows = np.abs(self._rows_below(sides) - self._rows_below(edges))
        # Where the rows tie, the nearer price wins.
        nearer = np.lexsort((np.abs(sides - edges), rows), axis=0)[0], np.arange(len(edges))
        return sides[nearer], rows[nearer] / self._running[-1]

    def firmness(self, refits: Sequence[Sequence[float]]) -> list[EdgeFirmness]:
        """A refit with no edges counts against every edge, and has no part in the ranges."""
        edges = self._edges.tolist()
        measured = [self.nearest(refit) for refit in refits if len(refit)]
        if not measured:
            return [EdgeFirmness(edge=edge, returns=0.0, low=None, high=None) for edge in edges]
        nearest = np.sort([found for found, _ in measured], axis=0)
        returns = np.sum([apart <= NEAR for _, apart in measured], axis=0) / len(refits)
        left_out = len(measured) // LEFT_OUT_ONE_IN
        lows, highs = nearest[left_out].tolist(), nearest[-1 - left_out].tolist()
        return [
            EdgeFirmness(edge=edge, returns=share, low=low, high=high)
            for edge, share, low, high in zip(edges, returns.tolist(), lows, highs, strict=True)
        ]
