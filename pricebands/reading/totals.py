"""A last row that adds up the rows above it is not an order."""

import re

import numpy as np

from pricebands.errors import DataError
from pricebands.model import Mark, Notice
from pricebands.reading.layout import clean, filled
from pricebands.reading.money import Form, is_price
from pricebands.reading.table import Batch

_WORDS = (
    r"(?:grand |sub-?)?tota(?:l[est]?|al|ux)|sum(?:me|ma|a)?|som(?:me|a)|(?:ins)?gesamt\w*|overall"
    r"|итого?|всего|разом|усього|toplam|razem|celkem|yhteensä|összesen|i alt|jumlah|tổng(?: cộng)?"
    r"|σύνολο|المجموع|الإجمالي|סה.כ|कुल|รวม"
)
_UNSPACED = r"[合总總総小共]\s*[计計]|[总總][和额額]|汇总|합\s*계|총\s*계|총합"
_MARKS: tuple[Mark, ...] = (".", ",")


class Totals:
    """Follows one file. The decimal mark may still be open, so it adds up both ways."""

    def __init__(self, column: int) -> None:
        self._column = column
        self._sums = np.zeros(2)
        self._rows, self._largest = 0, 0.0
        self._earlier: tuple[Batch, int] | None = None
        self._suspect: tuple[Batch, int, bool] | None = None

    def find(self, batch: Batch) -> int | None:
        amounts = batch.amounts[self._column]
        readings = [amounts.read_with(mark) for mark in _MARKS[: 1 + amounts.ambiguous]]
        last = batch.size - 1
        if amounts.worst >= Form.BLANK:
            priced = np.flatnonzero(amounts.forms < int(Form.BLANK))
            if not len(priced):
                return None
            readings, last = [values[priced] for values in readings], int(priced[-1])
        with np.errstate(all="ignore"):  # a price past the limit is refused later
            self._sums += [values[:-1].sum() for values in readings]
            value = np.array([values[-1] for values in readings])
            self._rows += len(readings[0]) - 1
            self._largest = max(self._largest, float(readings[0][:-1].max(initial=0)))
            # Cells are often rounded for show while their total is not.
            slack = 0.011 + 1e-3 * np.abs(value)
            adds_up, twice = ((np.abs(self._sums - n * value) <= n * slack).any() for n in (1, 2))
            if self._rows and adds_up and self._is_marked(batch, last):
                self._suspect = None
                return last
            self._suspect = (batch, last, twice) if 0 < self._largest < value[0] else None
            self._sums += value
        self._earlier = batch, last
        self._rows, self._largest = self._rows + 1, max(self._largest, float(value[0]))
        return None

    def _others(self, batch: Batch, index: int) -> list[str]:
        return [clean(cell) for at, cell in enumerate(batch.row(index)) if at != self._column]

    def _is_marked(self, batch: Batch, index: int) -> bool:
        others = self._others(batch, index)
        if self._is_called_total(others):
            return True
        if self._rows < 2:
            return False
        if any(re.search(rf"\b(?:{_WORDS})\b|{_UNSPACED}", cell, re.I) for cell in others):
            return True
        # A sum with no label stands under an otherwise empty row.
        unlabelled = bool(others) and not others[0] and all(is_price(c) for c in others if c)
        above = (batch, index - 1) if index or not self._earlier else self._earlier
        return unlabelled and filled(self._others(*above)) > filled(others)

    @staticmethod
    def _is_called_total(cells: list[str]) -> bool:
        return any(re.fullmatch(rf"(?:{_WORDS}|{_UNSPACED})\W*", cell, re.I) for cell in cells)

    def close(self) -> list[Notice]:
        """A last row that is called a total but is not one may be a product, so it stays."""
        if self._suspect is None:
            return []
        batch, index, twice = self._suspect
        if not self._is_called_total(self._others(batch, index)):
            return []
        example = batch.example(index, self._column)
        if twice and self._rows > 4:
            raise DataError(
                f"the total {example} is half the sum of the rows above, so they include "
                "subtotals. Export the rows without them."
            )
        message = "The last row is called a total but is not the sum of the others, so it was used."
        return [Notice("total_mismatch", message, f"It is {example}.")]
