"""`inspect` reads a file as `report` does, and tells how it was understood."""

from collections.abc import Sequence

from pricebands.jobs.outright import command_of, keywords_of
from pricebands.jobs.report import report
from pricebands.jobs.report.options import ReportOptions
from pricebands.reading import Reader, ReadOptions, ReportRequest
from pricebands.results.inspection.inspection import Inspection


def inspect(
    reader: Reader, options: ReadOptions, request: ReportRequest, files: Sequence[str]
) -> Inspection:
    """The reader was opened with `options`, which `ReportOptions.grouped_reading` gave."""
    name, samples = reader.first_name, reader.samples()
    if doubt := reader.doubt_about_price():
        return Inspection(name=name, format=reader.file_format(), samples=samples, doubt=doubt)
    # Some guesses fall only once the rows are added up. Any edge will do for that, with no fit.
    found = report(reader, ReportOptions(edges=[1], columns=request))
    keywords = keywords_of(found.columns, options, request)
    return Inspection(
        name=name,
        format=reader.file_format()._replace(decimal=found.fit.reading.decimal),
        samples=samples,
        columns=found.columns,
        input=found.input,
        left_out=found.left_out,
        keywords=keywords,
        command=command_of(files, keywords),
        notices=found.notices,
    )
