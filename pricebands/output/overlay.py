"""The page and the plot of `versus` both draw the overlaid distributions that are laid out here."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pricebands.core.model import Floats, from_scale, to_scale
from pricebands.engine.chance import size_of_average
from pricebands.engine.solver.prefix_costs import prefix_sums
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
    """Each band is cut into equal steps, as near to one width as the edges allow."""
    size = size_of_average([side.observations for side in versus.sides]) / len(versus.sides)
    count = int(np.clip(math.sqrt(size), FEWEST_BINS, MOST_BINS))
    bins = Bins.over(versus.pooled, versus.scale, versus.edges, count)
    usual, (low, high) = bins.limits[1] - bins.limits[0], bins.prices[[0, -1]]
    # Logarithms and back can move an end past the price that it stands for.
    low = low if bins.more_below else min(low, versus.pooled.values[0])
    high = high if bins.more_above else max(high, versus.pooled.values[-1])
    parts = []
    for start, stop in pairwise([low, *bins.inside(versus.edges), high]):
        ends = to_scale(np.array([start, stop]), versus.scale)
        points = np.linspace(ends[0], ends[1], max(round((ends[1] - ends[0]) / usual), 1) + 1)
        parts += [np.array([start]), from_scale(points[1:-1], versus.scale)]
    limits = np.concatenate([*parts, [high]])
    widths = np.maximum(np.diff(to_scale(limits, versus.scale)) / usual, 0.5)
    heights = []
    for side in versus.sides:
        bounds = side.prices.values.searchsorted(limits)
        bounds[-1] = side.prices.values.searchsorted(high, "right")
        running = prefix_sums(side.prices.weights)
        heights.append(np.diff(running[bounds]) / running[-1] / widths)
    return Overlay(bins, limits, heights)
