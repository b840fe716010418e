"""Several pictures share these parts."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import (
    FuncFormatter,
    LogLocator,
    MaxNLocator,
    NullFormatter,
    PercentFormatter,
)

from pricebands.core.wording import printable, rough
from pricebands.output.binning import Bins
from pricebands.output.palette import colour_of, ink_on

MOST_LABELS = 12
# Of a character, as a share of the axis.
CHARACTER_WIDTH = 0.012


def price_axis(axes: Axes, bins: Bins, subject: str) -> None:
    """This sets the scale, ticks and title of an axis of prices."""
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
    remarks = []
    if bins.scale == "log":
        remarks.append("log scale")
    if bins.more_below or bins.more_above:
        remarks.append("far tails not shown")
    axes.set_xlabel(printable(subject) + (f" ({', '.join(remarks)})" if remarks else ""))


def share_axis(axes: Axes, of: str) -> None:
    """This marks the vertical axis in percentages."""
    axes.set_ylabel(f"share of {printable(of)}")
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


class Strip(NamedTuple):
    """A strip shows one set of bands as a line of coloured stretches."""

    name: str
    edges: Sequence[float]
    texts: Sequence[str]  # one for each band, written where it has room
    remark: str


def draw_strips(axes: Axes, strips: Sequence[Strip], bins: Bins) -> None:
    """This draws each strip on its own line, all on one axis of prices."""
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
            if stop - start > CHARACTER_WIDTH * (len(text) + 1):
                look = {"color": ink_on(colour), "size": 9, "ha": "center", "va": "center"}
                axes.text((start + stop) / 2, line, text, look, transform=across)
        axes.text(1.01, line, strip.remark, transform=across, va="center", size=9)
    axes.set_yticks(range(len(strips)), [strip.name for strip in strips])
    axes.set_ylim(len(strips) - 0.4, -0.6)
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)
