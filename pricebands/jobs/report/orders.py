"""The lines of one order are not independent, so they count for less in every test of chance."""

import numpy as np

from pricebands.core.model import NO_ID, Fingerprints, Ints
from pricebands.engine.chance import OrderSizes
from pricebands.reading import KeptRows, Measures, Rows

_LINES = "lines"


def order_sizes(kept: KeptRows) -> OrderSizes:
    """This takes another look at the rows, to count the lines of each order.

    Without an order column, or where its cell is blank, a row is an order of its own.
    """
    order = kept.plan.one("order")
    if order is None:
        return OrderSizes()

    def one_line(rows: Rows) -> tuple[Ints, Measures]:
        return np.zeros(len(rows.prices), np.intp), {_LINES: [None]}

    parts = [np.empty(0, np.uint64)]
    for cells in kept.added_up(one_line, [order]):
        found, [repeats] = cells.keys[order], cells.measures[_LINES]
        parts.append(found if repeats is None else np.repeat(found, repeats.astype(np.intp)))
    ids = np.concatenate(parts)
    del parts
    ids.sort()
    blanks = int(ids.searchsorted(NO_ID, "right"))
    orders = _orders_by_size(ids[blanks:])
    orders[1] += blanks
    return OrderSizes({size: int(orders[size]) for size in np.flatnonzero(orders).tolist()})


def _orders_by_size(sorted_ids: Fingerprints) -> Ints:
    starts = np.flatnonzero(np.concatenate(([True], sorted_ids[1:] != sorted_ids[:-1], [True])))
    return np.bincount(np.diff(starts) if len(sorted_ids) else starts[:0], minlength=2)
