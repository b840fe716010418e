"""The sentences and tables of `products`."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from pricebands.analyses.products.result import Product, Products, Range, Tier
from pricebands.analyses.report.measures import decimals_of_sums
from pricebands.analyses.report.result import Finding, Words, share
from pricebands.analyses.report.summary import MOST_FILES_NAMED, Summary, skipped_in_words
from pricebands.analyses.report.words import understanding
from pricebands.analyses.result import (
    Column,
    PercentColumn,
    Row,
    Table,
    decimals_within_bands,
    money_column,
)
from pricebands.core.model import NO_DATE, Ints, Json
from pricebands.core.revenue import why_no_revenue
from pricebands.core.wording import (
    amount,
    band_label,
    decimals_of,
    group_name,
    listed,
    money,
    percent,
    phrase,
    quoted,
    say,
    say_counted,
    subject_of,
    tidy,
)
from pricebands.engine.edges import band_of

# A ladder with more rungs than this is tabulated in steps of price.
MOST_RUNGS = 24
# People are shown so many groups, and so many lines of the list. CSV and a workbook have them all.
MOST_GROUPS, MOST_LISTED = 12, 300
# A page names no more products than about this, however many tiers and groups there are.
MOST_NAMED = 1_200
_ROUND_STEPS = (1, 1.5, 2, 3, 4, 5, 6, 7, 8, 9), (1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1,)


def unnamed_rows_notice(rows: int) -> str:
    """Say that some rows are in no figure."""
    return say_counted(
        "{count} row names no product, so it is in no tier.",
        "{count} rows name no product, so they are in no tier.",
        rows,
    )


def worded(result: Products, code: str, values: Json) -> Finding:
    """Give a finding's figures their sentence."""
    whole, words = result.whole, result.words
    if code == "crowded_price":
        message = say(
            "The most crowded price is {price}, with {count} products, or {share} of the range.",
            price=money(values["price"], whole.fit.reading.currency),
            count=amount(values["products"]),
            share=percent(values["share"]),
        )
    elif code == "concentration":
        message = say(
            "The top fifth of the products, {count} of them, bring {share} of the {revenue}.",
            count=amount(values["products"]),
            share=percent(values["share"]),
            revenue=words.revenue_in_text,
        )
    elif code == "loss_makers":
        message = say_counted(
            "{count} product loses money, {loss} in all.",
            "{count} products lose money, {loss} in all.",
            values["products"],
            loss=_sum_column(whole, "", [values["loss"]]).text(values["loss"]),
        )
    else:
        text = phrase("{tier} has {products} of the products, but only {units} of the units.")
        if code == "high_demand":
            text = phrase("{tier} has {products} of the products, and {units} of the units.")
        products, units = (percent(values[f"share_of_{of}"]) for of in ("products", "units"))
        message = say(text, tier=whole.labels[values["band"]], products=products, units=units)
    return Finding(code, message, values)


def _sum_column(own: Range, title: str, sums: Sequence[float | None]) -> Column:
    return money_column(
        title, decimals_of_sums([one or 0 for one in sums]), own.fit.reading, may_round=True
    )


def _units_column(title: str, units: Sequence[float | None]) -> Column:
    return Column(title, decimals=min(max(decimals_of(one or 0) for one in units), 2))


def price_column(own: Range, title: str = "") -> Column:
    """Make a column of prices, with cents unless all the usual ones are whole."""
    prices = own.rungs.prices
    decimals = 0 if (prices == prices.round()).all() else 2
    if len(prices) and (middle := float(np.median(prices))) < 0.1:
        decimals = min(2 - math.floor(math.log10(middle)), 12)
    # Only the prices on either side of an edge, and the lowest, can be rounded across one.
    above = prices.searchsorted(own.fit.edges).tolist()
    places = {0, *above, *(at - 1 for at in above)}
    nearest = [float(prices[at]) for at in places if 0 <= at < len(prices)]
    decimals = decimals_within_bands(nearest, own.fit.edges, decimals)
    return money_column(title, decimals, own.fit.reading)


def _commonest(own: Range, tier: Tier) -> float | None:
    """Give a tier's commonest price, if more than one product has it."""
    is_shared = own.rungs.products[own.rungs.prices == tier.commonest].sum() > 1
    return tier.commonest if is_shared else None


def _margin(of: Tier | Product) -> float | None:
    return None if of.profit is None else share(of.profit, of.amount or 0)


