import datetime
import json
import operator

import pyarrow as pa
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import all_prices, process, read, table_text

from pricebands import DataError, UsageError
from pricebands.reading.formats import stream

ORDERS = table_text(
    ["item", "price", "qty", "sku", "off", "Price in EUR"],
    [
        ("tea", 5, 1, "007", "10%", 1),
        ("Tea ", 6, -1, "7", "5%", 2),
        ("HP soap, big", 9, "10.0", "R7", "100%", 3),
        ("O'Neil", 12, "n/a", "7.0", "", 4),
    ],
)


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        (["qty>0"], [5, 9]),
        (["qty >= 2"], [9]),
        (["qty!=1"], [6, 9, 12]),
        (["qty=10"], [9]),
        (["item=TEA"], [5, 6]),
        (["item=O'Neil"], [12]),
        (["item != 'tea'", "price<10"], [9]),
        (["sku=007"], [5]),
        (["sku=7"], [6, 12]),
        (["sku='7'"], [6]),
        (["sku=r7"], [9]),
        (["off<20%"], [5, 6]),
        (["off>0"], [5, 6, 9]),
        (["off="], [12]),
        (["item~hp"], [9]),
        (["item!~a"], [12]),
        (["item in tea, 'HP soap, big'"], [5, 6, 9]),
        (["qty not in (1,10)"], [6, 12]),
        (["Price in EUR>3"], [12]),
        (["Price in EUR in 1,2"], [5, 6]),
    ],
)
def test_where(file, conditions, expected):
    assert all_prices(read(file(ORDERS), where=tuple(conditions))) == expected


@pytest.mark.parametrize(
    ("condition", "error", "named"),
    [
        ("print(1)", UsageError, "COLUMN OP VALUE"),
        ("qty=2-1", DataError, "left out all 4 rows"),
        ("qty>0 and qty<3", UsageError, "more than one"),
        ("price>10 <100", UsageError, "not one number or date"),
        ("item>m", UsageError, "not one number or date"),
        ("off<20", DataError, "Write 20%"),
        ("price<20%", DataError, "Leave out the %"),
        ("price>=2024-06-01", DataError, "holds no dates"),
    ],
)
def test_a_condition_that_could_mislead_is_refused(file, condition, error, named):
    with pytest.raises(error, match=named):
        read(file(ORDERS), where=(condition,))


def test_a_doubtful_number_needs_the_mark_named(file):
    path = file("id;price\n1;999,50\n2;1.200,00\n")
    with pytest.raises(DataError, match="--decimal"):
        read(path, where=("price>1.000",))
    assert all_prices(read(path, where=("price>1.000",), decimal=",")) == [1200]


SPELLINGS = [
    *("%Y-%m-%d", "%Y-%m-%dT%H:%M:%S.123Z", "%Y-%m-%d %H:%M:%S -0700", "%Y/%-m/%-d", "%Y%m%d"),
    *("%m/%d/%Y", "%-m/%-d/%y %-I:%M %p", "%d/%m/%Y %H:%M", "%d-%m-%Y", "%m-%d-%y", "%d.%m.%Y"),
    *("%-d.%-m.%y", "%d-%b-%y", "%b %-d, %Y", "%A, %d %B %Y", "%a %b %d %H:%M:%S UTC %Y"),
    *("%Y年%-m月%-d日", "%Y년 %m월 %d일 %H:%M", "%Y%m%d%H%M%S"),
]
COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
    "!=": operator.ne,
}
MOMENTS = st.datetimes(datetime.datetime(2019, 1, 1), datetime.datetime(2026, 12, 31))
SETTLING = datetime.datetime(2024, 12, 31)


def dated(file, cells):
    return file(table_text(["date", "price"], [(cell, at) for at, cell in enumerate(cells)]))


