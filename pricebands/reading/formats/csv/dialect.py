"""The first lines of a text file show its separator, its header and where its rows begin."""

import csv
import io
import re
from dataclasses import dataclass, replace
from itertools import islice

from pricebands.core.arrow_arrays import text_of
from pricebands.core.errors import MAX_ROW_BYTES, DataError, flag
from pricebands.core.wording import quoted
from pricebands.reading.cells.currencies import sign_named
from pricebands.reading.cells.money import is_price
from pricebands.reading.formats.header import (
    SAMPLE_ROWS,
    EmptyFileError,
    Header,
    Row,
    filled,
    find_header,
)
from pricebands.reading.options import ReadOptions

DELIMITERS = ",|;\t"  # where two fit alike, the later is the less likely to be part of a cell
_SEP_LINE = re.compile(rb'"?sep=([ -~\t])"?[,;\t]*(\r\n|\r|\n)', re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    """A dialect says how one file's text is divided into a header, rows and cells."""

    delimiter: str
    spaced: bool  # a space follows each separator, also before an opening quote
    header: Header
    width: int  # one more than the header has if every row ends with a separator
    start: int  # the byte at which rows begin
    spare: int | None = None  # the field after a trailing separator, which rows leave empty
    padded: bool = False  # a run of tabs is one separator

    @property
    def named(self) -> int:
        """A whole row has this many fields: all of them up to the header's last name."""
        names = self.header.names
        return max((at + 1 for at, name in enumerate(names) if name.strip()), default=len(names))

    @property
    def follows_from_the_header(self) -> bool:
        """Any file that starts with this header, and whose rows fit it, has the same dialect."""
        names, others = self.header.names, DELIMITERS.replace(self.delimiter, "")
        return (
            self.header.present
            and self.header.first_row == 1
            and self.width == len(names) > 1
            and not (self.spaced or self.padded)
            and all(name.strip() and not set(others) & set(name) for name in names)
            and not _may_be_one_name(names)
        )

    @property
    def sure_fields(self) -> int:
        """A short row is known to line up with the header only if it has at most so many fields."""
        if self.padded:
            return 1
        names = [bool(name.strip()) for name in self.header.names[: self.named]]
        gaps = (at for at in range(1, len(names)) if names[at - 1] and not names[at])
        return next(gaps, self.width)


def sniff(sample: bytes, whole: bool, options: ReadOptions, file: str) -> Dialect:
    """Try each separator on the sample, and choose the one that fits best.

    `sample` starts the file, and is `whole` if it also ends it.
    """
    declared = _SEP_LINE.match(sample)
    skipped = declared.end() if declared else 0
    given = options.delimiter or (declared[1].decode() if declared else "")
    lines = io.StringIO(text_of(sample[skipped:]), newline="")
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_ROW_BYTES))
    if not given and _commas_are_decimal(lines.getvalue(), whole, file):
        delimiters = DELIMITERS.replace(",", "")
    else:
        delimiters = given or DELIMITERS
    tried: list[tuple[tuple[float, ...], Dialect]] = []
    for delimiter in sorted(delimiters, key=lambda one: one.encode() not in sample):
        if delimiter.encode() not in sample and any(all(fit[:3]) for fit, _ in tried):
            break  # it makes one column, which cannot beat several that fit
        dialect, fit = _try_delimiter(lines, whole, delimiter, False, options, file)
        if dialect.spaced:
            dialect, fit = _try_delimiter(lines, whole, delimiter, True, options, file)
        rank = DELIMITERS.find(delimiter)
        tried.append(((*fit, rank if dialect.width > 1 else -rank), dialect))
    best = max(tried, key=lambda entry: entry[0])[1]
    return replace(best, start=best.start + skipped)


def _may_be_one_name(names: Row) -> bool:
    """What follows the first name, as in `Price, EUR`, is only its currency."""
    return all(sign_named(re.split(r"[;|\t/]", name)[0]) for name in names[1:])


