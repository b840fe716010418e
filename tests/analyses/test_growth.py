"""`growth` chooses its periods, splits the change, and refuses what it cannot explain."""

import datetime
import zipfile

import pytest
from support import ROOT, rows_of, table_text

import pricebands
from pricebands.analyses.growth import bridge as products

YEARS = [ROOT / "examples" / name for name in ("shop_2025.csv", "shop.csv")]
HEADER = ["order date", "product", "unit price", "qty"]
THEN, NOW = "2024-03-01", "2025-03-01"


@pytest.fixture
def sales(file):
    return lambda *rows: file(table_text(HEADER, rows))


@pytest.fixture
def daily(sales):
    def write(first, last, shut=()):
        first, last = map(datetime.date.fromisoformat, (first, last))
        days = (first + datetime.timedelta(at) for at in range((last - first).days + 1))
        return sales(*((day, "bun", 2, 3) for day in days if str(day) not in shut))

    return write


def spans(found):
    return " ".join(f"{found[when]['from']}..{found[when]['to']}" for when in ("then", "now"))


def codes(found):
    return {notice["code"] for notice in found["notices"]} - {"guessed_column"}


@pytest.mark.parametrize(
    ("first", "last", "chosen", "is_seasonal"),
    [
        ("2021-01-02", "2022-09-30", "2021-01-01..2021-09-30 2022-01-01..2022-09-30", False),
        ("2020-01-01", "2023-03-10", "2021-03-01..2022-02-28 2022-03-01..2023-02-28", False),
        ("2021-01-01", "2021-06-15", "2021-04-01..2021-04-30 2021-05-01..2021-05-31", True),
        ("2021-03-01", "2021-03-14", "2021-03-01..2021-03-07 2021-03-08..2021-03-14", True),
    ],
)
def test_like_periods_are_chosen(cli, daily, first, last, chosen, is_seasonal):
    found = cli.json("growth", daily(first, last))
    assert (spans(found), "seasonal" in codes(found)) == (chosen, is_seasonal)


@pytest.mark.parametrize(
    ("options", "chosen"),
    [
        ("--now 2025", "2024-01-01..2024-12-31 2025-01-01..2025-12-31"),
        ("--now 2025-02", "2024-02-01..2024-02-29 2025-02-01..2025-02-28"),
        ("--then 2024-02-29", "2024-02-29..2024-02-29 2025-02-28..2025-02-28"),
        ("--then 2024-q1 --now 2024-W20", "2024-01-01..2024-03-31 2024-05-13..2024-05-19"),
        ("--now 2025-01-15..2025-02", "2024-01-15..2024-02-28 2025-01-15..2025-02-28"),
        ("--now 2025-W09", "2024-02-26..2024-03-03 2025-02-24..2025-03-02"),
        ("--then 2024-w09", "2024-02-26..2024-03-03 2025-02-24..2025-03-02"),
        ("--now 2025-W09..2025-W10", "2024-02-26..2024-03-10 2025-02-24..2025-03-09"),
        ("--now 2025-02-25..2025-03-03", "2024-02-27..2024-03-04 2025-02-25..2025-03-03"),
        ("--now 2025-03-03..2025-03-08", "2024-03-03..2024-03-08 2025-03-03..2025-03-08"),
        ("--now 2025-03-03..2025-03-10", "2024-03-03..2024-03-10 2025-03-03..2025-03-10"),
        ("--now 03/04/2025 --date-order dmy", "2024-04-03..2024-04-03 2025-04-03..2025-04-03"),
    ],
)
def test_periods_can_be_named(cli, daily, options, chosen):
    assert spans(cli.json("growth", daily("2024-01-01", "2025-12-31"), *options.split())) == chosen


def test_unlike_periods_get_a_notice(cli, daily):
    path = daily("2024-01-01", "2025-12-31", shut=["2025-04-09"])
    assert codes(cli.json("growth", path, "--now", "2025-03")) == set()
    assert codes(cli.json("growth", path, "--now", "2025-02")) == {"unlike_lengths"}
    assert codes(cli.json("growth", path, "--now", "2025-04")) == {"unlike_trading_days"}


