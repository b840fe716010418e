"""Labelled rows as Parquet or xlsx, whose cells have types.

Whether a column of text holds numbers shows only at its end, so rows wait in a temporary file.
"""

import datetime
import pickle
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import IO, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pricebands.analyses.label import Sink
from pricebands.core.arrow_arrays import Cells, cells_of, cells_over, filled_cells, layout_of
from pricebands.core.errors import DataError, flag
from pricebands.core.model import Floats, Ints
from pricebands.core.typed_cells import array_of, cell_text, text_cells
from pricebands.core.wording import quoted, say
from pricebands.output.xlsx import Book, storable
from pricebands.reading import Source, WholeRows

DIGITS_KEPT = 15  # by a float, and so by a sheet
_ZERO, _NINE, _POINT, _MINUS = b"09.-"
_HAS_A_POINT = pc.MatchSubstringOptions(".")


class ColumnPart(NamedTuple):
    """One batch's cells of a column, with their numbers if they may become such."""

    cells: Any  # an Arrow array, or a list of arrays or of cells that no one type fits
    numbers: Floats | None = None
    is_text: bool = False  # it came without a type


@dataclass
class LabelledColumn:
    """What a column's cells have shown so far."""

    name: str
    is_price: bool = False
    _types: dict[pa.DataType, None] = field(default_factory=dict)  # in the order first seen
    # JSON's arrays have no type of their own, so each batch of them suggests one.
    _suggested: set[pa.DataType] = field(default_factory=set)
    _has_untyped: bool = False
    _may_be_numbers: bool = True
    _has_numbers: bool = False
    _has_fractions: bool = False
    _has_long_integers: bool = False

    def of_text(self, cells: Cells, prices: Floats | None, mark: str) -> ColumnPart:
        """Take in text. It may become numbers if it is the price, or would be written the same."""
        self._has_untyped = True
        numbers = prices
        if prices is None and self._may_be_numbers:
            numbers = unchanged_numbers(cells, mark)
        self._observe(cells, numbers, prices is not None)
        return ColumnPart(cells, numbers, is_text=True)

    def of_array(self, cells: pa.Array, prices: Floats | None) -> ColumnPart:
        """Take in typed cells, which keep their type unless other batches have another."""
        if pa.types.is_dictionary(cells.type):
            cells = cells.dictionary_decode()
        self._types[cells.type] = None
        if cells.null_count == len(cells) and prices is None:
            return ColumnPart(cells)
        for inner in _innermost(cells):
            if pa.types.is_integer(inner.type) and inner.null_count < len(inner):
                ends = pc.min_max(inner).as_py().values()
                self._has_long_integers |= max(map(abs, ends)) >= 10**DIGITS_KEPT
        self._observe(cells, prices, prices is not None)
        return ColumnPart(cells, prices)

    def of_values(self, values: Sequence[Any], prices: Floats | None) -> ColumnPart:
        """Take in Python's values, as from JSON or a sheet, which may be of several types."""
        cells = list(values)
        kinds = set(map(type, cells)) - {type(None)}
        if kinds == {datetime.date, datetime.datetime}:  # a sheet gives midnight as a date
            midnight, kinds = datetime.time(), {datetime.datetime}
            cells = [
                datetime.datetime.combine(cell, midnight) if type(cell) is datetime.date else cell
                for cell in cells
            ]
        if len(kinds) < 2 or kinds == {int, float}:
            with suppress(pa.ArrowException, OverflowError, TypeError, UnicodeError):
                piece = self.of_array(pa.array(cells), prices)
                if kinds != {list}:
                    return piece
                self._suggested.add(piece.cells.type)
                return piece._replace(cells=cells)
        self._has_untyped = True
        self._observe(cells, prices, prices is not None)
        return ColumnPart(cells, prices)

    def _observe(self, cells: Any, numbers: Floats | None, is_price: bool) -> None:
        self.is_price |= is_price
        if numbers is None:
            self._may_be_numbers = False
            return
        is_missing = np.isnan(numbers)
        if is_price and is_missing.any() and (filled_cells(text_cells(cells)) & is_missing).any():
            self._may_be_numbers = False
        self._has_numbers |= not is_missing.all()
        self._has_fractions = self._has_fractions or bool((numbers > np.floor(numbers)).any())

    @cached_property
    def _shared_type(self) -> pa.DataType | None:
        types = [one for one in self._types if one != pa.null()] or list(self._types)
        if all(map(pa.types.is_list, types)):  # a batch may have only empty lists
            types = [one for one in types if one != pa.list_(pa.null())] or types
        if self._has_untyped or not types:
            return None
        if self._suggested.issuperset(types):
            return self._type_of_arrays(types)
        if len(types) == 1:
            return types[0]
        if any(map(pa.types.is_floating, types)):
            are_numbers = all(pa.types.is_integer(one) or one == pa.float64() for one in types)
            return pa.float64() if are_numbers and not self._has_long_integers else None
        if pa.uint64() in types or any(map(pa.types.is_nested, types)):
            return None
        return _unified(types)

    def _type_of_arrays(self, types: list[pa.DataType]) -> pa.DataType | None:
        """Unify arrays, with the keys of all batches. Parquet cannot hold an empty object."""
        if (unified := _unified(types)) is None:
            return None
        inner = [one.type for one in _innermost(pa.nulls(0, unified))]
        may_lose_digits = len(types) > 1 and self._has_long_integers and pa.float64() in inner
        return None if may_lose_digits or pa.struct([]) in inner else unified

    @property
    def type(self) -> pa.DataType:
        """The column's type, which is known once all rows have been seen."""
        if self._shared_type is not None:
            return self._shared_type
        if self._may_be_numbers and self._has_numbers:
            return pa.float64() if self._has_fractions else pa.int64()
        return pa.string()

    def final(self, piece: ColumnPart) -> pa.Array:
        """Give the cells the type that the whole column has."""
        if self._shared_type is not None:
            if isinstance(piece.cells, list):
                return pa.array(piece.cells, self.type)
            if piece.cells.type == pa.null():
                return pa.nulls(len(piece.cells), self.type)
            # A cast of arrays to their own type can damage them, where they hold only nulls.
            return piece.cells if piece.cells.type == self.type else piece.cells.cast(self.type)
        if self.type == pa.string():
            return self.as_text(piece.cells)
        if piece.numbers is None:
            return pa.nulls(len(piece.cells), self.type)
        return array_of(piece.numbers, np.isnan(piece.numbers)).cast(self.type)

    def as_text(self, cells: Any) -> pa.Array:
        """Turn the cells into strings. A missing value stays missing."""
        try:
            text = text_cells(cells).cast(pa.string())
        except (pa.ArrowInvalid, UnicodeError):
            raise DataError(
                f"column {quoted(self.name)} is not readable text. Name the {flag('--encoding')}."
            ) from None
        if not isinstance(cells, pa.Array):
            return pc.if_else(pa.array([cell is None for cell in cells], pa.bool_()), None, text)
        return pc.if_else(cells.is_null(), None, text) if cells.null_count else text


