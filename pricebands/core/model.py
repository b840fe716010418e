"""The types that reading produces, and that every method and analysis uses."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, NamedTuple, Self, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

from pricebands.core.notices import Notice

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
# Ids are held as 64-bit numbers, and a blank one as NO_ID.
Fingerprints: TypeAlias = NDArray[np.uint64]
NO_ID = np.uint64(0)
# An odd number whose multiples lie far from each other, which spreads the bits of a hash.
SPREAD = np.uint64(0x9E3779B97F4A7C15)
Json: TypeAlias = dict[str, Any]
Scale: TypeAlias = Literal["linear", "log"]
Mark: TypeAlias = Literal[".", ","]
# What is counted. `core.wording` has the words for each.
TiersOf: TypeAlias = Literal["rows", "products"]
Unit: TypeAlias = Literal["row", "order"]
DateOrder: TypeAlias = Literal["dmy", "mdy", "ymd"]

# Dates are days since 1970, and this number stands where a row has none.
NO_DATE = -(1 << 30)
DAY_SECONDS = 86_400


def to_scale(prices: Floats, scale: Scale) -> Floats:
    """Turn prices into points on a scale."""
    return np.log(prices) if scale == "log" else prices


def from_scale(points: Floats, scale: Scale) -> Floats:
    """Turn points on a scale into prices."""
    return np.exp(points) if scale == "log" else points


@dataclass(frozen=True, eq=False)
class Prices:
    """A column's sorted distinct prices, with the rows and the weight at each."""

    values: Floats
    counts: Floats
    weights: Floats
    # At each price, the sum of its rows' squared weights. None if rows are not weighted.
    squares: Floats | None = None

    @classmethod
    def of(cls, prices: Floats) -> Self:
        """Tally unweighted prices."""
        values = np.sort(prices)
        values += 0.0  # -0.0 becomes 0.0
        changes = values[1:] != values[:-1]
        if changes.all():
            counts = np.ones(len(values))
        else:
            bounds = np.concatenate(([0], np.flatnonzero(changes) + 1, [len(values)]))
            values, counts = values[bounds[:-1]], np.diff(bounds).astype(np.float64)
        return cls(values, counts, counts)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, part: slice) -> "Prices":
        counts = self.counts[part]
        weights = counts if self.weights is self.counts else self.weights[part]
        squares = None if self.squares is None else self.squares[part]
        return Prices(self.values[part], counts, weights, squares)

    @property
    def rows(self) -> int:
        """The number of rows that have these prices."""
        return int(self.counts.sum())

    @property
    def sample_size(self) -> float:
        """The number of observations. Whole weights are repeats, and fractions only emphasis."""
        repeats = self.weights is self.counts or bool((self.weights % 1 == 0).all())
        return float(self.weights.sum()) if repeats else self.rows

    def positive(self) -> "Prices":
        """Leave out the prices at or below zero."""
        return self[int(np.searchsorted(self.values, 0, "right")) :]


@dataclass(frozen=True)
class Skipped:
    """The numbers of rows that were not used, by reason."""

    blank: int = 0
    unreadable: int = 0
    filtered: int = 0
    not_positive: int = 0
    totals: int = 0
    # Only `auto` and the reports leave out rows that were no sales, that a later snapshot replaces,
    # or whose order stands in another file too.
    not_sold: int = 0
    superseded: int = 0
    repeated: int = 0


@dataclass(frozen=True)
class RowCounts:
    """The rows used and skipped. `rows` is derived, so the books always balance."""

    used: int
    skipped: Skipped = Skipped()

    @property
    def rows(self) -> int:
        """The number of rows in the input."""
        return self.used + sum(asdict(self.skipped).values())

    def setting_aside(self, not_positive: int) -> "RowCounts":
        """Count some used rows as skipped, since their price is zero or less."""
        return RowCounts(self.used - not_positive, replace(self.skipped, not_positive=not_positive))

    def taking_back(self) -> "RowCounts":
        """Count the rows that were set aside as used again."""
        used = self.used + self.skipped.not_positive
        return RowCounts(used, replace(self.skipped, not_positive=0))

    def to_dict(self, of_a_report: bool = False) -> Json:
        """Give `input` of the JSON."""
        skipped = asdict(self.skipped)
        for reason in () if of_a_report else ("not_sold", "superseded", "repeated"):
            if not skipped[reason]:
                del skipped[reason]
        return {"rows": self.rows, "used": self.used, "skipped": skipped}

    @classmethod
    def from_dict(cls, saved: Json) -> Self:
        """Read the counts back from JSON."""
        skipped = {reason: saved["skipped"].get(reason, 0) for reason in asdict(Skipped())}
        return cls(saved["used"], Skipped(**skipped))


