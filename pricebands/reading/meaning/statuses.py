"""A status may show that a row was no sale: it was cancelled or refunded, or is no product."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pricebands.core.group_names import clean
from pricebands.core.model import Floats, Ints, Mask
from pricebands.core.plan import Planned, Reason
from pricebands.reading.cells.names import NAMES, Named, says
from pricebands.reading.cells.status_words import Fate, fate_of
from pricebands.reading.columns import Columns
from pricebands.reading.formats.source import Batch, Source
from pricebands.reading.options import ReadOptions
from pricebands.reading.rows.conditions import condition_for
from pricebands.reading.vocabulary import words

SOLD = 0  # the number of a row that no status speaks against
_KINDS: tuple[Named, ...] = ("price_type", "entry_type", "cancelled_at", "status", "refunded")
# These say what a row is. The others say what became of its order.
_OF_THE_ROW = ("price_type", "entry_type")
_MEANING_OF_A_MARK = {"cancelled_at": "cancelled", "refunded": "refunded"}


def status_columns(source: Source, options: ReadOptions, are_sales: bool) -> dict[Planned, int]:
    """Each file has its own. A --where on one of an order's statuses replaces them all."""
    header, request = source.header, options.report
    if request is None:
        return {}
    named = [header.find(name, source.name) for name in request.statuses]
    found: dict[Planned, int] = {}
    for column in named or range(len(header.names) if request.guesses and are_sales else 0):
        kinds = [kind for kind in _KINDS if NAMES[kind].rank(header.names[column]) is not None]
        if kinds == ["entry_type"] and not _is_a_statement(header.names):
            kinds = []  # elsewhere a type is that of a product, or a way to pay
        if named or kinds:
            reason: Reason = "option" if named else "name"
            kind = kinds[0] if kinds else "status"
            found[Planned("status", header.title(column), reason, named_like=kind)] = column
    conditions = (condition_for(written, header) for written in options.where)
    asked = {header.find(condition.column, source.name) for condition in conditions}
    replaced = {one.named_like in _OF_THE_ROW for one, column in found.items() if column in asked}
    return {one: at for one, at in found.items() if (one.named_like in _OF_THE_ROW) not in replaced}


def _is_a_statement(names: Sequence[str]) -> bool:
    """A payment account's statement has fees, and what is left after them."""
    return all(any(says(name, words(key)) for name in names) for key in ("fee", "balance"))


class Status(NamedTuple):
    """This value of a column speaks against its rows."""

    column: str
    value: str
    fate: Fate


class Statuses:
    """The statuses that speak against rows are numbered from 1 as they are met."""

    def __init__(self) -> None:
        self.found: dict[Status, int] = {}

    def of(self, columns: Columns, batch: Batch, usable: Mask, amounts: Floats) -> Ints | None:
        """Each usable row gets a number. A cancellation comes before a refund of the same row."""
        by_fate: dict[Fate, list[Ints]] = {"not_sold": [], "refunded": []}
        for planned, column in columns.at.items():
            if planned.role == "status":
                texts, text_of_row = batch.texts(column)
                statuses, rows = [_status(planned, text) for text in texts], text_of_row[usable]
                if planned.named_like == "entry_type":
                    statuses += [_status(planned, text, is_negative=True) for text in texts]
                    rows = rows + len(texts) * (amounts < 0)
                for fate in {status.fate for status in statuses if status}:
                    numbers = [self._number(one, fate) for one in statuses]
                    by_fate[fate].append(np.array(numbers)[rows])
        result = None
        for numbers_of_rows in (*by_fate["not_sold"], *by_fate["refunded"]):
            result = (
                numbers_of_rows if result is None else np.where(result, result, numbers_of_rows)
            )
        return result

    def _number(self, status: Status | None, fate: Fate) -> int:
        if status is None or status.fate != fate:
            return SOLD
        return self.found.setdefault(status, len(self.found) + 1)

    def with_fate(self, *fates: Fate) -> Mask:
        """For each number, this says whether its status has one of these fates."""
        return np.array([False, *(status.fate in fates for status in self.found)])


def _status(planned: Planned, text: str, is_negative: bool = False) -> Status | None:
    fate = fate_of(text, planned.named_like, is_negative)
    value = _MEANING_OF_A_MARK.get(planned.named_like or "", clean(text))
    return None if fate is None else Status(planned.name, value, fate)
