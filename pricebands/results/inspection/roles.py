"""Each column's role, and the reason for it, are put in plain words."""

from pricebands.core.plan import Plan, Planned, Role

_ROLES: dict[Role, str] = {
    "price": "price",
    "weight": "weight",
    "divide_by": "divides the price",
    "sum_per": "order to add up",
    "qty": "quantity",
    "revenue": "revenue",
    "sum": "added up",
    "mean": "averaged",
    "status": "status",
    "date": "date",
    "across": "splits the report",
    "order": "order",
    "product": "product",
    "title": "product's name",
    "count": "counted",
}
_BY_EVIDENCE: dict[Role, str] = {
    "divide_by": "The price is for the whole line.",
    "weight": "The price is for one unit.",
    "revenue": "It is price × quantity, less discounts.",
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
    "cancelled_at": "a cancellation",
    "price_type": "a type of charge",
    "entry_type": "a type of transaction",
    "price": "a price",
    "date": "a date",
    "period": "a period",
    "product": "a product",
    "sku": "an SKU",
    "brand": "a brand",
    "category": "a category",
    "currency": "a currency",
    "status": "a status",
    "refunded": "a mark of a refund",
}


def described(plan: Plan, column: str) -> tuple[list[str], list[str]]:
    """This gives a column's roles, and a sentence for each different reason."""
    planned = [one for one in plan.of(*_ROLES) if one.name == column]
    if any(one.role == "product" for one in planned):
        planned = [one for one in planned if one.role != "title"]
    roles, reasons = [_ROLES[one.role] for one in planned], [_reason(one) for one in planned]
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
            return "Shopify's export has it there."
        case "evidence":
            return _BY_EVIDENCE.get(planned.role, "Its cells show it.")
    if planned.role == "price":
        return "Its name and its cells fit a price best."
    like = planned.named_like or planned.role
    looks = "It looks like" if like == "sold" else "It is named like"
    return f"{looks} {_NAMED_LIKE.get(like, f'a {like}')}."
