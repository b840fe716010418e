"""This module writes a result in any format. A writer is loaded only when it is used."""

from pathlib import Path
from typing import Literal, TextIO, TypeAlias

from pricebands.core import atomic
from pricebands.core.csv_text import to_csv
from pricebands.core.document import to_json
from pricebands.core.errors import require
from pricebands.results.bands import Bands
from pricebands.results.result import Result

TextFormat: TypeAlias = Literal["table", "json", "csv", "tsv", "markdown", "html"]
Format: TypeAlias = TextFormat | Literal["xlsx"]
BY_SUFFIX: dict[str, Format] = {
    ".json": "json",
    ".csv": "csv",
    ".tsv": "tsv",
    ".txt": "table",
    ".md": "markdown",
    ".html": "html",
    ".htm": "html",
    ".xlsx": "xlsx",
}
# Text under one of these names would mislead whoever opens it.
NOT_TEXT = (".xlsx", ".xls", ".parquet", ".gz", ".bz2", ".zst", ".zip", ".png", ".svg", ".pdf")


def format_of(path: Path, otherwise: Format | None = None) -> Format:
    """A file's suffix gives its format. An unknown suffix gives `otherwise`, or else JSON."""
    suffix = path.suffix.lower()
    known = ", ".join(BY_SUFFIX)
    require(suffix in BY_SUFFIX or suffix not in NOT_TEXT, f"cannot write {suffix}, only {known}.")
    return BY_SUFFIX.get(suffix) or otherwise or "json"


def rendered(
    result: Result, format: Format, title: str | None = None, stream: TextIO | None = None
) -> bytes:
    """This gives the result's bytes in one format. A table is sized and coloured for `stream`."""
    if format == "json":
        return to_json(result.to_dict())
    if format in ("csv", "tsv"):
        return to_csv(result.rows(), "," if format == "csv" else "\t")
    if format == "xlsx":
        return _workbook(result, title)
    if format == "markdown":
        from pricebands.output.markdown import to_markdown

        return to_markdown(result.tables()).encode(errors="replace")
    text = _page(result, title) if format == "html" else _terminal(result, stream)
    return text.encode(errors="replace")


def _terminal(result: Result, stream: TextIO | None) -> str:
    from pricebands.output.terminal import Page
    from pricebands.output.terminal_histogram import histogram

    page = Page(stream)
    for table in result.tables():
        page.table(table)
    if isinstance(result, Bands) and not result.groups and result.prices and len(result.prices) > 1:
        histogram(page, result, result.prices)
    return page.text()


def _page(result: Result, title: str | None) -> str:
    from pricebands.output.html import to_page
    from pricebands.output.html.report import to_report_page
    from pricebands.results.report.report import Report

    if isinstance(result, Report):
        return to_report_page(result, title)
    return to_page(result.tables(), title)


def _workbook(result: Result, title: str | None) -> bytes:
    from pricebands.output.report_xlsx import to_report_xlsx
    from pricebands.output.xlsx import to_xlsx
    from pricebands.results.report.report import Report

    if isinstance(result, Report):
        return to_report_xlsx(result, title)
    return to_xlsx(result.tables(), title)


def for_notebook(result: Result) -> str:
    """This gives the HTML that a notebook shows for the result."""
    from pricebands.output.html import to_fragment

    return to_fragment(result.tables())


def save(result: Result, path: Path, title: str | None) -> None:
    """This writes the result in the format that the path names, in a single step."""
    content = rendered(result, format_of(path), title)
    with atomic.replacing(path) as file:
        file.write(content)
