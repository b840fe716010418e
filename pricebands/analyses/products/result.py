"""`Products` lists every product in the tier of its usual price, and adds up each tier."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pricebands.analyses.fit.result import Bands
from pricebands.analyses.report.result import Finding, Words, share, words_for
from pricebands.analyses.result import Result
from pricebands.core.model import NO_DATE, Floats, Ints, Json, Mask, RowCounts
from pricebands.core.notices import Notice
from pricebands.core.plan import Kind, Plan
from pricebands.core.wording import not_positive_label, tidy
from pricebands.engine.edges import band_of
from pricebands.engine.sums import denoised

# A slow seller sells no more than this share of the units of its tier's median product.
SLOW_SHARE = 0.5


class Product(NamedTuple):
    """One line of the list. A figure that the rows do not give is None."""

    key: str | None
    name: str | None
    group: str | None
    band: int
    label: str
    price: float | None  # the usual one
    low: float | None
    high: float | None
    latest: float | None
    units: float | None
    amount: float | None
    profit: float | None
    first_day: str | None
    last_day: str | None


class Tier(NamedTuple):
    """The products of one band, with the lowest, commonest and highest of their usual prices."""

    band: int
    label: str
    products: int
    units: float | None
    amount: float | None
    profit: float | None
    median_units: float | None
    demand: float | None  # the share of units ÷ the share of products
    lowest: float | None
    commonest: float | None
    highest: float | None


class Rung(NamedTuple):
    """A rung of the ladder is one usual price, with the products at it and what they sell."""

    price: float
    products: int
    units: float | None
    amount: float | None


@dataclass(frozen=True, eq=False)
class Stock:
    """Products as columns, since there may be very many. An unknown figure is NaN."""

    keys: NDArray[Any]
    names: NDArray[Any]
    prices: Floats
    lows: Floats
    highs: Floats
    latest: Floats
    units: Floats
    amounts: Floats
    profits: Floats
    first_days: Ints
    last_days: Ints
    is_new: Mask

    def __len__(self) -> int:
        return len(self.prices)

    def at(self, places: Ints | Mask | slice) -> "Stock":
        """Keep some of the products."""
        return Stock(*(getattr(self, one.name)[places] for one in fields(self)))


class Ladder(NamedTuple):
    """The rungs as columns, from the cheapest up."""

    prices: Floats
    products: Ints
    units: Floats
    amounts: Floats


def _known(numbers: Floats) -> list[float | None]:
    return [None if math.isnan(number) else number for number in numbers.tolist()]


def _days(days: Ints) -> list[str | None]:
    different, places = np.unique(days, return_inverse=True)
    texts = [None if day == NO_DATE else str(np.datetime64(day, "D")) for day in different.tolist()]
    return [texts[place] for place in places.tolist()]


def commonest(prices: Floats) -> float:
    """Give the price that comes most often, or the higher of two that tie."""
    values, counts = np.unique(prices, return_counts=True)
    return float(values[counts == counts.max()][-1])


@dataclass(frozen=True, eq=False)
class Range:
    """A range is the products of one group, or of all the rows, in their tiers."""

    fit: Bands
    stock: Stock  # by usual price, and then by name
    has_units: bool
    has_amounts: bool
    has_profits: bool
    group: str | None = None

    @cached_property
    def numbers(self) -> Ints:
        """Each product's band. One that was never paid for is in band 0."""
        return band_of(np.nan_to_num(self.stock.prices), self.fit.edges, positive_only=True)

    @cached_property
    def labels(self) -> list[str]:
        """The label of each band, from band 0."""
        return [not_positive_label(), *(band.label for band in self.fit.bands)]

    def _totals(self, stock: Stock) -> list[float | None]:
        columns = stock.units, stock.amounts, stock.profits
        given = self.has_units, self.has_amounts, self.has_profits
        return [
            tidy(math.fsum(column.tolist())) if is_given else None
            for column, is_given in zip(columns, given, strict=True)
        ]

    def tier_of(self, places: Ints | Mask | slice, band: int, label: str) -> Tier:
        """Add up any of the products as a tier."""
        stock = self.stock.at(places)
        units, amount, profit = self._totals(stock)
        median = demand = lowest = usual = highest = None
        if len(stock) and units is not None:
            median, of_units = tidy(np.median(stock.units)), share(units, self.stock.units.sum())
            demand = None if of_units is None else tidy(of_units * len(self.stock) / len(stock))
        if len(prices := stock.prices[stock.prices > 0]):
            lowest, usual, highest = float(prices.min()), commonest(prices), float(prices.max())
        return Tier(
            band, label, len(stock), units, amount, profit, median, demand, lowest, usual, highest
        )

    @cached_property
    def bands(self) -> list[Tier]:
        """The tiers, with band 0 first if it has products."""
        tiers = (self.tier_of(self.numbers == at, at, one) for at, one in enumerate(self.labels))
        return [tier for tier in tiers if tier.band or tier.products]

    @cached_property
    def all(self) -> Tier:
        """All the products together."""
        return self.tier_of(slice(None), 0, "All")

    @cached_property
    def rungs(self) -> Ladder:
        """The ladder as columns."""
        is_paid = self.numbers > 0
        prices, places = np.unique(self.stock.prices[is_paid], return_inverse=True)
        units, amounts = (
            np.bincount(places, column[is_paid]).astype(np.float64).round(9)
            for column in (self.stock.units, self.stock.amounts)
        )
        return Ladder(prices, np.bincount(places), denoised(units), denoised(amounts))

    @property
    def ladder(self) -> list[Rung]:
        """Each usual price, from the cheapest up."""
        prices, products, units, amounts = self.rungs
        return list(map(Rung, prices.tolist(), products.tolist(), _known(units), _known(amounts)))

    def listed(self, places: Ints | slice = slice(None)) -> list[Product]:
        """Give the lines of some products, or of all."""
        stock, bands = self.stock.at(places), self.numbers[places].tolist()
        prices = stock.prices, stock.lows, stock.highs, stock.latest
        return list(
            map(
                Product,
                stock.keys.tolist(),
                stock.names.tolist(),
                [self.group] * len(bands),
                bands,
                [self.labels[band] for band in bands],
                *map(_known, (*prices, stock.units, stock.amounts, stock.profits)),
                *map(_days, (stock.first_days, stock.last_days)),
            )
        )

    def _first(self, chosen: Mask, *keys: Floats) -> Ints:
        places = np.flatnonzero(chosen)
        return places[np.lexsort([np.nan_to_num(key[places]) for key in reversed(keys)])]

    def best_sellers(self, tier: Tier) -> Ints:
        """Rank a tier's products that sell at least as its median one does, by their units."""
        units = self.stock.units
        sells = (units > 0) & (units >= (tier.median_units or 0))
        return self._first((self.numbers == tier.band) & sells, -units, -self.stock.amounts)

    def slow_sellers(self, tier: Tier) -> Ints:
        """Rank those that sell far less than the tier's median product, but for new ones."""
        units, median = self.stock.units, tier.median_units or 0
        is_slow = (units <= SLOW_SHARE * median) & ~self.stock.is_new & (median > 0)
        return self._first((self.numbers == tier.band) & is_slow, units, self.stock.amounts)

    def loss_makers(self, tier: Tier) -> Ints:
        """Rank the tier's products that lose money, from the greatest loss."""
        profits = self.stock.profits
        return self._first((self.numbers == tier.band) & (profits < 0), profits)

    def to_dict(self) -> Json:
        """Give the edges, the tiers and the ladder as the JSON has them."""
        return {
            "edges": self.fit.edges,
            "bands": [tier._asdict() for tier in self.bands],
            "ladder": [rung._asdict() for rung in self.ladder],
        }


