"""This decides which row is the header, and which column a name or a number means."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from pricebands.core.errors import DataError, flag
from pricebands.core.group_names import clean, squeezed
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.wording import listed_in_english, quoted, say
from pricebands.reading.cells.money import is_price
from pricebands.reading.cells.names import NAMES, OTHER_PRICE

Row: TypeAlias = Sequence[str]
SAMPLE_ROWS = 200
DEFAULT_COLUMN = "price"
_NUMBERED = re.compile(r"(?:column )?([0-9]{1,6})")
# A year, a month such as 202403 or a day such as 20240331 may be the name of a column.
_PERIOD = re.compile(r"(19|20)\d\d([-./]?(0[1-9]|1[0-2])([0-3]\d)?)?")
_NEARBY_ROWS = 5
NO_HEADER = NoticeKind("no_header", when_quiet=True)


class EmptyFileError(DataError):
    """A file or a sheet has nothing in it to read."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is empty. Check the export that made it.")


def filled(row: Row) -> int:
    """Count the cells of a row that hold more than spaces."""
    return sum(map(bool, map(str.strip, row)))


def _matches(names: Row, wanted: str) -> list[int]:
    """An exact name wins, then one that matches once tidied, in any case, and in any spacing."""
    spellings: list[Callable[[str], str]] = [str, clean, lambda n: clean(n).casefold(), squeezed]
    for spell in spellings:
        target = spell(wanted)
        if found := [index for index, name in enumerate(names) if spell(name) == target]:
            return found
    return []


@dataclass(frozen=True)
class Header:
    """A header holds the names of a table's columns, and says where its rows begin."""

    names: tuple[str, ...]
    first_row: int = 0  # of the data, within the sample
    present: bool = True
    by_name: bool = True  # it was recognised by the wanted column's name
    titles: int = 0  # rows with text above it
    notices: tuple[Notice, ...] = ()

    def title(self, column: int) -> str:
        """Name a column by its name if `find` would give it back, and otherwise by its number."""
        name = self.names[column].strip()
        return name if name and _matches(self.names, name) == [column] else f"column {column + 1}"

    def has(self, wanted: str) -> bool:
        """Say whether the text is a column's name or its number."""
        return bool(_matches(self.names, wanted)) or self.numbered(wanted) is not None

    def numbered(self, wanted: str) -> int | None:
        """Read `3` or `column 3` as the third column, if there is one."""
        number = _NUMBERED.fullmatch(wanted.strip())
        return int(number[1]) - 1 if number and 1 <= int(number[1]) <= len(self.names) else None

    def default_column(self, file: str) -> int | None:
        """Find the column called price, or else the only one."""
        if _matches(self.names, DEFAULT_COLUMN):
            return self.find(DEFAULT_COLUMN, file)
        named = [index for index, name in enumerate(self.names) if name.strip()]
        if len(self.names) == 1:
            return 0
        return named[0] if len(named) == 1 else None

    def find(self, wanted: str, file: str) -> int:
        """Find a column by name, or else by number. Refuse a missing or repeated name."""
        found = _matches(self.names, wanted)
        if len(found) > 1:
            raise DataError(
                f"{file} has {len(found)} columns called {quoted(self.names[found[0]])}. "
                f"Give the number of the one you mean: "
                f"{listed_in_english(str(at + 1) for at in found)}."
            )
        if found:
            return found[0]
        if (number := self.numbered(wanted)) is not None:
            return number
        raise DataError(self._no_such_column(wanted, file))

    def _no_such_column(self, wanted: str, file: str) -> str:
        from difflib import SequenceMatcher

        if not self.present:
            return f"{file} has no header. Name columns by number, from 1 to {len(self.names)}."
        target = clean(wanted).casefold()

        def unlikeness(name: str) -> tuple[bool, float]:
            name = clean(name).casefold()[:200]
            return target not in name, -SequenceMatcher(None, target, name).ratio()

        closest = listed_in_english(
            map(quoted, sorted(filter(str.strip, self.names), key=unlikeness))
        )
        garbled = f" If these look garbled, name the file's {flag('--encoding')}."
        cure = "" if wanted.isascii() else garbled
        return f"{file} has no column {quoted(wanted)}. The closest are {closest}.{cure}"


def find_header(rows: Sequence[Row], wanted: str | None, no_header: bool) -> Header:
    """Find the row that names the wanted column, or else the first full row.

    `rows` are the first of the file, and at least one of them has text.
    """
    if no_header:
        first = next(index for index, row in enumerate(rows) if filled(row))
        return Header(("",) * _usual_width(rows), first, present=False, by_name=False)
    full = _full_rows(rows)
    at = None if _NUMBERED.fullmatch(wanted or "") else _row_naming(rows, wanted or DEFAULT_COLUMN)
    needs_no_guess = wanted or (at is not None and _has_price_under(rows, at))
    likely = None if needs_no_guess else _row_naming_amounts(rows, full)
    if at is not None and (likely is None or likely <= at):
        return Header(tuple(rows[at]), at + 1, titles=_count_with_text(rows[:at]))
    at = full[0] if likely is None else likely
    header = Header(tuple(rows[at]), at + 1, by_name=False, titles=_count_with_text(rows[:at]))
    is_plain = not wanted and _is_like_the_rest(rows[at], rows[at + 1 :])
    if not is_plain and not _is_data(header, wanted):
        return header
    notice = NO_HEADER.says(say("The first row holds a price, so it was read as data."))
    return Header(("",) * len(rows[at]), at, False, False, header.titles, (notice,))


