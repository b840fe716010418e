"""This module finds what stands out in a report beyond chance."""

import math
from collections.abc import Callable

from pricebands.core.limits import TRUSTED_ROWS
from pricebands.core.model import Json
from pricebands.engine.chance import OrderSizes, standard_errors
from pricebands.jobs.report.mixes import WORTH_SAYING, change_of_mix, observations, stands_out
from pricebands.results.report.figures import BandFigures, Cell, Finding, share
from pricebands.results.report.report import Report
from pricebands.results.report.sentences import worded

# The shares of demand and of range must also differ by this ratio.
OUTRUNS = 1.25
# One row stands out with this share of a band that has at least so many.
ONE_ROW_SHARE, ONE_ROW_AMONG = 0.25, 20
# It must also make this share of all revenue.
ONE_ROW_OF_ALL = 0.01


def findings_of(
    report: Report,
    orders: OrderSizes,
    product_of_largest_row: Callable[[int], str | None],
    among: int = 1,
) -> list[Finding]:
    """This lists what stands out in the report, and nothing if it has too few rows.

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
    if of_amount is None or of_volume is None:
        return None
    return {"band": band.band, "share_of_amount": of_amount, "share_of_volume": of_volume}


def _largest_band(report: Report, orders: OrderSizes, among: int) -> Json | None:
    band = _leader(report, orders, among, lambda cell: (cell.volume, cell.squared_volume))
    of_volume = share(band.cell.volume, report.all.volume) if band else None
    return {"band": band.band, "share_of_volume": of_volume} if band and of_volume else None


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
        if is_clear and high - low > needed:
            best, largest = band, high - low
    if best is None:
        return None
    demand, offered = best.cell.volume / everything.volume, best.counts[product] / listings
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
    if not report.fit.reading.sum_per:
        bands = (band for band in report.bands if {first, second} & {*band.top_prices})
        variance *= max(_lines_per_order(report, orders, band) for band in bands)
    if first.weight - second.weight <= standard_errors(among) * math.sqrt(variance):
        return None
    weight = None if prices.squares is None else first.weight
    return {"price": first.price, "rows": first.rows, "weight": weight}


def band_of_one_row(report: Report) -> BandFigures | None:
    """This is the band in which a single row makes much of the revenue, if there is one."""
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
