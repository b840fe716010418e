"""`products` in the terminal, on a page and in a workbook."""

import datetime
import io
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TextIO

import numpy as np
from rich.cells import cell_len

from pricebands.analyses.products import words
from pricebands.analyses.products.result import Products, Range
from pricebands.analyses.report.result import words_for
from pricebands.analyses.result import Column
from pricebands.core.model import Floats, Ints, Prices
from pricebands.core.wording import amount, group_name, printable, say
from pricebands.engine.edges import band_of
from pricebands.output.binning import Bins
from pricebands.output.html import templates
from pricebands.output.html.charts import axis_labels, axis_remarks, spaced
from pricebands.output.report import in_brief, summary_sheet
from pricebands.output.style import colour_of
from pricebands.output.xlsx import WIDEST_COLUMN, Book, Sheet, number_format

# Rungs that lie within one of so many parts of the axis are drawn as one.
SLOTS = 140
# So many crowded rungs show their price, if they lie this share of the axis apart.
MOST_MARKED, MARKS_APART = 6, 0.13
# The axis is logarithmic if the dearest price is so many times the cheapest.
LOG_FROM = 30
SHEET_ROWS = 1_048_575  # Excel's limit, less the header


class Stems(NamedTuple):
    """A ladder as it is drawn. Each stem is a rung, or some that lie too near to part."""

    prices: Floats  # the commonest on each stem
    products: Floats
    units: Floats
    colours: list[str]
    marked: Ints  # the crowded stems that have room for their price


def axis_of(ranges: Sequence[Range]) -> Bins | None:
    """Lay one axis of prices under all the ladders. There is none if nothing was paid for."""
    prices = np.concatenate([own.stock.prices[own.numbers > 0] for own in ranges])
    if not len(prices):
        return None
    edges = [edge for own in ranges for edge in own.fit.edges]
    low, high = np.quantile(prices, [0.02, 0.98])
    return Bins.over(Prices.of(prices), "log" if high >= LOG_FROM * low else "linear", edges, SLOTS)


def stems_of(own: Range, axis: Bins) -> Stems:
    """Pool the rungs that would hide each other, but never across an edge."""
    is_shown = (axis.ends[0] <= own.rungs.prices) & (own.rungs.prices <= axis.ends[1])
    prices, units = own.rungs.prices[is_shown], own.rungs.units[is_shown]
    products = own.rungs.products[is_shown]
    bands = band_of(prices, own.fit.edges)
    slots = np.unique(axis.places(prices, SLOTS).astype(np.intp) + bands, return_inverse=True)[1]
    heights, depths = (np.bincount(slots, one).astype(np.float64) for one in (products, units))
    commonest = np.lexsort((products, slots))[np.bincount(slots).cumsum() - 1]
    places, marked = axis.places(prices[commonest]), list[int]()
    for stem in np.argsort(-heights, kind="stable")[: 3 * MOST_MARKED].tolist():
        is_clear = all(abs(places[stem] - places[other]) >= MARKS_APART for other in marked)
        is_tallest = heights[stem] >= heights[abs(places - places[stem]) < MARKS_APART / 3].max()
        if is_clear and is_tallest and len(marked) < MOST_MARKED:
            marked.append(stem)
    colours = [colour_of(band, own.fit.k) for band in bands[commonest].tolist()]
    return Stems(prices[commonest], heights, depths, colours, np.array(marked, np.intp))


def products_to_terminal(result: Products, stream: TextIO | None) -> str:
    """Show the ladder, the tiers, and the products that stand out in them."""
    return in_brief(words.summary_of(result), words.brief_tables(result), stream)


def _drawn(own: Range, axis: Bins) -> dict[str, object]:
    """Place a ladder's stems and marks, in hundredths of the chart."""
    stems, currency = stems_of(own, axis), own.fit.reading.currency
    units = np.nan_to_num(stems.units).clip(0)
    most_products, most_units = stems.products.max(initial=1), units.max(initial=0)
    heights, depths = 100 * stems.products / most_products, 100 * units / (most_units or 1)
    lines = zip(axis.places(stems.prices, 100), heights, depths, stems.colours, strict=True)
    drawn, price = list(lines), words.price_column(own)
    marks = spaced([(drawn[at][0], price.text(stems.prices[at])) for at in stems.marked])
    height_at = {place: height for place, height, *_ in drawn}
    return {
        "name": None if own.group is None else group_name(own.group),
        "key": [(tier.label, colour_of(tier.band, own.fit.k)) for tier in own.bands if tier.band],
        "stems": drawn,
        "marks": [(place, height_at[place], text) for place, text in marks],
        "edges": axis.places(axis.inside(own.fit.edges), 100).tolist(),
        "labels": axis_labels(axis, own.fit.edges, currency, len(own.rungs.prices) > 1),
        "most_products": amount(most_products),
        "most_units": amount(most_units, 0) if own.has_units else None,
    }


def to_products_page(result: Products, title: str | None) -> str:
    """Write one page, which leads with the ladder."""
    ranges, ladders, remarks = words.shown_ranges(result), [], list[str]()
    for together in [[own] for own in ranges] if result.currencies_differ else [ranges]:
        if axis := axis_of(together):
            ladders += [_drawn(own, axis) for own in together]
            remarks += axis_remarks(axis, any(own.bands[0].band == 0 for own in together))
    template = templates().get_template("products.html")
    return template.render(
        summary=words.summary_of(result).titled(title),
        ladders=ladders,
        units=words_for(result.columns).units,
        remarks=[*dict.fromkeys(remarks), *words.notes_on_groups(result)],
        tables=[table for own in ranges for table in words.detail_tables(result, own)],
        folded=[
            table
            for own in ranges
            for table in (words.ladder_table(result, own), words.list_table(result, own))
        ],
        opens_list=not (result.groups or result.whole.has_units),
        closing=[words.about_table(result)],
    )


