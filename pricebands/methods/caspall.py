"""Jenks-Caspall starts from equal counts, and moves boundary values until no move helps."""

import numpy as np

from pricebands.core.model import Floats, Ints
from pricebands.engine.solver.prefix_costs import prefix_sums

MAX_SWEEPS = 100_000


def caspall(values: Floats, weights: Floats, k: int) -> Ints:
    """This finds k bands that no single move improves, which may not be the best."""
    k = min(k, len(values))
    weight = prefix_sums(np.maximum(weights, weights.sum() * 2.0**-50))
    # Summed outwards from the median, so that a wild value spoils only its own band's sum.
    median = min(int(np.searchsorted(weight, weight[-1] / 2)), len(values) - 1)
    values = values - values[median]
    moments = values * weights
    below = -prefix_sums(moments[:median][::-1])[:0:-1]
    sums = np.concatenate((below, prefix_sums(moments[median:])))

    steps = np.arange(k + 1)
    slack = np.searchsorted(weight, weight[-1] * steps / k) - steps
    bounds: Ints = np.maximum.accumulate(slack).clip(0, len(values) - k) + steps
    bounds[-1] = len(values)
    for _ in range(MAX_SWEEPS):
        # Every value that is nearer the next band's mean moves at once, while no band empties.
        means = np.diff(sums[bounds]) / np.diff(weight[bounds])
        moved = bounds.copy()
        moved[1:-1] = np.searchsorted(values, (means[:-1] + means[1:]) / 2)
        if (moved == bounds).all() or (np.diff(moved) <= 0).any():
            break
        bounds = moved

    def gain_of_move(at: int, source: int, target: int) -> float:
        """The squared error falls by this if one value changes band. A band's last one stays."""
        if bounds[source + 1] - bounds[source] == 1:
            return 0.0
        changes = []
        for band, added in (source, -weights[at]), (target, weights[at]):
            band_weight = weight[bounds[band + 1]] - weight[bounds[band]]
            mean = (sums[bounds[band + 1]] - sums[bounds[band]]) / band_weight
            changes.append(
                band_weight
                / max(band_weight + added, band_weight * 1e-15)
                * (values[at] - mean) ** 2
            )
        return float(changes[0] - changes[1] * (1 + 1e-9))

    for _ in range(MAX_SWEEPS):
        before = bounds.copy()
        for cut in range(1, k):
            while gain_of_move(bounds[cut] - 1, cut - 1, cut) > 0:
                bounds[cut] -= 1
            while gain_of_move(bounds[cut], cut, cut - 1) > 0:
                bounds[cut] += 1
        if (before == bounds).all():
            break
    return bounds
