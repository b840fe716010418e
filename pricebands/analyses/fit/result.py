"""`Bands` are what every method returns, and what a band file holds."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from pricebands.analyses.result import Result, rows_by_group
from pricebands.core.documents import CENTS_FORMAT, DERIVED_FORMAT, FORMAT
from pricebands.core.group_names import SavedGroups
from pricebands.core.model import (
    Currency,
    Details,
    Floats,
    Ints,
    Json,
    Origin,
    Prices,
    ReadSettings,
    RowCounts,
    Scale,
    to_scale,
)
from pricebands.core.notices import Notice
from pricebands.core.wording import band_label, not_positive_label, tidy
from pricebands.engine.edges import band_of, bounds_of
from pricebands.engine.scores import Scores, effective_size, measure, middle, quantiles
from pricebands.engine.solver.prefix_costs import Loss, inner

LEVELS = np.arange(1, 20) / 20


@dataclass(frozen=True)
class Baseline:
    """A baseline records enough about the fitted prices to test later ones against them."""

    rows: int
    size: float  # the rows, or fewer if a few of them have most of the weight
    shares: Sequence[float]
    gvf: float | None
    error: float  # SSE for each unit of weight
    not_positive_share: float = 0
    # Rows with a blank or unreadable price, and all that were looked at for one.
    unpriced: Sequence[int] = (0, 0)
    # Rows that conditions other than those on dates left out, and all that they judged.
    dropped: Sequence[int] | None = None
    # The 5th to the 95th, by weight and, where that differs, by rows.
    percentiles: Sequence[float] | None = None
    row_percentiles: Sequence[float] | None = None

    @classmethod
    def of(
        cls, prices: Prices, shares: Sequence[float], gvf: float | None, sse: float
    ) -> "Baseline":
        """A fit's prices, shares and scores make its baseline."""
        by_rows = None
        if prices.weights is not prices.counts:
            by_rows = quantiles(prices.values, prices.counts, *LEVELS.tolist())
        return cls(
            rows=prices.rows,
            size=float(f"{effective_size(prices):.4g}"),
            shares=list(shares),
            gvf=gvf,
            error=sse / float(prices.weights.sum()),
            percentiles=quantiles(prices.values, prices.weights, *LEVELS.tolist()),
            row_percentiles=by_rows,
        )

    def marks(self) -> tuple[Floats, Floats, Floats]:
        """Return prices, the share of weight below each, and how much each stands for."""
        return np.array(self.percentiles, dtype=float), LEVELS, np.ones(len(LEVELS))

    def size_beside(self, prices: Prices) -> float:
        """Give the sample size at which the baseline is tested against these prices."""
        return max(self.size, 1e-9)

    def to_dict(self) -> Json:
        """A band file leaves out whatever is not set, except the GVF."""
        return {
            key: value for key, value in vars(self).items() if value is not None or key == "gvf"
        }


@dataclass(frozen=True)
class MedianBaseline(Baseline):
    """A baseline that knows only the bands' own figures, so medians stand in for percentiles."""

    medians: Sequence[float | None] = ()

    def marks(self) -> tuple[Floats, Floats, Floats]:
        """Each band that is not empty is marked by its median, and stands for its share."""
        shares, medians = np.array(self.shares, dtype=float), np.array(self.medians, dtype=float)
        filled = ~np.isnan(medians)
        return medians[filled], (np.cumsum(shares) - shares / 2)[filled], shares[filled]

    def size_beside(self, prices: Prices) -> float:
        """Its weights are unknown, so they are taken to be as uneven as those of these prices."""
        return super().size_beside(prices) * (effective_size(prices) / prices.rows)


def unpriced_of(counts: RowCounts) -> list[int]:
    """Count the rows with no readable price, and all that were looked at for one."""
    unpriced = counts.skipped.blank + counts.skipped.unreadable
    return [unpriced, unpriced + counts.used + counts.skipped.not_positive]


@dataclass(frozen=True)
class Band:
    """A band holds the prices with `low <= price < high`. An empty band's figures are None."""

    band: int
    label: str
    low: float | None
    high: float | None
    min: float | None = None
    max: float | None = None
    count: int = 0
    weight: float = 0
    share: float = 0
    mean: float | None = None
    median: float | None = None
    center: float | None = None
    total: float = 0
    # The prices in words. It is also the label, unless the band has a name.
    range: str = ""

    def __post_init__(self) -> None:
        if not self.range:
            object.__setattr__(self, "range", self.label)

    def to_dict(self, named: bool) -> Json:
        """Give the band as the JSON has it, where only a named band has a `range`."""
        figures = dict(vars(self))
        if not named:
            del figures["range"]
        return figures


class BandSummary(NamedTuple):
    """A summary holds the figures that take time to work out, and so wait for first use."""

    bands: tuple[Band, ...]
    scores: Scores
    # Prices that were set aside. Its share is of all weight, and the others' of the rest.
    band_0: Band | None = None
    baseline: Baseline | None = None


def describe(
    prices: Prices,
    edges: Sequence[float],
    scale: Scale,
    loss: Loss,
    currency: Currency,
    names: Sequence[str] | None = None,
) -> tuple[tuple[Band, ...], Scores]:
    """Work out each band's figures, and the scores of them all."""
    bounds, points = bounds_of(prices.values, edges), to_scale(prices.values, scale)
    everything = float(prices.weights.sum())
    bands = []
    for index, (low, high) in enumerate(zip([None, *edges], [*edges, None], strict=True)):
        words, rows = band_label(low, high, currency), slice(bounds[index], bounds[index + 1])
        figures = _figures(prices[rows], everything, points[rows] if scale == "log" else None, loss)
        label = names[index] if names else words
        bands.append(Band(index + 1, label, low, high, range=words, **figures))
    if not len(prices):
        return tuple(bands), Scores(0, 0, None, None, None)
    return tuple(bands), measure(points, prices.weights, bounds)


