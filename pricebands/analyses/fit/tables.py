"""The tables of a fit, and of how firm its edges are."""

import math
from collections.abc import Sequence
from dataclasses import replace

from pricebands.analyses.fit.result import Band, Bands
from pricebands.analyses.result import Column, MoneyColumn, Row, Table, score_facts, subtitle
from pricebands.core.wording import (
    decimals_of,
    fraction,
    group_name,
    in_units,
    listed,
    money,
    phrase,
    say,
    say_counted,
    subject_of,
    unit_title,
)
from pricebands.engine.firmness import NEAR
from pricebands.methods import METHODS
from pricebands.methods.base import Method

# An edge is firm if it came back in at least this share of the resamples.
FIRM = 0.9
MOST_NAMED = 8
_RESAMPLED = {
    "row": (
        phrase(
            "An edge came back if at most {share} of the rows lay between it and a resample's "
            "nearest edge."
        ),
        phrase("{count} resamples of the rows"),
    ),
    "product": (
        phrase(
            "An edge came back if at most {share} of the products lay between it and a resample's "
            "nearest edge."
        ),
        phrase("{count} resamples of the products"),
    ),
    "order": (
        phrase(
            "An edge came back if at most {share} of the orders lay between it and a resample's "
            "nearest edge."
        ),
        phrase("{count} resamples of the orders"),
    ),
}
# With no more groups than this, each gets a whole table.
TABLES_UP_TO = 6


def firm_edges(bands: Bands) -> list[float]:
    """Give the edges that came back often enough to be called firm."""
    found = bands.details["firmness"]["edges"] if "firmness" in bands.details else []
    return [one["edge"] for one in found if one["returns"] >= FIRM]


def firmness_tables(bands: Bands, title: str, explains: bool = False) -> list[Table]:
    """Give a table of the edges, or no table if their firmness was not asked for."""
    if "firmness" not in bands.details:
        return []
    firmness = bands.details["firmness"]
    if not firmness["edges"]:
        return [
            Table(title, conclusion=say("There is only one band, so there is no edge to test."))
        ]
    columns = [
        Column(say("Edge"), decimals=None),
        Column(say("Came back"), "share"),
        Column(say("Range from"), decimals=None),
        Column(say("Range to"), decimals=None),
    ]
    rows = [
        Row([one["edge"], one["returns"], one["low"], one["high"]]) for one in firmness["edges"]
    ]
    came_back, what = _RESAMPLED["product" if "products" in bands.details else bands.reading.unit]
    notes = (
        say(came_back, share=f"{NEAR:.0%}"),
        say(
            "The range held nine in ten of those nearest edges. With new data, count on "
            "only about three in four."
        ),
    )
    what = say(what, count=f"{firmness['resamples']:,}")
    return [
        Table(
            title, what, columns, rows, notes=notes if explains else (), conclusion=_verdict(bands)
        )
    ]


def _verdict(bands: Bands) -> str:
    if bands.method == "fixed" and "edges" in bands.options:
        return say(
            "You gave these edges, so no sample can move them, whether or not they suit the prices."
        )
    if bands.method == "fixed" and "step" in bands.options:
        return say(
            "Your step sets these edges, so no sample can move them, "
            "whether or not they suit the prices."
        )
    firm = [money(edge, bands.reading.currency) for edge in firm_edges(bands)]
    named = listed(firm, MOST_NAMED)
    if 1 < len(firm) <= MOST_NAMED:
        named = say("{first} and {second}", first=listed(firm[:-1], MOST_NAMED), second=firm[-1])
    values = {"edges": named, "share": f"{FIRM:.0%}"}
    if not firm:
        return say(
            "No edge is firm: none came back in at least {share} of the resamples.", **values
        )
    if len(firm) == len(bands.edges):
        return say(
            "Every edge is firm: each came back in at least {share} of the resamples.", **values
        )
    return say_counted(
        "Only the edge at {edges} is firm: it came back in at least {share} of the resamples.",
        "Only the edges at {edges} are firm: each came back in at least {share} of the resamples.",
        len(firm),
        **values,
    )


def in_bands(count: int) -> str:
    """Write a count of bands, as in `5 bands`."""
    return say_counted("{count} band", "{count} bands", count)


