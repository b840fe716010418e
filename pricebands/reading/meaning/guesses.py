"""Guess from a report's header and first rows what the rows are, and the roles still free."""

import re
from dataclasses import replace
from functools import partial
from itertools import groupby
from operator import itemgetter

from pricebands.core.arrow_arrays import cells_of
from pricebands.core.model import NO_DATE, Ints
from pricebands.core.plan import Kind, KindSign, Plan, Planned
from pricebands.core.roles import MONEY, ROLES, STATUSES, Role
from pricebands.reading.cells import dates
from pricebands.reading.cells.money import says_sold
from pricebands.reading.cells.names import (
    NAMES,
    PLAIN_DATE,
    PRODUCT_NAME,
    UNIT_PRICE,
    Named,
    is_a_total,
    nature_of,
    says,
)
from pricebands.reading.formats.source import Source
from pricebands.reading.guess import candidates_for, holds_counts
from pricebands.reading.layouts import Layout
from pricebands.reading.meaning.first_rows import (
    has_kinds_of_discount,
    makes_a_total,
)
from pricebands.reading.options import ReportRequest
from pricebands.reading.planning import guess_column
from pricebands.reading.vocabulary import words

# Such a cell lists a basket, as in `2 x Mug, 1 x Lamp`.
_BASKET = r"^\s*\[.*,.*\]\s*$|\b\d+ ?[x×] ?\S.*[,;] ?\d+ ?[x×] ?\S|[x×] ?\d+ ?[,;].*[x×] ?\d+"
_TIME_OF_DAY = r"\s*\d\d?:\d\d[\d:.]*(?: ?[AaPp]\.?[Mm]\.?)?\s*"


def place_of(plan: Plan, source: Source, role: Role) -> int | None:
    """Give the number of the column that has a role, if one has."""
    name = plan.name(role)
    return None if name is None else source.header.find(name, source.name)


def _found(plan: Plan, source: Source, named_like: Named) -> int | None:
    return guess_column(source, named_like, source.header.find(plan.price, source.name))


def is_sparse(source: Source, key: Planned, title: Planned) -> bool:
    """Tell whether a key is missing on most rows, or is only a filler such as `n/a`."""
    keys, titles = (
        source.sample(source.header.find(one.name, source.name)) for one in (key, title)
    )
    return 2 * len(keys) <= len(titles) or 2 * len(set(keys)) <= len(set(titles))


def kind_of(
    plan: Plan, source: Source, layout: Layout | None, request: ReportRequest
) -> tuple[Kind, KindSign]:
    """Tell what the rows are, by the first sign that the file shows."""
    if request.kind:
        return request.kind, "option"
    if layout and not (layout.kind == "catalogue" and plan.of("qty", *MONEY)):
        return layout.kind, "layout"
    found, names = partial(_found, plan, source), source.header.names
    told, sold, date = place_of(plan, source, "qty"), found("sold"), place_of(plan, source, "date")
    if plan.of("order") or found("order") is not None:
        return "sales", "order"
    if found("sale_date") is not None:
        return "sales", "sale_date"
    if sold is not None and says_sold(source.sample(sold)):
        return "listings", "count_sold"  # such a counter runs on, whatever date is beside it
    has_takings = is_a_total(plan.price) and (
        says(plan.price, words("takings")) or "discount" in map(nature_of, names)
    )
    if (sold is not None and is_a_total(plan.price)) or (has_takings and found("qty") is not None):
        return "sales", "priced_units"  # a summary by product
    guessed_date = found("date") if date is None else None
    is_put_up_on = guessed_date is not None and says(names[guessed_date], words("creation"))
    if sold is not None and told is None and is_put_up_on:
        return "listings", "count_sold"
    qty = next((at for at in (told, sold, found("qty")) if at is not None), None)
    is_saved_on = date == found("saved_at") is not None
    rank = NAMES["price"].rank(plan.price)
    is_total = is_a_total(plan.price) and not says(plan.price, words("of_a_quote"))
    if (date, guessed_date) != (None, None) and not is_saved_on and (qty is not None or is_total):
        return "sales", "dated"
    is_paid_for = any(says(one, words("means_of_payment")) for one in names)
    if guessed_date is not None and is_paid_for and not is_put_up_on:
        return "sales", "paid_for"
    # Beside a reorder level or a value of stock, a bare quantity is what is on the shelf.
    is_stock = told is None and sold is None and any(says(one, words("of_stock")) for one in names)
    if qty is not None and not is_stock:
        price = source.header.find(plan.price, source.name)
        if rank == UNIT_PRICE or makes_a_total(source, price, qty):
            return "sales", "priced_units"
    if qty is None and rank == UNIT_PRICE and _has_unnamed_quantity(source, plan):
        return "sales", "priced_units"
    if sold is not None and qty == sold:
        return "listings", "count_sold"
    is_told = told is not None or plan.of(*MONEY) or request.price_is
    return ("sales", "option") if is_told else ("catalogue", "no_sign")


