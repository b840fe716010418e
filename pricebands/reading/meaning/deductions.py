"""What is still to come off the takings: discounts, tax and shipping, and refunds."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np

from pricebands.core.model import Floats
from pricebands.core.plan import Plan
from pricebands.core.roles import DEDUCTIONS, TAKINGS, Form, Role
from pricebands.reading.cells.names import is_a_total
from pricebands.reading.meaning.arithmetic import (
    EXTRAS,
    MOSTLY,
    Identity,
    Term,
    applied,
    are_near,
    is_the_same_beside,
    mostly,
    vote_on_discount,
)
from pricebands.reading.meaning.known import (
    FEWEST_AGAINST_A_NAME,
    Known,
    Unproved,
    belongs_to_the_order,
    less,
    name_says,
    stated_in,
    taking,
    with_role,
)

# Beside lines of this much, a discount under 1 is a fraction and not so many cents.
FRACTIONS_FROM = 10


def with_discounts(plan: Plan, known: Known, found: Mapping[str, Identity], done: set[str]) -> Plan:
    """Take off each discount that is not yet inside the takings, and is no restatement."""
    facts = known.facts
    columns = [name for name in facts.named("discount") if name not in done]
    columns = [name for name in columns if name not in plan.names(*DEDUCTIONS)]
    # An amount is more exact than its rate, and parts come before their sum.
    columns.sort(key=lambda name: (_is_named_as_a_rate(known, name), facts.size_of(name).sum()))
    for column in columns:
        if _is_restated(plan, known, column, done):
            continue
        belongs = (
            False
            if _is_named_as_a_rate(known, column)
            else belongs_to_the_order(known, column, plan)
        )
        levels = [False, True] if belongs is None else [belongs]
        forms = _likely_forms(plan, known, column, belongs is not False)
        terms = [
            Term(column, "discount", form, -1, level)
            for form in forms
            for level in (levels if form == "amount" else [False])
        ]
        side = _side_of_discount(plan, known, column, bool(belongs) and "amount" in forms)
        if side == "after" or _is_passed_over(plan, known, found, column):
            continue
        numbers = facts.numbers[column][known.worth(plan) > 0]
        has_both_signs = (numbers > 0).any() and (numbers < 0).any()
        if side is None or len(terms) != 1 or has_both_signs:
            is_over_100 = facts.size_of(column).max() > 100
            possible = (term for term in terms if not (term.form == "percent" and is_over_100))
            raise Unproved("discount", column, *(less(plan, term) for term in possible), plan)
        plan = less(plan, terms[0])
    return plan


def _is_passed_over(plan: Plan, known: Known, found: Mapping[str, Identity], column: str) -> bool:
    """Tell whether an order's total is a subtotal and its extras, even on discounted rows.

    The discount is then inside the subtotal.
    """
    is_discounted = known.facts.size_of(column) > 0
    stated = stated_in(plan)
    if not name_says(stated, "subtotal") or is_discounted.sum() < FEWEST_AGAINST_A_NAME:
        return False
    return any(
        one.fits >= MOSTLY
        and one.lower <= (1 - MOSTLY) * is_discounted.mean()
        and name_says(one.column, "of_an_order", "received")
        and not name_says(one.column, "before_discount")
        and {(term.sign, term.nature in EXTRAS) for term in one.terms} == {(1, True)}
        for one in found.values()
    )


def _is_named_as_a_rate(known: Known, column: str) -> bool:
    is_money = column in known.signed or name_says(column, "amount")
    return column in known.percentages or (name_says(column, "rate") and not is_money)


def _is_restated(plan: Plan, known: Known, column: str, done: set[str]) -> bool:
    """Tell whether a discount only says again what has been taken off, in another form."""
    facts = known.facts
    others = [name for name in facts.named("discount") if name in {*done, *plan.names(*DEDUCTIONS)}]
    if not others:
        return False
    sizes, net = facts.size_of(column), np.abs(known.worth(plan))
    listed = np.abs(known.worth(plan.without(plan.of(*TAKINGS, *DEDUCTIONS))))
    rows = (sizes > 0) & np.isfinite(net)
    taken = [listed - net, *map(facts.size_of, others)]
    for form in facts.forms_of(column):
        for gross in listed, *(net + facts.size_of(name) for name in others):
            own = gross - applied(gross, Term(column, "discount", form), sizes, facts.units)
            # A rate may have been rounded to a whole percent.
            slack = 2 + facts.units + (gross if form in ("fraction", "percent") else 0)
            if any(mostly(are_near(own, one, slack)[rows]) for one in taken):
                return True
    whole, so_far = facts.once_for_each_order(sizes), facts.by_order(listed - net)
    if mostly(are_near(whole, so_far, facts.by_order(2 + facts.units))[whole > 0]):
        return True
    if mostly((whole > so_far)[so_far > 0.01]):  # it may be the sum of those and of another
        raise Unproved("discount", column, plan, less(plan, Term(column, "discount")))
    return False


def _likely_forms(plan: Plan, known: Known, column: str, may_be_shared: bool) -> list[Form]:
    """List the forms that a discount may have, going by its name and its numbers."""
    facts = known.facts
    sizes, worth = facts.size_of(column), np.abs(known.worth(plan))
    units = facts.units
    if may_be_shared:
        sizes, worth = facts.once_for_each_order(sizes), facts.by_order(worth)
        units = np.ones(len(worth))
    rows = (sizes > 0) & (worth > 0)
    sizes, worth, units = sizes[rows], worth[rows], units[rows]
    if not rows.any():
        return ["amount"]
    rate: list[Form] = [one for one in facts.forms_of(column) if one in ("fraction", "percent")]
    if ((sizes == 1).all() or known.has_kinds_of_discount) and column not in known.percentages:
        return ["amount", "percent"]  # a 1 may as well mean yes
    if rate and (_is_named_as_a_rate(known, column) or not mostly(sizes <= worth + 0.01)):
        return rate
    if name_says(column, "each"):
        return ["each"]
    of_line, of_unit = (_are_whole_percents(sizes, one) for one in (worth, worth / units))
    are_round = mostly(sizes % 0.5 == 0)
    amounts: list[Form] = ["each" if of_unit and not of_line and not are_round else "amount"]
    if not rate or column in known.signed or name_says(column, "amount"):
        return amounts
    if rate == ["fraction"]:
        return rate if np.median(worth) >= FRACTIONS_FROM and not of_line else [*amounts, *rate]
    return [*amounts, *rate] if are_round and not of_line else amounts


def _are_whole_percents(parts: Floats, wholes: Floats) -> bool:
    """Tell whether enough different amounts are each a round share of their whole."""
    percents = np.rint(parts / wholes * 20) * 5
    is_round = are_near(parts, wholes * percents / 100)
    return len(np.unique(wholes)) >= FEWEST_AGAINST_A_NAME and mostly(is_round)


def _is_off_a_list_price(plan: Plan, known: Known, column: str) -> bool:
    """Tell whether the price is a list price less this rate, which may have been rounded."""
    facts = known.facts
    sizes, prices, form = (
        facts.size_of(column),
        facts.size_of(plan.price),
        facts.forms_of(column)[-1],
    )
    rows = (sizes > 0) & (prices > 0)
    if form not in ("fraction", "percent") or rows.sum() < FEWEST_AGAINST_A_NAME:
        return False
    for listed in map(facts.size_of, facts.named("list_price")):
        reduced = applied(listed, Term(column, "discount", form), sizes, facts.units)
        if mostly((are_near(prices, reduced, 2 + listed) & (prices < listed))[rows]):
            return True
    return False


def _side_of_discount(
    plan: Plan, known: Known, column: str, per_order: bool
) -> Literal["before", "after", None]:
    """Tell whether the plan's revenue is before or after a discount, if anything shows it."""
    stated, has_unit_price = stated_in(plan), plan.meaning.price_is == "unit"
    vote = None if per_order else vote_on_discount(known.facts, known.worth(plan), column)
    if vote == "after" or (has_unit_price and _is_off_a_list_price(plan, known, column)):
        return "after"
    if per_order and stated not in plan.meaning.per_order:
        return "before"
    if name_says(stated, "after_discount", "received"):
        return None if vote == "before" else "after"
    if name_says(stated, "before_discount"):
        return "before"
    if stated == plan.price and not is_a_total(stated):
        return vote or (None if name_says(stated, "on_sale") else "before")
    if name_says(stated, "takings") and not has_unit_price and vote is None:
        return "after"
    return None if name_says(stated, "takings", "whole") else vote


