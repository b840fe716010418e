"""CSV and TSV are cut into chunks of whole records for pyarrow, and small files are joined.

This module sees to it that the text is split as each file would be. Whether the cells also mean
the same together is for `reading/joining.py` to say.
"""

import codecs
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, chain, islice
from typing import NamedTuple

from pricebands.core.errors import MAX_ROW_BYTES, DataError
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.wording import say, say_counted, shown_place
from pricebands.reading.formats.csv.chunks import Chunk, TextBatch, parse_chunk, row_limit, rows_of
from pricebands.reading.formats.csv.dialect import sniff
from pricebands.reading.formats.csv.records import (
    count_lines,
    has_unusual_quotes,
    unquoted_lines,
    uses_backslashes,
    whole_lines,
    whole_records,
    with_doubled_quotes,
)
from pricebands.reading.formats.header import SAMPLE_ROWS, Row
from pricebands.reading.formats.source import (
    SAMPLED_ROWS,
    Batch,
    Needs,
    Source,
    on_workers,
    prepare,
)
from pricebands.reading.formats.stream import TEXT_KINDS, ByteStream, Part, open_stream, reading
from pricebands.reading.options import ReadOptions

_LINE = re.compile(rb"[^\r\n]*(?:\r\n|\r|\n)")
SHORT_ROWS = NoticeKind("short_rows", when_quiet=True)

# Files up to the first size are joined, until their rows reach the second.
SMALL_FILE_BYTES, JOINED_BYTES = 256 << 10, 1 << 20


