"""Write typed cells, from Arrow arrays or Python values, as text."""

import datetime
import json
from contextlib import suppress
from decimal import Decimal
from functools import reduce
from numbers import Real
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pricebands.core.arrow_arrays import Cells, cells_of, layout_of, mask_of
from pricebands.core.model import DAY_SECONDS, Ints, Mask

# The days of the years 1 to 9999. Databases write an infinite date as one far outside them.
FIRST_DAY, LAST_DAY = -719_162, 2_932_896
# Arrow writes these as text badly or not at all, so Python does.
_NOT_CAST = ("duration", "time32", "time64", "month_day_nano")
_TICKS_A_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def is_number(cell: object) -> bool:
    """Tell whether a value is a real number or a decimal. True and False are neither."""
    return isinstance(cell, float | int | Real | Decimal) and not isinstance(cell, bool)


def cell_text(cell: Any) -> str:
    """Write a value as in a CSV file: blank if missing, with no `.0` and no midnight."""
    if cell is None or isinstance(cell, str):
        return cell or ""
    if isinstance(cell, float | np.floating):
        return "" if cell != cell else str(cell).removesuffix(".0")
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return str(cell)


def is_text(kind: pa.DataType) -> bool:
    """Tell whether an Arrow type holds strings, directly or through a dictionary."""
    if pa.types.is_dictionary(kind):
        return is_text(kind.value_type)
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def is_dated(column: Any) -> bool:
    """Tell whether a column is an Arrow array of dates or timestamps."""
    return isinstance(column, pa.Array) and (
        pa.types.is_timestamp(column.type) or pa.types.is_date(column.type)
    )


def values_and_nulls(column: pa.Array, dtype: type[np.generic]) -> tuple[Any, Mask | None]:
    """Read an array's values and nulls through buffers, as `to_numpy` would import pandas."""
    size = np.dtype(dtype).itemsize
    values = np.frombuffer(column.buffers()[1] or b"", dtype, len(column), size * column.offset)
    return values, mask_of(column.is_null()) if column.null_count else None


def array_of(values: NDArray[Any], nulls: Mask | None = None) -> pa.Array:
    """Make an Arrow array of numbers through buffers, as `pa.array` would import pandas."""
    valid = None if nulls is None else pa.py_buffer(np.packbits(~nulls, bitorder="little"))
    buffers = [valid, pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def days_and_seconds(column: pa.Array) -> tuple[Ints, Ints, Mask | None]:
    """Give each value's local day since 1970, its second of that day, and whether it is null."""
    if pa.types.is_date(column.type):
        days, nulls = values_and_nulls(column.cast(pa.date32(), safe=False), np.int32)
        return days.astype(np.intp), np.zeros(len(column), dtype=np.intp), nulls
    local = pc.local_timestamp(column) if column.type.tz not in (None, "UTC") else column
    ticks, nulls = values_and_nulls(local, np.int64)
    days, seconds = np.divmod(ticks // _TICKS_A_SECOND[column.type.unit], DAY_SECONDS)
    return days, seconds, nulls


def _dated_text(column: pa.Array) -> pa.Array:
    days, _, nulls = days_and_seconds(column)
    beyond = (days < FIRST_DAY) | (days > LAST_DAY)
    if nulls is not None:
        beyond &= ~nulls
    if beyond.any():
        text = _dated_text(pc.if_else(pa.array(beyond), None, column))
        words = pa.array(np.where(days > 0, "infinity", "-infinity"))
        return pc.if_else(pa.array(beyond), words, text)
    # As cell_text has it: no empty fraction, and no midnight.
    text = pc.replace_substring_regex(column.cast(pa.string()), r"\.0+([-+Z]|$)", r"\1")
    return pc.replace_substring_regex(text, " 00:00:00$", "")


def text_cells(column: Any) -> Cells:
    """Write an Arrow array or a Python sequence as cells of text."""
    if isinstance(column, np.ndarray) and column.dtype == np.float64:
        is_blank = np.isnan(column)
        if (is_blank | ((column == np.rint(column)) & (np.abs(column) < 2**53))).all():
            column = pa.array(column, mask=is_blank)  # ids, which Arrow writes as Python would
    if not isinstance(column, pa.Array):
        return cells_of([cell_text(cell) for cell in column])
    kind = column.type
    if pa.types.is_dictionary(kind):
        return text_cells(column.dictionary_decode())
    if pa.types.is_nested(kind) or str(kind).startswith(_NOT_CAST) or hasattr(kind, "storage_type"):
        return text_cells(column.to_pylist())
    if is_dated(column):
        column = _dated_text(column)
    elif pa.types.is_floating(kind):
        if mask_of(pc.is_nan(column.drop_null())).any():
            column = pc.if_else(pc.is_nan(column), None, column)
        with suppress(pa.ArrowException):  # whole numbers, such as ids, get no exponent
            column = column.cast(pa.int64())
    elif column.offset and kind in (pa.large_string(), pa.large_binary()):
        column = pa.concat_arrays([column])  # a slice's cast would work through all rows above it
    if "binary" not in str(kind):
        column = column.cast(pa.string())
    column = column.cast(pa.binary())
    return column.fill_null(cells_of([""])[0]) if column.null_count else column


def delimited(columns: list[Any], delimiter: str, endings: Cells) -> bytes:
    """Write columns as rows of delimited text, each with its ending and a line end."""
    join = pc.binary_join_element_wise
    fields = []
    for cells in map(text_cells, columns):
        in_quotes = join(b'"', pc.replace_substring(cells, '"', '""'), b'"', b"")
        needs_quotes = pc.match_substring_regex(cells, f'["\\x{ord(delimiter):02x}\r\n]')
        fields.append(pc.if_else(needs_quotes, in_quotes, cells))
    rows = reduce(lambda left, right: join(left, right, delimiter.encode()), fields)
    return layout_of(join(rows, endings, b"\n", b""))[0].tobytes()
