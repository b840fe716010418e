"""The `growth` command says why revenue moved."""

from typing import Annotated

from pricebands.cli.commands import command
from pricebands.cli.delivery import check_delivery, deliver
from pricebands.cli.input_options import InputOptions
from pricebands.cli.options import Edges, K, Naming, Output, option
from pricebands.cli.report_columns import ReportColumns
from pricebands.cli.report_options import SavedBands, report_options
from pricebands.cli.streams import opened


@command("Understand a market", without=("by", "sum_per", "sum", "mean", "count", "across"))
def growth(
    source: InputOptions,
    columns: ReportColumns,
    naming: Naming,
    output: Output,
    now: Annotated[
        str | None,
        option(
            "--now", help="This is the later period, such as 2024-01..2024-09.", metavar="PERIOD"
        ),
    ] = None,
    then: Annotated[
        str | None,
        option(
            "--then",
            help="This is the earlier period. By default it is a year before.",
            metavar="PERIOD",
        ),
    ] = None,
    k: K = None,
    bands: SavedBands = None,
    edges: Edges = None,
    top: Annotated[
        int | None, option("--top", help="List this many products. The default is 10.", metavar="N")
    ] = None,
) -> None:
    """pricebands growth orders.csv -o growth.html

    Say why revenue moved: price, volume, mix, and new and dropped products.

    Unless periods are named, the latest whole months, up to twelve, are set against the same months
    a year earlier. The rows are read, and the bands found, as by `report`.
    """
    from pricebands.jobs import growth as growing
    from pricebands.jobs.growth.options import GrowthOptions

    report = report_options(columns, naming, k, bands, edges)
    options = GrowthOptions(report=report, then=then, now=now, top=top)
    reading = options.reading(source.options(reads_dates=True))
    check_delivery(output, [*reading.files, bands] if bands else reading.files)
    with opened(reading, output.quiet) as reader:
        result = growing.growth(reader, options, reading, named=True)
    deliver(result, output)
