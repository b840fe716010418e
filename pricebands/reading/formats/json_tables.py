"""Arrow parses runs of plain JSON objects, on the worker threads.

The text is cut wherever one object seems to end and the next to begin. Arrow is told each key's
type, so it guesses nothing. A piece that it might not read exactly as Python does gets no table,
and `json_text` reads that one, and reports any fault in it.

Arrow checks the arrays in a row, but would not give them back as they were written. So a table
leaves those columns empty and keeps its text, for Python to read if one of them is needed.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import orjson
import pyarrow as pa

from pricebands.core.model import Json
from pricebands.core.typed_cells import values_and_nulls
from pricebands.reading.formats.source import on_workers

# A cut is looked for this near to a block's end, and the types this near to a piece's start.
EDGE_BYTES = 8 << 10
_PIECE_BYTES = 700 << 10  # Arrow refuses an array of a megabyte
_BETWEEN_OBJECTS = re.compile(rb"\}\s*+(?P<comma>,?)\s*+(?=\{)")
_BETWEEN_LINES = re.compile(rb"\}(?P<comma>,?)\r?\n(?=\{)")
_ARROW_TYPES = {
    frozenset[type](): pa.null(),
    frozenset({str}): pa.string(),
    frozenset({bool}): pa.bool_(),
    frozenset({int}): pa.int64(),
    frozenset({float}): pa.float64(),
    frozenset({int, float}): pa.float64(),
}
# Outside these sizes, Arrow and Python write a float with different exponents.
_SMALLEST_FLOAT, _LARGEST_FLOAT = 1e-4, 1e10


class Piece(NamedTuple):
    """A piece of text may come with its objects as a table, whose keys are flattened."""

    text: bytes
    table: pa.RecordBatch | None = None
    lines: int = 0  # counted only where there is a table


class _NotPlainError(ValueError):
    """These objects are left to Python."""


def flattened(value: Json, prefix: str = "") -> Json:
    """`{"price": {"amount": 5}}` has the column `price.amount`."""
    row: Json = {}
    for key, item in value.items():
        if isinstance(item, dict):
            row |= flattened(item, f"{prefix}{key}.")
        else:
            row[prefix + key] = str(item).lower() if isinstance(item, bool) else item
    return row


def text_with_arrays(table: pa.RecordBatch) -> bytes | None:
    """A table has its text only if it has left out some arrays."""
    return table.schema.metadata[b"text"] if table.schema.metadata else None


def is_left_out(column: pa.Array) -> bool:
    """A column of arrays is empty in the table."""
    return bool(pa.types.is_list(column.type))


def pieces_of(blocks: Iterator[bytes]) -> Iterator[Piece]:
    """The pieces come in order, and between them hold all of the text."""
    return on_workers(lambda cut: _parsed(*cut), _cut(blocks))


def _gap_in(text: bytes, start: int) -> re.Match[bytes] | None:
    """An object that starts a line is likely to be a row. Any other may lie in a row's array."""
    return _BETWEEN_LINES.search(text, start) or _BETWEEN_OBJECTS.search(text, start)


def _cut(blocks: Iterator[bytes]) -> Iterator[tuple[bytes, re.Match[bytes] | None]]:
    """Each text comes with the gap at its end, if it lies between two such gaps."""
    first = next(blocks, b"")
    rest, follows_a_gap = b"", False
    later = (
        block[at : at + _PIECE_BYTES]
        for block in chain([first[2 * EDGE_BYTES :]], blocks)
        for at in range(0, len(block), _PIECE_BYTES)
    )
    for block in chain([first[: 2 * EDGE_BYTES]], later):  # the first is always left to Python
        gap = _gap_in(block, max(len(block) - EDGE_BYTES, 0))
        end = gap.end() if gap else len(block)
        yield rest + memoryview(block)[:end], gap if follows_a_gap else None
        rest, follows_a_gap = block[end:], gap is not None
    yield rest, None


