"""The sentences and the tables of `versus`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pricebands.analyses.report.measures import decimals_of_sums
from pricebands.analyses.report.result import Finding, words_for
from pricebands.analyses.report.summary import Summary, skipped_in_words
from pricebands.analyses.report.words import understanding
from pricebands.analyses.result import Column, MoneyColumn, Row, Table
from pricebands.analyses.versus.result import CommonBand, Counted, Side, Split, Versus
from pricebands.core.errors import TRUSTED_ROWS
from pricebands.core.model import Currency, Json
from pricebands.core.notices import Notice
from pricebands.core.revenue import why_no_revenue
from pricebands.core.wording import (
    amount,
    decimals_of,
    joined,
    listed,
    money,
    percent,
    phrase,
    quoted,
    say,
    say_counted,
    subject_of,
    with_commas,
)
from pricebands.engine.edges import band_of
from pricebands.engine.scores import quantiles

# A smaller gap is written as 0.0 points.
SMALLEST_GAP = 0.0005


class _Words(NamedTuple):
    """The texts that depend on what the sides are compared by."""

    subtitle: str
    compared: str
    counts: str
    shares: str
    quartiles: str


MEASURE_NAMES: dict[Counted, str] = {
    "units": phrase("units"),
    "products": phrase("products"),
    "rows": phrase("rows"),
    "orders": phrase("orders"),
}
_WORDS: dict[Counted, _Words] = {
    "units": _Words(
        phrase("{bands}, by units"),
        phrase("The sides are compared by their units sold."),
        phrase("Units by band"),
        phrase("the share of each side's units in each band"),
        phrase("half of each side's units lie between its quartiles"),
    ),
    "products": _Words(
        phrase("{bands}, by products"),
        phrase("The sides are compared by their products, since not all of them have units sold."),
        phrase("Products by band"),
        phrase("the share of each side's products in each band"),
        phrase("half of each side's products lie between its quartiles"),
    ),
    "rows": _Words(
        phrase("{bands}, by rows"),
        phrase(
            "The sides are compared by their rows, since neither units nor products are "
            "known for all."
        ),
        phrase("Rows by band"),
        phrase("the share of each side's rows in each band"),
        phrase("half of each side's rows lie between its quartiles"),
    ),
    "orders": _Words(
        phrase("{bands}, by orders"),
        phrase("The sides are compared by their orders, each in the band of its value."),
        phrase("Orders by band"),
        phrase("the share of each side's orders in each band"),
        phrase("half of each side's orders lie between its quartiles"),
    ),
}
_DIFFERS = {
    ("thinnest", "units"): phrase(
        "Beside {others}, {side} is thinnest in the band {band}: {share} of its units are "
        "there, against {theirs}."
    ),
    ("thickest", "units"): phrase(
        "Beside {others}, {side} is thickest in the band {band}: {share} of its units are "
        "there, against {theirs}."
    ),
    ("thinnest", "products"): phrase(
        "Beside {others}, {side} is thinnest in the band {band}: {share} of its products are "
        "there, against {theirs}."
    ),
    ("thickest", "products"): phrase(
        "Beside {others}, {side} is thickest in the band {band}: {share} of its products are "
        "there, against {theirs}."
    ),
    ("thinnest", "rows"): phrase(
        "Beside {others}, {side} is thinnest in the band {band}: {share} of its rows are "
        "there, against {theirs}."
    ),
    ("thickest", "rows"): phrase(
        "Beside {others}, {side} is thickest in the band {band}: {share} of its rows are "
        "there, against {theirs}."
    ),
    ("thinnest", "orders"): phrase(
        "Beside {others}, {side} is thinnest in the band {band}: {share} of its orders are "
        "there, against {theirs}."
    ),
    ("thickest", "orders"): phrase(
        "Beside {others}, {side} is thickest in the band {band}: {share} of its orders are "
        "there, against {theirs}."
    ),
}


def summary_of(versus: Versus) -> Summary:
    """Sum up the comparison."""
    first, *others = versus.sides
    words = _WORDS[versus.measure]
    bands = say_counted("{count} common price band", "{count} common price bands", versus.k)
    if len(others) == 1:
        title = say("{side} versus {other}", side=first.name, other=others[0].name)
    else:
        title = say("{side} versus {count} others", side=first.name, count=len(others))
    return Summary(
        title=title,
        subtitle=say(words.subtitle, bands=bands),
        sentences=[
            *(_how_split(versus, versus.split) if versus.split else _understood(versus)),
            *(_left_out(side) for side in versus.sides if side.input.used < side.input.rows),
            say(words.compared),
        ],
        findings=[
            *_largest_gaps(versus),
            *(one.message for one in versus.findings if one.code != "sides_differ"),
        ],
        totals=tuple(
            (say("Median of {side}", side=side.name), _price(versus, side.median))
            for side in versus.sides
        ),
    )


def _shown(share: float) -> float | None:
    """Withhold a share that returns have taken below nothing, or past the whole."""
    return share if 0 <= share <= 1 else None


def _gap(first: float, other: float) -> float | None:
    """Give the first side's share less another, if both are shown."""
    return None if _shown(first) is None or _shown(other) is None else first - other


