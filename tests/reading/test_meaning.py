"""A report works out what its rows are, what the price is for, and which rows were sales."""

import duckdb
import pandas as pd
import pytest
from support import table_text

import pricebands
from pricebands.analyses.report.summary import summary_of
from pricebands.analyses.report.words import worded
from pricebands.reading.meaning import listings as snapshots


@pytest.fixture
def report(file):
    def of(header, rows, **options):
        path = file(table_text(header.split(","), rows))
        return pricebands.report(path, **options).to_dict()

    return of


@pytest.mark.parametrize(
    ("header", "cells", "kind"),
    [
        ("order id", ["A1"], "sales"),
        ("order date", ["2024-01-05"], "sales"),
        ("date,quantity", ["2024-01-05", 2], "sales"),
        ("date,sold", ["2024-01-05", 2], "sales"),
        ("sold", [2], "listings"),
        ("update_time,sale_count", ["2024-01-05", 2], "listings"),
        ("date,note", ["2024-01-05", "35人付款"], "listings"),
        ("quantity", [2], "catalogue"),
        ("date", ["2024-01-05"], "catalogue"),
        ("date,stock", ["2024-01-05", 2], "catalogue"),
        ("Last Visited,quantity", ["2024-01-05", 2], "catalogue"),
    ],
)
def test_the_kind_shows_in_the_columns(report, header, cells, kind):
    rows = [[price, *cells] for price in (5, 20)]
    assert report(f"price,{header}", rows)["kind"] == kind
    assert report(f"price,{header}", rows, kind="sales")["kind"] == "sales"


@pytest.mark.parametrize(
    ("name", "price_is", "amount"),
    [("unit price", "unit", 50), ("price", None, 15), ("Sales", "line_total", 15)],
)
def test_with_no_evidence_the_name_decides(report, name, price_is, amount):
    found = report(f"order,{name},quantity", [[1, "5.0", 2], [2, "10.0", 4]])
    assert (found["price_is"], found["all"]["amount"]) == (price_is, amount)
    assert found["has_revenue"] == (price_is is not None)


def test_a_price_is_its_own_total_where_every_row_is_one_unit(report):
    assert report("order,price,quantity", [[1, 5, 1], [2, 9, 1]])["has_revenue"]


@pytest.mark.parametrize(("fitting", "price_is"), [(7, "unit"), (6, None)])
def test_another_column_must_fit_a_third_of_the_rows(report, fitting, price_is):
    rows = [[n, 5 + n, 2, (5 + n) * (2 if n < fitting else 7)] for n in range(20)]
    assert report("order,price,qty,x", rows)["price_is"] == price_is


def test_one_fitting_row_is_chance(report):
    assert report("order,price,qty,x", [[1, 5, 2, 10], [2, 7, 1, 7]])["price_is"] is None


def test_evidence_beats_the_name_and_a_chosen_total_is_banded_by_the_unit(report):
    rows = [[1, 20, 2, 10], [2, 90, 3, 30], [3, 7, 0, 7]]
    rows += [[order, 40, 2, 20] for order in (4, 5, 6)]
    found = report("order,unit price,qty,x", rows, edges=[15])
    assert [band["amount"] for band in found["bands"]] == [27, 210]
    named = report("order,unit price,qty,x", rows, edges=[15], column="unit price")
    assert [band["amount"] for band in named["bands"]] == [7, 230]


@pytest.mark.parametrize(
    ("powers", "price_is"),
    [
        ([0.29] * 4, "unit"),
        ([0.31] * 4, None),
        ([0.71] * 4, "line_total"),
        ([0.69] * 4, None),
        ([0.1] * 3, None),
        ([0.005], "unit"),
        ([0.015], None),
        ([0, 0, 0, 0, 1, 1], "unit"),
        ([0, 0, 0, 1, 1], None),
    ],
)
def test_products_vote(report, powers, price_is):
    rows = [[1, f"p{n}", f"{100 * q**x:.2f}", q] for n, x in enumerate(powers) for q in (1, 4)]
    assert report("order,product,price,qty", rows)["price_is"] == price_is


@pytest.mark.parametrize(("paid", "amount"), [(0.51, 102), (0.49, 98), (1.2, None)])
def test_a_total_after_discounts_is_the_revenue(report, paid, amount):
    rows = [[n, 50, 2, 100 * paid] for n in range(2)]
    found = report("order,unit price,qty,net sales", rows)
    assert (found["all"]["amount"] if found["has_revenue"] else None) == amount


STATUSES = "order,unit price,qty,status"