def _commas_are_decimal(sample: str, whole: bool, file: str) -> bool:
    """`Price, EUR` over `0,99` is one column, though it splits neatly into two."""
    header, *body = [line for line in sample.splitlines() if line.strip()][:SAMPLE_ROWS] or [""]
    body = body if whole else body[:-1]
    names = header.split(",")
    outside_numbers = (re.search(r"(?<!\d),|,(?!\d)", line) for line in body)
    if len(names) == 1 or not body or '"' in header or is_price(header) or any(outside_numbers):
        return False
    if _may_be_one_name(names):
        return True
    spaced = all(name.startswith(" ") for name in names[1:])
    if spaced and any(other in header for other in DELIMITERS[1:]):
        return True
    if spaced and len(names) == 2 and all(re.fullmatch(r"[-\d. ]+,\d\d", line) for line in body):
        semicolon, comma = flag("--delimiter", "';'"), flag("--delimiter", "','")
        raise DataError(
            f"the rows of {file}, such as {quoted(body[0])}, could be one price or two cells. "
            f"Give {semicolon} if they are one, or {comma} if they are two."
        )
    return False


def _try_delimiter(
    lines: io.StringIO, whole: bool, delimiter: str, spaced: bool, options: ReadOptions, file: str
) -> tuple[Dialect, tuple[float, ...]]:
    """Give the dialect for one separator, and a score of how well the rows agree with it."""
    lines.seek(0)
    rows: list[Row] = []
    ends = [0]
    reader = csv.reader(iter(lines.readline, ""), delimiter=delimiter, skipinitialspace=spaced)
    for row in islice(reader, SAMPLE_ROWS):
        rows.append(row)
        ends.append(lines.tell())
    if not whole and len(rows) > 1 and not lines.read(1):
        rows.pop()  # the sample ended inside it
    if not any(map(filled, rows)):
        raise EmptyFileError(file)
    header = find_header(rows, next(iter(options.columns), None), options.no_header)
    body = [row for row in rows[header.first_row :] if filled(row)]
    padded = delimiter == "\t" and header.present and _is_padded(header.names, body)
    if padded:
        header = replace(header, names=tuple(filter(None, header.names)))
        body = [list(filter(None, row)) for row in body]
    width = len(header.names) + _has_trailing_separator(body, len(header.names))
    agreement = sum(len(row) == width for row in body) / len(body) if body else 1.0
    looks_named = not any(map(is_price, header.names)) and header.present
    over_prices = any(is_price(cell) for row in body[:20] for cell in row[:200])
    spaced = spaced or any(
        len(row) > 1 and all(cell.startswith(" ") for cell in row[1:] if cell) and row[1] != ""
        for row in (header.names, *body[:1])
    )
    lines.seek(0)
    start = len(lines.read(ends[header.first_row]).encode(errors="surrogateescape"))
    by_name = header.by_name and (over_prices or width > 1)  # a title may be the name alone
    fit = by_name, looks_named and over_prices, width > 1 and agreement > 0.5, agreement
    dialect = Dialect(delimiter, spaced, header, width, start, padded=padded)
    return replace(dialect, spare=_spare_field(dialect, body)), (*fit, len(header.names))


def _is_padded(names: Row, body: list[Row]) -> bool:
    """Rows are padded with tabs if they have a cell for each name, but not under that name."""
    named = [at for at, name in enumerate(names) if name]
    whole = [row for row in body if sum(map(bool, row)) == len(named)]
    shifted = [row for row in whole if [at for at, cell in enumerate(row) if cell] != named]
    if len(named) < 2 or 2 * len(whole) <= len(body) or not shifted:
        return False
    # In a row of the right width, one gap may as well be a column that has no name.
    gaps = named[-1] - named[0] + 1 - len(named)
    return gaps > 1 or any(len(row) != len(names) for row in shifted)


def _spare_field(dialect: Dialect, body: list[Row]) -> int | None:
    if dialect.width > len(dialect.header.names):
        return dialect.width - 1
    seldom_used = 2 * sum(filled(row[dialect.named :]) > 0 for row in body) <= len(body)
    unnamed = dialect.delimiter == "," and dialect.named < dialect.width
    return dialect.named if unnamed and seldom_used else None


def _has_trailing_separator(body: list[Row], named: int) -> bool:
    """Every row must end with one. If only some do, a comma may have split a number."""
    if len(body) > 1 and filled(body[-1]) < filled(body[-2]):
        body = body[:-1]  # a total, typed by hand
    whole = [row for row in body if len(row) >= named]
    return bool(whole) and all(len(row) == named + 1 and not row[-1].strip() for row in whole)
