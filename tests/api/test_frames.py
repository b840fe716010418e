import datetime
import doctest
import pickle
import pickletools
import uuid
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support import EXAMPLE, TEN

import pricebands
from pricebands.api import analyses as reporting
from pricebands.api import analyses as saved_bands
from pricebands.api import methods, results
from pricebands.api import methods as studies
from pricebands.core.typed_cells import text_cells
from pricebands.reading.python import lazy
from pricebands.sklearn import PriceBander


def test_a_lazy_frame_gives_up_only_its_distinct_prices(monkeypatch):
    sizes, fetch = [], lazy.LazySource._fetched

    def counting(source, frame):
        table = fetch(source, frame)
        sizes.append(len(table))
        return table

    monkeypatch.setattr(lazy.LazySource, "_fetched", counting)
    bands = pricebands.jenks(duckdb.sql("select '$' || range % 10 as price from range(1000000)"), 2)
    assert (bands.input.used, bands.labels[1], sizes) == (1_000_000, "Under $5", [1_000, 10])


def test_a_path_goes_through_the_reader(cli):
    bands = pricebands.auto(EXAMPLE, where=["date=2026-02", "qty>0"], weights="qty", by="category")
    options = "--where", "date=2026-02", "--where", "qty>0", "--weight", "qty", "--by", "category"
    assert bands.to_dict() == cli.json("auto", EXAMPLE, *options)
    assert bands.label(str(EXAMPLE))["band"].count() == 4000
    assert pricebands.cluster(EXAMPLE, 2, columns=["price", "qty"]).input.used == 4000


def test_label_gives_pandas_ordered_categories_and_leaves_the_frame_alone():
    frame = pd.DataFrame({"price": [45, 9, None, 21], "band": "x"}, index=list("abcd"))
    labelled = pricebands.jenks(TEN, 3).label(frame)
    assert labelled.sort_values("band_label_2").index.tolist() == list("bdac")
    assert list(frame) == ["price", "band"]


def test_series_align_on_their_index():
    frame = pd.DataFrame({"p": [1.0, 2, 100, 200], "g": list("aabb")})
    bands = pricebands.jenks(frame.p[::-1], 2, by=frame.g)
    assert bands.groups["a"].breaks[-1] == 2
    assert pricebands.jenks(frame[::-1], 2, column="p", by=frame.g) == bands
    assert bands.assign(frame.p[::-1], by=frame.g).tolist() == [2, 1, 2, 1]
    with pytest.raises(pricebands.UsageError, match="aligned"):
        pricebands.jenks(frame.p, by=frame.g.set_axis([5, 6, 7, 8]))


@pytest.mark.parametrize(
    ("groups", "names"),
    [
        (pd.Series([pd.Timestamp("2024-01-02"), pd.NaT]), ["", "2024-01-02"]),
        (np.array(["2024-01-02", "NaT"], "datetime64[ns]"), ["", "2024-01-02"]),
        ([pd.Timestamp("2024-01-02"), pd.NaT], ["", "2024-01-02"]),
        (pd.Series(pd.period_range("2024-01", periods=2, freq="M")), ["2024-01", "2024-02"]),
        (pd.cut(pd.Series([1, 5]), [0, 2, 9]), ["(0, 2]", "(2, 9]"]),
        (pd.Series([2**53, 2**53 + 1]), [str(2**53), str(2**53 + 1)]),
        (pd.Series([2**53 + 1, None], dtype="Int64"), ["", str(2**53 + 1)]),
        (pl.Series([True, False]), ["False", "True"]),
    ],
)
def test_groups_of_any_type(groups, names):
    assert list(pricebands.jenks([1, 2], by=groups).groups) == names


@pytest.mark.parametrize(
    "prices",
    [
        [np.float32(19.99), 5.0],
        [np.float32(19.99), None],
        pd.Series([19.99, 5], dtype="Float32"),
        pd.Series([19.99, 5], dtype="float32").astype("category"),
        pd.Series([19.99, 5], dtype="Sparse[float32]"),
        pd.DataFrame({"cost": np.float32([19.99, 5])}),
        pl.Series([19.99, 5], dtype=pl.Float32),
        pa.array([19.99, 5], pa.float32()),
    ],
    ids=lambda prices: type(prices).__name__,
)
def test_float32_keeps_its_cents_in_any_container(prices):
    bands = pricebands.fixed(prices, edges=[19.99])
    assert bands.breaks[-1] == 19.99 and np.asarray(bands.assign(prices))[0] == 2


def test_the_transformer_keeps_float32_cents_and_refuses_what_a_method_lacks():
    mixed = pd.DataFrame({"a": np.float32([5, 19.99]), "b": [5, 19.99]})
    assert PriceBander("fixed", options={"edges": [19.99]}).fit_transform(mixed).tolist() == [
        [1, 1],
        [2, 2],
    ]
    with pytest.raises(pricebands.UsageError, match="takes no k"):
        PriceBander("kde", k=3).fit(mixed)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"tolerance": 0.5}, "tolerance= goes with previous="),
        ({"k": 3, "gvf": 0.9}, "k= or gvf="),
        ({"column": "--x"}, 'no column "--x"'),
        ({"weights": "shop"}, "not a number"),
        ({"sheet": 1}, "sheet= goes with a path"),
    ],
)
def test_errors_name_keywords_and_leave_the_user_s_text_alone(options, said):
    orders = pd.DataFrame({"shop": "North", "price": TEN})
    with pytest.raises(pricebands.PriceBandsError, match=said):
        pricebands.jenks(orders, **options)


