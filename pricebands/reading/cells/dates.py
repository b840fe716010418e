"""Reads a column of cells as days since 1970, and a date in a condition as a span of time.

It is given a cell's shape, in which every digit is a 1, so it runs once for very many cells.

Such a number is a date only within the years that a file of orders may have. That keeps out years,
week numbers, small counts and most ids.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple, TypeAlias, get_args

import numpy as np

from pricebands.core.arrow_arrays import Bytes, Cells, Offsets, cells_of, layout_of, shapes_of, take
from pricebands.core.model import DAY_SECONDS, NO_DATE, DateOrder, Floats, Ints, Mask
from pricebands.reading.cells import amounts

# Where a number's digits start among the cell's bytes, and how many there are.
Field: TypeAlias = tuple[int, int]
ABSENT: Field = (0, 0)
LONGEST = 80

# In English, German, French, Spanish, Italian, Portuguese, Dutch and Russian. A word is a month
# if it is one of these, or starts those of one month only.
_MONTHS = (
    "january januar jänner janvier enero gennaio janeiro januari январь января",
    "february februar février fevrier febrero febbraio fevereiro februari февраль февраля",
    "march märz mrz mars marzo março maart mrt март марта",
    "april avril abril aprile апрель апреля",
    "may mai mayo maggio maio mei май мая",
    "june juni juin junio giugno junho июнь июня",
    "july juli juillet julio luglio julho июль июля",
    "august août aout agosto augustus август августа",
    "september septembre septiembre settembre setembro сентябрь сентября",
    "october oktober octobre octubre ottobre outubro октябрь октября",
    "november novembre noviembre novembro ноябрь ноября",
    "december dezember décembre decembre diciembre dicembre dezembro декабрь декабря",
)
# What may stand in a date and says nothing: weekdays, ordinal endings, "of" and "at".
_IDLE_WORDS = re.compile(
    r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|st|nd|rd|th|er|of|de|at|um"
    r"|à|uhr|hr?s|г|года|[年月日号년월일]|[月火水木金土]|星期.|周."
)
_TIME = re.compile(
    r"T?(?P<early>[上下]午|午[前後]|오[전후])? ?(?P<hour>11?)[:时時](?P<minute>11)分?"
    r"(?::?(?P<second>11)秒?(?:[.,]1+)?)?(?: ?(?P<late>(?i:[ap])\.? ?(?i:m)\b\.?))?"
    r"(?: ?(?:Z|[A-Z]{2,5})\b)?(?: ?[-+]11?(?::?11)?\b)?(?: ?\([^)]*\)| [A-Z]\w+/\w+| [A-Z]{3,4})?"
)
_COMPACT = re.compile(r"1{8}(?:(?P<joint>[T _]?)(?P<time>1{6})Z?)?(?:\.1)?")
_AFTERNOON = ("p", "P", "下午", "午後", "오후")
LAST_YEAR = 2039
# In a shape every digit is a 1. A large typed float is shown with an exponent.
_SHAPE = re.compile(r"\s*(?:(?:1{5}|1{9,10}|1{12,13})(?:[.,]1+)?|1(?:\.1+)?e\+11?)\s*")

ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)
# A two-digit year below this is in the 2000s, as POSIX has it.
CENTURY_PIVOT = 69
# Eight digits are a date only within these years.
COMPACT_YEARS = (1900, 2199)


class DateShape(NamedTuple):
    """A date's shape says where each of its numbers stands among the cell's bytes."""

    # Year, month and day. If `order_is_open`, the three numbers as they stand.
    fields: tuple[Field, Field, Field]
    named_month: int = 0
    order_is_open: bool = False
    is_compact: bool = False  # 20240131, which could be any number
    time: tuple[Field, Field, Field] = (ABSENT, ABSENT, ABSENT)
    # On a 12-hour clock, the hours to add: 0 or 12.
    half_day: int | None = None


@lru_cache(maxsize=1 << 14)
def date_shape(shape: str) -> DateShape | None:
    """A shape is a date, with or without a time, only if every word in it is understood."""
    if len(shape) > LONGEST or "1" not in shape:
        return None
    text = re.sub("[\\s'`\"=\u200e\u200f]", " ", shape)

    def field(start: int, stop: int) -> Field:
        return len(shape[:start].encode(errors="surrogateescape")), stop - start

    clock = _TIME.search(text)
    if clock:
        text = text[: clock.start()] + " " * len(clock[0]) + text[clock.end() :]
    date = _compact(text) if shape.isascii() else None
    if date is None:
        numbers = [field(*number.span()) for number in re.finditer("1+", text)]
        date = _date(text, numbers)
    if date is None or clock is None:
        return date
    hour, minute, second = (
        field(*clock.span(part)) if clock[part] else ABSENT for part in ("hour", "minute", "second")
    )
    half_day = None
    if half := clock["early"] or clock["late"]:
        half_day = 12 if half.startswith(_AFTERNOON) else 0
    return date._replace(time=(hour, minute, second), half_day=half_day)


def _compact(text: str) -> DateShape | None:
    match = _COMPACT.fullmatch(text.strip())
    if match is None:
        return None
    at = text.index("1")
    date = DateShape(((at, 4), (at + 4, 2), (at + 6, 2)), is_compact=True)
    if not match["time"]:
        return date
    at += match.start("time")
    return date._replace(time=((at, 2), (at + 2, 2), (at + 4, 2)))


def _date(text: str, numbers: list[Field]) -> DateShape | None:
    words = [word.lower() for word in re.findall(r"[^\W\d_]+", text)]
    months = [_month(word) for word in words if not _IDLE_WORDS.fullmatch(word)]
    if re.search(r"[^\w ,./()-]", text) or not all(months) or len(months) > 1:
        return None
    if months:
        return _with_named_month(numbers, months[0])
    widths = "".join(str(min(width, 9)) for _, width in numbers)
    year_marked = "年" in text or "년" in text
    if re.fullmatch("4[12]", widths) and (year_marked or re.fullmatch("1111[-/]11", text.strip())):
        return DateShape((numbers[0], numbers[1], ABSENT))  # a month, as its first day
    if re.fullmatch("4[12][12]", widths) or (year_marked and re.fullmatch("2[12][12]", widths)):
        return DateShape((numbers[0], numbers[1], numbers[2]))
    joints = re.fullmatch(r"\D*1+([-./]) ?1+\1 ?1+\D*", text)
    if not joints or not re.fullmatch("[12][12][24]|2[12]1", widths):
        return None
    if joints[1] == ".":
        return DateShape((numbers[2], numbers[1], numbers[0])) if widths[2] != "1" else None
    return DateShape((numbers[0], numbers[1], numbers[2]), order_is_open=True)


def _with_named_month(numbers: list[Field], month: int) -> DateShape | None:
    widths = "".join(str(min(width, 9)) for _, width in numbers)
    if widths == "4":
        return DateShape((numbers[0], ABSENT, ABSENT), month)
    if re.fullmatch("4[12]", widths):
        return DateShape((numbers[0], ABSENT, numbers[1]), month)
    if re.fullmatch("[12][24]", widths):
        return DateShape((numbers[1], ABSENT, numbers[0]), month)
    return None


def _month(word: str) -> int:
    """Months are numbered from 1, and a word that is no month gets 0."""
    found = [
        number
        for number, names in enumerate(_MONTHS, 1)
        if len(word) >= 3 and any(name.startswith(word) for name in names.split())
    ]
    return found[0] if len(found) == 1 else 0


class _Clock(NamedTuple):
    """A clock counts in units of so many seconds, and shows `at_1970` at the start of 1970."""

    unit: float
    at_1970: int
    first_year: int


_CLOCKS = (_Clock(DAY_SECONDS, 25_569, 1990), _Clock(1, 0, 2000), _Clock(0.001, 0, 2000))


def may_be_a_date(shape: str) -> bool:
    """Cells of this shape are bare numbers of the right length."""
    return bool(_SHAPE.fullmatch(shape))


def seconds_of(numbers: Floats) -> Floats:
    """Convert numbers to whole seconds since 1970, or NaN if no clock makes a likely date."""
    found = np.full(len(numbers), np.nan)
    for clock in _CLOCKS:
        # A fraction of a day is seldom exact, so it goes to the nearest second.
        whole = np.rint if clock.unit > 1 else np.floor
        seconds = whole((numbers - clock.at_1970) * clock.unit)
        is_likely = (seconds >= _start_of(clock.first_year)) & (seconds < _start_of(LAST_YEAR + 1))
        found[is_likely] = seconds[is_likely]
    found[_is_a_day_and_hour(numbers)] = np.nan
    return found


def _start_of(year: int) -> int:
    return int(np.datetime64(str(year), "s").astype(np.int64))


def _is_a_day_and_hour(numbers: Floats) -> Mask:
    """2024013112 is noon on 31 January 2024 far more often than it is a second in 2034."""
    found = (numbers >= 1990e6) & (numbers < (LAST_YEAR + 1) * 1e6)
    some = numbers[found]
    month, day, hour = some // 10_000 % 100, some // 100 % 100, some % 100
    found[found] = (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31) & (hour < 24)
    return np.asarray(found)


_NO_SHAPE = DateShape((ABSENT, ABSENT, ABSENT))


@dataclass(frozen=True, eq=False)
class Dates:
    """A column's dates, as far as they can be read before their order is known."""

    # A day is NO_DATE if its cell is no date, or if it depends on the order of day and month.
    days: Ints
    # The time of day, worked out only for a condition that names one.
    seconds: Callable[[], Ints]
    # For cells such as 01/02/2024: their rows, and their days when read in each order.
    open_rows: Ints
    readings: Mapping[str, Ints]

    @classmethod
    def typed(cls, days: Ints, seconds: Ints) -> "Dates":
        """Dates that a file stores as dates leave no doubt about the order of day and month."""
        return cls(days, partial(np.asarray, seconds), np.empty(0, dtype=np.intp), {})

    def read_with(self, order: str | None) -> Ints:
        """Settle cells such as 01/02/2024 by an order. Without one they stay NO_DATE."""
        if not len(self.open_rows) or order is None:
            return self.days
        days = self.days.copy()
        days[self.open_rows] = self.readings[order]
        return days

    def readable(self) -> Mask:
        """A cell is readable if it is a date in at least one order."""
        found: Mask = self.days != NO_DATE
        for days in self.readings.values():
            found[self.open_rows] |= days != NO_DATE
        return found


