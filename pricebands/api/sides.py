"""`versus` puts several files or frames side by side."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from pricebands.api.keywords import Data, ReportKeywords, Saved, given, requested, require_names
from pricebands.api.results import Versus
from pricebands.core.errors import in_keywords, require


@in_keywords
def versus(
    data: Sequence[Data] | Mapping[str, Data],
    k: int | None = None,
    *,
    sides: Sequence[str] | None = None,
    bands: Saved | None = None,
    edges: Sequence[float] | None = None,
    **options: Unpack[ReportKeywords],
) -> Versus:
    """Show where one range is thin or thick beside others, on common bands.

    Args:
        data: Two to eight paths, frames or lazy frames, in a list or in a dict by name.
        k: The number of bands. By default `auto` chooses it.
        sides: The names of a list's sides. Default: those of their files.
        bands, edges: Saved bands, or edges, to use instead.
        **options: Those of `report`, but for `by` and `across`. `column` takes one name for all
            sides, or a list with one for each.

    >>> import pandas as pd
    >>> ours, theirs = pd.DataFrame({"price": [5, 8]}), pd.DataFrame({"price": [5, 40]})
    >>> [side.shares for side in versus({"us": ours, "them": theirs}, edges=[10]).sides]
    [[1.0, 0.0], [0.5, 0.5]]
    """
    from pricebands.jobs import versus as comparing
    from pricebands.jobs.report.options import ReportOptions
    from pricebands.jobs.versus.options import side_columns, side_names, side_reading

    if isinstance(data, Mapping):
        require(sides is None, "a dict names its sides, so it takes no sides=.")
        sides, data = list(data), list(data.values())
    parts = data if isinstance(data, list | tuple) else [data]
    column: Any = options.pop("column", None)
    columns = column if isinstance(column, list | tuple) else [] if column is None else [column]
    require_names(options)
    plain = [given(one, options, ReportKeywords) for one in parts]
    files = [one.options.files[0] if one.kind == "files" else None for one, _ in plain]
    names = side_names(files, sides.split(",") if isinstance(sides, str) else sides)
    shaping = plain[0][1]
    request = requested(shaping)
    settings = ReportOptions(k=k, bands=bands, edges=edges, columns=request, **shaping)
    readers = {}
    for name, part, own in zip(names, parts, side_columns(columns, len(names)), strict=True):
        side, _ = given(part, {**options, "column": own}, ReportKeywords)
        readers[name] = side.reader(side_reading(settings, side.options))
    return Versus.of(comparing.versus(readers, settings))
