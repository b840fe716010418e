"""Days are gathered into weeks, months, quarters or years, and stray dates are set aside."""

import datetime
import math
import statistics
from collections.abc import Sequence
from functools import lru_cache
from typing import get_args

import numpy as np

from pricebands.analyses.report.result import Every, Line, OverTime, Span
from pricebands.analyses.report.sums import CellSums
from pricebands.core.model import NO_DATE, Ints, Mask

FEWEST_PERIODS, MOST_PERIODS = 6, 24
# A period is whole if the data misses less than its usual gap between days, or no more than this:
# a shop may well be shut on New Year's Day.
MISSING_DAYS = {"quarter": 2, "year": 3}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_EPOCH = datetime.date(1970, 1, 1)
_THURSDAY = 3  # on which 1970 began, in days after Monday
# With more empty periods than this, each stretch of them is one line.
MOST_EMPTY = 100
# A date is far from another if more than so many days lie between them.
FAR = 366
# Far dates are typos if they are a lone row or this share of the rows, and all of them the second.
TYPO_SHARE, ALL_TYPOS_SHARE = 0.01, 0.2
# Programs write these for "no date" or "never".
_PLACEHOLDERS = np.array(
    [
        *("0001-01-01", "1753-01-01", "1899-12-30", "1899-12-31", "1900-01-01", "1904-01-01"),
        *("1969-12-31", "1970-01-01", "2099-12-31", "2999-12-31", "9999-01-01", "9999-12-31"),
    ],
    "datetime64[D]",
).astype(np.intp)


def first_days(days: Ints, every: Every, later: int = 0) -> Ints:
    """Give the first day of each day's period, or of the period `later` periods on."""
    starts = _first_days_of(_period_numbers(days, every) + later, every)
    return np.where(days == NO_DATE, NO_DATE, starts)


def _period_numbers(days: Ints, every: Every) -> Ints:
    """Number each day's period, from the one in which 1970 began."""
    if every == "day":
        return days
    if every == "week":
        return (days + _THURSDAY) // 7
    return days.astype("datetime64[D]").astype("datetime64[M]").astype(np.intp) // _MONTHS[every]


def _first_days_of(numbers: Ints, every: Every) -> Ints:
    if every == "day":
        return numbers
    if every == "week":
        return numbers * 7 - _THURSDAY
    months = numbers * _MONTHS[every]
    return months.astype("datetime64[M]").astype("datetime64[D]").astype(np.intp)


def _date(day: int) -> datetime.date:
    return _EPOCH + datetime.timedelta(day)


@lru_cache(maxsize=4096)  # every group has much the same periods
def period_name(first_day: int, every: Every) -> str:
    """A period has a name such as 2024-03-05, 2024-W10, 2024-03, 2024-Q1 or 2024."""
    day = _date(first_day)
    if every == "week":
        return "{:04}-W{:02}".format(*day.isocalendar()[:2])
    if every == "quarter":
        return f"{day.year:04}-Q{(day.month + 2) // 3}"
    return day.isoformat()[: {"day": 10, "month": 7, "year": 4}[every]]


def suited_to(days: Ints) -> Every:
    """Choose the finest period with the most readable number of lines. Days come in order."""
    numbers = {every: _period_numbers(days, every) for every in get_args(Every)}
    filled = {every: int(np.count_nonzero(np.diff(own))) + 1 for every, own in numbers.items()}
    counts = {every: int(own[-1] - own[0]) + 1 for every, own in numbers.items()}

    def misfit(every: Every) -> float:
        return max(
            math.log(FEWEST_PERIODS / counts[every]), math.log(counts[every] / MOST_PERIODS), 0
        )

    # Where each month has one dated day, the data is by the month, and days would be a false name.
    coarsest: dict[int, Every] = {count: every for every, count in filled.items()}
    return min(coarsest.values(), key=misfit) if len(days) > 1 else "day"


def _starts(days: Ints, every: Every) -> Ints:
    """The first days of all periods from the first day's to the last day's."""
    first, last = _period_numbers(days[[0, -1]], every).tolist()
    return _first_days_of(np.arange(first, last + 1), every)


