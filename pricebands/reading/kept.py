"""A report's rows are read once and kept, finished, until their bands are known."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import IO, TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from pricebands.core.group_names import folded
from pricebands.core.model import Fingerprints, Floats, Ints, LeftOut, Mask
from pricebands.core.notices import Notice
from pricebands.core.plan import Evidence, Plan, Planned
from pricebands.core.wording import quoted, tidy
from pricebands.engine.exact_sums import denoised, joined, split
from pricebands.reading.formats.source import Source
from pricebands.reading.lines import Collector, Lines
from pricebands.reading.meaning import snapshots
from pricebands.reading.meaning.statuses import Status
from pricebands.reading.planning import QUANTITY_UNUSED
from pricebands.reading.rows import ledger
from pricebands.reading.scan import Scan
from pricebands.reading.spool import Spool
from pricebands.reading.values import Finished, times

if TYPE_CHECKING:
    from pricebands.reading.python.lazy import LazySource

# Each measure of some rows is a few columns that add up exactly. None is a 1 for each row.
Measures: TypeAlias = Mapping[str, Sequence[Floats | None]]


@dataclass(frozen=True, eq=False)
class Rows:
    """These rows count, and each of their values is finished."""

    prices: Floats  # the price that a row's band goes by
    amounts: Floats  # its revenue or, where that is not known, its price
    units: Floats | None
    groups: Ints | None
    sums: Mapping[str, Floats]
    means: Mapping[str, Floats]  # NaN where a cell is no number


class Cells(NamedTuple):
    """Rows are given to a job one by one or, from an engine, already added up."""

    numbers: Ints  # the cell that the job put each one in
    measures: Measures  # empty where the rows only have values to be counted
    keys: Finished  # for each column that splits them: a group number, a day or a fingerprint


class KeptRows:
    """The rows wait in a temporary file, so the input is parsed once and memory does not grow.

    Two rules need the whole input before any row can be judged: whether refunds are booked as
    negative rows, and whether the rows are snapshots. They are applied here.
    """

    def __init__(
        self, scan: Scan, sources: Iterable[Source], file: IO[bytes], engine: "LazySource | None"
    ) -> None:
        self._scan, self._engine, self._collector = scan, engine, Collector(scan)
        self._spool: Spool[Lines] = Spool(file)
        self._plan, books_returns, self._has_several_units = scan.plan, False, False
        for lines in self._collector.lines(sources, watch_extremes=True):
            self._spool.add(lines)
            books_returns = books_returns or self._books_returns(lines)
        statuses = self._collector.statuses
        self._is_left_out = statuses.with_fate(
            "not_sold", "not_sold" if books_returns else "refunded"
        )
        self._is_latest = self._find_snapshots()
        self.dataset, self._orders = self._collector.dataset(self._counted_in_the_books())
        scan.values.require_readable(scan.ledger.used)

    def _books_returns(self, lines: Lines) -> bool:
        """Beside a quantity, a negative price is a discount unless its status says refund."""
        qty, statuses = self.plan.one("qty"), self._collector.statuses
        is_return = lines.values[qty] < 0 if qty else lines.written < 0
        if lines.statuses is not None:
            is_return |= (lines.written < 0) & statuses.with_fate("refunded")[lines.statuses]
            is_return &= ~statuses.with_fate("not_sold")[lines.statuses]
        return bool(is_return.any())

    def _find_snapshots(self) -> Callable[[int, Fingerprints], Mask] | None:
        product, date, qty = (self.plan.one(role) for role in ("product", "date", "qty"))
        if not (self._plan.meaning.may_be_snapshots and product and date):
            return None

        def listed() -> Iterator[snapshots.Listed]:
            for lines in self._spool:
                sold = np.nan_to_num(lines.values[qty]) if qty else lines.prices
                products, days = lines.values[product], lines.values[date]
                yield snapshots.Listed(products, days, sold, lines.prices, lines.times_over)

        dates = snapshots.count_dates(listed())
        if dates:
            meaning = replace(self._plan.meaning, snapshots=dates, snapshot_column=date.name)
            self._plan = replace(self._plan, meaning=meaning)
        if dates or (date.named_like == "saved_at" and date.is_guess):
            self._plan = self._plan.without([date])  # it is no date to show a mix by
        return snapshots.latest_rows(listed()) if dates else None

    def _kept(self) -> Iterator[Lines]:
        first = 0
        for lines in self._spool:
            size = len(lines.prices)
            if self._is_latest:
                products = lines.values[self.plan.of("product")[0]]
                lines = lines.latest(self._is_latest(first, products), products)
            if lines.statuses is not None:
                lines = lines.among(~self._is_left_out[lines.statuses])
            first += size
            if len(lines.prices):
                yield lines

    def _counted_in_the_books(self) -> Iterator[Lines]:
        books, used, qty = self._scan.ledger, 0, self.plan.one("qty")
        for lines in self._kept():
            used += int(lines.times_over.sum())
            figures = {one: lines.values[one] for one in self.plan.figures if one in lines.values}
            self._scan.values.count_unread(figures, lines.repeats)
            self._has_several_units |= bool(qty and (np.abs(lines.values[qty] - 1) > 0).any())
            yield lines
        not_sold = sum(line.rows for line in self.left_out())
        books.take_back(ledger.NOT_SOLD, not_sold)
        books.take_back(ledger.SUPERSEDED, books.used - used)
        books.check_fit_for_use(self._plan.price)

    def left_out(self) -> list[LeftOut]:
        """The rows that were no sales are added up by their status, the largest first."""
        statuses = list(self._collector.statuses.found)
        sums: dict[tuple[str, str], Floats] = defaultdict(lambda: np.zeros(5))
        spelled: dict[tuple[str, str], Status] = {}
        for lines in self._spool if self._is_left_out.any() else ():
            if lines.statuses is None:
                continue
            parts = [np.ones(len(lines.prices)), *split(self._amounts(lines))]
            totals = [np.bincount(lines.statuses, part * lines.times_over) for part in parts]
            for number in np.flatnonzero(totals[0] * self._is_left_out[: len(totals[0])]).tolist():
                status = statuses[number - 1]
                key = status.column, folded(status.value)
                sums[key][: len(totals)] += [total[number] for total in totals]
                spelled[key] = min(spelled.get(key, status), status)
        found = (
            LeftOut(*spelled[key][:2], int(total[0]), tidy(float(joined(total[1:]))))
            for key, total in sums.items()
        )
        return sorted(found, key=lambda line: (-line.amount, line))

    @property
    def plan(self) -> Plan:
        """The plan has lost the guesses that the rows refuted, and gained what they showed."""
        plan = self._plan.without(self._scan.values.dropped)
        return plan if plan.of("qty") or not self._plan.of("qty") else plan.with_unknown_units()

    @property
    def final_plan(self) -> Plan:
        """Where every row is one unit, the price of one unit is the line's total too."""
        plan = self.plan
        if plan.of("qty") and plan.meaning.evidence is None and not self._has_several_units:
            return replace(plan, meaning=replace(plan.meaning, evidence=Evidence("unit", "single")))
        return plan

    @property
    def unread(self) -> dict[str, int]:
        """So many used rows have nothing readable in each column."""
        return {planned.name: rows for planned, rows in self._scan.values.unread.items()}

    @property
    def percentages(self) -> set[str]:
        """These columns have cells such as 20%."""
        return self._scan.values.percentages

    def names(self, planned: Planned) -> list[str]:
        """The values of a column of groups are listed by their numbers."""
        is_by = planned.role == "by"
        return (self._collector.groups if is_by else self._scan.values.groups[planned]).names()

    def notices(self) -> list[Notice]:
        """They are complete once the rows are added up."""
        plan, notices = self.final_plan, self._scan.notices()
        if (qty := plan.name("qty")) is not None and not plan.has_revenue:
            price, qty = quoted(plan.price), quoted(qty)
            unit, total = f"--qty {qty}", f"--divide-by {qty}"
            if plan.of("sum_per"):
                unit, total = f"--weight {qty}", f"--revenue {price}"
            message = (
                f"There is no revenue, because nothing shows whether {price} is for one unit or "
                f"for the whole line. Give {unit} if it is for one unit, or {total} if it is the "
                "line's total."
            )
            notices.append(QUANTITY_UNUSED.says(message))
        return notices

    def added_up(
        self,
        measure: Callable[[Rows], tuple[Ints, Measures]],
        by: Sequence[Planned],
        counting: Sequence[Planned] = (),
    ) -> Iterator[Cells]:
        """`measure` puts each row in a cell, or in none with -1, and says what the row adds to it.

        The cells are split `by` some columns. The values of others come without measures.
        """
        measured = ((lines, *measure(self._rows(lines))) for lines in self._kept())
        if self._engine:
            yield from self._engine.added_up(measured, by, counting, self._scan.values)
            self._scan.values.require_readable(self._scan.ledger.used)
            return
        for lines, numbers, measures in measured:
            if (repeats := lines.repeats) is not None:
                measures = {
                    name: [repeats if part is None else part * repeats for part in parts]
                    for name, parts in measures.items()
                }
            if numbers.min() < 0:
                rows = numbers >= 0
                lines, numbers = lines.among(rows), numbers[rows]
                measures = {
                    name: [None if part is None else part[rows] for part in parts]
                    for name, parts in measures.items()
                }
            if len(numbers):
                yield Cells(numbers, measures, {one: lines.values[one] for one in (*by, *counting)})

    def _rows(self, lines: Lines) -> Rows:
        plan, prices = self.plan, lines.prices
        if self._orders and lines.orders is not None:
            prices = self._orders.values_of(lines.orders)
        qty = plan.one("qty")
        return Rows(
            prices=prices,
            amounts=self._amounts(lines),
            units=lines.numbers(qty) if qty else None,
            groups=lines.groups,
            sums={one.name: lines.numbers(one) for one in plan.of("sum")},
            means={one.name: lines.values[one] for one in plan.of("mean")},
        )

    def _amounts(self, lines: Lines) -> Floats:
        """This alone decides what a row is worth."""
        plan = self.plan
        qty, revenue, order = plan.one("qty"), plan.one("revenue"), plan.one("shared_over")
        if revenue and not order:
            return lines.numbers(revenue)
        if plan.of("sum_per") and plan.of("weight"):
            worth = lines.prices
        elif qty and plan.meaning.price_is == "unit":
            worth = denoised(times(lines.prices, lines.numbers(qty)))
        else:
            worth = lines.written
        return self._collector.takings.of(lines.values[order], worth) if order else worth
