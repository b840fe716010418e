"""The report's workbook has a sheet for each part, with Excel's own charts."""

import io
from collections.abc import Sequence
from dataclasses import replace

from pricebands.output.palette import colour_of
from pricebands.output.xlsx import Placed, Sheet, workbook
from pricebands.results.report import tables
from pricebands.results.report.figures import Line
from pricebands.results.report.report import Report
from pricebands.results.table import Row, Table

CHART_SIZE = {"width": 760, "height": 360}
CHART_ROWS = 20
MOST_SERIES = 255  # Excel's limit


def to_report_xlsx(report: Report, title: str | None) -> bytes:
    """This writes the report as the bytes of a workbook."""
    content = io.BytesIO()
    with workbook(content, title) as book:
        first = book.sheet("Findings")
        if title:
            first.say(title, bold=True, font_size=16)
        first.table(tables.findings_table(report))
        _bands(book.sheet("Bands"), report)
        for column in report.across:
            sheet, lines = book.sheet(f"By {column}"), tables.shown_lines(report, column)
            split = tables.across_table(report, column)
            _split(sheet, report, split, lines, "bar")
            sheet.table(tables.leader_table(report, column))
            _in_numbers(sheet, report, split, lines)
        if report.over_time:
            sheet, lines = book.sheet("Over time"), list(report.over_time.periods)
            _split(sheet, report, tables.time_table(report, report.over_time), lines, "column")
            _in_numbers(sheet, report, tables.time_table(report, report.over_time), lines)
        book.sheet("Price points").table(tables.price_table(report))
        book.sheet("About").table(tables.about_table(report))
    return content.getvalue()


def _bands(sheet: Sheet, report: Report) -> None:
    """The sheet has the table of bands, and a bar for each measure that is split by band."""
    table = tables.band_table(report)
    sheet.table(table)
    pairs = [(index, column) for index, column in enumerate(table.columns) if column.follows]
    shares = Table(
        "Each band's share",
        columns=[
            table.columns[0],
            *(replace(c, title=table.columns[at - 1].title) for at, c in pairs),
        ],
        rows=[Row([row.cells[0], *(row.cells[at] for at, _ in pairs)]) for row in table.rows[:-1]],
    )
    placed = sheet.table(shares)
    series = [
        {
            "name": [sheet.name, row, 0],
            "categories": [sheet.name, placed.header_row, 1, placed.header_row, len(pairs)],
            "values": [sheet.name, row, 1, row, len(pairs)],
        }
        for row in range(placed.header_row + 1, placed.header_row + 1 + len(report.bands))
    ]
    _chart(sheet, report, "bar", series)


def _split(sheet: Sheet, report: Report, table: Table, lines: Sequence[Line], kind: str) -> None:
    placed: Placed = sheet.table(table)
    rows = range(len(lines))
    series = [
        {
            "name": placed.title(at),
            "categories": placed.cells(rows, 0),
            "values": placed.cells(rows, at),
        }
        for at in range(1, len(report.bands) + 1)
    ]
    _chart(sheet, report, kind, series)


def _in_numbers(sheet: Sheet, report: Report, split: Table, lines: Sequence[Line]) -> None:
    """This writes the figures behind the shares, with a table for each measure."""
    for key, column, *_ in tables.cell_measures(report):
        titles = [*(band.label for band in report.bands), "All"]
        rows = []
        for row, line in zip(split.rows, [*lines, tables.all_line(report)], strict=True):
            cells = [line.by_band.get(band.band) for band in report.bands]
            figures = [
                None if cell is None else cell.measures[key] for cell in (*cells, line.total)
            ]
            rows.append(replace(row, cells=[row.cells[0], *figures]))
        columns = [split.columns[0], *(replace(column, title=title) for title in titles)]
        sheet.table(Table(column.title, columns=columns, rows=rows))


def _chart(
    sheet: Sheet, report: Report, kind: str, series: Sequence[dict[str, list[object]]]
) -> None:
    chart = sheet.book.native.add_chart({"type": kind, "subtype": "percent_stacked"})
    for band, ranges in list(zip(report.bands, series, strict=True))[:MOST_SERIES]:
        colours = {
            "fill": {"color": colour_of(band.band, report.fit.k)},
            "border": {"color": "white"},
        }
        chart.add_series({**ranges, **colours, "gap": 40})
    shares = {"num_format": "0%", "major_gridlines": {"visible": False}}
    if kind == "bar":
        chart.set_y_axis({"reverse": True})
        chart.set_x_axis(shares)
    else:
        chart.set_y_axis(shares)
    chart.set_title({"none": True})
    chart.set_legend({"position": "bottom"})
    chart.set_size(CHART_SIZE)
    sheet.native.insert_chart(sheet.row, 0, chart, {"object_position": 2})
    sheet.row += CHART_ROWS
