"""The plan is made from the first file. Every file, the first too, is then read by it."""

from collections.abc import Sequence

from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.plan import COUNTED, Plan, Planned, Reason, Role
from pricebands.core.wording import quoted
from pricebands.reading.cells.names import NAMES, TOTAL, UNIT_PRICE, Named
from pricebands.reading.formats.source import Source
from pricebands.reading.guess import guess, guess_price
from pricebands.reading.options import ReadOptions, ReportRequest
from pricebands.reading.rows.shopify import is_order_export

GUESSED_COLUMN = NoticeKind("guessed_column")
QUANTITY_UNUSED = NoticeKind("quantity_unused")


class Planner:
    """The planner gives columns their roles: first as they were named, and then by guessing."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._source, self._options = source, options
        self._columns: list[Planned] = []
        self.notices: list[Notice] = []
        self._price_rank: int | None = None
        self._add_prices()
        self._price = source.header.find(self._columns[0].name, source.name)
        self._price_rank = NAMES["price"].rank(source.header.names[self._price])
        self._add_weight()
        self._add_named("by", options.by)
        self._add_named("divide_by", options.divide_by)
        self._add_named("sum_per", options.sum_per)
        if options.report:
            self._add_report_columns(options.report)

    @property
    def plan(self) -> Plan:
        """The plan holds the columns so far."""
        return Plan(tuple(self._columns), self._price_rank == TOTAL)

    def _add(
        self,
        role: Role,
        column: int,
        reason: Reason,
        asked_as: str | None = None,
        named_like: Named | None = None,
    ) -> None:
        name = self._source.header.title(column)
        alike = COUNTED if role == "count" else (role,)
        if role == "price" or not any(one.name == name for one in self.plan.of(*alike)):
            self._columns.append(Planned(role, name, reason, asked_as, named_like))

    def _add_named(self, role: Role, name: str | None, reason: Reason = "option") -> bool:
        if name is not None:
            self._add(role, self._source.header.find(name, self._source.name), reason, name)
        return name is not None

    def _add_prices(self) -> None:
        for name in self._options.columns:
            self._add_named("price", name)
        if self._columns:
            return
        column, reason = price_of(self._source)
        self._add("price", column, reason)
        if reason != "obvious":
            message = f"Took {quoted(self._columns[0].name)} for the price. --column picks another."
            self.notices.append(GUESSED_COLUMN.says(message))

    def _add_weight(self) -> None:
        options = self._options
        if not options.weight_is_saved or options.sum_per is not None:
            self._add_named("weight", options.weight)
        elif options.weight is not None and self._source.header.has(options.weight):
            self._add_named("weight", options.weight, "band_file")

    def _add_guess(self, role: Role, named_like: Named) -> None:
        if not (self._options.report and self._options.report.guesses):
            return
        if found := guess_column(self._source, named_like, self._price):
            self._add(role, *found, named_like=named_like)

    def _add_report_columns(self, request: ReportRequest) -> None:
        options = self._options
        if not self._add_named("qty", request.qty or options.divide_by or options.weight):
            self._guess_quantity(request)
        if not self._add_named("product", self._counted_as("product", request.counts)):
            self._add_guess("product", "product")
        order = options.sum_per or self._counted_as("order", request.counts)
        if not self._add_named("order", order):
            self._add_guess("order", "order")
        if not request.across:
            self._add_guess("across", "category")
            self._add_guess("across", "brand")
        if not self._add_named("date", request.date):
            self._add_guess("date", "date")
        for name in request.across:
            self._add_named("across", name)
        for name in request.sums:
            self._add_named("sum", name)
        for name in request.counts:
            self._add_named("count", name)

    def _counted_as(self, named_like: Named, counts: Sequence[str]) -> str | None:
        header = self._source.header
        titles = {name: header.title(header.find(name, self._source.name)) for name in counts}
        fitting = (name for name in counts if NAMES[named_like].rank(titles[name]) is not None)
        return next(fitting, None)

    def _guess_quantity(self, request: ReportRequest) -> None:
        """Many a price is a line's total already, and a catalogue's quantity is stock."""
        is_per_order = self._options.sum_per is not None
        if self._price_rank == UNIT_PRICE and not is_per_order:
            self._add_guess("qty", "qty")
        elif request.guesses and (column := guess(self._source, "qty", [self._price])) is not None:
            qty, price = quoted(self._source.header.title(column)), quoted(self._columns[0].name)
            cure = "--qty if it is the price of one unit, or --divide-by if it is a line's total"
            if is_per_order:
                cure = f"--weight {qty} if it is the price of one unit"
            message = f"{price} was not multiplied by {qty}. Give {cure}."
            self.notices.append(QUANTITY_UNUSED.says(message))


def price_of(source: Source) -> tuple[int, Reason]:
    """The price is the obvious column, or else a guess."""
    obvious = source.header.default_column(source.name)
    return (guess_price(source), "name") if obvious is None else (obvious, "obvious")


def guess_column(source: Source, named_like: Named, price: int) -> tuple[int, Reason] | None:
    """A column is known by the layout of its export, or else by its name."""
    if named_like == "order" and is_order_export(source.header):
        return source.header.find("Name", source.name), "layout"
    column = guess(source, named_like, [price])
    return None if column is None else (column, "name")
