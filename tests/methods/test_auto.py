from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import counts, csv_of, mixture, skewed

import pricebands
from pricebands.engine.edges import is_publishable
from pricebands.engine.tiers import RUNGS

ONE_MODE = {
    "normal": lambda random, n: random.normal(100, 15, n),
    "lognormal": lambda random, n: random.lognormal(4, 0.8, n),
    "narrow": lambda random, n: random.lognormal(2, 0.3, n),
    "uniform": lambda random, n: random.uniform(1, 100, n),
    "exponential": lambda random, n: 1 + random.exponential(30, n),
    "pareto": lambda random, n: 10 + 10 * random.pareto(2, n),
}
ENDINGS = {
    "any cents": lambda values: values.round(2),
    ".99": lambda values: np.floor(values) + 0.99,
    "9.99": lambda values: np.floor(values / 10) * 10 + 9.99,
    "some 9.99": lambda v: np.where(np.arange(len(v)) % 3, np.floor(v / 10) * 10 + 9.99, v),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_one_mode_is_seldom_called_gaps(ending):
    verdicts = [
        pricebands.auto(ENDINGS[ending](draw(np.random.default_rng(seed), rows))).details["verdict"]
        for draw in ONE_MODE.values()
        for rows in (35, 80, 500, 5000)
        for seed in range(5)
    ]
    assert verdicts.count("smooth") >= 0.95 * len(verdicts)


@pytest.mark.parametrize("ending", ["any cents", ".99"])
@pytest.mark.parametrize("apart", [32, 60])
def test_separated_groups_are_called_gaps_and_wide_gaps_stay_edges(ending, apart):
    trials = [(2 + seed % 7, seed) for seed in range(70)]
    found = [(k, pricebands.auto(ENDINGS[ending](mixture(k, s, apart=apart)))) for k, s in trials]
    right = sum(
        bands.details["verdict"] == "gaps" and (bands.k >= k or apart == 32) for k, bands in found
    )
    assert right >= 0.95 * len(trials)


def test_groups_that_differ_by_a_ratio_are_judged_on_a_log_scale():
    random = np.random.default_rng(0)
    bands = pricebands.auto(np.append(*random.lognormal([[2], [4.5]], 0.35, (2, 400))).round(2))
    assert (bands.scale, counts(bands)) == ("log", pytest.approx([400, 400], abs=2))


@pytest.mark.parametrize("plans", [[9, 29, 99], [9.99, 19.99, 49.99], [10, 30]], ids=str)
@pytest.mark.parametrize("rows", [20, 300, 30_000])
def test_a_few_plans_get_a_band_each(plans, rows):
    bands = pricebands.auto(plans, weights=[rows] * len(plans))
    assert (bands.k, bands.details["verdict"]) == (len(plans), "gaps")


def test_a_far_group_under_the_floor_joins_its_neighbour():
    cheap, middle, far = (
        np.linspace(8, 12, 500),
        np.linspace(45, 55, 470),
        np.linspace(480, 520, 30),
    )
    assert counts(pricebands.auto(np.concatenate((cheap, middle, far)))) == [500, 500]
    bands = pricebands.auto(np.concatenate((cheap, cheap, far)))
    assert 3 <= bands.k <= 4 and all(map(is_publishable, bands.edges))


def test_only_one_price_alone_may_pass_the_ceiling():
    bands = pricebands.auto([14.99, 24.99, 49, 79, 99], weights=[2, 4, 7, 1, 87])
    assert counts(bands) == [2, 2, 1]


def test_a_hole_in_the_price_list_is_not_a_gap_between_groups():
    values = skewed(20_000)
    holed = values[(values < 16) | (values > 20)]
    assert pricebands.auto(holed).details["verdict"] == "smooth"


def test_under_thirty_rows_are_too_few_unless_weights_repeat_them():
    assert pricebands.auto(skewed(29)).details["verdict"] == "too_few"
    assert pricebands.auto(skewed(29), weights=[2] * 29).details["verdict"] != "too_few"


@pytest.mark.parametrize("shape", ONE_MODE)
@pytest.mark.parametrize("unit", [0.01, 1, 1e5])
def test_tiers_are_round_and_balanced(shape, unit):
    bands = pricebands.auto(unit * ONE_MODE[shape](np.random.default_rng(1), 3000))
    assert 3 <= bands.k <= 7 and bands.scores.gvf >= 0.85
    assert all(0.05 <= band.share <= 0.55 for band in bands.bands)
    assert all(map(is_publishable, bands.edges))


def test_junk_does_not_steer_but_is_counted_and_located(cli, file):
    values = skewed(3000).tolist()
    path = file(csv_of([26_307_500, 0, -5, *values, 0.01]))
    found, done = cli.json("auto", path), cli("auto", path)
    assert found["edges"] == pricebands.auto([1e12, *values, 1e-9]).edges
    assert max(band["share"] for band in found["bands"]) < 0.5
    assert (found["breaks"][0], found["breaks"][-1]) == (0.01, 26_307_500)
    assert "26,307,500 on line 2" in done.err and "0.01 on line 3005" in done.err
    assert ["0", "Zero", "or", "less", "2", "–", "−2.50", "−5"] in map(
        str.split, done.out.splitlines()
    )
    assert done.out.count("GVF 0.") == 1 and "Median" in done.out and "SSE" not in done.out
    assert "line" not in str(found["notices"])


def test_any_shaping_option_overrides_the_choice():
    values = skewed(3000)
    bands = pricebands.auto(values, 4, scale="linear", min_share=0.2, round=False)
    assert (bands.k, bands.scale) == (4, "linear")
    assert min(band.share for band in bands.bands) >= 0.2
    assert not all(map(is_publishable, bands.edges))


def on_the_ladder(edges):
    return all(round(float(f"{edge:e}"[:8]), 5) in RUNGS for edge in edges)


def test_mostly_free_items_are_band_zero_and_the_rest_get_tiers():
    bands = pricebands.auto([0] * 9000 + list(skewed(1000)))
    assert bands.edges == pricebands.auto(skewed(1000)).edges and bands.band_0.count == 9000
    with pytest.raises(pricebands.DataError, match="no price is above zero"):
        pricebands.auto([0, -1])


@given(st.integers(0, 999), st.floats(0.25, 2), st.floats(-2, 12))
def test_wide_prices_get_rungs_that_stand_apart(seed, sigma, mean):
    bands = pricebands.auto(np.random.default_rng(seed).lognormal(mean, sigma, 400))
    assert on_the_ladder(bands.edges) and all(b / a > 1.199 for a, b in pairwise(bands.edges))
    assert bands.fitted_gvf >= 0.75 and all(0.0499 < band.share <= 0.6 for band in bands.bands)


@pytest.mark.parametrize(("top", "finer"), [(212, True), (216, False)])
def test_only_narrow_prices_go_finer_than_the_ladder(top, finer):
    """The 95th percentile is just under, and just over, twice the 5th."""
    middle = np.random.default_rng(0).triangular(107, 155, top, 880)
    rising = [*[107] * 60, *middle, *[top] * 60]
    assert on_the_ladder(pricebands.auto(rising, 4).edges) != finer


@pytest.mark.parametrize(("width", "kept"), [(4, True), (12, False)])
def test_a_gap_with_no_rung_is_an_edge_only_if_it_is_wide(width, kept):
    groups = [
        np.linspace(10, 12, 300),
        np.linspace(170 - width, 170, 300),
        np.linspace(178, 178 + width, 300),
    ]
    edges = pricebands.auto(np.concatenate(groups)).edges
    assert any(170 < edge <= 178 for edge in edges) == kept


def test_a_k_that_the_ladder_cannot_fill_goes_finer():
    assert pricebands.auto(np.linspace(40, 110, 900), 12).k == 12


@pytest.mark.parametrize(("top", "split"), [(16, False), (17.5, True)])
def test_a_large_group_is_split_unless_it_is_tight(top, split):
    bands = pricebands.auto([*np.linspace(10, top, 700), *np.linspace(900, 1000, 300)])
    assert (bands.k > 2) == split and counts(bands)[-1] == 300


@pytest.mark.parametrize(("rows", "split"), [(600, False), (610, True)])
def test_a_wide_group_is_split_only_over_three_fifths(rows, split):
    bands = pricebands.auto([*np.linspace(10, 20, rows), *np.linspace(900, 1000, 1000 - rows)])
    assert (bands.k > 2) == split


@given(st.lists(st.sampled_from([5, 10, 20, 25, 30, 50, 75, 100, 120]), min_size=40, max_size=99))
def test_float_noise_never_parts_a_price_from_itself(prices):
    noisy = np.array(prices) * (1 + 4e-8 * np.resize([-1, 1], len(prices)))
    bands = pricebands.auto(noisy)
    assert bands.assign(noisy).tolist() == bands.assign(prices).tolist()


def test_a_rounder_edge_is_worth_some_fit_but_not_any():
    prices = np.random.default_rng(0).lognormal(np.log(45), 0.6, 5000)
    assert pricebands.auto(prices, 4).edges == [25, 50, 100]
    even = np.linspace(20, 56, 1000)
    assert pricebands.auto(even, 2).edges == [40]
