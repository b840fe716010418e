"""Blank quantities, the variants of listings and a payment's extras are read for what they are."""

from typing import get_args

import duckdb
import pandas as pd
import pytest

import pricebands
from pricebands.analyses.growth.words import step_table
from pricebands.analyses.inspect.result import _NAMED_LIKE
from pricebands.analyses.report.words import understanding
from pricebands.reading.cells.names import Named


def test_every_kind_of_name_has_its_words():
    assert set(_NAMED_LIKE) == set(get_args(Named))


@pytest.mark.parametrize(("cell", "units"), [("", 7), ("some", 7), ("0", 6)])
def test_a_line_total_with_no_quantity_is_one_unit(file, cell, units):
    rows = "".join(f"A{at},20.50,1\n" for at in range(4))
    path = file(f"order,Total,Quantity\n{rows}B,30.00,2\nC,100.00,{cell}\n")
    found = pricebands.report(path, edges=[50]).to_dict()
    assert (found["all"]["units"], found["all"]["amount"]) == (units, 212)
    assert any("counts as one unit" in one["message"] for one in found["notices"]) == (cell != "0")


def listings(agreeing, differing=0, sold=10):
    counts = [(sold, sold)] * agreeing + [(10, 20)] * differing
    rows = [
        (f"Lamp {at}", f"S{at}-{variant}", 5.5 + 10 * variant, count)
        for at, pair in enumerate(counts)
        for variant, count in enumerate(pair)
    ]
    return pd.DataFrame(rows, columns=["title", "sku", "price", "sold"])


@pytest.mark.parametrize(
    ("agreeing", "differing", "units"), [(5, 0, 50), (4, 0, 80), (9, 1, 120), (8, 1, 190)]
)
def test_variants_share_their_listing_s_count(agreeing, differing, units):
    assert pricebands.report(listings(agreeing, differing), edges=[10]).all.units == units


def test_titles_that_sold_nothing_show_no_variants():
    assert not pricebands.report(listings(20, 1, sold=0), edges=[10]).columns.meaning.has_variants


def test_variants_are_shared_by_every_road(file):
    frame = listings(6)
    frame = pd.concat([frame, frame[:1]], ignore_index=True)
    told = {"no_guess": True, "column": "price", "qty": "sold", "product": "sku", "edges": [10]}
    for rows in frame, file(frame.to_csv(index=False)), duckdb.from_df(frame):
        for options in {"edges": [10]}, told | {"kind": "listings"}:
            report = pricebands.report(rows, **options)
            assert report.all.units == pytest.approx(60)
            assert report.all.amount == pytest.approx(5 * 105 + 265 / 3)
            assert "shared equally" in understanding(report.columns)
        assert pricebands.report(rows, **told).all.units == 130


@pytest.mark.parametrize(
    ("name", "tax", "readings"),
    [("Gross", 1.5, [48, 51]), ("Gross", 0, []), ("Gross Sales", 1, [])],
)
def test_a_payment_s_gross_may_include_its_tax(name, tax, readings):
    frame = pd.DataFrame({"order": ["A", "B"], name: [20.5, 30.5], "Fee": -1.0, "Sales Tax": tax})
    found = pricebands.report(frame, edges=[25]).to_dict()
    assert [one["amount"] for one in found["readings"]] == readings
    assert found["has_revenue"] == (not readings)


def test_a_gain_has_a_plus_and_a_revenue_has_none():
    days = pd.date_range("2023-01-01", "2024-12-31")
    frame = pd.DataFrame({"order date": days, "unit price": 5.0, "quantity": days.year - 2022})
    table = step_table(pricebands.growth(frame, edges=[10]))
    signs = [table.columns[1].text(row.cells[1]).startswith("+") for row in table.rows]
    assert signs == [False, True, False, False]
