"""These commands weigh the choices of k and method, and cluster rows on several columns."""

from typing import Annotated

from pricebands.analyses.studies import ChooseK, Compare
from pricebands.cli.commands import command
from pricebands.cli.delivery import check_delivery, deliver, opened
from pricebands.cli.methods import FIND
from pricebands.cli.options import (
    T1,
    T2,
    Edges,
    Gvf,
    InputOptions,
    K,
    MaxIter,
    Minimised,
    OnScale,
    Output,
    Seed,
    Start,
    Step,
    numbers,
    option,
)
from pricebands.core.errors import require
from pricebands.core.model import Dataset

WEIGH = "Weigh the choices"


def _read(source: InputOptions, output: Output) -> Dataset:
    options = source.options()
    check_delivery(output, options.files)
    with opened(options, output.quiet) as reader:
        return reader.prices()


@command(FIND, without=("by", "divide_by", "sum_per"))
def cluster(
    source: InputOptions,
    output: Output,
    k: K = None,
    method: Minimised = "kmeans",
    t1: T1 = None,
    t2: T2 = None,
    standardize: Annotated[
        bool,
        option(
            "--standardize",
            help="Give every column the same spread, so that each has an equal say.",
        ),
    ] = False,
    init: Start = None,
    init_rows: Annotated[
        str | None,
        option(
            "--init-rows",
            help="Start with these rows as centres. The first row is 1.",
            metavar="1,2",
        ),
    ] = None,
    max_iter: MaxIter = None,
    seed: Seed = None,
    scale: OnScale = None,
) -> None:
    """pricebands cluster quotes.csv -c close -c volume -k 4 --standardize

    Group rows that are alike in several columns.

    -k sets the number of clusters, or the radii --t1 and --t2 find it. Otherwise it takes the
    number whose clusters stand furthest apart, by the silhouette score.
    """
    from pricebands.analyses.cluster import ClusterOptions

    rows = numbers(init_rows, int, "--init-rows")
    settings = ClusterOptions(
        k=k,
        method=method,
        t1=t1,
        t2=t2,
        standardize=standardize,
        init=init,
        init_rows=rows,
        max_iter=max_iter,
        seed=seed or 0,
    )
    options = source.options(several_columns=True)
    require(bool(options.columns), "name each column to cluster on, as in -c close -c volume.")
    check_delivery(output, options.files)
    with opened(options, output.quiet) as reader:
        points = reader.points()
    deliver(settings.run(points, scale), output)


@command(WEIGH)
def choose_k(
    source: InputOptions,
    output: Output,
    max_k: Annotated[
        int, option("--max-k", help="Try up to this many bands. The default is 10.", metavar="N")
    ] = ChooseK.max_k,
    method: Minimised = "kmeans",
    gvf: Gvf = None,
    scale: OnScale = None,
) -> None:
    """pricebands choose-k orders.csv -c price

    Score each number of bands, and recommend one.
    """
    settings = ChooseK(max_k, method, ChooseK.gvf if gvf is None else gvf)
    deliver(settings.run(_read(source, output), scale), output)


@command(WEIGH)
def compare(
    source: InputOptions,
    output: Output,
    k: K = None,
    step: Step = None,
    edges: Edges = None,
    scale: OnScale = None,
) -> None:
    """pricebands compare orders.csv -c price -k 5 --step 100

    Score every method beside the bands that you use today.

    Give today's bands with --step or --edges. The default step is 100, or a larger round one if 100
    would make over 50 bands.
    """
    settings = Compare(k, step, numbers(edges, float, "--edges"))
    deliver(settings.run(_read(source, output), scale), output)
