"""These options say what a report's columns are, where it would otherwise guess."""

from dataclasses import dataclass
from typing import Annotated

from pricebands.cli.options import one_column, option
from pricebands.core.plan import Kind
from pricebands.reading import ReportRequest

_PANEL = "What the rows are"
_Names = list[str] | None


def _column(name: str, help: str) -> object:
    return option(name, help=help, metavar="COLUMN", panel=_PANEL)


@dataclass(frozen=True)
class ReportColumns:
    """Every command that reports on rows takes these."""

    kind: Annotated[
        Kind | None,
        option(
            "--kind",
            panel=_PANEL,
            help="What each row is. Default: worked out from the columns.",
        ),
    ] = None
    qty: Annotated[_Names, _column("--qty", "The units sold. Returns are negative.")] = None
    revenue: Annotated[_Names, _column("--revenue", "What was paid for each line.")] = None
    product: Annotated[_Names, _column("--product", "What tells products apart.")] = None
    order: Annotated[_Names, _column("--order", "What tells orders apart.")] = None
    date: Annotated[_Names, _column("--date", "The day of each sale or snapshot.")] = None
    status: Annotated[
        _Names,
        _column("--status", "Leave out the rows that it calls cancelled or refunded. Repeatable."),
    ] = None
    sums: Annotated[_Names, _column("--sum", "Also add this up. Repeatable.")] = None
    means: Annotated[_Names, _column("--mean", "Also average this rate or rating. Repeatable.")] = (
        None
    )
    counts: Annotated[
        _Names, _column("--count", "Also count its different values. Repeatable.")
    ] = None
    across: Annotated[
        _Names, _column("--across", "Show where each of its values lies. Repeatable.")
    ] = None
    no_guess: Annotated[
        bool,
        option("--no-guess", panel=_PANEL, help="Use only the columns that are named."),
    ] = False

    def request(self) -> ReportRequest:
        """The options are checked, and put as the reader takes them."""
        return ReportRequest(
            kind=self.kind,
            qty=one_column(self.qty, "--qty"),
            revenue=one_column(self.revenue, "--revenue"),
            product=one_column(self.product, "--product"),
            order=one_column(self.order, "--order"),
            date=one_column(self.date, "--date"),
            statuses=tuple(self.status or ()),
            sums=tuple(self.sums or ()),
            means=tuple(self.means or ()),
            counts=tuple(self.counts or ()),
            across=tuple(self.across or ()),
            guesses=not self.no_guess,
        )