def summary_of(result: Products) -> Summary:
    """Sum up the products."""
    files, plan, whole = listed(result.files, MOST_FILES_NAMED), result.columns, result.whole
    subject, words = subject_of(result.fit.reading), result.words
    subtitle = say_counted(
        "{count} tier of {subject}", "{count} tiers of {subject}", result.fit.k, subject=subject
    )
    if result.groups:
        subtitle = say("Tiers of {subject} for each {by}", subject=subject, by=plan.name("by"))
    days = [one.stock.first_days for one in result.ranges]
    days += [one.stock.last_days for one in result.ranges]
    if len(dated := (every := np.concatenate(days))[every != NO_DATE]):
        first, last = (np.datetime64(int(day), "D") for day in (dated.min(), dated.max()))
        subtitle = say("{bands}, {first} to {last}", bands=subtitle, first=first, last=last)
    sentences = [understanding(plan), *why_no_revenue(plan)]
    if not plan.of("product"):
        sentences.append(say("No column names the products, so each row is one product."))
    if reasons := list(skipped_in_words(result.input).values()):
        sentences.append(say("The figures leave out {rows}.", rows=listed(reasons, len(reasons))))
    totals = [(say("Products"), amount(result.count))]
    if result.currencies_differ:
        sentences.append(
            say("The groups are in different currencies, so no amounts are added up over them.")
        )
    else:
        totals.append((say("Price points"), amount(len(whole.rungs.prices))))
        sales = _sales(whole, words, [whole.all])
        totals += [(one.column.title, one.column.text(one.of(whole.all))) for one in sales]
    return Summary(
        title=say("Products in {files}", files=files) if files else say("Products"),
        subtitle=subtitle,
        sentences=[sentence for sentence in sentences if sentence],
        findings=[finding.message for finding in result.findings],
        totals=tuple(totals),
    )


class _Figure(NamedTuple):
    """A column, and how a tier or a product gives its value."""

    column: Column
    of: Callable[[Any], Any]


def _sales(own: Range, words: Words, lines: Sequence[Tier | Product]) -> Iterator[_Figure]:
    if own.has_units:
        column = _units_column(words.units, [one.units for one in lines])
        yield _Figure(column, lambda one: one.units)
    if own.has_amounts:
        column = _sum_column(own, words.revenue, [one.amount for one in lines])
        yield _Figure(column, lambda one: one.amount)
    if own.has_amounts and own.has_profits:
        yield _Figure(PercentColumn(say("Margin")), _margin)


def _table(
    own: Range, title: str, subtitle: str, figures: Sequence[_Figure], lines: Sequence[Any]
) -> Table:
    rows = [
        Row([one.of(line) for one in figures], line.band)
        if line is not own.all
        else Row([say("All"), *(one.of(line) for one in figures[1:])], stands_out=True)
        for line in lines
    ]
    if own.group is not None:
        title = say("{title}, {group}", title=title, group=group_name(own.group))
    return Table(title, subtitle, [one.column for one in figures], rows, bands=own.fit.k)


def _with_share(figure: _Figure, own: Range) -> list[_Figure]:
    if figure.column.kind == "share":
        return [figure]
    column = Column(say("Share"), "share", follows=True)
    return [figure, _Figure(column, lambda tier: share(figure.of(tier), figure.of(own.all)))]


def tier_tables(result: Products, own: Range) -> list[Table]:
    """Tabulate what each tier sells, and then its prices and its demand."""
    lines, tier = [*own.bands, own.all], _Figure(Column(say("Tier"), "name"), lambda t: t.label)
    counted = _Figure(Column(say("Products")), lambda tier: tier.products)
    added = counted, *_sales(own, result.words, lines)
    sums = [tier, *(one for figure in added for one in _with_share(figure, own))]
    prices = [
        _Figure(price_column(own, say("Lowest")), lambda tier: tier.lowest),
        _Figure(price_column(own, say("Commonest")), lambda tier: _commonest(own, tier)),
        _Figure(price_column(own, say("Highest")), lambda tier: tier.highest),
    ]
    if _commonest(own, own.all) is None:
        del prices[1]
    what = say("each product is in the tier of its usual price")
    if not own.has_units:
        return [_table(own, say("The tiers"), what, [*sums, *prices], lines)]
    medians = _units_column(say("Median units"), [tier.median_units for tier in lines])
    prices.append(_Figure(medians, lambda tier: tier.median_units))
    prices.append(_Figure(Column(say("Demand"), decimals=2), lambda tier: tier.demand))
    how = say("demand is the tier's share of units ÷ its share of products")
    return [
        _table(own, say("The tiers"), what, sums, lines),
        _table(own, say("Usual prices and demand"), how, [tier, *prices], lines),
    ]


