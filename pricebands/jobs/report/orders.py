"""The lines of one order are not independent, so they count for less in every test of chance."""

from collections import Counter

import numpy as np

from pricebands.core.model import NO_ID, Fingerprints, Ints
from pricebands.engine.chance import OrderSizes
from pricebands.jobs.report.sums import in_pieces, tagged
from pricebands.reading import KeptRows, Measures, Rows

_LINES = "lines"


def order_sizes(kept: KeptRows) -> OrderSizes:
    """This takes another look at the rows, to count the lines of each order.

    Without an order column, or where its cell is blank, a row is an order of its own.
    """
    return order_sizes_by_group(kept, 0)[0]


def order_sizes_by_group(kept: KeptRows, groups: int) -> tuple[OrderSizes, list[OrderSizes]]:
    """The same look also counts the lines that each order has in each of so many groups."""
    order, bits = kept.plan.one("order"), np.uint64(groups.bit_length())
    if order is None:
        return OrderSizes(), [OrderSizes()] * groups

    def one_line(rows: Rows) -> tuple[Ints, Measures]:
        is_whole = rows.groups is None or not groups
        numbers = np.zeros(len(rows.prices), np.intp) if is_whole else np.asarray(rows.groups)
        return numbers, {_LINES: [None]}

    lines, filled = np.empty(kept.dataset.input.used, np.uint64), 0
    blanks = np.zeros(groups or 1, np.intp)
    for cells in kept.added_up(one_line, [order]):
        ids, numbers, [repeats] = cells.keys[order], cells.numbers, cells.measures[_LINES]
        if repeats is not None:
            ids, numbers = (np.repeat(one, repeats.astype(np.intp)) for one in (ids, numbers))
        blanks += np.bincount(numbers[ids == NO_ID], minlength=len(blanks))
        found = tagged(ids, numbers, bits)
        lines[filled : filled + len(found)] = found
        filled += len(found)
    lines[:filled].sort()
    whole = Counter({1: int(blanks.sum())})
    each = [Counter({1: rows}) for rows in blanks[:groups].tolist()]
    for ids, numbers in in_pieces(lines[:filled], bits):
        whole.update(_tally(_runs(ids)[1]))
        if groups:
            firsts, sizes = _runs(ids << bits | numbers.astype(np.uint64))
            for key, orders in _tally(sizes * groups + numbers[firsts]).items():
                each[key % groups][key // groups] += orders
    return OrderSizes(dict(+whole)), [OrderSizes(dict(+own)) for own in each]


def _runs(ordered: Fingerprints) -> tuple[Ints, Ints]:
    """Each run of equal values starts at a place, and has a length."""
    starts = np.flatnonzero(np.concatenate(([True], ordered[1:] != ordered[:-1], [True])))
    return starts[:-1], np.diff(starts)


def _tally(numbers: Ints) -> dict[int, int]:
    values, counts = np.unique(numbers, return_counts=True)
    return dict(zip(values.tolist(), counts.tolist(), strict=True))
