"""A column's role is guessed from its name, and from what its first cells hold."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from pricebands.core.arrow_arrays import cells_of
from pricebands.core.errors import DataError, flag
from pricebands.core.wording import listed, quoted
from pricebands.reading.cells import dates
from pricebands.reading.cells.counts import parse_count
from pricebands.reading.cells.currencies import sign_named
from pricebands.reading.cells.money import CellKind, parse
from pricebands.reading.cells.names import (
    NAMES,
    TOTAL,
    UNIT_PRICE,
    Named,
    is_currency,
    is_surely_a_date,
    words_of,
)
from pricebands.reading.formats.source import Source

# A column named like a total that holds only bare whole numbers under this may well be a count.
SMALL_COUNT = 100
_OF_ANY_CURRENCY = {"code", "iso", "id", "name", "symbol"}


class _Candidate(NamedTuple):
    """A column may have a role, by the rank of its name. So many of its first cells are filled."""

    rank: int
    column: int
    filled: int


def _mostly(cells: list[str], test: Callable[[str], object]) -> bool:
    return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)


def holds_amounts(cells: list[str]) -> bool:
    """Words such as "Free" or "n/a" say nothing either way."""
    numeric = [cell for cell in cells if parse(cell).kind != CellKind.WORDS]
    return _mostly(numeric, lambda cell: parse(cell).kind < CellKind.BLANK)


def holds_dates(cells: list[str], as_numbers: bool = False) -> bool:
    """Most cells that have digits are dates. `as_numbers` allows serial days and Unix times."""
    numeric = [cell for cell in cells if re.search(r"\d", cell)]
    read = dates.of_cells if as_numbers else dates.of_written
    return bool(numeric) and 2 * read(cells_of(numeric)).readable().sum() > len(numeric)


def _holds(role: Named, name: str, cells: list[str]) -> bool:
    if role in ("date", "sale_date", "saved_at"):
        return holds_dates(cells, as_numbers=is_surely_a_date(name))
    return _HOLDS.get(role, bool)(cells)


def _holds_counts(cells: list[str]) -> bool:
    return _mostly(cells, lambda cell: parse_count(cell).kind < CellKind.BLANK)


_HOLDS: dict[Named, Callable[[list[str]], bool]] = {
    "price": holds_amounts,
    "qty": _holds_counts,
    "sold": _holds_counts,
    "profit": holds_amounts,
    # The first rows of a long file may all be blank here, so only what is there can speak against.
    "currency": lambda cells: not cells or _mostly(cells, sign_named),
}


def _candidates(source: Source, role: Named) -> list[_Candidate]:
    """The best come first."""
    found = []
    for column, name in enumerate(source.header.names):
        rank = NAMES[role].rank(name)
        if rank is not None and _holds(role, name, cells := source.sample(column)):
            found.append(_Candidate(rank, column, len(cells)))
    return sorted(found)


def guess(source: Source, role: Named, taken: Collection[int] = ()) -> int | None:
    """This is for a role in which a tie does no harm, so the first column wins it."""
    return next((one.column for one in _candidates(source, role) if one.column not in taken), None)


def guess_price(source: Source) -> int:
    """The best named column of amounts is the price. A tie, or no match, is an error."""
    if not source.header.present:
        return _only_money(source)
    found = [
        one
        for one in _candidates(source, "price")
        if one.rank < TOTAL or not _may_be_counts(source.sample(one.column))
    ]
    # A sale price that few products have is not the price of the rest.
    found = [one for one in found if 2 * one.filled >= max(other.filled for other in found)]
    best = [one.column for one in found if one.rank == found[0].rank]
    if found and found[0].rank == UNIT_PRICE and guess(source, "qty") is None:
        # With no quantity beside it, the unit may be a square metre and the total the price.
        names = source.header.names
        best += [
            one.column for one in found if "totalprice" in "".join(words_of(names[one.column]))
        ]
    if len(best) == 1:
        return best[0]
    raise DataError(_no_one_price(source, best))


def _only_money(source: Source) -> int:
    """With no header, the price is the only column of amounts, or the only one with signs."""
    samples = [source.sample(at) for at in range(len(source.header.names))]
    amounts = [at for at, cells in enumerate(samples) if holds_amounts(cells)]
    signed = [at for at in amounts if any(parse(cell).sign for cell in samples[at])]
    if len(amounts) == 1:
        return amounts[0]
    if len(signed) == 1 and _mostly(samples[signed[0]], lambda cell: parse(cell).sign):
        return signed[0]
    numbered = (f"{at} ({quoted(cells[0], 16)})" for at, cells in enumerate(samples, 1) if cells)
    raise DataError(
        f"{source.name} has no header to say which column is the price. Give "
        f"{flag('--no-header')}, and {flag('--column')} with its number: {listed(numbered, 30)}."
    )


def _may_be_counts(cells: list[str]) -> bool:
    return all(cell.strip().isdecimal() and int(cell) < SMALL_COUNT for cell in cells)


def _no_amounts(source: Source) -> str:
    header = source.header
    if not any(source.sample(at) for at in range(source.own_width)):
        return f"{source.name} has no rows under the header. Check the export that made the file."
    names = listed(map(quoted, filter(str.strip, header.names)))
    cure = f"Name the price with {flag('--column')}: {names}."
    encoding = source.detected_encoding()
    if encoding and not encoding.lower().startswith("utf"):
        cure += f" The file was read as {encoding}. If that is wrong, give {flag('--encoding')}."
    return f"no column of {source.name} holds amounts. {cure}"


def _no_one_price(source: Source, tied: list[int]) -> str:
    header = source.header
    others = (at for at in range(len(header.names)) if at not in tied)
    columns = [*tied, *(at for at in others if holds_amounts(source.sample(at)))]
    if not columns:
        return _no_amounts(source)
    samples = (f"{quoted(header.title(at))} ({quoted(source.sample(at)[0], 16)})" for at in columns)
    trouble = "several columns that could be the price" if tied else "no column named like a price"
    return (
        f"{source.name} has {trouble}. Choose one with {flag('--column')}: {listed(samples, 12)}."
    )


def currency_column(source: Source, price: int) -> int | None:
    """The one that belongs to the price is taken: `Fee Currency` belongs to `Fee`."""
    names = source.header.names
    named_in_price = re.findall(
        r"[^\W_]+|[^\w\s]", re.sub("(?<=[a-z])(?=[A-Z])", " ", names[price])
    )
    if any(is_currency(word.lower()) or word == "$" for word in named_in_price):
        return None
    candidates = [one.column for one in _candidates(source, "currency")]
    price_words = set(words_of(names[price]))

    def qualifiers(column: int) -> set[str]:
        words = {word for word in words_of(names[column]) if NAMES["currency"].rank(word) is None}
        return words - _OF_ANY_CURRENCY

    def belongs_elsewhere(column: int) -> bool:
        others = (at for at in range(len(names)) if at not in candidates)
        alike = (at for at in others if qualifiers(column) <= set(words_of(names[at])))
        amounts = (at for at in alike if not {"id", "no", "number"} & set(words_of(names[at])))
        return any(holds_amounts(source.sample(at)) for at in amounts)

    if matching := [column for column in candidates if qualifiers(column) <= price_words]:
        return max(matching, key=lambda column: len(qualifiers(column)))
    return next((column for column in candidates if not belongs_elsewhere(column)), None)
