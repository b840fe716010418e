"""Prices that are banded together are in one currency, by their signs and by a currency column."""

from collections import Counter

import numpy as np

from pricebands.core.errors import DataError, flag
from pricebands.core.model import Currency, Mask, ReadSettings
from pricebands.core.wording import listed, quoted
from pricebands.reading.cells.currencies import Sign, sign_named, sign_of
from pricebands.reading.formats.source import Batch


class Currencies:
    """This follows one price column through all files."""

    def __init__(self, stated: str | None, saved: ReadSettings | None) -> None:
        self.stated = None if stated is None else sign_named(stated)
        self._saved = saved and (sign_of(saved.currency) or sign_named(saved.currency_code or ""))
        self._signs: dict[Sign, str] = {}  # each with a cell that has it
        self._named: Counter[Sign] = Counter()  # rows, by what their currency column says
        self._column = ""
        if self.stated:
            self._check_against_saved(self.stated, f"{flag('--currency')} is {self.stated.text}")

    def observe_signs(self, batch: Batch, column: int, rows: Mask, name: str) -> None:
        """The signs in these rows' cells must fit all that came before."""
        amounts = batch.amounts(column)
        if all(money.sign is None or money.sign in self._signs for money in amounts.shapes):
            return
        for money, alike in amounts.shapes_among(rows):
            if money.sign and money.sign not in self._signs:
                self._add(money.sign, batch.example(int(alike.argmax()), column), name)

    def _add(self, sign: Sign, example: str, name: str) -> None:
        for other, other_example in self._signs.items():
            if not sign.codes & other.codes:
                raise DataError(
                    f"column {quoted(name)} mixes currencies: {other_example} and {example}. "
                    f"Convert them to one, or pick one with {flag('--where')}."
                )
        if self.stated and not sign.codes & self.stated.codes:
            raise DataError(
                f"{flag('--currency')} {self.stated.text} does not fit {example}. Leave it out."
            )
        self._check_against_saved(sign, f"column {quoted(name)} has {example}")
        self._signs[sign] = example

    def _check_against_saved(self, sign: Sign, found: str) -> None:
        if self._saved and not sign.codes & self._saved.codes:
            raise DataError(
                f"the saved bands are in {self._saved.text}, but {found}. "
                "Fit bands for this currency."
            )

    def observe_column(self, batch: Batch, column: int, rows: Mask, name: str) -> None:
        """The rows are counted by what their currency column says."""
        self._column = name
        texts, text_of_row = batch.texts(column)
        repeats = None if batch.repeats is None else batch.repeats[rows]
        for text, count in zip(texts, np.bincount(text_of_row[rows], repeats), strict=False):
            if count and (sign := sign_named(text)):
                self._named[sign] += int(count)

    def check_column(self) -> None:
        """The currency columns must name one currency, which fits the saved bands."""
        if self._named and not frozenset.intersection(*(sign.codes for sign in self._named)):
            counts = (f"{sign.text} {rows:,}" for sign, rows in self._named.most_common())
            raise DataError(
                f"column {quoted(self._column)} names several currencies, in so many rows: "
                f"{listed(counts, 8)}. Pick one with {flag('--where')}, or band each with "
                f"{flag('--by')} {quoted(self._column)}. If the prices are all in one, name it "
                f"with {flag('--currency')}."
            )
        for sign in self._named:
            self._check_against_saved(sign, f"column {quoted(self._column)} says {sign.text}")

    def code(self) -> str | None:
        """The currency column says this of all rows, at its most exact."""
        exact = sorted((len(sign.codes), sign.text) for sign in self._named)
        return exact[0][1] if exact else None

    def for_labels(self) -> Currency:
        """Labels take the stated currency, or else the shortest spelling, in any order of rows."""
        if self.stated:
            return self.stated.display()
        signs = sorted(self._signs, key=lambda sign: (len(sign.text), sign.text, not sign.leads))
        return signs[0].display() if signs else Currency()
