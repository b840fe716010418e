"""A labelled column gets the one type that holds all of its cells unchanged."""

import datetime
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pricebands.core.arrow_arrays import Cells, cells_over, filled_cells, layout_of
from pricebands.core.errors import DataError, flag
from pricebands.core.model import Floats
from pricebands.core.typed_cells import array_of, text_cells
from pricebands.core.wording import quoted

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
