"""`Growth` says why revenue moved between two periods."""

import calendar
import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from pricebands.analyses.fit.result import Bands
from pricebands.analyses.report.result import Cell, Finding
from pricebands.analyses.result import Result
from pricebands.core.model import Json, RowCounts
from pricebands.core.notices import Notice
from pricebands.core.plan import Plan
from pricebands.core.revenue import ByStatus
from pricebands.core.wording import phrase, say, tidy

EPOCH = datetime.date(1970, 1, 1)
_MONTHS = (
    *(phrase("Jan"), phrase("Feb"), phrase("Mar"), phrase("Apr"), phrase("May"), phrase("Jun")),
    *(phrase("Jul"), phrase("Aug"), phrase("Sep"), phrase("Oct"), phrase("Nov"), phrase("Dec")),
)


def month_end(year: int, month: int) -> datetime.date:
    """Give the last day of a month."""
    return datetime.date(year, month, calendar.monthrange(year, month)[1])


class Span(NamedTuple):
    """A span includes both its first day and its last."""

    first: datetime.date
    last: datetime.date

    @property
    def days(self) -> int:
        """The number of days in the span."""
        return (self.last - self.first).days + 1

    @property
    def numbers(self) -> tuple[int, int]:
        """The first and last day, in days since 1970."""
        return (self.first - EPOCH).days, (self.last - EPOCH).days

    @property
    def _is_whole_months(self) -> bool:
        return self.first.day == 1 and self.last == month_end(self.last.year, self.last.month)

    def years_on(self, years: int) -> "Span":
        """Give the same dates in another year. A whole February stays whole."""

        def moved(day: datetime.date, to_the_end: bool) -> datetime.date:
            end = month_end(day.year + years, day.month)
            return end if to_the_end else end.replace(day=min(day.day, end.day))

        return Span(moved(self.first, False), moved(self.last, self._is_whole_months))

    @property
    def name(self) -> str:
        """The span as people read it: `2022`, `Jan–Sep 2022` or `7–13 Mar 2022`."""
        first, last = self
        if not self._is_whole_months:
            if first == last:
                text = phrase("{day} {month} {year}")
            elif first.year != last.year:
                text = phrase("{day} {month} {year}–{to_day} {to_month} {to_year}")
            elif first.month != last.month:
                text = phrase("{day} {month}–{to_day} {to_month} {year}")
            else:
                text = phrase("{day}–{to_day} {month} {year}")
        elif (first.month, last.month) == (1, 12):
            text = phrase("{year}") if first.year == last.year else phrase("{year}–{to_year}")
        elif first.year != last.year:
            text = phrase("{month} {year}–{to_month} {to_year}")
        elif first.month != last.month:
            text = phrase("{month}–{to_month} {year}")
        else:
            text = phrase("{month} {year}")
        start = {"day": first.day, "month": say(_MONTHS[first.month - 1]), "year": first.year}
        end = {"to_day": last.day, "to_month": say(_MONTHS[last.month - 1]), "to_year": last.year}
        return say(text, **start, **end)


# A product is `unsold` if it has no positive units and revenue in either period.
Status: TypeAlias = Literal["continuing", "new", "dropped", "unsold"]


class Effects(NamedTuple):
    """The effects add up to the change of revenue. Price and mix need a product column."""

    price: float | None
    volume: float
    mix: float | None
    new: float
    dropped: float
    other: float


class Period(NamedTuple):
    """A period is a span of days, with the sums of its rows."""

    span: Span
    cell: Cell
    trading_days: int

    def to_dict(self) -> Json:
        """Give the period as the JSON has it."""
        days = {"from": self.span.first.isoformat(), "to": self.span.last.isoformat()}
        return self.cell.to_dict() | days | {"trading_days": self.trading_days}


class BandGrowth(NamedTuple):
    """How the revenue of one band's products moved."""

    band: int
    label: str
    then: Cell
    now: Cell
    effects: Effects

    def to_dict(self) -> Json:
        """Give the band as the JSON has it."""
        cells = {"then": self.then.to_dict(), "now": self.now.to_dict()}
        return self._asdict() | cells | {"effects": self.effects._asdict()}


class Mover(NamedTuple):
    """A mover is one of the products whose revenue changed most."""

    name: str
    status: Status
    band: int
    then: Cell
    now: Cell
    price_then: float | None
    price_now: float | None
    change: float

    def to_dict(self) -> Json:
        """Give the product as the JSON has it."""
        return self._asdict() | {"then": self.then.to_dict(), "now": self.now.to_dict()}


class ProductCounts(NamedTuple):
    """How many products sold in both periods, only in the later, and only in the earlier."""

    continuing: int
    new: int
    dropped: int


@dataclass(frozen=True, kw_only=True, repr=False)
class Growth(Result):
    """The change of revenue between two periods is split into its causes, in each band."""

    files: Sequence[str]
    columns: Plan
    fit: Bands
    input: RowCounts
    left_out: Sequence[ByStatus]
    then: Period
    now: Period
    effects: Effects
    products: ProductCounts
    bands: Sequence[BandGrowth]  # band 0 first, if it has rows
    movers: Sequence[Mover]  # the largest change first
    findings: Sequence[Finding] = ()
    notices: tuple[Notice, ...] = ()

    def __repr__(self) -> str:
        return f"Growth({self.then.span.name} to {self.now.span.name}, change={self.change})"

    @property
    def edges(self) -> list[float]:
        """The prices at which one band ends and the next starts."""
        return self.fit.edges

    @property
    def change(self) -> float:
        """Revenue now less revenue then."""
        return change_of(self.then.cell, self.now.cell)

    def to_dict(self) -> Json:
        """Give every figure, for JSON."""
        return {
            "then": self.then.to_dict(),
            "now": self.now.to_dict(),
            "edges": self.edges,
            "effects": self.effects._asdict(),
            "products": self.products._asdict(),
            "bands": [band.to_dict() for band in self.bands],
            "movers": [mover.to_dict() for mover in self.movers],
            "findings": [finding._asdict() for finding in self.findings],
            "notices": [notice.to_dict() for notice in self.notices],
            "columns": self.columns.to_dict(),
            "input": self.input.to_dict(of_a_report=True),
            "left_out": [line._asdict() for line in self.left_out],
        }

    def rows(self) -> list[Json]:
        """Give a row for each band, one for all of them, and one for each mover, for CSV."""
        labels = {band.band: band.label for band in self.bands}

        def row(part: str, name: str | None, band: int | None, then: Cell, now: Cell) -> Json:
            label = "All" if band is None else labels[band]
            found: Json = {"part": part, "name": name, "band": band, "label": label}
            for when, cell in ("then", then), ("now", now):
                found |= {f"{key}_{when}": figure for key, figure in cell.measures.items()}
            return found | {"change": change_of(then, now)} | dict.fromkeys(Effects._fields)

        return [
            *(row("bands", None, b.band, b.then, b.now) | b.effects._asdict() for b in self.bands),
            row("all", None, None, self.then.cell, self.now.cell) | self.effects._asdict(),
            *(row("movers", one.name, one.band, one.then, one.now) for one in self.movers),
        ]


def settled(difference: float, size: float) -> float:
    """Round a difference of sums of this size to 14 of their digits. The rest is noise."""
    exponent = int(f"{size:e}".partition("e")[2])
    return tidy(round(difference, 13 - exponent)) + 0.0


def change_of(then: Cell, now: Cell) -> float:
    """Give the change of revenue from one cell to the other."""
    return settled(now.amount - then.amount, max(abs(then.amount), abs(now.amount)))
