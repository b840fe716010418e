"""Small tables whose revenue is known, for each rule and on each side of each threshold.

A table is written as its header and its rows, with spaces between the rows. A revenue of None
is one that is withheld.
"""

import datetime
import random
import shlex

import numpy as np
import polars as pl
import pytest

import pricebands
from pricebands.analyses.report.summary import steps_tables
from pricebands.reading.meaning import arithmetic, settling
from pricebands.reading.meaning import arithmetic as votes
from pricebands.reading.meaning import listings as snapshots

LINES = "Order,Product,Unit price,Quantity"
# Each is a price and a quantity, and together they come to 571.
GOODS = [(12, 2), (35, 1), (8, 3), (60, 2), (19, 4), (44, 2), (27, 3), (41, 3)]


def text_of(header, rows):
    rows = rows.split() if isinstance(rows, str) else [",".join(map(str, row)) for row in rows]
    return "\n".join([header, *rows, ""]).replace("_", " ")


def goods(more):
    """Gives rows for LINES, with the cells that `more` makes of a row's number and its worth."""
    return [
        [at, f"p{at}", price, units, *(f"{cell:.2f}" for cell in more(at, price * units))]
        for at, (price, units) in enumerate(GOODS)
    ]


def revenue_in(found):
    """Gives a report's revenue, after checking that the statement leads to it."""
    if found["revenue"] is None:
        assert not found["has_revenue"]
        return None
    amount = found["all"]["amount"]
    assert sum(step["amount"] for step in found["revenue"]["steps"]) == pytest.approx(amount)
    return round(amount, 2)


def statuses(found, key):
    return {one["value"]: (one["rows"], one["amount"]) for one in found[key]}


@pytest.fixture
def report(file):
    def of(header, rows, **options):
        return pricebands.report(file(text_of(header, rows)), edges=[30], **options).to_dict()

    return of


@pytest.fixture
def revenue(report):
    return lambda header, rows, **options: revenue_in(report(header, rows, **options))


# Arithmetic finds the relations, and names label the terms.


def test_the_first_basis_that_applies_wins(report):
    plain, totalled = goods(lambda *_: []), goods(lambda _, worth: [worth])
    shopify = "Name,Subtotal,Lineitem quantity,Lineitem price"
    found = (
        report(shopify, "#1,8,1,10", revenue="Subtotal"),
        report(shopify, "#1,8,1,10"),
        report(f"{LINES},Total", totalled),
        report(LINES, plain),
    )
    assert [one["revenue"]["basis"] for one in found] == ["option", "layout", "arithmetic", "name"]


def test_a_total_shows_the_price_to_be_for_one_unit_and_its_extras_stay_out(revenue):
    rows = goods(lambda at, worth: [3 + at, worth * 0.08, worth * 1.08 + 3 + at])
    assert revenue("Order,Product,Sold For,Quantity,Shipping,Tax,Total", rows) == 571


def test_a_total_shows_which_column_is_the_quantity(report):
    found = report("Order,Product,Unit price,Boxes,Total", goods(lambda _, worth: [worth]))
    assert (found["columns"]["qty"], found["all"]["units"], revenue_in(found)) == ("Boxes", 20, 571)


@pytest.mark.parametrize(("name", "kind"), [("Boxes", "sales"), ("In stock", "catalogue")])
def test_a_total_shows_rows_to_be_sales_unless_it_is_of_stock(report, name, kind):
    rows = [row[1:] for row in goods(lambda _, worth: [worth])]
    assert report(f"Product,Unit price,{name},Total", rows)["kind"] == kind


def test_a_letter_may_start_a_name(report):
    found = report("Order,Product,RPrice,RQty,LineTotal", goods(lambda _, worth: [worth]))
    assert (found["columns"]["price"], found["all"]["units"]) == ("RPrice", 20)


def test_a_total_shows_a_discount_to_be_for_each_unit(revenue):
    rows = goods(lambda at, worth: [3, 20 + at, worth - 3 * GOODS[at][1] + 20 + at])
    assert revenue(f"{LINES},Discount,Shipping,Total", rows) == 511


def test_a_discount_shows_which_price_is_after_it(revenue):
    rows = goods(lambda at, _: [10, GOODS[at][0] * 0.9])
    assert (
        revenue("Order,Product,Gross Price,Quantity,Discount %,Net Price", rows, qty="Quantity")
        == 513.9
    )


@pytest.mark.parametrize(("rows", "price_is"), [(4, "unit"), (5, "line_total")])
def test_five_rows_overrule_a_plain_name(report, rows, price_is):
    rows = [[at, 2 * (10 + at), 2, 10 + at] for at in range(rows)]
    assert report("Order,Unit price,Quantity,x", rows, column="Unit price")["price_is"] == price_is


def test_a_name_that_the_products_surely_contradict_is_withheld(revenue):
    def rows(products):
        return [[f"{at}-{n}", f"p{at}", (10 + at) * n, n] for at in range(products) for n in (1, 2)]

    assert revenue(LINES, rows(4)) is None
    assert revenue(LINES, rows(3)) == 165


@pytest.mark.parametrize("price", ["Price", "Unit price"])
def test_a_price_beside_a_small_whole_amount_is_withheld(revenue, price):
    assert revenue(f"Order,{price},Amount", "1,12.50,2 2,30.00,1 3,8.25,3") is None


# What a row says it took is its revenue.


def test_takings_count_however_deep_the_discount(revenue):
    rows = goods(lambda at, worth: [{0: 1, 3: 0.5}.get(at, worth)])
    assert revenue(f"{LINES},Line total", rows) == 571 - 23 - 119.5


@pytest.mark.parametrize(
    ("name", "cell", "amount"),
    [
        ("Discount amount", "5", 105),
        ("Discount amount", "-5", 105),
        ("Discount per unit", "5", 100),
        ("Discount", "0.25", 90),
        ("Discount", "25%", 90),
        ("Discount %", "25", 90),
        ("Discount Applied", "0.25", 90),
        ("Discount Applied", "1", 110),
    ],
)
def test_a_discount_comes_off_in_its_form(revenue, name, cell, amount):
    assert revenue(f"{LINES},{name}", f"1,Lamp,40,2,{cell} 2,Mug,10,3,0") == amount


@pytest.mark.parametrize("name", ["Amount due", "Payout", "Profit"])
def test_other_money_is_never_takings(revenue, name):
    rows = goods(lambda at, worth: [worth * (1 - at / 20)])
    assert revenue(f"{LINES},{name}", rows) == 571


@pytest.mark.parametrize(("name", "cell"), [("Cut", "5"), ("Cut", "0.0625"), ("Cut", "6.25%")])
def test_less_takes_off_amounts_or_rates(revenue, name, cell):
    assert revenue(f"{LINES},{name}", f"1,Lamp,40,2,{cell} 2,Mug,10,3,0", less=name) == 105


# Every column of money is accounted for.


def test_a_restated_discount_comes_off_once(revenue):
    rows = goods(lambda _, worth: [worth / 10, 10])
    assert revenue(f"{LINES},Discount amount,Discount %", rows) == 513.9


def test_a_discount_inside_the_takings_comes_off_once(revenue):
    rows = goods(lambda _, worth: [2, worth - 2])
    assert revenue(f"{LINES},Discount amount,Line total", rows) == 555


def test_products_show_a_price_to_be_after_its_discount(revenue):
    rows = "1,Lamp,40,1,0 2,Lamp,30,1,25 3,Mug,10,2,0 4,Mug,9,2,10"
    assert revenue(f"{LINES},Discount %", rows) == 108


