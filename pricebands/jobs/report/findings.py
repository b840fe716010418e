"""This module finds what stands out in a report beyond chance. Each figure is in a table too."""

import math
from collections.abc import Callable
from typing import NamedTuple

from pricebands.core.limits import TRUSTED_ROWS
from pricebands.core.model import Json
from pricebands.engine.chance import standard_errors
from pricebands.results.report.figures import Finding, Line, share
from pricebands.results.report.report import Report
from pricebands.results.report.sentences import worded

# Shares must differ by this much, and those of demand and range by this ratio too.
WORTH_SAYING, OUTRUNS = 0.05, 1.25
# One row stands out with this share of a band that has at least so many.
ONE_ROW_SHARE, ONE_ROW_AMONG = 0.25, 20


def findings_of(report: Report) -> list[Finding]:
    """This lists what stands out in the report, and nothing if it has too few rows."""
    if report.all.rows < TRUSTED_ROWS:
        return []
    found = ((code, find(report)) for code, find in _FINDERS.items())
    return [worded(report, code, values) for code, values in found if values]


def _earns_most(report: Report) -> Json | None:
    if len(report.bands) < 2:
        return None
    first, second = sorted(report.bands, key=lambda band: -band.cell.amount)[:2]
    error = math.sqrt(first.cell.squared_amount + second.cell.squared_amount)
    of_amount = share(first.cell.amount, report.all.amount)
    of_volume = share(first.cell.volume, report.all.volume)
    if first.cell.amount - second.cell.amount <= standard_errors() * error:
        return None
    if of_amount is None or of_volume is None:
        return None
    return {"band": first.band, "share_of_amount": of_amount, "share_of_volume": of_volume}


def _demand_and_range(report: Report) -> Json | None:
    columns, everything = report.columns, report.all
    # Without one of these the rows may be a catalogue, which says nothing of demand.
    are_sales = bool(columns.of("qty", "order", "date"))
    product = columns.name("product")
    if product is None or not are_sales or not everything.observations:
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
        error = math.sqrt(offered * (1 - offered) * (1 / products + 1 / everything.observations))
        is_clear = not count / listings <= demand <= count / products and high >= OUTRUNS * low
        needed = max(WORTH_SAYING, standard_errors(len(report.bands)) * error, largest)
        if is_clear and high - low > needed:
            best, largest = band, high - low
    if best is None:
        return None
    demand, offered = best.cell.volume / everything.volume, best.counts[product] / products
    return {"band": best.band, "share_of_volume": demand, "share_of_products": offered}


def _change_of_mix(report: Report) -> Json | None:
    lines = report.over_time.periods if report.over_time else ()
    whole = [
        line
        for line in lines
        if line.name is not None and not line.is_part and line.total.observations >= TRUSTED_ROWS
    ]
    if len(whole) < 2:
        return None
    # The first period against the last is one question. Any pair that stands out is one of many.
    pairs, bands = len(whole) * (len(whole) - 1) // 2, len(report.bands)
    changes = []
    for band in report.bands:
        mix = _Mix(band.band, share(band.cell.volume, report.all.volume) or 0)
        for pair, tests in ((whole[0], whole[-1]), bands), (mix.extremes(whole), bands * pairs):
            if mix.really_differs(*pair, tests):
                changes.append((abs(mix.of(pair[0]) - mix.of(pair[1])), band, pair))
    if not changes:
        return None
    _, band, pair = max(changes, key=lambda change: change[0])
    earlier, later = sorted(pair, key=whole.index)
    then, now = (line.share_in(band.band) or 0 for line in (earlier, later))
    periods = {"period_then": earlier.name, "period_now": later.name}
    return {"band": band.band, "share_then": then, "share_now": now} | periods


class _Mix(NamedTuple):
    """A mix follows one band's share from period to period."""

    band: int
    overall: float

    def of(self, line: Line) -> float:
        """This is the band's share of one period."""
        return line.share_in(self.band) or 0

    def extremes(self, periods: list[Line]) -> tuple[Line, Line]:
        """This picks the periods in which the share is most surely low, and most surely high."""
        low = min(periods, key=lambda line: self.of(line) + _error(self.overall, line))
        return low, max(periods, key=lambda line: self.of(line) - _error(self.overall, line))

    def really_differs(self, one: Line, other: Line, tests: int) -> bool:
        """Two periods differ if the gap is large, and beyond chance among so many tests."""
        # By the largest variance that the two might have, so that a rare band is not overrated.
        shares = self.of(one), self.of(other)
        usual = min((self.overall, *shares), key=lambda part: abs(part - 0.5))
        error = math.hypot(_error(usual, one), _error(usual, other))
        return abs(shares[0] - shares[1]) > max(WORTH_SAYING, standard_errors(tests) * error)


def _error(part: float, period: Line) -> float:
    return math.sqrt(max(part * (1 - part), 0) / period.total.observations)


def _busiest_price(report: Report) -> Json | None:
    points = [point for band in report.bands for point in band.top_prices if point.price > 0]
    prices = report.fit.prices
    if len(points) < 2 or prices is None:
        return None
    first, second = sorted(points, key=lambda point: -point.weight)[:2]
    squares = prices.counts if prices.squares is None else prices.squares
    variance = squares[prices.values.searchsorted([first.price, second.price])].sum()
    if first.weight - second.weight <= standard_errors() * math.sqrt(variance):
        return None
    weight = None if prices.squares is None else first.weight
    return {"price": first.price, "rows": first.rows, "weight": weight}


def _one_row(report: Report) -> Json | None:
    heavy = [
        band
        for band in report.bands
        if band.cell.rows >= ONE_ROW_AMONG
        and band.largest_row
        and abs(band.largest_row) >= ONE_ROW_SHARE * abs(band.cell.amount)
    ]
    if not heavy:
        return None
    band = max(heavy, key=lambda band: abs(band.largest_row or 0))
    largest, total = band.largest_row or 0, band.cell.amount
    part = largest / total if 0 < largest * total <= total**2 else None
    return {"band": band.band, "row_amount": largest, "band_amount": total, "share": part}


_FINDERS: dict[str, Callable[[Report], Json | None]] = {
    "earns_most": _earns_most,
    "demand_and_range": _demand_and_range,
    "change_of_mix": _change_of_mix,
    "busiest_price": _busiest_price,
    "one_row": _one_row,
}
