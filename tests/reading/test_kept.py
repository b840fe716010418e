"""A report's plan stays whole when the rows refute a guess."""

import polars as pl
import pytest

import pricebands
from pricebands.reading import Given, ReadOptions, ReportRequest

SHOPIFY = "Name,Subtotal,Lineitem quantity,Lineitem price\n"


def amounts(report):
    return [band.cell.amount for band in report.bands]


def test_pooled_shops_with_the_same_order_names_keep_their_own_takings(file):
    shops = file(SHOPIFY + "#1,8.00,1,10.00\n", "a.csv"), file(SHOPIFY + "#1,90.00,1,90.00\n")
    assert amounts(pricebands.report(list(shops), edges=[50])) == [8, 90]


def test_a_pooled_file_with_no_subtotal_goes_by_its_prices(file):
    bare = file("Name,Lineitem quantity,Lineitem price\n#2,2,90.00\n")
    report = pricebands.report([file(SHOPIFY + "#1,8.00,1,10.00\n", "a.csv"), bare], edges=[50])
    assert amounts(report) == [8, 180] and report.columns.name("revenue") == "Subtotal"


def test_a_subtotal_is_shared_in_full_when_the_quantity_is_unreadable(file):
    path = file(SHOPIFY + "#1,80.00,3,10.00\n#1,,,30.00\n#1,,,60.00\n")
    report = pricebands.report(path, edges=[50])
    assert amounts(report) == [32, 48] and report.all.units is None


def test_an_unreadable_quantity_leaves_no_claim_about_units(file):
    path = file("order id,unit price,qty\n1,10,2\n2,20,\n3,30,\n")
    found = pricebands.report(path, edges=[15]).to_dict()
    assert (found["price_is"], found["has_revenue"], found["all"]["units"]) == (None, False, None)


def test_a_guessed_profit_in_two_currencies_is_left_out(file):
    path = file("order id,price (USD),profit,profit currency\n1,10,2.5,USD\n2,20,300.5,JPY\n")
    assert pricebands.report(path, edges=[15]).all.sums == {}
    with pytest.raises(pricebands.DataError, match="currencies"):
        pricebands.report(path, sum="profit")


def test_a_cancelled_row_in_another_currency_is_not_added_to_what_was_left_out(file):
    path = file("order id,price,status\n1,$10,paid\n2,$20,cancelled\n3,¥900,cancelled\n")
    with pytest.raises(pricebands.DataError, match="mixes currencies"):
        pricebands.report(path)


def test_a_lazy_frame_counts_unread_dates_once_however_often_it_is_added_up():
    frame = pl.LazyFrame({"price": [1, 2, 3], "day": ["2024-01-05", None, "2024-02-05"]})
    request = ReportRequest.of({"date": "day"})
    with Given(frame, {}).reader(ReadOptions(report=request)) as reader:
        kept = reader.kept_rows()
        for _ in range(2):
            list(
                kept.added_up(lambda rows: (0 * rows.prices.astype(int), {}), kept.plan.of("date"))
            )
        assert kept.unread == {"day": 1}
