"""`--names`, `--divide-by` and `--sum-per`, from the fit to everything that follows its file."""

import json
from collections import defaultdict
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import EXAMPLE, all_prices, csv_of, process, read, rows_of, skewed, table_text

import pricebands
from pricebands.core.model import Skipped
from pricebands.engine import sums as keyed_sums
from pricebands.reading.formats import stream


def test_names_set_k_and_label_the_bands(cli, saved):
    bands = saved("auto", EXAMPLE, "--names", "Budget, Mid,=Top")
    found = json.loads(bands.read_text())
    assert [band["label"] for band in found["bands"]] == ["Budget", "Mid", "=Top"]
    assert found["bands"][0]["range"].startswith("Under $") and found["format"] == "pricebands/1"
    labels = {row["band_label"] for row in rows_of(cli.out("label", EXAMPLE, "--bands", bands))}
    assert labels == {"Budget", "Mid", "'=Top"}


def test_names_and_a_stated_currency_survive_previous():
    first = pricebands.auto(skewed(900), names=["a", "b", "c"], currency="€")
    for later in skewed(900, 1), 9 * skewed(900), [5, 5]:
        again = pricebands.auto(later, previous=first)
        assert again.labels[1:] == ["a", "b", "c"] and "€" in again.bands[0].range
    with pytest.raises(pricebands.UsageError, match="new names="):
        pricebands.auto(skewed(900), 4, previous=first)


@pytest.mark.parametrize("command", ["auto", "jenks", "quantile", "kde", "fixed --edges 7"])
def test_names_that_would_slip_are_an_error(cli, file, command):
    assert "would slip" in cli.refusal(*command.split(), file(csv_of([5, 9])), "--names", "a,b,c")


def test_a_group_that_cannot_fill_the_names_is_named():
    with pytest.raises(pricebands.DataError, match='"lone"'):
        pricebands.jenks([1, 5, 9], names="a,b", by=["x", "x", "lone"])


@given(st.integers(1, 10**9), st.integers(1, 999))
def test_a_line_total_over_its_quantity_is_the_unit_price(cents, quantity):
    total = float(Decimal(cents * quantity) / 100)
    assert pricebands.jenks([total], divide_by=[quantity]).breaks[0] == cents / 100


def test_unit_prices_go_through_label_check_previous_and_export(cli, file, saved):
    path = file("total,qty\n0.30,3\n59.97,3\n-39.98,-2\n5,0\n6,\n")
    bands = saved("jenks", path, "-c", "total", "--divide-by", "qty", "-k", 2)
    found = json.loads(bands.read_text())
    assert (found["format"], found["input"]["skipped"]["filtered"]) == ("pricebands/2", 2)
    assert [row["band"] for row in rows_of(cli.out("label", path, "--bands", bands))] == [
        "1",
        "2",
        "2",
        "",
        "",
    ]
    assert cli.json("check", path, "--bands", bands)["price_level"] == 1
    assert cli.json("jenks", path, "--previous", bands)["breaks"] == [0.1, 0.1, 19.99]
    assert "total ÷ qty" in cli.refusal("export", bands, status=2)
    assert "unit_price" in cli.out("export", bands, "--column", "unit_price")


LINES = st.tuples(
    st.sampled_from(["A", "B", "a", "10", "01", "é" * 40]), st.integers(1, 9999), st.integers(-2, 5)
)


@given(lines=st.lists(LINES, min_size=1, max_size=40))
def test_an_order_s_value_is_its_exact_sum_in_any_row_order(file, monkeypatch, lines):
    monkeypatch.setattr(stream, "BLOCK_BYTES", 200)
    monkeypatch.setattr(keyed_sums, "BUFFER_ROWS", 3)
    cents = defaultdict(int)
    for order, price, quantity in lines:
        cents[order] += price * quantity
    path = file(table_text(["id", "price", "qty"], [(o, p / 100, q) for o, p, q in lines]))
    dataset = read(path, sum_per="id", weight="qty", encoding="utf-8")
    assert all_prices(dataset) == sorted(total / 100 for total in cents.values())


ORDERS = "id,shop,price,qty\nA,x,0.1,1\nB,y,5,2\n A ,x,0.7,1\n,x,9,1\nC,y,4,1\nC,y,4,-1\n"


def test_order_values_account_for_every_row(file):
    bands = pricebands.auto(file(ORDERS), sum_per="id", weights="qty")
    assert (bands.input.used, bands.input.skipped) == (3, Skipped(filtered=1, not_positive=2))
    assert [band.count for band in (bands.band_0, *bands.bands)] == [1, 1, 1]
    assert "blank order id" in bands.notices[0].message


def test_a_line_gets_its_order_s_band_even_from_a_pipe(file, saved):
    bands = saved(
        "fixed",
        file(ORDERS),
        "--sum-per",
        "id",
        "--weight",
        "qty",
        "--edges",
        "0.8,10",
        "--by",
        "shop",
    )
    labelled = process("label", "--bands", bands, input=ORDERS.encode()).stdout.decode()
    assert [row["band"] for row in rows_of(labelled)] == ["2", "3", "2", "", "1", "1"]


def test_an_order_in_two_groups_is_refused(cli, file):
    assert "1 order" in cli.refusal(
        "auto", file(ORDERS + "B,x,1,1\n"), "--sum-per", "id", "--by", "shop"
    )
