"""The paths that were given lead to the files to read. Folders and zips hold several."""

import os
import re
import shutil
import stat
import sys
import zipfile
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from operator import attrgetter
from pathlib import Path, PurePath, PurePosixPath
from typing import IO
from urllib.parse import unquote

from pricebands.core.errors import DataError
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.wording import listed, quoted, say
from pricebands.reading.formats.stream import (
    Part,
    archive_errors,
    damaged_archive,
    kind_of,
    reading,
)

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
        with copy.open("wb") as file:
            shutil.copyfileobj(pipe, file)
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
