"""Ids become 64-bit numbers, so that millions of them can be sorted, grouped and counted.

Among five million different ids, the chance that any two share a number is about one in a million.
"""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pricebands.core.arrow_arrays import Cells, cells_of, distinct, layout_of, take
from pricebands.core.group_names import folded, narrowed
from pricebands.core.model import SPREAD, Fingerprints, Ints

_SPACE = ord(" ")
_WORD = 8
# These masks keep so many bytes at the start of a word.
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(_WORD + 1)], dtype=np.uint64)
_HALF = np.uint64(32)


def fingerprints(cells: Cells, any_case: bool = False) -> Fingerprints:
    """Spacing and width make no difference. With `any_case`, nor does case, as among groups.

    An order's id keeps its case, because `aB3x` and `Ab3X` may be two orders.
    """
    import pyarrow.compute as pc

    trimmed = pc.ascii_trim_whitespace(cells.view(pa.string()))
    found = _hashed(pc.ascii_lower(trimmed) if any_case else trimmed)
    if len(rows := _not_plain(trimmed)):
        texts, text_of_row = distinct(take(cells, rows))
        spell = folded if any_case else narrowed
        found[rows] = _hashed(cells_of([spell(text) for text in texts]))[text_of_row]
    return found


def mixed(*columns: NDArray[Any]) -> Fingerprints:
    """Make one fingerprint for each row of some columns of numbers or fingerprints."""
    found = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        if column.dtype.kind == "f":  # NaN and zero each have several patterns of bits
            column = np.where(np.isnan(column), np.inf, column + 0.0).view(np.uint64)
        found = _scrambled((found + SPREAD) ^ column.astype(np.uint64, copy=False))
    return found


def _not_plain(cells: Cells) -> Ints:
    """These rows have more in them than visible ASCII and single spaces."""
    data, offsets = layout_of(cells)
    signed = data.view(np.int8)  # so that bytes beyond ASCII are below the space too
    if signed.min(initial=_SPACE + 1) > _SPACE:
        return np.empty(0, dtype=np.intp)
    is_odd = signed < _SPACE
    is_odd[1:] |= (data[1:] == _SPACE) & (data[:-1] == _SPACE)
    filled = np.flatnonzero(np.diff(offsets))
    return filled[np.logical_or.reduceat(is_odd, offsets[filled])]


def _hashed(cells: Cells) -> Fingerprints:
    """Each word of eight bytes is mixed into its cell's number in turn. A blank cell gets 0."""
    data, offsets = layout_of(cells)
    padded = np.concatenate((data, np.zeros(_WORD, np.uint8)))
    word_at = np.ndarray(len(data) + 1, "<u8", padded, strides=(1,))
    found, rows = np.zeros(len(cells), np.uint64), np.arange(len(cells))
    so_far, starts, left = found, offsets[:-1].astype(np.intp), np.diff(offsets).astype(np.intp)
    while len(rows):
        words = word_at[starts]
        words &= _FIRST_BYTES.take(left, mode="clip")
        words ^= so_far
        so_far = _scrambled(words)
        starts += _WORD
        left -= _WORD
        if left.min() <= 0:
            found[rows] = so_far
            longer = np.flatnonzero(left > 0)
            rows, so_far, starts, left = rows[longer], so_far[longer], starts[longer], left[longer]
    return found


def _scrambled(words: Fingerprints) -> Fingerprints:
    """Every bit comes to depend on all others, so ids that follow a pattern collide no more often.

    A shift carries bits down and an odd factor carries them up. Neither makes two words equal.
    """
    for _ in range(2):
        words ^= words >> _HALF
        words *= SPREAD
    words ^= words >> _HALF
    return words
