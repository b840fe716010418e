"""`Reader`, an open input with its plan, which an analysis asks for finished values."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from pricebands.core.atomic import scratch_file
from pricebands.core.errors import DataError, flag
from pricebands.core.model import ColumnSample, Dataset, FileFormat, Floats, Ints, Mask, Points
from pricebands.core.notices import Notice
from pricebands.core.plan import Plan
from pricebands.core.wording import quoted
from pricebands.reading.formats.files import open_files
from pricebands.reading.formats.source import Batch, Inputs, Source
from pricebands.reading.kept import KeptRows, Spooled, kept_rows, spooled
from pricebands.reading.layouts import Layout
from pricebands.reading.layouts.describing import layout_for_band_file
from pricebands.reading.lines import Collector, cents_in_a_unit
from pricebands.reading.meaning.orders import share_an_order
from pricebands.reading.meaning.planning import proposed_for_a_report
from pricebands.reading.options import ReadOptions, ReportRequest
from pricebands.reading.planning import Proposal, price_of, proposed
from pricebands.reading.price_guess import may_be_money
from pricebands.reading.rows.groups import group_texts
from pricebands.reading.rows.ledger import OF_A_REPORT
from pricebands.reading.scan import Judged, Scan
from pricebands.reading.tally import Orders

if TYPE_CHECKING:
    from pricebands.reading.formats.workbook import WorkbookSource
    from pricebands.reading.python.lazy import LazySource

CELLS_SHOWN = 3


def format_of(source: Source, options: ReadOptions) -> FileFormat:
    """Describe a source's format by the options that apply to it, loading no other's library."""
    encoding = options.encoding or source.detected_encoding()
    if "--sheet" in source.honours:
        return FileFormat("workbook", sheet=cast("WorkbookSource", source).sheet_name)
    if "--delimiter" in source.honours:
        return FileFormat("delimited", encoding or "utf-8", source.delimiter)
    if "--encoding" in source.honours:
        return FileFormat("json", encoding)
    from pricebands.reading.formats.typed import MemorySource  # it loads more of Arrow

    return FileFormat("frame" if isinstance(source, MemorySource) else "parquet")


def samples_of(source: Source) -> list[ColumnSample]:
    """Sample each column, except a stray separator's, which has neither a name nor a cell."""
    samples = []
    for at, name in enumerate(source.header.names):
        if (cells := source.sample(at)) or name.strip():
            shown = tuple(dict.fromkeys(cell.strip() for cell in cells))[:CELLS_SHOWN]
            samples.append(ColumnSample(source.header.title(at), shown, may_be_money(source, at)))
    return samples


@dataclass(frozen=True, eq=False)
class WholeRows:
    """Every row of a batch, usable or not, for `label` to copy."""

    batch: Batch
    usable: Mask
    empty: Ints  # lines that are not rows
    prices: Floats  # the price that a row's band goes by
    written: Mapping[int, Floats]  # each price column's numbers, by its position
    decimal: str | None  # the mark of the first one
    # With --by: each different text, and the one that each row holds.
    groups: tuple[list[str], Ints] | None


