"""Which column states what the goods were sold for, and how every other total follows from it."""

from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from typing import Literal

import numpy as np

from pricebands.core.model import Floats
from pricebands.core.plan import Plan
from pricebands.core.roles import DEDUCTIONS, TAKINGS
from pricebands.reading.cells.names import is_a_total
from pricebands.reading.meaning.arithmetic import (
    EXTRAS,
    MANY_ROWS,
    MOSTLY,
    Identity,
    are_near,
    explain,
    mostly,
)
from pricebands.reading.meaning.known import (
    Known,
    Unproved,
    belongs_to_the_order,
    less,
    name_says,
    stated_in,
    taking,
    with_role,
)

# A total is borne out if it fits this share of the rows, and lies on one side on the others.
SOME_ROWS = 0.1
# A total that never fits must usually be this share of price × quantity or more.
LEAST_PAID = 0.5
Relation = Literal["equal", "lower", "higher", None]


def _explained(known: Known, plan: Plan, base: Floats, column: str) -> Identity | None:
    """Explain a column as a line's, as a unit's or as the order's, whichever fits best."""
    facts, belongs = known.facts, belongs_to_the_order(known, column, plan)
    ways = [(False, True)] if belongs else [(False, False), (True, False)]
    if facts.natures[column] in ("price", "list_price"):
        ways.reverse()
    if belongs is None:
        ways.append((False, True))
    skips = name_says(column, "received")
    found = filter(None, (explain(facts, base, column, *way, skips) for way in ways))
    return max(found, key=lambda one: one.fits, default=None)


def _relation(known: Known, one: Identity) -> Relation:
    """Tell whether a column follows from the others, or lies under or over what they give."""
    if one.fits >= MOSTLY:
        return "equal"
    if one.fits + one.higher >= MOSTLY:
        return "higher"
    if one.fits + one.lower < MOSTLY or (one.ratios == 0).mean() > MANY_ROWS:
        return None
    if _is_for_one_of_several(one):
        return None
    if one.fits >= SOME_ROWS:
        return "lower"
    # It never fits, so what is missing may as well be tax, a commission or a rate of exchange.
    unused = set(known.facts.named("tax", "fee")) - {term.column for term in one.terms}
    percents = np.rint(one.ratios * 100)
    are_round = mostly(np.abs(one.ratios * 100 - percents) < 0.1)
    is_named = name_says(one.column, "after_discount", "received")
    varies = len(np.unique(percents)) > 3 and not name_says(one.column, "net")
    is_likely = (is_named and are_round) or (varies and np.median(one.ratios) >= LEAST_PAID)
    return "lower" if is_likely and not unused else None


def _is_for_one_of_several(one: Identity) -> bool:
    """Tell whether a lower column is a half, a third and so on, as a unit's price is of a total."""
    times = 1 / one.ratios[(one.ratios > 0) & (one.ratios < MOSTLY)]
    return len(np.unique(np.rint(times))) > 2 and mostly(are_near(times, np.rint(times)))


def down_to_takings(plan: Plan, known: Known) -> tuple[Plan, dict[str, Identity], set[str]]:
    """Go from the price to the column that states the least for the goods, one total at a time.

    It also gives how each other total follows, and the terms that are inside the takings.
    """
    left = [name for name in known.amounts if name not in _parts_of(plan, known)]
    left = [name for name in left if name not in plan.names("outside", "qty")]
    found: dict[str, Identity] = {}
    inside: set[str] = set()
    while left:
        base = known.worth(plan)
        tried = filter(None, (_explained(known, plan, base, column) for column in left))
        related = [one for one in tried if _relation(known, one)]
        # How a line's total follows is best seen before an order's amount is shared out.
        found |= {one.column: one for one in related if one.per_order or one.column not in found}
        better = [one for one in related if _states_takings(plan, known, one)]
        if not better:
            break
        best = min(better, key=_preference)
        keeps_fee = name_says(plan.price, "net", "received") and not plan.of(
            *TAKINGS
        )  # the price is a payout
        before, plan = plan, taking(plan, best.column, best.is_each, best.per_order)
        for term in best.terms:
            if term.sign > 0 and not (term.nature == "fee" and keeps_fee):
                plan = less(plan, term)
        _require_extras_inside(before, plan, known)
        inside |= {term.column for term in best.terms if term.sign < 0}
        if _relation(known, best) == "lower":
            inside |= set(_discounts_behind(known, base, known.worth(plan)))
        left.remove(best.column)
    return plan, found, inside


