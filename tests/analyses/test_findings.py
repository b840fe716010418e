import re

import numpy as np
import pandas as pd
import pytest
from support import ROOT

import pricebands
from pricebands.analyses.report.words import spoken_period, whole_percent


def findings(frame, **options):
    report = pricebands.report(pd.DataFrame(frame), **{"edges": [10]} | options)
    return {finding.code: finding for finding in report.findings}


def codes(frame, **options):
    return list(findings(frame, **options))


def test_values_hold_every_share_of_a_sentence():
    report = pricebands.report(ROOT / "examples" / "shop.csv")
    assert {"earns_most", "demand_and_range", "stands_out"} <= {f.code for f in report.findings}
    for finding in report.findings:
        shares = {whole_percent(v) for key, v in finding.values.items() if key.startswith("share")}
        assert set(re.findall(r"(?:under |over )?\d+%", finding.message)) == shares


@pytest.mark.parametrize(("rows", "found"), [(29, []), (30, ["earns_most", "busiest_price"])])
def test_none_on_too_few_rows(rows, found):
    assert codes({"price": [5] + [20] * (rows - 1)}, kind="sales") == found


@pytest.mark.parametrize(
    ("more", "first"),
    [
        ({}, "Items at 10 and up are the largest group, with 90% of the range."),
        (
            {"sold": 2},
            "Items at 10 and up bring in the most: 97% of estimated revenue, "
            "from 90% of units sold.",
        ),
        (
            {"order id": range(100)},
            "Orders of 10 and up bring in the most: 97% of revenue, from 90% of orders.",
        ),
        (
            {"order id": [row % 50 for row in range(100)]},
            "Items at 10 and up bring in the most: 97% of revenue, from 90% of order lines.",
        ),
        (
            {"order id": range(100), "qty": 2},
            "Items at 10 and up are the largest group, with 90% of units sold.",
        ),
    ],
)
def test_each_kind_has_its_own_words(more, first):
    found = findings({"price": [5] * 10 + [20] * 90} | more)
    assert next(iter(found.values())).message == first


def test_a_catalogue_has_no_finding_about_amounts():
    assert codes({"price": [5] * 10 + [20] * 90 + [9000]}) == ["largest_band", "busiest_price"]


def test_the_value_whose_mix_differs_most_stands_out():
    prices = [5, 20] * 1000 + [5] * 60 + [20] * 140 + [5] * 20 + [20] * 180
    found = findings({"brand": ["a"] * 2000 + ["b"] * 200 + ["c"] * 200, "price": prices})
    assert found["stands_out"].values == {
        "column": "brand",
        "name": "c",
        "band": 2,
        "share": 0.9,
        "share_of_others": 1140 / 2200,
    }


