"""This writes the report's page. Charts are laid out in percentages, so their text stays text."""

import math
from typing import NamedTuple

import numpy as np

from pricebands.core.model import to_scale
from pricebands.core.wording import money, percent
from pricebands.engine.edges import band_of
from pricebands.output.binning import Bins
from pricebands.output.html import templates
from pricebands.output.palette import colour_of
from pricebands.results.report import tables
from pricebands.results.report.figures import Line
from pricebands.results.report.report import Report

MOST_BINS = 64
# Of a label's character, as a percentage of a phone's width.
CHARACTER_WIDTH = 2.1
MOST_TICKS = 5
# A segment needs this share of its bar to hold its own label: on a wide page, and on a phone.
LABELLED_SHARE, LABELLED_ON_A_PHONE = 0.055, 0.12
MOST_LABELLED_PERIODS = 16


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


def to_report_page(report: Report, title: str | None) -> str:
    """This writes the report as one page, with its charts."""
    over_time, everything = report.over_time, tables.findings_table(report)
    measures = tables.band_measures(report)
    periods = [line for line in over_time.periods if line.name is not None] if over_time else []
    return (
        templates()
        .get_template("report.html")
        .render(
            title=title or f"Price bands: {everything.title}",
            subtitle=_subtitle(report, everything.subtitle),
            findings=everything.lead,
            has_findings=bool(report.findings),
            totals=[(one.column.title, _total(report, one)) for one in measures],
            legend=[(band.label, colour_of(band.band, report.fit.k)) for band in report.bands],
            distribution=_distribution(report),
            shares=_shares(report, measures),
            bands=tables.band_table(report),
            prices=tables.price_table(report),
            across=[
                (tables.across_table(report, c), tables.leader_table(report, c))
                for c in report.across
            ],
            over_time=tables.time_table(report, over_time) if over_time else None,
            periods=[_period(report, line) for line in periods] if len(periods) > 1 else [],
            labels_periods=len(periods) <= MOST_LABELLED_PERIODS,
            ticks=_ticks(periods),
            about=tables.about_table(report),
        )
    )


def _subtitle(report: Report, counts: str) -> str:
    parts = [*report.files[:3], counts]
    if report.over_time:
        days = dict.fromkeys((report.over_time.first_day, report.over_time.last_day))
        parts.append(" to ".join(days))
    if report.fit.reading.currency_code:
        parts.append(f"in {report.fit.reading.currency_code}")
    return " · ".join(parts)


def _total(report: Report, measure: tables.Measure) -> str:
    if measure.key != "amount":
        return measure.column.text(measure.total)
    return money(round(measure.total, measure.column.decimals), report.fit.reading.currency)


def _shares(report: Report, measures: list[tables.Measure]) -> list[Stack]:
    """The bars show what is on offer, then what sells, and then what that earns."""
    products = [one for one in measures if one.key == f"count:{report.columns.name('product')}"]
    summed = [one for one in measures if not one.key.startswith("count:")]
    shown = products + (summed if report.all.units is None else summed[1:])
    stacks = (_stack(report, one.column.title, one.by_band, one.total) for one in shown)
    return [stack for stack in stacks if stack.segments]


def _stack(report: Report, name: str, values: list[float], whole: float) -> Stack:
    """Only what is above zero can be drawn as part of a bar. The table has the rest."""
    drawn = sum(value for value in values if value > 0)
    segments = [
        Segment(
            size=100 * value / drawn,
            colour=colour_of(band.band, report.fit.k),
            text=f"{value / whole:.0%}" if value / drawn >= LABELLED_SHARE else "",
            hint=f"{name}, {band.label}: {percent(value / whole)}",
            is_small=value / drawn < LABELLED_ON_A_PHONE,
        )
        for band, value in zip(report.bands, values, strict=True)
        if value > 0 and whole > 0
    ]
    return Stack(name, segments, is_part=not math.isclose(drawn, sum(values)))


def _period(report: Report, line: Line) -> Stack:
    volumes = [line.by_band[b.band].volume if b.band in line.by_band else 0 for b in report.bands]
    stack = _stack(report, tables.period_name(line), volumes, line.total.volume)
    return stack._replace(is_part=line.is_part)


def _ticks(periods: list[Line]) -> list[tuple[float, str]]:
    step = math.ceil(len(periods) / MOST_TICKS) or 1
    first = (len(periods) - 1) % step // 2
    places = range(first, len(periods), step)
    return [(100 * (at + 0.5) / len(periods), str(periods[at].name)) for at in places]


def _distribution(report: Report) -> Distribution | None:
    fit, prices = report.fit, report.fit.prices
    if prices is None or not len(prices):
        return None
    count = int(np.clip(1.5 * math.sqrt(prices.rows), 24, MOST_BINS))
    bins = Bins.over(prices, fit.scale, fit.edges, count)
    heights, limits = bins.heights(prices), bins.prices
    inside = bins.inside(fit.edges)
    places = bins.places(inside, 100).tolist()
    # A bin with an edge in it is drawn in two parts, each only if it has rows.
    cuts = np.unique([*np.linspace(0, 100, count + 1), *places])
    points = np.interp(to_scale(prices.values, fit.scale), bins.limits[[0, -1]], (0, 100), -1, 101)
    parts, firsts = np.unique(cuts[:-1].searchsorted(points, "right") - 1, return_index=True)
    boxes = []
    for part, band in zip(parts, band_of(prices.values[firsts], fit.edges), strict=True):
        left, right = cuts[part], cuts[part + 1]
        height = heights[min(int((left + right) / 200 * count), count - 1)] / heights.max()
        if part >= 0 and height > 0:
            width = max(right - left - 12 / count, 0.3)
            boxes.append(Box(left, width, max(100 * height, 0.8), colour_of(band, fit.k)))
    marked = list(zip(places, inside, strict=True))
    if len(prices) > 1:
        marked += (0, _end(limits[0], bins.more_below)), (100, _end(limits[-1], bins.more_above))
    marks = [(place, money(price, fit.reading.currency)) for place, price in marked]
    weight = fit.reading.weight if prices.squares is not None else None
    remark = f"The taller a bar, the more {weight or fit.reading.noun + 's'} at its prices."
    if fit.scale == "log":
        remark += " Equal steps along the axis are equal ratios of price."
    if bins.more_below or bins.more_above:
        remark += " A few far prices lie beyond the chart."
    if fit.band_0:
        remark += " Prices of zero or less are not drawn."
    return Distribution(boxes, places, _spaced(marks), remark)


def _end(limit: float, is_cut: bool) -> float:
    """An axis ends on a price, which is given to the cent, or is cut off at a rough one."""
    rough = float(f"{limit:.2g}")
    return rough if is_cut else round(float(limit), 2) or rough


def _spaced(marks: list[tuple[float, str]]) -> list[tuple[float, str]]:
    """Where two labels would collide on a phone, the earlier in the list stays."""
    kept: list[tuple[float, str]] = []
    taken: list[tuple[float, float]] = []
    for place, text in marks:
        width = CHARACTER_WIDTH * (len(text) + 1)
        start = min(max(place - width / 2, 0), 100 - width)
        if all(start + width <= low or start >= high for low, high in taken):
            kept.append((place, text))
            taken.append((start, start + width))
    return kept