def _require_extras_inside(billing: Plan, paying: Plan, known: Known) -> None:
    """Require tax and shipping to be inside a total, on the orders where it falls short too.

    They are not if they were waived, or if the tax is that of a bill which is only part paid.
    """
    if not paying.of(*EXTRAS):
        return
    facts, stated = known.facts, stated_in(paying)
    plans = billing, paying, paying.without(paying.of(*EXTRAS)), paying.without(paying.of("tax"))
    billed, goods, paid, with_tax = (facts.by_order(known.worth(one)) for one in plans)
    roundings = facts.by_order(2 + facts.units)
    has_extras, is_whole = (billed > 0) & (paid > goods), are_near(goods, billed, roundings)
    is_short = has_extras & (paid > 0) & (goods < billed) & ~is_whole
    if is_short.any() and are_near(paid, billed, roundings)[is_short].mean() >= MANY_ROWS:
        raise Unproved("total", stated, billing, paying)
    # A discount would have lowered the tax too.
    rates = np.round((with_tax - goods) / np.where(billed > 0, billed, np.nan), 3)
    is_tax_whole = np.isin(rates, rates[is_whole & (rates > 0)])
    if name_says(stated, "received") and mostly(is_tax_whole[is_short]):
        raise Unproved("part_paid", stated, billing)


def _parts_of(plan: Plan, known: Known) -> list[str]:
    """List the totals that split the price between them, such as cash and card."""
    facts = known.facts
    parts = [name for name in facts.named("total") if not mostly(facts.size_of(name) > 0)]
    if len(parts) < 2:
        return []
    together = np.sum([facts.size_of(name) for name in parts], axis=0)
    wholes = np.abs(known.worth(plan)), *map(facts.size_of, set(facts.named("total")) - {*parts})
    return parts if any(mostly(are_near(together, one, 4)) for one in wholes) else []


def _discounts_behind(known: Known, before: Floats, after: Floats) -> Iterator[str]:
    """List the discounts that stand on the rows where a total is lower, though not by as much."""
    is_lower = (np.abs(after) < np.abs(before)) & ~are_near(after, before, 2 + known.facts.units)
    for column in known.facts.named("discount"):
        if mostly(is_lower[(known.facts.size_of(column) > 0) & np.isfinite(after)]):
            yield column


def _preference(one: Identity) -> tuple[object, ...]:
    added = sum(term.sign > 0 for term in one.terms)
    return (
        one.per_order,
        added,
        one.is_each,
        not name_says(one.column, "after_discount"),
        one.column,
    )


def _is_named_as_takings(known: Known, column: str) -> bool:
    nature = known.facts.natures[column]
    is_paid = name_says(column, "after_discount", "net", "on_sale")
    return nature == "total" or (nature == "price" and is_paid)


def _states_takings(plan: Plan, known: Known, one: Identity) -> bool:
    """Tell whether a column says better than the plan does what the goods were sold for."""
    nature, relation = known.facts.natures[one.column], _relation(known, one)
    is_shelf_price = plan.meaning.price_is == "unit"
    for term in one.terms:
        if term.sign > 0 and (term.nature not in EXTRAS or term.form != "amount"):
            return False
        if term.sign < 0 and term.nature in EXTRAS and (is_shelf_price or term.nature == "fee"):
            return False
    is_named = _is_named_as_takings(known, one.column)
    if one.per_order and relation == "equal" and not one.lower and not plan.meaning.per_order:
        return False  # its terms say more, since they show which line each discount was on
    if any(term.sign < 0 for term in one.terms):
        return relation != "higher" and (is_named or nature == "price")
    if not is_named:
        return False
    if relation != "higher" and one.lower > one.higher:
        # What is named as a total, but is for one unit, may as well be a catalogue's price.
        return not one.is_each or name_says(one.column, "after_discount", "net", "on_sale")
    starts_from_a_price = not plan.of(*TAKINGS) and not is_a_total(plan.price)
    is_payout = name_says(plan.price, "net", "received") and any(
        term.nature == "fee" for term in one.terms
    )
    if one.per_order or one.is_each or nature != "total":
        return False
    if relation == "equal":
        return is_payout or (starts_from_a_price and plan.meaning.price_is != "line_total")
    unused = set(known.facts.named(*EXTRAS)) - {term.column for term in one.terms}
    are_multiples = not plan.of("qty") and mostly(are_near(one.ratios, np.rint(one.ratios)))
    is_borne_out = one.fits >= MANY_ROWS or are_multiples
    return (
        starts_from_a_price
        and is_borne_out
        and not unused
        and not name_says(one.column, "with_tax")
    )


