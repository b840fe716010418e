"""This reads JSON Lines or a JSON array. Each object is a row, and its keys are columns."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Self

from pricebands.core.errors import DataError
from pricebands.core.model import Json
from pricebands.core.typed_cells import cell_text
from pricebands.reading.formats.header import EmptyFileError, Header, Row
from pricebands.reading.formats.json_pages import rows_in
from pricebands.reading.formats.json_text import JsonText, StoredObjects
from pricebands.reading.formats.source import SAMPLED_ROWS, Batch, Needs, Source
from pricebands.reading.formats.stream import Part
from pricebands.reading.formats.typed import ColumnBatch

MAX_KEYS = 10_000


class JsonSource(Source, ExitStack):
    """This source stores its rows in a temporary file, since any object may bring a new key."""

    honours = frozenset({"--encoding"})

    def __init__(self, part: Part, blocks: Iterator[bytes], wanted: str | None) -> None:
        super().__init__()
        self.name, self._of_file, self._blocks = part.name, part.of_file, blocks
        self._wanted = wanted
        self._keys: Json = {}

    def __enter__(self) -> Self:
        with tempfile.TemporaryFile() as long_arrays, ExitStack() as on_error:
            spool = on_error.enter_context(tempfile.TemporaryFile())
            text = JsonText(self.name, self._blocks, long_arrays)
            rows = rows_in(text.objects(), text.is_array, self._wanted, self.name)
            self._rows = StoredObjects(map(self._note_keys, rows), spool)
            if not self._keys:
                raise EmptyFileError(self.name)
            self.push(on_error.pop_all())
        self.header = Header(tuple(self._keys))
        return self

    def _note_keys(self, row: Json) -> Json:
        self._keys.update(row)
        if len(self._keys) > MAX_KEYS:
            raise DataError(
                f"{self.name} has more than {MAX_KEYS:,} keys, which is the limit. "
                "Give JSON with one object for each row."
            )
        return row

    def _first_rows(self) -> list[Row]:
        rows = next(self._rows.batches())[:SAMPLED_ROWS]
        return [[cell_text(row.get(key)) for key in self.header.names] for row in rows]

    def _batches(self, needs: Needs) -> Iterator[Batch]:
        keys, first = self.header.names[: self.own_width], 1
        for rows in self._rows.batches():
            columns = {at: [row.get(key) for row in rows] for at, key in enumerate(keys)}
            yield ColumnBatch(
                size=len(rows), columns=columns, first_row=first, of_file=self._of_file
            )
            first += len(rows)
