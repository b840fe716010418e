"""`--previous` and `check`."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support import EXAMPLE, csv_of, mixture, skewed, table_text

import pricebands
from pricebands.methods import METHODS


def weeks(count):
    return [skewed(2000, seed) * (1 + 0.02 * np.sin(seed)) for seed in range(count)]


def changes(history):
    return sum(a.edges != b.edges for a, b in pairwise(history))


@pytest.mark.parametrize("name", ["auto", "kmeans"])
def test_edges_hold_through_a_year_of_noise_and_move_with_a_real_shift(name):
    def fit(prices, **options):
        return getattr(pricebands, name)(prices, 5, scale="log", **options)

    history = []
    for week in weeks(52):
        history.append(fit(week, previous=history[-1] if history else None))
    assert changes(history) == 0
    dearer = 3 * skewed(2000)
    assert fit(dearer, previous=history[-1]).edges == fit(dearer).edges


def test_kept_edges_get_fresh_counts_and_say_what_a_refit_would_move():
    old, new = skewed(2000, 1), skewed(3000, 2)
    saved, refit = (pricebands.kmeans(prices, 4, scale="log") for prices in (old, new))
    kept = pricebands.kmeans(new, previous=saved, weights=[2] * 3000)
    assert (kept.edges, kept.scale, kept.input.used) == (saved.edges, "log", 3000)
    assert kept.details["previous"] == {
        "kept": True,
        "gain": pytest.approx(refit.scores.gvf - kept.scores.gvf),
        "fitted_on": 2000,
        "rows_moved": 2 * (saved.assign(new) != refit.assign(new)).sum(),
    }
    assert pricebands.kmeans(new, 4, previous=saved, tolerance=0).edges == saved.edges  # chance


@pytest.mark.parametrize("option", [{"k": 5}, {"k": 4, "scale": "log"}, {"k": 4, "round": True}])
def test_an_explicit_option_that_differs_wins(option):
    values = skewed(2000)
    again = pricebands.jenks(values, **option, previous=pricebands.jenks(values, 4))
    assert again.edges == pricebands.jenks(values, **option).edges


def test_each_group_is_held_on_its_own():
    values, names = np.tile(mixture(3, 1), 2), np.repeat(["a", "b"], len(mixture(3, 1)))
    saved = pricebands.jenks(values, 3, by=names)
    again = pricebands.jenks(values * np.where(names == "a", 1.02, 3), 3, by=names, previous=saved)
    assert [group.details["previous"]["kept"] for group in again.groups.values()] == [True, False]


def test_a_replacement_never_fits_worse_than_the_edges_it_replaces():
    saved = pricebands.jenks(mixture(4, 1), 4)
    later = mixture(4, 1) + 28
    replaced = pricebands.jenks(later, gvf=0.5, previous=saved)
    assert (pricebands.jenks(later, gvf=0.5).k, replaced.k) == (2, 4)
    assert replaced.scores.gvf > pricebands.fixed(later, edges=saved.edges).scores.gvf


def test_a_few_rows_do_not_overturn_edges_fitted_on_many():
    first = bands = pricebands.auto(range(1, 101))
    for quiet_day in [12, 14, 19, 25], [1, 2, 3, 5, 8]:
        bands = pricebands.auto(quiet_day, previous=bands)
        assert bands.edges == first.edges


def test_auto_keeps_another_method_s_edges_only_if_they_meet_its_rules():
    values = np.append(skewed(2000), 1e7)
    tiers = pricebands.auto(values)
    assert pricebands.auto(values, previous=pricebands.jenks(values)).edges == tiers.edges
    by_hand = pricebands.fixed(values, edges=[*tiers.edges[:-1], 160], scale="log")
    assert pricebands.auto(values, previous=by_hand).edges == by_hand.edges


def test_a_group_that_is_absent_for_a_run_keeps_its_bands(cli, file, saved, tmp_path):
    rows = [(name, size * price) for name, size in (("a", 1), ("b", 100)) for price in range(1, 61)]
    both, one = (file(table_text(["g", "price"], r), f"{len(r)}.csv") for r in (rows, rows[:60]))
    bands = saved("auto", both, "--by", "g")
    before = pricebands.load(bands).groups["b"]
    assert "no rows for b" in cli("check", one, "--bands", bands).err
    for path in one, one, both:
        cli.out(
            "auto",
            path,
            "--by",
            "g",
            "--previous",
            bands,
            "-o",
            bands,
            "--plot",
            tmp_path / "p.svg",
        )
        after = pricebands.load(bands).groups["b"]
        assert (after.edges, after.input.used) == (before.edges, 60 * (path == both))


PRICE_LISTS = st.dictionaries(
    st.sampled_from([3, 5, 9.99, 14.99, 24.99, 29, 49, 79, 99, 500]),
    st.integers(1, 999),
    min_size=1,
)


@given(PRICE_LISTS)
@example({3: 911, 5: 35, 9.99: 54})
def test_a_price_list_never_drifts_from_its_own_tiers(price_list):
    prices, weights = list(price_list), list(price_list.values())
    assert (
        pricebands.check(prices, pricebands.auto(prices, weights=weights), weights=weights).gain
        == 0
    )


def test_a_flood_of_zero_prices_is_drift():
    usual = [0] * 10 + list(range(1, 101))
    saved = pricebands.auto(usual)
    assert pricebands.check(usual, saved).psi == 0
    assert pricebands.check(usual + [0] * 900, saved).drifted


def test_the_previous_file_may_be_missing_and_may_be_the_output(cli, file, tmp_path):
    target = tmp_path / "bands.json"

    def night(values):
        return cli("auto", file(csv_of(values)), "--previous", target, "-o", target).err

    assert "No earlier bands" in night(skewed(900, 1))
    assert "Kept the earlier edges" in night(skewed(900, 1)[:800])
    assert "Replaced the earlier edges" in night(4 * skewed(900, 1))


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("more", [[], ["--by", "category", "--scale", "log"]], ids=str)
def test_the_fitted_data_never_drifts(cli, saved, name, more):
    own = ["--step", 100] if name == "fixed" else []
    bands = saved(name, EXAMPLE, "--weight", "qty", "--where", "qty>0", *own, *more)
    report = cli.json("check", EXAMPLE, "--bands", bands, "--where", "qty>0", "--tolerance", 0)
    assert (report["drift"], report["psi"], report["gain"]) == (False, 0, 0)


def test_check_exits_3_on_drift(cli, file, saved):
    values = mixture(3, 5)
    bands = saved("kmeans", file(csv_of(values)), "-k", 3)
    same, moved = (
        cli("check", file(csv_of(v)), "--bands", bands) for v in (values[::2], 2 * values)
    )
    assert (same.status, moved.status) == (0, 3)
    assert "No drift" in same.out and "Drift:" in moved.out


def test_the_fit_s_period_does_not_hide_later_rows_from_check(cli, file, saved):
    rows = [(year, price * (year - 2024)) for year in (2025, 2026, 2027) for price in range(1, 99)]
    path = file(table_text(["year", "price"], rows))
    done = cli("check", path, "--bands", saved("auto", path, "--where", "year=2025"))
    assert done.status == 3 and "294 rows" in done.out
