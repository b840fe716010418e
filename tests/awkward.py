"""Bands with awkward names, and rows on and beside every edge, for trying exported SQL."""

import math

from support import rows_of, table_text

import pricebands

COLUMN, GROUP = 'unit "price" `x`', "shop's name"
NAMES = ["O'Brien", 'say "hi"', "back\\slash", "'); drop table t; --", "价格", " padded ", None]


def fitted_and_probed(cli, file, saved, scale, grouped):
    """A band file, rows of (id, group, price), and the band that `label` gives each row."""
    prices = [0.1, 0.2, 0.3, 0.1 * 3, 19.99, 20, 1e12]
    fitted = [(name, (1 + at) * price) for at, name in enumerate(NAMES) for price in prices]
    path = file(table_text([GROUP, COLUMN], fitted))
    by = ["--by", GROUP] if grouped else []
    bands = saved("quantile", path, "-c", COLUMN, "-k", 7, "--scale", scale, *by)
    loaded, rows = pricebands.load(bands), []
    for name in *NAMES, "unseen":
        edges = loaded.groups.get((name or "").strip(), loaded).edges
        near = [math.nextafter(edge, way) for edge in edges for way in (0, edge, math.inf)]
        rows += [(name, price) for price in (*near, 0.0, -1.0, None)]
    rows = [(at, *row) for at, row in enumerate(rows)]
    labelled = cli.out("label", file(table_text(["id", GROUP, COLUMN], rows)), "--bands", bands)
    return bands, rows, [int(row["band"]) if row["band"] else None for row in rows_of(labelled)]
