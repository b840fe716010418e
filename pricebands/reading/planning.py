"""The plan is made from the first file. Every file, the first too, is then read by it."""

from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.plan import COUNTED, Plan, Planned, Reason, Role
from pricebands.core.wording import quoted
from pricebands.reading.cells.counts import says_sold
from pricebands.reading.cells.names import NAMES, Named
from pricebands.reading.formats.source import Source
from pricebands.reading.guess import guess
from pricebands.reading.options import ReadOptions
from pricebands.reading.rows.shopify import is_order_export

GUESSED_COLUMN = NoticeKind("guessed_column")
QUANTITY_UNUSED = NoticeKind("quantity_unused")


class Planner:
    """The planner gives columns their roles: first as they were named, and then by guessing."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._source, self._options = source, options
        self._columns: list[Planned] = []
        self.notices: list[Notice] = []
        self._add_prices()
        self._price = source.header.find(self._columns[0].name, source.name)
        self._add_weight()
        self._add_named("by", options.by)
        self._add_named("divide_by", options.divide_by)
        self._add_named("sum_per", options.sum_per)

    @property
    def plan(self) -> Plan:
        """The plan holds the columns so far."""
        return Plan(tuple(self._columns))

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
        if role == "price" or not any(
            one.name == name for one in self._columns if one.role in alike
        ):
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


def price_of(source: Source) -> tuple[int, Reason]:
    """The price is the obvious column, or else a guess."""
    obvious = source.header.default_column(source.name)
    if obvious is not None:
        return obvious, "obvious"

    from pricebands.reading.price_guess import guess_price

    column = guess_price(source)
    is_named = NAMES["price"].rank(source.header.names[column]) is not None
    return column, "name" if is_named else "evidence"


def guess_column(source: Source, named_like: Named, price: int) -> tuple[int, Reason] | None:
    """A column is known by the layout of its export, or else by its name."""
    if named_like == "order" and is_order_export(source.header):
        return source.header.find("Name", source.name), "layout"
    column = guess(source, named_like, [price])
    if column is None and named_like == "sold":
        columns = (at for at in range(len(source.header.names)) if at != price)
        column = next((at for at in columns if says_sold(source.sample(at))), None)
    return None if column is None else (column, "name")
