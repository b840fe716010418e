"""These are the figures of a report. Each table of them adds up to All."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from pricebands.core.model import Json
from pricebands.core.wording import tidy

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
        """This is Kish's effective size: 1,000 units on one row count as one observation."""
        return (
            self.volume**2 / self.squared_volume if min(self.volume, self.squared_volume) > 0 else 0
        )

    @property
    def measures(self) -> Json:
        """Each figure has the key that names its column in the CSV."""
        sums = {f"sum:{name}": total for name, total in self.sums.items()}
        return {"rows": self.rows, "units": self.units, "amount": self.amount} | sums

    def added(self, cells: Iterable["Cell"]) -> "Cell":
        """This adds up cells that have the same measures as this one, which is not itself added."""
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
        """This is what remains of the rows, units and amount without some of the rows."""
        return Cell(
            rows=self.rows - part.rows,
            units=None if self.units is None else tidy(self.units - (part.units or 0)),
            amount=tidy(self.amount - part.amount),
            sums={},
            squared_volume=self.squared_volume - part.squared_volume,
        )

    def to_dict(self) -> Json:
        """This gives the cell as the JSON has it."""
        figures = {"rows": self.rows, "units": self.units, "amount": self.amount}
        return figures | {"sums": dict(self.sums), "means": self.means}


class PricePoint(NamedTuple):
    """A price point is one price, with how much was sold at it."""

    price: float
    rows: int
    weight: float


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

    def to_dict(self) -> Json:
        """This gives the band as the JSON has it."""
        return {
            "band": self.band,
            "label": self.label,
            "range": self.range,
            **self.cell.to_dict(),
            "median": self.median,
            "counts": dict(self.counts),
            "top_prices": [point._asdict() for point in self.top_prices],
            "largest_row": self.largest_row,
        }


class Line(NamedTuple):
    """A line splits one value of a column, or one period, over the bands."""

    name: str | None  # None for the rows that have no date
    by_band: dict[int, Cell]  # only those with rows
    total: Cell
    is_part: bool = False  # of a period
    first_day: int = 0  # of a period, in days since 1970

    def share_in(self, band: int) -> float | None:
        """This is the share of the line's volume that is in the band, if it has rows there."""
        return share(self.by_band[band].volume, self.total.volume) if band in self.by_band else None


class OverTime(NamedTuple):
    """This class splits each period over the bands."""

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
    """This divides a part by its whole. A whole that nets to zero or less has no shares."""
    return part / whole if whole > 0 else None
