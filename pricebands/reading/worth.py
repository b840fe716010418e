"""A row's price, amount and units are worked out here, as the plan says."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pricebands.core.model import Floats, Ints
from pricebands.core.plan import Plan
from pricebands.engine.exact_sums import denoised
from pricebands.reading.lines import Lines
from pricebands.reading.meaning.order_takings import OrderTakings
from pricebands.reading.orders import Orders
from pricebands.reading.values import times


@dataclass(frozen=True, eq=False)
class Rows:
    """These rows count, and each of their values is finished."""

    prices: Floats  # the price that a row's band goes by
    amounts: Floats  # its revenue or, where that is not known, its price
    units: Floats | None
    groups: Ints | None
    sums: Mapping[str, Floats]
    means: Mapping[str, Floats]  # NaN where a cell is no number


def rows_of(lines: Lines, plan: Plan, takings: OrderTakings, orders: Orders | None) -> Rows:
    """With --sum-per, a row goes to the band of its order's value."""
    prices = lines.prices
    if orders and lines.orders is not None:
        prices = orders.values_of(lines.orders)
    return Rows(
        prices=prices,
        amounts=amounts_of(lines, plan, takings),
        units=_units_of(lines, plan),
        groups=lines.groups,
        sums={one.name: lines.numbers(one) for one in plan.of("sum")},
        means={one.name: lines.values[one] for one in plan.of("mean")},
    )


def _units_of(lines: Lines, plan: Plan) -> Floats | None:
    if (qty := plan.one("qty")) is None:
        return None
    if plan.counts_blank_as_one:
        return np.where(np.isnan(lines.values[qty]), 1.0, lines.values[qty])
    return lines.numbers(qty)


def amounts_of(lines: Lines, plan: Plan, takings: OrderTakings) -> Floats:
    """This alone decides what a row is worth."""
    qty, revenue, order = plan.one("qty"), plan.one("revenue"), plan.one("shared_over")
    if revenue and not order:
        return lines.numbers(revenue)
    worth, by_units = lines.written, qty is not None and plan.meaning.price_is == "unit"
    if plan.of("sum_per") and plan.of("weight") and not order:
        return lines.prices
    if qty and by_units:
        prices = lines.written if order else lines.prices
        worth = denoised(times(prices, lines.numbers(qty)))
    return takings.of(lines.values[order], worth, by_units) if order else worth
