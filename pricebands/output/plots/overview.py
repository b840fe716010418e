"""A report's picture shows its bands or, with groups, each group's tiers on one axis."""

import numpy as np
from matplotlib.figure import Figure

from pricebands.core.model import Prices
from pricebands.core.wording import group_name, listed, printable
from pricebands.output.binning import Bins
from pricebands.output.html.overview_chart import ends_of
from pricebands.output.plots import parts
from pricebands.output.plots.bands import LONGEST_NAME, draw_bands
from pricebands.results.report.figures import share
from pricebands.results.report.overview import MOST_LINES, edges_in_words, largest, marks_of
from pricebands.results.report.report import Report


def draw_report(figure: Figure, report: Report) -> str:
    """This draws the report, and returns the usual title."""
    groups = [group for group in largest(report) if ends_of(group)][:MOST_LINES]
    if not groups:
        return draw_bands(figure, report.fit)
    figure.set_figheight(1.8 + 0.36 * len(groups))
    ends = [end for group in groups for end in ends_of(group)]
    axes, bins = figure.add_subplot(), Bins.over(Prices.of(np.array(ends)), "log", ends, 20)
    parts.draw_strips(axes, [_strip(report, group) for group in groups], bins)
    parts.price_axis(axes, bins, report.fit.reading.subject)
    remark = f"Each tier's share of its group's {report.volume_name}"
    if len(groups) < len(report.groups):
        remark += f", for the {len(groups)} largest of {len(report.groups):,}"
    axes.set_title(remark, size=10)
    return f"{report.fit.reading.subject}: the tiers of each {report.columns.name('by')}"


def _strip(report: Report, group: Report) -> parts.Strip:
    name, marks = printable(group_name(group.group or "")), marks_of(report, group)
    shares = (share(band.cell.volume, group.all.volume) for band in group.bands if band.band)
    edges = printable(listed(edges_in_words(group), 5).replace(", ", " / "))
    return parts.Strip(
        name=name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…",
        edges=group.edges,
        texts=["" if part is None else f"{part:.0%}" for part in shares],
        remark=f"{edges} ({marks})" if marks else edges,
    )
