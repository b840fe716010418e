"""Lay out the bars of histograms, for the terminal, pages and plots."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pricebands.core.model import Floats, Ints, Prices, Scale, from_scale, to_scale
from pricebands.engine.chance import size_of_average
from pricebands.engine.edges import band_of
from pricebands.engine.scores import quantiles
from pricebands.output.style import INK, colour_of

if TYPE_CHECKING:
    from pricebands.analyses.versus.result import Versus

# No bar counts as narrower than this part of the usual width, or a sliver would tower over all.
NARROWEST = 0.5
FEWEST_BINS, MOST_BINS = 12, 40


@dataclass(frozen=True, eq=False)
class Bars:
    """The bars of a histogram. Every edge is a limit, so each bar lies in one band."""

    limits: Floats  # as prices, one more than there are bars
    bands: Ints  # each bar's band
    widths: Floats  # each bar's width on the scale, where the usual width is 1

    def weights(self, prices: Prices) -> Floats:
        """Add up the weight of the prices in each bar."""
        starts = prices.values.searchsorted(self.limits[:-1])
        stop = prices.values.searchsorted(self.limits[-1], "right")
        return np.array([part.sum() for part in np.split(prices.weights[:stop], starts)[1:]])

    def heights(self, prices: Prices) -> Floats:
        """Give each bar's share of the weight per usual width, so that unequal bars compare."""
        return np.asarray(self.weights(prices) / prices.weights.sum() / self.widths)


@dataclass(frozen=True, eq=False)
class Bins:
    """Bins that are equally wide on their scale. They set the axis, and a bar's usual width."""

    scale: Scale
    limits: Floats  # on the scale, one more than there are bins
    # Thin tails lie beyond the limits on these sides, so that the rest can be seen.
    more_below: bool
    more_above: bool
    # The first and the last limit as prices, which no rounding has moved past a price.
    ends: tuple[float, float]

    @classmethod
    def over(cls, prices: Prices, scale: Scale, edges: Sequence[float], count: int) -> "Bins":
        """Spread `count` bins over the edges and all the prices but thin, far tails."""
        lowest, highest = prices.values[[0, -1]].tolist()
        between = [edge for edge in edges if lowest < edge <= highest]
        shown = [*quantiles(prices.values, prices.weights, 0.002, 0.998), *between]
        low, high = to_scale(np.array([min(shown), max(shown)]), scale)
        first, last = to_scale(prices.values[[0, -1]], scale)
        margin = (high - low) / 20
        low = first if first >= low - 4 * margin or not margin else low - margin
        high = last if last <= high + 4 * margin or not margin else high + margin
        if high - low <= count * np.spacing(abs(high)):
            pad = max(abs(high) * 1e-6, 0.5)
            low, high = low - pad, high + pad
        if between:  # an outer band needs room for a bar, even if its one price is on its edge
            room = NARROWEST * (high - low) / count
            outer = to_scale(np.array([min(between), max(between)]), scale)
            low, high = min(low, outer[0] - room), max(high, outer[1] + room)
        start, stop = from_scale(np.array([low, high]), scale).tolist()
        more_below, more_above = bool(low > first), bool(high < last)
        ends = (
            start if more_below else min(start, lowest),
            stop if more_above else max(stop, highest),
        )
        return cls(scale, np.linspace(low, high, count + 1), more_below, more_above, ends)

    @property
    def usual_width(self) -> float:
        """The width of a bin, on the scale."""
        return float(self.limits[-1] - self.limits[0]) / (len(self.limits) - 1)

    @property
    def prices(self) -> Floats:
        """The limits of the bins, as prices."""
        return np.array([self.ends[0], *from_scale(self.limits[1:-1], self.scale), self.ends[1]])

    def inside(self, edges: Sequence[float]) -> list[float]:
        """Give the edges that fall within the bins, and so can be drawn."""
        low, high = self.ends
        return [edge for edge in edges if low < edge <= high]

    def places(self, prices: ArrayLike, width: float = 1) -> Floats:
        """Place each price along an axis that runs from 0 to `width`."""
        points = to_scale(np.asarray(prices, dtype=float), self.scale)
        return np.asarray(np.interp(points, self.limits[[0, -1]], (0, width)))

    def bars(self, edges: Sequence[float], one_per_bin: bool = False) -> Bars:
        """Cut each band into equal bars, as near to the usual width as its edges allow.

        With `one_per_bin`, there are as many bars as bins, unless there are more bands than that.
        """
        stops = np.array([self.ends[0], *self.inside(edges), self.ends[1]])
        points = to_scale(stops, self.scale)
        spans = np.diff(points) / self.usual_width
        if one_per_bin:
            counts = _shared_out(len(self.limits) - 1, spans)
        else:
            counts = np.maximum(spans.round(), 1).astype(np.intp)
        limits = [stops[0]]
        for at, count in enumerate(counts):
            inner = np.linspace(points[at], points[at + 1], count + 1)[1:-1]
            limits += [*from_scale(inner, self.scale).clip(*stops[at : at + 2]), stops[at + 1]]
        return Bars(
            limits=np.array(limits),
            bands=band_of(np.array(limits[:-1]), edges),
            widths=np.maximum(spans / counts, NARROWEST).repeat(counts),
        )


def _shared_out(bars: int, spans: Floats) -> Ints:
    """Give each band one bar, and each further bar to the band whose bars are widest."""
    counts = np.ones(len(spans), np.intp)
    for _ in range(bars - len(spans)):
        counts[np.argmax(spans / (counts + 0.5))] += 1
    return counts


class Overlay(NamedTuple):
    """The steps that all sides share. None reaches across an edge."""

    bins: Bins
    limits: Floats  # the prices at which the steps start and end
    heights: list[Floats]  # for each side, its share in a step of the usual width


def side_colours(versus: "Versus") -> list[str]:
    """Colour the sides: the first dark, and the others in no order."""
    return [INK, *(colour_of(number, None) for number in (6, 1, 3, 4, 2, 7, 5))][
        : len(versus.sides)
    ]


def overlay_of(versus: "Versus") -> Overlay:
    """Lay out the steps over the prices of all sides together."""
    size = size_of_average([side.observations for side in versus.sides]) / len(versus.sides)
    count = int(np.clip(math.sqrt(size), FEWEST_BINS, MOST_BINS))
    bins = Bins.over(versus.pooled, versus.scale, versus.edges, count)
    bars = bins.bars(versus.edges)
    return Overlay(bins, bars.limits, [bars.heights(side.prices) for side in versus.sides])
