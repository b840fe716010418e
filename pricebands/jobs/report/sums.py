"""A report's running sums. They are exact, so the order of rows cannot change them."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from pricebands.core.model import NO_ID, Fingerprints, Floats, Ints
from pricebands.core.wording import tidy
from pricebands.engine.exact_sums import UNITS, denoised, joined, split
from pricebands.engine.keyed_sums import KeyedSums, Run, combined
from pricebands.reading import Measures, Rows
from pricebands.results.report.figures import Cell

ROWS, UNITS_SOLD, AMOUNT = "rows", "units", "amount"
SQUARED_UNITS, SQUARED_AMOUNT = "squared units", "squared amount"
_SUM, _MEAN, _MEAN_OVER = "sum:", "mean:", "mean over:"
# Keys that span no more cells than this are added up without sorting.
DENSE_CELLS = 1 << 18
MERGED_FROM = 1 << 20
_SPREAD = np.uint64(0x9E3779B97F4A7C15)  # so that every bit of a fingerprint reaches the top ones


def measures_of(rows: Rows) -> Measures:
    """Each row adds these to its cell. The squares tell a difference from chance."""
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

    def __init__(self, bands: int) -> None:
        self._slots = bands + 1  # with band 0
        self._sums = KeyedSums()
        self._names: list[str] = []

    def add(self, keys: Ints | int, bands: Ints, measures: Measures) -> tuple[Ints, Measures]:
        """Each row adds its measures to the cell of its key and band.

        The cells' bands and sums come back, and can stand in for the rows in a sum by band alone.
        """
        self._names = list(measures)
        places = keys * self._slots + bands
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
        sums = []
        for parts in added.values():
            sums += parts + [np.zeros(len(found))] * (len(UNITS) - len(parts))
        self._sums.add(Run(np.zeros(len(found), np.int16), found, sums))
        return found % self._slots, added

    def rows_by_key(self) -> tuple[Ints, Ints]:
        """The keys that have rows come in order, with the number of rows of each."""
        run = self._sums.merged()
        keys, places = np.unique(run.keys // self._slots, return_inverse=True)
        rows = run.sums[self._names.index(ROWS) * len(UNITS)]
        return keys, np.bincount(places, rows).astype(np.intp)

    def cells(self, regroup: Callable[[Ints], Ints] | None = None) -> dict[tuple[int, int], Cell]:
        """Cells come by key and band, in order. `regroup` gives keys new ones, such as months."""
        run = self._sums.merged()
        keys, bands = np.divmod(run.keys, self._slots)
        return self._by(regroup(keys) if regroup else keys, bands)

    def totals(self, regroup: Callable[[Ints], Ints] | None = None) -> dict[int, Cell]:
        """Each key has one cell over all bands."""
        keys = self._sums.merged().keys // self._slots
        cells = self._by(regroup(keys) if regroup else keys, keys * 0)
        return {key: cell for (key, _), cell in cells.items()}

    def _by(self, keys: Ints, bands: Ints) -> dict[tuple[int, int], Cell]:
        run = self._sums.merged()
        run = combined(Run(run.groups, keys * self._slots + bands, list(run.sums)))
        size = len(UNITS)
        totals = {
            name: joined(run.sums[at * size : (at + 1) * size]).tolist()
            for at, name in enumerate(self._names)
        }
        rows = (
            dict(zip(totals, values, strict=True)) for values in zip(*totals.values(), strict=True)
        )
        return {
            divmod(key, self._slots): _cell(row)
            for key, row in zip(run.keys.tolist(), rows, strict=True)
        }


def _cell(totals: dict[str, float]) -> Cell:
    return Cell(
        rows=int(totals[ROWS]),
        units=tidy(totals[UNITS_SOLD]) if UNITS_SOLD in totals else None,
        amount=tidy(totals[AMOUNT]),
        sums=_with_prefix(totals, _SUM),
        mean_sums=_with_prefix(totals, _MEAN),
        mean_weights=_with_prefix(totals, _MEAN_OVER),
        squared_volume=totals.get(SQUARED_UNITS, totals[ROWS]),
        squared_amount=totals.get(SQUARED_AMOUNT, 0),
    )


def _with_prefix(totals: dict[str, float], prefix: str) -> dict[str, float]:
    named = (name for name in totals if name.startswith(prefix))
    return {name.removeprefix(prefix): tidy(totals[name]) for name in named}


class DistinctValues:
    """A column's different values are kept for each cell, at 8 bytes a value.

    One number holds both: the cell in its lowest bits, and the value's fingerprint above them.
    """

    def __init__(self, cells: int) -> None:
        self._bits = np.uint64(cells.bit_length())
        self._parts: list[Fingerprints] = [np.empty(0, np.uint64)]

    def add(self, ids: Fingerprints, cells: Ints) -> None:
        """Each id is noted in its row's cell. A blank is no value."""
        pairs = (ids * _SPREAD >> self._bits << self._bits) | cells.astype(np.uint64)
        self._parts.append(_distinct([pairs[ids != NO_ID]]))
        if sum(map(len, self._parts)) > 4 * len(self._parts[0]) + MERGED_FROM:
            self._parts = [_distinct(self._parts)]

    def counts(self) -> tuple[dict[int, int], int]:
        """There are so many in each cell, and in all. It can be asked once."""
        pairs, sizes, total, last = (
            _distinct(self._parts),
            Counter[int](),
            0,
            np.empty(0, np.uint64),
        )
        for first in range(0, len(pairs), MERGED_FROM):
            ids, cells = np.divmod(pairs[first : first + MERGED_FROM], np.uint64(1) << self._bits)
            sizes.update(dict(enumerate(np.bincount(cells.astype(np.intp)).tolist())))
            total += int(np.count_nonzero(np.diff(ids))) + (ids[0] not in last)
            last = ids[-1:]
        return dict(sizes), int(total)


def _distinct(parts: list[Fingerprints]) -> Fingerprints:
    """It empties `parts`, to spare the memory."""
    values = np.concatenate(parts)
    parts.clear()
    values.sort()
    is_new = np.append(True, values[1:] != values[:-1])[: len(values)]
    return values if is_new.all() else values[is_new]
