"""One mechanism settles how a column of a file is written, from all of its cells.

Most cells read the same either way, and the first batch usually proves the way for the rest. If it
does not, later rows are looked at before any is used, and then the pooled files of the same layout.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import suppress
from typing import Self

import numpy as np

from pricebands.core.errors import DataError
from pricebands.core.model import Mask
from pricebands.reading.formats.source import Batch, Inputs, Needs, Source


class Convention(ABC):
    """A convention is the way in which one column of one file is written."""

    def __init__(self, source: Source, column: int) -> None:
        self.source, self.column, self.name = source, column, source.header.title(column)
        self._concluded: str | None = None

    @abstractmethod
    def observe(self, batch: Batch, rows: Mask) -> None:
        """Learn from these rows, and refuse contradictions. Seeing rows again does no harm."""

    @abstractmethod
    def proven(self) -> str | None:
        """The user named this way, or a cell proves it."""

    @abstractmethod
    def matters(self) -> bool:
        """Say whether some cell seen so far would read differently another way."""

    @abstractmethod
    def is_needless_for(self, batch: Batch) -> bool:
        """No cell of the batch depends on another for how it is read, or contradicts one."""

    @abstractmethod
    def last_resort(self, pooled: str | None) -> str:
        """Decide, or refuse, when no cell proves it. Other files prove `pooled`."""

    @abstractmethod
    def fresh(self) -> Self:
        """Make a copy for the same column that has observed nothing."""

    @property
    def choice(self) -> str | None:
        """The column is read this way, once that is settled."""
        return self.proven() or self._concluded

    @property
    def is_open(self) -> bool:
        """The way is not settled, and the cells so far need it."""
        return self.choice is None and self.matters()

    def look_through(self, later: Iterable[tuple[Batch, Mask]]) -> None:
        """Observe later rows until a cell proves the way."""
        for batch, rows in later:
            self.observe(batch, rows)
            if self.choice is not None:
                return

    def conclude(self, pooled: str | None) -> None:
        """Settle the way without proof."""
        self._concluded = self.last_resort(pooled)

    def proven_by(self, others: Iterable[Source]) -> str | None:
        """Files of the same layout agree on this way."""
        pooled, needs = self.fresh(), Needs(self.column, frozenset({self.column}))
        with suppress(DataError):  # they disagree, or one has a fault that its own turn reports
            for other in others:
                if _layout(other) == _layout(self.source):
                    batches = other.batches(needs)
                    pooled.look_through((one, np.ones(one.size, dtype=bool)) for one in batches)
            return pooled.proven()
        return None


class PooledProof:
    """What the other files prove of a column is looked up once for each layout."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._proofs: dict[object, str | None] = {}

    def of(self, convention: Convention) -> str | None:
        """It is None if they prove nothing, or disagree."""
        key = _layout(convention.source), convention.column, type(convention)
        if key not in self._proofs:
            self._proofs[key] = convention.proven_by(self._inputs.others(convention.source))
        return self._proofs[key]


def _layout(source: Source) -> tuple[object, ...]:
    return source.delimiter, source.header.names