def band_0_of(prices: Prices) -> Band | None:
    """Describe the prices at or below zero, if there are any."""
    part = prices[: len(prices) - len(prices.positive())]
    if not len(part):
        return None
    figures = _figures(part, float(prices.weights.sum()), None, "squared")
    return replace(Band(0, not_positive_label(), None, None, **figures), center=None)


def median_of(prices: Prices) -> float:
    """Give the weighted median, halfway between the two middle prices if they differ."""
    low, high = (float(prices.values[at]) for at in middle(prices.weights))
    return float(low if low == high else tidy((low + high) / 2))


def _figures(part: Prices, everything: float, logarithms: Floats | None, loss: Loss) -> Json:
    if not len(part):
        return {}
    lowest, highest = float(part.values[0]), float(part.values[-1])
    weight, total = float(part.weights.sum()), float((part.values * part.weights).sum())
    mean = center = min(max(tidy(total / weight), lowest), highest)
    if loss == "absolute":
        center = float(part.values[middle(part.weights)[0]])
    elif logarithms is not None:
        geometric = math.exp(inner(logarithms, part.weights) / weight)
        center = min(max(tidy(geometric), lowest), highest)
    return {
        "min": lowest,
        "max": highest,
        "count": int(weight) if part.weights is part.counts else part.rows,
        "weight": tidy(weight),
        "share": weight / everything,
        "mean": mean,
        "median": median_of(part),
        "center": center,
        "total": tidy(total),
    }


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
    source: Origin = field(default_factory=Origin)

    @cached_property
    def _summary(self) -> BandSummary:
        return self.describe()

    @property
    def bands(self) -> tuple[Band, ...]:
        """Give the figures of each band, from the cheapest up."""
        return self._summary.bands

    @property
    def band_0(self) -> Band | None:
        """Give the band of the prices at or below zero, if some were set aside."""
        return self._summary.band_0

    @property
    def scores(self) -> Scores:
        """The scores say how well the bands fit the prices."""
        return self._summary.scores

    @property
    def fitted_gvf(self) -> float | None:
        """Give the GVF that the method went by. For `auto`, no extreme price can set it."""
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
        """Give the number of bands, without band 0."""
        return len(self.edges) + 1

    @property
    def names(self) -> list[str] | None:
        """Give the names that the user gave the bands, if any."""
        names: list[str] | None = self.options.get("names")
        return names

    @property
    def breaks(self) -> list[float | None]:
        """The breaks are as jenkspy gives them: the lowest price, then each band's highest."""
        lowest = next((band.min for band in self.bands if band.min is not None), None)
        return [lowest, *(band.max for band in self.bands)]

    @property
    def labels(self) -> list[str]:
        """List the labels by band number, so the first is that of band 0."""
        saved = (fit.band_0.label for fit in self._all_fits if fit.band_0)
        return [next(saved, not_positive_label()), *(band.label for band in self.bands)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Bands) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        return f"Bands(method={self.method!r}, scale={self.scale!r}, edges={self.edges})"

    @property
    def _all_fits(self) -> list[Self]:
        return [self, *self.groups.values()]

    @cached_property
    def choices(self) -> list[tuple[int, str]]:
        """List every band number and label that a row can get, overall and in each group."""
        band_0 = self.labels[0]  # a group may have saved none
        return [pair for fit in self._all_fits for pair in enumerate([band_0, *fit.labels[1:]])]

    @cached_property
    def first_choice(self) -> dict[str, int]:
        """Say where each group's band 0 stands in `choices`."""
        starts = np.cumsum([bands.k + 1 for bands in self._all_fits])
        return dict(zip(self.groups, starts.tolist(), strict=False))

    @cached_property
    def saved_groups(self) -> SavedGroups:
        """Find the group that a cell means, however it is spelled."""
        return SavedGroups(self.groups)

    def choose(self, prices: Floats, names: list[str], name_of_row: Ints) -> Ints:
        """Give each row's index into `choices`. An unknown group gets the overall bands."""
        chosen = band_of(prices, self.edges, self.positive_only)
        if self.groups:
            order = np.argsort(name_of_row, kind="stable")
            stops = np.cumsum(np.bincount(name_of_row, minlength=len(names)))
            for name, rows in zip(names, np.split(order, stops[:-1]), strict=False):
                if (saved := self.saved_groups.find(name)) is not None:
                    band = band_of(prices[rows], self.groups[saved].edges, self.positive_only)
                    chosen[rows] = self.first_choice[saved] + band
        return chosen

    def rows(self) -> list[Json]:
        """List a row for each band or, with groups, for each band of each group."""
        return rows_by_group(self.groups) if self.groups else self._bands_as_dicts()

    def _bands_as_dicts(self) -> list[Json]:
        return [band.to_dict(named=self.names is not None) for band in self.bands]

    def to_dict(self) -> Json:
        """Give the band file."""
        reading = self.reading
        usual = {
            "decimal": reading.decimal,
            "currency": asdict(reading.currency),
            "weight": reading.weight,
            "where": list(reading.where),
        }
        if_set = (
            "divide_by", "sum_per", "currency_stated", "currency_code", "layout", "reconciles",
            "tiers_of",
        )  # fmt: skip
        version = DERIVED_FORMAT if reading.is_derived else FORMAT
        if reading.cents_except is not None:
            version, usual["cents_except"] = CENTS_FORMAT, list(reading.cents_except)
        groups = {name: {"scale": of.scale, **of._fit()} for name, of in self.groups.items()}
        return {
            "format": version,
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
