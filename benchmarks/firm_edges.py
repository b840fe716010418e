"""What `--firmness` costs, and how well it foretells the edges of fresh samples."""

from collections.abc import Iterator

import numpy as np
from inputs import orders
from timing import pricebands as command
from timing import race, show

import pricebands
from pricebands.analyses.fit.tables import FIRM
from pricebands.core.model import Prices
from pricebands.engine.firmness import NEAR, Ruler

FRESH_SAMPLES = 10
METHODS = {"auto": {}, "jenks": {"k": 4}, "quantile": {"k": 4}}


def _mixture(random: np.random.Generator, rows: int) -> np.ndarray:
    return random.lognormal(np.log(random.choice([15, 40, 90, 200], rows)), 0.15).round(2)


def _smooth(random: np.random.Generator, rows: int) -> np.ndarray:
    return random.lognormal(4, 0.7, rows).round(2)


def _row(method: str, kind: str, samples: int) -> Iterator[str]:
    fit, options = getattr(pricebands, method), METHODS[method]
    draw, random = {"four groups": _mixture, "smooth": _smooth}[kind], np.random.default_rng(0)
    trials = []
    for rows in (300, 3_000) * samples:
        prices = draw(random, rows)
        bands = fit(prices, firmness=True, **options)
        ruler = Ruler(Prices.of(prices), bands.edges)
        for _ in range(FRESH_SAMPLES):
            fresh = ruler.nearest(fit(draw(random, rows), **options).edges)
            for edge, nearest, apart in zip(
                bands.details["firmness"]["edges"], *fresh, strict=True
            ):
                trials.append(
                    (edge["low"] <= nearest <= edge["high"], edge["returns"], apart <= NEAR)
                )
    held, claimed, returned = np.array(trials).T
    yield f"`{method}`, {kind}"
    yield from (f"{shares.mean():.0%}" for shares in (held, claimed, returned))
    yield f"{returned[claimed >= FIRM].mean():.0%}" if (claimed >= FIRM).any() else "none was firm"


def foresight(rounds: int) -> None:
    titles = "fresh edge in the range", "came back in resamples", "in fresh samples", "if firm"
    kinds = "four groups", "smooth"
    show(["", *titles], (tuple(_row(one, kind, 4 * rounds)) for one in METHODS for kind in kinds))


def firmness(rounds: int) -> None:
    def row(method: str, rows: int, style: str) -> tuple[str, ...]:
        plain = command(method, orders(rows, style), "-f", "json")
        runs = race({"plain": plain, "firm": (*plain, "--firmness")}, min(rounds, 3))
        return f"`{method}`, {rows:,} rows, {style}", *(run.cells[0] for run in runs.values())

    files = (10_000_000, "cents"), (1_000_000, "distinct")
    rows = (row(method, *file) for method in ("auto", "jenks") for file in files)
    show(["", "alone", "with `--firmness`"], rows)
