"""Work out from the rows what revenue is, or withhold it.

Arithmetic finds the relations between the columns, and their names label the terms. Each step is a
function from a plan and the facts to a fuller plan, and raises `Unproved` where it would have to
guess.
"""

import numpy as np

from pricebands.core.model import Floats
from pricebands.core.plan import Doubt, Evidence, Plan, Planned, Possible, PriceIs
from pricebands.core.roles import DEDUCTIONS, TAKINGS
from pricebands.reading.cells.names import NAMES, UNIT_PRICE, is_a_total
from pricebands.reading.meaning.arithmetic import (
    EXTRAS,
    FEWEST_ROWS,
    MANY_ROWS,
    Facts,
    Identity,
    explain,
    mostly,
    vote_on_price,
)
from pricebands.reading.meaning.deductions import (
    require_credits_to_count,
    with_discounts,
    with_refunds,
    without_extras,
)
from pricebands.reading.meaning.known import (
    FEWEST_AGAINST_A_NAME,
    Known,
    Unproved,
    belongs_to_the_order,
    name_says,
    stated_in,
    taking,
    with_role,
)
from pricebands.reading.meaning.takings import (
    down_to_takings,
    require_totals_to_follow,
    with_due,
    with_taught_terms,
)


def with_revenue(plan: Plan, known: Known) -> Plan:
    """Complete the plan of some sales with the way to their revenue, or with a doubt."""
    told = plan.of(*DEDUCTIONS)
    try:
        if plan.meaning.basis == "option":
            return _beside_told_revenue(plan, known)
        return _proved(plan.without(told), known, told)
    except Unproved as open_question:
        readings = (_as_a_reading(one.plus(*told), known) for one in open_question.plans)
        doubt = Doubt(open_question.code, open_question.column, tuple(map(Possible, readings)))
        # What the price is for may have been shown, and the bands still go by that.
        shown = {one.meaning.evidence for one in open_question.plans}
        evidence = shown.pop() if len(shown) == 1 else None
        return plan.without(told).where(doubt=doubt, evidence=evidence, per_order=frozenset())


def _as_a_reading(plan: Plan, known: Known) -> Plan:
    """Make a plan complete in itself, so that its options leave nothing to doubt."""
    if not plan.of(*TAKINGS) and plan.meaning.price_is != "unit":
        plan = with_role(plan, "revenue", plan.price)
    if not plan.of(*TAKINGS):
        used = plan.names("qty", *DEDUCTIONS, "refund_of", "due")
        for name in *known.amounts, *known.facts.named("discount", "refund", "returned"):
            plan = plan if name in used else with_role(plan, "outside", name)
    return plan.without(plan.of("term")).where(basis="option")


def _beside_told_revenue(plan: Plan, known: Known) -> Plan:
    """Work out what was not told: whether revenue is the order's, and what the price is for."""
    stated = stated_in(plan)
    is_stated = plan.of("revenue") or plan.meaning.price_is_takings
    if is_stated and not plan.of("divide_by") and belongs_to_the_order(known, stated, plan):
        plan = with_role(plan, "revenue", stated, per_order=True)
        if stated == plan.price:
            return plan.where(evidence=None, price_is_takings=False)
    return plan if plan.meaning.evidence else plan.where(evidence=_what_price_is(plan, known))


def _proved(plan: Plan, known: Known, told: list[Planned]) -> Plan:
    plan, known = _with_quantity(plan, known)
    plan = _with_price(plan, known)
    said = {one.name for one in (*told, *plan.of("outside"))}
    start = plan
    plan, found, inside = down_to_takings(plan, known)
    require_totals_to_follow(plan, known, found)
    plan = with_taught_terms(plan, known, found.values(), inside | said)
    inside |= {term.column for one in found.values() for term in one.terms if term.sign > 0}
    inside -= set(known.facts.named(*EXTRAS))
    plan = with_discounts(plan, known, found, inside | said)
    plan = without_extras(plan, known, found, said)
    plan = with_refunds(plan, known, found, inside | said)
    require_credits_to_count(plan, known, found)
    plan = with_due(plan, known, found)
    for one in told:
        if one.name not in inside:
            plan = plan.plus(one)
            if belongs_to_the_order(known, one.name, plan):
                plan = plan.where(per_order=plan.meaning.per_order | {one.name})
    _require_sales_to_be_positive(plan, known)
    evidence = start.meaning.evidence
    if told or (evidence and evidence.shown_by == "option" and not found):
        return plan.where(basis="option")
    by_arithmetic = found or (evidence and evidence.shown_by in ("arithmetic", "vote"))
    return plan.where(basis="arithmetic" if by_arithmetic else "name")


def _require_sales_to_be_positive(plan: Plan, known: Known) -> None:
    """Doubt a price that is more often negative than not. A ledger writes its sales that way."""
    prices = known.facts.numbers[plan.price]
    if not plan.of("qty") and (prices < 0).sum() > (prices > 0).sum() and np.nansum(prices) < 0:
        raise Unproved("negative", plan.price, plan)


