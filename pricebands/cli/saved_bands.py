"""These commands put saved bands to work."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument

from pricebands.analyses.fit.band_file import load, load_bands
from pricebands.analyses.fit.clusters import Clusters
from pricebands.analyses.fit.options import for_check
from pricebands.cli.commands import command
from pricebands.cli.delivery import (
    check_delivery,
    check_targets,
    deliver,
    opened,
    tell_notices,
    write_out,
)
from pricebands.cli.options import (
    BandFile,
    InputOptions,
    MaxShift,
    Output,
    Tolerance,
    one_column,
    option,
)
from pricebands.core import atomic
from pricebands.core.documents import to_json
from pricebands.core.errors import require
from pricebands.core.language import ENGLISH, speaking
from pricebands.core.wording import subject_of
from pricebands.output.formats import NOT_TEXT
from pricebands.reading import ReportRequest

USE = "Use saved bands"
DRIFTED = 3
# Output is held back until there is this much, so that an error in a smaller file leaves none.
BUFFERED_BYTES = 16 << 20


@contextmanager
def _standard_output() -> Iterator[Callable[[bytes], object]]:
    pending: list[bytes] = []
    written = 0

    def write(content: bytes) -> None:
        nonlocal written
        pending.append(content)
        written += len(content)
        while pending and written > BUFFERED_BYTES:
            write_out(pending.pop(0))

    yield write
    write_out(b"".join(pending))


@command(USE, without=("format", "plot", "title"))
def label(source: InputOptions, bands: BandFile, output: Output) -> None:
    """pricebands label orders.csv --bands bands.json -o labelled.csv

    Copy every row, and add the columns band and band_label.

    -o also writes .tsv, .csv.gz, .xlsx and .parquet. The band file knows the column. A row with no
    price, or one that --where rejects, stays with an empty band.
    """
    from pricebands.analyses import label as labelling
    from pricebands.output.labelled import TextSink, file_sink

    saved = load(bands)
    options = labelling.reading_for(
        saved, source.options(several_columns=isinstance(saved, Clusters))
    )
    check_targets(output, (*options.files, bands))
    with ExitStack() as stack:
        sinks = [stack.enter_context(file_sink(path)) for path in output.files]
        if output.is_printed:
            sinks.append(TextSink(stack.enter_context(_standard_output()), is_file=False))
        reader = stack.enter_context(opened(options, output.quiet or output.is_printed))
        notices = labelling.label(saved, reader, *sinks)
    tell_notices(notices, output.quiet)


@command(USE)
def check(
    source: InputOptions,
    bands: BandFile,
    output: Output,
    tolerance: Tolerance = None,
    max_shift: MaxShift = None,
    layout: Annotated[
        str | None,
        option(
            "--layout",
            metavar="FILE|NAME",
            help="Take the input options from this layout. The band file says which rows count.",
        ),
    ] = None,
) -> int:
    """pricebands check orders.csv --bands bands.json

    Say whether saved bands still fit these rows.

    It exits 3 on a change that is large and beyond chance. The saved --weight and --where apply
    again, except for conditions on dates. A --where here replaces them all.
    """
    from pricebands.analyses import check as checking

    saved = load_bands(bands)
    limits = checking.limits_of(saved, tolerance, max_shift)
    given = source.options(reads_dates=bool(saved.reading.where or saved.reading.layout or layout))
    options = for_check(saved, given, ReportRequest.of({"layout": layout}))
    check_delivery(output, (*options.files, bands))
    with opened(options, output.quiet) as reader:
        result = checking.check(reader.prices, saved, limits)
    deliver(result, output)
    return DRIFTED if result.drifted else 0


@command(USE, without=("format", "plot", "title", "lang", "quiet"))
def export(
    bands: Annotated[
        Path,
        Argument(
            help="This is the band file, as saved by -o bands.json.",
            metavar="BANDS.json",
            readable=False,
        ),
    ],
    output: Output,
    to: Annotated[
        Literal["sql", "elasticsearch"],
        option("--to", help="Write the bands for this system. The default is sql."),
    ] = "sql",
    dialect: Annotated[
        str | None,
        option(
            "--dialect",
            help="Write SQL for this database, such as sqlite, postgres, mysql, mssql, duckdb or "
            "spark.",
            metavar="NAME",
        ),
    ] = None,
    column: Annotated[
        list[str] | None,
        option(
            "--column", "-c", help="The price column has this name in the database.", metavar="NAME"
        ),
    ] = None,
    by: Annotated[
        list[str] | None,
        option("--by", help="The group column has this name in the database.", metavar="NAME"),
    ] = None,
    labels: Annotated[bool, option("--labels", help="Give labels instead of numbers.")] = False,
) -> None:
    """pricebands export bands.json --to sql --dialect postgres

    Write saved bands as a SQL CASE expression or an Elasticsearch aggregation.
    """
    from pricebands.output.export import to_elasticsearch, to_sql

    has_sql_options = dialect is not None or labels
    require(to == "sql" or not has_sql_options, "--dialect and --labels go with --to sql.")
    saved, price, group = load_bands(bands), one_column(column, "--column"), one_column(by, "--by")
    has_groups = bool(saved.groups)
    require(group is None or has_groups, "--by renames the group column, and there is none.")
    with speaking(ENGLISH):
        subject = subject_of(saved.reading)
    require(
        price is not None or not saved.reading.is_derived,
        f"these bands are of {subject}. Name the --column that holds that there.",
    )
    require(
        all(path.suffix.lower() not in NOT_TEXT for path in output.files),
        "export writes text. Choose another name for -o.",
    )
    check_targets(output, [bands])
    price, group = price or saved.reading.column or "price", group or saved.reading.by
    if to == "sql":
        content = to_sql(saved, price, group, dialect, labels).encode(errors="replace")
    else:
        content = to_json(to_elasticsearch(saved, price, group))
    with ExitStack() as drafts:
        for path in output.files:
            drafts.enter_context(atomic.replacing(path)).write(content)
    if output.is_printed:
        write_out(content)