@pytest.mark.parametrize(("discounted", "amount"), [(4, 571 - 4 * 2.37), (5, 571)])
def test_five_rows_show_a_discount_to_be_inside_the_subtotal(revenue, discounted, amount):
    rows = goods(lambda at, worth: [worth, 2.37 * (at < discounted), 3 + at, worth + 3 + at])
    header = "Order,Subtotal,Discount amount,Shipping,Order total"
    assert revenue(header, [[row[0], *row[4:]] for row in rows]) == pytest.approx(amount)


def test_a_stated_total_is_offered_beside_a_discount_that_cannot_be_read(report):
    header, rows = f"{LINES},Discount,Line total", "1,Mug,10,2,0,20 2,Rug,90,2,2_for_150,150"
    rows += " 3,Pen,5,3,0,15 4,Cup,7,2,1,13"
    [reading] = report(header, rows)["readings"]
    assert (reading["formula"], reading["amount"]) == ('"Line total"', 198)


@pytest.mark.parametrize(("rows", "amount"), [(4, None), (5, 71724)])
def test_five_prices_under_their_list_prices_are_after_the_discount(revenue, rows, amount):
    prices = [
        (6990, 20.6, 5552),
        (9990, 9.5, 9044),
        (5990, 15.6, 5053),
        (6990, 19.5, 5630),
        (12990, 18.5, 10583),
    ]
    rows = [[at, *one, 2, 2 * one[2]] for at, one in enumerate(prices[:rows])]
    assert revenue("Order,MRP,Discount %,Selling price,Quantity,Revenue", rows) == amount


def test_a_column_that_repeats_the_quantity_is_no_money(revenue):
    rows = goods(lambda at, worth: [GOODS[at][1], worth])
    assert revenue("Order,Product,Price,Quantity,Moved,Total", rows) == 571


def test_totals_with_quantities_and_discounts_are_sales(revenue):
    rows = [[units, price * units + 2.5, 2.5, price * units + 0.0] for price, units in GOODS]
    assert revenue("Quantity,Gross amount,Discount amount,Net amount", rows) == 571


@pytest.mark.parametrize(("share", "is_once"), [(0.74, True), (0.76, False), (1, False)])
def test_a_total_that_is_spread_evenly_over_its_lines_does_not_count_once(report, share, is_once):
    rows = [
        [at, f"p{at}-{line}", price, 1, f"{(60 + at) / 2 * share:.2f}"]
        for at in range(12)
        for line, price in enumerate((20 + at, 40))
    ]
    found = report(f"{LINES},Final amount", rows)
    formulas = [one["formula"] for one in found["readings"]]
    once = sum(float(row[-1]) for row in rows) / 2
    counts_once = revenue_in(found) == pytest.approx(once) or "each order's" in " ".join(formulas)
    assert counts_once == is_once


def test_odoo_s_names_are_known(report):
    names = "price unit", "product uom qty", "price subtotal"
    header = ",".join(["Order,Product", *(f"order line/{name}" for name in names)])
    found = report(header, goods(lambda _, worth: [worth]))
    assert (found["all"]["units"], revenue_in(found)) == (20, 571)


@pytest.mark.parametrize(("parts", "amount"), [((1, 2, 2, 3), 280), ((1, 2, 3, 4), None)])
def test_three_whole_fractions_of_a_total_are_no_discounts(revenue, parts, amount):
    rows = [[at, "120.00", 120 / part] for at, part in enumerate(parts)]
    assert revenue("Order,Subtotal,Line total", rows, column="Subtotal") == amount


def test_no_reading_takes_off_more_than_100_percent(report):
    found = report("Order,Subtotal,Discount,Discount type", "1,900,10,percent 2,800,150,fixed")
    assert [one["amount"] for one in found["readings"]] == [1540, 1700]


def test_an_amount_before_its_conversion_is_no_rival(revenue):
    header = "Order,Amount,Currency,Converted Amount,Converted Currency,Taxes On Fee"
    assert revenue(header, "1,15.00,usd,534.80,thb,2.48 2,9.00,eur,350.20,thb,1.86") == 885


def test_a_total_of_small_whole_numbers_must_follow_too(revenue):
    rows = [[at, f"p{at}", 100, 1, 35 + 7 * at] for at in range(5)]
    assert revenue(f"{LINES},Total", rows) is None


def test_tax_in_the_shelf_price_stays(revenue):
    rows = goods(lambda _, worth: [worth / 6, worth - worth / 6])
    assert revenue(f"{LINES},VAT,Net amount", rows) == 571


OPEN = {
    "unit or line": ("Order,Price,Quantity", "1,20,2 2,40,1 3,120,3"),
    "amount or percent": (f"{LINES},Discount", "1,Lamp,40,2,10 2,Mug,30,3,0"),
    "a discount of both signs": (f"{LINES},Discount amount", "1,Lamp,40,2,3 2,Mug,30,3,-4"),
    "sales that do not follow": (f"{LINES},Sales", "1,Lamp,40,2,500.5 2,Mug,30,3,7.25"),
    "tax inside or not": ("Order,Total,Tax", "1,20.50,1.50 2,30.50,1.75"),
    "line or order": ("Order ID,Product,Total", "1,Mug,50 1,Lamp,50 2,Rug,120"),
    "two refunds": (f"{LINES},Refund,Chargeback", "1,Lamp,40,2,12.5,0 2,Mug,30,3,0,7.5"),
    "a refund on a row with no price": (
        "Type,Order,Product,Item subtotal,Shipping,Gross amount",
        "Order,1,Mug,10,4,14 Order,2,Rug,90,7,97 Order,3,Pen,5,3,8 Refund,1,Mug,--,--,-14",
    ),
    "a refund with no price in a statement": (
        "Type,Order,Product,Item subtotal,Fee,Gross amount,Net amount",
        "Order,1,Mug,10,-1,10,9 Order,2,Rug,90,-8,90,82 Refund,1,Mug,--,1,-10,-9",
    ),
    "units or money": ("Order,Unit price,Amount", "1,12.50,2 2,30.00,1 3,8.25,3"),
}


@pytest.mark.parametrize(("header", "rows"), OPEN.values(), ids=OPEN)
def test_each_offered_reading_s_options_give_its_sum(cli, file, header, rows):
    path = file(text_of(header, rows))
    found = cli.json("report", path)
    assert revenue_in(found) is None
    assert len({reading["amount"] for reading in found["readings"]}) > 1
    for reading in found["readings"]:
        followed = cli.json("report", path, *shlex.split(reading["options"]))
        assert revenue_in(followed) == pytest.approx(reading["amount"]), reading


# The answer does not depend on the order of rows or columns, or on how they are split.


@pytest.fixture
def small_sample(monkeypatch):
    monkeypatch.setattr(settling, "ROWS", 20)
    monkeypatch.setattr(settling, "RARE_ROWS", 5)