@pytest.mark.parametrize(("lines", "found"), [(1, True), (100, False)])
def test_a_few_long_orders_prove_nothing(lines, found):
    frame = {
        "order id": [*range(2000), *(5000 + np.arange(300) // lines)],
        "brand": ["a"] * 2000 + ["b"] * 300,
        "price": [5, 20] * 1000 + [20] * 300,
    }
    assert ("stands_out" in codes(frame)) == found


def shop_with_no_effect(seed, most_lines):
    """The lines of a synthetic order share their day, their brand and nearly their price."""
    random = np.random.default_rng(seed)
    order = np.repeat(np.arange(600), random.integers(1, most_lines + 1, 600))
    days = random.integers(0, (180, 730)[seed % 2], 600)
    return {
        "order id": order,
        "date": pd.Timestamp("2023-01-01") + pd.to_timedelta(days[order], "D"),
        "brand": random.choice(list("abcdef"), 600)[order],
        "unit price": (random.lognormal(2.5, 0.8, 600)[order] + random.random(len(order))).round(2),
        "quantity": random.geometric(0.4, len(order)),
    }


@pytest.mark.parametrize("most_lines", [1, 12])
def test_a_shop_with_no_effect_has_no_difference_of_mix(most_lines):
    found = (codes(shop_with_no_effect(seed, most_lines), edges=[8, 20]) for seed in range(100))
    assert sum(bool({"stands_out", "change_of_mix"} & set(one)) for one in found) <= 1


def daily(first, last, share_of_dear, rows=40):
    days = pd.date_range(first, last)
    dear = np.array([share_of_dear(day) for day in days])
    prices = np.where(np.arange(rows) < rows * dear[:, None], 20, 5)
    return {"order date": days.repeat(rows), "price": prices.ravel()}


@pytest.mark.parametrize("every", ["week", "month", "year"])
def test_the_same_months_are_compared_a_year_apart(every):
    def summer(day):
        return 0.75 if day.month in (7, 8) else 0.25

    assert "change_of_mix" not in codes(daily("2023-01-01", "2024-08-31", summer), every=every)
    dearer = daily("2023-01-01", "2024-03-15", lambda day: 0.5 if day.year == 2024 else 0.75)
    found = findings(dearer, every=every)["change_of_mix"]
    assert found.message == (
        "Items under 10 made up 50% of sales from January 2024 to February 2024, "
        "up from 25% a year earlier."
    )
    assert found.values["period_then"] == "2023-01..2023-02"


@pytest.mark.parametrize(("later", "year_apart"), [("2024-03-01", True), ("2024-09-01", False)])
def test_two_dates_are_a_year_apart_only_in_the_same_month(later, year_apart):
    frame = {"order date": np.repeat(["2023-03-01", later], 50), "price": np.repeat([5, 20], 50)}
    assert findings(frame)["change_of_mix"].values["year_apart"] == year_apart


def test_one_year_shows_no_trend():
    frame = daily("2024-03-01", "2024-08-31", lambda day: 0.75 if day.month == 8 else 0.25)
    found = findings(frame, every="month")["change_of_mix"]
    assert not found.values["year_apart"] and "may be seasonal" in found.message


@pytest.mark.parametrize(("odd_day", "found"), [(1, False), (15, True), (16, False)])
def test_the_first_and_last_days_may_be_unfinished(odd_day, found):
    frame = daily("2024-03-01", "2024-03-16", lambda day: float(day.day == odd_day))
    assert ("change_of_mix" in codes(frame, every="day")) == found


def test_weekends_are_no_change():
    frame = daily("2024-03-01", "2024-03-21", lambda day: float(day.weekday() > 4))
    assert "change_of_mix" not in codes(frame, every="day")


def test_a_period_is_spoken():
    names = "2024", "2024-Q1", "2024-03", "2024-W09", "2024-03-05"
    said = ["in 2024", "in Q1 2024", "in March 2024", "in week 9 of 2024", "on 5 March 2024"]
    assert [spoken_period(name) for name in names] == said


def test_one_row_names_its_product():
    frame = {"product": ["Mug"] * 40 + ["Piano"], "price": [20] * 40 + [800]}
    found = findings(frame, kind="sales")["one_row"]
    assert found.values["product"] == "Piano"
    assert found.message == (
        'A single sale, for "Piano", makes up 50% of revenue from items at 10 and up: 800 of 1,600.'
    )


def test_none_within_chance():
    found = []
    for seed in range(30):
        random = np.random.default_rng(seed)
        product = random.integers(0, 200, 900)
        frame = {
            "unit price": np.where(product % 2, 9.0, 10.0) + product % 20 / 100,
            "quantity": random.integers(1, 4, 900),
            "product": product,
            "date": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 366, 900), "D"),
        }
        found += codes(frame)
    assert set(found) <= {"earns_most"} and len(found) < 10


@pytest.mark.parametrize(("last", "found"), [("2024-03-31", True), ("2024-03-20", False)])
def test_a_part_period_is_never_compared(last, found):
    dates = pd.date_range("2024-01-01", last).repeat(20)
    prices = np.where((dates.month == 3) | (np.arange(len(dates)) % 2 == 0), 20, 5)
    assert ("change_of_mix" in codes({"date": dates, "price": prices}, every="month")) == found


@pytest.mark.parametrize(("dear", "found"), [(548, False), (552, True)])
def test_a_change_of_mix_must_be_five_points(dear, found):
    prices = (
        np.tile([20] * 500 + [5] * 500, 30).tolist()
        + np.tile([20] * dear + [5] * (1000 - dear), 30).tolist()
    )
    frame = {"date": np.repeat(["2024-01-01", "2024-02-01"], 30_000), "price": prices}
    assert ("change_of_mix" in codes(frame)) == found


@pytest.mark.parametrize(("cheap", "found"), [(595, False), (605, True)])
def test_demand_and_range_must_differ_by_a_quarter(cheap, found):
    product = np.arange(20_000)
    frame = {
        "product": product,
        "unit price": np.where(product % 2, 5, 20),
        "qty": np.where(product % 2, cheap, 1000 - cheap),
    }
    assert ("demand_and_range" in codes(frame)) == found


@pytest.mark.parametrize(
    ("rows", "large", "found"), [(19, 127, True), (19, 126, False), (18, 900, False)]
)
def test_one_row_must_make_a_quarter_of_a_band_of_twenty(rows, large, found):
    assert ("one_row" in codes({"price": [5] * 30 + [20] * rows + [large]}, kind="sales")) == found


def test_json_has_the_figures_of_each_finding():
    found = pricebands.report(
        pd.DataFrame({"price": [5] + [20] * 29}), edges=[10], kind="sales"
    ).to_dict()
    assert {finding["code"]: finding["values"] for finding in found["findings"]} == {
        "earns_most": {"band": 2, "share_of_amount": 580 / 585, "share_of_volume": 29 / 30},
        "busiest_price": {"price": 20, "rows": 29, "weight": None},
    }