@dataclass(frozen=True, eq=False)
class _Digits:
    """Read the same field of every cell, wherever each one's shape has it."""

    data: Bytes
    starts: Offsets
    shapes: list[DateShape]
    shape_of_row: Ints

    def per_row(self, of_shapes: list[int]) -> Any:
        """Each row gets its shape's value. If all shapes agree, one number stands for all rows."""
        if len(set(of_shapes)) == 1:
            return of_shapes[0]
        return np.array(of_shapes, dtype=np.int32)[self.shape_of_row]

    def _bytes_at(self, places: Any) -> Bytes:
        """Cells of one shape are equally long, so their bytes at one place need no looking up."""
        if len(self.shapes) == 1 and len(self.starts):
            return np.asarray(self.data.reshape(len(self.starts), -1)[:, places])
        return np.asarray(self.data.take(self.starts + places, mode="clip"))

    def number(self, fields: list[Field]) -> Ints:
        """Each row gets the number in its shape's field, or 0 if the field is absent."""
        widths = self.per_row([width for _, width in fields])
        lasts = self.per_row([start + width - 1 for start, width in fields])
        total = np.zeros(len(self.starts), dtype=np.int32)
        for place in range(max(width for _, width in fields)):
            digits = self._bytes_at(lasts - place) - np.uint8(ord("0"))
            total += digits * (widths > place) * np.int32(10**place)
        return np.asarray(total)

    def seconds(self) -> Ints:
        """Each row gets its time of day, in seconds since midnight."""
        hour, minute, second = (
            self.number([shape.time[part] for shape in self.shapes]) for part in range(3)
        )
        half_days = [-1 if shape.half_day is None else shape.half_day for shape in self.shapes]
        half_day = self.per_row(half_days)
        hour = np.where(np.less(half_day, 0), hour, hour % 12 + half_day)
        return np.asarray(hour * 3600 + minute * 60 + second)


