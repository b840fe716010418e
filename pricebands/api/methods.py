"""The functions that find bands or clusters, and that weigh the choices of k and method."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from pricebands.analyses.cluster import ClusterOptions
from pricebands.analyses.fit.options import FitOptions
from pricebands.analyses.fit.work import fit
from pricebands.analyses.studies import ChooseK, Compare
from pricebands.api.keywords import (
    AutoKeywords,
    Data,
    FitKeywords,
    ScaleKeywords,
    ShapingKeywords,
    given,
    requested,
)
from pricebands.api.results import Bands, Choice, Clusters, Comparison
from pricebands.core.errors import in_keywords, require
from pricebands.methods.auto import Auto
from pricebands.methods.base import (
    ClassicRule,
    Init,
    JenksAlgorithm,
    KMeansAlgorithm,
    Method,
    Objective,
)
from pricebands.methods.canopy import Canopy
from pricebands.methods.classic import Classic
from pricebands.methods.fixed import Fixed
from pricebands.methods.jenks import Jenks
from pricebands.methods.kde import Kde, Rule
from pricebands.methods.kmeans import KMeans
from pricebands.methods.kmedoids import KMedoids
from pricebands.methods.quantile import Quantile
from pricebands.reading import python_columns


def _fit(method: Method, prices: Data, keywords: Mapping[str, Any], allowed: type) -> Bands:
    data, shaping = given(prices, keywords, allowed)
    request = None
    if allowed is AutoKeywords:
        request = data.request(requested(shaping, without=("sum", "mean", "count", "across")))
    options = FitOptions(**shaping)
    options.applied_to(method)  # bad usage is refused before the data is read
    reading = options.reading(data.options, request)
    dataset = data.dataset(reading, watch_extremes=method.clips_extremes)
    return Bands.of(fit(dataset, method, options, read_with=reading))


@in_keywords
def auto(prices: Data, k: int | None = None, **options: Unpack[AutoKeywords]) -> Bands:
    """Make tiers that a shop can publish: round, balanced, and along real gaps.

    Args:
        prices: A column of prices, a frame or a path.
        k: The number of bands. Default: the fewest that fit well.
        **options: The input and shaping options, such as `by`, `names`, `previous` and `firmness`.
            A frame or a path is read as by `report`, whose options about columns apply, such as
            `product`, `layout`, `tiers_of` and `no_guess`.

    >>> auto([9, 10, 11, 21, 23, 45]).edges
    [20.0, 30.0]
    """
    return _fit(Auto(k), prices, options, AutoKeywords)


@in_keywords
def jenks(
    prices: Data,
    k: int | None = None,
    *,
    gvf: float | None = None,
    algorithm: JenksAlgorithm = "fisher",
    **options: Unpack[ShapingKeywords],
) -> Bands:
    """Find the Jenks natural breaks, which keep prices closest to their band's mean.

    Args:
        prices: A column of prices, a frame or a path.
        k: The number of bands.
        gvf: Without k, take the fewest bands that reach this goodness of variance fit, which is
            the share of the prices' variation that they explain. The default is 0.8.
        algorithm: "fisher" is exact. "caspall" and "jenkspy" are there to compare with.
        **options: The input and shaping options, such as `by`, `names`, `previous` and `firmness`.

    >>> jenks([9, 10, 11, 21, 23, 45], k=3).edges
    [20.0, 30.0]
    """
    return _fit(Jenks(k, gvf=gvf, algorithm=algorithm), prices, options, ShapingKeywords)


@in_keywords
def kmeans(
    prices: Data,
    k: int | None = None,
    *,
    algorithm: KMeansAlgorithm = "exact",
    init: Init | None = None,
    max_iter: int | None = None,
    seed: int | None = None,
    **options: Unpack[ShapingKeywords],
) -> Bands:
    """Find the bands of k-means, which for the same k are those of `jenks`.

    Args:
        prices: A column of prices, a frame or a path.
        k: The number of bands. Default: what `choose_k` recommends.
        algorithm: "exact", or "lloyd" for scikit-learn's heuristic.
        init, max_iter, seed: For Lloyd: how it starts, its most iterations, and its seed.
        **options: The input and shaping options, such as `by`, `names`, `previous` and `firmness`.

    >>> kmeans([9, 10, 11, 21, 23, 45], k=2).edges
    [30.0]
    """
    method = KMeans(k, algorithm=algorithm, init=init, max_iter=max_iter, seed=seed)
    return _fit(method, prices, options, ShapingKeywords)


@in_keywords
def kmedoids(prices: Data, k: int | None = None, **options: Unpack[ShapingKeywords]) -> Bands:
    """Find the bands that keep prices closest to their median. Each centre is a real price.

    Args:
        prices: A column of prices, a frame or a path.
        k: The number of bands. Default: what `choose_k` recommends.
        **options: The input and shaping options, such as `by`, `names`, `previous` and `firmness`.

    >>> kmedoids([9, 10, 11, 21, 23, 45], k=3).edges
    [20.0, 30.0]
    """
    return _fit(KMedoids(k), prices, options, ShapingKeywords)


@in_keywords
def kde(
    prices: Data,
    *,
    bandwidth: float | Rule = Kde.bandwidth,
    prominence: float = Kde.prominence,
    **options: Unpack[FitKeywords],
) -> Bands:
    """Smooth the histogram of prices with a Gaussian kernel, and cut at its valleys.

    Args:
        prices: A column of prices, a frame or a path.
        bandwidth: A number, "scott" or "silverman".
        prominence: How far a peak must rise, as a share of the highest.
        **options: The input options, such as `column` and `by`; `scale`, `names` and `firmness`.

    >>> kde([9, 10, 11, 21, 23, 45], bandwidth=3).edges
    [20.0, 30.0]
    """
    return _fit(Kde(bandwidth, prominence), prices, options, FitKeywords)


@in_keywords
def canopy(
    prices: Data,
    *,
    t1: float | None = None,
    t2: float | None = None,
    min_size: float | None = None,
    seed: int | None = None,
    refine: bool = False,
    **options: Unpack[FitKeywords],
) -> Bands:
    """Find the number of bands from two radii, which say how wide a band should be.

    Args:
        prices: A column of prices, a frame or a path.
        t1: Prices this near a centre belong to its canopy. By default it comes from the data.
        t2: No new centre starts this near another.
        min_size: A canopy with fewer rows than this makes no band.
        seed: Start from random prices, not the densest.
        refine: Keep the number of bands, but let exact k-means place the edges.
        **options: The input options, such as `column` and `by`; `scale`, `names` and `firmness`.

    >>> canopy([9, 10, 11, 21, 23, 45], t2=5).edges
    [20.0, 30.0]
    """
    method = Canopy(t1=t1, t2=t2, min_size=min_size, seed=seed, refine=refine)
    return _fit(method, prices, options, FitKeywords)


@in_keywords
def fixed(
    prices: Data,
    k: int | None = None,
    *,
    step: float | None = None,
    edges: Sequence[float] | None = None,
    **options: Unpack[FitKeywords],
) -> Bands:
    """Cut where you say. Give one of `k`, `step` and `edges`.

    Args:
        prices: A column of prices, a frame or a path.
        k: Make this many bands of equal width.
        step: Cut at each multiple of this price.
        edges: Cut at these prices.
        **options: The input options, such as `column` and `by`; `scale`, `names` and `firmness`.

    >>> fixed([9, 10, 11, 21, 23, 45], step=20).edges
    [20.0, 40.0]
    """
    return _fit(Fixed(k, step, edges), prices, options, FitKeywords)


@in_keywords
def quantile(
    prices: Data,
    k: int | None = None,
    *,
    at: Sequence[float] | None = None,
    **options: Unpack[FitKeywords],
) -> Bands:
    """Make equally full bands, or cut at given percentiles. One price is never split.

    Args:
        prices: A column of prices, a frame or a path.
        k: The number of bands. Default 4.
        at: Percentiles to cut at instead, such as [10, 50, 90].
        **options: The input options, such as `column` and `by`; `scale`, `names` and `firmness`.

    >>> quantile([9, 10, 11, 21, 23, 45], at=[50]).edges
    [20.0]
    """
    return _fit(Quantile(k, at), prices, options, FitKeywords)


@in_keywords
def classic(
    prices: Data,
    k: int | None = None,
    *,
    rule: ClassicRule = "headtail",
    **options: Unpack[FitKeywords],
) -> Bands:
    """Cut by one of the rules that map makers use, into the classes that mapclassify gives.

    Args:
        prices: A column of prices, a frame or a path.
        k: For "maxbreaks", the number of bands. Default 5.
        rule: "headtail", "stddev", "boxplot" or "maxbreaks".
        **options: The input options, such as `column` and `by`; `scale`, `names` and `firmness`.

    >>> classic([9, 10, 11, 21, 23, 45], 2, rule="maxbreaks").edges
    [30.0]
    """
    return _fit(Classic(rule, k), prices, options, FitKeywords)


@in_keywords
def choose_k(
    prices: Data,
    *,
    max_k: int = ChooseK.max_k,
    method: Objective = ChooseK.method,
    gvf: float = ChooseK.gvf,
    **options: Unpack[ScaleKeywords],
) -> Choice:
    """Score each number of bands, show what each rule picks, and recommend one.

    Args:
        prices: A column of prices, a frame or a path.
        max_k: The most bands to try.
        method: "kmeans" or "kmedoids".
        gvf: One rule picks the fewest bands that reach this goodness of variance fit.
        **options: The input options, such as `column`, `weights` and `by`; and `scale`.

    >>> choose_k([9, 10, 11, 21, 23, 45]).recommended
    2
    """
    settings, (data, rest) = ChooseK(max_k, method, gvf), given(prices, options, ScaleKeywords)
    return Choice.of(settings.run(data.dataset(data.options), rest.get("scale")))


@in_keywords
def compare(
    prices: Data,
    k: int | None = None,
    *,
    step: float | None = None,
    edges: Sequence[float] | None = None,
    **options: Unpack[ScaleKeywords],
) -> Comparison:
    """Score every method on the same rows, beside the bands that you use today.

    Args:
        prices: A column of prices, a frame or a path.
        k: For the methods that take one. Default: what `choose_k` recommends.
        step, edges: The bands in use today. Default: a step of 100, or a larger round one if 100
            would make over 50 bands.
        **options: The input options, such as `column`, `weights` and `by`; and `scale`.

    >>> compare([9, 10, 11, 21, 23, 45], k=3).entries[0].edges
    [20.0, 30.0]
    """
    settings, (data, rest) = Compare(k, step, edges), given(prices, options, ScaleKeywords)
    return Comparison.of(settings.run(data.dataset(data.options), rest.get("scale")))


@in_keywords
def cluster(
    rows: Data,
    k: int | None = None,
    *,
    columns: Sequence[str] | None = None,
    method: Objective = "kmeans",
    t1: float | None = None,
    t2: float | None = None,
    standardize: bool = False,
    init: Init | None = None,
    init_rows: Sequence[int] | None = None,
    max_iter: int | None = None,
    seed: int = 0,
    **options: Unpack[ScaleKeywords],
) -> Clusters:
    """Group rows that are alike in several columns.

    Args:
        rows: A frame that is in memory, a two-dimensional array or a path.
        k: The number of clusters. Default: from the canopies, or else the best silhouette.
        columns: Those to cluster on. Default: all of a frame's.
        method: "kmeans" or "kmedoids".
        t1, t2: Radii, from which canopies pick k.
        standardize: Give every column an equal say.
        init, init_rows, max_iter, seed: How it starts, and its most iterations.
        **options: The input options, such as `weights` and `where`; and `scale`.

    >>> cluster([[1, 1], [2, 1], [9, 9], [9, 8]], k=2).centers
    [[1.5, 1.0], [9.0, 8.5]]
    """

    settings = ClusterOptions(
        k=k,
        method=method,
        t1=t1,
        t2=t2,
        standardize=standardize,
        init=init,
        init_rows=init_rows,
        max_iter=max_iter,
        seed=seed,
    )
    for keyword in "column", "by", "divide_by", "sum_per":
        require(options.get(keyword) is None, f"cluster takes no {keyword}=.")
    if isinstance(rows, list | tuple | np.ndarray) and np.ndim(rows) == 2:
        import pandas as pd

        rows = pd.DataFrame(python_columns.named_columns(rows))
    data, rest = given(rows, options, ScaleKeywords)
    require(data.kind != "column", "give a DataFrame or a two-dimensional array.")
    require(data.kind != "lazy", "this needs the rows in memory. Collect the frame first.")
    require(data.kind == "frame" or bool(columns), "name the columns= to cluster on.")
    reading = replace(data.options, columns=tuple(columns or python_columns.named_columns(rows)))
    with data.reader(reading) as reader:
        points = reader.points()
    return Clusters.of(settings.run(points, rest.get("scale")))
