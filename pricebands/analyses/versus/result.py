"""`Versus` puts several files, or the groups of one, side by side on common bands."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from pricebands.analyses.fit.result import median_of
from pricebands.analyses.report.result import Cell, Finding
from pricebands.analyses.result import Result
from pricebands.core.model import Currency, Json, Prices, ReadSettings, RowCounts, Scale
from pricebands.core.notices import Notice
from pricebands.core.plan import Kind, Plan

Counted: TypeAlias = Literal["units", "products", "rows", "orders"]


class CommonBand(NamedTuple):
    """A band that all sides share."""

    band: int
    label: str
    range: str


class Split(NamedTuple):
    """One input was split into sides by the values of a column."""

    column: str
    values: int  # all that the column has, without the blank
    input: RowCounts
    rows_in_no_side: int  # of those that were used


class PriceRange(NamedTuple):
    """The ends of a side's prices above zero, and the one that is on most rows."""

    lowest: float | None
    commonest: float | None  # None if no price is on more than one row
    highest: float | None

    @classmethod
    def of(cls, prices: Prices) -> "PriceRange":
        """Describe some prices. Of those that are equally common, the lowest is named."""
        if not (positive := prices.positive()):
            return cls(None, None, None)
        values, counts = positive.values, positive.counts
        commonest = float(values[counts.argmax()]) if counts.max() > 1 else None
        return cls(float(values[0]), commonest, float(values[-1]))


@dataclass(frozen=True)
class SideBand:
    """One side's figures in one band."""

    cell: Cell
    counts: Mapping[str, int]  # the different values of each counted column
    count: float  # in the measure that is compared


@dataclass(frozen=True, kw_only=True)
class Side:
    """A side is one file, frame or group, split over the common bands."""

    name: str
    columns: Plan
    reading: ReadSettings
    input: RowCounts
    prices: Prices  # weighted in the measure that is compared
    price_range: PriceRange
    bands: Sequence[SideBand]  # one for each common band
    all: Cell
    counts: Mapping[str, int]
    count: float
    # The side is worth so many independent observations.
    observations: float

    @property
    def kind(self) -> Kind:
        """What the rows are: sales, listings with a count sold, or a catalogue."""
        return self.columns.meaning.kind

    @property
    def median(self) -> float:
        """The price at or under which half of the measure lies."""
        return median_of(self.prices)

    @property
    def shares(self) -> list[float]:
        """The side's share in each band. They add up to 1, even if a product is in two bands."""
        whole = math.fsum(band.count for band in self.bands)
        return [band.count / whole for band in self.bands]


@dataclass(frozen=True, kw_only=True, repr=False)
class Versus(Result):
    """Each side's figures in the same bands. The first side is set against the rest."""

    sides: Sequence[Side]
    measure: Counted
    edges: list[float]
    bands: Sequence[CommonBand]  # band 0 first, if any side has rows there
    scale: Scale
    currency: Currency
    pooled: Prices  # the prices in bands from 1 up, with each side weighing the same
    verdict: str | None  # that of `auto`, if it found the edges
    notes: Sequence[str]  # on how the bands were made
    split: Split | None = None  # with --by
    findings: Sequence[Finding] = ()
    notices: tuple[Notice, ...] = ()

    def __repr__(self) -> str:
        return f"Versus(sides={[side.name for side in self.sides]}, edges={self.edges})"

    @property
    def k(self) -> int:
        """The number of bands, not counting band 0."""
        return len(self.edges) + 1

    @property
    def shares_of_others(self) -> list[float]:
        """The average share of the sides after the first, in each band."""
        each = zip(*(side.shares for side in self.sides[1:]), strict=True)
        return [math.fsum(shares) / len(shares) for shares in each]

    def gaps(self, side: Side) -> list[float]:
        """Give the side's share less that of the first side, in each band, for JSON and CSV."""
        return [own - first for own, first in zip(side.shares, self.sides[0].shares, strict=True)]

    def to_dict(self) -> Json:
        """Give every side's figures in every band, for JSON."""
        return {
            "edges": self.edges,
            "scale": self.scale,
            "verdict": self.verdict,
            "measure": self.measure,
            "findings": [finding._asdict() for finding in self.findings],
            "notices": [notice.to_dict() for notice in self.notices],
            "sides": [self._side_to_dict(side) for side in self.sides],
        } | self._of_the_split()

    def _of_the_split(self) -> Json:
        if self.split is None:
            return {}
        return {
            "by": self.split.column,
            "input": self.split.input.to_dict(of_a_report=True),
            "rows_in_no_side": self.split.rows_in_no_side,
        }

    def _side_to_dict(self, side: Side) -> Json:
        parts = zip(self.bands, side.bands, side.shares, self.gaps(side), strict=True)
        return {
            "name": side.name,
            "kind": side.kind,
            "has_revenue": side.columns.has_revenue,
            "columns": side.columns.to_dict(),
            "input": side.input.to_dict(of_a_report=True),
            "median": side.median,
            **side.price_range._asdict(),
            "all": side.all.to_dict() | {"counts": dict(side.counts), "count": side.count},
            "bands": [
                band._asdict()
                | own.cell.to_dict()
                | {"counts": dict(own.counts), "count": own.count, "share": part, "gap": gap}
                for band, own, part, gap in parts
            ],
        }

    def rows(self) -> list[Json]:
        """Give a row for each side in each band, for CSV."""
        return [
            {"side": side["name"], "band": band["band"], "label": band["label"]}
            | {"measure": self.measure}
            | {key: band[key] for key in ("count", "share", "gap", "rows", "units")}
            | {"revenue": band["amount"] if side["has_revenue"] else None}
            for side in map(self._side_to_dict, self.sides)
            for band in side["bands"]
        ]
