"""Records of arrays wait in a temporary file, and can be gone through many times."""

import pickle
from collections.abc import Iterator
from typing import IO, Any, Generic, TypeVar

import numpy as np

_Record = TypeVar("_Record")


class Spool(Generic[_Record]):
    """Records come back in the order in which they were added."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._offsets: list[int] = []

    def add(self, record: _Record) -> None:
        """The record is written at the end."""
        self._offsets.append(self._file.seek(0, 2))
        _NarrowPickler(self._file, pickle.HIGHEST_PROTOCOL).dump(record)

    def __iter__(self) -> Iterator[_Record]:
        for offset in self._offsets:
            self._file.seek(offset)
            yield pickle.load(self._file)


class _NarrowPickler(pickle.Pickler):
    """Most columns hold small whole numbers, which are kept in two bytes and not eight."""

    def reducer_override(self, array: Any) -> Any:
        if not isinstance(array, np.ndarray):
            return NotImplemented
        with np.errstate(invalid="ignore"):
            narrow = array.astype(np.int16)
        stored = narrow if np.array_equal(narrow, array) else array
        return _restored, (stored.tobytes(), stored.dtype.str, array.dtype.str)


def _restored(content: bytes, stored_as: str, dtype: str) -> Any:
    return np.frombuffer(content, stored_as).astype(dtype, copy=False)