@dataclass(frozen=True, kw_only=True, repr=False)
class Products(Result):
    """Each product is in one tier, that of its usual price, with all its sales."""

    files: Sequence[str]
    columns: Plan
    fit: Bands
    input: RowCounts
    whole: Range  # which has no products if the groups are in different currencies
    # With --by, each value has its own tiers. A product is listed in each group that sells it.
    groups: Mapping[str, Range] = field(default_factory=dict)
    currencies_differ: bool = False
    lower_bounds: frozenset[str] = frozenset()  # the columns that have cells such as 1000+
    top: int
    findings: Sequence[Finding] = ()
    notices: tuple[Notice, ...] = ()

    def __repr__(self) -> str:
        return f"Products(edges={self.edges}, products={self.count})"

    @property
    def edges(self) -> list[float]:
        """The prices at which one tier ends and the next starts."""
        return self.fit.edges

    @property
    def kind(self) -> Kind:
        """The rows are sales, listings with a count sold, or a catalogue."""
        return self.columns.meaning.kind

    @property
    def words(self) -> Words:
        """The titles that suit the kind of rows."""
        return words_for(self.columns, lower_bounds=self.lower_bounds)

    @property
    def ranges(self) -> list[Range]:
        """The range of each group or, without groups, the only one."""
        return list(self.groups.values()) or [self.whole]

    @property
    def count(self) -> int:
        """The number of lines in the list."""
        return sum(len(one.stock) for one in self.ranges)

    @property
    def bands(self) -> list[Tier]:
        """The tiers of all the products together."""
        return [] if self.currencies_differ else self.whole.bands

    @property
    def ladder(self) -> list[Rung]:
        """Each usual price, with the products at it."""
        return self.whole.ladder

    @property
    def products(self) -> list[Product]:
        """Every product, by group, usual price and name."""
        return [product for one in self.ranges for product in one.listed()]

    def to_dict(self) -> Json:
        """Give every figure, for JSON."""
        found: Json = {
            "edges": self.edges,
            "kind": self.kind,
            "columns": self.columns.to_dict(),
            "input": self.input.to_dict(of_a_report=True),
            "findings": [finding._asdict() for finding in self.findings],
            "notices": [notice.to_dict() for notice in self.notices],
            "bands": [tier._asdict() for tier in self.bands],
            "ladder": [rung._asdict() for rung in self.ladder],
            "products": self.rows(),
        }
        if self.groups:
            found |= {"by": self.columns.name("by"), "currencies_differ": self.currencies_differ}
            found["groups"] = {name: one.to_dict() for name, one in self.groups.items()}
        return found

    def rows(self) -> list[Json]:
        """Give a row for each product, for CSV."""
        return [product._asdict() for product in self.products]
