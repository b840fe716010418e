"""`growth` fits bands as a report does, and splits the change of revenue between two periods."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pricebands.analyses.fit.result import Bands
from pricebands.analyses.growth.bridge import NOW, THEN, Bridge, names_of, ratio, sums_by_product
from pricebands.analyses.growth.periods import (
    GrowthOptions,
    notices_about,
    spans_asked_for,
    spans_in,
    trading_days,
)
from pricebands.analyses.growth.result import BandGrowth, Growth, Period
from pricebands.analyses.growth.words import no_products, worded
from pricebands.analyses.report.findings import real_gaps
from pricebands.analyses.report.options import DEFAULT_TOP, bands_for
from pricebands.analyses.report.periods import Calendar
from pricebands.analyses.report.result import Finding, Line
from pricebands.analyses.report.sums import AMOUNT, ROWS, CellSums, order_sizes
from pricebands.analyses.report.work import file_names
from pricebands.core.errors import TRUSTED_ROWS, DataError, flag
from pricebands.core.model import Floats, Ints, Json, Mask
from pricebands.core.plan import Plan
from pricebands.core.revenue import why_no_revenue
from pricebands.core.wording import not_positive_label
from pricebands.engine.chance import OrderSizes, standard_errors
from pricebands.methods.auto import EXTREMES
from pricebands.reading import KeptRows, Measures, Reader, ReadOptions, Rows

# An effect must be at least this share of the earlier revenue.
WORTH_SAYING = 0.01
EFFECTS_TRIED = 4


def _findings_of(growth: Growth, bridge: Bridge, orders: OrderSizes) -> list[Finding]:
    """List the real effects from the largest, or nothing if a period has too few rows."""
    if min(growth.then.cell.rows, growth.now.cell.rows) < TRUSTED_ROWS:
        return []
    trial = _Trial(growth, bridge, orders)
    tests = {
        "volume_effect": trial.volume,
        "price_effect": trial.price,
        "mix_effect": trial.mix,
        "range_effect": trial.range,
    }
    least = WORTH_SAYING * abs(growth.then.cell.amount)
    real = [
        (code, cause)
        for code, cause in growth.causes.items()
        if abs(cause["effect"]) >= least and tests[code]()
    ]
    real.sort(key=lambda pair: -abs(pair[1]["effect"]))
    if mix := trial.change_of_mix():
        real.append(("change_of_mix", mix))
    return [worded(growth, code, values) for code, values in real]


class _Trial:
    """Tests against chance. Each widens the variance of independent rows to allow for orders."""

    def __init__(self, growth: Growth, bridge: Bridge, orders: OrderSizes) -> None:
        self._growth, self._bridge, self._orders = growth, bridge, orders
        self._sums, self._tests = bridge.sums, EFFECTS_TRIED + len(growth.bands)

    def _is_real(self, difference: float, variance: float, items: Mask) -> bool:
        rows = self._sums.rows[:, items].sum(axis=1)
        variance *= self._orders.lines_per_order(int(rows.sum()))
        limit = standard_errors(2 * self._tests) * math.sqrt(max(variance, 0))  # up or down
        return bool(rows.sum() >= TRUSTED_ROWS and abs(difference) > limit)

    def _totals_differ(self, sums: Floats, squares: Floats, items: Mask) -> bool:
        """Say whether totals differ the same way in all and by the day, so not by more days."""
        totals, variances = sums[:, items].sum(axis=1), squares[:, items].sum(axis=1)
        days = np.array([self._growth.then.trading_days, self._growth.now.trading_days])
        whole, daily = (float(np.diff(one)[0]) for one in (totals, totals / days))
        # If trade by the day were the same, the rows of both periods would show its variance.
        daily_variance = max((variances / days**2).sum(), variances.sum() / days.prod())
        return (
            whole * daily > 0
            and self._is_real(whole, variances.sum(), items)
            and self._is_real(daily, daily_variance, items)
        )

    def volume(self) -> bool:
        """Test whether more or fewer units were sold."""
        effect, change = self._growth.effects.volume, self._bridge.units_change
        is_real = self._totals_differ(self._sums.units, self._sums.squared_units, self._bridge.base)
        return is_real and effect * change > 0

    def range(self) -> bool:
        """Test whether the products of one period alone earn more than those of the other."""
        items = self._bridge.is_product & ~self._bridge.continues
        return self._totals_differ(self._sums.amounts, self._sums.squared_amounts, items)

    def price(self) -> bool:
        """Test whether prices moved by more than one product's rows differ anyway."""
        items, sums, effect = self._bridge.continues, self._sums, self._growth.effects.price or 0
        units, amounts = sums.units[:, items], sums.amounts[:, items]
        usual = amounts.sum(axis=0) / units.sum(axis=0)
        # These are the squares of what each row is above or below its units at the usual price.
        scatter = sums.squared_amounts[:, items] - 2 * usual * sums.crossed[:, items]
        scatter += usual**2 * sums.squared_units[:, items]
        odds, rows = units[NOW] / units[THEN], sums.rows[:, items].sum(axis=0)
        apart, pooled = scatter[NOW] + odds**2 * scatter[THEN], odds * scatter.sum(axis=0)
        variance = (np.maximum(apart, pooled) * ratio(rows, rows - 1)).sum()
        return self._is_real(effect, variance, items)

    def mix(self) -> bool:
        """Test whether, at the earlier prices, the average unit sold is dearer or cheaper."""
        items, effect = self._bridge.continues, self._growth.effects.mix or 0
        if not effect:
            return False
        then, now = self._sums.units[:, items].sum(axis=1)
        gaps = self._bridge.prices[THEN][items] - self._sums.amounts[THEN][items].sum() / then
        scatter = (self._sums.squared_units[:, items] * gaps**2).sum(axis=1)
        odds = now / then
        variance = max(scatter[NOW] + odds**2 * scatter[THEN], odds * scatter.sum())
        return self._is_real(effect, variance, items)

    def change_of_mix(self) -> Json | None:
        """Find the band whose share of the units moved most."""
        growth = self._growth
        then = Line("then", {band.band: band.then for band in growth.bands}, growth.then.cell)
        now = Line("now", {band.band: band.now for band in growth.bands}, growth.now.cell)
        gaps = real_gaps(then, now, self._orders, self._tests)
        gap = max(gaps, key=lambda gap: (round(gap.size, 9), gap.other > gap.one), default=None)
        return {"band": gap.band, "share_then": gap.one, "share_now": gap.other} if gap else None


