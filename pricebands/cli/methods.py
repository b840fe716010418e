"""These commands find bands. Each loads its method only when it runs."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from pricebands.analyses.fit.work import fit
from pricebands.cli.columns import ReportColumns
from pricebands.cli.commands import command
from pricebands.cli.delivery import check_delivery, deliver, opened, resampling_progress
from pricebands.cli.options import (
    T1,
    T2,
    Edges,
    Fitting,
    Gvf,
    InputOptions,
    K,
    MaxIter,
    Output,
    Seed,
    Shaping,
    Start,
    Step,
    numbers,
    option,
)
from pricebands.core.errors import require
from pricebands.methods.base import (
    DEFAULT_PROMINENCE,
    ClassicRule,
    JenksAlgorithm,
    KMeansAlgorithm,
    Method,
)
from pricebands.output.formats import format_of

FIND = "Find bands"


def _find(
    method: Method,
    source: InputOptions,
    shaping: Fitting,
    output: Output,
    columns: ReportColumns | None = None,
) -> None:
    options, request = shaping.options(), columns.request() if columns else None
    reading = source.options(reads_dates=bool(columns and columns.reads_dates))
    options.applied_to(method)  # bad usage is refused before the files are read
    check_delivery(output, reading.files)
    for path in output.files:
        if isinstance(options.previous, Path) and path.resolve() == options.previous.resolve():
            require(format_of(path, output.format) == "json", "--previous reads only JSON files.")
    reading = options.reading(reading, request)
    with opened(reading, output.quiet) as reader:
        dataset = reader.prices(watch_extremes=method.clips_extremes)
    with resampling_progress(output.quiet or not options.firmness) as progress:
        bands = fit(dataset, method, options, progress=progress, read_with=reading)
    deliver(bands, output)


@command(FIND, without=("sum", "mean", "count", "across"))
def auto(
    source: InputOptions, columns: ReportColumns, shaping: Shaping, output: Output, k: K = None
) -> None:
    """pricebands auto orders.csv --names Budget,Mid,Premium -o tiers.json

    Make tiers that a shop can publish: round, balanced, and along real gaps.

    It reads the rows as `report` does, and finds the same bands. In sales of 20 or more products,
    the edges are placed on each product's usual price. It chooses the scale and the number of
    bands, rounds the edges, and keeps at least 5% in each band. Any shaping option overrides that.
    """
    from pricebands.methods.auto import Auto

    _find(Auto(k), source, shaping, output, columns)


@command(FIND)
def jenks(
    source: InputOptions,
    shaping: Shaping,
    output: Output,
    k: K = None,
    gvf: Gvf = None,
    algorithm: Annotated[
        JenksAlgorithm,
        option("--algorithm", help="The default, fisher, is exact. The others are for comparison."),
    ] = "fisher",
) -> None:
    """pricebands jenks orders.csv --column price --gvf 0.8

    Find the Jenks natural breaks, which keep prices closest to their band's mean.

    Exact k-means and Jenks are the same optimum. They differ only in how the number of bands is
    chosen when you give no -k.
    """
    from pricebands.methods.jenks import Jenks

    _find(Jenks(k, gvf=gvf, algorithm=algorithm), source, shaping, output)


@command(FIND)
def kmeans(
    source: InputOptions,
    shaping: Shaping,
    output: Output,
    k: K = None,
    algorithm: Annotated[
        KMeansAlgorithm,
        option("--algorithm", help="The default is exact. Lloyd's may miss the best bands."),
    ] = "exact",
    init: Start = None,
    max_iter: MaxIter = None,
    seed: Seed = None,
) -> None:
    """pricebands kmeans orders.csv -c price -k 5

    Find the bands of k-means, which keep prices closest to their band's mean.

    Without -k, it makes as many bands as choose-k recommends. Exact k-means and Jenks are the same
    optimum.
    """
    from pricebands.methods.kmeans import KMeans

    method = KMeans(k, algorithm=algorithm, init=init, max_iter=max_iter, seed=seed)
    _find(method, source, shaping, output)


@command(FIND)
def kmedoids(source: InputOptions, shaping: Shaping, output: Output, k: K = None) -> None:
    """pricebands kmedoids orders.csv -c price -k 5

    Find the bands that keep prices closest to their band's median.

    Extreme prices pull less than in k-means, and each band's centre is a real price.
    """
    from pricebands.methods.kmedoids import KMedoids

    _find(KMedoids(k), source, shaping, output)


@command(FIND)
def kde(
    source: InputOptions,
    fitting: Fitting,
    output: Output,
    bandwidth: Annotated[
        str,
        option(
            "--bandwidth",
            help="Smooth over this width, or let a rule choose it. The default is scott.",
            metavar="NUMBER|scott|silverman",
        ),
    ] = "scott",
    prominence: Annotated[
        float,
        option(
            "--prominence",
            help="A peak counts if it stands out by this share of the highest. The default is "
            "0.05.",
            metavar="SHARE",
        ),
    ] = DEFAULT_PROMINENCE,
) -> None:
    """pricebands kde orders.csv -c price --scale log --plot density.png

    Smooth the histogram of prices, and cut at its valleys.

    This is a Gaussian kernel density estimate, whose peaks are those that mean shift finds.
    """
    from pricebands.methods.kde import Kde

    width: Any = bandwidth.lower()
    with suppress(ValueError):
        width = float(bandwidth)
    _find(Kde(width, prominence), source, fitting, output)


@command(FIND)
def canopy(
    source: InputOptions,
    fitting: Fitting,
    output: Output,
    t1: T1 = None,
    t2: T2 = None,
    min_size: Annotated[
        float | None,
        option(
            "--min-size", help="A canopy with fewer rows than this makes no band.", metavar="ROWS"
        ),
    ] = None,
    seed: Seed = None,
    refine: Annotated[
        bool,
        option("--refine", help="Keep the number of bands, but let exact k-means place the edges."),
    ] = False,
) -> None:
    """pricebands canopy orders.csv -c price --t1 30 --t2 20

    Find the number of bands from how wide a band should be.

    A canopy is a centre and the prices within --t1 of it. If you give no radius, they come from the
    data. The price with the densest surroundings is the first centre, or with --seed a random one.
    """
    from pricebands.methods.canopy import Canopy

    _find(
        Canopy(t1=t1, t2=t2, min_size=min_size, seed=seed, refine=refine), source, fitting, output
    )


@command(FIND)
def fixed(
    source: InputOptions,
    fitting: Fitting,
    output: Output,
    step: Step = None,
    edges: Edges = None,
    k: K = None,
) -> None:
    """pricebands fixed orders.csv -c price --step 100

    Cut where you say: at a step, at given edges, or into -k equal widths.
    """
    from pricebands.methods.fixed import Fixed

    _find(Fixed(k, step, numbers(edges, float, "--edges")), source, fitting, output)


@command(FIND)
def quantile(
    source: InputOptions,
    fitting: Fitting,
    output: Output,
    k: K = None,
    at: Annotated[
        str | None, option("--at", help="Cut at these percentiles.", metavar="10,50,90")
    ] = None,
) -> None:
    """pricebands quantile orders.csv -c price -k 4

    Make equally full bands, or cut at given percentiles.

    It makes four bands by default, and never splits the rows of one price.
    """
    from pricebands.methods.quantile import Quantile

    _find(Quantile(k, numbers(at, float, "--at")), source, fitting, output)


@command(FIND)
def classic(
    source: InputOptions,
    fitting: Fitting,
    output: Output,
    rule: Annotated[
        ClassicRule, option("--rule", help="Cut by this rule. The default is headtail.")
    ] = "headtail",
    k: K = None,
) -> None:
    """pricebands classic orders.csv -c price --rule boxplot

    Cut by head/tail breaks, standard deviations, a box plot or the widest gaps.

    Only maxbreaks takes -k, and its default is 5.
    """
    from pricebands.methods.classic import Classic

    _find(Classic(rule, k), source, fitting, output)