def _count_with_text(rows: Sequence[Row]) -> int:
    return sum(map(bool, map(filled, rows)))


def _row_naming(rows: Sequence[Row], wanted: str) -> int | None:
    """The first row that has the name wins, unless it is a title that a fuller row repeats."""
    chosen: tuple[int, int] | None = None
    for index, row in enumerate(rows):
        if found := _matches(row, wanted):
            if chosen is None or filled(row) > filled(rows[chosen[0]]):
                chosen = index, found[0]
        elif chosen and chosen[1] < len(row) and is_price(row[chosen[1]]):
            break
    return chosen[0] if chosen else None


def _usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row) for row in rows if filled(row))
    return max(widths, key=lambda width: (widths[width], width))


def _full_rows(rows: Sequence[Row]) -> list[int]:
    """Titles are narrower than the table, or mostly empty. Comments are passed over too."""
    width = _usual_width(rows)
    usual = sorted(filled(row) for row in rows if filled(row) and len(row) == width)
    typical = usual[len(usual) // 2]
    full = [at for at, row in enumerate(rows) if 2 * filled(row) > typical <= len(row)]
    return [at for at in full if not _is_a_comment(rows[at])] or full


def _is_a_comment(row: Row) -> bool:
    """A header may begin as a comment does, with a name such as `# of order`."""
    return row[0].startswith("# ") and _roles(row[1:]) < 2


def _cells(rows: Sequence[Row], column: int) -> list[str]:
    return [row[column] for row in rows if column < len(row) and row[column].strip()]


def _has_price_under(rows: Sequence[Row], at: int) -> bool:
    """A title that says "Price" has no amount straight under it, as the header would have."""
    column = _matches(rows[at], DEFAULT_COLUMN)[0]
    return filled(rows[at]) > 2 or any(map(is_price, _cells(rows[at + 1 :], column)[:1]))


def _roles(row: Row) -> int:
    """Count the cells that are names such as shops give to their columns."""
    return sum(any(names.rank(cell) is not None for names in NAMES.values()) for cell in row)


def _row_naming_amounts(rows: Sequence[Row], full: list[int]) -> int | None:
    """Under titles as wide as the table, the header has a name like a price's over amounts."""
    rows_with_amounts = 0
    for index, at in enumerate(full):
        if rows_with_amounts > min(_NEARBY_ROWS, len(full) - index - 2):
            break  # the table began above, and this may be a summary under it
        if any(map(is_price, rows[at])):
            rows_with_amounts += 1
            continue
        below = [rows[later] for later in full[index + 1 : index + 1 + _NEARBY_ROWS]]
        for column, name in enumerate(rows[at]):
            rank, cells = NAMES["price"].rank(name), _cells(below, column)
            # "Price on request" is a cell, unless the row has other names too.
            if rank is None or (rank == OTHER_PRICE and index and _roles(rows[at]) < 2):
                continue
            is_title = (
                bool(cells) and not is_price(cells[0]) and _roles(below[0]) >= _roles(rows[at])
            )
            if any(map(is_price, cells)) and not is_title:
                return at
    return None


def _is_like_the_rest(row: Row, below: Sequence[Row]) -> bool:
    """A row is plainly data if it has amounts wherever the rows below do, and no names."""
    amounts = [cell.strip() for cell in row if is_price(cell)]
    counts_columns = amounts == [str(number) for number in range(len(amounts))]  # as pandas does
    if counts_columns or all(map(_PERIOD.fullmatch, amounts)):
        return False
    if all(map(str.isdigit, amounts)) and _roles(row):
        return False
    alike = []
    for column, cell in enumerate(row):
        cells = _cells(below[: 4 * _NEARBY_ROWS], column)
        if cell.strip() and 2 * len(prices := list(filter(is_price, cells))) > len(cells):
            # Q1 could be an amount in quetzals, but not over bare numbers.
            alike.append(is_price(cell) and _letters(cell) in {"", *map(_letters, prices)})
    return bool(alike) and all(alike)


def _letters(cell: str) -> str:
    return "".join(filter(str.isalpha, cell))


def _is_data(header: Header, wanted: str | None) -> bool:
    """A first row with a price in the wanted column is data, and must not be lost as a header."""
    column = header.numbered(wanted) if wanted else 0 if len(header.names) == 1 else None
    prices = [name.strip() for name in header.names if is_price(name)]
    if wanted and _matches(header.names, wanted) and all(map(str.isdigit, prices)):
        return False
    if column is None or not is_price(header.names[column]):
        return False
    cell = header.names[column].strip()
    if len(header.names) > 1 and re.fullmatch(r"(19|20)\d\d", cell):
        raise DataError(
            f"the first row has {cell} in column {column + 1}, which may be a name or a price. "
            f"Give {flag('--column', cell)} or {flag('--no-header')}."
        )
    return True
