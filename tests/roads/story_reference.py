"""The right report on a story, worked out from its truth a row at a time in exact decimals."""

from collections import Counter
from operator import itemgetter

from roads.reference import band_of, grouped, passes

NOT_SOLD = {"Cancelled", "failed", "draft", "archived"}


def _listed(story, row):
    """Give a row its units and its worth at the listed price. Both are negative on a return."""
    units, price = row[story.qty] if story.qty else 1, row[story.price]
    if units is None:
        units = 1 if story.price_is == "line_total" else 0
    if price is None:
        price = row[story.revenue] / units
    stated = None if story.revenue in story.per_order else row.get(story.revenue)
    if units < 0 or (price > 0 and (stated or 0) < 0):
        units, stated = -abs(units), stated and -abs(stated)
    is_multiplied = story.price_is == "unit" and story.has_revenue
    row["price"], row["listed"] = price, price * units if is_multiplied else price
    row["takings"] = row["listed"] if stated is None else stated
    is_coupon = price < 0 < units
    row["units"] = None if not story.qty else 0 if is_coupon else units


def _share_out(story, order):
    """An order's statuses hold for all its lines, and its total is shared by their worth."""
    for name in story.per_order:
        cell = next((row[name] for row in order if row[name] is not None), None)
        for row in order:
            row[name] = cell
    whole = sum(row["listed"] for row in order)
    for row in order:
        row["takings"] = row[story.revenue] * row["listed"] / whole


def _take_off(story, row):
    row["amount"], row["off"] = row["takings"], Counter()
    for step, column, form in story.taken_off:
        off = row[column]
        if form == "units":
            off, row["units"] = row["amount"] * off / row["units"], row["units"] - off
        elif form == "left":
            off = row["amount"] * (1 - off / row[story.refund_of]) if off else off
        elif form != "amount":
            off = row["amount"] * off / (100 if form == "percent" else 1)
        elif step == "refund" and story.refund_of:
            off = row["amount"] * off / row[story.refund_of]
        row["amount"] -= off
        row["off"][step, column] = off


def _is_reversed(story, row, rows):
    """A return reverses a row of its own order, or a row of its amount if it has no such sale."""
    order_of = itemgetter(*story.order)
    with_sales = {order_of(one) for one in rows if one["amount"] > 0}
    return any(
        order_of(one) == order_of(row)
        or (order_of(one) not in with_sales and one["amount"] == -row["amount"])
        for one in rows
        if one["units"] < 0
    )


def _no_sale(story, row, rows):
    if row.get("Cancelled at"):
        return "Cancelled at", "cancelled"
    if row.get(story.flag) == "Yes":
        return story.flag, "cancelled"
    for column in story.statuses:
        status = row[column]
        if status in NOT_SOLD or (status == "refunded" and not _is_reversed(story, row, rows)):
            return column, status
    if story.may_be_unpaid and row["listed"] and not row["takings"]:
        return story.revenue, "nothing paid"
    return None


def valued(story):
    """Each row gains its units, its amount and, if it is no sale, the status that says so."""
    rows = [dict(line) for line in story.lines]
    for row in rows:
        _listed(story, row)
    for order in grouped(rows, itemgetter(*story.order)).values() if story.per_order else ():
        _share_out(story, order)
    for row in rows:
        _take_off(story, row)
    for row in rows:
        row["no_sale"] = _no_sale(story, row, rows)
    return rows


def _latest(story, rows):
    if story.saved_on is None:
        return rows
    products = grouped(rows, itemgetter("id")).values()
    return [max(product, key=itemgetter(story.saved_on)) for product in products]


def _set_banded(story, rows):
    is_divided = story.price_is == "line_total" and "column" not in story.options
    for row in rows:
        row["banded"] = row["price"] / ((row["units"] or 1) if is_divided else 1)
    if key := story.options.get("sum_per"):
        for order in grouped(rows, itemgetter(key)).values():
            for row in order:
                row["banded"] = sum(line["amount"] for line in order)


def _cell(story, rows):
    def mean(name):
        known = [row for row in rows if row[name] is not None]
        units = sum(row["units"] for row in known)
        return sum(row[name] * row["units"] for row in known) / units if units else None

    return {
        "rows": len(rows),
        "units": sum(row["units"] for row in rows) if story.qty else None,
        "amount": sum(row["amount"] for row in rows),
        "sums": {name: sum(row[name] for row in rows) for name in story.sums},
        "means": {name: mean(name) for name in story.options.get("mean", ())},
    }


def _by_status(story, rows):
    return {
        (column, status): [len(some), sum(row["amount"] for row in some)]
        for column in story.statuses
        for status, some in grouped(rows, itemgetter(column)).items()
    }


def _steps(story, rows):
    """Give the steps that the columns take off. A step of nothing is not shown."""
    keys = ((step, column) for step, column, _ in story.taken_off)
    steps = {key: -sum(row["off"][key] for row in rows) for key in keys}
    return {key: amount for key, amount in steps.items() if amount}


def report(story, edges, where=()):
    rows = [row for row in valued(story) if all(passes(row, one) for one in where)]
    by_fate = grouped(rows, itemgetter("no_sale"))
    sold = by_fate.pop(None)
    used = _latest(story, sold)
    _set_banded(story, used)
    bands = grouped(used, lambda row: band_of(row, edges))
    value = itemgetter("listed" if story.may_be_unpaid else "amount")
    return {
        "kind": story.kind,
        "has_revenue": story.has_revenue,
        "used": len(used),
        "not_sold": len(rows) - len(sold),
        "superseded": len(sold) - len(used),
        "left_out": {
            status: [len(some), sum(map(value, some))] for status, some in by_fate.items()
        },
        "kept": _by_status(story, used),
        "steps": _steps(story, used),
        "all": _cell(story, used),
        "bands": {band: _cell(story, some) for band, some in bands.items()},
    }
