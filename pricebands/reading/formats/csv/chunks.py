"""This checks one chunk of delimited text, and splits out the columns that are needed."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from pricebands.core.arrow_arrays import Cells, cells_of, cells_over, layout_of, matching, take
from pricebands.core.errors import MAX_ROW_BYTES, DataError, flag
from pricebands.core.model import Ints
from pricebands.reading.cells.money import is_price
from pricebands.reading.formats.csv.dialect import Dialect
from pricebands.reading.formats.csv.records import Records, count_lines, properly_quoted
from pricebands.reading.formats.source import Batch, Needs, prepare

_SPLIT_NUMBER = re.compile(r"\D*\d{1,3},(?:\d{3}(?:\.\d+)?|\d\d)\D*")
_PADDING = re.compile(rb"(?<![^\t\r\n])\t+|\t+(?=[\r\n])")


def rows_of(text: bytes, dialect: Dialect) -> Iterator[list[str]]:
    """Split the few rows that are needed whole, with Python's own CSV reader."""
    text = _PADDING.sub(b"", text) if dialect.padded else text
    lines = io.TextIOWrapper(io.BytesIO(text), "utf-8", "surrogateescape", newline="")
    return csv.reader(lines, delimiter=dialect.delimiter)


@dataclass(frozen=True, eq=False)
class Chunk:
    """A chunk is a stretch of a file that holds whole records and ends with a line end."""

    text: bytes | memoryview
    first_line: int
    lines: int
    dialect: Dialect
    of_file: str  # " of a.csv" where several files are read
    cut_short: bool = False  # the file ended without a line end
    has_quotes: bool = True  # unless the text is known to have none
    one_record_a_line: bool = False
    unquoted: bool = False  # quotes are only text

    def __getstate__(self) -> dict[str, object]:
        """The text is copied when a pipe's chunk is stored, since a view cannot be pickled."""
        state = {one.name: getattr(self, one.name) for one in fields(self)}
        return state | {"text": bytes(self.text)}

    def standard(self, start: int = 0, end: int | None = None) -> bytes | memoryview:
        """Return the text with its quotes as a CSV parser expects them."""
        text = self.text[start:end]
        return properly_quoted(bytes(text)) if self.unquoted else text

    def lines_as_cells(self) -> Cells:
        """Each record becomes one cell, which starts with the line end before it."""
        return cells_over(self.records.data, np.concatenate(([0], self.records.spans[1])))

    @cached_property
    def records(self) -> Records:
        """The bounds of the records are found only when something asks for them."""
        one_a_line = self.one_record_a_line or self.unquoted or not self.has_quotes
        return Records(self.text, self.dialect, one_a_line)

    def place_of_byte(self, at: int) -> str:
        """Name a byte by its line in the file."""
        return self.place_of_line(count_lines(bytes(self.text[:at])))

    def place_of_line(self, lines_above: int) -> str:
        """Name the line that has so many of the chunk's above it."""
        return f"line {self.first_line + lines_above}{self.of_file}"

    def place(self, index: int) -> str:
        """Name a record by the line on which it starts."""
        return self.place_of_byte(int(self.records.spans[0][index]))

    def empty_among(self, rows: Ints) -> Ints:
        """A row is empty if it has nothing but spaces, separators and quotes."""
        lines = self.lines_as_cells()
        filler = f'\\x{ord(self.dialect.delimiter):02x}"' if self.dialect.width > 1 else ""
        return rows[matching(take(lines, rows), f"^[\\s\\x00\\x1a{filler}]*$")]

    def _swallowing_quote(self, price: int) -> int | None:
        """A quote was closed by chance if, without it, every line of its cell is an order."""
        for opening, lines in self.records.doubtful_cells():
            rows = list(filter(None, rows_of(lines, self.dialect)))
            orders = (len(row) == self.dialect.width and is_price(row[price]) for row in rows)
            if len(rows) > 1 and all(orders):
                return opening
        return None

    def check_quotes(self, price: int | None = None) -> None:
        """Refuse a quote that would swallow the rows after it."""
        at = self.records.unclosed_quote()
        if at is None and price is not None:
            at = self._swallowing_quote(price)
        if at is not None:
            raise DataError(
                f"a quote that opens on {self.place_of_byte(at)} is never closed, so it would "
                'swallow the rows after it. Close it, or double it ("") if it is part of the text.'
            )


@dataclass(eq=False, kw_only=True)
class TextBatch(Batch):
    """A batch that holds a chunk's rows, and splits out further columns when they are asked for."""

    chunk: Chunk
    columns: dict[int, Cells]
    short_rows: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))

    def written(self, column: int) -> Cells:
        if column not in self.columns:
            self.columns |= _split(self.chunk, [column]).columns
        return self.columns[column]

    def all_columns(self) -> list[Any]:
        every = range(self.chunk.dialect.width)
        if missing := [column for column in every if column not in self.columns]:
            self.columns |= _split(self.chunk, missing).columns
        return [self.columns[column] for column in every]

    def all_text(self) -> list[Cells]:
        return [self.chunk.lines_as_cells()]

    def row(self, index: int) -> list[str]:
        """Return the text of each of a row's cells."""
        start, end = (int(side[index]) for side in self.chunk.records.spans)
        return next(rows_of(bytes(self.chunk.standard(start, end)), self.chunk.dialect), [])

    def place(self, index: int) -> str:
        return self.chunk.place(index)

    def empty_among(self, rows: Ints) -> Ints:
        return self.chunk.empty_among(rows)

    def appending(self, endings: Cells) -> bytes:
        import pyarrow.compute as pc

        data, ends = self.chunk.records.data, self.chunk.records.spans[1]
        joined = pc.binary_join_element_wise(
            self.chunk.lines_as_cells(), endings, cells_of([""])[0]
        )
        return b"".join((layout_of(joined)[0].data, data[ends[-1] :].data))