@pytest.mark.parametrize("files", [1, 2, 7])
def test_the_sample_is_the_same_in_any_order_and_files(file, monkeypatch, small_sample, files):
    drawn, sampled = [], settling.sampled

    def noting(*arguments):
        lines, facts = sampled(*arguments)
        drawn.append(sorted(lines.written))
        return lines, facts

    monkeypatch.setattr(settling, "sampled", noting)
    rows = [[at // 2, f"p{at}", 10 + at, 2, 3 * (at % 9 == 0)] for at in range(200)]
    header = f"{LINES},Discount amount".split(",")
    first = pricebands.report(file(text_of(",".join(header), rows)), edges=[30]).to_dict()
    random.Random(files).shuffle(rows)
    backwards = ",".join(header[::-1])
    parts = [[row[::-1] for row in rows[at::files]] for at in range(files)] + [[]]
    paths = [file(text_of(backwards, part), f"day{at}.csv") for at, part in enumerate(parts)]
    second = pricebands.report(paths, edges=[30]).to_dict()
    assert revenue_in(first) == revenue_in(second) == 43_800 - 69
    assert drawn[0] == drawn[1] and 20 <= len(drawn[0]) <= 30


@pytest.mark.parametrize("place", [0, 700, 1499])
def test_a_discount_on_one_row_of_many_is_seen(revenue, small_sample, place):
    rows = [[at, f"p{at}", 10, 2, 7 if at == place else ""] for at in range(1500)]
    assert revenue(f"{LINES},Discount amount", rows) == 29_993


# The books balance in view.


def test_the_statement_lists_each_step_and_each_status(report):
    rows = "1,Mug,10,2,0,Paid 2,Lamp,40,1,4,Frobbed 3,Lamp,40,3,0,Cancelled 4,Mug,10,-1,0,Paid"
    found = report(f"{LINES},Discount amount,Status", rows)
    steps = [(one["step"], one["amount"]) for one in found["revenue"]["steps"]]
    assert steps == [("gross", 60), ("returns", -10), ("discount", -4)]
    assert statuses(found, "kept") == {"Paid": (2, 10), "Frobbed": (1, 36)}
    assert statuses(found, "left_out") == {"Cancelled": (1, 120)}


@pytest.mark.parametrize("guessing", [[], ["--no-guess", "--kind", "sales", "--qty", "Quantity"]])
@pytest.mark.parametrize("column", ["Status", "Channel"])
def test_no_sale_leaves_out_a_value(cli, file, column, guessing):
    path = file(text_of(f"{LINES},{column}", "1,Mug,10,2,Paid 2,Lamp,40,1,Staff 3,Rug,90,1,Paid"))
    found = cli.json("report", path, *guessing, "--no-sale", f"{column.lower()}=STAFF")
    assert revenue_in(found) == 110 and statuses(found, "left_out") == {"Staff": (1, 40)}


@pytest.mark.parametrize(("given", "words"), [("Status", "="), ("Channel=Staff", '"Channel"')])
def test_no_sale_needs_a_column_and_a_value(cli, file, given, words):
    done = cli("report", file(text_of(f"{LINES},Status", "1,Mug,10,2,Paid")), "--no-sale", given)
    assert done.status and words in done.err


# Orders, refunds, returns and statuses.

# fmt: off
CASES = {
    "an order's amount on each line, with the lines apart": (
        f"{LINES},Order total", "1,Mug,10,2,55 2,Rug,90,1,90 1,Lamp,40,1,55", 145),
    "an order's amount on its first line": (
        f"{LINES},Order total", "1,Mug,10,2,55 2,Rug,90,1,90 1,Lamp,40,1,", 145),
    "an order's discount on each line": (
        f"{LINES},Order discount amount", "1,Mug,10,2,5 1,Lamp,40,1,5 2,Rug,90,1,0", 145),
    "a blank order is one of its own": (
        "Order ID,Product,Order total", "1,Mug,150 1,Lamp,150 ,Rug,20 ,Vase,20 2,Pen,5", 195),
    "equal lines under a line's name": (
        "Order,Product,Line total", "1,Shirt,19.99 1,Shirt,19.99 2,Cap,5", 44.98),
    "a row marked refunded": (
        f"{LINES},Status", "1,Mug,10,2,Paid 2,Sofa,900,1,Refunded", 20),
    "reversed in its order": (
        f"{LINES},Status", "1,Mug,10,2,Paid 2,Sofa,900,2,Refunded 2,Sofa,900,-1,Refunded", 920),
    "reversed by its amount": (
        f"{LINES},Status", "1,Mug,10,2,Paid 2,Sofa,900,1,Refunded C7,Sofa,900,-1,Paid", 20),
    "beside an unrelated negative row": (
        f"{LINES},Status", "1,Mug,10,2,Paid 1,Coupon,-5,1,Paid 2,Sofa,900,1,Refunded", 15),
    "refunded amounts": (f"{LINES},Refunded amount", "1,Mug,10,2,0 2,Lamp,40,2,40", 60),
    "returned units": (f"{LINES},Returned quantity", "1,Mug,10,2,0 2,Lamp,40,2,1", 60),
    "both come off once": (
        f"{LINES},Returned quantity,Refunded amount", "1,Mug,10,2,0,0 2,Lamp,40,2,1,40", 60),
    "a refund with tax in it": (
        f"{LINES},Tax,Total,Refunded amount",
        "1,Mug,10,2,2,22,0 2,Lamp,40,2,8,88,44 3,Rug,90,1,9,99,99", 60),
    "takings that are net of the refund": (
        f"{LINES},Refunded amount,Net sales",
        "1,Mug,10,2,0,20 2,Lamp,40,2,40,40 3,Rug,90,2,15,165", 225),
    "takings that are net of the refund, beside returned units": (
        f"{LINES},Returned quantity,Refunded amount,Net sales",
        "1,Mug,10,2,0,0,20 2,Lamp,40,2,1,40,40 3,Rug,90,3,1,90,180", 240),
    "each value is judged whole": (
        f"{LINES},Status",
        "1,Mug,10,2,Credit_card 2,Rug,90,1,Cancelled_-_refund_pending 3,Pen,5,1,Paid", 25),
    "a flag of voids": (f"{LINES},Void?", "1,Mug,10,2,false 2,Rug,90,1,true", 20),
    "a flag of chargebacks": (f"{LINES},chargeback", "1,Mug,10,2,否 2,Rug,90,1,是", 20),
    "a status under a name that is not known": (
        f"{LINES},Hali", "1,Mug,10,2,Delivered 2,Rug,90,1,Cancelled", 20),
    "but not a claim's": (f"{LINES},Claim", "1,Mug,10,2,Approved 2,Rug,90,1,Denied", 110),
    "nor a customer's": (f"{LINES},Membership", "1,Mug,10,2,Active 2,Rug,90,1,Cancelled", 110),
    "nor one of other words": (f"{LINES},Colour", "1,Mug,10,2,Red 2,Rug,90,1,Void", 110),
    "a flag of tests": (f"{LINES},test", "1,Mug,10,2,false 2,Rug,90,1,true", 20),
    "a state that is a status": (f"{LINES},state", "1,Mug,10,2,complete 2,Rug,90,1,canceled", 20),
}
# fmt: on


@pytest.mark.parametrize(("header", "rows", "amount"), CASES.values(), ids=CASES)
def test_revenue_in_either_order_of_rows(revenue, header, rows, amount):
    assert revenue(header, rows) == amount
    assert revenue(header, " ".join(rows.split()[::-1])) == amount


@pytest.mark.parametrize("other", ["CA", "OK"])
def test_a_state_of_tx_is_no_status(report, other):
    found = report(f"{LINES},state", f"1,Mug,10,2,TX 2,Rug,90,1,{other}")
    assert (found["columns"]["status"], found["kept"], revenue_in(found)) == ([], [], 110)


@pytest.mark.parametrize("cells", ["-1,40", "1,-40", "-1,-40"])
def test_a_return_falls_in_its_product_s_band(report, cells):
    found = report(f"{LINES},Total", f"1,Mug,10,2,20 2,Lamp,40,3,120 3,Lamp,40,{cells}")
    assert [(band["units"], band["amount"]) for band in found["bands"]] == [(2, 20), (2, 80)]


def test_rows_of_fees_do_not_make_the_quantity_unreadable(report):
    fees = " ".join(f"Fee,{at % 2 + 1},Mug,--,--,-{at + 1}" for at in range(5))
    rows = f"Order,1,Mug,10,2,20 Order,2,Rug,90,3,270 {fees}"
    found = report(f"Type,{LINES},Total", rows, no_sale="Type=Fee")
    assert (found["all"]["units"], revenue_in(found)) == (5, 290)


@pytest.mark.parametrize(("sold", "amount"), [(11, 110), (12, 130)])
def test_a_status_with_no_known_name_has_at_most_twelve_values(revenue, sold, amount):
    known = "paid shipped delivered sent fulfilled placed ordered open new closed ready packed"
    values = [*known.split()[:sold], "cancelled"]
    assert (
        revenue(f"{LINES},Hali", [[at, "Mug", 10, 1, one] for at, one in enumerate(values)])
        == amount
    )


@pytest.mark.parametrize(("rows", "amount"), [(4, None), (5, 5 * 44.9)])
def test_a_total_that_is_the_same_whatever_the_shipping_has_none_in_it(revenue, rows, amount):
    rows = [[at, "Mug", 44.9, 3 + at] for at in range(rows)]
    assert revenue("Order,Product,Item total,Shipping", rows) == amount


def test_the_total_of_the_goods_is_known_in_portuguese(revenue):
    rows = [[at, 20.5 + at, 7, 2.37, 25.13 + at] for at in range(6)]
    header = "id pedido,total produtos,valor frete,valor desconto,total pedido"
    assert revenue(header, rows) == pytest.approx(6 * (23 - 2.37))


@pytest.mark.parametrize("is_lazy", [False, True])
def test_a_product_with_no_code_is_known_by_its_name(is_lazy):
    names = {"SKU": ["M", "R", "P", "", ""], "Product name": ["Mug", "Rug", "Pen", "Cap", "cap"]}
    rows = pl.DataFrame({"Order": range(5), **names, "Unit price": [5.5, 90, 2, 12, 12]})
    found = pricebands.products(rows.lazy() if is_lazy else rows).to_dict()["products"]
    assert {one["key"]: one["amount"] for one in found} == {"M": 5.5, "R": 90, "P": 2, "Cap": 24}


def test_a_coupon_is_no_unit(report):
    found = report(LINES, "1,Mug,10,2 1,Coupon,-5,1")
    assert (found["all"]["units"], revenue_in(found)) == (2, 15)


def test_an_unpaid_order_is_no_sale_and_a_gift_is_one(cli, file):
    rows = "1,20,20 2,150,150 3,70,0 4,0,0"
    found = cli.json("report", file(text_of("Order ID,Order total,Amount paid", rows)))
    assert revenue_in(found) == 170 and statuses(found, "left_out") == {"nothing paid": (1, 70)}
    assert [(band["band"], band["rows"]) for band in found["bands"]] == [(0, 1), (1, 1), (2, 1)]


def till(restarting, others):
    """Gives receipts of two lines and a total of 50. Some numbers are used on a second day too."""
    receipts = [(number, 1) for number in range(restarting + others)]
    receipts += [(number, 2) for number in range(restarting)]
    return [
        [number + 1, f"2024-03-0{day}", product, price, 1, 50]
        for number, day in receipts
        for product, price in (("Mug", 10), ("Lamp", 40))
    ]


TILL = "Receipt number,Date,Product,Unit price,Quantity,Order total"


@pytest.mark.parametrize("is_lazy", [False, True])
def test_receipt_numbers_may_restart_each_day(file, is_lazy):
    path = file(text_of(TILL, till(3, 0)))
    found = pricebands.report(pl.scan_csv(path) if is_lazy else path, edges=[30]).to_dict()
    assert (found["all"]["counts"]["Receipt number"], revenue_in(found)) == (6, 300)


@pytest.mark.parametrize(
    ("restarting", "others", "orders"), [(1, 0, 1), (2, 1, 5), (2, 2, 4), (300, 0, 600)]
)
def test_most_numbers_must_restart(report, restarting, others, orders):
    assert report(TILL, till(restarting, others))["all"]["counts"]["Receipt number"] == orders


def test_an_order_in_two_files_counts_once_and_equal_rows_in_one_all_count(file):
    shared = "2,Lamp,40,1 2,Pen,5,1 2,Pen,5,1"
    paths = [
        file(text_of(LINES, f"1,Mug,10,2 {shared}"), "a.csv"),
        file(text_of(LINES, f"{shared} 3,Rug,90,1"), "b.csv"),
    ]
    found = pricebands.report(paths, edges=[30]).to_dict()
    assert (revenue_in(found), found["input"]["skipped"]["repeated"]) == (160, 3)


@pytest.mark.parametrize("options", [{}, {"status": "Status"}])
def test_a_catalogue_s_drafts_are_left_out(report, options):
    found = report("Title,Price,Status", "Mug,10,active Lamp,40,draft Rug,90,archived", **options)
    assert (found["kind"], found["all"]["rows"]) == ("catalogue", 1)
    assert set(statuses(found, "left_out")) == {"draft", "archived"}


@pytest.mark.parametrize("other", ["Registration date", "Date of birth"])
def test_the_date_is_never_the_customer_s(report, other):
    row = "1,Mug,10,2,1990-01-05"
    assert report(f"{LINES},{other}", row)["columns"]["date"] is None
    found = report(f"{LINES},{other},Payment date", f"{row},2024-03-01")
    assert found["columns"]["date"] == "Payment date"


@pytest.mark.parametrize(
    ("names", "product"),
    [("Product ID,SKU", "SKU"), ("Row ID,Product", "Product"), ("Line number,Row ID", None)],
)
def test_the_product_is_the_finest_thing_with_a_price(report, names, product):
    found = report(f"Order,{names},Unit price,Quantity", "1,1,7,10,2 1,2,8,40,1 2,1,9,12,1")
    assert found["columns"]["product"] == product


@pytest.mark.parametrize(("filled", "product"), [(2, "Listing title"), (3, "SKU")])
def test_a_code_that_most_rows_lack_is_not_the_product(report, filled, product):
    rows = [[at, f"s{at}" * (at < filled), f"mug {at}", 10, 1] for at in range(4)]
    found = report("Order,SKU,Listing title,Unit price,Quantity", rows)
    assert found["columns"]["product"] == product


SHOPIFY = "Name,Financial Status,Subtotal,Total,Refunded Amount,Lineitem quantity,Lineitem price"


@pytest.mark.parametrize(("paid_back", "amount"), [(89, 20 + 9.9), (90, 20)])
def test_a_refunded_order_is_left_out_if_its_goods_were_paid_back(revenue, paid_back, amount):
    assert revenue(SHOPIFY, f"#1,paid,20,20,0,2,10 #2,refunded,90,100,{paid_back},1,90") == amount


def test_a_tip_s_line_takes_no_share_of_its_order(report):
    rows = "#1,paid,18,23,0,2,10,Mug #1,,,,,1,5,Tip #2,paid,90,90,0,1,90,Rug"
    found = report(f"{SHOPIFY},Lineitem name", rows)
    assert [band["amount"] for band in found["bands"]] == [18, 90]
    assert (found["all"]["units"], statuses(found, "left_out")) == (3, {"Tip": (1, 5)})


@pytest.mark.parametrize(
    "name", ["id produit", "ID Prato", "goodsID", "Món", "nama barang", "Platillo"]
)
def test_products_are_found_in_other_languages(report, name):
    found = report(f"Order,{name},Unit price,Quantity", "1,a7,10,2 1,b8,40,1 2,a7,10,1")
    assert found["columns"]["product"] == name


@pytest.mark.parametrize("basket", ["Sauce, Pasta", "Sauce,Pasta"])
@pytest.mark.parametrize(("baskets", "product"), [(1, "Description"), (2, None)])
def test_a_list_of_other_rows_items_is_a_basket(basket, baskets, product):
    items = [basket] * baskets + ["Pasta"] * (10 - baskets)
    rows = pl.DataFrame({"Order": range(10), "Description": items, "Net sales": [8.5] * 10})
    assert pricebands.report(rows).to_dict()["columns"]["product"] == product


@pytest.mark.parametrize("is_lazy", [False, True])
@pytest.mark.parametrize(("name", "products"), [("SKU", 2), ("Product ID", 2), ("Product", 1)])
def test_case_tells_codes_apart_and_not_names(name, products, is_lazy):
    rows = pl.DataFrame({"Order": [1, 2], name: ["9H", "9h"], "Unit price": [5.5, 400.0]})
    rows = rows.with_columns(Title=pl.lit("Mug"))
    found = pricebands.products(rows.lazy() if is_lazy else rows)
    assert len(found.to_dict()["products"]) == products


@pytest.mark.parametrize(
    ("date", "counts", "superseded"),
    [("Scraped at", (5, 6, 7), 4), ("Order date", (5, 6, 7), 0), ("Scraped at", (7, 2, 5), 0)],
)
def test_a_date_of_sale_or_a_falling_count_rules_out_snapshots(report, date, counts, superseded):
    rows = [
        [product, 10, sold, f"2024-03-0{day}"]
        for day, sold in enumerate(counts, 1)
        for product in ("Mug", "Pen")
    ]
    found = report(f"Product,Price,Sold,{date}", rows)
    assert found["input"]["skipped"]["superseded"] == superseded


@pytest.mark.parametrize(("orders", "are_lines"), [((1, 2, 3), False), ((1, 1, 2), True)])
def test_one_row_for_each_order_is_worded_as_orders(cli, file, orders, are_lines):
    path = file(text_of("Order ID,Total", zip(orders, (10, 25, 140), strict=True)))
    assert ("order lines" in cli.out("report", path, "-f", "markdown").lower()) == are_lines


# Each side of each threshold.


def facts_of(units, products=None, **columns):
    """Gives the facts of rows that are each an order. A column is named after its nature."""
    size = len(units)
    return arithmetic.Facts(
        numbers={name: np.array(cells, float) for name, cells in columns.items()},
        natures={name: name for name in columns},
        units=np.array(units, float),
        weights=np.ones(size),
        orders=np.arange(size),
        is_whole=np.ones(size, bool),
        products=None if products is None else np.array(products, np.uint64) + np.uint64(1),
    )


@pytest.mark.parametrize(("fitting", "holds"), [(90, True), (89, False)])
def test_a_relation_holds_on_nine_rows_in_ten(fitting, holds):
    assert arithmetic.mostly(np.arange(100) < fitting) == holds


@pytest.mark.parametrize(
    ("fitting", "rows", "price_is"), [(2, 2, "unit"), (1, 1, None), (4, 12, "unit"), (4, 13, None)]
)
def test_arithmetic_needs_two_rows_and_a_third_of_those_that_tell(report, fitting, rows, price_is):
    telling = [[at, 5 + at, 2, (5 + at) * (2 if at < fitting else 7)] for at in range(rows)]
    single = [[100 + at, 5 + at, 1, 5 + at] for at in range(20)]
    assert report("Order,Price,Quantity,Total", telling + single)["price_is"] == price_is


@pytest.mark.parametrize(("number", "is_a_count"), [(99, True), (100, False), (2.5, False)])
def test_a_count_is_whole_and_under_100(number, is_a_count):
    assert arithmetic.are_counts(np.array([1, number])) == is_a_count


@pytest.mark.parametrize(("other", "is_near"), [(10.005, True), (10.006, False)])
def test_a_rounding_is_half_a_cent(other, is_near):
    assert arithmetic.are_near(np.array(10), np.array(other)) == is_near


@pytest.mark.parametrize(("total", "fits"), [(100, 1), (99, 0)])
def test_totals_from_100_may_be_rounded_to_whole_units(total, fits):
    facts = facts_of([1], total=[total])
    assert arithmetic.explain(facts, np.array([total + 0.4]), "total").fits == fits


@pytest.mark.parametrize("place", [59, 60, 299])
def test_the_search_finds_a_term_within_or_beyond_its_first_rows(place):
    base, discount = np.arange(300) + 10.5, 3.0 * (np.arange(300) == place)
    facts = facts_of([1] * 300, discount=discount, total=base - discount)
    assert [term.column for term in arithmetic.explain(facts, base, "total").terms] == ["discount"]


def test_the_search_finds_a_discount_for_each_unit():
    facts = facts_of([2, 3], discount=[3, 4], total=[18, 63])
    found = arithmetic.explain(facts, np.array([24.0, 75.0]), "total")
    assert (found.fits, [term.form for term in found.terms]) == (1, ["each"])


@pytest.mark.parametrize("count", [3, 6])
def test_the_search_finds_more_terms_than_it_keeps_sums_for(count):
    signs = {"discount": -1, "tax": 1, "shipping": 1, "tip": 1, "fee": 1, "refund": -1}
    numbers = np.random.default_rng(0).uniform(1, 9, (count, 40)).round(2)
    terms, base = dict(zip(signs, numbers, strict=False)), np.arange(40) + 50.0
    total = base + sum(signs[name] * cells for name, cells in terms.items())
    found = arithmetic.explain(facts_of([1] * 40, total=total, **terms), base, "total")
    assert (found.fits, len(found.terms)) == (1, count)


@pytest.mark.parametrize(
    ("powers", "vote"),
    [
        ([0.29] * 4, ("unit", False)),
        ([0.31] * 4, None),
        ([0.71] * 4, ("line_total", False)),
        ([0.69] * 4, None),
        ([0.1] * 3, None),
        ([0.009], ("unit", False)),
        ([0.011], None),
        ([0] * 4 + [1] * 2, ("unit", True)),
        ([0] * 5 + [1] * 3, None),
    ],
)
def test_products_vote_on_the_price(powers, vote):
    facts = facts_of([1, 4] * len(powers), np.repeat(range(len(powers)), 2))
    assert votes.vote_on_price(facts, 100 * facts.units ** np.repeat(powers, 2)) == vote


@pytest.mark.parametrize(
    ("rows", "power", "vote"),
    [(100, 0.14, ("unit", False)), (99, 0.14, None), (100, 0.16, None)],
)
def test_with_no_products_a_hundred_rows_must_show_a_flat_price(rows, power, vote):
    facts = facts_of([1, 3] * rows)
    assert votes.vote_on_price(facts, 10 * facts.units**power) == vote


@pytest.mark.parametrize(("others", "side"), [(3, "before"), (4, None)])
def test_a_quarter_of_the_pairs_must_agree_on_a_discount(others, side):
    pairs = 1 + others
    facts = facts_of([1, 1] * pairs, np.repeat(range(pairs), 2), discount=[0, 5] * pairs)
    assert votes.vote_on_discount(facts, np.array([40, 40] + [40, 70] * others), "discount") == side


@pytest.mark.parametrize(("rows", "side"), [(10, "after"), (9, None)])
def test_ten_fractions_of_a_cent_show_a_discount_to_be_taken_off(rows, side):
    facts = facts_of([1] * rows, discount=[0.15] * rows)
    assert votes.vote_on_discount(facts, (np.arange(rows) + 10.99) * 0.85, "discount") == side


@pytest.mark.parametrize(("orders", "amount"), [(10, 1545), (9, None)])
def test_an_amount_repeated_in_ten_orders_is_the_order_s(revenue, orders, amount):
    rows = [[at, f"{line}{at}", 150 + at] for at in range(orders) for line in "ab"]
    assert revenue("Order ID,Product,Total", rows) == amount


@pytest.mark.parametrize(("orders", "amount"), [(2, 301), (1, None)])
def test_two_orders_do_where_the_products_have_no_steady_amount(revenue, orders, amount):
    rows = [[at, product, 150 + at] for at in range(orders) for product in ("Mug", "Pen")]
    assert revenue("Order ID,Product,Total", rows) == amount


@pytest.mark.parametrize(("rows", "amount"), [(10, 460), (11, None)])
def test_a_far_lower_total_must_fit_one_row_in_ten(revenue, rows, amount):
    rows = [[at, f"p{at}", 100, 1, 40 if at else 100] for at in range(rows)]
    assert revenue(f"{LINES},Total", rows) == amount


@pytest.mark.parametrize(("middle", "amount"), [(50.5, 252.5), (49.5, None)])
def test_a_total_that_never_fits_must_usually_be_half_or_more(revenue, middle, amount):
    rows = [[at, f"p{at}", 100, 1, middle + 7 * at - 14] for at in range(5)]
    assert revenue(f"{LINES},Total", rows) == amount


@pytest.mark.parametrize(("price", "amount"), [(10, 15), (9.9, None)])
def test_a_discount_under_1_is_a_fraction_beside_lines_from_10(revenue, price, amount):
    assert revenue(f"{LINES},Discount", f"1,Mug,{price},1,0.25 2,Pen,{price},1,0.25") == amount


@pytest.mark.parametrize(("rows", "amount"), [(5, 200), (4, None)])
def test_five_round_shares_show_a_discount_to_be_an_amount(revenue, rows, amount):
    rows = [[at, f"p{at}", 30 + 10 * at, 1, 6 + 2 * at] for at in range(rows)]
    assert revenue(f"{LINES},Discount", rows) == amount


@pytest.mark.parametrize(("rows", "amount"), [(5, 185), (4, None)])
def test_five_taxes_at_a_round_rate_show_a_total_to_include_them(revenue, rows, amount):
    worths = [23 + 7 * at for at in range(rows)]
    rows = [[worth, f"{worth * 1.08:.2f}", f"{worth * 0.08:.2f}"] for worth in worths]
    assert revenue("Order,Total,Tax", rows) == amount


def listed(rows):
    """Each row is a product, a day and a count sold."""
    products, days, sold = np.array(rows).T
    ones = np.ones(len(rows))
    return [snapshots.Listed(products.astype(np.uint64) + np.uint64(1), days, sold, ones, ones)]


@pytest.mark.parametrize(("repeats", "dates"), [(2, 2), (3, 0)])
def test_snapshots_repeat_under_one_row_in_twenty(repeats, dates):
    rows = [(product, day, 1) for product in range(20) for day in (1, 2)]
    assert snapshots.count_dates(listed(rows + rows[:repeats])) == dates


@pytest.mark.parametrize(
    ("days_of_each", "dates"),
    [
        ([(1, 2), (1, 2)], 2),
        ([(1, 2), (1,)], 0),
        ([(1, 2), (3, 4), (5, 6), (7, 8)], 8),
        ([(1, 2), (3, 4), (5, 6), (7, 8), (8, 9)], 0),
    ],
)
def test_snapshots_have_a_product_on_two_dates_and_a_quarter_of_all(days_of_each, dates):
    rows = [(product, day, 1) for product, days in enumerate(days_of_each) for day in days]
    assert snapshots.count_dates(listed(rows)) == dates


@pytest.mark.parametrize(("days", "falls"), [(11, False), (10, True)])
def test_a_running_count_may_fall_on_one_date_in_ten(days, falls):
    rows = [(0, day, day or 5) for day in range(days)]
    assert snapshots.counts_fall(listed(rows)) == falls


@pytest.mark.parametrize("limit", [10, 1000])
def test_snapshots_are_found_within_and_beyond_what_is_held(monkeypatch, limit):
    monkeypatch.setattr(snapshots, "TESTED_ROWS", limit)
    monkeypatch.setattr(snapshots, "MERGED_FROM", limit)
    parts = [listed([(product, day, day) for product in range(30)])[0] for day in (1, 4, 2, 3)]
    is_latest = snapshots.latest_rows(parts)
    assert snapshots.count_dates(parts) == 4
    latest = [is_latest(30 * at, part.products).sum() for at, part in enumerate(parts)]
    assert latest == [0, 30, 0, 0]


@pytest.mark.parametrize(("words", "lines"), [(50, 50), (51, 1)])
def test_fifty_unknown_statuses_are_listed(report, words, lines):
    found = report(f"{LINES},Status", [[at, "Mug", 10, 1, f"step{at}"] for at in range(words)])
    assert len(found["kept"]) == lines
    assert sum(one["rows"] for one in found["kept"]) == words


@pytest.mark.parametrize(("state", "statuses"), [("New York", []), ("New", ["State"])])
def test_a_place_is_no_status(report, state, statuses):
    found = report("Order,Price,State", [[1, 5, state], [2, 9, "Texas"]])
    assert found["columns"]["status"] == statuses


@pytest.mark.parametrize(("tax_follows", "expected"), [(True, 571 - 24 / 2), (False, None)])
def test_a_low_payment_is_a_discount_only_if_its_tax_is_lower_too(report, tax_follows, expected):
    def paid(at, worth):
        part = 0.5 if at == 0 else 1
        return worth * 0.1 * (part if tax_follows else 1), worth * 1.1 * part

    found = report(f"{LINES},Tax,Amount paid", goods(paid))
    assert revenue_in(found) == expected
    assert [one["amount"] for one in found["readings"]] == ([] if tax_follows else [571])


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("1,Charge,10 1,Store_fee,-3 2,Charge,40 2,Refund,15 2,Store_fee_refund,4 3,Tax,-1", 35),
        ("1,Sale,10 1,Shipping,3 2,Sale,40", 50),
        ("1,Invoice,10 2,Tax_invoice,40 2,Fee,2", 50),
        ("1,Sale,10 2,Tax_free_sale,40", 50),
        ("1,Entry_fee,10 2,Poster,40", 50),
    ],
)
def test_rows_of_fees_are_no_sales_beside_rows_that_are_called_sales(revenue, rows, expected):
    assert revenue("Order,Transaction type,Price", rows) == expected


