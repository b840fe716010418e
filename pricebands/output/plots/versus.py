"""This module draws the sides of `versus`: their distributions, and their shares by band."""

import numpy as np
from matplotlib.figure import Figure

from pricebands.core.wording import printable
from pricebands.output.overlay import overlay_of, side_colours
from pricebands.output.palette import GREY
from pricebands.output.plots.parts import MOST_LABELS, price_axis, share_axis
from pricebands.results.versus.sentences import summary_of
from pricebands.results.versus.versus import Versus


def draw_versus(figure: Figure, versus: Versus) -> str:
    """The distributions share one axis of prices, above the shares. The title is returned."""
    above, below = figure.subplots(2)
    overlay, colours = overlay_of(versus), side_colours(versus)
    places, width, bars = np.arange(len(versus.bands)), 0.8 / len(versus.sides), []
    for at, (side, colour) in enumerate(zip(versus.sides, colours, strict=True)):
        above.stairs(overlay.heights[at], overlay.limits, color=colour, lw=1.6)
        bars.append(below.bar(places - 0.4 + width * (at + 0.5), side.shares, width, color=colour))
    for edge in overlay.bins.inside(versus.edges):
        above.axvline(edge, color=GREY, lw=1, ls="--", zorder=0)
    price_axis(above, overlay.bins, "price")
    step = -(-len(places) // MOST_LABELS)
    below.set_xticks(places[::step], [printable(band.label) for band in versus.bands[::step]])
    for axes in above, below:
        share_axis(axes, versus.measure)
    figure.legend(bars, [side.name for side in versus.sides], loc="outside right center")
    return summary_of(versus).title
