"""The keywords that several functions share."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypedDict

from numpy.typing import ArrayLike

from pricebands.core.model import DateOrder, Mark, Scale
from pricebands.reading import Given
from pricebands.results.bands import Bands

# A list, an array or a Series of prices; a frame of any kind; or a path, or a list of Paths.
Data: TypeAlias = Any
# A column's name or, beside data that is in memory, the column itself.
ColumnLike: TypeAlias = str | ArrayLike | None
Saved: TypeAlias = Bands | str | Path


class InputKeywords(TypedDict, total=False):
    """These are the input options. The last five go with a path."""

    column: str | None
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
    """These are the input options and the scale."""

    scale: Scale | None


class MethodKeywords(ScaleKeywords, total=False):
    """Every method takes these."""

    names: Sequence[str] | None


class ShapingKeywords(MethodKeywords, total=False):
    """The exact methods and `auto` take these."""

    round: bool | None
    min_share: float | None
    previous: Saved | None
    tolerance: float | None
    max_shift: float | None


def given(data: Data, keywords: Mapping[str, Any], allowed: type) -> tuple[Given, dict[str, Any]]:
    """The data is joined with its input options, and the other keywords are left over."""
    if unknown := sorted(set(keywords) - set(allowed.__annotations__)):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    rest = {
        key: value for key, value in keywords.items() if key not in InputKeywords.__annotations__
    }
    return Given(data, {key: keywords[key] for key in keywords if key not in rest}), rest
