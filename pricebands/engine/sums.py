"""Sums that are exact in any order of rows, and are merged by key as they come.

NumPy sorts plain numbers far faster than it finds their order. So each row's group, the leading
bits of its key and its position are packed into one number, and those are sorted.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pricebands.core.model import Floats, Ints

# Numbers are added as whole multiples of one over these. Sums of whole numbers are exact.
UNITS = (1.0, 1e6, 1e12, 1e18)
# A result this near a short decimal, for its size, differs from it only by binary rounding.
NOISE = 1e-15

# Fewer rows than this are sorted sooner than they are packed.
PACKED_FROM_ROWS = 1_000

BUFFER_ROWS = 1 << 18
# The next merge comes when the rows have grown so many times, which keeps the work near n log n.
# It waits longer if over NEARLY_ALL of the last rows had new keys, since merging then frees little.
GROWTH, GROWTH_OF_NEW_KEYS, NEARLY_ALL = 1.5, 3, 0.9


def denoised(numbers: Floats) -> Floats:
    """Drop binary noise, so 59.97 / 3 is 19.99 and 0.1 * 3 is 0.3. A third stays as it is."""
    result, unsettled = _rounded(numbers, 100)
    for scale in 1e6, 1e12:
        result[unsettled], still = _rounded(numbers[unsettled], scale)
        unsettled = unsettled[still]
    result[unsettled] = numbers[unsettled]
    result += 0.0  # -0.0 becomes 0.0
    return result


def difference(first: Floats, second: Floats) -> Floats:
    """Subtract as decimal arithmetic would, whose noise goes by the terms and not by the result."""
    exact = first - second
    short = np.round(exact, 6)
    return np.where(np.abs(exact - short) <= 4 * NOISE * np.abs(first), short, exact) + 0.0


def _rounded(numbers: Floats, scale: float) -> tuple[Floats, Ints]:
    """The numbers come in whole parts of `scale`, with the places where that is more than noise."""
    result = np.multiply(numbers, scale, dtype=np.float64)
    np.rint(result, out=result)
    result /= scale
    errors, limits = result - numbers, NOISE * numbers
    return result, np.flatnonzero(np.abs(errors, out=errors) > np.abs(limits, out=limits))


def split(numbers: Floats) -> list[Floats]:
    """Split finite numbers into whole multiples of each unit, for as many as they need."""
    whole = np.rint(numbers)
    if np.array_equal(whole, numbers):
        return [whole]
    millionths = np.rint((numbers - whole) * UNITS[1])
    is_short = (whole * UNITS[1] + millionths) / UNITS[1] == numbers
    if is_short.all():
        return [whole, millionths]
    parts = [whole, millionths]
    rest = np.where(is_short, 0, numbers - whole - millionths / UNITS[1])
    for unit in UNITS[2:]:
        parts.append(np.rint(rest * unit))
        rest = rest - parts[-1] / unit
    return parts


def joined(parts: Sequence[Floats] | Floats) -> Floats:
    """Turn sums of `split`'s parts back into the numbers that they stand for."""
    total = np.asarray(parts[0], dtype=np.float64)
    if len(parts) > 1:
        total = (total * UNITS[1] + parts[1]) / UNITS[1]
    for part, unit in zip(parts[2:], UNITS[2:], strict=False):
        total = total + part / unit
    return total


def widened(numbers: NDArray[Any]) -> Floats:
    """Take a float32 as it is written, so that 19.99 stays 19.99 and is not 19.9899997."""
    if numbers.dtype.kind != "f" or numbers.dtype.itemsize >= 8:
        return numbers.astype(np.float64, copy=False)
    values, value_of_row = np.unique(numbers, return_inverse=True)
    return np.asarray(values.astype(str).astype(np.float64)[value_of_row])


def order_of(groups: NDArray[np.int16], keys: NDArray[Any]) -> Ints:
    """Give the stable order by group and then key. No key may be NaN."""
    if len(keys) < PACKED_FROM_ROWS:
        return np.lexsort((keys, groups))
    packed, ranks = _from_zero(keys), _from_zero(groups)
    position_bits = (len(keys) - 1).bit_length()
    key_bits = 63 - position_bits - int(ranks.max()).bit_length()
    lost_bits = max(int(packed.max()).bit_length() - key_bits, 0)
    packed >>= np.uint64(lost_bits)
    ranks <<= np.uint64(key_bits)
    packed |= ranks
    del ranks
    packed <<= np.uint64(position_bits)
    packed |= np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    order = (packed & np.uint64((1 << position_bits) - 1)).view(np.int64)
    if lost_bits:
        packed >>= np.uint64(position_bits)
        _settle_ties(order, packed, keys)
    return order


