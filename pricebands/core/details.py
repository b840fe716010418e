"""Other code reads these keys of a fit's `details`. A method may add any others."""

from typing import TypedDict


class PreviousRecord(TypedDict, total=False):
    """This records whether --previous kept the earlier edges, and what a refit would change."""

    kept: bool
    gain: float | None
    rows_moved: int
    # The observations behind kept edges, which may be older than the saved counts.
    fitted_on: float


class Details(TypedDict, total=False):
    """The details say how a method reached its edges. Any key may be missing."""

    notes: list[str]
    not_positive_share: float
    gvf_with_extremes_clamped: float
    previous: PreviousRecord
    spellings: list[str]
    bandwidth: float
    peaks: list[float]
    valleys: list[float]
