"""The gathered sums are put together as a `Report`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pricebands.core.model import Prices, RowCounts
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.roles import COUNTED
from pricebands.core.wording import counted, listed, quoted
from pricebands.engine.chance import OrderSizes
from pricebands.engine.edges import bounds_of
from pricebands.jobs.report.findings import findings_of
from pricebands.jobs.report.gather import Gathered, Gathering
from pricebands.jobs.report.options import DEFAULT_TOP, ReportOptions
from pricebands.jobs.report.orders import order_sizes
from pricebands.jobs.report.periods import Calendar
from pricebands.jobs.report.sums import CellSums
from pricebands.methods.auto import EXTREMES
from pricebands.reading import KeptRows
from pricebands.results.bands import Bands
from pricebands.results.report.figures import BandFigures, Line, PricePoint
from pricebands.results.report.report import Report

TOP_PRICES = 3
STRAY_DATES = NoticeKind("unread_cells", when_quiet=True)
IDLE_OPTION = NoticeKind("column_left_out", when_quiet=True)


class Input(NamedTuple):
    """What the reader says of a report's rows, which are all of the input or one group."""

    prices: Prices
    input: RowCounts
    unread: Mapping[str, int]
    notices: Sequence[Notice]
    group: int | None = None

    @classmethod
    def of(cls, kept: KeptRows) -> "Input":
        """Describe the whole input, once its rows are added up."""
        dataset = kept.dataset
        return cls(dataset.prices, dataset.input, kept.unread, kept.notices())


def assemble(kept: KeptRows, fit: Bands, options: ReportOptions, files: Sequence[str]) -> Report:
    """The rows are added up by the fit's bands, and what stands out in the sums is noted."""
    gathered = Gathering(kept, fit)
    report = figures_of(gathered, kept, fit, Input.of(kept), options, files)
    order = report.columns.name("order")
    has_long_orders = order is not None and report.counts[order] < report.all.rows
    orders = order_sizes(kept) if has_long_orders else OrderSizes()
    return replace(report, findings=findings_of(report, orders, gathered.product_of_largest_row))


def figures_of(
    gathered: Gathered,
    kept: KeptRows,
    fit: Bands,
    taken: Input,
    options: ReportOptions,
    files: Sequence[str],
) -> Report:
    """The sums become a report that has no findings yet."""
    plan = kept.plan
    across = {one: _lines(gathered.names[one], gathered.split[one]) for one in plan.of("across")}
    # A guessed column with one value would only repeat the band table.
    plan = plan.without([one for one, lines in across.items() if one.is_guess and len(lines) < 2])
    counts = {one.name: gathered.counts(one) for one in plan.of(*COUNTED)}
    date, unread, notices, over_time = plan.one("date"), dict(taken.unread), [*taken.notices], None
    if date:
        calendar = Calendar(gathered.split[date], gathered.dated)
        over_time = calendar.over_time(date.name, options.every)
        if undated := calendar.undated_rows + calendar.stray_rows:
            unread[date.name] = undated
        if calendar.stray_rows:
            notices.append(_stray_dates(date.name, calendar))
    extremes = (notice for notice in fit.notices if notice.kind == EXTREMES)
    total = gathered.totals.totals()[0]
    has_values = bool(across or plan.of("by"))
    return Report(
        files=files,
        columns=plan,
        fit=fit,
        input=taken.input,
        bands=list(_bands(gathered, taken.prices, fit, counts)),
        all=total,
        counts={name: total for name, (_, total) in counts.items()},
        across={one.name: across[one] for one in plan.of("across")},
        over_time=over_time,
        unread=unread,
        statement=kept.books.statement(total.amount, taken.group),
        percentages=frozenset(kept.percentages),
        top=options.top or DEFAULT_TOP,
        every_was_asked=options.every is not None,
        notices=(*notices, *extremes, *_idle_options(options, bool(date), has_values)),
    )


def _stray_dates(column: str, calendar: Calendar) -> Notice:
    return STRAY_DATES.says(
        f"{quoted(column)} has a placeholder, or a date far from all the rest, in "
        f"{counted(calendar.stray_rows, 'row')} ({listed(calendar.stray_dates, 3)}). Such rows "
        "are taken to have no date, and count in all else."
    )


def _idle_options(options: ReportOptions, has_date: bool, has_across: bool) -> Iterator[Notice]:
    for name, value, applies in (
        ("--every", options.every, has_date),
        ("--top", options.top, has_across),
    ):
        if value and not applies:
            yield IDLE_OPTION.says(f"No column was found for {name} to apply to.")


def _bands(
    gathered: Gathered,
    prices: Prices,
    fit: Bands,
    counts: Mapping[str, tuple[dict[int, int], int]],
) -> Iterator[BandFigures]:
    cells, nothing = gathered.totals.cells(), gathered.totals.totals()[0].added(())
    aside = len(prices) - len(prices.positive()) if fit.positive_only else 0
    bounds = [0, *np.maximum(bounds_of(prices.values, fit.edges), aside).tolist()]
    for band in (fit.band_0, *fit.bands):
        if band is not None:
            yield BandFigures(
                band=band.band,
                label=band.label,
                range=band.range,
                cell=cells.get((0, band.band), nothing),
                median=band.median,
                counts={name: each.get(band.band, 0) for name, (each, _) in counts.items()},
                top_prices=_top_prices(prices[bounds[band.band] : bounds[band.band + 1]]),
                largest_row=gathered.largest_row(band.band),
            )


def _top_prices(prices: Prices) -> list[PricePoint]:
    return [
        PricePoint(float(prices.values[at]), int(prices.counts[at]), float(prices.weights[at]))
        for at in np.argsort(-prices.weights, kind="stable")[:TOP_PRICES]
    ]


def _lines(names: list[str], sums: CellSums) -> list[Line]:
    lines = {key: Line(names[key], {}, total) for key, total in sums.totals().items()}
    for (key, band), cell in sums.cells().items():
        lines[key].by_band[band] = cell
    return sorted(lines.values(), key=lambda line: (-line.total.volume, line.name))
