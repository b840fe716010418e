"""The conditions of `--where`, from their text to the rows that meet them. None is run as code."""

import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from pricebands.core.arrow_arrays import cells_of, distinct, filled_cells, take, texts_of
from pricebands.core.errors import DataError, UsageError, flag
from pricebands.core.group_names import clean, folded
from pricebands.core.model import DAY_SECONDS, NO_DATE, Floats, Ints, Mask
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.roles import CellType
from pricebands.core.wording import quoted, say
from pricebands.reading.cells import amounts
from pricebands.reading.cells.dates import DateSpan
from pricebands.reading.cells.money import PERCENT, CellKind, parse_number
from pricebands.reading.cells.names import NAMES, is_surely_a_date
from pricebands.reading.conventions.writing import Convention, DateOrdering, DecimalMark
from pricebands.reading.formats.header import Header
from pricebands.reading.formats.source import SAMPLED_ROWS, Batch, Source
from pricebands.reading.guess import holds_dates
from pricebands.reading.options import ReadOptions

ORDERINGS = ("<", "<=", ">", ">=")
# Each spelling maps to its test, and to whether the result is negated.
_OPERATORS = {
    **{ordering: (ordering, False) for ordering in ORDERINGS},
    **dict.fromkeys(("=", "==", "in"), ("=", False)),
    **dict.fromkeys(("!=", "<>", "not in"), ("=", True)),
    "~": ("~", False),
    "!~": ("~", True),
}
_OPERATOR = re.compile(r"!?~|[<>=!]*[<>=]|(?<=\s)(?:not )?in(?=\s)", re.IGNORECASE)
_SECOND_CONDITION = re.compile(r"(?:\s(?:and|or)\s|[&|,;]).*[<>=]", re.IGNORECASE)
_LISTED = re.compile(r"""\s*("[^"]*"|'[^']*'|[^,]*?)\s*(?:,|$)""")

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
UNFILTERED = NoticeKind("unfiltered")


class Value(NamedTuple):
    """The text that a condition compares with, and whether it was quoted."""

    text: str
    is_quoted: bool

    @classmethod
    def of(cls, written: str) -> "Value":
        """Read a value without its outer spaces and one pair of matching quotes."""
        text = clean(written)
        is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
        return cls(clean(text[1:-1]) if is_quoted else text, is_quoted)


class Condition(NamedTuple):
    """A test of one column against one or more values."""

    written: str
    column: str
    test: str  # one of ORDERINGS, "=" (to any of the values) or "~"
    negated: bool
    values: tuple[Value, ...]


def readings(written: str) -> list[Condition]:
    """Read a condition at each operator, since a column's name may hold one: `Price in EUR`."""
    found = []
    for sign in _OPERATOR.finditer(written):
        column, rest = Value.of(written[: sign.start()]).text, written[sign.end() :]
        if sign[0].lower() not in _OPERATORS or not column:
            continue
        values = [rest]
        if sign[0].lower().endswith("in"):
            rest = re.sub(r"^\((.*)\)$|^\[(.*)\]$", r"\1\2", rest.strip())
            values = _LISTED.findall(rest)[:-1] or [""]
        test, negated = _OPERATORS[sign[0].lower()]
        found.append(Condition(written, column, test, negated, tuple(map(Value.of, values))))
    if not found:
        raise UsageError(
            f"{flag('--where', quoted(written))} is not COLUMN OP VALUE with one of "
            f"= != < <= > >= ~ !~ in. For example: {flag('--where', repr('qty>0'))}."
        )
    return found


def condition_for(written: str, header: Header) -> Condition:
    """Choose the reading with the longest name of a column. Refuse two conditions in one."""
    found = readings(written)
    condition = next((one for one in reversed(found) if header.has(one.column)), found[0])
    loose = ",".join(value.text for value in condition.values if not value.is_quoted)
    if _SECOND_CONDITION.search(loose):
        raise UsageError(
            f"{flag('--where', quoted(written))} holds more than one condition. "
            f"Give a {flag('--where')} for each, and rows must meet them all."
        )
    return condition


