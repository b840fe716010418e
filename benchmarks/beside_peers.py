"""pricebands beside other tools, with a check that the answers agree."""

import math
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import ckmeans
import polars as pl
from inputs import lognormal, orders
from timing import Run, peer, pricebands, race, show

import pricebands as api

ROWS = 10_000_000
Rows = Iterator[tuple[str, ...]]


def agree(ours: list[float], theirs: list[float], what: str) -> None:
    if len(ours) != len(theirs) or not all(map(math.isclose, ours, theirs)):
        sys.exit(f"The answers differ from those of {what}: {ours} and {theirs}")


def _row(work: str, ours: Run, beside: str, theirs: Run) -> tuple[str, ...]:
    speed = f"{theirs.seconds / ours.seconds:.2f}×"
    return work, ", ".join(ours.cells), beside, ", ".join(theirs.cells), speed


def _main_job(rounds: int) -> Rows:
    path = orders(ROWS)
    solvers = {
        "`pandas.read_csv(usecols)` + `ckmeans`": peer("pandas_ckmeans", path),
        "pandas' pyarrow engine + `np.unique` + weighted `ckwrap`": peer("tuned", path),
    }
    scans = {f"a bare scan by {name}": peer(f"{name}_scan", path) for name in ("pyarrow", "polars")}
    own = {
        style: pricebands("jenks", orders(ROWS, style), "-k", 8, "-f", "json")
        for style in ("cents", "dollars")
    }
    runs = race(own | solvers | scans, rounds)
    ours = runs["cents"]
    for name in solvers:
        agree(ours.answer["breaks"][1:], runs[name].answer, name)
    agree(runs["dollars"].answer["breaks"], ours.answer["breaks"], "plain numbers")
    for name in solvers | scans:
        yield _row("`jenks -k 8`, 10M rows", ours, name, runs[name])
    yield _row('the same, cells like `"$1,234.50"`', runs["dollars"], "plain numbers", ours)


def _small_file(rounds: int) -> Rows:
    commands = {
        "ours": pricebands("jenks", orders(500)),
        "pandas": (sys.executable, "-c", "import pandas"),
    }
    runs = race(commands, 3 * rounds)
    yield _row("`jenks`, 500 rows", runs["ours"], '`python -c "import pandas"`', runs["pandas"])


def _silhouette(rounds: int) -> Rows:
    path = orders(40_000)
    commands = {
        "ours": pricebands("jenks", path, "--gvf", 0.8, "-f", "json"),
        "theirs": peer("jenkspy_sklearn", path),
    }
    ours, theirs = race(commands, min(rounds, 3), warm_up=False).values()
    found = [*ours.answer["breaks"][1:], round(ours.answer["scores"]["silhouette"], 6)]
    agree(found, [*theirs.answer[:-1], round(theirs.answer[-1], 6)], "jenkspy")
    yield _row("`jenks --gvf 0.8`, 40,000 rows", ours, "jenkspy + scikit-learn silhouette", theirs)


def _label(rounds: int) -> Rows:
    path = orders(ROWS)
    with tempfile.TemporaryDirectory() as folder:
        bands, ours, theirs = (Path(folder, name) for name in ("b.json", "ours.csv", "theirs.csv"))
        race({"fit": pricebands("auto", path, "-o", bands)}, 1, warm_up=False)
        commands = {
            "ours": pricebands("label", path, "--bands", bands, "-o", ours),
            "theirs": peer("pandas_label", path, bands, theirs),
        }
        runs = race(commands, min(rounds, 3), warm_up=False)
        if not pl.read_csv(ours).equals(pl.read_csv(theirs)):
            sys.exit("The labelled file differs from that of pandas.")
    yield _row("`label`, 10M rows", runs["ours"], "`read_csv` + `cut` + `to_csv`", runs["theirs"])


def _in_process(rounds: int) -> Rows:
    for cents, what in (False, "1M distinct values"), (True, "1M prices in cents"):
        values, times = lognormal(1_000_000, cents=cents), ([], [])
        for _ in range(2 * rounds):
            started = time.perf_counter()
            bands = api.jenks(values, k=8)
            between = time.perf_counter()
            theirs = ckmeans.ckmeans(values, 8)
            times[0].append(between - started)
            times[1].append(time.perf_counter() - between)
        agree(bands.breaks[1:], [band[-1] for band in theirs], "ckmeans")
        ours, other = map(median, times)
        work = f"`jenks(values, k=8).edges`, {what}"
        yield work, f"{ours:.3f} s", "`ckmeans`", f"{other:.3f} s", f"{other / ours:.2f}×"


def peers(rounds: int) -> None:
    parts = _main_job, _small_file, _in_process, _silhouette, _label
    rows = (row for part in parts for row in part(rounds))
    show(["work", "pricebands", "beside", "its figures", "our speed"], rows)