def _largest_gaps(versus: Versus) -> Iterator[str]:
    """Name the largest gap each way, and then the bands whose gaps are findings."""
    shares = list(zip(versus.sides[0].shares, versus.shares_of_others, strict=True))
    gaps = [_gap(*pair) or 0 for pair in shares]
    for direction, gap in ("thinnest", min(0, *gaps)), ("thickest", max(0, *gaps)):
        if abs(gap) >= SMALLEST_GAP:
            at = gaps.index(gap)
            yield _gap_sentence(versus, direction, versus.bands[at], *shares[at])
    real = {one.values["band"] for one in versus.findings if one.code == "sides_differ"}
    if real:
        yield say_counted(
            "Chance alone is unlikely to explain the gap in {bands}.",
            "Chance alone is unlikely to explain the gaps in {bands}.",
            len(real),
            bands=listed(quoted(band.label, 200) for band in versus.bands if band.band in real),
        )
    elif max(map(abs, gaps)) >= SMALLEST_GAP:
        yield say("These shares are exact, but no large gap is shown to be more than chance.")
    if thin := [side.name for side in versus.sides if side.all.rows < TRUSTED_ROWS]:
        yield say(
            "The shares of {sides} rest on under {least} rows, and weigh as much as any others.",
            sides=_and(thin[:-1], thin[-1]),
            least=TRUSTED_ROWS,
        )


def _understood(versus: Versus) -> Iterator[str]:
    """Say how the rows were read, in one sentence for the sides that were read alike."""
    alike: dict[str, list[Side]] = {}
    for side in versus.sides:
        alike.setdefault(understanding(side.columns), []).append(side)
    for sides in alike.values():
        last, names = sides[-1], _and([side.name for side in sides[:-1]], sides[-1].name)
        yield understanding(last.columns, say("The rows of {sides}", sides=names))
        yield from why_no_revenue(last.columns)[:1]


def _how_split(versus: Versus, split: Split) -> Iterator[str]:
    """Say how the one input was read, which values are the sides, and what is in none."""
    plan, column = versus.sides[0].columns, quoted(split.column)
    yield understanding(plan)
    yield from why_no_revenue(plan)[:1]
    if reasons := list(skipped_in_words(split.input).values()):
        yield say("The figures leave out {reasons}.", reasons=_and(reasons[:-1], reasons[-1]))
    if split.values > len(versus.sides):
        yield say(
            "The sides are the {count} largest of the {values} values of {column}.",
            count=len(versus.sides),
            values=amount(split.values),
            column=column,
        )
    else:
        yield say("The sides are the values of {column}, the largest first.", column=column)
    if split.rows_in_no_side:
        yield say_counted(
            "{count} row of {rows} is in no side.",
            "{count} rows of {rows} are in no side.",
            split.rows_in_no_side,
            rows=amount(split.input.used),
        )


