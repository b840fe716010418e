"""Write tables as one HTML file that loads nothing. Every value is escaped."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from pricebands.analyses.result import MoneyColumn, Table
from pricebands.core.version import __version__
from pricebands.core.wording import amount, printable, say, say_counted
from pricebands.output import style as palette
from pricebands.output.style import panels

if TYPE_CHECKING:
    from jinja2 import Environment

# More columns than this would not fit across a sheet of A4. Text and money count as two.
MOST_COLUMNS = 13


def _language() -> str:
    # Translators: the code of your language, such as zh-Hans, for a page's `lang`.
    return say("en")


def _panels(table: Table) -> list[Table]:
    widths = [
        2 if column.is_text or isinstance(column, MoneyColumn) else 1 for column in table.columns
    ]
    return panels(table, widths, MOST_COLUMNS + 1)


def _largest(table: Table, column: int) -> float:
    values = (row.cells[column] for row in table.rows)
    return float(max((value for value in values if isinstance(value, int | float)), default=0) or 1)


@cache
def templates() -> "Environment":
    """Load the templates, which escape every value that they are given."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__name__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "say": say,
        "say_counted": say_counted,
        "amount": amount,
        "language": _language,
        "palette": palette,
        "panels": _panels,
        "largest": _largest,
        "version": __version__,
    }
    environment.filters["printable"] = printable
    return environment


def to_page(tables: Sequence[Table], title: str | None) -> str:
    """Write a result's tables as a whole page."""
    return templates().get_template("page.html").render(tables=tables, title=title)


def to_fragment(tables: Sequence[Table]) -> str:
    """Write the tables for a notebook, with styles that reach no further than they do."""
    return templates().get_template("fragment.html").render(tables=tables)