def test_each_product_and_row_has_its_band_and_its_effect(cli, sales):
    path = sales(
        *(
            (THEN, "bun", 1.4, 100),
            (NOW, "Bun", 1.6, 100),
            (THEN, "tart", 4, 5),
            (NOW, "pie", 1, 7),
        ),
        *((NOW, "tart", 4, -1), (NOW, "urn", 30, -1), (THEN, "", 1, 2), (NOW, "", 3, 1)),
        ("", "bun", 1.4, 50),
    )
    found = cli.json("growth", path, "--now", "2025-03", "--edges", 1.5)
    assert [list(band["effects"].values()) for band in found["bands"]] == [
        [20, 0, 0, 7, 0, -2],
        [0, 0, 0, -34, -20, 3],
    ]
    assert found["products"] == {
        "continuing": 1,
        "new": 1,
        "dropped": 1,
        "not_sold_before": 1,
        "not_sold_since": 1,
    }
    assert [(one["name"], one["status"], one["change"]) for one in found["movers"]] == [
        ("urn", "unsold", -30),
        ("tart", "dropped", -24),
        ("Bun", "continuing", 20),
        ("pie", "new", 7),
    ]
    assert any("neither period" in notice["message"] for notice in found["notices"])


@pytest.mark.parametrize(
    ("day", "price", "qty", "pie", "tart"),
    [
        ("2024-02-29", 4, 1, "later_only", "dropped"),
        ("2024-04-01", 4, 1, "later_only", "earlier_only"),
        ("2025-02-28", 4, 1, "later_only", "earlier_only"),
        ("2025-04-01", 4, 1, "new", "earlier_only"),
        ("2024-09-01", 4, -1, "new", "dropped"),
        ("2024-09-01", 0, 1, "new", "dropped"),
        ("", 4, 1, "new", "dropped"),
        ("1970-01-01", 4, 1, "new", "dropped"),
    ],
)
def test_a_sale_on_another_day_makes_a_product_not_new_or_not_dropped(
    sales, day, price, qty, pie, tart
):
    others = [(day, name, price, qty) for name in ("pie", "tart", "urn")]
    buns = [(when, "bun", 1, 1) for when in (THEN, NOW)] * 20
    path = sales(*buns, (THEN, "tart", 4, 5), (NOW, "pie", 1, 7), *others)
    found = pricebands.growth(path, now="2025-03", qty="qty")
    assert [(one.status, one.standing) for one in found.movers] == [("dropped", tart), ("new", pie)]
    assert found.products == (1, 1, 1, pie == "new", tart == "dropped")
    assert (found.effects.new, found.effects.dropped) == (7, -20)


def test_products_are_shown_by_name(cli, file):
    rows = [(THEN, "A1", "Bun", 1, 2), (NOW, "A1", "Bun", 2, 2), (NOW, "B2", "Bun", 1, 9)]
    path = file(table_text(["order date", "sku", "product name", "unit price", "qty"], rows))
    movers = cli.json("growth", path, "--now", "2025-03", "--product", "sku")["movers"]
    assert [(one["name"], one["change"]) for one in movers] == [("Bun", 9), ("Bun", 2)]


def test_the_order_of_files_and_the_size_of_batches_change_nothing(monkeypatch):
    usual = pricebands.growth(YEARS)
    monkeypatch.setattr(products, "WAITING_ROWS", 1)
    other = pricebands.growth(YEARS[::-1])
    assert (other.bands, other.movers) == (usual.bands, usual.movers)
    assert sum(usual.effects) == pytest.approx(usual.change)
    assert usual.now.cell.amount == pricebands.report(YEARS[1]).all.amount


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ("--now 2027", 1, "no sales in 2026 or in 2027"),
        ("--now 2024", 1, "no sales in 2023."),
        ("--then 2024 --now 2024-12", 2, "overlap"),
        ("--now 2024-01..2025-01", 2, "overlap"),
        ("--then 2025 --now 2024", 2, "must come before"),
        ("--now 2025-09..2025-01", 2, "ends before"),
        *(
            (f"--now {text}", 2, "takes a period")
            for text in ("soon", "2025-Q5", "2025-13", "2025..")
        ),
        ("--now 03/04/2025", 2, "--date-order"),
        ("--kind listings", 2, "sales"),
        ("--no-guess", 2, "--date"),
        ("--top 0", 2, "--top"),
        *((f"{name} qty", 2, name) for name in ("--by", "--sum-per", "--sum", "--across")),
    ],
)
def test_bad_options_get_their_cause(cli, sales, options, status, cause):
    path = sales((THEN, "bun", 1, 2), (NOW, "bun", 2, 2))
    assert cause in cli.refusal("growth", path, *options.split(), status=status)


