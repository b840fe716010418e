"""The overview lays every group's tiers along one logarithmic axis of prices."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pricebands.core.wording import NO_CURRENCY, counted, money, percent
from pricebands.output.html.charts import CHARACTER_WIDTH, spaced
from pricebands.output.palette import colour_of
from pricebands.results.report.figures import share
from pricebands.results.report.overview import largest
from pricebands.results.report.report import Report

# A strip leaves off this share of its group's rows at each end, which may be junk.
TAIL = 0.005
# Whatever its prices, the first or last tier reaches this many times past its edge.
LEAST_REACH = 1.25
MOST_AXIS_TICKS = 6
# A stretch needs this percentage of the axis to hold its share.
LABELLED_WIDTH = 9


class Stretch(NamedTuple):
    """A stretch is one tier of one group, measured in percentages of the axis."""

    left: float
    width: float
    colour: str
    text: str
    hint: str
    is_thin: bool


class Chart(NamedTuple):
    """The chart has a strip for each group, the largest first."""

    strips: list[list[Stretch]]
    ticks: list[tuple[float, str]]
    remark: str


def ends_of(group: Report) -> list[float]:
    """A group's tiers lie between these prices. A tier at or below zero has no length."""
    prices = group.fit.prices.positive() if group.fit.prices else None
    if not prices:
        return []
    running = np.cumsum(prices.counts) / prices.rows
    low, high = prices.values[running.searchsorted([TAIL, 1 - TAIL])].tolist()
    inside = [edge for edge in group.edges if edge > 0] or [math.sqrt(low * high)]
    low, high = min(low, inside[0] / LEAST_REACH), max(high, inside[-1] * LEAST_REACH)
    return [low, *(max(edge, low) for edge in group.edges), high]


def chart_of(report: Report) -> Chart:
    """This lays out the strips of all the groups."""
    groups = largest(report)
    all_ends = [ends_of(group) for group in groups]
    low = min((ends[0] for ends in all_ends if ends), default=1)
    high = max((ends[-1] for ends in all_ends if ends), default=10)

    def place(price: float) -> float:
        return 100 * math.log(price / low) / math.log(high / low)

    strips = [
        _strip(group, [place(end) for end in ends])
        for group, ends in zip(groups, all_ends, strict=True)
    ]
    currency = NO_CURRENCY if report.currencies_differ else report.fit.reading.currency
    ticks = [(place(price), money(price, currency)) for price in _round_prices(low, high)]
    remark = (
        "Each bar shows a group's tiers from cheap to dear, with their shares of its "
        f"{report.volume_name}. Each doubling of the price takes the same room on the axis, and "
        "a few unusual prices are left off."
    )
    if any(group.thin for group in groups):
        remark += " A thin tier is hatched."
    if report.currencies_differ:
        remark += " Each group's prices are in its own currency."
    return Chart(strips, spaced(ticks, CHARACTER_WIDTH), remark)


def _strip(group: Report, places: list[float]) -> list[Stretch]:
    tiers, thin, stretches = [band for band in group.bands if band.band], group.thin, []
    for band, (left, right) in zip(tiers, pairwise(places), strict=False):
        part = share(band.cell.volume, group.all.volume)
        has_room = part is not None and right - left >= LABELLED_WIDTH
        stretches.append(
            Stretch(
                left=left,
                width=right - left,
                colour=colour_of(band.band, group.fit.k),
                text=f"{part:.0%}" if has_room else "",
                hint=f"{band.label}: {counted(band.cell.rows, 'row')}"
                + ("" if part is None else f", {percent(part)} of {group.volume_name}"),
                is_thin=band.band in thin,
            )
        )
    return stretches


def _round_prices(low: float, high: float) -> list[float]:
    """The ticks are the finest series of round prices that is not too crowded."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for digits in range(1, 10), (1, 2, 5), (1, 3), (1,):
        prices = [float(f"{digit}e{power}") for power in powers for digit in digits]
        prices = [price for price in prices if low <= price <= high]
        if len(prices) <= MOST_AXIS_TICKS:
            break
    return prices[:: math.ceil(len(prices) / MOST_AXIS_TICKS) or 1]
