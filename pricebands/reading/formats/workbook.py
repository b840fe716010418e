"""This reads one sheet of a workbook: the one that is named, or the first that has the column."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import IO, Any, NamedTuple
from xml.etree.ElementTree import ParseError

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from pricebands.core.errors import DataError
from pricebands.core.limits import MAX_CELLS_PER_FILLED, MAX_SPARSE_CELLS
from pricebands.core.model import Ints
from pricebands.core.notices import NoticeKind
from pricebands.core.typed_cells import cell_text
from pricebands.core.wording import listed, quoted
from pricebands.reading.cells.names import NAMES
from pricebands.reading.formats.header import (
    SAMPLE_ROWS,
    EmptyFileError,
    Header,
    Row,
    filled,
    find_header,
)
from pricebands.reading.formats.sheet_size import far_corners
from pricebands.reading.formats.source import SAMPLED_ROWS, Batch, Needs, Source
from pricebands.reading.formats.stream import DAMAGED_ARCHIVE, Part
from pricebands.reading.formats.typed import ColumnBatch
from pricebands.reading.options import ReadOptions

OTHER_SHEETS = NoticeKind("other_sheets")


class _Sheet(NamedTuple):
    """A sheet is kept with its header until one sheet has been chosen."""

    name: str
    cells: Any
    header: Header


@dataclass(eq=False, kw_only=True)
class _SheetBatch(ColumnBatch):
    """This batch holds all the rows of a sheet, some of which may be empty."""

    def row(self, index: int) -> list[str]:
        """A row is given as the text of each of its cells."""
        return [cell_text(column[index]) for column in self.columns.values()]

    def empty_among(self, rows: Ints) -> Ints:
        return np.array([row for row in rows if not filled(self.row(row))], dtype=np.intp)


class WorkbookSource(Source):
    """This source reads one sheet, and gives a notice if others could have been meant."""

    honours = frozenset({"--sheet", "--no-header", "--skip-lines"})
    may_have_formulas = True

    def __init__(self, part: Part, file: IO[bytes], options: ReadOptions) -> None:
        self.name, self._of_file = part.name, part.of_file
        try:
            too_sparse = far_corners(file)
            file.seek(0)
            book = CalamineWorkbook.from_filelike(file)
            names = self._candidates(book, options.sheet)
            loaded = (_load(book, name, options) for name in names if name not in too_sparse)
            sheets = [sheet for sheet in loaded if sheet]
        except (CalamineError, ParseError, KeyError, *DAMAGED_ARCHIVE) as error:
            raise DataError(
                f"{self.name} is not a workbook that can be opened ({error}). "
                "Save it again, without a password."
            ) from error
        fitting = [sheet for sheet in sheets if sheet.header.by_name]
        for name in names[: names.index(fitting[0].name)] if fitting else names:
            if name in too_sparse:
                raise self._too_sparse(name, too_sparse[name])
        if not sheets:
            raise EmptyFileError(f"sheet {quoted(options.sheet)}" if options.sheet else self.name)
        chosen = fitting[0] if fitting else max(sheets, key=_likelihood)
        self.header = chosen.header
        self._first = options.skip_lines + chosen.header.first_row
        self._rows = _with_merged_cells_filled(chosen.cells, self._first)
        others = [sheet.name for sheet in fitting or sheets if sheet is not chosen]
        if others := [quoted(name) for name in names if name in others or name in too_sparse]:
            message = (
                f"Read sheet {quoted(chosen.name)}, not {listed(others)}. --sheet picks another."
            )
            notices = (*self.header.notices, OTHER_SHEETS.says(message))
            self.header = replace(self.header, notices=notices)

    def _candidates(self, book: CalamineWorkbook, wanted: str | None) -> list[str]:
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if wanted is None:
            return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        tabs, names = Header(tuple(book.sheet_names)), [sheet.name for sheet in sheets]
        name = tabs.names[tabs.find(wanted, self.name)] if tabs.has(wanted) else None
        if name not in names:
            raise DataError(
                f"{self.name} has no sheet of cells {quoted(wanted)}. "
                f"It has {listed(map(quoted, names))}."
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

    def _first_rows(self) -> list[Row]:
        return [[cell_text(cell) for cell in row] for row in self._rows[:SAMPLED_ROWS]]

    def _batches(self, needs: Needs) -> Iterator[Batch]:
        if self._rows:
            yield _SheetBatch(
                size=len(self._rows),
                columns=dict(enumerate(zip(*self._rows, strict=True))),
                first_row=self._first + 1,
                of_file=self._of_file,
            )


def _load(book: CalamineWorkbook, name: str, options: ReadOptions) -> _Sheet | None:
    cells = book.get_sheet_by_name(name, load_merged_cells=True)
    top = cells.to_python(skip_empty_area=False, nrows=options.skip_lines + SAMPLE_ROWS)
    sample = [[cell_text(cell) for cell in row] for row in top[options.skip_lines :]]
    if not any(map(filled, sample)):
        return None
    wanted = next(iter(options.columns), None)
    return _Sheet(name, cells, find_header(sample, wanted, options.no_header))


def _likelihood(sheet: _Sheet) -> tuple[bool, int]:
    """A sheet is likelier to hold orders if it has a price column, and then if it is longer."""
    ranks = map(NAMES["price"].rank, sheet.header.names)
    return any(rank is not None for rank in ranks), sheet.cells.height


def _with_merged_cells_filled(sheet: Any, first: int) -> list[list[Any]]:
    """From row `first` on, a merged cell's value fills every cell that it covers."""
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        if first <= top < len(rows) and left < len(rows[top]):
            width = min(right + 1, len(rows[top])) - left
            for row in rows[top : bottom + 1]:
                row[left : left + width] = [rows[top][left]] * width
    return rows[first:]