def to_products_xlsx(result: Products, title: str | None) -> bytes:
    """Write the workbook, in which the list and the ladder can be sorted and filtered."""
    content = io.BytesIO()
    book = Book(content, title, streams=True)
    first = summary_sheet(book, words.summary_of(result).titled(title))
    for own in result.ranges:
        for table in words.tier_tables(result, own):
            first.table(table)
    _list_sheets(book, result)
    _ladder_sheets(book, result)
    sellers = [table for own in result.ranges for table in words.seller_tables(result, own)]
    if sellers:
        sheet = book.sheet(say("In each tier"))
        for table in sellers:
            sheet.table(table)
    book.sheet(say("About")).table(words.about_table(result))
    book.native.close()
    return content.getvalue()


def _list_sheets(book: Book, result: Products) -> None:
    lines, plan = result.products, result.columns
    own = result.ranges[0] if result.currencies_differ else result.whole
    figures = words.list_figures(result, own, lines)
    columns = [(one.column, list(map(one.of, lines))) for one in figures]
    for at, (column, values) in enumerate(columns):
        if at > 1 and column.is_text:
            columns[at] = column, [day and datetime.date.fromisoformat(day) for day in values]
    columns.insert(1, (Column(say("Tier number")), [line.band for line in lines]))
    if result.groups:
        groups = [group_name(line.group or "") for line in lines]
        columns.insert(1, (Column(plan.name("by") or "", "name"), groups))
    if any(line.key not in (None, line.name) for line in lines):
        columns.insert(1, (Column(plan.name("product") or "", "name"), [one.key for one in lines]))
    if own.has_profits:
        columns.append((Column(say("Profit"), decimals=2), [line.profit for line in lines]))
    if own.has_units:
        columns.append((Column(say("Note"), "text"), list(_notes(result))))
    _filtered(book, say("Products"), columns, result.currencies_differ)


def _notes(result: Products) -> Iterator[str | None]:
    """Mark each line of the list by what a buyer would filter for. A loss comes first."""
    for own in result.ranges:
        notes = np.full(len(own.stock), None)
        notes[own.stock.is_new] = say("New")
        for tier in own.bands:
            notes[own.slow_sellers(tier)] = say("Slow seller")
            notes[own.best_sellers(tier)[: result.top]] = say("Best seller")
            notes[own.loss_makers(tier)] = say("Loses money")
        yield from notes.tolist()


def _ladder_sheets(book: Book, result: Products) -> None:
    lines = [
        (group_name(own.group or ""), own.labels[band], *rung)
        for own in result.ranges
        for rung, band in zip(own.ladder, band_of(own.rungs.prices, own.fit.edges), strict=True)
    ]
    own, names = result.whole, words_for(result.columns)
    wanted = [
        (Column(result.columns.name("by") or "", "name"), bool(result.groups)),
        (Column(say("Tier"), "text"), True),
        (Column(say("Usual price"), decimals=None), True),
        (Column(say("Products")), True),
        (Column(names.units, decimals=None), own.has_units),
        (Column(names.revenue, decimals=2), own.has_amounts),
    ]
    columns = [
        (column, [line[at] for line in lines])
        for at, (column, is_shown) in enumerate(wanted)
        if is_shown
    ]
    _filtered(book, say("Ladder"), columns, result.currencies_differ)


def _filtered(
    book: Book, name: str, columns: Sequence[tuple[Column, Sequence[object]]], has_no_sign: bool
) -> None:
    """Write a list under a frozen header with filters, on further sheets if one is too short."""
    if has_no_sign:
        columns = [(Column(one.title, one.kind, None), values) for one, values in columns]
    for start in range(0, len(columns[0][1]), SHEET_ROWS):
        part = [(column, values[start : start + SHEET_ROWS]) for column, values in columns]
        _fill(book.sheet(name), part)


def _fill(sheet: Sheet, columns: Sequence[tuple[Column, Sequence[object]]]) -> None:
    book, native = sheet.book, sheet.native
    for at, (column, values) in enumerate(columns):
        sample = (one for one in values[:: len(values) // 500 + 1] if one is not None)
        texts = (str(one) if column.is_text else column.text(one) for one in sample)
        width = max(cell_len(column.title) + 2, *map(cell_len, texts), 0) + 3
        native.set_column(at, at, min(width, WIDEST_COLUMN))
        native.write_string(0, at, printable(column.title), book.style(bold=True, bottom=1))
    styles = [book.style(num_format=number_format(column)) for column, _ in columns]
    day = book.style(num_format="yyyy-mm-dd")
    for row, cells in enumerate(zip(*(values for _, values in columns), strict=True), 1):
        for at, cell in enumerate(cells):
            if isinstance(cell, str):
                native.write_string(row, at, printable(cell))
            elif isinstance(cell, datetime.date):
                native.write_datetime(row, at, cell, day)
            elif cell is not None:
                native.write_number(row, at, cell, styles[at])
    native.autofilter(0, 0, len(columns[0][1]), len(columns) - 1)
    native.freeze_panes(1, 1)
    native.repeat_rows(0)
    native.set_landscape()
    native.fit_to_pages(1, 0)
