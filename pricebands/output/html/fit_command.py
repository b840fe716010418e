"""A fit's page shows the `pricebands fixed` command that makes its bands, which is put here."""

import shlex
from typing import NamedTuple

from pricebands.core.model import Scale
from pricebands.results.bands import Bands

# A longer word, or a longer list of files, is left for the reader to fill in.
LONGEST_WORD, MOST_FILES = 1000, 20
MOST_OPTIONS = 25


class Command(NamedTuple):
    """A command is in three parts, since the script puts the edges between the last two."""

    start: str
    rows: str  # the options that pick one group's rows, and its scale
    names: str
    scale: Scale


def command_of(fit: Bands, group: str | None = None) -> Command:
    """The command reads the rows that the fit or its group read, and sets aside the same ones."""
    part, reading = fit if group is None else fit.groups[group], fit.reading
    options = [
        ("--column", reading.column),
        ("--weight", reading.weight),
        ("--divide-by", reading.divide_by),
        ("--sum-per", reading.sum_per),
        *fit.source.options,
        *(("--where", condition) for condition in reading.where),
    ]
    if len(options) > MOST_OPTIONS:
        options[MOST_OPTIONS:] = [("OTHER_OPTIONS", True)]
    # No condition picks out blank cells, or orders whose lines are in several groups.
    if group and reading.sum_per is None:
        rows = [("--where", f'{reading.by}="{group}"')]
    else:
        rows = [] if reading.by is None else [("--by", reading.by)]
    scale = part.scale
    if scale == "linear" and part.band_0:  # `fixed` sets prices aside only on the log scale
        if reading.is_derived or reading.column is None:
            scale = "log"
        else:
            rows.append(("--where", f"{reading.column}>0"))
    if scale == "log":
        rows.append(("--scale", "log"))
    names = fit.names or []
    can_name = bool(names) and not any("," in name for name in names)
    return Command(
        " ".join(
            [
                "pricebands fixed",
                _files(fit.source.files),
                *(_option(*one) for one in options if one[1]),
            ]
        ),
        " ".join(_option(*one) for one in rows),
        _option("--names", ",".join(names)) if can_name else "",
        scale,
    )


def in_full(command: Command, edges: list[float]) -> str:
    """This writes the command for some edges, as the script does once they have moved."""
    listed = ",".join(repr(float(edge)).removesuffix(".0") for edge in edges)
    cut = _option("--edges", listed, longest=len(listed)) if edges else "-k 1"
    return " ".join(filter(None, (command.start, command.rows, cut, command.names)))


def names_files(names: tuple[str, ...]) -> bool:
    """Two files of one name were in different folders, and one of them must not be read twice."""
    return 0 < len(set(names)) == len(names) <= MOST_FILES


def _files(names: tuple[str, ...]) -> str:
    if not names_files(names):
        return "FILE"
    return shlex.join(f"./{name}" if name.startswith("-") else name for name in names)


def _option(flag: str, value: str | bool | None, longest: int = LONGEST_WORD) -> str:
    if not isinstance(value, str):
        return flag
    word = shlex.quote(value)
    if len(word) > longest:
        word = "TOO_LONG_TO_SHOW"
    return f"{flag}{'=' if value.startswith('-') else ' '}{word}"