def _parsed(text: bytes, gap: re.Match[bytes] | None) -> Piece:
    """The first objects usually show every key and its type. If not, all are looked at."""
    if gap is None:
        return Piece(text)
    in_array, data = bool(gap["comma"]), np.frombuffer(text, np.uint8)
    end = len(text) - len(gap[0]) + 1
    early = _gap_in(text, EDGE_BYTES // 2)
    most_keys = len(text) // int(np.count_nonzero(data == ord("{")))
    for sampled in (early.start() + 1, end) if early else (end,):
        try:
            sample = _objects(text[:sampled], in_array)
            kind = _type_of(sample, most_keys)
        except (ValueError, RecursionError):
            break
        with suppress(ValueError, pa.ArrowException):
            rows = _read(memoryview(text)[:end], kind, in_array)
            table = _table(rows, sample)
            if any(map(is_left_out, table.columns)):
                table = table.replace_schema_metadata({b"text": text})
            return Piece(text, table, int(np.count_nonzero(data == ord("\n"))))
    return Piece(text)


def _objects(text: bytes, in_array: bool) -> list[Any]:
    if in_array:
        return list(orjson.loads(b"[%b]" % text))
    return list(map(orjson.loads, filter(bytes.strip, text.splitlines())))


def _type_of(values: list[Any], most_keys: int) -> pa.DataType:
    """With more keys than an object has bytes, a table would be mostly nulls, and huge."""
    kinds = frozenset(map(type, values)) - {type(None)}
    if kinds in _ARROW_TYPES:
        return _ARROW_TYPES[kinds]
    objects = [one for one in values if one is not None]
    if kinds == {list}:
        items = _type_of(list(chain.from_iterable(objects)), most_keys)
        return pa.list_(pa.string() if pa.types.is_null(items) else items)
    if kinds != {dict} or len(keys := dict.fromkeys(chain.from_iterable(objects))) > most_keys:
        raise _NotPlainError
    return pa.struct({key: _type_of([one.get(key) for one in objects], most_keys) for key in keys})


def _read(text: memoryview, kind: pa.DataType, in_array: bool) -> pa.StructArray:
    import pyarrow.json

    if not pa.types.is_struct(kind):
        raise _NotPlainError
    whole = b"".join((b'{"rows":[', text, b"]}")) if in_array else text
    schema = pa.schema({"rows": pa.list_(kind)} if in_array else list(kind))
    (batch,) = pyarrow.json.read_json(
        pa.BufferReader(whole),
        pyarrow.json.ReadOptions(use_threads=False, block_size=len(whole) + 1),
        pyarrow.json.ParseOptions(schema, unexpected_field_behavior="error"),
    ).to_batches()
    if not in_array:
        return batch.to_struct_array()
    (array,) = batch["rows"]
    if array.values.null_count:
        raise _NotPlainError
    return array.values


def _table(rows: pa.StructArray, sample: list[Json]) -> pa.RecordBatch:
    """The columns come in the order in which their keys first appear."""
    is_nested = any(pa.types.is_struct(field.type) for field in rows.type)
    keys = dict.fromkeys(chain.from_iterable(map(flattened, sample) if is_nested else sample))
    columns: dict[str, pa.Array] = {}
    for key, cells in _members(rows):
        if pa.types.is_struct(cells.type):
            # A null in place of an object makes a column, but Arrow shows it as a missing key.
            if key not in keys and (not cells.null_count or len(sample) == len(rows)):
                continue
            cells = pa.nulls(len(rows))
        if key in columns or key not in keys:
            raise _NotPlainError
        columns[key] = _as_python_has_it(cells)
    if not columns:
        raise _NotPlainError
    return pa.RecordBatch.from_arrays([columns[key] for key in keys], list(keys))


def _members(rows: pa.StructArray, prefix: str = "") -> Iterator[tuple[str, pa.Array]]:
    for field, cells in zip(rows.type, rows.flatten(), strict=True):
        yield prefix + field.name, cells
        if pa.types.is_struct(field.type):
            yield from _members(cells, f"{prefix}{field.name}.")


def _as_python_has_it(cells: pa.Array) -> pa.Array:
    if pa.types.is_boolean(cells.type):
        return cells.cast(pa.string())
    if pa.types.is_list(cells.type):
        items = cells.flatten()
        is_nested = pa.types.is_struct(items.type)
        for _, inner in _members(items) if is_nested else [("", items)]:
            _as_python_has_it(inner)  # Arrow takes some numbers that Python refuses
        return pa.nulls(len(cells), pa.list_(pa.null()))
    if pa.types.is_floating(cells.type):
        values, _ = values_and_nulls(cells.drop_null(), np.float64)
        sizes = np.abs(values[(values != 0) | np.signbit(values)])
        if not ((sizes >= _SMALLEST_FLOAT) & (sizes < _LARGEST_FLOAT)).all():
            raise _NotPlainError
    return cells
