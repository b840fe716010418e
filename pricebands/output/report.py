"""A report in the terminal, on a page and in a workbook."""

import io
from collections.abc import Sequence
from dataclasses import replace
from typing import TextIO, TypeAlias

from pricebands.analyses.report import overview, tables
from pricebands.analyses.report.measures import band_measures, volume_key
from pricebands.analyses.report.result import Line, Report
from pricebands.analyses.report.summary import (
    Summary,
    about_groups,
    closing_tables,
    statement_tables,
    summary_of,
    summary_of_group,
    summary_of_groups,
)
from pricebands.analyses.report.tables import brief_tables
from pricebands.analyses.result import Column, Row, Table
from pricebands.core.wording import group_name, say, shown_period
from pricebands.output.html import charts, templates
from pricebands.output.html.charts import chart_of
from pricebands.output.style import colour_of
from pricebands.output.terminal import Page, with_tables
from pricebands.output.xlsx import Book, Placed, Sheet, workbook

CHART_SIZE = {"width": 760, "height": 360}
CHART_ROWS = 20
MOST_SERIES = 255  # Excel's limit
# A series has the ranges of its name, its categories and its values.
Series: TypeAlias = dict[str, list[object]]


def report_to_terminal(report: Report, stream: TextIO | None) -> str:
    """Show a report in brief."""
    if report.groups:
        return in_brief(summary_of_groups(report), overview.brief_tables(report), stream)
    return in_brief(summary_of(report), brief_tables(report), stream)


def in_brief(summary: Summary, tables: Sequence[Table], stream: TextIO | None) -> str:
    """Show a summary and the main tables, and say where the rest is."""
    page = Page(stream)
    page.heading(summary.title, summary.subtitle)
    for sentence in summary.headline:
        page.paragraph(sentence)
    page.gap()
    for finding in summary.findings:
        page.bullet(finding)
    page.gap()
    for sentence in summary.sentences:
        page.paragraph(sentence)
    with_tables(page, tables).gap()
    page.paragraph(say("For the whole report, add -o report.html or -o report.xlsx."), "dim")
    return page.text()


def to_report_page(report: Report, title: str | None) -> str:
    """Write the report as one page, with its charts."""
    if report.groups:
        return _grouped_page(report, title)
    template = templates().get_template("report.html")
    summary = summary_of(report).titled(title)
    return template.render(summary=summary, closing=closing_tables(report), body=_body_of(report))


def _grouped_page(report: Report, title: str | None) -> str:
    """Write the overview, and then a section for each of the largest groups."""
    return (
        templates()
        .get_template("report_groups.html")
        .render(
            summary=summary_of_groups(report).titled(title),
            closing=[about_groups(report)],
            overview=overview.overview_table(report),
            chart=chart_of(report),
            shown=overview.MOST_LINES,
            tables=[*overview.tier_tables(report), *statement_tables(report)],
            sections=[
                {
                    "summary": summary_of_group(group),
                    "body": _body_of(group),
                    "more": overview.asked_tables(group),
                }
                for group in overview.largest(report)[: report.top]
            ],
        )
    )


def _body_of(report: Report) -> dict[str, object]:
    """Gather what the macro `report_body` shows: all between the summary and the footer."""
    over_time, key = report.over_time, charts.key_of(report.bands, report.fit.k)
    lines = [line for line in over_time.periods if line.name is not None] if over_time else []
    return {
        "key": key,
        "distribution": charts.distribution_of(report.fit, report.words.rows_in_text),
        "shares": _shares(report, key),
        "bands": tables.band_table(report),
        "best_sellers": tables.best_seller_tables(report),
        "statement": statement_tables(report),
        "across": [
            table
            for column in report.across
            for table in (
                tables.across_table(report, column),
                *tables.leader_tables(report, column),
            )
        ],
        "over_time": tables.time_table(report, over_time) if over_time else None,
        "periods": [_period(report, key, line) for line in lines] if len(lines) > 1 else [],
        "ticks": charts.ticks_of([shown_period(str(line.name)) for line in lines]),
        "prices": tables.price_table(report),
    }


def _shares(report: Report, key: charts.Key) -> list[charts.Stack]:
    """Stack what is on offer, then what sells, and then what that earns."""
    measures = {one.key: one for one in band_measures(report)}
    keys = [f"count:{report.columns.name('product')}", volume_key(report), "amount"]
    keys += (f"sum:{name}" for name in report.all.sums)
    shown = (measures[name] for name in keys if name in measures and measures[name].adds_up)
    stacks = (
        charts.stack_of(one.column.title, key, [part or 0 for part in one.by_band], one.whole or 0)
        for one in shown
    )
    return [stack for stack in stacks if stack.segments]


def _period(report: Report, key: charts.Key, line: Line) -> charts.Stack:
    volumes = [line.by_band[b.band].volume if b.band in line.by_band else 0 for b in report.bands]
    stack = charts.stack_of(tables.period_name(line), key, volumes, line.total.volume)
    return stack._replace(is_part=line.is_part)


