"""Propose from a report's first rows what the rows are, and which column has each role.

Options come first, then a layout, and then guesses. What revenue is may stay open, for all the rows
to settle.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import groupby
from operator import itemgetter

from pricebands.core.arrow_arrays import cells_of
from pricebands.core.errors import flag, require
from pricebands.core.group_names import squeezed
from pricebands.core.model import NO_DATE, Ints
from pricebands.core.plan import Doubt, Evidence, Kind, KindSign, Plan, Planned, Reason
from pricebands.core.roles import COUNTED, MONEY, ROLES, STATUSES, TAKINGS, Role
from pricebands.reading.cells import dates
from pricebands.reading.cells.money import says_sold
from pricebands.reading.cells.names import (
    NAMES,
    PLAIN_DATE,
    PRODUCT_CODES,
    PRODUCT_NAME,
    UNIT_PRICE,
    Named,
    is_a_total,
    nature_of,
    says,
)
from pricebands.reading.formats.source import Source
from pricebands.reading.guess import candidates_for, currency_column, holds_counts
from pricebands.reading.layouts import Layout, recognised
from pricebands.reading.meaning.first_rows import (
    has_kinds_of_discount,
    makes_a_total,
    may_be_numbers,
    money_columns,
)
from pricebands.reading.meaning.statuses import guessed_statuses, named_status, not_replaced
from pricebands.reading.options import ReadOptions, ReportRequest
from pricebands.reading.planning import Proposal, guess_column, named, proposed
from pricebands.reading.vocabulary import words

# These only add figures, so they are planned last and change nothing else.
_FIGURES = ("across", "sum", "mean", "count")
_SAID_BY_OPTIONS = ("price", "weight", "divide_by", "sum_per", "parent")
# Such a cell lists a basket, as in `2 x Mug, 1 x Lamp`.
_BASKET = r"^\s*\[.*,.*\]\s*$|\b\d+ ?[x×] ?\S.*[,;] ?\d+ ?[x×] ?\S|[x×] ?\d+ ?[,;].*[x×] ?\d+"


def proposed_for_a_report(source: Source, options: ReadOptions, request: ReportRequest) -> Proposal:
    """Plan a report's columns from the options, the header and the first rows."""
    first = proposed(source, options)
    layout = request.layout or (recognised(source.header.names) if request.guesses else None)
    plan = _with_named(first.plan, source, options, request)
    plan = plan.where(bands_of_totals=bool(options.columns))  # a named price is banded as it is
    plan = _with_layout(plan, source, layout, request) if layout else plan
    kind, sign = _kind(plan, source, layout, request)
    plan = plan.where(kind=kind, sign=sign, reconciles=request.guesses or request.reconciles)
    plan = _with_guesses(plan, source, layout, request) if request.guesses else plan
    plan = _with_title(_with_figures(plan, source, request), source, request.guesses)
    plan = _with_told_revenue(_with_codes(plan), source, layout, request)
    plan = _with_tests_of_listings(plan, source, request)
    plan = _with_groups_of_currency(plan, source)
    own = _OwnColumns(plan, layout, options, request)
    # A column that says what a row is, such as a statement's Type, is no category as well.
    statuses = {one.name for one in own(source, {}) if one.role in STATUSES}
    twice = [one for one in plan.of("across") if one.is_guess and one.name in statuses]
    return Proposal(plan.without([*twice, *plan.of(*MONEY, *STATUSES)]), layout, first.notices, own)


def _place(plan: Plan, source: Source, role: Role) -> int | None:
    name = plan.name(role)
    return None if name is None else source.header.find(name, source.name)


def _found(plan: Plan, source: Source, named_like: Named) -> int | None:
    return guess_column(source, named_like, source.header.find(plan.price, source.name))


def _with_named(plan: Plan, source: Source, options: ReadOptions, request: ReportRequest) -> Plan:
    told = [(role, name) for role, name in request.named if role not in _FIGURES]
    for role, name in ("qty", options.divide_by or options.weight), ("order", options.sum_per):
        if name is not None and not request.names(role):
            told.append((role, name))
    per_order = frozenset(named(source, "revenue", name).name for name in request.per_order)
    return plan.plus(*(named(source, *pair) for pair in told)).where(per_order=per_order)


