"""Replace a file in one step, so that a reader never meets half of it, and open scratch files."""

import errno
import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from pricebands.core.errors import DataError


def check_writable(path: Path) -> None:
    """Refuse a path that cannot be written now, and not after a long read."""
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
    """Tell whether a path is a pipe or a device, which must never be replaced."""
    return path.exists() and (not path.is_file() or str(path).startswith(("/dev/std", "/dev/fd/")))


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a new file that replaces `path` if the block ends without an error."""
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


class _ScratchFile(io.FileIO):
    def write(self, content: Any, /) -> int:
        try:
            return super().write(content)
        except OSError as error:
            raise no_room_for_scratch(error) from error


def no_room_for_scratch(error: OSError) -> DataError:
    """Word the failure to write a temporary file, whose folder the user never named."""
    import tempfile

    return DataError(
        f"cannot write a temporary file in {tempfile.gettempdir()}: {error.strerror}. Free some "
        "space there, or set TMPDIR to another folder."
    )


def scratch_file() -> BinaryIO:
    """Open a temporary file that goes when it is closed. A failed write names its folder."""
    import tempfile

    with tempfile.TemporaryFile(buffering=0) as file:
        return io.BufferedRandom(_ScratchFile(os.dup(file.fileno()), "r+"))
