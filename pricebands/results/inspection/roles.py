"""Each column's role, and the reason for it, are put in plain words."""

from pricebands.core.plan import Plan, Planned
from pricebands.core.roles import DEDUCTIONS, ROLES, STATUSES, TAKINGS, Role

_BY_EVIDENCE: dict[Role, str] = {
    "qty": "The price times it makes a total.",
    "outside": "Revenue is already net of it, or it says the same as another column.",
    "divide_by": "The price is for the whole line.",
    "weight": "The price is for one unit.",
    **dict.fromkeys(TAKINGS, "It says what was paid for the goods."),
    **dict.fromkeys(DEDUCTIONS, "It has not been taken off yet."),
}
_NAMED_LIKE = {
    "sold": "a count of units sold",
    "qty": "a quantity",
    "profit": "a profit",
    "sale_date": "a date of sale",
    "saved_at": "a time of saving",
    "listing_id": "a listing's id",
    "order": "an order number",
    "title": "a product's name",
    "price": "a price",
    "date": "a date",
    "period": "a period",
    "product": "a product",
    "sku": "an SKU",
    "brand": "a brand",
    "category": "a category",
    "currency": "a currency",
}


def described(plan: Plan, column: str) -> tuple[list[str], list[str]]:
    """This gives a column's roles, and a sentence for each different reason."""
    planned = [one for one in plan.of(*ROLES) if one.name == column and ROLES[one.role].title]
    if any(one.role == "product" for one in planned):
        planned = [one for one in planned if one.role != "title"]
    roles, reasons = [ROLES[one.role].title for one in planned], [_reason(one) for one in planned]
    if column in plan.meaning.per_order:
        reasons.append("It belongs to the whole order, and counts once.")
    if column == plan.meaning.snapshot_column:
        roles.append("date of snapshot")
        reasons.append("The same products stand on several of its dates.")
    return roles, list(dict.fromkeys(reasons))


def _reason(planned: Planned) -> str:
    match planned.reason:
        case "option" | "band_file":
            return "An option names it."
        case "obvious":
            return "It is called price, or is the only column."
        case "layout":
            return "This kind of export has it there."
        case "layout_file":
            return "The layout names it."
        case "evidence":
            return _BY_EVIDENCE.get(planned.role, "Its cells show it.")
    if planned.role == "price":
        return "Its name and its cells fit a price best."
    if planned.role in STATUSES:
        return "Its name and its values are those of a status."
    like = planned.named_like or planned.role
    looks = "It looks like" if like == "sold" else "It is named like"
    return f"{looks} {_NAMED_LIKE.get(like, f'a {like}')}."
