"""Write tables as one HTML file that loads nothing. Every value is escaped."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from rich.cells import cell_len

from pricebands.analyses.result import Table
from pricebands.core.version import __version__
from pricebands.core.wording import amount, joined, printable, say, say_counted
from pricebands.output import style as palette
from pricebands.output.style import panels

if TYPE_CHECKING:
    from jinja2 import Environment

# So many bold digits of a wide font fit across a sheet of A4.
SHEET_WIDTH = 85
# These are in digits too: the space between columns, a swatch, and a bar beside its figure.
PADDING, SWATCH, METER = 1, 2, 15
# A name of more characters than this wraps, in a column that is about so wide.
WORDY = 22
# A column's title of at most so many characters stays on one line.
SHORT_TITLE = 11


def _language() -> str:
    # Translators: the code of your language, such as zh-Hans, for a page's `lang`.
    return say("en")


def _width(table: Table, at: int) -> int:
    """Estimate the least room that a column needs with its words whole, in digits."""
    column = table.columns[at]
    texts = [column.text(row.cells[at]) for row in table.rows]
    # A comma or a point is half as wide as a digit.
    widths = (cell_len(text) - (text.count(",") + text.count(".")) // 2 for text in texts)
    cells = max(widths, default=0)
    words = [column.title] if len(column.title) <= SHORT_TITLE else column.title.split()
    title = max(map(cell_len, words), default=0)
    least = max(min(cells, WORDY) if column.is_text else cells, min(title, WORDY))
    return least + PADDING + SWATCH * (at == 0) + METER * (column.drawn == "bars")


def _panels(table: Table) -> list[Table]:
    return panels(table, [_width(table, at) for at in range(len(table.columns))], SHEET_WIDTH)


def _largest(table: Table, column: int) -> float:
    values = (row.cells[column] for row in table.rows)
    return float(max((value for value in values if isinstance(value, int | float)), default=0) or 1)


def _with_whole_dates(text: str) -> str:
    """Escape a text, and keep a browser from breaking a date at one of its hyphens."""
    from markupsafe import Markup, escape

    whole = r'<span style="white-space: nowrap">\g<0></span>'
    return Markup(re.sub(r"\d{4}-\d\d(-\d\d)?", whole, str(escape(printable(text)))))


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
        "width_of": _width,
        "short_title": SHORT_TITLE,
        "wordy": WORDY,
        "largest": _largest,
        "version": __version__,
    }
    environment.filters |= {
        "joined": joined,
        "printable": printable,
        "whole_dates": _with_whole_dates,
    }
    return environment


def to_page(tables: Sequence[Table], title: str | None) -> str:
    """Write a result's tables as a whole page."""
    return templates().get_template("page.html").render(tables=tables, title=title)


def to_fragment(tables: Sequence[Table]) -> str:
    """Write the tables for a notebook, with styles that reach no further than they do."""
    return templates().get_template("fragment.html").render(tables=tables)
