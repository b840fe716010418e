"""Propose from the first rows which columns are money, and settle a tie for the price."""

from collections.abc import Mapping, Sequence

import numpy as np

from pricebands.core.arrow_arrays import cells_of
from pricebands.core.model import Floats
from pricebands.core.roles import Role
from pricebands.reading.cells import amounts
from pricebands.reading.cells.currencies import sign_in_header
from pricebands.reading.cells.money import CellKind, parse_count
from pricebands.reading.cells.names import NAMES, UNIT_PRICE, is_a_total, nature_of, says, words_of
from pricebands.reading.formats.source import Source
from pricebands.reading.guess import guess, holds_amounts, holds_counts
from pricebands.reading.meaning.arithmetic import (
    EXTRAS,
    FEWEST_ROWS,
    MANY_ROWS,
    MOSTLY,
    TERMS,
    Facts,
    are_counts,
    are_near,
    explain,
    units_of,
)
from pricebands.reading.vocabulary import words


def _first_numbers(source: Source, column: int) -> Floats:
    """Read a column's first cells as numbers, with NaN where there is none."""
    cells = amounts.of_cells(cells_of(source.first_cells(column)), parse_count)
    return cells.read_with("," if (cells.cell_kinds == CellKind.COMMA).any() else ".")


def may_be_numbers(source: Source, column: int) -> bool:
    """Tell whether a column holds numbers, or is blank so far and may have them further down."""
    cells = [cell for cell in source.sample(column) if any(map(str.isdigit, cell))]
    if any("%" in cell for cell in cells):
        return True
    return holds_counts(cells[:50]) if cells else len(set(source.sample(column))) < 2


def has_kinds_of_discount(source: Source) -> bool:
    """Tell whether a column, such as `Discount type`, says that some discounts are percentages."""
    return any(
        says(name, words("discount"))
        and nature_of(name) is None
        and any(says(cell, words("rate")) for cell in set(source.sample(at)))
        for at, name in enumerate(source.header.names)
    )


def _is_product(totals: Floats, prices: Floats, units: Floats) -> bool:
    """Tell whether many of the rows with several units have price × units for their total."""
    totals, prices, units = np.abs(totals), np.abs(prices), np.abs(units)
    rows = (totals > 0) & (prices > 0) & (units > 0) & (units != 1)
    fits = are_near(totals, prices * units, 1 + units)[rows]
    return int(fits.sum()) >= max(FEWEST_ROWS, MANY_ROWS * len(fits))


def money_columns(source: Source, taken: Mapping[Role, int]) -> list[int]:
    """List the columns that revenue may depend on, beside those that have these roles.

    They are named as money or as a quantity, or make a total together with the price.
    """
    names, price = source.header.names, taken["price"]
    used = {
        at for role, at in taken.items() if role in ("price", "qty", "order", "product", "date")
    }
    free = [at for at in range(source.own_width) if at not in used]
    natures = {at: nature_of(names[at]) for at in free}

    def named(*wanted: str) -> list[int]:
        found = (at for at in free if natures[at] in wanted and may_be_numbers(source, at))
        return [at for at in found if not _is_in_another_currency(source, at, price)]

    sums = named("total", "price", "list_price", "payout")
    found = [*sums, *named("discount", "refund", "returned")]
    if found or is_a_total(names[price]):  # a plain price has no tax to take off
        found += named(*EXTRAS)
    prices = _first_numbers(source, price)
    units = _first_numbers(source, taken["qty"]) if "qty" in taken else None
    lacks_units = units is None and NAMES["price"].rank(names[price]) == UNIT_PRICE
    totals = [_first_numbers(source, at) for at in sums[:10]]
    unnamed = {
        at: _first_numbers(source, at)
        for at in free
        if natures[at] is None and holds_amounts(source.sample(at)[:5])
    }
    proved = _count_and_total(prices, unnamed) if units is None and not sums else ()
    for at, own in unnamed.items():
        is_a_sum = units is not None and (
            _is_product(own, prices, units) or _is_product(prices, own, units)
        )
        is_a_quantity = any(_is_product(total, prices, own) for total in totals)
        is_a_quantity |= lacks_units and _may_count_units(names[at], own)
        is_a_quantity |= units is None and says(names[at], words("item_count"))
        is_a_quantity |= all(says(names[one], words("measure")) for one in (at, price))
        if is_a_sum or is_a_quantity or at in proved or NAMES["qty"].rank(names[at]) is not None:
            found.append(at)
    return found


def _count_and_total(prices: Floats, columns: Mapping[int, Floats]) -> tuple[int, ...]:
    """Find a column of counts by which the price makes another, whatever the two are called."""
    pairs = (
        (count, total)
        for count, units in columns.items()
        if are_counts(units) and len(np.unique(units)) > 1
        for total, totals in columns.items()
        if total != count and _is_product(totals, prices, units)
    )
    return next(pairs, ())


def _is_in_another_currency(source: Source, column: int, price: int) -> bool:
    """Tell whether an amount is the price before its conversion, or is itself a conversion."""
    names = source.header.names[column], source.header.names[price]
    own, of_price = map(sign_in_header, names)
    if own and of_price:
        return not own.codes & of_price.codes
    unconverted = [word for word in words_of(names[1]) if not says(word, words("converted"))]
    return words_of(names[0]) == unconverted != words_of(names[1])


def _may_count_units(name: str, numbers: Floats) -> bool:
    """Tell whether a column of small whole numbers has no name that says what else it is."""
    is_other = says(name, f"{words('no_money')} {words('other_numbers')}")
    is_other |= NAMES["period"].rank(name) is not None
    return not is_other and are_counts(numbers) and bool((numbers == 1).any())


def makes_a_total(source: Source, price: int, qty: int) -> bool:
    """Tell whether a price and a quantity make a column that is named as a total, or the reverse.

    Price × quantity could also be the value of the stock, so a name must say total.
    """
    prices, units = _first_numbers(source, price), _first_numbers(source, qty)
    is_total = [is_a_total(name) for name in source.header.names]
    for at in range(source.own_width):
        if at not in (price, qty) and (is_total[at] or is_total[price]):
            own = _first_numbers(source, at)
            if _is_product(own, prices, units) or _is_product(prices, own, units):
                return True
    return False


def price_among(source: Source, tied: Sequence[int]) -> int | None:
    """Choose the price among columns that all follow from it: the lowest for one unit."""
    natures = {at: nature_of(name) for at, name in enumerate(source.header.names)}
    terms = [at for at in natures if natures[at] in TERMS and may_be_numbers(source, at)]
    numbers = {str(at): _first_numbers(source, at) for at in (*tied, *terms)}
    qty, size = guess(source, "qty"), len(numbers[str(tied[0])])
    facts = Facts(
        numbers=numbers,
        natures={str(at): natures[at] for at in terms},
        units=np.ones(size) if qty is None else units_of(_first_numbers(source, qty)),
        weights=np.ones(size),
        orders=np.arange(size),
        is_whole=np.ones(size, dtype=bool),
    )

    def leads_to(price: int, other: int) -> bool:
        own = numbers[str(price)]
        found = (explain(facts, base, str(other)) for base in (own, own * facts.units))
        return any(one and one.fits >= MOSTLY and len(one.ratios) >= FEWEST_ROWS for one in found)

    roots = [at for at in tied if all(leads_to(at, other) for other in tied if other != at)]
    names = source.header.names
    return min(roots, key=lambda at: (facts.size_of(str(at)).sum(), names[at]), default=None)
