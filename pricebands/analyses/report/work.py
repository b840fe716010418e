"""`report` fits bands, unless they are given, and then adds up the rows in each."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from pricebands.analyses.fit.result import Bands
from pricebands.analyses.fit.work import BORROWED
from pricebands.analyses.report.findings import band_of_one_row, findings_of
from pricebands.analyses.report.gather import Gathered, Gathering
from pricebands.analyses.report.later import Later
from pricebands.analyses.report.options import DEFAULT_TOP, ReportOptions, bands_for, laid_over
from pricebands.analyses.report.periods import Calendar
from pricebands.analyses.report.result import BandFigures, Line, OverTime, PricePoint, Report
from pricebands.analyses.report.sums import CellSums, order_sizes, order_sizes_by_group
from pricebands.analyses.report.words import (
    idle_option_notice,
    no_groups_notice,
    stray_dates_notice,
)
from pricebands.core.model import Dataset, Prices, ReadSettings, RowCounts, Skipped
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.revenue import Statement
from pricebands.core.roles import COUNTED
from pricebands.engine.chance import OrderSizes
from pricebands.engine.edges import bounds_of
from pricebands.methods.auto import EXTREMES
from pricebands.reading import KeptRows, Reader, readings_by_group

TOP_PRICES = 3
STRAY_DATES = NoticeKind("unread_cells", when_quiet=True)
IDLE_OPTION = NoticeKind("column_left_out", when_quiet=True)
NO_GROUPS = NoticeKind("column_left_out", when_quiet=True)


class Input(NamedTuple):
    """What the reader says of a report's rows, which are all of the input or one group."""

    prices: Prices
    input: RowCounts
    unread: Mapping[str, int]
    notices: Sequence[Notice]
    group: int | None = None

    @classmethod
    def of(cls, kept: KeptRows) -> "Input":
        """Describe the whole input, once its rows are added up."""
        dataset = kept.dataset
        return cls(dataset.prices, dataset.input, kept.unread, kept.notices())


def _has_sales(kept: KeptRows) -> bool:
    return kept.plan.meaning.kind != "catalogue"


def _whole_report(
    kept: KeptRows, fit: Bands, options: ReportOptions, files: Sequence[str]
) -> Report:
    """The rows are added up by the fit's bands, and what stands out in the sums is noted."""
    gathered = Gathering(kept, fit, finds_best_sellers=_has_sales(kept))
    report = _figures_of(gathered, kept, fit, Input.of(kept), options, files)
    order = report.columns.name("order")
    has_long_orders = order is not None and report.counts[order] < report.all.rows
    orders = order_sizes(kept) if has_long_orders else OrderSizes()
    return _with_findings(report, orders, gathered)


def _with_findings(whole: Report, orders: OrderSizes, gathering: Gathering) -> Report:
    """Note what stands out in all the rows, while they can still be looked at."""
    findings = findings_of(whole, orders, gathering.product_of_largest_row)
    return replace(whole, later_findings=Later(lambda: findings))


def _figures_of(
    gathered: Gathered,
    kept: KeptRows,
    fit: Bands,
    taken: Input,
    options: ReportOptions,
    files: Sequence[str],
) -> Report:
    """The sums become a report that has no findings yet."""
    plan = kept.plan
    across = {one: _lines(gathered.names[one], gathered.split[one]) for one in plan.of("across")}
    # A guessed column with one value would only repeat the band table.
    plan = plan.without([one for one, lines in across.items() if one.is_guess and len(lines) < 2])
    counts = {one.name: gathered.counts(one) for one in plan.of(*COUNTED)}
    date, unread, notices = plan.one("date"), dict(taken.unread), [*taken.notices]
    over_time: Later[OverTime | None] = Later(lambda: None)
    if date:
        calendar = Calendar(gathered.split[date], gathered.dated)
        over_time = Later(partial(calendar.over_time, date.name, options.every))
        if undated := calendar.undated_rows + calendar.stray_rows:
            unread[date.name] = undated
        if calendar.stray_rows:
            message = stray_dates_notice(date.name, calendar.stray_rows, calendar.stray_dates)
            notices.append(STRAY_DATES.says(message))
    extremes = (notice for notice in fit.notices if notice.kind == EXTREMES)
    total = gathered.total
    has_values = bool(across or plan.of("by"))
    return Report(
        files=files,
        columns=plan,
        fit=fit,
        input=taken.input,
        bands=list(_bands(gathered, taken.prices, fit, counts)),
        all=total,
        counts={name: total for name, (_, total) in counts.items()},
        across={one.name: across[one] for one in plan.of("across")},
        later_over_time=over_time,
        unread=unread,
        statement=kept.books.statement(total.amount, taken.group),
        percentages=frozenset(kept.percentages),
        lower_bounds=kept.lower_bounds,
        top=options.top or DEFAULT_TOP,
        every_was_asked=options.every is not None,
        notices=(*notices, *extremes, *_idle_options(options, bool(date), has_values)),
    )


def _idle_options(options: ReportOptions, has_date: bool, has_across: bool) -> Iterator[Notice]:
    for name, value, applies in (
        ("--every", options.every, has_date),
        ("--top", options.top, has_across),
    ):
        if value and not applies:
            yield IDLE_OPTION.says(idle_option_notice(name))