class Filter(ABC):
    """Says which rows meet one condition."""

    cell_type: CellType = "text"  # how it parses its column
    goes_by_day = False  # a time of day makes no difference to it
    convention: Convention | None = None

    def __init__(self, condition: Condition, column: int) -> None:
        self.condition, self.column = condition, column

    @abstractmethod
    def _matches(self, batch: Batch) -> Mask: ...

    def passes(self, batch: Batch) -> Mask:
        """Mark the rows that pass. A cell that is blank, or of another kind, passes only `!=`."""
        matches = self._matches(batch)
        return ~matches if self.condition.negated else matches

    def evidence(self, batch: Batch, rows: Mask) -> Mask:
        """Mark the rows whose cells the column's convention should go by."""
        return rows

    def check(self, batch: Batch, rows: Mask) -> None:
        """Raise an error if one of these rows cannot be judged."""
        return

    def _refusal(self, trouble: str) -> DataError:
        return DataError(f"{flag('--where')} {quoted(self.condition.written)} {trouble}")


class BlankFilter(Filter):
    """Stands in while a column has been blank, so that its kind is not yet known."""

    def _matches(self, batch: Batch) -> Mask:
        return np.zeros(batch.size, dtype=bool)


class TextFilter(Filter):
    """Compares text in any case and width."""

    def _matches(self, batch: Batch) -> Mask:
        wanted = {folded(value.text) for value in self.condition.values}
        texts, text_of_row = batch.texts(self.column)
        if self.condition.test == "~":
            found = [any(part in folded(text) for part in wanted) for text in texts]
        else:
            found = [folded(text) in wanted for text in texts]
        return np.array(found, dtype=bool)[text_of_row]


