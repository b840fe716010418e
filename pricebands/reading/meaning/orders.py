"""Count an order once, on however many lines its amounts stand, and in however many files."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pricebands.core.model import NO_ID, Fingerprints, Floats, Ints, Mask
from pricebands.core.plan import Plan, Planned
from pricebands.engine.sums import KeyedSums, Run, combined
from pricebands.reading.cells.fingerprints import mixed
from pricebands.reading.lines import Lines


@dataclass(frozen=True, eq=False)
class _Keys:
    """What tells orders apart. Receipt numbers may restart each day, and every shop has a #1001."""

    order: Planned
    date: Planned | None = None
    by_file: bool = False
    # The lines under these keys still state different amounts, so each amount is an order.
    mixed_up: Fingerprints | None = None
    amount: Planned | None = None

    def of(self, lines: Lines) -> Fingerprints:
        keys = self._without_amounts(lines)
        if self.amount is None:
            return keys
        return np.where(self.are_mixed_up(lines), mixed(keys, lines.column(self.amount)), keys)

    def are_mixed_up(self, lines: Lines) -> Mask:
        """Mark the lines of such orders. One with no amount is inside the amount of another."""
        if self.mixed_up is None:
            return np.zeros(len(lines), dtype=bool)
        return np.isin(self._without_amounts(lines), self.mixed_up)

    def _without_amounts(self, lines: Lines) -> Fingerprints:
        ids: Fingerprints = lines.column(self.order)
        keys = mixed(ids, lines.column(self.date)) if self.date else ids
        keys = mixed(keys, lines.file_numbers) if self.by_file else keys
        return np.where(ids == NO_ID, NO_ID, keys)


@dataclass(frozen=True, eq=False)
class OrderAmounts:
    """Each order's amounts, with the worth and the number of its lines."""

    keys: _Keys
    orders: Fingerprints  # sorted
    worth: Floats
    lines: Floats
    amounts: dict[str, Floats]  # NaN where no line states one
    is_mixed_up: Mask

    @classmethod
    def of(
        cls,
        parts: Callable[[], Iterable[tuple[Lines, Floats]]],
        plan: Plan,
        columns: Sequence[Planned],
    ) -> Self:
        """Gather the orders from all lines and their worth, even lines that a condition drops.

        Where one number has several amounts, it is tried with its day, and then with its file.
        """
        [order] = plan.of("order")
        found = cls._gathered(parts, _Keys(order), columns)
        for finer in {"date": plan.one("date")}, {"by_file": True}:
            if found.is_mixed_up.any() and all(finer.values()):
                other = cls._gathered(parts, replace(found.keys, **finer), columns)
                found = other if other._lines_astray < found._lines_astray else found
        if not found.is_mixed_up.any():
            return found
        keys = replace(found.keys, mixed_up=found.orders[found.is_mixed_up], amount=columns[0])
        return cls._gathered(parts, keys, columns)

    @property
    def _lines_astray(self) -> float:
        """The lines of orders that have several amounts, or none."""
        return float(
            self.lines[self.is_mixed_up | np.isnan(next(iter(self.amounts.values())))].sum()
        )

    @classmethod
    def _gathered(
        cls,
        parts: Callable[[], Iterable[tuple[Lines, Floats]]],
        keys: _Keys,
        columns: Sequence[Planned],
    ) -> Self:
        gathered = KeyedSums()
        for lines, worth in parts():
            sums = [worth, np.isfinite(lines.written)]
            for one in columns:
                numbers = np.nan_to_num(lines.column(one))
                # Two lines that state different amounts show in the spread of a small hash of them.
                marks = np.where(numbers != 0, mixed(numbers) >> np.uint64(48), 0).astype(float)
                sums += numbers, numbers != 0, np.isfinite(lines.column(one)), marks, marks**2
            groups = np.zeros(len(lines), np.int16)
            sums = [column * lines.times_over for column in sums]
            gathered.add(combined(Run(groups, keys.of(lines), sums)))
        _, orders, (worth, count, *rest) = gathered.merged()
        amounts, differs = {}, []
        for at, one in enumerate(columns):
            total, stating, filled, marks, squares = rest[5 * at : 5 * at + 5]
            differs.append(~np.isclose(marks**2, squares * stating, rtol=1e-13, atol=0))
            # Amounts that differ are no repetition, so they add up.
            once = np.where(differs[-1], total, total / np.maximum(stating, 1))
            amounts[one.name] = np.where(filled > 0, once, np.nan)
        return cls(keys, orders, worth, count, amounts, differs[0] & (orders != NO_ID))

    def shares(self, lines: Lines, column: Planned, worth: Floats) -> Floats:
        """Give each line its part of its order's amount, by its worth.

        A line with no order is an order of its own.
        """
        at = np.searchsorted(self.orders, self.keys.of(lines))
        whole = self.worth[at]
        evenly = np.isfinite(lines.written) / np.maximum(self.lines[at], 1)
        share = np.divide(worth, whole, out=evenly, where=np.abs(whole) > 1e-9)
        is_alone = (lines.column(self.keys.order) == NO_ID) | (self.lines[at] == 0)
        shares = np.where(is_alone, lines.column(column), self.amounts[column.name][at] * share)
        return np.where(self.keys.are_mixed_up(lines), np.nan_to_num(shares), shares)


