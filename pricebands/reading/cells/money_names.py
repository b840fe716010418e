"""What kind of money a column holds, as far as its name tells."""

import re
from functools import cache, lru_cache
from typing import Literal, TypeAlias

from pricebands.reading.cells.names import (
    NAMES,
    TOTAL,
    has_word,
    made_of,
    one_of,
    spelled_out,
    word_in,
)

Nature: TypeAlias = Literal[
    "price", "list_price", "total", "discount", "refund", "returned", "tax", "shipping", "tip",
    "fee", "payout", "outside",
]  # fmt: skip

# These are keys of the vocabulary.
_PRICE = "price unit_price any_price"
_SUM_OF_MONEY = "any_total takings"
_TOTAL = f"{_SUM_OF_MONEY} summed amount"
_FEE = "fee any_fee"
_PARTS = f"tax discount shipping refund tip {_FEE}"

# The first that a name mentions wins: the tax on shipping is tax, and a refund of a fee is a fee.
_BY_WORDS: tuple[tuple[Nature, str], ...] = (
    ("fee", "other_tender"),  # like a fee, it makes what is received less than the price
    ("outside", "outside profit"),
    ("tax", "tax"),
    ("tip", "tip"),
    ("shipping", "shipping"),
    ("fee", _FEE),
    ("refund", "refund"),
    ("discount", "discount"),
    ("payout", "payout"),
    ("outside", "cost owed"),
    ("list_price", "list_price"),
)


@lru_cache(maxsize=1 << 12)
def nature_of(name: str) -> Nature | None:
    """Return the kind of money that a column of this name holds, or None if it names no money."""
    text = spelled_out(name.replace("(- ", "(less "))  # as in `Total (- Refund)`
    bare = " ".join(re.sub(_qualifier(), " ", text).split())
    if bare == text:
        return _nature(text)
    # With nothing else in the name, `After discount` is a total and `VAT included` is a tax.
    is_only_qualified = not bare and not re.search(f"{word_in('included')}$", text)
    nature = "total" if is_only_qualified else _nature(bare or text)
    return "payout" if nature == "total" and has_word(text, "payout") else nature


def is_a_total(name: str) -> bool:
    """Say whether a name is that of a line's or an order's sum, and not of a price."""
    rank = NAMES["price"].rank(name)
    return nature_of(name) == "total" if rank is None else rank == TOTAL


@cache
def _qualifier() -> str:
    """Match the words that say what an amount includes, such as `before tax and shipping`."""
    part, filler = word_in(_PARTS), rf"(?: (?:{one_of('linking')}|\d+|percent))*"
    before = rf"{word_in('with_or_without')}(?:{filler} {part})+"
    return rf"{word_in('qualifier')}|{before}|{part} {word_in('included')}(?!{filler} {part})"


def _nature(text: str) -> Nature | None:
    if _is_a_label(text):
        return None
    if has_word(text, "refund cancelled") and _counts_returns(text):
        return "returned"
    if has_word(text, "quantity") and not (has_word(text, _PRICE) or _ends_as_money(text)):
        return None
    text = re.sub(word_in("reduced_price"), " price ", text).strip()
    nature = next((nature for nature, keys in _BY_WORDS if has_word(text, keys)), None)
    if nature == "shipping" and not _is_paid_for_shipping(text):
        return None
    if nature or has_word(text, "rate"):
        return nature
    return _of_a_price(text) if has_word(text, _PRICE) else _of_a_sum(text)


def _is_a_label(text: str) -> bool:
    """Say whether the name is that of an id, a date, a flag or the like."""
    text = re.sub(word_in("outside"), " ", text).strip()  # `last year` and `to date` name no date
    return has_word(text, "no_amount") and not _ends_as_money(text)


def _ends_as_money(text: str) -> bool:
    """`Discount code amount` is an amount, but `Type of discount` and `Qty total` are not."""
    ending = re.search(f"{word_in('money_ending')}$", text)
    if ending is None:
        return False
    start = text[: ending.start()].strip()
    if has_word(start, "quantity") and not has_word(ending[0], "discount"):
        return False
    return not re.search(
        rf"{word_in('no_amount')} {word_in('linking')}|^{one_of('of_a_flag')} ", text
    )


def _counts_returns(text: str) -> bool:
    if has_word(text, "quantity") or re.search(f"{one_of('quantity')}$", text):
        return True
    return has_word(text, "counted") and not has_word(text, f"{_TOTAL} {_PRICE}")


def _is_paid_for_shipping(text: str) -> bool:
    money = f"{_TOTAL} {_PRICE} {_FEE} plain_total cost discount refund rate"
    is_plain = re.fullmatch(made_of("shipping", "of_shipping linking"), text)
    return bool(is_plain) or has_word(text, money)


def _of_a_price(text: str) -> Nature:
    if has_word(text, "summed") and not has_word(text, "per_unit"):
        return "total"
    if has_word(text, "quantity") and not has_word(text, "each unit_price"):
        return "total"  # Price x Quantity
    return "list_price" if has_word(text, "of_list_price") else "price"


def _of_a_sum(text: str) -> Nature | None:
    if not has_word(text, _TOTAL):
        is_plain = re.fullmatch(made_of("plain_total", "of_a_sale paid"), text)
        return "total" if is_plain else None
    if has_word(text, "per_unit"):
        return "price"
    if has_word(text, "each"):
        return None if has_word(text, "takings") else "price"  # `Unit sales` counts units
    counts = rf"{word_in('summed')}(?: {word_in('linking')})? {word_in('counted')}$"
    return None if re.search(counts, text) and not has_word(text, _SUM_OF_MONEY) else "total"
