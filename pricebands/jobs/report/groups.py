"""`report --by` gives each group its own bands, and a report like that of its rows alone."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from pricebands.core.model import Dataset, Prices, ReadSettings, RowCounts, Skipped
from pricebands.core.revenue import Statement
from pricebands.engine.chance import OrderSizes
from pricebands.jobs.fit import BORROWED
from pricebands.jobs.report.assemble import Input, figures_of
from pricebands.jobs.report.findings import band_of_one_row, findings_of
from pricebands.jobs.report.fitting import bands_for, laid_over
from pricebands.jobs.report.gather import Gathering
from pricebands.jobs.report.options import ReportOptions
from pricebands.jobs.report.orders import order_sizes_by_group
from pricebands.reading import KeptRows, readings_by_group
from pricebands.results.bands import Bands
from pricebands.results.report.report import Report


def grouped_report(kept: KeptRows, options: ReportOptions, files: Sequence[str]) -> Report:
    """The rows are added up once, for the overall report and for every group's."""
    dataset, plan = kept.dataset, kept.plan
    names, overall = kept.names(plan.of("by")[0]), bands_for(dataset, options)
    readings, currencies_differ = readings_by_group(overall.reading, plan, names)
    fitted = options.saved or overall
    fits = [
        _bands_of_group(
            fitted, name, dataset.groups.get(name, dataset.prices[:0]), reading, options
        )
        for name, reading in zip(names, readings, strict=True)
    ]
    overall = replace(overall, groups={})
    gathering = Gathering(kept, overall, fits, options.every)
    whole = figures_of(gathering, kept, overall, Input.of(kept), options, files)
    unread = kept.unread_by_group()
    reports = {}
    for number, (name, fit, sums) in enumerate(zip(names, fits, gathering.groups, strict=True)):
        # All the rows of a group may have been left out.
        if prices := dataset.groups.get(name):
            not_sold = sum(line.rows for line in kept.books.left_out(number))
            taken = RowCounts(sums.totals.totals()[0].rows, Skipped(not_sold=not_sold))
            own = Input(prices, taken, unread[number], [], number)
            reports[number] = replace(figures_of(sums, kept, fit, own, options, files), group=name)
        sums.split.clear()  # the daily sums are large, and have served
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
        findings = findings_of(reports[number], own_orders[number], product_of, len(reports))
        groups[names[number]] = replace(reports[number], findings=findings)
    if currencies_differ:
        return replace(_without_money(whole), groups=groups)
    findings = findings_of(whole, orders, gathering.product_of_largest_row)
    return replace(whole, findings=findings, groups=groups)


def _known(product: str | None, _band: int) -> str | None:
    return product


def _bands_of_group(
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
        over_time=None,
        statement=Statement(),
        notices=tuple(one for one in whole.notices if one not in whole.fit.notices),
        currencies_differ=True,
    )
