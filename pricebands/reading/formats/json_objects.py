"""This reads JSON Lines or a JSON array. Each object is a row, and its keys are columns."""

import codecs
import json
import pickle
import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice
from typing import Any, Self

from pricebands.core.errors import DataError
from pricebands.core.limits import MAX_ROW_BYTES
from pricebands.core.model import Json
from pricebands.core.typed_cells import cell_text
from pricebands.reading.formats.header import EmptyFileError, Header, Row
from pricebands.reading.formats.source import SAMPLED_ROWS, Batch, Needs, Source
from pricebands.reading.formats.stream import Part
from pricebands.reading.formats.typed import ColumnBatch

BATCH_OBJECTS = 10_000
MAX_KEYS = 10_000
_BETWEEN = re.compile(r"[\s,\[\]]*")


class JsonSource(Source, ExitStack):
    """This source stores its rows in a temporary file, since any object may bring a new key."""

    honours = frozenset({"--encoding"})

    def __init__(self, part: Part, blocks: Iterator[bytes]) -> None:
        super().__init__()
        self.name, self._of_file, self._blocks = part.name, part.of_file, blocks
        self._offsets: list[int] = []

    def __enter__(self) -> Self:
        self._spool = self.enter_context(tempfile.TemporaryFile())
        keys: dict[str, Any] = {}
        rows = map(_flattened, _unwrapped(self._objects()))
        while some := list(islice(rows, BATCH_OBJECTS)):
            for row in some:
                keys.update(row)
            if len(keys) > MAX_KEYS:
                raise DataError(
                    f"{self.name} has more than {MAX_KEYS:,} keys, which is the limit. "
                    "Give JSON with one object for each row."
                )
            self._offsets.append(self._spool.tell())
            pickle.dump(some, self._spool)
        if not keys:
            raise EmptyFileError(self.name)
        self.header = Header(tuple(keys))
        return self

    def _objects(self) -> Iterator[Json]:
        decoder, utf8 = json.JSONDecoder(strict=False), codecs.getincrementaldecoder("utf-8-sig")
        text, line, depth, decode = "", 1, 0, utf8("surrogateescape").decode
        for block in chain(self._blocks, [None]):
            text, at = text + decode(block or b"", block is None), 0
            while (gap := _BETWEEN.match(text, at)) and (at := gap.end()) <= len(text):
                depth += gap[0].count("[") - gap[0].count("]")
                if at == len(text):
                    break
                try:
                    value, end = decoder.raw_decode(text, at)
                except (ValueError, RecursionError):
                    if block is not None and len(text) - at <= MAX_ROW_BYTES:
                        break  # the rest of it is in the next block
                    value, end = None, at
                if not isinstance(value, dict):
                    raise self._broken(line + text.count("\n", 0, at))
                yield value
                at = end
            text, line = text[at:], line + text.count("\n", 0, at)
        if depth:
            raise self._broken(line)

    def _broken(self, line: int) -> DataError:
        return DataError(
            f"line {line} of {self.name} does not start a whole JSON object of at most "
            f"{MAX_ROW_BYTES >> 20} MiB. The file may be cut off: copy or export it again."
        )

    def _stored(self) -> Iterator[list[Json]]:
        for offset in self._offsets:
            self._spool.seek(offset)
            yield pickle.load(self._spool)

    def _first_rows(self) -> list[Row]:
        rows = next(self._stored())[:SAMPLED_ROWS]
        return [[cell_text(row.get(key)) for key in self.header.names] for row in rows]

    def _batches(self, needs: Needs) -> Iterator[Batch]:
        keys, first = self.header.names[: self.own_width], 1
        for rows in self._stored():
            columns = {at: [row.get(key) for row in rows] for at, key in enumerate(keys)}
            yield ColumnBatch(
                size=len(rows), columns=columns, first_row=first, of_file=self._of_file
            )
            first += len(rows)


def _unwrapped(objects: Iterator[Json]) -> Iterator[Json]:
    """An API's `{"orders": [...]}`, alone in the file, stands for the objects in it."""
    first = list(islice(objects, 2))
    if len(first) == 1 and len(first[0]) == 1:
        (inside,) = first[0].values()
        if isinstance(inside, list) and all(isinstance(one, dict) for one in inside):
            return iter(inside)
    return chain(first, objects)


def _flattened(value: Json, prefix: str = "") -> Json:
    """`{"price": {"amount": 5}}` has the column `price.amount`."""
    row: Json = {}
    for key, item in value.items():
        if isinstance(item, dict):
            row |= _flattened(item, f"{prefix}{key}.")
        else:
            row[prefix + key] = str(item).lower() if isinstance(item, bool) else item
    return row
