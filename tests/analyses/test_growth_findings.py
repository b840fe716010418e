"""Two like years give `growth` nothing to find, and a real change is found."""

import numpy as np
import pyarrow as pa
import pytest

import pricebands
from pricebands.analyses.growth.words import headline, mover_table, summary_of, waterfall_of

PRODUCTS = 60


def year(random, shop, number, orders, rise=1.0, thrift=0.0, sold=slice(None)):
    """The lines of an order share a discount, a quantity and a part of the range."""
    prices, appeal = shop[0][sold], (shop[1] / shop[0] ** thrift)[sold]
    orders = random.poisson(orders)
    sizes = np.where(random.random(orders) < 0.03, 25, random.choice([1, 1, 2, 4], orders))

    def of_order(values):
        return np.repeat(values, sizes)

    usual = of_order(random.choice(len(prices), orders, p=appeal / appeal.sum()))
    product = (usual + random.integers(-2, 3, len(usual))).clip(0, len(prices) - 1)
    paid = prices[product] * rise * of_order(random.choice([1, 1, 1, 0.8, 0.5], orders))
    return pa.table(
        {
            "order": of_order(np.arange(orders)) + number * 10**6,
            "date": np.datetime64(f"{number}-01-01") + of_order(random.integers(0, 365, orders)),
            "product": np.arange(PRODUCTS)[sold][product],
            "price": paid.round(2),
            "qty": of_order(random.choice([1, 1, 1, 2, 6], orders)),
        }
    )


def findings(seed, orders, later_orders=None, earlier=slice(None), **changes):
    random = np.random.default_rng(seed)
    shop = np.sort(random.lognormal(3, 0.8, PRODUCTS)), random.lognormal(0, 1, PRODUCTS)
    years = [
        year(random, shop, 2021, orders, sold=earlier),
        year(random, shop, 2022, later_orders or orders, **changes),
    ]
    columns = {name: name for name in ("order", "date", "product", "qty")}
    found = pricebands.growth(pa.concat_tables(years), now="2022", edges=[10, 20, 40], **columns)
    return {finding.code: finding.values for finding in found.findings}


def test_two_like_years_give_no_finding_in_99_of_100_trials():
    alarms = [seed for seed in range(200) if findings(seed, (25, 100, 400, 2000)[seed % 4])]
    assert len(alarms) <= 2


@pytest.mark.parametrize(
    ("change", "code", "sign"),
    [
        ({"rise": 1.12}, "price_effect", 1),
        ({"rise": 0.88}, "price_effect", -1),
        ({"later_orders": 9000}, "volume_effect", 1),
        ({"thrift": 1}, "mix_effect", -1),
        ({"earlier": slice(45)}, "range_effect", 1),
    ],
)
def test_a_real_change_is_found(change, code, sign):
    assert all(findings(seed, 6000, **change)[code]["effect"] * sign > 0 for seed in range(3))


def test_a_rise_is_measured_and_is_not_taken_for_anything_else():
    found = findings(0, 6000, rise=1.12)
    assert list(found) == ["price_effect"]
    assert found["price_effect"]["change"] == pytest.approx(0.12, abs=0.03)


def test_a_shift_between_bands_is_found():
    assert "change_of_mix" in findings(0, 6000, thrift=1)


def steady(then, now, price):
    days = np.datetime64("2021-01-01") + np.r_[np.arange(then), 365 + np.arange(now)]
    rows = {
        "order date": days,
        "product": ["bun"] * len(days),
        "price": [100] * then + [price] * now,
    }
    return [finding.code for finding in pricebands.growth(pa.table(rows), now="2022").findings]


def test_a_finding_needs_30_rows_in_each_period_and_1_percent_of_revenue():
    assert (steady(30, 30, 110), steady(29, 30, 110)) == (["price_effect"], [])
    assert (steady(50, 50, 101), steady(50, 50, 100.9)) == (["price_effect"], [])


def test_more_trading_days_are_not_a_finding():
    assert steady(60, 360, 100) == []


def sold(then, now, before=(), after=(), **options):
    """Compare two days, given each product's price and number of rows on each."""
    rows = [
        {"order date": day, "product": product, "price": price}
        for day, products in (("2021-03-01", then), ("2022-03-01", now))
        for product, (price, count) in products.items()
        for _ in range(count)
    ]
    for day, products in ("2020-12-31", before), ("2023-01-01", after):
        rows += [{"order date": day, "product": product, "price": 20} for product in products]
    return pricebands.growth(pa.Table.from_pylist(rows), now="2022", **{"edges": [15]} | options)


