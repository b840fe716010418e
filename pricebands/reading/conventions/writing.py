"""How a column is written: its decimal mark, or its order of day and month.

Most cells read the same either way, and the first batch usually proves the way for the rest. If it
does not, later rows are looked at before any is used, and then the pooled files of the same layout.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import suppress
from itertools import combinations
from typing import Self

import numpy as np

from pricebands.core.errors import ColumnError, DataError, flag
from pricebands.core.model import NO_DATE, Floats, Ints, Mask
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.roles import CellType
from pricebands.core.wording import phrase, quoted, say
from pricebands.reading.cells.amounts import Amounts
from pricebands.reading.cells.currencies import DECIMAL_COMMA, NO_CENTS, sign_in_header
from pricebands.reading.cells.dates import ORDERS, Dates
from pricebands.reading.cells.money import CellKind, parse
from pricebands.reading.cells.names import NAMES, Named
from pricebands.reading.formats.source import SAMPLED_ROWS, Batch, Inputs, Needs, Source


class Convention(ABC):
    """A convention is the way in which one column of one file is written."""

    def __init__(self, source: Source, column: int) -> None:
        self.source, self.column, self.name = source, column, source.header.title(column)
        self._concluded: str | None = None

    @abstractmethod
    def observe(self, batch: Batch, rows: Mask) -> None:
        """Learn from these rows, and refuse contradictions. Seeing rows again does no harm."""

    @abstractmethod
    def proven(self) -> str | None:
        """The user named this way, or a cell proves it."""

    @abstractmethod
    def matters(self) -> bool:
        """Say whether some cell seen so far would read differently another way."""

    @abstractmethod
    def is_needless_for(self, batch: Batch) -> bool:
        """No cell of the batch depends on another for how it is read, or contradicts one."""

    @abstractmethod
    def last_resort(self, pooled: str | None) -> str:
        """Decide, or refuse, when no cell proves it. Other files prove `pooled`."""

    @abstractmethod
    def fresh(self) -> Self:
        """Make a copy for the same column that has observed nothing."""

    @property
    def choice(self) -> str | None:
        """The column is read this way, once that is settled."""
        return self.proven() or self._concluded

    @property
    def is_open(self) -> bool:
        """The way is not settled, and the cells so far need it."""
        return self.choice is None and self.matters()

    def look_through(self, later: Iterable[tuple[Batch, Mask]]) -> None:
        """Observe later rows until a cell proves the way."""
        for batch, rows in later:
            self.observe(batch, rows)
            if self.choice is not None:
                return

    def conclude(self, pooled: str | None) -> None:
        """Settle the way without proof."""
        self._concluded = self.last_resort(pooled)

    def proven_by(self, others: Iterable[Source]) -> str | None:
        """Files of the same layout agree on this way."""
        pooled, needs = self.fresh(), Needs(self.column, frozenset({self.column}))
        with suppress(DataError):  # they disagree, or one has a fault that its own turn reports
            for other in others:
                if _layout(other) == _layout(self.source):
                    batches = other.batches(needs)
                    pooled.look_through((one, np.ones(one.size, dtype=bool)) for one in batches)
            return pooled.proven()
        return None


class PooledProof:
    """What the other files prove of a column is looked up once for each layout."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._proofs: dict[object, str | None] = {}

    def of(self, convention: Convention) -> str | None:
        """It is None if they prove nothing, or disagree."""
        key = _layout(convention.source), convention.column, type(convention)
        if key not in self._proofs:
            self._proofs[key] = convention.proven_by(self._inputs.others(convention.source))
        return self._proofs[key]


def _layout(source: Source) -> tuple[object, ...]:
    return source.delimiter, source.header.names


_PROOF = {".": CellKind.POINT, ",": CellKind.COMMA}
# What stands in columns with such names is no amount, though it may look like one: SKU 1.10.
_NO_AMOUNTS: tuple[Named, ...] = ("date", "period", "order", "product", "category")

ASSUMED_MARK = NoticeKind("assumed_decimal_mark", when_quiet=True)


