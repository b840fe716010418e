"""Each row is added to its band's figures. Every kind of input comes this one way."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

import numpy as np

from pricebands.analyses.fit.result import Bands
from pricebands.analyses.report.periods import Calendar
from pricebands.analyses.report.result import BestSeller, Cell, Every
from pricebands.analyses.report.sellers import ProductSums
from pricebands.analyses.report.sums import (
    ROWS,
    CellSums,
    DistinctValues,
    GroupCells,
    Placing,
    measures_of,
)
from pricebands.core.arrow_arrays import text_of
from pricebands.core.group_names import clean
from pricebands.core.model import Floats, Ints
from pricebands.core.plan import Planned
from pricebands.core.roles import COUNTED
from pricebands.engine.edges import band_of
from pricebands.reading import KeptRows, Measures, Rows

# With more pairs of a group and a day than this, the days are too scattered for a table.
LARGEST_TABLE = 1 << 22


class GroupDays:
    """A first look at the rows shows each group's days, and so the periods of its report."""

    def __init__(self, kept: KeptRows, date: Planned, groups: int, every: Every | None) -> None:
        def one_row(rows: Rows) -> tuple[Ints, Measures]:
            return np.asarray(rows.groups, np.intp), {ROWS: [None]}

        by_day = CellSums(0, groups)
        for numbers, measures, keys in kept.added_up(one_row, [date]):
            for days in keys.values():
                by_day.add(days, numbers, measures)
        self.dated: list[tuple[Ints, Ints]] = []
        self._days, self._table = np.empty(0, np.intp), None
        if not kept.plan.of("date"):  # the guess has proved wrong
            return
        shares = by_day.by_report()
        self.dated = [share.rows_by_key() for share in shares]
        self._days = np.unique(np.concatenate([days for days, _ in self.dated]))
        if groups * len(self._days) <= LARGEST_TABLE:
            self._table = np.tile(self._days, (groups, 1))
            for own, share, dated in zip(self._table, shares, self.dated, strict=True):
                stand_ins = Calendar(share, dated).stand_ins(dated[0], every)
                own[self._days.searchsorted(dated[0])] = stand_ins

    def pooled(self, days: Ints, groups: Ints) -> Ints:
        """Each row gets the day that stands for its own in its group."""
        return days if self._table is None else self._table[groups, self._days.searchsorted(days)]


@dataclass(eq=False)
class Gathered:
    """One report's sums by band: in all, and for each column that splits the rows."""

    totals: CellSums
    split: dict[Planned, CellSums]
    names: Mapping[Planned, list[str]]  # of each column's values, by their numbers
    different: dict[Planned, tuple[dict[int, int], int]]
    largest: Floats  # in each band, and infinite in an empty one
    dated: tuple[Ints, Ints] | None = None  # the days and their rows, where the sums pool days
    best_sellers: Mapping[int, BestSeller] = field(default_factory=dict)  # by band

    @cached_property
    def total(self) -> Cell:
        """The sums of all the rows."""
        return self.totals.totals()[0]

    def counts(self, planned: Planned) -> tuple[dict[int, int], int]:
        """A column has so many different values in each band, and so many in all."""
        return self.different[planned]

    def largest_row(self, band: int) -> float | None:
        """Give the amount in a band that is furthest from zero."""
        largest = float(self.largest[band])
        return largest if np.isfinite(largest) else None


class _PlacedSums:
    """Rows are added straight to the bands of a placing's reports, which are fewer than cells."""

    def __init__(self, placing: Placing, splitting: Sequence[Planned]) -> None:
        shape = max(placing.ks), len(placing.ks)
        self._bands = placing.reports * (max(placing.ks) + 1) + placing.bands
        self._totals = CellSums(*shape)
        self._split = {planned: CellSums(*shape) for planned in splitting}

    def add(self, cells: Ints, measures: Measures, keys: Mapping[Planned, Ints]) -> None:
        """The totals take the shortest sums that can stand in for the rows."""
        bands = self._bands.take(cells)
        fewest = bands, measures
        for planned, sums in self._split.items():
            if planned in keys:
                added = sums.add(keys[planned], bands, measures)
                fewest = min(added, fewest, key=lambda one: len(one[0]))
        self._totals.add(0, *fewest)

    def by_report(self) -> Iterator[tuple[CellSums, dict[Planned, CellSums]]]:
        """Each report has its totals, and its sums for each column that splits the rows."""
        split = {planned: sums.by_report() for planned, sums in self._split.items()}
        for at, totals in enumerate(self._totals.by_report()):
            yield totals, {planned: shares[at] for planned, shares in split.items()}


