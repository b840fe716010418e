"""Add up each product's rows, and find its names, its days and its latest price."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pricebands.analyses.products.result import Stock
from pricebands.analyses.report.periods import are_stray
from pricebands.analyses.report.sums import AMOUNT, ROWS, UNITS_SOLD
from pricebands.core.arrow_arrays import Cells, cells_of, distinct, mask_of, take, texts_of
from pricebands.core.group_names import clean
from pricebands.core.model import NO_DATE, NO_ID, SPREAD, Fingerprints, Floats, Ints, Mask
from pricebands.core.plan import Plan, Planned
from pricebands.engine.sums import denoised, joined, split
from pricebands.reading import KeptRows, Measures, Rows

_PROFIT = "profit"
# A product is new if its first sale lies within this last share of the days that the rows span.
NEW_SHARE = 0.25
# Products are looked up for at least so many rows at a time.
WAITING_ROWS = 1 << 18
# A row's cell tells its group and its price. These two stand for a return and for no payment.
_RETURN, _FREE, _FIRST_PRICE = 0, 1, 2
_NEVER = np.iinfo(np.intp).max


class Gathered(NamedTuple):
    """The products in no order, the group of each, and the rows that name no product."""

    stock: Stock
    groups: Ints
    unnamed_rows: int = 0


def profit_column(plan: Plan) -> str | None:
    """Name the column of profits, if the rows are sold and have one."""
    names = (one.name for one in plan.of("sum") if one.named_like == "profit")
    return None if plan.meaning.kind == "catalogue" else next(names, None)


def has_units(plan: Plan) -> bool:
    """Tell whether the rows show how much is sold. A sale with no quantity is one unit."""
    return plan.meaning.kind == "sales" or (
        plan.meaning.kind == "listings" and bool(plan.of("qty"))
    )


def has_amounts(plan: Plan) -> bool:
    """Tell whether the rows show revenue, or an estimate of it."""
    return plan.has_revenue and plan.meaning.kind != "catalogue"


def _measures(rows: Rows, plan: Plan) -> Measures:
    measures: dict[str, Any] = {ROWS: [None]}
    if has_units(plan):
        measures[UNITS_SOLD] = [None] if rows.units is None else split(rows.units)
    if has_amounts(plan):
        measures[AMOUNT] = split(rows.amounts)
    if (profit := profit_column(plan)) is not None:
        measures[_PROFIT] = split(rows.sums[profit])
    return measures


class _Sums:
    """Each measure has exact sums for a fixed number of places."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._parts: dict[str, list[Floats]] = defaultdict(list)

    def add(self, places: Ints, measures: Measures) -> None:
        for name, parts in measures.items():
            columns = self._parts[name]
            columns += [np.zeros(self._size) for _ in parts[len(columns) :]]
            for column, part in zip(columns, parts, strict=False):
                np.add.at(column, places, 1.0 if part is None else part)

    def of(self, name: str) -> Floats:
        parts = self._parts.get(name)
        return joined(parts) if parts else np.full(self._size, np.nan)


class _Spellings:
    """Keeps one text for each product. One with several gets the first in sorted order."""

    def __init__(self, size: int) -> None:
        self._texts: Cells = cells_of([])
        self._places = np.full(size, -1)  # of the text that each product was first seen with
        self._others: dict[int, str] = {}

    def add(self, products: Ints, cells: Cells) -> None:
        if len(rows := np.flatnonzero(self._places[products] < 0)):
            new, firsts = np.unique(products[rows], return_index=True)
            self._places[new] = len(self._texts) + np.arange(len(new))
            self._texts = pa.concat_arrays([self._texts, take(cells, rows[firsts])])
        differs = mask_of(pc.not_equal(take(self._texts, self._places[products]), cells))
        if len(rows := np.flatnonzero(differs)):
            texts, text_of_row = distinct(take(cells, rows))
            for pair in np.unique(products[rows] * len(texts) + text_of_row).tolist():
                product, text = divmod(pair, len(texts))
                if name := clean(texts[text]):
                    self._others[product] = min(name, self._others.get(product, name))

    def finished(self) -> NDArray[Any]:
        names = [clean(text) or None for text in texts_of(self._texts)]
        found: NDArray[Any] = np.array([*names, None], dtype=object)[self._places]
        for product, name in self._others.items():
            found[product] = min(name, found[product] or name)
        return found


def _arrow(numbers: NDArray[Any]) -> Any:
    """Give eight-byte numbers to Arrow, which looks them up by their bits."""
    buffer = pa.py_buffer(np.ascontiguousarray(numbers))
    return pa.Array.from_buffers(pa.uint64(), len(numbers), [None, buffer])


def _places_in(known: NDArray[Any], numbers: NDArray[Any]) -> Ints:
    """Find each number among different known ones. Any other gets a place past their end."""
    encoded = _arrow(np.concatenate([known, numbers])).dictionary_encode()
    places = np.from_dlpack(encoded.indices)[len(known) :]
    return np.asarray(np.minimum(places, len(known)), np.intp)


def _keys(groups: Ints, ids: Fingerprints) -> Fingerprints:
    return np.where(ids == NO_ID, NO_ID, ids + groups.astype(np.uint64) * SPREAD)


def _in_runs(parts: Iterable[Any], rows: int) -> Iterator[list[Any]]:
    """Let parts wait until they have so many rows together."""
    waiting = []
    for part in parts:
        waiting.append(part)
        if sum(len(one.numbers) for one in waiting) >= rows:
            yield waiting
            waiting = []
    if waiting:
        yield waiting