def _and(others: Sequence[str], last: str) -> str:
    return say("{items} and {last}", items=with_commas(others), last=last) if others else last


def _left_out(side: Side) -> str:
    reasons = say(" and ").join(skipped_in_words(side.input).values())
    return say("The figures of {side} leave out {reasons}.", side=side.name, reasons=reasons)


def _rounded(versus: Versus, price: float) -> float:
    """Round a price to the cent, or to three digits if it is under 1, but never across an edge."""
    rounded = round(price, 2) if abs(price) >= 1 else float(f"{price:.3g}")
    before, after = band_of(np.array([price, rounded]), versus.edges)
    return rounded if before == after else price


def _price(versus: Versus, price: float) -> str:
    return money(_rounded(versus, price), versus.currency)


def _gap_sentence(
    versus: Versus, direction: str, band: CommonBand, share: float, share_of_others: float
) -> str:
    where = band.label if band.label == band.range else f"{band.label} ({band.range})"
    return say(
        _DIFFERS[direction, versus.measure],
        others=versus.sides[1].name if len(versus.sides) == 2 else say("the others' average"),
        side=versus.sides[0].name,
        band=quoted(where, 200),
        share=percent(share),
        theirs=percent(share_of_others),
    )


def sides_differ(versus: Versus, values: Json) -> Finding:
    """Word the band in which the first side is thinnest, or thickest, beyond chance."""
    band = next(band for band in versus.bands if band.band == values["band"])
    shares = values["share"], values["share_of_others"]
    message = _gap_sentence(versus, values["direction"], band, *shares)
    return Finding("sides_differ", message, values)


def price_level(versus: Versus, values: Json) -> Finding:
    """Word a difference of medians."""
    own, other = values["median"], values["median_of_other"]
    said = {"side": values["side"], "other": values["other"]}
    said |= {"own": _price(versus, own), "theirs": _price(versus, other)}
    if own >= 2 * other > 0:
        said["times"] = amount(own / other, 1)
        text = phrase(
            "The median of {side} is {times} times that of {other}: {own} against {theirs}."
        )
    elif min(own, other) > 0:
        said["by"] = f"{amount(100 * abs(own / other - 1), 0)}%"
        text = (
            phrase(
                "The median of {side} is {by} higher than that of {other}: {own} against {theirs}."
            )
            if own > other
            else phrase(
                "The median of {side} is {by} lower than that of {other}: {own} against {theirs}."
            )
        )
    elif own > other:
        text = phrase(
            "The median of {side} is higher than that of {other}: {own} against {theirs}."
        )
    else:
        text = phrase("The median of {side} is lower than that of {other}: {own} against {theirs}.")
    caveat = say("The goods may differ, so this does not show who charges more for the same thing.")
    return Finding("price_level", f"{say(text, **said)} {caveat}", values)


def unnamed_side(number: int) -> str:
    """Name a side that has no file."""
    return say("Side {number}", number=number)


def piped_side() -> str:
    """Name the side that is piped in."""
    return say("standard input")


def of_side(name: str, notice: Notice) -> Notice:
    """Say which side a notice is about."""
    return replace(notice, message=say("{side}: {notice}", side=name, notice=notice.message))


def extremes_ignored(notice: Notice, currency: Currency) -> Notice:
    """Reword a fit's notice of unusual prices, since pooled prices have no rows to count."""
    message = say(
        "Unusual prices, such as {examples}, were ignored in placing the edges. They count in "
        "the bands.",
        examples=listed(money(price, currency) for price in notice.prices),
    )
    return notice.kind.says(message)


def saved_bands_note(method: str) -> str:
    """Say that the bands came from a band file."""
    return say("The bands are saved ones, made by {method}.", method=method)


