"""What a column's name says about its role, or about the money in it.

A pattern matches a whole name in lower case, with its words apart: `UnitPrice (€)` is `unit price`.
A role's patterns come best first. Each is compiled when it is first used.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, TypeAlias

from pricebands.reading.cells.currencies import spellings
from pricebands.reading.vocabulary import words

Named: TypeAlias = Literal[
    "price", "qty", "sold", "profit", "date", "sale_date", "saved_at", "period", "order", "product",
    "sku", "listing_id", "title", "brand", "category", "currency",
]  # fmt: skip

UNIT_PRICE, PRICE, OTHER_PRICE, TOTAL = range(4)
PLAIN_DATE = 1  # the rank of a bare `Date`, which comes after that of a sale's
PRODUCT_NAME = 1  # the rank of a product's name, which comes after that of its id
PRODUCT_CODES = 0, 2  # the ranks of its id and of its SKU

Nature: TypeAlias = Literal[
    "price", "list_price", "total", "discount", "refund", "returned", "tax", "shipping", "tip",
    "fee", "payout", "outside",
]  # fmt: skip

_NEW_WORD = r"(?<=[a-z])(?=[A-Z])|(?<=\b[A-Z])(?=[A-Z][a-z]{2})"  # as in UnitPrice and RPrice
# These are keys of the vocabulary.
_PRICE = "price unit_price any_price"
_SUM_OF_MONEY = "any_total takings"
_TOTAL = f"{_SUM_OF_MONEY} summed amount"
_FEE = "fee any_fee"
_PARTS = f"tax discount shipping refund tip {_FEE}"

# The first that a name mentions wins: the tax on shipping is tax, and a refund of a fee is a fee.
_BY_WORDS: tuple[tuple[Nature, str], ...] = (
    ("fee", "other_tender"),  # like a fee, it makes what is received less than the price
    ("fee", "tax_on_fee"),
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


@dataclass(frozen=True)
class Names:
    """The names that shops give to one kind of column."""

    # It gives a pattern for each rank. The vocabulary is not read until it is called.
    ranks: Callable[[], tuple[str, ...]]
    # A name with a word of these keys anywhere in it never has the role.
    never: str = ""

    def rank(self, name: str) -> int | None:
        """Return the number of the first pattern that the name matches, or None."""
        return _rank(self, name[:200])


@lru_cache(maxsize=1 << 12)  # pooled files ask about the same names again and again
def _rank(names: Names, name: str) -> int | None:
    text = " ".join(words_of(name))
    if names.never and re.search(word_in(names.never), text):
        return None
    matches = (at for at, pattern in enumerate(names.ranks()) if re.fullmatch(pattern, text))
    return next(matches, None)


def words_of(name: str) -> list[str]:
    """Split a name into words, without Latin accents or currencies such as `$` and `USD`."""
    text = re.sub(_NEW_WORD, " ", unicodedata.normalize("NFKC", name[:200]))
    text = re.sub(r"(?<=[A-Za-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", text))
    text = unicodedata.normalize("NFC", text).replace("%", " percent ").replace("#", " no ")
    found = re.findall(r"(?:[^\W_]|[\u0900-\u0e4e])+", text.casefold())
    return [word for word in found if not is_currency(word)] or found


@lru_cache(maxsize=1 << 12)
def spelled_out(name: str) -> str:
    """Return a name's words with spaces between them, even those of `PRICEEACH` or `订单ID`."""
    text = " ".join(words_of(re.sub(r"(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " ", name[:200])))
    text = re.sub(r"(?<=[a-z])(?=[\d\u0e00-\uffff])|(?<=[\d\u0e00-\uffff])(?=[a-z])", " ", text)
    return " ".join(part for word in text.split() for part in _parts_of(word) or [word])


@lru_cache(maxsize=1 << 12)
def _parts_of(word: str) -> tuple[str, ...]:
    """Split a word into known ones, the longest first. There are none if any of it is left over."""
    known = words("name_parts").split()
    if word in known:
        return (word,)
    for start in sorted(filter(word.startswith, known), key=len, reverse=True):
        if rest := _parts_of(word.removeprefix(start)):
            return (start, *rest)
    return ()


def is_surely_a_date(name: str) -> bool:
    """The name leaves no doubt that its column holds dates, however they are written."""
    return bool(re.fullmatch(_surely_a_date(), " ".join(words_of(name))))


def is_currency(word: str) -> bool:
    """Short Latin words such as `kr` are too often something else."""
    return word in spellings() and (len(word) > 2 or not word.isascii())


def says(name: str, patterns: str) -> bool:
    """Say whether one of these words stands somewhere in the name."""
    texts = {" ".join(words_of(name)), spelled_out(name)}
    return any(re.search(any_of(patterns), text) for text in texts)


def has_word(text: str, keys: str) -> bool:
    """Say whether a text, already split into words, has one of these keys of the vocabulary."""
    return any(re.search(word_in(key), text) for key in keys.split())


@lru_cache(maxsize=1 << 8)
def any_of(patterns: str) -> str:
    """Make a pattern for whole words, or for any part in scripts that put no spaces between."""
    listed = _patterns(patterns)
    spaced = "|".join(word for word in listed if max(word) < "\u0e00") or "(?!)"
    unspaced = [word for word in listed if max(word) >= "\u0e00"]
    return "(?:" + "|".join([rf"(?<!\S)(?:{spaced})(?!\S)", *unspaced]) + ")"


@cache
def word_in(keys: str) -> str:
    """Make a pattern that finds a word of these keys of the vocabulary in a longer text."""
    return any_of(" ".join(map(words, keys.split())))


@cache
def one_of(keys: str) -> str:
    """Make a pattern for one word of these keys, whatever stands around it."""
    return f"(?:{'|'.join(_patterns(' '.join(map(words, keys.split()))))})"


def made_of(main: str, others: str) -> str:
    """Make a pattern for a word of the `main` keys, with words of the `others` around it."""
    return rf"(?:{one_of(others)} ?){{0,4}}{one_of(main)}(?: ?{one_of(others)}){{0,4}}"


def _patterns(patterns: str) -> list[str]:
    return [word.replace("_", " ?") for word in unicodedata.normalize("NFKC", patterns).split()]


@cache
def _surely_a_date() -> str:
    """Match a name under which even a bare number is a date, unlike Paid or Sales to date."""
    date = word_in("date")
    return (
        rf"(?!.*{word_in('no_sure_date')})"
        rf"(?:.*{date}|(?!{one_of('no_date_start')} ){date}.*|{one_of('date_ending')})"
        rf"(?: {one_of('clock')})*"
    )


NAMES: dict[Named, Names] = {
    "price": Names(
        lambda: (
            made_of("unit_price", "sold_at"),
            made_of("price", "sold_at"),
            rf"(?!.*{word_in('no_unit_price')}).*{word_in('price')}.*",
            made_of("total", "of_a_sale"),
        ),
        never="no_money other_money",
    ),
    "qty": Names(
        lambda: (
            made_of("quantity", "of_quantity"),
            one_of("count"),
            rf"(?!.*{word_in('no_quantity refund')}).*{word_in('quantity')}.*",
        )
    ),
    "sold": Names(lambda: (made_of("sold", "of_sold"),)),
    "profit": Names(lambda: (made_of("profit", "of_profit"),)),
    "date": Names(
        lambda: (
            made_of("sale_date entered", "at of_sale_date"),
            made_of("date plain_date", "at"),
            rf".*{word_in('date')}.*",
        ),
        never="no_sale_date",
    ),
    "sale_date": Names(lambda: (made_of("sale_date", "at of_sale_date"),)),
    "saved_at": Names(lambda: (made_of("saved", "at of_saved"),)),
    "listing_id": Names(lambda: (made_of("listing_id", "of_listing_id"),)),
    "title": Names(
        lambda: (
            rf"(?=.*{word_in('product')}){made_of('name', 'product of_title')}",
            made_of("name title", "product of_title"),
            one_of("plain_title"),
        )
    ),
    "order": Names(lambda: (made_of("order", "id of_order"), made_of("receipt", "id"))),
    "product": Names(
        lambda: (
            made_of("product_id", "of_product_id"),
            made_of("product", "name of_product"),
            made_of("sku", "of_sku"),
            one_of("plain_product"),
        )
    ),
    "sku": Names(lambda: (made_of("sku", "of_sku"),)),
    "brand": Names(lambda: (made_of("brand", "of_brand"), made_of("seller", "of_seller"))),
    "category": Names(lambda: (made_of("category", "of_category"), one_of("plain_category"))),
    "currency": Names(lambda: (rf".*{word_in('currency_words')}.*",), never="exchange_rate"),
    "period": Names(lambda: (made_of("period", "of_period"),)),
}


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
    rest = re.sub(word_in("unit_price"), " ", text).strip()  # of `Order line price unit`
    if has_word(rest, "summed") and not has_word(text, "per_unit"):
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
