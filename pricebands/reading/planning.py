"""Make the plan from the first file. Every file, the first too, is then read by it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.plan import Plan, Planned, Reason
from pricebands.core.roles import Role
from pricebands.core.wording import quoted, say
from pricebands.reading.cells.money import says_sold
from pricebands.reading.cells.names import NAMES, Named
from pricebands.reading.formats.source import Source
from pricebands.reading.guess import guess
from pricebands.reading.layouts import Layout, recognised
from pricebands.reading.options import ReadOptions
from pricebands.reading.price_guess import guess_price

GUESSED_COLUMN = NoticeKind("guessed_column")
QUANTITY_UNUSED = NoticeKind("quantity_unused")


class Proposal(NamedTuple):
    """The plan as the first rows suggest it, before all the rows have had their say."""

    plan: Plan
    layout: Layout | None = None
    notices: tuple[Notice, ...] = ()
    # It gives a file's own statuses and money with their places, beside the columns it has located.
    own_columns: Callable[[Source, Mapping[Planned, int]], dict[Planned, int]] = lambda *_: {}


def proposed(source: Source, options: ReadOptions) -> Proposal:
    """Plan the price, and the other columns that any command may name."""
    columns, notices = [named(source, "price", name) for name in options.columns], []
    if not columns:
        column, reason = price_of(source, options)
        columns.append(Planned("price", source.header.title(column), reason))
        if reason not in ("obvious", "layout_file"):
            name = quoted(columns[0].name)
            message = say("Took {column} for the price. --column picks another.", column=name)
            notices.append(GUESSED_COLUMN.says(message))
    if options.weight is not None:
        if not options.weight_is_saved or options.sum_per is not None:
            columns.append(named(source, "weight", options.weight))
        elif source.header.has(options.weight):
            columns.append(named(source, "weight", options.weight, "band_file"))
    for role in "by", "divide_by", "sum_per":
        if (asked := getattr(options, role)) is not None:
            columns.append(named(source, role, asked))
    return Proposal(Plan(tuple(columns)), notices=tuple(notices))


def named(source: Source, role: Role, name: str, reason: Reason = "option") -> Planned:
    """Plan a column that was named, which must be in the file."""
    return Planned(role, source.header.title(source.header.find(name, source.name)), reason, name)


def price_of(source: Source, options: ReadOptions | None = None) -> tuple[int, Reason]:
    """Find the price by a layout, as the obvious column, or else by a guess."""
    header, request = source.header, options and options.report
    if request and (layout := request.layout):
        [name] = layout.columns["price"]
        column = layout.find(name, header.names)
        return header.find(name, source.name) if column is None else column, "layout_file"
    obvious = header.default_column(source.name)
    if obvious is None or (request and request.guesses):
        known = recognised(header.names)
        column = known.find(known.columns["price"][0], header.names) if known else None
        if column is not None and column != obvious:
            return column, "layout"
    if obvious is not None:
        return obvious, "obvious"

    column = guess_price(source)
    is_named = NAMES["price"].rank(header.names[column]) is not None
    return column, "name" if is_named else "evidence"


def guess_column(source: Source, named_like: Named, price: int) -> int | None:
    """Find a column by its name or, for a count sold, by cells that say what they count."""
    column = guess(source, named_like, [price])
    if column is None and named_like == "sold":
        columns = (at for at in range(len(source.header.names)) if at != price)
        return next((at for at in columns if says_sold(source.sample(at))), None)
    return column
