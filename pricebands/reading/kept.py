"""Read a report's rows once, and keep them, finished, until their bands are known."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import IO, TYPE_CHECKING, Any, Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np
import pyarrow as pa

from pricebands.core.errors import DataError, flag
from pricebands.core.model import NO_ID, Dataset, Floats, Ints, Mask, Prices
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.plan import Plan, Planned, Possible
from pricebands.core.revenue import why_no_revenue
from pricebands.core.roles import MONEY
from pricebands.core.wording import joined, quoted
from pricebands.reading.books import Books, PlacedSums
from pricebands.reading.formats.source import Source
from pricebands.reading.lines import Collector, Lines
from pricebands.reading.meaning.orders import repeated_lines
from pricebands.reading.meaning.settling import (
    Survey,
    settled,
    sifted_listings,
    with_days_in_orders,
)
from pricebands.reading.meaning.statuses import NO_STATUS
from pricebands.reading.meaning.verdicts import Verdicts
from pricebands.reading.rows import ledger
from pricebands.reading.scan import Scan
from pricebands.reading.tally import Orders
from pricebands.reading.usual_prices import PricesPaid, least_products, prices_paid
from pricebands.reading.values import Finished
from pricebands.reading.worth import Parts, Pricing, Rows

if TYPE_CHECKING:
    from pricebands.reading.python.lazy import LazySource

_Record = TypeVar("_Record")


# So many rows are held in memory. With one more, all of them go to the file.
HELD_ROWS = 500_000

NO_REVENUE = NoticeKind("no_revenue", when_quiet=True, in_table=True)


class Spool(Generic[_Record]):
    """A store that gives records back in the order of adding. They must not be changed."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._rows = file, 0
        self._held: list[_Record] = []
        self._offsets: list[int] = []

    def add(self, record: _Record, rows: int) -> None:
        """Append a record that stands for so many rows."""
        self._held.append(record)
        self._rows += rows
        while self._held and self._rows > HELD_ROWS:
            self._offsets.append(self._file.seek(0, 2))
            _NarrowPickler(self._file, pickle.HIGHEST_PROTOCOL).dump(self._held.pop(0))

    def __iter__(self) -> Iterator[_Record]:
        for offset in self._offsets:
            self._file.seek(offset)
            yield pickle.load(self._file)
        yield from self._held


class _NarrowPickler(pickle.Pickler):
    """Pickles columns of small whole numbers, as most are, in two bytes and not eight."""

    def reducer_override(self, array: Any) -> Any:
        if isinstance(array, pa.Array):  # a copy, since a view would bring a frame's whole column
            return pa.concat_arrays([array]).__reduce__()
        if not isinstance(array, np.ndarray):
            return NotImplemented
        with np.errstate(invalid="ignore"):
            narrow = array.astype(np.int16)
        stored = narrow if np.array_equal(narrow, array) else array
        return _restored, (stored.tobytes(), stored.dtype.str, array.dtype.str)


def _restored(content: bytes, stored_as: str, dtype: str) -> Any:
    return np.frombuffer(content, stored_as).astype(dtype, copy=False)


# Each measure of some rows is a few columns that add up exactly. None is a 1 for each row.
Measures: TypeAlias = Mapping[str, Sequence[Floats | None]]


class Cells(NamedTuple):
    """Rows as a job gets them: one by one or, from an engine, already added up."""

    numbers: Ints  # the cell that the job put each one in
    measures: Measures  # empty where the rows only have values to be counted
    keys: Finished  # for each column that splits them: a group number, a day or a fingerprint


class Spooled(NamedTuple):
    """All the lines of an input, and what was noted of them on the way."""

    scan: Scan
    collector: Collector
    spool: Spool[Lines]
    survey: Survey
    compares_cells: bool

    @property
    def files(self) -> int:
        """The number of files that the lines came from."""
        return self.collector.files


