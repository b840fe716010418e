"""The terminal, the page and the plots all draw the histogram that is laid out here."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pricebands.core.model import Floats, Prices, Scale, from_scale, to_scale
from pricebands.engine.solver.prefix_costs import prefix_sums
from pricebands.engine.statistics import quantiles


@dataclass(frozen=True, eq=False)
class Bins:
    """The bins of a histogram are equally wide on its scale."""

    scale: Scale
    limits: Floats  # on the scale, one more than there are bins
    # Thin tails lie beyond the limits on these sides, so that the rest can be seen.
    more_below: bool
    more_above: bool

    @classmethod
    def over(cls, prices: Prices, scale: Scale, edges: Sequence[float], count: int) -> "Bins":
        """This spreads `count` bins over the edges and all the prices but thin, far tails."""
        lowest, highest = prices.values[[0, -1]].tolist()
        shown = quantiles(prices.values, prices.weights, 0.002, 0.998)
        shown += [edge for edge in edges if lowest < edge <= highest]
        low, high = to_scale(np.array([min(shown), max(shown)]), scale)
        first, last = to_scale(prices.values[[0, -1]], scale)
        margin = (high - low) / 20
        low = first if first >= low - 4 * margin or not margin else low - margin
        high = last if last <= high + 4 * margin or not margin else high + margin
        if high - low <= count * np.spacing(abs(high)):
            pad = max(abs(high) * 1e-6, 0.5)
            low, high = low - pad, high + pad
        return cls(scale, np.linspace(low, high, count + 1), low > first, high < last)

    @property
    def prices(self) -> Floats:
        """These are the limits of the bins, as prices."""
        return from_scale(self.limits, self.scale)

    def inside(self, edges: Sequence[float]) -> list[float]:
        """These are the edges that fall within the bins, and so can be drawn."""
        low, high = self.prices[[0, -1]]
        return [edge for edge in edges if low < edge <= high]

    def places(self, prices: ArrayLike, width: float = 1) -> Floats:
        """This places each price along an axis that runs from 0 to `width`."""
        points = to_scale(np.asarray(prices, dtype=float), self.scale)
        return np.asarray(np.interp(points, self.limits[[0, -1]], (0, width)))

    def heights(self, prices: Prices) -> Floats:
        """This adds up the weight of the prices in each bin."""
        points = to_scale(prices.values, self.scale)
        bounds = np.searchsorted(points, self.limits)
        bounds[-1] = np.searchsorted(points, self.limits[-1], "right")
        return np.diff(prefix_sums(prices.weights)[bounds])