def test_add_ons_are_not_dropped_and_the_total_with_them_is_offered(report):
    rows = goods(lambda at, worth: [worth, at % 2, worth + at % 2])
    found = report(f"{LINES},Total,Modifiers,Grand total", rows)
    assert revenue_in(found) is None
    assert {571, 575} <= {one["amount"] for one in found["readings"]}


def test_a_discount_in_single_quotes_is_read(revenue):
    assert revenue(f"{LINES},Discount amount", "1,Mug,10,2,'-1.70' 2,Rug,40,1,'-4'") == 54.3


@pytest.mark.parametrize(("earlier", "chosen"), [(3, "Date"), (2, "Created at")])
def test_a_date_that_is_mostly_earlier_wins_over_the_day_of_entry(report, earlier, chosen):
    rows = [[at, 5 + at, "2026-03-09", f"2026-03-0{1 if at < earlier else 9}"] for at in range(4)]
    assert report("Order,Price,Created at,Date", rows)["columns"]["date"] == chosen


def test_a_product_is_shown_by_its_own_title_before_a_description(file):
    path = file(text_of("Order,Description,Product id,Product title,Price", "1,GPA.1,7,Maps,5"))
    assert [one.name for one in pricebands.products(path, edges=[30]).products] == ["Maps"]


@pytest.mark.parametrize(
    "header",
    [
        "id_vente,ISBN,prix_unitaire,qte",
        "id_venta,EAN,precio_unitario,cantidad",
        "Номер заказа,ИД товара,Цена продажи за единицу,Количество",
    ],
)
def test_sales_and_products_are_known_by_their_ids(report, header):
    found = report(header.replace("_", " "), goods(lambda *_: []))
    assert (revenue_in(found), found["columns"]["product"]) == (571, header.split(",")[1])