def parse_chunk(chunk: Chunk, needs: Needs) -> TextBatch | None:
    """Parse a chunk into a batch, or None if it has no rows. Pad short rows with blanks."""
    dialect = chunk.dialect
    if dialect.padded:
        chunk = replace(chunk, text=_PADDING.sub(b"", chunk.text))
    may_have_spaces = dialect.spaced and not chunk.unquoted
    if may_have_spaces and len(spaces := chunk.records.spaces_before_quotes()):
        chunk = replace(chunk, text=np.delete(chunk.records.data, spaces).tobytes())
    if len(chunk.text) > MAX_ROW_BYTES:
        starts, ends = chunk.records.spans
        if (ends - starts).max(initial=0) > MAX_ROW_BYTES:
            raise row_limit(chunk.place(int((ends - starts).argmax())))
    wanted = sorted(at for at in {*needs.columns, dialect.spare} if at is not None)
    try:
        batch = _split(chunk, wanted)
    except pa.ArrowInvalid:
        chunk.check_quotes()
        if not len(chunk.records.spans[0]):
            return None
        chunk, short_rows = _padded(chunk)
        batch = replace(_split(chunk, wanted), short_rows=short_rows)
    if batch.size == chunk.lines:
        batch.chunk = replace(chunk, one_record_a_line=True)
    else:
        chunk.check_quotes(needs.price)
    if dialect.spare is not None:
        _check_spare(batch, dialect.spare, needs.price)
    if not batch.size:
        return None
    prepare(batch, needs)
    return batch


def _check_spare(batch: TextBatch, spare: int, price: int) -> None:
    """Under an unnamed header cell a row may have a note, but not the end of a split number."""
    data, offsets = layout_of(batch.cells(spare))
    has_header = spare < len(batch.chunk.dialect.header.names)
    filled = np.searchsorted(offsets, np.flatnonzero(data > ord(" ")), "right") - 1
    for index in dict.fromkeys(filled.tolist()):
        if not has_header or _SPLIT_NUMBER.fullmatch(",".join(batch.row(index)[price : price + 2])):
            raise _too_many_fields(batch.chunk, index)


def _split(chunk: Chunk, wanted: list[int]) -> TextBatch:
    names = [str(column) for column in wanted]
    text = chunk.standard()
    table = pyarrow.csv.read_csv(
        pa.BufferReader(pa.py_buffer(text)),
        pyarrow.csv.ReadOptions(
            use_threads=False,
            block_size=len(text) + 1,
            column_names=[str(column) for column in range(chunk.dialect.width)],
        ),
        pyarrow.csv.ParseOptions(
            delimiter=chunk.dialect.delimiter,
            quote_char='"' if chunk.has_quotes else False,  # Arrow is faster without one
            newlines_in_values=False,
        ),
        pyarrow.csv.ConvertOptions(
            include_columns=names, column_types=dict.fromkeys(names, pa.binary())
        ),
    )
    parts = (column.chunks or [cells_of([])] for column in table.columns)
    columns = [part[0] if len(part) == 1 else pa.concat_arrays(part) for part in parts]
    return TextBatch(
        size=table.num_rows, chunk=chunk, columns=dict(zip(wanted, columns, strict=True))
    )


def _padded(chunk: Chunk) -> tuple[Chunk, Ints]:
    """Short rows are padded to full width, and their positions given. A long row is an error."""
    dialect, records = chunk.dialect, chunk.records
    counts = records.field_counts()
    odd = np.flatnonzero(counts != dialect.width)
    is_row = np.ones(len(counts), dtype=bool)
    is_row[chunk.empty_among(odd)] = False
    if (long_rows := np.flatnonzero(is_row & (counts > dialect.width))).size:
        raise _too_many_fields(chunk, int(long_rows[0]))
    short_rows = np.flatnonzero(is_row & (counts < dialect.named))
    if chunk.cut_short and len(counts) - 1 in short_rows[-1:]:
        raise DataError(
            f"the file stops in the middle of {chunk.place(-1)}, so it looks cut off. "
            "Copy or export it again, or end that line if it is whole."
        )
    if (unsure := short_rows[counts[short_rows] > dialect.sure_fields]).size:
        raise DataError(
            f"{chunk.place(int(unsure[0]))} has fewer fields than the header, and gaps between "
            "the columns hide which are missing. Put exactly one separator between cells, and "
            "give every row as many as the header has."
        )
    starts, ends = records.spans
    data = records.data.copy()
    for row in np.flatnonzero(counts > dialect.width):  # nothing but separators, and too many
        data[starts[row] : ends[row]], counts[row] = ord(" "), 1
    data = np.insert(data, np.repeat(ends, dialect.width - counts), ord(dialect.delimiter))
    return replace(chunk, text=data.tobytes()), short_rows


def _too_many_fields(chunk: Chunk, index: int) -> DataError:
    return DataError(
        f"{chunk.place(index)} has more fields than the header, so its cells may have shifted. "
        f"Put quotes around any cell that holds {chunk.dialect.delimiter!r}, "
        f"or set {flag('--delimiter')}."
    )


def row_limit(place: str) -> DataError:
    """This error refuses a row that is too long, which an unclosed quote often causes."""
    return DataError(
        f"the row on {place} passes the limit of {MAX_ROW_BYTES >> 20} MiB. "
        "Look there for a quote that is never closed."
    )
