"""The exported SQL gives each row the band that the reference gives it."""

import sqlite3
from contextlib import closing
from random import Random

import duckdb
import pytest
from roads import reference
from roads.cases import saved_bands
from roads.shop import NAN, make_shop

ENGINES = {"duckdb": duckdb.cursor, "sqlite": lambda: sqlite3.connect(":memory:")}


@pytest.mark.parametrize("seed", range(16))
@pytest.mark.parametrize("dialect", ENGINES)
def test_the_sql_gives_the_right_bands(cli, tmp_path, dialect, seed):
    """The table holds the rows that the fit saw, with a derived price already worked out."""
    shop = make_shop(f"sql {seed}")
    options, saved = saved_bands(shop, Random(seed))
    saved.save(tmp_path / "bands.json")
    reading, by = reference.Reading(shop, options), options.get("by")
    rows = [(float(row["banded"]), row.get(by)) for row in reading.rows]
    rows += [(None, rows[0][1]), (NAN, rows[0][1])]
    right = [tuple(pair) for pair in reference.label(reading, shop, saved.to_dict()) if pair[0]]

    price, group = shop.columns[options["column"]], shop.columns[by or "city"]
    export = "export", tmp_path / "bands.json", "--dialect", dialect, "--column", price
    band, label = cli.out(*export), cli.out(*export, "--labels")
    with closing(ENGINES[dialect]()) as engine:
        engine.execute(f'create temp table t (n integer, "{price}" double, "{group}" text)')
        cells = [cell for n, row in enumerate(rows) for cell in (n, *row)]
        engine.execute(f"insert into t values {', '.join(['(?, ?, ?)'] * len(rows))}", cells)
        found = engine.execute(f"select {band}, {label} from t order by n").fetchall()
    assert found == [*right, (None, None), (None, None)], options