def without_extras(plan: Plan, known: Known, found: Mapping[str, Identity], said: set[str]) -> Plan:
    """Take tax and shipping off a total that includes them, where no other total shows that."""
    facts, stated = known.facts, stated_in(plan)
    if stated != plan.price or not is_a_total(stated):
        return plan
    shown = {term.column for one in found.values() for term in one.terms if term.nature != "fee"}
    done = {*said, *shown, *plan.names(*DEDUCTIONS)}
    columns = [name for name in facts.named("tax", "shipping", "tip") if name not in done]
    # A product's amount that is the same whatever its shipping has none in it.
    columns = [
        name
        for name in columns
        if facts.natures[name] != "shipping" or not is_the_same_beside(facts, stated, name)
    ]
    if not columns or name_says(stated, "without_tax") or plan.meaning.price_is == "unit":
        return plan
    without = plan
    for column in columns:
        nature = facts.natures[column]
        if nature and not _is_named_as_a_rate(known, column):
            belongs = stated in plan.meaning.per_order and facts.standing(column)[0] != "varied"
            without = less(without, Term(column, nature, per_order=belongs))
    taxes = [name for name in facts.named("tax") if name in without.names("tax")]
    if taxes:
        tax = facts.by_order(np.abs(known.worth(plan) - known.worth(_only(without, plan, "tax"))))
        is_on_top, is_inside = (
            _is_a_round_rate(tax, facts.by_order(np.abs(known.worth(one))))
            for one in (plan, without)
        )
        if is_on_top != is_inside:
            return without if is_inside else plan
    may_include = name_says(stated, "whole", "received", "with_tax")
    may_include &= not (name_says(stated, "gross") and name_says(stated, "takings"))
    if without is plan or not (may_include or (taxes and not name_says(stated, "takings"))):
        return plan
    if name_says(stated, "with_tax") and without.names(*DEDUCTIONS) == (
        *plan.names(*DEDUCTIONS),
        *taxes,
    ):
        return without
    raise Unproved("extras", columns[0], without, plan)