def spooled(
    scan: Scan, sources: Iterable[Source], file: IO[bytes], compares_cells: bool
) -> Spooled:
    """Read all the lines into a spool, so that the input is parsed once."""
    collector, survey = Collector(scan, compares_cells), Survey(scan.plan)
    spool: Spool[Lines] = Spool(file)
    for lines in collector.lines(sources, watch_extremes=True):
        spool.add(lines, len(lines))
        survey.add(lines)
    return Spooled(scan, collector, spool, survey, compares_cells)


def kept_rows(read: Spooled, engine: "LazySource | None") -> "KeptRows":
    """Settle the plan by all the rows, leave out those that do not count, and tally the rest."""
    scan, collector, survey = read.scan, read.collector, read.survey
    statuses, books = collector.statuses, scan.ledger
    parts: Parts = read.spool.__iter__
    if read.compares_cells:
        is_repeated = repeated_lines(read.spool, scan.plan)
        parts = _without(parts, is_repeated, books, ledger.REPEATED)
    if survey.orders_restart:
        parts = with_days_in_orders(parts, scan.plan)
    plan = settled(scan, parts, survey, statuses)
    pricing, all_parts = _pricing(plan, parts, read), parts
    if survey.has_unpriced_rows:
        parts = _without(parts, _has_no_money(pricing), books, ledger.BLANK)
    parts, plan = sifted_listings(parts, plan)
    pricing = replace(pricing, plan=plan)
    verdicts = Verdicts.of(parts, pricing, statuses, survey.has_negatives)
    keeping = _Bookkeeping(read, pricing, parts)
    dataset, orders = collector.dataset(keeping.sold(verdicts))
    plan = _with_sums_of_readings(keeping.plan(), all_parts, read)
    reading = replace(dataset.reading, divide_by=plan.name("divide_by"), weight=plan.name("weight"))
    return KeptRows(
        _tallied=replace(dataset, reading=reading),
        books=keeping.books,
        _scan=scan,
        _collector=collector,
        _engine=engine,
        _pricing=replace(pricing, plan=plan),
        _orders=orders,
        orders_restart=survey.orders_restart,
        _sold=lambda: (
            lines.among(against == NO_STATUS) for lines, _, against in verdicts.judged(parts)
        ),
    )


def _pricing(plan: Plan, parts: Parts, read: Spooled) -> Pricing:
    statuses = read.collector.statuses
    pricing = Pricing(plan, statuses.with_fate("returned"), statuses.with_fate("refunded"))
    return pricing.knowing(parts, read.survey.has_negative_prices)


def _with_sums_of_readings(plan: Plan, parts: Parts, read: Spooled) -> Plan:
    """Add up each possible reading by itself, since they may differ in which rows count."""
    is_by_currency = any(one.named_like == "currency" for one in plan.of("by"))
    if (doubt := plan.meaning.doubt) is None or is_by_currency:
        return plan

    def sum_of(reading: Plan) -> float:
        pricing = _pricing(reading, parts, read)
        verdicts = Verdicts.of(parts, pricing, read.collector.statuses, read.survey.has_negatives)
        sums = PlacedSums(max(len(read.collector.groups.names()), 1))
        for lines, _, against in verdicts.judged(parts):
            if len(sold := lines.among(against == NO_STATUS)):
                sums.add(sold, Rows(sold, pricing).amounts)
        return sums.of(None)[1]

    readings = tuple(Possible(one.plan, sum_of(one.plan)) for one in doubt.readings)
    return plan.where(doubt=doubt._replace(readings=readings))


def _without(
    parts: Parts, is_dropped: Callable[[Lines], Mask], books: ledger.Ledger, reason: ledger.Reason
) -> Parts:
    """Leave some lines out of all later looks at the rows, and count them under a reason."""
    books.take_back(reason, sum(one.count(is_dropped(one)) for one in parts() if not one.is_aside))
    return lambda: filter(len, (lines.among(~is_dropped(lines)) for lines in parts()))


