"""The function that lists the products in each tier."""

from collections.abc import Sequence
from typing import Unpack

from pricebands.analyses.report.options import ReportOptions
from pricebands.api.keywords import Data, ReportKeywords, Saved, given, requested, require_names
from pricebands.api.results import Products
from pricebands.core.errors import in_keywords


@in_keywords
def products(
    orders: Data,
    k: int | None = None,
    *,
    bands: Saved | None = None,
    edges: Sequence[float] | None = None,
    top: int | None = None,
    **options: Unpack[ReportKeywords],
) -> Products:
    """List the products in each tier, with the ladder of their prices.

    Args:
        orders: A frame or a path. A lazy frame is added up in its own engine.
        k: The number of tiers. By default `auto` chooses it.
        bands, edges: Saved bands, or edges, to use instead.
        top: How many best sellers, slow sellers and loss makers to name in each tier.
        **options: Those of `report`, such as `product`, `qty` and `where`, but for `sum_per`,
            `mean`, `count` and `across`.
            `by` gives each value of a column its own tiers and ladder, in `.groups`.

    >>> import pandas as pd
    >>> orders = pd.DataFrame({"product": ["bun", "bun", "bun", "pie"], "price": [2, 2, 1, 6]})
    >>> [(one.name, one.price, one.band) for one in products(orders, edges=[5]).products]
    [('bun', 2.0, 1), ('pie', 6.0, 2)]
    """
    from pricebands.analyses.products import work as listing

    data, shaping = given(orders, options, ReportKeywords)
    require_names(options)
    columns = requested(shaping, without=("mean", "count", "across"))
    report = ReportOptions(k=k, bands=bands, edges=edges, columns=columns, **shaping)
    settings = listing.ProductOptions(report=report, top=top)
    with data.reader(settings.reading(data.options)) as reader:
        files = data.options.files if data.kind == "files" else ()
        return Products.of(listing.products(reader, settings, files))
