"""An OpenDocument spreadsheet's merged cells and currencies are read from its XML."""

import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element, iterparse

from pricebands.reading.cells.currencies import Sign, sign_named
from pricebands.reading.formats.sheet_layout import Layout, Merge, Signed, sign_in_format
from pricebands.reading.formats.sheet_size import corner_if_sparse

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


@dataclass
class _Sheet:
    """This notes what a sheet's rows have shown so far."""

    merges: list[Merge] = field(default_factory=list)
    signs: dict[int, list[Signed]] = field(default_factory=lambda: defaultdict(list))
    next_row: int = 0
    height: int = 0
    width: int = 0
    filled: int = 0

    def add(self, cells: Element) -> None:
        """One element may stand for several equal rows, and one cell for several equal cells."""
        row, rows, column = self.next_row, _number(cells, "rows-repeated"), 0
        self.next_row += rows
        for cell in cells:
            first, column = column, column + _number(cell, "columns-repeated")
            if cell.get(f"{_OFFICE}value-type") is None and not len(cell):
                continue
            self.height, self.width = self.next_row, max(self.width, column)
            self.filled += rows * (column - first)
            down, across = _number(cell, "rows-spanned") - 1, _number(cell, "columns-spanned") - 1
            if down or across:
                tops = range(row, self.next_row)
                self.merges += [((top, first), (top + down, first + across)) for top in tops]
            if sign := _sign_of(cell):
                for at in range(first, column):
                    self.signs[at].append(Signed(row, rows, sign))


def _number(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _sign_of(cell: Element) -> Sign | None:
    """The sign is spelled as the cell shows it, and means the code that the cell names."""
    if cell.get(f"{_OFFICE}value-type") not in ("currency", "float"):
        return None
    text = "".join(cell[-1].itertext()) if len(cell) else ""
    shown = sign_in_format('"' + re.sub(r"\d+", '"0"', text) + '"')
    named = sign_named(cell.get(f"{_OFFICE}currency", ""))
    return shown._replace(codes=named.codes) if shown and named else shown or named


class OdsLayout(Layout):
    """This reads all sheets at once, as they are in one file."""

    gives_merges = False

    def __init__(self, book: zipfile.ZipFile) -> None:
        self._sheets: dict[str, _Sheet] = defaultdict(_Sheet)
        sheet = _Sheet()
        with book.open("content.xml") as content:
            for _, element in iterparse(content):
                if element.tag == f"{_TABLE}table-row":
                    sheet.add(element)
                    element.clear()
                elif element.tag == f"{_TABLE}table":
                    self._sheets[element.get(f"{_TABLE}name", "")], sheet = sheet, _Sheet()

    def far_corner(self, sheet: str) -> str | None:
        found = self._sheets[sheet]
        return corner_if_sparse(found.height, found.width, found.filled)

    def sparse_sheet(self) -> str | None:
        """Calamine loads all sheets at once, so none of them may be too sparse."""
        return next(filter(self.far_corner, self._sheets), None)

    def merges(self, sheet: str, cells: Any) -> list[Merge]:
        return self._sheets[sheet].merges

    def signs(self, sheet: str) -> dict[int, list[Signed]]:
        return self._sheets[sheet].signs
