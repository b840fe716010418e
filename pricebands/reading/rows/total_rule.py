"""Which rows are totals, by their labels and their sums.

The quantities are read only once a row looks like such a total.

A row is a total if it is the sum of the orders since the top of the file or an earlier total, and
its label stands on no row that is not. As chance can do that too, it must also show two signs of a
total; the lines under it go with it only where the arithmetic shows what they are. An average
under the last order needs no total above it. A last row that has no name needs no other sign if it
is the exact sum of many orders.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from pricebands.core.arrow_arrays import Cells, cells_of, filled_cells, matching
from pricebands.core.group_names import folded
from pricebands.core.model import Floats, Mask
from pricebands.reading.cells import amounts
from pricebands.reading.cells.money import is_price, parse_count
from pricebands.reading.conventions.writing import DecimalMark
from pricebands.reading.formats.header import Row
from pricebands.reading.formats.source import Batch, Needs
from pricebands.reading.guess import guess

_WORDS = (
    r"(?:grand[ -]|sub-?|sous-|eind)?tota(?:l[est]?|al|ux)(?: g[eé]n[eé]ral| geral)?"
    r"|(?:zwischen|end|total|del)?sum(?:me|ma|a)?|som(?:me|a)|(?:ins)?gesamt\w*|ergebnis|overall"
    r"|(?:общий )?итого?|всего|разом|усього|toplam|razem|ogółem|celkem|yhteensä|összesen|i alt"
    r"|jumlah|tổng(?: cộng)?|σύνολ[οα]|المجموع|الإجمالي|סה.כ|कुल|รวม"
)
_UNSPACED = r"[合总總総小共集]\s*[计計]|[总總][和额額]|汇总|[합소총]\s*계|총합"
_TOTAL = re.compile(rf"(?<!\w)(?:{_WORDS})(?!\w)|{_UNSPACED}")
LabelKind: TypeAlias = Literal["total", "charge", "discount", "average", "count", "extreme"]
_UNDER_A_TOTAL: dict[LabelKind, str] = {
    "charge": r"(?:sales )?tax(?:es)?|vat|gst|mwst|tva|iva|shipping|delivery|versand|tip",
    "discount": r"discount|rabatt|remise|descuento",
    "average": r"average|avg|mean|median|durchschnitt|mittelwert|moyenne|promedio|среднее|平均值?",
    "count": r"count|anzahl",
    "extreme": r"min(?:imum)?|max(?:imum)?",
}
_ANY_LABEL = re.compile("|".join((_WORDS, _UNSPACED, *_UNDER_A_TOTAL.values())))

# Cells are often rounded for show while their total is not.
SLACK, RELATIVE_SLACK = 0.011, 1e-3
SIGNS_NEEDED = 2
# One order seldom costs just what so many others add up to.
LONG_RUN = 4
# The exact sum of so many orders is a total, even if it looks just like them.
CONCLUSIVE_RUN = 8


class Label(NamedTuple):
    """The cell that suggests that its row is a total, a charge or a statistic."""

    kind: LabelKind
    column: int
    text: str  # empty for a row that has only numbers
    # The words beside the total word: "kitchen" of "Kitchen Total".
    rest: str = ""

    @property
    def is_bare(self) -> bool:
        """Whether the label is a word for total with nothing beside it."""
        return self.kind == "total" and bool(self.text) and not self.rest


def label_of(row: Row, price: int) -> Label | None:
    """Find a row's label: a word for total in any cell, or one such as Tax in its first text.

    A row that has only numbers and starts with a blank cell may be a total too.
    """
    others = {at: folded(cell) for at, cell in enumerate(row) if at != price}
    first = min(others, default=None)
    if first is None or (others[first] and not any(map(_ANY_LABEL.search, others.values()))):
        return None  # most rows end here, before the slow question of which cells are prices
    words = {at: text for at, text in others.items() if text and not is_price(text)}
    for column, text in words.items():
        if _TOTAL.search(text):
            return Label("total", column, text, words_in(_TOTAL.sub(" ", text)))
    if not words:
        return None if others[first] else Label("total", first, "")
    column, text = next(iter(words.items()))
    for kind, pattern in _UNDER_A_TOTAL.items():
        if re.fullmatch(rf"(?:{pattern})[\W\d]*", text):
            return Label(kind, column, text)
    return None


def words_in(text: str) -> str:
    """Keep only the words of a text, with one space between them."""
    return " ".join(re.findall(r"\w+", text))


def _having(cells: Cells, kinds: Iterable[LabelKind]) -> Mask:
    """Mark the cells that may have a word for total, or for these kinds of line under it."""
    words = "|".join((_WORDS, *(_UNDER_A_TOTAL[kind] for kind in kinds)))
    pattern = rf"(^|[^a-z])({words})($|[^a-z])|{_UNSPACED}"
    return matching(cells.view(pa.string()), pattern, any_case=True)


def mentions_a_total(text: str) -> bool:
    """Tell whether a total or an average is named. If not, a total needs a blank start."""
    return bool(_having(cells_of([folded(text)]), ["average"])[0])


def maybe_labelled(batch: Batch, price: int, width: int) -> Mask:
    """Quickly mark every row that has a label, and a few that turn out to have none."""
    found = np.zeros(batch.size, dtype=bool)
    if width > 1:
        found |= ~filled_cells(batch.cells(1 if price == 0 else 0))
    for cells in batch.all_text():
        found |= _having(cells, _UNDER_A_TOTAL)
    return found


class LineValues:
    """One file's rows with their prices, and with what each line is worth."""

    def __init__(self, price: DecimalMark) -> None:
        self._price, self._source = price, price.source

    @cached_property
    def quantity(self) -> int | None:
        """Guess the quantity's column, even if one is named, so that naming one changes no row."""
        return guess(self._source, "qty", [self._price.column])

    @property
    def can_read_again(self) -> bool:
        """Tell whether the rows can be read again, as a pipe's cannot."""
        return self._source.can_read_again

    def batches_with(self, column: int) -> Iterable[Batch]:
        """Read the file again from the top, for the cells of one column."""
        price = self._price.column
        return self._source.batches(Needs(price, frozenset({price, column})))

    def from_the_top(
        self, unused: Iterable[tuple[Batch, Floats]]
    ) -> Iterator[tuple[Batch, Floats, Floats]]:
        """Read a file again. Of a pipe, the `unused` batches must be all that it has."""
        price, column = self._price, self.quantity
        assert column is not None
        if self.can_read_again:
            batches = self._source.batches(Needs(price.column, frozenset({price.column, column})))
            unused = ((batch, price.read(batch.as_written)) for batch in batches)
        for batch, prices in unused:
            if self.can_read_again:
                counts = batch.as_written.amounts(column, "count")
            else:
                cells = ["".join(batch.row(at)[column : column + 1]) for at in range(batch.size)]
                counts = amounts.of_cells(cells_of(cells), parse_count)
            with np.errstate(all="ignore"):
                worth = prices * counts.read_with(price.known())
            yield batch, prices, np.where(np.isfinite(worth), worth, 0)