def test_rows_that_were_no_sales_are_shown_by_status(report):
    statuses = ["paid", "Cancelled", "cancelled", "refunded", "partially refunded", "odd"]
    rows = [[n, 10**n, 2, status] for n, status in enumerate(statuses)]
    found = report(STATUSES, rows)
    assert (found["all"]["amount"], found["input"]["skipped"]["not_sold"]) == (220_002, 3)
    assert [list(line.values()) for line in found["left_out"]] == [
        ["status", "refunded", 1, 2000],
        ["status", "Cancelled", 2, 220],
    ]
    assert report(STATUSES, rows, where="status!=odd")["all"]["amount"] == 22_222
    assert report(STATUSES, rows, qty="qty", no_guess=True)["all"]["amount"] == 222_222


@pytest.mark.parametrize(
    ("last", "amount"),
    [
        ([30, -1, "paid"], 10),
        ([-30, 1, "refunded"], 10),
        ([-2, 1, "paid"], 8),
        ([5, -1, "void"], 10),
    ],
)
def test_a_refund_is_taken_off_once(report, last, amount):
    rows = [[1, 10, 1, "paid"], [2, 30, 1, "refunded"], [3, *last]]
    assert report(STATUSES, rows)["all"]["amount"] == amount


def test_a_later_file_may_have_a_status_of_its_own(file):
    first = file("order,unit price,qty\n1,10,1\n", "a.csv")
    second = file(f"{STATUSES}\n2,5,1,paid\n3,70,1,failed\n", "b.csv")
    assert pricebands.report([first, second]).all.amount == 15


def test_a_file_of_nothing_but_cancelled_orders_says_so(report):
    with pytest.raises(pricebands.DataError, match=r'status of every row .* "cancelled" in "'):
        report(STATUSES, [[1, 10, 1, "cancelled"]])


def test_shopify_s_subtotal_is_shared_among_all_lines_of_its_order(report):
    header = "Name,Subtotal,Lineitem quantity,Lineitem name,Lineitem price"
    rows = [["#1", 104, 1, "Mug", 10], ["#1", "", 2, "Lamp", 60], ["#2", 0, 1, "Gift", 0]]
    assert report(header, rows)["all"]["amount"] == 104
    assert report(header, rows, where="Lineitem name=Lamp")["all"]["amount"] == 96


def listed(days, products, twice=0):
    rows = [[f"2024-11-{1 + day:02}", n, 10 + n, day] for n in range(products) for day in days(n)]
    return rows + rows[:twice]


@pytest.mark.parametrize(
    ("rows", "superseded"),
    [
        (listed(lambda n: [0, 1], 20), 20),
        (listed(lambda n: [0, 1] if n else [0], 20), 0),
        (listed(lambda n: [n % 8, (n + 1) % 8], 18), 18),
        (listed(lambda n: [n % 9, (n + 1) % 9], 18), 0),
        (listed(lambda n: [0, 1], 20, twice=2), 22),
        (listed(lambda n: [0, 1], 19, twice=2), 0),
    ],
)
def test_snapshots_count_each_product_s_latest_row(report, rows, superseded):
    found = report("update_time,id,price,sold", rows)
    assert found["input"]["skipped"]["superseded"] == superseded
    frame = pd.DataFrame(rows, columns=["update_time", "id", "price", "sold"])
    assert pricebands.report(duckdb.from_df(frame)).to_dict()["all"] == found["all"]


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    ("winner", "loser"),
    [
        pytest.param(("2024-11-02", 500, 7), ("2024-11-01", 900, 9), id="the later day"),
        pytest.param(("2024-11-02", 500, 9), ("2024-11-02", 900, 7), id="then more sold"),
        pytest.param(("2024-11-02", 900, 7), ("2024-11-02", 500, 7), id="then the dearer"),
    ],
)
def test_a_tie_among_a_product_s_snapshots_is_broken_in_one_order(report, winner, loser, step):
    tied = [[day, 99, price, sold] for day, price, sold in (winner, loser)][::step]
    rows = [["2024-11-01", 99, 400, 0], *tied, *listed(lambda n: [0, 1], 40)]
    dearest = report("update_time,id,price,sold", rows, edges=[100])["bands"][-1]
    _, price, sold = winner
    assert (dearest["rows"], dearest["units"], dearest["amount"]) == (1, sold, price * sold)


def test_snapshots_are_told_from_a_sample_of_products(report, monkeypatch):
    monkeypatch.setattr(snapshots, "TESTED_ROWS", 30)
    monkeypatch.setattr(snapshots, "MERGED_FROM", 0)
    found = report("update_time,id,price,sold", listed(lambda n: [2, 0, 1], 200))
    assert (found["all"]["rows"], found["all"]["units"]) == (200, 400)


