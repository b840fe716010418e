"""Every command, from the shell and from Python, beside the obvious script for its work."""

import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from statistics import mean
from typing import Any

import obvious
from inputs import in_format, shopify_products, wide_export
from obvious import EDGES, K
from timing import Command, pricebands, race, show

import pricebands as api

SEED, SMALL, LARGE = 7, 500, 400_000
# Each other format has the rows of its large file, which is smaller where all readers are slow.
FORMATS = {
    "csv.gz": LARGE,
    "parquet": LARGE,
    "jsonl": 100_000,
    "nested.jsonl": 100_000,
    "json": 100_000,
    "xlsx": 10_000,
}
FRAMES = "pandas", "polars", "lazy polars", "pyarrow", "DuckDB"
# These stand for all commands on the other formats and frames: the rest read as `jenks` does.
ON_EVERY_INPUT = "jenks", "report"
# A call may be many times as slow as a script of a millisecond, and keep nobody waiting.
WIDE_GAP, NOTICED_SECONDS = 3, 0.1
SAVED = "saved bands"
# Each command has its options, and the name of its script in obvious.py if there is one.
COMMANDS: dict[str, tuple[dict[str, Any], str]] = {
    "report": ({}, "report"),
    "inspect": ({}, ""),
    "products": ({}, ""),
    "versus": ({}, "versus"),
    "growth": ({}, "growth"),
    "auto": ({}, "jenks"),
    "jenks": ({"k": K}, "jenks"),
    "kmeans": ({"k": K}, "jenks"),
    "kmedoids": ({"k": K}, "kmedoids"),
    "kde": ({}, ""),
    "canopy": ({}, ""),
    "fixed": ({"step": 100}, "fixed"),
    "quantile": ({"k": K}, "quantile"),
    "classic": ({}, "classic"),
    "cluster": ({"k": K, "columns": ["price", "qty"]}, "cluster"),
    "choose-k": ({}, "choose_k"),
    "compare": ({"k": K}, ""),
    "label": ({"bands": SAVED}, "label"),
    "check": ({"bands": SAVED}, "check"),
}


@dataclass(frozen=True)
class Trial:
    name: str
    ours: Callable[[], float]
    script: Callable[[], float] | None
    is_a_call: bool = False


def _files(command: str, rows: int, ending: str = "csv") -> list[Path]:
    seeds = (SEED, SEED + 1) if command == "versus" else (SEED,)
    return [in_format(wide_export(rows, seed), ending) for seed in seeds]


def _inputs(command: str, usual: str, others: dict[str, int]) -> Iterator[tuple[str, int]]:
    for kind, large in {usual: LARGE, **(others if command in ON_EVERY_INPUT else {})}.items():
        yield from ((kind, SMALL), (kind, large))


def _process(*command: object) -> float:
    return race({" ".join(map(str, command)): command}, 1, warm_up=False).popitem()[1].seconds


def _shell(name: str, ours: Command, script: str = "", *arguments: object) -> Trial:
    theirs = partial(_process, sys.executable, obvious.__file__, script, *arguments)
    return Trial(name, partial(_process, *pricebands(*ours)), theirs if script else None)


def _flags(options: dict[str, Any], bands: Path) -> Iterator[object]:
    for name, value in options.items():
        for one in value if isinstance(value, list) else [value]:
            yield {"k": "-k", "columns": "-c"}.get(name, f"--{name}")
            yield bands if one == SAVED else one