class Reader(ExitStack):
    """An open input. It plans the columns from its first source, and is asked for one thing."""

    def __init__(self, inputs: Inputs, options: ReadOptions) -> None:
        super().__init__()
        self._inputs, self._options, self._keeps_keys = inputs, options, False
        rest = inputs.sources()
        self._first = next(rest)
        self.callback(rest.close)
        self._sources = chain([self._first], rest)

    @cached_property
    def _proposal(self) -> Proposal:
        """Make the plan on first use, so that a file with no clear price can still be described."""
        if request := self._options.report:
            proposal = proposed_for_a_report(self._first, self._options, request)
        else:
            proposal = proposed(self._first, self._options)
        if self._keeps_keys and (product := proposal.plan.one("product")):
            proposal = proposal._replace(plan=proposal.plan.plus(replace(product, role="title")))
        self._first.follow(proposal.plan)
        return proposal

    @cached_property
    def _scan(self) -> Scan:
        return Scan(self._proposal, self._options, self._inputs)

    @property
    def layout(self) -> Layout | None:
        """The layout that was asked for or recognised."""
        return self._proposal.layout

    @property
    def date_order(self) -> str | None:
        """The order of day and month that the rows read so far have shown, if they needed one."""
        orders = self._scan.date_orders - {None}
        return orders.pop() if len(orders) == 1 else None

    @property
    def plan(self) -> Plan:
        """What each column is for."""
        return self._scan.plan

    @property
    def first_name(self) -> str:
        """The name of the source that the plan is made from."""
        return self._first.name

    def keep_product_keys(self) -> None:
        """Keep the product column's text too, as the last title. Ask before the plan."""
        self._keeps_keys = True

    def ungroup_if_missing(self, column: str) -> bool:
        """Read the rows as one whole if they lack this column of groups. Ask before the plan."""
        if self._options.by != column or self._first.header.has(column):
            return False
        self._options = replace(self._options, by=None, saved_groups=())
        return True

    def samples(self) -> list[ColumnSample]:
        """Sample the first source's columns. Ask for this before any rows."""

        return samples_of(self._first)

    def file_format(self) -> FileFormat:
        """Give the first source's format. Its encoding is sure only once the rows are read."""

        return format_of(self._first, self._options)

    def doubt_about_price(self) -> str | None:
        """Say why no column can be taken for the price, if none was named and none can."""
        try:
            if not self._options.columns:
                price_of(self._first, self._options)
        except DataError as error:
            return str(error)
        return None

    def prices(self, watch_extremes: bool = False) -> Dataset:
        """Reduce the price column to its distinct values, for all rows and for each group.

        If the options hold a report's request, these are the prices that a report would band.
        """
        if (request := self._options.report) and (self.plan.figures or self._chooses_rows(request)):
            return self._prices_of_a_report(request)
        collector = Collector(self._scan)
        return collector.dataset(collector.lines(self._sources, watch_extremes))[0]

    def _chooses_rows(self, request: ReportRequest) -> bool:
        """Tell whether columns besides the price may decide which rows count, and at what price."""
        meaning = self.plan.meaning
        own = self._proposal.own_columns(self._first, {})
        is_plain = meaning.kind == "catalogue" and not meaning.may_be_snapshots
        return not is_plain or bool(own or self.layout or request.tiers_of)

    def _prices_of_a_report(self, request: ReportRequest) -> Dataset:
        is_recorded, kept = self._chooses_rows(request), self.kept_rows()
        if kept.orders_restart and (order := kept.plan.name("sum_per")) in kept.plan.names("order"):
            raise DataError(
                f"most numbers in {quoted(str(order))} stand on several days, as a till's do, and "
                f"a band file cannot tell such orders apart. Give {flag('--sum-per')} a column "
                f"that does, or add {flag('--no-guess')} if each number is one order."
            )
        dataset, of_figures = kept.dataset, list(self._scan.values.notices(False, False))
        reading = replace(dataset.reading, tiers_of=request.tiers_of)
        if is_recorded:
            layout = layout_for_band_file(kept.plan, request, self.layout)
            reading = replace(reading, layout=layout, reconciles=kept.plan.meaning.reconciles)
        notices = [one for one in dataset.notices if one not in of_figures]
        usual = dataset.usual_prices()  # now, because the rows go when the reader is closed
        return replace(
            dataset,
            reading=reading,
            notices=(*notices, *self._scan.ledger.notices(reasons=OF_A_REPORT)),
            usual_prices=lambda: usual,
        )

    def kept_rows(self) -> KeptRows:
        """Reduce the prices as for a fit, and keep the rows to be added up by band."""

        def read(sources: Iterable[Source], compares_cells: bool) -> Spooled:
            file = self.enter_context(scratch_file())
            return spooled(self._scan, sources, file, compares_cells)

        has_orders = bool(self.plan.of("order")) and self.plan.moment is None
        may_overlap = self.plan.meaning.reconciles and has_orders
        rows = read(self._sources, may_overlap and self._inputs.is_pooled_pipe)
        # Every cell must be read to compare two files' orders, which few inputs need.
        is_unsure = may_overlap and rows.files > 1 and not rows.compares_cells
        if is_unsure and share_an_order(rows.spool, self.plan):
            del self._scan
            rows = read(self._inputs.sources(), True)
        is_in_engine = self._scan.splits_in_engine(self._first)
        return kept_rows(rows, cast("LazySource", self._first) if is_in_engine else None)

    def points(self) -> Points:
        """Read several numeric columns into memory, with one point for each usable row."""
        values, weights, numbers, seen = [], [], [], 0
        for judged in self._scan.all_batches(self._sources):
            kept = np.flatnonzero(judged.usable)
            values.append(np.stack([column[kept] for column in judged.written], axis=1))
            weights.append(np.ones(len(kept)) if judged.weights is None else judged.weights[kept])
            numbers.append(seen + 1 + kept - np.searchsorted(judged.empty, kept))
            seen += judged.batch.size - len(judged.empty)
        settings = [self._scan.settings(index) for index in range(len(self.plan.of("price")))]
        return Points(
            columns=tuple(str(one.column) for one in settings),
            decimals=tuple(one.decimal for one in settings),
            values=np.concatenate(values) + 0.0,
            weights=np.concatenate(weights),
            row_numbers=np.concatenate(numbers),
            input=self._scan.ledger.counts(),
            notices=tuple(self._scan.notices()),
        )

    def whole_rows(self) -> Iterator[tuple[Source, Iterator[WholeRows]]]:
        """Yield each source with all of its rows. Orders' values take a pass of their own."""
        sources, orders = self._sources, None
        if self.plan.of("sum_per"):
            scan = Scan(self._proposal, replace(self._options, whole_rows=False), self._inputs)
            collector = Collector(scan)
            orders = collector.dataset(collector.lines(sources))[1]
            sources = chain(self._inputs.sources())
        for source in sources:
            yield (
                source,
                (
                    _whole(judged, orders, self._scan.cents_except)
                    for judged in self._scan.batches(source)
                ),
            )
        self._scan.check_currency()

    def notices(self, fate: str) -> list[Notice]:
        """Give the notices, after `whole_rows`. `fate` words what became of unusable rows."""
        return self._scan.notices(fate)

    def with_columns(self, columns: Mapping[str, Any]) -> Any:
        """Add columns to the frame that was read, with a cell for each of `whole_rows`."""
        return self._first.with_columns(columns)


def _whole(judged: Judged, orders: Orders | None, cents_except: Sequence[str] | None) -> WholeRows:
    batch, columns, prices = judged.batch, judged.columns, judged.prices
    if cents_except is not None:
        prices = prices / cents_in_a_unit(judged, cents_except)
    if orders and (order := columns.one("sum_per")):
        prices = orders.values_of(batch.ids(columns.at[order]))
    by = columns.one("by")
    return WholeRows(
        batch=batch,
        usable=judged.usable,
        empty=judged.empty,
        prices=prices,
        written=dict(zip((mark.column for mark in columns.prices), judged.written, strict=True)),
        decimal=columns.prices[0].choice,
        groups=group_texts(batch, columns.at[by]) if by else None,
    )


@contextmanager
def read_files(options: ReadOptions) -> Iterator[Reader]:
    """Open the files that the options name, and close them when the block ends."""
    with open_files(options) as inputs, Reader(inputs, options) as reader:
        yield reader
