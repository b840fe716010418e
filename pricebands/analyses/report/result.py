"""`Report` says what sells in each band, who sells there, and how that is changing."""

import calendar
import datetime
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple, Self, TypeAlias

from pricebands.analyses.fit.result import Bands
from pricebands.analyses.report.later import Later
from pricebands.analyses.result import Result, rows_by_group
from pricebands.core.errors import TRUSTED_ROWS
from pricebands.core.model import Json, RowCounts
from pricebands.core.notices import Notice
from pricebands.core.plan import Kind, Plan
from pricebands.core.revenue import ByStatus, Statement, revenue_to_dict
from pricebands.core.wording import phrase, say, shown_period, tidy

Every: TypeAlias = Literal["day", "week", "month", "quarter", "year"]


@dataclass(frozen=True)
class Cell:
    """A cell holds the sums of some rows, such as those of one brand in one band."""

    rows: int
    units: float | None  # None without a quantity
    amount: float  # revenue or, without a quantity, the sum of the prices
    sums: Mapping[str, float]
    # For each averaged column: the sum of its values by their weights, and of the weights.
    mean_sums: Mapping[str, float] = field(default_factory=dict)
    mean_weights: Mapping[str, float] = field(default_factory=dict)
    # Sums of squares, by which a difference is told from chance.
    squared_volume: float = field(default=0, compare=False)
    squared_amount: float = field(default=0, compare=False)

    @property
    def means(self) -> dict[str, float | None]:
        """Each is an average over units, or else rows. It is None where no cell was a number."""
        parts = {
            name: share(total, self.mean_weights[name]) for name, total in self.mean_sums.items()
        }
        return {name: None if mean is None else tidy(mean) for name, mean in parts.items()}

    @property
    def volume(self) -> float:
        """Volume is the units or, without a quantity, the rows."""
        return self.rows if self.units is None else self.units

    @property
    def observations(self) -> float:
        """Count the independent observations that these rows are worth."""
        return (
            self.volume**2 / self.squared_volume if min(self.volume, self.squared_volume) > 0 else 0
        )

    @property
    def measures(self) -> Json:
        """Each figure has the key that names its column in the CSV."""
        sums = {f"sum:{name}": total for name, total in self.sums.items()}
        return {"rows": self.rows, "units": self.units, "amount": self.amount} | sums

    def added(self, cells: Iterable["Cell"]) -> "Cell":
        """Add up cells that have the same measures as this one, which is not itself added."""
        parts = list(cells)

        def total(numbers: Iterable[float]) -> float:
            return tidy(math.fsum(numbers))

        return Cell(
            rows=sum(part.rows for part in parts),
            units=None if self.units is None else total(part.units or 0 for part in parts),
            amount=total(part.amount for part in parts),
            sums={name: total(part.sums[name] for part in parts) for name in self.sums},
            mean_sums={
                name: total(one.mean_sums[name] for one in parts) for name in self.mean_sums
            },
            mean_weights={
                name: total(one.mean_weights[name] for one in parts) for name in self.mean_sums
            },
            squared_volume=sum(part.squared_volume for part in parts),
        )

    def less(self, part: "Cell") -> "Cell":
        """What remains of the rows, units and amount without some of the rows."""
        return Cell(
            rows=self.rows - part.rows,
            units=None if self.units is None else tidy(self.units - (part.units or 0)),
            amount=tidy(self.amount - part.amount),
            sums={},
            squared_volume=self.squared_volume - part.squared_volume,
        )

    def to_dict(self) -> Json:
        """Give the cell as the JSON has it."""
        figures = {"rows": self.rows, "units": self.units, "amount": self.amount}
        return figures | {"sums": dict(self.sums), "means": self.means}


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
    def shown_ends(self) -> dict[str, str]:
        """The days `first` and `last`, as people read them."""
        return {"first": shown_period(self.first), "last": shown_period(self.last)}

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


class PricePoint(NamedTuple):
    """A price point is one price, with how much was sold at it."""

    price: float
    rows: int
    weight: float


class BestSeller(NamedTuple):
    """The product that sells most in a band, with its sales in that band."""

    name: str
    volume: float  # its units or, without a quantity, its rows
    amount: float


@dataclass(frozen=True)
class BandFigures:
    """These figures say what sells in one band."""

    band: int
    label: str
    range: str
    cell: Cell
    median: float | None
    counts: Mapping[str, int]
    top_prices: Sequence[PricePoint]
    largest_row: float | None  # the amount furthest from zero
    best_seller: BestSeller | None = None

    def to_dict(self) -> Json:
        """Give the band as the JSON has it."""
        return {
            "band": self.band,
            "label": self.label,
            "range": self.range,
            **self.cell.to_dict(),
            "median": self.median,
            "counts": dict(self.counts),
            "top_prices": [point._asdict() for point in self.top_prices],
            "largest_row": self.largest_row,
            "best_seller": self.best_seller._asdict() if self.best_seller else None,
        }