def _from_the_shell(bands: Path) -> Iterator[Trial]:
    for command, (options, script) in COMMANDS.items():
        target = [bands.with_name("labelled.csv")] if command == "label" else []
        flags = *_flags(options, bands), *(["-o", *target] if target else [])
        for ending, rows in _inputs(command, "csv", FORMATS):
            files, name = _files(command, rows, ending), f"`{command}`, {rows:,} rows of {ending}"
            yield _shell(name, (command, *files, *flags), script, *files, *target)
    for command in "report", "versus", "growth", "jenks":
        files = _files(command, LARGE)
        for ending in "html", "xlsx":
            name = f"`{command} -o x.{ending}`, {LARGE:,} rows of csv"
            written = command, *files, "-q", "-o", bands.with_name(f"x.{ending}")
            yield _shell(name, written, command, *files)
    shop = shopify_products(100_000, vendors=9_000)
    for flags in (), ("-f", "json"), ("-f", "html"):
        name = f"`{' '.join(('report', *flags))}`, Shopify's products of 9,000 vendors"
        yield _shell(name, ("report", shop, *flags), "catalogue", shop)
    yield _shell("`export`", ("export", bands, "--to", "sql"))


@cache
def _frame(path: Path, kind: str) -> Any:
    import duckdb
    import pandas as pd
    import polars as pl
    import pyarrow.parquet as pq

    readers = pd.read_parquet, pl.read_parquet, pl.scan_parquet, pq.read_table, duckdb.read_parquet
    return dict(zip(FRAMES, readers, strict=True))[kind](str(path))


def _call(function: Callable[..., object], files: list[Path], kind: str) -> float:
    frames = [_frame(path, kind) for path in files]
    started = time.perf_counter()
    function(*frames)
    return time.perf_counter() - started


def _in_python(command: str, bands: api.Bands, *frames: Any) -> object:
    if command == "label":
        return bands.label(*frames)
    options = {name: bands if one == SAVED else one for name, one in COMMANDS[command][0].items()}
    function = getattr(api, command.replace("-", "_"))
    result = function(list(frames) if command == "versus" else frames[0], **options)
    return result.to_frame()  # some results work out their figures on first use


def _from_python(bands: api.Bands) -> Iterator[Trial]:
    for command, (_, script) in COMMANDS.items():
        for kind, rows in _inputs(command, FRAMES[0], dict.fromkeys(FRAMES, LARGE)):
            timed = partial(_call, files=_files(command, rows, "parquet"), kind=kind)
            yield Trial(
                f"`{command.replace('-', '_')}()`, {rows:,} rows of {kind}",
                partial(timed, partial(_in_python, command, bands)),
                partial(timed, getattr(obvious, script)) if script else None,
                is_a_call=True,
            )


def _times(trial: Trial, rounds: int) -> list[float]:
    """The two take turns. A call is short, so it gets more, after one that loads its modules."""
    timers = [trial.ours, *([trial.script] if trial.script else [])]
    unseen, turns = (1, 3 * rounds) if trial.is_a_call else (0, min(rounds, 2))
    runs = [[timer() for timer in timers] for _ in range(unseen + turns)]
    return [mean(times) for times in zip(*runs[unseen:], strict=True)]


def _measured(trial: Trial, rounds: int) -> tuple[float, tuple[str, ...]]:
    """The ratio comes with the row, and is 0 where there is no script."""
    ours, *others = _times(trial, rounds)
    if not others:
        return 0, (trial.name, f"{ours:.3f} s", "none", "")
    [theirs] = others
    is_wide = ours > WIDE_GAP * theirs and ours - theirs > NOTICED_SECONDS
    ratio = f"{ours / theirs:.1f}×" + (" (slow)" if is_wide else "")
    return ours / theirs, (trial.name, f"{ours:.3f} s", f"{theirs:.3f} s", ratio)


def commands(rounds: int, pattern: str = "") -> None:
    """It times the rows that match `pattern`, which is a regular expression."""
    with tempfile.TemporaryDirectory() as folder:
        bands, path = api.fixed(wide_export(LARGE, SEED), edges=EDGES), Path(folder, "bands.json")
        bands.save(path)
        trials = *_from_the_shell(path), *_from_python(bands)
        rows = [_measured(trial, rounds) for trial in trials if re.search(pattern, trial.name)]
    headers = ["work", "pricebands", "the obvious script", "our time over its time"]
    show(headers, (row for _, row in sorted(rows, reverse=True)))
