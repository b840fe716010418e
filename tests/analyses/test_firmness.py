"""--firmness refits resamples of the rows, and says how often each edge comes back."""

from itertools import islice

import numpy as np
import openpyxl
import pytest

import pricebands
from pricebands.analyses.fit import work as job
from pricebands.analyses.fit.options import FitOptions
from pricebands.analyses.fit.tables import firm_edges, tables_of
from pricebands.analyses.fit.work import fit
from pricebands.core.errors import DataError
from pricebands.core.model import Dataset, Prices, RowCounts
from pricebands.engine.firmness import POOLED_ABOVE, Ruler, pooled, resamples
from pricebands.methods import METHODS
from pricebands.methods.base import Cut
from pricebands.methods.quantile import Quantile


def smooth(rows, seed=0):
    return np.random.default_rng(seed).lognormal(4, 0.7, rows).round(2)


def planted(rows, seed=0):
    random = np.random.default_rng(seed)
    return random.lognormal(np.log(random.choice([15, 50, 150], rows)), 0.12).round(2)


def found(bands):
    return bands.details["firmness"]["edges"]


@pytest.mark.parametrize("method", METHODS)
def test_it_changes_nothing_else(method):
    function, options = getattr(pricebands, method), {"k": 3} if method == "fixed" else {}
    document = function(planted(150), firmness=True, **options).to_dict()
    firmness = document["details"].pop("firmness")
    assert document == function(planted(150), **options).to_dict()
    assert firmness["resamples"] == 100
    assert [edge["edge"] for edge in firmness["edges"]] == document["edges"]


def test_real_gaps_are_firm_and_a_few_smooth_prices_are_not():
    assert len(firm_edges(pricebands.jenks(planted(600), 3, firmness=True))) == 2
    assert min(e["returns"] for e in found(pricebands.jenks(smooth(60), 5, firmness=True))) < 0.7


def test_rows_are_resampled_and_not_units():
    plain = pricebands.jenks(smooth(80), 3, firmness=True)
    heavy = pricebands.jenks(smooth(80), 3, weights=[1000] * 80, firmness=True)
    assert found(heavy) == found(plain)


def test_orders_are_resampled_and_not_their_lines():
    sums = smooth(80).round()
    lines = pricebands.jenks(
        np.repeat(sums / 4, 4), 3, sum_per=np.repeat(np.arange(80), 4), firmness=True
    )
    assert found(lines) == found(pricebands.jenks(sums, 3, firmness=True))


def test_weights_vary_as_if_the_rows_themselves_were_drawn():
    random = np.random.default_rng(0)
    values, weights = np.repeat([1.0, 2.0], 30), random.choice([1.0, 2, 40], 60)
    prices = pricebands.fixed(values, edges=[2], weights=weights).prices
    fast = [one.weights[0] for one in islice(resamples(prices), 2000)]
    slow = (weights * (values == 1))[random.integers(0, 60, (2000, 60))].sum(axis=1)
    assert np.mean(fast) == pytest.approx(slow.mean(), rel=0.03)
    assert np.std(fast) == pytest.approx(slow.std(), rel=0.07)


def test_the_order_of_rows_changes_nothing():
    random = np.random.default_rng(0)
    prices, weights = smooth(400).round(-1), random.choice([0.1, 0.7, 2.3], 400)
    first, second = (
        pricebands.jenks(prices[order], 4, weights=weights[order], firmness=True)
        for order in (np.arange(400), random.permutation(400))
    )
    assert found(first) == found(second)


@pytest.mark.parametrize(("other", "returns"), [(489, 0), (490, 1), (510, 1), (511, 0)])
def test_an_edge_comes_back_within_one_row_in_a_hundred(other, returns):
    ruler = Ruler(Prices.of(np.arange(1000.0)), [500])
    assert ruler.firmness([[100, other, 900]]) == [
        {"edge": 500, "returns": returns, "low": other, "high": other}
    ]


def test_the_range_holds_nine_in_ten():
    (edge,) = Ruler(Prices.of(np.arange(1000.0)), [50]).firmness([[at] for at in range(1, 101)])
    assert (edge["low"], edge["high"]) == (6, 95)


@pytest.mark.parametrize(("returns", "firm"), [(0.89, []), (0.9, [50])])
def test_a_firm_edge_comes_back_nine_times_in_ten(returns, firm):
    bands = pricebands.fixed(smooth(20), edges=[50], firmness=True)
    found(bands)[0]["returns"] = returns
    assert firm_edges(bands) == firm


@pytest.mark.parametrize(("accepted", "end"), [(30, 50), (0, None)])
def test_a_refused_resample_counts_against_the_edge(accepted, end):
    turns = iter(range(100))

    class Fussy(Quantile):
        def cut(self, prices, scale):
            if next(turns) >= accepted:
                raise DataError("refused")
            return Cut([50], "linear")

    firmness = job.firmness_of([50], Prices.of(smooth(50)), Fussy(), None, lambda: None)
    assert firmness["edges"] == [{"edge": 50, "returns": accepted / 100, "low": end, "high": end}]


