"""The `check` command tests whether saved bands still fit new data."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from pricebands.analyses.fit.change import drift_of_no_rows, measure_drift, try_refit
from pricebands.analyses.fit.drift import Drift
from pricebands.analyses.fit.result import Bands
from pricebands.analyses.fit.samples import Limits, Sample, positive_part, samples_of
from pricebands.core.documents import known_fields
from pricebands.core.errors import AllDroppedError, DataError
from pricebands.core.model import Dataset
from pricebands.core.notices import Notice, NoticeKind
from pricebands.core.wording import group_name, listed, quoted, say
from pricebands.methods import METHODS
from pricebands.methods.base import Method

DRIFT = NoticeKind("drift", when_quiet=True, in_table=True)
UNWEIGHTED = NoticeKind("unweighted")
NEW_GROUPS = NoticeKind("new_groups")
ABSENT_GROUPS = NoticeKind("absent_groups")


def limits_of(saved: Bands, tolerance: float | None, max_shift: float | None) -> Limits:
    """Give the saved limits, with any that the user gave in their place."""
    Limits().given(tolerance, max_shift)  # so that a bad option is not blamed on the file
    try:
        return known_fields(Limits, saved.options).given(tolerance, max_shift)
    except (TypeError, ValueError) as error:
        raise _unknown_method(saved) from error


def check(read: Callable[[], Dataset], saved: Bands, limits: Limits) -> Drift:
    """Test new prices against the saved bands, as a whole and in each saved group."""
    try:
        result = _compared(read(), saved, limits)
    except AllDroppedError as error:
        result = drift_of_no_rows(error.rows, saved, limits)
    if not result.drifted:
        return result
    return replace(result, notices=(*result.notices, DRIFT.says(result.verdict)))


def _compared(dataset: Dataset, saved: Bands, limits: Limits) -> Drift:
    if dataset.reading.where != saved.reading.where:  # other conditions drop other rows
        dataset = replace(dataset, dropped=(0, 0))
    method = _method_of(saved)
    everything, samples = samples_of(dataset, saved.positive_only)
    if saved.positive_only:
        dataset = positive_part(dataset)

    def drift(sample: Sample, bands: Bands) -> Drift:
        # A day sells only a part of the range, so no refit can outdate the tiers of products.
        refitted = None if "products" in bands.details else try_refit(method, sample.prices, bands)
        return measure_drift(sample, bands, method, refitted, limits)

    known = (name for name in dataset.groups if name in saved.groups)
    groups = {name: drift(samples[name], saved.groups[name]) for name in known}
    result = replace(drift(everything, saved), input=dataset.input, groups=groups)
    return replace(result, notices=(*dataset.notices, *_reading_differences(dataset, saved)))


def _method_of(saved: Bands) -> Method:
    try:
        return known_fields(METHODS[saved.method], saved.options).sized(None)
    except (KeyError, TypeError, ValueError) as error:
        raise _unknown_method(saved) from error


def _unknown_method(saved: Bands) -> DataError:
    return DataError(
        f"the band file's method ({saved.method}) or its options are not ones that this "
        "release knows. Upgrade pricebands, or fit the bands again."
    )


def _reading_differences(dataset: Dataset, saved: Bands) -> Iterator[Notice]:
    """A notice tells of each way in which this data differs in weights or groups from the fit's."""
    weight = saved.reading.weight
    if weight and dataset.prices.squares is None and saved.reading.sum_per is None:
        yield UNWEIGHTED.says(
            say(
                "The fit was weighted by {column}. Here each row counts once.",
                column=quoted(weight),
            )
        )
    if saved.groups and (new := sorted(dataset.groups.keys() - saved.groups.keys())):
        yield NEW_GROUPS.says(
            say("There are no saved bands for {groups}.", groups=listed(map(group_name, new)))
        )
    if absent := sorted(saved.groups.keys() - dataset.groups.keys()):
        yield ABSENT_GROUPS.says(
            say("There are no rows for {groups}.", groups=listed(map(group_name, absent)))
        )
