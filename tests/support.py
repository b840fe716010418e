"""Data and small helpers that several test files share."""

import csv
import io
import subprocess
import sys
from pathlib import Path
from statistics import NormalDist

import numpy as np

from pricebands.reading import ReadOptions, read_files

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "examples" / "orders.csv"
FIXTURES = ROOT / "tests" / "fixtures"
COMMAND = [sys.executable, "-m", "pricebands"]
TEN = [10, 11, 9, 23, 21, 11, 45, 20, 11, 12]


def csv_of(values, delimiter=","):
    rows = (f'{row}{delimiter}"{value}"\n' for row, value in enumerate(values))
    return f"id{delimiter}price\n" + "".join(rows)


def table_text(header, rows, **format):
    text = io.StringIO()
    csv.writer(text, **format).writerows([header, *rows])
    return text.getvalue()


def rows_of(text, **format):
    return list(csv.DictReader(io.StringIO(text, newline=""), **format))


def mixture(groups, seed, apart=60, sizes=(150, 400)):
    random = np.random.default_rng(seed)
    parts = [random.normal(40 + apart * at, 4, random.integers(*sizes)) for at in range(groups)]
    return np.concatenate(parts).round(2)


def skewed(rows, seed=0):
    return np.random.default_rng(seed).lognormal(4, 0.9, rows).round(2)


def counts(bands):
    return [band.count for band in bands.bands]


def read(*paths, **options):
    options.setdefault("columns", ("price",))
    options = ReadOptions(tuple(map(str, paths)), **options)
    with read_files(options) as reader:
        return reader.prices()


def all_prices(dataset):
    return np.repeat(dataset.prices.values, dataset.prices.counts.astype(int)).tolist()


def process(*arguments, **options):
    """The real command, in a process of its own."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([*COMMAND, *map(str, arguments)], timeout=120, **options)


def evenly(*stretches):
    """Prices spread over each (low, high, rows)."""
    return np.concatenate([np.linspace(*stretch) for stretch in stretches])


def lognormal_quantiles(median, sigma, rows):
    """A sample with no chance in it."""
    shares = (np.arange(rows) + 0.5) / rows
    return median * np.exp([NormalDist(0, sigma).inv_cdf(share) for share in shares])
