"""How a report opens and closes: its summary, its books, and how the figures were made."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import reduce
from typing import NamedTuple

from pricebands.analyses.report.measures import band_measures, decimals_of_sums
from pricebands.analyses.report.result import Report
from pricebands.analyses.report.words import understanding
from pricebands.analyses.result import Column, Facts, Row, Table, money_column, score_facts
from pricebands.core.errors import TRUSTED_ROWS
from pricebands.core.model import ReadSettings, RowCounts
from pricebands.core.plan import Plan
from pricebands.core.revenue import ByStatus, Statement, Step, formula_of, why_no_revenue
from pricebands.core.roles import MONEY, Role
from pricebands.core.wording import (
    fraction,
    group_name,
    in_units,
    listed,
    phrase,
    quoted,
    say,
    say_counted,
    shown_period,
    subject_of,
)

# Each reason takes a number of rows, such as "12 rows", or the title "Rows".
SKIPPED = {
    "not_sold": phrase("{rows} whose status shows no sale of goods"),
    "repeated": phrase("{rows} of orders that stand in another file too"),
    "superseded": phrase("{rows} replaced by a later row for the same product"),
    "filtered": phrase("{rows} outside the chosen conditions"),
    "blank": phrase("{rows} with an empty cell where a figure is needed"),
    "unreadable": phrase("{rows} with a figure that could not be read"),
    "not_positive": phrase("{rows} with a price of zero or less"),
    "totals": phrase("{rows} of totals"),
}
_STEPS = {
    "gross": phrase("Gross"),
    "returns": phrase("Returns and credits"),
    "discount": phrase("Discounts"),
    "adjustment": phrase("Charged above the price"),
    "less": phrase("Taken off"),
    "tax": phrase("Tax"),
    "shipping": phrase("Shipping"),
    "tip": phrase("Tips"),
    "fee": phrase("Fees"),
    "refund": phrase("Refunds"),
}
_ROLES: dict[Role, str] = {
    "price": phrase("{column} for the price"),
    "weight": phrase("{column} for the weight"),
    "qty": phrase("{column} for the quantity"),
    "revenue": phrase("{column} for revenue"),
    "status": phrase("{column} for the status"),
    "date": phrase("{column} for the date"),
    "order": phrase("{column} for the order"),
    "product": phrase("{column} for the product"),
}
# The summary and the list of columns say these already.
_SAID_ELSEWHERE = ("guessed_column", "no_revenue")
MOST_FILES_NAMED = 3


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
    amounts = [step.amount for step in statement.steps]
    decimals = decimals_of_sums(amounts) if amounts else 0
    # Totals that were rounded line by line leave a step that would be shown as 0.
    steps = [one for one in statement.steps if one.step == "gross" or round(one.amount, decimals)]
    if len(steps) < 2:
        return []
    columns = [Column("", "text"), Column(say("Taken from"), "name")]
    columns.append(money_column(say("Amount"), decimals, reading))
    rows = [Row([say(_STEPS[one.step]), _source(plan, one), one.amount]) for one in steps]
    rows.append(Row([say("Revenue"), "", math.fsum(amounts)], stands_out=True))
    return [Table(say("From gross to revenue"), "", columns, rows)]


def _source(plan: Plan, step: Step) -> str:
    if step.step == "returns":
        return say("negative rows")
    if step.step == "gross" and step.column == plan.price and plan.name("revenue") != plan.price:
        return formula_of(plan.without(plan.of(*MONEY)))
    if step.column in plan.names("revenue", "revenue_each") and step.step != "gross":
        return say("as {column} shows", column=quoted(step.column))
    return quoted(step.column)


def _status(line: ByStatus) -> str:
    value = say("nothing paid") if line.value == "nothing paid" else group_name(line.value)
    return say("{column}: {value}", column=line.column, value=value)


def kept_tables(plan: Plan, statement: Statement, reading: ReadSettings) -> list[Table]:
    """List each status that was kept, so that a reader can see a word that should not have been."""
    if not statement.kept:
        return []
    kept = sorted(statement.kept, key=lambda line: line.column)
    columns = [Column("", "name"), Column(say("Rows"))]
    if plan.has_revenue:
        columns.append(
            money_column(say("Amount"), decimals_of_sums([one.amount for one in kept]), reading)
        )
    lines = [(_status(one), one.rows, one.amount) for one in kept]
    return [
        Table(
            say("Statuses that were kept"), "", columns, [Row(one[: len(columns)]) for one in lines]
        )
    ]


def _left_out_tables(
    plan: Plan, statement: Statement, reading: ReadSettings, taken: RowCounts, amount: float
) -> list[Table]:
    """Lead from the report's figures to the whole file's, where statuses left rows out."""
    if not statement.left_out:
        return []
    lines: list[tuple[str, int, float | None]] = [(say("In this report"), taken.used, amount)]
    for one in statement.left_out:
        lines.append((_status(one), one.rows, one.amount))
    amounts = [amount for *_, amount in lines if amount is not None]
    for reason, rows in asdict(taken.skipped).items():
        if rows and reason != "not_sold":
            lines.append((say(SKIPPED[reason], rows=say("Rows")), rows, None))
    lines.append((say("All rows"), taken.rows, math.fsum(amounts)))
    columns = [Column("", "name"), Column(say("Rows"))]
    if plan.has_revenue:
        columns.append(money_column(say("Amount"), decimals_of_sums(amounts), reading))
    shown = [Row(line[: len(columns)], stands_out=line is lines[-1]) for line in lines]
    return [Table(say("What was left out"), "", columns, shown)]


def skipped_in_words(taken: RowCounts) -> dict[str, str]:
    """Word each reason that rows were skipped for, with their number."""
    skipped = asdict(taken.skipped)
    return {
        reason: say(words, rows=in_units(skipped[reason], "row"))
        for reason, words in SKIPPED.items()
        if skipped[reason]
    }


def _left_out_sentence(report: Report) -> str | None:
    """Account for every row that is not in the figures."""
    taken, reasons = report.input, skipped_in_words(report.input)
    if not reasons:
        return None
    if "filtered" in reasons and report.fit.reading.where:
        where = _all_of(report.fit.reading.where)
        reasons["filtered"] = say(
            "{rows} ({conditions})", rows=reasons["filtered"], conditions=where
        )
    return say(
        "The figures cover {used} of {rows}, and leave out {reasons}.",
        used=f"{taken.used:,}",
        rows=in_units(taken.rows, "row"),
        reasons=_joined(list(reasons.values())),
    )


def _all_of(parts: Sequence[str]) -> str:
    return reduce(lambda first, last: say("{first} and {last}", first=first, last=last), parts)


def _joined(parts: Sequence[str]) -> str:
    return _all_of([listed(parts[:-1], len(parts)), parts[-1]]) if len(parts) > 1 else parts[0]


def closing_tables(report: Report) -> list[Table]:
    """Give the tables that end a report, for someone who checks it."""
    return [_about_table(report)]


def _about_table(report: Report) -> Table:
    plan, fit = report.columns, report.fit
    named = [
        say(what, column=quoted(name)) for role, what in _ROLES.items() for name in plan.names(role)
    ]
    files = listed(report.files, len(report.files))
    lead = [say("The rows come from {files}.", files=files)] if files else []
    lead.append(say("The report uses {columns}.", columns=_joined(named)))
    if guessed := [quoted(name) for name in plan.guessed]:
        lead.append(say("It chose {columns} by itself.", columns=_joined(guessed)))
    if where := fit.reading.where:
        lead.append(say("It keeps only the rows where {conditions}.", conditions=_all_of(where)))
    lead += [notice.message for notice in report.notices if notice.code not in _SAID_ELSEWHERE]
    facts = score_facts(fit.scores)
    if fit.fitted_gvf != fit.scores.gvf:
        facts = ((say("GVF, with unusual prices pulled in"), fraction(fit.fitted_gvf)),)
    notes = [
        *fit.details.get("notes", ()),
        say("GVF says how well the bands fit the prices, from 0 to 1."),
    ]
    return Table(say("About these figures"), lead=lead, facts=facts, notes=notes)


class Summary(NamedTuple):
    """The page, the workbook and the terminal each have one way to show a summary."""

    title: str
    subtitle: str
    sentences: Sequence[str]  # how the rows were understood, and what was left out
    findings: Sequence[str]
    totals: Facts
    headline: Sequence[str] = ()  # it stands before the findings

    def titled(self, title: str | None) -> "Summary":
        """The user's own title replaces the usual one."""
        return self._replace(title=title) if title else self

    def table(self) -> Table:
        """Give the summary as a table, for writers that know only tables."""
        lead = [*self.headline, *self.findings, *self.sentences]
        return Table(self.title, self.subtitle, lead=lead, facts=self.totals)


