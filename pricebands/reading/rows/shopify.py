"""In Shopify's exports, an order's or a product's fields stand on its first line only."""

import re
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


class _Export(NamedTuple):
    """This describes one of Shopify's exports."""

    key: str  # the column that all of its lines share
    known_by: tuple[str, ...]
    on_first_line: str  # a pattern for the names of such columns


_PRODUCT_FIELDS = (
    r"title|body \(html\)|description|vendor|(standard(ized)? |custom )?(product )?(category|type)"
    r"|tags|published.*|status|option\d name|gift card|seo .*|collection|included / .*"
    r"|.*\(product\.metafields\..*"
)
_ORDERS = _Export("Name", ("Lineitem quantity", "Lineitem price"), r"(?!lineitem |vendor$).*")
_EXPORTS = (
    _ORDERS,
    _Export("Handle", ("Title", "Variant Price"), _PRODUCT_FIELDS),
    _Export("URL handle", ("Title", "Price"), _PRODUCT_FIELDS),
)


def _is(export: _Export, header: Header) -> bool:
    return all(map(header.has, (export.key, *export.known_by)))


def is_order_export(header: Header) -> bool:
    """Shopify's export of orders is known by its columns."""
    return _is(_ORDERS, header)


def is_order_field(header: Header, column: int) -> bool:
    """In Shopify's export of orders, this column speaks for a whole order and not for its line."""
    name = header.names[column].strip().lower()
    return is_order_export(header) and bool(re.fullmatch(_ORDERS.on_first_line, name))


class CarriedDown(NamedTuple):
    """These columns describe every line of an order or a product, but stand on its first."""

    key: int
    columns: frozenset[int]

    @classmethod
    def among(cls, header: Header, columns: Collection[int]) -> "CarriedDown | None":
        """It is None if the file is no such export, or none of the columns needs filling."""
        for export in _EXPORTS:
            if _is(export, header):
                key = header.find(export.key, "the export")
                names = {at: header.names[at].strip().lower() for at in columns if at != key}
                found = {at for at in names if re.fullmatch(export.on_first_line, names[at])}
                return cls(key, frozenset(found)) if found else None
        return None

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
                    f"in Shopify's export, {quoted(source.header.title(column))} stands only on "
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
