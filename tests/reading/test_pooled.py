import pandas as pd
import pytest
from support import all_prices, read

import pricebands
from pricebands import DataError
from pricebands.reading.cells.currencies import sign_in_header
from pricebands.reading.formats import stream

UNITS = "Unit price,Quantity,Brand\n10,2,a\n20,3,b\n"


@pytest.fixture
def files(file):
    return lambda *texts: [file(text, f"{at}.csv") for at, text in enumerate(texts)]


def test_guessed_columns_may_be_spelled_differently(cli, files):
    found = cli.json("report", *files(UNITS, "Vendor,Qty,Unit price\na,5,10\nc,5,20\n"))
    assert (found["all"]["amount"], found["columns"]["across"]) == (230, ["Brand"])


def test_a_file_without_the_quantity_is_refused_and_the_cure_works(cli, files):
    paths = files(UNITS, "Unit price\n7\n")
    assert "no quantity" in cli.refusal("report", *paths)
    assert cli.json("report", *paths, "--no-guess")["all"]["amount"] == 37
    assert "quantity_unused" in [one["code"] for one in cli.json("report", *paths[::-1])["notices"]]


@pytest.mark.parametrize("first", [UNITS, "Price,Qty\n10,2\n"])
@pytest.mark.parametrize("step", [1, -1])
def test_line_totals_are_not_pooled_with_unit_prices(cli, files, first, step):
    assert "line's total" in cli.refusal("jenks", *files(first, "Total,Qty\n200,2\n")[::step])


@pytest.mark.parametrize(
    ("name", "sign"),
    [
        *[(name, "USD") for name in ("price_usd", "priceUSD", "USD Price", "Price ($ USD)")],
        *[(name, "TRY") for name in ("Price (TRY)", "Price TRY", "PRICE IN TRY")],
        ("Preis in €", "€"),
        ("Pris (kr)", "kr"),
        ("价格（元）", "元"),
        *[(name, None) for name in ("Top Price", "TOP PRICE", "price_all", "Price (all)")],
        *[(name, None) for name in ("try price", "Price per sq Ft", "EUR/USD", "Amount won")],
    ],
)
def test_a_header_names_a_currency(name, sign):
    found = sign_in_header(name)
    assert (found and found.text) == sign


def test_evidence_of_each_kind_is_compared_across_files_and_with_saved_bands(cli, files, saved):
    euros = "price\n€5\n€9\n", "a,Price (EUR)\nx,5\nx,9\n", "price,Currency\n5,EUR\n9,EUR\n"
    for euro in euros:
        for yen in (text.replace("€", "¥").replace("EUR", "JPY") for text in euros):
            paths = files(euro, yen)
            assert "currencies" in cli.refusal("jenks", *paths)
            bands = saved("jenks", paths[0])
            assert "saved bands" in cli.refusal(
                "check", paths[1], "--bands", bands, "-c", 1 + yen.startswith("a")
            )
    assert cli("jenks", *files(*euros)).status == 0


def test_a_summed_amount_goes_by_its_currency_column(cli, file):
    path = file("price_usd,Amount,Currency,Weight\n5,5,USD,1\n7,900,JPY,2\n")
    assert "currencies" in cli.refusal("report", path, "-c", "price_usd", "--sum", "Amount")
    assert cli("report", path, "-c", "price_usd", "--sum", "Weight").status == 0


@pytest.mark.parametrize("gap", "\t|")
def test_an_open_mark_between_tabs_or_bars_is_refused(file, gap):
    with pytest.raises(DataError, match="--decimal"):
        read(file(f"sku{gap}price\n1.10{gap}1,799\n1.20{gap}1,659\n"))
    assert all_prices(read(file(f"a{gap}price\nx{gap}1,799\ny{gap}659\n"))) == [659, 1799]


def test_the_notice_of_a_mark_is_the_same_in_any_order(file):
    first, second = (
        read(file(f"a,price\nx,{a}\ny,{b}\n")).notices
        for a, b in [("12.995", "4.499"), ("4.499", "12.995")]
    )
    assert first == second
    assert "--decimal ','" in first[0].message


@pytest.mark.parametrize("block", [16, 1000])
@pytest.mark.parametrize(
    ("footer", "used"),
    [
        ("Total,200,10", 4),
        ("Subtotal,200, VAT,40, Total,240,", 4),
        ("Total,200,10 Average,33.75,", 4),
        ("Average,33.75, Max,100,", 4),
        ("Total-Recall,230,1", 5),
        ("Average,35,1", 5),
        ("Average,33.75,1 e,7,1", 6),
    ],
)
def test_only_footers_that_add_up_are_skipped(file, monkeypatch, block, footer, used):
    monkeypatch.setattr(stream, "BLOCK_BYTES", block)
    text = f"item,price,qty a,10,2 b,20,3 c,5,4 d,100,1 {footer} ".replace(" ", "\n")
    assert read(file(text), encoding="utf-8").input.used == used


def test_a_grade_called_average_is_an_order(file):
    assert read(file("grade,price\nPoor,10\nGood,30\nAverage,20\nFair,20\n")).input.used == 4


def test_a_return_that_is_negative_twice_lowers_its_order(file):
    path = file("order,price,n\n1,90,2\n1,-90,-1\n")
    assert all_prices(read(path, sum_per="order", weight="n")) == [90]


@pytest.mark.parametrize(("rows", "notices"), [(1000, 0), (1001, 1)])
def test_a_mark_from_a_sample_is_shown_if_the_file_is_longer(file, rows, notices):
    assert len(read(file("litres\tprice\n" + "40,5\t1,799\n" * rows)).notices) == notices


@pytest.mark.parametrize("ending", ["csv", "parquet", "xlsx", "json"])
@pytest.mark.parametrize("first", [[], [7.5]])
def test_a_first_file_is_passed_over_only_if_it_is_empty(tmp_path, ending, first):
    writers = {"xlsx": "to_excel", "csv": "to_csv", "parquet": "to_parquet", "json": "to_json"}
    how = {"orient": "records"} if ending == "json" else {"index": False}
    for day, prices in enumerate([first, [10.5, 20.5]]):
        orders = pd.DataFrame({"order": range(len(prices)), "unit price": prices, "qty": 2})
        orders["order"] += 10 * day
        getattr(orders, writers[ending])(tmp_path / f"{day}.{ending}", **how)
    assert pricebands.report(tmp_path).all.amount == 62 + 2 * sum(first)
