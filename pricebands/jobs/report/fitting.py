"""A report's bands are fitted to its rows, or are saved ones that are laid over them."""

from collections.abc import Sequence
from dataclasses import replace

from pricebands.core.model import Dataset
from pricebands.jobs.fit import fit
from pricebands.jobs.report.options import ReportOptions
from pricebands.results.bands import Bands
from pricebands.results.summary import BandSummary, band_0_of, describe


def bands_for(dataset: Dataset, options: ReportOptions) -> Bands:
    """Saved bands keep their edges and labels, and take the figures of these rows."""
    saved = options.saved
    if saved is None:
        return fit(dataset, options.method, options.fit_options, groups_need_names=False)
    reading = replace(dataset.reading, currency=saved.reading.currency)
    return laid_over(saved, replace(dataset, reading=reading), saved.names)


def laid_over(given: Bands, dataset: Dataset, names: Sequence[str] | None) -> Bands:
    """The edges stay, and all else is of these rows. Names are used if there is one for each."""
    prices = dataset.prices.positive() if given.positive_only else dataset.prices
    names = names if names and len(names) == given.k else None
    bands, scores = describe(
        prices, given.edges, given.scale, "squared", dataset.reading.currency, names
    )
    summary = BandSummary(bands, scores, band_0_of(dataset.prices) if given.positive_only else None)
    options = {key: value for key, value in given.options.items() if names or key != "names"}
    return replace(
        given,
        options=options,
        input=dataset.input,
        reading=dataset.reading,
        describe=lambda: summary,
        details={"notes": [f"The bands are saved ones, made by {given.method}."]},
        notices=(),
        groups={},
        prices=prices,
    )
