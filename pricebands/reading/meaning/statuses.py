"""Read the statuses that show a row to be no sale: cancelled, refunded, or no product."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from pricebands.core.group_names import clean, folded, squeezed
from pricebands.core.model import Floats, Ints, Mask
from pricebands.core.plan import Kind, Planned
from pricebands.core.roles import STATUSES, Role
from pricebands.reading.cells.names import one_of, says, word_in
from pricebands.reading.cells.status_words import Fate, fate_of, status_role
from pricebands.reading.formats.source import Batch, Source
from pricebands.reading.layouts import Layout
from pricebands.reading.options import ReadOptions
from pricebands.reading.rows.where import condition_for
from pricebands.reading.vocabulary import words

NO_STATUS = 0  # the number of a cell that says nothing
# A column lists so many different words that are not known. The others are added up as one.
MOST_UNKNOWN = 50
OTHER_VALUES = "(other)"
# A column that only its values show to be a status has at most so many in its first rows.
MOST_UNNAMED, BY_ITS_VALUES = 12, "values"
# These say what a row is. The others say what became of its order.
_OF_THE_ROW = ("line_type", "tip_line", "entry_type", "row_type", "listed_status")
# A flag's cell may be a date or an id, so it is shown by what it means.
_FLAGS = {"cancelled_flag": "cancelled", "refunded_flag": "refunded", "no_sale_flag": "yes"}


def named_status(source: Source, name: str, kind: Kind) -> Planned:
    """Plan a column that --status names. Its own name says which sort of status it holds."""
    column = source.header.find(name, source.name)
    role = _role_of(source, column, kind)
    return Planned(role or _plain_role(kind), source.header.title(column), "option", name)


def guessed_statuses(source: Source, kind: Kind) -> list[Planned]:
    """List the columns whose names are those of a status, unless their first cells are not."""
    found = []
    for column in range(len(source.header.names)):
        if role := _role_of(source, column, kind):
            # A name that stands twice has only a number for its title, so the name is judged.
            planned = Planned(role, source.header.names[column], "name")
            cells = set(source.sample(column))
            if role == "paid_flag" and not all(fate_of(cell, role) for cell in cells):
                continue  # it holds the amounts that were paid
            if not cells or is_a_status(planned, ((cell, fate_of(cell, role)) for cell in cells)):
                found.append(Planned(role, source.header.title(column), "name"))
    if kind == "sales" and not any(one.role == "status" for one in found):
        found += _unnamed_statuses(source, {one.name for one in found})
    return found


def _unnamed_statuses(source: Source, taken: Collection[str]) -> Iterator[Planned]:
    """Yield the columns of any other name whose first cells are all known statuses."""
    for column, name in enumerate(source.header.names):
        title = source.header.title(column)
        if title in taken or says(name, words("other_status")):
            continue
        cells = set(source.sample(column))
        if 0 < len(cells) <= MOST_UNNAMED and all(fate_of(cell, "status") for cell in cells):
            yield Planned("status", title, "name", named_like=BY_ITS_VALUES)


def is_a_status(planned: Planned, values: Iterable[tuple[str, Fate | None]]) -> bool:
    """Tell whether a guessed column has a known value, or a name that leaves no doubt."""
    if planned.named_like == BY_ITS_VALUES:
        fates = dict(values)  # what is only rejected or failed may be a claim or a test
        return "sold" in fates.values() and any(says(one, words("cancelled")) for one in fates)
    is_plain = planned.role == "status" and not says(planned.name, words("place_or_status"))
    # OK may be Oklahoma, and New York is no new order.
    known = (
        fate
        for value, fate in values
        if planned.role != "status"
        or fate != "sold"
        or (value.upper() != "OK" and " " not in value)
    )
    return planned.reason != "name" or is_plain or any(known)


def _plain_role(kind: Kind) -> Role:
    return "status" if kind == "sales" else "offer_status"


def _role_of(source: Source, column: int, kind: Kind) -> Role | None:
    names = source.header.names
    role = status_role(names[column])
    if kind != "sales":
        return "offer_status" if role == "status" else None
    if role != "row_type":
        return role
    # A payment account's statement has fees, and what is left after them.
    if all(any(says(name, words(key)) for name in names) for key in ("fee", "balance")):
        return "entry_type"
    # Beside rows called Sale, one called Fee or Shipping is no product.
    cells = set(source.sample(column))
    has_sales = any(fate_of(cell, role) == "sold" for cell in cells)
    has_charges = any(re.search(f"{word_in('no_product')}$", cell.casefold()) for cell in cells)
    return "line_type" if has_sales and has_charges else role


def not_replaced(statuses: list[Planned], source: Source, options: ReadOptions) -> list[Planned]:
    """Drop the statuses that a --where replaces: on one of an order's, it replaces them all."""
    conditions = (condition_for(written, source.header) for written in options.where)
    asked = {source.header.title(source.header.find(one.column, source.name)) for one in conditions}
    is_replaced = any(one.name in asked and one.role not in _OF_THE_ROW for one in statuses)
    kept = (one for one in statuses if one.role in _OF_THE_ROW or not is_replaced)
    return [one for one in kept if one.name not in asked]


