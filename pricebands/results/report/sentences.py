"""Each finding of a report is put into words here, from its figures."""

from collections.abc import Callable

from pricebands.core.model import Json
from pricebands.core.wording import amount, counted, money, quoted
from pricebands.results.band_tables import price_decimals
from pricebands.results.report.figures import Finding
from pricebands.results.report.report import Report

_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
# From this size an amount drops its cents.
_WHOLE_FROM = 10_000
_LONGEST_NAME = 80


def worded(report: Report, code: str, values: Json) -> Finding:
    """This makes the finding that has this code and these figures, with its sentence."""
    return Finding(code, _SENTENCES[code](report, values), values)


def whole_percent(share: float) -> str:
    """A sentence rounds a share, but never to nothing or to everything."""
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 - 1e-12 else f"{amount(100 * share, 0)}%"


def spoken_period(name: str) -> str:
    """A period is said with its preposition, as `in March 2024` or `on 5 March 2024`."""
    first, _, last = name.partition("..")
    if last:
        return f"from {_spoken(first)} to {_spoken(last)}"
    return f"{'on' if name.count('-') == 2 else 'in'} {_spoken(name)}"


def _spoken(period: str) -> str:
    match period.split("-"):
        case [year, month, day]:
            return f"{int(day)} {_MONTHS[int(month) - 1]} {year}"
        case [year, week] if week.startswith("W"):
            return f"week {int(week[1:])} of {year}"
        case [year, quarter] if quarter.startswith("Q"):
            return f"{quarter} {year}"
        case [year, month]:
            return f"{_MONTHS[int(month) - 1]} {year}"
    return period


def _items(report: Report, number: int) -> str:
    """A band is the subject of its sentence, as in `Items under $20`."""
    band = next(band for band in report.bands if band.band == number)
    things, at = ("Products" if report.row_is == "product" else "Items"), "at"
    if report.fit.reading.sum_per or (report.row_is == "order" and report.all.units is None):
        things, at = "Orders", "of"
    if number == 0:
        is_free = band.median == 0 and not band.largest_row
        return f"Free {things.lower()}" if is_free else f"{things} {at} zero or less"
    if band.label != band.range or not report.edges:
        return f"{things} in the {quoted(band.label)} band"
    if number == 1:
        return f"{things} under {money(report.edges[0], report.fit.reading.currency)}"
    return f"{things} {at} {band.range}"


def _row(report: Report) -> str:
    if report.row_is and report.kind != "listings":
        return report.row_is
    if report.kind == "sales":
        return "order line" if report.columns.of("order", "qty") else "sale"
    return "listing" if report.kind == "listings" else "item"


def _volume(report: Report) -> str:
    if report.kind == "catalogue":
        return "the range" if report.all.units is None else "units"
    return f"{_row(report)}s" if report.all.units is None else "units sold"


def _revenue(report: Report) -> str:
    return "estimated revenue" if report.kind == "listings" else "revenue"


def _money(report: Report, number: float) -> str:
    return money(round(number, 0 if abs(number) >= _WHOLE_FROM else 2), report.fit.reading.currency)


def _earns_most(report: Report, values: Json) -> str:
    return (
        f"{_items(report, values['band'])} bring in the most: "
        f"{whole_percent(values['share_of_amount'])} of {_revenue(report)}, "
        f"from {whole_percent(values['share_of_volume'])} of {_volume(report)}."
    )


def _largest_band(report: Report, values: Json) -> str:
    return (
        f"{_items(report, values['band'])} are the largest group, "
        f"with {whole_percent(values['share_of_volume'])} of {_volume(report)}."
    )


def _demand_and_range(report: Report, values: Json) -> str:
    sold, offered = values["share_of_volume"], values["share_of_products"]
    items, volume = _items(report, values["band"]), f"{whole_percent(sold)} of {_volume(report)}"
    products = f"{whole_percent(offered)} of the products"
    if sold > offered:
        return f"{items} make up {volume}, although they are only {products}."
    return f"{items} are {products}, but make up only {volume}."


def _stands_out(report: Report, values: Json) -> str:
    items = _items(report, values["band"])
    return (
        f"In {quoted(values['column'])}, {quoted(values['name'], _LONGEST_NAME)} stands out: "
        f"{items[0].lower()}{items[1:]} make up {whole_percent(values['share'])} of its "
        f"{_volume(report).removeprefix('the ')}, against "
        f"{whole_percent(values['share_of_others'])} for the others."
    )


def _change_of_mix(report: Report, values: Json) -> str:
    then, now = values["share_then"], values["share_now"]
    start = (
        f"{_items(report, values['band'])} made up {whole_percent(now)} of {_volume(report)} "
        f"{spoken_period(values['period_now'])}"
    )
    if values["year_apart"]:
        return (
            f"{start}, {'up' if now > then else 'down'} from {whole_percent(then)} a year earlier."
        )
    earlier = values["period_then"]
    if "W" in earlier or earlier.count("-") == 2:
        caution = f"Two {'weeks' if 'W' in earlier else 'days'} are too few to show a trend."
    else:
        caution = "That may be seasonal: there are no whole months a year apart to compare."
    return f"{start}, against {whole_percent(then)} {spoken_period(earlier)}. {caution}"


def _busiest_price(report: Report, values: Json) -> str:
    reading, decimals = report.fit.reading, max(price_decimals(report.fit.bands), 2)
    price = money(round(values["price"], decimals), reading.currency)
    if values["weight"] is not None:
        weight = f"{quoted(str(reading.weight))} adds up to {amount(values['weight'], 0)}"
        return f"The price that counts for most is {price}, where {weight}."
    if reading.sum_per:
        return f"The most common order value is {price}, with {counted(values['rows'], 'order')}."
    return f"The most common price is {price}, with {counted(values['rows'], _row(report))}."


def _one_row(report: Report, values: Json) -> str:
    items, product = _items(report, values["band"]), values["product"]
    row = f"A single {_row(report)}" + (
        f", for {quoted(product, _LONGEST_NAME)}," if product else ""
    )
    largest, total = (_money(report, values[key]) for key in ("row_amount", "band_amount"))
    source = f"{_revenue(report)} from {items[0].lower()}{items[1:]}"
    if values["share"] is None:
        return f"{row} comes to {largest}, while all {source} nets to {total}."
    return f"{row} makes up {whole_percent(values['share'])} of {source}: {largest} of {total}."


_SENTENCES: dict[str, Callable[[Report, Json], str]] = {
    "earns_most": _earns_most,
    "largest_band": _largest_band,
    "demand_and_range": _demand_and_range,
    "stands_out": _stands_out,
    "change_of_mix": _change_of_mix,
    "busiest_price": _busiest_price,
    "one_row": _one_row,
}
