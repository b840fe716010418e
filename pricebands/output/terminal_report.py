"""A report, and any result like one, is shown in the terminal in brief."""

from collections.abc import Sequence
from typing import TextIO

from pricebands.output.terminal import Page
from pricebands.output.terminal_views import with_tables
from pricebands.results.report import overview
from pricebands.results.report.report import Report
from pricebands.results.report.summary import Summary, summary_of
from pricebands.results.report.tables import brief_tables
from pricebands.results.table import Table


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
    with_tables(page, tables).gap()
    page.say("For the whole report, add -o report.html or -o report.xlsx.", "dim")
    return page.text()
