"""The programmes of many groups run as one, with their points laid end to end.

Best partitions interleave: with one more band, cut t falls no lower than cut t − 1 was. So bands
are added one at a time, and each layer is filled only down to that bound, which for prices with a
long tail is a small part of it. That takes k² / 2 steps, too many NumPy calls for one group alone.
"""

from collections.abc import Sequence

import numpy as np

from pricebands.core.model import Ints
from pricebands.engine.solver.prefix_costs import PrefixCosts
from pricebands.engine.solver.programme import Layer, divide, spans

# Outside these, the steps cost more than they save.
FEWEST_GROUPS, MOST_BANDS = 4, 16


class Together:
    """Groups share one programme if their loss is squared and they have no constraint.

    Each must have more values than bands.
    """

    def __init__(self, groups: Sequence[PrefixCosts]) -> None:
        weight = np.concatenate([costs.weight for costs in groups])
        sums = np.concatenate([costs.sum for costs in groups])
        self._cost = groups[0].cost_between(weight, sums)
        sizes = np.array([len(costs.weight) for costs in groups])
        self._lasts = sizes.cumsum() - 1
        self._firsts = self._lasts - sizes + 1
        origins = self._firsts.repeat(sizes)
        # These three start at one band. Each array has a row, or an item, for each group.
        self._layers = [Layer(0, self._cost(origins, np.arange(len(weight))), origins)]
        self._filled_from = [self._firsts + 1]
        self._partitions = [np.stack((self._firsts, self._lasts), axis=1)]

    def bounds_of(self, group: int, k: int) -> Ints:
        """This returns one group's best k bands, which are found for every group at once."""
        while len(self._partitions) < k:
            self._add_band()
        return np.asarray(self._partitions[k - 1][group] - self._firsts[group])

    def _add_band(self) -> None:
        points = len(self._layers[0].best)
        self._layers.append(Layer(0, np.empty(points), np.empty(points, dtype=np.intp)))
        self._filled_from.append(self._lasts + 1)
        for index in range(1, len(self._layers)):
            self._fill(index, np.maximum(self._partitions[-1][:, index], self._firsts + index + 1))
        path = [self._lasts]
        for layer in reversed(self._layers):
            path.append(layer.start[path[-1]])
        self._partitions.append(np.stack(path[::-1], axis=1))

    def _fill(self, index: int, down_to: Ints) -> None:
        filled_from = self._filled_from[index]
        missing = np.maximum(filled_from - down_to, 0)
        if not missing.any():
            return
        ends, _ = spans(down_to, missing)
        earlier, layer = self._layers[index - 1 : index + 1]
        # The last band starts no earlier than with a band less, and no later than for a later end.
        earliest = np.maximum(earlier.start[ends], self._filled_from[index - 1].repeat(missing))
        ceilings = self._lasts if layer is self._layers[-1] else layer.start[filled_from]
        latest = np.minimum(ends - 1, ceilings.repeat(missing))
        layer.best[ends], layer.start[ends] = divide(earlier, self._cost, ends, latest, earliest)
        self._filled_from[index] = filled_from - missing