def tables_of(bands: Bands) -> list[Table]:
    """Give a table of all rows, and then a table for each group or one line for each."""
    what = say("{bands} by {method}", bands=in_bands(bands.k), method=bands.method)
    overall = _table(bands, subject_of(bands.reading), what)
    facts = score_facts(bands.scores)
    if _method(bands).clips_extremes:  # its other scores would be a junk price's to set
        facts = ((say("GVF"), fraction(bands.fitted_gvf)),)
    overall = replace(overall, facts=facts, notes=bands.details.get("notes", ()))
    tables = [overall, *firmness_tables(bands, say("Firmness"), explains=True)]
    if len(bands.groups) > TABLES_UP_TO:
        return [*tables, _one_line_each(bands)]
    for name, group in bands.groups.items():
        title = f"{bands.reading.by} = {group_name(name)}"
        what = say("{bands}, GVF {gvf}", bands=in_bands(group.k), gvf=fraction(group.fitted_gvf))
        tables.append(_table(group, title, what, is_group=True))
        tables += firmness_tables(group, say("Firmness for {group}", group=title))
    return tables


def _method(bands: Bands) -> type[Method]:
    return METHODS.get(bands.method, Method)


def price_decimals(bands: Sequence[Band]) -> int:
    """Prices get enough decimals to tell typical ones apart, and none if whole and large."""
    seen = [price for band in bands for price in (band.min, band.max) if price is not None]
    smallest = min((abs(band.median) for band in bands if band.median), default=1)
    if smallest < 0.1:
        return min(2 - math.floor(math.log10(smallest)), 12)
    return 0 if smallest >= 100 and not any(map(decimals_of, seen)) else 2


def _typical(bands: Bands) -> tuple[str, str]:
    """Give the title of the column of typical prices, and the field that holds them."""
    if _method(bands).clips_extremes:
        return say("Median"), "median"
    if _method(bands).loss == "absolute":
        return say("Medoid"), "center"
    return (say("Geometric mean") if bands.scale == "log" else say("Mean")), "center"


def _table(bands: Bands, title: str, what: str, is_group: bool = False) -> Table:
    reading, decimals = bands.reading, price_decimals(bands.bands)
    shown = [bands.band_0, *bands.bands] if bands.band_0 else list(bands.bands)
    typical, typical_field = _typical(bands)
    fields = {"band": Column(say("Band"))}
    if bands.names:
        fields["label"] = Column(say("Name"), "name")
    fields |= {"range": Column(say("Range"), "text"), "count": Column(unit_title(reading.unit))}
    if any(band.weight != band.count for band in shown):
        fractional = any(band.weight % 1 for band in shown)
        fields["weight"] = Column(reading.weight or say("Weight"), decimals=2 if fractional else 0)
    is_large = max(abs(band.total) for band in shown) >= 1e5
    fields |= {
        "share": Column(say("Share"), "share", drawn="bars"),
        typical_field: MoneyColumn(typical, decimals=decimals),
        "total": MoneyColumn(say("Total"), decimals=0 if is_large else decimals, may_round=True),
    }
    rows = []
    for band in shown:
        cells = {name: getattr(band, name) for name in fields}
        if not band.band:
            cells |= {"share": None} | ({"label": ""} if bands.names else {})
        rows.append(Row(list(cells.values()), band=band.band))
    if reading.unit != "row":
        count = in_units(sum(band.count for band in shown), reading.unit)
        what = say("{what}, {count}", what=what, count=count)
    taken = bands.input.taking_back() if bands.band_0 else bands.input
    return Table(
        title,
        what if is_group and reading.unit != "row" else subtitle(what, taken, bands.scale),
        columns=list(fields.values()),
        rows=rows,
        bands=bands.k,
    )


def _one_line_each(bands: Bands) -> Table:
    columns = [
        Column(bands.reading.by or "", "name"),
        Column(unit_title(bands.reading.unit)),
        Column("k"),
        Column(say("GVF"), "score"),
        Column(say("Largest"), "share"),
        Column(say("Edges"), "prices"),
    ]
    if has_firmness := "firmness" in bands.details:
        columns.append(Column(say("Firm edges"), "prices"))
    rows = []
    for name, of in bands.groups.items():
        largest = max(band.share for band in of.bands)
        cells = [group_name(name), of.input.used, of.k, of.fitted_gvf, largest, of.edges]
        rows.append(Row([*cells, firm_edges(of)] if has_firmness else cells))
    what = say_counted("{count} group", "{count} groups", len(rows))
    return Table(say("By {column}", column=bands.reading.by), what, columns, rows)
