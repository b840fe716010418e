"""Results go to standard output. Messages and the progress bar go to standard error."""

import errno
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

from pricebands.core.errors import DataError
from pricebands.core.notices import Notice
from pricebands.core.wording import printable
from pricebands.reading import Reader, ReadOptions, read_files

PROGRESS_AFTER_SECONDS = 0.5
IS_WINDOWS = os.name == "nt"


def tell(message: str) -> None:
    """A message goes to standard error, and is dropped if that is closed."""
    with suppress(OSError):
        if sys.stderr:
            print(f"pricebands: {printable(message)}", file=sys.stderr, flush=True)


def tell_notices(notices: Sequence[Notice], quiet: bool) -> None:
    """Every notice is told, or under --quiet only those that must not be missed."""
    for notice in notices:
        if not quiet or notice.kind.when_quiet:
            tell(f"{notice.message} {notice.detail}".strip())


def write_out(content: bytes) -> None:
    """Output is written unbuffered, so that nothing is left to fail again when Python exits."""
    try:
        if sys.stdout is not None and sys.stdout.isatty():
            # Only Python's own stream reaches a Windows console as Unicode.
            sys.stdout.buffer.write(content)
            sys.stdout.buffer.flush()
            return
        rest = memoryview(content)
        while rest:
            rest = rest[os.write(1, rest) :]
    except BrokenPipeError:
        raise
    except OSError as error:
        if error.errno == errno.EINVAL and IS_WINDOWS:  # how a closed pipe shows there
            raise BrokenPipeError from error
        raise DataError(f"cannot write to standard output: {error.strerror}.") from error


@contextmanager
def opened(options: ReadOptions, quiet: bool) -> Iterator[Reader]:
    """The files are opened, and a terminal shows the progress of reading them."""
    with _progress_bar("Reading", quiet) as show:
        if show:
            options = replace(options, progress=lambda rows, share: show(share, f"{rows:,} rows"))
        with read_files(options) as reader:
            yield reader


@contextmanager
def resampling_progress(quiet: bool) -> Iterator[Callable[[float], None] | None]:
    """A terminal shows what share of the resamples has been refitted."""
    with _progress_bar("Resampling", quiet) as show:
        yield (lambda share: show(share, "")) if show else None


@contextmanager
def _progress_bar(title: str, quiet: bool) -> Iterator[Callable[[float | None, str], None] | None]:
    """A bar appears on a terminal's stderr once the work has gone on for a while."""
    if quiet or not (sys.stderr and sys.stderr.isatty()):
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn

    columns = title, BarColumn(), TaskProgressColumn(), "{task.description}"
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task, started = bar.add_task("", total=None), time.monotonic()
    with ExitStack() as shown:

        def show(share: float | None, remark: str) -> None:
            total = None if share is None else 1
            bar.update(task, total=total, completed=share or 0, description=remark)
            if not bar.live.is_started and time.monotonic() - started > PROGRESS_AFTER_SECONDS:
                shown.enter_context(bar)

        yield show
