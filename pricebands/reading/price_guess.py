"""Guess the price from the names of the columns, or else from their cells."""

from pricebands.core.errors import DataError, flag
from pricebands.core.wording import listed_in_english, quoted
from pricebands.reading.cells.money import parse
from pricebands.reading.cells.names import (
    NAMES,
    PRICE,
    TOTAL,
    UNIT_PRICE,
    Named,
    nature_of,
    says,
    words_of,
)
from pricebands.reading.formats.source import Source
from pricebands.reading.guess import (
    Candidate,
    candidates_for,
    guess,
    holds_amounts,
    mostly,
    numbers_the_rows,
)
from pricebands.reading.meaning.first_rows import makes_a_total, price_among
from pricebands.reading.vocabulary import words

# A column named like a total that holds only bare whole numbers under this may well be a count.
SMALL_COUNT = 100
_NO_MONEY: tuple[Named, ...] = ("qty", "sold", "date", "period", "order", "product")
# Among totals, these come best first. A plain name stands at the None.
_TOTALS = ("net_sales", "subtotal", "net", "paid", "converted", "takings", None, "gross")


def guess_price(source: Source) -> int:
    """Find the best named column of amounts, or else the only one that can be the price."""
    if not source.header.present:
        return _without_a_header(source)
    best = _best_named(source)
    if len(best) == 1:
        return best[0]
    only = None if best else _only_money(source)
    best = best or _loosely_named(source)
    # A column of codes such as R1 looks like rand, so a name comes before a sign.
    if only is not None and _may_be_the_price(source, only) and (only in best or not best):
        return only
    if len(best) == 1:
        return best[0]
    if best and (settled := price_among(source, best)) is not None:
        return settled
    raise DataError(_no_one_price(source, best))


def _best_named(source: Source) -> list[int]:
    names = source.header.names
    found = [
        one
        for one in candidates_for(source, "price")
        if (one.rank < TOTAL or not _may_be_counts(source.sample(one.column)))
    ]
    # A sale price that few products have is not the price of the rest.
    found = [one for one in found if 2 * one.filled >= max(other.filled for other in found)]
    if len(found) > 1:  # UnitPriceDiscount is no price
        kept = (None, "price", "list_price", "total", "payout", "outside")
        found = [one for one in found if nature_of(names[one.column]) in kept]
    if not found:
        return []
    if found[0].rank == TOTAL:
        return _best_totals(source, [one.column for one in found])
    if len(found) == 1 and not says(names[found[0].column], words("listed")):
        return [found[0].column]
    qty = guess(source, "qty")
    places = {one.column: _place_of_price(one, names[one.column], qty) for one in found}
    best = _first_placed(places)
    if qty is not None and says(names[best[0]], words("listed")):
        return _proved_purchase_prices(source, qty) or best
    if qty is None and NAMES["price"].rank(names[best[0]]) == UNIT_PRICE:
        # With no quantity beside it, the unit may be a square metre and the total the price.
        best += [at for at in places if "totalprice" in "".join(words_of(names[at]))]
    return best


def _loosely_named(source: Source) -> list[int]:
    """List the best of the columns whose names only mention a total, such as `Total ligne`."""
    columns = [
        at
        for at, name in enumerate(source.header.names)
        if nature_of(name) == "total"
        and holds_amounts(cells := source.sample(at))
        and not _may_be_counts(cells)
    ]
    return _best_totals(source, columns) if columns else []


def _first_placed(places: dict[int, tuple[int, ...]]) -> list[int]:
    return [column for column, place in places.items() if place == min(places.values())]


def _place_of_price(one: Candidate, name: str, qty: int | None) -> tuple[int, ...]:
    """Rank a price's name. The price paid, which may be a total, wins only with no quantity."""
    is_paid = one.rank <= PRICE and says(name, words("paid"))
    is_on_sale = one.rank <= PRICE and says(name, words("on_sale"))
    rank = UNIT_PRICE if is_paid and qty is None else one.rank
    return rank, says(name, words("listed")), not is_paid, not is_on_sale


def _proved_purchase_prices(source: Source, qty: int) -> list[int]:
    """Find the purchase prices that make a line's total. Any other is the seller's cost."""
    named = (at for at, name in enumerate(source.header.names) if says(name, "purchase_price"))
    return [at for at in named if makes_a_total(source, at, qty)]