class NumberFilter(Filter):
    """Orders amounts, counts and percentages by their value."""

    def __init__(self, condition: Condition, mark: DecimalMark, texts: list[str], told: str | None):
        super().__init__(condition, mark.column)
        self.convention = self._mark = mark
        self.cell_type = mark.kind
        values = amounts.of_cells(cells_of(texts), parse_number)
        self.numbers: Floats = values.read_with(told or ".")
        # Such as 1.000: read with a decimal point, which is safe unless the column has commas.
        self._is_doubtful = values.ambiguous and told is None
        self._is_percentage = parse_number(texts[0]).unit == PERCENT

    def _matches(self, batch: Batch) -> Mask:
        return np.asarray(COMPARE[self.condition.test](self._mark.read(batch), self.numbers[0]))

    def _check_value(self) -> None:
        if self._is_doubtful and self._mark.choice == ",":
            raise self._refusal(
                "has a number that could have decimals or thousands, in a column with decimal "
                f"commas. Write it without grouping, or give {flag('--decimal', repr(','))}."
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
    """Matches a plain number with the same text, or the same amount in a cell that is no id."""

    def _matches(self, batch: Batch) -> Mask:
        cells = self._mark.amounts(batch)
        matches = np.isin(self._mark.read(batch), self.numbers)
        if self._mark.kind == "number" and matches.any():
            texts, text_of_match = distinct(take(batch.cells(self.column), np.flatnonzero(matches)))
            is_amount = np.array([not _LIKE_AN_ID.search(text) for text in texts])
            matches[matches] = is_amount[text_of_match]
        if len(self.numbers) < len(self.condition.values) or cells.worst > CellKind.COMMA:
            matches |= TextFilter(self.condition, self.column)._matches(batch)
        return matches

    def evidence(self, batch: Batch, rows: Mask) -> Mask:
        """Mark the cells to settle. One such as 1.299 matters only if a reading would match."""
        cells = self._mark.amounts(batch)
        if not cells.ambiguous:
            return rows
        near = [np.isin(cells.read_with(mark), self.numbers) for mark in ".,"]
        return np.asarray(rows & (near[0] | near[1] | (cells.cell_kinds <= int(CellKind.COMMA))))

    def check(self, batch: Batch, rows: Mask) -> None:
        self._check_value()


class DateFilter(Filter):
    """Compares a date with the whole span that the value names."""

    cell_type: CellType = "date"

    def __init__(self, condition: Condition, order: DateOrdering, spans: list[DateSpan]) -> None:
        super().__init__(condition, order.column)
        self.convention = self._order = order
        self._spans = spans
        self.goes_by_day = all(span.unit in "YMD" for span in spans)
        for span in spans:
            order.require_for(span.dates, span.text)

    def _matches(self, batch: Batch) -> Mask:
        days = self._order.read(batch)
        # Each value's first second, and the one after its last.
        limits = np.array([span.seconds(self._order.order()) for span in self._spans])
        moments = days
        if (limits % DAY_SECONDS).any():
            moments = days * DAY_SECONDS + batch.dates(self.column).seconds()
        else:
            limits //= DAY_SECONDS
        matches = np.logical_or.reduce([self._within(moments, *pair) for pair in limits.tolist()])
        return np.asarray(matches & (days != NO_DATE))

    def _within(self, moments: Ints, start: int, stop: int) -> Mask:
        test = self.condition.test
        if test == "=":
            return (moments >= start) & (moments < stop)
        limit = start if test in ("<", ">=") else stop
        return moments < limit if test in ("<", "<=") else moments >= limit

    def check(self, batch: Batch, rows: Mask) -> None:
        """Refuse unread cells that may be dates. Words, and a database's 0000-00-00, are none."""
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


def _needs_cells(condition: Condition) -> bool:
    """Tell whether only a column's cells can show what a condition compares."""
    return condition.test in ORDERINGS or bool(_spans(condition))


def _spans(condition: Condition) -> list[DateSpan]:
    as_text = condition.test == "~" or any(
        value.is_quoted and condition.test == "=" and value.text.isdigit()
        for value in condition.values
    )
    spans = [DateSpan.of(value.text) for value in condition.values]
    return [] if as_text or not all(spans) else [span for span in spans if span]


def _filter_for(
    condition: Condition,
    source: Source,
    cells: list[str],
    price: DecimalMark | None,
    options: ReadOptions,
) -> Filter:
    """Make a condition's filter. `cells` show whether the column holds dates."""
    column, spans = source.header.find(condition.column, source.name), _spans(condition)
    texts = [value.text for value in condition.values]
    is_number = parse_number(texts[0]).kind < CellKind.BLANK
    is_price = price is not None and column == price.column
    is_plainly_a_date = not all(text.isdigit() for text in texts)
    as_numbers = bool(spans) and (
        is_plainly_a_date or is_surely_a_date(source.header.names[column])
    )
    is_dated = not is_price and _needs_cells(condition) and holds_dates(cells, as_numbers)
    if spans and (is_dated or not (cells or is_number)):
        return DateFilter(condition, DateOrdering(source, column, options.date_order), spans)
    mark = DecimalMark(source, column, "amount" if is_price else "number", beside=price)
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
            f"{flag('--where')} {quoted(condition.written)} compares with {quoted(texts[0])}, "
            f"which is not one number or date. Give a {flag('--where')} for each limit. Text "
            "takes =, ~ or in."
        )
    kind, other = ("a number", "dates") if is_dated else ("a date", "no dates but cells")
    raise DataError(
        f"{flag('--where')} {quoted(condition.written)} compares with {kind}, but column "
        f"{quoted(condition.column)} holds {other} such as {quoted(cells[0])}. "
        "Write both as dates, like 2024-12-31. In a spreadsheet, give the column a date format."
    )