def _only(fuller: Plan, plan: Plan, role: Role) -> Plan:
    return plan.plus(*fuller.of(role)).where(per_order=fuller.meaning.per_order)


def _is_a_round_rate(taxes: Floats, bases: Floats) -> bool:
    """Tell whether taxes are a few rates of their bases, each a multiple of an eighth percent."""
    rows = (taxes > 0) & (bases > 0)
    rates = np.rint(taxes[rows] / bases[rows] * 800) / 800
    fits = are_near(taxes[rows], bases[rows] * rates, 2)
    return len(np.unique(bases[rows])) >= FEWEST_AGAINST_A_NAME and mostly(fits)


def with_refunds(plan: Plan, known: Known, found: Mapping[str, Identity], done: set[str]) -> Plan:
    """Take off each column of refunds once, and only the part of it that was for goods."""
    facts = known.facts
    amounts = [name for name in facts.named("refund") if name not in done]
    units = [name for name in facts.named("returned") if name not in done]
    is_net = any(name in done for name in facts.named("refund", "returned"))
    if is_net or not (amounts or units):
        return plan
    # Of units and amounts that came back, the amounts say what was paid back.
    column, *others = amounts or units
    sizes, worth = facts.size_of(column), known.worth(plan)
    if not (sizes[~(worth < 0)] > 0).any():
        return plan  # it only restates negative rows
    belongs = bool(amounts) and belongs_to_the_order(known, column, plan)
    refunded = with_role(plan, "refund" if amounts else "returned", column, bool(belongs))
    differs = any((facts.size_of(other) != sizes).any() for other in others)
    may_be_units = _is_named_as_a_rate(known, column) or (sizes <= facts.units).all()
    if differs or name_says(stated_in(plan), "net_sales") or (amounts and may_be_units):
        if may_be_units and not (sizes % 1).any() and not differs and amounts:
            return with_role(plan, "returned", column)
        raise Unproved("refund", column, refunded, plan)
    if not amounts:
        return refunded
    totals = [
        one for one in found.values() if any(t.sign > 0 and t.nature in EXTRAS for t in one.terms)
    ]
    wholes = [(one.column, one.per_order) for one in totals]
    if plan.of(*EXTRAS):
        wholes.append((stated_in(plan), stated_in(plan) in plan.meaning.per_order))
    return _with_refund_of(plan, known, column, belongs, wholes)


