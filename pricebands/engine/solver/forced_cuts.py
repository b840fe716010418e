"""Under the squared loss, a minimum weight can decide some cuts before any search.

A wild price that is too light for a band of its own takes ordinary ones with it, and each of those
costs dearly, so its band is as light as it may be. Prefix sums are blind beside such a price and
pruning drops nothing, so setting that band aside first saves most of the work.
"""

import numpy as np

from pricebands.core.model import Floats
from pricebands.engine.solver.prefix_costs import inner, prefix_sums
from pricebands.engine.solver.programme import WEIGHT_SLACK


def forced_top_band(values: Floats, weights: Floats, floor: float) -> int:
    """This counts the top band's values in every optimum of three or more bands, or gives 0.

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
    """The bottom band follows the same rule as the top one, on the mirrored values."""
    return forced_top_band(-values[::-1], weights[::-1], floor)
