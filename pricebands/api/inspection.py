"""`inspect` shows how `report` would read some rows."""

from typing import Unpack

from pricebands.api.keywords import Data, InspectKeywords, given, requested, require_names
from pricebands.api.results import Inspection
from pricebands.core.errors import in_keywords


@in_keywords
def inspect(orders: Data, **options: Unpack[InspectKeywords]) -> Inspection:
    """Show how `report` would read the rows, with keywords and a command that guess nothing.

    Args:
        orders: A frame or a path.
        **options: Those of `report` that say what the columns are, and the input options.

    >>> import pandas as pd
    >>> found = inspect(pd.DataFrame({"order id": [1, 2], "unit price": [5, 40], "qty": [3, 1]}))
    >>> found.kind, found.price_is, found.keywords["qty"]
    ('sales', 'unit', 'qty')
    """
    from pricebands.jobs import inspection
    from pricebands.jobs.report.options import ReportOptions

    data, rest = given(orders, options, InspectKeywords)
    require_names(options)
    request = requested(rest)
    reading = ReportOptions(columns=request).grouped_reading(data.options)
    with data.reader(reading) as reader:
        files = reading.files if data.kind == "files" else ()
        return Inspection.of(inspection.inspect(reader, reading, request, files))
