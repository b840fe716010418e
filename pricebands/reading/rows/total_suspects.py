"""A row that is called a total and does not add up may be a wrong total or a real order.

It is refused if it is the dearest row or the file has totals, unless its label is a brand's: one
that stands on other rows too.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pricebands.core.errors import DataError, flag
from pricebands.core.group_names import folded
from pricebands.core.model import Floats, Ints, Mask
from pricebands.reading.formats.source import Batch
from pricebands.reading.rows.total_labels import Label
from pricebands.reading.rows.total_lines import LineValues
from pricebands.reading.rows.total_rule import is_near

# A Subtotal is no less suspect because a Total and a Grand Total are dearer.
DEAREST_ROWS = 3


class _Dear(NamedTuple):
    """One of the dearest rows is remembered, with what shows whether it adds up."""

    value: float
    batch: Batch
    at: int
    sum_above: float
    is_used: bool


def rows_labelled(batch: Batch, label: Label) -> int:
    """This counts the batch's rows that have the label."""
    texts, text_of_row = batch.texts(label.column)
    alike = [at for at, text in enumerate(texts) if folded(text) == label.text]
    return int(np.count_nonzero(np.isin(text_of_row, alike)))


class Suspects:
    """This gathers one file's rows that could be wrong totals, and refuses them at its end."""

    def __init__(
        self, column: int, label_at: Callable[[Batch, int], Label | None], lines: LineValues
    ) -> None:
        self._column, self._label_at, self._lines = column, label_at, lines
        self._dearest: list[_Dear] = []  # the dearest last
        self._suspects: dict[Label, tuple[Batch, int]] = {}
        self._batches = 0

    def observe(
        self, batch: Batch, orders: Floats, rows: Ints | None, wanted: Mask, sum_above: float
    ) -> None:
        """The dearest of a batch's orders are kept. `rows` are their places, unless all are."""
        self._batches += 1
        floor = self._dearest[0].value if len(self._dearest) == DEAREST_ROWS else -np.inf
        places = np.flatnonzero(orders >= floor)
        if len(places) > DEAREST_ROWS:
            prices = orders[places]
            places = places[prices >= np.partition(prices, -DEAREST_ROWS)[-DEAREST_ROWS]]
        for place in places[np.argsort(orders[places], kind="stable")[-DEAREST_ROWS:]].tolist():
            at = place if rows is None else int(rows[place])
            with np.errstate(all="ignore"):
                above = sum_above + float(orders[:place].sum())
            self._dearest.append(_Dear(float(orders[place]), batch, at, above, bool(wanted[at])))
        self._dearest = sorted(self._dearest, key=lambda row: row.value)[-DEAREST_ROWS:]

    def add(self, batch: Batch, at: int) -> None:
        """A row that does not add up is a suspect if its label is a bare word for total."""
        label = self._label_at(batch, at)
        if label and label.is_bare:
            self._suspects.setdefault(label, (batch, at))

    def refuse(self) -> None:
        """A suspect whose label stands on no other row is an error."""
        for row in reversed(self._dearest):
            label = self._label_at(row.batch, row.at)
            if label is None or not label.is_bare:
                break
            if row.is_used and not is_near(row.sum_above, row.value):
                self.add(row.batch, row.at)
        for label, (batch, at) in self._suspects.items():
            if self._is_alone(label, batch):
                is_unchecked = self._batches > 1 and not self._lines.can_read_again
                raise DataError(
                    f"{batch.example(at, self._column)} is called a total but is not the sum of "
                    f"the rows above it. If it is a total, leave it out with {flag('--where')}. "
                    "If it is a real order, rename it."
                    + (" If other rows have its name, give the file's path." * is_unchecked)
                )

    def _is_alone(self, label: Label, batch: Batch) -> bool:
        if rows_labelled(batch, label) > 1:
            return False
        if not self._lines.can_read_again:
            return True
        batches = self._lines.batches_with(label.column)
        return sum(rows_labelled(one, label) for one in batches) == 1