class Line(NamedTuple):
    """A line splits one value of a column, or one period, over the bands."""

    name: str | None  # None for the rows that have no date
    by_band: dict[int, Cell]  # only those with rows
    total: Cell
    is_part: bool = False  # of a period
    first_day: int = 0  # of a period, in days since 1970

    def share_in(self, band: int) -> float | None:
        """Give the share of the line's volume that is in the band, if it has rows there."""
        return share(self.by_band[band].volume, self.total.volume) if band in self.by_band else None


class OverTime(NamedTuple):
    """Split each period over the bands."""

    column: str
    every: Every
    periods: Sequence[Line]  # those with no rows too
    first_day: str
    last_day: str
    # The same months of the year before, and the latest months, where the rows have both.
    year_apart: tuple[Line, Line] | None = None


class Finding(NamedTuple):
    """Something stands out: `values` has its figures by key, and `message` says it in words."""

    code: str
    message: str
    values: Json


def share(part: float, whole: float) -> float | None:
    """Divide a part by its whole. A whole that nets to zero or less has no shares."""
    return part / whole if whole > 0 else None


class Words(NamedTuple):
    """The names of a report's figures, as titles and as they stand inside a sentence."""

    rows: str
    rows_in_text: str
    units: str
    units_in_text: str
    revenue: str
    revenue_in_text: str


def at_least(title: str) -> str:
    """Mark the title of a count that adds up cells such as 1000+."""
    return say("{title} (at least)", title=title)


def words_for(
    plan: Plan, row_is: str | None = None, lower_bounds: frozenset[str] = frozenset()
) -> Words:
    """Give the words for a kind of rows, each of which may be a whole order or a product."""
    kind = plan.meaning.kind
    rows, units = (say("Rows"), say("rows")), (say("Units"), say("units"))
    revenue = say("Revenue"), say("revenue")
    if kind == "listings":
        rows, units = (say("Listings"), say("listings")), (say("Units sold"), say("units sold"))
        revenue = say("Estimated revenue"), say("estimated revenue")
    elif kind == "catalogue":
        rows, revenue = (say("Items"), say("items")), (say("Value"), say("value"))
    if row_is == "order":
        rows = say("Orders"), say("orders")
    elif row_is == "product" and kind == "catalogue":
        rows = say("Products"), say("products")
    elif kind == "sales" and plan.of("order"):
        rows = say("Order lines"), say("order lines")
    if plan.name("qty") in lower_bounds:
        units = at_least(units[0]), units[1]
    return Words(*rows, *units, *revenue)


