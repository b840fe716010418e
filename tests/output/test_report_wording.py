"""A report is worded for its kind of rows, and accounts for what it leaves out."""

from dataclasses import asdict, replace
from pkgutil import resolve_name

import openpyxl
import pytest
from support import ROOT, rows_of

import pricebands
from pricebands.analyses.report.later import Later
from pricebands.analyses.report.measures import band_measures
from pricebands.analyses.report.result import Line
from pricebands.analyses.report.summary import SKIPPED, statement_tables
from pricebands.analyses.report.tables import band_table
from pricebands.analyses.result import MoneyColumn
from pricebands.core.model import Currency, Skipped
from pricebands.output.formats import WRITERS, Writers, rendered

SHOP = ROOT / "examples" / "shop.csv"
ORDERS = """order id,product,unit price,quantity,status,profit,rate
1,a,$10,3,paid,6,10%
1,a,$60,1,paid,30,50%
2,b,$80,1,paid,14,20%
3,b,$500,2,Cancelled,9,0%
4,c,,1,paid,1,0%
"""


def measures_of(report):
    return {one.column.title: one for one in band_measures(report)}


@pytest.mark.parametrize("format", ["table", "markdown", "html"])
def test_a_catalogue_has_no_word_of_sales(cli, file, format):
    path = file("product,brand,price\na,X,10\nb,Y,20\nc,X,400\n", "range.csv")
    shown = cli.out("report", path, "-f", format)
    assert "Price bands in range.csv" in shown and "What each brand offers" in shown
    unwanted = "sum of", "sell", "demand", "revenue", "430", "stands out"
    assert [word for word in unwanted if word in shown.lower()] == []


def test_listings_call_revenue_an_estimate(file):
    report = pricebands.report(file("title,price,sold\na,10,5\nb,20,1\n"))
    assert measures_of(report)["Estimated revenue"].total == 70


def test_without_revenue_there_is_no_amount_but_advice_that_works(cli, file):
    path = file("order id,price,qty\n1,10,2\n2,25,1\n3,90,3\n")
    assert list(measures_of(pricebands.report(path))) == ["Units", "Orders"]
    assert "add `--qty qty --price-is unit`" in " ".join(cli.out("report", path).split())
    assert measures_of(pricebands.report(path, qty="qty"))["Revenue"].total == 315


def test_averages_margins_and_shares_of_products(cli, file):
    options = "report", file(ORDERS), "--edges", 50, "--mean", "rate"
    shown = [
        line.split() for line in cli.out(*options, "-f", "markdown").replace("|", "").splitlines()
    ]
    assert ["Under", "$50", "3", "60.0%", "$30", "17.6%", "$10.00"] in [line[:7] for line in shown]
    assert ["-", "Margin:", "29.4%"] in shown and ["-", "Average", "rate:", "20.0%"] in shown
    assert [row["mean:rate"] for row in rows_of(cli.out(*options, "-f", "csv"))] == [
        "0.1",
        "0.35",
        "0.2",
    ]
    products = measures_of(pricebands.report(file(ORDERS), edges=[50]))["Products"]
    assert (products.total, products.shares) == (2, [1 / 2, 2 / 2])


def test_what_was_left_out_adds_up_to_the_file(cli, file):
    *_, table = statement_tables(pricebands.report(file(ORDERS)))
    assert [row.cells[1:] for row in table.rows] == [(3, 170), (1, 1000), (1, None), (5, 1170)]
    shown = cli.out("report", file(ORDERS))
    assert "status: Cancelled" in shown and "3 of 5 rows" in shown and "not_sold" not in shown


def test_every_reason_to_skip_a_row_has_words():
    assert set(SKIPPED) == set(asdict(Skipped()))


def test_money_has_its_minus_first():
    assert MoneyColumn("", decimals=2, currency=Currency("$")).text(-1234.5) == "−$1,234.50"
    assert MoneyColumn("", currency=Currency(suffix=" €")).text(-0.2) == "0 €"


def test_a_period_with_no_rows_is_shown():
    report = pricebands.report(SHOP)
    first, second, *rest = report.over_time.periods
    periods = [first, Line(second.name, {}, report.all.added(())), *rest]
    over_time = report.over_time._replace(periods=periods)
    report = replace(report, later_over_time=Later(lambda: over_time))
    assert f"{second.name} (no rows)" in rendered(report, "table").decode()
    assert b"A hatched column" in rendered(report, "html")


def test_the_terminal_is_brief_and_markdown_is_whole(cli):
    brief, whole = cli.out("report", SHOP), cli.out("report", SHOP, "-f", "markdown")
    assert len(brief.splitlines()) < 85
    for part in "Price points", "leads each band", "GVF":
        assert part in whole and part not in brief
    assert "Largest row" not in whole


def test_margin_is_shown_for_all_alone(file):
    table = band_table(pricebands.report(file(ORDERS), edges=[50]))
    at = [column.title for column in table.columns].index("Margin")
    assert [row.cells[at] for row in table.rows] == ["", "", 50 / 170]


@pytest.mark.parametrize("by", [[], ["--by", "status"]])
def test_every_format_names_the_best_sellers(cli, file, saved, by):
    options = "report", file(ORDERS.replace(",a,", ",<Teapot>,")), "--edges", 50, *by
    assert "<Teapot>" in cli.out(*options) and "Teapot" in cli.out(*options, "-f", "markdown")
    assert "&lt;Teapot&gt;" in cli.out(*options, "-f", "html")
    book = openpyxl.load_workbook(saved(*options, name="report.xlsx"))
    assert "<Teapot>" in {cell.value for sheet in book for row in sheet for cell in row}


def test_the_workbook_opens_on_the_summary_with_its_chart(saved):
    sheet = openpyxl.load_workbook(saved("report", SHOP, name="report.xlsx")).worksheets[0]
    assert sheet["A1"].value == "Price bands in shop.csv" and len(sheet._charts) == 1
    assert '"$"#,##0' in {cell.number_format for row in sheet for cell in row}


def test_every_writer_exists():
    names = {name for writers in (*WRITERS.values(), Writers()) for name in writers if name}
    assert all(callable(resolve_name(f"pricebands.{name}")) for name in names)
