"""A span is the run of days that one side of a comparison covers."""

import calendar
import datetime
from typing import NamedTuple

EPOCH = datetime.date(1970, 1, 1)


def month_end(year: int, month: int) -> datetime.date:
    """This is the last day of a month."""
    return datetime.date(year, month, calendar.monthrange(year, month)[1])


class Span(NamedTuple):
    """A span includes both its first day and its last."""

    first: datetime.date
    last: datetime.date

    @property
    def days(self) -> int:
        """The span lasts so many days."""
        return (self.last - self.first).days + 1

    @property
    def numbers(self) -> tuple[int, int]:
        """These are its first and last day, in days since 1970."""
        return (self.first - EPOCH).days, (self.last - EPOCH).days

    @property
    def _is_whole_months(self) -> bool:
        return self.first.day == 1 and self.last == month_end(self.last.year, self.last.month)

    def years_on(self, years: int) -> "Span":
        """These are the same dates in another year. A whole February stays whole."""

        def moved(day: datetime.date, to_the_end: bool) -> datetime.date:
            end = month_end(day.year + years, day.month)
            return end if to_the_end else end.replace(day=min(day.day, end.day))

        return Span(moved(self.first, False), moved(self.last, self._is_whole_months))

    @property
    def name(self) -> str:
        """People read a span as `2022`, `Jan–Sep 2022` or `7–13 Mar 2022`."""
        first, last = (
            [str(day.day), _MONTHS[day.month - 1], str(day.year)][self._is_whole_months :]
            for day in (self.first, self.last)
        )
        if self._is_whole_months and (self.first.month, self.last.month) == (1, 12):
            first, last = first[1:], last[1:]
        ending = " ".join(last)
        while first and first[-1] == last[-1]:
            first, last = first[:-1], last[:-1]
        return f"{' '.join(first)}–{ending}" if first else ending


_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