@pytest.mark.parametrize(("discounted", "expected"), [(2, None), (3, 571 - 5 - 3)])
def test_shipping_that_was_waived_is_not_taken_off_a_total(report, discounted, expected):
    def charged(at, worth):
        return 5, worth + (0 if at == 0 else 4 if at <= discounted else 5)

    found = report(f"{LINES},Shipping,Total", goods(charged))
    assert revenue_in(found) == expected
    assert expected or found["readings"][0]["amount"] == 571


@pytest.mark.parametrize(("name", "expected"), [("Product amount", None), ("Net amount", 569)])
def test_a_lower_amount_for_one_unit_must_be_named_as_what_was_paid(revenue, name, expected):
    rows = goods(lambda at, worth: [worth, GOODS[at][0] - (at == 0)])
    assert revenue(f"{LINES},Line total,{name}", rows) == expected


@pytest.mark.parametrize("numbers", ["12345671", "12341234"], ids=["one reused", "restarting"])
@pytest.mark.parametrize("header", ["Order date", "Note"])
def test_lines_under_a_reused_number_add_nothing_to_its_totals(revenue, numbers, header):
    rows = []
    for at, (number, (price, units)) in enumerate(zip(numbers, GOODS, strict=True)):
        rows.append([number, f"p{at}", price, units, f"2026-03-{10 + at}", price * units + 5 - 2])
        rows.append([number, "Card", 5, 1, "", ""])
    told = {"revenue": "Order total", "per_order": ["Order total"]}
    assert revenue(f"{LINES},{header},Order total", rows, **told) == 571 + 8 * 3


