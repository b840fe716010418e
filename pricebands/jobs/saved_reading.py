"""New rows are read as the rows behind a band file were, except where the user says otherwise."""

from dataclasses import replace

from pricebands.core.errors import DataError, flag, require
from pricebands.core.group_names import folded
from pricebands.core.model import ReadSettings
from pricebands.core.wording import counted, quoted
from pricebands.reading import ReadOptions
from pricebands.results.bands import Bands
from pricebands.results.clusters import Clusters


def for_label(saved: Bands | Clusters, options: ReadOptions) -> ReadOptions:
    """`label` takes the columns, the grouping and the way to work out a price from the file."""
    if isinstance(saved, Clusters):
        derives = options.divide_by is not None or options.sum_per is not None
        require(not derives, f"clusters take no {flag('--divide-by')} or {flag('--sum-per')}.")
        readings = tuple(map(ReadSettings, saved.columns, saved.decimals))
    else:
        readings = (saved.reading,)
        options = _with_saved_derivation(
            saved.reading, replace(options, saved_groups=tuple(saved.groups))
        )
    columns = options.columns or tuple(reading.column for reading in readings if reading.column)
    if max(len(columns), 1) != len(readings):
        raise DataError(f"the band file is for {counted(len(readings), 'column')}. Give that many.")
    by = readings[0].by
    message = f"{flag('--by')} is ignored by bands that have no groups."
    require(by is not None or options.by is None, message)
    return replace(options, columns=columns, by=options.by or by, saved=readings)


def for_check(saved: Bands, options: ReadOptions) -> ReadOptions:
    """`check` reads as `label` does, and also applies the saved --weight and --where."""
    options = for_label(saved, options)
    if options.weight is None:
        options = replace(options, weight=saved.reading.weight, weight_is_saved=True)
    if not options.where:
        options = replace(options, where=saved.reading.where, where_is_saved=True)
    return options


def for_refit(saved: Bands, options: ReadOptions) -> ReadOptions:
    """`--previous` reads as before, but another column starts afresh in currency and mark."""
    reading = saved.reading
    if reading.by is not None and not is_same_name(options.by, reading.by):
        raise DataError(
            f"the earlier bands are by {quoted(reading.by)}, and this run would drop their "
            f"groups. Give {flag('--by', quoted(reading.by))}, or leave out {flag('--previous')} "
            "to start afresh."
        )
    options = replace(options, saved_groups=tuple(saved.groups))
    if options.columns and reading.column and not is_same_name(options.columns[0], reading.column):
        return options
    columns = options.columns or ((reading.column,) if reading.column else ())
    return _with_saved_derivation(reading, replace(options, columns=columns, saved=(reading,)))


def is_same_measure(first: ReadSettings, second: ReadSettings) -> bool:
    """Two readings measure the same thing if they work out the price from the same columns."""
    roles = ["column", "divide_by", "sum_per"]
    if first.sum_per is not None:  # only then is the weight a part of the price
        roles.append("weight")
    return all(is_same_name(getattr(first, role), getattr(second, role)) for role in roles)


def is_same_name(name: str | None, other: str | None) -> bool:
    """Two column names are the same if they differ only in case or spacing."""
    return folded(name or "") == folded(other or "")


def _with_saved_derivation(reading: ReadSettings, options: ReadOptions) -> ReadOptions:
    if options.divide_by is None and options.sum_per is None:
        options = replace(options, divide_by=reading.divide_by, sum_per=reading.sum_per)
    if options.sum_per is not None and reading.sum_per is not None and options.weight is None:
        return replace(options, weight=reading.weight)  # it is part of the sum
    return options
