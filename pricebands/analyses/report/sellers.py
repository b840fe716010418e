"""Find the product that sells most in each band."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pricebands.analyses.report.result import BestSeller
from pricebands.analyses.report.sums import AMOUNT, ROWS, UNITS_SOLD, Placing, tagged
from pricebands.core.arrow_arrays import distinct, take
from pricebands.core.group_names import clean
from pricebands.core.model import NO_ID, SPREAD, Fingerprints, Floats, Ints
from pricebands.core.wording import tidy
from pricebands.engine.sums import KeyedSums, Run, combined, joined
from pricebands.reading import KeptRows, Measures, Rows

_VOLUME = "volume"


class _Leader(NamedTuple):
    """No product of a band has more volume than this one, nor as much with a larger amount."""

    report: int
    band: int
    product: int
    volume: float
    amount: float


class ProductSums:
    """Each product's volume and amount in each cell, under a key that holds product and cell."""

    def __init__(self, cells: int) -> None:
        self._bits = np.uint64(cells.bit_length())
        self._sums = KeyedSums()
        # Each part of each measure has a column of the sums, from when it is first needed.
        self._columns: dict[tuple[str, int], int] = {}

    @property
    def has_rows(self) -> bool:
        """Whether any rows have been added."""
        return bool(self._columns)

    def add(self, ids: Fingerprints, cells: Ints, measures: Measures) -> None:
        """Add each row to its product in its cell. A blank is no product."""
        keys = tagged(ids, cells, self._bits)
        named = slice(None) if len(keys) == len(ids) else ids != NO_ID
        wanted = {_VOLUME: measures.get(UNITS_SOLD, measures[ROWS]), AMOUNT: measures[AMOUNT]}
        given = {
            (name, at): np.ones(len(keys)) if part is None else part[named]
            for name, parts in wanted.items()
            for at, part in enumerate(parts)
        }
        for key in given:
            self._columns.setdefault(key, len(self._columns))
        sums = [given[key] if key in given else np.zeros(len(keys)) for key in self._columns]
        self._sums.add(Run(np.zeros(len(keys), np.int16), keys, sums))

    def best_sellers(
        self, kept: KeptRows, placings: Sequence[Placing]
    ) -> list[dict[int, BestSeller]]:
        """Give each placing's reports the best seller of each band. The name settles a last tie."""
        leaders = [list(self._leaders(placing)) for placing in placings]
        names = self._names(kept, {one.product for each in leaders for one in each})
        found = []
        for placing, each in zip(placings, leaders, strict=True):
            reports: list[dict[int, BestSeller]] = [{} for _ in placing.ks]
            for one in sorted(each, key=lambda one: names[one.product]):
                seller = BestSeller(names[one.product], tidy(one.volume), tidy(one.amount))
                reports[one.report].setdefault(one.band, seller)
            found += reports
        return found

    def _leaders(self, placing: Placing) -> Iterator[_Leader]:
        run, width = self._sums.merged(), max(placing.ks) + 1
        size, products = len(placing.ks) * width, run.keys >> self._bits
        cells = (run.keys - (products << self._bits)).astype(np.intp)
        slots = (placing.reports * width + placing.bands)[cells]
        products, numbers = np.unique(products, return_inverse=True)
        run = combined(Run(run.groups, numbers * size + slots, list(run.sums)))
        numbers, slots = np.divmod(run.keys, size)
        volumes, amounts = self._totals(run, _VOLUME), self._totals(run, AMOUNT)
        places = np.flatnonzero(volumes > 0)
        for figures in volumes, amounts:
            most = np.full(size, -np.inf)
            np.maximum.at(most, slots[places], figures[places])
            places = places[figures[places] == most[slots[places]]]
        for at in places.tolist():
            report, band = divmod(int(slots[at]), width)
            product = int(products[numbers[at]])
            yield _Leader(report, band, product, float(volumes[at]), float(amounts[at]))

    def _totals(self, run: Run, measure: str) -> Floats:
        return joined([run.sums[at] for (name, _), at in self._columns.items() if name == measure])

    def _names(self, kept: KeptRows, products: set[int]) -> dict[int, str]:
        """Look at the rows again for some products' names. Of several, the first in order wins."""
        if not products:
            return {}
        [product], [title] = kept.plan.of("product"), kept.plan.of("title")
        wanted = np.array(list(products), np.uint64)
        found: dict[int, set[str]] = defaultdict(set)

        def every_row(rows: Rows) -> tuple[Ints, Measures]:
            return np.zeros(len(rows.prices), np.intp), {}

        for cells in kept.added_up(every_row, [product, title]):
            owners = cells.keys[product] * SPREAD >> self._bits
            if len(rows := np.flatnonzero(np.isin(owners, wanted))):
                texts, text_of_row = distinct(take(cells.keys[title], rows))
                owners, owner_of_row = np.unique(owners[rows], return_inverse=True)
                for pair in np.unique(owner_of_row * len(texts) + text_of_row).tolist():
                    found[int(owners[pair // len(texts)])].add(clean(texts[pair % len(texts)]))
        return {one: min(filter(None, found[one]), default="") for one in products}