def _of_layout(source: Source, layout: Layout, reason: Reason) -> Iterator[Planned]:
    """Plan those of a layout's columns that a file has. One that was asked for needs them all."""
    judged = {name for role in STATUSES for name in layout.columns.get(role, ())}
    listed = [name for name in (*layout.no_sale, *layout.sale) if name not in judged]
    for role, names in *layout.columns.items(), ("listed_status", listed):
        needed = layout.needed(role, source.header.names, names)
        for name in names:
            column = layout.find(name, source.header.names)
            if column is None and reason == "layout_file" and name in needed:
                column = source.header.find(name, source.name)
            if column is not None and role not in _SAID_BY_OPTIONS:
                is_profit = role == "sum" and NAMES["profit"].rank(name) is not None
                like = "profit" if is_profit else None
                yield Planned(role, source.header.title(column), reason, name, like)


def _with_layout(plan: Plan, source: Source, layout: Layout, request: ReportRequest) -> Plan:
    """Add the roles that a layout gives and no option has. Its money is each file's own."""
    reason: Reason = "layout_file" if request.layout else "layout"
    unwanted = {*MONEY, *STATUSES, *(one.role for one in plan.columns)}
    if request.names("across") or not request.guesses_across:
        unwanted.add("across")
    unwanted |= set() if request.guesses_profit else {"sum"}
    added = [one for one in _of_layout(source, layout, reason) if one.role not in unwanted]
    plan = plan.plus(*(one for one in added if not (one.role == "title" and plan.of("product"))))
    product, title = plan.one("product"), plan.one("title")
    if title and (product is None or (product.is_guess and _is_sparse(source, product, title))):
        plan = plan.without(plan.of("product")).plus(replace(title, role="product"))
    [price] = layout.columns["price"]
    is_its_price = layout.find(price, source.header.names) == _place(plan, source, "price")
    is_named = plan.columns[0].reason == "option" and not (request.layout and is_its_price)
    return plan.where(layout=layout.name, bands_of_totals=layout.bands_of_totals or is_named)


def _is_sparse(source: Source, key: Planned, title: Planned) -> bool:
    """Tell whether a key is missing on most rows, or is only a filler such as `n/a`."""
    keys, titles = (
        source.sample(source.header.find(one.name, source.name)) for one in (key, title)
    )
    return 2 * len(keys) <= len(titles) or 2 * len(set(keys)) <= len(set(titles))


def _kind(
    plan: Plan, source: Source, layout: Layout | None, request: ReportRequest
) -> tuple[Kind, KindSign]:
    """Tell what the rows are, by the first sign that the file shows."""
    if request.kind:
        return request.kind, "option"
    if layout and not (layout.kind == "catalogue" and plan.of("qty", *MONEY)):
        return layout.kind, "layout"
    found, names = partial(_found, plan, source), source.header.names
    told, sold, date = _place(plan, source, "qty"), found("sold"), _place(plan, source, "date")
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


def _guessing(plan: Plan, source: Source, role: Role, *alike: Named) -> Plan:
    """Give a role that is still free to the first column that is named like one of these."""
    for named_like in alike if ROLES[role].is_repeatable or not plan.of(role) else ():
        if (column := _found(plan, source, named_like)) is not None:
            return plan.plus(Planned(role, source.header.title(column), "name", None, named_like))
    return plan


