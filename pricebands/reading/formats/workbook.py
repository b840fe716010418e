"""This reads one sheet of a workbook: the one that is named, or the first that has a price."""

import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import IO, Any
from xml.etree.ElementTree import ParseError

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from pricebands.core.errors import MAX_CELLS_PER_FILLED, MAX_SPARSE_CELLS, DataError
from pricebands.core.model import Ints
from pricebands.core.notices import NoticeKind
from pricebands.core.roles import CellType
from pricebands.core.typed_cells import cell_text, is_number
from pricebands.core.wording import listed, listed_in_english, quoted, say
from pricebands.reading.cells.amounts import Amounts
from pricebands.reading.cells.currencies import Sign
from pricebands.reading.cells.money import CellKind, Money
from pricebands.reading.cells.names import NAMES, TOTAL, UNIT_PRICE, is_a_total, words_of
from pricebands.reading.formats.header import (
    SAMPLE_ROWS,
    EmptyFileError,
    Header,
    Row,
    filled,
    find_header,
)
from pricebands.reading.formats.sheet_layout import (
    Merge,
    OdsLayout,
    SheetLayout,
    Signed,
    XlsLayout,
    XlsxLayout,
    require_one_currency_in_xlsb,
    with_plain_number_formats,
)
from pricebands.reading.formats.source import SAMPLED_ROWS, Batch, Needs, Source
from pricebands.reading.formats.stream import Part, archive_errors
from pricebands.reading.formats.typed import ColumnBatch
from pricebands.reading.guess import guess, holds_amounts
from pricebands.reading.options import ReadOptions
from pricebands.reading.price_guess import guess_price

OTHER_SHEETS = NoticeKind("other_sheets")


@dataclass(eq=False, kw_only=True)
class SheetBatch(ColumnBatch):
    """A batch that holds all the rows of a sheet, some of which may be empty."""

    # The currency that each cell's number format shows, in columns that have any.
    signs: dict[int, list[Sign | None]] = field(default_factory=dict)
    # Where merged cells make a difference: the batch to read a column from as a price.
    as_prices: "SheetBatch | None" = None
    # Where they do, the columns that `label` copies.
    copied: dict[int, Any] | None = None

    def row(self, index: int) -> list[str]:
        """Return the text of each of a row's cells."""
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


class _Sheet(Source):
    """A sheet is a table of its own, of which only the top is looked at until it is chosen."""

    def __init__(
        self, name: str, cells: Any, top: list[Row], layout: SheetLayout, options: ReadOptions
    ) -> None:
        self.name, self.cells, self._top = name, cells, top
        self._layout, self._options = layout, options
        self._wanted = next(iter(options.columns), None)
        self.header = find_header(top[:SAMPLE_ROWS], self._wanted, options.no_header)

    def has_price(self) -> bool:
        """Say whether the plan would find a price, or would ask which of several is meant."""
        header, wanted = self.header, self._wanted
        if header.by_name:
            return any(map(filled, self._first_rows()))
        if wanted is not None and not header.has(wanted):
            return False
        try:
            column = header.find(wanted, self.name) if wanted else header.default_column(self.name)
            is_named = guess(self, "price") is not None or any(map(is_a_total, header.names))
            if column is None and header.present and not is_named:
                return False  # a cover sheet's only number is no price
            return holds_amounts(self.sample(guess_price(self) if column is None else column))
        except DataError:
            best = guess(self, "price")
            return best is not None and guess(self, "price", [best]) is not None

    def _first_rows(self) -> list[Row]:
        return self._top[self.header.first_row :][:SAMPLED_ROWS]

    def _batches(self, needs: Needs) -> Iterator[Batch]:
        return self.whole("")

    def whole(self, of_file: str) -> Iterator[Batch]:
        """Read all rows under the header as one batch."""
        first = self._options.skip_lines + self.header.first_row
        if rows := self.cells.to_python(skip_empty_area=False)[first:]:
            batch = SheetBatch(
                size=len(rows),
                columns=dict(enumerate(zip(*rows, strict=True))),
                first_row=first + 1,
                of_file=of_file,
                signs=signs_by_row(self._layout.signs(self.name), first, len(rows)),
            )
            merges = [
                ((top - first, left), (bottom - first, right))
                for (top, left), (bottom, right) in self._layout.merges(self.name, self.cells)
            ]
            yield with_merges(batch, merges, self.header.names, self._options.sum_per is not None)


