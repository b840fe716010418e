"""The map maker's classic rules give the same classes here as in mapclassify."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pricebands.core.errors import MAX_K, check_choice, check_k, flag, require
from pricebands.core.model import Floats, Ints, Prices, Scale, from_scale, to_scale
from pricebands.core.wording import listed, rough, say
from pricebands.engine.edges import roundest
from pricebands.engine.scores import deviation
from pricebands.engine.solver.prefix_costs import inner
from pricebands.methods.base import ClassicRule, Cut, Method, fewer_bands

DEFAULT_K = 5
# Head/tail stops once the head is no longer a minority of this size.
MAX_HEAD = 0.4
DEVIATIONS = (-2, -1, 1, 2)
WHISKER = 1.5


@dataclass(frozen=True)
class Classic(Method):
    """Cut by head/tail breaks, standard deviations, a box plot or the widest gaps."""

    name = "classic"
    rule: ClassicRule = "headtail"
    k: int | None = None

    def __post_init__(self) -> None:
        check_choice(self.rule, ClassicRule, flag("--rule"))
        check_k(self.k)
        message = f"{flag('-k')} goes with {flag('--rule', 'maxbreaks')}."
        require(self.k is None or self.rule == "maxbreaks", message)

    @classmethod
    def compared(cls, asked: int | None, recommended: int) -> dict[str, Self]:
        """Give `compare` only head/tail breaks, the one rule that suits skewed prices."""
        return {"classic, headtail": cls()}

    def with_k(self, k: int) -> Self:
        """Set k for the rule of the widest gaps, the only one that takes it."""
        return replace(self, k=k) if self.rule == "maxbreaks" else self

    def cut(self, prices: Prices, scale: Scale | None) -> Cut:
        """Cut at a round number in the gap after each class's upper limit."""
        scale = scale or "linear"
        points, k = to_scale(prices.values, scale), self.k or DEFAULT_K
        # As repeats, so that a percentile falls between two rows as it would in the raw data.
        repeats = prices.weights * (prices.sample_size / prices.weights.sum())
        if self.rule == "maxbreaks":
            limits = _widest_gaps(points, k)
        else:
            rules = {"headtail": _head_tail, "stddev": _deviations, "boxplot": _box_plot}
            limits = rules[self.rule](points, repeats)
        inside = np.array(sorted({limit for limit in limits if points[0] <= limit < points[-1]}))
        bounds = np.searchsorted(points, inside, "right")
        edges = _edges(prices.values, bounds, from_scale(inside, scale))
        cut = Cut(edges, scale, findings={"limits": from_scale(inside, scale).tolist()})
        if self.rule == "maxbreaks":
            return replace(cut, notices=fewer_bands(k, len(edges) + 1, prices, "close"))
        if shown := listed(map(rough, cut.findings["limits"]), 8):
            note = say(
                "The {rule} rule ends its classes at {limits}.", rule=self.rule, limits=shown
            )
        else:
            note = say("The {rule} rule ends its classes at no price.", rule=self.rule)
        return cut.noting(note)


def _head_tail(points: Floats, weights: Floats) -> list[float]:
    means: list[float] = []
    while len(points) > 1 and len(means) < MAX_K - 1:
        means.append(inner(points, weights) / float(weights.sum()))
        head = max(int(np.searchsorted(points, means[-1])), 1)
        if weights[head:].sum() > MAX_HEAD * weights.sum():
            break
        points, weights = points[head:], weights[head:]
    return means


def _deviations(points: Floats, weights: Floats) -> list[float]:
    size = float(weights.sum())
    sigma = deviation(points, weights) * math.sqrt(size / max(size - 1, 1))
    return [inner(points, weights) / size + steps * sigma for steps in DEVIATIONS]


def _box_plot(points: Floats, weights: Floats) -> list[float]:
    running = np.cumsum(weights)
    ranks = (running[-1] - 1) * np.array([0.25, 0.5, 0.75])
    below, above = (
        points.take(np.searchsorted(running, rank, "right"), mode="clip")
        for rank in (np.floor(ranks), np.ceil(ranks))
    )
    low, median, high = (below + (above - below) * (ranks % 1)).tolist()
    return [low - WHISKER * (high - low), low, median, high, high + WHISKER * (high - low)]


def _widest_gaps(points: Floats, k: int) -> list[float]:
    widest = np.argsort(np.diff(points), kind="stable")[::-1][: k - 1]
    return [float(point) for point in points[widest]]


def _edges(values: Floats, bounds: Ints, limits: Floats) -> list[float]:
    """A class ends with its limit. Limits in one gap share it, around an empty class."""
    between = np.concatenate(([-np.inf], (limits[:-1] + limits[1:]) / 2, [np.inf]))
    shares_gap = np.concatenate(([False], np.diff(bounds) == 0, [False]))
    edges = set()
    for index, at in enumerate(bounds):
        above = between[index] if shares_gap[index] else values[at - 1]
        up_to = between[index + 1] if shares_gap[index + 1] else values[at]
        edges.add(roundest(above, up_to))
    return sorted(edges)
