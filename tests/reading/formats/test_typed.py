"""Workbooks and Parquet."""

import uuid
from datetime import datetime
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest
from support import all_prices, read, rows_of

from pricebands import DataError
from pricebands.reading.formats import sheet_layout as sheet_size


@pytest.fixture
def workbook(tmp_path):
    def write(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "orders.xlsx")
        return tmp_path / "orders.xlsx"

    return write


@pytest.fixture
def parquet(tmp_path):
    def write(**columns):
        pyarrow.parquet.write_table(pa.table(columns), tmp_path / "orders.parquet")
        return tmp_path / "orders.parquet"

    return write


def test_a_sheet_with_titles_text_prices_and_a_total(workbook):
    rows = [["March"], [], ["item", "Price"], ["a", 1.299], ["b", "2,50 €"], ["c", "soon"]]
    dataset = read(workbook(Notes=[["read me"]], Orders=[*rows, [], ["Total", 3.799]]))
    assert (all_prices(dataset), dataset.input.rows) == ([1.299, 2.5], 4)
    assert '"soon" on row 6' in dataset.notices[0].detail


def test_choosing_the_sheet(workbook):
    path = workbook(March=[["price"], [1]], April=[["price"], [2]])
    assert read(path).notices[0].code == "other_sheets"
    assert [all_prices(read(path, sheet=sheet)) for sheet in (None, "april", "2")] == [
        [1],
        [2],
        [2],
    ]
    with pytest.raises(DataError, match='"March", "April"'):
        read(path, sheet="May")


@pytest.mark.parametrize(
    "column",
    [
        pa.array([19.99, None, 1.299]),
        pa.array([19.99, None, 1.299], pa.float32()),
        pa.array([Decimal("19.99"), None, Decimal("1.299")]),
        pa.array(["$19.99", None, "$1.299"]),
        pa.array(["19.99", "", "1.299"]).dictionary_encode(),
    ],
    ids=lambda column: str(column.type),
)
def test_parquet_types(parquet, column):
    dataset = read(parquet(price=column, shop=[1, 2, 1]), by="shop")
    assert (all_prices(dataset), dataset.input.skipped.blank) == ([1.299, 19.99], 1)
    assert list(dataset.groups) == ["1"]


def test_parquet_cells_read_as_they_would_in_a_csv(cli, ten, saved, parquet):
    code = uuid.UUID(int=2**127 + 5)
    path = parquet(
        price=[5, 25],
        day=[datetime(2024, 1, 2), datetime(2024, 1, 3, 9, 30)],
        id=[12_345_678_901.0, None],
        code=pa.array([code.bytes] * 2, pa.uuid()),
    )
    assert all_prices(read(path, where=("day<=2024-01-02",))) == [5]
    first, second = rows_of(cli.out("label", path, "--bands", saved("jenks", ten)))
    assert (first["id"], first["code"]) == ("12345678901", str(code))
    assert second["day"] == "2024-01-03 09:30:00"


def test_a_total_far_into_a_parquet_file(tmp_path):
    table = pa.table({"item": ["tea"] * 300_000 + ["Total"], "price": [2] * 300_000 + [600_000]})
    pyarrow.parquet.write_table(table, tmp_path / "orders.parquet", row_group_size=110_000)
    taken = read(tmp_path / "orders.parquet").input
    assert (taken.used, taken.skipped.totals) == (300_000, 1)


def test_cut_off_files_are_refused(file, workbook, parquet):
    for path in workbook(Orders=[["price"], [1]]), parquet(price=[1]):
        with pytest.raises(DataError, match=r"workbook|Parquet"):
            read(file(path.read_bytes()[:-40], "cut"))


def test_label_writes_typed_rows_as_csv(cli, ten, saved, workbook, parquet):
    bands = saved("jenks", ten, "-k", 3)
    sheet = workbook(Orders=[["id", "price"], ["007", 20], ['a,"b"', 45.5]])
    for path in sheet, parquet(id=["007", 'a,"b"'], price=[20, 45.5]):
        rows = [list(row.values())[:3] for row in rows_of(cli.out("label", path, "--bands", bands))]
        assert rows == [["007", "20", "2"], ['a,"b"', "45.5", "3"]]


def test_a_merged_cell_fills_its_range_but_a_merged_title_is_no_header(workbook):
    path = workbook(Orders=[["March"], ["cat", "price"], ["A", 1], [None, 2], ["B", 3]])
    book = openpyxl.load_workbook(path)
    book.active.merge_cells("A1:B1")
    book.active.merge_cells("A3:A4")
    book.create_chartsheet("Chart", 0).add_chart(openpyxl.chart.BarChart())
    book.save(path)
    assert {name: group.rows for name, group in read(path, by="cat").groups.items()} == {
        "A": 2,
        "B": 1,
    }


@pytest.mark.parametrize(("cell", "refused"), [("J100", False), ("J101", True)])
def test_a_sheet_that_is_too_sparse_is_refused(cli, workbook, monkeypatch, cell, refused):
    monkeypatch.setattr(sheet_size, "MAX_SPARSE_CELLS", 1000)
    path = workbook(Orders=[["price"], [1], [2]])
    book = openpyxl.load_workbook(path)
    book.active[cell] = "x"
    book.save(path)
    done = cli("jenks", path)
    assert (done.status, f"reaches to {cell}" in done.err) == (refused, refused)


def test_a_large_sheet_is_sparse_only_in_proportion(workbook, monkeypatch):
    monkeypatch.setattr(sheet_size, "MAX_SPARSE_CELLS", 0)
    assert read(workbook(Orders=[["price", *[None] * 73, "x"], [1]])).input.used == 1
    with pytest.raises(DataError, match="nearly empty"):
        read(workbook(Orders=[["price", *[None] * 74, "x"], [1]]))


def test_formulas_that_were_never_calculated(workbook):
    with pytest.raises(DataError, match="formulas may never have been calculated"):
        read(workbook(Orders=[["net", "price"], [5, "=A2*1.2"], [6, 0]]))


def test_far_and_infinite_dates(cli, ten, saved, tmp_path, parquet):
    far = pa.table({"price": [5], "until": [datetime(9999, 12, 31)]})
    pyarrow.parquet.write_table(far, tmp_path / "a.parquet", use_deprecated_int96_timestamps=True)
    assert read(tmp_path / "a.parquet", where=("until>2100",)).input.used == 1
    never = pa.array([2**31 - 1, 0, 0], pa.int32()).view(pa.date32())
    path = parquet(price=[5, 5, 10], until=never, item=["a", "b", "Total"])
    assert all_prices(read(path)) == [5, 5]
    rows = rows_of(cli.out("label", path, "--bands", saved("jenks", ten)))
    assert [row["until"] for row in rows[:2]] == ["infinity", "1970-01-01"]


def test_an_option_that_a_format_would_ignore_is_bad_usage(cli, ten, parquet):
    assert "--sheet" in cli.refusal("jenks", ten, "--sheet", 1, status=2)
    assert "--delimiter" in cli.refusal("jenks", parquet(price=[1]), "-d", ";", status=2)
