"""The `inspect` command shows how `report` would read a file."""

from dataclasses import replace

from pricebands.cli.commands import command
from pricebands.cli.delivery import check_delivery, deliver
from pricebands.cli.input_options import InputOptions
from pricebands.cli.options import Output
from pricebands.cli.report_columns import ReportColumns
from pricebands.cli.streams import opened, tell_notices, write_out
from pricebands.core.wording import printable


@command("Understand a market", without=("plot",))
def inspect(source: InputOptions, columns: ReportColumns, output: Output) -> None:
    """pricebands inspect orders.csv

    Show how `report` would read a file, and a command that guesses nothing.

    It shows the format, each column's role with the reason for it, and the rows that would be
    skipped. If the price is unclear, it shows the columns that could be meant. With
    -o shop.toml, it writes a layout file for --layout.
    """
    from pricebands.jobs import inspection
    from pricebands.jobs.report.options import ReportOptions

    request = columns.request()
    given = source.options(reads_dates=columns.reads_dates)
    reading = ReportOptions(columns=request).grouped_reading(given)
    check_delivery(output, reading.files, writes_layouts=True)
    with opened(reading, output.quiet) as reader:
        result = inspection.inspect(reader, reading, request, reading.files)
    # A table would wrap the command, which must stay one line to be copied.
    line = result.command or ""
    if line and output.format in (None, "table") and not output.file and _is_safe_to_show(line):
        deliver(replace(result, tables_have_command=False, notices=()), output)
        write_out(f"\n{line}\n".encode(errors="replace"))
        tell_notices([one for one in result.notices if not one.kind.in_table], output.quiet)
    else:
        deliver(result, output)


def _is_safe_to_show(line: str) -> bool:
    """A control character in a column's name must not reach a terminal."""
    return printable(line) == line
