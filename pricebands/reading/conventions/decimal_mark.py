"""Either the point or the comma marks the decimals in a column of amounts or counts."""

from typing import Self

import numpy as np

from pricebands.core.errors import ColumnError, flag
from pricebands.core.model import Floats, Mask
from pricebands.core.plan import CellType
from pricebands.core.wording import quoted
from pricebands.reading.cells.amounts import Amounts
from pricebands.reading.cells.currencies import DECIMAL_COMMA, NO_CENTS
from pricebands.reading.cells.money import CellKind
from pricebands.reading.conventions.base import Convention
from pricebands.reading.formats.source import Batch, Source

_PROOF = {".": CellKind.POINT, ",": CellKind.COMMA}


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

    def fresh(self) -> Self:
        return type(self)(self.source, self.column, self.kind)

    def amounts(self, batch: Batch) -> Amounts:
        """The column is parsed, though cells such as 1,299 still depend on the mark."""
        return batch.amounts(self.column, self.kind)

    def read(self, batch: Batch) -> Floats:
        """The numbers are read with the mark that was chosen."""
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
        marks = {pooled, self._customary()} - {None}
        if len(marks) == 1:
            return str(marks.pop())
        cell = self._examples.get(CellKind.EITHER_POINT) or self._examples[CellKind.EITHER_COMMA]
        raise ColumnError(
            f"{cell} in column {quoted(self.name)} could have decimals or thousands, and no cell "
            f"of its file settles it. Name the mark with {flag('--decimal', repr('.'))} or "
            f"{flag('--decimal', repr(','))}."
        )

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
            usual = not european and self.source.delimiter != ";"
        return "." if usual else None
