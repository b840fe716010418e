"""These parts of a report say what was left out, and how the figures were made."""

from collections.abc import Sequence
from dataclasses import asdict

from pricebands.core.model import RowCounts
from pricebands.core.roles import Role
from pricebands.core.wording import counted, fraction, quoted
from pricebands.results.report.measures import decimals_of_sums
from pricebands.results.report.money import money_column
from pricebands.results.report.report import Report
from pricebands.results.report.statement import SKIPPED
from pricebands.results.table import Column, Row, Table, score_facts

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
