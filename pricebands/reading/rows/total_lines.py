"""A total in the price column may add up price times quantity, whether or not a job needs that.

The quantities are read only once a row looks like such a total.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from pricebands.core.arrow_arrays import cells_of
from pricebands.core.model import Floats
from pricebands.reading.cells import amounts
from pricebands.reading.cells.counts import parse_count
from pricebands.reading.conventions.decimal_mark import DecimalMark
from pricebands.reading.formats.source import Batch, Needs
from pricebands.reading.guess import guess


class LineValues:
    """This gives one file's rows with their prices, and with what each line is worth."""

    def __init__(self, price: DecimalMark) -> None:
        self._price, self._source = price, price.source

    @cached_property
    def quantity(self) -> int | None:
        """The column is always guessed, so that asking for a quantity never changes the rows."""
        return guess(self._source, "qty", [self._price.column])

    @property
    def can_read_again(self) -> bool:
        """The rows of a pipe are gone once they are used."""
        return self._source.can_read_again

    def batches_with(self, column: int) -> Iterable[Batch]:
        """The file is read again from the top, for the cells of one column."""
        price = self._price.column
        return self._source.batches(Needs(price, frozenset({price, column})))

    def from_the_top(
        self, unused: Iterable[tuple[Batch, Floats]]
    ) -> Iterator[tuple[Batch, Floats, Floats]]:
        """A file is read again. Of a pipe, the `unused` batches must be all that it has."""
        price, column = self._price, self.quantity
        assert column is not None
        if self.can_read_again:
            batches = self._source.batches(Needs(price.column, frozenset({price.column, column})))
            unused = ((batch, price.read(batch.as_written)) for batch in batches)
        for batch, prices in unused:
            if self.can_read_again:
                counts = batch.as_written.amounts(column, "count")
            else:
                cells = ["".join(batch.row(at)[column : column + 1]) for at in range(batch.size)]
                counts = amounts.of_cells(cells_of(cells), parse_count)
            with np.errstate(all="ignore"):
                worth = prices * counts.read_with(price.known())
            yield batch, prices, np.where(np.isfinite(worth), worth, 0)
