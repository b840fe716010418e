"""k-means minimises the squared error, exactly or by Lloyd's iteration."""

import warnings
from dataclasses import dataclass

import numpy as np

from pricebands.core.errors import check_choice, check_positive, check_seed, flag, require
from pricebands.core.model import Floats, Prices, Scale
from pricebands.engine.solver.prefix_costs import merged
from pricebands.methods.base import Cut, Init, KMeansAlgorithm
from pricebands.methods.exact import Exact, Search
from pricebands.methods.recommend import cut_at_given_or_recommended_k

DEFAULT_MAX_ITER = 300


@dataclass(frozen=True)
class KMeans(Exact):
    """A method that finds the k bands with the least squared deviation from their means."""

    name = "kmeans"
    algorithm: KMeansAlgorithm = "exact"
    init: Init | None = None
    max_iter: int | None = None
    seed: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice(self.algorithm, KMeansAlgorithm, flag("--algorithm"))
        check_choice(self.init, Init, flag("--init"))
        check_positive(self.max_iter, flag("--max-iter"))
        check_seed(self.seed)
        self.check_shaping()
        tuned = any(option is not None for option in (self.init, self.max_iter, self.seed))
        tuning = f"{flag('--init')}, {flag('--max-iter')} and {flag('--seed')}"
        require(not (tuned and self.is_exact), f"{tuning} need {flag('--algorithm', 'lloyd')}.")

    @property
    def is_exact(self) -> bool:
        """Lloyd's iteration may stop short of the optimum."""
        return self.algorithm == "exact"

    def cut(self, prices: Prices, scale: Scale | None) -> Cut:
        """Cut at k or, without one, at the k that `choose-k` recommends."""
        search = self.search(prices, scale)
        cut_into = search.cut if self.is_exact else lambda k: self._by_lloyd(search, k)
        return cut_at_given_or_recommended_k(self.k, search, cut_into)

    def _by_lloyd(self, search: Search, k: int) -> Cut:
        values, weights = search.solver.values, search.solver.weights
        points = values[:, None]
        found = lloyd(points, weights, k, init=self.init, max_iter=self.max_iter, seed=self.seed)
        centers = np.sort(found[:, 0])
        cuts = np.searchsorted(values, (centers[:-1] + centers[1:]) / 2, "right")
        return search.beside_the_optimum(merged(cuts, np.array([0, len(values)])), k)


def lloyd(
    points: Floats,
    weights: Floats,
    k: int,
    *,
    init: Init | Floats | None,
    max_iter: int | None,
    seed: int | None,
    starts: int = 1,
    tolerance: float = 0.0,
) -> Floats:
    """Return the centres at which scikit-learn's k-means ends."""
    from sklearn import cluster, exceptions
    from threadpoolctl import threadpool_limits

    model = cluster.KMeans(
        min(k, len(points)),
        init="k-means++" if init is None else init,
        n_init=starts,
        max_iter=max_iter or DEFAULT_MAX_ITER,
        tol=tolerance,
        random_state=seed or 0,
    )
    # Between the starts, idle BLAS threads would spin on the cores that k-means needs.
    with warnings.catch_warnings(), threadpool_limits(1, "blas"):
        warnings.simplefilter("ignore", exceptions.ConvergenceWarning)  # we report fewer bands
        return np.asarray(model.fit(points, sample_weight=weights).cluster_centers_)
