"""Labelling to Parquet or xlsx changes no cell."""

import io
import json
import re

import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pricebands
from pricebands.core.arrow_arrays import cells_of
from pricebands.core.typed_cells import cell_text
from pricebands.output.labelled.typed import LabelledColumn, unchanged_numbers
from pricebands.output.xlsx import Book
from pricebands.reading.formats import json_text


@settings(derandomize=True, max_examples=400)
@given(st.lists(st.text("0015.-", max_size=5), min_size=1, max_size=2))
def test_numbers_are_those_that_are_written_back_the_same(cells):
    same = all(re.fullmatch(r"|0|(?!-0$)-?(0|[1-9]\d*)(\.\d*[1-9])?", cell) for cell in cells)
    found = unchanged_numbers(cells_of(cells), ".")
    assert (found is not None) == same
    if same:
        assert ["" if one != one else f"{one:g}" for one in found] == cells


@pytest.mark.parametrize(("digits", "kept"), [(15, True), (16, False)])
def test_a_long_number_stays_text(digits, kept):
    assert (unchanged_numbers(cells_of(["1" * digits]), ".") is not None) == kept


@pytest.fixture
def labelled(cli, ten, saved, tmp_path):
    def label(name, text, suffix):
        (source := tmp_path / name).write_text(text)
        path = tmp_path / f"out.{suffix}"
        cli.out("label", source, "--bands", saved("jenks", ten, "-k", 3), "-o", path)
        if suffix == "xlsx":
            return [list(row[:-2]) for row in openpyxl.load_workbook(path).active.values][1:]
        return [list(row.values())[:-2] for row in pyarrow.parquet.read_table(path).to_pylist()]

    return label


@pytest.mark.parametrize("suffix", ["parquet", "xlsx"])
def test_text_stays_text(labelled, suffix):
    text = "sku,n,price,note\n1.1,2,$5.50,<r>x & y</r>\n1.10,2.5,$7,3\n"
    assert labelled("a.csv", text, suffix) == [
        ["1.1", 2, 5.5, "<r>x & y</r>"],
        ["1.10", 2.5, 7, "3"],
    ]


@pytest.mark.parametrize(("suffix", "mixed"), [("parquet", "1"), ("xlsx", 1)])
def test_types_that_vary_between_batches(labelled, monkeypatch, suffix, mixed):
    monkeypatch.setattr(json_text, "BATCH_OBJECTS", 1)
    rows = [{"price": 5, "n": None, "id": 1}, {"price": 9.5, "n": 3, "id": "1.10"}]
    assert labelled("a.json", json.dumps(rows), suffix) == [[5, None, mixed], [9.5, 3, "1.10"]]


def test_the_name_of_a_sheet_is_measured_in_utf_16():
    book = Book(io.BytesIO())
    assert [book.sheet("😀" * 20).name for _ in range(2)] == ["😀" * 13, "😀" * 13 + " 2"]
    book.native.close()


def test_a_batch_of_empty_lists_leaves_a_column_its_type():
    column = LabelledColumn("tags")
    pieces = [column.of_values(cells, None) for cells in ([[]], [["sale"]])]
    assert [column.final(piece).to_pylist() for piece in pieces] == [[[]], [["sale"]]]


NO_NOTE = {"sku": "a", "note": None}


@pytest.mark.parametrize(
    ("usual", "rare", "is_text"),
    [
        ([NO_NOTE, NO_NOTE], [NO_NOTE], False),
        ([NO_NOTE], [{"sku": "a", "note": "gift"}], False),
        ([{"qty": 1}], [{"qty": 1.5}], False),
        ([None, None], [], False),
        ([{"id": 2**60 + 1}], [{"id": 1}], False),
        ([{"id": 2**60 + 1}], [{"id": 1.5}], True),
        ([{}], [], True),
        (["a"], [1], True),
        (["a"], "a", True),
    ],
)
def test_arrays_keep_their_values_in_whichever_batch_they_differ(
    cli, file, tmp_path, usual, rare, is_text
):
    arrays = [rare if row == 2_500 else usual for row in range(3_000)]
    lines = (json.dumps({"price": row % 9, "items": one}) for row, one in enumerate(arrays))
    orders, bands = file("\n".join(lines), "orders.jsonl"), tmp_path / "bands.json"
    pricebands.fixed(orders, edges=[5]).save(bands)
    assert cli("label", orders, "--bands", bands, "-o", tmp_path / "out.parquet").status == 0
    expected = list(map(cell_text, arrays)) if is_text else arrays
    assert pyarrow.parquet.read_table(tmp_path / "out.parquet")["items"].to_pylist() == expected


def test_a_key_that_only_later_objects_have_is_kept():
    column = LabelledColumn("items")
    batches = [[{"sku": "a"}]], [None], [[{"gift": True, "sku": "b"}]]
    pieces = [column.of_values(cells, None) for cells in batches]
    found = [column.final(piece).to_pylist() for piece in pieces]
    assert found == [[[{"sku": "a", "gift": None}]], [None], [[{"sku": "b", "gift": True}]]]