class DelimitedSource(Source):
    """A source that reads delimited text, in the dialect that its first lines show."""

    honours = frozenset({"--delimiter", "--encoding", "--no-header", "--skip-lines"})

    def __init__(self, stream: ByteStream, blocks: Iterator[bytes], options: ReadOptions) -> None:
        """`blocks` are the stream's bytes, already converted to UTF-8."""
        self.name, self._stream, self._options = stream.name, stream, options
        self._of_file = stream.part.of_file
        self._blocks, self._is_started, self._has_bom = blocks, False, False
        self._latest = self  # the one that is being read
        self._short_rows, self._first_short = 0, ""
        text, self._is_whole = self._opening(options.skip_lines)
        sample = text[: self._sample_size(text)]
        self.dialect = sniff(
            sample, self._is_whole and len(sample) == len(text), options, self.name
        )
        above = sample[: self.dialect.start]
        self._first_line = 1 + options.skip_lines
        Chunk(above, self._first_line, 0, self.dialect, self._of_file).check_quotes()
        self._first_line += count_lines(above)
        self._above, self._rest = above, text[len(above) :]
        names = self.dialect.header.names
        spare = ("",) * (self.dialect.width - len(names))
        self.header = replace(self.dialect.header, names=names + spare)
        self.delimiter = self.dialect.delimiter
        if ending := re.search(rb"\r\n|\r|\n", above[-2:] or sample):
            self.line_end = ending[0].decode()

    @cached_property
    def plain_header(self) -> bytes | None:
        """Other files that start with this line can be split in the same way."""
        is_plain = self._first_line == 2 and self.dialect.follows_from_the_header
        return self._above if is_plain else None

    def _opening(self, skip_lines: int) -> tuple[bytes, bool]:
        """Read enough text to find the header in, and say whether the file ends there."""
        text, whole = b"", False
        while not whole and len(text) <= MAX_ROW_BYTES and (skip_lines or count_lines(text) < 3):
            block = next(self._blocks, None)
            text, whole = text + (block or b""), block is None
            if text.startswith(codecs.BOM_UTF8):
                text, self._has_bom = text[3:], True
            at = 0
            while skip_lines and (line := _LINE.match(text, at, len(text) - text.endswith(b"\r"))):
                at, skip_lines = line.end(), skip_lines - 1
            text = b"" if skip_lines and whole else text[at:]
        following = next(self._blocks, None)
        self._blocks = chain([following or b""], self._blocks)
        if len(text) > MAX_ROW_BYTES and not count_lines(text, MAX_ROW_BYTES):
            raise row_limit(f"line 1{self._of_file}")
        return text, following is None

    @staticmethod
    def _sample_size(text: bytes) -> int:
        size = 1 << 16
        while size < len(text) and count_lines(text, size) < SAMPLE_ROWS:
            size *= 4
        return size

    def _chunks(self) -> Iterator[Chunk]:
        """Each block is cut after its last whole record, and the rest joins the next block."""
        dialect, text, line, backslashes = self.dialect, b"", self._first_line, False
        for block in chain([self._rest], self._blocks, [None]):
            is_last, text = block is None, text + (block or b"")
            cut_short = is_last and not text.endswith((b"\r", b"\n"))
            if cut_short and text:
                text += self.line_end.encode()
            has_quotes, unquoted = b'"' in text, False
            if not has_quotes:
                size = len(text) if is_last else whole_lines(text)
            elif self.delimiter == "\t" and (size := unquoted_lines(text, dialect.width, is_last)):
                unquoted = True
            else:
                backslashes = backslashes or uses_backslashes(text, dialect.delimiter)
                text = with_doubled_quotes(text) if backslashes else text
                size = len(text) if is_last else whole_records(text, dialect)
            if size:
                whole = text[:size].replace(b"\\\\", b"\\") if backslashes else None
                chunk = Chunk(
                    text=whole or memoryview(text)[:size],
                    first_line=line,
                    lines=count_lines(text, size),
                    dialect=dialect,
                    of_file=self._of_file,
                    cut_short=cut_short,
                    has_quotes=has_quotes,
                    unquoted=unquoted,
                )
                if is_last:
                    chunk.check_quotes()
                yield chunk
                text, line = text[size:], line + chunk.lines
            if len(text) > MAX_ROW_BYTES:
                raise row_limit(f"line {line}{self._of_file}")

    @property
    def is_empty(self) -> bool:
        return self._is_whole and not self._rest.strip(f" \r\n{self.delimiter}".encode())

    @property
    def can_read_again(self) -> bool:
        return self._stream.part.size is not None

    @contextmanager
    def _reopened(self) -> Iterator["DelimitedSource"]:
        with open_stream(self._stream.part) as stream:
            blocks = stream.utf8_blocks(self._options.encoding)
            yield DelimitedSource(stream, blocks, self._options)

    def _batches(self, needs: Needs) -> Iterator[Batch]:
        if self._is_started:
            with self._reopened() as again:
                self._latest = again
                yield from again._batches(needs)
            return
        self._is_started = True

        def parse(chunk: Chunk) -> TextBatch | None:
            return parse_chunk(chunk, needs)

        each = map if self._is_whole else on_workers  # one block is not worth starting a thread
        with reading(self.name):
            for batch in each(parse, self._chunks()):
                if batch is not None:
                    if len(batch.short_rows) and not self._short_rows:
                        self._first_short = batch.place(batch.short_rows[0])
                    self._short_rows += len(batch.short_rows)
                    yield batch
                    # Whoever took every column will do so again, so the workers split them.
                    if needs.whole_rows and len(batch.columns) == self.dialect.width:
                        needs = replace(needs, columns=frozenset(batch.columns))

    def _first_rows(self) -> list[Row]:
        rows = list(islice(rows_of(self._rest, self.dialect), SAMPLED_ROWS + 1))
        return list(rows if self._is_whole and len(rows) <= SAMPLED_ROWS else rows[:-1])

    def came_from_excel(self) -> bool:
        encoding = self._options.encoding or self._stream.detected_encoding
        if encoding is None and self.can_read_again and not self._is_whole:
            with open_stream(self._stream.part) as stream:  # so far it is all ASCII
                blocks = stream.utf8_blocks(None)
                encoding = next(filter(None, (stream.detected_encoding for _ in blocks)), None)
        return self._has_bom or codecs.lookup(encoding or "utf-8").name not in ("utf-8", "ascii")

    def detected_encoding(self) -> str | None:
        """The encoding is the one that the stream has detected so far, if any."""
        return self._stream.detected_encoding

    def share_read(self) -> float | None:
        """Progress is that of the latest pass over the file, while the file is open."""
        stream = self._latest._stream
        return None if stream.file.closed else stream.share_read()

    def notices(self) -> list[Notice]:
        if not self._short_rows:
            return super().notices()
        message = say_counted(
            "{count} row had fewer fields than the header. The missing ones were read as blank.",
            "{count} rows had fewer fields than the header. The missing ones were read as blank.",
            self._short_rows,
        )
        detail = say("First on {place}.", place=shown_place(self._first_short))
        return [*super().notices(), SHORT_ROWS.says(message, detail)]


