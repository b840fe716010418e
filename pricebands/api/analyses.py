"""The functions that check saved bands, and that report on rows."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from pricebands.analyses import check as checking
from pricebands.analyses.fit import band_file
from pricebands.analyses.fit.options import for_check
from pricebands.analyses.report.options import ReportOptions
from pricebands.analyses.report.result import Every
from pricebands.api.keywords import (
    Data,
    InputKeywords,
    InspectKeywords,
    ReportKeywords,
    Saved,
    given,
    requested,
    require_names,
)
from pricebands.api.results import (
    Bands,
    Clusters,
    Drift,
    Growth,
    Inspection,
    Report,
    Versus,
    opened,
)
from pricebands.core.errors import in_keywords, require
from pricebands.reading import ReportRequest


@in_keywords
def check(
    prices: Data,
    bands: Saved,
    *,
    tolerance: float | None = None,
    max_shift: float | None = None,
    layout: str | Path | None = None,
    **options: Unpack[InputKeywords],
) -> Drift:
    """Say whether saved bands still fit these prices, in the result's `drifted` and `verdict`.

    Args:
        prices: A column of prices, a frame or a path.
        bands: `Bands`, or the path of a band file.
        tolerance: New edges count as better only if they gain this much GVF (goodness of variance
            fit). The default is the fit's, or 0.01.
        max_shift: Prices as a whole may move this far. The default is the fit's, or 0.25, which
            is a factor of 1.25 either way.
        layout: A layout to take the input options from. The bands say which rows count.
        **options: The input options, where they differ from the fit's.

    >>> import pricebands
    >>> check(range(300, 900), pricebands.jenks(range(100, 300), k=3)).drifted
    True
    """
    saved = band_file.load_bands(bands) if isinstance(bands, str | PathLike) else bands
    limits = checking.limits_of(saved, tolerance, max_shift)
    data, _ = given(prices, options, InputKeywords)
    reading = for_check(saved, data.options, data.request(ReportRequest.of({"layout": layout})))
    return Drift.of(checking.check(lambda: data.dataset(reading), saved, limits))


@in_keywords
def load(path: str | Path) -> Bands | Clusters:
    """Open a file written by `save` or by `-o FILE.json`, in this or any earlier release.

    Args:
        path: The band file.

    >>> load("bands.json").edges  # doctest: +SKIP
    [20.0, 30.0]
    """
    return opened(band_file.load(path))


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
    from pricebands.analyses.report import work as reporting

    data, shaping = given(orders, options, ReportKeywords)
    require_names(options)
    columns = requested(shaping)
    settings = ReportOptions(
        k=k, bands=bands, edges=edges, top=top, every=every, columns=columns, **shaping
    )
    with data.reader(settings.grouped_reading(data.options)) as reader:
        files = data.options.files if data.kind == "files" else ()
        return Report.of(reporting.report(reader, settings, files))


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
    from pricebands.analyses.inspect import work as inspection

    data, rest = given(orders, options, InspectKeywords)
    require_names(options)
    request = requested(rest)
    reading = ReportOptions(columns=request).grouped_reading(data.options)
    with data.reader(reading) as reader:
        files = reading.files if data.kind == "files" else ()
        return Inspection.of(inspection.inspect(reader, reading, request, files))


@in_keywords
def versus(
    data: Sequence[Data] | Mapping[str, Data] | Data,
    k: int | None = None,
    *,
    sides: Sequence[str] | None = None,
    bands: Saved | None = None,
    edges: Sequence[float] | None = None,
    **options: Unpack[ReportKeywords],
) -> Versus:
    """Show where one range is thin or thick beside others, on common bands.

    Args:
        data: Two to eight paths, frames or lazy frames, in a list or in a dict by name. With
            `by`, it is one alone, and the largest values of that column are the sides.
        k: The number of bands. By default `auto` chooses it.
        sides: The names of a list's sides. Default: those of their files.
        bands, edges: Saved bands, or edges, to use instead.
        **options: Those of `report`, but for `across`. `column` takes one name for all
            sides, or a list with one for each.

    >>> import pandas as pd
    >>> ours, theirs = pd.DataFrame({"price": [5, 8]}), pd.DataFrame({"price": [5, 40]})
    >>> [side.shares for side in versus({"us": ours, "them": theirs}, edges=[10]).sides]
    [[1.0, 0.0], [0.5, 0.5]]
    """
    from pricebands.analyses.versus import work as comparing
    from pricebands.analyses.versus.work import side_columns, side_names, side_reading

    is_split = options.get("by") is not None
    if isinstance(data, Mapping) and not is_split:
        require(sides is None, "a dict names its sides, so it takes no sides=.")
        sides, data = list(data), list(data.values())
    parts = data if isinstance(data, list | tuple) else [data]
    column: Any = options.pop("column", None)
    columns = column if isinstance(column, list | tuple) else [] if column is None else [column]
    require_names(options)
    plain = [given(one, options, ReportKeywords) for one in parts]
    if is_split:
        comparing.require_one_input(len(parts), sides, columns)
    else:
        files = [one.options.files[0] if one.kind == "files" else None for one, _ in plain]
        names = side_names(files, sides.split(",") if isinstance(sides, str) else sides)
    shaping = plain[0][1]
    request = requested(shaping)
    settings = ReportOptions(k=k, bands=bands, edges=edges, columns=request, **shaping)
    if is_split:
        whole, _ = given(parts[0], {**options, "column": tuple(columns)}, ReportKeywords)
        with whole.reader(side_reading(settings, whole.options)) as reader:
            return Versus.of(comparing.versus_by(reader, settings))
    readers = {}
    for name, part, own in zip(names, parts, side_columns(columns, len(names)), strict=True):
        side, _ = given(part, {**options, "column": own}, ReportKeywords)
        readers[name] = side.reader(side_reading(settings, side.options))
    return Versus.of(comparing.versus(readers, settings))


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
    from pricebands.analyses.growth import work as growing
    from pricebands.analyses.growth.periods import GrowthOptions

    data, shaping = given(orders, options, ReportKeywords)
    require_names(options)
    columns = requested(shaping)
    report = ReportOptions(k=k, bands=bands, edges=edges, columns=columns, **shaping)
    settings = GrowthOptions(report=report, then=then, now=now, top=top)
    reading = settings.reading(data.options)
    with data.reader(reading) as reader:
        return Growth.of(growing.growth(reader, settings, reading, named=data.kind == "files"))
