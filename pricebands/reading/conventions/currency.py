"""Amounts that are banded or added together are in one currency.

The evidence is their signs, their column's name and a currency column, in all files. A workbook's
number formats arrive as signs.
"""

from collections import Counter

import numpy as np

from pricebands.core.errors import ColumnError, flag
from pricebands.core.model import Currency, Mask, ReadSettings
from pricebands.core.roles import CellType
from pricebands.core.wording import listed_in_english, quoted
from pricebands.reading.cells.currencies import (
    Sign,
    sign_in_header,
    sign_named,
    sign_of,
    usual_sign,
)
from pricebands.reading.formats.source import Batch, Source


class Currencies:
    """Follow one column of prices, or one that is summed, through all files."""

    def __init__(
        self, name: str, stated: str | None = None, saved: ReadSettings | None = None
    ) -> None:
        self._name, self.stated = name, None if stated is None else sign_named(stated)
        self._saved = _currency_of(saved) if saved else None
        self._evidence: dict[Sign, str] = {}  # each with the place where it was first seen
        self._in_cells: set[Sign] = set()
        self._in_headers: set[Sign] = set()
        self._named: Counter[Sign] = Counter()  # rows, by what their currency column says
        self._column = ""
        if self.stated:
            self._check_against_saved(self.stated, f"{flag('--currency')} is {self.stated.text}")

    def observe_header(self, source: Source, column: int) -> None:
        """Check that the currency in a column's name fits all that came before."""
        name = source.header.names[column]
        if sign := sign_in_header(name):
            self._add(sign, f"the header {quoted(name)} in {source.name}")
            self._in_headers.add(sign)

    def observe_signs(self, batch: Batch, column: int, rows: Mask, kind: CellType) -> None:
        """Check that the signs in these rows' cells fit all that came before."""
        amounts = batch.amounts(column, kind)
        if all(money.sign is None or money.sign in self._in_cells for money in amounts.shapes):
            return
        for money, alike in amounts.shapes_among(rows):
            if money.sign and money.sign not in self._in_cells:
                example = batch.example(int(alike.argmax()), column)
                self._add(
                    money.sign,
                    f"{example} ({money.sign.text})" if money.sign.text not in example else example,
                )
                self._in_cells.add(money.sign)

    def _add(self, sign: Sign, example: str) -> None:
        for other, other_example in self._evidence.items():
            if not sign.codes & other.codes:
                raise ColumnError(
                    f"column {quoted(self._name)} mixes currencies: {other_example} and {example}. "
                    f"Convert them to one, mend a wrong header, or pick one with {flag('--where')}."
                )
        if self.stated and not sign.codes & self.stated.codes:
            raise ColumnError(
                f"{flag('--currency')} {self.stated.text} does not fit {example}. Leave it out."
            )
        self._check_against_saved(sign, f"column {quoted(self._name)} has {example}")
        self._evidence.setdefault(sign, example)

    def _check_against_saved(self, sign: Sign, found: str) -> None:
        if self._saved and not sign.codes & self._saved.codes:
            raise ColumnError(
                f"the saved bands are in {self._saved.text}, but {found}. "
                "Fit bands for this currency."
            )

    def observe_column(self, batch: Batch, column: int, rows: Mask, name: str) -> None:
        """Count the rows by what their currency column says."""
        self._column = name
        texts, text_of_row = batch.texts(column)
        repeats = None if batch.repeats is None else batch.repeats[rows]
        for text, count in zip(texts, np.bincount(text_of_row[rows], repeats), strict=False):
            if count and (sign := sign_named(text)):
                self._named[sign] += int(count)

    def check_column(self) -> None:
        """Check that the currency columns name one currency, which fits all the other evidence."""
        if self._named and not frozenset.intersection(*(sign.codes for sign in self._named)):
            counts = (f"{sign.text} {rows:,}" for sign, rows in self._named.most_common())
            raise ColumnError(
                f"column {quoted(self._column)} names several currencies, in so many rows: "
                f"{listed_in_english(counts, 8)}. "
                f"Pick one with {flag('--where')}, or band each with "
                f"{flag('--by')} {quoted(self._column)}. If the prices are all in one, name it "
                f"with {flag('--currency')}."
            )
        for sign in self._named:
            self._check_against_saved(sign, f"column {quoted(self._column)} says {sign.text}")
            self._add(sign, f"{sign.text} in column {quoted(self._column)}")

    def code(self) -> str | None:
        """The currency columns and the headers say this of all rows, at its most exact."""
        exact = sorted((len(sign.codes), sign.text) for sign in (*self._named, *self._in_headers))
        return exact[0][1] if exact else None

    def for_labels(self, by_code: bool) -> Currency:
        """Labels take the stated currency, or else the shortest spelling, in any order of rows."""
        if self.stated:
            return self.stated.display()
        signs = sorted(self._in_cells, key=lambda sign: (len(sign.text), sign.text, not sign.leads))
        if by_code and not signs and (code := self.code()):
            signs = list(filter(None, [usual_sign(code)]))
        return signs[0].display() if signs else Currency()


def _currency_of(saved: ReadSettings) -> Sign | None:
    """A band file's labels have the first word, and its code may be more exact: `$` and USD."""
    shown = sign_of(saved.currency)
    named = sign_named(saved.currency_code or "") or sign_in_header(saved.column or "")
    return named if named and (shown is None or named.codes < shown.codes) else shown
