"""`auto` and the reports share one reading and one fit, which the band file records."""

import csv
import io
import json
from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pricebands
from pricebands.reading import usual_prices
from pricebands.reading.usual_prices import PricesPaid, prices_paid


def sales(products=60, rows=1500, factor=1, seed=0):
    """Make lines whose price is only a total. Cheap products sell most, and some are cancelled."""
    random = np.random.default_rng(seed)
    shelf = np.geomspace(2, 400, products).round(2) * factor
    weights = 1 / np.arange(1, products + 1)
    sold = np.append(np.arange(products), random.choice(products, rows, p=weights / weights.sum()))
    units = random.integers(1, 5, len(sold))
    is_cancelled = (np.arange(len(sold)) % 10 == 0) & (np.arange(len(sold)) >= products)
    return pd.DataFrame(
        {
            "Order ID": np.arange(len(sold)),
            "Product": [f"item {number}" for number in sold],
            "Category": np.where(sold % 2, "odd", "even"),
            "Quantity": units,
            "Line total": (shelf[sold] * units).round(2),
            "Status": np.where(is_cancelled, "Cancelled", "Paid"),
        }
    )


@pytest.fixture
def orders(file):
    return lambda name="orders.csv", **how: file(sales(**how).to_csv(index=False), name)


@pytest.mark.parametrize(
    "options", [(), ("--tiers-of", "rows"), ("-k", 3), ("--where", "Category=odd"), ("--no-guess",)]
)
def test_auto_and_report_have_the_same_edges(cli, orders, options):
    auto, report = (cli.json(command, orders(), *options) for command in ("auto", "report"))
    assert auto["edges"] == report["edges"]
    assert [band["count"] for band in auto["bands"]] == [band["rows"] for band in report["bands"]]


@pytest.mark.parametrize(
    "frame", [lambda one: one, pl.from_pandas, lambda one: pl.from_pandas(one).lazy()]
)
def test_edges_are_those_of_the_price_list(frame):
    found = pricebands.auto(frame(sales()))
    assert found.edges == pricebands.auto(np.geomspace(2, 400, 60).round(2)).edges
    assert found.edges != pricebands.auto(frame(sales()), tiers_of="rows").edges
    assert found.details["products"] == 60
    assert found.input.skipped.not_sold == 150


@pytest.mark.parametrize(("products", "expected"), [(19, None), (20, 20)])
def test_twenty_products_are_enough(products, expected):
    assert pricebands.auto(sales(products)).details.get("products") == expected
    assert pricebands.auto(sales(products), tiers_of="products").details["products"] == products


def test_weights_mean_rows(cli, orders):
    assert "products" not in cli.json("auto", orders(), "--weight", "Quantity")["details"]
    refusal = cli.refusal(
        "auto", orders(), "--sum-per", "Order ID", "--tiers-of", "products", status=2
    )
    assert "--sum-per" in refusal


def test_a_weight_does_not_make_a_line_s_total_a_unit_price():
    plain, weighted = (pricebands.report(sales(), weights=name) for name in (None, "Quantity"))
    assert weighted.all.amount == plain.all.amount
    bands = pricebands.auto(sales(), weights="Quantity")
    assert (bands.edges, bands.reading.divide_by) == (weighted.fit.edges, "Quantity")
    assert pricebands.check(sales(), bands).psi == pytest.approx(0)


def test_order_numbers_that_restart_make_no_band_file():
    till = sales().assign(Date=np.repeat(["2026-01-01", "2026-01-02"], 780))
    till["Order ID"] %= 780
    with pytest.raises(pricebands.DataError, match="several days"):
        pricebands.auto(till, sum_per="Order ID")


def test_tiers_of_products_need_a_product():
    with pytest.raises(pricebands.DataError, match="product="):
        pricebands.auto(sales().drop(columns="Product"), tiers_of="products")


def test_no_guess_bands_every_row_as_it_stands(cli, orders):
    found = cli.json("auto", orders(), "--no-guess")
    assert found["edges"] == pricebands.auto(sales()["Line total"].to_numpy()).edges
    assert (found["format"], found["input"]["used"]) == ("pricebands/1", 1560)


def test_label_gives_each_sold_row_the_band_of_the_report(cli, orders, saved):
    bands = saved("auto", orders(), "--by", "Category")
    rows = csv.DictReader(io.StringIO(cli.out("label", orders(), "--bands", bands)))
    labelled = Counter(
        (row["Category"], int(row["band"])) for row in rows if row["Status"] == "Paid"
    )
    groups = cli.json("report", orders(), "--by", "Category")["groups"].items()
    assert labelled == {
        (name, one["band"]): one["rows"] for name, of in groups for one in of["bands"]
    }


def test_check_takes_the_same_rows_and_sees_a_change(cli, orders, saved):
    bands = saved("auto", orders())
    found = cli.json("check", orders(), "--bands", bands)
    assert (found["input"]["used"], found["psi"]) == (1410, pytest.approx(0))
    assert cli("check", orders("cents.csv", factor=100), "--bands", bands).status == 3


