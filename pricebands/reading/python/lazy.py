"""A frame that lives in an engine. Its rows are counted there, and only the counts are fetched."""

import datetime
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, reduce
from operator import and_, or_
from typing import Any

import narwhals as nw
import numpy as np

from pricebands.core.errors import DataError
from pricebands.core.model import DAY_SECONDS, Dataset, Floats, ReadSettings
from pricebands.core.wording import quoted
from pricebands.engine.exact_sums import denoised
from pricebands.reading.collect import read_prices
from pricebands.reading.columns import Columns, PooledProof
from pricebands.reading.formats.memory import MemorySource
from pricebands.reading.formats.source import SAMPLED_ROWS
from pricebands.reading.formats.typed import ColumnBatch
from pricebands.reading.options import ReadOptions
from pricebands.reading.orders import order_in_several_groups
from pricebands.reading.python.columns import column_of
from pricebands.reading.python.frames import FrameSource
from pricebands.reading.rows.conditions import ORDERINGS, Condition
from pricebands.reading.rows.filters import COMPARE, DateFilter, Filter, NumberFilter
from pricebands.reading.rows.groups import Groups
from pricebands.reading.scan import Scan
from pricebands.reading.tally import Tally

# An engine adds an order's lines in binary, so its sum is rounded to this many decimals.
SUM_DECIMALS = 6
_KEPT, _ROWS, _SQUARES, _SIGN, _VALUE = (f"pricebands_{name}" for name in "abcde")


def fetched(frame: nw.LazyFrame[Any]) -> dict[str, Any]:
    table = frame.collect(backend="pyarrow").to_native()
    return {name: column_of(table[name]) for name in table.column_names}


def floats(column: Any) -> Floats:
    return np.asarray(np.nan_to_num(np.array(column.to_numpy(zero_copy_only=False), dtype=float)))


