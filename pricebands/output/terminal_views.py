"""Bands, and any result that is only its tables, are shown in the terminal here."""

from collections.abc import Sequence
from typing import TextIO

from pricebands.output.terminal import Page
from pricebands.output.terminal_histogram import histogram
from pricebands.results.bands import Bands
from pricebands.results.result import Result
from pricebands.results.table import Table


def to_terminal(result: Result, stream: TextIO | None) -> str:
    """This shows all of a result's tables."""
    return with_tables(Page(stream), result.tables()).text()


def bands_to_terminal(bands: Bands, stream: TextIO | None) -> str:
    """Bands without groups also get a histogram."""
    page = with_tables(Page(stream), bands.tables())
    if not bands.groups and bands.prices and len(bands.prices) > 1:
        histogram(page, bands, bands.prices)
    return page.text()


def with_tables(page: Page, tables: Sequence[Table]) -> Page:
    """This adds the tables to the page, and returns it."""
    for table in tables:
        page.table(table)
    return page
