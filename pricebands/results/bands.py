"""Every method returns `Bands`, and a band file holds them."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from pricebands.core.details import Details
from pricebands.core.document import DERIVED_FORMAT, FORMAT
from pricebands.core.group_names import SavedGroups
from pricebands.core.model import Floats, Ints, Json, Prices, ReadSettings, RowCounts, Scale, Source
from pricebands.core.notices import Notice
from pricebands.core.wording import NOT_POSITIVE_LABEL
from pricebands.engine.edges import band_of
from pricebands.engine.scores import Scores
from pricebands.results.baseline import Baseline, MedianBaseline, unpriced_of
from pricebands.results.result import Result, rows_by_group
from pricebands.results.summary import Band, BandSummary
from pricebands.results.table import Table


@dataclass(frozen=True, eq=False, repr=False)
class Bands(Result):
    """Bands are the edges that a method found, with the figures of the prices between them."""

    method: str
    options: Json
    scale: Scale
    edges: list[float]
    # Prices at or below zero were set aside, and get band 0.
    positive_only: bool
    input: RowCounts
    reading: ReadSettings
    # Worked out on first use: the edges of a million prices take less time than their scores.
    describe: Callable[[], BandSummary]
    details: Details = field(default_factory=Details)
    notices: tuple[Notice, ...] = ()
    groups: Mapping[str, Self] = field(default_factory=dict)
    # Those that were fitted, for drawing. A band file does not hold them.
    prices: Prices | None = None
    # The page shows a command that reads the same input. A band file does not hold this either.
    source: Source = field(default_factory=Source)

    @cached_property
    def _summary(self) -> BandSummary:
        return self.describe()

    @property
    def bands(self) -> tuple[Band, ...]:
        """These are the figures of each band, from the cheapest up."""
        return self._summary.bands

    @property
    def band_0(self) -> Band | None:
        """This band holds the prices at or below zero, if some were set aside."""
        return self._summary.band_0

    @property
    def scores(self) -> Scores:
        """The scores say how well the bands fit the prices."""
        return self._summary.scores

    @property
    def fitted_gvf(self) -> float | None:
        """This is the GVF that the method went by. For `auto`, no extreme price can set it."""
        return self.details.get("gvf_with_extremes_clamped", self.scores.gvf)

    @property
    def baseline(self) -> Baseline:
        """`check` compares with the recorded baseline, or else with the bands' own figures."""
        return self._summary.baseline or MedianBaseline(
            rows=sum(band.count for band in self.bands),
            size=sum(band.count for band in self.bands),
            shares=[band.share for band in self.bands],
            gvf=self.fitted_gvf,
            error=self.scores.sse / (sum(band.weight for band in self.bands) or 1),
            not_positive_share=self.details.get("not_positive_share", 0),
            unpriced=unpriced_of(self.input),
            medians=[band.median for band in self.bands],
        )

    @property
    def k(self) -> int:
        """This is the number of bands, without band 0."""
        return len(self.edges) + 1

    @property
    def names(self) -> list[str] | None:
        """These are the names that the user gave the bands, if any."""
        names: list[str] | None = self.options.get("names")
        return names

    @property
    def breaks(self) -> list[float | None]:
        """The breaks are as jenkspy gives them: the lowest price, then each band's highest."""
        lowest = next((band.min for band in self.bands if band.min is not None), None)
        return [lowest, *(band.max for band in self.bands)]

    @property
    def labels(self) -> list[str]:
        """The labels are listed by band number, so the first is that of band 0."""
        return [NOT_POSITIVE_LABEL, *(band.label for band in self.bands)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Bands) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        return f"Bands(method={self.method!r}, scale={self.scale!r}, edges={self.edges})"

    @property
    def _all_fits(self) -> list[Self]:
        return [self, *self.groups.values()]

    @cached_property
    def choices(self) -> list[tuple[int, str]]:
        """This lists every band number and label that a row can get, overall and in each group."""
        return [pair for bands in self._all_fits for pair in enumerate(bands.labels)]

    @cached_property
    def first_choice(self) -> dict[str, int]:
        """This says where each group's band 0 stands in `choices`."""
        starts = np.cumsum([bands.k + 1 for bands in self._all_fits])
        return dict(zip(self.groups, starts.tolist(), strict=False))

    @cached_property
    def saved_groups(self) -> SavedGroups:
        """This finds the group that a cell means, however it is spelled."""
        return SavedGroups(self.groups)

    def choose(self, prices: Floats, names: list[str], name_of_row: Ints) -> Ints:
        """This gives each row's index into `choices`. An unknown group gets the overall bands."""
        chosen = band_of(prices, self.edges, self.positive_only)
        if self.groups:
            order = np.argsort(name_of_row, kind="stable")
            stops = np.cumsum(np.bincount(name_of_row, minlength=len(names)))
            for name, rows in zip(names, np.split(order, stops[:-1]), strict=False):
                if (saved := self.saved_groups.find(name)) is not None:
                    band = band_of(prices[rows], self.groups[saved].edges, self.positive_only)
                    chosen[rows] = self.first_choice[saved] + band
        return chosen

    def tables(self) -> list[Table]:
        """The tables show the bands of all rows, and then those of the groups."""
        from pricebands.results.band_tables import tables_of

        return tables_of(self)

    def rows(self) -> list[Json]:
        """The CSV has a row for each band or, with groups, for each band of each group."""
        return rows_by_group(self.groups) if self.groups else self._bands_as_dicts()

    def _bands_as_dicts(self) -> list[Json]:
        return [band.to_dict(named=self.names is not None) for band in self.bands]

    def to_dict(self) -> Json:
        """The JSON is the band file."""
        reading = self.reading
        usual = {
            "decimal": reading.decimal,
            "currency": asdict(reading.currency),
            "weight": reading.weight,
            "where": list(reading.where),
        }
        if_set = ("divide_by", "sum_per", "currency_stated", "currency_code")
        groups = {name: {"scale": of.scale, **of._fit()} for name, of in self.groups.items()}
        return {
            "format": DERIVED_FORMAT if reading.is_derived else FORMAT,
            "method": self.method,
            "options": self.options,
            "column": reading.column,
            "scale": self.scale,
            "positive_only": self.positive_only,
            "reading": usual
            | {key: getattr(reading, key) for key in if_set if getattr(reading, key)},
            "input": self.input.to_dict(),
            **self._fit(),
            "notices": [notice.to_dict() for notice in self.notices],
            **({"by": reading.by, "groups": groups} if reading.by is not None else {}),
        }

    def _fit(self) -> Json:
        fit = {
            "k": self.k,
            "edges": self.edges,
            "breaks": self.breaks,
            "bands": self._bands_as_dicts(),
            "scores": dict(vars(self.scores)),
            "details": self.details,
        }
        if self.band_0:
            fit["band_0"] = self.band_0.to_dict(named=False)
        if self._summary.baseline:
            fit["baseline"] = self._summary.baseline.to_dict()
        return fit
