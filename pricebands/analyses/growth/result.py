"""`Growth` says why revenue moved between two periods."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from pricebands.analyses.fit.result import Bands
from pricebands.analyses.report.result import Cell, Finding, Span
from pricebands.analyses.result import Result
from pricebands.core.model import Json, RowCounts
from pricebands.core.notices import Notice
from pricebands.core.plan import Plan
from pricebands.core.revenue import ByStatus
from pricebands.core.wording import tidy

# A product is `unsold` if it has no positive units and revenue in either period.
Status: TypeAlias = Literal["continuing", "new", "dropped", "unsold"]
# A status looks at the two periods alone, and a standing at the whole file. A product that sold in
# one period is `later_only` if it also has an earlier sale, and `earlier_only` if a later one.
Standing: TypeAlias = Status | Literal["later_only", "earlier_only"]

# A base is tiny if the change is more than so many times as large.
MOST_TIMES = 10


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
    standing: Standing

    def to_dict(self) -> Json:
        """Give the product as the JSON has it."""
        return self._asdict() | {"then": self.then.to_dict(), "now": self.now.to_dict()}


class ProductCounts(NamedTuple):
    """How many products sold in both periods, only in the later, and only in the earlier."""

    continuing: int
    new: int
    dropped: int
    not_sold_before: int  # of `new`, those that people are told are new
    not_sold_since: int  # of `dropped`, likewise

    @property
    def all_are_new(self) -> bool:
        """Whether no product of the later period alone has an earlier sale."""
        return self.not_sold_before == self.new

    @property
    def all_are_dropped(self) -> bool:
        """Whether no product of the earlier period alone has a later sale."""
        return self.not_sold_since == self.dropped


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
    # The figures behind each effect, by the code that a finding on it has.
    causes: Mapping[str, Json]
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


def is_telling(change: float) -> bool:
    """Say whether a relative change is worth printing: from no tiny base, nor to below zero."""
    return -1 <= change <= MOST_TIMES


def relative_change(then: float, now: float) -> float | None:
    """Give a change as a part of what there was, or None where only the amounts tell."""
    return (now - then) / then if then > 0 and is_telling((now - then) / then) else None


def change_of(then: Cell, now: Cell) -> float:
    """Give the change of revenue from one cell to the other."""
    return settled(now.amount - then.amount, max(abs(then.amount), abs(now.amount)))