def test_it_speaks_of_the_edges_that_previous_keeps():
    earlier = pricebands.jenks(smooth(500), 3, firmness=True)
    kept = pricebands.jenks(smooth(500, 1), 3, previous=earlier, tolerance=0.5, firmness=True)
    assert kept.edges == earlier.edges != pricebands.jenks(smooth(500, 1), 3).edges
    assert [edge["edge"] for edge in found(kept)] == kept.edges
    assert found(kept) != found(earlier)
    assert "firmness" not in pricebands.jenks(smooth(500, 1), 3, previous=earlier).details


@pytest.mark.parametrize("groups", [2, 7])
def test_each_group_gets_what_it_would_alone(groups):
    prices, by = smooth(40 * groups), np.arange(40 * groups) % groups
    bands = pricebands.quantile(prices, by=by, firmness=True)
    assert found(bands.groups["1"]) == found(pricebands.quantile(prices[by == 1], firmness=True))
    if groups == 7:
        assert tables_of(bands)[-1].rows[1].cells[-1] == firm_edges(bands.groups["1"])
    else:
        assert tables_of(bands)[-1].rows[0].cells == list(found(bands.groups["1"])[0].values())


def test_progress_covers_the_groups():
    prices, told = Prices.of(smooth(50)), []
    dataset = Dataset(prices, RowCounts(50), groups={"a": prices[:20], "b": prices[20:]})
    fit(dataset, Quantile(), FitOptions(firmness=True), progress=told.append)
    assert told == [done / 300 for done in range(1, 301)]


def test_only_many_prices_are_pooled_and_no_row_crosses_an_edge():
    few, many = (Prices.of(np.arange(float(size))) for size in (POOLED_ABOVE, POOLED_ABOVE + 1))
    assert pooled(few, [77]) is few
    fewer = pooled(many, [77])
    assert len(fewer) < len(many) / 2 and fewer.rows == many.rows
    assert fewer.counts[fewer.values < 77].sum() == 77


def test_pooling_hardly_changes_the_answer(monkeypatch):
    prices = np.random.default_rng(0).lognormal(4, 0.7, 20_000)
    fast = found(pricebands.jenks(prices, 3, firmness=True))
    monkeypatch.setattr(job, "POOLED_ABOVE", 10**9)
    for quick, slow in zip(fast, found(pricebands.jenks(prices, 3, firmness=True)), strict=True):
        assert quick["returns"] == pytest.approx(slow["returns"], abs=0.2)
        for end in "low", "high":
            assert quick[end] == pytest.approx(slow[end], abs=(slow["high"] - slow["low"]) / 3)


@pytest.mark.parametrize(("moved", "is_pooled"), [(20, True), (21, False), (None, False)])
def test_prices_stay_whole_if_pooling_would_move_an_edge(moved, is_pooled):
    prices = Prices.of(np.arange(10_000.0))

    class Touchy(Quantile):
        def cut(self, given, scale):
            return Cut([500] if given is prices else [500 + moved] if moved else [], "linear")

    assert (job._stand_in(prices, [500], Touchy(), None) is not prices) == is_pooled


@pytest.mark.parametrize(("draw", "least", "most"), [(planted, 0.7, 1), (smooth, 0.6, 0.9)])
def test_ranges_hold_the_edges_of_most_fresh_samples(draw, least, most):
    held = []
    for seed in range(15):
        bands = pricebands.jenks(draw(300, seed), 3, firmness=True)
        for other in range(8):
            fresh = pricebands.jenks(draw(300, [seed, other, 1]), 3).edges
            nearest, _ = Ruler(bands.prices, bands.edges).nearest(fresh)
            held += [
                e["low"] <= at <= e["high"] for e, at in zip(found(bands), nearest, strict=True)
            ]
    assert least <= np.mean(held) <= most


@pytest.mark.parametrize(
    ("words", "sentence"),
    [
        (["jenks", "-k", 3], "Every edge is firm"),
        (["jenks", "-k", 1], "no edge to test"),
        (["quantile", "--at", 50], "No edge is firm"),
        (["jenks", "-k", 3, "--scale", "log"], "Every edge is firm"),
        (["fixed", "--edges", "15,50"], "You gave these edges"),
        (["fixed", "--step", 50], "Your step sets these edges"),
    ],
)
def test_one_sentence_says_which_edges_are_firm(cli, file, words, sentence):
    path = file("price\n" + "\n".join(map(str, planted(200))))
    for format in "table", "markdown", "html":
        assert sentence in cli.out(words[0], path, *words[1:], "--firmness", "-f", format)


def test_it_reaches_the_workbook_the_plot_and_the_band_file(tmp_path):
    bands = pricebands.jenks(smooth(100), 3, firmness=True)
    for name in "a.xlsx", "a.json":
        bands.save(tmp_path / name)
    rows = [row[:4] for row in openpyxl.load_workbook(tmp_path / "a.xlsx").active.values]
    assert all(tuple(edge.values()) in rows for edge in found(bands))
    assert found(pricebands.load(tmp_path / "a.json")) == found(bands)
    (line,) = (one for one in bands.plot().lines if one.get_marker() == "|")
    ends = [price for price in line.get_xdata() if not np.isnan(price)]
    assert ends == [edge[end] for edge in found(bands) for end in ("low", "high")]


@pytest.mark.parametrize("command", ["report", "versus", "growth"])
def test_other_commands_do_not_take_it(cli, ten, command):
    assert "--firmness" in cli.refusal(command, ten, "--firmness", status=2)
