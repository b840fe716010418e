"""A report's sentences: how the file was understood, each finding, and the notes and notices."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pricebands.analyses.fit.tables import price_decimals
from pricebands.analyses.report.result import Finding, Report
from pricebands.analyses.result import decimals_within_bands
from pricebands.core.errors import flag
from pricebands.core.model import Json
from pricebands.core.plan import Plan
from pricebands.core.revenue import formula_of
from pricebands.core.roles import MONEY, Role
from pricebands.core.wording import (
    amount,
    in_units,
    joined,
    listed,
    money,
    phrase,
    quoted,
    say,
    say_counted,
    shown_period,
    sum_of_money,
)

_KINDS = {
    "sales": phrase("{rows} are read as sales, {reason}."),
    "listings": phrase("{rows} are read as listings, {reason}."),
    "catalogue": phrase("{rows} are read as a catalogue of what is on offer, {reason}."),
}
_MONTHS = (
    phrase("January"), phrase("February"), phrase("March"), phrase("April"),
    phrase("May"), phrase("June"), phrase("July"), phrase("August"),
    phrase("September"), phrase("October"), phrase("November"), phrase("December"),
)  # fmt: skip
# What is in a band, as it opens a sentence and as it stands inside one.
_ITEMS = {
    ("item", "free"): (phrase("Free items"), phrase("free items")),
    ("item", "zero"): (phrase("Items at zero or less"), phrase("items at zero or less")),
    ("item", "named"): (phrase("Items in the {band} band"), phrase("items in the {band} band")),
    ("item", "under"): (phrase("Items under {band}"), phrase("items under {band}")),
    ("item", "range"): (phrase("Items at {band}"), phrase("items at {band}")),
    ("product", "free"): (phrase("Free products"), phrase("free products")),
    ("product", "zero"): (phrase("Products at zero or less"), phrase("products at zero or less")),
    ("product", "named"): (
        phrase("Products in the {band} band"),
        phrase("products in the {band} band"),
    ),
    ("product", "under"): (phrase("Products under {band}"), phrase("products under {band}")),
    ("product", "range"): (phrase("Products at {band}"), phrase("products at {band}")),
    ("order", "free"): (phrase("Free orders"), phrase("free orders")),
    ("order", "zero"): (phrase("Orders of zero or less"), phrase("orders of zero or less")),
    ("order", "named"): (phrase("Orders in the {band} band"), phrase("orders in the {band} band")),
    ("order", "under"): (phrase("Orders under {band}"), phrase("orders under {band}")),
    ("order", "range"): (phrase("Orders of {band}"), phrase("orders of {band}")),
}
_SINGLE = {
    "order": phrase("A single order"),
    "product": phrase("A single product"),
    "line": phrase("A single order line"),
    "sale": phrase("A single sale"),
    "listing": phrase("A single listing"),
    "item": phrase("A single item"),
}
_PLURAL = {
    "order": phrase("orders"),
    "line": phrase("order lines"),
    "sale": phrase("sales"),
    "listing": phrase("listings"),
}
# From this size an amount drops its cents.
WHOLE_FROM = 10_000
_LONGEST_NAME = 80


def understanding(plan: Plan, subject: str | None = None) -> str:
    """Say how the rows were read. `subject` is plural, as in `The rows of ours.csv`."""
    kind = say(_KINDS[plan.meaning.kind], rows=subject or say("The rows"), reason=_sign(plan))
    return joined([kind, *_how_revenue_follows(plan), *_cautions(plan)])


def _name(plan: Plan, role: Role) -> str:
    return quoted(plan.name(role) or "", most=80)


def _sign(plan: Plan) -> str:
    """Say why the rows are of their kind. A sign may be in a column that is not used."""

    def named(what: str, role: Role) -> str:
        return (
            say("{what} ({column})", what=what, column=_name(plan, role)) if plan.of(role) else what
        )

    match plan.meaning.sign:
        case "option":
            return say("as the options say")
        case "layout":
            return say("by the layout {layout}", layout=plan.meaning.layout)
        case "order":
            return named(say("because they have an order number"), "order")
        case "sale_date":
            return named(say("because they have a date of sale"), "date")
        case "dated" if plan.of("qty"):
            return named(say("because they have a quantity and a date"), "date")
        case "dated":
            return named(say("because they have a total and a date"), "date")
        case "paid_for":
            return named(say("because they have a means of payment and a date"), "date")
        case "priced_units":
            return say("because they have a quantity beside the price")
        case "count_sold":
            return named(say("because they have a count of units sold"), "qty")
    if plan.meaning.has_unknown_units:
        return say("because the column that counts purchases could not be read")
    return say("because no column shows that anything was bought")


def _how_revenue_follows(plan: Plan) -> Iterator[str]:
    """Say what the price is for, how that is known, and what revenue is."""
    if not plan.has_revenue:
        return
    price, proof = _name(plan, "price"), _proof(plan)
    if plan.of(*MONEY):
        yield _revenue_is(plan, formula_of(plan))
    elif plan.meaning.price_is == "line_total":
        yield say("{price} is for the whole line{proof}.", price=price, proof=proof)
        yield say("It is the revenue.")
        if plan.of("sum_per"):
            return
        if plan.of("divide_by"):
            units = _name(plan, "divide_by")
            yield say("The bands are of {price} ÷ {units}.", price=price, units=units)
        else:
            yield say("The bands are of line totals.")
    elif not plan.of("qty"):
        yield say("With no quantity, each row counts as one sale.")
        yield _revenue_is(plan, say("{price} added up", price=price))
    else:
        if proof:
            yield say("{price} is for one unit{proof}.", price=price, proof=proof)
        yield _revenue_is(plan, f"{price} × {_name(plan, 'qty')}")


def _revenue_is(plan: Plan, formula: str) -> str:
    if plan.meaning.kind == "listings":
        return say("Revenue is estimated as {formula}.", formula=formula)
    return say("Revenue is {formula}.", formula=formula)


def _proof(plan: Plan) -> str:
    """Give the evidence in brackets. What an option or a known layout says needs none."""
    evidence = plan.meaning.evidence
    if evidence is None:
        return ""
    is_unit, column = evidence.price_is == "unit", quoted(evidence.column or "")
    match evidence.shown_by:
        case "arithmetic" if is_unit:
            return say(" ({column} follows from it times the quantity)", column=column)
        case "arithmetic":
            return say(" ({column} equals it divided by the quantity)", column=column)
        case "vote" if is_unit:
            return say(" (it stays the same when more of a product is bought)")
        case "vote":
            return say(" (it grows when more of a product is bought)")
        case "name":
            return say(" (going by its name)")
        case "single":
            return say(" (no row has more than one)")
    return ""


def _cautions(plan: Plan) -> Iterator[str]:
    meaning = plan.meaning
    if meaning.sign == "no_sign" and not meaning.has_unknown_units:
        yield say("If they are sales, add {option}.", option=flag("--kind", "sales"))
    if plan.has_revenue and meaning.tax_in_price:
        tax = quoted(meaning.tax_in_price)
        yield say("The tax in {column} is part of the price, and stays in it.", column=tax)
    if meaning.snapshots:
        yield say(
            "The rows were saved on {count} dates ({column}). Only each product's "
            "latest row counts.",
            count=amount(meaning.snapshots),
            column=quoted(meaning.snapshot_column or ""),
        )
    if meaning.has_variants:
        yield say(
            "Rows with the same {listing} repeat one listing's {units}. "
            "That count is shared equally among them.",
            listing=_name(plan, "listing"),
            units=_name(plan, "qty"),
        )


def worded(report: Report, code: str, values: Json) -> Finding:
    """Make the finding that has this code and these figures, with its sentence."""
    return Finding(code, _SENTENCES[code](report, values), values)


def whole_percent(share: float) -> str:
    """Round a share for a sentence, but never to nothing or to everything."""
    if 0 < share < 0.01:
        return say("under 1%")
    return say("over 99%") if 0.99 < share < 1 - 1e-12 else f"{amount(100 * share, 0)}%"


def spoken_period(name: str) -> str:
    """Say a period with its preposition, as `in March 2024` or `on 5 March 2024`."""
    first, _, last = name.partition("..")
    if last:
        return say("from {first} to {last}", first=_spoken(first), last=_spoken(last))
    if name.count("-") == 2:
        return say("on {day}", day=_spoken(name))
    return say("in {period}", period=_spoken(name))


def _spoken(period: str) -> str:
    match period.split("-"):
        case [year, month, day]:
            name = say(_MONTHS[int(month) - 1])
            return say("{day} {month} {year}", day=int(day), month=name, year=year)
        case [year, week] if week.startswith("W"):
            return say("week {week} of {year}", week=int(week[1:]), year=year)
        case [year, quarter] if quarter.startswith("Q"):
            return say("Q{quarter} {year}", quarter=quarter[1:], year=year)
        case [year, month]:
            return say("{month} {year}", month=say(_MONTHS[int(month) - 1]), year=year)
    return say("{year}", year=period)


class _Items(NamedTuple):
    opening: str  # Items under $20
    inside: str  # items under $20


def _items(report: Report, number: int) -> _Items:
    band, reading = next(band for band in report.bands if band.band == number), report.fit.reading
    things = "product" if report.row_is == "product" else "item"
    if reading.unit == "order" or (report.row_is == "order" and report.all.units is None):
        things = "order"
    case, name = "range", band.range
    if number == 0:
        case = "free" if band.median == 0 and not band.largest_row else "zero"
    elif band.label != band.range or not report.edges:
        case, name = "named", quoted(band.label)
    elif number == 1:
        case, name = "under", money(report.edges[0], reading.currency)
    return _Items(*(say(form, band=name) for form in _ITEMS[things, case]))


def _row(report: Report) -> str:
    if report.row_is and report.kind != "listings":
        return report.row_is
    if report.kind == "sales":
        return "line" if report.columns.of("order", "qty") else "sale"
    return "listing" if report.kind == "listings" else "item"


def _in_rows(report: Report, count: int) -> str:
    match _row(report):
        case "order":
            return in_units(count, "order")
        case "product":
            return say_counted("{count} product", "{count} products", count)
        case "line":
            return say_counted("{count} order line", "{count} order lines", count)
        case "sale":
            return say_counted("{count} sale", "{count} sales", count)
        case "listing":
            return say_counted("{count} listing", "{count} listings", count)
    return say_counted("{count} item", "{count} items", count)


def _volume(report: Report, after_its: bool = False) -> str:
    if report.all.units is not None:
        return say("units") if report.kind == "catalogue" else say("units sold")
    if report.kind == "catalogue":
        return say("range") if after_its else say("the range")
    return say(_PLURAL[_row(report)])


def _money(report: Report, number: float) -> str:
    return sum_of_money(
        round(number, 0 if abs(number) >= WHOLE_FROM else 2), report.fit.reading.currency
    )


def _earns_most(report: Report, values: Json) -> str:
    return say(
        "{items} bring in the most: {earned} of {revenue}, from {sold} of {volume}.",
        items=_items(report, values["band"]).opening,
        earned=whole_percent(values["share_of_amount"]),
        revenue=report.words.revenue_in_text,
        sold=whole_percent(values["share_of_volume"]),
        volume=_volume(report),
    )


def _largest_band(report: Report, values: Json) -> str:
    return say(
        "{items} are the largest group, with {share} of {volume}.",
        items=_items(report, values["band"]).opening,
        share=whole_percent(values["share_of_volume"]),
        volume=_volume(report),
    )


def _demand_and_range(report: Report, values: Json) -> str:
    sold, offered = values["share_of_volume"], values["share_of_products"]
    if sold > offered:
        text = phrase(
            "{items} make up {sold} of {volume}, although they are only {offered} of the products."
        )
    else:
        text = phrase("{items} are {offered} of the products, but make up only {sold} of {volume}.")
    shares = {"sold": whole_percent(sold), "offered": whole_percent(offered)}
    return say(text, items=_items(report, values["band"]).opening, volume=_volume(report), **shares)


def _stands_out(report: Report, values: Json) -> str:
    return say(
        "In {column}, {name} stands out: {items} make up {share} of its {volume}, "
        "against {others} for the others.",
        column=quoted(values["column"]),
        name=quoted(values["name"], _LONGEST_NAME),
        items=_items(report, values["band"]).inside,
        share=whole_percent(values["share"]),
        volume=_volume(report, after_its=True),
        others=whole_percent(values["share_of_others"]),
    )


def _change_of_mix(report: Report, values: Json) -> str:
    then, now, earlier = values["share_then"], values["share_now"], values["period_then"]
    if values["year_apart"] and now > then:
        text = phrase("{items} made up {now} of {volume} {lately}, up from {then} a year earlier.")
    elif values["year_apart"]:
        text = phrase(
            "{items} made up {now} of {volume} {lately}, down from {then} a year earlier."
        )
    elif "W" in earlier:
        text = phrase(
            "{items} made up {now} of {volume} {lately}, against {then} {earlier}. "
            "Two weeks are too few to show a trend."
        )
    elif earlier.count("-") == 2:
        text = phrase(
            "{items} made up {now} of {volume} {lately}, against {then} {earlier}. "
            "Two days are too few to show a trend."
        )
    else:
        text = phrase(
            "{items} made up {now} of {volume} {lately}, against {then} {earlier}. "
            "That may be seasonal: there are no whole months a year apart to compare."
        )
    return say(
        text,
        items=_items(report, values["band"]).opening,
        volume=_volume(report),
        now=whole_percent(now),
        then=whole_percent(then),
        lately=spoken_period(values["period_now"]),
        earlier=spoken_period(earlier),
    )


def _busiest_price(report: Report, values: Json) -> str:
    reading, fewest = report.fit.reading, max(price_decimals(report.fit.bands), 2)
    decimals = decimals_within_bands([values["price"]], report.edges, fewest)
    price = money(round(values["price"], decimals), reading.currency)
    # The finding looks only at prices above zero, and must say so if another is as common.
    weight = values["weight"] or values["rows"]
    points = (point for band in report.bands for point in band.top_prices)
    zero_leads = any(point.price <= 0 and point.weight >= weight for point in points)
    if values["weight"] is not None:
        text = phrase(
            "The price that counts for most is {price}, where {column} adds up to {total}."
        )
        if zero_leads:
            text = phrase(
                "The price above zero that counts for most is {price}, where {column} adds up to "
                "{total}."
            )
        return say(text, price=price, column=quoted(str(reading.weight)), total=amount(weight, 0))
    if reading.unit == "order":
        text = phrase("The most common order value is {price}, with {rows}.")
        if zero_leads:
            text = phrase("The most common order value above zero is {price}, with {rows}.")
        return say(text, price=price, rows=in_units(values["rows"], reading.unit))
    text = phrase("The most common price is {price}, with {rows}.")
    if zero_leads:
        text = phrase("The most common price above zero is {price}, with {rows}.")
    return say(text, price=price, rows=_in_rows(report, values["rows"]))


def _one_row(report: Report, values: Json) -> str:
    row = say(_SINGLE[_row(report)])
    if product := values["product"]:
        row = say("{row}, for {product},", row=row, product=quoted(product, _LONGEST_NAME))
    if values["share"] is None:
        text = phrase("{row} comes to {largest}, while all {revenue} from {items} nets to {total}.")
    else:
        text = phrase("{row} makes up {share} of {revenue} from {items}: {largest} of {total}.")
    return say(
        text,
        row=row,
        share=whole_percent(values["share"] or 0),
        revenue=report.words.revenue_in_text,
        items=_items(report, values["band"]).inside,
        largest=_money(report, values["row_amount"]),
        total=_money(report, values["band_amount"]),
    )


_SENTENCES: dict[str, Callable[[Report, Json], str]] = {
    "earns_most": _earns_most,
    "largest_band": _largest_band,
    "demand_and_range": _demand_and_range,
    "stands_out": _stands_out,
    "change_of_mix": _change_of_mix,
    "busiest_price": _busiest_price,
    "one_row": _one_row,
}


def overlap_note(report: Report, column: str) -> str:
    """Say why the bands' counts of a column's values come to more than their total."""
    if column == report.columns.name("product"):
        return say(
            "A product with prices in several bands counts in each, so these shares add up to "
            "more than 100%."
        )
    if column == report.columns.name("order"):
        return say(
            "An order with lines in several bands counts in each, so these shares add up to more "
            "than 100%."
        )
    return say(
        "A value of {column} that is in several bands counts in each, so these shares add up to "
        "more than 100%.",
        column=column,
    )


def stray_dates_notice(column: str, rows: int, dates: Sequence[str]) -> str:
    """Say which dates were set aside."""
    return say(
        "{column} has a placeholder, or a date far from all the rest, in {rows} ({dates}). Such "
        "rows are taken to have no date, and count in all else.",
        column=quoted(column),
        rows=in_units(rows, "row"),
        dates=listed(map(shown_period, dates), 3),
    )


def idle_option_notice(option: str) -> str:
    """Say that an option had no effect."""
    return say("No column was found for {option} to apply to.", option=option)


def no_groups_notice(column: str) -> str:
    """Say that the rows lack the column by which the saved bands are grouped."""
    return say(
        "The band file has bands for each {column}, but the rows have no such column, so its "
        "overall bands were used. If the column has another name, give that to --by.",
        column=quoted(column),
    )
