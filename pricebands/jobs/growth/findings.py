"""This module finds the effects that chance would hardly ever make between two like periods."""

import math

import numpy as np

from pricebands.core.limits import TRUSTED_ROWS
from pricebands.core.model import Floats, Json, Mask
from pricebands.engine.chance import OrderSizes, standard_errors
from pricebands.jobs.growth.bridge import NOW, THEN, Bridge, ratio
from pricebands.jobs.report.mixes import real_gaps
from pricebands.results.growth.growth import Growth
from pricebands.results.growth.sentences import worded
from pricebands.results.report.figures import Finding, Line

# An effect must be at least this share of the earlier revenue.
WORTH_SAYING = 0.01
EFFECTS_TRIED = 4


def findings_of(growth: Growth, bridge: Bridge, orders: OrderSizes) -> list[Finding]:
    """The effects come first, from the largest. There are none if a period has too few rows."""
    if min(growth.then.cell.rows, growth.now.cell.rows) < TRUSTED_ROWS:
        return []
    trial = _Trial(growth, bridge, orders)
    found = {"volume_effect": trial.volume()}
    if bridge.has_products:
        found |= {"price_effect": trial.price(), "mix_effect": trial.mix()}
        found["range_effect"] = trial.range()
    least = WORTH_SAYING * abs(growth.then.cell.amount)
    real = [(code, one) for code, one in found.items() if one and abs(one["effect"]) >= least]
    real.sort(key=lambda pair: -abs(pair[1]["effect"]))
    if mix := trial.change_of_mix():
        real.append(("change_of_mix", mix))
    return [worded(growth, code, values) for code, values in real]


class _Trial:
    """Each test works out a variance as if rows were independent, and widens it for orders."""

    def __init__(self, growth: Growth, bridge: Bridge, orders: OrderSizes) -> None:
        self._growth, self._bridge, self._orders = growth, bridge, orders
        self._sums, self._tests = bridge.sums, EFFECTS_TRIED + len(growth.bands)

    def _is_real(self, difference: float, variance: float, items: Mask) -> bool:
        rows = self._sums.rows[:, items].sum(axis=1)
        variance *= self._orders.lines_per_order(int(rows.sum()))
        limit = standard_errors(2 * self._tests) * math.sqrt(max(variance, 0))  # up or down
        return bool(rows.sum() >= TRUSTED_ROWS and abs(difference) > limit)

    def _totals_differ(self, sums: Floats, squares: Floats, items: Mask) -> bool:
        """Totals must differ the same way in all and by the day, or more days would be news."""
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

    def volume(self) -> Json | None:
        """More or fewer units were sold."""
        effect, change = self._growth.effects.volume, self._bridge.units_change
        is_real = self._totals_differ(self._sums.units, self._sums.squared_units, self._bridge.base)
        return {"effect": effect, "change": change} if is_real and effect * change > 0 else None

    def range(self) -> Json | None:
        """The new products earn more or less than the dropped ones did."""
        items, effects = self._bridge.is_product & ~self._bridge.continues, self._growth.effects
        if not self._totals_differ(self._sums.amounts, self._sums.squared_amounts, items):
            return None
        net = effects.new + effects.dropped
        return {"effect": net, "new": effects.new, "dropped": effects.dropped}

    def price(self) -> Json | None:
        """Prices moved by more than the rows of one product differ anyway, as by discounts."""
        items, sums, effect = self._bridge.continues, self._sums, self._growth.effects.price or 0
        units, amounts = sums.units[:, items], sums.amounts[:, items]
        usual = amounts.sum(axis=0) / units.sum(axis=0)
        # These are the squares of what each row is above or below its units at the usual price.
        scatter = sums.squared_amounts[:, items] - 2 * usual * sums.crossed[:, items]
        scatter += usual**2 * sums.squared_units[:, items]
        odds, rows = units[NOW] / units[THEN], sums.rows[:, items].sum(axis=0)
        apart, pooled = scatter[NOW] + odds**2 * scatter[THEN], odds * scatter.sum(axis=0)
        variance = (np.maximum(apart, pooled) * ratio(rows, rows - 1)).sum()
        if not self._is_real(effect, variance, items):
            return None
        return {"effect": effect, "change": effect / (float(amounts[NOW].sum()) - effect)}

    def mix(self) -> Json | None:
        """At the earlier prices, the average unit sold is dearer or cheaper than it was."""
        items, effect = self._bridge.continues, self._growth.effects.mix or 0
        if not effect:
            return None
        then, now = self._sums.units[:, items].sum(axis=1)
        gaps = self._bridge.prices[THEN][items] - self._sums.amounts[THEN][items].sum() / then
        scatter = (self._sums.squared_units[:, items] * gaps**2).sum(axis=1)
        odds = now / then
        variance = max(scatter[NOW] + odds**2 * scatter[THEN], odds * scatter.sum())
        return {"effect": effect} if self._is_real(effect, variance, items) else None

    def change_of_mix(self) -> Json | None:
        """This is the band whose share of the units moved most."""
        growth = self._growth
        then = Line("then", {band.band: band.then for band in growth.bands}, growth.then.cell)
        now = Line("now", {band.band: band.now for band in growth.bands}, growth.now.cell)
        gaps = real_gaps(then, now, self._orders, self._tests)
        gap = max(gaps, key=lambda gap: (round(gap.size, 9), gap.other > gap.one), default=None)
        return {"band": gap.band, "share_then": gap.one, "share_now": gap.other} if gap else None
