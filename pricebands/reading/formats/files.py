"""The paths that were given lead to files, and each is opened as its first bytes call for."""

import codecs
import os
import re
import shutil
import stat
import sys
import zipfile
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from operator import attrgetter
from pathlib import Path, PurePath, PurePosixPath
from typing import IO
from urllib.parse import unquote

from pricebands.core.atomic import no_room_for_scratch
from pricebands.core.errors import DataError, UsageError, flag
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.wording import listed, quoted, say
from pricebands.reading.formats.csv.delimited import (
    JOINED_BYTES,
    DelimitedSource,
    Member,
    member_like,
    sources_of,
)
from pricebands.reading.formats.header import EmptyFileError
from pricebands.reading.formats.source import Inputs, Source
from pricebands.reading.formats.stream import (
    ByteStream,
    Part,
    archive_errors,
    damaged_archive,
    kind_of,
    open_stream,
    reading,
)
from pricebands.reading.options import ReadOptions

# Each kind of table keeps a log of its versions, at a path that gives the kind away.
_LOG = re.compile(
    r"(?:^|/)(?:(?P<Delta>_delta_log)(?:/|$)|(?P<Hudi>\.hoodie)(?:/|$)"
    r"|(?P<Iceberg>metadata/(?:v\d+|\d+-[^/]+)(?:\.gz)?\.metadata\.json(?:\.gz)?$))"
)

_IN_A_WORKBOOK = {"[Content_Types].xml", "mimetype"}
_NAMED_IN_UTF8 = 0x800

OTHER_FILES = NoticeKind("other_files", when_quiet=True)
_TABLES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_COMPRESSED = (".gz", ".bz2", ".zst")
_VERSION = attrgetter("st_ino", "st_size", "st_mtime_ns")
_NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__"


def is_hidden(name: str) -> bool:
    """Say whether a name starts as programs start those of their own files."""
    return name.startswith(("_", ".", "~$")) and "=" not in name


def refuse_versioned(paths: Iterable[str | PurePath], container: str, verb: str = "holds") -> None:
    """Refuse a table whose files keep changed or deleted rows, which would count again."""
    for path in paths:
        if log := _LOG.search(path if isinstance(path, str) else path.as_posix()):
            raise DataError(
                f"{container} {verb} a table in {log.lastgroup} format, whose files also keep "
                "rows that were replaced or deleted. Export its current version to one Parquet "
                "or CSV file, with the program that writes the table, and give that file."
            )


def _refuse_inside_versioned(folder: Path) -> None:
    for above in folder.resolve().parents:
        logs = [log for log in (above / "_delta_log", above / ".hoodie") if os.path.isdir(log)]
        if folder.resolve().is_relative_to(above / "data"):
            logs += above.glob("metadata/*.metadata.json*")
        refuse_versioned((log.relative_to(above) for log in logs), str(folder), "is part of")


def files_in(folder: Path) -> list[PurePath]:
    """List each file once, by its own path if possible, following links last."""
    _refuse_inside_versioned(folder)
    found: list[PurePath] = []
    seen = set(map(str, folder.resolve().parents))  # a link that leads back up is a loop
    # Each waits with its path from the folder, and its real one. Text is far quicker than a Path.
    waiting = deque([("", os.path.realpath(folder))])
    while waiting:
        relative, real = waiting.popleft()
        if real in seen:
            continue
        seen.add(real)
        if os.path.isfile(real) or not os.path.exists(real):  # a broken link must be noticed
            found.append(PurePath(relative))
        elif os.path.isdir(real):
            path = folder / relative
            if path.is_symlink():
                _refuse_inside_versioned(path)
            with os.scandir(path) as entries:
                inside = sorted(entries, key=attrgetter("name"))
            name = os.path.basename(real)
            refuse_versioned((f"{name}/{one.name}" for one in inside), str(folder))
            for one in inside:
                if is_hidden(one.name):
                    continue
                below = os.path.join(relative, one.name)
                if one.is_symlink():
                    waiting.append((below, os.path.realpath(one)))
                else:
                    waiting.appendleft((below, os.path.join(real, one.name)))
    return found


def opened(file: IO[bytes], name: str) -> zipfile.ZipFile:
    """A zip whose list of members cannot be read is an error."""
    try:
        return zipfile.ZipFile(file)
    except archive_errors() as error:
        raise DataError(
            f"{name} is a cut-off or damaged zip or workbook. Copy it again."
        ) from error


def is_workbook(archive: zipfile.ZipFile) -> bool:
    """A workbook is a zip too, with a member that says so."""
    return bool(_IN_A_WORKBOOK & set(archive.namelist()))


def members(archive: zipfile.ZipFile, name: str) -> dict[PurePath, list[Part]]:
    """Each path is given with its parts, since a zip may hold one path twice."""
    refuse_versioned(map(_path_of, archive.infolist()), name)
    found: dict[PurePath, list[Part]] = {}
    for member in archive.infolist():
        if member.filename.endswith(("/", "\\")):
            continue
        path = _path_of(member)
        earlier = found.setdefault(path, [])
        number = f" ({len(earlier) + 1})" if earlier else ""
        earlier.append(
            Part(
                name=f"{path}{number} in {name}",
                open=partial(_open_member, archive, member, name),
                size=member.file_size,
                is_packed=True,
                is_optional=True,
            )
        )
    return found


