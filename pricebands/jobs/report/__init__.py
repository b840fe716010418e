"""`report` fits bands, unless they are given, and then adds up the rows in each."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from pricebands.core.model import Dataset
from pricebands.jobs.fit import fit
from pricebands.jobs.report.assemble import assemble
from pricebands.jobs.report.options import ReportOptions
from pricebands.reading import Reader
from pricebands.results.bands import Bands
from pricebands.results.report.report import Report
from pricebands.results.summary import BandSummary, band_0_of, describe


def report(reader: Reader, options: ReportOptions, files: Sequence[str] = ()) -> Report:
    """The reader was opened with what `options.reading` gave."""
    kept = reader.kept_rows()
    names = ["standard input" if file == "-" else PurePath(file).name or file for file in files]
    return assemble(kept, _fit(kept.dataset, options), options, names)


def _fit(dataset: Dataset, options: ReportOptions) -> Bands:
    """Saved bands keep their edges and labels, and take the figures of these rows."""
    saved = options.saved
    if saved is None:
        return fit(dataset, options.method, options.fit_options)
    prices = dataset.prices.positive() if saved.positive_only else dataset.prices
    bands, scores = describe(
        prices, saved.edges, saved.scale, "squared", saved.reading.currency, saved.names
    )
    summary = BandSummary(bands, scores, band_0_of(dataset.prices) if saved.positive_only else None)
    return replace(
        saved,
        input=dataset.input,
        reading=replace(dataset.reading, currency=saved.reading.currency),
        describe=lambda: summary,
        details={"notes": [f"The bands are saved ones, made by {saved.method}."]},
        notices=(),
        groups={},
        prices=prices,
    )