@pytest.mark.parametrize(("more", "expected"), [("", None), ("4,1.50", -48)])
def test_amounts_that_are_mostly_negative_may_be_a_ledger_s_sales(revenue, more, expected):
    assert revenue("Invoice,Amount", f"1,-20.50 2,-40 3,11 {more}") == expected


def test_a_means_of_payment_beside_a_date_shows_sales(report):
    rows = "2026-03-01,Cut,30,cash 2026-03-02,Colour,55,card"
    found = report("Date,Service,Price,Payment method", rows)
    assert (revenue_in(found), found["columns"]["product"]) == (85, "Service")
    assert report("Date,Service,Price,Note", rows)["kind"] == "catalogue"


def test_a_named_total_wins_over_codes_that_look_like_rand(revenue):
    assert revenue("Invoice,II,Importe base", "A,R1,20.50 B,R0,40") == 60.5


def test_the_search_narrows_only_past_twenty_terms():
    assert arithmetic.beam_for(20) == arithmetic.BEAM > arithmetic.beam_for(21)


def test_a_discount_is_found_among_many_columns_of_money(report):
    draw = random.Random(0)
    others = [f"{name} {number}" for number in range(12) for name in ("Fee", "Tax", "Shipping")]
    rows = []
    for order in range(60):
        price, units, off = draw.randrange(20, 90), draw.randrange(1, 5), draw.randrange(0, 9)
        noise = (draw.randrange(1, 999) / 100 for _ in others)
        rows.append([order, units, price, off, price * units - off, *noise])
    found = report(",".join(["Order,Quantity,Unit price,Discount,Line total", *others]), rows)
    assert revenue_in(found) == sum(row[4] for row in rows)


