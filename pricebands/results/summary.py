"""This module works out, from the edges, everything else that is reported about bands."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pricebands.core.model import Currency, Floats, Json, Prices, Scale, to_scale
from pricebands.core.wording import NOT_POSITIVE_LABEL, band_label, tidy
from pricebands.engine.edges import bounds_of
from pricebands.engine.scores import Scores, measure, middle
from pricebands.engine.solver.prefix_costs import Loss, inner
from pricebands.results.baseline import Baseline


@dataclass(frozen=True)
class Band:
    """A band holds the prices with `low <= price < high`. An empty band's figures are None."""

    band: int
    label: str
    low: float | None
    high: float | None
    min: float | None = None
    max: float | None = None
    count: int = 0
    weight: float = 0
    share: float = 0
    mean: float | None = None
    median: float | None = None
    center: float | None = None
    total: float = 0
    # The prices in words. It is also the label, unless the band has a name.
    range: str = ""

    def __post_init__(self) -> None:
        if not self.range:
            object.__setattr__(self, "range", self.label)

    def to_dict(self, named: bool) -> Json:
        """This gives the band as the JSON has it, where only a named band has a `range`."""
        figures = dict(vars(self))
        if not named:
            del figures["range"]
        return figures


class BandSummary(NamedTuple):
    """A summary holds the figures that take time to work out, and so wait for first use."""

    bands: tuple[Band, ...]
    scores: Scores
    # Prices that were set aside. Its share is of all weight, and the others' of the rest.
    band_0: Band | None = None
    baseline: Baseline | None = None


def describe(
    prices: Prices,
    edges: Sequence[float],
    scale: Scale,
    loss: Loss,
    currency: Currency,
    names: Sequence[str] | None = None,
) -> tuple[tuple[Band, ...], Scores]:
    """This works out each band's figures, and the scores of them all."""
    bounds, points = bounds_of(prices.values, edges), to_scale(prices.values, scale)
    everything = float(prices.weights.sum())
    bands = []
    for index, (low, high) in enumerate(zip([None, *edges], [*edges, None], strict=True)):
        words, rows = band_label(low, high, currency), slice(bounds[index], bounds[index + 1])
        figures = _figures(prices[rows], everything, points[rows] if scale == "log" else None, loss)
        label = names[index] if names else words
        bands.append(Band(index + 1, label, low, high, range=words, **figures))
    if not len(prices):
        return tuple(bands), Scores(0, 0, None, None, None)
    return tuple(bands), measure(points, prices.weights, bounds)


def band_0_of(prices: Prices) -> Band | None:
    """This describes the prices at or below zero, if there are any."""
    part = prices[: len(prices) - len(prices.positive())]
    if not len(part):
        return None
    figures = _figures(part, float(prices.weights.sum()), None, "squared")
    return replace(Band(0, NOT_POSITIVE_LABEL, None, None, **figures), center=None)


def median_of(prices: Prices) -> float:
    """This gives the weighted median, halfway between the two middle prices if they differ."""
    low, high = (float(prices.values[at]) for at in middle(prices.weights))
    return float(low if low == high else tidy((low + high) / 2))


def _figures(part: Prices, everything: float, logarithms: Floats | None, loss: Loss) -> Json:
    if not len(part):
        return {}
    lowest, highest = float(part.values[0]), float(part.values[-1])
    weight, total = float(part.weights.sum()), float((part.values * part.weights).sum())
    mean = center = min(max(tidy(total / weight), lowest), highest)
    if loss == "absolute":
        center = float(part.values[middle(part.weights)[0]])
    elif logarithms is not None:
        geometric = math.exp(inner(logarithms, part.weights) / weight)
        center = min(max(tidy(geometric), lowest), highest)
    return {
        "min": lowest,
        "max": highest,
        "count": int(weight) if part.weights is part.counts else part.rows,
        "weight": tidy(weight),
        "share": weight / everything,
        "mean": mean,
        "median": median_of(part),
        "center": center,
        "total": tidy(total),
    }