def is_near(sum_: float, value: float) -> bool:
    """Tell whether rounding could explain the difference between a sum and a value."""
    return abs(sum_ - value) <= SLACK + RELATIVE_SLACK * abs(value)


class Running(NamedTuple):
    """The sum and the count of the orders so far."""

    sum: float
    orders: int


class Labelled(NamedTuple):
    """A row that may be a total, with the evidence by which it is judged."""

    position: int  # among the file's rows
    label: Label
    value: float
    worth: float  # what it adds to the sum, if it is an order
    above: Running  # of the rows above that have no label
    is_plain: bool  # "Total", or "Kitchen Total" under a row of Kitchen
    is_emptier: bool  # it has fewer filled cells than the order above it


class Unlabelled(NamedTuple):
    """The rows that have no label, known only by their count and a few prices."""

    orders: int
    lowest: float
    highest: float
    mean: float


@dataclass
class Verdict:
    """The positions of the rows to skip, to warn of and to refuse."""

    skipped: set[int] = field(default_factory=set)
    # These are plainly called totals, in a file that has totals, and yet do not add up.
    doubtful: set[int] = field(default_factory=set)
    # These do not add up, though most rows with the same label do.
    contradicting: set[int] = field(default_factory=set)


def judge(rows: list[Labelled], unlabelled: Unlabelled) -> Verdict:
    """Walk the rows again and again, taking more of them as orders, until every total holds up."""
    verdict, orders = Verdict(), set[int]()
    while True:
        walk = _Walk(unlabelled, orders)
        for row in rows:
            walk.take(row)
        on_orders = {row.label for row in walk.ordinary}
        refuted = next((row.label for row in walk.totals if row.label in on_orders), None)
        if refuted is not None:
            alike = [row for row in rows if row.label == refuted]
            odd = {row.position for row in alike if row not in walk.totals}
            if sum(walk.totals.get(row, 0) > 1 for row in alike) > len(odd):
                verdict.contradicting |= odd
            orders |= {row.position for row in alike}
        elif weak := walk.unconvincing():
            orders |= weak
        else:
            break
    verdict.skipped = {row.position for row in (*walk.totals, *walk.summaries)}
    if rows and not verdict.skipped and _is_a_nameless_grand_total(rows[-1], rows[:-1], unlabelled):
        verdict.skipped = {rows[-1].position}
    if walk.totals:
        seen = Counter(row.label for row in walk.ordinary)
        alone = (row for row in walk.ordinary if row.is_plain and seen[row.label] == 1)
        verdict.doubtful = {row.position for row in alone}
    return verdict


