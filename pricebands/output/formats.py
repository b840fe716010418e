"""This module writes a result in any format. A writer is loaded only when it is used."""

from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Literal, NamedTuple, TextIO, TypeAlias, cast

from pricebands.analyses.result import Result
from pricebands.core import atomic
from pricebands.core.documents import to_csv, to_json
from pricebands.core.errors import require

if TYPE_CHECKING:
    from pricebands.analyses.inspect.result import Inspection

TextFormat: TypeAlias = Literal["table", "json", "csv", "tsv", "markdown", "html"]
Format: TypeAlias = TextFormat | Literal["xlsx", "layout"]
BY_SUFFIX: dict[str, Format] = {
    ".json": "json",
    ".csv": "csv",
    ".tsv": "tsv",
    ".txt": "table",
    ".md": "markdown",
    ".html": "html",
    ".htm": "html",
    ".xlsx": "xlsx",
    ".toml": "layout",
}
ONLY_INSPECT = "a .toml file is a layout, which only `inspect` writes."
# Text under one of these names would mislead whoever opens it.
NOT_TEXT = (".xlsx", ".xls", ".parquet", ".gz", ".bz2", ".zst", ".zip", ".png", ".svg", ".pdf")


class Writers(NamedTuple):
    """A type of result has these writers, each named as `module:function` in this package."""

    terminal: str = "terminal:to_terminal"  # takes the result and a stream
    page: str = "html:to_page"  # takes the result and a title, as the workbook's does
    workbook: str = "xlsx:to_xlsx"


# A class is given by name, so that it need not be loaded. Any other is written as its tables.
WRITERS: dict[str, Writers] = {
    "Bands": Writers("terminal:bands_to_terminal", "html.fit:to_fit_page"),
    "Versus": Writers(
        "versus:versus_to_terminal",
        "versus:to_versus_page",
        "versus:to_versus_xlsx",
    ),
    "Growth": Writers(
        "growth:growth_to_terminal", "growth:to_growth_page", "growth:to_growth_xlsx"
    ),
    "Report": Writers(
        "report:report_to_terminal",
        "report:to_report_page",
        "report:to_report_xlsx",
    ),
}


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
    if format == "layout":
        require(hasattr(result, "to_layout"), ONLY_INSPECT)
        return cast("Inspection", result).to_layout().encode(errors="replace")
    if format == "markdown":
        from pricebands.output.markdown import to_markdown

        return to_markdown(result.tables()).encode(errors="replace")
    classes = [one.__name__ for one in type(result).__mro__]
    writers = next((WRITERS[name] for name in classes if name in WRITERS), Writers())
    name = {"table": writers.terminal, "html": writers.page, "xlsx": writers.workbook}[format]
    write = resolve_name(f"{__package__}.{name}")
    written: str | bytes = write(result, stream if format == "table" else title)
    return written if isinstance(written, bytes) else written.encode(errors="replace")


def for_notebook(result: Result) -> str:
    """This gives the HTML that a notebook shows for the result."""
    from pricebands.output.html import to_fragment

    return to_fragment(result.tables())


def save(result: Result, path: Path, title: str | None) -> None:
    """This writes the result in the format that the path names, in a single step."""
    content = rendered(result, format_of(path), title)
    with atomic.replacing(path) as file:
        file.write(content)
