"""The paths that were given lead to the files to read. Folders and zips hold several."""

import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import replace
from operator import attrgetter
from pathlib import Path, PurePath
from typing import IO
from urllib.parse import unquote

from pricebands.core.errors import DataError
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.wording import listed, quoted
from pricebands.reading.formats.folders import files_in, is_hidden
from pricebands.reading.formats.stream import Part, kind_of, reading

OTHER_FILES = NoticeKind("other_files", when_quiet=True)
_TABLES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_COMPRESSED = (".gz", ".bz2", ".zst")
_VERSION = attrgetter("st_ino", "st_size", "st_mtime_ns")
_NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__"


class Parts(ExitStack):
    """This keeps pipes, zips and temporary copies open while their parts are in use."""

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
        from pricebands.reading.formats import zips

        archive = self.enter_context(zips.opened(self.enter_context(part.open()), part.name))
        if zips.is_workbook(archive):
            return [part]
        inside = zips.members(archive, part.name)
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
            self.notices.append(OTHER_FILES.says(f"Did not read {listed(others)} in {container}."))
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
