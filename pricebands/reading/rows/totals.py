"""Follow one file's running sum, and have its labelled rows judged once one adds up.

It is refused if it is the dearest row or the file has totals, unless its label is a brand's: one
that stands on other rows too.
"""

import math
from collections.abc import Callable, Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from pricebands.core.errors import DataError, flag
from pricebands.core.group_names import folded
from pricebands.core.model import Floats, Ints, Mask
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.wording import say, shown_place
from pricebands.reading.formats.header import filled
from pricebands.reading.formats.source import Batch
from pricebands.reading.rows.total_rule import (
    CONCLUSIVE_RUN,
    RELATIVE_SLACK,
    SLACK,
    Label,
    Labelled,
    LineValues,
    Running,
    Unlabelled,
    Verdict,
    is_near,
    judge,
    label_of,
    maybe_labelled,
    words_in,
)

# A Subtotal is no less suspect because a Total and a Grand Total are dearer.
DEAREST_ROWS = 3

TOTAL_MISMATCH = NoticeKind("total_mismatch", when_quiet=True)
# Sales and refunds that cancel out can make very many prices equal the sum so far. Past this many
# in a batch, the rows with labels are picked out first.
FEW_COINCIDENCES = 50
# An average is looked for among so many last rows of a batch.
FOOTER_ROWS = 6


class _Dear(NamedTuple):
    """One of the dearest rows, with what shows whether it adds up."""

    value: float
    batch: Batch
    at: int
    sum_above: float
    is_used: bool


def _rows_labelled(batch: Batch, label: Label) -> int:
    """Count the batch's rows that have the label."""
    texts, text_of_row = batch.texts(label.column)
    alike = [at for at, text in enumerate(texts) if folded(text) == label.text]
    return int(np.count_nonzero(np.isin(text_of_row, alike)))


class Suspects:
    """Gathers one file's rows that could be wrong totals, and refuses them at its end."""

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
        """Keep the dearest of a batch's orders. `rows` are their places, unless all are orders."""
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
        """Note a row that does not add up, if its label is a bare word for total."""
        label = self._label_at(batch, at)
        if label and label.is_bare:
            self._suspects.setdefault(label, (batch, at))

    def refuse(self) -> None:
        """Raise an error for a suspect whose label stands on no other row."""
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
        if _rows_labelled(batch, label) > 1:
            return False
        if not self._lines.can_read_again:
            return True
        batches = self._lines.batches_with(label.column)
        return sum(_rows_labelled(one, label) for one in batches) == 1


class _Row(NamedTuple):
    """A row with its batch, so that its cells can be looked at later."""

    batch: Batch
    at: int
    value: float
    is_used: bool


class _Priced(NamedTuple):
    """A batch's rows that have a price, with the figures that several rules look at."""

    prices: Floats
    rows: Ints | None  # where they stand in the batch, unless every row has a price
    lowest: float
    highest: float
    sum: float

    @classmethod
    def of(cls, values: Floats) -> "_Priced":
        """Gather the rows that have a price, which NaN is not."""
        rows, lowest = None, float(values.min())
        if math.isnan(lowest):
            rows = np.flatnonzero(~np.isnan(values))
            values = values[rows]
            lowest = float(values.min(initial=math.inf))
        with np.errstate(all="ignore"):  # a price past the limit is refused later
            total = float(values.sum())
        return cls(values, rows, lowest, float(values.max(initial=-math.inf)), total)

    def row(self, place: int) -> int:
        """Give the batch's row that has the price at `place`."""
        return place if self.rows is None else int(self.rows[place])


