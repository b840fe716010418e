from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import cost, is_optimal, least_cost, partitions
from support import evenly, skewed

import pricebands
from pricebands.engine.edges import FEW_EDGES, band_of, bounds_of, grids, is_publishable, roundest


def digits(number):
    return len(Decimal(repr(number)).normalize().as_tuple().digits)


@pytest.mark.parametrize(
    ("above", "up_to", "edge"),
    [(12, 20, 20), (23, 45, 30), (0.29, 0.3, 0.3), (-3, 4, 0), (-45, -23, -30), (999, 1e12, 5e11)],
)
def test_the_roundest_number_in_a_gap(above, up_to, edge):
    assert roundest(above, up_to) == edge


@given(st.integers(1, 30_000), st.integers(1, 3_000))
def test_no_number_in_the_gap_has_fewer_digits(low, width):
    edge = roundest(low / 100, (low + width) / 100)
    assert low / 100 < edge <= (low + width) / 100
    assert digits(edge) == min(digits(cents / 100) for cents in range(low + 1, low + width + 1))


@given(st.lists(st.floats(-1e15, 1e15), min_size=2, max_size=2, unique=True).map(sorted))
def test_an_edge_moves_no_row(pair):
    assert pair[0] < roundest(*pair) <= pair[1]


@given(st.sets(st.integers(100, 9_999), min_size=4, max_size=9), st.integers(2, 3))
def test_round_edges_are_the_optimum_of_a_grid(cents, k):
    values = np.array(sorted(cents)) / 100
    bounds = tuple(bounds_of(values, pricebands.jenks(values, k, round=True).edges).tolist())
    weights = np.ones(len(values))
    on_grids = (partitions(len(values), k, set(np.searchsorted(values, g))) for g in grids(values))
    candidates = next(some for some in on_grids if bounds in some)
    best = least_cost(values, weights, candidates, "squared")
    assert is_optimal(cost(values, weights, bounds, "squared"), best)


@pytest.mark.parametrize(("low", "high"), [(0.08, 460), (67, 154), (630, 3_220_000_000)])
def test_rounding_suits_any_range_and_reports_its_cost(low, high):
    values = np.exp(np.random.default_rng(1).uniform(np.log(low), np.log(high), 3000))
    free, rounded = (pricebands.jenks(values, 5, round=r, scale="log") for r in (False, True))
    assert rounded.k == 5 and all(map(is_publishable, rounded.edges))
    assert rounded.details["rounding_cost"] == pytest.approx(free.scores.gvf - rounded.scores.gvf)
    assert rounded.details["rounding_cost"] <= 0.02


def test_prices_too_close_for_two_digits_get_more():
    bands = pricebands.jenks(10_000 + skewed(500) / 100, 3, round=True)
    assert bands.k == 3 and all(10_000 < edge < 10_020 for edge in bands.edges)


def test_a_share_that_k_bands_cannot_hold_gives_fewer_with_a_notice():
    bands = pricebands.jenks(skewed(1000), 5, min_share=0.3)
    assert bands.k == 3 and min(band.share for band in bands.bands) >= 0.3
    assert [notice.code for notice in bands.notices] == ["fewer_bands"]


@pytest.mark.parametrize(("top", "edge"), [(128, 110), (129, 115)])
def test_rounding_costs_at_most_a_quarter_of_what_was_unexplained(top, edge):
    prices = evenly((10, 11, 1000), (100, top, 1000))
    assert pricebands.jenks(prices, 3, round=True).edges[-1] == edge


@pytest.mark.parametrize(("lowest", "edge"), [(1986.4, 2000), (1987, 2005)])
def test_more_digits_must_gain_a_twentieth(lowest, edge):
    assert pricebands.jenks(evenly((lowest, lowest + 36, 1000)), 2, round=True).edges == [edge]


@pytest.mark.parametrize(
    ("edge", "width", "side", "allowed"),
    [
        (200, 700, -1, 0.005),
        (300, 700, -1, 0.005),
        (400, 400, 1, 0.02),
        (450, 200, 1, 0.02),
        (410, 50, 1, 0.02),
    ],
)
@pytest.mark.parametrize("share_of_allowed", [0.95, 1.05])
def test_each_grid_has_its_allowance(edge, width, side, allowed, share_of_allowed):
    """Moving the one edge of even prices by a share s of their width costs 3s² of GVF."""
    middle = edge + side * width * (allowed * share_of_allowed / 3) ** 0.5
    bands = pricebands.jenks(evenly((middle - width / 2, middle + width / 2, 5000)), 2, round=True)
    assert (bands.edges == [edge]) == (share_of_allowed < 1)


@pytest.mark.parametrize("count", [0, 1, FEW_EDGES, FEW_EDGES + 1])
def test_a_price_s_band_is_one_more_than_the_edges_at_or_below_it(count):
    edges, prices = [float(edge) for edge in range(count)], np.arange(-2, 40, 0.5)
    expected = [1 + sum(edge <= price for edge in edges) for price in prices]
    assert band_of(prices, edges).tolist() == expected
