"""Jenks natural breaks have the least squared deviation from the band means."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Self

import numpy as np

from pricebands.core.errors import (
    MAX_JENKSPY_ROWS,
    MAX_K,
    DataError,
    check_choice,
    check_not_both,
    check_share,
    flag,
)
from pricebands.core.model import Floats, Ints, Prices, Scale
from pricebands.core.wording import say
from pricebands.engine.solver.prefix_costs import merged, prefix_sums
from pricebands.methods.base import Cut, JenksAlgorithm
from pricebands.methods.exact import DEFAULT_GVF, Exact, gvf_by_k, reaches

MAX_SWEEPS = 100_000


def caspall(values: Floats, weights: Floats, k: int) -> Ints:
    """Find k bands that no single move improves, which may not be the best."""
    k = min(k, len(values))
    weight = prefix_sums(np.maximum(weights, weights.sum() * 2.0**-50))
    # Summed outwards from the median, so that a wild value spoils only its own band's sum.
    median = min(int(np.searchsorted(weight, weight[-1] / 2)), len(values) - 1)
    values = values - values[median]
    moments = values * weights
    below = -prefix_sums(moments[:median][::-1])[:0:-1]
    sums = np.concatenate((below, prefix_sums(moments[median:])))

    steps = np.arange(k + 1)
    slack = np.searchsorted(weight, weight[-1] * steps / k) - steps
    bounds: Ints = np.maximum.accumulate(slack).clip(0, len(values) - k) + steps
    bounds[-1] = len(values)
    for _ in range(MAX_SWEEPS):
        # Every value that is nearer the next band's mean moves at once, while no band empties.
        means = np.diff(sums[bounds]) / np.diff(weight[bounds])
        moved = bounds.copy()
        moved[1:-1] = np.searchsorted(values, (means[:-1] + means[1:]) / 2)
        if (moved == bounds).all() or (np.diff(moved) <= 0).any():
            break
        bounds = moved

    def gain_of_move(at: int, source: int, target: int) -> float:
        """Return the fall in squared error if one value changes band. A band's last one stays."""
        if bounds[source + 1] - bounds[source] == 1:
            return 0.0
        changes = []
        for band, added in (source, -weights[at]), (target, weights[at]):
            band_weight = weight[bounds[band + 1]] - weight[bounds[band]]
            mean = (sums[bounds[band + 1]] - sums[bounds[band]]) / band_weight
            changes.append(
                band_weight
                / max(band_weight + added, band_weight * 1e-15)
                * (values[at] - mean) ** 2
            )
        return float(changes[0] - changes[1] * (1 + 1e-9))

    for _ in range(MAX_SWEEPS):
        before = bounds.copy()
        for cut in range(1, k):
            while gain_of_move(bounds[cut] - 1, cut - 1, cut) > 0:
                bounds[cut] -= 1
            while gain_of_move(bounds[cut], cut, cut - 1) > 0:
                bounds[cut] += 1
        if (before == bounds).all():
            break
    return bounds


@dataclass(frozen=True)
class Jenks(Exact):
    """A method that finds k bands, or the fewest that reach a GVF."""

    name = "jenks"
    gvf: float | None = None
    algorithm: JenksAlgorithm = "fisher"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_share(self.gvf, flag("--gvf"), zero=False)
        check_choice(self.algorithm, JenksAlgorithm, flag("--algorithm"))
        check_not_both(self.k, self.gvf, flag("-k"), flag("--gvf"))
        self.check_shaping()

    def sized(self, names: int | None) -> Self:
        """Aim for the default GVF if no k, names or GVF were given."""
        check_not_both(names, self.gvf, flag("--names"), flag("--gvf"))
        if names is None and self.k is None and self.gvf is None:
            return replace(self, gvf=DEFAULT_GVF)
        return super().sized(names)

    @property
    def is_exact(self) -> bool:
        """Only Fisher's algorithm runs on the exact solver."""
        return self.algorithm == "fisher"

    def with_k(self, k: int) -> Self:
        """Ask for k bands, in place of any GVF to reach."""
        return replace(self, k=k, gvf=None)

    def cut(self, prices: Prices, scale: Scale | None) -> Cut:
        """Cut at k or, without one, at the smallest that reaches the GVF.

        If none does, that is an error.
        """
        search = self.search(prices, scale)
        bounds_for: Callable[[int], Ints] = search.bounds
        if not self.is_exact:
            heuristic = caspall if self.algorithm == "caspall" else _jenkspy
            bounds_for = cache(partial(heuristic, search.solver.values, prices.weights))

        def cut_into(k: int) -> Cut:
            return search.cut(k) if self.is_exact else search.beside_the_optimum(bounds_for(k), k)

        if self.k is not None:
            return cut_into(self.k)
        if len(prices) == 1:
            return cut_into(2)
        target = self.gvf or DEFAULT_GVF
        if len(prices) > 10 * MAX_K and target > 0.999:  # refuse without trying every k
            _require_reach(MAX_K, search.gvf(search.unrounded(MAX_K)), target, self.min_share)
        tried = gvf_by_k(search, bounds_for, target, MAX_K)
        k = max(tried)
        _require_reach(k, tried[k], target, self.min_share)
        digits = max(3, len(f"{target:.12f}".rstrip("0")) - 1)
        steps = ", ".join(
            say("{gvf} at k={k}", gvf=f"{fit:.{digits}f}", k=k) for k, fit in tried.items()
        )
        note = say(
            "The smallest k with a GVF of {target} is {k}: {steps}.",
            target=f"{target:g}",
            k=k,
            steps=steps,
        )
        return cut_into(k).noting(note, tried=[{"k": k, "gvf": fit} for k, fit in tried.items()])


def _require_reach(k: int, fit: float, target: float, min_share: float | None) -> None:
    if not reaches(fit, target):
        most = f"the limit of {k} bands"
        if min_share:
            most = f"the most that {flag('--min-share')} allows"
        raise DataError(
            f"{flag('--gvf', format(target, '.12g'))} is out of reach: {most} gives "
            f"{np.floor(fit * 1e6) / 1e6:g}. Ask for less, or give {flag('-k')}."
        )


def _jenkspy(values: Floats, weights: Floats, k: int) -> Ints:
    if weights.sum() > MAX_JENKSPY_ROWS or (weights % 1).any():
        raise DataError(
            f"{flag('--algorithm', 'jenkspy')} is quadratic: it takes at most "
            f"{MAX_JENKSPY_ROWS:,} rows, and only whole weights. The default algorithm finds the "
            "same optimum with no limit."
        )
    ends = np.array([0, len(values)])
    if min(k, len(values)) == 1:
        return ends

    try:
        import jenkspy
    except ImportError:
        raise DataError(
            "jenkspy is not installed, as it has no wheel for this machine. Install it with a C "
            "compiler, or use the default algorithm, which finds the same optimum."
        ) from None

    rows = np.repeat(values, weights.astype(np.intp))
    breaks = jenkspy.jenks_breaks(rows, n_classes=min(k, len(np.unique(values))))
    # Its breaks are each band's highest value.
    return merged(np.searchsorted(values, breaks[1:], "right"), ends)