class Member(NamedTuple):
    """A member is a small file, with the text under its header."""

    part: Part
    rows: bytes
    lines: int


def member_like(leader: DelimitedSource, part: Part, encoding: str | None) -> Member | None:
    """A file can be joined if it is small, starts with the leader's header, and has rows."""
    header = leader.plain_header
    if not header or not part.size or part.size > SMALL_FILE_BYTES:
        return None
    try:
        with open_stream(part) as opened:
            if opened.kind not in TEXT_KINDS:
                return None
            text, *more = *islice(opened.utf8_blocks(encoding), 2), b""
    except DataError:
        return None  # its own turn reports the fault
    text = text.removeprefix(codecs.BOM_UTF8)
    rows = text[len(header) :].rstrip(b"\r\n")
    if any(more) or not text.startswith(header) or not rows or rows[0] in b"\r\n":
        return None
    if has_unusual_quotes(rows, leader.dialect.delimiter):
        return None
    rows += b"\n"
    return Member(part, rows, count_lines(rows))


@dataclass(frozen=True, eq=False)
class _JoinedChunk(Chunk):
    """A chunk that names a line by the file that it came from."""

    members: tuple[Member, ...] = ()

    @cached_property
    def starts(self) -> list[int]:
        """Each member starts after so many lines."""
        return [0, *accumulate(member.lines for member in self.members)][:-1]

    def place_of_line(self, lines_above: int) -> str:
        at = bisect_right(self.starts, lines_above) - 1
        line = self.first_line + lines_above - self.starts[at]
        return f"line {line}{self.members[at].part.of_file}"


class JoinedSource(Source):
    """Several files in one batch, read whole only once `trial` allows it."""

    honours = DelimitedSource.honours
    may_have_totals = False  # a file that may have one is read by itself

    def __init__(
        self,
        leader: DelimitedSource,
        members: list[Member],
        alone: Callable[[Part], Iterator[Source]],
    ) -> None:
        """The `leader` has the members' header, and `alone` opens one of them by itself."""
        self._leader, self._members, self._alone = leader, members, alone
        self.name, self.header = members[0].part.name, leader.header
        self.delimiter, self.constants = leader.delimiter, leader.constants
        self._batch: TextBatch | None = None

    @cached_property
    def text(self) -> bytes:
        """Return the text of all the rows."""
        return b"".join(member.rows for member in self._members)

    @cached_property
    def _chunk(self) -> _JoinedChunk:
        lines, members = sum(member.lines for member in self._members), tuple(self._members)
        return _JoinedChunk(self.text, 2, lines, self._leader.dialect, "", members=members)

    @property
    def first_rows_of_files(self) -> list[int]:
        """Each file starts at one of these rows of the batch."""
        return self._chunk.starts

    def trial(self, needs: Needs) -> Batch | None:
        """The rows are split. It is None unless each line is one whole row."""
        try:
            batch = next(self.batches(needs), None)
            if b'"' in self._members[-1].rows:  # an open quote elsewhere has swallowed a line
                last = self._members[-1]
                Chunk(last.rows, 2, last.lines, self._leader.dialect, "").check_quotes()
        except DataError:
            return None
        is_whole = self._batch is not None and self._batch.chunk.text is self.text
        return batch if batch and is_whole and batch.size == self._chunk.lines else None

    def apart(self) -> Iterator[Source]:
        """Each half is a source of its own, so an odd file costs little more than itself."""
        middle = len(self._members) // 2
        for half in self._members[:middle], self._members[middle:]:
            yield from sources_of(self._leader, half, self._alone)

    def _batches(self, needs: Needs) -> Iterator[Batch]:
        self._batch = self._batch or parse_chunk(self._chunk, needs)
        if self._batch:
            yield prepare(self._batch, needs)

    def _first_rows(self) -> list[Row]:
        return list(islice(rows_of(self._members[0].rows, self._leader.dialect), SAMPLED_ROWS))


def sources_of(
    leader: DelimitedSource, members: list[Member], alone: Callable[[Part], Iterator[Source]]
) -> Iterator[Source]:
    """Several members are one source, and a single one is opened in the usual way."""
    if len(members) > 1:
        yield JoinedSource(leader, members, alone)
    elif members:
        yield from alone(members[0].part)
