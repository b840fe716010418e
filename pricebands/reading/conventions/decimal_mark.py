"""Either the point or the comma marks the decimals in a column of amounts or counts."""

from typing import Self

import numpy as np

from pricebands.core.errors import ColumnError, flag
from pricebands.core.model import Floats, Mask
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.roles import CellType
from pricebands.core.wording import phrase, quoted, say
from pricebands.reading.cells.amounts import Amounts
from pricebands.reading.cells.currencies import DECIMAL_COMMA, NO_CENTS, sign_in_header
from pricebands.reading.cells.money import CellKind, parse
from pricebands.reading.cells.names import NAMES, Named
from pricebands.reading.conventions.base import Convention
from pricebands.reading.formats.source import SAMPLED_ROWS, Batch, Source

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
        shown = self._shown_by_other_columns() if self._is_all_open() else None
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
