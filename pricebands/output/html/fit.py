"""This module writes the page of a fit, on which the reader can move the edges."""

import base64
import hashlib
import json
from dataclasses import asdict, replace
from importlib.resources import files

from jinja2.utils import htmlsafe_json_dumps

from pricebands.core.limits import MAX_K
from pricebands.core.model import Json
from pricebands.core.wording import counted, fraction, group_name, printable
from pricebands.output import palette
from pricebands.output.html import charts, templates
from pricebands.output.html.fit_command import command_of, in_full, names_files
from pricebands.output.html.fit_sums import bar_limits, sums_of
from pricebands.results.bands import Bands
from pricebands.results.table import Table

MOST_BYTES = 950_000
# The page first tries so many groups, and so many rows in a table. It halves both until it fits.
MOST_ROWS = 1024
# The cells of sums: for all rows, at least for one group, and shared by the groups for each row.
MOST_CELLS, FEWEST_CELLS, CELLS_PER_ROW = 6000, 100, 24
LONGEST_NAME, LONGEST_SENTENCE = 200, 2000


def to_fit_page(fit: Bands, title: str | None) -> str:
    """This writes the page, with as many of the groups and bands as its size allows."""
    script = files(__package__).joinpath("fit.js").read_text(encoding="utf-8")
    tables, can_move = fit.tables(), _can_move(fit)
    shared: Json = {
        "title": _cut(title or "Price bands"),
        "subtitle": f"{_cut(tables[0].title)}: {tables[0].subtitle}",
        "is_too_fine": fit.prices is not None and fit.k > MAX_K,
        "most_bands": MAX_K,
    }
    if can_move:
        shared |= {
            "script": script,
            "digest": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            "distribution": charts.distribution_of(_briefly_named(fit), "rows"),
            "key": [(_cut(one.label), palette.colour_of(one.band, fit.k)) for one in fit.bands],
            "command": in_full(command_of(fit), fit.edges),
            "lacks_file": not names_files(fit.source.files),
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
    """The script gets a view of all rows, and one of each of the largest groups."""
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
        "namesOption": command.names,
        "names": [_cut(name) for name in fit.names or ()],
        "currency": {side: _cut(sign) for side, sign in asdict(reading.currency).items()},
        "noun": reading.noun,
        "weight": _cut(reading.weight or "Weight"),
        "positiveOnly": fit.positive_only,
        "mostBands": MAX_K,
        "ramp": [palette.colour_of(band, 5) for band in range(1, 6)],
        "grey": palette.GREY,
    }


def _view(fit: Bands, group: str | None, cells: int) -> Json:
    part, command = fit if group is None else fit.groups[group], command_of(fit, group)
    assert part.prices is not None
    limits = bar_limits(part.prices, command.scale, part.edges)
    view = {
        "name": f"All {fit.reading.noun}s" if group is None else _cut(group_name(group)),
        "scale": command.scale,
        "options": command.rows,
        "fitted": part.edges,
        "limits": limits,
        **sums_of(part.prices, command.scale, [*part.edges, *limits], cells),
    }
    if part.band_0:
        view["aside"] = {"count": part.band_0.count, "weight": part.band_0.weight}
    if "firmness" in part.details:
        view["firmness"] = part.details["firmness"]["edges"]
    if command.scale != part.scale:
        view["remark"] = "This GVF is on the log scale, on which the command sets aside band 0."
    elif fraction(part.fitted_gvf) != fraction(part.scores.gvf):
        view["remark"] = (
            "This GVF takes extreme prices as they are, as the command does. The fit held them "
            f"back, which gave {fraction(part.fitted_gvf)}."
        )
    return view


def _briefly_named(fit: Bands) -> Bands:
    weight = fit.reading.weight
    return replace(fit, reading=replace(fit.reading, weight=weight and _cut(weight)))


def _shortened(table: Table, most: int) -> Table:
    """A table keeps its first rows, and the start of each long text."""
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
            f"This page has no room for {counted(more, 'more line')}. A .csv file has all."
        )
    columns = [replace(column, title=_cut(column.title)) for column in table.columns]
    return replace(table, title=_cut(table.title), columns=columns, rows=rows, notes=notes)


def _cut(text: str, most: int = LONGEST_NAME) -> str:
    return printable(text if len(text) <= most else text[: most - 1] + "…")
