"""These functions open saved bands and put them to work."""

from os import PathLike
from pathlib import Path
from typing import Unpack

from pricebands.api.keywords import Data, InputKeywords, Saved, given
from pricebands.api.results import Bands, Clusters, Drift, opened
from pricebands.core.errors import in_keywords
from pricebands.jobs import check as checking
from pricebands.jobs.saved_reading import for_check
from pricebands.results import band_file


@in_keywords
def check(
    prices: Data,
    bands: Saved,
    *,
    tolerance: float | None = None,
    max_shift: float | None = None,
    **options: Unpack[InputKeywords],
) -> Drift:
    """Say whether saved bands still fit these prices, in the result's `drifted` and `verdict`.

    Args:
        prices: A column of prices, a frame or a path.
        bands: `Bands`, or the path of a band file.
        tolerance: New edges count as better only if they gain this much GVF (goodness of variance
            fit). The default is the fit's, or 0.01.
        max_shift: Prices as a whole may move this far. The default is the fit's, or 0.25, which
            is a factor of 1.25 either way.
        **options: The input options, where they differ from the fit's.

    >>> import pricebands
    >>> check(range(300, 900), pricebands.jenks(range(100, 300), k=3)).drifted
    True
    """
    saved = band_file.load_bands(bands) if isinstance(bands, str | PathLike) else bands
    limits = checking.limits_of(saved, tolerance, max_shift)
    data, _ = given(prices, options, InputKeywords)
    reading = for_check(saved, data.options)
    return Drift.of(checking.check(lambda: data.dataset(reading), saved, limits))


@in_keywords
def load(path: str | Path) -> Bands | Clusters:
    """Open a file written by `save` or by `-o FILE.json`, in this or any earlier release.

    Args:
        path: The band file.

    >>> load("bands.json").edges  # doctest: +SKIP
    [20.0, 30.0]
    """
    return opened(band_file.load(path))
