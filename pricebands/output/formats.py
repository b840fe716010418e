"""Write a result in any format. A heavy writer is loaded only when it is used."""

from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TextIO, TypeAlias, cast

from pricebands.analyses.result import Result, Table
from pricebands.core import atomic
from pricebands.core.documents import to_csv, to_json
from pricebands.core.errors import require
from pricebands.output.html import to_fragment
from pricebands.output.markdown import to_markdown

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
    """The writers of a type of result, each named as `module:function` in this package."""

    tables: str = "analyses.result:own_tables"
    # Each of these takes the result, and a stream or a title. Without one, its tables are written.
    terminal: str | None = None
    page: str | None = None
    workbook: str | None = None


def _own_writers(name: str, tables: str) -> Writers:
    own = (
        f"output.{name}:{one}"
        for one in (f"{name}_to_terminal", f"to_{name}_page", f"to_{name}_xlsx")
    )
    return Writers(f"analyses.{name}.{tables}:tables_of", *own)


# A class is given by name, so that it need not be loaded.
WRITERS: dict[str, Writers] = {
    "Bands": Writers(
        "analyses.fit.tables:tables_of",
        "output.terminal:bands_to_terminal",
        "output.html.fit:to_fit_page",
    ),
    "Report": _own_writers("report", "overview"),
    "Versus": _own_writers("versus", "words"),
    "Growth": _own_writers("growth", "words"),
    "Products": _own_writers("products", "words"),
}
_OF_TABLES = {
    "table": "output.terminal:to_terminal",
    "html": "output.html:to_page",
    "xlsx": "output.xlsx:to_xlsx",
}


def _writers_of(result: Result) -> Writers:
    classes = (one.__name__ for one in type(result).__mro__)
    return next((WRITERS[name] for name in classes if name in WRITERS), Writers())


def _loaded(name: str) -> Any:
    return resolve_name(f"pricebands.{name}")


def tables_of(result: Result) -> list[Table]:
    """Give the tables in which a result speaks to people."""
    tables: list[Table] = _loaded(_writers_of(result).tables)(result)
    return tables


def format_of(path: Path, otherwise: Format | None = None) -> Format:
    """Give the format that a suffix names. An unknown one gives `otherwise`, or else JSON."""
    suffix = path.suffix.lower()
    known = ", ".join(BY_SUFFIX)
    require(suffix in BY_SUFFIX or suffix not in NOT_TEXT, f"cannot write {suffix}, only {known}.")
    return BY_SUFFIX.get(suffix) or otherwise or "json"


def rendered(
    result: Result, format: Format, title: str | None = None, stream: TextIO | None = None
) -> bytes:
    """Give the result's bytes in one format. A table is sized and coloured for `stream`."""
    if format == "json":
        return to_json(result.to_dict())
    if format in ("csv", "tsv"):
        return to_csv(result.rows(), "," if format == "csv" else "\t")
    if format == "layout":
        require(hasattr(result, "to_layout"), ONLY_INSPECT)
        return cast("Inspection", result).to_layout().encode(errors="replace")
    if format == "markdown":
        return to_markdown(tables_of(result)).encode(errors="replace")
    writers = _writers_of(result)
    own = {"table": writers.terminal, "html": writers.page, "xlsx": writers.workbook}[format]
    write, subject = _loaded(own or _OF_TABLES[format]), result if own else tables_of(result)
    written: str | bytes = write(subject, stream if format == "table" else title)
    return written if isinstance(written, bytes) else written.encode(errors="replace")


def for_notebook(result: Result) -> str:
    """Give the HTML that a notebook shows for the result."""
    return to_fragment(tables_of(result))


def save(result: Result, path: Path, title: str | None) -> None:
    """Write the result in the format that the path names, in a single step."""
    content = rendered(result, format_of(path), title)
    with atomic.replacing(path) as file:
        file.write(content)
