"""A canopy holds the prices within T1 of its centre, and no centre starts within T2 of another."""

from dataclasses import dataclass, replace

import numpy as np

from pricebands.core.errors import (
    MAX_BANDS,
    MAX_K,
    DataError,
    check_positive,
    check_seed,
    flag,
    require,
)
from pricebands.core.model import Floats, Ints, Json, Prices, Scale, to_scale
from pricebands.core.wording import listed, money, phrase, plural, rough, say, say_counted
from pricebands.engine.edges import bounds_of, edges_of
from pricebands.engine.scores import robust_deviation
from pricebands.engine.solver.prefix_costs import merged, prefix_sums
from pricebands.methods.base import Cut, Method
from pricebands.methods.exact import Search

T1_PER_T2 = 1.5
NOISE_SHARE = 0.01
MOST_LISTED = 1_000


@dataclass(frozen=True)
class Canopy(Method):
    """A method that finds the number of bands from two radii."""

    name = "canopy"
    t1: float | None = None
    t2: float | None = None
    min_size: float | None = None
    seed: int | None = None
    refine: bool = False

    def __post_init__(self) -> None:
        check_positive(self.t1, flag("--t1"))
        check_positive(self.t2, flag("--t2"))
        require(0 <= (self.min_size or 0) < np.inf, f"{flag('--min-size')} takes a number of rows.")
        check_seed(self.seed)

    def cut(self, prices: Prices, scale: Scale | None) -> Cut:
        """Cut between the centres or, with `refine`, where k-means does."""
        scale = scale or "linear"
        values, weights = to_scale(prices.values, scale), prices.weights
        derived = self.t1 is None and self.t2 is None
        sigma = robust_deviation(values, weights) if derived and len(prices) > 1 else 0.0
        t1, t2 = radii(self.t1, self.t2, sigma / 2)
        running = prefix_sums(weights)
        if self.seed is None:
            priority = np.subtract(*running[_reach(values, values, min(t1, t2))[::-1]])
        else:  # the order in which a shuffle of the rows would first meet each price
            priority = weights / np.random.default_rng(self.seed).exponential(size=len(values))
        centers = _centers(values, priority, t2)
        starts, stops = _reach(values, values[centers], t1)
        sizes = running[stops] - running[starts]
        least = self.min_size
        if least is None:
            least = min(NOISE_SHARE * running[-1], sizes.max()) if derived else 0
        is_kept = sizes >= least * (1 - 1e-12)
        if not is_kept.any():
            raise DataError(
                f"the largest canopy holds {plural(sizes.max(), 'row', 'rows')}, so "
                f"{flag('--min-size', format(least, 'g'))} leaves none. Lower it, or widen "
                f"{flag('--t1')}."
            )
        kept, size = values[centers[is_kept]], len(values) + 1
        depth = np.cumsum(np.bincount(starts, minlength=size) - np.bincount(stops, minlength=size))
        suspect = depth[:-1] == 0
        findings = {
            "t1": t1,
            "t2": t2,
            "centers": prices.values[centers[is_kept]].tolist(),
            "suspects": prices.values[suspect][:MOST_LISTED].tolist(),
            "suspect_rows": int(prices.counts[suspect].sum()),
            "noise": prices.values[centers[~is_kept]].tolist(),
        }
        notes = _notes(findings, derived, scale, least)
        if self.refine:
            if len(kept) > MAX_K:
                raise DataError(
                    f"{flag('--refine')} takes at most {MAX_K} canopies, and there are "
                    f"{len(kept):,}. Widen {flag('--t2')}."
                )
            cut = Search.over(prices, scale, "squared").cut(len(kept))
            notes += (say("The edges are those of exact k-means with k = {k}.", k=len(kept)),)
            return replace(cut, findings=findings, notes=notes)
        bounds = merged(bounds_of(values, (kept[:-1] + kept[1:]) / 2))
        return Cut(edges_of(prices.values, bounds), scale, findings=findings, notes=notes)


def radii(t1: float | None, t2: float | None, default_t2: float) -> tuple[float, float]:
    """Derive a missing radius from the other one, or else from the data."""
    if t1 and not t2:
        t2 = t1 / T1_PER_T2
    t2 = t2 or float(f"{default_t2:.2g}") or 1.0
    return t1 or float(f"{t2 * T1_PER_T2:.12g}"), t2


def _reach(values: Floats, centers: Floats, radius: float) -> Ints:
    """Find where the values within `radius` of each centre lie. 0.3 is within 0.1 of 0.2."""
    wide = radius + 4e-16 * (np.abs(centers) + radius)
    starts = np.searchsorted(values, centers - wide, "left")
    return np.stack((starts, np.searchsorted(values, centers + wide, "right")))


def _centers(values: Floats, priority: Floats, t2: float) -> Ints:
    order = np.argsort(-priority, kind="stable")
    free = np.ones(len(values), dtype=bool)
    centers: list[int] = []
    for block in np.split(order, range(1024, len(order), 1024)):
        uncovered = block[free[block]]
        while len(uncovered):
            start, stop = _reach(values, values[uncovered[:1]], t2)[:, 0]
            free[start:stop] = False
            centers.append(int(uncovered[0]))
            uncovered = uncovered[free[uncovered]]
        if len(centers) > MAX_BANDS:
            raise DataError(
                f"a T2 of {t2:g} makes more than {MAX_BANDS:,} canopies, which is the limit. "
                f"Widen {flag('--t2')}, or use {flag('--scale', 'log')}."
            )
    return np.sort(np.array(centers, dtype=np.intp))


def _notes(found: Json, derived: bool, scale: Scale, least: float) -> tuple[str, ...]:
    def prices_of(kind: str, most: int = 5) -> str:
        return listed((money(float(f"{price:.7g}")) for price in found[kind]), most)

    if derived and scale == "log":
        sizes = phrase("T1 {t1} and T2 {t2} (from the spread of the prices) in natural logarithms.")
    elif derived:
        sizes = phrase("T1 {t1} and T2 {t2} (from the spread of the prices).")
    elif scale == "log":
        sizes = phrase("T1 {t1} and T2 {t2} in natural logarithms.")
    else:
        sizes = phrase("T1 {t1} and T2 {t2}.")
    notes = [
        say(sizes, t1=rough(found["t1"]), t2=rough(found["t2"])),
        say("Centres: {prices}.", prices=prices_of("centers", 10)),
    ]
    if found["suspects"]:
        notes.append(
            say_counted(
                "Suspects, in no canopy: {count} row, at {prices}.",
                "Suspects, in no canopy: {count} rows, at {prices}.",
                found["suspect_rows"],
                prices=prices_of("suspects"),
            )
        )
    if found["noise"]:
        notes.append(
            say_counted(
                "Noise, canopies under {count} row: {prices}.",
                "Noise, canopies under {count} rows: {prices}.",
                float(np.ceil(least)),
                prices=prices_of("noise"),
            )
        )
    return tuple(notes)
