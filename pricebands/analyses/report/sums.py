"""Sums by band, counts of different values, and the sizes of orders."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from pricebands.analyses.fit.result import Bands
from pricebands.analyses.report.result import Cell
from pricebands.core.model import NO_ID, SPREAD, Fingerprints, Floats, Ints, Mask
from pricebands.core.wording import tidy
from pricebands.engine.chance import OrderSizes
from pricebands.engine.edges import band_of
from pricebands.engine.sums import KeyedSums, Run, combined, denoised, joined, split
from pricebands.reading import KeptRows, Measures, Rows

_JUST_ABOVE_ZERO = float(np.nextafter(0, 1))


class Placing(NamedTuple):
    """A placing puts each cell in one of some reports, and in a band there."""

    reports: Ints
    bands: Ints
    ks: Sequence[int]  # the number of bands of each report

    @classmethod
    def of_bands(cls, k: int) -> "Placing":
        """Without groups, a cell is a band."""
        return cls(np.zeros(k + 1, np.intp), np.arange(k + 1), [k])


class GroupCells:
    """Each group's prices are cut at its own edges and at the overall ones.

    A cell is the group's first slot plus the number of such a stretch, so sums by cell add up
    both to the overall bands and to each group's.
    """

    def __init__(self, overall: Bands, groups: Sequence[Bands]) -> None:
        zero = [_JUST_ABOVE_ZERO] if overall.positive_only else []
        starts = [np.unique([-np.inf, *zero, *overall.edges, *group.edges]) for group in groups]
        sizes = np.array([len(one) for one in starts])
        self._first_slots = np.cumsum(sizes) - sizes
        self._width = 1 << int(sizes.max() - 1).bit_length()
        table = np.full((len(groups), self._width), np.inf)
        for row, own in zip(table, starts, strict=True):
            row[: len(own)] = own
        self._starts = table.ravel()
        numbers = np.repeat(np.arange(len(groups)), sizes)
        in_all = band_of(np.concatenate(starts), overall.edges, overall.positive_only)
        in_own = [
            band_of(own, group.edges, overall.positive_only)
            for own, group in zip(starts, groups, strict=True)
        ]
        self.overall = Placing(numbers * 0, in_all, [overall.k])
        self.by_group = Placing(numbers, np.concatenate(in_own), [group.k for group in groups])
        self._first_slots -= np.arange(len(groups)) * self._width

    def of(self, prices: Floats, groups: Ints) -> Ints:
        """All rows are looked up at once, each by a binary search in its group's stretches."""
        places, step = groups * self._width, self._width // 2
        while step:
            places += step * (prices >= self._starts[step:].take(places))
            step //= 2
        cells: Ints = places + self._first_slots.take(groups)
        return cells


ROWS, UNITS_SOLD, AMOUNT = "rows", "units", "amount"
SQUARED_UNITS, SQUARED_AMOUNT = "squared units", "squared amount"
_SUM, _MEAN, _MEAN_OVER = "sum:", "mean:", "mean over:"
# Keys that span no more cells than this are added up without sorting.
DENSE_CELLS = 1 << 18
MERGED_FROM = 1 << 20
PIECE = 1 << 16


def measures_of(rows: Rows) -> Measures:
    """Give what each row adds to its cell. The squares tell a difference from chance."""
    measures: dict[str, Sequence[Floats | None]] = {ROWS: [None], AMOUNT: split(rows.amounts)}
    measures[SQUARED_AMOUNT] = [rows.amounts * rows.amounts]
    if rows.units is not None:
        measures |= {UNITS_SOLD: split(rows.units), SQUARED_UNITS: [rows.units * rows.units]}
    for name, values in rows.means.items():
        weights = np.where(np.isnan(values), 0.0, 1.0 if rows.units is None else rows.units)
        measures[_MEAN + name] = split(denoised(np.nan_to_num(values) * weights))
        measures[_MEAN_OVER + name] = split(weights)
    return measures | {_SUM + name: split(values) for name, values in rows.sums.items()}