def to_report_xlsx(report: Report, title: str | None) -> bytes:
    """Write the report as the bytes of a workbook."""
    if report.groups:
        return _grouped_xlsx(report, title)
    content = io.BytesIO()
    with workbook(content, title) as book:
        first = summary_sheet(book, summary_of(report).titled(title))
        shares = book.sheet(say("Bands"))
        shares.table(tables.band_table(report))
        _stacked_chart(first, _colours(report), "bar", _share_series(shares, report))
        first.table(tables.band_table(report, is_brief=True))
        for table in *tables.best_seller_tables(report), *statement_tables(report):
            first.table(table)
        for column in report.across:
            sheet, lines = (
                book.sheet(say("By {column}", column=column)),
                tables.shown_lines(report, column),
            )
            split = tables.across_table(report, column)
            _split(sheet, report, split, lines, "bar")
            for table in tables.leader_tables(report, column):
                sheet.table(table)
            _in_numbers(sheet, report, split, lines)
        if report.over_time:
            sheet, lines = book.sheet(say("Over time")), list(report.over_time.periods)
            _split(sheet, report, tables.time_table(report, report.over_time), lines, "column")
            _in_numbers(sheet, report, tables.time_table(report, report.over_time), lines)
        book.sheet(say("Price points")).table(tables.price_table(report))
        about = book.sheet(say("About"))
        for table in closing_tables(report):
            about.table(table)
    return content.getvalue()


def _grouped_xlsx(report: Report, title: str | None) -> bytes:
    """Write every group's line and tiers, and a sheet for each of the largest."""
    content = io.BytesIO()
    with workbook(content, title) as book:
        first = summary_sheet(book, summary_of_groups(report).titled(title))
        for table in *overview.tier_tables(report), overview.overview_table(report):
            first.table(table)
        for table in statement_tables(report):
            first.table(table)
        tiers = book.sheet(say("All tiers"))
        tiers.native.freeze_panes(tiers.table(overview.every_tier_table(report)).header_row + 1, 1)
        for group in overview.largest(report)[: report.top]:
            sheet = book.sheet(group_name(group.group or ""))
            _open_with(sheet, summary_of_group(group))
            sheet.table(tables.band_table(group))
            _stacked_chart(sheet, _colours(group), "bar", _share_series(sheet, group))
            sellers = tables.best_seller_tables(group)
            for table in *sellers, *statement_tables(group), *tables.split_tables(group):
                sheet.table(table)
        book.sheet(say("About")).table(about_groups(report))
    return content.getvalue()


def summary_sheet(book: Book, summary: Summary) -> Sheet:
    """Start a workbook's first sheet. Its chart and main table go under what is written."""
    return _open_with(book.sheet(say("Summary")), summary)


def _open_with(sheet: Sheet, summary: Summary) -> Sheet:
    sheet.line(summary.title, bold=True, font_size=16)
    sheet.line(summary.subtitle, font_color="#5b6673")
    sheet.row += 1
    for sentence in *summary.headline, *(f"• {finding}" for finding in summary.findings):
        sheet.paragraph(sentence, bold=True)
    sheet.row += bool(summary.findings)
    for sentence in summary.sentences:
        sheet.paragraph(sentence)
    sheet.row += 1
    return sheet


def _colours(report: Report) -> list[str]:
    return [colour_of(band.band, report.fit.k) for band in report.bands]


def _share_series(sheet: Sheet, report: Report) -> list[Series]:
    """Write each band's share of what adds up to 100%, and return the ranges to chart."""
    shown = [one for one in band_measures(report) if one.adds_up]
    cells = zip(report.bands, *(one.shares for one in shown), strict=True)
    shares = Table(
        say("Each band's share"),
        columns=[
            Column(say("Band"), "name"),
            *(Column(one.column.title, "share") for one in shown),
        ],
        rows=[Row([band.label, *parts]) for band, *parts in cells],
    )
    placed = sheet.table(shares)
    return [
        {
            "name": [sheet.name, row, 0],
            "categories": [sheet.name, placed.header_row, 1, placed.header_row, len(shown)],
            "values": [sheet.name, row, 1, row, len(shown)],
        }
        for row in range(placed.header_row + 1, placed.header_row + 1 + len(report.bands))
    ]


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
    _stacked_chart(sheet, _colours(report), kind, series)


def _in_numbers(sheet: Sheet, report: Report, split: Table, lines: Sequence[Line]) -> None:
    """Write the figures behind the shares, with a table for each measure."""
    for measure in band_measures(report):
        column, of = measure.column, measure.of
        if of is None or not measure.is_shown_by_band:
            continue
        titles = [*(band.label for band in report.bands), say("All")]
        rows = []
        for row, line in zip(split.rows, [*lines, tables.all_line(report)], strict=True):
            cells = [line.by_band.get(band.band) for band in report.bands]
            figures = [None if cell is None else of(cell) for cell in (*cells, line.total)]
            rows.append(replace(row, cells=[row.cells[0], *figures]))
        columns = [split.columns[0], *(replace(column, title=title) for title in titles)]
        sheet.table(Table(column.title, columns=columns, rows=rows))


def _stacked_chart(
    sheet: Sheet, colours: Sequence[str], kind: str, series: Sequence[Series]
) -> None:
    """Add a chart of bars or columns that are each split into shares, by colour."""
    chart = sheet.book.native.add_chart({"type": kind, "subtype": "percent_stacked"})
    for colour, ranges in list(zip(colours, series, strict=True))[:MOST_SERIES]:
        look = {"fill": {"color": colour}, "border": {"color": "white"}, "gap": 40}
        chart.add_series(ranges | look)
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
