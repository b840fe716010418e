"""Write the page of a fit, on which the reader can move the edges."""

import base64
import hashlib
import json
import math
import shlex
from dataclasses import asdict, replace
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from jinja2.utils import htmlsafe_json_dumps

from pricebands.analyses.fit.result import Bands
from pricebands.analyses.fit.tables import firm_edges, in_bands, tables_of
from pricebands.analyses.result import Table
from pricebands.core.errors import MAX_K
from pricebands.core.model import Floats, Json, Prices, ReadSettings, Scale, from_scale, to_scale
from pricebands.core.wording import (
    amount,
    fraction,
    group_name,
    joined,
    not_positive_label,
    printable,
    say,
    say_counted,
    subject_of,
    unit_title,
)
from pricebands.engine.edges import grids, roundest
from pricebands.output import style as palette
from pricebands.output.binning import Bins
from pricebands.output.html import charts, templates

# A longer word, or a longer list of files, is left for the reader to fill in.
LONGEST_WORD, MOST_FILES = 1000, 20
MOST_OPTIONS = 25
FEWEST_BARS, MOST_BARS = 16, 60
MOST_BYTES = 950_000
# The page first tries so many groups, and so many rows in a table. It halves both until it fits.
MOST_ROWS = 1024
# The cells of sums: for all rows, at least for one group, and shared by the groups for each row.
MOST_CELLS, FEWEST_CELLS, CELLS_PER_ROW = 6000, 100, 24
LONGEST_NAME, LONGEST_SENTENCE = 200, 2000


class KeepingCommand(NamedTuple):
    """A command in three parts, since the script puts the edges between the last two."""

    start: str
    rows: str  # the options that pick one group's rows, and its scale
    names: str
    scale: Scale