def _is_a_nameless_grand_total(
    last: Labelled, others: list[Labelled], unlabelled: Unlabelled
) -> bool:
    """Tell a total by its arithmetic alone, where orders have no names either."""
    if last.label.text or last.above.orders < unlabelled.orders:
        return False
    # Refunds can bring a sum back down to an ordinary price, so a total must tower over them all.
    highest = max([unlabelled.highest, *(row.value for row in others)])
    return (
        unlabelled.orders + len(others) >= CONCLUSIVE_RUN
        and last.value > 2 * abs(highest)
        and abs(last.above.sum + sum(row.worth for row in others) - last.value) <= SLACK
    )


class _Walk:
    """One pass down the labelled rows, given those that are known to be orders."""

    def __init__(self, unlabelled: Unlabelled, known_orders: set[int]) -> None:
        self._unlabelled, self._known_orders = unlabelled, known_orders
        self.totals: dict[Labelled, int] = {}  # each with the number of orders that it sums
        self.summaries: list[Labelled] = []
        self.ordinary: list[Labelled] = []
        self._added = Running(0, 0)  # of the labelled rows that count
        self._starts = [Running(0, 0)]  # where a run may begin, the outermost first
        self._labels_on_orders: set[Label] = set()
        self._last_total: Labelled | None = None  # while no order has come since
        self._charges: list[Labelled] = []

    def take(self, row: Labelled) -> None:
        """Take the next row as an order, unless the arithmetic shows it to be something else."""
        if self._last_total and self._last_total.above.orders < row.above.orders:
            self._last_total, self._charges = None, []
        if row.position in self._known_orders or not self._is_skipped(row):
            self._take_as_order(row)

    def _running_at(self, row: Labelled) -> Running:
        return Running(row.above.sum + self._added.sum, row.above.orders + self._added.orders)

    def _is_skipped(self, row: Labelled) -> bool:
        if row.label.kind != "total":
            if not self._is_statistic(row):
                return False
            self.summaries.append(row)
            return True
        orders = self._closes_charges(row) or self._orders_summed_by(row)
        if orders:
            self.totals[row] = orders
            self._starts.append(self._running_at(row))
            self._last_total, self._charges = row, []
        return bool(orders)

    def _take_as_order(self, row: Labelled) -> None:
        self.ordinary.append(row)
        self._labels_on_orders.add(row.label)
        self._added = Running(self._added.sum + row.worth, self._added.orders + 1)
        if self._last_total and row.label.kind in ("charge", "discount"):
            self._charges.append(row)
        else:
            self._last_total, self._charges = None, []
        if row.is_plain and row.position not in self._known_orders:
            self._starts.append(self._running_at(row))  # it may be a total that is a little off

    def _orders_summed_by(self, row: Labelled) -> int:
        """Count the orders that the row sums, or give 0. Close the runs inside that one."""
        here, fewest = self._running_at(row), 1 if row.label.text else 2
        outermost = len(self._starts) - 1 if row.label in self._labels_on_orders else 0
        for depth in range(len(self._starts) - 1, outermost - 1, -1):
            start = self._starts[depth]
            if here.orders - start.orders >= fewest and is_near(here.sum - start.sum, row.value):
                del self._starts[depth + 1 :]
                return here.orders - start.orders
        return 0

    def _closes_charges(self, row: Labelled) -> int:
        """Tell whether the lines between two totals, as in Subtotal, Tax, Total, are their gap."""
        if not (self._last_total and self._charges and row.label.is_bare):
            return 0
        as_written = sum(charge.value for charge in self._charges)
        discounts = sum(max(one.value, 0) for one in self._charges if one.label.kind == "discount")
        for change in as_written, as_written - 2 * discounts:
            if is_near(self._last_total.value + change, row.value):
                count = len(self._charges)
                added = sum(charge.worth for charge in self._charges)
                self.summaries += self._charges
                del self.ordinary[-count:]
                self._added = self._added._replace(sum=self._added.sum + change - added)
                self._starts.pop()
                return self.totals[self._last_total]
        return 0

    def _is_statistic(self, row: Labelled) -> bool:
        _, lowest, highest, mean = self._unlabelled
        if self._last_total:
            orders = self.totals[self._last_total]
            is_mean = is_near(self._last_total.value / orders, row.value)
            is_mean |= self._is_last(row) and is_near(mean, row.value)
        elif self.summaries and self._is_last(self.summaries[-1]) and self._is_last(row):
            orders, is_mean = self._running_at(row).orders, is_near(mean, row.value)
        else:
            return self._is_a_lone_average(row)
        return {
            "average": is_mean or (row.label.text == "median" and lowest <= row.value <= highest),
            "count": row.value == orders,
            "extreme": row.value in (lowest, highest) and self._is_last(row),
        }.get(row.label.kind, False)

    def _is_a_lone_average(self, row: Labelled) -> bool:
        """Tell an average from a size or a grade. A run of orders at one price is too little."""
        here, (_, lowest, highest, mean) = self._running_at(row), self._unlabelled
        if row.label.kind != "average" or row.label in self._labels_on_orders or here.orders < 2:
            return False
        prices = [one.value for one in self.ordinary]
        prices += [lowest, highest] if self._unlabelled.orders else []
        is_telling = not is_near(min(prices), max(prices))
        mean = (
            mean * self._unlabelled.orders + sum(one.value for one in self.ordinary)
        ) / here.orders
        return self._is_last(row) and (is_telling or row.is_emptier) and is_near(mean, row.value)

    def _is_last(self, row: Labelled) -> bool:
        return row.above.orders == self._unlabelled.orders

    def unconvincing(self) -> set[int]:
        """Find the rows that add up, but show too few signs of a total."""
        sums_several = sum(orders > 1 for orders in self.totals.values())
        last_order = max((row.position for row in self.ordinary), default=-1)
        weak = set()
        for row, orders in self.totals.items():
            signs = (
                row.is_plain,
                row.is_emptier,
                self._is_last(row) and row.position > last_order,
                orders >= LONG_RUN,
                sums_several > (orders > 1),  # another row adds up too
            )
            if sum(signs) < SIGNS_NEEDED or not (row.label.text or row.is_emptier):
                weak.add(row.position)
        return weak
