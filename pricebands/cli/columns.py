"""The options that say what the rows are, which `auto` and the reports share."""

from dataclasses import dataclass
from typing import Annotated

from pricebands.cli.options import one_column, option
from pricebands.core.model import TiersOf
from pricebands.core.plan import Kind, ToldPrice
from pricebands.reading import ReportRequest

_PANEL = "What the rows are"
_Names = list[str] | None


def _column(name: str, help: str) -> object:
    return option(name, help=help, metavar="COLUMN", panel=_PANEL)


@dataclass(frozen=True)
class ReportColumns:
    """Every command that reports on rows takes these."""

    layout: Annotated[
        str | None,
        option(
            "--layout",
            panel=_PANEL,
            metavar="FILE|NAME",
            help="Read the rows as this layout says, and guess nothing. `inspect -o shop.toml` "
            "writes one.",
        ),
    ] = None
    kind: Annotated[
        Kind | None,
        option(
            "--kind", panel=_PANEL, help="Say what each row is. By default the columns show it."
        ),
    ] = None
    qty: Annotated[
        _Names, _column("--qty", "This column holds the units sold. Returns are negative.")
    ] = None
    revenue: Annotated[
        _Names, _column("--revenue", "This column holds what was paid for each line.")
    ] = None
    less: Annotated[
        _Names, _column("--less", "Take these amounts or rates off revenue. You can repeat it.")
    ] = None
    per_order: Annotated[
        _Names,
        _column(
            "--per-order", "This belongs to the whole order, and counts once. You can repeat it."
        ),
    ] = None
    price_is: Annotated[
        ToldPrice | None, option("--price-is", panel=_PANEL, help="Say what the price is for.")
    ] = None
    role: Annotated[
        _Names,
        option(
            "--role",
            panel=_PANEL,
            metavar="ROLE=COLUMN",
            help="Give a column a role of a layout file, such as refund. You can repeat it.",
        ),
    ] = None
    product: Annotated[_Names, _column("--product", "This column tells products apart.")] = None
    order: Annotated[_Names, _column("--order", "This column tells orders apart.")] = None
    date: Annotated[
        _Names,
        _column("--date", "This column holds the day of each sale, or of a saved catalogue."),
    ] = None
    status: Annotated[
        _Names,
        _column(
            "--status",
            "Leave out the rows that this column calls cancelled or refunded. You can repeat it.",
        ),
    ] = None
    no_sale: Annotated[
        _Names,
        option(
            "--no-sale",
            panel=_PANEL,
            metavar="COLUMN=VALUE",
            help="Leave out the rows with this status too. You can repeat it.",
        ),
    ] = None
    sum: Annotated[_Names, _column("--sum", "Also add up this column. You can repeat it.")] = None
    mean: Annotated[
        _Names, _column("--mean", "Also average this rate or rating. You can repeat it.")
    ] = None
    count: Annotated[
        _Names, _column("--count", "Also count this column's different values. You can repeat it.")
    ] = None
    across: Annotated[
        _Names,
        _column(
            "--across",
            "Show how each value of this column is spread over the bands. You can repeat it.",
        ),
    ] = None
    tiers_of: Annotated[
        TiersOf | None,
        option(
            "--tiers-of",
            panel=_PANEL,
            help="Place the edges on every row, or on each product's usual price. The default is "
            "products, in sales of 20 or more.",
        ),
    ] = None
    no_guess: Annotated[
        bool,
        option("--no-guess", panel=_PANEL, help="Use no column but the price unless you name it."),
    ] = False
    reconcile: Annotated[
        bool,
        option(
            "--reconcile",
            panel=_PANEL,
            help="With --no-guess, still apply the rules for returns, blank totals and orders that "
            "two files repeat.",
        ),
    ] = False

    @property
    def reads_dates(self) -> bool:
        """Whether a column of dates is named, or may be found."""
        return bool(self.date or self.layout) or not self.no_guess

    def request(self) -> ReportRequest:
        """Check the options, and put them as the reader takes them."""
        for name in "qty", "revenue", "product", "order", "date":
            one_column(getattr(self, name), f"--{name}")
        return ReportRequest.of(vars(self))
