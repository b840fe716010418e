"""A spreadsheet can open this CSV without running any of it."""

import csv
import io
from collections.abc import Sequence

from pricebands.core.document import plain
from pricebands.core.model import Json


def defused(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from reading text as a formula."""
    return f"'{text}" if text.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r")) else text


def csv_line(cells: Sequence[object], delimiter: str = ",") -> str:
    """The cells become one line of CSV, with no line end."""
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter, lineterminator="\r\n").writerow(cells)
    return line.getvalue().removesuffix("\r\n")


def to_csv(rows: list[Json], delimiter: str = ",") -> bytes:
    """The first row's keys are the header, and no text cell can be taken for a formula."""
    lines = [list(rows[0]), *(list(plain(row).values()) for row in rows)]
    text = "".join(csv_line([_cell(value) for value in line], delimiter) + "\n" for line in lines)
    return text.encode(errors="replace")


def _cell(value: object) -> object:
    if isinstance(value, list):
        return defused(" ".join(map(str, value)))
    if isinstance(value, bool):
        return str(value).lower()
    return defused(value) if isinstance(value, str) else value
