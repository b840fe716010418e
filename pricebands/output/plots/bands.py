"""The picture of `Bands` shows the prices under them, and each group's bands on the same axis."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import (
    FuncFormatter,
    LogLocator,
    MaxNLocator,
    NullFormatter,
    PercentFormatter,
)
from rich.cells import cell_len

from pricebands.analyses.fit.result import Bands
from pricebands.core.model import Prices, from_scale, to_scale
from pricebands.core.wording import (
    amount,
    fraction,
    group_name,
    money,
    percent,
    printable,
    rough,
    say,
    say_counted,
    subject_of,
)
from pricebands.engine.density import estimate
from pricebands.output.binning import Bins
from pricebands.output.style import INK, colour_of, ink_on, unit_noun

MOST_LABELS = 12
MOST_EDGES = 5
# Of a character, as a share of the axis.
CHARACTER_WIDTH = 0.012
MOST_GROUPS = 12
LONGEST_NAME = 28


def price_axis(axes: Axes, bins: Bins, subject: str) -> None:
    """Set the scale, ticks and title of an axis of prices."""
    axes.set_xscale(bins.scale)
    low, high = bins.prices[[0, -1]]
    axes.set_xlim(low, high)
    if bins.scale == "log":
        steps = (1,) if high / low > 3000 else (1, 2, 5)
        axes.xaxis.set_major_locator(LogLocator(subs=steps) if high / low > 10 else MaxNLocator(7))
        axes.xaxis.set_minor_formatter(NullFormatter())
    else:
        axes.xaxis.set_major_locator(MaxNLocator(7))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda price, _: rough(price, 8)))
    is_cut = bins.more_below or bins.more_above
    if bins.scale == "log" and is_cut:
        subject = say("{subject} (log scale, far tails not shown)", subject=subject)
    elif bins.scale == "log":
        subject = say("{subject} (log scale)", subject=subject)
    elif is_cut:
        subject = say("{subject} (far tails not shown)", subject=subject)
    axes.set_xlabel(printable(subject))


def share_axis(axes: Axes, of: str) -> None:
    """Mark the vertical axis in percentages."""
    axes.set_ylabel(say("share of {things}", things=printable(of)))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


class Strip(NamedTuple):
    """One set of bands, as a line of coloured stretches."""

    name: str
    edges: Sequence[float]
    texts: Sequence[str]  # one for each band, written where it has room
    remark: str


def draw_strips(axes: Axes, strips: Sequence[Strip], bins: Bins) -> None:
    """Draw each strip on its own line, all on one axis of prices."""
    across = axes.get_yaxis_transform()
    for line, strip in enumerate(strips):
        ends = np.clip([-math.inf, *strip.edges, math.inf], *bins.prices[[0, -1]])
        colours = [colour_of(band, len(ends) - 1) for band in range(1, len(ends))]
        spans = list(zip(ends[:-1], np.diff(ends), strict=True))
        lines = 1 if len(spans) <= 40 else 0
        axes.broken_barh(
            spans, (line - 0.38, 0.76), facecolors=colours, edgecolor="white", lw=lines
        )
        places = bins.places(ends)
        for text, colour, start, stop in zip(
            strip.texts, colours, places, places[1:], strict=False
        ):
            if stop - start > CHARACTER_WIDTH * (cell_len(text) + 1):
                look = {"color": ink_on(colour), "size": 9, "ha": "center", "va": "center"}
                axes.text((start + stop) / 2, line, text, look, transform=across)
        axes.text(1.01, line, strip.remark, transform=across, va="center", size=9)
    axes.set_yticks(range(len(strips)), [strip.name for strip in strips])
    axes.set_ylim(len(strips) - 0.4, -0.6)
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)


def draw_bands(figure: Figure, bands: Bands) -> str:
    """Draw the bands and the largest groups, and return the usual title."""
    present = [name for name, group in bands.groups.items() if group.input.used]
    largest = sorted(present, key=lambda name: -bands.groups[name].input.used)[:MOST_GROUPS]
    if not largest:
        draw_distribution(figure.add_subplot(), bands)
    else:
        figure.set_figheight(3.6 + 0.36 * len(largest))
        ratios = 6.5, len(largest)
        above, below = figure.subplots(2, 1, sharex=bands.prices is not None, height_ratios=ratios)
        bins = _bins(bands, [edge for name in largest for edge in bands.groups[name].edges])
        draw_distribution(above, bands, bins)
        above.set_xlabel("")
        names = sorted(largest, key=natural_order)
        draw_strips(below, [_strip(name, bands.groups[name]) for name in names], bins)
        for row, name in enumerate(names):
            if ranges := _ranges(bands.groups[name], bins):
                _draw_ranges(below, ranges, [row + 0.46] * len(ranges))
        price_axis(below, bins, subject_of(bands.reading))
        heading = say("By {column}", column=bands.reading.by)
        if left_out := len(bands.groups) - len(largest):
            heading = say(
                "By {column}: the {shown} largest, and {count} more not shown",
                column=bands.reading.by,
                shown=len(largest),
                count=amount(left_out),
            )
        below.set_title(printable(heading), size=10)
    named = {"subject": subject_of(bands.reading), "method": bands.method}
    if bands.fitted_gvf is None:
        return say_counted(
            "{subject}: {count} band by {method}",
            "{subject}: {count} bands by {method}",
            bands.k,
            **named,
        )
    return say_counted(
        "{subject}: {count} band by {method}, GVF {gvf}",
        "{subject}: {count} bands by {method}, GVF {gvf}",
        bands.k,
        gvf=fraction(bands.fitted_gvf),
        **named,
    )


def natural_order(name: str) -> list[tuple[float, str]]:
    """Give a key that sorts 2 before 10, and the blank group last."""
    pieces = re.findall(r"(\d+(?:\.\d+)?)|(\D+)", name.casefold())
    keys = [(float(number), "") if number else (math.inf, text) for number, text in pieces]
    return keys or [(math.inf, "\uffff")]


def slashed(edges: Sequence[str]) -> str:
    """List the first edges with slashes between them, and count the rest."""
    first = " / ".join(edges[:MOST_EDGES])
    if len(edges) <= MOST_EDGES:
        return first
    return say("{items} and {count} more", items=first, count=amount(len(edges) - MOST_EDGES))


def _strip(name: str, group: Bands) -> Strip:
    name = group_name(name)
    return Strip(
        name=name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…",
        edges=group.edges,
        texts=[f"{band.share:.0%}" for band in group.bands],
        remark=slashed([money(edge) for edge in group.edges]),
    )


def _bins(bands: Bands, more_edges: list[float]) -> Bins:
    ends = [price for price in bands.breaks if price is not None]
    prices = bands.prices or Prices.of(np.array(ends, dtype=float))
    count = int(np.clip(2 * math.sqrt(prices.sample_size), 20, 70))
    return Bins.over(prices, bands.scale, [*bands.edges, *more_edges], count)


def draw_distribution(axes: Axes, bands: Bands, bins: Bins | None = None) -> None:
    """Draw a histogram in the bands' colours or, without prices, the bands' shares."""
    reading, prices = bands.reading, bands.prices
    weight = reading.weight if reading.unit != "order" else None
    share_axis(axes, weight or unit_noun(reading.unit))
    if prices is None:  # a band file holds only the shares
        colours = [colour_of(band.band, bands.k) for band in bands.bands]
        shares, labels = [band.share for band in bands.bands], map(printable, bands.labels[1:])
        drawn = axes.bar(range(bands.k), shares, color=colours, tick_label=list(labels))
        axes.bar_label(drawn, [percent(share) for share in shares])
        return
    bins = bins or _bins(bands, [])
    bars = bins.bars(bands.edges)
    heights = bars.heights(prices)
    # Heights are per width of the tallest bar, so that it shows its true share.
    unit = bars.widths[heights.argmax()]
    for band in bands.bands:
        start, stop = bars.bands.searchsorted([band.band, band.band + 1])
        if start < stop and band.count:
            label = f"{printable(band.label)}  {percent(band.share)}"
            axes.stairs(
                heights[start:stop] * unit,
                bars.limits[start : stop + 1],
                fill=True,
                color=colour_of(band.band, bands.k),
                # matplotlib hides a label that starts with an underscore.
                label=re.sub("^_", " _", label) if bands.k <= MOST_LABELS else None,
            )
    price_axis(axes, bins, subject_of(reading))
    if bands.method == "kde" and bands.details["bandwidth"] > 1e-100:
        _density(axes, bands, prices, bins, unit * bins.usual_width)
    _edges(axes, bands, bins)
    if ranges := _ranges(bands, bins):
        axes.set_ylim(top=1.12 * axes.get_ylim()[1])  # the ranges stand clear of the bars
        # They take turns at two heights, because neighbours may overlap.
        places = [axes.get_ylim()[1] * (0.97 - 0.04 * (at % 2)) for at in range(len(ranges))]
        _draw_ranges(axes, ranges, places, label=say("9 in 10 resampled edges"))
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=10)


def _edges(axes: Axes, bands: Bands, bins: Bins) -> None:
    taken_until = -math.inf
    for edge in bins.inside(bands.edges):
        text = money(edge, bands.reading.currency)
        at = float(bins.places(edge))
        half_width = 0.6 * CHARACTER_WIDTH * cell_len(text)
        has_room = at - half_width > taken_until
        if has_room or bands.k <= MOST_LABELS:
            axes.axvline(edge, color=INK, linewidth=0.8, linestyle="--")
        if has_room:
            axes.text(at, 1.01, text, transform=axes.transAxes, ha="center", fontsize=10)
            taken_until = at + half_width


def _ranges(bands: Bands, bins: Bins) -> list[tuple[float, float]]:
    """Give the ranges that --firmness found, as far as the axis shows them."""
    found = bands.details["firmness"]["edges"] if "firmness" in bands.details else []
    first, last = bins.prices[[0, -1]].tolist()
    return [
        (max(low, first), min(high, last))
        for low, high in ((edge["low"], edge["high"]) for edge in found)
        if low is not None and high is not None and low <= last and high >= first
    ]


def _draw_ranges(
    axes: Axes, ranges: list[tuple[float, float]], places: list[float], label: str | None = None
) -> None:
    """Draw each range as a line with a tick at both ends. A NaN parts it from the next."""
    across = [price for ends in ranges for price in (*ends, math.nan)]
    axes.plot(across, np.repeat(places, 3), color=INK, marker="|", linewidth=1.6, label=label)


def _density(axes: Axes, bands: Bands, prices: Prices, bins: Bins, width: float) -> None:
    points = to_scale(prices.values, bands.scale)
    density = estimate(points, prices.weights, bands.details["bandwidth"])
    shares = density.heights * width
    shown = (density.grid >= bins.limits[0]) & (density.grid <= bins.limits[-1])
    axes.plot(
        from_scale(density.grid[shown], bands.scale), shares[shown], INK, label=say("density")
    )
    turns = (
        (say("peaks"), bands.details["peaks"], "^"),
        (say("valleys"), bands.details["valleys"], "v"),
    )
    for name, places, marker in turns:
        if len(at := np.array(places, dtype=float)):
            heights = np.interp(to_scale(at, bands.scale), density.grid, shares)
            axes.plot(at, heights, marker, color=INK, markerfacecolor="white", label=name)
