"""Many groups, as a category analyst has them, in two million synthetic order lines."""

import json
from pathlib import Path

import numpy as np
import polars as pl
from inputs import FOLDER
from timing import agree, once, peer, pricebands, race, show

ROWS, PRODUCTS = 2_000_000, 20_000
GROUPS = 50, 1_000, 10_000
FIRST_DAY = 20_089  # of 2025


def groups(rounds: int) -> None:
    path = order_lines(FOLDER / "groups.csv")
    found = once(pricebands("report", path, "-f", "json")).answer
    runs = race(
        {
            "`report`": pricebands("report", path),
            "polars": peer("polars_report", path, json.dumps(found["edges"])),
            "1,000": pricebands("report", path, "--by", "of 1000"),
            "10,000": pricebands("report", path, "--by", "of 10000"),
            "firmness": pricebands("auto", path, "--by", "of 50", "--firmness"),
        },
        min(rounds, 3),
        warm_up=False,
    )
    report, script, some, many, firmness = runs.values()
    agree([band["amount"] for band in found["bands"]], script.answer, "polars")
    each = 1000 * (many.seconds - report.seconds) / GROUPS[-1]
    show(
        ["work", "time", "peak memory", "compared"],
        [
            (
                "`report`",
                *report.cells,
                f"{script.seconds / report.seconds:.2f}× the speed of polars",
            ),
            ("polars, given the edges", *script.cells, ""),
            (
                "`report --by`, 1,000 groups",
                *some.cells,
                f"{some.seconds / report.seconds:.1f} times `report`",
            ),
            ("`report --by`, 10,000 groups", *many.cells, f"{each:.1f} ms more for each group"),
            ("`auto --by --firmness`, 50 groups", *firmness.cells, ""),
        ],
    )


def order_lines(path: Path) -> Path:
    """Some products sell far more than others, and a fifth of the lines have a discount."""
    if path.exists():
        return path
    path.parent.mkdir(exist_ok=True)
    random, lines = np.random.default_rng(11), np.arange(ROWS)
    products = (random.random(ROWS) ** 1.5 * PRODUCTS).astype(int)
    prices = random.lognormal(3.3, 1, PRODUCTS).round() + 0.99
    discounts = random.choice([1, 0.9, 0.75], ROWS, p=[0.8, 0.1, 0.1])
    rows = pl.DataFrame(
        {
            "order id": lines // 3,
            "order date": pl.Series(FIRST_DAY + lines // 3 * 3 * 365 // ROWS).cast(pl.Date),
            "product": "product " + pl.Series(products).cast(pl.String),
            **{f"of {count}": products % count for count in GROUPS},
            "unit price": (prices[products] * discounts).round(2),
            "qty": random.integers(1, 4, ROWS),
        }
    )
    rows.write_csv(draft := path.with_suffix(".draft"), float_precision=2)
    return draft.rename(path)
