"""Fixed bands are those that people draw without looking at the data."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import Self

import numpy as np

from pricebands.core.errors import (
    MAX_BANDS,
    MAX_PRICE,
    DataError,
    check_k,
    check_positive,
    flag,
    require,
)
from pricebands.core.model import Prices, Scale, from_scale, to_scale
from pricebands.core.wording import tidy
from pricebands.methods.base import Cut, Method, fewer_bands


def _require_one_rule(is_met: bool) -> None:
    step, edges, k = flag("--step", 100), flag("--edges", "50,100,250"), flag("-k", 5)
    require(is_met, f"give one of {step}, {edges} or {k}.")


@dataclass(frozen=True)
class Fixed(Method):
    """A method that cuts at the multiples of a step, at given edges, or into k equal widths."""

    name = "fixed"
    k: int | None = None
    step: float | None = None
    edges: Sequence[float] | None = None

    def __post_init__(self) -> None:
        given = sum(option is not None for option in (self.k, self.step, self.edges))
        _require_one_rule(given <= 1)
        check_k(self.k)
        check_positive(self.step, flag("--step"))
        if self.edges is not None:
            message = f"{flag('--edges')} takes 1 to {MAX_BANDS - 1:,} prices."
            require(0 < len(self.edges) < MAX_BANDS, message)
            require(
                all(abs(edge) <= MAX_PRICE for edge in self.edges)
                and all(low < high for low, high in pairwise(self.edges)),
                f"{flag('--edges')} takes increasing prices without thousands separators, such as "
                "50,1000.",
            )

    @classmethod
    def compared(cls, asked: int | None, recommended: int) -> dict[str, Self]:
        """Give `compare` equal widths. It adds the bands in use itself."""
        return {"fixed, equal widths": cls(asked or recommended)}

    def sized(self, names: int | None) -> Self:
        """Take the number of bands from a step or edges. Equal widths need a k or names."""
        if self.step is not None or self.edges is not None:
            return self
        _require_one_rule(self.k is not None or names is not None)
        return replace(super().sized(names), k=self.k or names)

    def cut(self, prices: Prices, scale: Scale | None) -> Cut:
        """Use given edges as they are, or place others within the range of the prices."""
        scale = scale or "linear"
        lowest, highest = prices.values[[0, -1]].tolist()
        if self.edges is not None:
            return Cut([float(edge) for edge in self.edges], scale)
        if self.step is not None:
            return Cut(_multiples(float(self.step), lowest, highest), scale)
        asked = self.k or 1
        ends = to_scale(prices.values[[0, -1]], scale)
        marks = from_scale(np.linspace(ends[0], ends[1], asked + 1), scale)
        rounded = {float(f"{mark:.13g}") if scale == "log" else tidy(mark) for mark in marks[1:-1]}
        edges = sorted({_readable(edge, prices) for edge in rounded if lowest < edge <= highest})
        notices = fewer_bands(asked, len(edges) + 1, prices, "close")
        return Cut(edges, scale, notices=notices)


def _readable(edge: float, prices: Prices) -> float:
    """Cut an unending fraction short, at a millionth of its size or the range, if no row moves."""
    if float(f"{edge:.11g}") == edge:
        return edge
    size = min(abs(edge), float(prices.values[-1] - prices.values[0]))
    short = round(edge, 6 - math.floor(math.log10(size)))
    before, after = np.searchsorted(prices.values, [edge, short])
    return short if before == after else edge


def _multiples(step: float, lowest: float, highest: float) -> list[float]:
    """The multiples are worked out in decimal, so that the third multiple of 0.1 is 0.3."""
    size, low, high = (Fraction(repr(number)) for number in (step, lowest, highest))
    first, last = math.floor(low / size) + 1, math.floor(high / size)
    if last - first + 2 > MAX_BANDS:
        raise DataError(
            f"a step of {step:g} makes more than {MAX_BANDS:,} bands from these prices, which is "
            f"the limit. Give a larger {flag('--step')}."
        )
    return sorted({float(size * multiple) for multiple in range(first, last + 1)})
