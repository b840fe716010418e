"""JSON Lines or a JSON array is cut into the objects that are its rows.

`{"products": [...], "total": 194}` is a page, and `{"id": 7, "total": 30, "items": [...]}` is an
order. The keys beside the array tell which. Where they cannot, `--column` must.
"""

import codecs
import json
import pickle
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import cache
from itertools import chain, groupby, islice
from typing import IO, Any, Self, TypeAlias

import pyarrow as pa

from pricebands.core.atomic import scratch_file
from pricebands.core.errors import MAX_ROW_BYTES, DataError, flag
from pricebands.core.model import Json
from pricebands.core.typed_cells import cell_text
from pricebands.core.wording import listed_in_english, quoted
from pricebands.reading.cells.names import NAMES, TOTAL, words_of
from pricebands.reading.formats.header import EmptyFileError, Header, Row
from pricebands.reading.formats.json_tables import (
    Piece,
    flattened,
    is_left_out,
    pieces_of,
    text_with_arrays,
)
from pricebands.reading.formats.source import SAMPLED_ROWS, Batch, Needs, Source
from pricebands.reading.formats.stream import Part
from pricebands.reading.formats.typed import ColumnBatch

Objects: TypeAlias = Json | pa.RecordBatch  # one object, or a run of them that Arrow has parsed
BATCH_OBJECTS = 10_000
SAMPLED_OBJECTS = 20  # so many come singly at the start of a file or an array, to show what it is
WRAPPER_DEPTH = 3  # an array may lie under this many keys, as in data.orders.items
_GAP = re.compile(r"[\s,:]*")
_NUMBER_GOES_ON = re.compile(r"[\d.eE+-]*\Z")
_SURROGATE = re.compile(r"\\u[dD]")
_HALF_AN_EMOJI = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)
_TOO_LONG = object()
_DECODER = json.JSONDecoder(strict=False)

_PAGING = re.compile(
    r"(?:.* )?(?:pagination|paging|page info|cursor|has more|has next|next page|next link)(?: .*)?"
    r"|(?:meta |data |links |result )?(?:(?:current |per |total )?pages?(?: size| no| number)?"
    r"|skip|offset|limit|next|previous)"
)
# Any reply may have these keys, and so may an order.
_OF_ANY_REPLY = re.compile(
    r"(?:\w+ )?(?:total|count|status|success|ok|code|message|msg|errors?|object)|meta(?:data)? .*"
)

MAX_KEYS = 10_000


def rows_of(table: pa.RecordBatch, most: int | None = None) -> list[Json]:
    """A table's first rows become flat objects. Python reads them again if they have arrays."""
    if (written := text_with_arrays(table)) is None:
        return list(table[:most].to_pylist())
    text, at, rows = _mended(written.decode(errors="surrogateescape")), 0, []
    for _ in range(len(table))[:most]:
        row, at = _DECODER.raw_decode(text, text.index("{", at))
        rows.append(flattened(row))
    return rows


def _mended(text: str) -> str:
    """Half of an emoji is no character, so it is replaced."""
    return _HALF_AN_EMOJI.sub(lambda m: m[1] or "\ufffd", text)


class StoredObjects:
    """These objects wait in a temporary file, since there may be too many for memory."""

    def __init__(self, objects: Iterable[Objects], spool: IO[bytes]) -> None:
        self._spool = spool
        self._offsets: list[int] = []
        for kind, run in groupby(objects, type):
            for some in _in_lists(run) if kind is dict else run:
                self._offsets.append(spool.seek(0, 2))
                pickle.dump(some, spool, protocol=5)

    def batches(self) -> Iterator[list[Json] | pa.RecordBatch]:
        """The objects come back in order, a batch at a time."""
        for offset in self._offsets:
            self._spool.seek(offset)
            yield pickle.load(self._spool)

    def __iter__(self) -> Iterator[Objects]:
        for some in self.batches():
            yield from some if isinstance(some, list) else [some]


