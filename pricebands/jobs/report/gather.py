"""One pass over the rows, adding each to its band's figures."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from pricebands.core.errors import DataError
from pricebands.core.limits import MAX_PRICE
from pricebands.core.model import NO_DATE, Dataset, Floats, Ints
from pricebands.core.wording import quoted
from pricebands.engine.edges import band_of
from pricebands.engine.exact_sums import denoised
from pricebands.jobs.label import banded_prices
from pricebands.jobs.report.columns import ColumnError
from pricebands.jobs.report.sums import (
    SQUARED_AMOUNT,
    SQUARED_UNITS,
    CellSums,
    DistinctValues,
    Gathered,
    measures_of,
)
from pricebands.reading.columns import Wanted
from pricebands.reading.formats.source import Inputs, Kind
from pricebands.reading.options import ReadOptions
from pricebands.reading.orders import Orders
from pricebands.reading.rows.groups import Groups
from pricebands.reading.scan import Rows, Scan
from pricebands.reading.tally import Tally
from pricebands.results.report.figures import ReportColumns

_Column = TypeVar("_Column", bound=NDArray[Any])


def _role(kind: Kind, name: str) -> str:
    return f"{kind}:{name}"


@contextmanager
def blaming(column: str) -> Iterator[None]:
    try:
        yield
    except DataError as error:
        raise ColumnError(column, str(error)) from error


class Gathering:
    def __init__(self, columns: ReportColumns, edges: list[float], positive_only: bool) -> None:
        self._columns, self._edges, self._positive_only = columns, edges, positive_only
        bands = len(edges) + 1
        self._totals, self._by_day = CellSums(bands), CellSums(bands)
        self._across = {name: (Groups(name), CellSums(bands)) for name in columns.across}
        self._distinct = {name: DistinctValues() for name in columns.counts}
        self._highest, self._lowest = np.full(bands + 1, -np.inf), np.full(bands + 1, np.inf)
        self._unread: Counter[str] = Counter()

    def run(
        self, options: ReadOptions, inputs: Inputs, known: Dataset | None, orders: Orders | None
    ) -> Gathered:
        """`known` are the prices, if a fit or the orders' sums have already read them."""
        wanted, tally = self._wanted(), Tally()
        scan = Scan(options, inputs, wanted)
        for rows in scan.all_rows():
            for one in wanted:
                if one.role not in rows.columns.at:
                    message = f"{rows.columns.source.name} has no column {quoted(one.name)}."
                    raise ColumnError(one.name, message)
            if rows.usable.any():
                prices = _used(rows, banded_prices(rows, orders))
                self._add(rows, band_of(prices, self._edges, self._positive_only), scan)
                if known is None:
                    tally.add(
                        prices, None, None if rows.weights is None else _used(rows, rows.weights)
                    )
        dataset = Dataset(
            prices=known.prices if known else tally.finish(grouped=False)[0],
            input=scan.ledger.counts(),
            reading=scan.settings(),
            notices=tuple(scan.notices()),
        )
        largest = np.where(self._highest >= -self._lowest, self._highest, self._lowest)
        return Gathered(
            dataset=dataset,
            totals=self._totals,
            across={name: (groups.names(), sums) for name, (groups, sums) in self._across.items()},
            by_day=self._by_day,
            counts={name: values.counts() for name, values in self._distinct.items()},
            largest_rows={band: x for band, x in enumerate(largest.tolist()) if np.isfinite(x)},
            unread=self._unread,
        )

    def _wanted(self) -> list[Wanted]:
        columns = self._columns
        kinds: dict[Kind, tuple[str | None, ...]] = {
            "count": (columns.qty, *columns.sums),
            "date": (columns.date,),
            "text": columns.across,
            "id": columns.counts,
        }
        return [
            Wanted(_role(kind, name), name, kind, is_optional=True)
            for kind, names in kinds.items()
            for name in dict.fromkeys(names)
            if name is not None
        ]

    def _add(self, rows: Rows, bands: Ints, scan: Scan) -> None:
        columns, batch, at = self._columns, rows.batch, rows.columns.at
        added_up = dict.fromkeys(name for name in (columns.qty, *columns.sums) if name is not None)
        numbers = {name: self._numbers(name, rows, scan) for name in added_up}
        units = None if columns.qty is None else numbers[columns.qty]
        amounts = self._amounts(rows, units)
        measures = measures_of(amounts, units, {name: numbers[name] for name in columns.sums})
        for name, (groups, sums) in self._across.items():
            with blaming(name):
                sums.add(groups.of(batch, at[_role("text", name)], rows.usable), bands, measures)
        if units is not None:
            measures[SQUARED_UNITS] = [units * units]
        if columns.date is not None:
            with blaming(columns.date):
                days = _used(
                    rows, rows.columns.days(_role("date", columns.date), batch, rows.usable)
                )
            self._unread[columns.date] += int(np.count_nonzero(days == NO_DATE))
            self._by_day.add(days, bands, measures)
        self._totals.add(0, bands, measures | {SQUARED_AMOUNT: [amounts * amounts]})
        for name, values in self._distinct.items():
            values.add(_used(rows, batch.ids(at[_role("id", name)])), bands)
        np.maximum.at(self._highest, bands, amounts)
        np.minimum.at(self._lowest, bands, amounts)

    def _numbers(self, name: str, rows: Rows, scan: Scan) -> Floats:
        """A cell that cannot be read adds nothing, and its row still counts everywhere else."""
        with blaming(name):
            values = _used(
                rows, scan.counts(_role("count", name), rows.batch, rows.columns, rows.usable)
            )
        unread = ~(np.abs(values) <= MAX_PRICE)
        if not unread.any():
            return values
        self._unread[name] += int(np.count_nonzero(unread))
        return np.where(unread, 0, values)

    def _amounts(self, rows: Rows, units: Floats | None) -> Floats:
        at, prices = rows.columns.at, _used(rows, rows.prices)
        qty = None if self._columns.qty is None else at[_role("count", self._columns.qty)]
        if "divide_by" in at and at["divide_by"] == qty:
            return _used(rows, rows.written[0])  # the line's own total, to the last digit
        if units is None or ("sum_per" in at and "weight" in at):
            return prices
        return denoised(prices * units)


def _used(rows: Rows, column: _Column) -> _Column:
    return column if rows.usable.all() else cast(_Column, column[rows.usable])