def test_a_columns_name_does_not_change_what_is_said_or_drawn(tmp_path):
    def page(name):
        frame = pd.DataFrame({"price": [5] * 30 + [20] * 30, "product": list("abc") * 20, name: 2})
        pricebands.report(frame, edges=[10], sum=name).save(tmp_path / "page.html")
        return re.findall(r"[\d.]+%", (tmp_path / "page.html").read_text(encoding="utf-8"))

    assert page("Products") == page("Tax")


@pytest.mark.parametrize(("dear", "found"), [(290, True), (300, False)])
def test_one_row_must_make_a_hundredth_of_all_revenue(dear, found):
    prices = [1] * 19 + [9] + [dear / 10] * 30
    assert ("one_row" in codes({"price": prices}, kind="sales")) == found


@pytest.mark.parametrize(
    ("then", "now", "words"),
    [
        (0.75, 0.5, "50% of sales in January 2024, up from 25% a year earlier."),
        (0.5, 0.75, "25% of sales in January 2024, down from 50% a year earlier."),
    ],
)
def test_direction_of_a_change_over_a_year(then, now, words):
    frame = daily("2023-01-01", "2024-01-31", lambda day: now if day.year == 2024 else then)
    assert findings(frame)["change_of_mix"].message == f"Items under 10 made up {words}"


@pytest.mark.parametrize(("then", "now"), [(25, 75), (75, 25)])
@pytest.mark.parametrize(
    ("every", "last", "words"),
    [
        ("week", 28, "in week 3 of 2024, against {}% in week 2 of 2024. Two weeks are"),
        ("day", 16, "on 15 January 2024, against {}% on 1 January 2024. Two days are"),
    ],
)
def test_direction_of_a_short_change(then, now, every, last, words):
    first = "2024-01-01" if every == "week" else "2023-12-31"
    frame = daily(first, f"2024-01-{last}", lambda day: 1 - (then, now)[day.day >= 15] / 100, 100)
    assert findings(frame, every=every)["change_of_mix"].message == (
        f"Items under 10 made up {now}% of sales {words.format(then)} too few to show a trend."
    )


def test_direction_is_that_of_the_largest_change():
    frame = daily("2024-03-01", "2024-05-31", lambda day: {3: 0.25, 4: 0.5, 5: 0.75}[day.month])
    found = findings(frame, every="month")["change_of_mix"].values
    assert (found["period_then"], found["period_now"]) == ("2024-03", "2024-05")


@pytest.mark.parametrize(
    ("units", "words"),
    [
        ((6, 1, 1), "make up 75% of units sold, although they are only 36% of the products."),
        ((1, 10, 9), "are 36% of the products, but make up only 5% of units sold."),
    ],
)
def test_direction_of_demand_and_range(units, words):
    # 200 of the products are in two bands, and count in each.
    frame = {
        "product": np.arange(3000) % 2800,
        "unit price": np.repeat([5, 20, 50], 1000),
        "qty": np.repeat(units, 1000),
    }
    found = findings(frame, edges=[10, 30], price_is="unit")["demand_and_range"]
    assert found.message == f"Items under 10 {words}"
    assert found.values["share_of_products"] == 1000 / 2800


@pytest.mark.parametrize(
    ("prices", "items", "earned", "common"),
    [([5] * 90 + [20] * 10, "under 10", 69, 5), ([5] * 10 + [20] * 90, "at 10 and up", 97, 20)],
)
def test_direction_of_the_leading_band_and_price(prices, items, earned, common):
    assert [one.message for one in findings({"price": prices}, kind="sales").values()] == [
        f"Items {items} bring in the most: {earned}% of revenue, from 90% of sales.",
        f"The most common price is {common}, with 90 sales.",
    ]
    assert [one.message for one in findings({"price": prices}).values()] == [
        f"Items {items} are the largest group, with 90% of the range.",
        f"The most common price is {common}, with 90 items.",
    ]


@pytest.mark.parametrize(("usual", "rare", "items"), [(5, 20, "under 10"), (20, 5, "at 10 and up")])
def test_direction_of_a_value_that_stands_out(usual, rare, items):
    prices = [5, 20] * 500 + [usual] * 90 + [rare] * 10
    assert findings({"brand": ["a"] * 1000 + ["b"] * 100, "price": prices})[
        "stands_out"
    ].message == (
        f'In "brand", "b" stands out: items {items} make up 90% of its range, '
        "against 50% for the others."
    )


@pytest.mark.parametrize(
    ("units", "words"),
    [
        (20, "makes up 25% of revenue from items at 10 and up: 400 of 1,600."),
        (-20, "comes to −400, while all revenue from items at 10 and up nets to 800."),
    ],
)
def test_direction_of_the_one_largest_row(units, words):
    # The cheaper band has a heavy row too, but a smaller one.
    frame = {"unit price": [5] * 21 + [20] * 61, "qty": [1] * 20 + [20] + [1] * 60 + [units]}
    found = findings(frame, kind="sales", price_is="unit")["one_row"]
    assert found.message == f"A single order line {words}"