def test_etsy_s_list_of_an_order_s_skus_is_no_product(report):
    header = "Order ID,Sale Date,Number of Items,Order Value,Discount Amount,SKU"
    found = report(header, '1,03/13/26,2,50,0,"A,B" 2,03/14/26,1,20,0,C')
    assert (found["layout"], found["columns"]["product"]) == ("etsy-orders", None)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("sales", "fees", "expected"),
    [
        ("Revenue", "Fees", 575.0),
        ("Revenue", "Fees & Taxes", 575.0),
        ("Ingresos", "Cargo por venta e impuestos", 575.0),
        ("Amount", "Fee", None),
        ("Gross", "Commission", None),
    ],
)
def test_a_total_that_is_left_after_fees_is_not_revenue(revenue, sales, fees, expected, sign):
    sold = [price * units + 0.5 for price, units in GOODS]
    rows = [
        [at, one, f"{sign * one * 0.14:.2f}", f"{one * 0.86:.2f}"] for at, one in enumerate(sold)
    ]
    assert revenue(f"Order,{sales},{fees},Total", rows) == expected


def test_a_fee_that_leads_to_a_grand_total_was_the_customer_s(revenue):
    rows = [[at, price + 0.5, 1.25, price + 1.75] for at, (price, _) in enumerate(GOODS)]
    assert revenue("Order,Total,Service fee,Grand total", rows) == 250


def test_a_header_that_begins_with_a_hash_is_no_comment(report):
    header = "# de venta,Estado,Unidades,Ingresos,Estado"
    found = report(header, "41,Entregado,1,35.5,Salta 42,Cancelaste_la_venta,1,20.5,Jujuy")
    assert revenue_in(found) == 35.5
    assert (found["columns"]["order"], found["columns"]["status"]) == ("# de venta", ["column 2"])


def test_a_comment_as_wide_as_the_table_is_no_header(report):
    found = report("# made by the till,order,v2\nSlip,Ware,Each", "a,mug,10.5 b,rug,40.5")
    assert (found["columns"]["price"], found["all"]["rows"]) == ("Each", 2)


@pytest.mark.parametrize(("rows", "order"), [(20, "Order"), (21, "Receipt No")])
def test_a_few_words_on_many_rows_are_no_orders(report, rows, order):
    lines = [[("Counter", "Kiosk")[at % 2], 700 + at, 10.5] for at in range(rows)]
    assert report("Order,Receipt No,Total", lines)["columns"]["order"] == order


@pytest.mark.parametrize("name", ["Waktu Order", "accepted at", "Czas"])
def test_dates_are_found_by_other_names(report, name):
    found = report(f"Order,{name},Total", "1,2026-03-02,10.5 2,2026-03-04,40.5")
    assert found["columns"]["date"] == name


@pytest.mark.parametrize(("above", "is_shown"), [(0.5, False), (0.6, True)])
def test_the_statement_shows_no_step_of_zero(file, above, is_shown):
    rows = [[1, "a", 9000, 2, 17000], [2, "b", 20, 1, 20 + above]]
    found = pricebands.report(file(text_of(f"{LINES},Paid", rows)), revenue="Paid", edges=[30])
    [table] = steps_tables(found.columns, found.statement, found.fit.reading)
    assert len(table.rows) == len(["gross", "discounts", "revenue"]) + is_shown


def test_a_few_orders_with_two_totals_do_not_make_the_others_count_on_each_line(revenue):
    rows = [[at, item, 1, 20.5 + at] for at in range(30) for item in ("bun", "tea")]
    rows += [[at, item, 1, total] for at in (30, 31) for item, total in (("bun", 5), ("tea", 7))]
    assert revenue("Order,Product,Quantity,Total", rows) == sum(20.5 + at for at in range(30)) + 24