def _are_among(days: Ints, ordered: Ints) -> Mask:
    """Do what `np.isin` does, without the time that it takes to start."""
    return ordered.searchsorted(days) < ordered.searchsorted(days, "right")


def are_stray(days: Ints, rows: Ints) -> Mask:
    """Mark placeholders, and typos far from all the rest. The days come in order."""
    stray = _are_among(days, _PLACEHOLDERS)
    others = days[~stray]
    for at in np.flatnonzero(stray):
        stray[at] = not (np.abs(others - days[at]) <= FAR).any()
    if not stray.all() and days[-1] - days[0] > FAR:
        stray[~stray] = _are_typos(days[~stray], rows[~stray])
    return stray


def _are_typos(days: Ints, rows: Ints) -> Mask:
    """A typo lies further from the bulk of the dates than the bulk is long."""
    stretches = np.cumsum(np.diff(days, prepend=days[0]) > FAR)
    is_bulk = np.bincount(stretches, rows) > max(1, TYPO_SHARE * rows.sum())
    bulk = days[is_bulk[stretches]]
    if not len(bulk):
        return np.zeros(len(days), bool)
    reach = max(bulk[-1] - bulk[0], FAR)
    is_far: Mask = (days < bulk[0] - reach) | (days > bulk[-1] + reach)
    return is_far if rows[is_far].sum() <= ALL_TYPOS_SHARE * rows.sum() else np.zeros_like(is_far)


class Calendar:
    """A calendar holds the daily sums, and decides once which of their days are real dates."""

    def __init__(self, by_day: CellSums, dated: tuple[Ints, Ints] | None = None) -> None:
        """Where the sums are by `stand_ins`, `dated` has the true days and the rows of each."""
        self._by_day = by_day
        self._lines: dict[Every, dict[int, Line]] = {}
        days, rows = dated or by_day.rows_by_key()
        self.undated_rows = int(rows[days == NO_DATE].sum())
        days, rows = days[days != NO_DATE], rows[days != NO_DATE]
        stray = are_stray(days, rows)
        self.days, self._strays = days[~stray], days[stray]
        self.stray_rows = int(rows[stray].sum())
        self.stray_dates = [_date(day).isoformat() for day in self._strays.tolist()]

    def lines(self, every: Every) -> dict[int, Line]:
        """Each period with rows has a line, by its first day. Rows with no date are at NO_DATE."""
        if every not in self._lines:
            self._lines[every] = self._added_up(every)
        return dict(self._lines[every])

    def _added_up(self, every: Every) -> dict[int, Line]:
        def regroup(days: Ints) -> Ints:
            each, places = np.unique(days, return_inverse=True)
            real = np.where(_are_among(each, self._strays), NO_DATE, each)
            return first_days(real, every)[places]

        parts, lines = _part_periods(self.days, every), {}
        for start, total in self._by_day.totals(regroup).items():
            name = None if start == NO_DATE else period_name(start, every)
            lines[start] = Line(name, {}, total, start in parts, start)
        for (start, band), cell in self._by_day.cells(regroup).items():
            lines[start].by_band[band] = cell
        return lines

    def stand_ins(self, days: Ints, every: Every | None) -> Ints:
        """One day can stand for all that share its month and its period in `over_time`."""
        if not len(self.days):
            return days
        every = every or suited_to(self.days)
        firsts = np.maximum(first_days(days, every), first_days(days, "month"))
        real = _are_among(days, self.days)
        _, at, places = np.unique(firsts[real], return_index=True, return_inverse=True)
        result = days.copy()
        result[real] = days[real][at][places]
        return result

    def year_apart(self) -> tuple[Line, Line] | None:
        """Give the latest whole months, up to twelve, after the same months a year earlier."""
        pairs = self._pairs_a_year_apart(_months_or_coarser(self.days))
        if not pairs:
            return None
        return spanned([then for then, _ in pairs]), spanned([now for _, now in pairs])

    def to_compare(self) -> tuple[Span, Span] | None:
        """Give the months of `year_apart`, or else the last two whole months or weeks."""
        months = _months_or_coarser(self.days)
        if pairs := self._pairs_a_year_apart(months):
            then, now = zip(*pairs, strict=True)
            return _span(then, months), _span(now, months)
        choices: tuple[Every, ...] = (months, "week")
        for every in choices:
            whole = [line for line in self.lines(every).values() if line.name and not line.is_part]
            if len(whole) > 1:
                return _span(whole[-2:-1], every), _span(whole[-1:], every)
        return None

    def _pairs_a_year_apart(self, every: Every) -> list[tuple[Line, Line]]:
        starts, per_year = _starts(self.days, every).tolist(), 12 // _MONTHS[every]
        lines = self.lines(every) if len(starts) > per_year else {}
        whole = [line if (line := lines.get(one)) and not line.is_part else None for one in starts]
        pairs: list[tuple[Line, Line]] = []
        for then, now in reversed(list(zip(whole, whole[per_year:], strict=False))):
            if then and now and len(pairs) < per_year:
                pairs.insert(0, (then, now))
            elif pairs:
                break
        return pairs

    def over_time(self, column: str, every: Every | None) -> OverTime | None:
        """Each period has a line, and rows with no date come last. It needs one real date."""
        if not len(self.days):
            return None
        every = every or suited_to(self.days)
        lines = self.lines(every)
        undated = [lines.pop(NO_DATE)] if NO_DATE in lines else []
        periods = _with_empty_periods(lines, _starts(self.days, every), every)
        first, last = (_date(int(day)).isoformat() for day in self.days[[0, -1]])
        return OverTime(column, every, periods + undated, first, last, self.year_apart())


