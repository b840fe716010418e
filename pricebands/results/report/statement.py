"""The books in view: the way from the gross figure to the revenue, and the rows of each status."""

import math
from dataclasses import asdict

from pricebands.core.model import ReadSettings, RowCounts
from pricebands.core.plan import Plan
from pricebands.core.revenue import Statement, Step, formula_of
from pricebands.core.roles import MONEY
from pricebands.core.wording import group_name, quoted
from pricebands.results.report.measures import decimals_of_sums
from pricebands.results.report.money import money_column
from pricebands.results.report.report import Report
from pricebands.results.table import Column, Row, Table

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
