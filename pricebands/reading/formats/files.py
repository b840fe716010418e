"""Each file is opened as the source that its first bytes call for."""

import codecs
import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from itertools import chain

from pricebands.core.errors import DataError, UsageError, flag
from pricebands.core.notices import Notice
from pricebands.reading.formats.csv.delimited import (
    JOINED_BYTES,
    DelimitedSource,
    Member,
    member_like,
    sources_of,
)
from pricebands.reading.formats.header import EmptyFileError
from pricebands.reading.formats.parts import Parts
from pricebands.reading.formats.source import Inputs, Source
from pricebands.reading.formats.stream import ByteStream, Part, open_stream
from pricebands.reading.options import ReadOptions

_JSON = re.compile(rb'\s*(?:\[\s*)?\{\s*(?:"(?:[^"\\]|\\.)*"\s*:|\})|\s*\[\s*\]\s*$')
_COMMENT_OR_FENCE = re.compile(rb"\s*(?://|/\*|```)[^\n]*\n")
_MARKUP = re.compile(
    rb"\s*(?:(?P<HTML><!doctype html|<html|<table|<meta|<head|<style|<div|mime-version:)"
    rb"|(?P<XML><\?xml))",
    re.IGNORECASE,
)


class Files(Inputs):
    """The files are opened one at a time."""

    def __init__(self, options: ReadOptions, parts: list[Part], notices: list[Notice]) -> None:
        self._options, self._parts, self._notices = options, parts, notices

    def sources(self) -> Generator[Source]:
        ignored, opened = self._options.layout_flags(), 0
        # Whole rows are copied file by file.
        joins = not self._options.whole_rows and ignored <= DelimitedSource.honours
        for source in self._joined() if joins else self._opened(self._parts):
            is_last = source.name == self._parts[-1].name
            if source.is_empty and not (opened or is_last or self._options.whole_rows):
                continue  # an empty day shows nothing to plan by
            ignored, opened = ignored - source.honours, opened + 1
            if is_last and ignored:
                raise UsageError(
                    f"{flag(min(ignored))} does not apply to {source.name}. Leave it out."
                )
            yield source
        if not opened:
            raise EmptyFileError(self._parts[0].name)

    def others(self, source: Source) -> Iterator[Source]:
        return self._opened([p for p in self._parts if p.name != source.name and p.size])

    @property
    def is_pooled_pipe(self) -> bool:
        return len(self._parts) > 1 and any(part.size is None for part in self._parts)

    def notices(self) -> list[Notice]:
        return self._notices

    def _joined(self) -> Iterator[Source]:
        """Small files that follow one with the same header are gathered into blocks."""
        leader: DelimitedSource | None = None
        members: list[Member] = []
        size, constants = 0, self._parts[0].constants
        for part in self._parts:
            member = None
            if leader and part.constants == constants:
                member = member_like(leader, part, self._options.encoding)
            if leader and (member is None or size >= JOINED_BYTES):
                yield from sources_of(leader, members, self._alone)
                members, size = [], 0
            if member:
                members.append(member)
                size += len(member.rows)
                continue
            for source in self._alone(part):
                leader = source if isinstance(source, DelimitedSource) else None
                constants = part.constants
                yield source
        if leader:
            yield from sources_of(leader, members, self._alone)

    def _alone(self, part: Part) -> Iterator[Source]:
        return self._opened([part])

    def _opened(self, parts: list[Part]) -> Iterator[Source]:
        for part in parts:
            try:
                with open_stream(part) as stream, _source(stream, self._options) as source:
                    source.add_constants(part.constants)
                    yield source
            except EmptyFileError:
                if not (part.is_optional or (len(self._parts) > 1 and part.size is not None)):
                    raise


@contextmanager
def open_files(options: ReadOptions) -> Iterator[Inputs]:
    """Open the input. A pipe is copied first for whole rows by order, which take two passes."""
    with Parts() as parts:
        found = parts.of(options.files, options.whole_rows and options.sum_per is not None)
        yield Files(options, found, parts.notices)


@contextmanager
def _source(stream: ByteStream, options: ReadOptions) -> Iterator[Source]:
    if stream.kind == "other":
        raise DataError(f"{stream.name} is not a table. Give CSV, JSON, xlsx or Parquet.")
    if stream.kind == "parquet":
        from pricebands.reading.formats.parquet import ParquetSource

        with stream.seekable() as file:
            yield ParquetSource(stream.part, file)
    elif stream.kind in ("zip", "xls"):
        from pricebands.reading.formats.workbook import WorkbookSource

        with stream.seekable() as file:
            yield WorkbookSource(stream.part, file, options)
    else:
        with _text_source(stream, options) as source:
            yield source


@contextmanager
def _text_source(stream: ByteStream, options: ReadOptions) -> Iterator[Source]:
    blocks = stream.utf8_blocks(options.encoding)
    first = next(blocks, b"")
    blocks = chain([first], blocks)
    opening = first[:4096].removeprefix(codecs.BOM_UTF8)
    if markup := _MARKUP.match(opening):
        raise DataError(
            f"{stream.name} is {markup.lastgroup}, whatever its name says. Open it in Excel or "
            "LibreOffice, and save it as xlsx or CSV."
        )
    if (lead := _COMMENT_OR_FENCE.match(opening)) and _JSON.match(opening, lead.end()):
        raise DataError(
            f"{stream.name} is JSON with a comment or a ``` line at its top. Remove such lines."
        )
    if _JSON.match(opening) and options.delimiter is None:
        from pricebands.reading.formats.json_text import JsonSource

        with JsonSource(stream.part, blocks, next(iter(options.columns), None)) as source:
            yield source
    else:
        yield DelimitedSource(stream, blocks, options)