def _has_unnamed_quantity(source: Source, plan: Plan) -> bool:
    """Tell whether a column of any other name makes a total with the price, and counts no stock."""
    names, price = source.header.names, source.header.find(plan.price, source.name)
    if not any(map(is_a_total, names)) or any(says(name, words("of_stock")) for name in names):
        return False
    unnamed = (at for at, name in enumerate(names) if nature_of(name) is None)
    free = (at for at in unnamed if not says(names[at], words("no_quantity")))
    return any(
        holds_counts(source.sample(at)[:5]) and makes_a_total(source, price, at) for at in free
    )


def guessing(plan: Plan, source: Source, role: Role, *alike: Named) -> Plan:
    """Give a role that is still free to the first column that is named like one of these."""
    for named_like in alike if ROLES[role].is_repeatable or not plan.of(role) else ():
        if (column := _found(plan, source, named_like)) is not None:
            return plan.plus(Planned(role, source.header.title(column), "name", None, named_like))
    return plan


def with_guesses(plan: Plan, source: Source, layout: Layout | None, request: ReportRequest) -> Plan:
    """Give the roles that no option or layout gave to the columns that are named for them."""
    kind = plan.meaning.kind
    if kind == "sales":
        plan = guessing(plan, source, "order", "order")
        if layout is None:  # a layout leaves out a quantity that is not the price's
            plan = _with_quantity(plan, source)
        plan = _with_earlier_date(guessing(plan, source, "date", "sale_date", "date"), source)
        plan = plan.where(has_kinds_of_discount=has_kinds_of_discount(source))
    else:
        plan = guessing(plan, source, "product", "listing_id")
        plan = guessing(plan, source, "date", "saved_at", "date")
    if kind == "listings":
        plan = guessing(plan, source, "qty", "sold", "qty")
    if not plan.of("product") and (product := _product(plan, source, layout)):
        plan = plan.plus(product)
    if request.guesses_across and not request.names("across") and not plan.of("across")[1:]:
        plan = guessing(guessing(plan, source, "across", "category"), source, "across", "brand")
    if kind == "sales" and request.guesses_profit and not plan.of("sum"):
        plan = guessing(plan, source, "sum", "profit")
    return plan


def with_moment(plan: Plan, source: Source) -> Plan:
    """Let the time of sale stand in for the order, to see whether a total repeats on its lines."""
    date = plan.one("date")
    has_lines = is_a_total(plan.price) and plan.of("qty", "product")
    is_open = plan.meaning.is_open and plan.meaning.evidence is None and not plan.meaning.layout
    if date is None or plan.of("order") or not (has_lines and is_open):
        return plan
    cells = cells_of(source.sample(source.header.find(date.name, source.name)))
    if len(set(dates.of_written(cells).seconds().tolist())) > 1:
        return plan.plus(replace(date, role="order", reason="evidence"))
    for column in range(len(source.header.names)):
        times = set(source.sample(column))
        if len(times) > 1 and all(re.fullmatch(_TIME_OF_DAY, time) for time in times):
            return plan.plus(Planned("order", source.header.title(column), "evidence"))
    return plan