def at_the_till(totals):
    """Gives two lines for each pair of totals, both sold in the same minute."""
    return [
        {"Date": datetime.datetime(2026, 3, 2, 9, at), "Product": item, "Qty": 1, "Total": total}
        for at, pair in enumerate(totals)
        for item, total in zip(("bun", "tea"), pair, strict=True)
    ]


@pytest.mark.parametrize("form", ["csv", "xlsx", "frame", "lazy"])
def test_a_total_that_repeats_at_each_time_of_sale_is_withheld(tmp_path, form):
    rows = pl.DataFrame(at_the_till([(8.5, 8.5), (12.5, 12.5)])).sort("Product")
    rows.write_csv(tmp_path / "till.csv")
    rows.write_excel(tmp_path / "till.xlsx")
    given = {"frame": rows, "lazy": rows.lazy()}.get(form, tmp_path / f"till.{form}")
    found = pricebands.report(given).to_dict()
    assert (revenue_in(found), found["columns"]["order"]) == (None, None)
    assert [one["amount"] for one in found["readings"]] == [21, 42]
    assert found["readings"][0]["options"].endswith(
        "--revenue Total --per-order Total --order Date"
    )
    told = pricebands.report(given, revenue="Total", per_order="Total", order="Date")
    assert revenue_in(told.to_dict()) == 21


@pytest.mark.parametrize("totals", [[(8.5, 8.5), (8.5, 8.5)], [(8.5, 8.5), (12.5, 3.5)]])
def test_lines_of_one_time_that_show_no_order_s_total_all_count(totals):
    found = pricebands.report(pl.DataFrame(at_the_till(totals))).to_dict()
    assert (revenue_in(found), found["columns"]["order"]) == (sum(map(sum, totals)), None)


def test_a_time_of_sale_does_not_make_equal_rows_of_two_files_one_order(tmp_path):
    files = tmp_path / "left.csv", tmp_path / "right.csv"
    for path in files:
        pl.DataFrame(at_the_till([(8.5, 2.5), (12.5, 3.5)])).write_csv(path)
    assert revenue_in(pricebands.report(list(files)).to_dict()) == 54


@pytest.mark.parametrize(
    "header", ["Order,Ürün Adı,Fiyat,Satış Adedi,Gelir", "Order,Bidhaa,Price,Idadi,Jumla"]
)
def test_arithmetic_finds_the_quantity_though_the_total_has_no_known_name(revenue, header):
    assert revenue(header, goods(lambda _, worth: [worth])) == 571


@pytest.mark.parametrize("factor", [3, 1.25])
def test_a_fixed_factor_is_no_quantity(report, factor):
    rows = [[at, price, factor, price * factor] for at, (price, _) in enumerate(GOODS)]
    assert report("Order,Price,Kiwango,Jumla", rows)["columns"]["qty"] is None


def test_a_return_under_its_sale_s_number_does_not_repeat_an_order_s_total(revenue):
    rows = [[at, sign, sign * (20.5 + at)] for at in range(12) for sign in (1, -1)]
    rows += [[at, 1, 10.5] for at in (20, 21, 21)]
    assert revenue("Order,Quantity,Total", rows) == 31.5


def test_a_time_may_end_in_a_word_for_hours(report):
    found = report("Order,Fecha de venta,Total", "1,10_de_marzo_de_2020_12:28_hs.,10.5")
    assert found["columns"]["date"] == "Fecha de venta"


def test_a_chinese_ledger_s_uncollected_orders_are_no_sales(revenue):
    rows = "1,100.5,0,已完成 2,40.5,40.5,未收款 3,20.5,0,已完成"
    assert revenue("订单号,总金额,未收金额,订单状态", rows) == 121


def test_a_spanish_till_s_short_names_are_read(revenue):
    assert revenue("Albarán,Artículo,Precio,Cnt.,Importe", goods(lambda _, worth: [worth])) == 571


def test_counting_the_times_of_sale_does_not_make_them_orders():
    rows = pl.DataFrame(at_the_till([(8.5, 2.5), (12.5, 3.5)]))
    columns = pricebands.report(rows, count="Date").to_dict()["columns"]
    assert (columns["order"], columns["counts"]) == (None, ["Product", "Date"])


def test_a_return_does_not_hide_that_its_order_s_total_repeats(revenue):
    rows = "1,Mug,60 1,Lamp,60 1,Mug,-10 2,Mug,50 2,Rug,50 3,Pen,30 3,Cup,30"
    assert revenue("Order,Product,Order total", rows) == 130
    rows = [[1, 10, 2, 60], [1, 40, 1, 60], [1, 10, -1, -10]]
    rows += [[at, 10 + at, 1, 10 + at] for at in range(2, 30)]
    assert revenue("Order,Unit price,Quantity,Order total", rows) == 50 + sum(range(12, 40))


@pytest.mark.parametrize("form", ["csv", "xlsx", "frame", "lazy"])
@pytest.mark.parametrize(("second", "readings"), [(8.5, [41.5, 83]), (2.5, [])])
def test_the_time_of_sale_may_have_a_column_of_its_own(tmp_path, form, second, readings):
    sales = (2, 0, (8.5, second)), (2, 5, (12.5, 12.5)), (3, 0, (20.5, 20.5))
    rows = pl.DataFrame(
        {"Date": datetime.date(2026, 3, day), "Time": datetime.time(9, at), "Product": item}
        | {"Total": total}
        for day, at, totals in sales
        for item, total in zip(("bun", "tea"), totals, strict=True)
    )
    rows.write_csv(tmp_path / "till.csv", time_format="%H:%M")
    rows.write_excel(tmp_path / "till.xlsx")
    given = {"frame": rows, "lazy": rows.lazy()}.get(form, tmp_path / f"till.{form}")
    found = pricebands.report(given).to_dict()
    assert [one["amount"] for one in found["readings"]] == readings
    assert (revenue_in(found), found["columns"]["order"]) == (None if readings else 77, None)


@pytest.mark.parametrize("items", ["# of items", "Number of items"])
def test_a_number_of_items_may_be_the_quantity(report, revenue, items):
    rows = "1,10,2 2,40,1 3,120,1"
    found = report(f"Order,Unit price,{items}", rows)
    assert [one["amount"] for one in found["readings"]] == [180, 170]
    assert revenue(f"Order,Order total,{items}", rows) == 170


@pytest.mark.parametrize(("written", "expected"), [("10.5", 61), ("105", 61 + 210)])
def test_zeros_that_end_a_number_do_not_make_another_order(file, written, expected):
    first = file(text_of(LINES, "1,mug,10.50,2 2,rug,40.00,1"), "first.csv")
    second = file(text_of(LINES, f"1,mug,{written},2 2,rug,40,1"), "second.csv")
    assert revenue_in(pricebands.report([first, second]).to_dict()) == expected


def test_the_sales_behind_a_payout_are_offered_after_their_discount(report):
    rows = "0,10,0,0.3,9.7 1,50,2,1.5,46.5 2,120,0,3.6,116.4"
    found = report("Order,Gross sales,Discount,Fees,Total", rows)
    assert [one["amount"] for one in found["readings"]] == [178, 172.6]


def test_a_total_that_is_named_as_refund_of_is_accounted_for(revenue):
    roles = ["after_refund=Left", "refund_of=Charged"]
    rows = "1,10,2,25,0 2,40,1,50,25 3,120,1,130,"
    assert revenue("Order,Unit price,Quantity,Charged,Left", rows, role=roles) == 160
