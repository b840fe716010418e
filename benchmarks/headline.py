"""The eight jobs whose speed the project holds itself to, each beside the best script for it."""

import sys
import tempfile
import time
from collections.abc import Callable, Collection
from pathlib import Path
from statistics import mean

import polars as pl
from inputs import daily_files, in_format, lognormal, orders, wide_export
from timing import agree, peer, pricebands, race, show

import pricebands as api

WIDE_ROWS = 2_000_000
# Our figures, the peer's name, its figures, and our speed over its speed.
Outcome = tuple[str, str, str, float]


def _raced(ours: object, name: str, theirs: object, rounds: int) -> tuple[Outcome, list]:
    first, second = race({"pricebands": ours, name: theirs}, rounds).values()
    speed = second.seconds / first.seconds
    return (", ".join(first.cells), name, ", ".join(second.cells), speed), [first, second]


def _jenks(rounds: int, *paths: Path, by: str = "") -> Outcome:
    command = pricebands("jenks", *paths, "--column", "price", "-k", 8, "-f", "json")
    pattern = paths[0] if len(paths) == 1 else paths[0].with_name("*.csv")
    outcome, (ours, theirs) = _raced(
        (*command, "--by", by) if by else command,
        "polars + `ckwrap`",
        peer("polars_ckwrap", pattern, "", by),
        rounds,
    )
    found = ours.answer
    fits = {"": found, **found.get("groups", {})}
    for name, highest in theirs.answer.items():
        agree(fits[name]["breaks"][1:], highest, "polars and ckwrap")
    return outcome


def _label_file(rounds: int) -> Outcome:
    path = wide_export(WIDE_ROWS)
    with tempfile.TemporaryDirectory() as folder:
        bands, *targets = (Path(folder, name) for name in ("b.json", "a.parquet", "b.parquet"))
        fit = pricebands("jenks", wide_export(500), "--column", "price", "-k", 8, "-o", bands)
        race({"fit": fit}, 1, warm_up=False)
        outcome, _ = _raced(
            pricebands("label", path, "--bands", bands, "-o", targets[0]),
            "polars",
            peer("polars_label", path, bands, targets[1]),
            rounds // 3,
        )
        kinds = {"product": pl.String, "price": float, "band": int, "band_label": pl.String}
        ours, theirs = (pl.read_parquet(one, columns=[*kinds]).cast(kinds) for one in targets)
        if not ours.equals(theirs) or len({tuple(pl.read_parquet_schema(t)) for t in targets}) > 1:
            sys.exit("The labelled file differs from that of polars.")
    return outcome


def _label_frame(rounds: int) -> Outcome:
    import pandas as pd

    frame = pd.DataFrame({"price": lognormal(1_000_000)})
    bands = api.jenks(frame, k=8)
    limits, labels = [float("-inf"), *bands.edges, float("inf")], bands.labels[1:]
    times: tuple[list[float], list[float]] = [], []
    for _ in range(3 * rounds):
        started = time.perf_counter()
        ours = bands.label(frame)
        between = time.perf_counter()
        cut = pd.cut(frame["price"], limits, right=False, labels=labels)
        theirs = frame.assign(band=cut.cat.codes + 1, band_label=cut)
        times[0].append(between - started)
        times[1].append(time.perf_counter() - between)
    if any(ours[name].tolist() != theirs[name].tolist() for name in ("band", "band_label")):
        sys.exit("The labels differ from those of pandas.")
    first, second = map(mean, times)
    return f"{first:.3f} s", "`pd.cut`", f"{second:.3f} s", second / first


def _small(rounds: int) -> Outcome:
    ours, theirs = pricebands("jenks", orders(500)), (sys.executable, "-c", "import pandas")
    return _raced(ours, '`python -c "import pandas"`', theirs, 3 * rounds)[0]


# Each row has its work and its trial.
ROWS: dict[str, tuple[str, Callable[[int], Outcome]]] = {
    "wide": (
        "`jenks`, a quoted CSV of 2M rows and 21 columns",
        lambda rounds: _jenks(rounds, wide_export(WIDE_ROWS)),
    ),
    "narrow": (
        "`jenks`, a CSV of 10M rows and 5 columns",
        lambda rounds: _jenks(rounds, orders(10_000_000)),
    ),
    "daily": (
        "`jenks`, 2,000 daily CSVs of 50 rows",
        lambda rounds: _jenks(rounds, *daily_files(2_000, 50)),
    ),
    "jsonl": (
        "`jenks`, 1M JSON Lines",
        lambda rounds: _jenks(rounds, in_format(orders(1_000_000), "jsonl")),
    ),
    "groups": (
        "`jenks --by`, 1,000 groups of 1,000 rows",
        lambda rounds: _jenks(rounds, orders(1_000_000, groups=1_000), by="category"),
    ),
    "label-file": ("`label -o x.parquet`, the CSV of 21 columns", _label_file),
    "label-frame": ("`bands.label`, 1M pandas rows", _label_frame),
    "small": ("`jenks`, 500 rows", _small),
}


def headline(rounds: int, only: Collection[str] = ROWS) -> None:
    def row(work: str, trial: Callable[[int], Outcome]) -> tuple[str, ...]:
        *cells, speed = trial(3 * rounds)
        return work, *cells, f"{speed:.2f}×"

    headers = ["work", "pricebands", "beside", "its figures", "our speed"]
    show(headers, (row(*ROWS[name]) for name in only))
