"""How a report opens and closes: its summary, its books, and how the figures were made."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import NamedTuple

from pricebands.analyses.report.measures import band_measures, decimals_of_sums
from pricebands.analyses.report.result import Report
from pricebands.analyses.report.words import understanding
from pricebands.analyses.result import Column, Facts, Row, Table, money_column, score_facts
from pricebands.core.model import ReadSettings, RowCounts
from pricebands.core.plan import Plan
from pricebands.core.revenue import Statement, Step, formula_of, why_no_revenue
from pricebands.core.roles import MONEY, Role
from pricebands.core.wording import counted, fraction, group_name, listed, quoted

# Each reason follows a number of rows, such as "12 rows".
SKIPPED = {
    "not_sold": "whose status shows no sale of goods",
    "repeated": "of orders that stand in another file too",
    "superseded": "replaced by a later row for the same product",
    "filtered": "outside the chosen conditions",
    "blank": "with an empty cell where a figure is needed",
    "unreadable": "with a figure that could not be read",
    "not_positive": "with a price of zero or less",
    "totals": "of totals",
}
_STEPS = {
    "gross": "Gross",
    "returns": "Returns and credits",
    "discount": "Discounts",
    "adjustment": "Charged above the price",
    "less": "Taken off",
    "tax": "Tax",
    "shipping": "Shipping",
    "tip": "Tips",
    "fee": "Fees",
    "refund": "Refunds",
}


def statement_tables(report: Report) -> list[Table]:
    """Give the tables that account for a report's revenue and rows, as far as they say anything."""
    plan, statement, reading = report.columns, report.statement, report.fit.reading
    return [
        *steps_tables(plan, statement, reading),
        *kept_tables(plan, statement, reading),
        *_left_out_tables(plan, statement, reading, report.input, report.all.amount),
    ]


def steps_tables(plan: Plan, statement: Statement, reading: ReadSettings) -> list[Table]:
    """Lead from the gross figure to the revenue, if anything lies between them."""
    if len(statement.steps) < 2:
        return []
    amounts = [step.amount for step in statement.steps]
    columns = [Column("", "text"), Column("From", "name")]
    columns.append(money_column("Amount", decimals_of_sums(amounts), reading))
    rows = [Row([_STEPS[one.step], _source(plan, one), one.amount]) for one in statement.steps]
    rows.append(Row(["Revenue", "", math.fsum(amounts)], stands_out=True))
    return [Table("From gross to revenue", "", columns, rows)]


def _source(plan: Plan, step: Step) -> str:
    if step.step == "returns":
        return "negative rows"
    if step.step == "gross" and step.column == plan.price and plan.name("revenue") != plan.price:
        return formula_of(plan.without(plan.of(*MONEY)))
    if step.column in plan.names("revenue", "revenue_each") and step.step != "gross":
        return f"as {quoted(step.column)} shows"
    return quoted(step.column)


def kept_tables(plan: Plan, statement: Statement, reading: ReadSettings) -> list[Table]:
    """List each status that was kept, so that a reader can see a word that should not have been."""
    if not statement.kept:
        return []
    kept = sorted(statement.kept, key=lambda line: line.column)
    columns = [Column("", "name"), Column("Rows")]
    if plan.has_revenue:
        columns.append(
            money_column("Amount", decimals_of_sums([one.amount for one in kept]), reading)
        )
    lines = [(f"{one.column}: {group_name(one.value)}", one.rows, one.amount) for one in kept]
    return [
        Table("Statuses that were kept", "", columns, [Row(one[: len(columns)]) for one in lines])
    ]


def _left_out_tables(
    plan: Plan, statement: Statement, reading: ReadSettings, taken: RowCounts, amount: float
) -> list[Table]:
    """Lead from the report's figures to the whole file's, where statuses left rows out."""
    if not statement.left_out:
        return []
    lines: list[tuple[str, int, float | None]] = [("In this report", taken.used, amount)]
    for one in statement.left_out:
        lines.append((f"{one.column}: {group_name(one.value)}", one.rows, one.amount))
    amounts = [amount for *_, amount in lines if amount is not None]
    for reason, rows in asdict(taken.skipped).items():
        if rows and reason != "not_sold":
            lines.append((f"Rows {SKIPPED[reason]}", rows, None))
    lines.append(("All rows", taken.rows, math.fsum(amounts)))
    columns = [Column("", "name"), Column("Rows")]
    if plan.has_revenue:
        columns.append(money_column("Amount", decimals_of_sums(amounts), reading))
    shown = [Row(line[: len(columns)], stands_out=line is lines[-1]) for line in lines]
    return [Table("What was left out", "", columns, shown)]


_ROLES: dict[Role, str] = {
    "price": "the price",
    "weight": "the weight",
    "qty": "the quantity",
    "revenue": "revenue",
    "status": "the status",
    "date": "the date",
    "order": "the order",
    "product": "the product",
}
# The summary and the list of columns say these already.
_SAID_ELSEWHERE = ("guessed_column", "no_revenue")


def skipped_in_words(taken: RowCounts) -> dict[str, str]:
    """Each reason that rows were skipped for is worded with their number."""
    skipped = asdict(taken.skipped)
    return {
        reason: f"{counted(skipped[reason], 'row')} {words}"
        for reason, words in SKIPPED.items()
        if skipped[reason]
    }


def left_out_sentence(report: Report) -> str | None:
    """This accounts for every row that is not in the figures."""
    taken, reasons = report.input, skipped_in_words(report.input)
    if not reasons:
        return None
    if "filtered" in reasons and report.fit.reading.where:
        reasons["filtered"] += f" ({' and '.join(report.fit.reading.where)})"
    return (
        f"The figures cover {taken.used:,} of {counted(taken.rows, 'row')}, and leave out "
        f"{_joined(list(reasons.values()))}."
    )


def _joined(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def closing_tables(report: Report) -> list[Table]:
    """A report ends with what only someone who checks it needs."""
    return [*_largest_rows(report), _about_table(report)]


def _largest_rows(report: Report) -> list[Table]:
    if not report.columns.has_revenue:
        return []
    decimals = decimals_of_sums([band.largest_row or 0 for band in report.bands])
    columns = [Column("Band", "name"), money_column("Largest row", decimals, report.fit.reading)]
    rows = [Row([band.label, band.largest_row], band=band.band) for band in report.bands]
    what = f"the most {report.words.revenue.lower()} that one row adds to a band or takes from it"
    return [Table("Largest rows", what, columns, rows, bands=report.fit.k)]


def _about_table(report: Report) -> Table:
    plan, fit = report.columns, report.fit
    named = [
        f"{quoted(name)} for {what}" for role, what in _ROLES.items() for name in plan.names(role)
    ]
    lead = [f"The rows come from {', '.join(report.files)}."] if report.files else []
    lead.append(f"The report uses {_joined(named)}.")
    if plan.guessed:
        lead.append(f"It chose {_joined([quoted(name) for name in plan.guessed])} by itself.")
    if fit.reading.where:
        lead.append(f"It keeps only the rows where {' and '.join(fit.reading.where)}.")
    lead += [notice.message for notice in report.notices if notice.code not in _SAID_ELSEWHERE]
    facts = score_facts(fit.scores)
    if fit.fitted_gvf != fit.scores.gvf:
        facts = (("GVF, with unusual prices pulled in", fraction(fit.fitted_gvf)),)
    notes = [
        *fit.details.get("notes", ()),
        "GVF says how well the bands fit the prices, from 0 to 1.",
    ]
    return Table("About these figures", lead=lead, facts=facts, notes=notes)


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
