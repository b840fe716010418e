"""A sample of all the rows, which is the same in whatever order and files they come.

Rows are chosen by a number that is computed from their cells, so the sample has whole orders from
anywhere in the input. A column that is seldom filled brings some rows of its own.
"""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from pricebands.core.model import NO_ID, Fingerprints, Mask
from pricebands.core.plan import Plan, Planned
from pricebands.core.roles import MONEY
from pricebands.reading.cells.fingerprints import mixed
from pricebands.reading.cells.names import Nature
from pricebands.reading.lines import Lines
from pricebands.reading.meaning.arithmetic import Facts, units_of

# The sample has so many different rows, and so many more for each thing that is rare.
ROWS, RARE_ROWS = 5000, 200
_OF_THE_ORDER = np.uint64(0xFFFF_FFFF_0000_0000)
_NO_LIMIT = np.iinfo(np.uint64).max


def sampled(
    parts: Iterable[Lines], plan: Plan, natures: Mapping[str, Nature | None]
) -> tuple[Lines, Facts] | None:
    """Draw the sample from all the lines. It is None if there are none."""
    columns = sorted(plan.of("qty", *MONEY, "order", "product", "date"), key=lambda one: one.name)
    limits: dict[int, int] = {}
    held: list[tuple[Lines, Fingerprints]] = []
    for lines in parts:
        keys = _keys(lines, plan, columns)
        is_wanted = np.zeros(len(keys), dtype=bool)
        for kind, rows in enumerate(_kinds_of_row(lines, columns)):
            is_wanted |= rows & (keys <= limits.get(kind, _NO_LIMIT))
        held.append((lines.among(is_wanted), keys[is_wanted]))
        if sum(len(keys) for _, keys in held[1:]) >= ROWS:
            held, limits = _lowest(held, columns)
    if not any(len(keys) for _, keys in held):
        return None
    [(lines, keys)], limits = _lowest(held, columns)
    is_whole = (keys & _OF_THE_ORDER) < (limits[0] & int(_OF_THE_ORDER)) if 0 in limits else None
    return _as_facts(lines, is_whole, plan, natures)


def _keys(lines: Lines, plan: Plan, columns: list[Planned]) -> Fingerprints:
    """Give equal rows equal keys, and the lines of one order keys that start alike."""
    keys = mixed(lines.written, *map(lines.column, columns))
    if (order := plan.one("order")) is None:
        return keys
    orders = lines.column(order)
    return np.where(orders == NO_ID, keys, (orders & _OF_THE_ORDER) | (keys & ~_OF_THE_ORDER))


def _kinds_of_row(lines: Lines, columns: list[Planned]) -> Iterator[Mask]:
    yield np.ones(len(lines.written), dtype=bool)
    for one in columns:
        if one.cell_type == "count":
            numbers = lines.column(one)
            yield np.abs(numbers - (one.role == "qty")) > 0
            yield numbers < 0


def _lowest(
    held: list[tuple[Lines, Fingerprints]], columns: list[Planned]
) -> tuple[list[tuple[Lines, Fingerprints]], dict[int, int]]:
    """Keep the rows of each kind that have the lowest keys, and give the highest of each kind."""
    lines = Lines.joined([lines for lines, _ in held], columns)
    all_keys = np.concatenate([keys for _, keys in held])
    keys, firsts, places = np.unique(all_keys, return_index=True, return_inverse=True)
    repeats = np.bincount(places, lines.times_over).astype(np.float64)
    lines = lines.at(firsts).standing_for(repeats)
    is_kept, limits = np.zeros(len(keys), dtype=bool), {}
    for kind, rows in enumerate(_kinds_of_row(lines, columns)):
        most, found = RARE_ROWS if kind else ROWS, np.flatnonzero(rows)
        is_kept[found[:most]] = True
        if len(found) >= most:
            limits[kind] = int(keys[found[most - 1]])
    return [(lines.among(is_kept), keys[is_kept])], limits


def _as_facts(
    lines: Lines, is_whole: Mask | None, plan: Plan, natures: Mapping[str, Nature | None]
) -> tuple[Lines, Facts]:
    size, order = len(lines), plan.one("order")
    ids = lines.column(order) if order else np.full(size, NO_ID)
    has_id = ids != NO_ID
    alone = np.arange(size, dtype=np.uint64)
    orders = np.unique(np.where(has_id, ids, alone), return_inverse=True)[1]
    rows = np.argsort(orders, kind="stable")
    lines, has_id = lines.at(rows), has_id[rows]
    lines = lines.standing_for(np.where(has_id, lines.times_over, 1.0))
    numbers = {one.name: lines.column(one) for one in plan.of("qty", *MONEY)}
    product, qty = plan.one("product"), plan.name("qty")
    return lines, Facts(
        numbers=numbers | {plan.price: lines.written},
        natures=natures,
        units=units_of(numbers[qty]) if qty else np.ones(size),
        weights=lines.times_over,
        orders=orders[rows],
        is_whole=np.ones(size, dtype=bool) if is_whole is None else is_whole[rows] | ~has_id,
        products=lines.column(product) if product else None,
    )