def require_totals_to_follow(plan: Plan, known: Known, found: Mapping[str, Identity]) -> None:
    """Require every column named as sales to follow from the others, or lie outside revenue."""
    facts, stated = known.facts, stated_in(plan)
    done = {stated, *plan.names("outside", "qty", "refund_of"), *_parts_of(plan, known)}
    for column in known.amounts:
        one, nature = found.get(column), facts.natures[column]
        relation = _relation(known, one) if one else None
        is_named = _is_named_as_takings(known, column)
        may_be_units = known.may_count(column) and not plan.of("qty")
        if column in done or (relation is None and (may_be_units or not is_named)):
            continue
        if one and is_named and _may_be_before_fees(plan, one):
            discounts = (term for term in one.terms if term.sign > 0 and term.nature == "discount")
            raise Unproved("payout", column, reduce(less, discounts, taking(plan, column)), plan)
        if one and relation == "higher":
            is_net = name_says(stated, "after_discount", "without_tax", "received")
            is_net |= name_says(stated, "of_a_line") and not name_says(column, "of_a_line")
            is_more = (
                name_says(column, "before_discount", "with_tax", "of_an_order") or one.per_order
            )
            if not is_named or is_more or is_net or plan.of(*TAKINGS):
                continue
        elif one and (
            nature in ("list_price", "payout") or not _hides_a_discount(plan, known, one)
        ):
            continue
        per_order = bool(belongs_to_the_order(known, column, plan))
        own = taking(plan, column, nature == "price", per_order)
        raise Unproved("total", column, plan, own, *_with_column_added(plan, known, column))


def _may_be_before_fees(plan: Plan, one: Identity) -> bool:
    """Tell whether the plan's total may be a payout, and this column the sales that it came from.

    One column is the other and a fee, so only their names can show who paid that fee.
    """
    stated = stated_in(plan)
    is_bottom_line = name_says(stated, "summed") and not name_says(
        stated, "subtotal", "takings", "of_a_line"
    )
    return (
        any(term.sign > 0 and term.nature == "fee" for term in one.terms)
        and not one.per_order
        and stated == plan.price
        and plan.meaning.price_is != "unit"
        and is_bottom_line
        and not name_says(one.column, "summed", "received", "of_an_order")
    )


def _with_column_added(plan: Plan, known: Known, column: str) -> Iterator[Plan]:
    """Take each total that is the plan's revenue and this column together, as with add-ons."""
    facts = known.facts
    together = np.abs(known.worth(plan)) + facts.size_of(column)
    for name in facts.named("total"):
        fits = are_near(facts.size_of(name), together, 2 + facts.units)
        if name != column and mostly(fits[facts.size_of(column) > 0]):
            yield taking(plan, name)


def _hides_a_discount(plan: Plan, known: Known, one: Identity) -> bool:
    """Tell whether a column that could not be the takings is still lower than the plan on rows."""
    if one.lower <= max(one.higher, 1 - MOSTLY) or (plan.meaning.per_order and not one.per_order):
        return False
    again = _explained(known, plan, known.worth(plan), one.column)
    return again is not None and again.lower > max(again.higher, 1 - MOSTLY)


def with_taught_terms(plan: Plan, known: Known, found: Iterable[Identity], done: set[str]) -> Plan:
    """Take off what a payout, or a total with a rate of tax, shows to come off."""
    for one in found:
        is_price = known.facts.natures[one.column] in ("price", "list_price")
        for term in one.terms if one.fits >= MOSTLY and not is_price else ():
            if term.sign > 0 or term.column in done or term.column in plan.names(*DEDUCTIONS):
                continue
            if term.nature == "tax" and plan.meaning.price_is == "unit":
                plan = plan.where(tax_in_price=term.column)
            elif term.nature == "discount" or (
                term.nature in ("tax", "tip") and term.form == "amount"
            ):
                plan = less(plan, term)
    return plan


def with_due(plan: Plan, known: Known, found: Mapping[str, Identity]) -> Plan:
    """Where revenue is what was received, name the column that shows an order's value."""
    stated = stated_in(plan)
    if not name_says(stated, "received"):
        return plan
    if stated != plan.price:
        return with_role(plan, "due", plan.price)
    values = (name for name in known.facts.named("total") if name in found)
    return with_role(plan, "due", due) if (due := next(values, None)) else plan
