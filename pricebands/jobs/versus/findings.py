"""This module finds where the first side differs from the others beyond chance."""

from collections.abc import Iterator, Sequence

import numpy as np

from pricebands.core.limits import TRUSTED_ROWS
from pricebands.core.model import Floats, Prices
from pricebands.engine.chance import OrderSizes, distance_is_real, size_of_average
from pricebands.engine.solver.prefix_costs import prefix_sums
from pricebands.jobs.report.mixes import WORTH_SAYING, real_gaps
from pricebands.results.report.figures import Cell, Finding, Line
from pricebands.results.versus import sentences
from pricebands.results.versus.versus import Side, Versus


def findings_of(versus: Versus) -> list[Finding]:
    """This lists what stands out, and nothing if the first side has too few rows."""
    if versus.sides[0].all.rows < TRUSTED_ROWS:
        return []
    return [*_bands_that_differ(versus), *_price_levels(versus)]


def _average(versus: Versus, sides: Sequence[Side]) -> Line:
    """The sides' average shares make a line, whose size already allows for orders and products."""
    shares = np.mean([side.shares for side in sides], axis=0).tolist()
    size = size_of_average([side.observations for side in sides])
    rows = sum(side.all.rows for side in sides)
    cells = {
        band.band: Cell(rows, part, 0, {}) for band, part in zip(versus.bands, shares, strict=True)
    }
    return Line("", cells, Cell(rows, 1, 0, {}, squared_volume=1 / size))


def _bands_that_differ(versus: Versus) -> Iterator[Finding]:
    first, *others = versus.sides
    lines = _average(versus, [first]), _average(versus, others)
    gaps = list(real_gaps(*lines, OrderSizes(), len(versus.bands)))
    for direction, is_more in ("thinnest", False), ("thickest", True):
        found = (gap for gap in gaps if (gap.one > gap.other) == is_more)
        if gap := max(found, key=lambda gap: gap.size, default=None):
            where = {"side": first.name, "band": gap.band, "direction": direction}
            shares = {"share": gap.one, "share_of_others": gap.other}
            yield sentences.sides_differ(versus, where | shares)


def _price_levels(versus: Versus) -> Iterator[Finding]:
    """The furthest side below the first is named, and the furthest above it."""
    first, *others = versus.sides
    tried = sorted(
        (side for side in others if side.all.rows >= TRUSTED_ROWS), key=lambda side: side.median
    )
    below = [side for side in tried if _is_lower(side, first, len(tried))]
    above = [side for side in tried if _is_lower(first, side, len(tried))]
    for other in *below[:1], *above[-1:]:
        own = {"side": first.name, "median": first.median}
        theirs = {"other": other.name, "median_of_other": other.median}
        yield sentences.price_level(versus, own | theirs)


def _is_lower(side: Side, other: Side, tests: int) -> bool:
    """A side is lower if, at some price between the medians, clearly more of it lies below."""
    low, high, values = side.median, other.median, side.prices.values
    if high - low <= WORTH_SAYING * abs(low):
        return False
    marks = np.append(low, values[(values > low) & (values < high)])
    lead = float((_up_to(side.prices, marks) - _up_to(other.prices, marks)).max())
    return distance_is_real(lead, side.observations, other.observations, tests)


def _up_to(prices: Prices, marks: Floats) -> Floats:
    running = prefix_sums(prices.weights)
    return np.asarray(running[prices.values.searchsorted(marks, "right")] / running[-1])
