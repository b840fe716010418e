"""The reader turns files and frames into the rows that count. This module is its only door."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pricebands.reading.cells.currencies import are_one_currency, readings_by_group
from pricebands.reading.layouts import Layout, layout_from, layout_text
from pricebands.reading.layouts.describing import layout_of
from pricebands.reading.options import ReadOptions, ReportRequest
from pricebands.reading.python import columns as python_columns
from pricebands.reading.python.given import Given

if TYPE_CHECKING:
    from pricebands.reading.cells.dates import DateSpan, iso_days
    from pricebands.reading.formats.source import Source
    from pricebands.reading.kept import KeptRows, Measures
    from pricebands.reading.reader import Reader, WholeRows, read_files
    from pricebands.reading.usual_prices import PricesPaid
    from pricebands.reading.worth import Rows

__all__ = [
    "DateSpan",
    "Given",
    "KeptRows",
    "Layout",
    "Measures",
    "PricesPaid",
    "ReadOptions",
    "Reader",
    "ReportRequest",
    "Rows",
    "Source",
    "WholeRows",
    "are_one_currency",
    "iso_days",
    "layout_from",
    "layout_of",
    "layout_text",
    "python_columns",
    "read_files",
    "readings_by_group",
]

# These are loaded on first use, because a plain list of numbers needs none of them, nor pyarrow.
_MODULES = {
    "DateSpan": "cells.dates",
    "iso_days": "cells.dates",
    "Source": "formats.source",
    **dict.fromkeys(("KeptRows", "Measures"), "kept"),
    "Rows": "worth",
    "PricesPaid": "usual_prices",
    **dict.fromkeys(("Reader", "WholeRows", "read_files"), "reader"),
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
