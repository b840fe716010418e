"""Settle by all the rows what the first ones proposed.

Rows are chosen by a number that is computed from their cells, so the sample has whole orders from
anywhere in the input. A column that is seldom filled brings some rows of its own.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from pricebands.core.model import NO_DATE, NO_ID, Fingerprints, Floats, Ints, Mask
from pricebands.core.plan import Doubt, Plan, Planned, Possible
from pricebands.core.roles import DEDUCTIONS, MONEY, ROLES, STATUSES, TAKINGS
from pricebands.reading.cells.fingerprints import mixed
from pricebands.reading.cells.names import Nature, is_a_total, nature_of, says
from pricebands.reading.lines import Lines
from pricebands.reading.meaning import listings as snapshots
from pricebands.reading.meaning import listings as variants
from pricebands.reading.meaning.arithmetic import FEWEST_ROWS, Facts, units_of
from pricebands.reading.meaning.known import Known, with_role
from pricebands.reading.meaning.revenue import with_revenue
from pricebands.reading.meaning.statuses import Statuses, is_a_status
from pricebands.reading.scan import Scan
from pricebands.reading.vocabulary import words
from pricebands.reading.worth import Parts, Pricing, Rows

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


# So many orders show whether their numbers restart each day.
DATED_ORDERS = 200
# A column of these natures that cannot be read leaves revenue unknown.
_NEEDED: tuple[Nature, ...] = ("total", "discount", "refund", "returned", "tax")


@dataclass
class Survey:
    """What is noted of the lines as they are read, so that later looks at them can be spared."""

    plan: Plan
    rows: int = 0  # those that have a price
    unread_quantities: int = 0
    has_negative_prices: bool = False
    has_negatives: bool = False  # in any column
    has_unpriced_rows: bool = False
    filled: set[str] = field(default_factory=set)  # the terms that have more than zeros
    # The orders with the lowest fingerprints, each with every day that it stands on.
    _orders: Fingerprints = field(default_factory=lambda: np.empty(0, np.uint64))
    _days: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    _highest: int = np.iinfo(np.uint64).max

    def add(self, lines: Lines) -> None:
        """Note some more lines."""
        lowest = lines.written.min()
        self.has_unpriced_rows |= bool(np.isnan(lowest))
        self.has_negative_prices |= bool(np.fmin.reduce(lines.written) < 0)
        self.has_negatives |= self.has_negative_prices
        is_priced = ~np.isnan(lines.written)  # a fee or a payout has no quantity either
        self.rows += 0 if lines.is_aside else lines.count(is_priced)
        if (order := self.plan.one("order")) in lines.values and (date := self.plan.one("date")):
            self._note_days(lines.values[order], lines.column(date))
        for planned, numbers in lines.values.items():
            if planned.role in ("qty", *MONEY):
                self.has_negatives |= bool(np.fmin.reduce(numbers) < 0)
            if planned.role == "term" and planned.name not in self.filled:
                self.filled |= {planned.name} if (np.abs(numbers) > 0).any() else set()
            if planned.role in ("row_type", "line_type"):
                self.has_negatives = True
            if planned.role == "qty" and not lines.is_aside:
                self.unread_quantities += lines.count(np.isnan(numbers) & is_priced)

    def _note_days(self, orders: Fingerprints, days: Ints) -> None:
        rows = np.flatnonzero(orders <= self._highest)
        rows = rows[(orders[rows] != NO_ID) & (days[rows] != NO_DATE)]
        orders, days = np.append(self._orders, orders[rows]), np.append(self._days, days[rows])
        if len(different := np.unique(orders)) > DATED_ORDERS:
            self._highest = int(different[DATED_ORDERS - 1])
            orders, days = orders[orders <= self._highest], days[orders <= self._highest]
        firsts = np.unique(mixed(orders, days), return_index=True)[1]
        self._orders, self._days = orders[firsts], days[firsts]

    @property
    def orders_restart(self) -> bool:
        """Whether most order numbers stand on several days, as a till's receipt numbers do."""
        days_of_each = np.unique(self._orders, return_counts=True)[1]
        may_restart = self.plan.meaning.reconciles
        return may_restart and 2 * int((days_of_each > 1).sum()) > max(len(days_of_each), 2)


