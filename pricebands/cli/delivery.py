"""Send results to their files and to standard output, and messages to standard error."""

import errno
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from pricebands.analyses.result import Result
from pricebands.cli.options import IS_WINDOWS, Output
from pricebands.core import atomic
from pricebands.core.errors import DataError, require
from pricebands.core.language import ENGLISH, language
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.wording import in_units, joined, printable, say
from pricebands.output.formats import BY_SUFFIX, ONLY_INSPECT, Format, format_of, rendered
from pricebands.reading import Reader, ReadOptions, read_files

PROGRESS_AFTER_SECONDS = 0.5
STDIN, STDOUT = 0, 1
FONT = NoticeKind("font")


def tell(message: str) -> None:
    """Print a message to standard error, unless that is closed."""
    with suppress(OSError):
        if sys.stderr:
            print(f"pricebands: {printable(message)}", file=sys.stderr, flush=True)


def tell_notices(notices: Sequence[Notice], quiet: bool) -> None:
    """Print every notice, or under --quiet only those that must not be missed."""
    for notice in notices:
        if not quiet or notice.kind.when_quiet:
            tell(joined([notice.message, notice.detail]).strip())


def write_out(content: bytes) -> None:
    """Write to standard output unbuffered, so that nothing is left to fail when Python exits."""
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
    """Open the files, and show a terminal the progress of reading them."""
    with _progress_bar(say("Reading"), quiet) as show:
        if show:
            options = replace(
                options, progress=lambda rows, share: show(share, in_units(rows, "row"))
            )
        with read_files(options) as reader:
            yield reader


@contextmanager
def resampling_progress(quiet: bool) -> Iterator[Callable[[float], None] | None]:
    """Show a terminal what share of the resamples has been refitted."""
    with _progress_bar(say("Resampling"), quiet) as show:
        yield (lambda share: show(share, "")) if show else None


@contextmanager
def _progress_bar(title: str, quiet: bool) -> Iterator[Callable[[float | None, str], None] | None]:
    """Show a bar on a terminal's stderr once the work has gone on for a while."""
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


def check_delivery(
    output: Output, being_read: Iterable[str | Path], writes_layouts: bool = False
) -> None:
    """Refuse output options that do not go together, before any data is read."""
    formats = {output.format, *(format_of(path, output.format) for path in output.files)}
    require(writes_layouts or "layout" not in formats, ONLY_INSPECT)
    if output.plot:
        is_picture = output.plot.suffix.lower() in (".png", ".svg")
        require(is_picture, "--plot takes FILE.png or FILE.svg.")
    has_title = bool(output.plot or formats & {"html", "xlsx"})
    require(output.title is None or has_title, "--title goes with --plot, HTML or xlsx.")
    check_targets(output, being_read)


def check_targets(output: Output, being_read: Iterable[str | Path]) -> None:
    """Refuse an output file that is not writable, or is among the files being read."""
    targets = [path for path in (*output.files, output.plot) if path]
    for path in targets:
        atomic.check_writable(path)
    written: list[Path | int] = [*targets, STDOUT]
    for source in being_read:
        for target in written:
            if _same_file(STDIN if source == "-" else source, target) or _inside(source, target):
                name = "standard output" if target == STDOUT else target
                raise DataError(f"{name} is among the files being read. Write to another place.")


def _same_file(first: int | str | Path, second: int | Path) -> bool:
    with suppress(OSError):
        return os.path.isfile(first) and os.path.samestat(os.stat(first), os.stat(second))
    return False


def _inside(folder: str | Path, target: int | Path) -> bool:
    """Say whether the target is in an input folder, where it would be read next time."""
    is_folder = isinstance(target, Path) and folder != "-" and os.path.isdir(folder)
    return is_folder and Path(str(target)).resolve().is_relative_to(Path(folder).resolve())


def deliver(result: Result, output: Output, as_table: Callable[[], bytes] | None = None) -> None:
    """Write a result to its files, then to standard output, and then tell its notices.

    `as_table` gives what is printed in place of the result's own table.
    """
    notices = list(result.notices)
    as_file = cache(partial(rendered, result, title=output.title))  # it may be printed as well
    shown: Format | None = output.format or "table"
    files = {path: as_file(format_of(path, output.format)) for path in output.files}
    if not output.is_printed:
        if output.quiet:
            shown = None
        elif any(path.suffix.lower() not in BY_SUFFIX for path in files):
            shown = "table"  # --format was meant for that file
    if output.plot:
        from pricebands.output.plots import picture

        image_format = output.plot.suffix.lower().removeprefix(".")
        files[output.plot], lacks_font = picture(result, image_format, output.title)
        if lacks_font and language() != ENGLISH:  # all of its words would be empty boxes
            raise DataError(
                f"no installed font can write {output.plot} in this language. Install one, such as "
                "Noto Sans CJK, or draw an .svg plot, which needs none."
            )
        if lacks_font:
            message = say(
                "No installed font has some characters of the plot. An .svg plot keeps them."
            )
            notices.append(FONT.says(message))
    if shown == "table":
        text = as_table() if as_table else rendered(result, shown, stream=sys.stdout)
    else:
        text = as_file(shown) if shown else b""
    with ExitStack() as drafts:  # a file is replaced only once all of them are written
        for path, content in files.items():
            draft = drafts.enter_context(atomic.replacing(path))
            draft.write(content)
            draft.flush()
    with suppress(BrokenPipeError):  # the exit code still has something to say
        write_out(text)
        if shown == "table":
            notices = [notice for notice in notices if not notice.kind.in_table]
        tell_notices(notices, output.quiet)
