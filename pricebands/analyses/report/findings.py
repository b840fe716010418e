"""Find what stands out in a report beyond chance."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, compress
from typing import NamedTuple

import numpy as np

from pricebands.analyses.report.result import (
    BandFigures,
    Cell,
    Finding,
    Line,
    OverTime,
    Report,
    share,
)
from pricebands.analyses.report.words import worded
from pricebands.analyses.result import is_share
from pricebands.core.errors import TRUSTED_ROWS
from pricebands.core.model import Json, Mask
from pricebands.engine.chance import OrderSizes, Share, each_differs, share_differs, standard_errors

# Two shares must differ by this much.
WORTH_SAYING = 0.05
# Without an earlier year, every pair among so many of the latest periods is tried.
MOST_COMPARED = 60
WEEK = 7
# The shares of demand and of range must also differ by this ratio.
OUTRUNS = 1.25
# One row stands out with this share of a band that has at least so many.
ONE_ROW_SHARE, ONE_ROW_AMONG = 0.25, 20
# It must also make this share of all revenue.
ONE_ROW_OF_ALL = 0.01


class Gap(NamedTuple):
    """One band has a different share of two sets of rows."""

    band: int
    one: float
    other: float

    @property
    def size(self) -> float:
        """The size is the same whichever share is the larger."""
        return abs(self.one - self.other)


def observations(cell: Cell, orders: OrderSizes) -> float:
    """Count the independent observations that these rows are worth."""
    return cell.observations / orders.lines_per_order(cell.rows)


def real_gaps(one: Line, other: Line, orders: OrderSizes, tests: int) -> Iterator[Gap]:
    """Yield each band's gap that is worth saying, and beyond chance among `tests`."""
    if min(one.total.rows, other.total.rows) < TRUSTED_ROWS:
        return
    for band in sorted({*one.by_band, *other.by_band}):
        gap = Gap(band, one.share_in(band) or 0, other.share_in(band) or 0)
        if gap.size > WORTH_SAYING and is_share(gap.one) and is_share(gap.other):
            first = Share(gap.one, observations(one.total, orders))
            if share_differs(first, Share(gap.other, observations(other.total, orders)), tests):
                yield gap


def stands_out(report: Report, orders: OrderSizes, among: int = 1) -> Json | None:
    """Find the value of a column whose mix is furthest from that of all the rows."""
    tried = [
        (column, line)
        for column, lines in report.across.items()
        for line in lines
        if line.name and line.total.rows >= TRUSTED_ROWS and line.total.volume > 0
    ]
    if not tried:
        return None
    hopeful = compress(tried, _may_differ([line for _, line in tried], report, among * len(tried)))
    for column, line in sorted(hopeful, key=lambda pair: -_distance(pair[1], report)):
        gaps = real_gaps(line, _rest(line, report), orders, among * len(tried) * len(report.bands))
        # The band that a value favours says more than one that it avoids.
        if gap := max(gaps, key=lambda gap: (gap.one > gap.other, gap.size), default=None):
            shares = {"share": gap.one, "share_of_others": gap.other}
            return {"column": column, "name": line.name, "band": gap.band} | shares
    return None


def _may_differ(lines: Sequence[Line], report: Report, tests: int) -> Mask:
    """One quick test clears most of thousands of values: it takes every row to be independent."""
    whole = np.array([[band.cell.volume] for band in report.bands])
    own = np.array([[_volume(line, band.band) for line in lines] for band in report.bands])
    volumes = np.array([line.total.volume for line in lines])
    rows = np.array([line.total.rows for line in lines], dtype=float)
    others = report.all.volume - volumes
    is_alone = others <= 0
    shares = own / volumes, (whole - own) / np.where(is_alone, 1, others)
    return np.asarray(is_alone | each_differs(*shares, rows, report.all.rows, tests))


def _volume(line: Line, band: int) -> float:
    return line.by_band[band].volume if band in line.by_band else 0


def _distance(line: Line, report: Report) -> float:
    if report.all.volume <= 0:
        return 0
    usual = {band.band: band.cell.volume / report.all.volume for band in report.bands}
    return sum(abs((line.share_in(band) or 0) - part) for band, part in usual.items())