def of_cells(cells: Cells) -> Dates:
    """In a column that is known to hold dates, Excel's serial days and Unix times are dates too."""
    texts, shape_of_row = shapes_of(cells)
    written = _by_shape(cells, texts, shape_of_row)
    is_number = np.array([may_be_a_date(text) for text in texts], dtype=bool)
    if not is_number.any():
        return written
    rows = np.flatnonzero(is_number[shape_of_row])
    moments = seconds_of(amounts.of_cells(take(cells, rows)).values)
    is_date = ~np.isnan(moments)
    rows, days = rows[is_date], written.days.copy()
    days[rows], times = np.divmod(moments[is_date].astype(np.int64), DAY_SECONDS)

    def seconds() -> Ints:
        found = written.seconds()
        found[rows] = times
        return found

    return replace(written, days=days, seconds=seconds)


def of_written(cells: Cells) -> Dates:
    """Only cells that are written as dates are read, so 45443 is none."""
    return _by_shape(cells, *shapes_of(cells))


def _by_shape(cells: Cells, texts: list[str], shape_of_row: Ints) -> Dates:
    """Each shape of cell is parsed once, and a cell whose order is open is read in every order."""
    data, offsets = layout_of(cells)
    shapes = [date_shape(text) or _NO_SHAPE for text in texts] or [_NO_SHAPE]
    digits = _Digits(data, offsets[:-1], shapes, shape_of_row)
    numbers = [digits.number([shape.fields[at] for shape in shapes]) for at in range(3)]
    widths = [digits.per_row([shape.fields[at][1] for shape in shapes]) for at in range(3)]
    is_open = np.broadcast_to(digits.per_row([shape.order_is_open for shape in shapes]), len(cells))

    def read(year_at: int, month_at: int, day_at: int) -> Ints:
        year, month, day = numbers[year_at], numbers[month_at], numbers[day_at]
        if any(shape.fields[year_at][1] != 4 for shape in shapes):
            century = np.where(year < CENTURY_PIVOT, 2000, 1900)
            year = (year + century * np.equal(widths[year_at], 2)) * np.greater(widths[year_at], 1)
        month = month + digits.per_row([shape.named_month for shape in shapes])
        return days_of(year, month, day + np.equal(widths[day_at], 0))

    days = np.full(len(cells), NO_DATE, dtype=np.intp) if is_open.all() else read(0, 1, 2)
    if any(shape.is_compact for shape in shapes):
        unlikely = (numbers[0] < COMPACT_YEARS[0]) | (numbers[0] > COMPACT_YEARS[1])
        days[np.logical_and(unlikely, digits.per_row([one.is_compact for one in shapes]))] = NO_DATE
    open_rows = np.flatnonzero(is_open)
    readings: dict[str, Ints] = {}
    if len(open_rows):
        days[open_rows] = NO_DATE
        for order in ORDERS:
            readings[order] = read(*(order.index(part) for part in "ymd"))[open_rows]
    return Dates(days, digits.seconds, open_rows, readings)


