"""Each type of result is shown in the terminal by one of these functions."""

from collections.abc import Sequence
from typing import TextIO

from pricebands.output.terminal import Page
from pricebands.output.terminal_histogram import histogram
from pricebands.results.bands import Bands
from pricebands.results.report import overview
from pricebands.results.report.report import Report
from pricebands.results.report.summary import Summary, summary_of
from pricebands.results.report.tables import brief_tables
from pricebands.results.result import Result
from pricebands.results.table import Table


def to_terminal(result: Result, stream: TextIO | None) -> str:
    """This shows all of a result's tables."""
    return _with_tables(Page(stream), result.tables()).text()


def bands_to_terminal(bands: Bands, stream: TextIO | None) -> str:
    """Bands without groups also get a histogram."""
    page = _with_tables(Page(stream), bands.tables())
    if not bands.groups and bands.prices and len(bands.prices) > 1:
        histogram(page, bands, bands.prices)
    return page.text()


def report_to_terminal(report: Report, stream: TextIO | None) -> str:
    """A report is shown in brief."""
    if report.groups:
        return in_brief(overview.summary_of_groups(report), overview.brief_tables(report), stream)
    return in_brief(summary_of(report), brief_tables(report), stream)


def in_brief(summary: Summary, tables: Sequence[Table], stream: TextIO | None) -> str:
    """This shows a summary and the main tables, and says where the rest is."""
    page = Page(stream)
    page.heading(summary.title, summary.subtitle)
    for sentence in summary.sentences:
        page.say(sentence)
    page.gap()
    for finding in summary.findings:
        page.bullet(finding)
    _with_tables(page, tables).gap()
    page.say("For the whole report, add -o report.html or -o report.xlsx.", "dim")
    return page.text()


def _with_tables(page: Page, tables: Sequence[Table]) -> Page:
    for table in tables:
        page.table(table)
    return page