def _rest(line: Line, report: Report) -> Line:
    by_band = {
        band.band: band.cell.less(line.by_band[band.band])
        if band.band in line.by_band
        else band.cell
        for band in report.bands
    }
    return Line("", by_band, report.all.less(line.total))


def change_of_mix(report: Report, orders: OrderSizes, among: int = 1) -> Json | None:
    """Find the band whose share differs most between two periods that can be compared."""
    if (over_time := report.over_time) is None:
        return None
    pairs = [over_time.year_apart] if over_time.year_apart else _pairs(over_time)
    if not pairs:
        return None
    # The furthest pair is one question. Any other pair that stands out is one of many.
    furthest = max(pairs, key=lambda pair: pair[1].first_day - pair[0].first_day)
    changes = [
        (gap, pair)
        for pair in compress(pairs, _may_have_changed(pairs, report, among))
        for gap in real_gaps(
            *pair, orders, among * len(report.bands) * (1 if pair is furthest else len(pairs))
        )
    ]
    if not changes:
        return None
    gap, (then, now) = max(changes, key=lambda change: change[0].size)
    return {
        "band": gap.band,
        "period_then": then.name,
        "share_then": gap.one,
        "period_now": now.name,
        "share_now": gap.other,
        "year_apart": over_time.year_apart is not None,
    }


def _may_have_changed(pairs: Sequence[tuple[Line, Line]], report: Report, tests: int) -> Mask:
    """One quick test clears most pairs of periods: it takes every row to be independent."""
    lines = {line.first_day: line for pair in pairs for line in pair}
    place = {day: at for at, day in enumerate(lines)}
    then, now = np.array([[place[pair[side].first_day] for pair in pairs] for side in (0, 1)])
    shares = np.array(
        [[line.share_in(band.band) or 0 for line in lines.values()] for band in report.bands]
    )
    rows = np.array([line.total.rows for line in lines.values()], dtype=float)
    return each_differs(shares[:, then], shares[:, now], rows[then], rows[now], tests)


def _pairs(over_time: OverTime) -> Sequence[tuple[Line, Line]]:
    """Whole periods are paired, and a day only with the same day of another week."""
    lines = [line for line in over_time.periods if line.name is not None]
    # An export may start or stop at any hour, and one day is much of so short a period.
    lines = lines[1:-1] if over_time.every in ("day", "week") else lines
    whole = [line for line in lines if line.total.rows >= TRUSTED_ROWS and not line.is_part]
    return [
        (then, now)
        for then, now in combinations(whole[-MOST_COMPARED:], 2)
        if over_time.every != "day" or (now.first_day - then.first_day) % WEEK == 0
    ]


def findings_of(
    report: Report,
    orders: OrderSizes,
    product_of_largest_row: Callable[[int], str | None],
    among: int = 1,
) -> list[Finding]:
    """List what stands out in the report, and nothing if it has too few rows.

    A report that is one `among` many needs more proof, since chance has had as many tries.
    """
    if report.all.rows < TRUSTED_ROWS:
        return []
    sells = report.kind != "catalogue"
    earns = sells and report.columns.has_revenue
    found = {
        "earns_most": _earns_most(report, orders, among) if earns else None,
        "largest_band": None if earns else _largest_band(report, orders, among),
        "demand_and_range": _demand_and_range(report, orders, among) if sells else None,
        "stands_out": stands_out(report, orders, among),
        "change_of_mix": change_of_mix(report, orders, among),
        "busiest_price": _busiest_price(report, orders, among),
        "one_row": _one_row(report, product_of_largest_row),
    }
    return [worded(report, code, values) for code, values in found.items() if values]


def _lines_per_order(report: Report, orders: OrderSizes, band: BandFigures) -> float:
    order = report.columns.name("order")
    return orders.lines_per_order_among(band.cell.rows, band.counts[order]) if order else 1


def _leader(
    report: Report, orders: OrderSizes, among: int, measure: Callable[[Cell], tuple[float, float]]
) -> BandFigures | None:
    """A band leads if it is clearly above the next. `measure` gives a sum and its squares."""
    if len(report.bands) < 2:
        return None
    first, second = sorted(report.bands, key=lambda band: -measure(band.cell)[0])[:2]
    variance = sum(
        measure(band.cell)[1] * _lines_per_order(report, orders, band) for band in (first, second)
    )
    lead = measure(first.cell)[0] - measure(second.cell)[0]
    return first if lead > standard_errors(among) * math.sqrt(variance) else None


