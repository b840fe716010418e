"""What a workbook says of its cells beyond their values: their reach, merges and currencies."""

import html
import io
import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import IO, Any, NamedTuple, TypeAlias
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, iterparse

from pricebands.core.errors import MAX_CELLS_PER_FILLED, MAX_SPARSE_CELLS, DataError
from pricebands.core.wording import listed_in_english
from pricebands.reading.cells.currencies import Sign, sign_named
from pricebands.reading.cells.money import parse

# This matches the start of a cell with a value. The size that a sheet declares may be wrong.
_FILLED_CELL = re.compile(rb""" r=["']([A-Z]{1,3})(\d+)["'][^>/]*>\s*<(?!/)""")
_BLOCK_BYTES = 4 << 20
_STYLES = "xl/styles.xml"

# The top left cell and the bottom right one, each as a row and a column counted from 0.
Merge: TypeAlias = tuple[tuple[int, int], tuple[int, int]]
# Excel shows these in the currency of whoever opens the workbook.
LOCAL_FORMATS = {"5", "6", "7", "8", "42", "44"}
_FORMAT_PART = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^]-]*)[^]]*\]|\[[^]]*\]|[_*].'
    r"|(?P<number>[#0?][#0?,. ]*|General)|;.*|(?P<bare>.)"
)
# A sheet with less XML than this costs next to nothing to look into.
SMALL_SHEET_BYTES = 1 << 16
# In xlsb, a number format's record is its type, its size, its number and its length in characters.
_XLSB_FORMAT = re.compile(
    rb"\x2c[\x80-\xff]?[\x00-\x7f](?P<number>..)(?P<length>.)\0\0\0", re.DOTALL
)

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


def sheet_paths(book: zipfile.ZipFile) -> dict[str, str]:
    """Map each sheet's name to the file in the archive that holds it."""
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


def blocks_of(book: zipfile.ZipFile, path: str) -> Iterator[bytes]:
    """Read a sheet's XML in blocks, none of which ends inside a tag."""
    rest = b""
    with book.open(path) as sheet:
        while block := sheet.read(_BLOCK_BYTES):
            text, end_tag, rest = (rest + block).rpartition(b"</")
            yield text + end_tag
            rest = rest[-1000:]


def column_number(letters: bytes) -> int:
    """Column A is number 1."""
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters[::-1]))


