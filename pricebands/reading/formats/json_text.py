"""JSON text is cut into its outermost objects, without holding all of it in memory."""

import codecs
import json
import pickle
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Any

from pricebands.core.errors import DataError
from pricebands.core.limits import MAX_ROW_BYTES
from pricebands.core.model import Json

BATCH_OBJECTS = 10_000
WRAPPER_DEPTH = 3  # an array may lie under this many keys, as in data.orders.items
_GAP = re.compile(r"[\s,:]*")
_NUMBER_GOES_ON = re.compile(r"[\d.eE+-]*\Z")
_SURROGATE = re.compile(r"\\u[dD]")
_HALF_AN_EMOJI = re.compile(r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)
_TOO_LONG = object()


class StoredObjects:
    """These objects wait in a temporary file, since there may be too many for memory."""

    def __init__(self, objects: Iterable[Json], spool: IO[bytes]) -> None:
        self._spool, objects = spool, iter(objects)
        self._offsets: list[int] = []
        while some := list(islice(objects, BATCH_OBJECTS)):
            self._offsets.append(spool.seek(0, 2))
            pickle.dump(some, spool)

    def batches(self) -> Iterator[list[Json]]:
        """The objects come back in order, a batch at a time."""
        for offset in self._offsets:
            self._spool.seek(offset)
            yield pickle.load(self._spool)

    def __iter__(self) -> Iterator[Json]:
        for some in self.batches():
            yield from some


class JsonText:
    """This reads objects from blocks of text. An array past a row's limit is stored."""

    def __init__(self, name: str, blocks: Iterator[bytes], spool: IO[bytes]) -> None:
        self._name, self._blocks, self._spool = name, blocks, spool
        self._utf8 = codecs.getincrementaldecoder("utf-8-sig")("surrogateescape")
        self._decoder = json.JSONDecoder(strict=False)
        self._text, self._at, self._line, self._has_ended = "", 0, 1, False
        self.is_array = self._next_sign() == "["

    def objects(self) -> Iterator[Json]:
        """The objects stand one after another, or in arrays."""
        depth = 0
        while sign := self._next_sign():
            if sign == "{":
                yield self._member(WRAPPER_DEPTH)
            elif sign in "[]":
                depth, self._at = depth + (1 if sign == "[" else -1), self._at + 1
            else:
                raise self._broken()
        if depth:
            raise self._broken()

    def _read_more(self) -> None:
        """What is left at least doubles, so that a long value is not parsed too often."""
        self._line += self._text.count("\n", 0, self._at)
        self._text, self._at = self._text[self._at :], 0
        enough = min(2 * len(self._text), MAX_ROW_BYTES)
        while not self._has_ended and len(self._text) <= enough:
            block = next(self._blocks, None)
            self._has_ended = block is None
            self._text += self._utf8.decode(block or b"", self._has_ended)

    def _next_sign(self) -> str:
        """This moves to the next character that matters. It gives "" at the end of the file."""
        while True:
            if gap := _GAP.match(self._text, self._at):
                self._at = gap.end()
            if self._at < len(self._text) or self._has_ended:
                return self._text[self._at : self._at + 1]
            self._read_more()

    def _value(self) -> Any:
        while True:
            try:
                value, end = self._decoder.raw_decode(self._text, self._at)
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
            mended = _HALF_AN_EMOJI.sub(lambda m: m[1] or "\ufffd", self._text[self._at : end])
            value = self._decoder.decode(mended)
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

    def _items(self) -> Iterator[Json]:
        self._at += 1
        while self._next_sign() != "]":
            if not isinstance(item := self._value(), dict):
                raise self._broken()
            yield item
        self._at += 1

    def _broken(self, line: int | None = None) -> DataError:
        line = line or self._line + self._text.count("\n", 0, self._at)
        return DataError(
            f"line {line} of {self._name} does not start a whole JSON object of at most "
            f"{MAX_ROW_BYTES >> 20} MiB. The file may be cut off: copy or export it again."
        )