def summary_of(report: Report) -> Summary:
    """Sum up a report."""
    subject = subject_of(report.fit.reading)
    bands = say_counted(
        "{count} band of {subject}", "{count} bands of {subject}", report.fit.k, subject=subject
    )
    measures = (one for one in band_measures(report) if one.total is not None)
    return Summary(
        title=_title(report),
        subtitle=_dated(bands, report),
        sentences=_how_read(report),
        findings=[finding.message for finding in report.findings],
        totals=tuple((one.column.title, one.column.text(one.total)) for one in measures),
    )


def _title(report: Report) -> str:
    files = listed(report.files, MOST_FILES_NAMED)
    return say("Price bands in {files}", files=files) if files else say("Price bands")


def _dated(bands: str, report: Report) -> str:
    if not report.over_time:
        return bands
    first, last = map(shown_period, (report.over_time.first_day, report.over_time.last_day))
    if first == last:
        return say("{bands}, {day}", bands=bands, day=first)
    return say("{bands}, {first} to {last}", bands=bands, first=first, last=last)


def _how_read(report: Report) -> list[str]:
    plan = report.columns
    return [*filter(None, (understanding(plan), *why_no_revenue(plan), _left_out_sentence(report)))]


def summary_of_groups(report: Report) -> Summary:
    """Sum up a report with groups. The overall bands are not shown, nor are their findings."""
    subtitle = say_counted(
        "Bands of {subject} for each {column}, {count} group",
        "Bands of {subject} for each {column}, {count} groups",
        len(report.groups),
        subject=subject_of(report.fit.reading),
        column=report.by,
    )
    if not report.currencies_differ:
        return summary_of(report)._replace(subtitle=_dated(subtitle, report), findings=[])
    apart = say("The groups are in different currencies, so no amounts are added up over them.")
    totals = ((report.words.rows, f"{report.all.rows:,}"),)
    return Summary(_title(report), subtitle, [*_how_read(report), apart], [], totals)