def _earns_most(report: Report, orders: OrderSizes, among: int) -> Json | None:
    band = _leader(report, orders, among, lambda cell: (cell.amount, cell.squared_amount))
    if band is None:
        return None
    of_amount = share(band.cell.amount, report.all.amount)
    of_volume = share(band.cell.volume, report.all.volume)
    if not (is_share(of_amount) and is_share(of_volume)):
        return None
    return {"band": band.band, "share_of_amount": of_amount, "share_of_volume": of_volume}


def _largest_band(report: Report, orders: OrderSizes, among: int) -> Json | None:
    band = _leader(report, orders, among, lambda cell: (cell.volume, cell.squared_volume))
    of_volume = share(band.cell.volume, report.all.volume) if band else None
    return (
        {"band": band.band, "share_of_volume": of_volume} if band and is_share(of_volume) else None
    )


def _demand_and_range(report: Report, orders: OrderSizes, among: int) -> Json | None:
    columns, everything = report.columns, report.all
    product = columns.name("product")
    if product is None or not (size := observations(everything, orders)):
        return None
    products = report.counts[product]
    listings = sum(band.counts[product] for band in report.bands)
    if products < TRUSTED_ROWS or (everything.units is None and listings == everything.rows):
        return None
    best, largest = None, 0.0
    for band in (band for band in report.bands if band.band):
        demand, count = band.cell.volume / everything.volume, band.counts[product]
        # A product in two bands counts in both, so the gap must show whichever way that is taken.
        offered = sorted((count / listings, count / products), key=lambda one: abs(one - demand))[0]
        low, high = sorted((demand, offered))
        error = math.sqrt(offered * (1 - offered) * (1 / products + 1 / size))
        is_clear = not count / listings <= demand <= count / products and high >= OUTRUNS * low
        needed = max(WORTH_SAYING, standard_errors(among * len(report.bands)) * error, largest)
        if is_clear and is_share(demand) and high - low > needed:
            best, largest = band, high - low
    if best is None:
        return None
    demand, offered = best.cell.volume / everything.volume, best.counts[product] / products
    return {"band": best.band, "share_of_volume": demand, "share_of_products": offered}


def _busiest_price(report: Report, orders: OrderSizes, among: int) -> Json | None:
    points = [point for band in report.bands for point in band.top_prices if point.price > 0]
    prices = report.fit.prices
    if len(points) < 2 or prices is None:
        return None
    first, second = sorted(points, key=lambda point: -point.weight)[:2]
    squares = prices.counts if prices.squares is None else prices.squares
    variance = squares[prices.values.searchsorted([first.price, second.price])].sum()
    # Prices that are summed per order already count each order once.
    if report.fit.reading.unit == "row":
        bands = (band for band in report.bands if {first, second} & {*band.top_prices})
        variance *= max(_lines_per_order(report, orders, band) for band in bands)
    if first.weight - second.weight <= standard_errors(among) * math.sqrt(variance):
        return None
    weight = None if prices.squares is None else first.weight
    return {"price": first.price, "rows": first.rows, "weight": weight}


def band_of_one_row(report: Report) -> BandFigures | None:
    """Find the band in which a single row makes much of the revenue."""
    if report.kind == "catalogue" or not report.columns.has_revenue:
        return None
    heavy = [
        band
        for band in report.bands
        if band.cell.rows >= ONE_ROW_AMONG
        and band.largest_row
        and abs(band.largest_row) >= ONE_ROW_SHARE * abs(band.cell.amount)
        and abs(band.largest_row) >= ONE_ROW_OF_ALL * abs(report.all.amount)
    ]
    return max(heavy, key=lambda band: abs(band.largest_row or 0), default=None)


def _one_row(report: Report, product_of: Callable[[int], str | None]) -> Json | None:
    if (band := band_of_one_row(report)) is None:
        return None
    largest, total = band.largest_row or 0, band.cell.amount
    part = largest / total if 0 < largest * total <= total**2 else None
    figures = {"row_amount": largest, "band_amount": total, "share": part}
    return {"band": band.band, "product": product_of(band.band)} | figures
