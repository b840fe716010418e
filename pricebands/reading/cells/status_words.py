"""Which columns are statuses, and what their values say about a row."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Literal, TypeAlias

from pricebands.reading.cells.names import has_word, made_of, one_of, spelled_out, word_in, words_of

StatusRole: TypeAlias = Literal[
    "status", "delivery_status", "refund_status", "cancelled_flag", "refunded_flag",
    "no_sale_flag", "paid_flag", "line_type", "entry_type", "row_type", "offer_status",
]  # fmt: skip
Fate: TypeAlias = Literal["sold", "not_sold", "refunded", "returned"]

# These are keys of the vocabulary.
_NOT_SOLD = "cancelled failed unpaid"
_REFUNDED = "refunded refunding"
_STANDS = "stands done unsettled"
_UNDOING = "refunding cancelling"
_WHOLE_NAMES: dict[StatusRole, str] = {
    "cancelled_flag": "at of_a_flag",
    "refunded_flag": "of_a_flag",
    "paid_flag": "of_a_flag",
    "no_sale_flag": "of_a_flag",
    "row_type": "of_row_type",
}

_FLAGS: dict[StatusRole, Fate] = {
    "cancelled_flag": "not_sold",
    "refunded_flag": "refunded",
    "no_sale_flag": "not_sold",
}
# 2024-01-05, 2024年1月5日, 5 Jan 24, Jan 5, 2024, and 20240105 or a Unix time.
_DATE = (
    r"\d([-/.])\d\d?\1\d|\d\s?[年년]\s?\d|\d[- ][^\W\d]{3,}\D{1,4}\d\d|[^\W\d]{3}\.? \d\d?,? \d{4}"
    r"|^(?:(?:19|20)\d{6}|\d{10,14})(?:\.0+)?$"
)
_SERIAL_DAY = r"[34]\d{4}(?:\.\d+)?"
# Databases write these where there is no date.
_NO_DATE = r"0000-00-00|0001-01-01|1899-12-3[01]|1900-01-01|1970-01-01|9999-12-31"


@lru_cache(maxsize=1 << 12)
def status_role(name: str) -> StatusRole | None:
    """Return the kind of status that a column of this name holds, or None."""
    text = spelled_out(name)
    if re.fullmatch(one_of("line_type"), text):
        return "line_type"
    for role, others in _WHOLE_NAMES.items():
        if re.fullmatch(made_of(role, others), text):
            return role
    if not _names_a_status(text):
        return None
    if has_word(text, "refund"):
        return "refund_status"
    if has_word(text, "cancelling"):
        return "cancelled_flag"
    return "delivery_status" if has_word(text, "delivery fulfilment") else "status"


def _names_a_status(text: str) -> bool:
    if has_word(text, "other_status"):
        return bool(re.search(f"{word_in('order_status')}$", text))
    return has_word(text, "status") or bool(
        re.fullmatch(made_of("state", "of_status refunding fulfilment"), text)
    )


@lru_cache(maxsize=1 << 12)
def fate_of(text: str, role: StatusRole, is_negative: bool = False) -> Fate | None:
    """Return what a value says about its row, or None for a blank or a word that is not known.

    `is_negative` is the sign of the row's amount, which matters only in a payment account.
    """
    cell = text.strip()[:200]
    # A slash stays between alternatives, so that `Return/Cancelled` is no cancelled return.
    parts = (" ".join(words_of(part)) for part in re.split("[/&+,;|，]", cell))
    value = " / ".join(filter(None, parts))
    if not value:
        return None
    if role in _FLAGS:
        return _of_a_flag(cell, value, role)
    if role == "entry_type":
        return _of_an_entry(value, is_negative)
    if role == "status" and " - " not in cell and _is_a_failed_undoing(value):
        return "sold"
    return _JUDGES[role](value)


def _is(value: str, keys: str) -> bool:
    return bool(re.fullmatch(one_of(keys), value))


def _is_a_failed_undoing(value: str) -> bool:
    """Say whether the value is like `Failed refund`."""
    first, _, rest = value.partition(" ")
    return _is(rest, _UNDOING) and _is(first, "failed cancelled")


def _what_happened(value: str) -> str:
    """Take out each refund or cancellation that is only asked for, failed, or is partial."""
    if has_word(value, f"{_NOT_SOLD} {_REFUNDED} cancelling"):
        for pattern in _not_happened():
            value = re.sub(pattern, "/", value)
    return value


@cache
def _not_happened() -> tuple[str, ...]:
    gap = rf"(?: {one_of('linking')})* ?"
    undoing, undone = word_in(_UNDOING), word_in(f"{_NOT_SOLD} {_REFUNDED}")
    halted = word_in("requested unsettled partly failed cancelled")
    return (
        rf"{undoing}(?:{gap}{halted})+|{undoing} ?{word_in('negated')}(?! {undoing})",
        rf"(?:{word_in('requested unsettled')}{gap}|\bin )+{undoing}",
        rf"{word_in('partly negated')}{gap}{undone}",
        rf"{word_in('refunded cancelled')} ?{word_in('partly')}",
    )


def _of_a_status(value: str) -> Fate | None:
    happened = _what_happened(value)
    if has_word(happened, _NOT_SOLD):
        return "not_sold"
    return _refunded_or_sold(value, happened)


def _of_a_delivery(value: str) -> Fate | None:
    happened = _what_happened(value)
    if has_word(happened, "cancelled"):
        return "not_sold"
    return _refunded_or_sold(value, happened)


def _refunded_or_sold(value: str, happened: str) -> Fate | None:
    if has_word(happened, _REFUNDED):
        return "refunded"
    is_known = has_word(value, f"{_STANDS} partly") and not has_word(value, "negated failed")
    return "sold" if is_known or happened != value else None


def _of_a_refund(value: str) -> Fate | None:
    happened = _what_happened(value)
    if has_word(happened, "refunded"):
        return "refunded"
    if _is(value, "no") or has_word(value, "partly negated failed cancelled unsettled"):
        return "sold"
    if _is(value, "yes") or has_word(value, "done") or has_word(happened, "refunding"):
        return "refunded"
    return "sold" if has_word(value, "requested stands") else None


def _of_a_flag(cell: str, value: str, role: StatusRole) -> Fate | None:
    if _is(value, "no") or re.match(_NO_DATE, cell):
        return "sold"
    if _is(value, "yes") or re.search(_DATE, cell):
        return _FLAGS[role]
    if role == "refunded_flag":
        return _of_a_refund(value)
    if role == "no_sale_flag":
        return "not_sold" if _is(value, "no_sale_flag") else None
    if re.fullmatch(_SERIAL_DAY, cell):
        return "not_sold"
    # Under this name, it is the cancellation that was rejected.
    return "sold" if _is(value, "failed requested") else _of_a_status(value)


def _of_a_payment(value: str) -> Fate | None:
    if _is(value, "no unpaid"):
        return "not_sold"
    return "sold" if _is(value, "yes paid_flag") else None


def _of_a_line(value: str) -> Fate | None:
    if fate := _of_a_row(value):
        return fate
    if has_word(value, "no_product"):
        return "not_sold"
    if _is(value, "discount"):
        return "returned"  # it counts as negative
    return "sold" if _is(value, "goods") else None


def _of_an_entry(value: str, is_negative: bool) -> Fate | None:
    """Judge an entry in a payment account, where a positive refund is of the shop's spending."""
    if has_word(value, "no_payment"):
        return "not_sold"
    if is_negative:
        return "refunded" if has_word(value, f"given_back {_REFUNDED}") else "not_sold"
    if has_word(value, "given_back"):
        return "not_sold"
    return "sold" if has_word(value, "payment") else None


def _of_a_row(value: str) -> Fate | None:
    if _is(value, f"return_row {_REFUNDED}"):
        return "returned"
    if _is(value, "no_sale_row cancelled"):
        return "not_sold"
    return "sold" if _is(value, "sale_row") else None


def _of_an_offer(value: str) -> Fate | None:
    if _is(value, "not_offered"):
        return "not_sold"
    return "sold" if _is(value, "offered") else None


_JUDGES: dict[StatusRole, Callable[[str], Fate | None]] = {
    "status": _of_a_status,
    "delivery_status": _of_a_delivery,
    "refund_status": _of_a_refund,
    "paid_flag": _of_a_payment,
    "line_type": _of_a_line,
    "row_type": _of_a_row,
    "offer_status": _of_an_offer,
}