def _round_prices(low: float, high: float) -> list[float]:
    """Give round prices that cut a span into a readable number of steps."""
    if high < 10 * low:
        unit = 10.0 ** math.floor(math.log10((high - low) / MOST_RUNGS))
        step = next(unit * by for by in (1, 2, 5, 10) if (high - low) / (unit * by) <= MOST_RUNGS)
        cuts = [tidy(step * at) for at in range(int(low / step), int(high / step) + 1)]
        return [cut for cut in cuts if low < cut <= high]
    powers = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
    series = ([tidy(by * 10.0**power) for power in powers for by in one] for one in _ROUND_STEPS)
    choices = [[cut for cut in cuts if low < cut <= high] for cuts in series]
    return next((cuts for cuts in choices if len(cuts) < MOST_RUNGS), choices[-1])


def ladder_table(result: Products, own: Range) -> Table:
    """Tabulate each rung or, if they are many, steps of price, with the empty ones too."""
    prices, products, units, _ = own.rungs
    columns = [Column(say("Usual price"), "text"), Column(say("Products"), drawn="bars")]
    currency, lines = own.fit.reading.currency, list[tuple[float, list[Any], slice]]()
    if not len(prices):
        empty = _table(own, say("The ladder"), "", [], [])
        return replace(empty, lead=[say("No product has a price above zero.")])
    if len(prices) <= MOST_RUNGS:
        what = say("each price point")
        for at, price in enumerate(prices.tolist()):
            lines.append((price, [money(price, currency), int(products[at])], slice(at, at + 1)))
    else:
        what, (low, high) = say("the price points, in steps"), prices[[0, -1]].tolist()
        cuts = sorted({*_round_prices(low, high), *(e for e in own.fit.edges if low < e <= high)})
        steps = pairwise([0, *prices.searchsorted(cuts).tolist(), len(prices)])
        has_commonest = products.max() > 1
        for (start, stop), ends in zip(steps, pairwise([None, *cuts, None]), strict=True):
            counts, cells = products[start:stop], list[Any]([band_label(*ends, currency)])
            cells.append(int(counts.sum()))
            if has_commonest:
                most = counts.max(initial=0)
                cells.append(float(prices[start:stop][counts == most][-1]) if most > 1 else None)
            lines.append((ends[0] or low, cells, slice(start, stop)))
        if has_commonest:
            columns.append(price_column(own, say("Commonest")))
    if own.has_units:
        columns.append(_units_column(result.words.units, [own.all.units]))
        for _, cells, rungs in lines:
            cells.append(tidy(units[rungs].sum()))
    bands = band_of(np.array([price for price, *_ in lines]), own.fit.edges).tolist()
    rows = [Row(cells, band) for (_, cells, _), band in zip(lines, bands, strict=True)]
    return replace(_table(own, say("The ladder"), what, [], []), columns=columns, rows=rows)


def _product_figures(result: Products, own: Range, lines: Sequence[Product]) -> list[_Figure]:
    return [
        _Figure(Column(say("Product"), "name"), lambda one: one.name or say("(no name)")),
        _Figure(Column(say("Tier"), "text"), lambda one: one.label),
        _Figure(price_column(own, say("Usual price")), lambda one: one.price),
        *_sales(own, result.words, lines),
    ]