@contextmanager
def _open_member(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str
) -> Iterator[IO[bytes]]:
    """Damage may show when a member is opened, or at any later read."""
    try:
        file = archive.open(member)
    except archive_errors(RuntimeError, NotImplementedError) as error:
        raise DataError(
            f"{name} has a password, is damaged or is packed in an unusual way. Unpack it first."
        ) from error
    try:
        with file:
            yield file
    except archive_errors() as error:
        raise damaged_archive(name) from error


def _path_of(member: zipfile.ZipInfo) -> PurePath:
    """Many programs write names in UTF-8 without saying so, and some with backslashes."""
    name = member.filename
    if not member.flag_bits & _NAMED_IN_UTF8:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(name.replace("\\", "/"))


class Parts(ExitStack):
    """Keep pipes, zips and temporary copies open while their parts are in use."""

    def __init__(self) -> None:
        super().__init__()
        self.notices: list[Notice] = []

    def of(self, paths: tuple[str, ...], read_twice: bool) -> list[Part]:
        """With `read_twice`, a pipe is copied to a temporary file."""
        parts: list[Part] = []
        for path in paths:
            name = "standard input" if path == "-" else path
            with reading(name):
                if path != "-" and os.path.isdir(path):
                    parts += self._in_folder(Path(path))
                else:
                    parts += self._unpacked(self._file(path, name, read_twice))
        if len(parts) > 1:
            return [replace(part, of_file=f" of {part.name}") for part in parts]
        return parts

    def _file(self, path: str, name: str, read_twice: bool) -> Part:
        if path == "-" and sys.stdin is None:
            raise DataError("standard input is closed. Name a file.")
        if path != "-" and not path.startswith("/dev/") and stat.S_ISREG(os.stat(path).st_mode):
            return _on_disk(name, path)
        target = sys.stdin.fileno() if path == "-" else path
        pipe = self.enter_context(open(target, "rb", closefd=path != "-"))  # noqa: SIM115
        if not read_twice and kind_of(pipe) != "zip":
            return Part(name, lambda: nullcontext(pipe), size=None)
        import tempfile

        copy = Path(self.enter_context(tempfile.TemporaryDirectory())) / "piped"
        try:
            with copy.open("wb") as file:
                shutil.copyfileobj(pipe, file)
        except OSError as error:
            raise no_room_for_scratch(error) from error
        return _on_disk(name, copy)

    def _unpacked(self, part: Part) -> list[Part]:
        """A zip that is not a workbook gives its members. Anything else is one part."""
        if part.size is None:
            return [part]
        with part.open() as file:
            if kind_of(file) != "zip":
                return [part]

        archive = self.enter_context(opened(self.enter_context(part.open()), part.name))
        if is_workbook(archive):
            return [part]
        inside = members(archive, part.name)
        return [
            replace(member, constants=_named_by_folders(path))
            for path in self._tables(list(inside), part.name)
            for member in inside[path]
        ]

    def _in_folder(self, folder: Path) -> Iterator[Part]:
        for path in self._tables(files_in(folder), str(folder)):
            name = str(folder / path)
            with reading(name):
                part = _on_disk(name, name)
            yield replace(part, is_optional=True, constants=_named_by_folders(path))

    def _tables(self, paths: list[PurePath], container: str) -> list[PurePath]:
        """Those named as tables are read or, if none is, all. A readme is not data."""
        visible = [path for path in paths if not any(map(is_hidden, path.parts))]
        visible.sort(key=attrgetter("parts"))
        if not visible:
            raise DataError(f"{container} holds no file to read. Check the export that made it.")
        tables = [path for path in visible if _is_named_as_a_table(path)] or visible
        if others := [quoted(str(path)) for path in sorted(set(visible) - set(tables))]:
            message = say("Did not read {files} in {place}.", files=listed(others), place=container)
            self.notices.append(OTHER_FILES.says(message))
        return tables


def _on_disk(name: str, path: str | Path) -> Part:
    """A run reads one version of a file: the one that was there when it was listed."""
    listed_as = os.stat(path)

    def require_unchanged(file: IO[bytes]) -> None:
        if _VERSION(os.fstat(file.fileno())) != _VERSION(listed_as):
            raise DataError(f"{name} changed while it was being read. Run again when it is whole.")

    @contextmanager
    def opened() -> Iterator[IO[bytes]]:
        # Whoever unpacks the stream may close it, so it does not own the descriptor.
        with (
            open(path, "rb", buffering=0) as file,
            open(file.fileno(), "rb", closefd=False) as stream,
        ):
            require_unchanged(file)
            yield stream
            require_unchanged(file)

    return Part(name, opened, listed_as.st_size)


def _is_named_as_a_table(path: PurePath) -> bool:
    name = path.stem if path.name.lower().endswith(_COMPRESSED) else path.name
    return name.lower().endswith(_TABLES + _WORKBOOKS)


def _named_by_folders(path: PurePath) -> dict[str, str]:
    """`region=East/part-0.csv` has a column called region."""
    pairs = (folder.split("=", 1) for folder in path.parts[:-1] if "=" in folder)
    return {unquote(name): "" if text == _NULL_FOLDER else unquote(text) for name, text in pairs}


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
    if stream.kind == "database":
        raise DataError(
            f"{stream.name} is a SQLite or DuckDB database, and not one table. Pipe a query in, as "
            "in: sqlite3 -csv -header FILE 'select * from orders' | pricebands report. For DuckDB, "
            "write duckdb in place of sqlite3."
        )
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
