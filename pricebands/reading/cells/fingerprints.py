"""Ids become 64-bit numbers, so that millions of them can be sorted, grouped and counted.

Among five million different ids, the chance that any two share a number is about one in a million.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pricebands.core.arrow_arrays import Cells, layout_of
from pricebands.core.model import Fingerprints


def fingerprints(cells: Cells) -> Fingerprints:
    """Outer spaces are dropped, and each byte is multiplied by a factor for its place and added."""
    data, offsets = layout_of(pc.ascii_trim_whitespace(cells.view(pa.string())))
    lengths = np.diff(offsets)
    factors = np.random.PCG64(0).random_raw(int(lengths.max(initial=0))) | np.uint64(1)
    places = np.arange(len(data), dtype=np.int32) - np.repeat(offsets[:-1], lengths)
    running = np.zeros(len(data) + 1, dtype=np.uint64)
    np.cumsum(np.asarray(factors)[places] * data, out=running[1:])
    return np.diff(running[offsets])