def require_credits_to_count(plan: Plan, known: Known, found: Mapping[str, Identity]) -> None:
    """Require a row with no price and a negative total, such as a refund's, to be in revenue."""
    facts = known.facts
    is_unused = np.isnan(facts.numbers[plan.price]) & (known.worth(plan) == 0)
    credits = [name for name in facts.named("total") if (facts.numbers[name][is_unused] < 0).any()]
    if not credits:
        return
    column = min(credits, key=lambda name: (name_says(name, "net"), name))  # net may be a payout
    whole = taking(plan, column)
    for term in found[column].terms if column in found else ():
        if term.sign > 0 and term.nature in EXTRAS and term.form == "amount":
            whole = less(whole, term)
    raise Unproved("refund", column, plan, whole)


class _Refunding(NamedTuple):
    """One way to read a column of refunds, and how many refunds it shows to be whole."""

    plan: Plan
    whole_refunds: int
    is_possible: bool


def _with_refund_of(
    plan: Plan, known: Known, column: str, belongs: bool | None, wholes: list[tuple[str, bool]]
) -> Plan:
    """Find what refunds are parts of, by those that give back all of a line, an order or a unit."""
    facts, goods = known.facts, np.abs(np.nan_to_num(known.worth(plan)))
    sizes, ways = facts.size_of(column), []
    levels = [False, True] if belongs is None or facts.standing(column)[0] == "once" else [belongs]
    for per_order in levels:
        refunded = with_role(plan, "refund", column, per_order)
        for whole, is_the_orders in [(None, per_order), *wholes]:
            amounts = goods if whole is None else facts.size_of(whole)
            if per_order:
                once = whole is not None and is_the_orders
                amounts = facts.once_for_each_order(amounts) if once else facts.by_order(amounts)
            elif is_the_orders and facts.standing(column)[0] is not None:
                continue
            refunds = facts.once_for_each_order(sizes) if per_order else sizes
            units = np.ones(len(refunds)) if per_order else facts.units
            rows = (refunds > 0) & (amounts > 0)
            refunds, each = refunds[rows], (amounts / units)[rows]
            own = (
                refunded
                if whole is None
                else with_role(refunded, "refund_of", whole, is_the_orders)
            )
            fits = are_near(refunds, each * np.rint(refunds / each), 2 + units[rows])
            ways.append(
                _Refunding(own, int(fits.sum()), bool((refunds < amounts[rows] + 0.05).all()))
            )
    possible = [way for way in ways if way.is_possible] or ways
    most = max(way.whole_refunds for way in possible)
    best = [way for way in possible if way.whole_refunds == most]
    sums = [np.nansum(known.worth(way.plan) * facts.weights) for way in best]
    has_unseen_extras = not wholes and facts.named("tax", "shipping") and not most
    if np.ptp(sums) > 0.01 or has_unseen_extras or not best[0].is_possible:
        raise Unproved("refund", column, *(way.plan for way in best))
    return best[0].plan
