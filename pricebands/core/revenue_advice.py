"""The summary and the notices give the same advice on getting revenue."""

from pricebands.core.plan import Plan
from pricebands.core.wording import quoted


def how_to_get_revenue(plan: Plan) -> str | None:
    """This is advice for sales whose revenue could not be worked out, and otherwise None."""
    if plan.has_revenue or plan.meaning.kind == "catalogue":
        return None
    if not plan.of("qty"):
        return (
            "To get revenue, name the column of quantities with --qty, or the column of each "
            "line's total with --revenue."
        )
    price, qty = (quoted(name, most=80) for name in (plan.price, *plan.names("qty")))
    unit, total = f"--qty {qty}", f"--divide-by {qty}"
    if plan.of("sum_per"):
        unit, total = f"--weight {qty}", f"--revenue {price}"
    return f"To get revenue, add {unit} if {price} is for one unit, or {total} if it is a total."