def _from_zero(numbers: NDArray[Any]) -> NDArray[np.uint64]:
    """The numbers become whole ones in the same order, of which the least is 0."""
    if numbers.dtype.kind == "f":
        whole = np.add(numbers, 0.0, dtype=np.float64).view(np.int64)  # -0.0 becomes 0.0
        if whole.min() < 0:  # the bits of negative floats run backwards
            whole[whole < 0] ^= np.iinfo(np.int64).max
    else:
        whole = numbers.astype(np.uint64 if numbers.dtype.kind == "u" else np.int64)
    whole -= whole.min()
    return np.asarray(whole).view(np.uint64)


def _settle_ties(order: Ints, leading: NDArray[np.uint64], keys: NDArray[Any]) -> None:
    """Rows that share their leading bits are sorted again, wherever they are out of order."""
    ordered = keys[order]
    is_wrong = (leading[1:] == leading[:-1]) & (ordered[1:] < ordered[:-1])
    if not is_wrong.any():
        return
    # Each such stretch is marked by a step up at its start and a step down after its end.
    shared, steps = leading[1:][is_wrong], np.zeros(len(order) + 1, dtype=np.int8)
    steps[leading.searchsorted(shared)] += 1
    steps[leading.searchsorted(shared, "right")] -= 1
    rows = np.flatnonzero(steps.cumsum(dtype=np.int8))
    order[rows] = order[rows[np.lexsort((ordered[rows], leading[rows]))]]


class Run(NamedTuple):
    """A run holds columns of sums, with a group and a key for each row."""

    groups: NDArray[np.int16]
    keys: NDArray[Any]
    sums: list[Floats]  # a run that lacks the last few has zeros there


def combined(run: Run) -> Run:
    """Sort a run by group and key, add up equal pairs, and empty `run.sums` as it goes."""
    if not len(run.keys):
        return run
    order = order_of(run.groups, run.keys)
    groups, keys = run.groups[order], run.keys[order]
    changes = (keys[1:] != keys[:-1]) | (groups[1:] != groups[:-1])
    firsts = None if changes.all() else np.flatnonzero(np.concatenate(([True], changes)))
    sums = []
    while run.sums:
        column = run.sums.pop(0)[order]
        sums.append(column if firsts is None else np.add.reduceat(column, firsts))
    return Run(groups, keys, sums) if firsts is None else Run(groups[firsts], keys[firsts], sums)


def _pop_column(run: Run) -> Floats:
    return run.sums.pop(0) if run.sums else np.zeros(len(run.keys))


class KeyedSums:
    """Collect runs, and keep one set of sums for each group and key."""

    def __init__(self) -> None:
        self._runs: list[Run] = []
        self._size = self._merged_size = 0
        self._growth = GROWTH

    def add(self, run: Run) -> None:
        """Add a run, and merge once enough have come to make it worthwhile."""
        self._runs.append(run)
        self._size += len(run.keys)
        if self._size > self._growth * self._merged_size + BUFFER_ROWS:
            self.merged()

    def merged(self) -> Run:
        """Merge all the runs. At least one must have been added, even if it is empty."""
        if len(self._runs) == 1 and self._size == self._merged_size:
            return self._runs[0]
        runs, self._runs = self._runs, []
        columns = max(len(run.sums) for run in runs)
        sums = [np.concatenate([_pop_column(run) for run in runs]) for _ in range(columns)]
        groups = np.concatenate([run.groups for run in runs])
        keys = np.concatenate([run.keys for run in runs])
        del runs
        self._runs = [combined(Run(groups, keys, sums))]
        size = len(self._runs[0].keys)
        are_new = size - self._merged_size > NEARLY_ALL * (self._size - self._merged_size)
        self._growth = GROWTH_OF_NEW_KEYS if are_new else GROWTH
        self._size = self._merged_size = size
        return self._runs[0]
