"""A report's running sums. They are exact, so the order of rows cannot change them."""

from collections.abc import Callable, Sequence

import numpy as np

from pricebands.core.model import NO_ID, Fingerprints, Floats, Ints
from pricebands.core.wording import tidy
from pricebands.engine.exact_sums import UNITS, joined, split
from pricebands.engine.keyed_sums import KeyedSums, Run, combined
from pricebands.reading import Measures, Rows
from pricebands.results.report.figures import Cell

ROWS, UNITS_SOLD, AMOUNT = "rows", "units", "amount"
SQUARED_UNITS, SQUARED_AMOUNT = "squared units", "squared amount"
_SUM = "sum:"
# Keys that span no more cells than this are added up without sorting.
DENSE_CELLS = 1 << 18


def measures_of(rows: Rows) -> Measures:
    """Each row adds these to its cell. The squares tell a difference from chance."""
    measures: dict[str, Sequence[Floats | None]] = {ROWS: [None], AMOUNT: split(rows.amounts)}
    measures[SQUARED_AMOUNT] = [rows.amounts * rows.amounts]
    if rows.units is not None:
        measures |= {UNITS_SOLD: split(rows.units), SQUARED_UNITS: [rows.units * rows.units]}
    return measures | {_SUM + name: split(values) for name, values in rows.sums.items()}


class CellSums:
    """Sums are kept by band, and by a whole number that stands for a value or a day."""

    def __init__(self, bands: int) -> None:
        self._slots = bands + 1  # with band 0
        self._sums = KeyedSums()
        self._names: list[str] = []

    def add(self, keys: Ints | int, bands: Ints, measures: Measures) -> None:
        """Each row adds its measures to the cell of its key and band."""
        self._names = list(measures)
        cells = keys * self._slots + bands
        lowest = int(cells.min())
        if int(cells.max()) - lowest < DENSE_CELLS:
            places = cells - lowest
            filled = np.flatnonzero(np.bincount(places))
            found = filled + lowest
        else:
            found, places = np.unique(cells, return_inverse=True)
            filled = np.arange(len(found))
        sums = []
        for parts in measures.values():
            sums += [np.bincount(places, part)[filled].astype(float) for part in parts]
            sums += [np.zeros(len(found))] * (len(UNITS) - len(parts))
        self._sums.add(Run(np.zeros(len(found), np.int16), found, sums))

    def keys(self) -> Ints:
        """These keys have rows."""
        return np.unique(self._sums.merged().keys // self._slots)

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
        sums={
            name.removeprefix(_SUM): tidy(x) for name, x in totals.items() if name.startswith(_SUM)
        },
        squared_volume=totals.get(SQUARED_UNITS, totals[ROWS]),
        squared_amount=totals.get(SQUARED_AMOUNT, 0),
    )


class DistinctValues:
    """A column's different values are kept for each band, at 8 bytes a value."""

    def __init__(self) -> None:
        self._parts: dict[int, list[Fingerprints]] = {}

    def add(self, ids: Fingerprints, bands: Ints) -> None:
        """Each id is noted in its row's band."""
        order = np.argsort(bands.astype(np.int16), kind="stable")
        for band, some in enumerate(np.split(ids[order], np.cumsum(np.bincount(bands))[:-1])):
            if len(some):
                parts = self._parts.setdefault(band, [])
                parts.append(_distinct([some]))
                if sum(map(len, parts)) > 3 * len(parts[0]):
                    parts[:] = [_distinct(parts)]

    def counts(self) -> tuple[dict[int, int], int]:
        """There are so many in each band, and in all. It can be asked once."""
        by_band = {band: _distinct(parts) for band, parts in self._parts.items()}
        sizes = {band: len(values) for band, values in by_band.items()}
        return sizes, len(_distinct([by_band.pop(band) for band in sizes]))


def _distinct(parts: list[Fingerprints]) -> Fingerprints:
    """It empties `parts`, to spare the memory. A blank is no value."""
    values = np.concatenate(parts)
    parts.clear()
    values.sort()
    is_new = np.append(values[:1] != NO_ID, values[1:] != values[:-1])
    return values if is_new.all() else values[is_new]