def _are_new(first_days: Ints, last_days: Ints) -> Mask:
    days, counts = np.unique(np.concatenate([first_days, last_days]), return_counts=True)
    days, counts = days[days != NO_DATE], counts[days != NO_DATE]
    if len(days):
        days = days[~are_stray(days, counts)]
    if not len(days):
        return np.zeros(len(first_days), bool)
    return np.asarray(first_days > days[-1] - NEW_SHARE * (days[-1] - days[0]))


def by_product(kept: KeptRows, product: Planned) -> Gathered:
    """Gather the rows of each product in each group. The last place is for rows with none."""
    plan, paid = kept.plan, kept.prices_paid()
    keys, is_paid = _keys(paid.groups, paid.products), paid.prices > 0
    known = np.unique(keys[keys != NO_ID])
    size, prices = len(known) + 1, np.unique(paid.prices[is_paid])
    groups, places = np.zeros(size, np.intp), _places_in(known, keys)
    groups[places] = paid.groups
    usual, lows, highs, latest = np.full((4, size), np.nan)
    np.fmin.at(lows, places[is_paid], paid.prices[is_paid])
    np.fmax.at(highs, places[is_paid], paid.prices[is_paid])
    paid = paid.usual()
    usual[_places_in(known, _keys(paid.groups, paid.products))] = paid.prices
    date, width = plan.one("date"), len(prices) + _FIRST_PRICE

    def measure(rows: Rows) -> tuple[Ints, Measures]:
        cells = np.zeros(len(rows.prices), np.intp)
        if date:
            cells = np.where(rows.prices > 0, _FIRST_PRICE + _places_in(prices, rows.prices), _FREE)
            if rows.is_return is not None:
                cells[rows.is_return] = _RETURN
        return cells if rows.groups is None else cells + width * rows.groups, _measures(rows, plan)

    sums, titles = _Sums(size), {one: _Spellings(size) for one in plan.of("title")}
    first_days, last_days = np.full(size, _NEVER), np.full(size, NO_DATE)
    last_paid = np.full(size, -_NEVER)  # a day and a price in one number, so the dearer wins a tie
    parts = kept.added_up(measure, plan.of("product", "date", "title"))
    for run in _in_runs(parts, max(WAITING_ROWS, size)):
        wanted = [_keys(part.numbers // width, part.keys[product]) for part in run]
        found = _places_in(known, np.concatenate(wanted))
        for part in run:
            places, found = found[: len(part.numbers)], found[len(part.numbers) :]
            sums.add(places, part.measures)
            for title, spellings in titles.items():
                spellings.add(places, part.keys[title])
            if date in part.keys:
                days, cells = part.keys[date].astype(np.intp), part.numbers % width
                is_sale = (days != NO_DATE) & (cells != _RETURN)
                np.minimum.at(first_days, places, np.where(is_sale, days, _NEVER))
                np.maximum.at(last_days, places, np.where(is_sale, days, NO_DATE))
                is_sale &= cells != _FREE
                np.maximum.at(last_paid, places, np.where(is_sale, days * width + cells, -_NEVER))
    first_days[first_days == _NEVER] = NO_DATE
    is_dated = last_paid > -_NEVER
    latest[is_dated] = prices[last_paid[is_dated] % width - _FIRST_PRICE]
    # A guessed column of dates may have proved unreadable by now, and only sales have days sold.
    if not kept.plan.of("date"):
        latest[:] = np.nan
    if not kept.plan.of("date") or plan.meaning.kind != "sales":
        first_days[:] = last_days[:] = NO_DATE
    texts = {title.name: spellings.finished() for title, spellings in titles.items()}
    names = next(iter(texts.values()))
    codes = texts.get(product.name, names)
    stock = Stock(
        np.where(codes.astype(bool), codes, names),
        names,
        usual,
        lows,
        highs,
        latest,
        sums.of(UNITS_SOLD),
        sums.of(AMOUNT),
        sums.of(_PROFIT),
        first_days,
        last_days,
        _are_new(first_days, last_days),
    )
    return Gathered(stock.at(slice(-1)), groups[:-1], int(sums.of(ROWS)[-1]))


def by_row(kept: KeptRows) -> Gathered:
    """Take each row as a product, which has no name."""
    plan, prices, groups, lines = kept.plan, [], [], 0

    def measure(rows: Rows) -> tuple[Ints, Measures]:
        nonlocal lines
        size = len(rows.prices)
        prices.append(np.where(rows.prices > 0, rows.prices, np.nan))
        groups.append(np.zeros(size, np.intp) if rows.groups is None else rows.groups)
        lines += size
        return np.arange(lines - size, lines), _measures(rows, plan)

    sums = _Sums(kept.dataset.input.used)
    for part in kept.added_up(measure, []):
        sums.add(part.numbers, part.measures)
    # A line from an engine stands for all the rows that are like it.
    repeats = sums.of(ROWS)[:lines]
    rows = np.repeat(np.arange(lines), repeats.astype(np.intp))
    units, amounts, profits = (
        denoised(sums.of(name)[rows] / repeats[rows]) for name in (UNITS_SOLD, AMOUNT, _PROFIT)
    )
    price, size = np.concatenate(prices)[rows], len(rows)
    names, days = np.full(size, None), np.full(size, NO_DATE)
    latest, is_new = np.full(size, np.nan), np.zeros(size, bool)
    stock = Stock(
        names, names, price, price, price, latest, units, amounts, profits, days, days, is_new
    )
    return Gathered(stock, np.concatenate(groups)[rows])
