"""The reader keeps its books for the whole input. This module splits them by group."""

import csv
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pricebands.core.errors import ColumnError
from pricebands.core.model import LeftOut, ReadSettings
from pricebands.core.plan import Plan
from pricebands.core.wording import NO_CURRENCY
from pricebands.reading import KeptRows, Reader, ReadOptions, ReportRequest, read_files


def drops_missing_groups(reader: Reader, column: str) -> bool:
    """If the rows are to be grouped by this column and lack it, they are read as one whole."""
    if reader._options.by != column or reader._first.header.has(column):
        return False
    reader._options = replace(reader._options, by=None, saved_groups=())
    return True


def left_out_by_group(kept: KeptRows, groups: int) -> dict[int, list[LeftOut]]:
    """Each group gets its own copy of every status, so that one look adds them all up."""
    found: dict[int, list[LeftOut]] = defaultdict(list)
    if not kept._sifted.rows_not_sold:
        return found
    view = copy(kept)
    sifted: Any = copy(kept._sifted)
    view._sifted, sifted._statuses = sifted, copy(sifted._statuses)
    statuses = list(sifted._statuses.found)
    sifted._statuses.found = [
        status._replace(column=f"{group} {status.column}")
        for group in range(groups)
        for status in statuses
    ]
    sifted._is_left_out = np.append(False, np.tile(sifted._is_left_out[1:], groups))
    sifted._spool = (
        replace(lines, statuses=(lines.statuses + lines.groups * len(statuses)) * has_status)
        for lines in sifted._spool
        if lines.statuses is not None and (has_status := lines.statuses > 0).any()
    )
    for line in view.left_out():
        group, _, column = line.column.partition(" ")
        found[int(group)].append(line._replace(column=column))
    return found


def unread_by_group(kept: KeptRows, groups: int) -> list[dict[str, int]]:
    """Each group has so many rows with no number in each column. Dates are counted elsewhere."""
    unread, plan = kept.unread, kept.plan
    figures = plan.without(plan.of("revenue") if plan.of("shared_over") else ()).figures
    rows = {
        one: np.zeros(groups)
        for one in figures
        if one.cell_type == "count" and unread.get(one.name)
    }
    for lines in kept._sifted if rows else ():
        for one in rows.keys() & lines.values.keys():
            if lines.groups is not None:
                is_unread = np.isnan(lines.values[one]) * lines.times_over
                rows[one] += np.bincount(lines.groups, is_unread, groups)
    return [
        {one.name: int(each[group]) for one, each in rows.items() if each[group]}
        for group in range(groups)
    ]


def readings_by_group(
    reading: ReadSettings, plan: Plan, names: Sequence[str]
) -> tuple[list[ReadSettings], bool]:
    """Groups that are currencies each get their own. It also says whether those differ."""
    own, columns = replace(reading, by=None), [plan.price, reading.by or ""]
    if reading.currency_stated:
        return [own] * len(names), False
    try:
        if not _as_read(columns, names).currency_code:
            return [own] * len(names), False
        differ = False
    except ColumnError:
        differ = True
    # Beside a summed `Fee`, a `Fee Currency` is not that of the price.
    columns[1:1] = (name for name in plan.names("sum") if name not in columns)
    return [
        replace(
            own,
            currency=named.currency if own.currency == NO_CURRENCY else own.currency,
            currency_code=named.currency_code or own.currency_code,
        )
        for named in (_as_read(columns, [name]) for name in names)
    ], differ


def _as_read(columns: Sequence[str], names: Sequence[str]) -> ReadSettings:
    """The reader alone knows a currency column, so it is shown the names as a last column."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "groups.csv")
        with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
            rows = ([*["1"] * (len(columns) - 1), name] for name in names)
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows([columns, *rows])
        options = ReadOptions(
            (str(path),), ("1",), delimiter=",", report=ReportRequest(guesses=False)
        )
        with read_files(options) as reader:
            return reader.prices().reading
