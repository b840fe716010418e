"""This finds how far an xlsx sheet's cells reach, without loading the sheet."""

import posixpath
import re
import zipfile
from typing import IO
from xml.etree import ElementTree

from pricebands.core.limits import MAX_CELLS_PER_FILLED, MAX_SPARSE_CELLS

# This matches the start of a cell with a value. The size that a sheet declares may be wrong.
_FILLED_CELL = re.compile(rb""" r=["']([A-Z]{1,3})(\d+)["'][^>/]*>\s*<(?!/)""")
_BLOCK_BYTES = 4 << 20


def far_corners(file: IO[bytes]) -> dict[str, str]:
    """Each sheet that is too sparse to load is given with the cell that it reaches to."""
    if not zipfile.is_zipfile(file):
        return {}
    with zipfile.ZipFile(file) as book:
        corners = {name: _far_corner(book, path) for name, path in _sheets(book).items()}
    return {name: corner for name, corner in corners.items() if corner}


def _sheets(book: zipfile.ZipFile) -> dict[str, str]:
    """Each sheet's name maps to the file in the archive that holds it."""
    if "xl/workbook.xml" not in book.namelist():
        return {}
    links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    found = {}
    for sheet in ElementTree.fromstring(book.read("xl/workbook.xml")).findall(".//{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        path = posixpath.normpath(posixpath.join("/xl", targets.get(link, ""))).lstrip("/")
        if path in book.namelist():
            found[sheet.get("name", "")] = path
    return found


def _far_corner(book: zipfile.ZipFile, path: str) -> str | None:
    filled, last_row, letters, rest = 0, 0, {b"A"}, b""
    with book.open(path) as sheet:
        while block := sheet.read(_BLOCK_BYTES):
            text, end_tag, rest = (rest + block).rpartition(b"</")
            if cells := _FILLED_CELL.findall(text + end_tag):
                filled += len(cells)
                letters.update(column for column, _ in cells)
                last_row = max(last_row, max(int(row) for _, row in cells))
            rest = rest[-1000:]
    last_column = max(letters, key=lambda column: (len(column), column))
    width = sum((letter - ord("@")) * 26**place for place, letter in enumerate(last_column[::-1]))
    if width * last_row <= max(MAX_SPARSE_CELLS, MAX_CELLS_PER_FILLED * filled):
        return None
    return f"{last_column.decode()}{last_row}"