@pytest.mark.parametrize("keyword", ["by", "sum_per", "sum", "mean", "count", "across"])
def test_python_refuses_what_it_would_ignore(keyword):
    with pytest.raises(pricebands.UsageError, match=keyword):
        pricebands.growth(YEARS, **{keyword: "Order"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("order id,price\n1,5\n", "date"),
        ("order id,order date,price\n1,soon,5\n2,later,6\n", "date"),
        ("title,price\nbun,5\n", "catalogue"),
        ("title,price,sold\nbun,5,100\n", "listings"),
        (f"order date,price,qty\n{THEN},5,2\n{NOW},7,3\n", "--price-is line_total"),
        ("order date,price\n" + "".join(f"2021-03-{d:02},5\n" for d in range(1, 14)), "too short"),
        (f"order date,price\n{THEN},$5\n{NOW},€5\n", "currenc"),
    ],
)
def test_bad_input_gets_its_cause(cli, file, text, cause):
    assert cause in cli.refusal("growth", file(text))


@pytest.mark.parametrize("units", [(5, 9), (5, 5), (-5, 9), (5, -9), (0, 0), (-1, -2)])
def test_every_format_is_written_whatever_the_signs(cli, sales, tmp_path, units):
    path = sales((THEN, "=bun", 2, units[0]), (NOW, "=bun", 2, units[1]))
    for suffix in "html", "md", "txt", "xlsx", "csv":
        cli.out("growth", path, "--qty", "qty", "-o", tmp_path / f"a.{suffix}", "-q")
    cli.out("growth", path, "--qty", "qty", "--plot", tmp_path / "a.svg")
    [total] = (row for row in rows_of((tmp_path / "a.csv").read_text()) if row["part"] == "all")
    assert float(total["change"]) == 2 * (units[1] - units[0])
    assert "xl/charts/chart1.xml" in zipfile.ZipFile(tmp_path / "a.xlsx").namelist()
    assert "Dropped" in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize(
    ("last", "now", "is_said"),
    [("2024-12-30", None, True), ("2024-12-31", None, False), ("2024-12-30", "2024-11", False)],
)
def test_rows_after_the_chosen_periods_are_pointed_out(daily, last, now, is_said):
    found = pricebands.growth(daily("2023-01-01", last), now=now).to_dict()
    assert ("later_rows" in codes(found)) == is_said


def test_variants_that_share_a_name_are_told_apart_by_their_sku(file):
    rows = [
        (day, "shirt", sku, price, qty)
        for day, small, large in ((THEN, 9, 1), (NOW, 1, 9))
        for sku, price, qty in (("S", 10, small), ("L", 20, large))
    ]
    path = file(table_text(["order date", "product", "SKU", "unit price", "qty"], rows))
    found = pricebands.growth(path, then=THEN, now=NOW)
    assert (found.effects.price, found.effects.mix) == (0, 80)
    assert (found.columns.name("product"), found.columns.name("title")) == ("SKU", "product")


@pytest.mark.parametrize(
    ("skus", "product"),
    [("abc ", "SKU"), ("aabc", "SKU"), ("aabb", "Artikel"), ("----", "Artikel")],
)
def test_an_sku_needs_more_than_half_as_many_values_as_the_names(cli, file, skus, product):
    rows = [(NOW, name, sku, 5) for name, sku in zip("wxyz", skus, strict=True)]
    path = file(table_text(["order date", "Artikel", "SKU", "price"], rows))
    assert cli.json("report", path)["columns"]["product"] == product


@pytest.mark.parametrize(("skus", "product"), [("abc ", "SKU"), ("ab  ", "product")])
def test_an_sku_must_be_in_most_rows(cli, file, skus, product):
    rows = [(NOW, "shirt", sku, 5) for sku in skus]
    path = file(table_text(["order date", "product", "SKU", "price"], rows))
    assert cli.json("report", path)["columns"]["product"] == product
