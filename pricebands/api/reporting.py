"""The function that says what sells in each band."""

from collections.abc import Sequence
from typing import Unpack

from pricebands.api.keywords import Data, MethodKeywords, Saved, given
from pricebands.api.results import Report
from pricebands.core.errors import in_keywords, require
from pricebands.results.report.figures import Every


@in_keywords
def report(
    orders: Data,
    k: int | None = None,
    *,
    bands: Saved | None = None,
    edges: Sequence[float] | None = None,
    qty: str | None = None,
    sum: str | Sequence[str] = (),
    count: str | Sequence[str] = (),
    across: str | Sequence[str] = (),
    top: int | None = None,
    date: str | None = None,
    every: Every | None = None,
    no_guess: bool = False,
    **options: Unpack[MethodKeywords],
) -> Report:
    """What sells in each band, who plays there, and how that is changing.

    Args:
        orders: A frame or a path. A lazy frame is added up in its own engine.
        k: The number of `auto`'s tiers.
        bands, edges: Saved bands, or edges, to use instead.
        qty: The column of units. Revenue is price × units.
        sum, count: Columns to add up, and columns whose different values to count.
        across, top: Columns to split over the bands, and how many values of each to show.
        date, every: The column of dates, and "day", "week", "month", "quarter" or "year".
        no_guess: Use only the columns that are named.
        **options: The input options, such as `column` and `where`; `scale` and `names`.

    >>> import pandas as pd
    >>> orders = pd.DataFrame({"price": [5, 5, 40], "n": [3, 1, 2]})
    >>> [band.cell.amount for band in report(orders, edges=[10], qty="n").bands]
    [20.0, 80.0]
    """
    from pricebands.jobs import report as reporting
    from pricebands.jobs.report.options import ReportOptions

    data, shaping = given(orders, options, MethodKeywords)
    for keyword in "weights", "divide_by", "sum_per":
        is_name = isinstance(options.get(keyword), str | None)
        require(is_name, f"in a report, {keyword}= takes the name of a column.")
    settings = ReportOptions(
        k=k,
        bands=bands,
        edges=edges,
        qty=qty,
        sums=_names(sum),
        counts=_names(count),
        across=_names(across),
        top=top,
        date=date,
        every=every,
        guesses=not no_guess,
        **shaping,
    )
    with data.reader(settings.reading(data.options)) as reader:
        files = data.options.files if data.kind == "files" else ()
        return Report.of(reporting.report(reader, settings, files))


def _names(columns: str | Sequence[str]) -> Sequence[str]:
    return [columns] if isinstance(columns, str) else columns
