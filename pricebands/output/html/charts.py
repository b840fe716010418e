"""A page's charts are laid out in percentages, so that their text stays text."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from pricebands.core.model import Currency
from pricebands.core.wording import money, percent
from pricebands.output.binning import Bins
from pricebands.output.palette import colour_of
from pricebands.results.bands import Bands
from pricebands.results.report.figures import BandFigures

MOST_BINS = 64
# A box gives up the space beside it rather than be thinner than this percentage of the chart.
THINNEST_BOX = 0.5
# Of a label's character, as a percentage of a phone's width.
CHARACTER_WIDTH = 2.1
# The same, on a page that is wider than a phone's.
NARROWER_CHARACTER = 1.3
MOST_TICKS = 5
# A segment needs this share of its bar to hold its own label: on a wide page, and on a phone.
LABELLED_SHARE, LABELLED_ON_A_PHONE = 0.055, 0.12
# Each band's label and colour.
Key: TypeAlias = list[tuple[str, str]]


class Box(NamedTuple):
    """A box is one bar of the histogram, measured in percentages of the chart."""

    left: float
    width: float
    height: float
    colour: str


class Distribution(NamedTuple):
    """A distribution is the histogram of the prices, with the edges marked on it."""

    boxes: list[Box]
    edges: list[float]
    labels: list[tuple[float, str]]
    remark: str


class Segment(NamedTuple):
    """A segment is one band's part of a stacked bar."""

    size: float
    colour: str
    text: str
    hint: str
    is_small: bool


class Stack(NamedTuple):
    """A stack is a bar that splits a measure or a period over the bands."""

    name: str
    segments: list[Segment]
    is_part: bool = False


def key_of(bands: Sequence[BandFigures], k: int) -> Key:
    """The key gives each band its colour."""
    return [(band.label, colour_of(band.band, k)) for band in bands]


def stack_of(name: str, key: Key, values: Sequence[float], whole: float) -> Stack:
    """Only what is above zero can be drawn as part of a bar. The table has the rest."""
    drawn = sum(value for value in values if value > 0)
    segments = [
        Segment(
            size=100 * value / drawn,
            colour=colour,
            text=f"{value / whole:.0%}" if value / drawn >= LABELLED_SHARE else "",
            hint=f"{name}, {label}: {percent(value / whole)}",
            is_small=value / drawn < LABELLED_ON_A_PHONE,
        )
        for (label, colour), value in zip(key, values, strict=True)
        if value > 0 and whole > 0
    ]
    return Stack(name, segments, is_part=not math.isclose(drawn, sum(values)))


def ticks_of(periods: Sequence[str]) -> list[tuple[float, str]]:
    """A few evenly spaced periods are named along the axis."""
    step = math.ceil(len(periods) / MOST_TICKS) or 1
    first = (len(periods) - 1) % step // 2
    places = range(first, len(periods), step)
    return [(100 * (at + 0.5) / len(periods), periods[at]) for at in places]


def distribution_of(fit: Bands, rows: str) -> Distribution | None:
    """This draws the prices that were banded. `rows` is what the rows are called."""
    prices = fit.prices
    if prices is None or not len(prices):
        return None
    count = int(np.clip(1.5 * math.sqrt(prices.rows), 24, MOST_BINS))
    bins = Bins.over(prices, fit.scale, fit.edges, count)
    bars = bins.bars(fit.edges)
    heights, sides = bars.heights(prices), bins.places(bars.limits, 100)
    places = bins.places(bins.inside(fit.edges), 100).tolist()
    boxes = []
    for at in np.flatnonzero(heights):
        room = sides[at + 1] - sides[at]
        width = max(room - 12 / count, min(room, THINNEST_BOX))
        height = max(100 * heights[at] / heights.max(), 0.8)
        boxes.append(Box(sides[at], width, height, colour_of(bars.bands[at], fit.k)))
    weight = fit.reading.weight if prices.squares is not None else None
    counted = "orders" if fit.reading.sum_per is not None else weight or rows
    remark = f"The taller a bar, the more {counted} there are at its prices."
    labels = axis_labels(bins, fit.edges, fit.reading.currency, len(prices) > 1)
    return Distribution(boxes, places, labels, remark + axis_remark(bins, bool(fit.band_0)))


def axis_labels(
    bins: Bins, edges: Sequence[float], currency: Currency, with_ends: bool, is_wide: bool = False
) -> list[tuple[float, str]]:
    """An axis of prices is labelled at its edges and its ends, as far as there is room."""
    inside, limits = bins.inside(edges), bins.prices
    marked = list(zip(bins.places(inside, 100).tolist(), inside, strict=True))
    if with_ends:
        marked += (0, _end(limits[0], bins.more_below)), (100, _end(limits[-1], bins.more_above))
    marks = [(place, money(price, currency)) for place, price in marked]
    return spaced(marks, NARROWER_CHARACTER if is_wide else CHARACTER_WIDTH)


def axis_remark(bins: Bins, has_band_0: bool) -> str:
    """These sentences follow a chart's own, and say how to read its axis of prices."""
    remark = ""
    if bins.scale == "log":
        remark += " Each doubling of the price takes the same room on the axis."
    if bins.more_below or bins.more_above:
        remark += " A few unusual prices lie beyond the ends of the chart."
    if has_band_0:
        remark += " Prices of zero or less are not drawn."
    return remark


def _end(limit: float, is_cut: bool) -> float:
    """An axis ends on a price, which is given to the cent, or is cut off at a rough one."""
    rough = float(f"{limit:.2g}")
    return rough if is_cut else round(float(limit), 2) or rough


def spaced(marks: list[tuple[float, str]], character: float) -> list[tuple[float, str]]:
    """Where two labels would collide, the earlier in the list stays."""
    kept: list[tuple[float, str]] = []
    taken: list[tuple[float, float]] = []
    for place, text in marks:
        width = character * (len(text) + 1)
        start = min(max(place - width / 2, 0), 100 - width)
        if all(start + width <= low or start >= high for low, high in taken):
            kept.append((place, text))
            taken.append((start, start + width))
    return kept
