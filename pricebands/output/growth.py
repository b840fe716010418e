"""`growth` in the terminal, on a page and in a workbook."""

import io
from typing import TextIO

from pricebands.analyses.growth import words as tables
from pricebands.analyses.growth.result import Growth
from pricebands.analyses.growth.words import (
    Waterfall,
    about_table,
    detail_tables,
    step_table,
    summary_of,
    waterfall_of,
)
from pricebands.analyses.result import Column, Row, Table
from pricebands.core.wording import say
from pricebands.output.html import templates
from pricebands.output.report import CHART_ROWS, CHART_SIZE, in_brief, summary_sheet
from pricebands.output.xlsx import Placed, Sheet, workbook

# Blue and orange are told apart with any kind of colour blindness.
COLOURS = {"total": "#5b6673", "gain": "#2f74b0", "loss": "#e08a1e"}


def growth_to_terminal(growth: Growth, stream: TextIO | None) -> str:
    """Show growth in brief, with the waterfall as a table."""
    return in_brief(summary_of(growth), [step_table(growth), *detail_tables(growth)], stream)


def to_growth_page(growth: Growth, title: str | None) -> str:
    """Write one page, with the waterfall and the tables."""
    waterfall = waterfall_of(growth)

    def place(level: float) -> float:
        return round(100 * max(level - waterfall.low, 0) / (waterfall.high - waterfall.low), 2)

    template = templates().get_template("growth.html")
    return template.render(
        summary=summary_of(growth).titled(title),
        waterfall=waterfall,
        place=place,
        colours=COLOURS,
        tables=detail_tables(growth),
        closing=[about_table(growth)],
    )


def to_growth_xlsx(growth: Growth, title: str | None) -> bytes:
    """Write the bytes of the workbook."""
    content, waterfall = io.BytesIO(), waterfall_of(growth)
    with workbook(content, title) as book:
        first = summary_sheet(book, summary_of(growth).titled(title))
        bands = book.sheet(say("Bands"))
        bands.table(tables.band_table(growth))
        for table in tables.effect_table(growth), *tables.unit_tables(growth):
            bands.table(table)
        if growth.movers:
            book.sheet(say("Products")).table(tables.mover_table(growth))
        book.sheet(say("About")).table(tables.about_table(growth))
        _chart(first, waterfall, book.sheet(say("Chart data")).table(_bars(waterfall)))
        first.table(tables.step_table(growth))
    return content.getvalue()


def _bars(waterfall: Waterfall) -> Table:
    """Tabulate each bar on an unseen one. Excel stacks the parts above and below zero apart."""
    rows = []
    for step in waterfall.steps:
        low, high = sorted((step.start, step.end))
        above, below = max(high, 0) - max(low, 0), min(low, 0) - min(high, 0)
        rows.append(Row([f"{step.name}: {step.text}", max(low, 0) + min(high, 0), above, below]))
    columns = [
        Column(say("Step"), "name"),
        *map(Column, (say("Unseen"), say("Above zero"), say("Below zero"))),
    ]
    return Table(say("The bars of the waterfall"), "", columns, rows)


def _chart(sheet: Sheet, waterfall: Waterfall, bars: Placed) -> None:
    chart = sheet.book.native.add_chart({"type": "column", "subtype": "stacked"})
    rows = range(len(waterfall.steps))
    seen: dict[str, object] = {
        "points": [{"fill": {"color": COLOURS[step.kind]}} for step in waterfall.steps]
    }
    unseen: dict[str, object] = {"fill": {"none": True}, "border": {"none": True}}
    for column, look in enumerate((unseen, seen, seen), 1):
        ranges = {"categories": bars.cells(rows, 0), "values": bars.cells(rows, column)}
        chart.add_series({"name": bars.title(column), "gap": 40, **ranges, **look})
    lines = {"visible": True, "line": {"color": "#e6e9ed"}}
    start = {"min": waterfall.low} if waterfall.remark else {}
    chart.set_y_axis({"major_gridlines": lines, "num_format": "#,##0", **start})
    chart.set_x_axis({"label_position": "low"})
    chart.set_title({"none": True})
    chart.set_legend({"none": True})
    chart.set_size(CHART_SIZE)
    sheet.native.insert_chart(sheet.row, 0, chart, {"object_position": 2})
    sheet.row += CHART_ROWS - 1
    sheet.line(waterfall.remark, font_color="#5b6673")
    sheet.row += 1
