"""This reads a whole column of cells as numbers, without a Python call for each row."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from pricebands.core.arrow_arrays import (
    Bytes,
    Cells,
    Offsets,
    cells_over,
    distinct,
    floats_of,
    layout_of,
    shapes_of,
    take,
)
from pricebands.core.model import Floats, Ints, Mask
from pricebands.engine.sums import denoised
from pricebands.reading.cells.money import CellKind, Money, parse

_ZERO, _ONE, _NINE, _POINT, _MINUS = b"019.-"
Parser: TypeAlias = Callable[[str], Money]
_EITHER = (int(CellKind.EITHER_POINT), int(CellKind.EITHER_COMMA))


@dataclass(frozen=True, eq=False)
class Amounts:
    """A column's numbers, as far as they can be read before its decimal mark is known."""

    values: Floats  # NaN where there is no price; 1,299 is 1.299 until the mark is known
    cell_kinds: Bytes
    # Where cells have signs or units: how each shape of cell was parsed, and each row's shape.
    shapes: tuple[Money, ...] = ()
    shape_of_row: Ints | None = None

    @cached_property
    def worst(self) -> int:
        """The highest `CellKind` in the column tells whether any cell needs a closer look."""
        return int(self.cell_kinds.max(initial=0))

    @cached_property
    def ambiguous(self) -> bool:
        """Say whether a cell, such as `1,299`, depends on the decimal mark."""
        return self.worst >= _EITHER[0] and any((self.cell_kinds == kind).any() for kind in _EITHER)

    def read_with(self, mark: str | None) -> Floats:
        """Settle the ambiguous cells by a decimal mark: with a point, `1,299` is 1299."""
        if not self.ambiguous:
            return self.values
        grouped = self.cell_kinds == (_EITHER[0] if mark == "," else _EITHER[1])
        values = self.values.copy()
        values[grouped] = denoised(values[grouped] * 1000)
        return values

    def shapes_among(self, rows: Mask) -> Iterator[tuple[Money, Mask]]:
        """Each shape with a sign or a unit is given with those of `rows` that have it."""
        if self.shape_of_row is None:
            return
        for index in np.flatnonzero(np.bincount(self.shape_of_row[rows])).tolist():
            money = self.shapes[index]
            if money.sign or money.unit:
                yield money, rows & (self.shape_of_row == index)


def of_numbers(numbers: Floats) -> Amounts:
    """Take typed numbers, which show no decimal mark. NaN is blank, and infinity is no price."""
    cell_kinds = np.zeros(len(numbers), dtype=np.uint8)
    if np.isfinite(numbers).all():
        return Amounts(numbers, cell_kinds)
    cell_kinds[np.isnan(numbers)], cell_kinds[np.isinf(numbers)] = CellKind.BLANK, CellKind.WORDS
    return Amounts(np.where(np.isinf(numbers), np.nan, numbers), cell_kinds)


def of_cells(cells: Cells, parser: Parser = parse) -> Amounts:
    """Parse cells: plain numbers at once in Arrow, and any others shape by shape."""
    data, offsets = layout_of(cells)
    if len(data) and data.min() >= _MINUS and data.max() <= _NINE:
        try:
            return _of_plain_cells(cells, data, offsets[:-1], offsets[1:])
        except ValueError:
            pass  # only looked plain, like 10-20
    return _by_shape(cells, parser)


def _of_plain_cells(cells: Cells, data: Bytes, starts: Offsets, ends: Offsets) -> Amounts:
    filled = ends > starts
    if len(data) == len(cells) and filled.all() and data.min() >= _ZERO:  # as quantities often are
        return Amounts((data - _ZERO).astype(np.float64), np.zeros(len(cells), dtype=np.uint8))
    if filled.all():
        floats_of(cells[:8])  # a long cast is slow to fail, so a few cells are tried first
        values = floats_of(cells)
    else:
        values = np.full(len(cells), np.nan)
        values[filled] = floats_of(take(cells, np.flatnonzero(filled)))
    points = np.count_nonzero(data == _POINT)
    if points in (0, len(cells)):  # no number has two points, so none or all have one
        kind = CellKind.POINT if points else CellKind.PLAIN
        cell_kinds = np.full(len(cells), kind, dtype=np.uint8)
    else:
        cell_kinds = np.full(len(cells), CellKind.PLAIN, dtype=np.uint8)
        cell_kinds[np.searchsorted(ends, np.flatnonzero(data == _POINT), "right")] = CellKind.POINT
    three_decimals = np.flatnonzero(data.take(ends - 4, mode="clip") == _POINT)
    if len(three_decimals):
        first = starts[three_decimals] + (data.take(starts[three_decimals], mode="clip") == _MINUS)
        whole_digits = ends[three_decimals] - 4 - first
        leading = data.take(first, mode="clip")
        could_group = (whole_digits >= 1) & (whole_digits <= 3) & (leading > _ZERO)
        cell_kinds[three_decimals[could_group]] = CellKind.EITHER_POINT
    cell_kinds[~filled] = CellKind.BLANK
    return Amounts(values, cell_kinds)


def _by_shape(cells: Cells, parser: Parser) -> Amounts:
    """$1,234.50 and $7,890.10 have one shape, so it is parsed once and their digits are copied."""
    shapes, shape_of_row = shapes_of(cells)
    parsed = [parser(shape) for shape in shapes]
    cell_kinds = np.array([money.kind for money in parsed], dtype=np.uint8)[shape_of_row]
    values = np.full(len(cells), np.nan)
    order = np.argsort(shape_of_row.astype(np.min_scalar_type(len(shapes))), kind="stable")
    stops = np.cumsum(np.bincount(shape_of_row)).tolist()
    for shape, money, start, stop in zip(shapes, parsed, [0, *stops], stops, strict=False):
        if money.kind >= CellKind.BLANK:
            continue
        rows = order[start:stop]
        alike = take(cells, rows)
        if money.digits and not any(c.isdecimal() and c != "1" for c in shape):
            values[rows], leading_zero = _copy_digits(alike, shape, money)
            if money.kind >= CellKind.EITHER_POINT:  # nobody groups thousands as 0,299
                cell_kinds[rows[leading_zero]] = money.kind - CellKind.EITHER_POINT + CellKind.POINT
        else:
            texts, text_of_row = distinct(alike)
            each = [parser(text) for text in texts]
            values[rows] = np.array([float(one.literal) for one in each])[text_of_row]
            cell_kinds[rows] = np.array([one.kind for one in each])[text_of_row]
    if not any(money.sign or money.unit for money in parsed):
        return Amounts(values, cell_kinds)
    return Amounts(values, cell_kinds, tuple(parsed), shape_of_row)


def _copy_digits(cells: Cells, shape: str, money: Money) -> tuple[Floats, Ints]:
    """Each cell's digits fill its shape's literal. The rows that start with 0 are also given."""
    table = layout_of(cells)[0].reshape(len(cells), -1)
    pattern = np.frombuffer(shape.encode(errors="surrogateescape"), np.uint8)
    literal = np.frombuffer(money.literal.encode(), np.uint8)
    sources = np.flatnonzero(pattern == _ONE)[: money.digits]
    literals = np.tile(literal, (len(cells), 1))
    for source, target in zip(sources, np.flatnonzero(literal == _ONE), strict=False):
        literals[:, target] = table[:, source]
    offsets = np.arange(len(cells) + 1, dtype=np.int32) * len(literal)
    leading_zero = np.flatnonzero(table[:, sources[0]] == _ZERO)
    return floats_of(cells_over(literals.ravel(), offsets)), leading_zero