def with_days_in_orders(parts: Parts, plan: Plan) -> Parts:
    """Tell orders apart by their days as well as their numbers."""
    [order], [date] = plan.of("order"), plan.of("date")

    def dated(lines: Lines) -> Lines:
        ids = lines.column(order)
        ids = np.where(ids == NO_ID, NO_ID, mixed(ids, lines.column(date)))
        is_summed = lines.orders is not None and plan.name("sum_per") == order.name
        summed = ids if is_summed else lines.orders
        return replace(lines, values=lines.values | {order: ids}, orders=summed)

    return lambda: map(dated, parts())


def settled(scan: Scan, parts: Parts, survey: Survey, statuses: Statuses) -> Plan:
    """Give the plan that all the rows bear out, with its revenue or the doubt about that."""
    for qty in scan.plan.of("qty"):
        scan.values.require_cells(qty, survey.unread_quantities, survey.rows)
    dropped = scan.values.dropped
    plan = _with_real_statuses(scan.plan.plus(*scan.found), statuses).without(dropped)
    plan = _without_moment(plan, parts)
    if scan.options.report and scan.options.report.guesses and plan.of("order"):
        plan = _with_statuses_of_orders(plan, statuses)
    if scan.plan.of("qty") and not plan.of("qty"):
        plan = _without_units(plan, scan.plan.names("qty")[0])
    unread = [
        one.name
        for one in dropped
        if one.role in MONEY and (one.role != "term" or nature_of(one.name) in _NEEDED)
    ]
    is_told = plan.meaning.basis == "option"
    if plan.has_revenue and scan.options.report and scan.options.report.layout:
        unknown = [one.name for one in plan.of("term") if one.name in survey.filled]
        plan = _in_doubt(plan, Doubt("not_in_layout", min(unknown))) if unknown else plan
    guesses = bool(scan.options.report and scan.options.report.guesses)
    is_half_told = guesses and plan.meaning.kind == "sales" and is_told
    if plan.meaning.is_open or is_half_told or plan.of("less"):
        plan = _by_the_rows(plan, scan, parts, statuses, guesses)
    plan = plan.without(plan.of("term"))
    if unread and not is_told:
        # The other columns may state revenue, if the reader knows that this one does not matter.
        readings = (Possible(plan.where(basis="option")),) if plan.of("revenue") else ()
        plan = _in_doubt(plan, Doubt("unreadable", min(unread), readings))
    return _with_banding(plan, scan)


def _without_moment(plan: Plan, parts: Parts) -> Plan:
    """Doubt a total that is the same on the lines that were sold at one time."""
    if (moment := plan.moment) is None:
        return plan
    apart = plan.without([moment])
    if not plan.of("date"):
        return apart
    if (sample := sampled(with_days_in_orders(parts, plan)(), plan, {})) is None:
        return apart
    facts = sample[1]
    standing, longer = facts.standing(plan.price)
    totals = facts.once_for_each_order(facts.size_of(plan.price))[longer]
    if standing != "repeated" or len(np.unique(totals)) < FEWEST_ROWS:
        return apart
    told = plan.without(plan.of(*MONEY)).where(basis="option")
    once = with_role(told, "revenue", plan.price, per_order=True)
    each = with_role(told.without([moment]), "revenue", plan.price)
    return _in_doubt(apart, Doubt("per_order", plan.price, (Possible(once), Possible(each))))


def _in_doubt(plan: Plan, doubt: Doubt) -> Plan:
    return plan.without(plan.of(*MONEY)).where(basis=None, doubt=doubt, per_order=frozenset())


def _with_real_statuses(plan: Plan, statuses: Statuses) -> Plan:
    """Drop the guessed columns that hold no status after all, such as a `state` of TX."""
    listed = statuses.listed()
    return plan.without(
        [
            one
            for one in plan.of(*STATUSES)
            if not is_a_status(one, (status[1:] for status in listed if status.column == one.name))
        ]
    )


