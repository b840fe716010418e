"""A report's plan says what the rows are, and what the price is the price of."""

from dataclasses import replace
from functools import cache, partial
from typing import Literal

from pricebands.core.plan import COUNTED, Evidence, Kind, KindSign, Meaning, Plan, Role
from pricebands.reading.cells.counts import says_sold
from pricebands.reading.cells.names import NAMES, PRODUCT_NAME, TOTAL, UNIT_PRICE, Named, says
from pricebands.reading.formats.source import Source
from pricebands.reading.guess import currency_column
from pricebands.reading.meaning.discounts import discounts_not_taken_off, extras_not_taken_off
from pricebands.reading.meaning.evidence import Sampled, repeats_within_orders, stand_apart
from pricebands.reading.meaning.statuses import status_columns
from pricebands.reading.options import ReadOptions, ReportRequest
from pricebands.reading.planning import Planner, guess_column
from pricebands.reading.rows.shopify import is_order_export, is_order_field
from pricebands.reading.vocabulary import words

_OF_STOCK = "re_?order (?:inventory|stock)_(?:value|id) (?:min|minimum|safety)_stock 库存金额"


class ReportPlanner(Planner):
    """Named columns come first. The others are guessed, as far as the kind of rows has them."""

    def __init__(self, source: Source, options: ReadOptions, request: ReportRequest) -> None:
        super().__init__(source, options)
        self._request, self._sampled = request, cache(partial(Sampled, source))
        self._price_rank = NAMES["price"].rank(source.header.names[self._price])
        told_qty = request.qty or options.divide_by or options.weight
        self._add_named("qty", told_qty)
        self._add_named("product", request.product)
        self._add_named("order", request.order or options.sum_per)
        self._add_named("date", request.date)
        self._add_named("revenue", request.revenue)
        self._meaning = Meaning(request.kind, "option") if request.kind else Meaning(*self._kind())
        kind = self._meaning.kind
        self._guess_columns(kind)
        self._settle_price()
        self._add_figures()
        self.notices += discounts_not_taken_off(source, self.plan)
        self.notices += extras_not_taken_off(source, self.plan)
        if kind == "sales" and self._request.guesses_profit:
            self._add_guess("sum", "profit")
        self._add_title()
        self._add_listing(kind)
        self._add_statuses(kind)
        self._mark_groups_of_currency()

    @property
    def plan(self) -> Plan:
        return Plan(tuple(self._columns), self._meaning)

    def _position(self, role: Role) -> int | None:
        named = (one.name for one in self._columns if one.role == role)
        return next((self._source.header.find(name, self._source.name) for name in named), None)

    def _finds(self, named_like: Named) -> int | None:
        found = guess_column(self._source, named_like, self._price)
        return None if found is None else found[0]

    def _add_guess(self, role: Role, named_like: Named) -> None:
        is_taken = role not in ("across", "sum") and self._position(role) is not None
        if is_taken or not self._request.guesses:
            return
        if found := guess_column(self._source, named_like, self._price):
            self._add(role, *found, named_like=named_like)

    def _add_figures(self) -> None:
        """These come after all is settled, so that one more figure changes none of the others."""
        request, header = self._request, self._source.header
        for name in request.across:
            self._add_named("across", name)
        for name in request.sums:
            at = header.find(name, self._source.name)
            is_profit = NAMES["profit"].rank(header.names[at]) is not None
            self._add("sum", at, "option", name, "profit" if is_profit else None)
        for name in request.means:
            self._add_named("mean", name)
        for name in request.counts:
            self._add_count(name)

    def _add_count(self, name: str) -> None:
        """A count of products or orders is called so, unless another column is their key."""
        at = self._source.header.find(name, self._source.name)
        title = self._source.header.title(at)
        for place, one in enumerate(self._columns):
            if one.role in COUNTED and one.name == title:
                self._columns[place] = replace(one, reason="option", asked_as=name)
                return
        keys: tuple[Literal["product", "order"], ...] = ("product", "order")
        free = (key for key in keys if self._position(key) is None)
        role: Role = next((key for key in free if NAMES[key].rank(title) is not None), "count")
        self._add(role, at, "option", name)

    def _kind(self) -> tuple[Kind, KindSign]:
        """The first sign that the file shows decides."""
        told, sold = self._position("qty"), self._finds("sold")
        if self._position("order") is not None or self._finds("order") is not None:
            return "sales", "order"
        if self._finds("sale_date") is not None:
            return "sales", "sale_date"
        if sold is not None and says_sold(self._source.sample(sold)):
            return "listings", "count_sold"  # such a counter runs on, whatever date is beside it
        if sold is not None and told is None and self._is_dated_by_creation():
            return "listings", "count_sold"
        qty = next((at for at in (told, sold, self._finds("qty")) if at is not None), None)
        has_date = self._position("date") is not None or self._finds("date") is not None
        is_snapshot_date = self._position("date") == self._finds("saved_at") is not None
        is_quote = says(self._source.header.names[self._price], "close")  # a share's last price
        is_total = self._price_rank == TOTAL and not is_quote
        if has_date and not is_snapshot_date and (qty is not None or is_total):
            return "sales", "dated"
        is_stock = told is None and sold is None and self._is_stock_list()
        if (
            qty is not None
            and not is_stock
            and (self._price_rank == UNIT_PRICE or self._has_line_totals(qty))
        ):
            return "sales", "priced_units"
        if sold is not None and qty == sold:
            return "listings", "count_sold"
        is_told = told is not None or self._request.revenue or self._request.statuses
        return ("sales", "option") if is_told else ("catalogue", "no_sign")

    def _is_stock_list(self) -> bool:
        """Beside a reorder level or a value of stock, a bare quantity is what is on the shelf."""
        return any(says(name, _OF_STOCK) for name in self._source.header.names)

    def _is_dated_by_creation(self) -> bool:
        """Beside a count sold, such a date is when the listing was put up."""
        date = self._finds("date") if self._position("date") is None else None
        return date is not None and says(self._source.header.names[date], "created? posted listed")

    def _has_line_totals(self, qty: int) -> bool:
        """Price × quantity could also be the value of the stock, so a name must say total."""
        found = self._sampled(self._price, qty).evidence(product=None)
        witness = NAMES["price"].rank(found.column or "") if found else None
        return TOTAL in (self._price_rank, witness)

    def _guess_columns(self, kind: Kind) -> None:
        if kind == "sales":
            self._add_guess("order", "order")
            if not self._is_settlement():
                self._add_guess("qty", "qty")
            self._add_guess("date", "sale_date")
        else:
            self._add_guess("product", "listing_id")
            self._add_guess("date", "saved_at")
        if kind != "catalogue":
            self._add_guess("qty", "sold")
        if kind == "listings":
            self._add_guess("qty", "qty")
        if self._has_skus_beside_names():
            self._add_guess("product", "sku")
        self._add_guess("product", "product")
        self._add_guess("date", "date")
        if self._request.guesses_across and not self._request.across:
            self._add_guess("across", "category")
            self._add_guess("across", "brand")
        may_test = self._request.guesses or self._request.kind is not None
        has_keys = self._position("product") is not None and self._position("date") is not None
        self._meaning = replace(
            self._meaning, may_be_snapshots=kind != "sales" and may_test and has_keys
        )

    def _has_skus_beside_names(self) -> bool:
        """Variants share a name, so an SKU tells products apart if most rows have a real one."""
        sku, name = self._finds("sku"), self._finds("product")
        if sku is None or name is None:
            return False
        if NAMES["product"].rank(self._source.header.names[name]) != PRODUCT_NAME:
            return False
        skus, names = self._source.sample(sku), self._source.sample(name)
        # A filler such as "n/a" is in every row, but has far fewer values than the names.
        return 2 * len(skus) > len(names) and 2 * len(set(skus)) > len(set(names))

    def _add_statuses(self, kind: Kind) -> None:
        """A statement's Type says what a row is, so it is no category as well."""
        statuses = status_columns(self._source, self._options, kind == "sales")
        names = {one.name for one in statuses}
        twice = [one for one in self.plan.of("across") if one.is_guess and one.name in names]
        self._columns = [*self.plan.without(twice).columns, *statuses]

    def _mark_groups_of_currency(self) -> None:
        """The column that groups the rows may be the one that names the price's currency."""
        by = self._position("by")
        if by is not None and by == currency_column(self._source, self._price):
            self._columns = [
                replace(one, named_like="currency") if one.role == "by" else one
                for one in self._columns
            ]

    def _is_settlement(self) -> bool:
        """Amazon's settlement has each line's takings on one row and its quantity on another."""
        qty = self._finds("qty")
        if qty is None or self._finds("price_type") is None:
            return False
        return stand_apart(self._source, self._price, qty)

    def _add_title(self) -> None:
        """A product is shown by its name, or else by whatever tells it apart."""
        product = next((one for one in self._columns if one.role == "product"), None)
        if product and NAMES["title"].rank(product.name) is None:
            self._add_guess("title", "title")
        if product and product.named_like == "sku":
            self._add_guess("title", "product")
        if product and self._position("title") is None:
            self._columns.append(replace(product, role="title"))

    def _add_listing(self, kind: Kind) -> None:
        """No option names the title, so a told kind is enough to look for it."""
        plan, may_test = self.plan, self._request.guesses or self._request.kind is not None
        is_estimated = plan.meaning.price_is == "unit" and not plan.of("revenue")
        if kind != "listings" or not may_test or not is_estimated or plan.of("sum_per"):
            return
        if found := guess_column(self._source, "title", self._price):
            self._add("listing", *found, named_like="title")

    def _settle_price(self) -> None:
        qty, options = self._position("qty"), self._options
        is_takings = self._position("revenue") == self._price
        may_be_takings = is_takings or (self._request.guesses and not self.plan.of("revenue"))
        if may_be_takings and (order := self._order_totalled_by(self._price)) is not None:
            if not is_takings:
                self._add("revenue", self._price, "evidence")
            self._add("shared_over", order, "evidence")
            return
        if is_takings:
            self._columns = [one for one in self._columns if one.role != "revenue"]
        evidence = None if qty is None else self._evidence(qty, is_takings)
        if qty is not None and evidence and self._request.guesses:
            is_chosen = self._columns[0].reason != "option"
            if evidence.price_is == "unit":
                self._follow_unit_price(qty)
            elif is_chosen and options.divide_by is None and options.sum_per is None:
                self._add("divide_by", qty, "evidence", named_like="qty")
                is_takings = True
        revenue = self._position("revenue")
        if revenue is not None and is_order_field(self._source.header, revenue):
            self._add("shared_over", self._source.header.find("Name", self._source.name), "layout")
        elif revenue is not None and (order := self._order_totalled_by(revenue)) is not None:
            self._add("shared_over", order, "evidence")
        self._meaning = replace(self._meaning, evidence=evidence, price_is_takings=is_takings)

    def _order_totalled_by(self, column: int) -> int | None:
        """If the column repeats each order's total on all of its lines, this gives the order."""
        name, order = self._source.header.names[column], self._position("order")
        is_total = NAMES["price"].rank(name) == TOTAL and not says(name, words("of_a_line"))
        if order is None or not is_total or self.plan.of("sum_per", "divide_by", "weight"):
            return None
        telling = [
            at for at in (self._position("product"), self._position("qty")) if at is not None
        ]
        if says(name, words("of_an_order")):
            telling = []  # the name says so, and any two lines can bear it out
        elif not telling:
            return None
        return order if repeats_within_orders(self._source, column, order, telling) else None

    def _evidence(self, qty: int, is_takings: bool) -> Evidence | None:
        """What the options say outright comes first, then the rows, and then the name."""
        options, request = self._options, self._request
        if is_takings or (options.divide_by is not None and self._position("divide_by") == qty):
            return Evidence("line_total", "option")
        if options.divide_by is not None or options.weight is not None or not request.guesses:
            return Evidence("unit", "option")
        if self._meaning.kind == "listings" or is_order_export(self._source.header):
            return Evidence("unit", "layout")
        if found := self._sampled(self._price, qty).evidence(self._position("product")):
            return found
        if request.qty is not None:
            return Evidence("unit", "option")
        if self._source.header.names[self._price] == "Item Cost":
            return Evidence("unit", "layout")  # as in WooCommerce's export
        if self._source.header.names[self._price] == "item-price":
            return Evidence("line_total", "layout")  # as in all of Amazon's order reports
        if self._price_rank in (UNIT_PRICE, TOTAL):
            return Evidence("unit" if self._price_rank == UNIT_PRICE else "line_total", "name")
        return None

    def _follow_unit_price(self, qty: int) -> None:
        options, header = self._options, self._source.header
        if options.sum_per is not None and options.weight is None and not options.saved:
            self._add("weight", qty, "evidence", named_like="qty")
        if self._position("revenue") is not None or self._meaning.kind != "sales":
            return
        if is_order_export(header):
            if header.has("Subtotal"):
                self._add("revenue", header.find("Subtotal", self._source.name), "layout")
        elif options.divide_by is None:
            paid = self._sampled(self._price, qty).after_discounts()
            if paid is not None:
                self._add("revenue", paid, "evidence")
