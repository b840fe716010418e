"""The roles that a column can have. A role is one entry in `ROLES`.

The reader, `--role`, layout files, `inspect` and the statement of revenue all follow this table.
"""

from typing import Literal, NamedTuple, TypeAlias

from pricebands.core.wording import phrase

Role: TypeAlias = str
# An id is text with too many different values to keep, so only its fingerprint is kept.
# A name is kept in the same way, but its case and width make no difference.
# A title is kept as it is written, to be shown.
# A number is what a condition compares: an amount, a count or a percentage.
CellType: TypeAlias = Literal["amount", "count", "number", "date", "text", "id", "name", "title"]
# A figure is an amount for the line or for each unit, a rate, or a number of units.
Form: TypeAlias = Literal["amount", "each", "fraction", "percent", "units"]


class Use(NamedTuple):
    """What is done with a column in some role."""

    cell_type: CellType
    title: str = ""  # as `inspect` shows it; a role with none is the reader's own affair
    meaning: str = ""  # a role that has one can be given in a layout file or with --role
    is_repeatable: bool = False
    family: Literal["money", "status", None] = None
    # A column that is taken off revenue makes this step of the statement, and has this form.
    step: str | None = None
    form: Form = "amount"


def _money(title: str, meaning: str) -> Use:
    return Use("count", title, meaning, family="money")


def _taken_off(step: str, form: Form, title: str, meaning: str) -> Use:
    return Use("count", title, meaning, True, "money", step, form)


def _status(title: str, meaning: str) -> Use:
    return Use("text", title, meaning, True, "status")


# Deductions are made, and statuses are asked, in this order.
ROLES: dict[Role, Use] = {
    "price": Use("amount", phrase("price"), "The price, which the bands are made of."),
    "qty": Use("count", phrase("quantity"), "The units sold. Returns are negative."),
    "weight": Use("count", phrase("weight"), "Each row counts so many times towards the bands."),
    "divide_by": Use(
        "count", phrase("divides the price"), "The price is divided by this for the bands."
    ),
    "sum_per": Use(
        "id", phrase("order to add up"), "The bands are of the sums for each of these ids."
    ),
    "by": Use("text"),
    "currency": Use("text"),
    "sum_currency": Use("text"),
    "revenue": _money(phrase("revenue"), "What was paid for the line or the order."),
    "revenue_each": _money(phrase("price paid"), "What was paid for one unit."),
    "discount_fraction": _taken_off(
        "discount", "fraction", phrase("discount"), "A discount to take off, such as 0.25 or 25%."
    ),
    "discount_percent": _taken_off(
        "discount", "percent", phrase("discount"), "A discount to take off, in which 25 means 25%."
    ),
    "discount_each": _taken_off(
        "discount", "each", phrase("discount"), "An amount to take off each unit."
    ),
    "discount": _taken_off(
        "discount", "amount", phrase("discount"), "An amount to take off the line."
    ),
    "less": _taken_off("less", "amount", phrase("taken off"), "Amounts or rates to take off."),
    "tax": _taken_off(
        "tax", "amount", phrase("tax"), "Tax that is inside the total, and comes off."
    ),
    "shipping": _taken_off(
        "shipping",
        "amount",
        phrase("shipping"),
        "Shipping that is inside the total, and comes off.",
    ),
    "tip": _taken_off(
        "tip", "amount", phrase("tip"), "A tip that is inside the total, and comes off."
    ),
    "fee": _taken_off(
        "fee", "amount", phrase("fee"), "A fee that is inside the total, and comes off."
    ),
    "returned": _taken_off(
        "refund", "units", phrase("units returned"), "The units that came back."
    ),
    "refund": _taken_off("refund", "amount", phrase("refund"), "An amount that was paid back."),
    "after_refund": _taken_off(
        "refund",
        "amount",
        phrase("left after a refund"),
        "What is left of refund_of after a refund. It is 0 or blank where there was no refund.",
    ),
    "refund_of": _money(
        phrase("total that refunds are part of"),
        "Refunds are parts of this total with tax or shipping, so they come off in proportion.",
    ),
    "due": _money(
        phrase("amount due"), "A row that has a value here, but no revenue, was never paid."
    ),
    "outside": Use(
        "text", phrase("needs no taking off"), "Money that is not to be taken off.", True
    ),
    # A column of money has this role until the rows have shown what it is.
    "term": Use("count", family="money"),
    "line_type": _status(phrase("type of charge"), "Lines of shipping, tax or fees are no sales."),
    "tip_line": _status(
        phrase("name of a tip"),
        "A line called Tip here is no sale, and is not in the order's sums.",
    ),
    "entry_type": _status(
        phrase("type of transaction"), "Transfers, payouts and holds are no sales."
    ),
    "row_type": _status(
        phrase("type of row"), "A row called a refund or a return counts as negative."
    ),
    "no_sale_flag": _status(
        phrase("mark of no sale"), "A row with a yes or an id here is no sale."
    ),
    "cancelled_flag": _status(
        phrase("cancellation"), "A row with a yes or a date here was cancelled."
    ),
    "paid_flag": _status(phrase("mark of payment"), "A row with a no here was never paid."),
    "status": _status(phrase("status"), "Cancelled, unpaid and refunded rows are left out."),
    "delivery_status": _status(
        phrase("status of delivery"), "Cancelled and returned rows are left out."
    ),
    "refund_status": _status(
        phrase("status of refund"), "A row whose refund was made is left out."
    ),
    "refunded_flag": _status(phrase("mark of a refund"), "A row with a yes here was refunded."),
    "offer_status": _status(
        phrase("status of offer"), "Drafts and archived products are left out."
    ),
    # Only the values that a layout lists count against a row.
    "listed_status": Use("text", phrase("status"), is_repeatable=True, family="status"),
    "order": Use("id", phrase("order"), "This tells orders apart."),
    "parent": Use("id", meaning="The lines of one product share this key."),
    "product": Use("name", phrase("product"), "This tells products apart."),
    "title": Use("title", phrase("product's name"), "A product is shown by this name."),
    "listing": Use("id"),  # a listing's title shows which rows are its variants
    "date": Use("date", phrase("date"), "The day of the sale."),
    "across": Use("text", phrase("splits the report"), "The report is split by this.", True),
    "sum": Use("count", phrase("added up"), "This is added up as well.", True),
    "mean": Use("count", phrase("averaged"), "This is averaged as well.", True),
    "count": Use("name", phrase("counted"), "Its different values are counted.", True),
}

MONEY = tuple(role for role, use in ROLES.items() if use.family == "money")
STATUSES = tuple(role for role, use in ROLES.items() if use.family == "status")
DEDUCTIONS = tuple(role for role, use in ROLES.items() if use.step)
REFUNDS = tuple(role for role, use in ROLES.items() if use.step == "refund")
TAKINGS = ("revenue", "revenue_each")
# These have an option of their own name. --role gives the others.
OWN_OPTIONS = (
    "qty", "revenue", "less", "product", "order", "date", "across", "sum", "mean", "count",
)  # fmt: skip
# These have their different values counted.
COUNTED = ("product", "order", "count")
# These split or count the rows, which an engine can do once the bands are known.
SPLITTING = ("date", "across", "title", *COUNTED)
