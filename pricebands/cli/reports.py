"""The commands that report on rows, and the options that they share."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pricebands.analyses.report.options import ReportOptions
from pricebands.analyses.report.result import Every
from pricebands.cli.columns import ReportColumns
from pricebands.cli.commands import command
from pricebands.cli.delivery import check_delivery, deliver, opened
from pricebands.cli.options import (
    Edges,
    InputOptions,
    K,
    Naming,
    Output,
    numbers,
    option,
)
from pricebands.core.wording import printable
from pricebands.output.formats import rendered

SavedBands = Annotated[
    Path | None,
    option("--bands", help="Use the bands that are saved in this file.", metavar="FILE.json"),
]


def report_options(
    columns: ReportColumns,
    naming: Naming,
    k: int | None,
    bands: Path | None,
    edges: str | None,
    top: int | None = None,
    every: Every | None = None,
) -> ReportOptions:
    """Check the options, and put them as the analysis takes them."""

    return ReportOptions(
        k=k,
        names=naming.names,
        scale=naming.scale,
        bands=bands,
        edges=numbers(edges, float, "--edges"),
        top=top,
        every=every,
        columns=columns.request(),
    )


@command("Understand a market")
def report(
    source: InputOptions,
    columns: ReportColumns,
    naming: Naming,
    output: Output,
    k: K = None,
    bands: SavedBands = None,
    edges: Edges = None,
    top: Annotated[
        int | None,
        option("--top", help="Show this many values or groups. The default is 10.", metavar="N"),
    ] = None,
    every: Annotated[
        Every | None,
        option(
            "--every",
            help="Show the mix for each such period. The default gives about 6 to 24 periods.",
        ),
    ] = None,
) -> None:
    """pricebands report orders.csv -o report.html

    Say what sells in each band, who sells there, and how that is changing.

    The bands are those of `auto`, unless --bands or --edges gives them. The date, order, product,
    category and brand columns are guessed from their names. --by gives each value of a column its
    own bands.
    """
    from pricebands.analyses.report import work as reporting

    options = report_options(columns, naming, k, bands, edges, top, every)
    reading = options.grouped_reading(source.options(reads_dates=columns.reads_dates))
    check_delivery(output, [*reading.files, bands] if bands else reading.files)
    with opened(reading, output.quiet) as reader:
        result = reporting.report(reader, options, reading.files)
    deliver(result, output)


@command("Understand a market", without=("plot",))
def inspect(source: InputOptions, columns: ReportColumns, output: Output) -> None:
    """pricebands inspect orders.csv

    Show how `report` would read a file, and a command that guesses nothing.

    It shows the format, each column's role with the reason for it, and the rows that would be
    skipped. If the price is unclear, it shows the columns that could be meant. With
    -o shop.toml, it writes a layout file for --layout.
    """
    from pricebands.analyses.inspect import work as inspection

    request = columns.request()
    given = source.options(reads_dates=columns.reads_dates)
    reading = ReportOptions(columns=request).grouped_reading(given)
    check_delivery(output, reading.files, writes_layouts=True)
    with opened(reading, output.quiet) as reader:
        result = inspection.inspect(reader, reading, request, reading.files)
    # A table would wrap the command, which must stay one line to be copied. A control character
    # in it must not reach a terminal.
    line = result.command or ""

    def with_command_apart() -> bytes:
        rest = replace(result, tables_have_command=False, notices=())
        return rendered(rest, "table", stream=sys.stdout) + f"\n{line}\n".encode(errors="replace")

    deliver(result, output, with_command_apart if line and printable(line) == line else None)


@command("Understand a market", without=("across",))
def versus(
    source: InputOptions,
    columns: ReportColumns,
    naming: Naming,
    output: Output,
    sides: Annotated[
        str | None,
        option("--sides", help="Give the files these names in the result.", metavar="Us,Them"),
    ] = None,
    k: K = None,
    bands: SavedBands = None,
    edges: Edges = None,
) -> None:
    """pricebands versus ours.csv theirs.csv -o versus.html

    Show where one range is thin or thick beside others, on common bands.

    It takes two to eight files, and sets the first against the rest. Each file has its own
    columns. Give -c once for all of them, or once for each. With --by, it takes one file,
    and the sides are the largest values of that column, up to eight.
    """
    from pricebands.analyses.versus import work as comparing
    from pricebands.analyses.versus.work import side_columns, side_names, side_reading

    options = report_options(columns, naming, k, bands, edges)
    given = source.options(several_columns=True, reads_dates=columns.reads_dates)
    check_delivery(output, [*given.files, bands] if bands else given.files)
    if given.by is not None:
        comparing.require_one_input(len(given.files), sides, given.columns)
        with opened(side_reading(options, given), output.quiet) as reader:
            result = comparing.versus_by(reader, options)
        deliver(result, output)
        return
    names = side_names(given.files, None if sides is None else sides.split(","))
    each = zip(names, given.files, side_columns(given.columns, len(names)), strict=True)
    readers = {
        name: opened(
            side_reading(options, replace(given, files=(file,), columns=own)), output.quiet
        )
        for name, file, own in each
    }
    deliver(comparing.versus(readers, options), output)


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
    from pricebands.analyses.growth import work as growing
    from pricebands.analyses.growth.periods import GrowthOptions

    report = report_options(columns, naming, k, bands, edges)
    options = GrowthOptions(report=report, then=then, now=now, top=top)
    reading = options.reading(source.options(reads_dates=True))
    check_delivery(output, [*reading.files, bands] if bands else reading.files)
    with opened(reading, output.quiet) as reader:
        result = growing.growth(reader, options, reading, named=True)
    deliver(result, output)
