"""These functions weigh the choices of k and method, and cluster rows on several columns."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np

from pricebands.api.keywords import Data, ScaleKeywords, given
from pricebands.api.results import Choice, Clusters, Comparison
from pricebands.core.errors import in_keywords, require
from pricebands.jobs.choose_k import ChooseK
from pricebands.jobs.cluster import ClusterOptions
from pricebands.jobs.compare import Compare
from pricebands.methods.choices import Init, Objective
from pricebands.reading import python_columns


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