class DecimalMark(Convention):
    """Cells such as 12.99 prove the mark, and it decides how to read those such as 1,299."""

    def __init__(
        self,
        source: Source,
        column: int,
        kind: CellType,
        told: str | None = None,
        saved: str | None = None,
        beside: "DecimalMark | None" = None,
    ) -> None:
        """If the cells say nothing, a band file's `saved` mark or that of the price decides."""
        super().__init__(source, column)
        self.kind, self._told, self._saved, self._beside = kind, told, saved, beside
        # The codes that each currency named for the rows may stand for.
        self.currencies: set[frozenset[str]] = set()
        self._all_currencies: set[frozenset[str]] = set()  # of the rows left out too
        self._examples: dict[CellKind, str] = {}
        self._proved_anywhere: set[str] = set()
        self._has_third_decimal = False
        self._largest = 0.0  # of the cells such as 1,299, taken as having decimals
        # How the mark of a column that has only such cells was settled.
        self._by_custom = self._by_other_columns = False
        if (sign := sign_in_header(self.name)) and sign.codes <= NO_CENTS:
            self.currencies.add(sign.codes)

    def fresh(self) -> Self:
        return type(self)(self.source, self.column, self.kind)

    def amounts(self, batch: Batch) -> Amounts:
        """Parse the column, though cells such as 1,299 still depend on the mark."""
        return batch.amounts(self.column, self.kind)

    def read(self, batch: Batch) -> Floats:
        """Read the numbers with the mark that was chosen."""
        return self.amounts(batch).read_with(self.choice)

    def observe(self, batch: Batch, rows: Mask) -> None:
        amounts = self.amounts(batch)
        for kind in map(CellKind, range(min(amounts.worst + 1, CellKind.BLANK))):
            if kind not in self._examples and (alike := amounts.cell_kinds == int(kind)).any():
                if (alike & rows).any():
                    self._examples[kind] = batch.example(int((alike & rows).argmax()), self.column)
                self._proved_anywhere |= {mark for mark in _PROOF if _PROOF[mark] == kind}
        if self.proven() is None:
            self._observe_hints(amounts, rows)

    def observe_left_out(self, batch: Batch) -> None:
        """Rows that may be left out give only a hint."""
        self.observe(batch, np.zeros(batch.size, dtype=bool))

    def _observe_hints(self, amounts: Amounts, rows: Mask) -> None:
        self._all_currencies |= {money.sign.codes for money in amounts.shapes if money.sign}
        self.currencies |= {one.sign.codes for one, _ in amounts.shapes_among(rows) if one.sign}
        if amounts.ambiguous:
            either = amounts.values[rows & (amounts.cell_kinds == int(CellKind.EITHER_POINT))]
            self._has_third_decimal |= bool((np.rint(either * 1000) % 10).any())
            sizes = np.abs(amounts.values[rows])
            self._largest = float(np.fmax.reduce(sizes, initial=self._largest))

    def is_needless_for(self, batch: Batch) -> bool:
        amounts = self.amounts(batch)
        has_both = all((amounts.cell_kinds == int(kind)).any() for kind in _PROOF.values())
        return not (amounts.ambiguous or has_both)

    def matters(self) -> bool:
        return CellKind.EITHER_POINT in self._examples or CellKind.EITHER_COMMA in self._examples

    def proven(self) -> str | None:
        examples = self._examples
        proofs = {mark: examples[kind] for mark, kind in _PROOF.items() if kind in examples}
        # Prices that are written two ways are from two places. Other columns need only be clear.
        if len(proofs) == 2 and (self.kind == "amount" or self.matters()):
            raise ColumnError(
                f"column {quoted(self.name)} mixes decimal marks: {proofs['.']} and {proofs[',']}. "
                "Write them one way."
            )
        for mark, example in proofs.items():
            if self._told not in (None, mark):
                raise ColumnError(
                    f"{flag('--decimal', repr(self._told))} does not fit {example}. Leave "
                    f"{flag('--decimal')} out."
                )
        return self._told or next(iter(proofs), None)

    def known(self) -> str | None:
        """Rows that were left out show the mark too, unless they may be another country's."""
        one_currency = not self._all_currencies or frozenset.intersection(*self._all_currencies)
        marks = list(self._proved_anywhere)
        return self.choice or (marks[0] if len(marks) == 1 and one_currency else self._saved)

    def last_resort(self, pooled: str | None) -> str:
        if known := self.known() or (self._beside and self._beside.known()):
            return known
        shown = self._shown_by_other_columns()
        # Beside whole prices, a rating of 4.5 does not show that 10.999 has decimals.
        would_be_decimals = (
            CellKind.EITHER_POINT if shown == "." else CellKind.EITHER_COMMA
        ) in self._examples
        if not self._is_all_open() and (would_be_decimals or self._customary()):
            shown = None
        marks = {pooled, shown or self._customary()} - {None}
        if len(marks) == 1:
            if pooled is None and self._is_all_open():
                self._by_other_columns, self._by_custom = bool(shown), not shown
            return str(marks.pop())
        cell = self._examples.get(CellKind.EITHER_POINT) or self._examples[CellKind.EITHER_COMMA]
        raise ColumnError(
            f"{cell} in column {quoted(self.name)} could have decimals or thousands, and no cell "
            f"of its file settles it. Name the mark with {flag('--decimal', repr('.'))} or "
            f"{flag('--decimal', repr(','))}."
        )

    def _is_all_open(self) -> bool:
        """Every cell is bare, and like 1,799 or 12.995."""
        return not self.currencies and len(self._examples) == 1

    def _shown_by_other_columns(self) -> str | None:
        """The other columns of amounts agree on this mark in the first rows."""
        kinds: set[CellKind] = set()
        for column, name in enumerate(self.source.header.names[: self.source.own_width]):
            if column != self.column and all(NAMES[one].rank(name) is None for one in _NO_AMOUNTS):
                found = {parse(cell).kind for cell in self.source.sample(column)}
                kinds |= set() if CellKind.MUDDLED in found else found
        marks = [mark for mark, proof in _PROOF.items() if proof in kinds]
        # A typed number is shown with a point, however the file's text is written.
        if len(marks) != 1 or (marks == ["."] and self.source.delimiter is None):
            return None
        return marks[0]

    def notices(self, rows: int) -> list[Notice]:
        """Show a mark that was assumed for a file of so many rows on its largest cell.

        In a file longer than the sample, what other columns show depends on the order of the rows.
        The notice must not, since band files keep it, so there it is given in either case.
        """
        if not (self._by_custom or (self._by_other_columns and rows > SAMPLED_ROWS)):
            return []
        written = "." if CellKind.EITHER_POINT in self._examples else ","
        digits, other = f"{self._largest:.3f}", "," if self.choice == "." else "."
        if written == self.choice:
            value = digits
            sentence = phrase(
                "Read {cell} in {column} as {value}, with decimals. "
                "If that is wrong, give --decimal '{mark}'."
            )
        else:
            value = digits.replace(".", "")
            sentence = phrase(
                "Read {cell} in {column} as {value}, with no decimals. "
                "If that is wrong, give --decimal '{mark}'."
            )
        cell, column = quoted(digits.replace(".", written)), quoted(self.name)
        return [ASSUMED_MARK.says(say(sentence, cell=cell, column=column, value=value, mark=other))]

    def _customary(self) -> str | None:
        """Where only one reading of such cells is usual, that gives the mark."""
        has_point = CellKind.EITHER_POINT in self._examples
        has_comma = CellKind.EITHER_COMMA in self._examples
        if has_point and has_comma:
            return None
        if self.currencies and all(codes <= NO_CENTS for codes in self.currencies):
            return "," if has_point else "."
        if has_point:  # as in the price of fuel
            all_bare = not self.currencies and CellKind.PLAIN not in self._examples
            usual = all_bare and self.source.delimiter == "," and self._has_third_decimal
        else:
            european = any(codes <= DECIMAL_COMMA for codes in self.currencies)
            # Tabs and bars are used with either mark, so there some cell must look grouped.
            unusual = (";", "\t", "|") if self._is_all_open() else (";",)
            usual = not european and self.source.delimiter not in unusual
        return "." if usual else None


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
