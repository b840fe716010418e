"""Arrow's reading of JSON gives what Python's gives."""

import io
import json
from contextlib import nullcontext
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pricebands.core.errors import DataError
from pricebands.core.typed_cells import text_cells
from pricebands.reading.formats import json_tables, json_text
from pricebands.reading.formats.json_text import JsonSource
from pricebands.reading.formats.source import Needs
from pricebands.reading.formats.stream import Part

ODD_VALUES = [
    *("null", "true", "7", "-0", "-0.0", "2.5", "1e3", "1e-7", "0.0001", "NaN", "1e999", "1.10"),
    *("12345678901.5", "9007199254740993", "9223372036854775808", "123456789012345678901234"),
    *('""', '"$1,299.00"', '"2024-01-02T00:00:00"', '"a},{b"', '"\\ud83d"', '"\\ud83d\\ude00"'),
    *('"é"', '"a\tb"', '"\udcff"', "[]", '[{"x":1},{"x":2}]', "{}", '{"x":null}', '{"y":1,"x":2}'),
    *(
        '["a","b"]',
        "[1,2.5]",
        "[1.0]",
        '[1,"a"]',
        "[null]",
        "[[],[true]]",
        "[Inf]",
        "[NaN]",
        "[1,]",
    ),
    *('[{"x":1,"y":null},{"y":2.0},null]', '["\\ude00"]', '["\udcff"]', '[{"x":[{"y":-NaN}]}]'),
    *('[{"x":1},\n{"x":2}]', '[{"x":1,"x":2}]', '"\\ude00"'),
    *("1,", "tru", "01", '1}]}{"rows":[{"id":1', '1},null,{"id":1', '1,"id":2'),
]
KEYS = ["id", "price", "day", "paid", "note", "ship", "ship.x", "late", ""]
LAYOUTS = {
    "lines": ("", "\n", "\n"),
    "windows": ("\ufeff", "\r\n\r\n", ""),
    "array": ("[", ",", "]"),
    "indented": ("[\n ", ",\n ", "\n]"),
    "wrapped": ('{"total": 3, "orders": [', ",\n", "]}"),
    "pages": ('{"page": 1, "orders": [', ']}\n{"page": 2, "orders": [', "]}"),
    "after pages": ('{"page": 1, "orders": [{"price": 1}]}\n' * 20, "\n", ""),
}


def text_with(changes, layout):
    rows = [
        {"id": n, "price": n / 4, "day": "2024-01-02", "paid": n % 2 == 0, "note": None}
        | {"ship": {"x": n}}
        for n in range(90)
    ]
    rows = [{key: json.dumps(value) for key, value in row.items()} for row in rows]
    for first, count, key, value in changes:
        for row in rows[first : first + count]:
            row[key] = value
    objects = (",".join(f'"{k}":{v}' for k, v in row.items() if v is not None) for row in rows)
    start, gap, end = LAYOUTS[layout]
    return (start + gap.join(f"{{{one}}}" for one in objects) + end).encode(
        errors="surrogateescape"
    )


def read(text, block=700):
    """It gives the header, the first rows, every cell's text and every amount, or the error."""
    blocks = (text[at : at + block] for at in range(0, len(text), block))
    part = Part("orders.json", lambda: nullcontext(io.BytesIO()), None)
    try:
        with (
            patch.object(json_tables, "EDGE_BYTES", 200),
            patch.object(json_text, "MAX_ROW_BYTES", 2_000),
            JsonSource(part, blocks, None) as source,
        ):
            columns = range(len(source.header.names))
            rows = []
            for batch in source.batches(Needs(0, frozenset(columns))):
                cells = [text_cells(column).to_pylist() for column in batch.all_columns()]
                cells += [map(repr, batch.amounts(at).values + 0.0) for at in columns]
                rows += zip(*cells, map(batch.place, range(batch.size)), strict=True)
            return source.header.names, list(map(source.first_cells, columns)), rows
    except DataError as error:
        return str(error)


CHANGE = st.tuples(
    st.integers(0, 89),
    st.sampled_from([1, 3, 90]),
    st.sampled_from(KEYS),
    st.sampled_from([None, *ODD_VALUES]),
)


@settings(max_examples=200, deadline=None, derandomize=True)
@given(
    st.lists(CHANGE, max_size=3),
    st.sampled_from(list(LAYOUTS)),
    st.sampled_from([300, 700, 1_500]),
    st.sampled_from([None, None, None, -5, -1_000]),
)
def test_arrow_reads_what_python_reads(changes, layout, block, cut_off):
    text = text_with(changes, layout)[:cut_off]
    with patch.object(json_tables, "_parsed", lambda text, _: json_tables.Piece(text)):
        slow = read(text, block)
    assert read(text, block) == slow


@pytest.mark.parametrize("layout", ["lines", "windows", "array", "indented", "wrapped"])
@pytest.mark.parametrize("changes", [[], [(70, 1, "late", "1"), (60, 1, "id", "1.5")]])
def test_plain_objects_are_left_to_arrow(layout, changes):
    with patch.object(
        json_text.JsonText, "_value", autospec=True, side_effect=json_text.JsonText._value
    ) as by_python:
        assert len(read(text_with(changes, layout))[2]) == 90
    assert by_python.call_count < 45


@pytest.mark.parametrize("layout", ["lines", "windows"])
@pytest.mark.parametrize("array", ['["a","b"]', '[{"x": 1}, {"x": 2.5, "y": []}]'])
def test_rows_with_arrays_are_left_to_arrow_and_come_back_as_written(layout, array):
    text = text_with([(0, 90, "late", array)], layout).replace(b"\r\n\r\n", b"\r\n")
    with patch.object(
        json_text.JsonText, "_value", autospec=True, side_effect=json_text.JsonText._value
    ) as by_python:
        names, _, rows = read(text)
    assert by_python.call_count < 45 and len(rows) == 90
    assert {row[names.index("late")].decode() for row in rows} == {json.dumps(json.loads(array))}


@pytest.mark.parametrize(
    ("number", "is_plain"),
    [("0.0001", True), ("0.000099", False), ("9999999999.5", True), ("10000000000.5", False)],
)
def test_floats_that_arrow_would_write_otherwise_are_left_to_python(number, is_plain):
    line = b'{"price": %b}\n' % number.encode()
    pieces = json_tables.pieces_of(iter([line * 5_000]))
    assert any(piece.table for piece in pieces) == is_plain


def test_arrow_takes_the_pieces_of_a_long_array():
    text = b"[" + b'{"price": 1.5},' * 200_000 + b"{}]"
    pieces = list(json_tables.pieces_of(iter([text])))
    assert len(pieces) > 4
    assert all(piece.table for piece in pieces[1:-1])


@pytest.mark.parametrize("depth", [50, 600, 100_000])
def test_values_inside_each_other_are_read_or_refused(cli, file, depth):
    line = f'{{"price": 5, "deep": {"[" * depth}{"]" * depth}}}\n'
    done = cli("jenks", file(line * (3 if depth > 600 else 300), "deep.jsonl"), "--by", "deep")
    assert done.status == 0 if depth == 50 else done.status in (0, 1)