def _with_statuses_of_orders(plan: Plan, statuses: Statuses) -> Plan:
    """Give a line with no status that of its order's other lines, where sales have one too."""
    listed, shared = statuses.listed(), set()
    for name in plan.names("status"):
        own = [one for one in listed if one.column == name]
        if any(not one.value for one in own) and any(one.fate == "sold" for one in own):
            shared.add(name)
    return plan.where(per_order=plan.meaning.per_order | shared)


def _without_units(plan: Plan, qty: str) -> Plan:
    """Go on without a quantity that could not be read. Only takings are still revenue."""
    meaning = plan.meaning
    plan = plan.where(has_unknown_units=True, evidence=None)
    if plan.of(*TAKINGS) or meaning.price_is_takings or meaning.price_is == "line_total":
        return plan
    if meaning.kind == "listings":
        return plan.where(kind="catalogue", sign="no_sign", basis=None)
    return plan if meaning.is_open else _in_doubt(plan, Doubt("unreadable", qty))


def _by_the_rows(plan: Plan, scan: Scan, parts: Parts, statuses: Statuses, guesses: bool) -> Plan:
    """Work out revenue from a sample of the rows that were sales."""
    is_not_sold = statuses.with_fate("not_sold")

    def sales() -> Iterator[Lines]:
        for lines in parts():
            against = [is_not_sold[lines.column(one)] for one in plan.of(*STATUSES)]
            yield lines.among(~np.any(against, axis=0)) if against and is_not_sold.any() else lines

    natures = {one.name: _nature(one) for one in plan.of(*MONEY) if one.name != plan.price}
    if (sample := sampled(sales(), plan, natures)) is None:
        return plan.where(basis=plan.meaning.basis or "name")
    lines, facts = sample
    for flag in plan.of("refunded_flag"):
        if flag.name in natures:  # `Refunded` may hold amounts, or only say yes and no
            if np.isin(facts.size_of(flag.name), (0, 1)).all():
                natures[flag.name] = "outside"
            else:
                plan = plan.without([flag])
    for name in natures:  # `Discount applied` may be a rate, or only say yes and no
        if says(name, words("applied")) and np.isin(facts.size_of(name), (0, 1)).all():
            natures[name] = "outside"
    plan = _with_forms(plan, scan, facts.size_of)
    if not guesses or plan.meaning.basis == "layout":
        return plan
    rules = statuses.with_fate("returned"), statuses.with_fate("refunded")
    has_negatives = bool((lines.written < 0).any())

    def amounts_of(reading: Plan) -> Floats:
        pricing = Pricing(reading, *rules).knowing(lambda: [lines], has_negatives)
        return Rows(lines, pricing).amounts

    seen = scan.values.percentages, scan.values.signed, plan.meaning.has_kinds_of_discount
    known = Known(facts, amounts_of, *seen)
    of_orders = plan.meaning.per_order & set(plan.names(*STATUSES))
    found = with_revenue(plan.where(per_order=plan.meaning.per_order - of_orders), known)
    found = found.where(per_order=found.meaning.per_order | of_orders)
    is_per_unit = not is_a_total(plan.price) and not found.of("revenue")
    if plan.meaning.has_unknown_units and is_per_unit and not found.meaning.price_is_takings:
        return _in_doubt(found, Doubt("unreadable", scan.plan.names("qty")[0]))
    inside = set(facts.named("discount", "refund", "returned")) - set(found.names(*DEDUCTIONS))
    if found.has_revenue:
        found = found.plus(*(Planned("outside", name, "evidence") for name in sorted(inside)))
    return found


def _nature(planned: Planned) -> Nature | None:
    if planned.role in TAKINGS:
        return "total"
    if planned.role in DEDUCTIONS:
        step = ROLES[planned.role].step
        return "discount" if step in ("discount", "less") else planned.role  # type: ignore[return-value]
    return nature_of(planned.name)


