"""Read the columns that a report adds up or splits by. They never decide whether a row is used."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np

from pricebands.core.arrow_arrays import take
from pricebands.core.errors import MAX_PRICE, ColumnError, flag
from pricebands.core.model import NO_DATE, Floats, Mask
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.plan import Planned
from pricebands.core.roles import MONEY, ROLES
from pricebands.core.wording import in_units, joined, phrase, quoted, say
from pricebands.reading.cells.money import AT_LEAST, PERCENT, CellKind
from pricebands.reading.columns import Columns
from pricebands.reading.formats.source import Batch
from pricebands.reading.rows.groups import Groups

# Each planned column's numbers, days, group numbers or fingerprints, for the rows that are used.
# Titles stay an Arrow array.
Finished: TypeAlias = dict[Planned, Any]

COLUMN_LEFT_OUT = NoticeKind("column_left_out", when_quiet=True)
UNREAD_CELLS = NoticeKind("unread_cells", when_quiet=True)
LOWER_BOUNDS = NoticeKind("lower_bounds")
_UNREAD_ROWS = {
    "date": phrase("Such rows stand under No date, and count in all else."),
    "qty": phrase("Such rows add no units, and count in all else."),
    "mean": phrase("Such rows are left out of its average, and count in all else."),
}


def among(column: Any, rows: Mask) -> Any:
    """Cut a column down to these rows, without a copy if they are all of them."""
    if rows.all():
        return column
    return column[rows] if isinstance(column, np.ndarray) else take(column, np.flatnonzero(rows))


def _within_limit(numbers: Floats) -> Floats:
    """Treat the numbers past the limit as unreadable."""
    is_wild = np.abs(numbers) > MAX_PRICE
    return np.where(is_wild, np.nan, numbers) if is_wild.any() else numbers


def unit_prices(prices: Floats, quantities: Floats) -> Floats:
    """Make the price positive on a return that is negative in both price and quantity."""
    is_negative = prices < 0
    if not is_negative.any():
        return prices
    return np.where(is_negative & (quantities < 0), -prices, prices)


def times(prices: Floats, quantities: Floats) -> Floats:
    """Multiply each price by its quantity, so that a return is worth less than nothing."""
    return unit_prices(prices, quantities) * quantities


class Values:
    """Finishes a report's columns through all files, and drops a guess that the rows refute."""

    def __init__(self) -> None:
        self.groups: dict[Planned, Groups] = {}
        self.dropped: dict[Planned, str] = {}  # each with the cause
        self.percentages: set[str] = set()  # the columns that have cells such as 20%
        self.signed: set[str] = set()  # the columns of money that have currency signs
        self._has_plain_numbers: set[str] = set()
        self._unread: Counter[Planned] = Counter()
        self.lower_bounds: Counter[Planned] = Counter()

    @contextmanager
    def dropping_a_bad_guess(self, planned: Planned) -> Iterator[None]:
        """Drop a guessed column that has a fault. In a named one the fault is an error."""
        try:
            yield
        except ColumnError as error:
            if not planned.is_guess or planned.role == "price":
                raise
            self.dropped.setdefault(planned, str(error))

    def read(
        self, wanted: Iterable[Planned], columns: Columns, batch: Batch, usable: Mask
    ) -> Finished:
        """Finish each wanted column for the usable rows."""
        found: Finished = {}
        for planned in wanted:
            if planned not in self.dropped:
                with self.dropping_a_bad_guess(planned):
                    found[planned] = self._read(planned, columns, batch, usable)
        return found

    def read_aside(
        self, wanted: Iterable[Planned], columns: Columns, batch: Batch, rows: Mask
    ) -> Finished:
        """Finish columns for rows that a condition drops, whose cells must settle nothing."""
        found: Finished = {}
        none = np.zeros(batch.size, dtype=bool)
        for planned in wanted:
            if planned not in self.dropped:
                with self.dropping_a_bad_guess(planned):
                    found[planned] = among(self._whole(planned, columns, batch, none), rows)
        return found

    def _read(self, planned: Planned, columns: Columns, batch: Batch, usable: Mask) -> Any:
        if planned.cell_type == "text":
            groups = self.groups.setdefault(planned, Groups(planned.name))
            return groups.of(batch, columns.at[planned], usable)
        return among(self._whole(planned, columns, batch, usable), usable)

    def _whole(self, planned: Planned, columns: Columns, batch: Batch, usable: Mask) -> Any:
        if planned.cell_type in ("id", "name"):
            return batch.ids(columns.at[planned], planned.cell_type)
        if planned.cell_type == "title":
            return batch.cells(columns.at[planned])
        if planned.cell_type == "date":
            return columns.days(planned, batch, usable)
        numbers = _within_limit(self.counts(planned, columns, batch, usable))
        if planned.role == "sum" and planned.name in self.percentages:
            raise ColumnError(
                f"column {quoted(planned.name)} holds percentages, which cannot be added up. "
                f"{flag('--mean')} gives their average."
            )
        if planned.role in MONEY and (planned.is_guess or planned.role != "revenue"):
            return self._checked_money(planned, batch, columns.at[planned], usable, numbers)
        return numbers

    def _checked_money(
        self, planned: Planned, batch: Batch, column: int, usable: Mask, numbers: Floats
    ) -> Floats:
        """Refuse cells that revenue cannot rest on. A word, such as `none`, is only a blank."""
        amounts, form = batch.as_written.amounts(column, "count"), ROLES[planned.role].form
        is_percentage = np.zeros(batch.size, dtype=bool)
        for money, alike in amounts.shapes_among(usable):
            is_percentage |= alike & (money.unit == PERCENT)
            self.signed |= {planned.name} if money.sign else set()
        if form == "percent":
            numbers = np.where(is_percentage, numbers * 100, numbers)
        is_plain = usable & ~is_percentage & (np.abs(numbers) > 0)
        self._has_plain_numbers |= {planned.name} if is_plain.any() else set()
        faults = {"is not one number": usable & (amounts.cell_kinds == int(CellKind.MUDDLED))}
        if form in ("fraction", "percent"):
            faults["is over 100%"] = usable & (np.abs(numbers) > (1 if form == "fraction" else 100))
        elif planned.role not in ("term", "less"):
            faults["is a rate, where an amount was expected"] = is_percentage & (numbers != 0)
        elif planned.name in self.percentages & self._has_plain_numbers:
            faults["stands among both amounts and percentages"] = is_plain | is_percentage
        for trouble, rows in faults.items():
            if rows.any():
                example = batch.example(int(rows.argmax()), column)
                raise ColumnError(f"in column {quoted(planned.name)}, {example} {trouble}.")
        return numbers

    def not_yet_counted(self, columns: Iterable[Planned]) -> list[Planned]:
        """List those of some columns whose unread cells have not been counted."""
        return [planned for planned in columns if planned not in self._unread]

    def count_unread(self, values: Finished, repeats: Floats | None) -> None:
        """Count the used rows that have no number or date in a column."""
        for planned, column in values.items():
            if planned.cell_type in ("count", "date"):
                unread = column == NO_DATE if planned.role == "date" else np.isnan(column)
                self._unread[planned] += int(
                    unread.sum() if repeats is None else repeats[unread].sum()
                )

    def counts(self, planned: Planned, columns: Columns, batch: Batch, usable: Mask) -> Floats:
        """Read a column of counts for all rows, and note those such as `500+`."""
        amounts = batch.as_written.amounts(columns.at[planned], "count")
        for money, alike in amounts.shapes_among(usable):
            if money.unit == AT_LEAST:
                self.lower_bounds[planned] += batch.count(alike)
            if money.unit == PERCENT:
                self.percentages.add(planned.name)
        return columns.numbers(planned, batch, usable)

    def require_readable(self, rows: int) -> None:
        """Reject a guess that would leave most rows out. A named column needs only one cell."""
        for planned, unread in self._unread.items():
            if not (planned.role == "qty" and planned.is_guess):  # revenue was settled by that
                self.require_cells(planned, unread, rows)

    def require_cells(self, planned: Planned, unread: float, rows: float) -> None:
        """Drop a guess that is unread in most rows, and refuse a named column if it is in all."""
        if rows and (unread == rows or (planned.is_guess and 2 * unread > rows)):
            what = "date" if planned.role == "date" else "number"
            where = "any row" if unread == rows else "most rows"
            with self.dropping_a_bad_guess(planned):
                name = quoted(planned.name)
                raise ColumnError(f"column {name} has no readable {what} in {where}.")

    @property
    def unread(self) -> dict[Planned, int]:
        """Count the used rows that have nothing readable in each column."""
        kept = (pair for pair in self._unread.items() if pair[1] and pair[0] not in self.dropped)
        return dict(sorted(kept, key=lambda pair: pair[0].name))

    def notices(self, needs_dates: bool, blank_is_one: bool) -> Iterator[Notice]:
        """Give the notices, once all rows are read.

        A job may have no use for a row without a date, and may count a blank quantity as one.
        """
        for name, rows in {one.name: rows for one, rows in self.lower_bounds.items()}.items():
            where = {"rows": in_units(rows, "row"), "column": quoted(name)}
            yield LOWER_BOUNDS.says(
                say("A + is a lower bound: in {rows} of {column}, 500+ is 500.", **where)
            )
        for planned, cause in self.dropped.items():
            yield COLUMN_LEFT_OUT.says(
                say("Left out {column}: {cause}", column=quoted(planned.name), cause=cause)
            )
        for planned, rows in self.unread.items():
            fate = _UNREAD_ROWS.get(
                planned.role, phrase("Such rows add nothing to its sum, and count in all else.")
            )
            if planned.role == "date" and needs_dates:
                fate = phrase("Such rows are in neither period.")
            if planned.role == "qty" and blank_is_one:
                fate = phrase("Such a row counts as one unit, because its total is in the revenue.")
            where = {"rows": in_units(rows, "row"), "column": quoted(planned.name)}
            found = say("{column} is blank or unreadable in {rows}.", **where)
            yield UNREAD_CELLS.says(joined([found, say(fate)]))
