"""Each sentence about drift says which way things went."""

from dataclasses import replace

import numpy as np
import pytest

import pricebands

PRICES = np.repeat(np.arange(1.0, 101), 20)
FITS = "No drift: the bands still fit."


@pytest.fixture(scope="module")
def steady():
    return pricebands.check(PRICES, pricebands.jenks(PRICES, 2))


@pytest.mark.parametrize(
    ("factor", "level", "points"), [(2, "2.00", [-25, 25]), (0.5, "0.50", [50, -50])]
)
def test_prices_that_rise_or_fall(steady, factor, level, points):
    drift = pricebands.check(PRICES * factor, steady.saved)
    assert drift.reasons["price_level"] == f"prices are {level} times what they were"
    assert drift.reasons["shares"] == "the shares have shifted"
    assert [row.cells[-1] for row in drift.tables()[0].rows] == pytest.approx(points)


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        ({}, FITS),
        ({"price_level": 1.2}, FITS),
        ({"price_level": 0.85}, FITS),
        ({"judged": False}, "No drift found: too few rows to tell (under 30)."),
        ({"outdated": True, "rows_moved": 1}, "Drift: a refit fits better, moving 1 row."),
        (
            {"lost_prices": True, "unpriced": (0.1, 0.4)},
            "Drift: 40.0% of the rows have no readable price, up from 10.0%.",
        ),
        (
            {"lost_rows": True, "dropped": (0.1, 0.4)},
            "Drift: the saved --where drops 40.0% of the rows, up from 10.0%.",
        ),
        (
            {"lost_rows": True, "dropped": (1, 1)},
            "Drift: the saved --where drops 100.0% of the rows.",
        ),
    ],
)
def test_verdicts(steady, change, verdict):
    assert replace(steady, **change).verdict == verdict


@pytest.mark.parametrize(
    "change", [{"price_level": 1.3}, {"price_level": 0.7}, {"psi": 0.3}, {"gain": 0.02}]
)
def test_a_limit_is_passed_either_way(steady, change):
    assert replace(steady, **change).verdict.startswith("No drift: a limit is passed")


@pytest.mark.parametrize(
    ("shares", "words"),
    [((0, 0.2), "0.0% then, 20.0% now."), ((0.2, 0), "20.0% then, 0.0% now.")],
)
def test_notes_keep_then_and_now_apart(steady, shares, words):
    notes = replace(steady, not_positive=shares, unpriced=shares).tables()[0].notes
    assert notes == [f"Zero or less (band 0): {words}", f"No readable price: {words}"]


def test_only_the_groups_that_changed_are_named(steady):
    moved = replace(steady, shifted=True)
    assert replace(steady, groups={"a": steady, "b": moved}).verdict == (
        "Drift: 1 group changed (b)."
    )
    assert replace(steady, groups={"a": moved, "b": moved}).verdict == (
        "Drift: 2 groups changed (a, b)."
    )


@pytest.mark.parametrize(
    ("factor", "start", "reason"),
    [
        (1, "Kept", "within the tolerance of 0.01. 0 rows would change band."),
        (2, "Replaced", "more than the tolerance of 0.01. 500 rows changed band."),
        (0.5, "Replaced", "more than the tolerance of 0.01. 1,000 rows changed band."),
    ],
)
def test_previous_says_why_edges_stayed_or_moved(steady, factor, start, reason):
    (notice,) = pricebands.jenks(PRICES * factor, 2, previous=steady.saved).notices
    assert notice.message.startswith(f"{start} the earlier edges: a refit gains")
    assert notice.message.endswith(reason)