def corner_if_sparse(height: int, width: int, filled: int) -> str | None:
    """A sheet that is too sparse to load gives the name of the cell that it reaches to."""
    if width * height <= max(MAX_SPARSE_CELLS, MAX_CELLS_PER_FILLED * filled):
        return None
    letters = ""
    while width:
        width, letter = divmod(width - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{height}"


def far_corner(book: zipfile.ZipFile, path: str) -> str | None:
    """An xlsx sheet has a far corner only if it is too sparse to load."""
    filled, last_row, letters = 0, 0, {b"A"}
    for block in blocks_of(book, path):
        if cells := _FILLED_CELL.findall(block):
            filled += len(cells)
            letters.update(column for column, _ in cells)
            last_row = max(last_row, max(int(row) for _, row in cells))
    return corner_if_sparse(last_row, max(map(column_number, letters)), filled)


class Signed(NamedTuple):
    """A run of cells in one column is shown with a currency."""

    row: int
    rows: int
    sign: Sign


class SheetLayout:
    """This knows only what calamine gives, as for xlsb."""

    gives_merges = True

    def far_corner(self, sheet: str) -> str | None:
        """A sheet that is too sparse to load gives the cell that it reaches to."""
        return None

    def is_cheap(self, sheet: str) -> bool:
        """The sheet is small, or was loaded when the workbook was opened."""
        return True

    def merges(self, sheet: str, cells: Any) -> list[Merge]:
        """`cells` is the sheet as calamine loaded it."""
        return list(cells.merged_cell_ranges or ())

    def signs(self, sheet: str) -> dict[int, list[Signed]]:
        """Each column is given with its cells whose number format names a currency."""
        return {}


@cache
def sign_in_format(code: str) -> Sign | None:
    """The format's own text is put around a number, and read as any cell would be."""
    parts = (part for part in _FORMAT_PART.finditer(code) if part.lastgroup)
    shown = ("1" if part["number"] else part[str(part.lastgroup)] for part in parts)
    return parse(re.sub(r"1[1\s,.]*", "1 ", "".join(shown)).strip()).sign


def with_plain_number_formats(file: IO[bytes]) -> IO[bytes]:
    """Copy a workbook if calamine would take a format such as `#,##0.00 USD` for a date's."""
    if not zipfile.is_zipfile(file) or _STYLES not in (book := zipfile.ZipFile(file)).namelist():
        return file

    def plain(attribute: re.Match[str]) -> str:
        parts = list(_FORMAT_PART.finditer(html.unescape(attribute[1])))
        letters = "".join(part["bare"] or "" for part in parts).lower()
        is_number = any(part["number"] for part in parts) and "s." not in letters  # mm:ss.0
        return 'formatCode="0.00"' if is_number and set(letters) & set("dmyhs") else attribute[0]

    styles = book.read(_STYLES).decode("latin-1")
    if (mended := re.sub(r'formatCode="([^"]*)"', plain, styles)) == styles:
        return file
    with zipfile.ZipFile(copy := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name in book.namelist():
            new.writestr(name, mended.encode("latin-1") if name == _STYLES else book.read(name))
    return copy


def require_one_currency_in_xlsb(book: zipfile.ZipFile, name: str) -> None:
    """Which cell has which format is not read from xlsb, so its formats must all agree."""
    styles, signs = book.read("xl/styles.bin"), []
    for record in _XLSB_FORMAT.finditer(styles):
        code = styles[record.end() : record.end() + 2 * record["length"][0]]
        is_local = str(int.from_bytes(record["number"], "little")) in LOCAL_FORMATS
        if not is_local and (sign := sign_in_format(code.decode("utf-16-le", "replace"))):
            signs.append(sign)
    if signs and not frozenset.intersection(*(sign.codes for sign in signs)):
        shown = listed_in_english(sorted({sign.text for sign in signs}))
        raise DataError(
            f"the number formats of {name} show several currencies: {shown}. Save it as xlsx, "
            "in which each cell's currency can be read."
        )


class XlsxLayout(SheetLayout):
    """Read the XML of an xlsx workbook."""

    def __init__(self, book: zipfile.ZipFile) -> None:
        self._book, self._paths = book, sheet_paths(book)

    def far_corner(self, sheet: str) -> str | None:
        return far_corner(self._book, self._paths[sheet]) if sheet in self._paths else None

    def is_cheap(self, sheet: str) -> bool:
        path = self._paths.get(sheet)
        return path is not None and self._book.getinfo(path).file_size < SMALL_SHEET_BYTES

    @cached_property
    def _sign_of_style(self) -> dict[bytes, Sign]:
        if _STYLES not in self._book.namelist():
            return {}
        styles = ElementTree.fromstring(self._book.read(_STYLES))
        signs = {
            one.get("numFmtId"): sign_in_format(one.get("formatCode", ""))
            for one in styles.findall("{*}numFmts/{*}numFmt")
            if one.get("numFmtId") not in LOCAL_FORMATS
        }
        used = (signs.get(one.get("numFmtId")) for one in styles.findall("{*}cellXfs/{*}xf"))
        return {b"%d" % style: sign for style, sign in enumerate(used) if sign}

    def signs(self, sheet: str) -> dict[int, list[Signed]]:
        found: dict[int, list[Signed]] = defaultdict(list)
        if self._sign_of_style and sheet in self._paths:
            for row, column, style in self._styled_cells(self._paths[sheet]):
                if sign := self._sign_of_style.get(style):
                    found[column].append(Signed(row, 1, sign))
        return found

    def _styled_cells(self, path: str) -> Iterator[tuple[int, int, bytes]]:
        """A row or a cell that does not give its place follows the one before it."""
        tag = re.compile(
            rb"""<(?:\w+:)?(?:(row)|c)(?=[\s>/])(?=(?:[^>]*?\sr=["']([A-Z]*)(\d+))?)"""
            rb"""(?:[^>]*?\ss=["'](\d+))?"""
        )
        row, column, number_of = 0, 0, cache(column_number)
        for block in blocks_of(self._book, path):
            for is_row, letters, number, style in tag.findall(block):
                if is_row:
                    row, column = int(number or row + 1), 0
                else:
                    column = number_of(letters) if letters else column + 1
                    yield row - 1, column - 1, style or b"0"


@dataclass
class _SheetXml:
    """Note what a sheet's rows have shown so far."""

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


class OdsLayout(SheetLayout):
    """Read all sheets at once, as they are in one file."""

    gives_merges = False

    def __init__(self, book: zipfile.ZipFile) -> None:
        self._sheets: dict[str, _SheetXml] = defaultdict(_SheetXml)
        sheet = _SheetXml()
        with book.open("content.xml") as content:
            for _, element in iterparse(content):
                if element.tag == f"{_TABLE}table-row":
                    sheet.add(element)
                    element.clear()
                elif element.tag == f"{_TABLE}table":
                    self._sheets[element.get(f"{_TABLE}name", "")], sheet = sheet, _SheetXml()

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


class XlsLayout(SheetLayout):
    """Read a sheet a second time, but only if some format of the workbook has a currency."""

    def __init__(self, name: str, file: IO[bytes]) -> None:
        self._name, self._file = name, file

    def signs(self, sheet: str) -> dict[int, list[Signed]]:
        import xlrd

        self._file.seek(0)
        try:
            book = xlrd.open_workbook(
                file_contents=self._file.read(),
                formatting_info=True,
                on_demand=True,
                ragged_rows=True,
                ignore_workbook_corruption=True,
                logfile=io.StringIO(),  # its warnings would go to standard output
            )
            return _signs_in(book, sheet)
        except Exception as error:  # xlrd has no one error for a damaged file
            raise DataError(
                f"the number formats of {self._name} cannot be read ({error}). Save it as xlsx."
            ) from error


def _signs_in(book: Any, sheet: str) -> dict[int, list[Signed]]:
    sign_of_format = {
        key: sign_in_format(one.format_str or "")
        for key, one in book.format_map.items()
        if str(key) not in LOCAL_FORMATS
    }
    sign_of_style = [sign_of_format.get(style.format_key) for style in book.xf_list]
    found: dict[int, list[Signed]] = defaultdict(list)
    if any(sign_of_style):
        cells = book.sheet_by_name(sheet)
        for row in range(cells.nrows):
            for column in range(cells.row_len(row)):
                if sign := sign_of_style[cells.cell_xf_index(row, column)]:
                    found[column].append(Signed(row, 1, sign))
    return found
