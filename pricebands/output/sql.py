"""This writes saved bands as a SQL expression that gives what `label` gives, or fails loudly."""

import numpy as np

from pricebands.core.document import plain
from pricebands.engine.edges import float32_edge
from pricebands.output.sql_dialects import SqlDialect
from pricebands.results.bands import Bands
from pricebands.results.spellings import spellings_of


def to_sql(bands: Bands, column: str, by: str | None, dialect: str | None, labels: bool) -> str:
    """This writes a CASE expression that gives the band, or NULL for NULL, NaN and infinities."""
    sql = SqlDialect(dialect)
    price, lines = sql.column(column), []
    # Engines sort NaN above every number or leave it unordered. Either way it is not between.
    is_price = f"{price} BETWEEN -1e15 AND 1e15"
    if sql.name == "sqlite":  # where any column may hold text, and text sorts above numbers
        written, price = price, f"CAST({price} AS REAL)"
        is_price = f"{written} = {price} AND {price} BETWEEN -1e15 AND 1e15"
        failure = f"json_extract('{{}}', 'this price is not a number: ' || {written})"
        lines.append(f"WHEN {written} <> {price} AND {written} GLOB '*[0-9]*' THEN {failure}")

    def outcome(of: Bands, band: int) -> str:
        return sql.text(of.labels[band]) if labels else str(band)

    def tests(of: Bands) -> list[str]:
        below = (_is_below(price, edge, has_float32=sql.name != "sqlite") for edge in of.edges)
        return [f"WHEN {test} THEN {outcome(of, band)}" for band, test in enumerate(below, 1)]

    def inner_case(of: Bands) -> str:
        last = outcome(of, of.k)
        return f"CASE {' '.join(tests(of))} ELSE {last} END" if of.edges else last

    lines.append(f"WHEN CASE WHEN {is_price} THEN 1 ELSE 0 END = 0 THEN NULL")
    if bands.positive_only:
        lines.append(f"WHEN {price} <= 0 THEN {outcome(bands, 0)}")
    if by is not None and bands.groups:
        spellings = spellings_of(bands)
        key = sql.group_key(sql.column(by), spellings.kind)
        for compared, names in (
            (key, spellings.exact),
            (sql.habits.lower.format(key), spellings.lowered),
        ):
            for name, texts in names.items():
                lines.append(
                    f"WHEN {sql.is_among(compared, texts)} THEN {inner_case(bands.groups[name])}"
                )
    lines += [*tests(bands), f"ELSE {outcome(bands, bands.k)}"]
    return "CASE\n" + "".join(f"  {line}\n" for line in lines) + "END\n"


def _is_below(price: str, edge: float, has_float32: bool) -> str:
    """A REAL column holds 19.99 as 19.9899997, which must not fall below an edge of 19.99."""
    below, held = f"{price} < {_number(edge)}", float(np.float32(edge))
    if not has_float32 or held == edge:
        return below
    if float32_edge(edge) != held:  # written out, it is below the edge
        return f"({below} OR {price} = {_float(held)})"
    return f"({below} AND {price} <> {_float(held)})" if held < edge else below


def _number(edge: float) -> str:
    """A long decimal is written as a float, which every engine then reads to the same bits."""
    text = repr(plain(edge))
    return text if len(text) <= 16 else _float(edge)


def _float(number: float) -> str:
    text = repr(number)
    return text if "e" in text else f"{text}e0"
