"""What --firmness found is laid out here as a table, with a sentence on which edges are firm."""

from pricebands.core.wording import counted, listed, money
from pricebands.engine.firmness import NEAR
from pricebands.results.bands import Bands
from pricebands.results.table import Column, Row, Table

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
    firmness, noun = bands.details["firmness"], bands.reading.noun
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
