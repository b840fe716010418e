"""Days are gathered into weeks, months, quarters or years."""

import datetime
import math
from functools import partial
from typing import get_args

import numpy as np

from pricebands.core.model import NO_DATE, Ints
from pricebands.jobs.report.sums import CellSums
from pricebands.results.report.figures import Every, Line, OverTime

FEWEST_PERIODS, MOST_PERIODS = 6, 24
# A period is whole if the data misses less than its usual gap between days, or no more than this:
# a shop may well be shut on New Year's Day.
MISSING_DAYS = {"quarter": 2, "year": 3}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_EPOCH = datetime.date(1970, 1, 1)


def first_days(days: Ints, every: Every, later: int = 0) -> Ints:
    """Each day becomes the first day of its period, or of the period `later` periods on."""
    if every == "day":
        starts = days + later
    elif every == "week":
        starts = days - (days + 3) % 7 + 7 * later  # 1970 began on a Thursday
    else:
        months = days.astype("datetime64[D]").astype("datetime64[M]").astype(np.intp)
        months = (months // _MONTHS[every] + later) * _MONTHS[every]
        starts = months.astype("datetime64[M]").astype("datetime64[D]").astype(np.intp)
    return np.where(days == NO_DATE, NO_DATE, starts)


def _date(day: int) -> datetime.date:
    return _EPOCH + datetime.timedelta(day)


def period_name(first_day: int, every: Every) -> str:
    """A period has a name such as 2024-03-05, 2024-W10, 2024-03, 2024-Q1 or 2024."""
    day = _date(first_day)
    if every == "week":
        return "{:04}-W{:02}".format(*day.isocalendar()[:2])
    if every == "quarter":
        return f"{day.year:04}-Q{(day.month + 2) // 3}"
    return day.isoformat()[: {"day": 10, "month": 7, "year": 4}[every]]


def suited_to(days: Ints) -> Every:
    """The best period is the finest of those that come nearest to a readable number of lines."""
    counts = {every: len(np.unique(first_days(days, every))) for every in get_args(Every)}

    def misfit(every: Every) -> float:
        return max(
            math.log(FEWEST_PERIODS / counts[every]), math.log(counts[every] / MOST_PERIODS), 0
        )

    # Where each month has one dated day, the data is by the month, and days would be a false name.
    coarsest: dict[int, Every] = {count: every for every, count in counts.items()}
    return min(coarsest.values(), key=misfit) if len(days) > 1 else "day"


def over_time(column: str, by_day: CellSums, every: Every | None) -> OverTime:
    """The daily sums become one line for each period, and rows with no date come last."""
    days = by_day.keys()
    days = days[days != NO_DATE]
    every = every or suited_to(days)
    regroup = partial(first_days, every=every)
    cells, totals, parts = by_day.cells(regroup), by_day.totals(regroup), _part_periods(days, every)
    lines = {
        start: Line(
            None if start == NO_DATE else period_name(start, every), {}, total, start in parts
        )
        for start, total in sorted(totals.items(), key=lambda pair: (pair[0] == NO_DATE, pair[0]))
    }
    for (start, band), cell in cells.items():
        lines[start].by_band[band] = cell
    first, last = (_date(int(day)).isoformat() for day in days[[0, -1]])
    return OverTime(column, every, list(lines.values()), first, last)


def _part_periods(days: Ints, every: Every) -> set[int]:
    """The first period is partial if the data starts late in it, and the last if it ends early."""
    ends = days[[0, -1]]
    starts, stops = first_days(ends, every), first_days(ends, every, later=1)
    gap = np.median(np.diff(days)) if len(days) > 1 else 1
    missing = np.array([ends[0] - starts[0], stops[1] - 1 - ends[1]])
    is_part = (missing >= gap) & (missing > MISSING_DAYS.get(every, 0))
    return set(starts[is_part].tolist())
