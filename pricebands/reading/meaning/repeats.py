"""Exports that overlap repeat whole orders, cell for cell. Such an order counts once."""

from collections.abc import Callable, Iterable

import numpy as np

from pricebands.core.model import NO_ID, Fingerprints, Ints, Mask
from pricebands.core.plan import Plan
from pricebands.reading.cells.fingerprints import mixed
from pricebands.reading.lines import Lines


def _keys(lines: Lines, plan: Plan) -> Fingerprints:
    """An order is known by its number and its day. A line with no number has no key."""
    ids = lines.column(plan.of("order")[0])
    keys = mixed(ids, *map(lines.column, plan.of("date")))
    return np.where(ids == NO_ID, NO_ID, keys)


def share_an_order(parts: Iterable[Lines], plan: Plan) -> bool:
    """Tell whether any order stands in two files."""
    keys, files = [], []
    for lines in parts:
        own, numbers = _keys(lines, plan), lines.file_numbers
        starts = np.append(True, (own[1:] != own[:-1]) | (numbers[1:] != numbers[:-1]))
        keys.append(own[starts & (own != NO_ID)])
        files.append(numbers[starts & (own != NO_ID)].astype(np.int32))
    all_keys = np.concatenate(keys)
    ranked = np.sort(all_keys)
    rows = np.isin(all_keys, ranked[1:][ranked[1:] == ranked[:-1]])
    in_files = mixed(all_keys[rows], np.concatenate(files)[rows])
    return len(np.unique(in_files)) > len(np.unique(all_keys[rows]))


def repeated_lines(parts: Iterable[Lines], plan: Plan) -> Callable[[Lines], Mask]:
    """Give the test for the lines whose whole order stands in an earlier file too."""
    found = [
        _by_order(_keys(lines, plan), lines.file_numbers, lines.cells)
        for lines in parts
        if lines.cells is not None
    ]
    keys, files, cells = _by_order(*(np.concatenate(column) for column in zip(*found, strict=True)))
    order = np.lexsort((files, cells, keys))
    keys, files, cells = keys[order], files[order], cells[order]
    is_shared = (keys[1:] == keys[:-1]) & (keys[1:] != NO_ID)
    is_repeated = is_shared & (cells[1:] == cells[:-1])
    # With no dates, numbers that mostly stand for other orders have restarted, and agree by chance.
    if not plan.of("date") and 2 * is_repeated.sum() < is_shared.sum():
        is_repeated[:] = False
    dropped = mixed(keys[1:][is_repeated], files[1:][is_repeated])
    return lambda lines: np.isin(mixed(_keys(lines, plan), lines.file_numbers), dropped)


def _by_order(
    keys: Fingerprints, files: Ints, cells: Fingerprints
) -> tuple[Fingerprints, Ints, Fingerprints]:
    """Add up the lines' fingerprints for each order in each file."""
    _, firsts, places = np.unique(mixed(keys, files), return_index=True, return_inverse=True)
    sums = np.zeros(len(firsts), np.uint64)
    np.add.at(sums, places, cells)
    return keys[firsts], files[firsts], sums
