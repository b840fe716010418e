"""These functions find bands."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from pricebands.api.keywords import Data, FitKeywords, ShapingKeywords, given
from pricebands.api.results import Bands
from pricebands.core.errors import in_keywords
from pricebands.jobs.fit import fit
from pricebands.jobs.fit_options import FitOptions
from pricebands.methods.auto import Auto
from pricebands.methods.base import Method
from pricebands.methods.canopy import Canopy
from pricebands.methods.choices import (
    ClassicRule,
    Init,
    JenksAlgorithm,
    KMeansAlgorithm,
)
from pricebands.methods.classic import Classic
from pricebands.methods.fixed import Fixed
from pricebands.methods.jenks import Jenks
from pricebands.methods.kde import Kde, Rule
from pricebands.methods.kmeans import KMeans
from pricebands.methods.kmedoids import KMedoids
from pricebands.methods.quantile import Quantile


def _fit(method: Method, prices: Data, keywords: Mapping[str, Any], allowed: type) -> Bands:
    data, shaping = given(prices, keywords, allowed)
    options = FitOptions(**shaping)
    options.applied_to(method)  # bad usage is refused before the data is read
    reading = options.reading(data.options)
    dataset = data.dataset(reading, watch_extremes=method.clips_extremes)
    return Bands.of(fit(dataset, method, options, read_with=reading))


@in_keywords
def auto(prices: Data, k: int | None = None, **options: Unpack[ShapingKeywords]) -> Bands:
    """Make tiers that a shop can publish: round, balanced, and along real gaps.

    Args:
        prices: A column of prices, a frame or a path.
        k: The number of bands. Default: the fewest that fit well.
        **options: The input and shaping options, such as `by`, `names`, `previous` and `firmness`.

    >>> auto([9, 10, 11, 21, 23, 45]).edges
    [20.0, 30.0]
    """
    return _fit(Auto(k), prices, options, ShapingKeywords)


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
