"""Propose from a report's first rows what the rows are, and which column has each role.

Options come first, then a layout, and then guesses. What revenue is may stay open, for all the rows
to settle.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from pricebands.core.errors import flag, require
from pricebands.core.group_names import squeezed
from pricebands.core.plan import Doubt, Evidence, Plan, Planned, Reason
from pricebands.core.roles import COUNTED, MONEY, STATUSES, TAKINGS, Role
from pricebands.reading.cells.names import (
    NAMES,
    PRODUCT_CODES,
    Named,
    nature_of,
)
from pricebands.reading.formats.source import Source
from pricebands.reading.guess import currency_column, holds_counts
from pricebands.reading.layouts import Layout, recognised
from pricebands.reading.meaning.first_rows import (
    may_be_numbers,
    money_columns,
)
from pricebands.reading.meaning.guesses import (
    guessing,
    is_sparse,
    kind_of,
    place_of,
    with_guesses,
    with_moment,
)
from pricebands.reading.meaning.statuses import guessed_statuses, named_status, not_replaced
from pricebands.reading.options import ReadOptions, ReportRequest
from pricebands.reading.planning import Proposal, named, proposed

# These only add figures, so they are planned last and change nothing else.
_FIGURES = ("across", "sum", "mean", "count")
_SAID_BY_OPTIONS = ("price", "weight", "divide_by", "sum_per", "parent")


def proposed_for_a_report(source: Source, options: ReadOptions, request: ReportRequest) -> Proposal:
    """Plan a report's columns from the options, the header and the first rows."""
    first = proposed(source, options)
    layout = request.layout or (recognised(source.header.names) if request.guesses else None)
    plan = _with_named(first.plan, source, options, request)
    plan = plan.where(bands_of_totals=bool(options.columns))  # a named price is banded as it is
    plan = _with_layout(plan, source, layout, request) if layout else plan
    kind, sign = kind_of(plan, source, layout, request)
    plan = plan.where(kind=kind, sign=sign, reconciles=request.guesses or request.reconciles)
    plan = with_guesses(plan, source, layout, request) if request.guesses else plan
    plan = _with_title(_with_figures(plan, source, request), source, request.guesses)
    plan = _with_told_revenue(_with_codes(plan), source, layout, request)
    plan = with_moment(_with_tests_of_listings(plan, source, request), source)
    plan = _with_groups_of_currency(plan, source)
    own = _OwnColumns(plan, layout, options, request)
    # A column that says what a row is, such as a statement's Type, is no category as well.
    statuses = {one.name for one in own(source, {}) if one.role in STATUSES}
    twice = [one for one in plan.of("across") if one.is_guess and one.name in statuses]
    return Proposal(plan.without([*twice, *plan.of(*MONEY, *STATUSES)]), layout, first.notices, own)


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
    if title and (product is None or (product.is_guess and is_sparse(source, product, title))):
        plan = plan.without(plan.of("product")).plus(replace(title, role="product"))
    [price] = layout.columns["price"]
    is_its_price = layout.find(price, source.header.names) == place_of(plan, source, "price")
    is_named = plan.columns[0].reason == "option" and not (request.layout and is_its_price)
    return plan.where(layout=layout.name, bands_of_totals=layout.bands_of_totals or is_named)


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
        plan = guessing(plan, source, "title", "title")
    if guesses and product.named_like == "sku":
        plan = guessing(plan, source, "title", "product")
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
    if layout.find(price, source.header.names) != place_of(plan, source, "price"):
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
        return guessing(plan, source, "listing", "title")
    return plan


def _with_groups_of_currency(plan: Plan, source: Source) -> Plan:
    """Mark the column that groups the rows if it is the one that names the price's currency."""
    by, price = place_of(plan, source, "by"), source.header.find(plan.price, source.name)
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
