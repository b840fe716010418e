"""This decides whether the day, the month or the year comes first in dates like 01/02/24."""

from itertools import combinations
from typing import Self

import numpy as np

from pricebands.core.errors import ColumnError, flag
from pricebands.core.model import NO_DATE, Ints, Mask
from pricebands.core.wording import quoted
from pricebands.reading.cells.dates import ORDERS, Dates
from pricebands.reading.conventions.base import Convention
from pricebands.reading.formats.source import Batch, Source

# Read from the wrong end, a month of days such as 31/12/24 becomes three decades.
EXTRA_YEARS = 12


class DateOrdering(Convention):
    """A column's order of day, month and year is the one that none of its dates rules out."""

    def __init__(self, source: Source, column: int, told: str | None = None) -> None:
        super().__init__(source, column)
        self._told = told
        self._ruled_out: dict[str, str] = {}  # each order maps to a cell that it cannot read
        self._differences: dict[tuple[str, str], str] = {}  # a cell that two orders read apart
        self._spans: dict[str, tuple[int, int]] = {}

    def fresh(self) -> Self:
        return type(self)(self.source, self.column)

    def read(self, batch: Batch) -> Ints:
        """Read a batch's dates as days since 1970, in the column's order."""
        return batch.dates(self.column).read_with(self.order())

    def order(self) -> str:
        """The chosen order is used. Where the choice does not matter, any possible one will do."""
        return self.choice or self._possible()[0]

    def observe(self, batch: Batch, rows: Mask) -> None:
        """Rows that are left out count too: an export writes all of its dates one way."""
        dates = batch.dates(self.column)
        if not len(dates.open_rows):
            return
        valid = {order: days != NO_DATE for order, days in dates.readings.items()}
        is_date = np.logical_or.reduce(list(valid.values()))
        for order in self._possible():
            if (misfit := is_date & ~valid[order]).any():
                row = int(dates.open_rows[misfit.argmax()])
                self._ruled_out[order] = batch.example(row, self.column)
        self._check()
        if len(self._possible()) > 1 and is_date.any():
            self._observe_spans(dates, is_date)
            for pair, at in self._differing(dates).items():
                self._differences[pair] = batch.example(at, self.column)

    def require_for(self, value: Dates, text: str) -> None:
        """A condition's own value may need the order, though no cell does."""
        for pair in self._differing(value):
            self._differences[pair] = quoted(text)

    def _differing(self, dates: Dates) -> dict[tuple[str, str], int]:
        found = {}
        for first, second in combinations(self._possible() if dates.readings else (), 2):
            days, others = dates.readings[first], dates.readings[second]
            differs = (days != others) & (days != NO_DATE) & (others != NO_DATE)
            if (first, second) not in self._differences and differs.any():
                found[first, second] = int(dates.open_rows[differs.argmax()])
        return found

    def _observe_spans(self, dates: Dates, is_date: Mask) -> None:
        for order in self._possible():
            days = [*self._spans.get(order, ())]
            days += dates.readings[order][is_date].min(), dates.readings[order][is_date].max()
            self._spans[order] = int(min(days)), int(max(days))

    def _possible(self) -> list[str]:
        return [order for order in ORDERS if order not in self._ruled_out]

    def _likely(self) -> list[str]:
        possible = self._possible()
        if not self._spans:
            return possible
        years = {order: np.diff(self._spans[order])[0] / 365.25 for order in possible}
        return [order for order in possible if years[order] < min(years.values()) + EXTRA_YEARS]

    def _check(self) -> None:
        if self._told in self._ruled_out:
            raise ColumnError(
                f"{flag('--date-order', self._told)} does not fit "
                f"{self._ruled_out[str(self._told)]}. Leave {flag('--date-order')} out."
            )
        if not self._possible():
            cells = dict.fromkeys(self._ruled_out[order] for order in ("dmy", "mdy"))
            raise ColumnError(
                f"column {quoted(self.name)} mixes orders of day and month: {' and '.join(cells)}. "
                "Write them one way."
            )

    def proven(self) -> str | None:
        possible = self._possible()
        return self._told or (possible[0] if len(possible) == 1 else None)

    def is_needless_for(self, batch: Batch) -> bool:
        return not len(batch.dates(self.column).open_rows)

    def matters(self) -> bool:
        return any(pair in self._differences for pair in combinations(self._possible(), 2))

    def last_resort(self, pooled: str | None) -> str:
        if pooled in self._possible():
            return str(pooled)
        likely = self._likely()
        doubts = [self._differences[p] for p in combinations(likely, 2) if p in self._differences]
        if not doubts:
            return likely[0]
        raise ColumnError(
            f"{doubts[0]} could be read as {' or '.join(likely)}, and no cell of column "
            f"{quoted(self.name)} settles it. "
            f"Name the order with {flag('--date-order', 'dmy|mdy|ymd')}."
        )
