"""Python holds one column as a list, an array or a Series."""

import sys
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pricebands.core.errors import UsageError, require
from pricebands.core.model import Floats, Ints, ReadSettings
from pricebands.engine.sums import widened
from pricebands.reading.options import ReadOptions

_ONE_COLUMN = "give one column: a list, a one-dimensional array or a Series."


def is_pandas(data: object) -> bool:
    """Say whether a value is of pandas, without importing it."""
    return hasattr(data, "iloc")


def name_of(data: object) -> str | None:
    """Return a Series' name, if it has one."""
    name = getattr(data, "name", None)
    return None if name is None or name == "" else str(name)


def column_of(data: Any) -> Any:
    """Convert a column to floats with NaN for the missing, an Arrow array or a list."""
    if is_pandas(data):
        return _of_pandas(data)
    if hasattr(data, "to_arrow"):
        # Of Python's objects in a polars column, Arrow would get only the addresses.
        data = data.to_list() if str(getattr(data, "dtype", "")) == "Object" else data.to_arrow()
    if "pyarrow" in sys.modules and type(data).__module__.startswith("pyarrow"):
        return _of_arrow(data)
    if isinstance(data, np.ma.MaskedArray):
        data = np.ma.filled(data if data.dtype.kind == "f" else data.astype(float), np.nan)
    require(not isinstance(data, str | dict | set), _ONE_COLUMN)
    try:
        array = np.asarray(data)
    except ValueError:
        raise UsageError(_ONE_COLUMN) from None
    require(array.ndim == 1, _ONE_COLUMN)
    if array.dtype.kind == "M":
        return [None if np.isnat(one) else one.item() for one in array.astype("datetime64[us]")]
    has_float32 = isinstance(data, list | tuple) and np.float32 in set(map(type, data))
    if array.dtype.kind not in "iuf" or has_float32:
        return [None if _is_missing(cell) else cell for cell in data]
    floats = widened(array)
    may_lose_digits = array.dtype.kind != "f" or not isinstance(data, np.ndarray)
    if may_lose_digits and len(floats) and (np.abs(floats) >= 2**53).any():
        return list(data)
    return floats


def _is_missing(cell: object) -> bool:
    return type(cell).__name__ in ("NAType", "NaTType")


def _of_pandas(series: Any) -> Any:
    import pyarrow as pa

    require(series.ndim == 1, _ONE_COLUMN)
    if type(series.dtype).__name__ == "SparseDtype":
        series = series.sparse.to_dense()
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "iuf":
        return column_of(series.to_numpy())
    if series.dtype != object:
        with suppress(pa.ArrowException, TypeError):
            array = _of_arrow(pa.array(series, from_pandas=True))
            kind = getattr(array.type, "value_type", array.type)  # of categories
            if not hasattr(kind, "storage_type"):  # periods and intervals are better as text
                return array
    return list(series.astype(object).where(series.notna(), None))


def _of_arrow(array: Any) -> Any:
    import pyarrow as pa
    import pyarrow.compute as pc

    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    require(isinstance(array, pa.Array), _ONE_COLUMN)
    # As Python writes them, whichever library holds them.
    return pc.if_else(array, "True", "False") if pa.types.is_boolean(array.type) else array


def aligned(data: Any, beside: Any) -> Any:
    """Pair up Series by their index."""
    if not (is_pandas(data) and is_pandas(beside)) or data.index.equals(beside.index):
        return data
    require(
        data.index.is_unique and bool(beside.index.isin(data.index).all()),
        "the Series cannot be aligned on their index. Pass .to_numpy() to pair them by position.",
    )
    return data.reindex(beside.index)


def numbers_of(prices: ArrayLike, saved: ReadSettings) -> Floats:
    """Convert each price to a float, or NaN where there is none."""
    if is_pandas(prices) and np.shape(prices)[1:] == (1,):
        prices = prices.iloc[:, 0]  # type: ignore[union-attr]
    column = column_of(prices)
    if isinstance(column, np.ndarray):
        return np.where(np.isinf(column), np.nan, column)

    from pricebands.reading.formats.typed import MemorySource
    from pricebands.reading.reader import Reader

    with Reader(MemorySource.of({"price": column}), ReadOptions(saved=(saved,))) as reader:
        parts = [rows.prices for _, batches in reader.whole_rows() for rows in batches]
    return np.concatenate([np.empty(0), *parts])


def groups_of(groups: ArrayLike) -> tuple[list[str], Ints]:
    """Give each different group's text, and each row's index into them."""
    from pricebands.core.arrow_arrays import distinct
    from pricebands.core.typed_cells import text_cells

    return distinct(text_cells(column_of(groups)))


def named_columns(rows: Any, names: list[str] | None = None) -> dict[str, Any]:
    """A frame's columns are taken by name, and a two-dimensional array's in order."""
    if hasattr(rows, "columns"):
        found = getattr(rows, "column_names", rows.columns)
        columns = {str(name): rows[name] for name in found}
    else:
        require(np.ndim(rows) == 2, "give a DataFrame or a two-dimensional array.")
        width = np.shape(rows)[1]
        require(names is None or len(names) == width, f"give {len(names or ())} columns.")
        names = names or [f"column {number}" for number in range(1, width + 1)]
        columns = dict(zip(names, np.asarray(rows).T, strict=True))
    require(set(names or ()) <= set(columns), f"give the columns {names}.")
    return {name: columns[name] for name in names or columns}


def table_of(rows: ArrayLike, names: list[str]) -> Floats:
    """Join the named columns into one array of floats."""
    columns = named_columns(rows, names).values()
    return np.stack([numbers_of(column, ReadSettings()) for column in columns], axis=1)


def shaped_like(given: Any, result: NDArray[Any], name: str) -> Any:
    """A Series gives a Series, with missing values that leave whole numbers whole."""
    if not is_pandas(given):
        return result
    import pandas as pd

    return pd.Series(result, given.index, "string" if result.dtype == object else "Int64", name)