class Totals:
    """Finds the rows of one file that are totals, so that they are not counted as orders."""

    def __init__(
        self,
        column: int,
        width: int,
        following: Callable[[], Iterable[tuple[Batch, Floats]]],
        lines: LineValues,
    ) -> None:
        """`following` gives the batches still to come, each with its prices."""
        self._column, self._width, self._following = column, width, following
        self._lines = lines
        self._lines_are_gone = False  # a total needed the quantities of a pipe's earlier rows
        self._verdict: Verdict | None = None
        self._position = 0  # of the current batch's first row
        self._running = Running(0, 0)
        self._lowest, self._highest = math.inf, -math.inf
        self._first: _Row | None = None
        self._last: _Row | None = None
        self._doubts: list[str] = []
        self._suspects = Suspects(column, self._label, lines)

    def find(self, batch: Batch, values: Floats, wanted: Mask) -> Ints:
        """Find the batch's rows that are totals. `wanted` are those that --where keeps."""
        priced = _Priced.of(values)
        if (
            self._verdict is None
            and len(priced.prices)
            and (
                self._has_candidate(batch, priced)
                or self._closing_sum(batch, priced, self._running) is not None
                or self._may_end_in_an_average(batch, priced)
                or self._may_total_the_lines(batch, priced)
            )
        ):
            self._verdict = self._judged(lambda: chain([(batch, values)], self._following()))
        totals = self._rows_at(batch, self._verdict.skipped if self._verdict else set())
        if self._verdict:
            self._refuse_or_note(self._verdict, batch, wanted)
        if len(totals):
            priced = _Priced.of(np.where(np.bincount(totals, minlength=batch.size), np.nan, values))
        if len(priced.prices):
            self._add(batch, priced, wanted)
        self._position += batch.size
        return totals

    def _rows_at(self, batch: Batch, positions: set[int]) -> Ints:
        found = np.fromiter(positions, dtype=np.intp) - self._position
        return np.sort(found[(found >= 0) & (found < batch.size)])

    def _add(self, batch: Batch, orders: _Priced, wanted: Mask) -> None:
        def row_at(place: int) -> _Row:
            at = orders.row(place)
            return _Row(batch, at, float(orders.prices[place]), bool(wanted[at]))

        count = len(orders.prices)
        self._first, self._last = self._first or row_at(0), row_at(count - 1)
        self._suspects.observe(batch, orders.prices, orders.rows, wanted, self._running.sum)
        self._running = Running(self._running.sum + orders.sum, self._running.orders + count)
        self._lowest = min(self._lowest, orders.lowest)
        self._highest = max(self._highest, orders.highest)

    def _has_candidate(self, batch: Batch, priced: _Priced) -> bool:
        if priced.lowest >= 0 and self._running.sum > 1.01 * priced.highest + 1:
            return False  # the usual case: the sum has left every price behind
        prices = priced.prices
        with np.errstate(all="ignore"):
            above = self._running.sum + np.cumsum(prices) - prices
            near = np.abs(above - prices) <= SLACK + RELATIVE_SLACK * np.abs(prices)
        found = np.flatnonzero(near & (prices != 0))
        found = found if priced.rows is None else priced.rows[found]
        if len(found) > FEW_COINCIDENCES:
            found = found[maybe_labelled(batch, self._column, self._width)[found]]
        labels = (self._label(batch, row) for row in found.tolist())
        return any(label and label.kind == "total" for label in labels)

    def _closing_sum(self, batch: Batch, priced: _Priced, above: Running) -> int | None:
        """Find a last row that is half empty and the exact sum of many, whatever it is called."""
        last = len(priced.prices) - 1
        if last < 0 or above.orders + last < CONCLUSIVE_RUN:
            return None
        value, row = float(priced.prices[last]), priced.row(last)
        is_the_sum = value > 0 and abs(above.sum + priced.sum - 2 * value) <= SLACK
        return row if is_the_sum and 2 * filled(batch.row(row)) <= self._width else None

    def _may_end_in_an_average(self, batch: Batch, priced: _Priced) -> bool:
        prices, above = priced.prices, self._running.sum + priced.sum
        for at in reversed(range(len(prices))[-FOOTER_ROWS:]):
            above, orders = above - float(prices[at]), self._running.orders + at
            if orders and is_near(above / orders, float(prices[at])):
                label = self._label(batch, priced.row(at))
                if label and label.kind == "average":
                    return True
        return False

    def _may_total_the_lines(self, batch: Batch, priced: _Priced) -> bool:
        """Look for a total of the lines' values, which towers over the prices before it."""
        if not (priced.highest > 2 * self._highest or priced.highest >= self._running.sum):
            return False
        at = int(priced.prices.argmax())
        label = self._label(batch, priced.row(at))
        if label is None or label.kind != "total" or self._lines.quantity is None:
            return False
        return bool(label.text or priced.highest >= self._running.sum + priced.prices[:at].sum())

    def _label(self, batch: Batch, row: int) -> Label | None:
        cells = batch.row(row)
        return label_of([*cells, *[""] * (self._width - len(cells))], self._column)

    def _judged(self, unused: Callable[[], Iterable[tuple[Batch, Floats]]]) -> Verdict:
        """Judge totals as sums of prices or, if that explains more rows, of the lines' values."""
        by_price = ((batch, values, values) for batch, values in unused())
        labelled, unlabelled = self._labelled(by_price, self._position, self._running.sum)
        verdict = judge(labelled, unlabelled)
        left = (row for row in labelled if row.position not in verdict.skipped)
        unexplained = any(
            row.label.kind == "total" and (row.is_plain or row.is_emptier) for row in left
        )
        if not unexplained or self._lines.quantity is None:
            return verdict
        if self._position and not self._lines.can_read_again:
            self._lines_are_gone = True
            return verdict
        by_line = judge(*self._labelled(self._lines.from_the_top(unused()), 0, 0))
        return by_line if by_line.skipped > verdict.skipped else verdict

    def _labelled(
        self, batches: Iterable[tuple[Batch, Floats, Floats]], position: int, sum_above: float
    ) -> tuple[list[Labelled], Unlabelled]:
        """Find the labelled rows in batches from `position` on, given their prices and sums."""
        labelled: list[Labelled] = []
        running, previous = Running(sum_above, self._running.orders), self._last
        lowest, highest, of_prices = self._lowest, self._highest, self._running.sum
        for batch, values, worth in batches:
            # Rows that were used already are orders, and all but their worth is counted.
            used = max(self._position - position, 0)
            running = running._replace(sum=running.sum + float(worth[:used].sum()))
            is_order = ~np.isnan(values)
            is_order[:used] = False
            maybe = (
                np.flatnonzero(is_order & maybe_labelled(batch, self._column, self._width))
                if is_order.any()
                else np.empty(0, dtype=np.intp)
            )
            labels = {row: label for row in maybe.tolist() if (label := self._label(batch, row))}
            unused = _Priced.of(np.where(is_order, values, np.nan))
            if (closing := self._closing_sum(batch, unused, running)) is not None:
                labels.setdefault(closing, Label("total", self._column, ""))
            is_order[list(labels)] = False
            orders = np.flatnonzero(is_order)
            sums = running.sum + np.concatenate(([0], np.cumsum(worth[orders])))
            for row, label in labels.items():
                count = int(np.searchsorted(orders, row))
                if count:
                    previous = _Row(batch, int(orders[count - 1]), 0, True)
                above = Running(float(sums[count]), running.orders + count)
                signs = _signs_of_a_total(label, batch.row(row), previous)
                amounts = float(values[row]), float(worth[row])
                labelled.append(Labelled(position + row, label, *amounts, above, *signs))
            running = Running(float(sums[-1]), running.orders + len(orders))
            position += batch.size
            if len(orders):
                previous = _Row(batch, int(orders[-1]), 0, True)
                lowest = min(lowest, float(values[orders].min()))
                highest = max(highest, float(values[orders].max()))
                of_prices += float(values[orders].sum())
        mean = of_prices / max(running.orders, 1)
        return labelled, Unlabelled(running.orders, lowest, highest, mean)

    def _refuse_or_note(self, verdict: Verdict, batch: Batch, wanted: Mask) -> None:
        """Refuse a wanted row that contradicts the totals, and note a doubtful one."""
        for row in self._rows_at(batch, verdict.contradicting):
            if wanted[row]:
                raise DataError(
                    f"{batch.example(row, self._column)} is not the sum of the rows above it, "
                    "though the other rows with its label are totals. Mend it, or leave those "
                    f"rows out with {flag('--where')}."
                )
        doubts = [row for row in self._rows_at(batch, verdict.doubtful) if wanted[row]]
        self._doubts += [batch.example(row, self._column) for row in doubts[:3]]
        for row in doubts:
            self._suspects.add(batch, int(row))

    def close(self) -> list[Notice]:
        """End the file, with an error or a notice for a likely total that could not be skipped."""
        if self._first and self._last and self._running.orders > 2:
            self._refuse_a_total_on_top(self._first)
        if self._last and self._last.is_used and self._running.orders > 1:
            self._check_last(self._last)
        if self._running.orders > 1:
            self._suspects.refuse()
        if not self._doubts:
            return []
        message = say("A row is called a total but is not the sum of the others, so it was used.")
        return [
            TOTAL_MISMATCH.says(message, say("See {places}.", places=shown_place(self._doubts[0])))
        ]

    def _stands_alone_as_a_total(self, row: _Row) -> bool:
        label = self._label(row.batch, row.at)
        return label is not None and label.is_bare and _rows_labelled(row.batch, label) == 1

    def _refuse_a_total_on_top(self, first: _Row) -> None:
        adds_up = first.value != 0 and is_near(self._running.sum - first.value, first.value)
        if first.is_used and adds_up and self._stands_alone_as_a_total(first):
            raise DataError(
                f"{first.batch.example(first.at, self._column)} is the total of the rows under "
                f"it. Delete that row, or leave it out with {flag('--where')}."
            )

    def _check_last(self, last: _Row) -> None:
        if last.value < self._highest:
            return
        label = self._label(last.batch, last.at)
        if label is None or not label.is_bare:
            return
        example = last.batch.example(last.at, self._column)
        is_half = last.value != 0 and is_near((self._running.sum - last.value) / 2, last.value)
        if is_half and self._stands_alone_as_a_total(last):
            raise DataError(
                f"the total {example} is half the sum of the rows above, so they include "
                "subtotals that are not marked as such. Export the rows without them."
            )
        if self._lines_are_gone and self._stands_alone_as_a_total(last):
            raise DataError(
                f"{example} may be the total of price times quantity, which cannot be checked in "
                "a pipe this long. Give the file's path, or delete that row."
            )
        self._doubts.append(example)


def _signs_of_a_total(
    label: Label, cells: list[str], order_above: _Row | None
) -> tuple[bool, bool]:
    """Tell whether the label is plain, and whether its row is emptier than the order above."""
    above = order_above.batch.row(order_above.at) if order_above else []
    names_its_group = bool(label.rest) and label.rest in (words_in(folded(cell)) for cell in above)
    return label.is_bare or names_its_group, filled(cells) < filled(above)