def _with_guesses(
    plan: Plan, source: Source, layout: Layout | None, request: ReportRequest
) -> Plan:
    kind = plan.meaning.kind
    if kind == "sales":
        plan = _guessing(plan, source, "order", "order")
        if layout is None:  # a layout leaves out a quantity that is not the price's
            plan = _with_quantity(plan, source)
        plan = _with_earlier_date(_guessing(plan, source, "date", "sale_date", "date"), source)
        plan = plan.where(has_kinds_of_discount=has_kinds_of_discount(source))
    else:
        plan = _guessing(plan, source, "product", "listing_id")
        plan = _guessing(plan, source, "date", "saved_at", "date")
    if kind == "listings":
        plan = _guessing(plan, source, "qty", "sold", "qty")
    if not plan.of("product") and (product := _product(plan, source, layout)):
        plan = plan.plus(product)
    if request.guesses_across and not request.names("across") and not plan.of("across")[1:]:
        plan = _guessing(_guessing(plan, source, "across", "category"), source, "across", "brand")
    if kind == "sales" and request.guesses_profit and not plan.of("sum"):
        plan = _guessing(plan, source, "sum", "profit")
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
    return _guessing(plan, source, "qty", "sold")


def _product(plan: Plan, source: Source, layout: Layout | None) -> Planned | None:
    """Find the finest thing that has a price: an SKU before a name, and never a row's number."""
    price, order = _place(plan, source, "price"), _place(plan, source, "order")
    statuses = (
        name for role in STATUSES for name in (layout.columns.get(role, ()) if layout else ())
    )
    taken = {price, order, *(layout.find(name, source.header.names) for name in statuses if layout)}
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
        if (has_more or found[0].rank == PRODUCT_NAME) and not _is_sparse(source, finer, best):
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
    last = (cell[comma.end() :] for comma in re.finditer(", ", cell))
    return bool(re.search(_BASKET, cell)) or any(item in alone for item in last)


def _with_figures(plan: Plan, source: Source, request: ReportRequest) -> Plan:
    for role, name in request.named:
        if role == "count":
            plan = _with_count(plan, named(source, role, name))
        elif role in _FIGURES:
            one = named(source, role, name)
            is_profit = role == "sum" and NAMES["profit"].rank(one.name) is not None
            plan = plan.without([other for other in plan.of(role) if other.name == one.name])
            plan = plan.plus(replace(one, named_like="profit" if is_profit else None))
    return plan


def _with_count(plan: Plan, asked: Planned) -> Plan:
    """Call a count one of products or orders, unless another column is their key."""
    for one in plan.of(*COUNTED):
        if one.name == asked.name:
            told = replace(one, reason="option", asked_as=asked.asked_as)
            return replace(plan, columns=tuple(told if c == one else c for c in plan.columns))
    keys: tuple[Named, ...] = ("product", "order")
    free = (key for key in keys if not plan.of(key) and NAMES[key].rank(asked.name) is not None)
    return plan.plus(replace(asked, role=next(free, "count")))


def _with_title(plan: Plan, source: Source, guesses: bool) -> Plan:
    """Choose what a product is shown by: its name, or else whatever tells it apart."""
    if (product := plan.one("product")) is None:
        return plan
    if guesses and NAMES["title"].rank(product.name) is None:
        plan = _guessing(plan, source, "title", "title")
    if guesses and product.named_like == "sku":
        plan = _guessing(plan, source, "title", "product")
    return plan if plan.of("title") else plan.plus(replace(product, role="title"))


def _with_codes(plan: Plan) -> Plan:
    """Mark a column of products that is named as an SKU or an id: `9H` and `9h` are then two."""

    def marked(one: Planned) -> Planned:
        is_code = NAMES["product"].rank(one.name) in PRODUCT_CODES
        return replace(one, is_code=is_code) if one.role == "product" else one

    return replace(plan, columns=tuple(map(marked, plan.columns)))


def _layout_holds(plan: Plan, source: Source, layout: Layout) -> bool:
    """Tell whether a recognised file has the layout's price and money, and no other deduction."""
    header = source.header.names
    places = {name: layout.find(name, header) for some in layout.columns.values() for name in some}
    needed = (
        name
        for role in ("qty", *MONEY)
        for name in layout.needed(role, header, layout.columns.get(role, ()))
    )
    if any(places[name] is None for name in needed):
        return False
    return not any(
        nature_of(name) in ("discount", "refund", "returned")
        and at not in places.values()
        and not layout.covers(layout.outside, name)
        and holds_counts(source.sample(at))
        for at, name in enumerate(header)
    )


