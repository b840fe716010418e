"""The sides are named and given their columns here, for the command line and Python alike."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from pricebands.core.errors import flag, require
from pricebands.core.wording import counted, printable
from pricebands.jobs.report.options import ReportOptions
from pricebands.jobs.saved_reading import is_same_name
from pricebands.reading import ReadOptions

FEWEST_SIDES, MOST_SIDES = 2, 8
_PACKED = (".gz", ".bz2", ".zst", ".xz", ".zip")


def side_names(files: Sequence[str | None], given: Sequence[str] | None) -> list[str]:
    """Sides take the names that were given, or else their files'. A frame has None for a file."""
    require(
        FEWEST_SIDES <= len(files) <= MOST_SIDES,
        f"versus compares two to eight files or frames, one for each side, and got {len(files)}."
        + (" For one alone, use report." if len(files) == 1 else ""),
    )
    if given is None:
        return _told_apart(files)
    names = [printable(str(name)).strip() for name in given]
    require(
        len(names) == len(files),
        f"{flag('--sides')} has {counted(len(names), 'name')} for {len(files)} sides.",
    )
    require(all(names) and len(set(names)) == len(names), "each side needs a name of its own.")
    return names


def _told_apart(files: Sequence[str | None]) -> list[str]:
    """Each side takes the first of its possible names that no other side could take there."""
    choices = [_possible_names(file, number) for number, file in enumerate(files, 1)]
    levels = list(zip(*choices, strict=True))
    names = [
        next(name for name, level in zip(own, levels, strict=True) if level.count(name) == 1)
        for own in choices
    ]
    return names if len(set(names)) == len(names) else list(levels[-1])


def _possible_names(file: str | None, number: int) -> list[str]:
    if file is None:
        return [f"Side {number}"] * 4
    path = PurePath(os.path.abspath(file))
    stem = PurePath(path.stem).stem if path.suffix.lower() in _PACKED else path.stem
    stem = "standard input" if file == "-" else stem
    names = stem, f"{path.parent.name}/{stem}", path.name, f"{stem} ({number})"
    return list(map(printable, names))


def side_columns(columns: Sequence[str], sides: int) -> list[tuple[str, ...]]:
    """The price column is guessed, named once for all sides, or named once for each."""
    require(
        len(columns) in (0, 1, sides),
        f"{flag('--column')} names {len(columns)} columns for {sides} sides. Name one for all, or "
        "one for each.",
    )
    return [(one,) for one in columns] if len(columns) == sides else [tuple(columns)] * sides


def side_reading(options: ReportOptions, given: ReadOptions) -> ReadOptions:
    """A side is read as a report reads it, but with no groups."""
    require(
        given.by is None and not options.columns.names("across"),
        f"versus takes no {flag('--by')} or {flag('--across')}. Pick one category with "
        f"{flag('--where')}.",
    )
    reading = options.reading(given)
    assert reading.report
    reading = replace(reading, report=replace(reading.report, guesses_across=False))
    saved_column = options.saved.reading.column if options.saved else None
    if saved_column and given.columns and not is_same_name(given.columns[0], saved_column):
        # That the saved column held line totals says nothing about another side's column.
        return replace(reading, divide_by=given.divide_by)
    return reading