class WorkbookSource(Source):
    """A source that reads one sheet, and gives a notice if others could have been meant."""

    honours = frozenset({"--sheet", "--no-header", "--skip-lines"})
    may_have_formulas = True

    def __init__(self, part: Part, file: IO[bytes], options: ReadOptions) -> None:
        self.name, self._options = part.name, options
        try:
            self._layout = self._layout_of(file)
            file = with_plain_number_formats(file)
            file.seek(0)
            book = CalamineWorkbook.from_filelike(file)
            self._sheet, others = self._chosen(book, self._candidates(book, options.sheet))
            self._rows = list(self._sheet.whole(part.of_file))
        except archive_errors(CalamineError, ParseError, KeyError) as error:
            raise DataError(
                f"{self.name} is not a workbook that can be opened ({error}). "
                "Save it again, without a password."
            ) from error
        self.sheet_name = self._sheet.name
        self.header, self._sheet.cells = self._sheet.header, None
        if others:
            message = say(
                "Read sheet {sheet}, not {others}. --sheet picks another.",
                sheet=quoted(self._sheet.name),
                others=listed(map(quoted, others)),
            )
            notice = OTHER_SHEETS.says(message)
            self.header = replace(self.header, notices=(*self.header.notices, notice))

    def _layout_of(self, file: IO[bytes]) -> SheetLayout:
        if not zipfile.is_zipfile(file):
            return XlsLayout(self.name, file)
        archive = zipfile.ZipFile(file)
        if "xl/styles.bin" in archive.namelist():
            require_one_currency_in_xlsb(archive, self.name)
        if "content.xml" not in archive.namelist():
            return XlsxLayout(archive)
        layout = OdsLayout(archive)
        if name := layout.sparse_sheet():
            raise self._too_sparse(name, str(layout.far_corner(name)))
        return layout

    def _chosen(self, book: CalamineWorkbook, names: list[str]) -> tuple[_Sheet, list[str]]:
        """The sheet is given with the others that could have been meant."""
        passed = []
        for at, name in enumerate(names, 1):
            if sheet := self._load(book, name):
                if sheet.has_price():
                    return sheet, [one for one in names[at:] if self._may_have_price(book, one)]
                passed.append(sheet)
        if not passed:
            wanted = self._options.sheet
            raise EmptyFileError(f"sheet {quoted(wanted)}" if wanted else self.name)
        longest = max(passed, key=lambda sheet: sheet.cells.height)
        return longest, [sheet.name for sheet in passed if sheet is not longest]

    def _may_have_price(self, book: CalamineWorkbook, name: str) -> bool:
        """A large sheet is not loaded only for the sake of a notice."""
        if not self._layout.is_cheap(name):
            return True
        try:
            sheet = self._load(book, name)
        except (DataError, CalamineError):
            return True
        return sheet is not None and sheet.has_price()

    def _load(self, book: CalamineWorkbook, name: str) -> _Sheet | None:
        if corner := self._layout.far_corner(name):
            raise self._too_sparse(name, corner)
        cells = book.get_sheet_by_name(name, load_merged_cells=self._layout.gives_merges)
        skipped = self._options.skip_lines
        rows = cells.to_python(skip_empty_area=False, nrows=skipped + SAMPLE_ROWS + SAMPLED_ROWS)
        top: list[Row] = [[cell_text(cell) for cell in row] for row in rows[skipped:]]
        if not any(map(filled, top[:SAMPLE_ROWS])):
            return None
        return _Sheet(name, cells, top, self._layout, self._options)

    def _candidates(self, book: CalamineWorkbook, wanted: str | None) -> list[str]:
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if wanted is None:
            return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        tabs, names = Header(tuple(book.sheet_names)), [sheet.name for sheet in sheets]
        name = tabs.names[tabs.find(wanted, self.name)] if tabs.has(wanted) else None
        if name not in names:
            raise DataError(
                f"{self.name} has no sheet of cells {quoted(wanted)}. "
                f"It has {listed_in_english(map(quoted, names))}."
            )
        return [str(name)]

    def _too_sparse(self, sheet: str, corner: str) -> DataError:
        return DataError(
            f"sheet {quoted(sheet)} of {self.name} reaches to {corner} but is nearly empty. Past "
            f"{MAX_SPARSE_CELLS:,} cells, the limit is {MAX_CELLS_PER_FILLED} for each filled one. "
            "Delete the stray cells (Ctrl+End finds them), or save the sheet as CSV."
        )

    def came_from_excel(self) -> bool:
        return True

    @property
    def is_empty(self) -> bool:
        return not any(batch.size for batch in self._rows)

    def _first_rows(self) -> list[Row]:
        return self._sheet._first_rows()

    def _batches(self, needs: Needs) -> Iterator[Batch]:
        for batch in self._rows:
            batch.as_written.supplied = batch.supplied  # both see the columns that folders name
            yield batch
