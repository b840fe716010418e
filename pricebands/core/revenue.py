"""A plan's revenue as a formula, as options, and as the statement that leads up to it."""

import shlex
from collections.abc import Sequence
from typing import NamedTuple

from pricebands.core.errors import flag
from pricebands.core.model import Json
from pricebands.core.plan import DoubtCode, Plan, Possible
from pricebands.core.roles import DEDUCTIONS, MONEY, OWN_OPTIONS, Role
from pricebands.core.wording import amount, phrase, quoted, say

_LONGEST_NAME = 80
_DOUBTS: dict[DoubtCode, str] = {
    "unit_or_total": phrase("Nothing shows whether {price} is for one unit or for the whole line."),
    "quantity": phrase("Nothing shows whether {column} is the quantity."),
    "total": phrase("{column} does not follow from {price} and the other columns."),
    "per_order": phrase("Nothing shows whether {column} is for each line or for the whole order."),
    "discount": phrase("Nothing shows whether {column} is still to be taken off, or how."),
    "extras": phrase("Nothing shows whether {price} includes {column}."),
    "refund": phrase("Nothing shows how much of {column} is still to be taken off."),
    "unreadable": phrase("Too many cells of {column} could not be read."),
    "counter": phrase(
        "{column} falls between dates, so it is neither a running count nor surely sales."
    ),
    "part_paid": phrase(
        "{column} is only a part of some bills, and nothing shows whether the rest will be paid."
    ),
    "negative": phrase("{price} is mostly negative, and nothing shows whether those are returns."),
    "payout": phrase("Nothing shows whether {price} is only what was left of {column} after fees."),
    "not_in_layout": phrase(
        "{column} has amounts, and the layout gives it no role. Give it one there, or "
        "list it as outside."
    ),
    "told": phrase("It is not known what {price} is for."),
}


class Step(NamedTuple):
    """One line of the statement. The steps add up to the revenue, so deductions are negative."""

    step: str
    column: str
    amount: float


class ByStatus(NamedTuple):
    """The rows that have one status, and what they come to."""

    column: str
    value: str
    rows: int
    amount: float


class Statement(NamedTuple):
    """The way from the gross figure to the revenue, and the statuses kept and left out."""

    steps: Sequence[Step] = ()
    kept: Sequence[ByStatus] = ()
    left_out: Sequence[ByStatus] = ()


def revenue_to_dict(plan: Plan, statement: Statement) -> Json:
    """Give the keys about revenue that the JSON of `report` and of `inspect` share."""
    meaning, steps = plan.meaning, [step._asdict() for step in statement.steps]
    readings = meaning.doubt.readings if meaning.doubt else ()
    return {
        "layout": meaning.layout,
        "revenue": {"basis": meaning.basis, "steps": steps} if meaning.basis and steps else None,
        "readings": [
            {"formula": formula_of(one.plan), "amount": one.amount, "options": _typed(one.plan)}
            for one in readings
        ],
        "kept": [line._asdict() for line in statement.kept],
        "left_out": [line._asdict() for line in statement.left_out],
    }


def formula_of(plan: Plan) -> str:
    """Write revenue in the names of the columns, as in `"Price" × "Qty" − "Discount"`."""

    def term(name: str) -> str:
        text = quoted(name, _LONGEST_NAME)
        return say("each order's {column}", column=text) if name in plan.meaning.per_order else text

    each, whole, qty = plan.name("revenue_each"), plan.name("revenue"), plan.name("qty")
    formula = term(whole or each or plan.price)
    if qty and not whole and (each or plan.meaning.price_is == "unit"):
        formula += f" × {term(qty)}"
    for one in plan.of(*DEDUCTIONS):
        if one.role in ("discount_fraction", "discount_percent"):
            formula += f" × ({'100%' if one.role == 'discount_percent' else 1} − {term(one.name)})"
        elif one.role == "discount_each" and qty:
            formula += f" − {term(one.name)} × {term(qty)}"
        elif one.role == "returned":
            formula += " − " + say("the value of {column}", column=term(one.name))
        elif one.role == "refund" and plan.of("refund_of"):
            formula += " − " + say("the goods' part of {column}", column=term(one.name))
        elif one.role == "after_refund":
            formula += " − " + say("the refunds that {column} shows", column=term(one.name))
        else:
            formula += f" − {term(one.name)}"
    return formula


def revenue_options(plan: Plan) -> list[tuple[str, str]]:
    """List the options that ask for this plan's revenue, each as a keyword and its value."""
    options = [("qty", name) for name in plan.names("qty")]
    if plan.meaning.doubt:
        options.append(("price_is", "unknown"))
    elif plan.meaning.price_is:
        options.append(("price_is", plan.meaning.price_is))
    options += (as_option(one.role, one.name) for one in plan.of(*MONEY, "outside"))
    return options + [("per_order", name) for name in sorted(plan.meaning.per_order)]


def as_option(role: Role, column: str) -> tuple[str, str]:
    """Give the keyword and the value that give a column a role."""
    return (role, column) if role in (*OWN_OPTIONS, "status") else ("role", f"{role}={column}")


def _typed(plan: Plan) -> str:
    pairs = revenue_options(plan) or [("revenue", plan.price)]
    pairs += [("order", plan.moment.name)] if plan.moment else []
    return " ".join(f"--{key.replace('_', '-')} {shlex.quote(value)}" for key, value in pairs)


def why_no_revenue(plan: Plan) -> list[str]:
    """Say why revenue is withheld, and which readings are possible. Otherwise say nothing."""
    doubt = plan.meaning.doubt
    if doubt is None:
        return []
    price, column = (quoted(name, _LONGEST_NAME) for name in (plan.price, doubt.column))
    cause = say(_DOUBTS[doubt.code], price=price, column=column)
    opening = say("No revenue is given. {cause}", cause=cause)
    if doubt.readings or doubt.code == "not_in_layout":
        return [opening, *map(_offered, doubt.readings)]
    advice = say(
        "To get revenue, name the column of quantities with {qty}, or the column of each line's "
        "total with {revenue}.",
        qty=flag("--qty"),
        revenue=flag("--revenue"),
    )
    return [opening, advice]


def _offered(reading: Possible) -> str:
    parts = {"formula": formula_of(reading.plan), "options": _typed(reading.plan)}
    if reading.amount is None:
        return say("If revenue is {formula}, add `{options}`.", **parts)
    total = amount(reading.amount, 2)
    return say(
        "If revenue is {formula}, it comes to {total}. For that, add `{options}`.",
        total=total,
        **parts,
    )
