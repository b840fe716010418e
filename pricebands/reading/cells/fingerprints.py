"""Ids become 64-bit numbers, so that millions of them can be sorted, grouped and counted.

Among five million different ids, the chance that any two share a number is about one in a million.
"""

import numpy as np
import pyarrow as pa

from pricebands.core.arrow_arrays import Cells, cells_of, distinct, layout_of, take
from pricebands.core.group_names import clean, folded
from pricebands.core.model import Fingerprints, Ints

_SPACE = ord(" ")


def fingerprints(cells: Cells, any_case: bool = False) -> Fingerprints:
    """Spacing makes no difference. With `any_case`, cells are told apart as groups are.

    An order's id keeps its case, because `aB3x` and `Ab3X` may be two orders.
    """
    import pyarrow.compute as pc

    trimmed = pc.ascii_trim_whitespace(cells.view(pa.string()))
    found = _hashed(pc.ascii_lower(trimmed) if any_case else trimmed)
    if len(rows := _not_plain(trimmed)):
        texts, text_of_row = distinct(take(cells, rows))
        spell = folded if any_case else clean
        found[rows] = _hashed(cells_of([spell(text) for text in texts]))[text_of_row]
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
    """Each byte is multiplied by a random factor for its place, and the products are added.

    The factors are unrelated to one another, so ids that follow a pattern collide no more often.
    """
    data, offsets = layout_of(cells)
    lengths = np.diff(offsets)
    factors = np.random.PCG64(0).random_raw(int(lengths.max(initial=0))) | np.uint64(1)
    places = np.arange(len(data), dtype=np.int32) - np.repeat(offsets[:-1], lengths)
    running = np.zeros(len(data) + 1, dtype=np.uint64)
    np.cumsum(np.asarray(factors)[places] * data, out=running[1:])
    return np.diff(running[offsets])
