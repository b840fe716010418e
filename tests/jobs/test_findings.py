import re

import numpy as np
import pandas as pd
import pytest
from support import ROOT

import pricebands


def codes(frame, **options):
    return [
        finding.code
        for finding in pricebands.report(pd.DataFrame(frame), edges=[10], **options).findings
    ]


def test_each_figure_of_a_finding_stands_in_a_table():
    report = pricebands.report(ROOT / "examples" / "shop.csv")
    cells = {
        c.text(value)
        for t in report.tables()
        for row in t.rows
        for c, value in zip(t.columns, row.cells, strict=True)
    }
    assert [f.code for f in report.findings] == [
        "earns_most",
        "demand_and_range",
        "change_of_mix",
        "busiest_price",
    ]
    for finding in report.findings:
        figures = re.findall(r"[\d.]+%|\d{4}-\d\d|[\d,]+(?= rows)", finding.message)
        assert figures and set(figures) <= cells


@pytest.mark.parametrize(("rows", "found"), [(29, []), (30, ["earns_most", "busiest_price"])])
def test_none_on_too_few_rows(rows, found):
    assert codes({"price": [5] + [20] * (rows - 1)}) == found


def test_none_within_chance():
    found = []
    for seed in range(30):
        random = np.random.default_rng(seed)
        product = random.integers(0, 200, 900)
        frame = {
            "unit price": np.where(product % 2, 9.0, 10.0) + product % 20 / 100,
            "quantity": random.integers(1, 4, 900),
            "product": product,
            "date": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 366, 900), "D"),
        }
        found += codes(frame)
    assert set(found) <= {"earns_most"} and len(found) < 10


@pytest.mark.parametrize(("last", "found"), [("2024-03-31", True), ("2024-03-20", False)])
def test_a_part_period_is_never_compared(last, found):
    dates = pd.date_range("2024-01-01", last).repeat(20)
    prices = np.where((dates.month == 3) | (np.arange(len(dates)) % 2 == 0), 20, 5)
    assert ("change_of_mix" in codes({"date": dates, "price": prices}, every="month")) == found


@pytest.mark.parametrize(("dear", "found"), [(548, False), (552, True)])
def test_a_change_of_mix_must_be_five_points(dear, found):
    prices = (
        np.tile([20] * 500 + [5] * 500, 30).tolist()
        + np.tile([20] * dear + [5] * (1000 - dear), 30).tolist()
    )
    frame = {"date": np.repeat(["2024-01-01", "2024-01-02"], 30_000), "price": prices}
    assert ("change_of_mix" in codes(frame)) == found


@pytest.mark.parametrize(("cheap", "found"), [(595, False), (605, True)])
def test_demand_and_range_must_differ_by_a_quarter(cheap, found):
    product = np.arange(20_000)
    frame = {
        "product": product,
        "unit price": np.where(product % 2, 5, 20),
        "qty": np.where(product % 2, cheap, 1000 - cheap),
    }
    assert ("demand_and_range" in codes(frame)) == found


@pytest.mark.parametrize(
    ("rows", "large", "found"), [(19, 127, True), (19, 126, False), (18, 900, False)]
)
def test_one_row_must_make_a_quarter_of_a_band_of_twenty(rows, large, found):
    assert ("one_row" in codes({"price": [5] * 30 + [20] * rows + [large]})) == found


def test_json_has_the_figures_of_each_finding():
    found = pricebands.report(pd.DataFrame({"price": [5] + [20] * 29}), edges=[10]).to_dict()
    assert {finding["code"]: finding["values"] for finding in found["findings"]} == {
        "earns_most": {"band": 2, "share_of_amount": 580 / 585, "share_of_volume": 29 / 30},
        "busiest_price": {"price": 20, "rows": 29, "weight": None},
    }


def test_a_columns_name_does_not_change_what_is_said_or_drawn(tmp_path):
    def page(name):
        frame = pd.DataFrame({"price": [5] * 30 + [20] * 30, "product": list("abc") * 20, name: 2})
        pricebands.report(frame, edges=[10], sum=name).save(tmp_path / "page.html")
        return re.findall(r"[\d.]+%", (tmp_path / "page.html").read_text(encoding="utf-8"))

    assert page("Products") == page("Tax")
