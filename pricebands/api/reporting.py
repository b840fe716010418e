"""`report` says what sells in each band."""

from collections.abc import Sequence
from typing import Unpack

from pricebands.api.keywords import Data, ReportKeywords, Saved, given, requested, require_names
from pricebands.api.results import Report
from pricebands.core.errors import in_keywords
from pricebands.results.report.figures import Every


@in_keywords
def report(
    orders: Data,
    k: int | None = None,
    *,
    bands: Saved | None = None,
    edges: Sequence[float] | None = None,
    top: int | None = None,
    every: Every | None = None,
    **options: Unpack[ReportKeywords],
) -> Report:
    """Say what sells in each band, who sells there, and how that is changing.

    Args:
        orders: A frame or a path. A lazy frame is added up in its own engine.
        k: The number of bands. By default `auto` chooses it.
        bands, edges: Saved bands, or edges, to use instead.
        top: How many values of each `across` column to show, and how many groups in full.
        every: The span of a period: "day", "week", "month", "quarter" or "year".
        **options: What the columns are, where it would guess: `kind`, `qty`, `revenue`, `product`,
            `order`, `date` and `status`, or a `layout`. How revenue follows: `less`, `per_order`,
            `price_is`, `no_sale`, `role` and `reconcile`.
            More figures: `sum`, `mean`, `count` and `across`.
            `no_guess`, `scale`, `names`, and the input options, such as `column` and `where`.
            `by` gives each value of a column its own bands, and its own report in `.groups`.

    >>> import pandas as pd
    >>> orders = pd.DataFrame({"price": [5, 5, 40], "n": [3, 1, 2]})
    >>> [band.cell.amount for band in report(orders, edges=[10], qty="n").bands]
    [20.0, 80.0]
    """
    from pricebands.jobs import report as reporting
    from pricebands.jobs.report.options import ReportOptions

    data, shaping = given(orders, options, ReportKeywords)
    require_names(options)
    columns = requested(shaping)
    settings = ReportOptions(
        k=k, bands=bands, edges=edges, top=top, every=every, columns=columns, **shaping
    )
    with data.reader(settings.grouped_reading(data.options)) as reader:
        files = data.options.files if data.kind == "files" else ()
        return Report.of(reporting.report(reader, settings, files))
