"""The options of `growth`, and the two periods that they name or leave to be chosen."""

import datetime
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from numbers import Integral
from typing import get_args

from pricebands.analyses.growth import words
from pricebands.analyses.growth.result import Period
from pricebands.analyses.report.options import ReportOptions
from pricebands.analyses.report.periods import Calendar
from pricebands.analyses.report.result import EPOCH, Span, month_end
from pricebands.core.errors import DataError, UsageError, flag, require
from pricebands.core.language import ENGLISH, speaking
from pricebands.core.model import DAY_SECONDS, DateOrder, Ints
from pricebands.core.notices import Notice
from pricebands.core.wording import quoted
from pricebands.reading import DateSpan, ReadOptions


def spans_asked_for(
    then: str | None, now: str | None, order: DateOrder | None
) -> tuple[Span, Span] | None:
    """Read --then and --now, if any. One alone is set against the like period a year away."""
    earlier = None if then is None else _span_of(str(then), flag("--then"), order)
    later = None if now is None else _span_of(str(now), flag("--now"), order)
    earlier = earlier or (later and _a_year_away(later, str(now), -1))
    later = later or (earlier and _a_year_away(earlier, str(then), 1))
    if earlier is None or later is None:
        return None
    one, other = _in_english(earlier), _in_english(later)
    require(
        earlier.last < later.first or later.last < earlier.first,
        f"the periods {one} and {other} overlap. Give {flag('--then')} and "
        f"{flag('--now')} with no day in common.",
    )
    message = f"{flag('--then')} ({one}) must come before {flag('--now')} ({other})."
    require(earlier.last < later.first, message)
    return earlier, later


def _in_english(span: Span) -> str:
    """Name a span for an error, which is never translated."""
    with speaking(ENGLISH):
        return span.name


def _a_year_away(span: Span, written: str, years: int) -> Span:
    """Move weeks by 52 weeks, so that they keep their weekdays, and other spans by a year."""
    is_in_weeks = all("W" in end for end in written.upper().split(".."))
    if is_in_weeks or span.days == 7:
        return Span(*(day + datetime.timedelta(weeks=52 * years) for day in span))
    return span.years_on(years)


def _span_of(text: str, option: str, order: DateOrder | None) -> Span:
    ends = [_period_of(part.strip(), option, order) for part in text.split("..", 1)]
    first, last = ends[0], ends[-1]
    if first is None or last is None or first.first.year < 1000 or last.last.year > 9000:
        raise UsageError(
            f"{option} takes a period such as 2024, 2024-Q1, 2024-03 or 2024-03-15, or a span such "
            f"as 2024-01..2024-09, and not {quoted(text)}."
        )
    require(first.first <= last.last, f"{option} ends before it starts: {quoted(text)}.")
    return Span(first.first, last.last)


def _period_of(text: str, option: str, order: DateOrder | None) -> Span | None:
    """Read a date as a condition has it, or a quarter or a week as a report names it."""
    if named := re.fullmatch(r"([0-9]{4})-?([QW])([0-9]{1,2})", text.upper()):
        year, number = int(named[1]), int(named[3])
        with suppress(ValueError):
            if named[2] == "Q":
                return Span(datetime.date(year, 3 * number - 2, 1), month_end(year, 3 * number))
            return Span(*(datetime.date.fromisocalendar(year, number, day) for day in (1, 7)))
        return None
    written = DateSpan.of(text) if text else None
    if written is None or written.unit not in "YMD":
        return None
    readings = {written.seconds(one) for one in ([order] if order else get_args(DateOrder))}
    require(
        len(readings) == 1,
        f"in {option}, {quoted(text)} could be more than one date. Write it as 2024-03-15, or "
        f"add {flag('--date-order')}.",
    )
    start, stop = readings.pop()
    return Span(_date_of(start // DAY_SECONDS), _date_of(stop // DAY_SECONDS - 1))


def _date_of(day: int) -> datetime.date:
    return EPOCH + datetime.timedelta(int(day))


def spans_in(calendar: Calendar, asked: tuple[Span, Span] | None) -> tuple[Span, Span]:
    """Choose the periods unless they were asked for, and refuse one with no rows."""
    if not len(calendar.days):
        raise DataError("no row has a real date, so there are no periods to compare.")
    dates = f"The dates run from {_date_of(calendar.days[0])} to {_date_of(calendar.days[-1])}."
    spans = asked or calendar.to_compare()
    if spans is None:
        raise DataError(
            f"the rows cover too short a time to have two whole weeks. {dates} To compare days, "
            f"name them with {flag('--then')} and {flag('--now')}."
        )
    if empty := [_in_english(span) for span in spans if not trading_days(calendar.days, span)]:
        raise DataError(f"there are no sales in {' or in '.join(empty)}. {dates}")
    return spans


def trading_days(days: Ints, span: Span) -> int:
    """Count a span's days that have rows."""
    first, last = span.numbers
    return int(((first <= days) & (days <= last)).sum())


def notices_about(then: Period, now: Period, calendar: Calendar, chosen: bool) -> Iterator[Notice]:
    """List the reasons other than trade for which the periods may differ."""
    earlier, later = then.span, now.span
    if earlier.days != later.days:
        yield words.unlike_lengths(earlier, later)
    days = then.trading_days, now.trading_days
    first, last = map(_date_of, calendar.days[[0, -1]].tolist())
    if days[0] != days[1] and days != (earlier.days, later.days):
        is_cut = not chosen and (earlier.first < first or last < later.last)
        yield words.unlike_trading_days(then, now, Span(first, last) if is_cut else None)
    if chosen and later != earlier.years_on(1):
        yield words.seasonal()
    if chosen and later.last < last:
        yield words.later_rows(last, later)
    if calendar.stray_rows:
        yield words.stray_dates(calendar.stray_rows, calendar.stray_dates)


@dataclass(frozen=True, kw_only=True)
class GrowthOptions:
    """The two periods, with the bands and the columns chosen as a report's."""

    report: ReportOptions
    then: str | None = None
    now: str | None = None
    top: int | None = None

    def __post_init__(self) -> None:
        columns = self.report.columns
        is_count = isinstance(self.top, Integral) and int(self.top) >= 1
        require(self.top is None or is_count, f"{flag('--top')} takes a whole number from 1.")
        message = f"growth compares sales, so {flag('--kind')} can only be sales."
        require(columns.kind in (None, "sales"), message)
        require(
            not columns.names("sum", "mean", "count", "across"),
            f"growth explains revenue alone, so it takes no {flag('--sum')}, {flag('--mean')}, "
            f"{flag('--count')} or {flag('--across')}.",
        )
        message = f"with {flag('--no-guess')}, name the column of dates with {flag('--date')}."
        require(columns.may_have("date"), message)
        message = f"{flag('--top')} goes with {flag('--product')}."
        require(self.top is None or columns.may_have("product"), message)

    def reading(self, options: ReadOptions) -> ReadOptions:
        """Give the options to read as a report does, with only the top level of saved bands."""
        message = f"growth takes no {flag('--by')}. Choose one group with {flag('--where')}."
        require(options.by is None, message)
        options = self.report.reading(options)
        require(
            options.sum_per is None,
            "growth puts each product in the band of its price, so it cannot use bands of order "
            f"values ({flag('--sum-per')}).",
        )
        spans_asked_for(self.then, self.now, options.date_order)  # to refuse before reading
        assert options.report
        request = replace(options.report, guesses_across=False, guesses_profit=False)
        return replace(options, by=None, saved_groups=(), report=request)