@cache
def _month_starts() -> Ints:
    """The table has the first day of each month, from January of the year 0 to that of 10000."""
    months = np.arange(-1970 * 12, (10_000 - 1970) * 12 + 1).astype("datetime64[M]")
    return months.astype("datetime64[D]").astype(np.intp)


def days_of(year: Ints, month: Ints, day: Ints) -> Ints:
    """Convert dates to days since 1970, or NO_DATE if the calendar has no such date."""
    index = year * 12 + month - 1
    days = _month_starts().take(index, mode="clip") + (day - 1)
    exists = (year > 0) & (month >= 1) & (month <= 12) & (day >= 1)
    exists &= days < _month_starts().take(index + 1, mode="clip")
    return np.where(exists, days, NO_DATE)


def iso_days(names: list[str]) -> list[str]:
    """Names are read as days only if just one order of day and month fits them all."""
    cells = of_written(cells_of(names))
    readings = {tuple(cells.read_with(order).tolist()) for order in ORDERS}
    fitting = [days for days in readings if NO_DATE not in days]
    if len(fitting) != 1 or cells.seconds().any():
        return []
    return list(np.array(fitting[0], dtype="datetime64[D]").astype(str))


class DateSpan(NamedTuple):
    """A span is all the time that a written date covers, so `2024-03` is the whole of March."""

    text: str
    dates: Dates  # of one cell: where the span starts
    unit: str  # how long it lasts, as NumPy names units of time

    @classmethod
    def of(cls, text: str) -> "DateSpan | None":
        """The smallest part that is written sets the span's length. Other text gives None."""
        if re.fullmatch("[12][0-9]{3}", text):
            return cls(text, of_written(cells_of([f"{text}-01-01"])), "Y")
        shape = date_shape(re.sub("[0-9]", "1", text))
        start = of_written(cells_of([text]))
        if shape is None or not start.readable()[0]:
            return None
        if shape.time[0] != ABSENT:
            return cls(text, start, "m" if shape.time[2] == ABSENT else "s")
        return cls(text, start, "M" if shape.fields[2] == ABSENT else "D")

    def seconds(self, order: str) -> tuple[int, int]:
        """The span runs from the first of these seconds since 1970 to just before the second.

        A date that does not exist in the given order is read in an order that fits it.
        """
        readings = (int(self.dates.read_with(one)[0]) for one in (order, *ORDERS))
        day = next(day for day in readings if day != NO_DATE)
        start = day * DAY_SECONDS + int(self.dates.seconds()[0])
        following = np.array(start, "datetime64[s]").astype(f"datetime64[{self.unit}]") + 1
        return start, int(following.astype("datetime64[s]").astype(np.int64))
