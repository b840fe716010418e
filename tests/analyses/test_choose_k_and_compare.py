import numpy as np
import pandas as pd
import pytest
from support import EXAMPLE, counts, mixture, rows_of, skewed

import pricebands
from pricebands.methods import METHODS


@pytest.mark.parametrize("method", ["kmeans", "kmedoids"])
def test_the_true_k_is_recommended_on_separated_groups(method):
    trials = [(2 + seed % 7, seed) for seed in range(70)]
    right = sum(
        pricebands.choose_k(mixture(k, seed, apart=32), method=method).recommended == k
        for k, seed in trials
    )
    assert right >= 0.95 * len(trials)


def test_smooth_prices_get_the_gvf_rule_and_picks_at_the_end_are_marked():
    values = skewed(5000)
    choice = pricebands.choose_k(values, max_k=8)
    assert choice.recommended == choice.picks["gvf"] == pricebands.jenks(values).k
    assert "calinski_harabasz" in choice.at_end
    for trial in choice.table:
        assert trial.silhouette == pricebands.kmeans(values, trial.k).scores.silhouette


def test_a_long_sweep_finds_the_same_optima():
    values = skewed(9000)
    last = pricebands.choose_k(values, max_k=20).table[-1]
    assert last.sse == pytest.approx(pricebands.kmeans(values, 20).scores.sse, rel=1e-10)


def test_kmeans_and_kmedoids_take_the_recommended_k():
    assert pricebands.kmeans(mixture(6, 1)).k == pricebands.kmedoids(mixture(6, 1)).k == 6
    assert pricebands.choose_k(mixture(6, 1)).picks["bic"] == 6


def test_choose_k_writes_the_documented_keys(cli, ten):
    found = cli.json("choose-k", ten, "--max-k", 4)
    assert {"table", "picks", "recommended", "reason"} <= set(found)
    keys = ["k", "sse", "gvf", "silhouette", "calinski_harabasz", "bic", "smallest_share"]
    assert (
        list(found["table"][0]) == list(rows_of(cli.out("choose-k", ten, "-f", "csv"))[0]) == keys
    )


def test_compare_scores_each_method_as_it_would_alone():
    values = skewed(2000)
    comparison = pricebands.compare(values, 5, edges=[20, 50])
    entries = {entry.name: entry for entry in comparison.entries}
    assert {entry.method for entry in comparison.entries} == set(METHODS)
    assert entries["kmedoids"].scores == pricebands.kmedoids(values, 5).scores
    assert entries["fixed, every 100"].scores == pricebands.fixed(values, step=100).scores
    saved = 1 - entries["jenks"].scores.sse / entries["fixed, given edges"].scores.sse
    assert f"{saved:.1%} less squared error" in comparison.summary


def test_compare_leaves_out_what_cannot_run():
    comparison = pricebands.compare([1, 2, 3, 1e9], 2, step=100)
    assert "Left out fixed, every 100" in comparison.notices[-1].message


def test_compare_writes_one_csv_row_a_method(cli):
    rows = rows_of(cli.out("compare", EXAMPLE, "-k", 4, "-f", "csv"))
    methods = cli.json("compare", EXAMPLE, "-k", 4)["methods"]
    assert [float(row["gvf"]) for row in rows] == [entry["scores"]["gvf"] for entry in methods]


def test_the_elbow_stands_highest_above_the_chord():
    assert pricebands.choose_k(mixture(3, 1), max_k=9).picks["elbow"] == 3


@pytest.mark.parametrize(("start", "k"), [(9, 2), (7.9, None)])
def test_a_few_rows_show_groups_only_across_plain_gaps(start, k):
    choice = pricebands.choose_k([2, 3, 4, start, start + 1, start + 2], gvf=0.99)
    assert (choice.recommended if "Real gaps" in choice.reason else None) == k


def test_three_small_groups():
    assert counts(pricebands.kmeans([7.1, 7.3, 7.4, 6.6, 2.2, 1.9, 1.7, 4.5, 4.0, 4.3])) == [
        3,
        3,
        4,
    ]


@pytest.mark.parametrize(("rows", "k"), [(21, 3), (19, 2)])
def test_a_group_must_hold_a_fiftieth_to_count(rows, k):
    prices = [
        *np.linspace(10, 12, 500),
        *np.linspace(50, 52, 500 - rows),
        *np.linspace(90, 91, rows),
    ]
    assert pricebands.choose_k(prices).recommended == k


@pytest.mark.parametrize(("rows", "said"), [(90, True), (89, False)])
def test_a_band_is_crowded_from_nine_tenths(rows, said):
    bands = pricebands.fixed([1] * rows + [9] * (100 - rows), edges=[5])
    assert bool(bands.notices) == said


@pytest.mark.parametrize(("steps", "words"), [(12, "matches that with 12"), (13, "keeps 89.4%")])
def test_the_bands_in_use_are_matched_with_at_most_twelve(steps, words):
    summary = pricebands.compare(np.linspace(0, 100 * steps - 1, 5000), 3).to_dict()["summary"]
    assert words in str(summary)


def test_the_documented_defaults():
    prices = skewed(300)
    assert pricebands.choose_k(prices).to_dict() == pricebands.choose_k(prices, max_k=10).to_dict()
    assert pricebands.jenks(prices).options == {"gvf": 0.8, "algorithm": "fisher"}
    held = pricebands.jenks(prices, previous=pricebands.jenks(prices))
    assert (held.options["tolerance"], held.options["max_shift"]) == (0.01, 0.25)


@pytest.mark.parametrize(
    ("highest", "step", "bands"),
    [(4999, 100, 50), (5000, 200, 26), (10_000, 500, 21), (9e6, 2e5, 46)],
)
def test_the_default_step_grows_only_past_50_bands(highest, step, bands):
    edges = pricebands.compare([1, 20, 300, highest], k=2).entries[-1].edges
    assert (edges[0], len(edges) + 1) == (step, bands)


def test_a_given_step_is_kept_and_groups_share_the_default_one():
    table = pd.DataFrame({"price": [1, 150, 700, 50, 900, 20_000], "shop": list("aaabbb")})
    result = pricebands.compare(table, column="price", by="shop", k=2)
    assert [group.entries[-1].edges[0] for group in result.groups.values()] == [500, 500]
    assert len(pricebands.compare(table["price"], k=2, step=100).entries[-1].edges) == 200