def pooled_bands_note() -> str:
    """Say that the bands were fitted to the pooled prices."""
    return say("The bands were fitted to all sides together, with each weighing the same.")


def tables_of(versus: Versus) -> list[Table]:
    """List all the tables, in reading order."""
    opening = summary_of(versus).table(), share_table(versus)
    return [*opening, *detail_tables(versus), about_table(versus)]


def brief_tables(versus: Versus) -> list[Table]:
    """List the tables that a terminal shows under the summary."""
    return [
        share_table(versus),
        *_average_tables(versus),
        _count_table(versus),
        *_price_tables(versus),
    ]


def detail_tables(versus: Versus) -> list[Table]:
    """List the tables that follow the shares."""
    counts, prices = _count_table(versus), _price_tables(versus)
    return [*_average_tables(versus), counts, *prices, *_other_figures(versus)]


def _by_band(
    versus: Versus,
    title: str,
    what: str,
    columns: Sequence[tuple[Column, Sequence[object]]],
    notes: Sequence[str] = (),
) -> Table:
    """Build a table from columns that have a cell for every band, and then one for All."""
    names = [*((band.label, band.band) for band in versus.bands), (say("All"), None)]
    rows = [
        Row([label, *(cells[at] for _, cells in columns)], band=band, stands_out=band is None)
        for at, (label, band) in enumerate(names)
    ]
    titles = [Column(say("Band"), "name"), *(column for column, _ in columns)]
    return Table(title, what, titles, rows, notes=notes, bands=versus.k)


def _share_column(title: str, shares: Sequence[float]) -> tuple[Column, Sequence[object]]:
    return Column(title, "share"), [*map(_shown, shares), 1.0]


def _gap_column(first: Side, shares: Sequence[float]) -> tuple[Column, Sequence[object]]:
    points = [gap and 100 * gap for gap in map(_gap, first.shares, shares)]
    return Column(say("Gap"), "points", follows=True), [*points, ""]


def _average_tables(versus: Versus) -> list[Table]:
    """Tabulate the others' average, on which the sentences rest if there are several others."""
    if len(versus.sides) == 2:
        return []
    first, average = versus.sides[0], versus.shares_of_others
    columns = [
        _share_column(first.name, first.shares),
        _share_column(say("Others' average"), average),
        _gap_column(first, average),
    ]
    return [_by_band(versus, say("Beside the others' average"), "", columns)]


def share_table(versus: Versus) -> Table:
    """Tabulate each side's shares, and their gaps to the first side's."""
    first = versus.sides[0]
    columns: list[tuple[Column, Sequence[object]]] = []
    for side in versus.sides:
        columns.append(_share_column(side.name, side.shares))
        if side is not first:
            columns.append(_gap_column(first, side.shares))
    ranges = joined(
        say("{band}: {range}.", band=one.label, range=one.range)
        for one in versus.bands
        if one.label != one.range
    )
    gap = say(
        "A gap is in percentage points, and is positive where {side} has more.", side=first.name
    )
    what = say(_WORDS[versus.measure].shares)
    return _by_band(versus, say("Shares by band"), what, columns, [*filter(None, [ranges]), gap])


def _count_table(versus: Versus) -> Table:
    """Tabulate the counts behind the shares."""
    counts = [[*(band.count for band in side.bands), side.count] for side in versus.sides]
    decimals = decimals_of_sums([count for each in counts for count in each])
    columns = [
        (Column(side.name, decimals=decimals), each)
        for side, each in zip(versus.sides, counts, strict=True)
    ]
    notes = []
    if versus.measure == "products" and any(sum(each[:-1]) > each[-1] for each in counts):
        notes.append(say("A product with prices in several bands counts in each, and once in All."))
    return _by_band(versus, say(_WORDS[versus.measure].counts), "", columns, notes)