def _bands(
    gathered: Gathered, prices: Prices, fit: Bands, counts: Mapping[str, tuple[dict[int, int], int]]
) -> Iterator[BandFigures]:
    cells, nothing = gathered.totals.cells(), gathered.total.added(())
    aside = len(prices) - len(prices.positive()) if fit.positive_only else 0
    bounds = [0, *np.maximum(bounds_of(prices.values, fit.edges), aside).tolist()]
    for band in (fit.band_0, *fit.bands):
        if band is not None:
            yield BandFigures(
                band=band.band,
                label=band.label,
                range=band.range,
                cell=cells.get((0, band.band), nothing),
                median=band.median,
                counts={name: each.get(band.band, 0) for name, (each, _) in counts.items()},
                top_prices=_top_prices(prices[bounds[band.band] : bounds[band.band + 1]]),
                largest_row=gathered.largest_row(band.band),
                best_seller=gathered.best_sellers.get(band.band),
            )


def _top_prices(prices: Prices) -> list[PricePoint]:
    return [
        PricePoint(float(prices.values[at]), int(prices.counts[at]), float(prices.weights[at]))
        for at in np.argsort(-prices.weights, kind="stable")[:TOP_PRICES]
    ]


def _lines(names: list[str], sums: CellSums) -> list[Line]:
    lines = {key: Line(names[key], {}, total) for key, total in sums.totals().items()}
    for (key, band), cell in sums.cells().items():
        lines[key].by_band[band] = cell
    return sorted(lines.values(), key=lambda line: (-line.total.volume, line.name))


def _grouped_report(kept: KeptRows, options: ReportOptions, files: Sequence[str]) -> Report:
    """The rows are added up once, for the overall report and for every group's."""
    dataset, plan = kept.dataset, kept.plan
    names, overall = kept.names(plan.of("by")[0]), bands_for(dataset, options)
    readings, currencies_differ = readings_by_group(overall.reading, plan, names)
    fitted = options.saved or overall
    fits = [
        bands_of_group(fitted, name, dataset.groups.get(name, dataset.prices[:0]), reading, options)
        for name, reading in zip(names, readings, strict=True)
    ]
    overall = replace(overall, groups={})
    gathering = Gathering(kept, overall, fits, options.every, _has_sales(kept))
    whole = _figures_of(gathering, kept, overall, Input.of(kept), options, files)
    unread = kept.unread_by_group()
    reports = {}
    for number, (name, fit, sums) in enumerate(zip(names, fits, gathering.groups, strict=True)):
        # All the rows of a group may have been left out.
        if prices := dataset.groups.get(name):
            not_sold = sum(line.rows for line in kept.books.left_out(number))
            taken = RowCounts(sums.total.rows, Skipped(not_sold=not_sold))
            own = Input(prices, taken, unread[number], [], number)
            reports[number] = replace(_figures_of(sums, kept, fit, own, options, files), group=name)
    order = plan.name("order")
    orders, own_orders = OrderSizes(), [OrderSizes()] * len(names)
    if order is not None and whole.counts[order] < whole.all.rows:
        orders, own_orders = order_sizes_by_group(kept, len(names))
    heavy = {number: band_of_one_row(report) for number, report in reports.items()}
    products = gathering.products_of_largest_rows(
        {number: band.band for number, band in heavy.items() if band}
    )
    groups = {}
    for number in sorted(reports, key=names.__getitem__):
        product_of = partial(_known, products.get(number))
        find = partial(findings_of, reports[number], own_orders[number], product_of, len(reports))
        groups[names[number]] = replace(reports[number], later_findings=Later(find))
    if currencies_differ:
        return replace(_without_money(whole), groups=groups)
    return replace(_with_findings(whole, orders, gathering), groups=groups)


def _known(product: str | None, _band: int) -> str | None:
    return product


def bands_of_group(
    fitted: Bands, name: str, prices: Prices, reading: ReadSettings, options: ReportOptions
) -> Bands:
    """A group that saved bands do not know gets the overall ones. One with no fit is one band."""
    own: Bands = fitted.groups.get(name, fitted)
    has_no_fit = own is fitted or any(notice.kind == BORROWED for notice in own.notices)
    if has_no_fit and not options.saved:
        own = replace(fitted, edges=[], details={}, notices=())
    bands = laid_over(own, Dataset(prices, RowCounts(prices.rows), reading), fitted.names)
    return bands if options.saved else replace(bands, details=own.details, notices=own.notices)


def _without_money(whole: Report) -> Report:
    """Yen are never added to dollars, so all the rows together have no bands and no amounts."""
    unknown = dict.fromkeys(whole.all.sums, math.nan)
    total = replace(whole.all, amount=math.nan, sums=unknown, mean_sums={}, mean_weights={})
    nothing = Dataset(Prices.of(np.empty(0)), whole.input, whole.fit.reading)
    return replace(
        whole,
        fit=replace(laid_over(replace(whole.fit, edges=[]), nothing, None), details={}),
        bands=[],
        all=total,
        across={},
        later_over_time=Later(lambda: None),
        statement=Statement(),
        notices=tuple(one for one in whole.notices if one not in whole.fit.notices),
        currencies_differ=True,
    )


def report(reader: Reader, options: ReportOptions, files: Sequence[str] = ()) -> Report:
    """Make the report, from a reader opened with what `options.grouped_reading` gave."""
    notices, by = [], options.saved.reading.by if options.saved else None
    if by is not None and reader.ungroup_if_missing(by):
        notices.append(NO_GROUPS.says(no_groups_notice(by)))
    kept = reader.kept_rows()
    names = file_names(files)
    if kept.plan.of("by"):
        return _grouped_report(kept, options, names)
    whole = _whole_report(kept, bands_for(kept.dataset, options), options, names)
    return replace(whole, notices=(*whole.notices, *notices))


def file_names(files: Sequence[str]) -> list[str]:
    """Name the files without their folders."""
    return ["standard input" if file == "-" else PurePath(file).name or file for file in files]
