"""`versus` in the terminal, on a page and in a workbook."""

import io
from itertools import pairwise
from typing import TextIO

import numpy as np

from pricebands.analyses.result import share_in_words
from pricebands.analyses.versus import words as tables
from pricebands.analyses.versus.result import Versus
from pricebands.analyses.versus.words import brief_tables, summary_of
from pricebands.core.model import Floats
from pricebands.core.wording import joined, say
from pricebands.engine.edges import band_of
from pricebands.output.binning import overlay_of, side_colours
from pricebands.output.html import charts, templates
from pricebands.output.report import CHART_ROWS, CHART_SIZE, in_brief, summary_sheet
from pricebands.output.style import colour_of
from pricebands.output.xlsx import Sheet, workbook

# The tallest step reaches this percentage of the chart.
TALLEST = 96


def versus_to_terminal(versus: Versus, stream: TextIO | None) -> str:
    """Show the comparison in brief."""
    return in_brief(summary_of(versus), brief_tables(versus), stream)


def to_versus_page(versus: Versus, title: str | None) -> str:
    """Write the comparison as one page, with its charts."""
    largest = max(part for side in versus.sides for part in side.shares)
    bars = [
        [(100 * max(part, 0) / largest, share_in_words(part)) for part in side.shares]
        for side in versus.sides
    ]
    return (
        templates()
        .get_template("versus.html")
        .render(
            summary=summary_of(versus).titled(title),
            closing=[tables.about_table(versus)],
            names=[side.name for side in versus.sides],
            key=[(band.label, colour_of(band.band, versus.k)) for band in versus.bands],
            bars=bars,
            shares=tables.share_table(versus),
            overlay=_overlay(versus),
            details=tables.detail_tables(versus),
        )
    )


def _outline(tops: Floats, ends: Floats) -> str:
    steps = (f"V{top:.2f}H{end:.2f}" for top, end in zip(tops, ends, strict=True))
    return f"M0 100{''.join(steps)}V100"


def _overlay(versus: Versus) -> dict[str, object]:
    bins, limits, heights = overlay_of(versus)
    places, tallest = bins.places(limits, 100), max(one.max() for one in heights) or 1
    outlines = [_outline(100 - TALLEST * one / tallest, places[1:]) for one in heights]
    inside = bins.inside(versus.edges)
    edges = bins.places(inside, 100).tolist()
    bands = band_of(np.array([limits[0], *inside]), versus.edges)
    remark = say(
        "The higher a line, the more of that side's {measure} are at those prices.",
        measure=say(tables.MEASURE_NAMES[versus.measure]),
    )
    names = [side.name for side in versus.sides]
    return {
        "lines": list(zip(names, side_colours(versus), outlines, strict=True)),
        "edges": edges,
        "stretches": [
            (stop - start, colour_of(band, versus.k))
            for (start, stop), band in zip(pairwise([0, *edges, 100]), bands, strict=True)
        ],
        "labels": {
            screen: charts.axis_labels(
                bins, versus.edges, versus.currency, len(versus.pooled) > 1, screen == "wide"
            )
            for screen in ("phone", "wide")
        },
        "remark": joined([remark, *charts.axis_remarks(bins, versus.bands[0].band == 0)]),
    }


def to_versus_xlsx(versus: Versus, title: str | None) -> bytes:
    """Write the comparison as the bytes of a workbook."""
    content = io.BytesIO()
    with workbook(content, title) as book:
        _share_series(summary_sheet(book, summary_of(versus).titled(title)), versus)
        figures = book.sheet(say("Figures"))
        for table in tables.detail_tables(versus):
            figures.table(table)
        book.sheet(say("About")).table(tables.about_table(versus))
    return content.getvalue()


def _share_series(sheet: Sheet, versus: Versus) -> None:
    top, table, rows = sheet.row, tables.share_table(versus), range(len(versus.bands))
    sheet.row += CHART_ROWS
    placed = sheet.table(table)
    chart = sheet.book.native.add_chart({"type": "column"})
    columns = (at for at, column in enumerate(table.columns) if column.kind == "share")
    for at, colour in zip(columns, side_colours(versus), strict=True):
        ranges = {"categories": placed.cells(rows, 0), "values": placed.cells(rows, at)}
        chart.add_series(ranges | {"name": placed.title(at), "fill": {"color": colour}, "gap": 60})
    chart.set_y_axis({"num_format": "0%", "major_gridlines": {"visible": False}})
    chart.set_title({"none": True})
    chart.set_legend({"position": "bottom"})
    chart.set_size(CHART_SIZE)
    sheet.native.insert_chart(top, 0, chart, {"object_position": 2})