def _in_lists(objects: Iterator[Json]) -> Iterator[list[Json]]:
    while some := list(islice(objects, BATCH_OBJECTS)):
        yield some


class JsonText:
    """Read objects from blocks of text. An array past a row's limit is stored."""

    def __init__(self, name: str, blocks: Iterator[bytes], spool: IO[bytes]) -> None:
        self._name, self._pieces, self._spool = name, pieces_of(blocks), spool
        self._piece: Piece | None = next(self._pieces)  # the one that follows the text
        self._utf8 = codecs.getincrementaldecoder("utf-8-sig")("surrogateescape")
        self._text, self._at, self._line, self._has_ended = "", 0, 1, False
        self.is_array = self._next_sign() == "["

    def objects(self) -> Iterator[Objects]:
        """The objects stand one after another, or in arrays."""
        depth = count = 0
        while sign := self._next_sign():
            if sign == "{":
                yield self._member(WRAPPER_DEPTH)
                if (count := count + 1) >= SAMPLED_OBJECTS:
                    yield from self._tables()
            elif sign in "[]":
                depth, self._at = depth + (1 if sign == "[" else -1), self._at + 1
            else:
                raise self._broken()
        if depth:
            raise self._broken()

    def _tables(self) -> Iterator[pa.RecordBatch]:
        """Where the text is used up after a whole object, the next piece was cut in a true gap."""
        while self._piece and self._piece.table and _GAP.fullmatch(self._text, self._at):
            yield self._piece.table
            self._line += self._text.count("\n") + self._piece.lines
            self._text, self._at, self._piece = "", 0, next(self._pieces, None)

    def _read_more(self) -> None:
        """What is left at least doubles, so that a long value is not parsed too often."""
        self._line += self._text.count("\n", 0, self._at)
        self._text, self._at = self._text[self._at :], 0
        enough = min(2 * len(self._text), MAX_ROW_BYTES)
        while not self._has_ended and len(self._text) <= enough:
            piece, self._piece = self._piece, next(self._pieces, None)
            self._has_ended = piece is None
            self._text += self._utf8.decode(piece.text if piece else b"", self._has_ended)

    def _next_sign(self) -> str:
        """Move to the next character that matters. Return "" at the end of the file."""
        while True:
            if gap := _GAP.match(self._text, self._at):
                self._at = gap.end()
            if self._at < len(self._text) or self._has_ended:
                return self._text[self._at : self._at + 1]
            self._read_more()

    def _value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except (ValueError, RecursionError):
                if self._has_ended:
                    raise self._broken() from None
            else:
                is_number = isinstance(value, int | float)
                if self._has_ended or not (is_number and _NUMBER_GOES_ON.match(self._text, end)):
                    break
            if len(self._text) - self._at > MAX_ROW_BYTES:
                return _TOO_LONG
            self._read_more()
        if _SURROGATE.search(self._text, self._at, end):
            value = _DECODER.decode(_mended(self._text[self._at : end]))
        self._at = end
        return value

    def _member(self, depth: int) -> Any:
        """A value that is too long to parse at once is taken apart, down to this depth."""
        sign, value = self._next_sign(), self._value()
        if value is not _TOO_LONG:
            return value
        if sign == "[":
            return StoredObjects(self._items(), self._spool)
        if sign != "{" or not depth:
            raise self._broken()
        self._at += 1
        members: Json = {}
        start = self._line + self._text.count("\n", 0, self._at)
        while self._next_sign() == '"' and len(members) < BATCH_OBJECTS:
            key = self._value()
            members[str(key)] = self._member(depth - 1)
        if self._next_sign() != "}":
            raise self._broken(start)
        self._at += 1
        return members

    def _items(self) -> Iterator[Objects]:
        self._at, count = self._at + 1, 0
        while self._next_sign() != "]":
            if not isinstance(item := self._value(), dict):
                raise self._broken()
            yield item
            if (count := count + 1) >= SAMPLED_OBJECTS:
                yield from self._tables()
        self._at += 1

    def _broken(self, line: int | None = None) -> DataError:
        line = line or self._line + self._text.count("\n", 0, self._at)
        return DataError(
            f"line {line} of {self._name} does not start a whole JSON object of at most "
            f"{MAX_ROW_BYTES >> 20} MiB. The file may be cut off: copy or export it again."
        )


