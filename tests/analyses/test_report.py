"""A report's figures, against a slow reference in exact decimals."""

import datetime
import json
import zipfile
from bisect import bisect_right
from collections import Counter, defaultdict
from decimal import Decimal
from itertools import permutations

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len
from support import ROOT, process, rows_of, table_text

import pricebands
from pricebands.analyses.report import periods, sums
from pricebands.analyses.report.tables import across_table
from pricebands.reading.formats import stream

SHOP = ROOT / "examples" / "shop.csv"
EDGES = [10, 50]
PERIODS = {
    "day": lambda day: day.isoformat(),
    "week": lambda day: day.strftime("%G-W%V"),
    "month": lambda day: day.strftime("%Y-%m"),
    "quarter": lambda day: f"{day.year}-Q{(day.month + 2) // 3}",
    "year": lambda day: str(day.year),
}
ROW = st.fixed_dictionaries(
    {
        "price": st.decimals(-20, 200, places=2),
        "qty": st.sampled_from(["", "-1", "0", "1", "3", "0.25", "n/a"]),
        "profit": st.decimals(-(10**9), 10**9, places=4) | st.just("soon"),
        "brand": st.sampled_from(["A", "B", "C", ""]),
        "sku": st.sampled_from(["1", "01", "x", "y", ""]),
        "date": st.dates(datetime.date(2019, 12, 20), datetime.date(2021, 1, 10)) | st.just(""),
    }
)
WHOLE_ROW = {
    "price": Decimal(5),
    "qty": "1",
    "profit": Decimal(1),
    "brand": "A",
    "sku": "x",
    "date": datetime.date(2020, 1, 1),
}


def number(cell):
    return Decimal(0 if cell in ("", "n/a", "soon") else cell)


def reference(rows, every):
    cells, skus = defaultdict(Counter), defaultdict(set)
    for row in rows:
        units = number(row["qty"])
        price = abs(row["price"]) if units < 0 else row["price"]  # two minus signs are one return
        band = 1 + bisect_right(EDGES, price)
        period = PERIODS[every](row["date"]) if row["date"] else None
        for key in "all", band, ("brand", row["brand"], band), ("period", period, band):
            cells[key].update(
                rows=1, units=units, amount=price * units, profit=number(row["profit"])
            )
            skus[key] |= {row["sku"]} - {""}
    return {
        key: [float(cell[name]) for name in ("rows", "units", "amount", "profit")]
        for key, cell in cells.items()
    }, skus


@settings(max_examples=40)
@given(
    rows=st.lists(ROW, max_size=30),
    every=st.sampled_from(list(PERIODS)),
    dense=st.sampled_from([1, 1000]),
)
def test_every_cell_is_exact_in_any_row_order(file, monkeypatch, rows, every, dense):
    monkeypatch.setattr(stream, "BLOCK_BYTES", 300)
    monkeypatch.setattr(sums, "DENSE_CELLS", dense)
    rows = [*rows, WHOLE_ROW]
    options = {
        "qty": "qty",
        "sum": "profit",
        "count": "sku",
        "across": "brand",
        "date": "date",
        "every": every,
        "no_guess": True,
    }
    found, backwards = (
        pricebands.report(
            file(table_text(list(WHOLE_ROW), [[row[key] for key in WHOLE_ROW] for row in some])),
            edges=EDGES,
            **options,
        ).to_dict()
        for some in (rows, rows[::-1])
    )
    assert found == backwards
    got = {"all": found["all"]} | {band["band"]: band for band in found["bands"] if band["rows"]}
    expected, skus = reference(rows, every)
    assert {key: cell["counts"]["sku"] for key, cell in got.items()} == {
        key: len(skus[key]) for key in got
    }
    got |= {("brand", cell["name"], cell["band"]): cell for cell in found["across"]["brand"]}
    got |= {("period", cell["period"], cell["band"]): cell for cell in found["over_time"]["cells"]}
    assert {
        key: [c["rows"], c["units"], c["amount"], c["sums"]["profit"]] for key, c in got.items()
    } == expected
    assert found["unread"].get("date", 0) == sum(not row["date"] for row in rows)


def test_with_no_options_it_finds_the_columns_and_auto_s_tiers():
    report = pricebands.report(SHOP)
    roles = "price", "qty", "date", "product", "order", "across"
    found = [report.to_dict()["columns"][role] for role in roles]
    assert found == ["Unit price", "Quantity", "Date", "Product", "Order", ["Category", "Brand"]]
    assert report.edges == pricebands.auto(SHOP).edges and report.over_time.every == "month"
    assert pricebands.report(SHOP, no_guess=True).columns.guessed == ("Unit price",)


def test_band_zero_comes_first_so_that_the_books_balance(file):
    report = pricebands.report(file("price\n-7\n0\n5\n5\n90\n\nn/a\n"))
    assert [(band.band, band.cell.amount) for band in report.bands] == [(0, -7), (1, 10), (2, 90)]
    assert (report.all.rows, report.input.used, report.input.rows) == (5, 5, 6)
    assert report.bands[1].top_prices == [(5, 2, 2)] and report.bands[0].largest_row == -7


def test_derived_prices_keep_the_lines_totals(file, saved):
    path = file("id,total,qty\nA,10.00,3\nB,59.97,3\nA,1.00,1\n")
    unit = pricebands.report(
        path, bands=saved("fixed", path, "-c", "total", "--divide-by", "qty", "--edges", 19.99)
    )
    assert [(band.cell.units, band.cell.amount) for band in unit.bands] == [(4, 11), (3, 59.97)]
    orders = pricebands.report(path, column="total", sum_per="id", edges=[5, 20])
    assert [(band.cell.rows, band.counts["id"], band.median) for band in orders.bands] == [
        (0, 0, None),
        (2, 1, 11),
        (1, 1, 59.97),
    ]


