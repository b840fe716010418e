"""A report's sentences: how the file was understood, and each finding."""

from collections.abc import Callable

from pricebands.analyses.fit.tables import price_decimals
from pricebands.analyses.report.result import Finding, Report
from pricebands.core.model import Json
from pricebands.core.plan import Kind, Plan
from pricebands.core.revenue import formula_of
from pricebands.core.roles import MONEY, Role
from pricebands.core.wording import amount, counted, money, quoted

_KINDS: dict[Kind, str] = {
    "sales": "sales",
    "listings": "listings",
    "catalogue": "a catalogue of what is on offer",
}


def understanding(plan: Plan, subject: str = "The rows") -> str:
    """This gives the sentence. `subject` is plural, as in `The rows of ours.csv`."""
    clauses = [
        f"{subject} are read as {_KINDS[plan.meaning.kind]}, {_sign(plan)}",
        _how_revenue_follows(plan),
        _tax(plan),
        _snapshots(plan),
        _variants(plan),
    ]
    return "; ".join(filter(None, clauses)) + "."


def _name(plan: Plan, role: Role) -> str:
    return quoted(plan.name(role) or "", most=80)


def _sign(plan: Plan) -> str:
    """This says why the rows are of their kind. A sign may be in a column that is not used."""

    def named(what: str, role: Role) -> str:
        return f"{what} ({_name(plan, role)})" if plan.of(role) else what

    match plan.meaning.sign:
        case "option":
            return "as the options say"
        case "layout":
            return f"by the layout {plan.meaning.layout}"
        case "order":
            return f"because they have {named('an order number', 'order')}"
        case "sale_date":
            return f"because they have {named('a date of sale', 'date')}"
        case "dated":
            beside = "a quantity" if plan.of("qty") else "a total"
            return f"because they have {beside} and {named('a date', 'date')}"
        case "priced_units":
            return "because they have a quantity beside the price"
        case "count_sold":
            return f"because they have {named('a count of units sold', 'qty')}"
    if plan.meaning.has_unknown_units:
        return "because the column that counts purchases could not be read"
    return "because no column shows that anything was bought"


def _how_revenue_follows(plan: Plan) -> str:
    """This says what the price is for, how that is known, and what revenue is."""
    meaning, price, qty = plan.meaning, _name(plan, "price"), _name(plan, "qty")
    if not plan.has_revenue:
        return ""
    revenue_is = "revenue is estimated as" if meaning.kind == "listings" else "revenue is"
    if plan.of(*MONEY):
        return f"{revenue_is} {formula_of(plan)}"
    if meaning.price_is == "line_total":
        divided = f"{price} ÷ {_name(plan, 'divide_by')}" if plan.of("divide_by") else "line totals"
        banded = "" if plan.of("sum_per") else f" and the bands are of {divided}"
        return f"{price} is for the whole line{_proof(plan)}, so it is the revenue{banded}"
    if not plan.of("qty"):
        return f"with no quantity, each row counts as one sale, and {revenue_is} {price} added up"
    if proof := _proof(plan):
        return f"{price} is for one unit{proof}, so {revenue_is} {price} × {qty}"
    return f"{revenue_is} {price} × {qty}"


def _proof(plan: Plan) -> str:
    """This gives the evidence in brackets. What an option or a known layout says needs none."""
    evidence = plan.meaning.evidence
    if evidence is None:
        return ""
    is_unit, column = evidence.price_is == "unit", quoted(evidence.column or "")
    match evidence.shown_by:
        case "arithmetic":
            return f" ({column} equals it {'times' if is_unit else 'divided by'} the quantity)"
        case "vote" if is_unit:
            return " (it stays the same when more of a product is bought)"
        case "vote":
            return " (it grows when more of a product is bought)"
        case "name":
            return " (going by its name)"
        case "single":
            return " (no row has more than one)"
    return ""


def _tax(plan: Plan) -> str:
    if not (plan.has_revenue and plan.meaning.tax_in_price):
        return ""
    return f"the tax in {quoted(plan.meaning.tax_in_price)} is part of the price, and stays in it"


def _variants(plan: Plan) -> str:
    if not plan.meaning.has_variants:
        return ""
    return (
        f"rows with the same {_name(plan, 'listing')} repeat one listing's {_name(plan, 'qty')}, "
        "so that count is shared equally among them"
    )


def _snapshots(plan: Plan) -> str:
    meaning = plan.meaning
    if not meaning.snapshots:
        return ""
    return (
        f"the rows were saved on {meaning.snapshots:,} dates "
        f"({quoted(meaning.snapshot_column or '')}), so only each product's latest row counts"
    )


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
