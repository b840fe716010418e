"""In some exports, an order's or a product's fields stand on its first line only."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pricebands.core.arrow_arrays import cells_of, filled_cells, take
from pricebands.core.errors import DataError
from pricebands.core.model import NO_ID
from pricebands.core.wording import quoted
from pricebands.reading.formats.header import Header
from pricebands.reading.formats.source import Batch, Needs, Source
from pricebands.reading.layouts import Layout, recognised


class CarriedDown(NamedTuple):
    """These columns describe every line of an order or a product, but stand on its first."""

    key: int
    columns: frozenset[int]

    @classmethod
    def among(
        cls, header: Header, columns: Collection[int], asked: Layout | None
    ) -> "CarriedDown | None":
        """Find those of some columns that need filling, by the layout asked for or recognised."""
        layout = asked or (recognised(header.names) if columns else None)
        if layout is None:
            return None
        keys = layout.columns.get("order") or layout.columns.get("parent") or ()
        key = layout.find(keys[0], header.names) if keys else None
        found = {
            at
            for at in columns
            if at != key
            and layout.covers(layout.first_line, header.names[at])
            and not layout.covers(layout.every_line, header.names[at])
        }
        return cls(key, frozenset(found)) if found and key is not None else None

    def read(self, source: Source, needs: Needs) -> Iterator[Batch]:
        """A blank cell takes that of the first line above it with the same key."""
        if source.is_in_an_engine:
            return (self._without_blanks(batch, source) for batch in source.batches(needs))
        return self._filled(source.batches(replace(needs, columns=needs.columns | {self.key})))

    def starts_afresh(self, batch: Batch, rows: list[int]) -> bool:
        """Nothing would be carried down onto these rows, since each has a new key."""
        keys = batch.ids(self.key)
        return all(row == 0 or keys[row] != keys[row - 1] for row in rows)

    def _without_blanks(self, batch: Batch, source: Source) -> Batch:
        for column in self.columns:
            if not filled_cells(batch.cells(column)).all():
                raise DataError(
                    f"in this export, {quoted(source.header.title(column))} stands only on "
                    "some lines, and a lazy frame has no order to fill it by. Pass the path "
                    "instead."
                )
        return batch

    def _filled(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        last_key, firsts = NO_ID, {column: cells_of([""]) for column in self.columns}
        for batch in batches:
            keys = batch.ids(self.key)
            starts = (keys != np.append(last_key, keys[:-1])) | (keys == NO_ID)
            # Counted from 1, since 0 is the first line that an earlier batch ended under.
            rows = np.arange(1, batch.size + 1)
            first_line = np.maximum.accumulate(rows * starts)
            filled = {}
            for column in self.columns:
                cells = batch.cells(column)
                known = pa.concat_arrays([firsts[column], cells])
                filled[column] = take(known, np.where(filled_cells(cells), rows, first_line))
                firsts[column] = take(known, first_line[-1:])
            last_key = keys[-1]
            yield batch.filled(filled)