def _with_quantity(plan: Plan, known: Known) -> tuple[Plan, Known]:
    """Choose the quantity by which the price makes a total, over one that is only named so."""
    named, facts = plan.one("qty"), known.facts
    if named and not named.is_guess:
        return plan, known
    prices, said = facts.size_of(plan.price), plan.names("outside")
    totals = facts.named("total", "price") or ([] if named else facts.named(None))

    def proofs(qty: str) -> int:
        own = known.with_units(qty).facts
        others = (name for name in totals if name != qty)
        found = (_identities(own, prices, name).values() for name in others)
        return max((one.telling for some in found for one in some if _tells(one)), default=0)

    rivals = facts.named(None)
    if named is None and not is_a_total(plan.price):  # an `Amount` may be one of units
        rivals += (
            name for name in facts.named("total") if known.may_count(name) and name not in said
        )
    if not rivals:
        return plan, known
    best, so_far = max(rivals, key=proofs), proofs(named.name) if named else 0
    if proofs(best) >= max(FEWEST_ROWS, so_far + 1):
        plan = with_role(plan.without(plan.of("qty")), "qty", best)
        return plan, known.with_units(best)
    if so_far or is_a_total(plan.price):
        return plan, known
    measures = [name for name in rivals if name_says(name, "measure")]
    if measures and name_says(plan.price, "measure") and not facts.named("total"):
        each = plan.where(evidence=Evidence("unit", "option"))
        weighed = with_role(each.without(plan.of("qty")), "qty", measures[0])
        raise Unproved("quantity", measures[0], weighed, each)
    if named is None:
        has_total = bool(set(facts.named("total")) - set(rivals))
        for rival in rivals if not has_total else ():
            if known.may_count(rival) and not mostly(facts.size_of(rival) >= prices):
                each = with_role(plan, "qty", rival).where(evidence=Evidence("unit", "option"))
                raise Unproved("quantity", rival, each, plan)
        return plan, known
    for rival in rivals:
        differs = (facts.size_of(rival) != facts.size_of(named.name)).any()
        if differs and _name_of_quantity(rival) == _name_of_quantity(named.name):
            each = plan.where(evidence=Evidence("unit", "option"))
            raise Unproved(
                "quantity", named.name, each, with_role(each.without([named]), "qty", rival)
            )
    return plan, known


def _name_of_quantity(name: str) -> tuple[int | None, bool]:
    return NAMES["qty"].rank(name), name_says(name, "pack_units")


def _identities(facts: Facts, prices: Floats, column: str) -> dict[PriceIs, Identity]:
    """Explain a column as price × quantity, and as the price of one unit of the line's total."""
    skips = name_says(column, "received")
    per_order = facts.standing(column)[0] in ("repeated", "once")
    found: dict[PriceIs, Identity | None] = {
        "unit": explain(facts, prices * facts.units, column, False, per_order, skips),
        "line_total": explain(facts, prices, column, True, False, skips),
    }
    return {price_is: one for price_is, one in found.items() if one}


def _tells(identity: Identity) -> bool:
    return identity.telling_share >= MANY_ROWS


def _with_price(plan: Plan, known: Known) -> Plan:
    """Settle whether the price is for one unit, for the line or for the whole order."""
    price, evidence = plan.price, plan.meaning.evidence
    may_be_shared = is_a_total(price) and evidence is None
    if price in plan.meaning.per_order or (may_be_shared and not plan.of("divide_by", "weight")):
        belongs = price in plan.meaning.per_order or belongs_to_the_order(known, price, plan)
        shared = with_role(plan, "revenue", price, per_order=True)
        if belongs is None:
            raise Unproved("per_order", price, plan, shared)
        if belongs:
            return shared
    if not plan.of("qty") or evidence:
        return plan
    if evidence := _what_price_is(plan, known):
        return plan.where(evidence=evidence)
    stated = [
        name for name in known.facts.named("total") if name_says(name, "takings", "of_a_line")
    ]
    readings = (plan.where(evidence=Evidence(one, "option")) for one in ("unit", "line_total"))
    raise Unproved("unit_or_total", price, *readings, *(taking(plan, one) for one in stated))


def _what_price_is(plan: Plan, known: Known) -> Evidence | None:
    """Ask the arithmetic, the products, an option and the name, in that order."""
    qty, facts = plan.one("qty"), known.facts
    if qty is None:
        return None
    prices = facts.numbers[plan.price]
    by_name: PriceIs | None = "unit" if NAMES["price"].rank(plan.price) == UNIT_PRICE else None
    by_name = "line_total" if is_a_total(plan.price) else by_name
    proofs: dict[PriceIs, str] = {}
    for column in known.amounts if (facts.units != 1).any() else ():
        for price_is, one in _identities(facts, prices, column).items():
            fewest = FEWEST_ROWS if by_name in (None, price_is) else FEWEST_AGAINST_A_NAME
            if one.telling >= fewest and _tells(one):
                proofs.setdefault(price_is, column)
    if len(proofs) == 1:
        price_is, column = proofs.popitem()
        return Evidence(price_is, "arithmetic", column)
    vote = vote_on_price(facts, np.where(facts.numbers[qty.name] > 0, prices, 0))
    if vote and by_name in (None, vote.price_is):
        return Evidence(vote.price_is, "vote", plan.name("product"))
    if qty.reason == "option":
        return Evidence("unit", "option")
    if by_name:  # where the products surely speak against the name, neither can be trusted
        return None if vote and vote.is_sure else Evidence(by_name, "name")
    return Evidence("unit", "single") if (facts.units == 1).all() else None
