"""The cost of any band follows from prefix sums.

Position i lies before the i-th distinct value. Its point (W, S) holds the weight and the weighted
sum of the values before it. The points form a convex curve, and a band's cost follows from the
points at its two ends.
"""

from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np

from pricebands.core.model import Floats, Ints, Mask

Loss: TypeAlias = Literal["squared", "absolute"]
Cost: TypeAlias = Callable[[Ints, Ints], Floats]


def prefix_sums(terms: Floats) -> Floats:
    """Return the running totals from 0, so one more than there are terms."""
    sums = np.empty(len(terms) + 1)
    sums[0] = 0
    np.add.accumulate(terms, out=sums[1:], dtype=np.float64)
    return sums


def inner(a: Floats, b: Floats) -> float:
    """Return a dot product that, unlike that of BLAS, does not vary with the number of threads."""
    return float(np.einsum("i,i", a, b))


class PrefixCosts:
    """Running totals of the centred and scaled values give any band's cost from its two ends."""

    def __init__(self, values: Floats, weights: Floats, loss: Loss) -> None:
        self.loss = loss
        total = weights.sum()
        if weights.min() < total * 2.0**-50:  # too light to move a prefix sum
            weights = np.maximum(weights, total * 2.0**-50)
        self.values = values - inner(values, weights) / total
        self.values /= (values[-1] - values[0]) or 1.0
        moments = self.values * weights
        self.weight = prefix_sums(weights)
        self.sum = prefix_sums(moments)
        # The cost of one band about the mean. Rounding errors are in proportion to it.
        self.total_cost = inner(moments, self.values) if loss == "squared" else -2 * self.sum.min()

    def __len__(self) -> int:
        return len(self.values)

    def cost_between(self, weight: Floats, sums: Floats) -> Cost:
        """Make a function for a band's cost between two points, less a part that never changes."""

        def squared(i: Ints, j: Ints) -> Floats:
            gain = sums.take(j) - sums.take(i)  # faster than indexing
            gain *= gain
            span = weight.take(i) - weight.take(j)
            span -= 1e-300  # an empty band gains nothing
            gain /= span
            return gain

        def absolute(i: Ints, j: Ints) -> Floats:
            # The dearer half's sum less the cheaper half's.
            at_median = np.interp((weight[i] + weight[j]) / 2, self.weight, self.sum)
            return sums[i] + sums[j] - 2 * at_median

        return squared if self.loss == "squared" else absolute

    def score(self, bounds: Ints) -> float:
        """Add up `cost_between` over a partition's bands."""
        bands = np.arange(len(bounds) - 1)
        cost = self.cost_between(self.weight[bounds], self.sum[bounds])
        return float(cost(bands, bands + 1).sum())

    def share_left(self, bounds: Ints) -> float:
        """Return the partition's cost as a share of `total_cost`."""
        constant = self.total_cost if self.loss == "squared" else 0.0
        return (self.score(bounds) + constant) / self.total_cost if self.total_cost > 0 else 0.0


def block_bounds(values: Floats, blocks: int) -> Ints:
    """Return positions that cut the values into equal counts, and also into equal widths."""
    steps = np.arange(blocks)  # np.linspace would give the same, but is slow to start
    by_rank = (steps * (len(values) / blocks)).astype(np.intp)
    by_width = values.searchsorted(steps * ((values[-1] - values[0]) / blocks) + values[0])
    return merged(by_rank, by_width, np.array([values.searchsorted(values[-1]), len(values)]))


def merged(*positions: Ints) -> Ints:
    """Sort the positions and drop repeats.

    np.unique would do, but it imports numpy.ma, which takes a tenth of a small job's time.
    """
    ordered = np.sort(np.concatenate(positions))
    return ordered[is_first(ordered)]


def is_first(ordered: Floats | Ints) -> Mask:
    """Mark each sorted number that is above the one before it."""
    marks = np.empty(len(ordered), dtype=bool)
    marks[:1] = True
    np.greater(ordered[1:], ordered[:-1], out=marks[1:])
    return marks