def test_a_mean_is_over_units_and_a_percentage_is_never_summed(report):
    header, rows = "unit price,qty,off", [[5, 3, "10%"], [9, 1, "50%"], [7, 9, ""]]
    assert report(header, rows, mean="off")["all"]["means"] == {"off": 0.2}
    with pytest.raises(pricebands.DataError, match="mean="):
        report(header, rows, sum="off")


def test_labels_carry_the_currency_of_a_currency_column(report):
    found = report("price,currency", [[5, "INR"], [90, "INR"]], edges=[10])
    assert found["bands"][0]["label"] == "Under ₹10"


@pytest.mark.parametrize("more", [{"count": "title"}, {"across": "title"}, {"sum": "id"}])
def test_one_more_figure_changes_no_other(report, more):
    rows = [[n, f"Hat {n} v{d}", 5 + n, f"2024-01-0{d}"] for d in (1, 2, 3) for n in range(40)]
    plain, asked = (report("id,title,price,update_time", rows, **one) for one in ({}, more))
    assert asked["input"] == plain["input"] and asked["all"]["rows"] == 40
    assert asked["columns"]["product"] == "id"


def test_a_named_profit_is_a_margin(file):
    path = file("order,price,Profit\n1,10,2\n2,30,5\n")
    assert "Margin" in dict(summary_of(pricebands.report(path, sum="Profit")).totals)


def test_closing_prices_are_no_sales(report):
    rows = [["2024-01-05", 5], ["2024-01-06", 20]]
    assert report("date,close", rows, column="close")["kind"] == "catalogue"


@pytest.mark.parametrize(
    ("name", "cell", "amount"),
    [
        ("Discount amount", "1.50", 28.5),
        ("Discount", "1.50", None),
        ("Discount", "1", None),
        ("Discount", "15%", 28.5),
        ("Discount rate", "15", 28.5),
    ],
)
def test_a_discount_is_taken_off_or_there_is_no_revenue(report, name, cell, amount):
    found = report(f"order,unit price,quantity,{name}", [[1, 5, 2, cell], [2, 20, 1, 0]])
    assert (found["all"]["amount"] if found["has_revenue"] else None) == amount


def test_a_guess_with_no_value_in_a_used_row_leaves_the_plan(report):
    found = report(
        "price,title,brand", [["", "Hat", "A"], ["", "Cap", "B"], [5, "", ""], [9, "", ""]]
    )
    assert (found["columns"]["product"], found["columns"]["across"]) == (None, [])


@pytest.mark.parametrize(("first", "parts"), [("01-02", []), ("01-03", ["2021-01"])])
def test_january_is_whole_without_new_years_day(report, first, parts):
    days = pd.date_range(f"2021-{first}", "2021-02-28").strftime("%Y-%m-%d")
    found = report("order date,price", [[day, 5 + n] for n, day in enumerate(days)], every="month")
    assert found["over_time"]["part_periods"] == parts


@pytest.mark.parametrize(("low", "words"), [(0, "Free items"), (-1, "Items at zero or less")])
def test_a_band_of_zeros_is_called_free(file, low, words):
    found = pricebands.report(file(f"price\n0\n0\n{low}\n5\n6\n20\n21\n"), scale="log")
    finding = worded(found, "largest_band", {"band": 0, "share_of_volume": 0.4})
    assert finding.message.startswith(words)


@pytest.mark.parametrize(
    ("period", "words"), [("2024-W09", "Two weeks"), ("2024-03-01", "Two days")]
)
def test_weeks_and_days_are_not_called_seasonal(file, period, words):
    found = pricebands.report(file("price\n5\n20\n"), edges=[10])
    values = {"band": 1, "share_then": 0.2, "share_now": 0.5, "year_apart": False}
    values |= {"period_then": period, "period_now": period}
    assert words in worded(found, "change_of_mix", values).message


@pytest.mark.parametrize(("name", "kind"), [("Reorder Level", "catalogue"), ("Shelf", "sales")])
def test_a_quantity_in_a_stock_list_was_not_sold(report, name, kind):
    assert report(f"Unit Price,Quantity,{name}", [[5, 20, 3], [9, 40, 3]])["kind"] == kind


def test_woocommerce_calls_its_price_a_cost(report):
    rows = [[1, "15.50", "Hat", 2, 5], [2, "25.50", "Hat", 4, 5], [3, "14.50", "Cap", 1, 9]]
    found = report("Order Number,Order Total Amount,Item Name,Quantity,Item Cost", rows)
    assert (found["columns"]["price"], found["all"]["amount"]) == ("Item Cost", 39)
