"""One sentence says how a file was understood: what its rows are, and what revenue is."""

from pricebands.core.plan import Kind, Plan
from pricebands.core.revenue import formula_of
from pricebands.core.roles import MONEY, Role
from pricebands.core.wording import quoted

_KINDS: dict[Kind, str] = {
    "sales": "sales",
    "listings": "listings",
    "catalogue": "a catalogue of what is on offer",
}


def understanding(plan: Plan, subject: str = "The rows") -> str:
    """This gives the sentence. `subject` is plural, as in `The rows of ours.csv`."""
    clauses = [
        f"{subject} are read as {_KINDS[plan.meaning.kind]}, {_sign(plan)}",
        _how_revenue_follows(plan),
        _tax(plan),
        _snapshots(plan),
        _variants(plan),
    ]
    return "; ".join(filter(None, clauses)) + "."


def _name(plan: Plan, role: Role) -> str:
    return quoted(plan.name(role) or "", most=80)


def _sign(plan: Plan) -> str:
    """This says why the rows are of their kind. A sign may be in a column that is not used."""

    def named(what: str, role: Role) -> str:
        return f"{what} ({_name(plan, role)})" if plan.of(role) else what

    match plan.meaning.sign:
        case "option":
            return "as the options say"
        case "layout":
            return f"by the layout {plan.meaning.layout}"
        case "order":
            return f"because they have {named('an order number', 'order')}"
        case "sale_date":
            return f"because they have {named('a date of sale', 'date')}"
        case "dated":
            beside = "a quantity" if plan.of("qty") else "a total"
            return f"because they have {beside} and {named('a date', 'date')}"
        case "priced_units":
            return "because they have a quantity beside the price"
        case "count_sold":
            return f"because they have {named('a count of units sold', 'qty')}"
    if plan.meaning.has_unknown_units:
        return "because the column that counts purchases could not be read"
    return "because no column shows that anything was bought"


def _how_revenue_follows(plan: Plan) -> str:
    """This says what the price is for, how that is known, and what revenue is."""
    meaning, price, qty = plan.meaning, _name(plan, "price"), _name(plan, "qty")
    if not plan.has_revenue:
        return ""
    revenue_is = "revenue is estimated as" if meaning.kind == "listings" else "revenue is"
    if plan.of(*MONEY):
        return f"{revenue_is} {formula_of(plan)}"
    if meaning.price_is == "line_total":
        divided = f"{price} ÷ {_name(plan, 'divide_by')}" if plan.of("divide_by") else "line totals"
        banded = "" if plan.of("sum_per") else f" and the bands are of {divided}"
        return f"{price} is for the whole line{_proof(plan)}, so it is the revenue{banded}"
    if not plan.of("qty"):
        return f"with no quantity, each row counts as one sale, and {revenue_is} {price} added up"
    if proof := _proof(plan):
        return f"{price} is for one unit{proof}, so {revenue_is} {price} × {qty}"
    return f"{revenue_is} {price} × {qty}"


def _proof(plan: Plan) -> str:
    """This gives the evidence in brackets. What an option or a known layout says needs none."""
    evidence = plan.meaning.evidence
    if evidence is None:
        return ""
    is_unit, column = evidence.price_is == "unit", quoted(evidence.column or "")
    match evidence.shown_by:
        case "arithmetic":
            return f" ({column} equals it {'times' if is_unit else 'divided by'} the quantity)"
        case "vote" if is_unit:
            return " (it stays the same when more of a product is bought)"
        case "vote":
            return " (it grows when more of a product is bought)"
        case "name":
            return " (going by its name)"
        case "single":
            return " (no row has more than one)"
    return ""


def _tax(plan: Plan) -> str:
    if not (plan.has_revenue and plan.meaning.tax_in_price):
        return ""
    return f"the tax in {quoted(plan.meaning.tax_in_price)} is part of the price, and stays in it"


def _variants(plan: Plan) -> str:
    if not plan.meaning.has_variants:
        return ""
    return (
        f"rows with the same {_name(plan, 'listing')} repeat one listing's {_name(plan, 'qty')}, "
        "so that count is shared equally among them"
    )


def _snapshots(plan: Plan) -> str:
    meaning = plan.meaning
    if not meaning.snapshots:
        return ""
    return (
        f"the rows were saved on {meaning.snapshots:,} dates "
        f"({quoted(meaning.snapshot_column or '')}), so only each product's latest row counts"
    )
