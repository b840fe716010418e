"""Figures and dates read as Chinese does, and English keeps its own."""

import datetime

import pytest

import pricebands
from pricebands.analyses.fit.band_file import load_bands
from pricebands.analyses.result import MoneyColumn, Table, rounds_within_bands
from pricebands.core import wording
from pricebands.core.language import speaking
from pricebands.core.model import Currency

YUAN = Currency(suffix="元")


@pytest.fixture(autouse=True)
def chinese():
    with speaking("zh"):
        yield


@pytest.mark.parametrize(
    ("low", "high", "label"),
    [
        (None, 100, "100元以下"),
        (100, 200, "100–200元"),
        (1e6, 1.5e6, "100万–150万元"),
        (9_900, 10_000, "9,900–1万元"),
        (12_300, 12_340, "1.23万–12,340元"),
        (99_999_999, 1.2e8, "99,999,999–1.2亿元"),
        (10_000.01, None, "10,000.01元及以上"),
    ],
)
def test_a_label_has_large_units_only_where_they_are_exact(low, high, label):
    assert wording.band_label(low, high, YUAN) == label


@pytest.mark.parametrize(
    ("value", "as_sum", "as_price"),
    [
        (9_999, "9,999元", "9,999元"),
        (10_000, "1万元", "1万元"),
        (-1_234_567, "−123.46万元", "−1,234,567元"),
        (250_000_001, "2.5亿元", "250,000,001元"),
        (1e16, "10,000,000,000,000,000元", "10,000,000,000,000,000元"),
    ],
)
def test_a_sum_is_rounded_and_a_price_is_not(value, as_sum, as_price):
    assert MoneyColumn("", currency=YUAN, may_round=True).text(value) == as_sum
    assert MoneyColumn("", currency=YUAN).text(value) == as_price


@pytest.mark.parametrize(
    ("period", "shown"),
    [
        ("2022", "2022年"),
        ("2022-Q4", "2022年第4季度"),
        ("2022-01", "2022年1月"),
        ("2022-W09", "2022年第9周"),
        (datetime.date(2022, 1, 5), "2022年1月5日"),
    ],
)
def test_periods(period, shown):
    assert wording.shown_period(period) == shown
    with speaking("en"):
        assert wording.shown_period(period) == str(period)


@pytest.mark.parametrize(
    ("average", "edge", "may_round"),
    [(12_949, 13_000, True), (12_999, 13_000, False), (99, 100, True), (199_900_000, 2e8, False)],
)
def test_no_average_is_rounded_into_the_next_band(average, edge, may_round):
    assert rounds_within_bands([average, None], [edge]) == may_round


def test_punctuation_and_places():
    assert Table("甲", "乙").heading == "甲：乙"
    assert wording.listed("甲乙") == "甲、乙"
    assert wording.joined(["甲。", "乙。"]) == "甲。乙。"
    assert wording.shown_place('"n/a" on line 5 of a.csv') == 'a.csv第5行的"n/a"'


def test_an_error_stays_english(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("a,b,c,d,e,f,g\n1,2,3,4,5,6,7\n")
    with pytest.raises(ValueError, match='"e" and 2 more'):
        pricebands.jenks(path, column="z", k=2)


def test_saved_labels_stay_as_they_are(tmp_path):
    with speaking("en"):
        pricebands.jenks([0, 1, 2, 50, 60], k=2, scale="log").save(tmp_path / "bands.json")
    assert load_bands(tmp_path / "bands.json").labels[0] == "Zero or less"
