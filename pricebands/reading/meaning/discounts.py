"""A report says so where the file has discounts, tax or shipping that stay in its revenue."""

import numpy as np

from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.plan import Plan
from pricebands.core.wording import listed, quoted
from pricebands.reading.cells.names import says, words_of
from pricebands.reading.formats.source import Source
from pricebands.reading.meaning.evidence import first_numbers
from pricebands.reading.vocabulary import words

DISCOUNT_UNUSED = NoticeKind("discount_unused")
EXTRAS_INCLUDED = NoticeKind("extras_included")
_EXTRAS = "tax taxes vat shipping postage"
_NO_EXTRA = "address zip postal code id number phone rate"
_DISCOUNT = """discounts? rabatt remise descuento desconto sconto korting diskon скидка 折扣金额
优惠金额 值引 値引 割引額 할인금액"""


def discounts_not_taken_off(source: Source, plan: Plan) -> list[Notice]:
    """Nothing shows whether the price is already net of them, so they are only pointed out."""
    if plan.meaning.kind != "sales" or plan.meaning.price_is != "unit" or plan.of("revenue"):
        return []
    column = next((at for at in range(source.own_width) if _holds_discounts(source, at)), None)
    if column is None or (name := source.header.title(column)) == plan.price:
        return []
    message = (
        f"The amounts in {quoted(name)} were not taken off revenue. If {quoted(plan.price)} is "
        "before discounts, name a column of what was paid for each line with --revenue."
    )
    return [DISCOUNT_UNUSED.says(message)]


def extras_not_taken_off(source: Source, plan: Plan) -> list[Notice]:
    """Beside a column of fees, a plain Gross is the whole payment, with its tax and shipping."""
    revenue, names = plan.name("revenue") or plan.price, source.header.names
    is_gross = len(words_of(revenue)) == 1 and says(revenue, words("gross"))
    is_payment = is_gross and any(says(name, words("fee")) for name in names)
    if plan.meaning.kind != "sales" or not plan.has_revenue or not is_payment:
        return []
    extras = [
        quoted(source.header.title(at))
        for at in range(source.own_width)
        if says(names[at], _EXTRAS)
        and not says(names[at], f"{_NO_EXTRA} {words('fee')}")
        and (np.abs(first_numbers(source, at)) > 0).any()
    ]
    if not extras:
        return []
    message = (
        f"{quoted(revenue)} is the whole payment, so revenue includes the amounts in "
        f"{listed(extras)}."
    )
    return [EXTRAS_INCLUDED.says(message)]


def _holds_discounts(source: Source, column: int) -> bool:
    """A rate is known by its name, by a percent sign or by never being above 1."""
    name = source.header.names[column]
    no_amount = f"{words('no_money')} {words('price')} rate percentage after post"
    if not says(name, _DISCOUNT) or says(name, no_amount):
        return False
    if any("%" in text for text in (name, *source.sample(column))):
        return False
    return bool((np.abs(first_numbers(source, column)) > 1).any())
