"""Guess a column's role from its name, and from what its first cells hold."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from pricebands.core.arrow_arrays import cells_of
from pricebands.reading.cells import dates
from pricebands.reading.cells.currencies import sign_in_header, sign_named
from pricebands.reading.cells.money import CellKind, parse, parse_count
from pricebands.reading.cells.names import NAMES, Named, is_currency, is_surely_a_date, words_of
from pricebands.reading.formats.source import Source

_OF_ANY_CURRENCY = {"code", "iso", "id", "name", "symbol"}
# An order that is known by a word, and not by a number, has at most so many lines on average.
MOST_LINES_OF_A_WORD = 10


class Candidate(NamedTuple):
    """A column that may have a role, with the rank of its name and its count of filled cells."""

    rank: int
    column: int
    filled: int


def mostly(cells: list[str], test: Callable[[str], object]) -> bool:
    """Tell whether more than half of the cells pass a test."""
    return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)


def holds_amounts(cells: list[str]) -> bool:
    """Tell whether cells hold amounts. Words such as "Free" or "n/a" say nothing either way."""
    numeric = [cell for cell in cells if parse(cell).kind != CellKind.WORDS]
    return mostly(numeric, lambda cell: parse(cell).kind < CellKind.BLANK)


def holds_dates(cells: list[str], as_numbers: bool = False) -> bool:
    """Tell whether most cells with digits are dates. `as_numbers` allows serial and Unix times."""
    numeric = [cell for cell in cells if re.search(r"\d", cell)]
    read = dates.of_cells if as_numbers else dates.of_written
    return bool(numeric) and 2 * read(cells_of(numeric)).readable().sum() > len(numeric)


def _holds(role: Named, name: str, cells: list[str]) -> bool:
    if role in ("date", "sale_date", "saved_at"):
        return holds_dates(cells, as_numbers=is_surely_a_date(name))
    return _HOLDS.get(role, bool)(cells)


def holds_counts(cells: list[str]) -> bool:
    """Tell whether most cells are numbers, percentages or counts."""
    filled = [cell for cell in cells if cell.strip("- ")]  # some exports write -- for nothing
    return mostly(filled, lambda cell: parse_count(cell).kind < CellKind.BLANK)


def numbers_the_rows(cells: list[str]) -> bool:
    """Tell whether the cells only count 0, 1, 2 or 1, 2, 3."""
    counted = [str(number) for number in range(len(cells) + 1)]
    return len(cells) > 2 and cells in (counted[:-1], counted[1:])


def _holds_order_numbers(cells: list[str]) -> bool:
    """A few words on many rows are no orders. They may say who took each one, or how."""
    has_digits = mostly(cells, lambda cell: any(map(str.isdigit, cell)))
    return bool(cells) and (has_digits or len(cells) <= MOST_LINES_OF_A_WORD * len(set(cells)))


_HOLDS: dict[Named, Callable[[list[str]], bool]] = {
    "price": holds_amounts,
    "qty": holds_counts,
    "sold": holds_counts,
    "order": _holds_order_numbers,
    "profit": lambda cells: holds_amounts(cells) and not any("%" in cell for cell in cells),
    "listing_id": lambda cells: bool(cells) and not numbers_the_rows(cells),
    # The first rows of a long file may all be blank here, so only what is there can speak against.
    "currency": lambda cells: not cells or mostly(cells, sign_named),
}


def candidates_for(source: Source, role: Named) -> list[Candidate]:
    """List the columns that may have a role, the best first."""
    found = []
    for column, name in enumerate(source.header.names):
        rank = NAMES[role].rank(name)
        if rank is not None and _holds(role, name, cells := source.sample(column)):
            found.append(Candidate(rank, column, len(cells)))
    return sorted(found)


def guess(source: Source, role: Named, taken: Collection[int] = ()) -> int | None:
    """Guess the column for a role in which a tie does no harm. The first column wins one."""
    return next(
        (one.column for one in candidates_for(source, role) if one.column not in taken), None
    )


def currency_qualifiers(name: str) -> set[str]:
    """Give the words of a currency column's name that say which amount it belongs to."""
    words = {word for word in words_of(name) if NAMES["currency"].rank(word) is None}
    return words - _OF_ANY_CURRENCY


def currency_column(source: Source, price: int) -> int | None:
    """Find the price's own currency column. `Fee Currency` belongs to `Fee`."""
    names = source.header.names
    named_in_price = re.findall(
        r"[^\W_]+|[^\w\s]", re.sub("(?<=[a-z])(?=[A-Z])", " ", names[price])
    )
    # A header that names its currency is that of a converted column.
    if sign_in_header(names[price]) or any(
        is_currency(word.lower()) or word == "$" for word in named_in_price
    ):
        return None
    candidates = [one.column for one in candidates_for(source, "currency")]
    price_words = set(words_of(names[price]))

    def qualifiers(column: int) -> set[str]:
        return currency_qualifiers(names[column])

    def belongs_elsewhere(column: int) -> bool:
        others = (at for at in range(len(names)) if at not in candidates)
        alike = (at for at in others if qualifiers(column) <= set(words_of(names[at])))
        amounts = (at for at in alike if not {"id", "no", "number"} & set(words_of(names[at])))
        return any(holds_amounts(source.sample(at)) for at in amounts)

    if matching := [column for column in candidates if qualifiers(column) <= price_words]:
        return max(matching, key=lambda column: len(qualifiers(column)))
    return next((column for column in candidates if not belongs_elsewhere(column)), None)
