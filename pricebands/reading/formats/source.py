"""Once it is open, every kind of file is a header and then batches of rows."""

import os
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextvars import copy_context
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, TypeVar

import numpy as np

from pricebands.core.arrow_arrays import Cells, cells_of, distinct, take, text_of
from pricebands.core.errors import DataError
from pricebands.core.model import Fingerprints, Floats, Ints, Mask
from pricebands.core.notices import Notice
from pricebands.core.plan import Plan
from pricebands.core.roles import CellType
from pricebands.core.wording import quoted
from pricebands.reading.cells import amounts, dates
from pricebands.reading.cells.amounts import Amounts, Parser
from pricebands.reading.cells.dates import Dates
from pricebands.reading.cells.fingerprints import fingerprints
from pricebands.reading.cells.money import parse, parse_count, parse_number
from pricebands.reading.formats.header import Header, Row

WORKERS = min(4, os.cpu_count() or 1)
# How many rows are looked at to tell what a column holds.
SAMPLED_ROWS = 1_000
_PARSERS: dict[CellType, Parser] = {"amount": parse, "count": parse_count, "number": parse_number}
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Needs:
    """A run looks at these columns."""

    price: int
    columns: frozenset[int]
    # These are parsed ahead, on the worker threads.
    parsed: frozenset[tuple[int, CellType]] = frozenset()
    # Of the dates in these, only the day is looked at.
    by_day: frozenset[int] = frozenset()
    whole_rows: bool = False


@dataclass(eq=False, kw_only=True)
class Batch(ABC):
    """A batch is some rows. A column is parsed on first use, and only once."""

    size: int
    # Where an engine has counted equal rows: how many each row stands for.
    repeats: Floats | None = None
    # Cells that stand in for the file's own: carried down, or named by a folder.
    supplied: dict[int, Cells] = field(default_factory=dict)
    _unfilled: "Batch | None" = None
    _parsed: dict[tuple[int, CellType], Any] = field(default_factory=dict)

    def __getstate__(self) -> dict[str, Any]:
        """A batch that waits in a file is parsed again later, since dates cannot be pickled."""
        return vars(self) | {"_parsed": {}}

    @abstractmethod
    def written(self, column: int) -> Cells:
        """A column's cells are given as the file has them."""

    @abstractmethod
    def row(self, index: int) -> list[str]:
        """Return the text of each of a row's cells."""

    @abstractmethod
    def all_text(self) -> list[Cells]:
        """These arrays have a cell for each row, and between them hold all of the rows' words."""

    @abstractmethod
    def place(self, index: int) -> str:
        """A place is worded as an editor would count it, such as "line 12"."""

    @abstractmethod
    def appending(self, endings: Cells) -> bytes:
        """The rows are written as delimited text, each with its ending added."""

    @abstractmethod
    def all_columns(self) -> list[Any]:
        """The file's own columns come as `Cells`, or typed as Arrow arrays or sequences."""

    def empty_among(self, rows: Ints) -> Ints:
        """Lines of only spaces and separators are no rows at all."""
        return np.empty(0, dtype=np.intp)

    def cells(self, column: int) -> Cells:
        """A column's cells are given as text, with any that stand in for the file's own."""
        return self.supplied[column] if column in self.supplied else self.written(column)

    def filled(self, columns: Mapping[int, Cells]) -> "Batch":
        """In the copy, a cell that speaks for several rows stands on each of them."""
        batch = copy(self)
        batch.supplied, batch._unfilled = {**self.supplied, **columns}, self
        batch._parsed = {key: value for key, value in self._parsed.items() if key[0] not in columns}
        return batch

    @property
    def as_written(self) -> "Batch":
        """Amounts are read from this, where such a cell stands only once."""
        return self._unfilled or self

    def parsed(self, column: int, kind: CellType) -> Any:
        """A column is parsed as one type of cell."""
        if (column, kind) not in self._parsed:
            self._parsed[column, kind] = self._parse(column, kind)
        return self._parsed[column, kind]

    def _parse(self, column: int, kind: CellType) -> Any:
        if kind == "text":
            return distinct(self.cells(column))
        if kind in ("id", "name"):
            return fingerprints(self.cells(column), any_case=kind == "name")
        if kind == "title":
            return self.cells(column)
        if kind == "date":
            return self._dates(column)
        return self._amounts(column, _PARSERS[kind])

    def _amounts(self, column: int, parser: Parser) -> Amounts:
        return amounts.of_cells(self.cells(column), parser)

    def _dates(self, column: int) -> Dates:
        return dates.of_cells(self.cells(column))

    def amounts(self, column: int, kind: CellType = "amount") -> Amounts:
        """Parse a column as amounts or counts."""
        found: Amounts = self.parsed(column, kind)
        return found

    def dates(self, column: int) -> Dates:
        """Parse a column as dates."""
        found: Dates = self.parsed(column, "date")
        return found

    def texts(self, column: int) -> tuple[list[str], Ints]:
        """Give each different text, and the one that each row holds."""
        found: tuple[list[str], Ints] = self.parsed(column, "text")
        return found

    def ids(self, column: int, kind: CellType = "id") -> Fingerprints:
        """Reduce each cell to its fingerprint."""
        found: Fingerprints = self.parsed(column, kind)
        return found

    def count(self, rows: Mask) -> int:
        """Count the rows of the input that these rows stand for."""
        return int(np.count_nonzero(rows) if self.repeats is None else self.repeats[rows].sum())

    def cell(self, index: int, column: int) -> str:
        """Return one cell as text."""
        return text_of(self.cells(column)[int(index)].as_py())

    def example(self, index: int, column: int) -> str:
        """Quote a cell with its place, for a message."""
        return f"{quoted(self.cell(index, column))} on {self.place(index)}"