def summary_of_group(group: Report) -> Summary:
    """Sum up one group, without repeating how the rows were understood."""
    sentences = [] if group.fit.prices else [say("No price in this group is above zero.")]
    title = say("{column}: {value}", column=group.by, value=group_name(group.group or ""))
    return summary_of(group)._replace(title=title, sentences=sentences)


def notes_on_groups(report: Report) -> Iterator[str]:
    """Explain the marks in the overview of the groups."""
    groups = report.groups.values()
    if any(group.thin for group in groups):
        yield say(
            "A thin tier has under {count} rows, so its figures say little.", count=TRUSTED_ROWS
        )
    if report.tier_names and any(not group.fit.names for group in groups):
        yield say("A group with no names has too few different prices to fill them.")
    if len(groups) > report.top:
        yield say("A section follows for each group in the top {count}.", count=f"{report.top:,}")


def about_groups(report: Report) -> Table:
    """Say how the groups' figures were made, without the scores of the overall bands."""
    about = _about_table(replace(next(iter(report.groups.values())), notices=report.notices))
    tested = say(
        "Each value of {column} has its own bands. A finding must be beyond chance among all "
        "{groups}.",
        column=quoted(report.by),
        groups=say_counted("{count} group", "{count} groups", len(report.groups)),
    )
    return replace(about, lead=[*about.lead, tested], facts=(), notes=())
