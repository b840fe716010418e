"""A summary opens a result: how the file was understood, what stands out, and the totals."""

from collections.abc import Sequence
from typing import NamedTuple

from pricebands.core.revenue import why_no_revenue
from pricebands.core.wording import counted, listed
from pricebands.results.report.about import left_out_sentence
from pricebands.results.report.measures import band_measures
from pricebands.results.report.report import Report
from pricebands.results.report.understanding import understanding
from pricebands.results.table import Facts, Table

MOST_FILES_NAMED = 3


class Summary(NamedTuple):
    """The page, the workbook and the terminal each have one way to show a summary."""

    title: str
    subtitle: str
    sentences: Sequence[str]  # how the rows were understood, and what was left out
    findings: Sequence[str]
    totals: Facts

    def titled(self, title: str | None) -> "Summary":
        """The user's own title replaces the usual one."""
        return self._replace(title=title) if title else self

    def table(self) -> Table:
        """This is the summary for writers that know only tables."""
        lead = [*self.sentences, *self.findings]
        return Table(self.title, self.subtitle, lead=lead, facts=self.totals)


def summary_of(report: Report) -> Summary:
    """This sums up a report."""
    plan, files = report.columns, listed(report.files, MOST_FILES_NAMED)
    parts = [f"{counted(report.fit.k, 'band')} of {report.fit.reading.subject}"]
    if report.over_time:
        days = dict.fromkeys((report.over_time.first_day, report.over_time.last_day))
        parts.append(" to ".join(days))
    sentences = understanding(plan), *why_no_revenue(plan), left_out_sentence(report)
    measures = (one for one in band_measures(report) if one.total is not None)
    return Summary(
        title=f"Price bands in {files}" if files else "Price bands",
        subtitle=", ".join(parts),
        sentences=list(filter(None, sentences)),
        findings=[finding.message for finding in report.findings],
        totals=tuple((one.column.title, one.column.text(one.total)) for one in measures),
    )