def _price_tables(versus: Versus) -> list[Table]:
    """Tabulate each side's median between its quartiles, and then its range of prices."""
    quartiles = []
    for side in versus.sides:
        low, high = quantiles(side.prices.values, side.prices.weights, 0.25, 0.75)
        quartiles.append((low, side.median, high))
    medians = _by_side(
        versus,
        Table(say("Medians"), say(_WORDS[versus.measure].quartiles)),
        (say("Lower quartile"), say("Median"), say("Upper quartile")),
        quartiles,
    )
    ranges = _by_side(
        versus,
        Table(say("Price ranges"), say("each side's prices above zero")),
        (say("Lowest"), say("Commonest"), say("Highest")),
        [side.price_range for side in versus.sides],
    )
    return [medians, ranges]


def _by_side(
    versus: Versus, table: Table, titles: Sequence[str], prices: Sequence[Sequence[float | None]]
) -> Table:
    """Fill a table with a row of prices for each side."""
    figures = [[price and _rounded(versus, price) for price in each] for each in prices]
    decimals = max(decimals_of(price or 0) for each in figures for price in each)
    columns = [Column(say("Side"), "name")] + [
        MoneyColumn(title, decimals=decimals and max(decimals, 2), currency=versus.currency)
        for title in titles
    ]
    rows = [Row([side.name, *each]) for side, each in zip(versus.sides, figures, strict=True)]
    return replace(table, columns=columns, rows=rows)


def _other_figures(versus: Versus) -> Iterator[Table]:
    """Tabulate each other figure that every side has."""
    each = [_figures_of(side) for side in versus.sides]
    for title in (title for title in each[0] if all(title in figures for figures in each)):
        decimals = decimals_of_sums([one or 0 for figures in each for one in figures[title]])
        columns = [
            (
                MoneyColumn(side.name, decimals=decimals, currency=versus.currency, may_round=True)
                if figures[title] is figures.get(_revenue_title(side))
                else Column(side.name, decimals=decimals),
                figures[title],
            )
            for side, figures in zip(versus.sides, each, strict=True)
        ]
        yield _by_band(versus, say("{figure} by band", figure=title), "", columns)


def _revenue_title(side: Side) -> str:
    return words_for(side.columns).revenue


def _figures_of(side: Side) -> dict[str, list[float | None]]:
    plan, cells = side.columns, [*(band.cell for band in side.bands), side.all]
    figures: dict[str, list[float | None]] = {}
    if plan.has_revenue:
        figures[_revenue_title(side)] = [cell.amount for cell in cells]
    for name in plan.names("sum"):
        figures[say("Sum of {column}", column=name)] = [cell.sums[name] for cell in cells]
    for name in plan.names("mean"):
        figures[say("Average {column}", column=name)] = [cell.means[name] for cell in cells]
    for name in plan.names("count"):
        counts = [*(band.counts for band in side.bands), side.counts]
        figures[say("Different values of {column}", column=name)] = [one[name] for one in counts]
    return figures


def about_table(versus: Versus) -> Table:
    """Say which columns were used, and how the bands were made."""
    lead = []
    for side in versus.sides[:1] if versus.split else versus.sides:
        column = side.columns.name("qty" if versus.measure == "units" else "product")
        if column and versus.measure == "units":
            text = phrase("The prices of {side} come from {price}, and its units from {column}.")
        elif column and versus.measure == "products":
            text = phrase("The prices of {side} come from {price}, and its products from {column}.")
        else:
            text = phrase("The prices of {side} come from {price}.")
        price = quoted(subject_of(side.reading))
        name = say("each side") if versus.split else side.name
        lead.append(say(text, side=name, price=price, column=quoted(column or "")))
    if where := versus.sides[0].reading.where:
        lead.append(
            say("Only the rows where {conditions} are kept.", conditions=say(" and ").join(where))
        )
    lead += [notice.message for notice in versus.notices if notice.code != "guessed_column"]
    return Table(say("About these figures"), lead=lead, notes=versus.notes)
