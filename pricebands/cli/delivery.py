"""The place for a result is checked before the work, and written to only when all is done."""

import os
import sys
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import cache, partial
from pathlib import Path

from pricebands.cli.options import Output
from pricebands.cli.streams import tell_notices, write_out
from pricebands.core import atomic
from pricebands.core.errors import DataError, require
from pricebands.core.notices import NoticeKind
from pricebands.output.formats import BY_SUFFIX, ONLY_INSPECT, Format, format_of, rendered
from pricebands.results.result import Result

STDIN, STDOUT = 0, 1
FONT = NoticeKind("font")


def check_delivery(
    output: Output, being_read: Iterable[str | Path], writes_layouts: bool = False
) -> None:
    """Output options that do not go together are refused before any data is read."""
    formats = {output.format, output.file and format_of(output.file, output.format)}
    require(writes_layouts or "layout" not in formats, ONLY_INSPECT)
    if output.plot:
        is_picture = output.plot.suffix.lower() in (".png", ".svg")
        require(is_picture, "--plot takes FILE.png or FILE.svg.")
    has_title = bool(output.plot or formats & {"html", "xlsx"})
    require(output.title is None or has_title, "--title goes with --plot, HTML or xlsx.")
    check_targets(output, being_read)


def check_targets(output: Output, being_read: Iterable[str | Path]) -> None:
    """Each output file must be writable, and must not be one of the files being read."""
    targets = [path for path in (output.file, output.plot) if path]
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
    """A file written inside an input folder would be read as one of its parts next time."""
    is_folder = isinstance(target, Path) and folder != "-" and os.path.isdir(folder)
    return is_folder and Path(str(target)).resolve().is_relative_to(Path(folder).resolve())


def deliver(result: Result, output: Output) -> None:
    """A result goes to its files first, then to standard output, and its notices come last."""
    files, notices = {}, list(result.notices)
    as_file = cache(partial(rendered, result, title=output.title))  # it may be printed as well
    shown: Format | None = output.format or "table"
    if output.file:
        files[output.file] = as_file(format_of(output.file, output.format))
        if output.quiet:
            shown = None
        elif output.file.suffix.lower() not in BY_SUFFIX:  # then --format was meant for the file
            shown = "table"
    if output.plot:
        from pricebands.output.plots import picture

        image_format = output.plot.suffix.lower().removeprefix(".")
        files[output.plot], lacks_font = picture(result, image_format, output.title)
        if lacks_font:
            message = "No installed font has some characters of the plot. An .svg plot keeps them."
            notices.append(FONT.says(message))
    if shown == "table":
        text = rendered(result, shown, stream=sys.stdout)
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