def command_of(fit: Bands, group: str | None = None) -> KeepingCommand:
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
    if group and reading.unit != "order":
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
    return KeepingCommand(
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


def _written_per_unit(reading: ReadSettings) -> int | None:
    """Give what the file writes for a price of 1, or None if its rows may differ in that."""
    if reading.cents_except is None or reading.currency_code in reading.cents_except:
        return 1
    return None if reading.currency_code is None else 100


def _caveats(fit: Bands) -> list[str]:
    """Say where `fixed` reads the file in another way than the fit did."""
    caveats = []
    if _written_per_unit(fit.reading) == 100:
        caveats.append(say("The file has its amounts in cents, so these edges are in cents too."))
    if not_sold := fit.input.skipped.not_sold:
        caveats.append(
            say_counted(
                "This command also counts {count} cancelled, refunded or unpaid row, which this "
                "page leaves out.",
                "This command also counts {count} cancelled, refunded or unpaid rows, which this "
                "page leaves out.",
                not_sold,
            )
        )
    elif fit.reading.layout is not None:
        caveats.append(
            say(
                "This command does not read the rows as a report does, so it may count other "
                "rows than this page."
            )
        )
    return caveats


def _in_full(fit: Bands) -> str | None:
    """Write the command for the fitted edges, as the script does once they have moved."""
    if (factor := _written_per_unit(fit.reading)) is None:
        return None
    command = command_of(fit)
    edges = fit.edges if factor == 1 else [float(f"{edge * factor:.15g}") for edge in fit.edges]
    listed = ",".join(repr(float(edge)).removesuffix(".0") for edge in edges)
    cut = _option("--edges", listed, longest=len(listed)) if edges else "-k 1"
    return " ".join(filter(None, (command.start, command.rows, cut, command.names)))


def _names_files(names: tuple[str, ...]) -> bool:
    """Say whether the command can name the files. Two of one name were in different folders."""
    return 0 < len(set(names)) == len(names) <= MOST_FILES


def _files(names: tuple[str, ...]) -> str:
    if not _names_files(names):
        return "FILE"
    return shlex.join(f"./{name}" if name.startswith("-") else name for name in names)


def _option(flag: str, value: str | bool | None, longest: int = LONGEST_WORD) -> str:
    if not isinstance(value, str):
        return flag
    word = shlex.quote(value)
    if len(word) > longest:
        word = "TOO_LONG_TO_SHOW"
    return f"{flag}{'=' if value.startswith('-') else ' '}{word}"


def _bar_limits(prices: Prices, scale: Scale, edges: list[float]) -> list[float]:
    """Give the limits of equally wide bars, each moved by up to 1% to be a short number."""
    count = int(np.clip(1.5 * math.sqrt(prices.rows), FEWEST_BARS, MOST_BARS))
    low, high = Bins.over(prices, scale, edges, count).limits[[0, -1]]
    slack = (high - low) / count / 200
    # The ends move outwards, so that the lowest and the highest price lie inside a bar.
    marks = np.linspace(low - 2 * slack, high + 2 * slack, count + 1)
    spans = zip(from_scale(marks - slack, scale), from_scale(marks + slack, scale), strict=True)
    return sorted({roundest(above, up_to) for above, up_to in spans})


def sums_of(prices: Prices, scale: Scale, needed: list[float], most: int) -> Json:
    """Sum the prices in cells, each from its start to the next, which no edge there splits.

    Up to `most` distinct prices have a cell each. More share the cells of a grid, which has the
    `needed` prices in it. The GVF then needs each cell's mean, and the variation inside the cells.
    """
    values = prices.values
    is_grid = len(values) > most
    starts = _grid(values, needed, most) if is_grid else values
    cell = np.searchsorted(starts, values, "right") - 1

    def added(numbers: Floats) -> Floats:
        return np.asarray(np.bincount(cell, numbers, len(starts)), dtype=float)

    weights = added(prices.weights)
    sums: Json = {"starts": _brief(starts), "counts": _brief(added(prices.counts))}
    if (prices.weights != prices.counts).any():
        sums["weights"] = _brief(weights)
    if is_grid:
        points = to_scale(values, scale)
        points = points - points[len(points) // 2]  # this keeps cents beside a trillion
        means = added(points * prices.weights) / np.where(weights, weights, 1)
        within = float(((points - means[cell]) ** 2 * prices.weights).sum())
        sums |= {"means": _brief(means), "within": within}
    return sums


def _grid(values: Floats, needed: list[float], most: int) -> Floats:
    """Pick the cells' starts: round numbers first, then where the prices lie thickest."""
    round_ones = values[:0]
    for finer in grids(values):
        more = np.union1d(round_ones, finer[(values[0] < finer) & (finer <= values[-1])])
        if len(more) > most * 0.9:
            break
        round_ones = more
    spare = min(most - len(round_ones), most // 4)
    ranks = np.linspace(1, len(values) - 1, spare + 1).astype(int)
    between = [roundest(values[low], values[high]) for low, high in pairwise(ranks) if low < high]
    return np.unique(np.concatenate((values[:1], needed, round_ones, between)))


def _brief(numbers: Floats) -> list[float]:
    """Drop the `.0` of whole numbers."""
    return [int(one) if one.is_integer() and abs(one) < 1e15 else one for one in numbers.tolist()]


def to_fit_page(fit: Bands, title: str | None) -> str:
    """Write the page, with as many of the groups and bands as its size allows."""
    script = files(__package__).joinpath("fit.js").read_text(encoding="utf-8")
    tables, can_move = tables_of(fit), _can_move(fit)
    subtitle = say("{subject}: {what}", subject=_cut(tables[0].title), what=tables[0].subtitle)
    shared: Json = {
        "title": _cut(title or say("Price bands")),
        "subtitle": subtitle,
        "is_too_fine": fit.prices is not None and fit.k > MAX_K,
        "most_bands": MAX_K,
    }
    if can_move:
        shared |= {
            "script": script,
            "digest": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            "distribution": charts.distribution_of(_briefly_named(fit), palette.unit_noun("row")),
            "key": [(_cut(one.label), palette.colour_of(one.band, fit.k)) for one in fit.bands],
            "command": _in_full(fit),
            "caveats": _caveats(fit),
            "lacks_file": not _names_files(fit.source.files),
            "by": _cut(fit.reading.by or ""),
        }
    room = MOST_ROWS
    while True:
        page = (
            templates()
            .get_template("fit.html")
            .render(
                tables=[_shortened(table, room) for table in tables],
                data=htmlsafe_json_dumps(_data(fit, room), json.dumps, separators=(",", ":"))
                if can_move
                else None,
                **shared,
            )
        )
        if len(page.encode(errors="replace")) <= MOST_BYTES or room == 1:
            return page
        room //= 2


def _can_move(fit: Bands) -> bool:
    return fit.prices is not None and len(fit.prices) > 0 and fit.k <= MAX_K


def _data(fit: Bands, room: int) -> Json:
    """Give the script a view of all rows, and one of each of the largest groups."""
    movable = [name for name, group in fit.groups.items() if _can_move(group)]
    largest = sorted(movable, key=lambda name: -fit.groups[name].input.used)[:room]
    cells = min(max(room * CELLS_PER_ROW // max(len(largest), 1), FEWEST_CELLS), MOST_CELLS)
    command, reading = command_of(fit), fit.reading
    return {
        "views": [
            _view(fit, None, MOST_CELLS),
            *(_view(fit, one, cells) for one in sorted(largest)),
        ],
        "groups": len(fit.groups),
        "command": command.start,
        "writtenPerUnit": _written_per_unit(reading),
        "decimal": reading.decimal,
        "subject": _cut(subject_of(reading)),
        "by": _cut(reading.by or ""),
        "namesOption": command.names,
        "names": [_cut(name) for name in fit.names or ()],
        "currency": {side: _cut(sign) for side, sign in asdict(reading.currency).items()},
        "words": _words(fit, len(largest)),
        "positiveOnly": fit.positive_only,
        "mostBands": MAX_K,
        "ramp": [palette.colour_of(band, 5) for band in range(1, 6)],
        "grey": palette.GREY,
    }


def _words(fit: Bands, groups_shown: int) -> dict[str, str]:
    """Give every text that the script shows. It fills in the placeholders that are left."""
    low, high, price, number = "{low}", "{high}", "{price}", "{number}"
    unit, weight = fit.reading.unit, _cut(fit.reading.weight or say("Weight"))
    return {
        "joined": joined(["{text}", "{more}"]),
        "allPrices": say("All prices"),
        "under": say("Under {high}", high=high),
        "andUp": say("{low} and up", low=low),
        "between": say("{low}–{high}", low=low, high=high),
        "fromNegative": say("{low} to {high}", low=low, high=high),
        "notPositive": not_positive_label(),
        "band": say("Band"),
        "from": say("From"),
        "range": say("Range"),
        "count": unit_title(unit),
        "weight": weight,
        "share": say("Share"),
        "gvf": say("GVF"),
        "movedGvf": say("GVF (fitted: {gvf})", gvf="{gvf}"),
        "heading": say("{subject}: {what}", subject="{subject}", what="{what}"),
        "ofGroup": say(
            "{subject} for {column} = {group}",
            subject="{subject}",
            column="{column}",
            group="{group}",
        ),
        "movedToOne": say("1 band, changed on this page"),
        "moved": say("{number} bands, changed on this page", number=number),
        "notMeasured": say("This edge's firmness was not measured."),
        "undone": say("The last change is undone."),
        "copied": say("The command is copied."),
        "notCopied": say("The browser would not copy the command, so it is selected for you."),
        "edge": say("Edge {number}", number=number),
        "startsAt": say("Band {number} starts at", number=number),
        "removeThis": say("Remove this edge"),
        "remove": say("Remove edge {number}", number=number),
        "added": say("There is a new edge at {price}.", price=price),
        "removed": say("The edge at {price} is gone.", price=price),
        "noRoom": say("No band has two different prices to put an edge between."),
        "notAPrice": say("An edge is a price above zero, such as {price}.", price=price)
        if fit.positive_only
        else say("An edge is a price, such as {price}.", price=price),
        "taken": say("There is already an edge at {price}.", price=price),
        "snapped": say(
            "The edge went to {price}, the nearest price at which this page has exact figures.",
            price=price,
        ),
        "byCount": charts.height_remark(palette.unit_noun(unit)),
        "byWeight": charts.height_remark(weight),
        "logAxis": say("Each doubling of the price takes the same room on the axis."),
        "cutAxis": say("A few unusual prices lie beyond the ends of the chart, and are counted."),
        "grid": say(
            "There are too many prices to hold them all, so edges snap to the marks under the "
            "chart, where every figure is exact."
        ),
        "firmness": say(
            "A shaded range held nine in ten of a fitted edge's places when the rows were "
            "resampled."
        ),
        "leftOut": say(
            "The list has the {shown} largest of {count} groups.",
            shown=amount(groups_shown),
            count=amount(len(fit.groups)),
        ),
    }


def _view(fit: Bands, group: str | None, cells: int) -> Json:
    part, command = fit if group is None else fit.groups[group], command_of(fit, group)
    assert part.prices is not None
    limits = _bar_limits(part.prices, command.scale, part.edges)
    whole = say("All orders") if fit.reading.unit == "order" else say("All rows")
    view = {
        "name": whole if group is None else _cut(group_name(group)),
        "what": say("{bands} by {method}", bands=in_bands(part.k), method=part.method),
        "scale": command.scale,
        "options": command.rows,
        "fitted": part.edges,
        "limits": limits,
        **sums_of(part.prices, command.scale, [*part.edges, *limits], cells),
    }
    if part.band_0:
        view["aside"] = {"count": part.band_0.count, "weight": part.band_0.weight}
    if "firmness" in part.details:
        view["firmness"] = [
            {**one, "verdict": _verdict(part, one["edge"], one["returns"])}
            for one in part.details["firmness"]["edges"]
        ]
    if command.scale != part.scale:
        view["remark"] = say(
            "This GVF is on the log scale, on which the command sets aside band 0."
        )
    elif fraction(part.fitted_gvf) != fraction(part.scores.gvf):
        view["remark"] = say(
            "This GVF takes extreme prices as they are, as the command does. The fit held them "
            "back, which gave {gvf}.",
            gvf=fraction(part.fitted_gvf),
        )
    return view


def _verdict(fit: Bands, edge: float, returns: float) -> str:
    """Say whether an edge is firm. The share is rounded down, so that it agrees with the word."""
    if fit.method == "fixed" and fit.options.keys() & {"edges", "step"}:
        return say("You set this edge, so no sample can move it.")
    share = f"{math.floor(round(100 * returns, 6))}%"
    if edge in firm_edges(fit):
        return say("Firm: it came back in {share} of resamples.", share=share)
    return say("Not firm: it came back in {share} of resamples.", share=share)


def _briefly_named(fit: Bands) -> Bands:
    weight = fit.reading.weight
    return replace(fit, reading=replace(fit.reading, weight=weight and _cut(weight)))


def _shortened(table: Table, most: int) -> Table:
    """Keep a table's first rows, and the start of each long text."""
    rows = [
        replace(
            row,
            cells=[
                _cut(column.text(cell)) if column.is_text else cell
                for column, cell in zip(table.columns, row.cells, strict=True)
            ],
        )
        for row in table.rows[:most]
    ]
    notes = [_cut(note, LONGEST_SENTENCE) for note in table.notes]
    if more := len(table.rows) - len(rows):
        notes.append(
            say_counted(
                "This page has no room for {count} more line. A .csv file has all.",
                "This page has no room for {count} more lines. A .csv file has all.",
                more,
            )
        )
    columns = [replace(column, title=_cut(column.title)) for column in table.columns]
    return replace(table, title=_cut(table.title), columns=columns, rows=rows, notes=notes)


def _cut(text: str, most: int = LONGEST_NAME) -> str:
    return printable(text if len(text) <= most else text[: most - 1] + "…")