def _with_earlier_date(plan: Plan, source: Source) -> Plan:
    """Prefer a plain date that is mostly earlier to the day on which the rows were entered."""
    entered = plan.one("date")
    if entered is None or not entered.is_guess or not says(entered.name, words("entered")):
        return plan

    def days_of(column: int) -> Ints:
        return dates.of_written(cells_of(source.first_cells(column))).days

    own = days_of(source.header.find(entered.name, source.name))
    for one in candidates_for(source, "date"):
        days, name = days_of(one.column), source.header.title(one.column)
        both = (days != NO_DATE) & (own != NO_DATE)
        if one.rank <= PLAIN_DATE and 2 * (days < own)[both].sum() > both.sum():
            return plan.without([entered]).plus(replace(entered, name=name))
    return plan


def _with_quantity(plan: Plan, source: Source) -> Plan:
    """Take the best named quantity, whichever column comes first. `Units` may be a pack's size."""
    titles = [(one.rank, source.header.title(one.column)) for one in candidates_for(source, "qty")]
    ranked = sorted((rank, says(name, words("pack_units")), name) for rank, name in titles)
    names = [name for *_, name in ranked if name != plan.price]
    if names and not plan.of("qty"):
        return plan.plus(Planned("qty", names[0], "name", named_like="qty"))
    return guessing(plan, source, "qty", "sold")


def _product(plan: Plan, source: Source, layout: Layout | None) -> Planned | None:
    """Find the finest thing that has a price: an SKU before a name, and never a row's number."""
    price, order = place_of(plan, source, "price"), place_of(plan, source, "order")
    statuses = (
        name for role in STATUSES for name in (layout.columns.get(role, ()) if layout else ())
    )
    taken = {price, order, *(layout.find(name, source.header.names) for name in statuses if layout)}
    header = enumerate(source.header.names)
    taken |= {at for at, name in header if layout and layout.covers(layout.outside, name)}
    found = [one for one in candidates_for(source, "product") if one.column not in taken]
    found = [one for one in found if 2 * one.filled > max(other.filled for other in found)]
    cells = {one.column: source.sample(one.column) for one in found}
    names = [cells[one.column] for one in found if one.rank == PRODUCT_NAME]
    is_sales = plan.meaning.kind == "sales"
    found = [
        one
        for one in found
        if not (is_sales and _is_no_product(source, one.column, order, names[0] if names else []))
    ]
    if not found:
        return None
    best = Planned("product", source.header.title(found[0].column), "name", None, "product")
    if (sku := _found(plan, source, "sku")) is not None and sku != found[0].column:
        finer = Planned("product", source.header.title(sku), "name", None, "sku")
        has_more = len(set(source.sample(sku))) > len(set(cells[found[0].column]))
        if (has_more or found[0].rank == PRODUCT_NAME) and not is_sparse(source, finer, best):
            return finer
    return best


def _is_no_product(source: Source, column: int, order: int | None, names: list[str]) -> bool:
    """Tell whether a column of sales holds baskets, row ids, or the places of an order's lines."""
    cells = source.sample(column)
    alone = set(cells)
    if 10 * sum(_is_a_basket(cell[:300], alone) for cell in cells) > len(cells):
        return True
    if len(set(cells)) == len(cells) and 0 < 2 * len(set(names)) <= len(names):
        return True
    if order is None or not names:
        return False
    lines = zip(source.first_cells(order), source.first_cells(column), strict=True)
    orders = [sorted(cell for _, cell in some) for _, some in groupby(sorted(lines), itemgetter(0))]
    return all(places == sorted(map(str, range(1, len(places) + 1))) for places in orders)


def _is_a_basket(cell: str, alone: set[str]) -> bool:
    """Tell whether a cell counts its items, or ends in one that is also a whole cell."""
    last = (cell[comma.end() :] for comma in re.finditer(", ?", cell))
    return bool(re.search(_BASKET, cell)) or any(item in alone for item in last)
