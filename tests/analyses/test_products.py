"""`products` puts each product in the tier of its usual price, and names those that stand out."""

import csv
import io
import zipfile

import pandas as pd
import pytest
from support import ROOT, table_text

import pricebands
from pricebands.analyses.products import gather, words

SHOP = ROOT / "examples" / "shop.csv"
HEADER = ["order date", "product", "unit price", "qty"]
DAY = "2024-01-01"


@pytest.fixture
def sales(file):
    return lambda *rows, more=(): file(table_text([*HEADER, *more], rows))


def findings(path):
    return {one.code: one.values for one in pricebands.products(path, edges=[10]).findings}


def named(found, ranked):
    return [one.name for one in found.whole.listed(ranked(found.bands[0]))]


def test_a_product_has_all_its_sales_at_its_usual_price(cli, sales):
    prices = 12, 12, 6, 6, 0, 0, 0, 9, 0
    rows = [(f"2024-01-0{day}", "Mug", price, 1) for day, price in enumerate(prices, 1)]
    found = cli.json("products", sales(*rows, (DAY, "Bag", 0, 2), (DAY, "", 3, 1)), "--edges", 10)
    bag, mug = found["products"]
    assert mug == {
        "key": "Mug",
        "name": "Mug",
        "group": None,
        "band": 2,
        "label": "10 and up",
        "price": 12,
        "low": 6,
        "high": 12,
        "latest": 9,
        "units": 9,
        "amount": 45,
        "profit": None,
        "first_day": DAY,
        "last_day": "2024-01-09",
    }
    assert (bag["band"], bag["price"]) == (0, None)
    assert [tier["products"] for tier in found["bands"]] == [1, 0, 1]
    assert found["ladder"] == [{"price": 12, "products": 1, "units": 9, "amount": 45}]
    assert "1 row names no product" in found["notices"][-1]["message"]


def test_runs_of_any_length_give_the_same_list(monkeypatch):
    whole = pricebands.products([SHOP, SHOP.with_name("shop_2025.csv")]).rows()
    monkeypatch.setattr(gather, "WAITING_ROWS", 1)
    assert pricebands.products([SHOP.with_name("shop_2025.csv"), SHOP]).rows() == whole


def test_the_edges_are_the_reports_in_each_group(cli):
    found, report = (cli.json(job, SHOP, "--by", "Category") for job in ("products", "report"))
    assert found["edges"] == report["edges"]
    for name, group in report["groups"].items():
        assert found["groups"][name]["edges"] == group["edges"]
        amounts = [tier["amount"] for tier in found["groups"][name]["bands"]]
        assert sum(amounts) == pytest.approx(group["all"]["amount"])


@pytest.mark.parametrize(
    ("units", "day", "is_slow"),
    [(5, "2024-01-04", True), (6, DAY, False), (5, "2024-01-05", False)],
)
def test_a_slow_seller_has_half_the_median_and_is_not_new(sales, units, day, is_slow):
    steady = [(when, name, 2, 5) for name in "abc" for when in (DAY, "2024-01-05")]
    found = pricebands.products(sales(*steady, (day, "d", 2, units)), edges=[10])
    assert named(found, found.whole.slow_sellers) == ["d"] * is_slow
    assert named(found, found.whole.best_sellers) == ["a", "b", "c"]


def test_losses_are_ranked(sales):
    rows = [(DAY, name, 4, 1, gain) for name, gain in zip("abcd", (-1, -3, 0, 6), strict=True)]
    found = pricebands.products(sales(*rows, more=["profit"]), edges=[10])
    assert named(found, found.whole.loss_makers) == ["b", "a"]
    assert found.findings[-1].message == "2 products lose money, 4 in all."
    assert found.bands[0].profit == 2


@pytest.mark.parametrize(("at_one", "count", "stands"), [(5, 50, 1), (5, 51, 0), (4, 10, 0)])
def test_a_crowded_price(sales, at_one, count, stands):
    rows = [(DAY, f"p{at}", 2 if at < at_one else at, 1) for at in range(count)]
    assert ("crowded_price" in findings(sales(*rows))) == stands


