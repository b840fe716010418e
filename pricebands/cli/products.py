"""The command that lists the products in each tier."""

from typing import Annotated

from pricebands.cli.columns import ReportColumns
from pricebands.cli.commands import command
from pricebands.cli.delivery import check_delivery, deliver, opened
from pricebands.cli.options import Edges, InputOptions, K, Naming, Output, option
from pricebands.cli.reports import SavedBands, report_options


@command("Understand a market", without=("sum_per", "mean", "count", "across"))
def products(
    source: InputOptions,
    columns: ReportColumns,
    naming: Naming,
    output: Output,
    k: K = None,
    bands: SavedBands = None,
    edges: Edges = None,
    top: Annotated[
        int | None,
        option(
            "--top",
            help="Name this many best sellers, slow sellers and loss makers in each tier. The "
            "default is 3.",
            metavar="N",
        ),
    ] = None,
) -> None:
    """pricebands products orders.csv -o products.xlsx

    List the products in each tier, with the ladder of their prices.

    Each product is in the tier of its usual price, with all its sales. The rows are read, and the
    tiers found, as by `report`. --by gives each value of a column its own tiers and ladder.
    """
    from pricebands.analyses.products import work as listing

    report = report_options(columns, naming, k, bands, edges)
    options = listing.ProductOptions(report=report, top=top)
    reading = options.reading(source.options(reads_dates=columns.reads_dates))
    check_delivery(output, [*reading.files, bands] if bands else reading.files)
    with opened(reading, output.quiet) as reader:
        result = listing.products(reader, options, reading.files)
    deliver(result, output)
