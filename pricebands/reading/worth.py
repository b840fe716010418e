"""Work out each row's price, amount and units as the plan says. No other module does."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import TypeAlias

import numpy as np

from pricebands.core.model import NO_DATE, NO_ID, Fingerprints, Floats, Mask
from pricebands.core.plan import Plan, Planned
from pricebands.core.roles import DEDUCTIONS, MONEY, REFUNDS, ROLES, STATUSES, TAKINGS
from pricebands.engine.sums import denoised, difference
from pricebands.reading.lines import Lines
from pricebands.reading.meaning.orders import OrderAmounts
from pricebands.reading.meaning.statuses import NO_STATUS
from pricebands.reading.tally import Orders
from pricebands.reading.values import times, unit_prices

# Each call goes through some lines again.
Parts: TypeAlias = Callable[[], Iterable[Lines]]
INSIDE_A_TOTAL = ("tax", "shipping", "tip", "fee")


@dataclass(frozen=True, eq=False)
class Pricing:
    """A plan, with what must be known of all the rows before any one can be valued."""

    plan: Plan
    # For each number of a status, whether it calls its row a return, and whether it says refunded.
    says_return: Mask | None = None
    says_refunded: Mask | None = None
    # These products have a negative price on some row, and a positive one on another.
    sold_products: Fingerprints | None = None
    order_amounts: OrderAmounts | None = None

    def knowing(self, parts: Parts, has_negative_prices: bool) -> "Pricing":
        """Look at all the lines, as far as the plan needs that."""
        plan, product, sold = self.plan, self.plan.one("product"), None
        if plan.meaning.reconciles and product and has_negative_prices:
            sold = _sold_products(parts, product)
        pricing = Pricing(plan, self.says_return, self.says_refunded, sold)
        shared = [one for one in plan.of(*MONEY) if one.name in plan.meaning.per_order]
        if not shared or not plan.of("order"):
            return pricing
        amounts = OrderAmounts.of(
            lambda: ((lines, Rows(lines, pricing).own_worth) for lines in parts()), plan, shared
        )
        return Pricing(plan, self.says_return, self.says_refunded, sold, amounts)


def _sold_products(parts: Parts, product: Planned) -> Fingerprints:
    none = np.empty(0, np.uint64)
    negative = (np.unique(lines.column(product)[lines.written < 0]) for lines in parts())
    wanted = np.setdiff1d(np.concatenate([none, *negative]), np.array([NO_ID]))
    sold = (np.intersect1d(lines.column(product)[lines.written > 0], wanted) for lines in parts())
    return np.unique(np.concatenate([none, *sold]))


class Rows:
    """Some lines with their values, each of which is worked out when it is first asked for."""

    def __init__(self, lines: Lines, pricing: Pricing, orders: Orders | None = None) -> None:
        self._lines, self._pricing, self._orders = lines, pricing, orders
        self._plan, self._meaning = pricing.plan, pricing.plan.meaning
        self.groups = lines.groups

    def _column(self, planned: Planned) -> Floats:
        """Give a column of money for each line, which for an order's amount is the line's share."""
        amounts = self._pricing.order_amounts
        if amounts and planned.name in self._meaning.per_order:
            shares = amounts.shares(self._lines, planned, self.own_worth)
            return shares if self._is_tip is None else np.where(self._is_tip, np.nan, shares)
        numbers: Floats = self._lines.column(planned)
        return numbers

    @cached_property
    def _is_tip(self) -> Mask | None:
        marks = [self._lines.column(one) != NO_STATUS for one in self._plan.of("tip_line")]
        return np.any(marks, axis=0) if marks else None

    @cached_property
    def _quantities(self) -> Floats | None:
        if (qty := self._plan.one("qty")) is None:
            return None
        if not self._plan.counts_blank_as_one:
            return self._lines.numbers(qty)
        return np.where(np.isnan(self._lines.column(qty)), 1.0, self._lines.column(qty))

    def _has_status(self, marked: Mask | None) -> Mask:
        found = np.zeros(len(self._lines), dtype=bool)
        if marked is not None and marked.any():
            for planned in self._plan.of(*STATUSES):
                found |= marked[self._lines.column(planned)]
        return found

    @cached_property
    def is_return(self) -> Mask | None:
        """The rows on which goods came back. It is None if there are none.

        A negative price is a coupon or a credit, unless its product is also sold.
        """
        if not self._meaning.reconciles or self._meaning.kind != "sales":
            return None
        lines, pricing, product = self._lines, self._pricing, self._plan.one("product")
        found, is_negative = self._has_status(pricing.says_return), lines.written < 0
        if self._quantities is not None:
            found |= self._quantities < 0
        for takings in self._plan.of(*TAKINGS):
            if takings.name not in self._meaning.per_order:
                found |= (lines.column(takings) < 0) & ~is_negative
        if is_negative.any():
            if product and pricing.sold_products is not None:
                found |= is_negative & np.isin(lines.column(product), pricing.sold_products)
            elif self._meaning.price_is == "line_total":
                found |= is_negative
            else:
                found |= is_negative & self._has_status(pricing.says_refunded)
        return found if found.any() else None

    def _signed(self, amounts: Floats) -> Floats:
        is_return = self.is_return
        return amounts if is_return is None else np.where(is_return, -np.abs(amounts), amounts)

    @cached_property
    def listed(self) -> Floats:
        """Each line's price × quantity or, where the price is a total, its price."""
        lines, plan = self._lines, self._plan
        if plan.of("sum_per") and lines.weights is not None:
            worth = lines.prices
        elif self._quantities is not None and self._meaning.price_is == "unit":
            worth = denoised(times(lines.prices, self._quantities))
        else:
            worth = lines.written
        return self._signed(np.nan_to_num(worth) if np.isnan(worth.sum()) else worth)

    @cached_property
    def own_worth(self) -> Floats:
        """Each line's worth before refunds and its order's amounts, which are shared by it."""
        plan, per_order = self._plan, self._meaning.per_order
        worth = self.listed
        if not any(one.name in per_order for one in plan.of(*TAKINGS)):
            later = [one for one in plan.of(*MONEY) if one.name in per_order]
            own = plan.without([*later, *plan.of(*REFUNDS)])
            worth = Rows(self._lines, replace(self._pricing, plan=own)).amounts
        return worth if self._is_tip is None else np.where(self._is_tip, 0, worth)

    @cached_property
    def _stated(self) -> Floats | None:
        """What each line says it took, which is NaN where it says nothing."""
        if each := self._plan.one("revenue_each"):
            stated = self._column(each)
            if self._quantities is not None:
                stated = denoised(times(stated, self._quantities))
            return self._signed(stated)
        if (whole := self._plan.one("revenue")) is None:
            return None
        stated = self._column(whole)
        return stated if whole.name in self._meaning.per_order else self._signed(stated)

    @cached_property
    def takings(self) -> Floats:
        """What each line took, before anything is taken off it."""
        stated, per_order = self._stated, self._meaning.per_order
        if stated is None:
            return self.listed
        falls_back = self._meaning.reconciles or self._plan.name("revenue") in per_order
        is_blank = np.isnan(stated)
        otherwise = self.listed if falls_back and not self._plan.of("due") else 0
        date = self._plan.one("date")
        if date and self._plan.name("revenue") in per_order and self._meaning.reconciles:
            # A line with neither its order's day nor its amount continues another line's order.
            otherwise = np.where(self._lines.column(date) == NO_DATE, 0, otherwise)
        return np.where(is_blank, otherwise, stated) if is_blank.any() else stated

    @cached_property
    def deductions(self) -> dict[Planned, Floats]:
        """What each column takes off each line. On a negative line it is given back."""
        left, found = self.takings, {}
        for planned in self._plan.of(*DEDUCTIONS):
            found[planned] = self._deduction(planned, left)
            left = left - found[planned]
        return found

    def _deduction(self, planned: Planned, left: Floats) -> Floats:
        sizes, form = np.abs(np.nan_to_num(self._column(planned))), ROLES[planned.role].form
        units = np.ones(len(left)) if self._quantities is None else np.abs(self._quantities)
        if planned.role in INSIDE_A_TOTAL and self._stated is not None:
            sizes = np.where(np.isnan(self._stated), 0, sizes)
        if planned.role == "refund":
            if whole := self._plan.one("refund_of"):
                totals = np.abs(self._column(whole))
                sizes = np.divide(sizes * left, totals, out=sizes.copy(), where=totals > 0)
            is_alone = np.isnan(self._lines.written) | (self.listed == 0)  # a row of its own
            return np.where(is_alone & (left == 0), sizes, np.clip(sizes, 0, np.maximum(left, 0)))
        if planned.role == "after_refund":
            return np.maximum(left, 0) * self._refunded_share(planned)
        if form == "units":
            back = np.divide(sizes, units, out=np.zeros(len(left)), where=units > 0)
            return np.maximum(left, 0) * np.minimum(back, 1)
        if form in ("fraction", "percent"):
            return denoised(left * sizes / (100 if form == "percent" else 1))
        sizes = sizes * units if form == "each" else sizes
        return self._signed(np.where(self.takings < 0, -sizes, sizes))

    def _refunded_share(self, after_refund: Planned) -> Floats:
        """Give the share of each row that was paid back, from what the refund left of its total."""
        kept, whole = np.nan_to_num(self._column(after_refund)), self._plan.one("refund_of")
        totals = self.takings if whole is None else self._column(whole)
        is_refunded = (kept != 0) & (totals > 0)
        shares = np.divide(totals - kept, totals, out=np.zeros(len(kept)), where=is_refunded)
        return np.asarray(np.clip(shares, 0, 1))

    @cached_property
    def amounts(self) -> Floats:
        """Each row's revenue or, where that is not known, its price."""
        if not self._plan.has_revenue and not self._meaning.is_open:
            return self._lines.written
        return reduce(difference, self.deductions.values(), self.takings)

    @property
    def before_refunds(self) -> Floats:
        """What each row would have come to, had it been paid for and not refunded."""
        amounts = self.amounts + self._refunds
        if (due := self._plan.one("due")) is None:
            return amounts
        value = self.listed if due.name == self._plan.price else self._column(due)
        return np.where((self.takings == 0) & (value > 0), value, amounts)

    @cached_property
    def _refunds(self) -> Floats:
        refunds = (off for one, off in self.deductions.items() if one.role in REFUNDS)
        return sum(refunds, np.zeros(len(self._lines)))

    @cached_property
    def is_unpaid(self) -> Mask | None:
        """The rows that had a value, of which nothing was paid."""
        if (due := self._plan.one("due")) is None:
            return None
        return np.asarray((self.takings == 0) & (self._column(due) > 0))

    @cached_property
    def is_partly_refunded(self) -> Mask:
        """The rows whose own columns show that less was paid back than the goods had cost."""
        paid_back = sum(np.abs(np.nan_to_num(self._column(one))) for one in self._plan.of("refund"))
        left = np.minimum(self.amounts, self.amounts + self._refunds - paid_back)
        return np.asarray((self._refunds > 0) & (left > 0.005))

    @cached_property
    def units(self) -> Floats | None:
        """Each row's units, with returns netted. It is None where the rows have no quantity."""
        if self._quantities is None or not self._meaning.reconciles:
            return self._quantities
        units = self._signed(self._quantities)
        for returned in self._plan.of("returned"):
            units = units - np.clip(np.abs(self._lines.numbers(returned)), 0, np.maximum(units, 0))
        if self._meaning.kind == "sales" and not (self._lines.written >= 0).all():
            is_coupon = (units > 0) & ~(self._lines.written >= 0) & (self.amounts <= 0)
            units = np.where(is_coupon, 0, units)
        return units

    @cached_property
    def line_prices(self) -> Floats:
        """The price that each line is banded by, or its part of its order's value."""
        lines, plan, quantities = self._lines, self._plan, self._quantities
        prices, is_blank = lines.prices, np.isnan(lines.prices)
        if plan.of("sum_per"):
            if plan.name("revenue") == plan.price:
                return self.takings
            prices = self.listed if plan.of("weight") else self._signed(prices)
            return np.where(is_blank, self.takings, prices)
        divides = any(one.is_guess for one in plan.of("divide_by"))
        if quantities is not None and (divides or is_blank.any()):
            units = np.where(np.abs(quantities) > 0, quantities, 1)
            is_per_unit = divides or plan.of("divide_by") or self._meaning.price_is == "unit"
            prices = denoised(prices / units) if divides else prices
            prices = np.where(
                is_blank, denoised(self.takings / (units if is_per_unit else 1)), prices
            )
        elif is_blank.any():
            prices = np.where(is_blank, self.takings, prices)
        if self.is_return is not None:
            return np.where(self.is_return, np.abs(prices), prices)
        if quantities is not None and self._meaning.price_is == "unit" and not plan.of("divide_by"):
            return unit_prices(prices, quantities)
        return prices

    @cached_property
    def prices(self) -> Floats:
        """The price that a row's band goes by. With --sum-per, that is its order's value."""
        if self._orders and self._lines.orders is not None:
            return self._orders.values_of(self._lines.orders)
        return self.line_prices

    @property
    def sums(self) -> Mapping[str, Floats]:
        """The columns that are added up, with 0 where a cell is no number."""
        return {one.name: self._lines.numbers(one) for one in self._plan.of("sum")}

    @property
    def means(self) -> Mapping[str, Floats]:
        """The columns that are averaged, with NaN where a cell is no number."""
        return {one.name: self._lines.values[one] for one in self._plan.of("mean")}
