"""A sheet's rows become one batch, with merged cells and number formats taken into account."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pricebands.core.model import Ints
from pricebands.core.roles import CellType
from pricebands.core.typed_cells import cell_text, is_number
from pricebands.reading.cells.amounts import Amounts
from pricebands.reading.cells.currencies import Sign
from pricebands.reading.cells.money import CellKind, Money
from pricebands.reading.cells.names import NAMES, TOTAL, UNIT_PRICE, words_of
from pricebands.reading.formats.header import filled
from pricebands.reading.formats.sheet_layout import Merge, Signed
from pricebands.reading.formats.typed import ColumnBatch


@dataclass(eq=False, kw_only=True)
class SheetBatch(ColumnBatch):
    """This batch holds all the rows of a sheet, some of which may be empty."""

    # The currency that each cell's number format shows, in columns that have any.
    signs: dict[int, list[Sign | None]] = field(default_factory=dict)
    # Where merged cells make a difference: the batch to read a column from as a price.
    as_prices: "SheetBatch | None" = None
    # Where they do, the columns that `label` copies.
    copied: dict[int, Any] | None = None

    def row(self, index: int) -> list[str]:
        """A row is given as the text of each of its cells."""
        return [cell_text(column[index]) for column in self.columns.values()]

    def empty_among(self, rows: Ints) -> Ints:
        return np.array([row for row in rows if not filled(self.row(row))], dtype=np.intp)

    def all_columns(self) -> list[Any]:
        return list((self.copied or self.columns).values())

    def example(self, index: int, column: int) -> str:
        example = super().example(index, column)
        sign = self._sign(index, column)
        return f"{example} (formatted as {sign.text})" if sign else example

    def _sign(self, index: int, column: int) -> Sign | None:
        """A number format does not apply to text."""
        has_format = column in self.signs and is_number(self.columns[column][index])
        return self.signs[column][index] if has_format else None

    def _parse(self, column: int, kind: CellType) -> Any:
        if kind == "amount" and self.as_prices:
            return self.as_prices.amounts(column)
        found = super()._parse(column, kind)
        if isinstance(found, Amounts) and column in self.signs:
            return _with_signs(found, [self._sign(row, column) for row in range(self.size)])
        return found


def _with_signs(amounts: Amounts, signs: list[Sign | None]) -> Amounts:
    shapes = amounts.shapes or (Money(CellKind.PLAIN),)
    added = [sign for sign in dict.fromkeys(signs) if sign]
    shape_of_sign: dict[Sign | None, int] = {sign: at for at, sign in enumerate(added, len(shapes))}
    formatted = np.array([shape_of_sign.get(sign, 0) for sign in signs], dtype=np.intp)
    written = 0 if amounts.shape_of_row is None else amounts.shape_of_row
    return replace(
        amounts,
        shapes=(*shapes, *(Money(CellKind.PLAIN, sign=sign) for sign in added)),
        shape_of_row=np.where(formatted, formatted, written),
    )


def signs_by_row(
    runs: Mapping[int, list[Signed]], first: int, size: int
) -> dict[int, list[Sign | None]]:
    """Each column's runs become a sign for each of so many rows, from row `first` on."""
    found: dict[int, list[Sign | None]] = {column: [None] * size for column in runs}
    for column, signs in found.items():
        for top, rows, sign in runs[column]:
            for row in range(max(top - first, 0), min(top + rows - first, size)):
                signs[row] = sign
    return found


def _is_total(name: str) -> bool:
    return NAMES["price"].rank(name) == TOTAL or "total" in words_of(name)


def with_merges(
    batch: SheetBatch, merges: Sequence[Merge], names: Sequence[str], sums_prices: bool
) -> SheetBatch:
    """A merged cell is its first column's. It describes all of its rows, and is added up once.

    The rows of `merges` are counted within the batch.
    """
    merges = [one for one in merges if 0 <= one[0][0] < batch.size and one[0][1] in batch.columns]
    if not merges:
        return batch
    once = {at: list(cells) for at, cells in batch.columns.items()}
    spread = {at: list(cells) for at, cells in batch.columns.items()}
    named = [at for at, name in enumerate(names) if name.strip()]
    headings = []
    for (top, left), (bottom, right) in merges:
        rows, value = range(top, min(bottom + 1, batch.size)), once[left][top]
        for row in rows:
            for column in range(left, min(right + 1, len(once))):
                # What a merge hides may still be in the file.
                once[column][row] = value if (row, column) == (top, left) else ""
                spread[column][row] = value if column == left else ""
            if left in batch.signs:
                batch.signs[left][row] = batch.signs[left][top]
            if len(named) > 1 and left <= named[0] and named[-1] <= right:
                headings.append((row, left))
    totals = {at: once[at] for at in named if at in once and _is_total(names[at])}
    prices = {at: list(cells) for at, cells in (spread | totals).items()}
    if sums_prices:
        summed = (at for at in named if NAMES["price"].rank(names[at]) != UNIT_PRICE)
        prices |= {at: list(once[at]) for at in summed if at in once}
    for row, column in headings:
        prices[column][row] = ""
    as_prices = replace(batch, columns=prices, _parsed={})
    own = replace(batch, columns=once, as_prices=as_prices, _parsed={})
    return replace(batch, columns=spread, copied=spread | totals, _unfilled=own, _parsed={})