class LazyRows:
    """The frame, with the columns and the conditions that some options name."""

    def __init__(self, native: Any, options: ReadOptions) -> None:
        self.frame: nw.LazyFrame[Any] = nw.from_native(native)
        self.schema, self.options = self.frame.collect_schema(), options
        self.sample = sample_of(native)
        self._scan = Scan(options, self.sample)
        self._columns = self._scan.columns_of(self.sample)
        self.price = self.sample.header.names[self._columns.prices[0].column]
        self.names = {role: self.sample.header.names[at] for role, at in self._columns.at.items()}

    @property
    def settings(self) -> ReadSettings:
        return self._scan.settings()

    def name_of(self, wanted: str) -> str:
        return self.sample.header.names[self.sample.header.find(wanted, self.sample.name)]

    def number(self, name: str) -> nw.Expr:
        """As a float, and null where it is not finite."""
        if not self.schema[name].is_numeric():
            raise DataError(f"column {quoted(name)} is not numeric. Cast it in its engine first.")
        column = nw.col(name)
        if self.schema[name] == nw.Float32:  # so that 19.99 stays 19.99
            column = column.cast(nw.String)
        column = column.cast(nw.Float64)
        return nw.when(column.is_finite()).then(column)

    def text(self, name: str) -> nw.Expr:
        return nw.col(name).cast(nw.String).str.strip_chars().fill_null("")

    def day_number(self, name: str) -> nw.Expr:
        """20240131, in the column's own zone."""
        parts = nw.col(name).dt
        year, month, day = (
            part.cast(nw.Int64) for part in (parts.year(), parts.month(), parts.day())
        )
        return year * 10_000 + month * 100 + day

    @cached_property
    def kept(self) -> nw.Expr:
        """The rows that meet every condition."""
        tests = [self._passes(*pair) for pair in self._columns.conditions.items()]
        return reduce(and_, tests, nw.col(self.price).is_null() | ~nw.col(self.price).is_null())

    def _passes(self, condition: Condition, known: Filter | None) -> nw.Expr:
        name = self.name_of(condition.column)
        if self.schema[name].is_temporal() and isinstance(known, DateFilter):
            moments = self.day_number(name) * DAY_SECONDS
            if self.schema[name] == nw.Datetime:
                clock = nw.col(name).dt
                for part, seconds in (
                    (clock.hour(), 3600),
                    (clock.minute(), 60),
                    (clock.second(), 1),
                ):
                    moments = moments + part.cast(nw.Int64) * seconds
            spans = (known.within(moments, *map(_moment, pair)) for pair in known.limits())
            matches = reduce(or_, spans)
        elif self.schema[name].is_numeric() and isinstance(known, NumberFilter):
            numbers = known.numbers.tolist()
            if condition.test in ORDERINGS:
                matches = COMPARE[condition.test](self.number(name), numbers[0])
            else:
                matches = self.number(name).is_in(numbers)
        else:
            return self._passes_by_value(condition, name)
        passes: nw.Expr = matches.fill_null(False)
        return ~passes if condition.negated else passes

    def _passes_by_value(self, condition: Condition, name: str) -> nw.Expr:
        """The reader judges each different value, and the engine looks rows up among them."""
        values = fetched(self.frame.select(self.text(name)).unique())[name]
        source = MemorySource.of({name: values, _VALUE: np.ones(len(values))})
        options = replace(self.options, where=(condition.written,), where_is_saved=False)
        columns, passing = Columns(source, [1], (), options, PooledProof(source)), []
        for batch in columns.batches:
            passing.append(columns.wanted_rows(batch))
            columns.check_conditions(batch, np.ones(batch.size, dtype=bool))
        texts = values.filter(np.concatenate(passing)).to_pylist() if passing else []
        return self.text(name).is_in(texts) if texts else self.text(name).is_null()

    def line_price(self) -> nw.Expr:
        """As `Rows.prices` has it, and null for a row that gets no band."""
        price, is_usable = self.number(self.price), self.kept
        if "divide_by" in self.names:
            quantity = self.number(self.names["divide_by"])
            price = price / nw.when(quantity != 0).then(quantity)
        if "weight" in self.names:
            weight = self.number(self.names["weight"])
            if "sum_per" in self.names:
                price = price * weight
            else:
                is_usable = is_usable & (weight > 0)
        if "sum_per" in self.names:
            is_usable = is_usable & (self.text(self.names["sum_per"]) != "")
        return nw.when(is_usable).then(price)

    def with_prices(self, line: str, banded: str) -> nw.LazyFrame[Any]:
        """With two more columns: each line's own price, and the one that its band goes by."""
        frame = self.frame.with_columns(self.line_price().alias(line))
        price = nw.col(line)
        if "sum_per" in self.names:
            frame = frame.with_columns(self.text(self.names["sum_per"]).alias(banded))
            total = price.sum().over(banded).round(SUM_DECIMALS)
            price = nw.when(~price.is_null()).then(total)
        return frame.with_columns(price.alias(banded))

    def dataset(self) -> Dataset:
        source, options = self._counted(), self.options
        by_name = {role: self.names.get(role) for role in ("weight", "by", "divide_by", "sum_per")}
        reading = replace(
            options,
            columns=(self.price,),
            where=(f"{_KEPT}=True",),
            where_is_saved=False,
            weight=by_name["weight"] and (_VALUE if "sum_per" not in self.names else _SIGN),
            by=by_name["by"],
            divide_by=by_name["divide_by"],
            sum_per=by_name["sum_per"],
        )
        dataset = read_prices(reading, source)
        dataset = replace(
            dataset,
            reading=replace(dataset.reading, where=options.where, weight=by_name["weight"]),
            notices=(*dataset.notices, *self._scan.notices(), *self._columns.notices),
        )
        return self._of_orders(dataset) if "sum_per" in self.names else dataset

    def _counted(self) -> MemorySource:
        """A row for each different price, group and fate."""
        names, keys = self.names, {self.price: nw.col(self.price), _KEPT: self.kept}
        keys |= {
            names[role]: nw.col(names[role])
            for role in ("by", "divide_by", "currency")
            if role in names
        }
        sums, more = [nw.len().alias(_ROWS)], {}
        if "weight" in names:
            weight = self.number(names["weight"])
            keys[_SIGN] = (weight > 0).cast(nw.Int64) - (weight < 0).cast(nw.Int64)
            more = {_VALUE: weight, _SQUARES: weight * weight}
            sums += [nw.col(name).sum() for name in more]
        if (
            "sum_per" in names
        ):  # these rows only fill the ledger, so a stand-in for the order will do
            stand_in = self.text(names["by"]).str.to_lowercase() if "by" in names else nw.lit("")
            is_named = self.text(names["sum_per"]) != ""
            keys[names["sum_per"]] = nw.when(is_named).then(nw.concat_str([nw.lit("#"), stand_in]))
        columns = fetched(self.frame.select(**keys, **more).group_by(*keys).agg(*sums))
        squares = None
        if more:
            is_blank = columns[_SIGN].is_null().to_numpy(zero_copy_only=False)
            columns[_VALUE] = np.where(is_blank, np.nan, denoised(floats(columns[_VALUE])))
            squares = floats(columns.pop(_SQUARES))
        return MemorySource.of(columns, floats(columns.pop(_ROWS)), squares)

    def _of_orders(self, dataset: Dataset) -> Dataset:
        lines = self.with_prices(_SIGN, _VALUE).filter(~nw.col(_VALUE).is_null())
        group = self.text(self.names["by"]) if "by" in self.names else nw.lit("")
        lines = lines.select(_VALUE, order=self.text(self.names["sum_per"]), text=group)
        orders = (
            lines.with_columns(key=nw.col("text").str.to_lowercase())
            .group_by("order")
            .agg(
                nw.col(_VALUE).max(), nw.col("text").min(), nw.col("key").n_unique(), lines=nw.len()
            )
        )
        sums = nw.len().alias(_ROWS), nw.col("lines").sum()
        found = fetched(orders.group_by(_VALUE, "text", "key").agg(*sums))
        counts, values = floats(found[_ROWS]), denoised(floats(found[_VALUE]))
        if split_orders := int(counts[floats(found["key"]) > 1].sum()):
            raise order_in_several_groups(split_orders)
        groups, tally = Groups("", dataset.groups), Tally()
        tally.add(values, group_numbers(groups, found["text"], counts), repeats=counts)
        prices, each = tally.finish(grouped="by" in self.names)
        by_name = {name: each[number] for number, name in enumerate(groups.names()) if each}
        return replace(
            dataset,
            prices=prices,
            groups=dict(sorted(by_name.items())),
            rows_not_positive=int(floats(found["lines"])[values <= 0].sum()),
        )


def sample_of(native: Any) -> FrameSource:
    frame: nw.LazyFrame[Any] = nw.from_native(native)
    return FrameSource(frame.head(SAMPLED_ROWS).collect(backend="pyarrow").to_native())


def group_numbers(groups: Groups, values: Sequence[Any], counts: Floats) -> Any:
    """For fetched values, each of which stands for so many rows."""
    batch = ColumnBatch(size=len(values), columns={0: values}, first_row=None, repeats=counts)
    return groups.of(batch, 0, np.ones(len(values), dtype=bool))


def _moment(seconds: int) -> int:
    """Seconds since 1970, in the terms of `day_number`."""
    days, time = divmod(seconds, DAY_SECONDS)
    day = datetime.date(1970, 1, 1) + datetime.timedelta(min(days, 2_932_896))
    return (day.year * 10_000 + day.month * 100 + day.day) * DAY_SECONDS + time