@pytest.mark.parametrize("spelling", SPELLINGS)
@settings(max_examples=15)
@given(
    moments=st.lists(MOMENTS, min_size=1, max_size=8),
    test=st.sampled_from(list(COMPARE)),
    span=st.sampled_from(["%Y", "%Y-%m", "%Y-%m-%d"]),
    block=st.sampled_from([40, 1000]),
)
def test_dates_in_any_spelling_are_compared_as_dates(
    file, monkeypatch, spelling, moments, test, span, block
):
    monkeypatch.setattr(stream, "BLOCK_BYTES", block)
    moments = [*moments, datetime.datetime(2018, 1, 1), datetime.datetime(2027, 1, 1), SETTLING]
    value = moments[0].strftime(span)
    path = dated(file, [moment.strftime(spelling) for moment in moments])
    expected = [at for at, one in enumerate(moments) if COMPARE[test](one.strftime(span), value)]
    assert all_prices(read(path, where=(f"date{test}{value}",), encoding="utf-8")) == expected


@pytest.mark.parametrize(
    ("cells", "condition", "expected"),
    [
        (["2024-02-29 18:00", "", "n/a", "0000-00-00", "2024-03-01"], "date<=2024-02-29", [0]),
        (["2024-02-29 18:00", "", "2024-03-01"], "date!=2024-02", [1, 2]),
        (["1/13/2024 12:10 AM", "1/13/2024 12:10 PM"], "date>=2024-01-13 12:00", [1]),
        (["13/02/2024", "01/03/2024"], "date>=01/03/2024", [1]),
        (["3 mars 2024", "2. März 2024", "1 de enero de 2024"], "date=2024-03", [0, 1]),
        (["2024-01", "2024-02", "2024-03"], "date in 2024-01,2024-03", [0, 2]),
        (["01/01/2024", "02/02/2024"], "date>2024-01", [1]),
        (["31-Dec-68", "01-Jan-69"], "date>2000", [0]),
        (["01/03/24", "14/03/24"], "date>=2024-03-02", [1]),
        (["24/03/01", "24/03/14"], "date>=2024-03-02", [1]),
        ([""] * 1500 + ["2024-05-01"], "date=2024", [1500]),
        (["2023", "2024"], "date>=2024", [1]),
    ],
)
def test_date_conditions(file, cells, condition, expected):
    assert all_prices(read(dated(file, cells), where=(condition,))) == expected


@pytest.mark.parametrize(
    ("cells", "options", "named"),
    [
        (["01/02/2024", "03/01/2024"], {}, "--date-order"),
        (["03/03/24", "14/03/24"], {}, "dmy or ymd"),
        (["13/02/2024", "02/13/2024"], {}, "mixes orders"),
        (["13/02/2024"], {"date_order": "mdy"}, "does not fit"),
        (["2024-01-01", "2024-01-02", "2024-02-30"], {}, '"2024-02-30" on line 4'),
        (["17", "52"], {}, "holds no dates"),
    ],
)
def test_dates_that_cannot_be_trusted_are_refused(file, cells, options, named):
    with pytest.raises(DataError, match=named):
        read(dated(file, cells), where=("date>=2024-03-01",), **options)


def test_typed_dates_keep_their_own_day(tmp_path):
    evening = pa.array([datetime.datetime(2024, 3, 1, 2), None], pa.timestamp("ns"))
    table = pa.table({"price": [1, 2], "date": evening.cast(pa.timestamp("ns", "America/Denver"))})
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet")
    assert all_prices(read(tmp_path / "a.parquet", where=("date=2024-02-29",))) == [1]


def test_a_day_s_file_takes_the_order_from_the_other_days(file):
    days = [file(f"date,price\n{day}/02/2024,{day}\n", f"{day}.csv") for day in (1, 13)]
    assert all_prices(read(*days, where=("date=2024-02",))) == [1, 13]


def test_a_pipe_is_settled_by_its_last_row():
    text = "date;price;n\n" + "01/02/2024;1,500;1.000\n" * 300_000 + "13/02/2024;2,5;0,5\n"
    options = "--where", "date=2024-02", "--weight", "n", "-f", "json"
    bands = json.loads(process("jenks", *options, input=text.encode()).stdout)["bands"]
    assert [(band["min"], band["weight"]) for band in bands] == [(1.5, 3e8), (2.5, 0.5)]
