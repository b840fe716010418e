"""The `cluster` command groups rows on several columns, by k-means or k-medoids."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pricebands.analyses.fit.clusters import Clusters, ClusterScores
from pricebands.analyses.fit.samples import NOT_POSITIVE
from pricebands.core.errors import (
    MAX_K,
    DataError,
    check_choice,
    check_k,
    check_positive,
    check_seed,
    flag,
    options_of,
    require,
)
from pricebands.core.model import Floats, Ints, Points, Scale, to_scale
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.wording import in_units, percent, quoted, rough, say, say_counted, tidy
from pricebands.engine.points import Distance, FeatureSpace, WeightedPoints
from pricebands.methods.base import FEWER_BANDS, Init, Objective
from pricebands.methods.canopy import radii
from pricebands.methods.kmeans import DEFAULT_MAX_ITER, lloyd

PAM_ROWS = 3_000  # the most whose distances are all held at once: 72 MB
PAM_SAMPLES = 5
SILHOUETTE_ROWS = 5_000
STARTS, STARTS_UP_TO_ROWS = 10, 100_000
TRIED_K = range(2, 9)
DOMINANT = 0.9
DRAWN_ROWS = 5_000
CHOSE_K = NoticeKind("chose_k")
ONE_COLUMN_DECIDES = NoticeKind("one_column_decides")


@dataclass(frozen=True)
class ClusterOptions:
    """Options that say how to cluster, and where k and the starting centres come from."""

    k: int | None = None
    method: Objective = "kmeans"
    t1: float | None = None
    t2: float | None = None
    standardize: bool = False
    init: Init | None = None
    init_rows: Sequence[int] | None = None
    max_iter: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        check_k(self.k)
        check_choice(self.method, Objective, flag("--method"))
        check_choice(self.init, Init, flag("--init"))
        check_seed(self.seed)
        check_positive(self.t1, flag("--t1"))
        check_positive(self.t2, flag("--t2"))
        check_positive(self.max_iter, flag("--max-iter"))
        by_canopy = self.t1 is not None or self.t2 is not None
        message = f"give {flag('-k')} or {flag('--t1')} and {flag('--t2')}, not both."
        require(not by_canopy or self.k is None, message)
        if self.init_rows is not None:
            option = flag("--init-rows")
            check_k(len(self.init_rows), f"the number of {option}")
            others = f"{flag('--init')}, {flag('--t1')} and {flag('--t2')}"
            require(not by_canopy and not self.init, f"{option} replaces {others}.")
            require(self.k in (None, len(self.init_rows)), f"{option} takes one row a cluster.")
            require(min(self.init_rows) >= 1, f"{option} counts rows from 1, under the header.")

    def run(self, data: Points, scale: Scale | None) -> Clusters:
        """Cluster the rows.

        On a log scale, those with a value of zero or less are set aside.
        """
        check_choice(scale, Scale, flag("--scale"))
        scale = scale or "linear"
        usable = ((data.values > 0) | (scale != "log")).all(axis=1)
        if not usable.any():
            log_scale = flag("--scale", "log")
            raise DataError(f"no row is above zero in every column. Leave out {log_scale}.")
        rows = WeightedPoints.of(data.values.compress(usable, axis=0), data.weights[usable])
        scaling = self._scaling(WeightedPoints(to_scale(rows.points, scale), rows.weights), scale)
        placed = WeightedPoints(scaling.place(rows.points), rows.weights)
        start, notices = self._start(data, placed, scaling)
        given = self.k if start is None else len(start)
        k = given or self._best_k(placed, scaling, notices)
        found = self._centers(placed, scaling, k, start)
        if self.method == "kmedoids":  # the rows themselves, to the last digit
            medoid_rows = [(placed.points == center).all(axis=1).argmax() for center in found]
            values = rows.points[medoid_rows]
        else:  # threads add in no fixed order, so the means are taken again
            means = placed.means(scaling.nearest(placed.points, found)[0])
            values = np.vectorize(tidy)(scaling.values_at(means))
        values = np.unique(values, axis=0)
        labels = scaling.nearest(placed.points, scaling.place(values))[0]
        if len(values) < k:
            message = say_counted(
                "Made {count} cluster, not {k}: too few rows differ.",
                "Made {count} clusters, not {k}: too few rows differ.",
                len(values),
                k=k,
            )
            notices.append(FEWER_BANDS.says(message))
        aside = int((~usable).sum())
        if aside:
            message = say(
                "Set aside {rows} with a value of zero or less.", rows=in_units(aside, "row")
            )
            notices.append(NOT_POSITIVE.says(message))
        return Clusters(
            options=options_of(self),
            columns=list(data.columns),
            decimals=list(data.decimals),
            scaling=scaling,
            input=data.input.setting_aside(aside),
            centers=values.tolist(),
            sizes=[tidy(size) for size in np.bincount(labels, placed.weights, len(values))],
            scores=self._scores(placed, scaling, labels),
            notices=(*data.notices, *notices, *_dominance(placed, data.columns)),
            sample=data.values[:: len(data.values) // DRAWN_ROWS + 1],
        )

    def _scaling(self, placed: WeightedPoints, scale: Scale) -> FeatureSpace:
        offsets, units = np.zeros(placed.points.shape[1]), np.ones(placed.points.shape[1])
        if self.standardize:
            varies = np.ptp(placed.points, axis=0) > 0
            offsets, units = placed.mean(), np.where(varies, np.sqrt(placed.variances()), 0)
        distance: Distance = "manhattan" if self.method == "kmedoids" else "euclidean"
        nonzero_units = [unit or 1.0 for unit in units.tolist()]
        return FeatureSpace(scale, offsets.tolist(), nonzero_units, distance)

    def _start(
        self, data: Points, placed: WeightedPoints, scaling: FeatureSpace
    ) -> tuple[Floats | None, list[Notice]]:
        if self.init_rows is not None:
            at = np.searchsorted(data.row_numbers, np.minimum(self.init_rows, 2**62))
            at, option = at.clip(0, len(data.row_numbers) - 1), flag("--init-rows")
            missing = (data.row_numbers[at] != self.init_rows) | ~scaling.holds(data.values[at])
            if missing.any():
                raise DataError(
                    f"row {self.init_rows[int(missing.argmax())]} of {option} is "
                    "past the end or was skipped. Rows count from 1, under the header."
                )
            if len(np.unique(data.values[at], axis=0)) < len(at):
                raise DataError(f"two of the {option} are equal. Give rows that differ.")
            return scaling.place(data.values[at]), []
        if self.t1 is None and self.t2 is None:
            return None, []
        t1, t2 = radii(self.t1, self.t2, 0)
        centers = placed.canopies(scaling, t1, t2, self.seed, MAX_K + 1)
        if len(centers) > MAX_K:
            raise DataError(
                f"a T2 of {t2:g} makes more than {MAX_K} canopies. Widen {flag('--t2')}."
            )
        message = say(
            "T1 {t1} and T2 {t2} give k = {k}.", t1=rough(t1), t2=rough(t2), k=len(centers)
        )
        return centers, [CHOSE_K.says(message)]

    def _best_k(self, placed: WeightedPoints, scaling: FeatureSpace, notices: list[Notice]) -> int:
        sample = placed.subset(placed.sample(1_000, self.seed)[0])
        sample = WeightedPoints.of(sample.points, sample.weights)

        def silhouette(k: int) -> float:
            labels = scaling.nearest(sample.points, self._centers(sample, scaling, k, None))[0]
            return self._scores(sample, scaling, labels).silhouette or 0.0

        k = max(TRIED_K, key=silhouette)
        message = say(
            "Chose k = {k}, the best silhouette from {least} to {most}.",
            k=k,
            least=TRIED_K[0],
            most=TRIED_K[-1],
        )
        notices.append(CHOSE_K.says(message))
        return k

    def _centers(
        self, placed: WeightedPoints, scaling: FeatureSpace, k: int, start: Floats | None
    ) -> Floats:
        if k >= len(placed.points):
            return placed.points
        if self.method == "kmedoids":
            return self._medoids(placed, scaling, k, start)
        small = len(placed.points) <= STARTS_UP_TO_ROWS
        starts = STARTS if small and start is None else 1
        init = self.init if start is None else start
        tolerance = 0.0 if small else 1e-6
        return lloyd(
            placed.points,
            placed.weights,
            k,
            init=init,
            max_iter=self.max_iter,
            seed=self.seed,
            starts=starts,
            tolerance=tolerance,
        )

    def _medoids(
        self, placed: WeightedPoints, scaling: FeatureSpace, k: int, start: Floats | None
    ) -> Floats:
        """FasterPAM runs on all rows if they are few, or else on several samples (CLARA)."""
        import kmedoids
        from sklearn.metrics import pairwise_distances

        found: list[Floats] = []
        for attempt in range(PAM_SAMPLES if start is None else 1):
            rows, _ = placed.sample(PAM_ROWS, self.seed + attempt)
            points, first = placed.points[rows], None
            if start is not None:  # a sample makes room for starting rows that it lacks
                first, far = scaling.nearest(start, points)
                first[far > 0] = len(points) + np.arange(np.count_nonzero(far))
                points = np.vstack((points, start[far > 0]))
            result = kmedoids.fasterpam(
                pairwise_distances(points, metric=scaling.distance),
                min(k, len(points)) if first is None else first.astype(np.uintp),
                max_iter=self.max_iter or DEFAULT_MAX_ITER,
                init="random" if attempt or self.init == "random" else "build",
                random_state=(self.seed + attempt) % 2**32,
                n_cpu=1,
            )
            found.append(points[result.medoids])
        return min(
            found, key=lambda at: (scaling.nearest(placed.points, at)[1] * placed.weights).sum()
        )

    def _scores(self, placed: WeightedPoints, scaling: FeatureSpace, labels: Ints) -> ClusterScores:
        within, between = placed.sums_of_squares(labels)
        k, size = np.count_nonzero(np.bincount(labels)), float(placed.weights.sum())
        rows, sampled = placed.sample(SILHOUETTE_ROWS, self.seed)
        silhouette = None
        if 1 < len(set(labels[rows].tolist())) < len(rows):
            silhouette = scaling.silhouette(placed.points[rows], labels[rows])
        ratio = between / within * (size - k) / (k - 1) if within and 1 < k < size else None
        return ClusterScores(within, silhouette, ratio, len(rows) if sampled else None)


def _dominance(placed: WeightedPoints, columns: Sequence[str]) -> list[Notice]:
    variances = placed.variances()
    varying_columns = np.count_nonzero(np.ptp(placed.points, axis=0))
    if varying_columns < 2 or variances.max() <= DOMINANT * variances.sum():
        return []
    message = say(
        "Column {column} has {share} of the variance, so it alone decides the clusters. "
        "--standardize gives every column an equal say.",
        column=quoted(columns[int(variances.argmax())]),
        share=percent(variances.max() / variances.sum()),
    )
    return [ONE_COLUMN_DECIDES.says(message)]