BUNS = {"bun": (10, 400)}


@pytest.mark.parametrize(
    ("then", "now", "forwards", "backwards"),
    [
        (
            BUNS,
            {"bun": (12.5, 800)},
            "Prices of the same products rose 25.0% on average, which added 2,000.",
            "Prices of the same products fell 20.0% on average, which cost 1,000.",
        ),
        (
            BUNS,
            {"bun": (10, 800)},
            "Units sold of the same products rose 100.0%, which added 4,000.",
            "Units sold of the same products fell 50.0%, which cost 4,000.",
        ),
        (
            BUNS | {"pie": (20, 100)},
            {"bun": (10, 100), "pie": (20, 400)},
            "Sales shifted to dearer products, which added 3,000.",
            "Sales shifted to cheaper products, which cost 3,000.",
        ),
        (
            BUNS | {"pie": (20, 100)},
            {"bun": (10, 100), "pie": (20, 400)},
            "The band 15 and up went from 20.0% to 80.0% of the units sold.",
            "The band Under 15 went from 20.0% to 80.0% of the units sold.",
        ),
        (
            BUNS | {"pie": (20, 100)},
            BUNS | {"tart": (20, 400)},
            "New products earned 6,000 more than the dropped ones had: 8,000 against 2,000.",
            "New products earned 6,000 less than the dropped ones had: 2,000 against 8,000.",
        ),
        (
            BUNS,
            {"bun": (10, 500)},
            "Revenue rose 25.0%, from 4,000 in 2021 to 5,000 in 2022.",
            "Revenue fell 20.0%, from 5,000 in 2021 to 4,000 in 2022.",
        ),
    ],
)
def test_each_sentence_in_both_directions(then, now, forwards, backwards):
    for growth, sentence in (sold(then, now), forwards), (sold(now, then), backwards):
        assert sentence in [headline(growth), *(one.message for one in growth.findings)]


def test_products_that_sold_on_other_days_are_not_called_new_or_dropped():
    few, many = BUNS | {"pie": (20, 100)}, BUNS | {"tart": (20, 300), "urn": (20, 100)}
    rise, fall = sold(few, many, before=["tart"]), sold(many, few, after=["tart"])
    sentence = (
        "Products sold in the later period alone earned 6,000 {} than those sold in the earlier "
        "alone: {} against {}."
    )
    assert rise.findings[0].message == sentence.format("more", "8,000", "2,000")
    assert fall.findings[0].message == sentence.format("less", "2,000", "8,000")
    assert [step[:2] for one in (rise, fall) for step in waterfall_of(one).steps[4:6]] == [
        ("Later only", "2 products sold in the later period alone (1 new)"),
        ("Dropped", "1 product with no later sale"),
        ("New", "1 product with no earlier sale"),
        ("Earlier only", "2 products sold in the earlier period alone (1 dropped)"),
    ]
    assert [[row.cells[0] for row in mover_table(one).rows] for one in (rise, fall)] == [
        ["tart (later period only)", "urn (new)", "pie (dropped)"],
        ["pie (new)", "urn (dropped)", "tart (earlier period only)"],
    ]


def test_the_sentence_of_volume_without_products():
    few, many = {"": (10, 400)}, {"": (10, 800)}
    rise, fall = (
        sold(*days, date="order date", no_guess=True).findings
        for days in ((few, many), (many, few))
    )
    assert [one.message for one in (*rise, *fall)] == [
        "Units sold rose 100.0%, which added 4,000.",
        "Units sold fell 50.0%, which cost 4,000.",
    ]


def test_the_largest_effect_comes_first():
    found = sold(BUNS, {"bun": (11, 800)}).findings
    assert [one.code for one in found] == ["volume_effect", "price_effect"]


def test_the_band_whose_share_moved_most_is_named():
    then = {"bun": (10, 600), "pie": (20, 200), "urn": (30, 200)}
    now = {"bun": (10, 200), "pie": (20, 400), "urn": (30, 400)}
    assert sold(then, now, edges=[15, 25]).findings[-1].values["band"] == 1


def test_the_totals_the_counts_and_the_order_of_movers():
    growth = sold({"bun": (10, 40), "pie": (20, 10)}, {"bun": (10, 60)})
    assert summary_of(growth).totals[-1] == ("Rows", "+20.0%")
    assert (growth.products.new, growth.products.dropped) == (0, 1)
    assert [row.cells[0] for row in mover_table(growth).rows] == ["bun", "pie (dropped)"]
