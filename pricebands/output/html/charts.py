"""A page's charts are laid out in percentages, so that they fit any width."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from pricebands.analyses.fit.result import Bands
from pricebands.analyses.report.overview import largest
from pricebands.analyses.report.result import BandFigures, Report, share
from pricebands.analyses.result import share_in_words
from pricebands.core.model import Currency
from pricebands.core.wording import NO_CURRENCY, in_units, joined, money, say
from pricebands.output.binning import Bins
from pricebands.output.style import colour_of, unit_noun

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
# A strip leaves off this share of its group's rows at each end, which may be junk.
TAIL = 0.005
# Whatever its prices, the first or last tier reaches this many times past its edge.
LEAST_REACH = 1.25
MOST_AXIS_TICKS = 6
# Of a label's character, as a percentage of the narrowest strip, which is on paper.
CHARACTER_IN_A_STRIP = 2.8


class Box(NamedTuple):
    """One bar of the histogram, measured in percentages of the chart."""

    left: float
    width: float
    height: float
    colour: str


class Distribution(NamedTuple):
    """The histogram of the prices, with the edges marked on it."""

    boxes: list[Box]
    edges: list[float]
    labels: list[tuple[float, str]]
    remark: str


class Segment(NamedTuple):
    """One band's part of a stacked bar."""

    size: float
    colour: str
    text: str
    hint: str
    is_small: bool


class Stack(NamedTuple):
    """A bar that splits a measure or a period over the bands."""

    name: str
    segments: list[Segment]
    is_part: bool = False


def key_of(bands: Sequence[BandFigures], k: int) -> Key:
    """Give each band's label and colour."""
    return [(band.label, colour_of(band.band, k)) for band in bands]


def stack_of(name: str, key: Key, values: Sequence[float], whole: float) -> Stack:
    """Split a bar over the bands. Only what is above zero can be drawn."""
    drawn = sum(value for value in values if value > 0)
    segments = [
        Segment(
            size=100 * value / drawn,
            colour=colour,
            text=f"{value / whole:.0%}" if value / drawn >= LABELLED_SHARE else "",
            hint=say(
                "{name}, {band}: {share}",
                name=name,
                band=label,
                share=share_in_words(value / whole),
            ),
            is_small=value / drawn < LABELLED_ON_A_PHONE,
        )
        for (label, colour), value in zip(key, values, strict=True)
        if value > 0 and whole > 0
    ]
    return Stack(name, segments, is_part=not math.isclose(drawn, sum(values)))


def ticks_of(periods: Sequence[str]) -> list[tuple[float, str]]:
    """Pick a few evenly spaced periods to name along the axis."""
    step = math.ceil(len(periods) / MOST_TICKS) or 1
    first = (len(periods) - 1) % step // 2
    places = range(first, len(periods), step)
    return spaced([(100 * (at + 0.5) / len(periods), periods[at]) for at in places])


def distribution_of(fit: Bands, rows: str) -> Distribution | None:
    """Draw the prices that were banded. `rows` is what the rows are called."""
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
    things = unit_noun("order") if fit.reading.unit == "order" else weight or rows
    remarks = [height_remark(things), *axis_remarks(bins, bool(fit.band_0))]
    labels = axis_labels(bins, fit.edges, fit.reading.currency, len(prices) > 1)
    return Distribution(boxes, places, labels, joined(remarks))


def axis_labels(
    bins: Bins, edges: Sequence[float], currency: Currency, with_ends: bool, is_wide: bool = False
) -> list[tuple[float, str]]:
    """Label an axis of prices at its edges and its ends, as far as there is room."""
    inside, limits = bins.inside(edges), bins.prices
    marked = list(zip(bins.places(inside, 100).tolist(), inside, strict=True))
    if with_ends:
        marked += (0, _end(limits[0], bins.more_below)), (100, _end(limits[-1], bins.more_above))
    marks = [(place, money(price, currency)) for place, price in marked]
    return spaced(marks, NARROWER_CHARACTER if is_wide else CHARACTER_WIDTH)


def height_remark(things: str) -> str:
    """Say what the height of a histogram's bar shows."""
    return say("The taller a bar, the more {things} there are at its prices.", things=things)


def axis_remarks(bins: Bins, has_band_0: bool) -> Iterator[str]:
    """Say how to read a chart's axis of prices."""
    if bins.scale == "log":
        yield say("Each doubling of the price takes the same room on the axis.")
    if bins.more_below or bins.more_above:
        yield say("A few unusual prices lie beyond the ends of the chart.")
    if has_band_0:
        yield say("Prices of zero or less are not drawn.")


