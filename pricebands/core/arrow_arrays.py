"""Move data between Arrow and NumPy through buffers, as the usual calls would import pandas."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pricebands.core.model import Floats, Ints, Mask

Bytes: TypeAlias = NDArray[np.uint8]
Offsets: TypeAlias = NDArray[np.int32]
Cells: TypeAlias = Any  # a pyarrow BinaryArray of UTF-8 text, without nulls


def cells_over(data: Bytes | bytes, offsets: NDArray[Any]) -> Cells:
    """Make cells of the bytes between neighbouring offsets, without copying them."""
    buffers = [None, pa.py_buffer(np.asarray(offsets, dtype=np.int32)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.binary(), len(offsets) - 1, buffers)


def cells_of(texts: Sequence[str]) -> Cells:
    """Make one cell of UTF-8 bytes from each text."""
    encoded = [text.encode(errors="surrogateescape") for text in texts]
    return cells_over(b"".join(encoded), np.cumsum([0, *map(len, encoded)]))


def layout_of(cells: Cells) -> tuple[Bytes, Offsets]:
    """Return all the cells' bytes, and where each cell starts in them."""
    _, offsets, data = cells.buffers()
    starts = np.frombuffer(offsets, np.int32, len(cells) + 1, 4 * cells.offset)
    own = np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]]
    return own, starts - starts[0] if starts[0] else starts


def take(cells: Cells, rows: Ints) -> Cells:
    """Return the cells of these rows, in this order."""
    buffer = pa.py_buffer(np.ascontiguousarray(rows, dtype=np.int64))
    return cells.take(pa.Array.from_buffers(pa.int64(), len(rows), [None, buffer]))


def _only_text(data: Bytes, offsets: Offsets) -> str | None:
    """Return the text that every cell holds, if any. That is quicker to see than to hash."""
    width = int(offsets[1]) if len(offsets) > 1 else 0
    if not width or len(data) != width * (len(offsets) - 1):
        return None
    is_one = np.array_equal(data[width:], data[:-width]) and (np.diff(offsets) == width).all()
    return text_of(data[:width].tobytes()) if is_one else None


def distinct(cells: Cells) -> tuple[list[str], Ints]:
    """Return each different text, and the one that each cell holds."""
    if (only := _only_text(*layout_of(cells))) is not None:
        return [only], np.zeros(len(cells), dtype=np.intp)
    encoded = cells.dictionary_encode()
    return texts_of(encoded.dictionary), np.from_dlpack(encoded.indices).astype(np.intp)


def text_of(cell: bytes) -> str:
    """Decode a cell as UTF-8, so that any byte that is not text survives the round trip."""
    return cell.decode(errors="surrogateescape")


def texts_of(cells: Cells) -> list[str]:
    """Decode every cell, all at once if they are ASCII."""
    data, offsets = layout_of(cells)
    whole, spans = data.tobytes(), pairwise(offsets.tolist())
    if not whole.isascii():
        return [text_of(whole[start:stop]) for start, stop in spans]
    text = whole.decode()
    return [text[start:stop] for start, stop in spans]


def shapes_of(cells: Cells) -> tuple[list[str], Ints]:
    """Write every ASCII digit as 1. A million cells have only a few such shapes."""
    data, offsets = layout_of(cells)
    digit = data - np.uint8(ord("0"))
    masked = data - (digit - np.uint8(1)) * (digit < 10)
    return distinct(cells_over(masked, offsets))


def floats_of(cells: Cells) -> Floats:
    """Read each cell as a number, or raise a ValueError if one is none.

    A stream's cast is the same as an array's, without the import of all compute functions.
    """
    batch = pa.RecordBatch.from_arrays([cells], ["number"])
    stream = pa.RecordBatchReader.from_batches(batch.schema, [batch])
    numbers = stream.cast(pa.schema({"number": pa.float64()})).read_next_batch().column(0)
    return np.asarray(np.from_dlpack(numbers), dtype=np.float64)


def mask_of(booleans: Any) -> Mask:
    """Turn an Arrow array of booleans, which must have no nulls, into a NumPy mask."""
    return np.from_dlpack(booleans.cast(pa.uint8())).astype(bool)


def matching(cells: Cells, pattern: str, any_case: bool = False) -> Mask:
    """Mark the cells that have a pattern. Arrow takes a steady time, and lets other threads run."""
    import pyarrow.compute as pc

    options = pc.MatchSubstringOptions(pattern, ignore_case=any_case)
    return mask_of(pc.match_substring_regex(cells, options=options))


def filled_cells(cells: Cells) -> Mask:
    """Mark the cells that hold more than white space."""
    data, offsets = layout_of(cells)
    visible = np.concatenate(([0], np.cumsum(data > ord(" "), dtype=np.int32)))
    return np.asarray(np.diff(visible[offsets]) > 0)