def _has_no_money(pricing: Pricing) -> Callable[[Lines], Mask]:
    """Give the test for a line with no price whose other columns turn out to say nothing."""
    return lambda lines: np.isnan(lines.written) & ~(np.abs(Rows(lines, pricing).amounts) > 0)


class _Bookkeeping:
    """Fills in the books during the look at the rows that tallies their prices."""

    def __init__(self, read: Spooled, pricing: Pricing, parts: Parts) -> None:
        plan, self._read, self._pricing, self._parts = pricing.plan, read, pricing, parts
        self._groups = len(read.collector.groups.names())
        self._blank = [one for one in plan.of("product", "order", "across") if one.is_guess]

    @cached_property
    def books(self) -> Books:
        return Books(self._pricing.plan, self._read.collector.statuses.listed(), self._groups)

    def sold(self, verdicts: Verdicts) -> Iterator[Lines]:
        """Give the lines that count, at the prices that their bands go by."""
        scan, plan, used, not_sold = self._read.scan, self._pricing.plan, 0, 0
        # A blank among the money is no fault, unless a named revenue then adds nothing.
        is_told = not (plan.meaning.reconciles or plan.meaning.per_order)
        figures = [
            one
            for one in plan.figures
            if one.role not in MONEY or (is_told and one.role == "revenue")
        ]
        for judged in verdicts.judged(self._parts):
            lines, statuses, is_sold = judged.lines, judged.statuses, judged.against == NO_STATUS
            if not is_sold.all():
                self.books.add_left_out(judged, Rows(lines, self._pricing))
                not_sold += lines.count(~is_sold)
                lines, statuses = lines.among(is_sold), [numbers[is_sold] for numbers in statuses]
            if not len(lines):
                continue
            rows, used = Rows(lines, self._pricing), used + lines.count()
            self.books.add_sold(lines, rows, statuses)
            read = (one for one in figures if one in lines.values or one.role == "qty")
            scan.values.count_unread({one: lines.column(one) for one in read}, lines.repeats)
            self._blank = [one for one in self._blank if self._is_blank(one, lines)]
            yield replace(lines, prices=rows.line_prices)
        if not_sold and not used:
            column, value, *_ = self.books.left_out()[0]
            raise DataError(
                f"the status of every row says that it was no sale, as {quoted(value)} in "
                f"{quoted(column)} does. To report on such rows, pick them by that column with "
                f"{flag('--where')}."
            )
        scan.ledger.take_back(ledger.NOT_SOLD, not_sold)
        scan.ledger.take_back(ledger.SUPERSEDED, scan.ledger.used - used)
        scan.ledger.check_fit_for_use(plan.price)
        scan.values.require_readable(used)

    def _is_blank(self, planned: Planned, lines: Lines) -> bool:
        if (values := lines.values.get(planned)) is None:
            return False
        if planned.role != "across":
            return bool((values == NO_ID).all())
        names = self._read.scan.values.groups[planned].names()
        return not any(names[number] for number in np.flatnonzero(np.bincount(values)).tolist())

    def plan(self) -> Plan:
        """Give the plan without the guesses that no used row fills."""
        plan = self._pricing.plan.without(self._blank)
        plan = plan if plan.of("order") else plan.where(per_order=frozenset())
        return plan if plan.of("product") else plan.without(plan.of("title"))


