"""Where a file has no arithmetic, its products show what a price is.

A product's price stays the same when more of it is bought, and when it is discounted.
"""

from typing import Literal, NamedTuple

import numpy as np

from pricebands.core.model import NO_ID, Fingerprints, Floats, Ints, Mask
from pricebands.core.plan import PriceIs
from pricebands.reading.meaning.arithmetic import Facts, Term, applied, are_near, mostly

# A product votes by how its price grows with the quantity: by the power 0 or the power 1.
STAYS_UNDER, GROWS_OVER = 0.3, 0.7
# So many votes need this majority. Fewer must all agree, and each be exact.
FEWEST_VOTES, MAJORITY, EXACT = 4, 2 / 3, 0.01
# With no products, the prices of so many rows of several units must grow by less than this power.
FEWEST_UNNAMED_ROWS, FLAT_UNDER = 100, 0.15
# So large a share of a product's pairs of rows must agree on a discount, and twice the others.
AGREEING_PAIRS = 0.25
# So many discounted amounts with fractions of a cent must be whole cents before the discount.
FEWEST_FRACTIONS = 10


class Vote(NamedTuple):
    """What the price is for, and whether the vote is clear enough to put in doubt a plain name."""

    price_is: PriceIs
    is_sure: bool


def vote_on_price(facts: Facts, prices: Floats) -> Vote | None:
    """Tell whether the price is for a unit or a line, by how it grows with the quantity."""
    is_sale = (prices > 0) & (facts.units > 0)
    if facts.products is not None:
        rows = is_sale & (facts.products != NO_ID)
        powers = _powers(facts.products[rows], facts.units[rows], prices[rows])
        verdicts: tuple[tuple[PriceIs, int, Mask], ...] = (
            ("unit", 0, powers < STAYS_UNDER),
            ("line_total", 1, powers > GROWS_OVER),
        )
        for price_is, power, votes in verdicts:
            is_exact, are_many = np.abs(powers - power) <= EXACT, len(powers) >= FEWEST_VOTES
            if (are_many and votes.mean() >= MAJORITY) or (len(powers) and is_exact.all()):
                return Vote(price_is, are_many and bool(is_exact.mean() >= MAJORITY))
    return _vote_of_all_rows(facts.units[is_sale], prices[is_sale])


def _powers(products: Fingerprints, units: Floats, prices: Floats) -> Floats:
    """From one quantity of a product to its next, the median price grows by these powers."""
    order = np.lexsort((prices, units, products))
    products, units, prices = products[order], units[order], prices[order]
    is_new = np.ones(len(order), dtype=bool)
    is_new[1:] = (products[1:] != products[:-1]) | (units[1:] != units[:-1])
    starts = np.flatnonzero(is_new)
    middles = starts + np.diff(starts, append=len(order)) // 2
    is_same = products[middles][1:] == products[middles][:-1]
    growth, more = (np.diff(np.log(one[middles]))[is_same] for one in (prices, units))
    return np.asarray(growth / more)


def _vote_of_all_rows(units: Floats, prices: Floats) -> Vote | None:
    """A price that does not grow with the quantity, and does not divide by it, is for one unit."""
    several = units > 1
    if several.sum() < FEWEST_UNNAMED_ROWS or units.min() == units.max():
        return None
    divides = _are_whole_cents(prices[several] / units[several])
    power = np.polyfit(np.log(units), np.log(prices), 1)[0]
    return Vote("unit", False) if power < FLAT_UNDER and not mostly(divides) else None


def _are_whole_cents(amounts: Floats) -> Mask:
    return np.asarray(np.abs(amounts * 100 - np.rint(amounts * 100)) < 1e-4)


def vote_on_discount(facts: Facts, worth: Floats, column: str) -> Literal["before", "after", None]:
    """Tell whether the lines' worth is before or after a discount."""
    sizes, units = facts.size_of(column), facts.units
    each = np.abs(worth) / units
    ways = (Term(column, "discount", form, sign=1) for form in facts.forms_of(column))
    undone = [applied(np.abs(worth), term, sizes, units) / units for term in ways]
    first, second = _pairs(facts, each > 0)
    differs = (sizes[first] != sizes[second]) & (
        sizes[first] / units[first] != sizes[second] / units[second]
    )
    first, second = first[differs], second[differs]
    is_before = are_near(each[first], each[second], 2)
    after = max(int((are_near(one[first], one[second], 4) & ~is_before).sum()) for one in undone)
    before, needed = int(is_before.sum()), max(1, AGREEING_PAIRS * len(first))
    if after >= max(needed, 2 * before):
        return "after"
    if before >= max(needed, 2 * after):
        return "before"
    odd = (sizes > 0) & (each > 0) & ~_are_whole_cents(each)
    is_rate = facts.forms_of(column)[-1] in ("fraction", "percent")
    if is_rate and odd.sum() >= FEWEST_FRACTIONS and mostly(_are_whole_cents(undone[-1][odd])):
        return "after"
    return None


def has_several_prices(facts: Facts, column: str) -> bool:
    """Tell whether most products that were sold alike twice have another amount each time."""
    amounts = facts.size_of(column) / facts.units
    first, second = _pairs(facts, amounts > 0)
    apart = facts.orders[first] != facts.orders[second]
    return bool(apart.any()) and 2 * are_near(amounts[first], amounts[second])[apart].mean() < 1


def _pairs(facts: Facts, rows: Mask) -> tuple[Ints, Ints]:
    """Pair each of these rows with the next one of its product."""
    if facts.products is None:
        return np.empty(0, np.intp), np.empty(0, np.intp)
    known = np.flatnonzero(rows & (facts.products != NO_ID))
    known = known[np.argsort(facts.products[known], kind="stable")]
    is_same = facts.products[known][1:] == facts.products[known][:-1]
    return known[:-1][is_same], known[1:][is_same]
