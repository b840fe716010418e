"""This lists a folder's files, and refuses those of a table that keeps its old versions."""

import os
import re
from collections import deque
from collections.abc import Iterable
from pathlib import Path, PurePath

from pricebands.core.errors import DataError

# Each kind of table keeps a log of its versions, at a path that gives the kind away.
_LOG = re.compile(
    r"(?:^|/)(?:(?P<Delta>_delta_log)(?:/|$)|(?P<Hudi>\.hoodie)(?:/|$)"
    r"|(?P<Iceberg>metadata/(?:v\d+|\d+-[^/]+)(?:\.gz)?\.metadata\.json(?:\.gz)?$))"
)


def is_hidden(name: str) -> bool:
    """Programs start the names of their own files with these signs."""
    return name.startswith(("_", ".", "~$")) and "=" not in name


def refuse_versioned(paths: Iterable[PurePath], container: str, verb: str = "holds") -> None:
    """Rows that were changed or deleted stay in such a table's files, and would count again."""
    for path in paths:
        if log := _LOG.search(path.as_posix()):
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
    """Links are followed last, so each file is listed once, and by its own path if it can be."""
    _refuse_inside_versioned(folder)
    found: list[PurePath] = []
    seen = set(folder.resolve().parents)  # a link that leads back up is a loop
    waiting = deque([folder])
    while waiting:
        path = waiting.popleft()
        if (real := Path(os.path.realpath(path))) in seen:
            continue
        seen.add(real)
        if path.is_dir():
            if path.is_symlink():
                _refuse_inside_versioned(path)
            inside = sorted(path.iterdir())
            refuse_versioned((PurePath(real.name, one.name) for one in inside), str(folder))
            for one in inside:
                if not is_hidden(one.name):
                    waiting.insert(len(waiting) if one.is_symlink() else 0, one)
        elif path.is_file() or not path.exists():  # a broken link must not pass unnoticed
            found.append(path.relative_to(folder))
    return found
