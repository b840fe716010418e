"""A file is replaced in one step, so that a reader never meets half of it."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pricebands.core.errors import DataError


def check_writable(path: Path) -> None:
    """A path that cannot be written is refused now, and not after a long read."""
    target = path.resolve()
    if target.is_dir():
        raise DataError(f"cannot write {path}: it is a folder. Name a file.")
    if _is_stream(path):
        return
    if not target.parent.is_dir():
        raise DataError(f"cannot write {path}: there is no folder {target.parent}. Create it.")
    if not all(os.access(p, os.W_OK) for p in (target.parent, target) if p.exists()):
        raise DataError(f"cannot write {path}: permission denied. Choose another place.")


def _is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/stdout, is written to and never replaced."""
    return path.exists() and (not path.is_file() or str(path).startswith(("/dev/std", "/dev/fd/")))


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """The new file takes the place of `path` only if the block ends without an error."""
    check_writable(path)
    try:
        if _is_stream(path):
            with path.open("ab") as stream:
                yield stream
        else:
            with _draft_of(path.resolve()) as draft:
                yield draft
    except BrokenPipeError:
        raise
    except OSError as error:
        cure = "Free some space" if error.errno == errno.ENOSPC else "Choose another place"
        raise DataError(f"cannot write {path}: {error.strerror}. {cure}.") from error


@contextmanager
def _draft_of(target: Path) -> Iterator[BinaryIO]:
    draft = target.with_name(f".{target.name[:50]}.{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                earlier = target.stat()
                with suppress(PermissionError, AttributeError):  # not ours to give; Windows
                    os.chown(draft, earlier.st_uid, earlier.st_gid)
                draft.chmod(stat.S_IMODE(earlier.st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