def _flat(objects: Objects) -> Objects:
    return flattened(objects) if isinstance(objects, dict) else objects


def _singly(objects: Iterable[Objects]) -> Iterator[Json]:
    for some in objects:
        yield from [some] if isinstance(some, dict) else rows_of(some)


def rows_in(
    objects: Iterator[Objects], in_array: bool, wanted: str | None, file: str
) -> Iterator[Objects]:
    """Each row comes with its keys flattened. The first objects decide for the whole file."""
    outer = map(_flat, objects)
    first = list(islice(outer, 2))
    merged = {key: item for one in first for key, item in one.items() if item == []}
    merged |= {key: item for one in first for key, item in one.items() if item != []}
    table = _table_key(merged, len(first) == 1 and not in_array, wanted, file)
    number = 1
    for one in chain(first, outer if table is None else _singly(outer)):
        is_single = isinstance(one, dict)
        if table is None:
            if is_single and StoredObjects in map(type, one.values()):
                raise DataError(
                    f"object {number} of {file} passes the limit of {MAX_ROW_BYTES >> 20} MiB "
                    "for a row. Give JSON with one object for each row."
                )
            yield one
        elif _is_table(one.get(table)):
            yield from map(_flat, one[table])
        else:
            raise DataError(
                f"object {number} of {file} has no array of objects called {quoted(table)}, "
                "as the first has, so a page may be missing. Export it again."
            )
        number += 1 if is_single else len(one)


def _is_table(value: Any) -> bool:
    if isinstance(value, list):
        return all(isinstance(one, dict) for one in value)
    return isinstance(value, StoredObjects)


def _price_keys(keys: Iterable[str]) -> list[str]:
    return [key for key in keys if NAMES["price"].rank(key) is not None]


def _has(keys: Iterable[str], wanted: str | None) -> bool:
    return wanted is not None and not wanted.isdigit() and Header(tuple(keys)).has(wanted)


def _table_key(outer: Json, is_alone: bool, wanted: str | None, file: str) -> str | None:
    """Give the key of the array that holds the rows, or None if the objects are rows."""
    arrays = {
        key: [name for one in islice(item, SAMPLED_OBJECTS) for name in flattened(one)]
        for key, item in outer.items()
        if _is_table(item)
    }
    if not arrays:
        return None
    arrays = {key: list(dict.fromkeys(names)) for key, names in arrays.items()}
    beside = {key: " ".join(words_of(key)) for key in outer if key not in arrays}
    named = [key for key, names in arrays.items() if _has(names, wanted)]
    if _has(beside, wanted) and not named:
        return None
    priced = named or [key for key, names in arrays.items() if _price_keys(names)]
    tables = priced or [key for key, names in arrays.items() if names]
    amounts = _price_keys(beside)
    is_paged = any(map(_PAGING.fullmatch, beside.values()))
    own = [key for key, words in beside.items() if not _OF_ANY_REPLY.fullmatch(words)]
    has_id = any(
        words == "id" or NAMES["order"].rank(words) is not None for words in beside.values()
    )
    has_price = any(NAMES["price"].rank(key) != TOTAL for key in amounts if key in own)

    if is_paged and not has_id and not has_price:
        is_page = True
    elif not is_alone and own and (has_id or has_price or not amounts):
        is_page = False
    elif amounts and (not is_alone or has_id or has_price):
        if priced and (not named or _has(beside, wanted)):
            raise _ambiguous(file, amounts, priced[0], arrays[priced[0]])
        is_page = bool(named)
    else:
        is_page = bool(tables) or not own
    if is_page and len(tables) > 1:
        raise DataError(
            f"{file} holds several arrays that could be the table: "
            f"{listed_in_english(map(quoted, tables))}. "
            "Save the one that you mean as a file of its own."
        )
    return next(iter(tables or arrays)) if is_page else None