def _unified(types: list[pa.DataType]) -> pa.DataType | None:
    with suppress(pa.ArrowException):
        schemas = [pa.schema([("cells", one)]) for one in types]
        return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    return None


def _innermost(cells: pa.Array) -> list[pa.Array]:
    """Open arrays and objects, down to the values that they hold."""
    if pa.types.is_list(cells.type):
        return _innermost(cells.values)
    if pa.types.is_struct(cells.type) and cells.type.num_fields:
        members = map(cells.field, range(cells.type.num_fields))
        return [inner for member in members for inner in _innermost(member)]
    return [cells]


def unchanged_numbers(cells: Cells, mark: str) -> Floats | None:
    """Give the cells' numbers, if each is empty or would be written back the same."""
    data, offsets = layout_of(cells)
    numbers = np.full(len(cells), np.nan)
    if not len(data):
        return numbers
    if mark != "." and (data == _POINT).any():
        return None
    if mark == ",":
        data = np.where(data == ord(mark), np.uint8(_POINT), data)
    if data.min() < _MINUS or data.max() > _NINE:
        return None
    is_filled = offsets[1:] > offsets[:-1]
    if not is_filled.all():
        offsets = np.append(offsets[:-1][is_filled], offsets[-1])
    filled = cells_over(data, offsets)
    try:
        values = np.from_dlpack(filled.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None
    is_negative = np.signbit(values)
    first, ends = offsets[:-1] + is_negative, offsets[1:]
    leading, is_padded = data[first], is_negative & (values == 0)
    digits, whole_digits = ends - first, ends - first
    if (data == _POINT).any():
        point = np.from_dlpack(pc.find_substring(filled, options=_HAS_A_POINT))
        has_point = point >= 0
        digits, whole_digits = digits - has_point, np.where(has_point, point - is_negative, digits)
        is_padded |= has_point & (data[ends - 1] <= _ZERO)  # as in 1.10 and 1.
    is_padded |= (leading == _ZERO) & (whole_digits > 1)
    if is_padded.any() or whole_digits.min() < 1 or digits.max() > DIGITS_KEPT:
        return None
    numbers[is_filled] = values
    return numbers


SHEET_ROWS, SHEET_COLUMNS, CELL_CHARACTERS = 1_048_576, 16_384, 32_767
ROW_GROUP_BYTES = 16 << 20


class TypedSink(Sink):
    """A sink that holds rows back until the type of each column is known."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool, self._batches, self.rows = spool, 0, 0
        self._columns: list[LabelledColumn] = []
        # One batch is judged and stored while the next is split into columns.
        self._pool = ThreadPoolExecutor(1)
        self._storing: Future[None] = self._pool.submit(lambda: None)

    def start(self, source: Source, added: list[str], choices: Sequence[Sequence[object]]) -> None:
        self._source = source
        self._choices = list(map(_choices, zip(*choices, strict=True)))
        titles = (source.header.title(at) for at in range(len(source.header.names)))
        self._columns = self._columns or [LabelledColumn(name) for name in (*titles, *added)]

    def write(self, rows: WholeRows, chosen: Ints) -> None:
        batch, source = rows.batch, self._source
        named_by_folders = range(source.own_width, len(source.header.names))
        columns = [*batch.all_columns(), *map(batch.cells, named_by_folders)]
        places = array_of(chosen, chosen == len(self._choices[0]))
        columns += [choices.take(places) for choices in self._choices]
        self._storing.result()
        self._storing = self._pool.submit(self._store, source, rows, columns, named_by_folders)
        self._batches, self.rows = self._batches + 1, self.rows + batch.size - len(rows.empty)

    def _store(
        self, source: Source, rows: WholeRows, columns: list[Any], named_by_folders: range
    ) -> None:
        mark = rows.decimal or ("" if source.delimiter == ";" else ".")
        kept = np.delete(np.arange(rows.batch.size), rows.empty) if len(rows.empty) else None
        pieces = []
        for at, (column, cells) in enumerate(zip(self._columns, columns, strict=True)):
            prices = rows.written.get(at)
            if kept is not None:
                cells = (
                    cells.take(kept) if isinstance(cells, pa.Array) else [cells[i] for i in kept]
                )
                prices = None if prices is None else prices[kept]
            is_untyped = source.delimiter is not None or at in named_by_folders
            if not isinstance(cells, pa.Array):
                if source.came_from_excel():  # a sheet gives an empty cell as empty text
                    cells = [None if cell == "" else cell for cell in cells]
                pieces.append(column.of_values(cells, prices))
            elif is_untyped and cells.type == pa.binary():
                pieces.append(column.of_text(cells, prices, mark))
            else:
                pieces.append(column.of_array(cells, prices))
        pickle.dump(pieces, self._spool, protocol=5)

    def _wait(self) -> None:
        """Wait until the last batch is stored, when the columns' types are known."""
        self._pool.shutdown()
        self._storing.result()

    def stored(self) -> Iterator[list[tuple[LabelledColumn, ColumnPart]]]:
        """Read the rows back, a batch at a time."""
        self._spool.seek(0)
        for _ in range(self._batches):
            yield list(zip(self._columns, pickle.load(self._spool), strict=True))

    @abstractmethod
    def finish(self, file: IO[bytes]) -> None:
        """Write all rows to the file."""


def _choices(cells: Sequence[Any]) -> pa.Array:
    if isinstance(cells[0], str):
        return cells_of(cells).cast(pa.string())
    return array_of(np.array(cells, np.int64))


class ParquetSink(TypedSink):
    """A sink that writes Parquet."""

    def finish(self, file: IO[bytes]) -> None:
        import pyarrow.parquet

        self._wait()
        schema = pa.schema([(column.name, column.type) for column in self._columns])
        # The next rows are made ready while the last are written.
        with pyarrow.parquet.ParquetWriter(file, schema) as writer, ThreadPoolExecutor(1) as pool:
            writing: Future[None] = pool.submit(lambda: None)
            for table in self._row_groups(schema):
                writing.result()
                writing = pool.submit(writer.write_table, table)
            writing.result()

    def _row_groups(self, schema: pa.Schema) -> Iterator[pa.Table]:
        batches, size = [], 0
        for pieces in self.stored():
            arrays = [column.final(piece) for column, piece in pieces]
            batches.append(pa.record_batch(arrays, schema=schema))
            size += batches[-1].nbytes
            if size >= ROW_GROUP_BYTES:
                yield pa.Table.from_batches(batches)
                batches, size = [], 0
        if batches:
            yield pa.Table.from_batches(batches)


class SheetSink(TypedSink):
    """A sink that writes one sheet of a workbook."""

    def write(self, rows: WholeRows, chosen: Ints) -> None:
        super().write(rows, chosen)
        if self.rows >= SHEET_ROWS or len(self._columns) > SHEET_COLUMNS:
            raise DataError(
                f"a sheet holds at most {SHEET_ROWS - 1:,} rows under its header and "
                f"{SHEET_COLUMNS:,} columns, and there are more. Write .csv or .parquet instead."
            )

    def finish(self, file: IO[bytes]) -> None:
        self._wait()
        book = Book(file, streams=True)
        sheet, row = book.sheet(say("Labelled")).native, 0
        sheet.freeze_panes(1, 0)
        for index, column in enumerate(self._columns):
            sheet.set_column(index, index, 18)
            sheet.write_string(0, index, storable(column.name), book.style(bold=True))
        day, moment = (
            book.style(num_format=text) for text in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss")
        )
        for pieces in self.stored():
            columns = [_values(column, piece) for column, piece in pieces]
            for cells in zip(*columns, strict=True):
                row += 1
                for index, cell in enumerate(cells):
                    if isinstance(cell, datetime.date):
                        style = moment if isinstance(cell, datetime.datetime) else day
                        sheet.write_datetime(row, index, cell, style)
                    elif isinstance(cell, str):
                        sheet.write_string(row, index, storable(cell))
                    elif cell is not None:
                        sheet.write(row, index, cell)
        book.native.close()


def _values(column: LabelledColumn, piece: ColumnPart) -> list[Any]:
    """Give a column's values for a sheet: each keeps its own type, and each price is a number."""
    if not isinstance(cells := piece.cells, pa.Array):
        values = cells
    elif piece.is_text:
        values = column.final(piece).to_pylist()
    elif cells.type == pa.float32():  # by way of its text, 19.99 stays 19.99
        values = cells.cast(pa.string()).cast(pa.float64()).to_pylist()
    elif "binary" in str(cells.type):
        values = column.as_text(cells).to_pylist()
    else:
        try:
            values = cells.to_pylist()
        except (OverflowError, ValueError):  # a date that Python has no year for
            values = text_cells(cells).cast(pa.string()).to_pylist()
    if column.is_price and piece.numbers is not None:
        pairs = zip(values, piece.numbers.tolist(), strict=True)
        values = [new if isinstance(old, str) and new == new else old for old, new in pairs]
    return [_for_a_cell(value, column) for value in values]


def _for_a_cell(value: Any, column: LabelledColumn) -> Any:
    """Turn into text what a sheet cannot hold exactly."""
    if isinstance(value, Decimal) and Decimal(f"{value:.{DIGITS_KEPT}g}") != value:
        return str(value)
    if isinstance(value, int | float | Decimal):
        return value if abs(value) < 10**DIGITS_KEPT else cell_text(value) or None
    if isinstance(value, datetime.date) and value.year >= 1900:
        return value
    text = cell_text(value)
    if len(text) > CELL_CHARACTERS:
        raise DataError(
            f"column {quoted(column.name)} has a cell past the {CELL_CHARACTERS:,} characters that "
            "a sheet allows. Write .csv or .parquet instead."
        )
    return text or None