class Status(NamedTuple):
    """One value of a column, and what it says about its rows."""

    column: str
    value: str
    fate: Fate | None


class Statuses:
    """The values of all columns of statuses, which are numbered from 1 as they are met."""

    def __init__(self, layout: Layout | None, no_sale: Iterable[tuple[str, str]] = ()) -> None:
        """`no_sale` has the columns and the values that options call no sale."""
        self._layout = layout
        self._no_sale = {(squeezed(column), folded(value)) for column, value in no_sale}
        self._numbers = {Status("", "", None): NO_STATUS}
        self._unknown: dict[str, int] = {}

    def of(self, planned: Planned, batch: Batch, column: int, rows: Mask, prices: Floats) -> Ints:
        """Give the number of each of these rows' values in a column."""
        texts, text_of_row = batch.texts(column)
        places = text_of_row[rows]
        numbers = [self._number(planned, text, False) for text in texts]
        if planned.role == "entry_type":
            numbers += [self._number(planned, text, True) for text in texts]
            # With no price to show its sign, a refund is taken for one that was paid out.
            is_refund = self.with_fate("refunded")[numbers[len(texts) :]][places]
            places = places + len(texts) * np.where(np.isnan(prices), is_refund, prices < 0)
        return np.array(numbers, dtype=np.intp)[places]

    def _number(self, planned: Planned, text: str, is_negative: bool) -> int:
        role, value = planned.role, clean(text)
        if role == "tip_line":  # its other values are the names of all the products
            is_tip = re.fullmatch(one_of("tip"), value.casefold())
            return self.add(planned.name, value) if is_tip else NO_STATUS
        fate = None if role == "listed_status" else fate_of(text, role, is_negative)
        if (
            role == "no_sale_flag"
            and planned.reason != "name"
            and fate is None
            and re.search("[1-9]", value)
        ):
            fate = "not_sold"  # such as the id of the line that this one is a part of
        is_sold = (
            self._layout.says_sold(planned.asked_as or planned.name, value)
            if self._layout
            else None
        )
        names = {squeezed(planned.name), squeezed(planned.asked_as or planned.name)}
        is_sold = (
            False if any((name, folded(value)) in self._no_sale for name in names) else is_sold
        )
        if is_sold is not None and not (is_sold and fate == "returned"):
            fate = "sold" if is_sold else "not_sold"
        if fate in ("sold", None) and (role in _FLAGS or (not value and role != "status")):
            return NO_STATUS
        if fate is None and role == "listed_status":
            return NO_STATUS
        status = Status(planned.name, _FLAGS.get(role, value), fate)
        if status not in self._numbers and fate in ("sold", None):
            self._unknown[planned.name] = self._unknown.get(planned.name, 0) + 1
            if self._unknown[planned.name] > MOST_UNKNOWN:
                status = Status(planned.name, OTHER_VALUES, None)
        return self._numbers.setdefault(status, len(self._numbers))

    def listed(self) -> list[Status]:
        """List the statuses by their numbers. A column with too many values has just one."""
        crowded = {name for name, count in self._unknown.items() if count > MOST_UNKNOWN}
        return [
            one._replace(value=OTHER_VALUES)
            if one.column in crowded and one.fate in ("sold", None)
            else one
            for one in self._numbers
        ]

    def with_fate(self, fate: Fate) -> Mask:
        """Tell for each number whether its status has this fate."""
        return np.array([status.fate == fate for status in self._numbers])

    @property
    def is_blank(self) -> Mask:
        """For each number, whether its cell says nothing."""
        return np.array([not status.value for status in self._numbers])

    def add(self, column: str, value: str) -> int:
        """Number a reason for leaving rows out."""
        return self._numbers.setdefault(Status(column, value, "not_sold"), len(self._numbers))


def in_order_of_asking(columns: Iterable[Planned]) -> list[Planned]:
    """Sort columns of statuses, so that a row is left out for the same reason in any file."""
    statuses = (one for one in columns if one.role in STATUSES)
    return sorted(statuses, key=lambda one: (STATUSES.index(one.role), one.name))