def _with_forms(plan: Plan, scan: Scan, size_of: Callable[[str], Floats]) -> Plan:
    """Tell rates from amounts in the columns that --less names."""
    for one in plan.of("less"):
        sizes, says_rate = size_of(one.name), says(one.name, words("rate"))
        if says(one.name, words("amount")) and one.name not in scan.values.percentages:
            continue
        is_fraction = 0 < sizes.max() <= 1 and (says_rate or sizes.max() < 1)
        if one.name in scan.values.percentages or (
            is_fraction and one.name not in scan.values.signed
        ):
            plan = plan.without([one]).plus(replace(one, role="discount_fraction"))
        elif says_rate and sizes.max() <= 100 and nature_of(one.name) != "tax":
            plan = plan.without([one]).plus(replace(one, role="discount_percent"))
    return plan


def _with_banding(plan: Plan, scan: Scan) -> Plan:
    """Band a line's total by the unit, and add up an order's lines with their quantities."""
    qty, meaning = plan.name("qty"), plan.meaning
    if qty is None or not meaning.reconciles or plan.of("divide_by"):
        return plan
    if plan.of("sum_per"):
        multiplies = meaning.price_is == "unit" and not plan.of("weight") and not scan.options.saved
        return plan.plus(Planned("weight", qty, "evidence")) if multiplies else plan
    if meaning.price_is == "line_total" and not meaning.bands_of_totals:
        return plan.plus(Planned("divide_by", qty, "evidence"))
    return plan


def sifted_listings(parts: Parts, plan: Plan) -> tuple[Parts, Plan]:
    """Keep each product's latest snapshot, and share a listing's count among its variants."""
    if plan.meaning.kind == "sales":
        return parts, plan
    parts, plan = _latest(parts, plan)
    listing, qty = plan.one("listing"), plan.one("qty")
    if not (listing and qty):
        return parts, plan
    rows = ((lines.values[listing], lines.numbers(qty), lines.times_over) for lines in parts())
    if (sharing := variants.sharing_of(rows)) is None:
        return parts, plan

    def shared(lines: Lines) -> Lines:
        among = sharing.rows_like(lines.values[listing], lines.numbers(qty))
        return replace(lines, values={**lines.values, qty: lines.values[qty] / among})

    return lambda: map(shared, parts()), plan.where(has_variants=True)


def _latest(parts: Parts, plan: Plan) -> tuple[Parts, Plan]:
    product, date, qty = (plan.one(role) for role in ("product", "date", "qty"))
    # A date of saving shows no mix over time.
    is_of_saving = date is not None and date.is_guess and date.named_like == "saved_at"
    undated = plan.without(plan.of("date"))
    if not (plan.meaning.may_be_snapshots and product and date):
        return parts, undated if is_of_saving else plan

    def listed() -> Iterator[snapshots.Listed]:
        for lines in parts():
            sold = lines.numbers(qty) if qty else lines.prices
            products, days = lines.values[product], lines.values[date]
            yield snapshots.Listed(products, days, sold, lines.prices, lines.times_over)

    if not (dates := snapshots.count_dates(listed())):
        return parts, undated if is_of_saving else plan
    if qty and snapshots.counts_fall(listed()):
        sales = plan.without(plan.of("listing")).where(kind="sales", sign="dated")
        doubt = Doubt("counter", qty.name, (Possible(sales),))
        return parts, _in_doubt(undated, doubt) if is_of_saving else sales
    is_latest = snapshots.latest_rows(listed())

    def latest() -> Iterator[Lines]:
        first = 0
        for lines in parts():
            products = lines.values[product]
            rows, first = is_latest(first, products), first + len(lines)
            if lines.repeats is not None:  # a product's latest row counts once, even if repeated
                lines = lines.standing_for(np.where(products == NO_ID, lines.repeats, 1.0))
            yield lines.among(rows)

    return lambda: filter(len, latest()), undated.where(snapshots=dates, snapshot_column=date.name)