def growth(reader: Reader, options: GrowthOptions, reading: ReadOptions, named: bool) -> Growth:
    """Explain the change of revenue. The files of `reading` are `named` unless it is a frame."""
    asked = spans_asked_for(options.then, options.now, reading.date_order)
    _require_dated_sales(reader.plan)
    kept = reader.kept_rows()
    calendar, plan = _calendar(kept), kept.plan
    if reasons := why_no_revenue(plan):
        raise DataError(f"growth needs the rows' revenue. {' '.join(reasons)}")
    spans, fit = spans_in(calendar, asked), bands_for(kept.dataset, options.report)
    bridge = Bridge(sums_by_product(kept, fit, spans, calendar.days), plan, fit)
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
        causes=bridge.causes(),
        products=bridge.counts(),
        bands=list(_bands(bridge, fit)),
        movers=list(map(bridge.mover, largest, names_of(kept, bridge.sums.ids[largest]))),
        notices=(
            *kept.notices(needs_dates=True),
            *(notice for notice in fit.notices if notice.kind == EXTREMES),
            *notices_about(then, now, calendar, chosen=asked is None),
            *([] if plan.of("product") else [no_products()]),
        ),
    )
    return replace(result, findings=_findings_of(result, bridge, order_sizes(kept)))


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
    """Read the rows once, to see which days have any."""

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
    for band, label in {0: not_positive_label(), **{b.band: b.label for b in fit.bands}}.items():
        items = bridge.bands == band
        then, now = bridge.cell(THEN, items), bridge.cell(NOW, items)
        if band or then.rows or now.rows:
            yield BandGrowth(band, label, then, now, bridge.effects(items))
