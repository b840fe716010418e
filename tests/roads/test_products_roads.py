"""Every road lists the products as a slow reference does, a row at a time in exact decimals."""

from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from random import Random
from statistics import median

import pytest
from roads import story_reference
from roads.reference import grouped
from roads.roads import Refusal
from roads.shop import Shop
from roads.stories import make_story

EDGES = [9.5, 45]
CASES = {
    "plain": ("unit by vote", {}),
    "line totals": ("line total by vote", {}),
    "no quantity": ("no quantity", {}),
    "statuses": ("statuses", {}),
    "untidy": ("untidy", {}),
    "by": ("untidy", {"by": "Shop"}),
    "where": ("untidy", {"where": [("Shop", "=", "north")]}),
}


def story_called(name):
    if name != "untidy":
        return make_story(name, 0)
    story, random = make_story("unit by vote", 1), Random(1)
    lines = [line | {"Shop": random.choice(["north", "south"])} for line in story.lines]
    for line in random.sample(lines, 20):
        line |= {"Price": line["Price"] + Decimal("2.25"), "Product": line["Product"].upper()}
    changes = [{"Product": None}, {"Date": None}, {"Qty": Decimal(-1)}, {"Price": Decimal(0)}]
    changes = [*changes, {"Product": "gift", "Price": Decimal(0)}] * 2
    for line, change in zip(random.sample(lines, len(changes)), changes, strict=True):
        line |= change
    return replace(story, lines=lines, options={"qty": "Qty"})


def product_of(story, rows, group):
    for row in rows:
        units = row["units"] if story.price_is == "line_total" else 1
        row["each"] = row["price"] / (units or 1)
        row["units"] = 1 if row["units"] is None else row["units"]
    paid = Counter(row["each"] for row in rows if row["each"] > 0)
    price = max(paid, key=lambda one: (paid[one], one), default=None)
    sales = [(str(row["Date"]), row["each"]) for row in rows if row["Date"] and row["units"] >= 0]
    figures = {
        "price": price,
        "low": min(paid, default=None),
        "high": max(paid, default=None),
        "latest": max((sale for sale in sales if sale[1] > 0), default=(None, None))[1],
        "units": sum(row["units"] for row in rows),
        "amount": sum(row["amount"] for row in rows),
    }
    return {key: one if one is None else float(one) for key, one in figures.items()} | {
        "name": min(row["Product"] for row in rows),
        "group": group,
        "band": 1 + bisect_right(EDGES, price) if price else 0,
        "first_day": min(sales, default=[None])[0],
        "last_day": max(sales, default=[None])[0],
    }


@pytest.mark.parametrize("case", CASES)
def test_a_road_lists_the_products_as_the_reference_does(road, case):
    name, options = CASES[case]
    story = story_called(name)
    found = road.run("products", story.shop, story.options | options | {"edges": EDGES})
    assert not isinstance(found, Refusal), found.message
    rows = [row for row in story_reference.valued(story) if row["Product"] and not row["no_sale"]]
    rows = [row for row in rows if case != "where" or row["Shop"] == "north"]
    each = grouped(rows, lambda row: (row.get(options.get("by")), row["Product"].lower()))
    right = [product_of(story, own, group) for (group, _), own in each.items()]
    right.sort(key=lambda one: (one["group"], one["price"] or 0, one["name"]))
    assert [{key: one[key] for key in right[0]} for one in found["products"]] == right
    for group, own in found.get("groups", {None: found}).items():
        products = [one for one in right if one["group"] == group]
        for tier in own["bands"]:
            units = [one["units"] for one in products if one["band"] == tier["band"]]
            assert (tier["products"], tier["units"]) == (len(units), sum(units))
            assert tier["median_units"] == (median(units) if units else None)
        rungs = Counter(one["price"] for one in products if one["price"])
        assert {rung["price"]: rung["products"] for rung in own["ladder"]} == rungs


def test_a_road_takes_each_listing_with_no_name_as_a_product(road):
    pairs = (5, 3), (5, 3), (5, 8), (50, 1)
    lines = [{"Price": Decimal(price), "Sold": Decimal(sold)} for price, sold in pairs]
    options = {"kind": "listings", "qty": "Sold", "edges": EDGES}
    found = road.run("products", Shop(lines, {name: name for name in lines[0]}), options)
    assert [(one["price"], one["units"]) for one in found["products"]] == list(pairs)
