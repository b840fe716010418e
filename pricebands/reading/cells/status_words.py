"""These words in a status show that a row was no sale. To know another, add it here."""

import re
from functools import lru_cache
from typing import Literal, TypeAlias

from pricebands.reading.cells.names import any_of, words_of

Fate: TypeAlias = Literal["not_sold", "refunded"]

_NOT_SOLD = any_of(
    """cancell?ed cancel void voided failed declined denied 交易关闭 已取消 storniert annulee?
    cancelad[oa]"""
)
_REFUNDED = any_of("refunded returned 已退款 退款成功 erstattet remboursee? reembolsad[oa]")
# With one of these, it has not happened, has not happened yet, or happened only in part.
_UNSETTLED = any_of("not no partial partially partly pending request requested 部分 申请")
_NO_PRODUCT = any_of("shipping tax fee fees gift_wrap")
_YES = r"true|yes|y|.*[1-9].*"


@lru_cache(maxsize=1 << 12)
def fate_of(text: str, kind_of_column: str | None) -> Fate | None:
    """A status that is unknown, pending or only partly refunded leaves its row a sale."""
    words = " ".join(words_of(text))
    if kind_of_column == "cancelled_at":
        return "not_sold" if re.fullmatch(_YES, words) else None
    if kind_of_column == "price_type":
        return "not_sold" if re.search(_NO_PRODUCT, words) else None
    if re.search(_UNSETTLED, words):
        return None
    if re.search(_NOT_SOLD, words):
        return "not_sold"
    return "refunded" if re.search(_REFUNDED, words) else None
