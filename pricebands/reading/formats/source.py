"""What every kind of file looks like once it is open: a header, then batches of rows."""

import os
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, TypeAlias, TypeVar

import numpy as np

from pricebands.core.arrow_arrays import Cells, cells_of, distinct, take, text_of
from pricebands.core.errors import DataError
from pricebands.core.model import Floats, Ints, Mask
from pricebands.core.notices import Notice
from pricebands.core.wording import quoted
from pricebands.reading.cells import amounts, dates
from pricebands.reading.cells.amounts import Amounts, Parser
from pricebands.reading.cells.counts import parse_count
from pricebands.reading.cells.dates import Dates
from pricebands.reading.cells.fingerprints import Fingerprints, fingerprints
from pricebands.reading.cells.money import parse
from pricebands.reading.formats.header import Header, Row

# An id is text with too many different values to keep: only its fingerprint is.
Kind: TypeAlias = Literal["amount", "count", "date", "text", "id"]
WORKERS = min(4, os.cpu_count() or 1)
# How many rows are looked at to tell what a column holds.
SAMPLED_ROWS = 1_000
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Needs:
    """The columns that a run looks at."""

    price: int
    columns: frozenset[int]
    # These are parsed ahead, on the worker threads.
    parsed: frozenset[tuple[int, Kind]] = frozenset()
    whole_rows: bool = False


@dataclass(eq=False, kw_only=True)
class Batch(ABC):
    """Some rows. A column is parsed on first use, and only once."""

    size: int
    # Where each row stands for several that an engine counted: how many, and the sum of their
    # squared weights.
    repeats: Floats | None = None
    squared_weights: Floats | None = None
    # Cells that stand in for the file's own: carried down, or named by a folder.
    supplied: dict[int, Cells] = field(default_factory=dict)
    _parsed: dict[tuple[int, Kind], Any] = field(default_factory=dict)

    @abstractmethod
    def written(self, column: int) -> Cells:
        """A column's cells as the file has them."""

    @abstractmethod
    def row(self, index: int) -> list[str]: ...

    @abstractmethod
    def all_text(self) -> list[Cells]:
        """Arrays, with a cell for each row, that between them hold all of the rows' words."""

    @abstractmethod
    def place(self, index: int) -> str:
        """Such as "line 12", as an editor would count."""

    @abstractmethod
    def appending(self, endings: Cells) -> bytes:
        """The rows as delimited text, each with its ending added."""

    @abstractmethod
    def all_columns(self) -> list[Any]:
        """The file's own: `Cells`, or with its types an Arrow array or a Python sequence."""

    def empty_among(self, rows: Ints) -> Ints:
        """Those that are no rows at all: only spaces and separators."""
        return np.empty(0, dtype=np.intp)

    def cells(self, column: int) -> Cells:
        return self.supplied[column] if column in self.supplied else self.written(column)

    def supply(self, column: int, cells: Cells) -> None:
        self.supplied[column] = cells
        self._parsed = {key: value for key, value in self._parsed.items() if key[0] != column}

    def parsed(self, column: int, kind: Kind) -> Any:
        if (column, kind) not in self._parsed:
            self._parsed[column, kind] = self._parse(column, kind)
        return self._parsed[column, kind]

    def _parse(self, column: int, kind: Kind) -> Any:
        if kind == "text":
            return distinct(self.cells(column))
        if kind == "id":
            return fingerprints(self.cells(column))
        if kind == "date":
            return self._dates(column)
        return self._amounts(column, parse if kind == "amount" else parse_count)

    def _amounts(self, column: int, parser: Parser) -> Amounts:
        return amounts.of_cells(self.cells(column), parser)

    def _dates(self, column: int) -> Dates:
        return dates.of_cells(self.cells(column))

    def amounts(self, column: int, kind: Kind = "amount") -> Amounts:
        found: Amounts = self.parsed(column, kind)
        return found

    def dates(self, column: int) -> Dates:
        found: Dates = self.parsed(column, "date")
        return found

    def texts(self, column: int) -> tuple[list[str], Ints]:
        """Each different text, and the one that each row holds."""
        found: tuple[list[str], Ints] = self.parsed(column, "text")
        return found

    def ids(self, column: int) -> Fingerprints:
        found: Fingerprints = self.parsed(column, "id")
        return found

    def count(self, rows: Mask) -> int:
        return int(np.count_nonzero(rows) if self.repeats is None else self.repeats[rows].sum())

    def cell(self, index: int, column: int) -> str:
        return text_of(self.cells(column)[int(index)].as_py())

    def example(self, index: int, column: int) -> str:
        return f"{quoted(self.cell(index, column))} on {self.place(index)}"


