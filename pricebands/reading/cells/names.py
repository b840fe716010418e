"""What shops call their columns, by role. The words are in the vocabulary's files.

A pattern matches a whole name in lower case, with its words apart: `UnitPrice (€)` is `unit price`.
A role's patterns come best first. Each is compiled when it is first used.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Literal, TypeAlias

from pricebands.core.records import record
from pricebands.reading.cells.currencies import spellings
from pricebands.reading.vocabulary import words

Named: TypeAlias = Literal[
    "price", "qty", "sold", "profit", "date", "sale_date", "saved_at", "period", "order", "product",
    "sku", "listing_id", "title", "brand", "category", "currency",
]  # fmt: skip


@record()
class Names:
    """These are the names that shops give to one kind of column."""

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
    """A name is split into words, without Latin accents or currencies such as `$` and `USD`."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name[:200]))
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


UNIT_PRICE, PRICE, OTHER_PRICE, TOTAL = range(4)
PRODUCT_NAME = 1  # the rank of a product's name, which comes after that of its id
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
    "title": Names(lambda: (made_of("name title", "product of_title"), one_of("plain_title"))),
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