@dataclass(frozen=True, eq=False, kw_only=True)
class KeptRows:
    """The rows that count, which can be gone through as often as a job needs."""

    books: Books
    orders_restart: bool  # an order is then known by its day as well as its number
    _tallied: Dataset
    _scan: Scan
    _collector: Collector
    _engine: "LazySource | None"
    _pricing: Pricing
    _orders: Orders | None
    _sold: Parts

    @property
    def plan(self) -> Plan:
        """The plan, without the guesses that the rows have refuted so far."""
        plan, dropped = self._pricing.plan, self._scan.values.dropped
        return plan.without([one for one in dropped if one.role not in ("qty", *MONEY)])

    @property
    def dataset(self) -> Dataset:
        """The prices of these rows."""
        return replace(self._tallied, usual_prices=lambda: self._usual_prices)

    def _kept(self) -> Iterator[Lines]:
        return filter(len, self._sold())

    def prices_paid(self) -> PricesPaid:
        """Count the rows at each price of each product. The plan must have a product."""
        return self._prices_paid

    @cached_property
    def _prices_paid(self) -> PricesPaid:
        pricing, [product] = replace(self._pricing, plan=self.plan), self.plan.of("product")
        return prices_paid(
            PricesPaid(
                np.zeros(len(lines), np.intp) if lines.groups is None else lines.groups,
                lines.column(product),
                Rows(lines, pricing, self._orders).prices,
                lines.times_over,
            )
            for lines in self._kept()
        )

    @cached_property
    def _usual_prices(self) -> dict[str | None, Prices]:
        request = self._scan.options.report
        if not (least := least_products(self.plan, request.tiers_of if request else None)):
            return {}
        paid, names = self.prices_paid(), self._collector.groups.names()
        overall = paid.of_all_groups().by_group(least)
        found: dict[str | None, Prices] = {None: overall[0]} if overall else {}
        if self.plan.of("by"):
            found |= {names[number]: usual for number, usual in paid.by_group(least).items()}
        return found

    def unread_by_group(self) -> list[dict[str, int]]:
        """Count each group's rows with no number in each column. Dates are not counted."""
        groups, unread = len(self._collector.groups.names()), self._scan.values.unread
        rows = {one: np.zeros(groups) for one in unread if one.cell_type == "count" and unread[one]}
        for lines in self._kept() if rows else ():
            for one in rows.keys() & lines.values.keys():
                if lines.groups is not None:
                    is_unread = np.isnan(lines.values[one]) * lines.times_over
                    rows[one] += np.bincount(lines.groups, is_unread, groups)
        return [
            {one.name: int(each[group]) for one, each in rows.items() if each[group]}
            for group in range(groups)
        ]

    @property
    def unread(self) -> dict[str, int]:
        """Count the used rows that have nothing readable in each column."""
        return {planned.name: rows for planned, rows in self._scan.values.unread.items()}

    @property
    def percentages(self) -> set[str]:
        """The columns that have cells such as 20%."""
        return self._scan.values.percentages

    @property
    def lower_bounds(self) -> frozenset[str]:
        """The columns that have cells such as 1000+."""
        return frozenset(planned.name for planned in self._scan.values.lower_bounds)

    def names(self, planned: Planned) -> list[str]:
        """List the values of a column of groups by their numbers."""
        is_by = planned.role == "by"
        return (self._collector.groups if is_by else self._scan.values.groups[planned]).names()

    def notices(self, needs_dates: bool = False) -> list[Notice]:
        """Give the notices, once the rows are added up. A job may count only the dated rows."""
        plan = self.plan
        notices = self._scan.notices(needs_dates=needs_dates, blank_is_one=plan.counts_blank_as_one)
        if sentences := why_no_revenue(plan):
            notices.append(NO_REVENUE.says(joined(sentences)))
        return notices

    def added_up(
        self,
        measure: Callable[[Rows], tuple[Ints, Measures]],
        by: Sequence[Planned],
        counting: Sequence[Planned] = (),
    ) -> Iterator[Cells]:
        """Add up the rows. `measure` gives each row's cell, or -1 for none, and what it adds.

        The cells are split `by` some columns. The values of others come without measures.
        """
        pricing = replace(self._pricing, plan=self.plan)
        measured = ((lines, *measure(Rows(lines, pricing, self._orders))) for lines in self._kept())
        # An engine knows an order by its number alone.
        own = self.plan.of("order") if self.orders_restart else []
        if self._engine and not (by and by == own):
            if own and own[0] in counting:
                yield from (cells._replace(measures={}) for cells in self.added_up(measure, own))
            counting = [one for one in counting if one not in own]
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
