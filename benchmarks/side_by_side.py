"""The other reports beside `report`, on ten million synthetic order lines."""

from pathlib import Path

import numpy as np
import polars as pl
from inputs import FOLDER, ROWS_AT_ONCE
from timing import pricebands, race, show

ROWS, PRODUCTS, CATEGORIES = 10_000_000, 100_000, 20
FIRST_DAY, DAYS = 19_723, 731  # 2024 and 2025


def sides(rounds: int) -> None:
    path = order_lines(FOLDER / "sides.csv")
    halves = (order_lines(FOLDER / f"sides-{seed}.csv", ROWS // 2, seed) for seed in (1, 2))
    commands = {
        "`report`": ("report", path),
        f"`report --by`, {CATEGORIES} groups": ("report", path, "--by", "category"),
        "`products`": ("products", path),
        "`versus`, half of the rows on each side": ("versus", *halves),
        "`growth`": ("growth", path),
    }
    runs = race(
        {name: pricebands(*words) for name, words in commands.items()},
        min(rounds, 3),
        warm_up=False,
    )
    usual = runs["`report`"].seconds
    show(
        ["command", "time", "peak memory", "times `report`"],
        ([name, *run.cells, f"{run.seconds / usual:.2f}"] for name, run in runs.items()),
    )


def order_lines(path: Path, rows: int = ROWS, seed: int = 0) -> Path:
    """Each product has one category and one price, which rises 4% after a year."""
    if path.exists():
        return path
    path.parent.mkdir(exist_ok=True)
    levels = 2 + np.arange(PRODUCTS) % CATEGORIES / 6
    prices = np.random.default_rng(seed).lognormal(levels, 0.8)
    draft = path.with_suffix(".draft")
    with draft.open("wb") as file:
        for first in range(0, rows, ROWS_AT_ONCE):
            random = np.random.default_rng([seed, first])
            lines = np.arange(first, min(first + ROWS_AT_ONCE, rows))
            orders, products = lines // 2, random.integers(0, PRODUCTS, len(lines))
            days = orders * 2 * DAYS // rows
            part = pl.DataFrame(
                {
                    "order id": orders + 1,
                    "order date": pl.Series((FIRST_DAY + days).astype(np.int32)).cast(pl.Date),
                    "product": products,
                    "category": products % CATEGORIES,
                    "unit price": (prices[products] * np.where(days > 365, 1.04, 1)).round(2),
                    "qty": random.integers(1, 6, len(lines)),
                }
            )
            named = (pl.format(f"{name} {{}}", name).alias(name) for name in part.columns[2:4])
            part.with_columns(*named).write_csv(file, include_header=not first, float_precision=2)
    draft.rename(path)
    return path