def _with_told_revenue(
    plan: Plan, source: Source, layout: Layout | None, request: ReportRequest
) -> Plan:
    """Settle what the options or a layout say of revenue. The rest stays open."""
    if plan.meaning.kind == "catalogue":
        return plan
    told = request.price_is
    is_takings = plan.name("revenue") == plan.price and plan.price not in plan.meaning.per_order
    if is_takings or (plan.of("divide_by") and plan.name("divide_by") == plan.name("qty")):
        told = told or "line_total"
    elif plan.of("divide_by") or (plan.of("weight") and plan.of("sum_per")):
        told = told or "unit"
    evidence = None if told in (None, "unknown") else Evidence(told, "option")
    basis = "option" if plan.of(*TAKINGS) or not request.guesses else None
    if layout and _has_its_money(plan, source, layout, request):
        basis = basis or "layout"
        told = told or layout.price_is
        evidence = evidence or (
            Evidence(told, "layout") if told in ("unit", "line_total") else None
        )
        places = (layout.find(name, source.header.names) for name in layout.per_order)
        per_order = {source.header.title(at) for at in places if at is not None}
        plan = plan.where(per_order=plan.meaning.per_order | per_order)
    elif plan.meaning.kind == "listings":
        basis, evidence = basis or "name", evidence or Evidence("unit", "layout")
    if not request.guesses and evidence is None and plan.price not in plan.meaning.per_order:
        evidence = Evidence("unit", "option")
    require(
        not plan.meaning.per_order or bool(plan.of("order")) or request.guesses,
        f"{flag('--per-order')} goes with {flag('--order')}.",
    )
    if is_takings:
        plan = plan.without(plan.of("revenue"))
    elif plan.price in plan.meaning.per_order and not plan.of(*TAKINGS):
        plan = plan.plus(Planned("revenue", plan.price, "option"))
    plan = plan.where(price_is_takings=is_takings or request.price_is == "line_total")
    if told == "unknown" or (plan.meaning.kind == "listings" and not plan.of("qty", *TAKINGS)):
        return plan.where(doubt=Doubt("told"))
    return plan.where(basis=basis, evidence=evidence if plan.of("qty") else None)


def _has_its_money(plan: Plan, source: Source, layout: Layout, request: ReportRequest) -> bool:
    """Tell whether a layout's account of revenue applies, which is of its own price."""
    [price] = layout.columns["price"]
    if layout.find(price, source.header.names) != _place(plan, source, "price"):
        require(
            request.layout is None or bool(plan.of(*TAKINGS) or request.price_is),
            f"the layout works out revenue from another price. With {flag('--column')}, give "
            f"{flag('--price-is')} or {flag('--revenue')} too.",
        )
        return False
    return request.layout is not None or _layout_holds(plan, source, layout)


def _with_tests_of_listings(plan: Plan, source: Source, request: ReportRequest) -> Plan:
    """Plan the tests for snapshots and for variants, which a told kind asks for too."""
    meaning = plan.meaning
    if meaning.kind == "sales" or not (request.guesses or request.kind or request.layout):
        return plan
    plan = plan.where(may_be_snapshots=bool(plan.of("product") and plan.of("date")))
    is_estimated = meaning.kind == "listings" and meaning.price_is == "unit"
    if is_estimated and not plan.of("revenue", "sum_per"):
        return _guessing(plan, source, "listing", "title")
    return plan


def _with_groups_of_currency(plan: Plan, source: Source) -> Plan:
    """Mark the column that groups the rows if it is the one that names the price's currency."""
    by, price = _place(plan, source, "by"), source.header.find(plan.price, source.name)
    if by is None or by != currency_column(source, price):
        return plan
    marked = (
        replace(one, named_like="currency") if one.role == "by" else one for one in plan.columns
    )
    return replace(plan, columns=tuple(marked))