def test_check_needs_only_the_columns_of_the_price(cli, orders, saved, file):
    bare = file(sales()[["Quantity", "Line total"]].to_csv(index=False), "bare.csv")
    assert cli.json("check", bare, "--bands", saved("auto", orders()))["input"]["used"] == 1560


def test_a_day_that_sells_part_of_the_range_keeps_the_edges():
    first = pricebands.auto(sales(products=200, rows=5000))
    for rows in 10, 60, 400:
        day = sales(products=200, rows=rows, seed=rows).iloc[200:]
        again = pricebands.auto(day, previous=first)
        assert (again.edges, again.details["products"]) == (first.edges, 200)
        assert again.reading.layout == first.reading.layout
        assert not pricebands.check(day, first).drifted


def test_previous_gives_way_to_new_prices_or_to_the_option():
    first = pricebands.auto(sales())
    dearer = sales(factor=30)
    assert pricebands.auto(dearer, previous=first).edges == pricebands.auto(dearer).edges
    of_rows = pricebands.auto(sales(), tiers_of="rows")
    assert pricebands.auto(sales(), previous=first, tiers_of="rows").edges == of_rows.edges


def test_previous_reads_as_a_band_file_without_a_layout_did():
    old = pricebands.auto(sales(), no_guess=True)
    again = pricebands.auto(sales(), previous=old)
    assert (again.edges, again.input.used) == (old.edges, 1560)


def test_amounts_in_cents_are_labelled_and_checked_in_whole_units(cli, file, saved):
    layout = file(
        'format = "pricebands-layout/1"\ncents_except = ["JPY"]\n[columns]\nprice = "amount"\n',
        "cents.toml",
    )
    path = file("id,amount\n" + "".join(f"{at},{[500, 2500, 9000][at % 3]}\n" for at in range(90)))
    bands = saved("auto", path, "--layout", layout)
    assert json.loads(bands.read_text())["format"] == "pricebands/3"
    assert max(pricebands.load(bands).edges) < 90
    rows = csv.DictReader(io.StringIO(cli.out("label", path, "--bands", bands)))
    assert [row["band"] for row in rows][:3] == ["1", "2", "3"]
    assert cli("check", path, "--bands", bands).status == 0
    assert "amount ÷ 100" in cli.refusal("export", bands, status=2)


def test_a_layout_beside_check_does_not_change_the_price(cli, orders, saved, file):
    keys = 'price_is = "unit"\n[columns]\nprice = "Line total"\n[input]\ndelimiter = ","\n'
    layout = file(f'format = "pricebands-layout/1"\n{keys}', "shop.toml")
    bands = saved("auto", orders(), "--layout", layout, "--divide-by", "Quantity")
    assert cli.json("check", orders(), "--bands", bands, "--layout", layout)["psi"] < 1e-9
    again = cli.json("auto", orders(), "--layout", layout, "--previous", bands)
    assert again["reading"]["divide_by"] == "Quantity"


def test_a_report_is_no_band_file(cli, orders, saved):
    assert "pricebands auto" in cli.refusal("label", orders(), "--bands", saved("report", orders()))


def test_no_tier_is_narrower_than_a_tenth_unless_asked_for():
    prices = np.linspace(16, 19, 400).round(2)
    assert all(high / low > 1.0999 for low, high in pairwise(pricebands.auto(prices).edges))
    assert any(high < 1.1 * low for low, high in pairwise(pricebands.auto(prices, 5).edges))


@given(
    st.lists(
        st.tuples(st.integers(0, 2), st.integers(1, 4), st.sampled_from([-1, 0, 2, 2.5, 9])),
        min_size=1,
    )
)
def test_the_usual_price_is_the_commonest_above_zero(rows):
    def part(row):
        group, product, price = row
        return PricesPaid(
            np.array([group]), np.array([product], np.uint64), np.array([price], float), np.ones(1)
        )

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(usual_prices, "WAITING_ROWS", 3)
        usual = prices_paid(map(part, rows)).usual()
    ranked = sorted(
        Counter(row for row in rows if row[2] > 0).items(), key=lambda one: (one[1], one[0][2])
    )
    expected = {(group, product): price for (group, product, price), _ in ranked}
    assert (
        dict(zip(zip(usual.groups, usual.products, strict=True), usual.prices, strict=True))
        == expected
    )


def test_a_plain_catalogue_needs_no_layout():
    catalogue = pd.DataFrame({"Product": list("abc"), "Price": [5, 20, 90]})
    assert pricebands.auto(catalogue).reading.layout is None


def test_check_takes_another_price_column():
    renamed = sales().rename(columns={"Line total": "Paid"})
    assert pricebands.check(renamed, pricebands.auto(sales()), column="Paid").psi < 1e-9


def test_check_and_the_fit_score_the_rows_alike():
    rows = sales()
    rows.loc[1, "Line total"] = 1e9
    bands = pricebands.auto(rows)
    assert pricebands.check(rows, bands).gvf == bands.details["gvf_with_extremes_clamped"]