def _keys(lines: Lines, plan: Plan) -> Fingerprints:
    """Key each line by its order's number and day. A line with no number has no key."""
    ids = lines.column(plan.of("order")[0])
    keys = mixed(ids, *map(lines.column, plan.of("date")))
    return np.where(ids == NO_ID, NO_ID, keys)


def share_an_order(parts: Iterable[Lines], plan: Plan) -> bool:
    """Tell whether any order stands in two files."""
    keys, files = [], []
    for lines in parts:
        own, numbers = _keys(lines, plan), lines.file_numbers
        starts = np.append(True, (own[1:] != own[:-1]) | (numbers[1:] != numbers[:-1]))
        keys.append(own[starts & (own != NO_ID)])
        files.append(numbers[starts & (own != NO_ID)].astype(np.int32))
    all_keys = np.concatenate(keys)
    ranked = np.sort(all_keys)
    rows = np.isin(all_keys, ranked[1:][ranked[1:] == ranked[:-1]])
    in_files = mixed(all_keys[rows], np.concatenate(files)[rows])
    return len(np.unique(in_files)) > len(np.unique(all_keys[rows]))


def repeated_lines(parts: Iterable[Lines], plan: Plan) -> Callable[[Lines], Mask]:
    """Give the test for the lines whose whole order stands in an earlier file too."""
    found = [
        _by_order(_keys(lines, plan), lines.file_numbers, lines.cells)
        for lines in parts
        if lines.cells is not None
    ]
    keys, files, cells = _by_order(*(np.concatenate(column) for column in zip(*found, strict=True)))
    order = np.lexsort((files, cells, keys))
    keys, files, cells = keys[order], files[order], cells[order]
    is_shared = (keys[1:] == keys[:-1]) & (keys[1:] != NO_ID)
    is_repeated = is_shared & (cells[1:] == cells[:-1])
    # With no dates, numbers that mostly stand for other orders have restarted, and agree by chance.
    if not plan.of("date") and 2 * is_repeated.sum() < is_shared.sum():
        is_repeated[:] = False
    dropped = mixed(keys[1:][is_repeated], files[1:][is_repeated])
    return lambda lines: np.isin(mixed(_keys(lines, plan), lines.file_numbers), dropped)


def _by_order(
    keys: Fingerprints, files: Ints, cells: Fingerprints
) -> tuple[Fingerprints, Ints, Fingerprints]:
    """Add up the lines' fingerprints for each order in each file."""
    _, firsts, places = np.unique(mixed(keys, files), return_index=True, return_inverse=True)
    sums = np.zeros(len(firsts), np.uint64)
    np.add.at(sums, places, cells)
    return keys[firsts], files[firsts], sums
