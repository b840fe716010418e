"""The `report` command says what sells in each band."""

from pathlib import Path
from typing import Annotated

from pricebands.cli.commands import command
from pricebands.cli.delivery import check_delivery, deliver
from pricebands.cli.options import (
    Edges,
    InputOptions,
    K,
    Naming,
    Output,
    numbers,
    one_column,
    option,
)
from pricebands.cli.streams import opened
from pricebands.results.report.figures import Every

Columns = list[str] | None


@command("Understand a market", without=("by",))
def report(
    source: InputOptions,
    naming: Naming,
    output: Output,
    k: K = None,
    bands: Annotated[
        Path | None, option("--bands", help="Use saved bands.", metavar="FILE.json")
    ] = None,
    edges: Edges = None,
    qty: Annotated[
        Columns, option("--qty", help="Units sold. Returns are negative.", metavar="COLUMN")
    ] = None,
    sums: Annotated[
        Columns, option("--sum", help="Also add this up. Repeatable.", metavar="COLUMN")
    ] = None,
    counts: Annotated[
        Columns,
        option("--count", help="Also count its different values. Repeatable.", metavar="COLUMN"),
    ] = None,
    across: Annotated[
        Columns,
        option("--across", help="A table of its values by band. Repeatable.", metavar="COLUMN"),
    ] = None,
    top: Annotated[
        int | None, option("--top", help="Values to show in each. Default 10.", metavar="N")
    ] = None,
    date: Annotated[
        Columns, option("--date", help="For the mix over time.", metavar="COLUMN")
    ] = None,
    every: Annotated[
        Every | None, option("--every", help="Default: about 6 to 24 periods.")
    ] = None,
    no_guess: Annotated[
        bool, option("--no-guess", help="Use only the columns that are named.")
    ] = False,
) -> None:
    """pricebands report orders.csv -o report.html

    What sells in each band, who plays there, and how that is changing.

    The bands are those of `auto`, unless --bands or --edges gives them. The date, order, product,
    category and brand columns are guessed from their names.
    """
    from pricebands.jobs import report as reporting
    from pricebands.jobs.report.options import ReportOptions

    options = ReportOptions(
        k=k,
        names=naming.names,
        scale=naming.scale,
        bands=bands,
        edges=numbers(edges, float, "--edges"),
        qty=one_column(qty, "--qty"),
        sums=sums or (),
        counts=counts or (),
        across=across or (),
        top=top,
        date=one_column(date, "--date"),
        every=every,
        guesses=not no_guess,
    )
    reading = options.reading(source.options(reads_dates=bool(date) or not no_guess))
    check_delivery(output, [*reading.files, bands] if bands else reading.files)
    with opened(reading, output.quiet) as reader:
        result = reporting.report(reader, options, reading.files)
    deliver(result, output)
