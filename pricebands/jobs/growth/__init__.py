"""`growth` fits bands as a report does, and splits the change of revenue between two periods."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pricebands.core.errors import DataError, flag
from pricebands.core.model import Ints
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.plan import Plan
from pricebands.core.revenue import why_no_revenue
from pricebands.core.wording import NOT_POSITIVE_LABEL
from pricebands.jobs.growth.bridge import NOW, THEN, Bridge
from pricebands.jobs.growth.findings import findings_of
from pricebands.jobs.growth.options import GrowthOptions
from pricebands.jobs.growth.products import names_of, sums_by_product
from pricebands.jobs.growth.spans import notices_about, spans_asked_for, spans_in, trading_days
from pricebands.jobs.report import file_names
from pricebands.jobs.report.fitting import bands_for
from pricebands.jobs.report.options import DEFAULT_TOP
from pricebands.jobs.report.orders import order_sizes
from pricebands.jobs.report.periods import Calendar
from pricebands.jobs.report.sums import AMOUNT, ROWS, CellSums
from pricebands.methods.auto import EXTREMES
from pricebands.reading import KeptRows, Measures, Reader, ReadOptions, Rows
from pricebands.results.bands import Bands
from pricebands.results.growth.growth import BandGrowth, Growth, Period

NO_PRODUCTS = NoticeKind("no_products", when_quiet=True)


def growth(reader: Reader, options: GrowthOptions, reading: ReadOptions, named: bool) -> Growth:
    """The reader was opened with `reading`, whose files are `named` unless it read a frame."""
    asked = spans_asked_for(options.then, options.now, reading.date_order)
    _require_dated_sales(reader.plan)
    kept = reader.kept_rows()
    calendar, plan = _calendar(kept), kept.plan
    if reasons := why_no_revenue(plan):
        raise DataError(f"growth needs the rows' revenue. {' '.join(reasons)}")
    spans, fit = spans_in(calendar, asked), bands_for(kept.dataset, options.report)
    bridge = Bridge(sums_by_product(kept, fit, spans), plan, fit)
    then, now = (
        Period(span, bridge.cell(period, bridge.everything), trading_days(calendar.days, span))
        for period, span in enumerate(spans)
    )
    largest = bridge.largest_changes(options.top or DEFAULT_TOP)
    result = Growth(
        files=file_names(reading.files) if named else (),
        columns=plan,
        fit=fit,
        input=kept.dataset.input,
        left_out=kept.books.left_out(),
        then=then,
        now=now,
        effects=bridge.effects(bridge.everything),
        products=bridge.counts(),
        bands=list(_bands(bridge, fit)),
        movers=list(map(bridge.mover, largest, names_of(kept, bridge.sums.ids[largest]))),
        notices=(
            *kept.notices(needs_dates=True),
            *(notice for notice in fit.notices if notice.kind == EXTREMES),
            *notices_about(then, now, calendar, chosen=asked is None),
            *_without_products(plan),
        ),
    )
    return replace(result, findings=findings_of(result, bridge, order_sizes(kept)))


def _require_dated_sales(plan: Plan, cause: str = "") -> None:
    if plan.meaning.kind != "sales":
        what = "a catalogue" if plan.meaning.kind == "catalogue" else "listings"
        date = "" if plan.of("date") else f", and name the date of each with {flag('--date')}"
        raise DataError(
            f"the rows are read as {what}, and growth needs sales with their dates. If each row "
            f"is a sale, add {flag('--kind', repr('sales'))}{date}."
        )
    if not plan.of("date"):
        raise DataError(
            "growth needs the date of each sale, and no column of readable dates was found. "
            f"{cause}Name one with {flag('--date')}."
        )


def _calendar(kept: KeptRows) -> Calendar:
    """This takes a first look at the rows, to see which days have any."""

    def one_row(rows: Rows) -> tuple[Ints, Measures]:
        return np.zeros(len(rows.prices), np.intp), {ROWS: [None], AMOUNT: [rows.amounts]}

    by_day, dates = CellSums(0), kept.plan.of("date")
    for numbers, measures, keys in kept.added_up(one_row, dates):
        for days in keys.values():
            by_day.add(days, numbers, measures)
    # A guessed column of dates may have proved unreadable by now.
    causes = (f"{one.message} " for one in kept.notices() if one.code == "column_left_out")
    _require_dated_sales(kept.plan, "".join(causes))
    return Calendar(by_day)


def _bands(bridge: Bridge, fit: Bands) -> Iterator[BandGrowth]:
    for band, label in {0: NOT_POSITIVE_LABEL, **{b.band: b.label for b in fit.bands}}.items():
        items = bridge.bands == band
        then, now = bridge.cell(THEN, items), bridge.cell(NOW, items)
        if band or then.rows or now.rows:
            yield BandGrowth(band, label, then, now, bridge.effects(items))


def _without_products(plan: Plan) -> Iterator[Notice]:
    if not plan.of("product"):
        yield NO_PRODUCTS.says(
            "No column of products was found, so price cannot be told from mix, and no products "
            "are listed. Name one with --product."
        )
