"""What is known of some rows while their revenue is worked out, and the steps that build a plan."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np

from pricebands.core.model import Floats, Mask
from pricebands.core.plan import DoubtCode, Plan, Planned
from pricebands.core.roles import DEDUCTIONS, ROLES, TAKINGS, Role
from pricebands.reading.cells.names import NAMES, says
from pricebands.reading.meaning.arithmetic import (
    FEWEST_ROWS,
    MOSTLY,
    Facts,
    Term,
    are_counts,
    has_several_prices,
    mostly,
    units_of,
)
from pricebands.reading.vocabulary import words

# Arithmetic must hold on so many rows to overrule a plain name.
FEWEST_AGAINST_A_NAME = 5
# An amount that is the same on all lines of so many orders belongs to the order.
MANY_ORDERS = 10
# Discounts and tax may take an order's sum this far from what its lines cost.
SPREAD_WITHIN = 0.25
_DISCOUNT_ROLES = {use.form: role for role, use in ROLES.items() if use.step == "discount"}


class Unproved(Exception):
    """The file leaves revenue open. `plans` are the readings that it allows."""

    def __init__(self, code: DoubtCode, column: str, *plans: Plan) -> None:
        self.code, self.column, self.plans = code, column, plans


class Known:
    """The facts about some rows, what was seen of their cells, and what a plan makes of them."""

    def __init__(
        self,
        facts: Facts,
        amounts_of: Callable[[Plan], Floats],
        percentages: Iterable[str] = (),
        signed: Iterable[str] = (),
        has_kinds_of_discount: bool = False,
    ) -> None:
        """`percentages` have cells such as 20%, and `signed` columns have currency signs."""
        self.facts, self._amounts_of = facts, amounts_of
        self.has_kinds_of_discount = has_kinds_of_discount
        self.percentages, self.signed = set(percentages), set(signed)

    def worth(self, plan: Plan) -> Floats:
        """Give each row's revenue by a plan, or NaN where that needs lines that are not here."""
        amounts = self._amounts_of(plan)
        return np.where(self.facts.is_whole, amounts, np.nan) if plan.meaning.per_order else amounts

    def with_units(self, qty: str) -> "Known":
        """Take another column for the quantity."""
        natures = {name: one for name, one in self.facts.natures.items() if name != qty}
        facts = replace(self.facts, units=units_of(self.facts.numbers[qty]), natures=natures)
        seen = self.percentages, self.signed, self.has_kinds_of_discount
        return Known(facts, self._amounts_of, *seen)

    def may_count(self, column: str) -> bool:
        """Tell whether a column may be a count, and no money."""
        return column not in self.signed and are_counts(self.facts.numbers[column])

    @cached_property
    def amounts(self) -> list[str]:
        """The columns that may state a price or a total."""
        facts = self.facts
        unnamed = (
            name
            for name in facts.named(None)
            if not (_is_a_quantity(name) or mostly(facts.size_of(name) == facts.units))
        )
        return [*facts.named("total", "price", "list_price", "payout"), *unnamed]


def name_says(name: str, *keys: str) -> bool:
    return any(says(name, words(key)) for key in keys)


def _is_a_quantity(name: str) -> bool:
    return NAMES["qty"].rank(name) is not None


def with_role(plan: Plan, role: Role, column: str, per_order: bool = False) -> Plan:
    plan = plan.plus(Planned(role, column, "evidence"))
    return plan.where(per_order=plan.meaning.per_order | {column}) if per_order else plan


def less(plan: Plan, term: Term) -> Plan:
    role = _DISCOUNT_ROLES[term.form] if term.nature == "discount" else term.nature
    return with_role(plan, role, term.column, term.per_order)


def stated_in(plan: Plan) -> str:
    """Name the column that revenue starts from."""
    return next(iter(plan.names(*TAKINGS)), plan.price)


def taking(plan: Plan, column: str, is_each: bool = False, per_order: bool = False) -> Plan:
    """Start from what another column states, with nothing taken off it yet."""
    plan = plan.without(plan.of(*TAKINGS, *DEDUCTIONS)).where(per_order=frozenset())
    return with_role(plan, "revenue_each" if is_each else "revenue", column, per_order)


def _is_spread_evenly(facts: Facts, column: str, price: str, longer: Mask) -> bool:
    """Tell whether equal amounts on an order's unequal lines add up to what those lines cost."""
    prices = facts.size_of(price)
    is_unequal = np.maximum.reduceat(prices, facts.starts) > np.minimum.reduceat(
        prices, facts.starts
    )
    orders = longer & is_unequal
    sums = facts.by_order(facts.size_of(column))[orders]
    costs = (facts.by_order(lines)[orders] for lines in (prices, prices * facts.units))
    fits = (mostly(np.abs(sums - one) <= SPREAD_WITHIN * one) for one in costs)
    return len(sums) >= FEWEST_ROWS and any(fits)


def belongs_to_the_order(known: Known, column: str, plan: Plan) -> bool | None:
    """Tell whether an amount is the whole order's. It is None if it may be either."""
    facts = known.facts
    if column in plan.meaning.per_order:
        return True
    if not plan.of("order") or (
        name_says(column, "of_a_line") and not name_says(column, "of_an_order")
    ):
        return False
    standing, longer = facts.standing(column)
    says_order = name_says(column, "of_an_order")
    if standing is None:  # an order's lines, if it has several, are alike in all that was read
        are_alike = (facts.weights[facts.size_of(column) > 0] > 1).mean() > 1 - MOSTLY
        return says_order or (None if are_alike and not plan.of("product") else False)
    is_beside_a_price = standing == "repeated" and column != plan.price
    if is_beside_a_price and _is_spread_evenly(facts, column, plan.price, longer):
        return False
    if standing == "varied" or says_order:
        return standing != "varied"
    if standing == "once":
        return facts.natures.get(column) == "total"
    amounts = facts.once_for_each_order(facts.size_of(column))[longer]
    if longer.sum() >= FEWEST_ROWS and len(np.unique(facts.size_of(column))) == 1:
        return False  # where everything costs the same, equal lines show nothing
    if len(np.unique(amounts)) >= FEWEST_ROWS and has_several_prices(facts, column):
        return True
    return True if len(np.unique(amounts)) >= MANY_ORDERS else None