class CellSums:
    """Sums are kept by band, and by a whole number that stands for a value or a day."""

    def __init__(self, bands: int, reports: int = 1) -> None:
        """With several reports, each one's bands are numbered on from those of the one before."""
        self._slots, self._reports = bands + 1, reports  # with band 0
        self._sums = KeyedSums()
        self._merged: Run | None = None
        # Each part of each measure has a column of the sums, from when it is first needed.
        self._columns: dict[tuple[str, int], int] = {}

    def add(self, keys: Ints | int, bands: Ints, measures: Measures) -> tuple[Ints, Measures]:
        """Each row adds its measures to the cell of its key and band.

        The cells' bands and sums come back, and can stand in for the rows in a sum by band alone.
        """
        width = self._slots * self._reports
        places = keys * width + bands
        lowest = int(places.min())
        if int(places.max()) - lowest < DENSE_CELLS:
            places -= lowest
            rows = np.bincount(places)
            filled = np.flatnonzero(rows)
            found = filled + lowest
        else:
            found, places, rows = np.unique(places, return_inverse=True, return_counts=True)
            filled = np.arange(len(found))
        added = {
            name: [
                (rows if part is None else np.bincount(places, part))[filled].astype(float)
                for part in parts
            ]
            for name, parts in measures.items()
        }
        given = {(name, at): part for name in added for at, part in enumerate(added[name])}
        for key in given:
            self._columns.setdefault(key, len(self._columns))
        sums = [given[key] if key in given else np.zeros(len(found)) for key in self._columns]
        keys, bands = np.divmod(found, width)
        reports, own_bands = np.divmod(bands, self._slots)
        self._sums.add(Run(reports.astype(np.int16), keys * self._slots + own_bands, sums))
        self._merged = None
        return bands, added

    def _run(self) -> Run:
        """The sums are merged once, however often they are read."""
        if self._merged is None:
            self._merged = self._sums.merged()
        return self._merged

    def by_report(self) -> list["CellSums"]:
        """Each report gets its own part of the sums, with no copy made."""
        run, shares = self._run(), []
        bounds = run.groups.searchsorted(np.arange(self._reports + 1))
        for own in map(slice, bounds, bounds[1:]):
            share = CellSums(self._slots - 1)
            share._columns = self._columns
            share._merged = Run(run.groups[own] * 0, run.keys[own], [one[own] for one in run.sums])
            share._sums.add(share._merged)
            shares.append(share)
        return shares

    def rows_by_key(self) -> tuple[Ints, Ints]:
        """The keys that have rows come in order, with the number of rows of each."""
        run = self._run()
        keys, places = np.unique(run.keys // self._slots, return_inverse=True)
        rows = run.sums[self._columns[ROWS, 0]]
        return keys, np.bincount(places, rows).astype(np.intp)

    def cells(self, regroup: Callable[[Ints], Ints] | None = None) -> dict[tuple[int, int], Cell]:
        """Cells come by key and band, in order. `regroup` gives keys new ones, such as months."""
        run = self._run()
        keys, bands = np.divmod(run.keys, self._slots)
        return self._by(regroup(keys) if regroup else keys, bands)

    def totals(self, regroup: Callable[[Ints], Ints] | None = None) -> dict[int, Cell]:
        """Each key has one cell over all bands."""
        keys = self._run().keys // self._slots
        cells = self._by(regroup(keys) if regroup else keys, keys * 0)
        return {key: cell for (key, _), cell in cells.items()}

    def _by(self, keys: Ints, bands: Ints) -> dict[tuple[int, int], Cell]:
        run = self._run()
        run = combined(Run(run.groups, keys * self._slots + bands, list(run.sums)))
        parts: dict[str, list[Floats]] = {}
        for (name, _), column in self._columns.items():
            parts.setdefault(name, []).append(run.sums[column])
        totals = {name: joined(columns) for name, columns in parts.items()}
        places = (divmod(key, self._slots) for key in run.keys.tolist())
        return dict(zip(places, _cells(totals), strict=True))


def _cells(totals: dict[str, Floats]) -> Iterator[Cell]:
    """Each measure has a total for each cell. They are finished a measure at a time, for speed."""
    rows, units = totals[ROWS], totals.get(UNITS_SOLD)

    def by_name(prefix: str) -> list[dict[str, float]]:
        each: list[dict[str, float]] = [{} for _ in range(len(rows))]
        for name in totals:
            if name.startswith(prefix):
                for own, total in zip(each, _tidied(totals[name]), strict=True):
                    own[name.removeprefix(prefix)] = total
        return each

    return map(
        Cell,
        rows.astype(np.int64).tolist(),
        repeat(None) if units is None else _tidied(units),
        _tidied(totals[AMOUNT]),
        by_name(_SUM),
        by_name(_MEAN),
        by_name(_MEAN_OVER),
        totals.get(SQUARED_UNITS, rows).tolist(),
        totals[SQUARED_AMOUNT].tolist() if SQUARED_AMOUNT in totals else repeat(0),
    )


def _tidied(totals: Floats) -> list[float]:
    """Whole cents under a trillion have no noise to drop, and most totals are such."""
    found: list[float] = totals.tolist()
    is_tidy = (np.abs(totals) < 1e12) & (np.rint(totals * 100) / 100 == totals)
    for at in np.flatnonzero(~is_tidy).tolist():
        found[at] = tidy(found[at])
    return found


class DistinctValues:
    """A column's different values are kept for each cell, at 8 bytes a value.

    One number holds both: the cell in its lowest bits, and the value's fingerprint above them.
    """

    def __init__(self, cells: int) -> None:
        self._cells = cells
        self._bits = np.uint64(cells.bit_length())
        self._parts: list[Fingerprints] = [np.empty(0, np.uint64)]

    def add(self, ids: Fingerprints, cells: Ints) -> None:
        """Each id is noted in its row's cell. A blank is no value."""
        self._parts.append(_distinct([tagged(ids, cells, self._bits)]))
        if sum(map(len, self._parts)) > 4 * len(self._parts[0]) + MERGED_FROM:
            self._parts = [_distinct(self._parts)]

    def counts(self) -> tuple[dict[int, int], int]:
        """There are so many in each cell, and in all. It can be asked once."""
        return self.counts_in([Placing.of_bands(self._cells - 1)])[0][0]

    def counts_in(self, placings: Sequence[Placing]) -> list[list[tuple[dict[int, int], int]]]:
        """Each placing's reports have so many in each band, and in all. It can be asked once."""
        by_band = [np.zeros((len(one.ks), max(one.ks) + 1), np.intp) for one in placings]
        in_all = [np.zeros(len(one.ks), np.intp) for one in placings]
        for ids, cells in in_pieces(_distinct(self._parts), self._bits):
            repeats = np.append(False, ids[1:] == ids[:-1])
            for placing, sizes, totals in zip(placings, by_band, in_all, strict=True):
                slots = placing.reports * sizes.shape[1] + placing.bands
                sizes += self._count(ids, repeats, cells, slots, sizes.size).reshape(sizes.shape)
                totals += self._count(ids, repeats, cells, placing.reports, len(totals))
        return [
            [
                (dict(enumerate(own)), total)
                for own, total in zip(sizes.tolist(), totals.tolist(), strict=True)
            ]
            for sizes, totals in zip(by_band, in_all, strict=True)
        ]

    def _count(
        self, ids: Fingerprints, repeats: Mask, cells: Ints, places: Ints, size: int
    ) -> Ints:
        """A value counts once in a place, however many of that place's cells it is in."""
        found = places[cells]
        if (np.diff(places) >= 0).all():  # a value's cells are in order, so its places are too
            return np.bincount(found[~(repeats & (found == np.roll(found, 1)))], minlength=size)
        values = np.cumsum(~repeats) * size + found
        return np.bincount(_distinct([values.astype(np.uint64)]).astype(np.intp) % size, None, size)


def tagged(ids: Fingerprints, cells: Ints, bits: np.uint64) -> Fingerprints:
    """Each id that is not blank takes its cell into its lowest bits."""
    pairs: Fingerprints = (ids * SPREAD >> bits << bits) | cells.astype(np.uint64)
    return pairs[ids != NO_ID] if NO_ID in ids else pairs


def in_pieces(pairs: Fingerprints, bits: np.uint64) -> Iterator[tuple[Fingerprints, Ints]]:
    """Sorted pairs come apart into ids and cells, in pieces that never part an id's pairs."""
    cuts = pairs.searchsorted(pairs[PIECE::PIECE] >> bits << bits)
    for piece in filter(len, np.split(pairs, cuts)):
        yield piece >> bits, (piece & ((np.uint64(1) << bits) - np.uint64(1))).astype(np.intp)


def _distinct(parts: list[Fingerprints]) -> Fingerprints:
    """It empties `parts`, to spare the memory."""
    values = np.concatenate(parts)
    parts.clear()
    values.sort()
    is_new = np.append(True, values[1:] != values[:-1])[: len(values)]
    return values if is_new.all() else values[is_new]


_LINES = "lines"


def order_sizes(kept: KeptRows) -> OrderSizes:
    """Take another look at the rows, to count the lines of each order.

    Without an order column, or where its cell is blank, a row is an order of its own.
    """
    return order_sizes_by_group(kept, 0)[0]


def order_sizes_by_group(kept: KeptRows, groups: int) -> tuple[OrderSizes, list[OrderSizes]]:
    """The same look also counts the lines that each order has in each of so many groups."""
    order, bits = kept.plan.one("order"), np.uint64(groups.bit_length())
    if order is None:
        return OrderSizes(), [OrderSizes()] * groups

    def one_line(rows: Rows) -> tuple[Ints, Measures]:
        is_whole = rows.groups is None or not groups
        numbers = np.zeros(len(rows.prices), np.intp) if is_whole else np.asarray(rows.groups)
        return numbers, {_LINES: [None]}

    lines, filled = np.empty(kept.dataset.input.used, np.uint64), 0
    blanks = np.zeros(groups or 1, np.intp)
    for cells in kept.added_up(one_line, [order]):
        ids, numbers, [repeats] = cells.keys[order], cells.numbers, cells.measures[_LINES]
        if repeats is not None:
            ids, numbers = (np.repeat(one, repeats.astype(np.intp)) for one in (ids, numbers))
        blanks += np.bincount(numbers[ids == NO_ID], minlength=len(blanks))
        found = tagged(ids, numbers, bits)
        lines[filled : filled + len(found)] = found
        filled += len(found)
    lines[:filled].sort()
    whole = Counter({1: int(blanks.sum())})
    each = [Counter({1: rows}) for rows in blanks[:groups].tolist()]
    for ids, numbers in in_pieces(lines[:filled], bits):
        whole.update(_tally(_runs(ids)[1]))
        if groups:
            firsts, sizes = _runs(ids << bits | numbers.astype(np.uint64))
            for key, orders in _tally(sizes * groups + numbers[firsts]).items():
                each[key % groups][key // groups] += orders
    return OrderSizes(dict(+whole)), [OrderSizes(dict(+own)) for own in each]


def _runs(ordered: Fingerprints) -> tuple[Ints, Ints]:
    """Each run of equal values starts at a place, and has a length."""
    starts = np.flatnonzero(np.concatenate(([True], ordered[1:] != ordered[:-1], [True])))
    return starts[:-1], np.diff(starts)


def _tally(numbers: Ints) -> dict[int, int]:
    values, counts = np.unique(numbers, return_counts=True)
    return dict(zip(values.tolist(), counts.tolist(), strict=True))
