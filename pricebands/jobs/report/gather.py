"""Each row is added to its band's figures. Every kind of input comes this one way."""

import numpy as np

from pricebands.core.model import Ints
from pricebands.core.plan import COUNTED, Planned
from pricebands.engine.edges import band_of
from pricebands.jobs.report.sums import (
    SQUARED_AMOUNT,
    CellSums,
    DistinctValues,
    measures_of,
)
from pricebands.reading import KeptRows, Measures, Rows
from pricebands.results.bands import Bands


class Gathering:
    """A gathering holds the sums by band: in all, and for each column that splits the rows."""

    def __init__(self, kept: KeptRows, bands: Bands) -> None:
        self._bands = bands
        self.totals = CellSums(bands.k)
        self.split = {planned: CellSums(bands.k) for planned in kept.plan.of("across", "date")}
        counted = kept.plan.of(*COUNTED)
        self._distinct = {planned: DistinctValues() for planned in counted}
        self._highest, self._lowest = np.full(bands.k + 1, -np.inf), np.full(bands.k + 1, np.inf)
        for numbers, measures, keys in kept.added_up(self._measure):
            if measures:
                self.totals.add(0, numbers, measures)
            by_key = {name: parts for name, parts in measures.items() if name != SQUARED_AMOUNT}
            for planned, values in keys.items():
                if planned in self._distinct:
                    self._distinct[planned].add(values, numbers)
                else:
                    self.split[planned].add(values, numbers, by_key)

    def _measure(self, rows: Rows) -> tuple[Ints, Measures]:
        bands = band_of(rows.prices, self._bands.edges, self._bands.positive_only)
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
