"""Count every row, as used or under the reason for skipping it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pricebands.core.errors import DataError, flag
from pricebands.core.model import Mask, RowCounts, Skipped
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.wording import (
    in_units,
    percent,
    phrase,
    plural,
    quoted,
    say,
    shown_place,
    with_commas,
)
from pricebands.reading.cells.money import CellKind
from pricebands.reading.formats.source import Batch

EXAMPLES = 3
# Up to this many cells that are not one price, or this share of rows, are slips. More is a pattern.
SLIPS, SLIP_SHARE = 3, 0.01


class Reason(NamedTuple):
    """A reason for skipping a row."""

    counted_as: str  # a field of Skipped
    kind: NoticeKind | None = None
    rows: str = ""  # so many such rows, in words
    # If it leaves no row at all: what happened, and the option to check.
    cause: str = ""
    option: str = ""


def _doubt(code: str) -> NoticeKind:
    return NoticeKind(code, when_quiet=True)


BLANK = Reason(
    "blank", _doubt("blank"), phrase("{rows} with a blank price"), "its cells are blank", "--column"
)
UNREADABLE = Reason("unreadable", _doubt("unreadable"), phrase("{rows} with no readable price"))
TOTALS = Reason("totals", NoticeKind("totals"), phrase("{rows} of totals"))
ZERO_WEIGHT = Reason(
    "filtered",
    NoticeKind("zero_weight"),
    phrase("{rows} with a weight of zero"),
    "every weight is zero",
    "--weight",
)
BLANK_WEIGHT = Reason(
    "filtered",
    _doubt("blank_weight"),
    phrase("{rows} with a blank weight"),
    "no row has a weight",
    "--weight",
)
NO_QUANTITY = Reason(
    "filtered",
    _doubt("no_quantity"),
    phrase("{rows} with a zero, blank or unreadable quantity to divide by"),
    "no row has a quantity to divide by",
    "--divide-by",
)
NO_ORDER = Reason(
    "filtered",
    _doubt("no_order"),
    phrase("{rows} with a blank order id"),
    "no row has an order id",
    "--sum-per",
)
FILTERED = Reason("filtered", cause="the conditions left out all {rows}", option="--where")
NOT_SOLD = Reason(
    "not_sold", NoticeKind("not_sold"), phrase("{rows} of cancelled, refunded or unpaid sales")
)
SUPERSEDED = Reason("superseded", NoticeKind("superseded"), phrase("{rows} of earlier snapshots"))
REPEATED = Reason(
    "repeated", NoticeKind("repeated"), phrase("{rows} of orders that two files repeat")
)
# A report tells of these in its own tables.
OF_A_REPORT = NOT_SOLD, SUPERSEDED, REPEATED
_REASONS = BLANK, UNREADABLE, TOTALS, ZERO_WEIGHT, BLANK_WEIGHT, NO_QUANTITY, NO_ORDER, FILTERED


class Ledger:
    """Counts the rows that are used, and the others by their reason."""

    def __init__(self, strict: bool) -> None:
        self._strict = strict
        self.used = 0
        self._skipped: Counter[Reason] = Counter()
        self._examples: dict[Reason, list[str]] = defaultdict(list)
        self._muddled = 0
        self._muddled_examples: list[str] = []

    def skip(self, reason: Reason, batch: Batch, rows: Mask, usable: Mask, column: int) -> None:
        """Count and clear those of `rows` that are still usable. `column` shows why."""
        rows = rows & usable
        if not rows.any():
            return
        usable &= ~rows
        self._skipped[reason] += batch.count(rows)
        if reason.kind:
            _add_examples(self._examples[reason], batch, rows, column)

    def take_back(self, reason: Reason, rows: int) -> None:
        """Count as skipped so many rows that were counted as used."""
        self.used -= rows
        self._skipped[reason] += rows

    def skip_unpriced(self, batch: Batch, column: int, usable: Mask) -> None:
        """Skip the rows with a blank or unreadable price."""
        amounts = batch.amounts(column)
        if amounts.worst < CellKind.BLANK:
            return
        unpriced = usable & (amounts.cell_kinds >= int(CellKind.BLANK))
        if self._strict and unpriced.any():
            raise DataError(
                f"{batch.example(int(unpriced.argmax()), column)} is not a price, and "
                f"{flag('--strict')} allows no skipping. Mend the cell, or leave such rows out "
                f"with {flag('--where')}."
            )
        muddled = unpriced & (amounts.cell_kinds == int(CellKind.MUDDLED))
        self._muddled += batch.count(muddled)
        _add_examples(self._muddled_examples, batch, muddled, column)
        self.skip(BLANK, batch, amounts.cell_kinds == int(CellKind.BLANK), usable, column)
        self.skip(UNREADABLE, batch, unpriced, usable, column)

    def counts(self) -> RowCounts:
        """Give the counts of rows, in which several reasons may share one key."""
        fields: Counter[str] = Counter()
        for reason, count in self._skipped.items():
            fields[reason.counted_as] += count
        return RowCounts(self.used, Skipped(**fields))

    def check_fit_for_use(self, column: str) -> None:
        """Refuse an input with no usable row, or too many cells that are not one price."""
        if not self.used:
            raise DataError(f"column {quoted(column)} has no usable price: {self._why_none()}")
        looked_at = self.used + self._skipped[BLANK] + self._skipped[UNREADABLE]
        if self._muddled > SLIPS and self._muddled > SLIP_SHARE * looked_at:
            raise DataError(
                f"{plural(self._muddled, 'cell', 'cells')} of column {quoted(column)} "
                f"({percent(self._muddled / looked_at)}) have digits but are not one price, such "
                f"as {', '.join(self._muddled_examples)}. Mend them, or leave them out with "
                f"{flag('--where')}.{_encoding_hint(self._muddled_examples)}"
            )

    def _why_none(self) -> str:
        if self._skipped[UNREADABLE]:
            examples = self._examples[UNREADABLE]
            hint = _encoding_hint(examples)
            return f"it holds text such as {', '.join(examples)}. Check {flag('--column')}.{hint}"
        for reason in _REASONS:
            if reason.cause and self._skipped[reason]:
                cause = reason.cause.format(rows=plural(self._skipped[reason], "row", "rows"))
                return f"{cause}. Check {flag(reason.option)}."
        return "there are no rows under the header. Check the export that made the file."

    def notices(
        self, fate: str | None = None, reasons: Sequence[Reason] = _REASONS
    ) -> Iterator[Notice]:
        """Give a notice, with examples, for each reason that is worth a word.

        `fate` is the sentence about what became of the `{rows}`, if they were not skipped.
        """
        for reason in reasons:
            if reason.kind and self._skipped[reason]:
                rows = say(reason.rows, rows=in_units(self._skipped[reason], "row"))
                places = with_commas(map(shown_place, self._examples[reason]))
                message = say(fate or phrase("Skipped {rows}."), rows=rows)
                yield reason.kind.says(
                    message, say("See {places}.", places=places) if places else ""
                )


def _add_examples(examples: list[str], batch: Batch, rows: Mask, column: int) -> None:
    if len(examples) < EXAMPLES:
        for row in np.flatnonzero(rows)[: EXAMPLES - len(examples)].tolist():
            is_blank = not batch.cell(row, column).strip()
            examples.append(batch.place(row) if is_blank else batch.example(row, column))


def _encoding_hint(examples: list[str]) -> str:
    garbled = not "".join(examples).replace("…", "").isascii()
    return f" If they look garbled, name the file's {flag('--encoding')}." if garbled else ""
