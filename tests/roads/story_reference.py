"""The right report on a story, worked out from its truth a row at a time in exact decimals."""

from operator import itemgetter

from roads.reference import band_of, grouped

NOT_SOLD = {"Cancelled", "failed"}


def _valued(story):
    """Each row gains its units and its amount."""
    rows = [dict(line) for line in story.lines]
    for row in rows:
        row["units"] = (row[story.qty] or 0) if story.qty else None
        if story.qty and row[story.qty] is None and story.price_is == "line_total":
            row["units"] = 1
        row["amount"] = row[story.price] * (row["units"] if story.price_is == "unit" else 1)
        if story.revenue:
            row["amount"] = row[story.revenue]
    for order in grouped(rows, itemgetter("Name")).values() if story.is_shopify else ():
        first, whole = order[0], sum(row["amount"] for row in order)
        for row in order:
            row["amount"] = row["amount"] * first["Subtotal"] / whole
            row |= {name: first[name] for name in (story.status, "Cancelled at")}
    return rows


def _no_sale(story, row, books_returns):
    if row.get("Cancelled at"):
        return "Cancelled at", "cancelled"
    status = row.get(story.status)
    is_out = status in NOT_SOLD or (status == "refunded" and not books_returns)
    return (story.status, status) if is_out else None


def _latest(story, rows):
    if story.saved_on is None:
        return rows
    products = grouped(rows, itemgetter("id")).values()
    return [max(product, key=itemgetter(story.saved_on)) for product in products]


def _set_banded(story, rows):
    is_divided = story.price_is == "line_total" and "column" not in story.options
    for row in rows:
        row["banded"] = row[story.price] / ((row["units"] or 1) if is_divided else 1)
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


def report(story, edges):
    rows = _valued(story)
    books_returns = any((row["units"] or 0) < 0 for row in rows)
    by_fate = grouped(rows, lambda row: _no_sale(story, row, books_returns))
    sold = by_fate.pop(None)
    used = _latest(story, sold)
    _set_banded(story, used)
    bands = grouped(used, lambda row: band_of(row, edges))
    return {
        "kind": story.kind,
        "used": len(used),
        "not_sold": len(rows) - len(sold),
        "superseded": len(sold) - len(used),
        "left_out": {
            status: [len(some), sum(row["amount"] for row in some)]
            for status, some in by_fate.items()
        },
        "all": _cell(story, used),
        "bands": {band: _cell(story, some) for band, some in bands.items()},
    }
