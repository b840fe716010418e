"""The same figures from a lazy frame: its engine groups the rows, and only cells are fetched."""

from collections import Counter
from dataclasses import replace
from typing import Any

import narwhals as nw
import numpy as np

from pricebands.core.model import NO_DATE, Dataset, Floats, Ints
from pricebands.engine.exact_sums import denoised
from pricebands.jobs.label_frames import band_expression
from pricebands.jobs.report.gather import blaming
from pricebands.jobs.report.sums import (
    ROWS,
    SQUARED_AMOUNT,
    SQUARED_UNITS,
    CellSums,
    Gathered,
    Measures,
    measures_of,
)
from pricebands.reading.cells.dates import days_of
from pricebands.reading.columns import Columns, PooledProof, Wanted
from pricebands.reading.formats.memory import MemorySource
from pricebands.reading.python.lazy import LazyRows, fetched, floats, group_numbers
from pricebands.reading.rows.groups import Groups
from pricebands.results.bands import Bands
from pricebands.results.report.figures import ReportColumns

_LINE, _PRICE = "pricebands_line", "pricebands_price"


class LazyGathering:
    def __init__(self, rows: LazyRows, columns: ReportColumns, bands: Bands) -> None:
        self._rows, self._columns, self._k = rows, columns, bands.k
        self._band = band_expression(nw.col(_PRICE), replace(bands, reading=rows.settings))
        self._frame = rows.with_prices(_LINE, _PRICE).filter(~nw.col(_PRICE).is_null())
        added_up = dict.fromkeys(name for name in (columns.qty, *columns.sums) if name is not None)
        self._numbers = {}
        for name in added_up:
            with blaming(name):
                self._numbers[name] = rows.number(rows.name_of(name))

    def run(self, dataset: Dataset) -> Gathered:
        columns, rows = self._columns, self._rows
        found, bands, measures = self._grouped(nw.lit(0))
        totals, by_day, across = CellSums(self._k), CellSums(self._k), {}
        totals.add(0, bands, measures)
        highest, lowest = denoised(floats(found["highest"])), denoised(floats(found["lowest"]))
        largest = np.where(highest >= -lowest, highest, lowest)
        unread = Counter(
            {
                name: dataset.input.used - int(floats(found[f"n{at}"]).sum())
                for at, name in enumerate(self._numbers)
            }
        )
        for name in columns.across:
            cells, cell_bands, measures = self._grouped(nw.col(rows.name_of(name)))
            groups, sums = Groups(name), CellSums(self._k)
            with blaming(name):
                sums.add(
                    group_numbers(groups, cells["key"], floats(cells[ROWS])), cell_bands, measures
                )
            across[name] = groups.names(), sums
        if columns.date is not None:
            with blaming(columns.date):
                unread[columns.date] = self._add_days(rows.name_of(columns.date), by_day)
        return Gathered(
            dataset=dataset,
            totals=totals,
            across=across,
            by_day=by_day,
            counts={name: self._distinct(rows.name_of(name)) for name in columns.counts},
            largest_rows=dict(zip(bands.tolist(), largest.tolist(), strict=True)),
            unread=unread,
        )

    def _amount(self) -> nw.Expr:
        rows, qty = self._rows, self._columns.qty
        if qty is not None and rows.name_of(qty) == rows.names.get("divide_by"):
            return rows.number(rows.price)
        if qty is None or ("sum_per" in rows.names and "weight" in rows.names):
            return nw.col(_LINE)
        return nw.col(_LINE) * self._numbers[qty].fill_null(0)

    def _grouped(self, key: nw.Expr) -> tuple[dict[str, Any], Ints, Measures]:
        qty, amount = self._columns.qty, self._amount()
        names = {name: f"x{at}" for at, name in enumerate(self._numbers)}
        summed = {"amount": amount, "squares": amount * amount}
        summed |= {names[name]: number for name, number in self._numbers.items()}
        if qty is not None:
            summed["unit_squares"] = self._numbers[qty] * self._numbers[qty]
        cells = self._frame.select(key=key, band=self._band, **summed).group_by("key", "band")
        found = fetched(
            cells.agg(
                *(nw.col(name).sum() for name in summed),
                *(nw.col(name).count().alias(f"n{at}") for at, name in enumerate(names.values())),
                nw.len().alias(ROWS),
                highest=nw.col("amount").max(),
                lowest=nw.col("amount").min(),
            )
        )

        def total(name: str) -> Floats:
            """An engine adds in binary, which leaves noise in the last few digits."""
            return np.array([float(f"{number:.13g}") for number in floats(found[name])])

        units = None if qty is None else total(names[qty])
        measures = measures_of(
            total("amount"), units, {n: total(names[n]) for n in self._columns.sums}
        )
        measures |= {ROWS: [floats(found[ROWS])], SQUARED_AMOUNT: [floats(found["squares"])]}
        if qty is not None:
            measures[SQUARED_UNITS] = [floats(found["unit_squares"])]
        return found, floats(found["band"]).astype(np.intp), measures

    def _add_days(self, name: str, by_day: CellSums) -> int:
        """Gives the rows that have no date."""
        is_typed = self._rows.schema[name].is_temporal()
        found, bands, measures = self._grouped(
            self._rows.day_number(name) if is_typed else nw.col(name)
        )
        if is_typed:
            numbers = floats(found["key"]).astype(np.intp)
            days = days_of(numbers // 10_000, numbers // 100 % 100, numbers % 100)
        else:
            source = MemorySource.of({name: found["key"], _PRICE: np.ones(len(bands))})
            options = replace(self._rows.options, where=())
            reader = Columns(
                source, [1], [Wanted("date", name, "date")], options, PooledProof(source)
            )
            parts = (
                reader.days("date", batch, np.ones(batch.size, bool)) for batch in reader.batches
            )
            days = np.concatenate(list(parts))
        by_day.add(days, bands, measures)
        return int(floats(found[ROWS])[days == NO_DATE].sum())

    def _distinct(self, name: str) -> tuple[dict[int, int], int]:
        values = self._frame.select(band=self._band, value=self._rows.text(name))
        values = values.filter(nw.col("value") != "")
        by_band = fetched(values.group_by("band").agg(nw.col("value").n_unique()))
        everything = fetched(values.select("value").unique().select(nw.len()))
        sizes = dict(zip(by_band["band"].to_pylist(), by_band["value"].to_pylist(), strict=True))
        return sizes, int(floats(everything["len"])[0])
