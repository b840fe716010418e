"""Every road splits a change of revenue as a slow reference does, in exact fractions."""

import datetime
from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest
from roads import story_reference
from roads.roads import Refusal
from roads.stories import make_story

EDGES = [9.5, 45]
EFFECTS = "price", "volume", "mix", "new", "dropped", "other"
PERIODS = {"then": "2024-01..2024-02", "now": "2024-03..2024-04"}
STORIES = [
    *("unit by vote", "unit by arithmetic", "line total by vote", "no quantity", "statuses"),
    *("refunds as negative rows", "named revenue", "shopify", "untidy"),
]


def story_called(name):
    if name == "shopify":
        story, orders = make_story(name, 0), {}
        days = (
            orders.setdefault(line["Name"], datetime.date(2024, 1 + len(orders) % 5, 9))
            for line in story.lines
        )
        lines = [line | {"Created at": day} for line, day in zip(story.lines, days, strict=True)]
        return replace(story, lines=lines)
    if name != "untidy":
        return make_story(name, 0)
    story, random = make_story("unit by vote", 1), Random(1)
    lines = [dict(line) for line in story.lines]
    for line in lines:
        if line["Date"].month > 2:
            line["Price"] += Decimal("2.25")
            line["Product"] = line["Product"].replace("3", "9").upper()
    changes = [{"Product": None}] * 6 + [{"Date": None}, {"Qty": Decimal(-1)}]
    changes += [
        {"Product": "gift", "Price": Decimal(0)},
        {"Product": "old", "Qty": Decimal(-2)},
    ] * 2
    for line, change in zip(random.sample(lines, len(changes)), changes, strict=True):
        line |= change
    return replace(story, lines=lines, options={"qty": "Qty"})


def items_of(story):
    """Each product, and each row without one, has its sums in the two periods."""
    items = defaultdict(lambda: (Counter(), Counter()))
    for at, row in enumerate(story_reference.valued(story)):
        day = row.get("Date", row.get("Created at"))
        if day and day.month <= 4 and not row["no_sale"]:
            name = row.get("Product", row.get("Lineitem name"))
            items[name.lower() if name else at][day.month > 2].update(
                rows=1,
                q=Fraction(1 if row["units"] is None else row["units"]),
                r=Fraction(row["amount"]),
                listed=Fraction(row[story.price]),
            )
    return items


def reference(story):
    items, bands = items_of(story), defaultdict(Counter)
    has_products = any(isinstance(name, str) for name in items)
    prices = {
        name: [
            s["r"] / s["q"] if isinstance(name, str) and min(s["q"], s["r"]) > 0 else None
            for s in sums
        ]
        for name, sums in items.items()
    }
    base = [name for name in items if all(prices[name]) or not has_products]
    q0, q1 = (sum(items[name][period]["q"] for name in base) for period in (0, 1))
    for name, (then, now) in items.items():
        p0, p1 = prices[name]
        price = p0 or p1 or (then["listed"] + now["listed"]) / (then["rows"] + now["rows"])
        band = bands[1 + bisect_right(EDGES, price)]
        volume = then["r"] * (q1 - q0) / q0 if name in base else 0
        band.update(then=then["r"], now=now["r"], rows=then["rows"] + now["rows"], volume=volume)
        if not isinstance(name, str):
            band.update(other=now["r"] - then["r"] - volume)
        elif name in base:
            band.update(price=(p1 - p0) * now["q"], mix=now["q"] * p0 - then["r"] - volume)
        else:
            band.update(new=now["r"], dropped=-then["r"])
    changes = {name: now["r"] - then["r"] for name, (then, now) in items.items()}
    return bands, {name: one for name, one in changes.items() if one and isinstance(name, str)}


def near(figure):
    return pytest.approx(float(figure), abs=1e-8)


@pytest.mark.parametrize("name", STORIES)
def test_a_road_splits_the_change_as_the_reference_does(road, name):
    story = story_called(name)
    found = road.run("growth", story.shop, story.options | PERIODS | {"edges": EDGES, "top": 99})
    if story.is_shopify and road.is_lazy:
        assert "path" in found.message
        return
    assert not isinstance(found, Refusal), found.message
    bands, changes = reference(story)
    assert {band["band"] for band in found["bands"]} >= bands.keys()
    for band in found["bands"]:
        right = bands[band["band"]]
        assert band["then"]["rows"] + band["now"]["rows"] == right["rows"]
        assert [band[when]["amount"] for when in PERIODS] == [near(right[when]) for when in PERIODS]
        assert [band["effects"][key] or 0 for key in EFFECTS] == [near(right[k]) for k in EFFECTS]
    for key in EFFECTS:
        assert (found["effects"][key] or 0) == near(sum(band[key] for band in bands.values()))
    assert (found["effects"]["price"] is None) == (not changes)
    movers = {mover["name"].lower(): mover["change"] for mover in found["movers"]}
    assert movers == {name: near(change) for name, change in changes.items()}


def test_a_road_calls_a_product_new_or_dropped_only_if_no_other_day_sold_it(road):
    story = make_story("unit by vote", 1)
    # These are days of March. The weeks compared start on the 4th and on the 18th.
    days = {"fresh": [20, 28], "back": [1, 20], "between": [14, 20]}
    days |= {"gone": [1, 6], "resting": [6, 28], "outside": [1, 28]}
    added = [
        story.lines[0] | {"Product": name, "Date": datetime.date(2024, 3, day), "Qty": Decimal(1)}
        for name in days
        for day in days[name]
    ]
    usual = [
        line | {"Product": "usual", "Date": datetime.date(2024, 3, 1 + at % 28)}
        for at, line in enumerate(story.lines)
    ]
    story = replace(story, lines=usual + added)
    options = {"qty": "Qty", "product": "Product", "then": "2024-W10", "now": "2024-W12"}
    found = road.run("growth", story.shop, options | {"edges": EDGES})
    assert not isinstance(found, Refusal), found.message
    assert {one["name"]: one["standing"] for one in found["movers"] if one["name"] in days} == {
        "fresh": "new",
        "back": "later_only",
        "between": "later_only",
        "gone": "dropped",
        "resting": "earlier_only",
    }
    counts = {"continuing": 1, "new": 3, "dropped": 2, "not_sold_before": 1, "not_sold_since": 1}
    assert found["products"] == counts
