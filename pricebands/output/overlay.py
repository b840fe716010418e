"""The page and the plot of `versus` both draw the overlaid distributions that are laid out here."""

import math
from typing import NamedTuple

import numpy as np

from pricebands.core.model import Floats
from pricebands.engine.chance import size_of_average
from pricebands.output.binning import Bins
from pricebands.output.palette import INK, colour_of
from pricebands.results.versus.versus import Versus

FEWEST_BINS, MOST_BINS = 12, 40


class Overlay(NamedTuple):
    """All sides have the same steps, and no step reaches across an edge."""

    bins: Bins
    limits: Floats  # the prices at which the steps start and end
    heights: list[Floats]  # for each side, its share in a step of the usual width


def side_colours(versus: Versus) -> list[str]:
    """The first side is dark, and the others have colours with no order."""
    return [INK, *(colour_of(number, None) for number in (6, 1, 3, 4, 2, 7, 5))][
        : len(versus.sides)
    ]


def overlay_of(versus: Versus) -> Overlay:
    """The steps are laid out over the prices of all sides together."""
    size = size_of_average([side.observations for side in versus.sides]) / len(versus.sides)
    count = int(np.clip(math.sqrt(size), FEWEST_BINS, MOST_BINS))
    bins = Bins.over(versus.pooled, versus.scale, versus.edges, count)
    bars = bins.bars(versus.edges)
    return Overlay(bins, bars.limits, [bars.heights(side.prices) for side in versus.sides])
