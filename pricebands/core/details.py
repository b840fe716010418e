"""Other code reads these keys of a fit's `details`. A method may add any others."""

from typing import TypedDict


class PreviousRecord(TypedDict, total=False):
    """This records whether --previous kept the earlier edges, and what a refit would change."""

    kept: bool
    gain: float | None
    rows_moved: int
    # The observations behind kept edges, which may be older than the saved counts.
    fitted_on: float


class EdgeFirmness(TypedDict):
    """This says how one edge fared in the resamples."""

    edge: float
    # The share of resamples in which it came back.
    returns: float
    # Nine in ten of the nearest edges lay in this range. It is None if no resample had an edge.
    low: float | None
    high: float | None


class Firmness(TypedDict):
    """This records what --firmness found."""

    resamples: int
    edges: list[EdgeFirmness]


class Details(TypedDict, total=False):
    """The details say how a method reached its edges. Any key may be missing."""

    notes: list[str]
    not_positive_share: float
    gvf_with_extremes_clamped: float
    previous: PreviousRecord
    firmness: Firmness
    spellings: list[str]
    bandwidth: float
    peaks: list[float]
    valleys: list[float]
