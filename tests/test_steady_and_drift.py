"""`--previous` and `check`."""

from itertools import pairwise

import numpy as np
import pytest
from support import EXAMPLE, csv_of, mixture, skewed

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
    assert changes(history) <= 3 < changes([fit(week) for week in weeks(52)])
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
        "rows_moved": 2 * (saved.assign(new) != refit.assign(new)).sum(),
    }
    assert pricebands.kmeans(new, 4, previous=saved, tolerance=0).edges == refit.edges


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
    report = cli.json("check", EXAMPLE, "--bands", bands, "--tolerance", 0)
    assert (report["drift"], report["psi"], report["gain"]) == (False, 0, 0)


def test_check_exits_3_on_drift(cli, file, saved):
    values = mixture(3, 5)
    bands = saved("kmeans", file(csv_of(values)), "-k", 3)
    same, moved = (
        cli("check", file(csv_of(v)), "--bands", bands) for v in (values[::2], 2 * values)
    )
    assert (same.status, moved.status) == (0, 3)
    assert "No drift" in same.out and "Drift:" in moved.out


def test_either_measure_alone_is_drift():
    saved = pricebands.jenks([1, 2, 3, 11, 12, 13] * 10, 2)
    shifted = pricebands.check([1, 2, 3] * 9 + [11, 12, 13], saved)
    outdated = pricebands.check([1, 2, 3, 11, 12, 99] * 10, saved)
    assert (shifted.shifted, shifted.outdated, shifted.drifted) == (True, False, True)
    assert (outdated.shifted, outdated.outdated, outdated.drifted) == (False, True, True)
