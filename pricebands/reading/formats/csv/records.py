"""Where the records of delimited text begin and end, however they are quoted.

A run of quotes of even length changes nothing. An odd run at the start of a field opens a quoted
stretch or closes one, and an odd run anywhere else leaves us outside: it closes a stretch, or is a
stray inch mark. So the state at any byte follows from the odd runs since the last of that kind.
"""

import re
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from pricebands.core.arrow_arrays import Bytes, cells_over, matching
from pricebands.core.model import Ints, Mask
from pricebands.reading.formats.csv.dialect import Dialect

_LF, _CR, _QUOTE, _SPACE, _ZERO, _NINE = b'\n\r" 09'
_TAILS = 1 << 11, 1 << 14
# Lines are counted in slices that stay in the processor's cache.
_SLICE = 1 << 18

# A cell that starts with a quote, and is not a quoted cell that ends on its own line.
_LOOSE_QUOTE = r'(^|[\t\r\n])"([^"\t\r\n]|"")*([\t\r\n]|"[^"\t\r\n])'
_STARTS_WITH_A_QUOTE = re.compile(rb'(?<![^\t\r\n])"[^\t\r\n]*')
_WELL_QUOTED = re.compile(rb'"(?:[^"]|"")*"')


def count_lines(text: bytes, stop: int | None = None) -> int:
    """Count each LF, CRLF or lone CR before `stop`."""
    data = np.frombuffer(text, np.uint8)[:stop]
    count = 0
    for start in range(0, len(data), _SLICE):
        piece = data[start : start + _SLICE + 1]  # one more, which may be the LF of a CRLF
        ends = piece == _LF
        if text.find(b"\r", start, start + len(piece)) >= 0:
            returns = piece == _CR
            returns[:-1] &= ~ends[1:]
            ends |= returns
        count += int(np.count_nonzero(ends[:_SLICE]))
    return count


class Records:
    """Find the records in text that starts where one does. Empty lines are not records."""

    def __init__(
        self, text: bytes | memoryview, dialect: Dialect, one_a_line: bool = False
    ) -> None:
        """Once each line is known to be a record, its quotes no longer matter."""
        self.data: Bytes = np.frombuffer(text, np.uint8)
        self._delimiter, self._width = ord(dialect.delimiter), dialect.width
        quotes = np.flatnonzero(self.data[: 0 if one_a_line else None] == _QUOTE)
        firsts = np.flatnonzero(np.diff(quotes, prepend=-2) > 1)
        lengths = np.diff(firsts, append=len(quotes))
        self._all_runs = quotes[firsts]
        self._runs = self._all_runs[lengths % 2 == 1]
        self._after_runs = self._runs + lengths[lengths % 2 == 1]
        self._toggles = self._separates(self._runs - 1)
        if dialect.spaced:
            self._toggles |= self._follows_a_spaced_separator(self._runs)
        count: Ints = np.cumsum(self._toggles)
        since_outside: Ints = count - np.maximum.accumulate(count * ~self._toggles)
        self._inside_after: Mask = (since_outside % 2).astype(bool)

    def _separates(self, at: Ints) -> Mask:
        byte = self.data[at.clip(0, len(self.data) - 1)]
        outside = (at < 0) | (at >= len(self.data))
        found: Mask = outside | (byte == self._delimiter) | (byte == _LF) | (byte == _CR)
        return found

    def _follows_a_spaced_separator(self, at: Ints) -> Mask:
        found: Mask = (at > 1) & (self.data[at - 1] == _SPACE) & self._separates(at - 2)
        return found

    def _outside_quotes(self, positions: Ints) -> Ints:
        if not len(self._runs):
            return positions
        inside = np.concatenate(([False], self._inside_after))
        return positions[~inside[np.searchsorted(self._runs, positions)]]

    @cached_property
    def _line_ends(self) -> Ints:
        controls = np.flatnonzero(self.data <= _CR)  # few, so the text is passed over only once
        found = self.data[controls]
        ends: Ints = controls[(found == _LF) | (found == _CR)]
        return ends

    @cached_property
    def breaks(self) -> Ints:
        """Find the line ends outside quotes."""
        return self._outside_quotes(self._line_ends)

    @cached_property
    def spans(self) -> tuple[Ints, Ints]:
        """Each record runs from its first byte to the line end after it."""
        starts = np.concatenate(([0], self.breaks + 1))[:-1]
        filled = self.breaks > starts
        return starts[filled], self.breaks[filled]

    def field_counts(self) -> Ints:
        """Count each record's fields, by its separators outside quotes."""
        separators = self._outside_quotes(np.flatnonzero(self.data == self._delimiter))
        return np.diff(np.searchsorted(separators, self.spans[1]), prepend=0) + 1

    def spaces_before_quotes(self) -> Ints:
        """Find the spaces between a separator and an opening quote."""
        opening = self._outside_quotes(self._all_runs)
        return opening[self._follows_a_spaced_separator(opening)] - 1

    def certain_from(self) -> int:
        """From this byte on, the quoting is known even if the text began inside quotes."""
        sure = self._runs[~self._toggles & (self._runs > 1)]
        return int(sure[0]) if len(sure) else len(self.data)

    @cached_property
    def _multiline_cells(self) -> tuple[Ints, Ints]:
        """A cell of several lines runs from its opening quote to after its closing one."""
        opened = np.flatnonzero(self._inside_after[:-1])
        opens, after = self._runs[opened], self._after_runs[opened + 1]
        crosses = np.searchsorted(self._line_ends, opens) < np.searchsorted(self._line_ends, after)
        return opens[crosses], after[crosses]

    def doubtful_cells(self) -> Iterator[tuple[int, bytes]]:
        """A cell of several lines is doubtful if its last quote may be an inch or ditto mark.

        Each is given as the position of its opening quote, and its lines without the two quotes.
        """
        opens, after = self._multiline_cells
        inches = (self.data[after - 2] >= _ZERO) & (self.data[after - 2] <= _NINE)
        doubtful = inches | (self._separates(opens + 1) & self._separates(after - 2))
        opens, after = opens[doubtful], after[doubtful]
        if not len(opens):
            return
        limits = np.concatenate(([-1], self._line_ends, [len(self.data)]))
        first, last = np.searchsorted(limits, opens) - 1, np.searchsorted(limits, after) - 1
        fields = np.diff(np.searchsorted(np.flatnonzero(self.data == self._delimiter), limits)) + 1
        like_rows = np.minimum(fields[first], fields[last]) >= self._width
        found = np.stack((limits[first] + 1, opens, after, limits[last + 1])).T[like_rows]
        for start, opening, end, stop in found.tolist():
            parts = self.data[start:opening], self.data[opening + 1 : end - 1], self.data[end:stop]
            yield opening, b"".join(part.data for part in parts)

    def unclosed_quote(self) -> int | None:
        """Find a quote that never closes, or that a later opening quote closes by chance."""
        opens, after = self._multiline_cells
        padded = self.data[np.minimum(after, len(self.data) - 1)] == _SPACE
        clean = self._separates(after) | (padded & self._separates(after + 1))
        if (suspects := opens[~clean]).size:
            return int(suspects[0])
        return int(self._runs[-1]) if len(self._runs) and self._inside_after[-1] else None