@dataclass(frozen=True)
class Currency:
    """A column's currency sign, on the side where its cells have it."""

    prefix: str = ""
    suffix: str = ""


@dataclass(frozen=True)
class ReadSettings:
    """How the prices were read, so that a later file can be read the same way."""

    column: str | None = None
    decimal: Mark | None = None
    currency: Currency = Currency()
    by: str | None = None
    weight: str | None = None
    where: tuple[str, ...] = ()
    divide_by: str | None = None
    sum_per: str | None = None
    # The user named the currency, so a currency column is not asked.
    currency_stated: bool = False
    # The one currency that a currency column named.
    currency_code: str | None = None
    # Amounts are written in cents, except in these currencies. It is None if none are.
    cents_except: tuple[str, ...] | None = None
    # Where `auto` read the rows as a report does: the keys of a layout that reads them so again,
    # whether the rules for returns and repeated orders applied, and what --tiers-of asked for.
    layout: Json | None = field(default=None, hash=False)
    reconciles: bool = False
    tiers_of: TiersOf | None = None

    @property
    def is_derived(self) -> bool:
        """Whether the prices were worked out, and are not the column's own."""
        return (self.divide_by, self.sum_per, self.cents_except) != (None, None, None)

    @property
    def unit(self) -> Unit:
        """What a band counts."""
        return "row" if self.sum_per is None else "order"


class Origin(NamedTuple):
    """How to read the same input again, beyond what `ReadSettings` holds."""

    # These are names alone, since a page that shows them may be sent on.
    files: tuple[str, ...] = ()
    # Each is a flag with its value, or with True if it takes none.
    options: tuple[tuple[str, str | bool], ...] = ()


@dataclass(frozen=True)
class Dataset:
    """One price column that has been read."""

    prices: Prices
    input: RowCounts
    reading: ReadSettings = ReadSettings()
    groups: Mapping[str, Prices] = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()
    # Where the few dearest and cheapest prices stand, such as {26307500.0: "line 16985"}.
    places: Mapping[float, str] = field(default_factory=dict)
    # The other ways in which the file writes a group's name, which exported SQL must match too.
    spellings: Mapping[str, list[str]] = field(default_factory=dict)
    # Where prices are orders' sums: the rows of the orders that come to zero or less.
    rows_not_positive: int | None = None
    # The rows that conditions other than those on dates leave out, and all that they judged.
    dropped: tuple[int, int] = (0, 0)
    # Where tiers go by products, this gives their usual prices by group. None stands for all rows.
    usual_prices: Callable[[], Mapping[str | None, Prices]] = dict


@dataclass(frozen=True, eq=False)
class Points:
    """Several numeric columns, with one row of `values` for each usable row."""

    columns: tuple[str, ...]
    decimals: tuple[Mark | None, ...]
    values: Floats
    weights: Floats
    row_numbers: Ints
    input: RowCounts
    notices: tuple[Notice, ...] = ()


FormatKind: TypeAlias = Literal["delimited", "workbook", "json", "parquet", "frame"]


class FileFormat(NamedTuple):
    """How a file is written. What does not apply to its kind, or is unknown, is None."""

    kind: FormatKind
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    decimal: str | None = None


class ColumnSample(NamedTuple):
    """A column's first different cells, which show what it holds."""

    name: str
    cells: tuple[str, ...]
    may_be_money: bool


class PreviousRecord(TypedDict, total=False):
    """Whether --previous kept the earlier edges, and what a refit would change."""

    kept: bool
    gain: float | None
    rows_moved: int
    # The observations behind kept edges, which may be older than the saved counts.
    fitted_on: float


class EdgeFirmness(TypedDict):
    """How one edge fared in the resamples."""

    edge: float
    # The share of resamples in which it came back.
    returns: float
    # Nine in ten of the nearest edges lay in this range. It is None if no resample had an edge.
    low: float | None
    high: float | None


class Firmness(TypedDict):
    """What --firmness found."""

    resamples: int
    edges: list[EdgeFirmness]


class Details(TypedDict, total=False):
    """How a method reached its edges. Any key may be missing."""

    notes: list[str]
    not_positive_share: float
    gvf_with_extremes_clamped: float
    # The edges were placed on the usual prices of so many products, and not on the rows.
    products: int
    previous: PreviousRecord
    firmness: Firmness
    spellings: list[str]
    bandwidth: float
    peaks: list[float]
    valleys: list[float]