def _end(limit: float, is_cut: bool) -> float:
    """Round the end of an axis: to the cent, or roughly where prices are cut off."""
    rough = float(f"{limit:.2g}")
    return rough if is_cut else round(float(limit), 2) or rough


def spaced(
    marks: list[tuple[float, str]], character: float = CHARACTER_WIDTH
) -> list[tuple[float, str]]:
    """Drop each label that would collide with an earlier one in the list."""
    kept: list[tuple[float, str]] = []
    taken: list[tuple[float, float]] = []
    for place, text in marks:
        width = character * (len(text) + 1)
        start = min(max(place - width / 2, 0), 100 - width)
        if all(start + width <= low or start >= high for low, high in taken):
            kept.append((place, text))
            taken.append((start, start + width))
    return kept


class Stretch(NamedTuple):
    """One tier of one group, measured in percentages of the axis."""

    left: float
    width: float
    colour: str
    label: str
    share: str
    hint: str
    is_thin: bool


class Chart(NamedTuple):
    """A strip for each group, the largest first."""

    strips: list[list[Stretch]]
    key: Key
    ticks: list[tuple[float, str]]
    remark: str


def ends_of(group: Report) -> list[float]:
    """Give the prices between which a group's tiers lie. One at or below zero has no length."""
    prices = group.fit.prices.positive() if group.fit.prices else None
    if not prices:
        return []
    running = np.cumsum(prices.counts) / prices.rows
    low, high = prices.values[running.searchsorted([TAIL, 1 - TAIL])].tolist()
    inside = [edge for edge in group.edges if edge > 0] or [math.sqrt(low * high)]
    low, high = min(low, inside[0] / LEAST_REACH), max(high, inside[-1] * LEAST_REACH)
    return [low, *(max(edge, low) for edge in group.edges), high]


def chart_of(report: Report) -> Chart:
    """Lay out the strips of all the groups."""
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
    remarks = [
        say(
            "Each bar shows a group's tiers from cheap to dear, with their shares of its {volume}. "
            "Each doubling of the price takes the same room on the axis, and a few unusual prices "
            "are left off.",
            volume=report.volume_name,
        )
    ]
    if any(group.thin for group in groups):
        remarks.append(say("A thin tier is hatched."))
    if report.currencies_differ:
        remarks.append(say("Each group's prices are in its own currency."))
    return Chart(strips, _tier_key(report), spaced(ticks, CHARACTER_IN_A_STRIP), joined(remarks))


def _tier_key(report: Report) -> Key:
    """Name the tiers' colours. Without names, only the two ends are alike in every group."""
    names = report.tier_names or (say("Cheapest tier"), say("Dearest tier"))
    return [(name, colour_of(band, len(names))) for band, name in enumerate(names, 1)]


def _strip(group: Report, places: list[float]) -> list[Stretch]:
    tiers, thin, stretches = [band for band in group.bands if band.band], group.thin, []
    for band, (left, right) in zip(tiers, pairwise(places), strict=False):
        part = share(band.cell.volume, group.all.volume)
        stretches.append(
            Stretch(
                left=left,
                width=right - left,
                colour=colour_of(band.band, group.fit.k),
                label=band.label,
                share="" if part is None else share_in_words(part),
                hint=_hint(band, part, group.volume_name),
                is_thin=band.band in thin,
            )
        )
    return stretches


def _hint(band: BandFigures, part: float | None, volume: str) -> str:
    rows = in_units(band.cell.rows, "row")
    if part is None:
        return say("{band}: {rows}", band=band.label, rows=rows)
    return say(
        "{band}: {rows}, {share} of {volume}",
        band=band.label,
        rows=rows,
        share=share_in_words(part),
        volume=volume,
    )


def _round_prices(low: float, high: float) -> list[float]:
    """Pick the finest series of round prices that is not too crowded."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for digits in range(1, 10), (1, 2, 5), (1, 3), (1,):
        prices = [float(f"{digit}e{power}") for power in powers for digit in digits]
        prices = [price for price in prices if low <= price <= high]
        if len(prices) <= MOST_AXIS_TICKS:
            break
    return prices[:: math.ceil(len(prices) / MOST_AXIS_TICKS) or 1]