def _best_totals(source: Source, columns: list[int]) -> list[int]:
    """Prefer a line's own total to an order's, and what the goods fetched to the rest."""
    names = source.header.names
    has_lines = guess(source, "product") is not None
    has_fees = any(says(name, words("fee")) or nature_of(name) == "fee" for name in names)
    # Sales beat a plain total only beside fees, where that total may be what is left after them.
    best_first = [some for some in _TOTALS if has_fees or some != "takings"]

    def place(name: str) -> tuple[int, ...]:
        said = (at for at, some in enumerate(best_first) if some and says(name, words(some)))
        nature = next(said, best_first.index(None))
        # A payment service's Net is what it pays out after its fees.
        is_after_fees = has_fees and best_first[nature] == "net"
        is_the_orders = has_lines and says(name, words("of_an_order"))
        return is_after_fees, not says(name, words("of_a_line")), is_the_orders, nature

    best = _first_placed({at: place(names[at]) for at in columns})
    if all(cell.strip().isdecimal() for cell in source.sample(best[0])):
        # Whole numbers beside amounts with cents may be a count, so the name alone cannot choose.
        best += [at for at in columns if at not in best and _looks_like_money(source.sample(at))]
    return best


def _looks_like_money(cells: list[str]) -> bool:
    return any(parse(cell).sign or "." in cell or "," in cell for cell in cells)


def _only_money(source: Source) -> int | None:
    """Find the only column of amounts, or else the only one with currency signs."""
    samples = [source.sample(at) for at in range(len(source.header.names))]
    amounts = [at for at, cells in enumerate(samples) if holds_amounts(cells)]
    signed = [at for at in amounts if any(parse(cell).sign for cell in samples[at])]
    if len(amounts) == 1:
        return amounts[0]
    if len(signed) == 1 and mostly(samples[signed[0]], lambda cell: parse(cell).sign):
        return signed[0]
    return None


def _without_a_header(source: Source) -> int:
    if (column := _only_money(source)) is not None:
        return column
    samples = (source.sample(at) for at in range(len(source.header.names)))
    numbered = (f"{at} ({quoted(cells[0], 16)})" for at, cells in enumerate(samples, 1) if cells)
    raise DataError(
        f"{source.name} has no header to say which column is the price. Give "
        f"{flag('--no-header')}, and {flag('--column')} with its number: "
        f"{listed_in_english(numbered, 30)}."
    )


def may_be_money(source: Source, column: int) -> bool:
    """Tell whether a column holds amounts that neither name nor cells show to be no money."""
    name, cells = source.header.names[column], source.sample(column)
    if not holds_amounts(cells):
        return False
    if NAMES["price"].rank(name) is not None or mostly(cells, lambda cell: parse(cell).sign):
        return True
    return not (
        says(name, f"{words('no_money')} {words('other_numbers')}")
        or any(NAMES[role].rank(name) is not None for role in _NO_MONEY)
        or numbers_the_rows(cells)
    )


def _is_other_money(name: str) -> bool:
    is_profit = NAMES["profit"].rank(name) is not None
    return is_profit or says(name, f"{words('other_money')} {words('extras')} {words('fee')}")


def _may_be_the_price(source: Source, column: int) -> bool:
    name = source.header.names[column]
    may_count = NAMES["price"].rank(name) == TOTAL and _may_be_counts(source.sample(column))
    return may_be_money(source, column) and not (may_count or _is_other_money(name))


def _may_be_counts(cells: list[str]) -> bool:
    return all(cell.strip().isdecimal() and int(cell) < SMALL_COUNT for cell in cells)


def _no_amounts(source: Source) -> str:
    header = source.header
    if not any(source.sample(at) for at in range(source.own_width)):
        return f"{source.name} has no rows under the header. Check the export that made the file."
    names = listed_in_english(map(quoted, filter(str.strip, header.names)))
    cure = f"Name the price with {flag('--column')}: {names}."
    encoding = source.detected_encoding()
    if encoding and not encoding.lower().startswith("utf"):
        cure += f" The file was read as {encoding}. If that is wrong, give {flag('--encoding')}."
    return f"no column of {source.name} holds amounts. {cure}"


def _no_one_price(source: Source, tied: list[int]) -> str:
    header = source.header
    numbers = [at for at in range(len(header.names)) if holds_amounts(source.sample(at))]
    if not numbers:
        return _no_amounts(source)

    def place(column: int) -> tuple[bool, ...]:
        name, is_money = header.names[column], _looks_like_money(source.sample(column))
        is_unnamed = NAMES["price"].rank(name) is None
        return column not in tied, is_unnamed, _is_other_money(name), not is_money

    columns = sorted((at for at in numbers if may_be_money(source, at)), key=place)
    if not columns:
        return (
            f"{source.name} has no column that looks like a price. If one of its columns is the "
            f"price, name it with {flag('--column')}."
        )
    samples = (f"{quoted(header.title(at))} ({quoted(source.sample(at)[0], 16)})" for at in columns)
    trouble = "several columns that could be the price" if tied else "no column named like a price"
    choices = listed_in_english(samples, 12)
    return f"{source.name} has {trouble}. Choose one with {flag('--column')}: {choices}."
