"""`report`, `versus` and `growth` choose their bands with the same options."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pricebands.cli.options import Naming, numbers, option
from pricebands.cli.report_columns import ReportColumns
from pricebands.results.report.figures import Every

if TYPE_CHECKING:
    from pricebands.jobs.report.options import ReportOptions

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
) -> "ReportOptions":
    """The options are checked, and put as the job takes them."""
    from pricebands.jobs.report.options import ReportOptions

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
