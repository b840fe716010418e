"""This module lays out `Bands` as tables."""

import math
from collections.abc import Sequence
from dataclasses import replace

from pricebands.core.wording import counted, decimals_of, fraction, group_name
from pricebands.methods import METHODS
from pricebands.methods.base import Method
from pricebands.results.bands import Bands
from pricebands.results.firmness import firm_edges, firmness_tables
from pricebands.results.summary import Band
from pricebands.results.table import Column, Row, Table, score_facts, subtitle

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
    fields |= {"range": Column("Range", "text"), "count": Column(f"{reading.noun.title()}s")}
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
        Column(f"{bands.reading.noun.title()}s"),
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