class Source(ABC):
    """A source is one open table: a header, and then batches of rows."""

    name: str
    header: Header
    # The separator, which hints at the decimal mark. A typed file has none.
    delimiter: str | None = None
    line_end = "\n"
    # Columns after the file's own, with one value each: those that its folders name.
    constants: tuple[str, ...] = ()
    # The options about layout that mean something for this format.
    honours: ClassVar[frozenset[str]] = frozenset()
    # An engine's rows come in no order.
    is_in_an_engine: ClassVar[bool] = False
    # A printout may have totals, and a spreadsheet uncalculated formulas.
    may_have_totals: ClassVar[bool] = True
    may_have_formulas: ClassVar[bool] = False

    @abstractmethod
    def _batches(self, needs: Needs) -> Iterator[Batch]:
        """`needs` names only the file's own columns."""

    @abstractmethod
    def _first_rows(self) -> list[Row]:
        """Give up to SAMPLED_ROWS, without using them up."""

    @property
    def can_read_again(self) -> bool:
        """Say whether `batches` may be called more than once."""
        return True

    def follow(self, plan: Plan) -> None:
        """Take the plan before any rows are asked for. Only an engine has a use for it."""
        return

    @property
    def is_grouped(self) -> bool:
        """An engine gives only the different rows, with their counts, and can add up the rest."""
        return False

    @property
    def own_width(self) -> int:
        """Count the columns of the file itself."""
        return len(self.header.names) - len(self.constants)

    def add_constants(self, constants: Mapping[str, str]) -> None:
        """Add the columns that folders name, after the file's own."""
        added = {name: text for name, text in constants.items() if name not in self.header.names}
        self.header = replace(self.header, names=(*self.header.names, *added))
        self.constants = tuple(added.values())

    def batches(self, needs: Needs) -> Iterator[Batch]:
        """Yield the rows in order, with the needed columns."""
        width = self.own_width
        columns = frozenset(column for column in needs.columns if column < width)
        parsed = frozenset(pair for pair in needs.parsed if pair[0] < width)
        own = replace(needs, price=min(needs.price, width - 1), columns=columns, parsed=parsed)
        if self.constants and not columns:
            own = replace(own, columns=frozenset({0}))
        for batch in self._batches(own):
            for column, text in enumerate(self.constants, width):
                batch.supplied[column] = take(cells_of([text]), np.zeros(batch.size, np.intp))
            yield batch

    @cached_property
    def _sample(self) -> list[Row]:
        return self._first_rows()

    @cached_property
    def _filled_cells(self) -> dict[int, list[str]]:
        return {}

    def first_cells(self, column: int) -> list[str]:
        """Give a column's cell in each of the first rows."""
        return [row[column] if column < len(row) else "" for row in self._sample]

    def sample(self, column: int) -> list[str]:
        """Give a column's cells in the first rows, less the blank ones."""
        if column >= self.own_width:
            return [self.constants[column - self.own_width]]
        if column not in self._filled_cells:
            self._filled_cells[column] = [one for one in self.first_cells(column) if one.strip()]
        return self._filled_cells[column]

    @property
    def is_empty(self) -> bool:
        """Whether it is known, without reading on, that there is nothing under the header."""
        return False

    @property
    def first_rows_of_files(self) -> list[int]:
        """The row at which each file starts, where several are read as one batch."""
        return [0]

    def with_columns(self, columns: Mapping[str, Any]) -> Any:
        """Only a frame can be given back with more columns."""
        raise TypeError(f"{self.name} is not a frame")

    def came_from_excel(self) -> bool:
        """Say whether Excel wrote it, and so needs a byte order mark in a labelled copy."""
        return False

    def detected_encoding(self) -> str | None:
        """Return the encoding, or None until some text beyond ASCII has been read."""
        return None

    def share_read(self) -> float | None:
        """Return the share of the file that has been read, if its size is known."""
        return None

    def notices(self) -> list[Notice]:
        """They are complete once the batches are read."""
        return list(self.header.notices)


class Inputs(ABC):
    """The rows of these sources are pooled."""

    @abstractmethod
    def sources(self) -> Generator[Source]:
        """Yield the sources, each open until the next is asked for."""

    def others(self, source: Source) -> Iterator[Source]:
        """The rest are given, as far as they can be read without using them up."""
        return iter(())

    @property
    def is_pooled_pipe(self) -> bool:
        """Whether there are several sources, of which one can be read only once."""
        return False

    def notices(self) -> list[Notice]:
        """They are about the choice of files."""
        return []


def prepare(batch: Batch, needs: Needs) -> Batch:
    """The needed columns are parsed ahead of their use."""
    for column, kind in needs.parsed:
        batch.parsed(column, kind)
    return batch


def on_workers(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
    """The results come in order, with only a few items in memory at a time."""
    from concurrent.futures import Future, ThreadPoolExecutor

    pending: deque[Future[_Result]] = deque()
    pool = ThreadPoolExecutor(WORKERS)
    try:
        for item in items:
            pending.append(pool.submit(copy_context().run, work, item))
            if len(pending) > WORKERS + 1:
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
