"""Some files do not quote in the standard way: quotes are only text, or follow a backslash."""

import re

import numpy as np

from pricebands.core.arrow_arrays import cells_over, matching
from pricebands.core.patterns import lazy_pattern

# A cell that starts with a quote, and is not a quoted cell that ends on its own line.
_LOOSE_QUOTE = r'(^|[\t\r\n])"([^"\t\r\n]|"")*([\t\r\n]|"[^"\t\r\n])'
_STARTS_WITH_A_QUOTE = lazy_pattern(rb'(?<![^\t\r\n])"[^\t\r\n]*')
_WELL_QUOTED = lazy_pattern(rb'"(?:[^"]|"")*"')


def _has(text: bytes, pattern: str) -> bool:
    return bool(matching(cells_over(text, np.array([0, len(text)])), pattern)[0])


def unquoted_lines(text: bytes, width: int, is_last: bool) -> int:
    """This counts the bytes of whole rows in a TSV whose quotes are only text, or gives 0.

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
    """Rows whose quotes are only text are rewritten with standard quoting."""

    def quote(cell: re.Match[bytes]) -> bytes:
        if _WELL_QUOTED.fullmatch(cell[0]):
            return cell[0]
        return b'"' + cell[0].replace(b'"', b'""') + b'"'

    return _STARTS_WITH_A_QUOTE.sub(quote, lines)


def uses_backslashes(text: bytes, delimiter: str) -> bool:
    """Backslashes escape quotes if a quoted cell goes on after a backslash and a quote."""
    if b"\\" not in text or b'\\"' not in text:
        return False
    ends = rf"\x{ord(delimiter):02x}\r\n"
    return _has(text, rf'(^|[{ends}])"([^"\\]|\\[^"])*\\"([^"{ends}]|"[{ends}])')


def has_unusual_quotes(text: bytes, delimiter: str) -> bool:
    """These quotes may be only text, or follow a backslash or a spaced separator."""
    if b'"' not in text:
        return False
    if b'\\"' in text or delimiter.encode() + b' "' in text:
        return True
    return delimiter == "\t" and _has(text, _LOOSE_QUOTE)


def with_doubled_quotes(text: bytes) -> bytes:
    """Each escaped quote becomes a doubled one. Doing this twice changes nothing more."""
    return re.sub(rb'\\["\\]', lambda pair: b'""' if pair[0] == b'\\"' else pair[0], text)