def _is_plain_number(text: str) -> bool:
    readable = _PLAIN_NUMBER.fullmatch(text) and parse_number(text).kind < CellKind.BLANK
    return bool(readable) and sum(map(str.isdigit, text)) <= MOST_DIGITS


class Where:
    """The conditions' filters, each made once its column has cells that show what it compares."""

    def __init__(self, source: Source, options: ReadOptions, price: DecimalMark | None) -> None:
        self._source, self._options, self._price = source, options, price
        self.notices: list[Notice] = []
        self.filters: list[Filter] = []
        self._lasting: list[int] = []  # the places of the filters that `check` applies again
        for written in options.where:
            self._add(condition_for(written, source.header))

    def _add(self, condition: Condition) -> None:
        header, is_saved = self._source.header, self._options.where_is_saved
        if is_saved and not header.has(condition.column):
            written = quoted(condition.written)
            message = say(
                "The fit's --where {condition} does not apply: no such column.", condition=written
            )
            self.notices.append(UNFILTERED.says(message))
            return
        column = header.find(condition.column, self._source.name)
        cells = self._source.sample(column)
        if not self._picks_a_period(condition, cells):
            self._lasting.append(len(self.filters))
        elif is_saved:
            return
        waits = _needs_cells(condition) and not cells
        self.filters.append(
            BlankFilter(condition, column) if waits else self._for(condition, cells)
        )

    def _picks_a_period(self, condition: Condition, cells: list[str]) -> bool:
        """Tell whether a condition, applied again, would hide all that came after the fit."""
        texts = [value.text for value in condition.values]
        if not all(texts):
            return False
        if NAMES["period"].rank(condition.column) is not None:
            return True
        is_a_date = all(DateSpan.of(text) and not text.isdigit() for text in texts)
        names_dates = NAMES["date"].rank(condition.column) is not None and texts[0][0].isdigit()
        return is_a_date or names_dates or isinstance(self._for(condition, cells), DateFilter)

    def _for(self, condition: Condition, cells: list[str]) -> Filter:
        return _filter_for(condition, self._source, cells, self._price, self._options)

    def is_alike_in_any_part(self, batch: Batch) -> bool:
        """Tell whether any sample of these rows would lead to the same filters."""
        return all(
            isinstance(one, DateFilter) and batch.dates(one.column).readable().all()
            for one in self.filters
            if _needs_cells(one.condition)
        )

    def filters_for(self, batch: Batch) -> Iterator[Filter]:
        """Give the filters, replacing one for a blank column when this batch has cells."""
        for index, one in enumerate(self.filters):
            if isinstance(one, BlankFilter):
                cells = batch.cells(one.column)
                some = take(cells, np.flatnonzero(filled_cells(cells))[:SAMPLED_ROWS])
                if len(some):
                    self.filters[index] = self._for(one.condition, texts_of(some))
            yield self.filters[index]

    def passing(self, batch: Batch, up_to: Filter | None = None) -> Mask:
        """Mark the rows that meet the conditions or, with `up_to`, are that filter's evidence."""
        rows = np.ones(batch.size, dtype=bool)
        for one in self.filters_for(batch):
            if one is up_to:
                return one.evidence(batch, rows)
            rows &= one.passes(batch)
        return rows

    def dropped(self, batch: Batch, rows: Mask, wanted: Mask) -> tuple[int, int]:
        """Count the rows dropped by conditions that `check` applies again, and out of how many.

        `wanted` are the rows that meet all the conditions, those on dates too.
        """
        if not self._lasting:
            return 0, 0
        if len(self._lasting) < len(self.filters):
            wanted = np.logical_and.reduce([self.filters[at].passes(batch) for at in self._lasting])
        return batch.count(rows & ~wanted), batch.count(rows)

    def check(self, batch: Batch, rows: Mask) -> None:
        """Require each condition to be able to judge the rows that those before it have kept."""
        for one in self.filters:
            one.check(batch, rows)
            if one is not self.filters[-1]:
                rows = rows & one.passes(batch)
