"""Several functions share these keywords."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypedDict

from numpy.typing import ArrayLike

from pricebands.analyses.fit.result import Bands
from pricebands.core.errors import require
from pricebands.core.model import DateOrder, Mark, Scale, TiersOf
from pricebands.core.plan import Kind, ToldPrice
from pricebands.reading import Given, ReportRequest

# A list, an array or a Series of prices; a frame of any kind; or a path, or a list of Paths.
Data: TypeAlias = Any
# A column's name or, beside data that is in memory, the column itself.
ColumnLike: TypeAlias = str | ArrayLike | None
Saved: TypeAlias = Bands | str | Path


class InputKeywords(TypedDict, total=False):
    """The input options. The last five go with a path."""

    column: str | Sequence[str] | None  # only `versus` takes several, one for each side
    weights: ColumnLike
    by: ColumnLike
    where: str | Sequence[str] | None
    divide_by: ColumnLike
    sum_per: ColumnLike
    currency: str | None
    decimal: Mark | None
    date_order: DateOrder | None
    strict: bool
    delimiter: str | None
    encoding: str | None
    no_header: bool
    skip_lines: int
    sheet: str | int | None


class ScaleKeywords(InputKeywords, total=False):
    """The input options and the scale."""

    scale: Scale | None


class MethodKeywords(ScaleKeywords, total=False):
    """The keywords of every method."""

    names: Sequence[str] | None


class FitKeywords(MethodKeywords, total=False):
    """The functions that only find bands can also say how firm the edges are."""

    firmness: bool


class ShapingKeywords(FitKeywords, total=False):
    """The keywords of the exact methods and `auto`."""

    round: bool | None
    min_share: float | None
    previous: Saved | None
    tolerance: float | None
    max_shift: float | None


class ColumnKeywords(TypedDict, total=False):
    """The keywords that say what a report's columns are, where it would otherwise guess."""

    kind: Kind | None
    qty: str | None
    revenue: str | None
    product: str | None
    order: str | None
    date: str | None
    status: str | Sequence[str]
    sum: str | Sequence[str]
    mean: str | Sequence[str]
    count: str | Sequence[str]
    across: str | Sequence[str]
    no_sale: str | Sequence[str]
    less: str | Sequence[str]
    per_order: str | Sequence[str]
    price_is: ToldPrice | None
    role: str | Sequence[str]
    tiers_of: TiersOf | None
    layout: str | Path | None
    no_guess: bool
    reconcile: bool


class ReportKeywords(MethodKeywords, ColumnKeywords, total=False):
    """The keywords of every function that reports on rows."""


class AutoKeywords(ShapingKeywords, ColumnKeywords, total=False):
    """The keywords of `auto`, which reads a table as a report does."""


class InspectKeywords(InputKeywords, ColumnKeywords, total=False):
    """The keywords of `inspect`."""


def require_names(keywords: Mapping[str, Any]) -> None:
    """Refuse a column passed as an array, since a report shows its columns by name."""
    for keyword in "weights", "divide_by", "sum_per":
        is_name = isinstance(keywords.get(keyword), str | None)
        require(is_name, f"in a report, {keyword}= takes the name of a column.")


def requested(keywords: dict[str, Any], without: Sequence[str] = ()) -> ReportRequest:
    """Take out the keywords about a report's columns, and put them as the reader takes them."""
    for keyword in without:
        require(not keywords.get(keyword), f"this function has no use for {keyword}=.")
    asked = {key: keywords.pop(key) for key in ColumnKeywords.__annotations__ if key in keywords}
    return ReportRequest.of(asked)


def given(data: Data, keywords: Mapping[str, Any], allowed: type) -> tuple[Given, dict[str, Any]]:
    """Join the data with its input options, and give back the other keywords."""
    if unknown := sorted(set(keywords) - set(allowed.__annotations__)):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    rest = {
        key: value for key, value in keywords.items() if key not in InputKeywords.__annotations__
    }
    return Given(data, {key: keywords[key] for key in keywords if key not in rest}), rest
