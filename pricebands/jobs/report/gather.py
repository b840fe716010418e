"""Each row is added to its band's figures. Every kind of input comes this one way."""

import numpy as np

from pricebands.core.arrow_arrays import text_of
from pricebands.core.group_names import clean
from pricebands.core.model import Ints
from pricebands.core.plan import COUNTED, Planned
from pricebands.engine.edges import band_of
from pricebands.jobs.report.sums import (
    CellSums,
    DistinctValues,
    measures_of,
)
from pricebands.reading import KeptRows, Measures, Rows
from pricebands.results.bands import Bands


class Gathering:
    """A gathering holds the sums by band: in all, and for each column that splits the rows."""

    def __init__(self, kept: KeptRows, bands: Bands) -> None:
        self._kept, self._bands = kept, bands
        self.totals = CellSums(bands.k)
        self.split = {planned: CellSums(bands.k) for planned in kept.plan.of("across", "date")}
        self._distinct = {
            planned: DistinctValues(bands.k + 1) for planned in kept.plan.of(*COUNTED)
        }
        self._highest, self._lowest = np.full(bands.k + 1, -np.inf), np.full(bands.k + 1, np.inf)
        for numbers, measures, keys in kept.added_up(
            self._measure, [*self.split], [*self._distinct]
        ):
            fewest = numbers, measures
            for planned, values in keys.items():
                if planned in self._distinct:
                    self._distinct[planned].add(values, numbers)
                else:
                    fewest = self.split[planned].add(values, numbers, measures)
            if measures:
                self.totals.add(0, *fewest)

    def _band_of(self, rows: Rows) -> Ints:
        return band_of(rows.prices, self._bands.edges, self._bands.positive_only)

    def _measure(self, rows: Rows) -> tuple[Ints, Measures]:
        bands = self._band_of(rows)
        np.maximum.at(self._highest, bands, rows.amounts)
        np.minimum.at(self._lowest, bands, rows.amounts)
        return bands, measures_of(rows)

    def counts(self, planned: Planned) -> tuple[dict[int, int], int]:
        """A column has so many different values in each band, and so many in all."""
        return self._distinct.pop(planned).counts()

    def largest_row(self, band: int) -> float | None:
        """This is the amount in a band that is furthest from zero."""
        largest = max(float(self._highest[band]), float(self._lowest[band]), key=abs)
        return largest if np.isfinite(largest) else None

    def product_of_largest_row(self, band: int) -> str | None:
        """This takes another look at the rows, so it is asked only for a row that stands out."""
        title, largest = self._kept.plan.one("title"), self.largest_row(band)
        if title is None:
            return None

        def is_that_row(rows: Rows) -> tuple[Ints, Measures]:
            return np.where((rows.amounts == largest) & (self._band_of(rows) == band), 0, -1), {}

        found = self._kept.added_up(is_that_row, [title])
        names = {clean(text_of(name)) for cells in found for name in cells.keys[title].to_pylist()}
        return min(filter(None, names), default=None)