def test_a_guessed_column_that_is_unusable_costs_its_section_and_a_named_one_is_an_error(cli, file):
    path = file("date,brand,price\n" + "".join(f"01/02/2024,b{at},5\n" for at in range(10_001)))
    found = cli.json("report", path)
    assert (found["over_time"], found["across"], found["all"]["rows"]) == (None, {}, 10_001)
    assert [notice["code"] for notice in found["notices"]] == ["column_left_out"] * 2
    assert "--date-order" in cli.refusal("report", path, "--date", "date")
    assert "10,000 groups" in cli.refusal("report", path, "--across", "brand")
    assert "no readable number" in cli.refusal("report", path, "--sum", "brand")


def days(file, first, last, step=1):
    start, stop = map(datetime.date.fromisoformat, (first, last))
    rows = [(start + datetime.timedelta(at), 5) for at in range(0, (stop - start).days + 1, step)]
    return file(table_text(["date", "price"], rows))


@pytest.mark.parametrize(
    ("first", "last", "step", "every", "parts"),
    [
        ("2024-01-01", "2024-01-24", 1, "day", []),
        ("2024-01-01", "2024-03-31", 1, "week", []),
        ("2024-01-02", "2024-12-30", 1, "month", ["2024-12"]),
        ("2024-01-01", "2024-12-30", 7, "month", []),
        ("2020-01-03", "2023-12-28", 1, "quarter", ["2023-Q4"]),
        ("2010-01-05", "2023-12-28", 1, "year", ["2010"]),
    ],
)
def test_the_span_suits_the_dates_and_part_periods_are_marked(
    file, first, last, step, every, parts
):
    found = pricebands.report(days(file, first, last, step)).to_dict()["over_time"]
    assert (found["every"], found["part_periods"]) == (every, parts)


def test_the_rest_is_one_line_and_the_table_still_adds_up():
    report = pricebands.report(SHOP, across="Product", top=3)
    *shown, other, everything = across_table(report, "Product").rows
    assert len(shown) == 3 and other.cells[0] == f"Other ({report.counts['Product'] - 3})"
    assert sum(row.cells[-1] for row in (*shown, other)) == pytest.approx(everything.cells[-1])


def test_the_terminal_fits_80_columns_however_many_measures(cli):
    shown = cli.out(
        "report",
        SHOP,
        "-k",
        7,
        "--sum",
        "Order",
        "--sum",
        "Quantity",
        "--count",
        "Brand",
        "--count",
        "Date",
    )
    assert max(map(cell_len, shown.splitlines())) <= 80
    assert "SSE" not in shown.partition("About these figures")[0]


def test_csv_holds_the_same_cells_and_a_pipe_works(cli):
    rows = rows_of(cli.out("report", SHOP, "-f", "csv"))
    found = json.loads(process("report", "-f", "json", input=SHOP.read_bytes()).stdout)
    for part, times in ("bands", 1), ("all", 1), ("across", 2), ("over_time", 1):
        amounts = [Decimal(row["amount"]) for row in rows if row["part"] == part]
        assert sum(amounts) == times * Decimal(str(found["all"]["amount"]))


def test_the_workbook_has_a_sheet_for_each_part_with_numbers_and_charts(saved):
    path = saved("report", SHOP, name="report.xlsx")
    book = openpyxl.load_workbook(path)
    assert book.sheetnames == [
        "Summary",
        "Bands",
        "By Category",
        "By Brand",
        "Over time",
        "Price points",
        "About",
    ]
    assert [(cell.data_type, cell.number_format) for cell in book["Bands"][4][1:3]] == [
        ("n", "#,##0"),
        ("n", "0.0%"),
    ]
    assert sum("charts/chart" in name for name in zipfile.ZipFile(path).namelist()) == 4


@pytest.mark.parametrize(
    ("length", "every"), [(28, "day"), (29, "week"), (162, "week"), (163, "month")]
)
def test_the_span_is_the_nearest_to_between_6_and_24_periods(length, every):
    a_sunday = np.datetime64("2024-01-07").astype(int)
    assert periods.suited_to(a_sunday + np.arange(length)) == every


def best_sellers(rows, **options):
    columns = dict(
        zip(["product", "unit price", "qty"], map(list, zip(*rows, strict=True)), strict=True)
    )
    found = pricebands.report(pd.DataFrame(columns), edges=[10, 100], **options).to_dict()
    return [band["best_seller"] and tuple(band["best_seller"].values()) for band in found["bands"]]


def test_a_best_seller_has_most_units_in_its_band_after_returns():
    rows = [("mug", 5, 9), ("mug", 5, -6), ("cup", 4, 2), ("cup", 4.5, 2), ("", 3, 50)]
    rows += [("mug", 20, 7), ("rug", 90, 6), ("bed", 500, 1), ("bed", 500, -1)]
    assert best_sellers(rows) == [("cup", 4, 17), ("mug", 7, 140), None]


def test_a_tie_goes_to_revenue_and_then_to_the_name_in_any_order():
    for rows in permutations([("a", 4, 2), ("c", 5, 2), ("b", 5, 2)]):
        assert best_sellers(rows) == [("b", 2, 10), None, None]


def test_a_catalogue_has_no_best_seller():
    assert best_sellers([("mug", 5, 9)], kind="catalogue") == [None] * 3
