"""A result's sentences agree with its tables, and the tables show no figure that misleads."""

import pytest

import pricebands
from pricebands.analyses.products.words import tier_tables
from pricebands.analyses.report import tables
from pricebands.analyses.report.summary import summary_of
from pricebands.analyses.result import Column, PercentColumn, Table, decimals_within_bands
from pricebands.output.terminal import to_terminal


def texts(table, title):
    at = [column.title for column in table.columns].index(title)
    return [table.columns[at].text(row.cells[at]) for row in table.rows]


@pytest.mark.parametrize(
    ("value", "text"), [(-0.001, "–"), (0, "0.0%"), (1 + 2e-16, "100.0%"), (1.001, "–")]
)
def test_a_share_is_printed_from_nothing_to_everything(value, text):
    assert Column("", "share").text(value) == text


def test_a_margin_may_be_any_size():
    assert [PercentColumn("").text(value) for value in (-0.5, 1.5)] == ["−50.0%", "150.0%"]


@pytest.mark.parametrize(
    ("price", "decimals"),
    [(4.994, 2), (4.996, 3), (5, 2), (0.004, 3), (4.99999999, 8), (5 - 1e-9, 2)],
)
def test_decimals_keep_a_price_in_its_band(price, decimals):
    assert decimals_within_bands([price, None], [5], 2) == decimals


def test_no_table_rounds_a_price_across_an_edge(file):
    path = file("product,price\na,4.996\nb,4.996\nc,9.5\n")
    report, products = pricebands.report(path, edges=[5]), pricebands.products(path, edges=[5])
    assert texts(tables.band_table(report), "Average price")[0] == "4.996"
    assert texts(tables.price_table(report), "Median")[0] == "4.996"
    assert texts(tier_tables(products, products.whole)[0], "Highest")[0] == "4.996"


def test_commonest_needs_more_than_one_row(file):
    path = file("product,price\na,4\nb,4\nc,9\n")
    report, products = pricebands.report(path, edges=[5]), pricebands.products(path, edges=[5])
    assert texts(tables.price_table(report), "Commonest") == ["4.00", "–"]
    assert texts(tier_tables(products, products.whole)[0], "Commonest") == ["4", "–", "4"]


@pytest.mark.parametrize(("free", "words"), [(149, "price is 9,"), (150, "price above zero is 9,")])
def test_the_commonest_price_allows_for_zero(file, free, words):
    report = pricebands.report(file("price\n" + "0\n" * free + "9\n" * 150 + "20\n55\n" * 40))
    assert words in report.findings[-1].message
    assert summary_of(report).table().lead[0] == report.findings[0].message


def test_a_value_that_stands_out_is_not_hidden_in_other(file):
    usual = "".join(f"{brand},5\n{brand},50\n" * 200 for brand in "ABC")
    report = pricebands.report(file("brand,price\n" + usual + "Z,50\n" * 60), edges=[10], top=2)
    assert report.found("stands_out")["name"] == "Z"
    assert texts(tables.across_table(report, "brand"), "brand") == ["A", "Z", "Other (2)", "All"]


@pytest.mark.parametrize(("named", "count"), [(1, 0), (3, 1)])
def test_leaders_that_are_all_blank_are_left_out(file, named, count):
    path = file("brand,price\n" + ",5\n,50\n" * 2 + "A,5\n" * named)
    report = pricebands.report(path, edges=[10], across=["brand"])
    assert len(tables.leader_tables(report, "brand")) == count


@pytest.mark.parametrize("command", ["report", "products"])
@pytest.mark.parametrize(("sold", "is_marked"), [("1000+", True), ("1000", False)])
def test_lower_bounds_are_marked_in_the_title(cli, file, command, sold, is_marked):
    path = file(f"title,price,sold\na,10,{sold}\nb,20,1\n")
    assert ("| Units sold (at least) |" in cli.out(command, path, "-f", "markdown")) == is_marked


@pytest.mark.parametrize(("price", "average"), [(20, "0.00"), (21, "–")])
def test_a_band_that_nets_below_zero_has_no_average(file, price, average):
    path = file(f"order id,unit price,qty\n1,1,50\n2,10,2\n3,{price},-1\n")
    table = tables.band_table(pricebands.report(path, edges=[5]))
    assert texts(table, "Average price")[1] == average


def test_a_table_of_bars_may_have_no_rows():
    assert "Share" in to_terminal([Table("T", columns=[Column("Share", drawn="bars")])], None)
