"""Parts of the input, such as groups or sides, may each have a currency of their own."""

from collections.abc import Sequence
from dataclasses import replace

from pricebands.core.model import Currency, ReadSettings
from pricebands.core.plan import Plan
from pricebands.core.wording import NO_CURRENCY
from pricebands.reading.cells.currencies import sign_named, sign_of, usual_sign


def are_one_currency(first: Currency, second: Currency) -> bool:
    """Two signs, such as $ and USD, are one currency if there is any that both may mean."""
    one, other = sign_of(first), sign_of(second)
    return bool(one.codes & other.codes) if one and other else first == second


def readings_by_group(
    reading: ReadSettings, plan: Plan, names: Sequence[str]
) -> tuple[list[ReadSettings], bool]:
    """Groups that are currencies each get their own. It also says whether those differ."""
    own = replace(reading, by=None)
    if reading.currency_stated or plan.of("by")[0].named_like != "currency":
        return [own] * len(names), False
    signs = [sign_named(name) for name in names]
    codes = [sign.codes for sign in signs if sign]
    readings = [_in_currency(own, sign.text) if sign else own for sign in signs]
    return readings, bool(codes) and not frozenset.intersection(*codes)


def _in_currency(reading: ReadSettings, code: str) -> ReadSettings:
    """A sign that the cells have stays on the labels."""
    if reading.currency == NO_CURRENCY and (sign := usual_sign(code)):
        reading = replace(reading, currency=sign.display())
    return replace(reading, currency_code=code)