def _ambiguous(file: str, amounts: list[str], table: str, inside: list[str]) -> DataError:
    cure = "Save the rows that you mean with nothing around them, and no arrays inside them."
    outer = [key for key in amounts if not _has(inside, key)]
    inner = [key for key in _price_keys(inside) if not _has(amounts, key)]
    if outer and inner:
        cure = (
            f"Give {flag('--column', repr(outer[0]))} for the outer ones, "
            f"or {flag('--column', repr(inner[0]))} for those inside."
        )
    return DataError(
        f"the rows of {file} could be its outer objects, or those in {quoted(table)}. {cure}"
    )


class JsonSource(Source, ExitStack):
    """A source that stores its rows in a temporary file, since any object may bring a new key."""

    honours = frozenset({"--encoding"})

    def __init__(self, part: Part, blocks: Iterator[bytes], wanted: str | None) -> None:
        super().__init__()
        self.name, self._of_file, self._blocks = part.name, part.of_file, blocks
        self._wanted = wanted
        self._keys: Json = {}

    def __enter__(self) -> Self:
        with scratch_file() as long_arrays, ExitStack() as on_error:
            spool = on_error.enter_context(scratch_file())
            text = JsonText(self.name, self._blocks, long_arrays)
            rows = rows_in(text.objects(), text.is_array, self._wanted, self.name)
            try:
                self._rows = StoredObjects(map(self._note_keys, rows), spool)
            except RecursionError:
                raise DataError(
                    f"{self.name} has values inside each other hundreds of levels deep. "
                    "Give JSON with one object for each row."
                ) from None
            if not self._keys:
                raise EmptyFileError(self.name)
            self.push(on_error.pop_all())
        self.header = Header(tuple(self._keys))
        return self

    def _note_keys(self, rows: Objects) -> Objects:
        self._keys.update(rows if isinstance(rows, dict) else dict.fromkeys(rows.schema.names))
        if len(self._keys) > MAX_KEYS:
            raise DataError(
                f"{self.name} has more than {MAX_KEYS:,} keys, which is the limit. "
                "Give JSON with one object for each row."
            )
        return rows

    def _first_rows(self) -> list[Row]:
        rows: list[Json] = []
        batches = self._rows.batches()
        while (wanted := SAMPLED_ROWS - len(rows)) and (some := next(batches, None)):
            rows += some[:wanted] if isinstance(some, list) else rows_of(some, wanted)
        return [[cell_text(row.get(key)) for key in self.header.names] for row in rows]

    def _batches(self, needs: Needs) -> Iterator[Batch]:
        keys, first = self.header.names[: self.own_width], 1
        for rows in self._rows.batches():
            column = _columns_of(rows, keys)
            yield ColumnBatch(
                size=len(rows),
                columns={at: column(at) for at in needs.columns},
                first_row=first,
                of_file=self._of_file,
                width=len(keys),
                fetch=column,
            )
            first += len(rows)


def _columns_of(rows: list[Json] | pa.RecordBatch, keys: tuple[str, ...]) -> Callable[[int], Any]:
    """The function gives a column of these rows by its number."""
    objects = cache(lambda: rows if isinstance(rows, list) else rows_of(rows))

    def column(at: int) -> Any:
        key = keys[at]
        if not isinstance(rows, list):
            if rows.schema.get_field_index(key) < 0:
                return pa.nulls(len(rows))
            if not is_left_out(rows[key]):
                return rows[key]
        return [row.get(key) for row in objects()]

    return column
