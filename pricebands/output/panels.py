"""A table that is too wide is split into several, which each repeat its first column."""

from collections.abc import Sequence
from dataclasses import replace

from pricebands.results.table import Table


def panels(table: Table, widths: Sequence[int], most: int) -> list[Table]:
    """This splits the table so that no part is wider than `most`, in the units of `widths`."""
    blocks: list[list[int]] = []
    for index, column in enumerate(table.columns[1:], 1):
        if column.follows and blocks:
            blocks[-1].append(index)
        else:
            blocks.append([index])
    parts = [[0]]
    for block in blocks:
        if len(parts[-1]) > 1 and sum(widths[index] for index in parts[-1] + block) > most:
            parts.append([0])
        parts[-1] += block
    return [
        replace(
            table,
            columns=[table.columns[index] for index in part],
            rows=[replace(row, cells=[row.cells[index] for index in part]) for row in table.rows],
        )
        for part in parts
    ]
