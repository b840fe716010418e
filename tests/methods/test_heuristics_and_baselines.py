from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import cost, is_optimal
from support import counts, skewed

import pricebands
from pricebands.methods.jenks import caspall


@given(st.sets(st.integers(0, 500), min_size=4, max_size=20), st.integers(2, 4))
def test_caspall_stops_only_when_no_move_helps(prices, k):
    values, weights = np.array(sorted(prices), dtype=float), np.ones(len(prices))
    bounds = caspall(values, weights, k)
    for cut in range(1, k):
        for step in -1, 1:
            moved = bounds + step * (np.arange(k + 1) == cut)
            if np.diff(moved).min() > 0:
                assert is_optimal(*(cost(values, weights, b, "squared") for b in (bounds, moved)))


@pytest.mark.parametrize(("name", "algorithm"), [("jenks", "caspall"), ("kmeans", "lloyd")])
def test_a_heuristic_says_how_far_above_the_optimum_it_ended(name, algorithm):
    values = skewed(3000)
    bands = getattr(pricebands, name)(values, 9, algorithm=algorithm)
    excess = bands.scores.sse / pricebands.jenks(values, 9).scores.sse - 1
    assert excess > 0 and bands.details["above_optimum"] == pytest.approx(excess)
    for left, right in pairwise(bands.bands):
        assert left.max <= (left.mean + right.mean) / 2 <= right.min


def test_a_step_keeps_empty_bands_and_counts_in_decimal():
    bands = pricebands.fixed([5, 99.99, 100, 350], step=100)
    assert (counts(bands), bands.bands[2].mean) == ([2, 1, 0, 1], None)
    assert pricebands.fixed([0.1, 0.2, 0.3, 0.4], step=0.1).edges == [0.2, 0.3, 0.4]
    assert pricebands.fixed([-150, 50], step=100).edges == [-100, 0]


def test_equal_widths():
    assert pricebands.fixed([0, 1, 2, 100], 4).edges == [25, 50, 75]
    assert pricebands.fixed([1, 5, 1000], 3, scale="log").edges == [10, 100]


def test_an_unending_width_is_cut_short_unless_that_moves_a_row():
    assert pricebands.fixed([0, 1, 100], 3).edges == [33.33333, 66.66667]
    assert counts(pricebands.fixed([0, 33.333331, 100], 3)) == [2, 0, 1]


def test_quantiles_never_split_a_price():
    assert counts(pricebands.quantile(range(100), 4)) == [25] * 4
    bands = pricebands.quantile([1, 2, *[5] * 90, 7, 8, 9], 4)
    assert counts(bands) == [2, 90, 3] and bands.notices[0].code == "fewer_bands"


def test_equal_widths_stay_however_few_the_prices():
    assert counts(pricebands.fixed([0, 0.3, 0.6, 0.7, 1], 10)) == [1, 0, 0, 1, 0, 0, 1, 1, 0, 1]


def test_given_percentiles():
    assert counts(pricebands.quantile(range(1000), at=[10, 50, 90])) == [100, 400, 400, 100]