class Gathering(Gathered):
    """One look at the rows gives the sums of them all, and those of each of their `groups`."""

    def __init__(
        self,
        kept: KeptRows,
        bands: Bands,
        groups: Sequence[Bands] = (),
        every: Every | None = None,
        finds_best_sellers: bool = False,
    ) -> None:
        """`groups` has the bands of each group, by its number."""
        self._kept, self._bands = kept, bands
        self._cells = GroupCells(bands, groups) if groups else None
        self._placings = [Placing.of_bands(bands.k)]
        if self._cells:
            self._placings = [self._cells.overall, self._cells.by_group]
        cells = len(self._placings[0].bands)
        date = kept.plan.one("date")
        days = GroupDays(kept, date, len(groups), every) if date and groups else None
        splitting = kept.plan.of("across", "date")
        placed = [_PlacedSums(placing, splitting) for placing in self._placings]
        distinct = {planned: DistinctValues(cells) for planned in kept.plan.of(*COUNTED)}
        product, sold = kept.plan.one("product") if finds_best_sellers else None, ProductSums(cells)
        self._highest, self._lowest = np.full(cells, -np.inf), np.full(cells, np.inf)
        for numbers, measures, keys in kept.added_up(self._measure, splitting, [*distinct]):
            for planned in distinct.keys() & keys.keys():
                distinct[planned].add(keys[planned], numbers)
            if not measures:
                continue
            if product in keys:
                sold.add(keys[product], numbers, measures)
            placed[0].add(numbers, measures, keys)
            if days and date in keys:
                own_groups = self._placings[1].reports.take(numbers)
                keys = {**keys, date: days.pooled(keys[date], own_groups)}
            if groups:
                placed[1].add(numbers, measures, keys)
        names = {planned: kept.names(planned) for planned in kept.plan.of("across")}
        counts = {
            planned: [*chain(*values.counts_in(self._placings))]
            for planned, values in distinct.items()
        }
        own_sums = [own for sums in placed for own in sums.by_report()]
        largest = (row for placing in self._placings for row in self._largest(placing))
        overall, *self.groups = (
            Gathered(
                *own_sums[at],
                names,
                {planned: found[at] for planned, found in counts.items()},
                own_largest,
            )
            for at, own_largest in enumerate(largest)
        )
        for group, dated in zip(self.groups, days.dated if days else (), strict=False):
            group.dated = dated
        if product:
            for own, best in zip((overall, *self.groups), self._best(product, sold), strict=True):
                own.best_sellers = best
        super().__init__(**vars(overall))

    def _best(self, product: Planned, sold: ProductSums) -> list[dict[int, BestSeller]]:
        """Find each report's best sellers. An engine has only counted the products so far."""
        if not sold.has_rows:
            for numbers, measures, keys in self._kept.added_up(self._measure, [product]):
                sold.add(keys[product], numbers, measures)
        return sold.best_sellers(self._kept, self._placings)

    def _band_of(self, rows: Rows) -> Ints:
        """With groups this is the row's cell, which the placings turn into bands."""
        if self._cells and rows.groups is not None:
            return self._cells.of(rows.prices, rows.groups)
        return band_of(rows.prices, self._bands.edges, self._bands.positive_only)

    def _measure(self, rows: Rows) -> tuple[Ints, Measures]:
        bands = self._band_of(rows)
        np.maximum.at(self._highest, bands, rows.amounts)
        np.minimum.at(self._lowest, bands, rows.amounts)
        return bands, measures_of(rows)

    def _largest(self, placing: Placing) -> Floats:
        shape = len(placing.ks), max(placing.ks) + 1
        highest, lowest = np.full(shape, -np.inf), np.full(shape, np.inf)
        np.maximum.at(highest, (placing.reports, placing.bands), self._highest)
        np.minimum.at(lowest, (placing.reports, placing.bands), self._lowest)
        return np.where(np.abs(highest) >= np.abs(lowest), highest, lowest)

    def product_of_largest_row(self, band: int) -> str | None:
        """Name the product of a band's largest row, which takes another look at the rows."""
        return self._products(self._placings[0], [self], {0: band}).get(0)

    def products_of_largest_rows(self, bands: Mapping[int, int]) -> dict[int, str]:
        """Name the product of the largest row in one band of each group, in one look."""
        return self._products(self._placings[-1], self.groups, bands)

    def _products(
        self, placing: Placing, sums: Sequence[Gathered], bands: Mapping[int, int]
    ) -> dict[int, str]:
        title = self._kept.plan.one("title")
        if title is None or not bands:
            return {}
        wanted = np.full((len(placing.ks), max(placing.ks) + 1), np.nan)
        for number, band in bands.items():
            wanted[number, band] = sums[number].largest[band]
        amounts = wanted[placing.reports, placing.bands]

        def is_that_row(rows: Rows) -> tuple[Ints, Measures]:
            cells = self._band_of(rows)
            return np.where(rows.amounts == amounts[cells], placing.reports[cells], -1), {}

        names: dict[int, str] = {}
        for found in self._kept.added_up(is_that_row, [title]):
            pairs = zip(found.numbers.tolist(), found.keys[title].to_pylist(), strict=True)
            for number, written in set(pairs):
                if name := clean(text_of(written)):
                    names[number] = min(name, names.get(number, name))
        return names