class _OwnColumns:
    """Finds the statuses and the money of each file, which may differ from the first's."""

    def __init__(
        self, plan: Plan, layout: Layout | None, options: ReadOptions, request: ReportRequest
    ) -> None:
        self._plan, self._layout, self._options, self._request = plan, layout, options, request
        self._spellings: dict[str, str] = {}  # a column keeps the name that it had first
        self._by_header: dict[tuple[str, ...], dict[Planned, int]] = {}

    def __call__(self, source: Source, located: Mapping[Planned, int]) -> dict[Planned, int]:
        """Give each column's place. `located` is empty for the file that the plan was made from."""
        if source.header.names in self._by_header:
            return dict(self._by_header[source.header.names])
        found = self._by_header[source.header.names] = {}
        statuses = not_replaced(self._statuses(source), source, self._options)
        for one in *statuses, *self._money(source, located):
            name = self._spellings.setdefault(squeezed(one.asked_as or one.name), one.name)
            found[replace(one, name=name)] = source.header.find(one.name, source.name)
        return dict(found)

    def _by_layout(self, source: Source, roles: tuple[Role, ...]) -> list[Planned]:
        reason: Reason = "layout_file" if self._request.layout else "layout"
        columns = _of_layout(source, self._layout, reason) if self._layout else ()
        return [one for one in columns if one.role in roles]

    def _statuses(self, source: Source) -> list[Planned]:
        kind, request = self._plan.meaning.kind, self._request
        told = [named_status(source, name, kind) for name in request.statuses]
        told += (named(source, role, name) for role, name in request.named if role in STATUSES)
        of_layout = self._by_layout(source, STATUSES)
        if told and self._layout:  # the values that a layout lists still hold
            listed = *self._layout.no_sale, *self._layout.sale
            of_layout = [one for one in of_layout if one.asked_as in listed]
        is_free = request.guesses and not (told or of_layout)
        found = [*of_layout, *(guessed_statuses(source, kind) if is_free else ())]
        found = [one for one in found if all(one.name != other.name for other in told)] + told
        listed_by_option = (named(source, "listed_status", name) for name, _ in request.no_sale)
        return list({one.name: one for one in (*listed_by_option, *found)}.values())

    def _unexplained(self, source: Source, found: list[Planned]) -> Iterator[Planned]:
        """Find refunds or discounts that a layout does not know, since its sample had none."""
        layout, plan = self._request.layout, self._plan.plus(*found)
        if layout is None or not plan.has_revenue:
            return
        natures = "refund", "returned", None if plan.of(*TAKINGS) else "discount"
        used = {one.name for one in (*plan.columns, *self._statuses(source))}
        for at, name in enumerate(source.header.names):
            title, nature = source.header.title(at), nature_of(name)
            is_known = title in used or layout.covers(layout.outside, name)
            if nature and nature in natures and not is_known and may_be_numbers(source, at):
                yield Planned("term", title, "name")

    def _money(self, source: Source, located: Mapping[Planned, int]) -> list[Planned]:
        plan, meaning = self._plan, self._plan.meaning
        told = [named(source, one.role, one.asked_as) for one in plan.of(*MONEY) if one.asked_as]
        told += (one for one in plan.of(*MONEY) if not one.asked_as)
        if meaning.basis == "layout" or self._request.layout:
            said, is_told = ({one.name for one in told}, bool(self._request.names(*TAKINGS)))
            of_layout = [] if is_told else self._by_layout(source, MONEY)
            found = [*told, *(one for one in of_layout if one.name not in said)]
            return found if is_told else [*found, *self._unexplained(source, found)]
        if meaning.kind != "sales" or meaning.doubt or not self._request.guesses:
            return told
        places = located or {one: source.header.find(one.name, source.name) for one in plan.columns}
        taken = {source.header.find(one.name, source.name) for one in told}
        columns = money_columns(source, {one.role: at for one, at in places.items()})
        terms = (
            Planned("term", source.header.title(at), "name") for at in columns if at not in taken
        )
        return [*told, *terms]
