"""The options of `report`, and the bands that they ask for."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral
from pathlib import Path

from pricebands.analyses.fit.band_file import load_bands
from pricebands.analyses.fit.options import FitOptions, for_label
from pricebands.analyses.fit.result import Bands, BandSummary, band_0_of, describe
from pricebands.analyses.fit.work import fit
from pricebands.analyses.report.result import Every
from pricebands.core.errors import check_choice, flag, require
from pricebands.core.model import Dataset, Scale
from pricebands.methods.auto import Auto
from pricebands.methods.base import Method
from pricebands.methods.fixed import Fixed
from pricebands.reading import ReadOptions, ReportRequest

DEFAULT_TOP = 10


@dataclass(frozen=True, kw_only=True)
class ReportOptions:
    """These options say where a report's bands come from, and what it measures in them."""

    k: int | None = None
    names: Sequence[str] | None = None
    scale: Scale | None = None
    bands: Bands | str | Path | None = None
    edges: Sequence[float] | None = None
    top: int | None = None
    every: Every | None = None
    columns: ReportRequest = field(default_factory=ReportRequest)

    def __post_init__(self) -> None:
        shaping = self.k, self.names, self.scale, self.edges
        require(
            self.bands is None or all(option is None for option in shaping),
            f"{flag('--bands')} gives the bands, so it takes no {flag('-k')}, {flag('--names')}, "
            f"{flag('--scale')} or {flag('--edges')}.",
        )
        message = f"give {flag('-k')} or {flag('--edges')}, not both."
        require(self.edges is None or self.k is None, message)
        check_choice(self.every, Every, flag("--every"))
        is_count = isinstance(self.top, Integral) and int(self.top) >= 1
        require(self.top is None or is_count, f"{flag('--top')} takes a whole number from 1.")
        message = f"{flag('--every')} goes with {flag('--date')}."
        require(self.every is None or self.columns.may_have("date"), message)
        self.fit_options.applied_to(self.method)
        if (names := self.fit_options.names) and self.edges:
            message = f"{flag('--names')} takes one name more than there are {flag('--edges')}."
            require(len(names) == len(self.edges) + 1, message)

    @cached_property
    def saved(self) -> Bands | None:
        """The bands that --bands names, or None if the report finds its own."""
        return self.bands if isinstance(self.bands, Bands | None) else load_bands(self.bands)

    @property
    def method(self) -> Method:
        """The bands come from `auto`, unless edges were given."""
        return Auto(self.k) if self.edges is None else Fixed(edges=self.edges)

    @property
    def fit_options(self) -> FitOptions:
        """A report's fit takes only the scale and the names."""
        return FitOptions(scale=self.scale, names=self.names)

    def reading(self, options: ReadOptions) -> ReadOptions:
        """Rows are read as those of the saved bands were, but any groups there are ignored."""
        require(options.by is None, f"only a report takes {flag('--by')}. Use {flag('--where')}.")
        return replace(self.grouped_reading(options), by=None, saved_groups=())

    def grouped_reading(self, options: ReadOptions) -> ReadOptions:
        """The rows are grouped by --by, or else as those of the saved bands were."""
        if self.saved:
            saved = for_label(self.saved, replace(options, by=None))
            options = replace(saved, by=options.by or saved.by)
        has_values = self.columns.may_have("across") or options.by is not None
        message = f"{flag('--top')} goes with {flag('--across')} or {flag('--by')}."
        require(has_values or self.top is None, message)
        return options.with_request(self.columns)


def bands_for(dataset: Dataset, options: ReportOptions) -> Bands:
    """Fit bands, or lay the saved ones over these rows."""
    saved = options.saved
    if saved is None:
        return fit(dataset, options.method, options.fit_options, groups_need_names=False)
    reading = replace(dataset.reading, currency=saved.reading.currency)
    return laid_over(saved, replace(dataset, reading=reading), saved.names)


def laid_over(given: Bands, dataset: Dataset, names: Sequence[str] | None) -> Bands:
    """Describe these rows by the given edges. Names are used if there is one for each band."""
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
