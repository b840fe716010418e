"""A report's rows are read once and kept, finished, until their bands are known."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from pricebands.core.model import Floats, Ints
from pricebands.core.notices import Notice
from pricebands.core.plan import SPLITTING, Plan, Planned
from pricebands.engine.exact_sums import denoised
from pricebands.reading.formats.source import Source
from pricebands.reading.lines import Collector, Lines
from pricebands.reading.scan import Scan
from pricebands.reading.values import Finished, times

if TYPE_CHECKING:
    from pricebands.reading.python.lazy import LazySource

# Each measure of some rows is a few columns that add up exactly. None is a 1 for each row.
Measures: TypeAlias = Mapping[str, Sequence[Floats | None]]


@dataclass(frozen=True, eq=False)
class Rows:
    """These rows count, and each of their values is finished."""

    prices: Floats  # the price that a row's band goes by
    amounts: Floats  # its revenue or, without a quantity, its price
    units: Floats | None
    sums: Mapping[str, Floats]


class Cells(NamedTuple):
    """Rows are given to a job one by one or, from an engine, already added up."""

    numbers: Ints  # the cell that the job put each one in
    measures: Measures  # empty where the rows only have values to be counted
    keys: Finished  # for each column that splits them: a group number, a day or a fingerprint


class _NarrowPickler(pickle.Pickler):
    """Most columns hold small whole numbers, which are kept in two bytes and not eight."""

    def reducer_override(self, array: Any) -> Any:
        if not isinstance(array, np.ndarray):
            return NotImplemented
        with np.errstate(invalid="ignore"):
            narrow = array.astype(np.int16)
        stored = narrow if np.array_equal(narrow, array) else array
        return _restored, (stored.tobytes(), stored.dtype.str, array.dtype.str)


def _restored(content: bytes, stored_as: str, dtype: str) -> Any:
    return np.frombuffer(content, stored_as).astype(dtype, copy=False)


class KeptRows:
    """The rows wait in a temporary file, so the input is parsed once and memory does not grow."""

    def __init__(
        self, scan: Scan, sources: Iterable[Source], spool: IO[bytes], engine: "LazySource | None"
    ) -> None:
        self._scan, self._spool, self._engine, self._parts = scan, spool, engine, 0
        collector = Collector(scan)
        all_lines = collector.lines(sources, watch_extremes=True)
        self.dataset, self._orders = collector.dataset(map(self._keep, all_lines))
        scan.values.require_readable(scan.ledger.used)

    def _keep(self, lines: Lines) -> Lines:
        _NarrowPickler(self._spool, pickle.HIGHEST_PROTOCOL).dump(lines)
        self._parts += 1
        return lines

    def _kept(self) -> Iterator[Lines]:
        self._spool.seek(0)
        return (pickle.load(self._spool) for _ in range(self._parts))

    @property
    def plan(self) -> Plan:
        """The plan has lost the guesses that the rows refuted."""
        return self._scan.plan.without(self._scan.values.dropped)

    @property
    def unread(self) -> dict[str, int]:
        """So many used rows have nothing readable in each column."""
        return {planned.name: rows for planned, rows in self._scan.values.unread.items()}

    def names(self, planned: Planned) -> list[str]:
        """The values of a column of groups are listed by their numbers."""
        return self._scan.values.groups[planned].names()

    def notices(self) -> list[Notice]:
        """They are complete once the rows are added up."""
        return self._scan.notices()

    def added_up(self, measure: Callable[[Rows], tuple[Ints, Measures]]) -> Iterator[Cells]:
        """`measure` puts each row in a cell, and says what the row adds to it."""
        splits = self.plan.of(*SPLITTING)
        measured = ((lines, *measure(self._rows(lines))) for lines in self._kept())
        if self._engine:
            yield from self._engine.added_up(measured, splits, self._scan.values)
            self._scan.values.require_readable(self._scan.ledger.used)
            return
        for lines, numbers, measures in measured:
            yield Cells(numbers, measures, {planned: lines.values[planned] for planned in splits})

    def _rows(self, lines: Lines) -> Rows:
        plan, prices = self.plan, lines.prices
        qty = plan.one("qty")
        units = lines.values[qty] if qty else None
        if not plan.of("qty", "sum_per", "divide_by"):
            prices = lines.written  # a quantity that was dropped marks no row as a return
        if qty and qty.name == plan.name("divide_by"):
            amounts = lines.written  # the line's own total, to the last digit
        elif units is None or (plan.of("sum_per") and plan.of("weight")):
            amounts = prices
        else:
            amounts = denoised(times(prices, units))
        if self._orders and lines.orders is not None:
            prices = self._orders.values_of(lines.orders)
        sums = {planned.name: lines.values[planned] for planned in plan.of("sum")}
        return Rows(prices, np.asarray(amounts), units, sums)