@dataclass(frozen=True, kw_only=True, repr=False)
class Report(Result):
    """A report holds the figures of each band, split by other columns and by period."""

    files: Sequence[str]
    columns: Plan
    # The edges, with the scores and the prices of these rows.
    fit: Bands
    input: RowCounts
    bands: Sequence[BandFigures]  # band 0 first, if it has rows
    all: Cell
    counts: Mapping[str, int]
    across: Mapping[str, Sequence[Line]]  # the largest first
    later_over_time: Later[OverTime | None]
    # For each column, the rows that count in every other figure but have nothing readable in it.
    unread: Mapping[str, int]
    statement: Statement
    percentages: frozenset[str]  # the averaged columns that were written with %
    lower_bounds: frozenset[str] = frozenset()  # the columns that have cells such as 1000+
    top: int
    every_was_asked: bool = False
    later_findings: Later[Sequence[Finding]] = field(default_factory=lambda: Later(tuple))
    notices: tuple[Notice, ...] = ()
    # With --by, each value has a report on its own bands, which knows its name as `group`.
    groups: Mapping[str, Self] = field(default_factory=dict)
    group: str | None = None
    # The groups are in different currencies, so the whole has no bands, and its amounts are NaN.
    currencies_differ: bool = False

    def __repr__(self) -> str:
        return f"Report(edges={self.edges}, rows={self.all.rows})"

    @property
    def over_time(self) -> OverTime | None:
        """The periods, each split over the bands, if the rows have dates."""
        return self.later_over_time.value

    @property
    def findings(self) -> Sequence[Finding]:
        """What stands out beyond chance."""
        return self.later_findings.value

    @property
    def edges(self) -> list[float]:
        """The prices at which one band ends and the next starts."""
        return self.fit.edges

    @property
    def left_out(self) -> Sequence[ByStatus]:
        """The rows that were no sales, by their status."""
        return self.statement.left_out

    @property
    def by(self) -> str:
        """The name of the column that makes the groups, or nothing."""
        return self.columns.name("by") or ""

    @property
    def volume_name(self) -> str:
        """Say what volume is counted in."""
        return say("rows") if self.all.units is None else say("units")

    @property
    def kind(self) -> Kind:
        """The rows are sales, listings with a count sold, or a catalogue."""
        return self.columns.meaning.kind

    @property
    def row_is(self) -> Literal["order", "product", None]:
        """What each row is, if the file has one row for each order or for each product."""
        role: Literal["order", "product"] = "order" if self.kind == "sales" else "product"
        is_one_each = self.counts.get(self.columns.name(role) or "") == self.all.rows
        # An order of one product, with its quantity, is still spoken of by its items.
        return (
            role if is_one_each and not (role == "order" and self.columns.of("product")) else None
        )

    @property
    def words(self) -> Words:
        """The figures and tables have the titles that suit the kind of rows."""
        return words_for(self.columns, self.row_is, self.lower_bounds)

    @property
    def thin(self) -> list[int]:
        """These tiers have too few rows for their figures to say much."""
        return [band.band for band in self.bands if band.band and band.cell.rows < TRUSTED_ROWS]

    @property
    def tier_names(self) -> list[str]:
        """The names that the tiers of the groups share, if they have any."""
        named = (one.fit.names for one in self.groups.values() if one.fit.names)
        return self.fit.names or next(named, [])

    @property
    def tiers(self) -> dict[str, Cell]:
        """Each name adds up its tier over the groups that fill the names, in one currency."""
        if self.currencies_differ or not self.groups:
            return {}
        bands = [band for one in self.groups.values() if one.fit.names for band in one.bands]
        return {
            name: self.all.added(band.cell for band in bands if band.band == number)
            for number, name in enumerate(self.tier_names, 1)
        }

    def found(self, code: str) -> Json:
        """Give the figures of the finding with this code, which are empty if there is none."""
        return next((one.values for one in self.findings if one.code == code), {})

    def count_name(self, column: str) -> str:
        """Give the title under which a column's different values are counted."""
        titles = {
            self.columns.name("product"): say("Products"),
            self.columns.name("order"): say("Orders"),
        }
        return titles.get(column, column)

    def to_dict(self) -> Json:
        """The JSON has every figure, with all the values of a column and not only the top ones."""
        over_time = None
        if self.over_time:
            periods = self.over_time.periods
            over_time = {
                "column": self.over_time.column,
                "every": self.over_time.every,
                "first_day": self.over_time.first_day,
                "last_day": self.over_time.last_day,
                "part_periods": [line.name for line in periods if line.is_part],
                "cells": _cells(periods, "period"),
            }
        return {
            "kind": self.kind,
            "price_is": self.columns.meaning.price_is,
            "has_revenue": self.columns.has_revenue,
            "columns": self.columns.to_dict(),
            "edges": self.edges,
            "input": self.input.to_dict(of_a_report=True),
            **revenue_to_dict(self.columns, self.statement),
            "unread": dict(self.unread),
            "notices": [notice.to_dict() for notice in self.notices],
            "findings": [finding._asdict() for finding in self.findings],
            "bands": [band.to_dict() for band in self.bands],
            "all": self.all.to_dict() | {"counts": dict(self.counts)},
            "across": {column: _cells(lines, "name") for column, lines in self.across.items()},
            "over_time": over_time,
            "scale": self.fit.scale,
            "scores": asdict(self.fit.scores),
        } | self._of_groups()

    def _of_groups(self) -> Json:
        if self.group is not None:
            return {"thin": self.thin, "has_names": bool(self.fit.names)}
        if not self.groups:
            return {}
        found: Json = {"by": self.columns.name("by"), "currencies_differ": self.currencies_differ}
        if self.currencies_differ:
            unknown = {"amount": None, "sums": dict.fromkeys(self.all.sums)}
            found["all"] = self.all.to_dict() | unknown | {"counts": dict(self.counts)}
        found["tiers"] = [{"name": name, **cell.to_dict()} for name, cell in self.tiers.items()]
        return found | {"groups": {name: one.to_dict() for name, one in self.groups.items()}}

    def rows(self) -> list[Json]:
        """The CSV has a row for every cell of the report or, with groups, of each group's."""
        if self.groups:
            return rows_by_group(self.groups)
        thin = self.thin
        labels = {band.band: band.label for band in self.bands}
        count_keys = {name: f"count:{name}" for name in self.counts}

        def row(place: Any, band: int | None, cell: Cell, counts: Mapping[str, int]) -> Json:
            part, column, name = place
            label = "All" if band is None else labels[band]
            found = {"part": part, "column": column, "name": name, "band": band, "label": label}
            found |= cell.measures
            for counted, key in count_keys.items():
                found[key] = counts.get(counted)
            if cell.mean_sums:
                found |= {f"mean:{averaged}": mean for averaged, mean in cell.means.items()}
            if self.group is not None:
                found["thin"] = band in thin if part == "bands" else None
            return found

        rows = [row(("bands", None, None), b.band, b.cell, b.counts) for b in self.bands]
        rows.append(row(("all", None, None), None, self.all, self.counts))
        parts = [("across", column, lines) for column, lines in self.across.items()]
        if self.over_time:
            parts.append(("over_time", self.over_time.column, self.over_time.periods))
        for part, column, lines in parts:
            for line in lines:
                for band, cell in line.by_band.items():
                    rows.append(row((part, column, line.name), band, cell, {}))
        return rows


def _cells(lines: Sequence[Line], key: str) -> list[Json]:
    return [
        {key: line.name, "band": band, **cell.to_dict()}
        for line in lines
        for band, cell in line.by_band.items()
    ]
