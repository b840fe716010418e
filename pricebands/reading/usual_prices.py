"""A product's usual price is its commonest price for one unit, among those above zero."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pricebands.core.errors import DataError, flag, require
from pricebands.core.model import NO_ID, SPREAD, Fingerprints, Floats, Ints, Prices, TiersOf
from pricebands.core.plan import Plan

# Fewer products than this are too few to place edges on, unless the user asks for that.
LEAST_PRODUCTS = 20
# So many rows wait before they are counted.
WAITING_ROWS = 1 << 19


class PricesPaid(NamedTuple):
    """So many rows of a group have each product at each price."""

    groups: Ints
    products: Fingerprints
    prices: Floats
    rows: Floats

    def usual(self) -> "PricesPaid":
        """Keep each product's commonest price above zero, or the higher of two that tie.

        The result is sorted by group and product. A product that was never paid for is left out.
        """
        paid = _at(self, np.flatnonzero((self.prices > 0) & (self.products != NO_ID)))
        ranked = _at(paid, np.lexsort((paid.prices, paid.rows, paid.products, paid.groups)))
        is_last = np.ones(len(ranked.prices), dtype=bool)
        is_last[:-1] = (np.diff(ranked.products) != 0) | (np.diff(ranked.groups) != 0)
        return _at(ranked, np.flatnonzero(is_last))

    def of_all_groups(self) -> "PricesPaid":
        """Count the rows of all groups together, as group 0."""
        if not self.groups.any():
            return self
        return _counted([self._replace(groups=np.zeros_like(self.groups))])

    def by_group(self, least: int) -> dict[int, Prices]:
        """Tally the usual prices of each group with so many products, each counting once."""
        usual = self.usual()
        numbers, starts = np.unique(usual.groups, return_index=True)
        parts = np.split(usual.prices, starts[1:])
        each = zip(numbers.tolist(), parts, strict=False)
        return {number: Prices.of(part) for number, part in each if len(part) >= least}


def least_products(plan: Plan, tiers_of: TiersOf | None) -> int | None:
    """Say how many products it takes to place edges on their prices. None means always rows."""
    if tiers_of == "rows":
        return None
    has_product, is_weighed = bool(plan.of("product")), bool(plan.of("weight", "sum_per"))
    if tiers_of is None:
        is_per_unit = plan.meaning.price_is != "line_total" or plan.of("divide_by")
        is_sale = plan.meaning.kind == "sales" and plan.price not in plan.meaning.per_order
        return (
            LEAST_PRODUCTS if has_product and is_sale and is_per_unit and not is_weighed else None
        )
    asked = flag("--tiers-of", "products")
    require(
        not is_weighed,
        f"{asked} counts each product once, so it takes no {flag('--weight')} or "
        f"{flag('--sum-per')}.",
    )
    if not has_product and plan.meaning.kind == "sales":
        raise DataError(f"{asked} needs a column of products. Name it with {flag('--product')}.")
    # Without that column, each row of a catalogue or of listings is a product.
    return 1 if has_product else None


def prices_paid(parts: Iterable[PricesPaid]) -> PricesPaid:
    """Count the rows at each price of each product, in memory that follows those and not rows."""
    waiting: list[PricesPaid] = []
    for part in parts:
        waiting.append(part)
        if sum(len(one.prices) for one in waiting[1:]) > max(WAITING_ROWS, len(waiting[0].prices)):
            waiting = [_counted(waiting)]
    return _counted(waiting)


def _counted(parts: list[PricesPaid]) -> PricesPaid:
    whole = PricesPaid(*(np.concatenate(column) for column in zip(*parts, strict=True)))
    # A product's fingerprint is well mixed already, so one multiplication keeps the pairs apart.
    bits = (whole.prices + 0.0).view(np.uint64)
    keys = (
        whole.products
        + ((bits ^ (bits >> np.uint64(32))) + whole.groups.astype(np.uint64)) * SPREAD
    )
    keys += whole.groups.astype(np.uint64) << np.uint64(40)
    array = pa.Array.from_buffers(pa.uint64(), len(keys), [None, pa.py_buffer(keys)])
    places = np.from_dlpack(array.dictionary_encode().indices).astype(np.intp)
    rows = np.bincount(places, whole.rows).astype(np.float64)
    one_of_each = np.empty(len(rows), np.intp)
    one_of_each[places] = np.arange(len(places))
    return _at(whole, one_of_each)._replace(rows=rows)


def _at(paid: PricesPaid, rows: Ints) -> PricesPaid:
    return PricesPaid(paid.groups[rows], paid.products[rows], paid.prices[rows], paid.rows[rows])