def test_a_pickle_names_nothing_but_a_public_function():
    bands = pricebands.jenks(TEN, 3)
    texts = [arg for _, arg, _ in pickletools.genops(pickle.dumps(bands)) if isinstance(arg, str)]
    assert texts[:2] == ["pricebands", "loads"] and len(texts) == 3


@pytest.mark.parametrize("module", [methods, reporting, saved_bands, studies, results])
def test_the_examples_in_docstrings_are_true(module):
    failed, tried = doctest.testmod(module)
    assert tried and not failed


@pytest.mark.parametrize("odd", ["'\\xFF'::blob", "to_days(1)", "time '01:00'", "uuid()", "[1]"])
def test_an_unused_column_may_be_of_any_type(odd):
    rows = duckdb.sql(f"select unnest([1, 1, 10, 11]) as price, {odd} as odd")
    for frame in rows, rows.to_arrow_table():
        assert pricebands.jenks(frame, 2).breaks == [1, 1, 11]


def test_bytes_are_not_decoded_unless_they_are_used():
    frame = pl.DataFrame({"price": [1.0, 1, 10, 11], "id": [b"\xff" * 16] * 4})
    assert pricebands.report(frame, count="id").counts == {"id": 1}


def lazy_frames(columns):
    table = pa.table(columns)
    return pl.from_arrow(table).lazy(), duckdb.from_arrow(table)


@pytest.mark.parametrize(
    ("more", "streams"),
    [
        ({}, False),
        ({"date": ["2024-01-05", "2024-02-05"] * 150}, False),
        ({"date": [datetime.datetime(2024, month, 5, 10) for month in (1, 2)] * 150}, False),
        ({"date": ["2024-01-05 10:00", "2024-02-05 11:00"] * 150}, True),
        ({"order id": [at // 2 for at in range(300)]}, True),
    ],
)
def test_a_report_streams_a_lazy_frame_only_where_its_rows_differ(monkeypatch, more, streams):
    columns = {"price": [5.0, 20.0, 900.0] * 100, **more}
    in_memory = pricebands.report(pa.table(columns)).to_dict()
    monkeypatch.setattr(lazy, "BATCH_ROWS", 64)
    monkeypatch.delattr(lazy.LazySource, "_grouped" if streams else "_streamed")
    for frame in lazy_frames(columns):
        assert pricebands.report(frame).to_dict() == in_memory


def test_later_rows_of_a_stream_settle_its_decimal_mark(monkeypatch):
    monkeypatch.setattr(lazy, "BATCH_ROWS", 64)
    for frame in lazy_frames({"order id": range(3001), "price": ["1.250"] * 3000 + ["2,5"]}):
        assert pricebands.report(frame).all.amount == 3000 * 1250 + 2.5


def test_a_frame_can_be_used_again_after_its_stream_was_refused(monkeypatch):
    monkeypatch.setattr(lazy, "BATCH_ROWS", 64)
    for frame in lazy_frames({"order id": range(5000), "price": ["$5", "€6"] * 2500}):
        with pytest.raises(pricebands.DataError, match="mixes currencies"):
            pricebands.report(frame)
        assert pricebands.report(frame, where="price~$").input.used == 2500


def test_a_lazy_frame_that_changes_between_its_queries_is_refused(monkeypatch):
    connection = duckdb.connect()
    connection.sql("create table orders as select range + 1 as price from range(50)")
    join = lazy.LazySource._joined

    def after_an_insert(*arguments):
        connection.sql("insert into orders values (900)")
        return join(*arguments)

    monkeypatch.setattr(lazy.LazySource, "_joined", after_an_insert)
    with pytest.raises(pricebands.DataError, match="changed"):
        pricebands.report(connection.table("orders"))


def test_a_list_of_file_names_is_pooled_and_a_list_of_other_texts_is_prices(file):
    names = [str(file("price\n5\n", "a.csv")), str(file("price\n9\n", "b.csv"))]
    assert pricebands.jenks(names, 2).breaks == pricebands.jenks(["$5.00", "$9"], 2).breaks


@pytest.mark.parametrize("numbers", [[1, -7, np.nan, 2**53 - 1], [1, 2.5], [1e16], [np.inf]])
def test_an_array_of_numbers_is_written_as_its_cells_would_be(numbers):
    array = np.array(numbers, dtype=float)
    assert text_cells(array).to_pylist() == text_cells(array.tolist()).to_pylist()


def test_a_polars_column_of_objects_is_read_by_its_values():
    ids = pl.Series([uuid.UUID(int=row // 2) for row in range(100)], dtype=pl.Object)
    prices = pl.Series([Decimal(row) for row in range(100)], dtype=pl.Object)
    frame = pl.DataFrame({"order id": ids, "price": np.arange(100.0)})
    assert pricebands.report(frame).counts == {"order id": 50}
    assert pricebands.jenks(prices, 2, sum_per=ids).breaks == [1, 97, 197]
    assert pricebands.jenks(frame.lazy(), 2).breaks == [0, 49, 99]
    with pytest.raises(pricebands.DataError, match="Collect the frame first"):
        pricebands.jenks(frame.lazy(), 2, sum_per="order id")


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.LazyFrame, pa.table])
def test_a_list_of_frames_is_refused(kind):
    with pytest.raises(pricebands.UsageError, match="not a list of them"):
        pricebands.growth([kind({"price": [1]})] * 2)