def whole_lines(text: bytes) -> int:
    """Count the bytes of `text` that are whole lines. A last CR waits for its LF."""
    feed = text.rfind(b"\n")
    return max(feed, text.rfind(b"\r", feed + 1, len(text) - 1)) + 1


def whole_records(text: bytes, dialect: Dialect) -> int:
    """Count the bytes of `text` that are whole records. A last CR waits for its LF."""
    stop = len(text) - text.endswith(b"\r")
    for start in *(stop - tail for tail in _TAILS if tail < stop), 0:
        records = Records(memoryview(text)[start:stop], dialect)
        if len(records.breaks) and (start == 0 or records.breaks[-1] > records.certain_from()):
            return start + int(records.breaks[-1]) + 1
    return 0


def _has(text: bytes, pattern: str) -> bool:
    return bool(matching(cells_over(text, np.array([0, len(text)])), pattern)[0])


def unquoted_lines(text: bytes, width: int, is_last: bool) -> int:
    """Count the bytes of whole rows in a TSV whose quotes are only text, or give 0.

    Unless the file ends here, the last line waits, since it may open a real quoted cell.
    """
    lines = text if is_last else text[: max(text.rfind(b"\n"), 0) + 1]
    if width < 2 or not _has(lines, _LOOSE_QUOTE):
        return 0
    rows = lines.splitlines(keepends=True)
    if any(row.count(b"\t") != width - 1 for row in rows if row.strip()):
        return 0
    return len(lines) if is_last else len(lines) - len(rows[-1])


def properly_quoted(lines: bytes) -> bytes:
    """Rewrite rows whose quotes are only text with standard quoting."""

    def quote(cell: re.Match[bytes]) -> bytes:
        if _WELL_QUOTED.fullmatch(cell[0]):
            return cell[0]
        return b'"' + cell[0].replace(b'"', b'""') + b'"'

    return _STARTS_WITH_A_QUOTE.sub(quote, lines)


def uses_backslashes(text: bytes, delimiter: str) -> bool:
    """Say whether a quoted cell goes on after a backslash and a quote."""
    if b"\\" not in text or b'\\"' not in text:
        return False
    ends = rf"\x{ord(delimiter):02x}\r\n"
    return _has(text, rf'(^|[{ends}])"([^"\\]|\\[^"])*\\"([^"{ends}]|"[{ends}])')


def has_unusual_quotes(text: bytes, delimiter: str) -> bool:
    """Say whether quotes may be only text, or follow a backslash or a spaced separator."""
    if b'"' not in text:
        return False
    if b'\\"' in text or delimiter.encode() + b' "' in text:
        return True
    return delimiter == "\t" and _has(text, _LOOSE_QUOTE)


def with_doubled_quotes(text: bytes) -> bytes:
    """Double each escaped quote. Doing this twice changes nothing more."""
    return re.sub(rb'\\["\\]', lambda pair: b'""' if pair[0] == b'\\"' else pair[0], text)
