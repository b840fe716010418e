"""What all writers share: colours, nouns, and how a table that is too wide is split."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from rich.cells import cell_len

from pricebands.analyses.result import Table
from pricebands.core.model import Unit
from pricebands.core.wording import say

# From cheap to dear. Each is darker than the last, so the order shows in grey and to any eye.
_RAMP = ("#f2c14e", "#8fc46d", "#2fa39a", "#2f74b0", "#52479b")
# Clusters have no order. These are told apart with any kind of colour blindness.
_UNORDERED = (
    "#3b8fd0",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#9a8fd8",
    "#b5a800",
)
GREY, ACCENT, INK = "#a3a9b0", _RAMP[3], "#1f2933"


def unit_noun(unit: Unit) -> str:
    """Name what a chart counts, as in `share of rows`."""
    return say("orders") if unit == "order" else say("rows")


def colour_of(band: int, bands: int | None) -> str:
    """Give a band's colour among so many. Band 0 is grey, and None stands for clusters."""
    if band == 0:
        return GREY
    if bands is None:
        return _UNORDERED[(band - 1) % len(_UNORDERED)]
    if bands == 1:
        return ACCENT
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in _RAMP]).T
    places = np.linspace(1, bands, len(_RAMP))
    return "#" + bytes(round(float(np.interp(band, places, part))) for part in stops).hex()


def ink_on(colour: str) -> str:
    """Pick dark or white text, whichever can be read on the colour."""
    red, green, blue = bytes.fromhex(colour[1:])
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 140 else "#ffffff"


def heat(colour: str, share: float) -> str:
    """Lay the colour over white by a cell's share, and stays pale enough for dark text."""
    strength, parts = 0.06 + 0.56 * min(max(share, 0), 1), bytes.fromhex(colour[1:])
    return "#" + bytes(round(255 + (part - 255) * strength) for part in parts).hex()


def panels(table: Table, widths: Sequence[int], most: int) -> list[Table]:
    """Split the table so that no part is wider than `most`, in the units of `widths`."""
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


# A word or an amount, or else one character, with the marks that may not start or end a line.
_UNBROKEN = re.compile(r"[（“]*(?:[^\s\u2e80-\uffff]+[万亿元年月日]*|\S)[，。：；、）”]*\s*")


def breaks_without_spaces(text: str, width: int) -> list[int]:
    """List where the lines start in a text whose script has no spaces between its words."""
    starts, start = [], 0
    for piece in _UNBROKEN.finditer(text):
        if piece.start() > start and cell_len(text[start : piece.end()].rstrip()) > width:
            starts.append(start := piece.start())
    return starts
