"""Synthetic files whose meaning is known, because each is made from the truth that it should show.

To add one, write a function that gives a `Story`, and give it a row in STORIES.
"""

import datetime
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache, partial
from random import Random

from roads.shop import PRICES, Shop

STATUSES = ["completed"] * 5 + ["Pending", "partially refunded", "Cancelled", "failed", "refunded"]


@dataclass(frozen=True)
class Story:
    """A story has lines and options, and the truth that a report must find for itself."""

    lines: list[dict]
    options: dict = field(default_factory=dict)
    kind: str = "sales"
    price_is: str | None = None
    price: str = "Price"
    qty: str | None = None
    revenue: str | None = None
    status: str | None = None
    sums: tuple[str, ...] = ()
    is_shopify: bool = False
    saved_on: str | None = None

    @property
    def shop(self):
        return Shop(self.lines, {name: name for name in self.lines[0]})


def _sales(random):
    lines = []
    for order in range(24):
        day = datetime.date(2024, 1, 1) + datetime.timedelta(random.randrange(150))
        for _ in range(random.randint(1, 3)):
            item, qty = random.randrange(1, 8), Decimal(random.choice([1, 1, 2, 3, 7]))
            line = {"Order ID": f"#{1001 + order}", "Date": day, "Product": f"item {item}"}
            lines.append(line | {"Price": Decimal(PRICES[item]), "Qty": qty})
    return lines


def _worth(line):
    return line["Price"] * line["Qty"]


def _without(lines, *names):
    return [{name: cell for name, cell in line.items() if name not in names} for line in lines]


def unit_by_vote(random):
    return Story(_sales(random), price_is="unit", qty="Qty")


def unit_by_arithmetic(random):
    lines = [line | {"Extended": _worth(line)} for line in _sales(random)]
    return Story(_without(lines, "Product"), price_is="unit", qty="Qty")


def line_total_by_vote(random, options=None):
    lines = [line | {"Price": _worth(line)} for line in _sales(random)]
    for line, qty in zip(random.sample(lines, 2), (None, Decimal(0)), strict=True):
        line["Qty"] = qty
    return Story(lines, options or {}, price_is="line_total", qty="Qty")


def line_total_by_arithmetic(random):
    lines = [line | {"Each": line["Price"], "Price": _worth(line)} for line in _sales(random)]
    return Story(_without(lines, "Product"), price_is="line_total", qty="Qty")


def no_evidence(random):
    return Story(_without(_sales(random), "Product"), qty="Qty")


def no_quantity(random):
    return Story(_without(_sales(random), "Qty"))


def unreadable_quantity(random):
    """The few quantities show a line total, but most rows have none."""
    lines = [line | {"Each": line["Price"], "Price": _worth(line)} for line in _sales(random)]
    for line in lines[len(lines) // 3 :]:
        line["Qty"] = None
    return Story(_without(lines, "Product"), price_is="line_total")


def statuses(random, books_returns=False, options=None):
    lines = [line | {"Status": random.choice(STATUSES)} for line in _sales(random)]
    if books_returns:
        lines[0]["Status"] = "refunded"
        refunded = [line for line in lines if line["Status"] == "refunded"]
        lines += [line | {"Qty": -line["Qty"], "Status": "completed"} for line in refunded]
    return Story(lines, options or {}, price_is="unit", qty="Qty", status="Status")


def named_revenue(random):
    lines = [line | {"Banked": _worth(line) - random.choice([0, 1])} for line in _sales(random)]
    return Story(lines, {"revenue": "Banked"}, price_is="unit", qty="Qty", revenue="Banked")


def profit_and_mean(random):
    lines = _sales(random)
    for line in lines:
        line["Profit"] = Decimal(random.randint(-300, 900)) / 100
        line["Rating"] = random.choice([None, Decimal("3.5"), Decimal(4), Decimal(5)])
    return Story(lines, {"mean": ["Rating"]}, price_is="unit", qty="Qty", sums=("Profit",))


def shopify(random):
    lines = []
    for order in Shop([line | {"order": line["Order ID"]} for line in _sales(random)], {}).orders():
        fields = {
            "Financial Status": random.choice(["paid", "paid", "partially_refunded", "refunded"]),
            "Subtotal": sum(map(_worth, order)) - random.choice([0, 2]),
            "Cancelled at": random.choice([None, None, None, "2024-06-01 09:00:00 -0500"]),
        }
        for line in order:
            own = {"Lineitem name": line["Product"], "Lineitem price": line["Price"]}
            own |= {"Lineitem quantity": line["Qty"], "Name": line["Order ID"]}
            lines.append(own | (fields if line is order[0] else dict.fromkeys(fields)))
    return Story(
        lines,
        price_is="unit",
        price="Lineitem price",
        qty="Lineitem quantity",
        status="Financial Status",
        is_shopify=True,
    )


def offers(random, has_sold=False, days=1):
    lines = []
    for day in range(1, days + 1):
        for item in random.sample(range(30), 27):
            line = {"id": f"A{item}", "title": f"cream {item} v{day}"}
            line["Price"] = Decimal(random.choice(PRICES))
            line["sold" if has_sold else "quantity"] = Decimal(random.randint(1, 400))
            lines.append(line | ({"update_time": datetime.date(2024, 11, day)} if days > 1 else {}))
    random.shuffle(lines)
    truth = {"kind": "listings", "price_is": "unit", "qty": "sold"}
    saved_on = "update_time" if days > 1 else None
    return Story(lines, saved_on=saved_on, **(truth if has_sold else {"kind": "catalogue"}))


STORIES = {
    "unit by vote": unit_by_vote,
    "unit by arithmetic": unit_by_arithmetic,
    "line total by vote": line_total_by_vote,
    "line total by arithmetic": line_total_by_arithmetic,
    "named line total": partial(line_total_by_vote, options={"column": "Price"}),
    "line totals per order": partial(line_total_by_vote, options={"sum_per": "Order ID"}),
    "unit prices per order": partial(statuses, options={"sum_per": "Order ID"}),
    "no evidence": no_evidence,
    "no quantity": no_quantity,
    "unreadable quantity": unreadable_quantity,
    "statuses": statuses,
    "refunds as negative rows": partial(statuses, books_returns=True),
    "named revenue": named_revenue,
    "profit and mean": profit_and_mean,
    "shopify": shopify,
    "catalogue": offers,
    "listings": partial(offers, has_sold=True),
    "snapshots of a catalogue": partial(offers, days=3),
    "snapshots of listings": partial(offers, has_sold=True, days=4),
}


@cache
def make_story(name, seed):
    return STORIES[name](Random(f"{name} {seed}"))