def _span(lines: Sequence[Line], every: Every) -> Span:
    following = first_days(np.array([lines[-1].first_day]), every, later=1)
    return Span(_date(lines[0].first_day), _date(int(following[0]) - 1))


def _months_or_coarser(days: Ints) -> Every:
    """Data whose dates are whole quarters or years apart has no months to speak of."""
    steps = np.diff(_period_numbers(days, "month"))
    coarse: tuple[Every, ...] = ("year", "quarter")
    fitting = (one for one in coarse if steps.all() and not (steps % _MONTHS[one]).any())
    return next(fitting, "month")


def spanned(lines: Sequence[Line]) -> Line:
    """Add up periods that follow each other, under a name such as 2024-01..2024-09."""
    first, last = lines[0], lines[-1]
    by_band = {
        band: first.total.added(line.by_band[band] for line in lines if band in line.by_band)
        for band in sorted({band for line in lines for band in line.by_band})
    }
    name = first.name if first is last else f"{first.name}..{last.name}"
    return Line(name, by_band, first.total.added(by_band.values()), first_day=first.first_day)


def _with_empty_periods(lines: dict[int, Line], starts: Ints, every: Every) -> list[Line]:
    nothing = next(iter(lines.values())).total.added(())
    is_short, after = len(starts) - len(lines) <= MOST_EMPTY, 0
    periods: list[Line] = []

    def empty(start: int) -> Line:
        return Line(period_name(start, every), {}, nothing, first_day=start)

    for start, line in lines.items():
        at = int(starts.searchsorted(start))
        if is_short or at - after < 2:
            periods += map(empty, starts[after:at].tolist())
        else:
            periods.append(spanned([empty(int(starts[after])), empty(int(starts[at - 1]))]))
        periods.append(line)
        after = at + 1
    return periods


def _part_periods(days: Ints, every: Every) -> set[int]:
    """The first period is partial if the data starts late in it, and the last if it ends early."""
    ends = days[[0, -1]]
    starts, stops = first_days(ends, every), first_days(ends, every, later=1)
    missing = np.array([ends[0] - starts[0], stops[1] - 1 - ends[1]])
    if every == "month" and _date(int(ends[0])).timetuple().tm_yday == 2:
        missing[0] = 0  # only New Year's Day is missing
    is_part = missing > MISSING_DAYS.get(every, 0)
    if is_part.any() and len(days) > 1:
        is_part &= missing >= statistics.median(np.diff(days).tolist())
    return set(starts[is_part].tolist())