def seller_tables(result: Products, own: Range) -> Iterator[Table]:
    """Name the best sellers, the slow sellers and the loss makers of each tier."""
    if not result.columns.of("product"):
        return
    tiers = sum(len(one.bands) for one in shown_ranges(result))
    most = min(result.top, max(MOST_NAMED // (3 * tiers), 1))
    slow = say("the fewest units in each tier")
    if own.stock.is_new.any():
        slow = say("the fewest units in each tier, leaving out new products")
    kinds: list[tuple[str, str, Callable[[Tier], Ints]]] = [
        (say("Best sellers"), say("the most units in each tier"), own.best_sellers),
        (say("Slow sellers"), slow, own.slow_sellers),
        (say("Loss makers"), say("the greatest losses in each tier"), own.loss_makers),
    ]
    for title, what, ranked in kinds:
        if lines := own.listed(np.concatenate([ranked(tier)[:most] for tier in own.bands])):
            figures = _product_figures(result, own, lines)
            if ranked == own.loss_makers:
                profits = _sum_column(own, say("Profit"), [one.profit for one in lines])
                figures = [one for one in figures if one.of is not _margin]
                figures.append(_Figure(profits, lambda one: one.profit))
            yield _table(own, title, what, figures, lines)


def list_figures(result: Products, own: Range, lines: Sequence[Product]) -> list[_Figure]:
    """Give the columns of the list, without those that no product has a value for."""
    name, tier, price, *sales = _product_figures(result, own, lines)
    figures = [name, tier, price]
    figures.append(_Figure(price_column(own, say("Lowest")), lambda one: one.low))
    figures.append(_Figure(price_column(own, say("Highest")), lambda one: one.high))
    if any(one.latest for one in lines):
        figures.append(_Figure(price_column(own, say("Latest")), lambda one: one.latest))
    figures += sales
    if any(one.first_day for one in lines):
        figures.append(_Figure(Column(say("First sold"), "text"), lambda one: one.first_day))
        figures.append(_Figure(Column(say("Last sold"), "text"), lambda one: one.last_day))
    return figures


def list_table(result: Products, own: Range) -> Table:
    """List the products by price or, if they are many, those that bring the most."""
    most, stock = MOST_LISTED // len(shown_ranges(result)), own.stock
    what, places = say("every product, from the cheapest up"), np.arange(len(stock))
    if len(stock) > most:
        text = phrase("{shown} of {count} products, spread evenly over the prices")
        places = np.linspace(0, len(stock) - 1, most).astype(np.intp)
        if own.has_units:
            text = phrase("the {shown} of {count} products that sell the most units")
            places = np.sort(np.argsort(-stock.units, kind="stable")[:most])
        what = say(text, shown=amount(most), count=amount(len(stock)))
    lines = own.listed(places)
    table = _table(own, say("The list"), what, list_figures(result, own, lines), lines)
    whole = say("The workbook and the CSV list every product.")
    return replace(table, notes=[whole]) if len(stock) > most else table


def shown_ranges(result: Products) -> list[Range]:
    """Choose the groups with the most products."""
    return sorted(result.ranges, key=lambda own: -len(own.stock))[:MOST_GROUPS]


def notes_on_groups(result: Products) -> list[str]:
    """Say so if some groups are not shown."""
    if len(result.groups) <= MOST_GROUPS:
        return []
    text = phrase("These are the {shown} largest of {count} groups. The workbook has them all.")
    return [say(text, shown=MOST_GROUPS, count=amount(len(result.groups)))]


def about_table(result: Products) -> Table:
    """Say how the figures were made."""
    lead = [
        say(
            "A product's usual price is its commonest price for one unit, among those above zero. "
            "All its sales count in the tier of that price."
        )
    ]
    if product := result.columns.name("product"):
        lead.append(say("Products are told apart by {column}.", column=quoted(product)))
    if result.whole.has_units and product:
        lead.append(say("A slow seller sells at most half the units of its tier's median product."))
    if any(own.stock.is_new.any() for own in result.ranges):
        lead.append(say("A product is new if it first sold in the last quarter of the time shown."))
    if where := result.fit.reading.where:
        lead.append(say("The rows are those where {tests}.", tests=listed(where, len(where))))
    said = "guessed_column", "no_revenue"
    lead += [notice.message for notice in result.notices if notice.code not in said]
    return Table(say("About these figures"), lead=[*lead, *notes_on_groups(result)])


def brief_tables(result: Products) -> list[Table]:
    """List the tables for a terminal, where groups have only their ladders and tiers."""
    tables = []
    for own in shown_ranges(result):
        tables += [ladder_table(result, own), *tier_tables(result, own)]
        tables += [] if result.groups else seller_tables(result, own)
    tables[-1] = replace(tables[-1], notes=notes_on_groups(result))
    return tables


def detail_tables(result: Products, own: Range) -> list[Table]:
    """List the tables that follow a range's ladder."""
    return [*tier_tables(result, own), *seller_tables(result, own)]


def tables_of(result: Products) -> list[Table]:
    """List all the tables, in reading order."""
    tables = [summary_of(result).table()]
    for own in shown_ranges(result):
        tables += [ladder_table(result, own), *detail_tables(result, own), list_table(result, own)]
    return [*tables, about_table(result)]
