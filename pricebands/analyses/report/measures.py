"""A report shows these figures for each band, and for each value of a column or period."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pricebands.analyses.fit.tables import price_decimals
from pricebands.analyses.report.result import Cell, Report, at_least, share
from pricebands.analyses.report.words import WHOLE_FROM
from pricebands.analyses.result import (
    Column,
    PercentColumn,
    decimals_within_bands,
    money_column,
    rounds_within_bands,
)
from pricebands.core.plan import Planned
from pricebands.core.wording import decimals_of, say


class Measure(NamedTuple):
    """A measure is one figure, such as revenue, for each band and for all of them."""

    # As in the CSV (rows, units, amount, sum:NAME, mean:NAME, count:NAME), average or margin:NAME.
    key: str
    column: Column
    by_band: Sequence[float | None]
    total: float | None
    # The bands' shares are of this. It is None where no shares are shown.
    whole: float | None = None
    # This gives the figure of any cell. Different values are counted for bands alone.
    of: Callable[[Cell], float | None] | None = None
    # Discounts move lines into cheaper bands, so a band's own margin would mislead.
    is_shown_by_band: bool = True

    @property
    def adds_up(self) -> bool:
        """Whether the bands' shares come to 100%, which those of counted values may not."""
        if self.whole is None:
            return False
        return self.of is not None or self.whole == sum(filter(None, self.by_band))

    @property
    def shares(self) -> list[float | None]:
        """Each band has its share of the whole."""
        return [share(part or 0, self.whole or 0) for part in self.by_band]


def decimals_of_sums(sums: Sequence[float]) -> int:
    """Choose the decimals of a column of sums: cents only if they have any and are small."""
    largest = max(map(abs, sums))
    decimals = min(max(map(decimals_of, sums)), 2 if largest >= 1 else 8)
    return 0 if largest >= WHOLE_FROM or not decimals else max(decimals, 2)


def volume_key(report: Report) -> str:
    """Give the key of the measure that lines are split by."""
    return "rows" if report.all.units is None else "units"


def band_measures(report: Report) -> list[Measure]:
    """List the measures in the order of their interest. A sum of prices is never one."""
    plan, words = report.columns, report.words
    rows = _added(report, "rows", words.rows)
    has_units = report.all.units is not None
    measures = [_added(report, "units", words.units) if has_units else rows]
    if plan.has_revenue:
        measures.append(_added(report, "amount", words.revenue, is_money=True))
    measures += _average(report)
    for name in report.all.sums:
        measures += _summed(report, [one for one in plan.of("sum") if one.name == name])
    measures += (_mean(report, name) for name in report.all.means)
    measures += [rows._replace(whole=None)] if has_units else []
    # A count that nobody asked for is not shown if it is nothing, or only repeats the rows.
    guessed = {one.name for one in plan.of("product", "order") if one.is_guess}
    idle = {name for name in guessed if report.counts.get(name) in (0, report.all.rows)}
    return measures + [_counted(report, name) for name in report.counts if name not in idle]


def _of_cells(
    report: Report, key: str, column: Column, of: Callable[[Cell], float | None]
) -> Measure:
    return Measure(key, column, [of(band.cell) for band in report.bands], of(report.all), of=of)


def _added(report: Report, key: str, title: str, is_money: bool = False) -> Measure:
    cells = [report.all, *(band.cell for band in report.bands)]
    decimals = decimals_of_sums([cell.measures[key] for cell in cells])
    column = Column(title, decimals=decimals)
    if is_money:
        column = money_column(title, decimals, report.fit.reading, may_round=True)
    measure = _of_cells(report, key, column, lambda cell: cell.measures[key])
    return measure._replace(whole=measure.total)


def _average(report: Report) -> list[Measure]:
    """There is no average where it is unknown what the price is for."""
    plan, reading = report.columns, report.fit.reading
    if not plan.has_revenue and (report.kind != "catalogue" or report.all.units is not None):
        return []

    def measure(title: str, by_band: Sequence[float | None], total: float | None) -> Measure:
        fewest = price_decimals(report.fit.bands)
        decimals = decimals_within_bands([*by_band, total], report.edges, fewest)
        may_round = rounds_within_bands([*by_band, total], report.edges)
        column = money_column(title, decimals, reading, may_round=may_round)
        return Measure("average", column, by_band, total)

    def average(cell: Cell) -> float | None:
        return share(cell.amount, cell.volume)

    if (order := plan.name("sum_per")) is not None and order in report.counts:
        by_band = [share(band.cell.amount, band.counts[order]) for band in report.bands]
        total = share(report.all.amount, report.counts[order])
        return [measure(say("Average order"), by_band, total)]
    is_of_lines = report.all.units is None and plan.of("revenue")
    title = say("Average per row") if is_of_lines else say("Average price")
    if report.row_is == "order" and report.all.units is None:
        title = say("Average order")
    # Where credits outweigh a band's sales, what is left is no price.
    by_band = [
        None if band.cell.amount < 0 < (band.median or 0) else average(band.cell)
        for band in report.bands
    ]
    return [measure(title, by_band, average(report.all))._replace(of=average)]


def _summed(report: Report, planned: Sequence[Planned]) -> list[Measure]:
    """A summed column is also a share of revenue, which for a profit is the margin."""
    name, is_profit = planned[0].name, any(one.named_like == "profit" for one in planned)
    title = at_least(name) if name in report.lower_bounds else name
    measures = [_added(report, f"sum:{name}", title, is_money=is_profit)]
    if report.columns.has_revenue:
        title = say("{column} as % of {revenue}", column=name, revenue=report.words.revenue_in_text)
        column = PercentColumn(say("Margin") if is_profit else title)
        margin = _of_cells(
            report, f"margin:{name}", column, lambda c: share(c.sums[name], c.amount)
        )
        measures.append(margin._replace(is_shown_by_band=not is_profit))
    return measures


def _mean(report: Report, name: str) -> Measure:
    """An average is a percentage where its column was, and otherwise has three digits or more."""
    size = abs(report.all.means[name] or 1)
    title = say("Average {column}", column=name)
    column = Column(title, decimals=max(2, 2 - math.floor(math.log10(size))))
    if name in report.percentages:
        column = PercentColumn(title)
    return _of_cells(report, f"mean:{name}", column, lambda cell: cell.means[name])


def _counted(report: Report, name: str) -> Measure:
    """Count a column's values. One in two bands counts in each, and its shares are of All."""
    by_band, total = [band.counts[name] for band in report.bands], report.counts[name]
    return Measure(f"count:{name}", Column(report.count_name(name)), by_band, total, total)
