"""`growth` says why revenue moved."""

from collections.abc import Sequence
from typing import Unpack

from pricebands.api.keywords import Data, ReportKeywords, Saved, given, requested, require_names
from pricebands.api.results import Growth
from pricebands.core.errors import in_keywords


@in_keywords
def growth(
    orders: Data,
    k: int | None = None,
    *,
    then: str | None = None,
    now: str | None = None,
    bands: Saved | None = None,
    edges: Sequence[float] | None = None,
    top: int | None = None,
    **options: Unpack[ReportKeywords],
) -> Growth:
    """Say why revenue moved: price, volume, mix, and new and dropped products.

    Args:
        orders: A frame or a path. A lazy frame is added up in its own engine.
        k: The number of bands. By default `auto` chooses it.
        then, now: Periods such as "2024", "2024-03" or "2024-01..2024-09". One alone is set against
            the same dates a year away. Default: the latest whole months, up to twelve.
        bands, edges: Saved bands, or edges, to use instead.
        top: How many of the products that moved most to list.
        **options: What the columns are, where it would guess: `kind`, `qty`, `revenue`, `product`,
            `order`, `date` and `status`. `no_guess`, `scale`, `names`, and the input options but
            for `by` and `sum_per`.

    >>> import pandas as pd
    >>> days = ["2024-03-01", "2025-03-01"]
    >>> orders = pd.DataFrame({"date": days, "product": "bun", "price": [2, 3], "n": [10, 12]})
    >>> effects = growth(orders, now="2025-03", qty="n").effects
    >>> effects.price, effects.volume
    (12.0, 4.0)
    """
    from pricebands.jobs import growth as growing
    from pricebands.jobs.growth.options import GrowthOptions
    from pricebands.jobs.report.options import ReportOptions

    data, shaping = given(orders, options, ReportKeywords)
    require_names(options)
    columns = requested(shaping)
    report = ReportOptions(k=k, bands=bands, edges=edges, columns=columns, **shaping)
    settings = GrowthOptions(report=report, then=then, now=now, top=top)
    reading = settings.reading(data.options)
    with data.reader(reading) as reader:
        return Growth.of(growing.growth(reader, settings, reading, named=data.kind == "files"))
