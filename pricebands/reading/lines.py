"""Finish the usable rows of each batch, and reduce them to distinct prices."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pricebands.core.arrow_arrays import cells_of, take
from pricebands.core.group_names import squeezed
from pricebands.core.model import NO_DATE, NO_ID, Dataset, Fingerprints, Floats, Ints, Mask
from pricebands.core.plan import Planned
from pricebands.core.roles import MONEY, SPLITTING, STATUSES
from pricebands.reading.cells.fingerprints import fingerprints, mixed
from pricebands.reading.formats.source import Batch, Source
from pricebands.reading.guess import currency_column
from pricebands.reading.meaning.statuses import NO_STATUS, Statuses
from pricebands.reading.rows.groups import Groups
from pricebands.reading.scan import Judged, Scan
from pricebands.reading.tally import Extremes, Orders, OrderSums, Tally
from pricebands.reading.values import Finished, among

# Revenue may depend on these in rows that a condition drops, such as an order's other lines.
# A workbook has 10.5 where a text file has 10.50.
_ENDING_ZEROS = r"^(-?\d+)(?:\.0+|(\.\d*[1-9])0+)$"
_KEPT_ASIDE = ("qty", *MONEY, "order", "product", "date")
_FIGURES = ("qty", *MONEY, "listing", "sum", "mean", *SPLITTING)
_BLANKS = {"count": np.nan, "date": NO_DATE, "text": NO_STATUS, "id": NO_ID, "name": NO_ID}


@dataclass(frozen=True, eq=False, kw_only=True)
class Lines:
    """Some usable rows, with no tie left to the file that they came from."""

    prices: Floats  # with --sum-per, each line's part of its order's value
    written: Floats  # the price column as its cells have it
    price: str  # the name of that column
    # The columns that a report works from. A column of statuses holds their numbers.
    values: Finished
    weights: Floats | None = None
    groups: Ints | None = None
    orders: Fingerprints | None = None
    files: Ints | int = 0  # the number of each line's file
    cells: Fingerprints | None = None  # of all the cells of each line
    is_aside: bool = False  # a condition drops these lines
    # Where an engine has counted equal rows: how many each line stands for, and its place there.
    repeats: Floats | None = None
    positions: Ints | None = None

    def __len__(self) -> int:
        return len(self.written)

    @property
    def times_over(self) -> Floats:
        """The number of rows that each line stands for."""
        return np.ones(len(self)) if self.repeats is None else self.repeats

    @property
    def file_numbers(self) -> Ints:
        """The number of each line's file."""
        return np.broadcast_to(self.files, len(self))

    def count(self, rows: Mask | None = None) -> int:
        """Count the rows that some lines stand for, or all of them."""
        if self.repeats is None:
            return len(self) if rows is None else int(np.count_nonzero(rows))
        return int((self.repeats if rows is None else self.repeats[rows]).sum())

    def column(self, planned: Planned) -> Any:
        """Give a column's values, in whatever role it was read. One that is missing is blank."""
        if planned in self.values:
            return self.values[planned]
        if planned.cell_type == "count":
            alike = (one for one in self.values if one.name == planned.name)
            if read := next((one for one in alike if one.cell_type == "count"), None):
                return self.values[read]
            if planned.name == self.price:
                return self.written
        return np.full(len(self), _BLANKS[planned.cell_type])

    def numbers(self, planned: Planned) -> Floats:
        """Give a column's numbers, with 0 for a cell that is none."""
        numbers: Floats = self.column(planned)
        return np.nan_to_num(numbers) if np.isnan(numbers.sum()) else numbers

    def among(self, rows: Mask) -> "Lines":
        """Keep only these lines."""
        return self if rows.all() else self.at(np.flatnonzero(rows))

    def at(self, rows: Ints) -> "Lines":
        """Take these lines, in this order."""
        arrays: dict[str, Any] = {
            name: one for name, one in vars(self).items() if isinstance(one, np.ndarray)
        }
        values = {
            planned: column[rows] if isinstance(column, np.ndarray) else take(column, rows)
            for planned, column in self.values.items()
        }
        return replace(self, values=values, **{name: arrays[name][rows] for name in arrays})

    def standing_for(self, repeats: Floats) -> "Lines":
        """Let each line stand for so many rows."""
        return replace(self, repeats=repeats)

    @classmethod
    def joined(cls, parts: Sequence["Lines"], columns: Iterable[Planned]) -> "Lines":
        """Put some lines together, with their prices and these columns."""
        written = np.concatenate([lines.written for lines in parts])
        return cls(
            prices=np.concatenate([lines.prices for lines in parts]),
            written=written,
            price=parts[0].price,
            values={one: np.concatenate([lines.column(one) for lines in parts]) for one in columns},
            repeats=np.concatenate([lines.times_over for lines in parts]),
        )


