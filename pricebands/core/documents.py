"""Write JSON and CSV, each in one form."""

import csv
import io
import math
from collections.abc import Sequence
from dataclasses import fields
from typing import Any, TypeVar

from pricebands.core.model import Json

FORMAT = "pricebands/1"
# For derived prices, which a reader of the first format would take for the column itself.
DERIVED_FORMAT = "pricebands/2"
# For a column in cents, which a reader of the first two would set against edges in whole units.
CENTS_FORMAT = "pricebands/3"
_Record = TypeVar("_Record")


def plain(value: Any) -> Any:
    """Prepare a value for JSON: a list for a tuple, 20 for 20.0, and `?` for a stray byte."""
    if isinstance(value, float):
        if not math.isfinite(value):
            raise ValueError(f"JSON cannot hold {value}")  # it would be written as null
        return int(value) if value.is_integer() and abs(value) < 1e16 else float(value)
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, int) and abs(value) >= 2**63:
        return float(value)
    if isinstance(value, dict):
        return {key if key.isascii() else plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    return value


def to_json(document: Json) -> bytes:
    """Write a document as indented UTF-8, ending in a newline."""
    import orjson

    return orjson.dumps(plain(document), option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def known_fields(record: type[_Record], saved: Json) -> _Record:
    """Build a dataclass from its saved form, ignoring keys that a later release added."""
    names = [field.name for field in fields(record)]  # type: ignore[arg-type]
    return record(**{name: saved[name] for name in names if name in saved})


def defused(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would read as a formula."""
    return f"'{text}" if text.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r")) else text


def csv_line(cells: Sequence[object], delimiter: str = ",") -> str:
    """Write cells as one line of CSV, with no line end."""
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter, lineterminator="\r\n").writerow(cells)
    return line.getvalue().removesuffix("\r\n")


def to_csv(rows: list[Json], delimiter: str = ",") -> bytes:
    """Write rows as CSV under the first row's keys, with formulas defused."""
    lines = [list(rows[0]), *(list(plain(row).values()) for row in rows)]
    text = "".join(csv_line([_cell(value) for value in line], delimiter) + "\n" for line in lines)
    return text.encode(errors="replace")


def _cell(value: object) -> object:
    if isinstance(value, list):
        return defused(" ".join(map(str, value)))
    if isinstance(value, bool):
        return str(value).lower()
    return defused(value) if isinstance(value, str) else value
