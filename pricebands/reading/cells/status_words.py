"""What the value of a status says about its row. The words are in the vocabulary's files."""

import re
from functools import lru_cache
from typing import Literal, TypeAlias

from pricebands.reading.cells.names import one_of, word_in, words_of

Fate: TypeAlias = Literal["not_sold", "refunded"]


@lru_cache(maxsize=1 << 12)
def fate_of(text: str, kind_of_column: str | None, is_negative: bool = False) -> Fate | None:
    """A status that is unknown, pending or only partly refunded leaves its row a sale."""
    words = " ".join(words_of(text))
    if kind_of_column == "cancelled_at":
        return (
            "not_sold" if re.fullmatch(f"{one_of('yes')}|.*[1-9].*", words) else _of_status(words)
        )
    if kind_of_column == "refunded" and re.fullmatch(one_of("yes"), words):
        return "refunded"
    if kind_of_column == "price_type":
        return "not_sold" if re.search(word_in("no_product"), words) else None
    if kind_of_column == "entry_type":
        return _of_entry(words, is_negative)
    return _of_status(words)


def _of_status(words: str) -> Fate | None:
    fate: Fate | None = "refunded" if re.search(word_in("refunded"), words) else None
    if re.search(word_in("not_sold"), words):
        fate = "not_sold"
    return (
        None
        if fate and (re.search(word_in("unsettled"), words) or re.search(_stands(), words))
        else fate
    )


def _of_entry(words: str, is_negative: bool) -> Fate | None:
    """A negative payment is the shop's own spending, and a positive refund is of such spending."""
    is_payment = bool(re.search(word_in("payment"), words))
    if re.search(word_in("no_payment"), words) and not (
        is_payment and re.search(one_of("card"), words)
    ):
        return "not_sold"
    if re.search(word_in("given_back"), words):
        return "refunded" if is_negative else "not_sold"
    return "not_sold" if is_negative and is_payment else None


def _stands() -> str:
    """Match a status in which the refund or the cancellation did not happen."""
    negated = rf"{word_in('negated')}(?: yet| been)? {word_in('not_sold refunded')}"
    return rf"{negated}|{word_in('undoing')} {word_in('not_sold')}"
