"""Build the application, and turn errors into exit codes."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from functools import wraps
from typing import Annotated, Any

import typer

from pricebands.cli.commands import Handler, commands
from pricebands.cli.delivery import tell
from pricebands.core.errors import DataError, UsageError
from pricebands.core.language import speaking
from pricebands.core.version import __version__

BAD_DATA, BAD_USAGE, INTERRUPTED = 1, 2, 130


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"pricebands {__version__}")
        raise typer.Exit


def _main_options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """pricebands jenks orders.csv --column price --gvf 0.8

    Find the natural price bands in a file of orders. With a new file, start with `inspect`.
    `report` says what sells in each band, and `auto` makes tiers that a shop can publish. A command
    that is named after a method gives its textbook answer.

    GVF is the goodness of variance fit: the share of the prices' variation that the bands explain,
    from 0 to 1. The example asks for the fewest bands that reach 0.8.
    """


def _guarded(handler: Handler) -> Handler:
    """Catch a closed pipe and Ctrl-C, to which Typer would give other exit codes."""

    def guarded(**given: Any) -> int | None:
        try:
            with speaking(given.get("lang")):
                return handler(**given)
        except BrokenPipeError:
            return 0
        except KeyboardInterrupt:
            tell("interrupted. No file was left half written.")
            return INTERRUPTED

    return wraps(handler)(guarded)


def build(only: str | None = None) -> typer.Typer:
    """Build the application with just the command that is needed, as each takes Typer a while."""
    declared = commands(only)
    app = typer.Typer(
        context_settings={"help_option_names": ["-h", "--help"]},
        add_completion=only not in declared,
        rich_markup_mode="markdown",
        pretty_exceptions_enable=False,
    )
    app.callback()(_main_options)
    for name, command in declared.items():
        declare = app.command(name, short_help=command.summary, rich_help_panel=command.panel)
        declare(_guarded(command.flattened()))
    return app


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit code. A known error is told in one line."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Leave by the usual way, so that a draft file is removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    name = arguments[0] if arguments else None
    is_command = name in commands(name)
    if name and not is_command and (os.path.exists(name) or "." in name.lstrip("-")[1:]):
        tell(f"error: name a command. Try `pricebands auto {name}` or `pricebands report {name}`.")
        return BAD_USAGE
    try:
        app = build(name)
        return app(arguments or ["--help"], prog_name="pricebands", standalone_mode=False) or 0
    except typer.TyperException as error:
        where = f"pricebands {name} -h" if is_command else "pricebands -h"
        tell(f"error: {error.format_message()} See `{where}`.")
        return BAD_USAGE
    except UsageError as error:
        tell(f"error: {error}")
        return BAD_USAGE
    except (DataError, OSError) as error:
        tell(f"error: {error}")
    except MemoryError:
        tell("error: out of memory. Round the prices, or use --where to read fewer rows.")
    return BAD_DATA
