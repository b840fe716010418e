"""The tables of a fit, and of how firm its edges are."""

import math
from collections.abc import Sequence
from dataclasses import replace

from pricebands.analyses.fit.result import Band, Bands
from pricebands.analyses.result import Column, Row, Table, score_facts, subtitle
from pricebands.core.wording import counted, decimals_of, fraction, group_name, listed, money
from pricebands.engine.firmness import NEAR
from pricebands.methods import METHODS
from pricebands.methods.base import Method

# An edge is firm if it came back in at least this share of the resamples.
FIRM = 0.9
MOST_NAMED = 8


def firm_edges(bands: Bands) -> list[float]:
    """These are the edges that came back often enough to be called firm."""
    found = bands.details["firmness"]["edges"] if "firmness" in bands.details else []
    return [one["edge"] for one in found if one["returns"] >= FIRM]


def firmness_tables(bands: Bands, title: str, explains: bool = False) -> list[Table]:
    """This gives a table of the edges, or no table if their firmness was not asked for."""
    if "firmness" not in bands.details:
        return []
    firmness, noun = bands.details["firmness"], bands.reading.unit
    if not firmness["edges"]:
        return [Table(title, conclusion="There is only one band, so there is no edge to test.")]
    columns = [
        Column("Edge", decimals=None),
        Column("Came back", "share"),
        Column("Range from", decimals=None),
        Column("Range to", decimals=None),
    ]
    rows = [
        Row([one["edge"], one["returns"], one["low"], one["high"]]) for one in firmness["edges"]
    ]
    notes = (
        f"An edge came back if at most {NEAR:.0%} of the {noun}s lay between it and a resample's "
        "nearest edge.",
        "The range held nine in ten of those nearest edges. With new data, count on "
        "only about three in four.",
    )
    what = f"{counted(firmness['resamples'], 'resample')} of the {noun}s"
    return [
        Table(
            title, what, columns, rows, notes=notes if explains else (), conclusion=_verdict(bands)
        )
    ]


def _verdict(bands: Bands) -> str:
    if bands.method == "fixed" and bands.options.keys() & {"edges", "step"}:
        cause = "You gave these edges" if "edges" in bands.options else "Your step sets these edges"
        return f"{cause}, so no sample can move them, whether or not they suit the prices."
    firm, often = firm_edges(bands), f"at least {FIRM:.0%} of the resamples"
    if not firm:
        return f"No edge is firm: none came back in {often}."
    if len(firm) == len(bands.edges):
        return f"Every edge is firm: each came back in {often}."
    prices = [money(edge, bands.reading.currency) for edge in firm]
    if len(firm) == 1:
        return f"Only the edge at {prices[0]} is firm: it came back in {often}."
    named = f"{', '.join(prices[:-1])} and {prices[-1]}"
    if len(firm) > MOST_NAMED:
        named = listed(prices, MOST_NAMED)
    return f"Only the edges at {named} are firm: each came back in {often}."


# With no more groups than this, each gets a whole table.
TABLES_UP_TO = 6


def tables_of(bands: Bands) -> list[Table]:
    """This gives a table of all rows, and then a table for each group or one line for each."""
    overall = _table(bands, bands.reading.subject, f"{counted(bands.k, 'band')} by {bands.method}")
    facts = score_facts(bands.scores)
    if _method(bands).clips_extremes:  # its other scores would be a junk price's to set
        facts = (("GVF", fraction(bands.fitted_gvf)),)
    overall = replace(overall, facts=facts, notes=bands.details.get("notes", ()))
    tables = [overall, *firmness_tables(bands, "Firmness", explains=True)]
    if len(bands.groups) > TABLES_UP_TO:
        return [*tables, _one_line_each(bands)]
    for name, group in bands.groups.items():
        title = f"{bands.reading.by} = {group_name(name)}"
        what = f"{counted(group.k, 'band')}, GVF {fraction(group.fitted_gvf)}"
        tables.append(_table(group, title, what, is_group=True))
        tables += firmness_tables(group, f"Firmness for {title}")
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
    """This gives the title of the column of typical prices, and the field that holds them."""
    if _method(bands).clips_extremes:
        return "Median", "median"
    if _method(bands).loss == "absolute":
        return "Medoid", "center"
    return ("Geometric mean" if bands.scale == "log" else "Mean"), "center"


def _table(bands: Bands, title: str, what: str, is_group: bool = False) -> Table:
    reading, decimals = bands.reading, price_decimals(bands.bands)
    shown = [bands.band_0, *bands.bands] if bands.band_0 else list(bands.bands)
    typical, typical_field = _typical(bands)
    fields = {"band": Column("Band")}
    if bands.names:
        fields["label"] = Column("Name", "name")
    fields |= {"range": Column("Range", "text"), "count": Column(f"{reading.unit.title()}s")}
    if any(band.weight != band.count for band in shown):
        fractional = any(band.weight % 1 for band in shown)
        fields["weight"] = Column(reading.weight or "Weight", decimals=2 if fractional else 0)
    is_large = max(abs(band.total) for band in shown) >= 1e5
    fields |= {
        "share": Column("Share", "share", drawn="bars"),
        typical_field: Column(typical, decimals=decimals),
        "total": Column("Total", decimals=0 if is_large else decimals),
    }
    rows = []
    for band in shown:
        cells = {name: getattr(band, name) for name in fields}
        if not band.band:
            cells |= {"share": None} | ({"label": ""} if bands.names else {})
        rows.append(Row(list(cells.values()), band=band.band))
    if reading.sum_per is not None:
        what += f", {counted(sum(band.count for band in shown), 'order')}"
    taken = bands.input.taking_back() if bands.band_0 else bands.input
    return Table(
        title,
        what if is_group and reading.sum_per is not None else subtitle(what, taken, bands.scale),
        columns=list(fields.values()),
        rows=rows,
        bands=bands.k,
    )


def _one_line_each(bands: Bands) -> Table:
    columns = [
        Column(bands.reading.by or "", "name"),
        Column(f"{bands.reading.unit.title()}s"),
        Column("k"),
        Column("GVF", "score"),
        Column("Largest", "share"),
        Column("Edges", "prices"),
    ]
    if has_firmness := "firmness" in bands.details:
        columns.append(Column("Firm edges", "prices"))
    rows = []
    for name, of in bands.groups.items():
        largest = max(band.share for band in of.bands)
        cells = [group_name(name), of.input.used, of.k, of.fitted_gvf, largest, of.edges]
        rows.append(Row([*cells, firm_edges(of)] if has_firmness else cells))
    return Table(f"By {bands.reading.by}", counted(len(rows), "group"), columns, rows)
