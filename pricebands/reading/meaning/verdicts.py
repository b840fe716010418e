"""Which rows were no sales. A refund's fate depends on other rows, so all must be read first."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from pricebands.core.errors import DataError
from pricebands.core.model import NO_ID, Fingerprints, Floats, Ints, Mask
from pricebands.core.plan import Planned
from pricebands.reading.cells.fingerprints import mixed
from pricebands.reading.lines import Lines
from pricebands.reading.meaning.statuses import NO_STATUS, Statuses, in_order_of_asking
from pricebands.reading.worth import Parts, Pricing, Rows

NOTHING_PAID = "nothing paid"


class JudgedLines(NamedTuple):
    """Some lines, with their statuses by column, and the status that leaves each line out."""

    lines: Lines
    statuses: list[Ints]
    against: Ints  # NO_STATUS for a sale


@dataclass(frozen=True, eq=False)
class Verdicts:
    """The rules that leave rows out, and what they have learnt from all the rows."""

    pricing: Pricing
    is_not_sold: Mask  # for each number of a status
    is_refunded: Mask
    is_blank: Mask
    unpaid: int  # the number for a row of which nothing was paid
    # For a column that stands once for the order: the orders that it speaks against, and why.
    of_orders: dict[Planned, tuple[Fingerprints, Ints]] = field(default_factory=dict)
    # These rows, counted from the first, are marked refunded but stay, since others net them.
    netted: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    # These sales, by order and amount, stand as sold, and a cancelled negative row reverses each.
    voided: Fingerprints = field(default_factory=lambda: np.empty(0, np.uint64))

    @classmethod
    def of(
        cls, parts: Parts, pricing: Pricing, statuses: Statuses, has_negatives: bool
    ) -> "Verdicts":
        """Look at all the lines, as far as their statuses need that."""
        plan = pricing.plan
        stated = plan.name("revenue") or plan.price
        unpaid = statuses.add(stated, NOTHING_PAID) if plan.of("due") else NO_STATUS
        fates = statuses.with_fate("not_sold"), statuses.with_fate("refunded")
        found = cls(pricing, *fates, statuses.is_blank, unpaid)
        shared = [
            one for one in in_order_of_asking(plan.columns) if one.name in plan.meaning.per_order
        ]
        if plan.of("order") and (found.is_not_sold | found.is_refunded).any():
            found = replace(
                found, of_orders={one: found._against_orders(parts, one) for one in shared}
            )
        if has_negatives and found.is_not_sold.any() and plan.meaning.reconciles:
            found = replace(found, voided=found._voided(parts))
        if has_negatives and found.is_refunded.any():
            found = replace(found, netted=found._netted(parts))
        return found

    def judged(self, parts: Parts) -> Iterator[JudgedLines]:
        """Judge all the lines that no condition drops."""
        for first, lines in _numbered(parts):
            if not lines.is_aside:
                statuses = self._statuses(lines)
                against, refunded = self._against(lines, statuses)
                if refunded.any():
                    low, high = np.searchsorted(self.netted, [first, first + len(lines)])
                    refunded[self.netted[low:high] - first] = NO_STATUS
                yield JudgedLines(lines, statuses, np.where(against, against, refunded))

    def _orders(self, lines: Lines) -> Fingerprints:
        order = self.pricing.plan.one("order")
        ids: Fingerprints = lines.column(order) if order else np.full(len(lines), NO_ID)
        return ids

    def _against_orders(self, parts: Parts, column: Planned) -> tuple[Fingerprints, Ints]:
        keys, numbers = [np.zeros(1, np.uint64)], [np.zeros(1, np.intp)]
        for lines in parts():
            own, ids = lines.column(column), self._orders(lines)
            rows = (self.is_not_sold | self.is_refunded)[own] & (ids != NO_ID)
            keys.append(mixed(ids, lines.file_numbers)[rows])
            numbers.append(own[rows])
        orders, firsts = np.unique(np.concatenate(keys), return_index=True)
        return orders, np.concatenate(numbers)[firsts]

    def _statuses(self, lines: Lines) -> list[Ints]:
        found = []
        for planned in in_order_of_asking(self.pricing.plan.columns):
            own = lines.column(planned)
            if planned in self.of_orders:
                orders, numbers = self.of_orders[planned]
                keys = mixed(self._orders(lines), lines.file_numbers)
                at = np.minimum(np.searchsorted(orders, keys), len(orders) - 1)
                own = np.where((orders[at] == keys) & self.is_blank[own], numbers[at], own)
            found.append(own)
        return found

    def _against(self, lines: Lines, statuses: list[Ints]) -> tuple[Ints, Ints]:
        """Give the status that makes each line no sale, and the one that calls it refunded."""
        against, refunded = np.zeros((2, len(lines)), dtype=np.intp)
        for numbers in reversed(statuses if (self.is_not_sold | self.is_refunded).any() else []):
            against = np.where(self.is_not_sold[numbers], numbers, against)
            refunded = np.where(self.is_refunded[numbers], numbers, refunded)
        rows = Rows(lines, self.pricing)
        if rows.is_unpaid is not None:
            against = np.where(rows.is_unpaid & ((against | refunded) == 0), self.unpaid, against)
        if len(self.voided):
            against[(rows.takings < 0) & np.isin(self._by_amount(lines), self.voided)] = NO_STATUS
        if refunded.any():
            refunded[rows.is_partly_refunded] = NO_STATUS
        return against, refunded

    def _by_amount(self, lines: Lines) -> Fingerprints:
        ids, cents = self._orders(lines), np.rint(np.abs(Rows(lines, self.pricing).takings) * 100)
        return np.where(ids == NO_ID, NO_ID, mixed(ids, cents))

    def _voided(self, parts: Parts) -> Fingerprints:
        """Find the sales that a till voids with a negative row, and leaves marked as sold."""

        def keys(are_sales: bool) -> Iterator[Fingerprints]:
            for lines in parts():
                against, refunded = self._against(lines, self._statuses(lines))
                is_sale = self._is_a_sale(lines)
                rows = (
                    is_sale & (against + refunded == 0) if are_sales else ~is_sale & (against > 0)
                )
                yield self._by_amount(lines.among(rows))

        negative = np.setdiff1d(np.concatenate(list(keys(False))), np.array([NO_ID]))
        sales = keys(True) if len(negative) else ()
        return np.concatenate([negative[:0], *(np.intersect1d(some, negative) for some in sales)])

    def _netted(self, parts: Parts) -> Ints:
        """Find the rows marked refunded that a negative row reverses, and those negative rows."""
        found = []
        for first, lines in _numbered(parts):
            against, refunded = self._against(lines, self._statuses(lines))
            rows = Rows(lines, self.pricing)
            is_return = (
                rows.takings < 0 if not self.pricing.plan.meaning.reconciles else rows.is_return
            )
            columns = (
                first + np.arange(len(lines)),
                self._orders(lines),
                np.rint(rows.takings * 100),
                refunded != NO_STATUS,
                np.zeros(len(lines), dtype=bool) if is_return is None else is_return,
                lines.times_over,
            )
            wanted = (against == NO_STATUS) & ((refunded != NO_STATUS) | (rows.takings < 0))
            found.append([column[wanted] for column in columns])
        entries = _Entries(*(np.concatenate(column) for column in zip(*found, strict=True)))
        negative = np.unique(entries.orders[(entries.cents < 0) & (entries.orders != NO_ID)])
        with_sales = (
            np.intersect1d(self._orders(one)[self._is_a_sale(one)], negative) for one in parts()
        )
        return entries.rows[_stays(entries, np.concatenate(list(with_sales)))]

    def _is_a_sale(self, lines: Lines) -> Mask:
        return Rows(lines, self.pricing).takings > 0


def _numbered(parts: Parts) -> Iterator[tuple[int, Lines]]:
    first = 0
    for lines in parts():
        yield first, lines
        first += len(lines)


class _Entries(NamedTuple):
    """The rows that are negative or are marked refunded."""

    rows: Ints
    orders: Fingerprints
    cents: Floats
    is_refunded: Mask
    is_return: Mask
    repeats: Floats


def _stays(entries: _Entries, orders_with_sales: Fingerprints) -> Mask:
    """Tell which entries stay. A refunded sale stays if a negative row of its own reverses it."""
    _, orders, cents, is_refunded, is_return, repeats = entries
    is_negative, has_order = cents < 0, orders != NO_ID
    places = np.unique(orders, return_inverse=True)[1]

    def in_its_order(numbers: Floats | Mask) -> Floats:
        return np.bincount(places, numbers * repeats * has_order)[places].astype(np.float64)

    has_refund = in_its_order(is_refunded & ~is_negative) > 0
    is_reversed = (in_its_order(is_negative & is_return) > 0) | (in_its_order(cents) == 0)
    is_reversed &= has_order
    # A coupon goes with the refunded order that it was for.
    stays = is_reversed | (is_negative & ~(has_refund & is_refunded))
    # A negative row with no sale in its own order, such as a credit note, reverses one like it.
    is_loose = is_negative & ~np.isin(orders, orders_with_sales)
    sizes, size_of_loose = np.unique(-cents[is_loose], return_inverse=True)
    waiting = np.flatnonzero(~stays & np.isin(cents, sizes))
    waiting = waiting[np.lexsort((orders[waiting], cents[waiting]))]
    available = np.bincount(size_of_loose, repeats[is_loose])[
        np.searchsorted(sizes, cents[waiting])
    ]
    before = np.cumsum(repeats[waiting]) - repeats[waiting]
    before -= before[np.searchsorted(cents[waiting], cents[waiting])]
    if ((before < available) & (before + repeats[waiting] > available)).any():
        raise DataError(
            "only some of a lazy frame's equal refunded rows are reversed by negative ones, and "
            "its engine cannot tell them apart. Collect the frame first."
        )
    stays[waiting[before < available]] = True
    return np.asarray(stays)