class Collector:
    """Finishes the rows of a scan, and makes a `Dataset` of them."""

    def __init__(self, scan: Scan, compares_cells: bool = False) -> None:
        self._scan, self._plan, self._compares_cells = scan, scan.plan, compares_cells
        self.groups = Groups(scan.plan.name("by") or "", scan.options.saved_groups)
        request = scan.options.report
        self.statuses = Statuses(scan.layout, request.no_sale if request else ())
        self.files = 0
        self._extremes = Extremes()

    def lines(self, sources: Iterable[Source], watch_extremes: bool = False) -> Iterator[Lines]:
        """Give the lines of all sources. With `watch_extremes`, note where extreme prices stand."""
        source, first_file, has_aside = None, 0, self._plan.meaning.kind == "sales"
        for judged in self._scan.all_batches(sources):
            if judged.columns.source is not source:
                source, first_file = judged.columns.source, self.files
                self.files += len(source.first_rows_of_files)
            if judged.usable.any():
                if watch_extremes and not source.is_in_an_engine and not self._plan.of("sum_per"):
                    self._extremes.watch(judged.batch, judged.prices, judged.usable)
                yield self._finished(judged, first_file)
            if has_aside and (rows := ~judged.wanted & ~np.isnan(judged.written[0])).any():
                yield self._set_aside(judged, rows, first_file)

    def _finished(self, judged: Judged, first_file: int) -> Lines:
        batch, columns, usable = judged.batch, judged.columns, judged.usable
        by, order = columns.one("by"), columns.one("sum_per")
        prices, written = among(judged.prices, usable), judged.written[0]
        figures = [one for one in columns.at if one.role in _FIGURES]
        lines = Lines(
            prices=prices,
            written=prices if written is judged.prices else among(written, usable),
            price=self._plan.price,
            values=self._with_names(self._scan.values.read(figures, columns, batch, usable)),
            weights=None if judged.weights is None else among(judged.weights, usable),
            groups=self.groups.of(batch, columns.at[by], usable) if by else None,
            orders=among(batch.ids(columns.at[order]), usable) if order else None,
            positions=None if batch.repeats is None else judged.first + np.flatnonzero(usable),
        )
        return self._completed(lines, judged, usable, first_file)

    def _with_names(self, values: Finished) -> Finished:
        """Know a product that has no code by its name."""
        product, title = self._plan.one("product"), self._plan.one("title")
        if product is None or product not in values or title is None or title not in values:
            return values
        if not len(rows := np.flatnonzero(values[product] == NO_ID)):
            return values
        ids = values[product].copy()
        ids[rows] = fingerprints(take(values[title], rows), any_case=True)
        return values | {product: ids}

    def _set_aside(self, judged: Judged, rows: Mask, first_file: int) -> Lines:
        wanted = [one for one in judged.columns.at if one.role in _KEPT_ASIDE]
        values = self._scan.values.read_aside(wanted, judged.columns, judged.batch, rows)
        written = judged.written[0][rows]
        lines = Lines(
            prices=written, written=written, price=self._plan.price, values=values, is_aside=True
        )
        return self._completed(lines, judged, rows, first_file)

    def _completed(self, lines: Lines, judged: Judged, rows: Mask, first_file: int) -> Lines:
        """Add what all lines have: their statuses, their files and their repeats."""
        batch, source = judged.batch, judged.columns.source
        statuses = {
            planned: self.statuses.of(planned, batch, column, rows, lines.written)
            for planned, column in judged.columns.at.items()
            if planned.role in STATUSES
        }
        files: Ints | int = first_file
        if len(starts := source.first_rows_of_files) > 1:
            files = first_file + np.searchsorted(starts, np.flatnonzero(rows), "right") - 1
        lines = replace(
            lines,
            values=lines.values | statuses,
            files=files,
            cells=_of_all_cells(batch, source)[rows] if self._compares_cells else None,
            repeats=None if batch.repeats is None else batch.repeats[rows],
        )
        if (whole := self._scan.cents_except) is not None:
            return _in_whole_units(lines, cents_in_a_unit(judged, whole)[rows])
        return lines

    def dataset(self, all_lines: Iterable[Lines]) -> tuple[Dataset, Orders | None]:
        """Tally the prices. With --sum-per they are the orders' values, which are given too."""
        tally, sums, is_grouped = Tally(), OrderSums(), bool(self._plan.of("by"))
        for lines in all_lines:
            if lines.orders is None:
                tally.add(lines.prices, lines.groups, lines.weights, lines.repeats)
            else:
                sums.add(lines.orders, lines.prices, lines.groups, lines.repeats)
        orders = sums.finish() if self._plan.of("sum_per") else None
        del sums
        if orders:
            tally.add(orders.values, orders.groups if is_grouped else None)
        prices, each = tally.finish(is_grouped)
        by_name = {
            name: each[number] for number, name in enumerate(self.groups.names()) if number in each
        }
        dataset = Dataset(
            prices=prices,
            input=self._scan.ledger.counts(),
            reading=self._scan.settings(),
            groups=dict(sorted(by_name.items())),
            notices=(*self._scan.notices(), *self.groups.notices()),
            places=self._extremes.places,
            spellings=self.groups.spellings(),
            rows_not_positive=orders.rows_not_positive if orders else None,
            dropped=self._scan.dropped,
        )
        return dataset, orders


