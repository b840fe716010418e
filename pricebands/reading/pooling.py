"""Lay the plan over each pooled file in turn, since each has its own names and habits.

So small files are read as one only if none of that could change a cell. Otherwise they are taken
apart, and go through the rules one at a time.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Literal, cast

from pricebands.core.arrow_arrays import filled_cells, text_of
from pricebands.core.errors import ColumnError, DataError, flag
from pricebands.core.notices import Notice
from pricebands.core.plan import Plan, Planned
from pricebands.core.wording import quoted, say
from pricebands.reading.cells.currencies import sign_named
from pricebands.reading.cells.money import CellKind
from pricebands.reading.cells.names import NAMES, TOTAL, UNIT_PRICE, Named, words_of
from pricebands.reading.columns import Columns
from pricebands.reading.formats.csv.delimited import JoinedSource
from pricebands.reading.formats.source import Batch, Needs, Source
from pricebands.reading.guess import currency_column, currency_qualifiers, guess
from pricebands.reading.layouts import Layout
from pricebands.reading.options import ReadOptions
from pricebands.reading.planning import QUANTITY_UNUSED, guess_column, price_of
from pricebands.reading.rows.total_rule import mentions_a_total


def locate(
    planned: Planned, source: Source, price: int = -1, layout: Layout | None = None
) -> int | None:
    """Give a planned column's place in a file. Only a band file's weight may be missing."""
    header, name = source.header, planned.asked_as or planned.name
    if layout and planned.asked_as and planned.reason in ("layout", "layout_file"):
        if (column := layout.find(planned.asked_as, header.names)) is not None:
            return column
        name = planned.name
    if header.has(name) or planned.reason in ("option", "layout_file"):
        return header.find(name, source.name)
    if planned.role == "price":
        return price_of(source)[0]
    if not planned.is_guess:
        return None
    alike = ("qty", "sold") if planned.role == "qty" else (planned.named_like,)
    for named_like in filter(None, alike):
        if (column := guess_column(source, cast(Named, named_like), price)) is not None:
            return column
    if planned.role == "qty":
        raise DataError(
            f"{source.name} has no quantity like the first file's {quoted(name)}, so its revenue "
            f"is unknown. Add that column, or give {flag('--no-guess')} to add up the prices alone."
        )
    raise ColumnError(f"{source.name} has no column {quoted(name)}.")


def locate_currencies(
    source: Source, at: dict[Planned, int], options: ReadOptions
) -> dict[Planned, int]:
    """Find a file's own currency columns, unless the user has named the currency."""
    if options.currency or any(settings.currency_stated for settings in options.saved):
        return {}
    header, found = source.header, {}
    by = None if options.by is None else header.find(options.by, source.name)
    amounts = [next(iter(at)), *(planned for planned in at if planned.role == "sum")]
    for planned in amounts:
        name = header.names[at[planned]]
        column = currency_column(source, at[planned])
        if column is None or column == by:
            continue
        title = header.title(column)
        if planned.role == "price":
            found[Planned("currency", title, "name")] = column
        elif NAMES["price"].rank(name) is not None or set(words_of(name)) < set(words_of(title)):
            found[Planned("sum_currency", title, "name", belongs_to=planned)] = column
    return found


class PriceColumn:
    """A file's price column, and whether its header shows it to be for a unit or a line.

    They are looked at only when files with different headers are pooled.
    """

    def __init__(self, source: Source, column: int) -> None:
        self.file, self.name = source.name, source.header.title(column)
        self._names, self._column = source.header.names, column

    @cached_property
    def has_quantity(self) -> bool:
        """Whether some column is named as a quantity is."""
        return any(NAMES["qty"].rank(name) is not None for name in self._names)

    @cached_property
    def is_for(self) -> Literal["unit", "line"] | None:
        """Tell what the price is for. A plain `Price` is whichever the file has no column for."""
        ranks = [NAMES["price"].rank(name) for name in self._names]
        if ranks[self._column] in (UNIT_PRICE, TOTAL):
            return "unit" if ranks[self._column] == UNIT_PRICE else "line"
        if self.has_quantity and (UNIT_PRICE in ranks or TOTAL in ranks):
            return "line" if UNIT_PRICE in ranks else "unit"
        return None

    def require_like(self, other: "PriceColumn") -> None:
        """Refuse to pool line totals with what is, or may well be, the price of one unit."""
        for line, unit in (self, other), (other, self):
            is_in_doubt = line.has_quantity and line.name.casefold() != unit.name.casefold()
            may_be_unit = unit.is_for == "unit" or (unit.is_for is None and is_in_doubt)
            if line.is_for == "line" and may_be_unit:
                raise DataError(
                    f"{quoted(line.name)} in {line.file} looks like a line's total, but "
                    f"{quoted(unit.name)} in {unit.file} looks like the price of one unit. Give "
                    f"{flag('--column')} a name that means the same in every file, or read the "
                    "files one at a time."
                )


def unused_quantity(plan: Plan, source: Source, price: int, options: ReadOptions) -> list[Notice]:
    """Give a notice of a quantity that a later file has and the first one lacks."""
    if plan.of("qty") or not (options.report and options.report.guesses):
        return []
    if (column := guess(source, "qty", [price])) is None:
        return []
    name = quoted(source.header.title(column))
    message = say("{column} was not used, because not every file has a quantity.", column=name)
    return [QUANTITY_UNUSED.says(message)]


def rightly_joined(
    sources: Iterable[Source], plan: Plan, columns_of: Callable[[Source], Columns]
) -> Iterator[Source]:
    """Keep joined files together only as far as they read as they would apart."""
    for source in sources:
        if isinstance(source, JoinedSource) and not _reads_alike(source, plan, columns_of(source)):
            yield from rightly_joined(source.apart(), plan, columns_of)
        else:
            yield source


def _reads_alike(source: JoinedSource, plan: Plan, columns: Columns) -> bool:
    names, price = source.header.names, columns.prices[0].column
    currencies = [at for at, name in enumerate(names) if NAMES["currency"].rank(name) is not None]
    if (
        not all(source.header.has(one.asked_as or one.name) for one in plan.columns)
        or any(currency_qualifiers(names[at]) for at in currencies)  # cells show whose it is
        or mentions_a_total(text_of(source.text))
    ):
        return False
    beside_price = 1 if price == 0 else 0
    needed = {beside_price, *currencies, *columns.at.values()}
    needed |= {one.column for one in columns.where.filters}
    carried = columns.carried_down()
    needed |= {carried.key} if carried else set()
    batch = source.trial(Needs(price, frozenset(needed)))
    if batch is None:
        return False
    first_prices = batch.amounts(price).cell_kinds[source.first_rows_of_files]
    return (
        bool((first_prices <= int(CellKind.BLANK)).all())  # words may be the real header
        and bool(filled_cells(batch.cells(beside_price)).all())  # a total may have no label
        and (carried is None or carried.starts_afresh(batch, source.first_rows_of_files))
        and all(_names_currencies(batch, at) for at in currencies)
        and columns.where.is_alike_in_any_part(batch)
        and all(one.is_needless_for(batch) for one in columns.conventions())
    )


def _names_currencies(batch: Batch, column: int) -> bool:
    return all(sign_named(text) for text in batch.texts(column)[0] if text.strip())
