"""`inspect` reads a file as `report` does, and tells how it was understood."""

from collections.abc import Sequence

from pricebands.core.revenue import formula_of, why_no_revenue
from pricebands.jobs.outright import command_of, keywords_of, layout_of
from pricebands.jobs.report import report
from pricebands.jobs.report.options import ReportOptions
from pricebands.reading import Reader, ReadOptions, ReportRequest, layout_text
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
    keywords = keywords_of(found.columns, options, request, reader.layout, found.left_out)
    plan, reading = found.columns, found.fit.reading
    shown = {"decimal": reading.decimal, "date_order": reader.date_order}
    remarks = [
        "This says how pricebands reads one kind of export. Correct it, keep it, and give it to "
        "--layout. Nothing is then guessed.",
        *([f"Revenue is {formula_of(plan)}."] if plan.has_revenue else why_no_revenue(plan)),
    ]
    return Inspection(
        name=name,
        format=reader.file_format()._replace(decimal=found.fit.reading.decimal),
        samples=samples,
        columns=found.columns,
        input=found.input,
        statement=found.statement,
        reading=reading,
        layout_file=layout_text(layout_of(plan, options, reader.layout, shown), remarks),
        keywords=keywords,
        command=command_of(files, keywords),
        notices=found.notices,
    )
