"""Synthetic rows in the layouts and the words of real exports give the shop's own figure."""

import pytest
from support import table_text

import pricebands


@pytest.fixture
def report(file):
    def of(header, rows, **options):
        return pricebands.report(file(table_text(header.split(","), rows)), **options).to_dict()

    return of


def test_a_column_called_refunded_is_a_status(report):
    rows = [[1, 5, "not refunded"], [2, 20, "refunded"], [3, 70, "TRUE"], [4, 9, "no"]]
    assert report("order,price,refunded", rows)["all"]["amount"] == 14


def test_a_statement_counts_payments_received_less_refunds(report):
    entries = [
        ("Website Payment", 100),
        ("Website Payment", 40),
        ("Payment Refund", -40),
        ("Express Checkout Payment", -7),
        ("General Withdrawal", -90),
        ("General Currency Conversion", 55),
        ("Invoice Sent", 100),
    ]
    rows = [[f"T{n}", kind, f"{gross}.00", 0, gross] for n, (kind, gross) in enumerate(entries)]
    found = report("Transaction ID,Type,Gross,Fee,Net", rows)
    assert (found["all"]["amount"], found["input"]["skipped"]["not_sold"]) == (100, 4)


def test_outside_a_statement_a_transfer_is_a_way_to_pay(report):
    rows = [[1, "TRANSFER", 5], [2, "CASH", 20]]
    assert report("order,Type,price", rows)["all"]["amount"] == 25


@pytest.mark.parametrize(
    ("name", "totals", "amount"),
    [
        ("Total", [150, 150, 400, 400, 120], 670),
        ("Total", [150, 160, 400, 400, 120], 1230),
        ("Total", [150, 150, 150, 150, 150], 750),
        ("Line Total", [150, 150, 400, 400, 120], 1220),
    ],
)
def test_an_orders_total_counts_once_if_it_stands_on_every_line(report, name, totals, amount):
    rows = list(zip("AABBC", "pqpqp", totals, strict=True))
    assert report(f"order id,product,{name}", rows)["all"]["amount"] == amount
    told = {"column": name, "revenue": name, "order": "order id", "product": "product"}
    assert report(f"order id,product,{name}", rows, **told)["all"]["amount"] == amount


def test_amazons_item_price_is_for_the_line(report):
    found = report("amazon-order-id,quantity,item-price", [["A", 2, "30.00"], ["B", 1, "8.00"]])
    assert (found["has_revenue"], found["all"]["amount"]) == (True, 38)


def test_a_settlement_has_revenue_though_its_quantities_stand_apart(report):
    rows = [["A", 2, "", ""], ["A", "", "Principal", 30], ["A", "", "Shipping", 4]]
    found = report("order-id,quantity-purchased,price-type,price-amount", rows)
    assert (found["has_revenue"], found["all"]["amount"]) == (True, 30)


def test_a_row_number_is_no_product(report):
    found = report("id,title,price", [[n, "ab"[n % 2], 5 * n] for n in range(1, 5)])
    assert found["columns"]["product"] == "title"


def test_the_day_a_listing_was_created_is_no_date_of_sale(report):
    rows = [["2024-01-05", 7, 5], ["2024-01-06", 9, 20]]
    assert report("date_created,quantity_sold,price", rows)["kind"] == "listings"