@pytest.mark.parametrize(
    ("count", "units", "codes"),
    [(5, 30, {"high", "low"}), (5, 29, {"low"}), (5, 20, {"low"}), (5, 19, set()), (4, 30, set())],
)
def test_demand_that_stands_out(sales, count, units, codes):
    rows = [(DAY, f"a{at}", 2, units) for at in range(count)]
    found = findings(sales(*rows, *((DAY, f"b{at}", 20, 10) for at in range(count))))
    assert {side for side in ("high", "low") if f"{side}_demand" in found} == codes
    assert not codes or found["low_demand"]["band"] == 2


@pytest.mark.parametrize(("count", "units", "stands"), [(25, 40, 1), (25, 39, 0), (24, 99, 0)])
def test_concentration(sales, count, units, stands):
    rows = [(DAY, f"p{at}", 2, units if at < 5 else 10) for at in range(count)]
    assert ("concentration" in findings(sales(*rows))) == stands


@pytest.mark.parametrize(("count", "first"), [(24, "101"), (25, "Under 102")])
def test_a_long_ladder_goes_in_steps(sales, count, first):
    found = pricebands.products(sales(*((DAY, f"p{at}", 101 + at, 1) for at in range(count))))
    rows = words.ladder_table(found, found.whole).rows
    assert rows[0].cells[0] == first
    assert sum(row.cells[1] for row in rows) == count


def test_each_row_of_a_catalogue_is_a_product():
    found = pricebands.products(pd.DataFrame({"price": [5, 40, 5]}), edges=[10])
    assert found.ladder == [(5, 2, None, None), (40, 1, None, None)]
    assert [one.name for one in found.products] == [None] * 3


def test_sales_need_a_product(cli, file):
    path = file("order id,unit price,qty\n1,2,3\n2,4,1\n")
    assert "--product" in cli.refusal("products", path)


@pytest.mark.parametrize(
    "text",
    [
        "price\n5\n",
        "product,price,shop\na,0,x\nb,3,y\n",
        "price,sold,shop\n5,10,x\n5,10,x\n9,0,y\n",
        "product,price,currency\na,5,USD\nb,900,JPY\n",
    ],
)
@pytest.mark.parametrize("suffix", ["html", "xlsx", "md", "csv", "txt", "json"])
def test_small_files_in_every_format(cli, file, tmp_path, text, suffix):
    last = text.partition("\n")[0].split(",")[-1]
    options = [] if last == "price" else ["--by", last]
    options += ["--plot", tmp_path / "ladder.svg"] if suffix == "txt" else []
    cli.out("products", file(text), *options, "-o", tmp_path / f"out.{suffix}")
    assert (tmp_path / f"out.{suffix}").stat().st_size


def test_the_page_is_cut_short_but_the_csv_and_the_workbook_are_whole(cli, sales, tmp_path):
    path = sales(*((DAY, f"<b>{at}", 1 + at, 1) for at in range(words.MOST_LISTED + 1)))
    page = cli.out("products", path, "-f", "html")
    assert "300 of 301 products" in page and "<b>1<" not in page.partition("<details>")[2]
    assert page.index("The ladder") < page.index("The tiers")
    assert len(list(csv.DictReader(io.StringIO(cli.out("products", path, "-f", "csv"))))) == 301
    cli.out("products", path, "-o", tmp_path / "list.xlsx")
    with zipfile.ZipFile(tmp_path / "list.xlsx") as book:
        assert b'<autoFilter ref="A1:L302"' in book.read("xl/worksheets/sheet2.xml")


def test_a_product_keeps_its_key_beside_its_name():
    columns = {"SKU": ["A1", "B2"], "Product name": ["Mug", "Rug"], "Unit price": [4, 40]}
    found = pricebands.products(pd.DataFrame(columns), edges=[10])
    assert [(one.key, one.name) for one in found.products] == [("A1", "Mug"), ("B2", "Rug")]
