"""A condition at work on a column: on its dates, on its numbers or on its text."""

import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from pricebands.core.arrow_arrays import cells_of, distinct, take
from pricebands.core.errors import DataError, UsageError
from pricebands.core.group_names import folded
from pricebands.core.model import DAY_SECONDS, NO_DATE, Floats, Mask
from pricebands.core.wording import quoted
from pricebands.reading.cells import amounts
from pricebands.reading.cells.counts import PERCENT, parse_count
from pricebands.reading.cells.date_spans import DateSpan
from pricebands.reading.cells.money import CellKind
from pricebands.reading.conventions.base import Convention
from pricebands.reading.conventions.date_order import DateOrdering
from pricebands.reading.conventions.decimal_mark import DecimalMark
from pricebands.reading.formats.source import Batch, Kind, Source
from pricebands.reading.guess import holds_dates
from pricebands.reading.options import ReadOptions
from pricebands.reading.rows.conditions import ORDERINGS, Condition

COMPARE: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_PLAIN_NUMBER = re.compile(r"[-+]?(?:0|[1-9][\d,. ']*)?(?:[.,]\d+)?(?<=\d)")
# A float would confuse longer ids.
MOST_DIGITS = 15
_LIKE_AN_ID = re.compile(r"(?<![\d.,' ])0\d|^\s*0\d|[A-Za-z]\d|\d[A-Za-z]|[%+]\s*$")


class Filter(ABC):
    kinds: tuple[Kind, ...]  # how it parses its column
    convention: Convention | None = None

    def __init__(self, condition: Condition, column: int) -> None:
        self.condition, self.column = condition, column

    @abstractmethod
    def _matches(self, batch: Batch) -> Mask: ...

    def passes(self, batch: Batch) -> Mask:
        """A cell that is blank, or not of the value's kind, passes only `!=`."""
        matches = self._matches(batch)
        return ~matches if self.condition.negated else matches

    def evidence(self, batch: Batch, rows: Mask) -> Mask:
        """Those of the rows whose cells its convention should go by."""
        return rows

    def check(self, batch: Batch, rows: Mask) -> None:
        """Refuse if one of these rows cannot be judged."""
        return

    def _refusal(self, trouble: str) -> DataError:
        return DataError(f"--where {quoted(self.condition.written)} {trouble}")


class TextFilter(Filter):
    kinds: tuple[Kind, ...] = ("text",)

    def _matches(self, batch: Batch) -> Mask:
        wanted = {folded(value.text) for value in self.condition.values}
        texts, text_of_row = batch.texts(self.column)
        if self.condition.test == "~":
            found = [any(part in folded(text) for part in wanted) for text in texts]
        else:
            found = [folded(text) in wanted for text in texts]
        return np.array(found, dtype=bool)[text_of_row]


class NumberFilter(Filter):
    """`<` and the rest."""

    def __init__(self, condition: Condition, mark: DecimalMark, texts: list[str], told: str | None):
        super().__init__(condition, mark.column)
        self.convention = self._mark = mark
        self.kinds = (mark.kind,)
        values = amounts.of_cells(cells_of(texts), parse_count)
        self.numbers: Floats = values.read_with(told or ".")
        # Such as 1.000: read with a decimal point, which is safe unless the column has commas.
        self._is_doubtful = values.ambiguous and told is None
        self._is_percentage = parse_count(texts[0]).unit == PERCENT

    def _matches(self, batch: Batch) -> Mask:
        return np.asarray(COMPARE[self.condition.test](self._mark.read(batch), self.numbers[0]))

    def _check_value(self) -> None:
        if self._is_doubtful and self._mark.choice == ",":
            raise self._refusal(
                "has a number that could have decimals or thousands, in a column with decimal "
                "commas. Write it without grouping, or give --decimal ','."
            )

    def check(self, batch: Batch, rows: Mask) -> None:
        self._check_value()
        cells = self._mark.amounts(batch)
        percentages = np.zeros(batch.size, dtype=bool)
        for money, alike in cells.shapes_among(rows):
            percentages |= alike & (money.unit == PERCENT)
        if self._is_percentage:
            unlike = rows & ~percentages & (np.abs(cells.values) > 1)
            cure = "Leave out the % to compare the numbers as they are written."
        else:
            unlike = percentages & (abs(self.numbers[0]) >= 1)
            cure = f"Write {self.condition.values[0].text}%."
        if unlike.any():
            example = batch.example(int(unlike.argmax()), self.column)
            raise self._refusal(f"compares a percentage with a plain number: {example}. {cure}")