def _of_all_cells(batch: Batch, source: Source) -> Fingerprints:
    """Make one fingerprint of each row's cells, in whatever order the columns stand."""
    # These load more of Arrow.
    import pyarrow.compute as pc

    from pricebands.core.typed_cells import text_cells

    own = [text_cells(column) for column in batch.all_columns()]
    own += (batch.cells(at) for at in range(source.own_width, len(source.header.names)))
    own = [pc.replace_substring_regex(cells, _ENDING_ZEROS, r"\1\2") for cells in own]
    names = fingerprints(cells_of([squeezed(name) for name in source.header.names]))
    each = (mixed(fingerprints(cells) + name) for cells, name in zip(own, names, strict=False))
    return sum(each, np.zeros(batch.size, np.uint64))


def cents_in_a_unit(judged: Judged, whole_currencies: Sequence[str]) -> Floats:
    """Give what each row's amounts must be divided by, in an export that has them in cents."""
    columns, batch = judged.columns, judged.batch
    column = currency_column(columns.source, columns.prices[0].column)
    if column not in columns.at.values() or column is None:
        return np.full(batch.size, 100.0)
    texts, text_of_row = batch.texts(column)
    sizes = [1.0 if text.strip().upper() in whole_currencies else 100.0 for text in texts]
    return np.array(sizes)[text_of_row]


def _in_whole_units(lines: Lines, cents: Floats) -> Lines:
    money = {one: column / cents for one, column in lines.values.items() if one.role in MONEY}
    values = lines.values | money
    return replace(lines, prices=lines.prices / cents, written=lines.written / cents, values=values)