class Source(ABC):
    name: str
    header: Header
    # The separator, which hints at the decimal mark. A typed file has none.
    delimiter: str | None = None
    line_end = "\n"
    # Columns after the file's own, with one value each: those that its folders name.
    constants: tuple[str, ...] = ()
    # The options about layout that mean something for this format.
    honours: ClassVar[frozenset[str]] = frozenset()
    # Spreadsheets add totals, and leave formulas uncalculated. Frames do neither.
    may_have_totals: ClassVar[bool] = True
    may_have_formulas: ClassVar[bool] = False

    @abstractmethod
    def _batches(self, needs: Needs) -> Iterator[Batch]:
        """`needs` names only the file's own columns."""

    @abstractmethod
    def _first_rows(self) -> list[Row]:
        """Up to SAMPLED_ROWS, without using them up."""

    @property
    def can_read_again(self) -> bool:
        """Whether `batches` may be called more than once."""
        return True

    @property
    def own_width(self) -> int:
        return len(self.header.names) - len(self.constants)

    def add_constants(self, constants: Mapping[str, str]) -> None:
        added = {name: text for name, text in constants.items() if name not in self.header.names}
        self.header = replace(self.header, names=(*self.header.names, *added))
        self.constants = tuple(added.values())

    def batches(self, needs: Needs) -> Iterator[Batch]:
        width = self.own_width
        columns = frozenset(column for column in needs.columns if column < width)
        parsed = frozenset(pair for pair in needs.parsed if pair[0] < width)
        own = Needs(
            min(needs.price, width - 1), columns or frozenset({0}), parsed, needs.whole_rows
        )
        for batch in self._batches(own):
            for column, text in enumerate(self.constants, width):
                batch.supply(column, take(cells_of([text]), np.zeros(batch.size, dtype=np.intp)))
            yield batch

    @cached_property
    def _sample(self) -> list[Row]:
        return self._first_rows()

    def sample(self, column: int) -> list[str]:
        """A column's cells in the first rows, less the blank ones."""
        if column >= self.own_width:
            return [self.constants[column - self.own_width]]
        return [row[column] for row in self._sample if column < len(row) and row[column].strip()]

    def came_from_excel(self) -> bool:
        """If so, Excel will need a byte order mark to open a labelled copy."""
        return False

    def detected_encoding(self) -> str | None:
        return None

    def share_read(self) -> float | None:
        return None

    def notices(self) -> list[Notice]:
        """Complete once the batches are read."""
        return list(self.header.notices)


class Inputs(ABC):
    """The sources whose rows are pooled."""

    @abstractmethod
    def sources(self) -> Iterator[Source]: ...

    def others(self, source: Source) -> Iterator[Source]:
        """The rest, as far as they can be read without using them up."""
        return iter(())

    def notices(self) -> list[Notice]:
        return []


def prepare(batch: Batch, needs: Needs) -> Batch:
    for column, kind in needs.parsed:
        batch.parsed(column, kind)
    return batch


def on_workers(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
    """In order, with only a few items in memory at a time."""
    pending: deque[Future[_Result]] = deque()
    pool = ThreadPoolExecutor(WORKERS)
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * WORKERS:
                yield pending.popleft().result()
    except DataError:
        for earlier in pending:  # the first fault in the file is the one to report
            earlier.result()
        raise
    else:
        while pending:
            yield pending.popleft().result()
    finally:
        # After an error the garbage collector may get here, in a thread that holds the very lock
        # which waiting for the workers would need.
        pool.shutdown(wait=False, cancel_futures=True)