class EqualNumberFilter(NumberFilter):
    """`=` with a plain number: the same text, or the same amount in a cell that is no id."""

    def _matches(self, batch: Batch) -> Mask:
        cells = self._mark.amounts(batch)
        matches = np.isin(self._mark.read(batch), self.numbers)
        if self._mark.kind == "count" and matches.any():
            texts, text_of_match = distinct(take(batch.cells(self.column), np.flatnonzero(matches)))
            is_amount = np.array([not _LIKE_AN_ID.search(text) for text in texts])
            matches[matches] = is_amount[text_of_match]
        if len(self.numbers) < len(self.condition.values) or cells.worst > CellKind.COMMA:
            matches |= TextFilter(self.condition, self.column)._matches(batch)
        return matches

    def evidence(self, batch: Batch, rows: Mask) -> Mask:
        """A cell such as 1.299 needs settling only if one of its readings would match."""
        cells = self._mark.amounts(batch)
        if not cells.ambiguous:
            return rows
        near = [np.isin(cells.read_with(mark), self.numbers) for mark in ".,"]
        return np.asarray(rows & (near[0] | near[1] | (cells.cell_kinds <= int(CellKind.COMMA))))

    def check(self, batch: Batch, rows: Mask) -> None:
        self._check_value()


class DateFilter(Filter):
    kinds: tuple[Kind, ...] = ("date",)

    def __init__(self, condition: Condition, order: DateOrdering, spans: list[DateSpan]) -> None:
        super().__init__(condition, order.column)
        self.convention = self._order = order
        self._spans = spans
        for span in spans:
            order.require_for(span.dates, span.text)

    def limits(self) -> list[tuple[int, int]]:
        """Each value's first second, and the one after its last."""
        return [span.seconds(self._order.order()) for span in self._spans]

    def _matches(self, batch: Batch) -> Mask:
        days, limits = self._order.read(batch), np.array(self.limits())
        moments = days
        if (limits % DAY_SECONDS).any():
            moments = days * DAY_SECONDS + batch.dates(self.column).seconds()
        else:
            limits //= DAY_SECONDS
        matches = np.logical_or.reduce([self.within(moments, *pair) for pair in limits.tolist()])
        return np.asarray(matches & (days != NO_DATE))

    def within(self, moments: Any, start: Any, stop: Any) -> Any:
        """Of arrays here, and of an engine's columns too."""
        test = self.condition.test
        if test == "=":
            return (moments >= start) & (moments < stop)
        limit = start if test in ("<", ">=") else stop
        return moments < limit if test in ("<", "<=") else moments >= limit

    def check(self, batch: Batch, rows: Mask) -> None:
        """Words, and a database's 0000-00-00, are no date. Anything else may be one."""
        undated = np.flatnonzero(rows & (self._order.read(batch) == NO_DATE))
        texts, text_of_row = (
            distinct(take(batch.cells(self.column), undated)) if len(undated) else ([], undated)
        )
        for index, text in enumerate(texts):
            if re.search("[1-9]", text):
                example = batch.example(undated[(text_of_row == index).argmax()], self.column)
                raise self._refusal(
                    f"cannot judge {example}, which is not a date that can be read. Mend the cell."
                )


def needs_cells(condition: Condition) -> bool:
    """Whether it takes a column's cells to tell what the condition compares."""
    return condition.test in ORDERINGS or bool(_spans(condition))


def _spans(condition: Condition) -> list[DateSpan]:
    as_text = condition.test == "~" or any(
        value.is_quoted and condition.test == "=" and value.text.isdigit()
        for value in condition.values
    )
    spans = [DateSpan.of(value.text) for value in condition.values]
    return [] if as_text or not all(spans) else [span for span in spans if span]


def filter_for(
    condition: Condition,
    source: Source,
    cells: list[str],
    price: DecimalMark,
    options: ReadOptions,
) -> Filter:
    """`cells` are some of the column's, which show whether it holds dates."""
    column, spans = source.header.find(condition.column, source.name), _spans(condition)
    texts = [value.text for value in condition.values]
    is_number = parse_count(texts[0]).kind < CellKind.BLANK
    is_dated = column != price.column and needs_cells(condition) and holds_dates(cells)
    if spans and (is_dated or not (cells or is_number)):
        return DateFilter(condition, DateOrdering(source, column, options.date_order), spans)
    mark = DecimalMark(source, column, "amount" if column == price.column else "count")
    mark.fallback = lambda: price.choice or price.hint() or price.fallback()
    if condition.test not in ORDERINGS:
        numbers = [
            value.text
            for value in condition.values
            if condition.test == "=" and not value.is_quoted and _is_plain_number(value.text)
        ]
        if numbers:
            return EqualNumberFilter(condition, mark, numbers, options.decimal)
        return TextFilter(condition, column)
    if is_number and not is_dated:
        return NumberFilter(condition, mark, texts, options.decimal)
    if not spans and not is_number:
        raise UsageError(
            f"--where {quoted(condition.written)} compares with {quoted(texts[0])}, which is not "
            "one number or date. Give a --where for each limit. Text takes =, ~ or in."
        )
    kind, other = ("a number", "dates") if is_dated else ("a date", "no dates but cells")
    raise DataError(
        f"--where {quoted(condition.written)} compares with {kind}, but column "
        f"{quoted(condition.column)} holds {other} such as {quoted(cells[0])}. "
        "Write both as dates, like 2024-12-31. In a spreadsheet, give the column a date format."
    )


def _is_plain_number(text: str) -> bool:
    readable = _PLAIN_NUMBER.fullmatch(text) and parse_count(text).kind < CellKind.BLANK
    return bool(readable) and sum(map(str.isdigit, text)) <= MOST_DIGITS
