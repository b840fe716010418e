"""The place for a result is checked before the work, and written to only when all is done."""

import os
import sys
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import typer

from pricebands.cli.options import Output
from pricebands.cli.streams import tell_notices, write_out
from pricebands.core import atomic
from pricebands.core.errors import DataError, require
from pricebands.core.model import Source
from pricebands.core.notices import NoticeKind
from pricebands.output.formats import BY_SUFFIX, Format, format_of, rendered
from pricebands.results.bands import Bands
from pricebands.results.result import Result

STDIN, STDOUT = 0, 1
FONT = NoticeKind("font")
# A fit does not record these input options, and the command on its page must repeat them.
REPEATED = (
    "currency",
    "delimiter",
    "encoding",
    "decimal",
    "date_order",
    "no_header",
    "skip_lines",
    "sheet",
    "strict",
)


def check_delivery(output: Output, being_read: Iterable[str | Path]) -> None:
    """Output options that do not go together are refused before any data is read."""
    formats = {output.format, output.file and format_of(output.file, output.format)}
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


def _source() -> Source:
    """This takes the input from the running command. A stream has no name to be read by again."""
    given = typer.main.get_current_context().params  # type: ignore[attr-defined]
    paths = [Path(name) for name in given.get("files") or ()]
    can_be_read_again = all(path.is_file() or path.is_dir() for path in paths)
    values = {f"--{name.replace('_', '-')}": given.get(name) for name in REPEATED}
    return Source(
        tuple(path.name or "." for path in paths if can_be_read_again),
        tuple((flag, one is True or str(one)) for flag, one in values.items() if one),
    )


def deliver(result: Result, output: Output) -> None:
    """A result goes to its files first, then to standard output, and its notices come last."""
    if isinstance(result, Bands):
        result = replace(result, source=_source())
    files, notices = {}, list(result.notices)
    shown: Format | None = output.format or "table"
    if output.file:
        files[output.file] = rendered(result, format_of(output.file, output.format), output.title)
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
    text = rendered(result, shown, output.title, sys.stdout) if shown else b""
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
