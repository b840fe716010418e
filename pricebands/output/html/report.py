"""This writes the report's page from the parts in `summary.html` and `charts.html`."""

from pricebands.output.html import charts, templates
from pricebands.output.html.overview_chart import chart_of
from pricebands.results.report import overview, tables
from pricebands.results.report.about import closing_tables
from pricebands.results.report.figures import Line
from pricebands.results.report.measures import band_measures, volume_key
from pricebands.results.report.report import Report
from pricebands.results.report.statement import statement_tables
from pricebands.results.report.summary import summary_of


def to_report_page(report: Report, title: str | None) -> str:
    """This writes the report as one page, with its charts."""
    if report.groups:
        return _grouped_page(report, title)
    template = templates().get_template("report.html")
    summary = summary_of(report).titled(title)
    return template.render(summary=summary, closing=closing_tables(report), body=body_of(report))


def _grouped_page(report: Report, title: str | None) -> str:
    """The overview comes first, and then a section for each of the largest groups."""
    return (
        templates()
        .get_template("report_groups.html")
        .render(
            summary=overview.summary_of_groups(report).titled(title),
            closing=[overview.about_groups(report)],
            overview=overview.overview_table(report),
            chart=chart_of(report),
            shown=overview.MOST_LINES,
            tables=[*overview.tier_tables(report), *statement_tables(report)],
            sections=[
                {
                    "summary": overview.summary_of_group(group),
                    "body": body_of(group),
                    "more": overview.asked_tables(group),
                }
                for group in overview.largest(report)[: report.top]
            ],
        )
    )


def body_of(report: Report) -> dict[str, object]:
    """This is what the macro `report_body` shows: all between the summary and the footer."""
    over_time, key = report.over_time, charts.key_of(report.bands, report.fit.k)
    lines = [line for line in over_time.periods if line.name is not None] if over_time else []
    return {
        "key": key,
        "distribution": charts.distribution_of(report.fit, report.words.rows.lower()),
        "shares": _shares(report, key),
        "bands": tables.band_table(report),
        "statement": statement_tables(report),
        "across": [
            table
            for column in report.across
            for table in (tables.across_table(report, column), tables.leader_table(report, column))
        ],
        "over_time": tables.time_table(report, over_time) if over_time else None,
        "periods": [_period(report, key, line) for line in lines] if len(lines) > 1 else [],
        "ticks": charts.ticks_of([str(line.name) for line in lines]),
        "prices": tables.price_table(report),
    }


def _shares(report: Report, key: charts.Key) -> list[charts.Stack]:
    """The bars show what is on offer, then what sells, and then what that earns."""
    measures = {one.key: one for one in band_measures(report)}
    keys = [f"count:{report.columns.name('product')}", volume_key(report), "amount"]
    keys += (f"sum:{name}" for name in report.all.sums)
    shown = (measures[name] for name in keys if name in measures)
    stacks = (
        charts.stack_of(one.column.title, key, [part or 0 for part in one.by_band], one.whole or 0)
        for one in shown
    )
    return [stack for stack in stacks if stack.segments]


def _period(report: Report, key: charts.Key, line: Line) -> charts.Stack:
    volumes = [line.by_band[b.band].volume if b.band in line.by_band else 0 for b in report.bands]
    stack = charts.stack_of(tables.period_name(line), key, volumes, line.total.volume)
    return stack._replace(is_part=line.is_part)
