"""One set of awkward rows, on which every engine's SQL must give what `label` gives."""

import datetime
import math
from typing import NamedTuple

from support import rows_of, table_text

import pricebands

COLUMN, GROUP = 'unit "price" `x`', "shop's name"
NAMES = [
    "O'Brien",
    'say "hi"',
    "back\\slash",
    "'); drop table t; --",
    "价格",
    " padded ",
    None,
    "Café",
    "Cafe",
    "ÉTÉ",
]
EDGES = [0.1, 0.1 * 3, 1.1, 19.99, 20, 16_777_217, 1e12]


class Case(NamedTuple):
    """The types: text, boolean, integer, date, timestamp, uuid, double, real and decimal."""

    group_type: str
    groups: list
    price_type: str = "double"
    unseen: tuple = ()


CASES = {
    "names": Case("text", NAMES, unseen=("other", "CAFÉ", "o'brien", "été", "cafè")),
    "lower cases": Case(
        "text", ["İzmir", "Izmir", "ΟΔΟΣ", "New  York", "Straße"], unseen=("İZMIR", "STRASSE")
    ),
    "real prices": Case("text", ["a"], "real", ("other",)),
    "decimal prices": Case("text", ["a"], "decimal", ("other",)),
    "booleans": Case("boolean", [True, False, None]),
    "whole numbers": Case("integer", [1, 2, 10], unseen=(3,)),
    "floats": Case("double", [1, 2.5], unseen=(3.5,)),
    "days": Case("date", [datetime.date(2024, 1, 5), datetime.date(2024, 12, 31)]),
    "times": Case("timestamp", ["2024-01-05", "2024-01-05T10:30:00", "2024-01-05 10:30:01", None]),
    "uuids": Case("uuid", [f"{digit}0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11" for digit in "AB"]),
}


def _prices(kind, edges, has_nan):
    if kind == "double":
        near = [math.nextafter(edge, way) for edge in edges for way in (0, edge, math.inf)]
        return [*near, 0.0, -1.0, None, *([math.nan, math.inf] if has_nan else [])]
    cents = [round(edge + step, 2) for edge in edges if edge < 1e4 for step in (-0.01, 0, 0.01)]
    return [*cents, 16_777_216, 0, None]


def assert_agrees_with_label(engine, case, cli, file, saved, labels=False):
    """`engine` has `dialect`, `has_nan`, `load(columns, rows)` of table t, and `query(sql)`."""
    column, group = getattr(engine, "names", (COLUMN, GROUP))
    fitted = [
        (name, (1 + at) * price) for at, name in enumerate(case.groups) for price in [0.05, *EDGES]
    ]
    path, options = (
        file(table_text([group, column], fitted)),
        ["-c", column, "--scale", "log", "--encoding", "utf-8"],
    )
    if case.price_type == "double":
        options += ["-k", 8, "--by", group]
        bands = saved("quantile", path, *options)
    else:
        bands = saved("fixed", path, *options, "--edges", ",".join(map(repr, EDGES)))
    loaded, rows = pricebands.load(bands), []
    for name in *case.groups, *case.unseen:
        edges = {edge for one in (loaded, *loaded.groups.values()) for edge in one.edges}
        rows += [(name, price) for price in _prices(case.price_type, sorted(edges), engine.has_nan)]
    rows = [(at, *row) for at, row in enumerate(rows)]
    probes = file(table_text(["id", group, column], rows))
    labelled = rows_of(cli.out("label", probes, "--bands", bands, "--encoding", "utf-8"))
    expected = [row["band_label" if labels else "band"] for row in labelled]
    engine.load([("id", "integer"), (group, case.group_type), (column, case.price_type)], rows)
    sql = cli.out("export", bands, "--dialect", engine.dialect, *(["--labels"] if labels else []))
    found = [
        "" if band is None else str(band)
        for (band,) in engine.query(f"select {sql} from t order by id")
    ]
    assert [
        (row, got) for row, got, want in zip(rows, found, expected, strict=True) if got != want
    ] == []


def quoted(name, mark='"'):
    return mark + name.replace(mark, mark * 2) + mark
