"""How often `check` and `--previous` speak: on unchanged prices, and on changed ones."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from inputs import lognormal
from timing import show

import pricebands

METHODS = ("auto", "jenks", "kmedoids")
KINDS = ("plain", "weights", "20 groups")
FIRST_ROWS, DAY_ROWS = 20_000, (5, 40, 150, 600, 3_000)
SHIFTS = ((3_000, 1.4), (3_000, 0.7), (150, 3), (40, 100))
POOL = lognormal(200_000)


# A few products sell most, so a day sells only a part of the range.
RANGE = 2_000
POPULARITY = 1 / np.arange(10, RANGE + 10)


def _sales(random: np.random.Generator, rows: int, factor: float) -> pa.Table:
    products = random.choice(RANGE, rows, p=POPULARITY / POPULARITY.sum())
    discounts = np.where(random.random(rows) < 0.15, 0.8, 1)
    prices = (POOL[products] * discounts * factor).round(2)
    return pa.table({"Order ID": np.arange(rows), "SKU": products, "Unit price": prices})


def _day(random: np.random.Generator, rows: int, kind: str, factor: float = 1) -> dict:
    if kind == "products":
        return {"prices": _sales(random, rows, factor)}
    day = {"prices": (random.choice(POOL, rows) * factor).round(2)}
    if kind == "weights":  # mostly a few, and one line in a hundred a thousand
        day["weights"] = np.where(random.random(rows) < 0.01, 1000, random.integers(1, 5, rows))
    if kind == "20 groups":
        day["by"] = random.integers(0, 20, rows)
    return day


def _edges(bands: pricebands.Bands) -> dict:
    return {name: fit.edges for name, fit in {None: bands, **bands.groups}.items()}


def _row(method: str, kind: str, days: int) -> Iterator[str]:
    fit, random = getattr(pricebands, method), np.random.default_rng(0)
    yield f"`{method}`, {kind}"
    alarms = changes = total = 0
    for rows in DAY_ROWS:
        for first in rows, FIRST_ROWS:
            bands = fit(**_day(random, first, kind))
            for _ in range(days):
                today, before = _day(random, rows, kind), _edges(bands)
                alarms += pricebands.check(bands=bands, **today).drifted
                bands = fit(**today, previous=bands)
                changes += any(_edges(bands)[name] != edges for name, edges in before.items())
                total += 1
    yield from (f"{alarms / total:.1%}", f"{changes / total:.1%}")
    bands = fit(**_day(random, FIRST_ROWS, kind))
    for rows, factor in SHIFTS:
        shifted = (_day(random, rows, kind, factor) for _ in range(days))
        yield f"{sum(pricebands.check(bands=bands, **day).drifted for day in shifted) / days:.0%}"


def alarms(rounds: int) -> None:
    caught = [f"× {factor:g} at {rows:,} rows" for rows, factor in SHIFTS]
    cases = [("auto", "products"), *((method, kind) for method in METHODS for kind in KINDS)]
    rows = (tuple(_row(method, kind, 8 * rounds)) for method, kind in cases)
    show(["", "false alarms", "edge changes", *caught], rows)
