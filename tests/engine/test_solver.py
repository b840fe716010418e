from itertools import pairwise

import jenkspy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import cost, is_optimal, least_cost, partitions
from support import TEN, counts, skewed

import pricebands
from pricebands.core.model import Prices
from pricebands.engine.scores import band_costs
from pricebands.engine.solver import programme
from pricebands.engine.solver.optimum import (
    PRUNE_ABOVE,
    Solver,
    forced_bottom_band,
    forced_top_band,
)
from pricebands.engine.solver.prefix_costs import PrefixCosts
from pricebands.engine.solver.programme import Together

LOSSES = st.sampled_from(["squared", "absolute"])
CENTS = st.integers(-300, 3000).map(lambda cents: cents / 100)
OFFSETS = st.sampled_from([0, 0, 0, 1e4, 1e9, 1e12, -1e12, 2_349_823_490_234])
WEIGHTS = st.sampled_from([1, 1, 1, 2, 7, 1000, 0.25])


@st.composite
def columns(draw, offsets=OFFSETS):
    prices = st.builds(lambda cents, offset: cents + offset, CENTS, offsets)
    values = sorted(draw(st.sets(prices, min_size=2, max_size=9)))
    return np.array(values), np.array([float(draw(WEIGHTS)) for _ in values])


@given(columns(), st.integers(2, 5), LOSSES)
def test_the_cost_is_the_exact_optimum(column, k, loss):
    values, weights = column
    k = min(k, len(values))
    bounds = Solver(values, weights, loss).solve(k).tolist()
    assert len(bounds) == k + 1
    best = least_cost(values, weights, partitions(len(values), k), loss)
    assert is_optimal(cost(values, weights, bounds, loss), best)


@given(columns(), st.integers(2, 5), LOSSES, st.sampled_from([0, 0.05, 0.2, 0.34, 0.5]), st.data())
def test_constrained_solutions_equal_brute_force(column, k, loss, share, data):
    values, weights = column
    allowed = data.draw(st.none() | st.sets(st.integers(1, len(values) - 1)))
    floor = share * weights.sum()
    solver = Solver(values, weights, loss, floor)
    if allowed is not None:
        solver = solver.restricted(np.array(sorted(allowed), dtype=np.intp))

    def feasible(bands):
        return [
            bounds
            for bounds in partitions(len(values), bands, allowed)
            if all(weights[a:b].sum() >= floor * (1 - 1e-12) for a, b in pairwise(bounds))
        ]

    candidates = next(found for bands in range(k, 0, -1) if (found := feasible(bands)))
    bounds = tuple(solver.solve(k).tolist())
    assert bounds in candidates
    best = least_cost(values, weights, candidates, loss)
    assert is_optimal(cost(values, weights, bounds, loss), best)


SHAPES = {
    "lognormal": lambda random, n: random.lognormal(4, 1, n),
    "cents": lambda random, n: random.lognormal(5, 1, 5 * n).round(2),
    "uniform": lambda random, n: random.uniform(-50, 50, n),
    "evenly spaced": lambda random, n: np.arange(n, dtype=float),
    "heavy tail": lambda random, n: random.pareto(0.7, n),
    "groups": lambda random, n: random.normal(random.integers(0, 6, n) * 30, 1),
    "outlier": lambda random, n: np.append(random.lognormal(3, 1, n), 1e12),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("loss", ["squared", "absolute"])
@pytest.mark.parametrize("k", [2, 5, 13])
@pytest.mark.parametrize("floor_of_a_fair_share", [0, 0.4, 0.97])
def test_pruning_changes_nothing(shape, loss, k, floor_of_a_fair_share):
    prices = Prices.of(SHAPES[shape](np.random.default_rng(k), 8 * PRUNE_ABOVE))
    assert len(prices) > PRUNE_ABOVE
    solver = Solver(prices.values, prices.weights, loss, floor_of_a_fair_share * prices.rows / k)
    unpruned = solver.restricted(np.arange(len(prices)))
    found, best = (
        band_costs(prices.values, prices.weights, one.solve(k), loss).sum()
        for one in (solver, unpruned)
    )
    assert found == pytest.approx(best, rel=1e-10)


@pytest.mark.parametrize("loss", ["squared", "absolute"])
@pytest.mark.parametrize("share", [0, 0.12])
@pytest.mark.parametrize("rows", [63, 64, 65, 900])
def test_every_way_to_fill_a_layer_agrees(monkeypatch, loss, share, rows):
    prices = Prices.of(skewed(rows))

    def solve(fastest):
        for name in "KEPT_PAIRS", "ALL_PAIRS", "FEW_ENDS":
            monkeypatch.setattr(programme, name, 10**9 * (name == fastest))
        bounds = Solver(prices.values, prices.weights, loss, share * rows).solve(6)
        return band_costs(prices.values, prices.weights, bounds, loss).sum()

    others = [solve(way) for way in ("ALL_PAIRS", "FEW_ENDS", None)]
    assert others == pytest.approx([solve("KEPT_PAIRS")] * 3, rel=1e-12)


@given(st.lists(columns(st.just(0)), min_size=1, max_size=4), st.integers(2, 5))
def test_groups_solved_together_each_get_their_exact_optimum(groups, k):
    k = min(k, *(len(values) for values, _ in groups))
    together = Together([PrefixCosts(values, weights, "squared") for values, weights in groups])
    for row, (values, weights) in enumerate(groups):
        bounds = tuple(together.bounds_of(row, k).tolist())
        assert bounds in partitions(len(values), k)
        best = least_cost(values, weights, partitions(len(values), k), "squared")
        assert is_optimal(cost(values, weights, bounds, "squared"), best)


@pytest.mark.parametrize(
    "options",
    [
        {"k": 2},
        {"k": 16},
        {"k": 17},
        {"gvf": 0.97},
        {"k": 5, "round": True},
        {"k": 5, "min_share": 0.1},
    ],
    ids=str,
)
def test_a_group_gets_the_bands_that_it_would_alone(options):
    random = np.random.default_rng(0)
    parts = [shape(random, rows) for shape in SHAPES.values() for rows in (40, 350, 351, 590)]
    names = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    groups = pricebands.jenks(np.concatenate(parts), by=names, **options).groups
    for name, part in enumerate(parts):
        assert groups[str(name)].edges == pricebands.jenks(part, **options).edges


@pytest.mark.parametrize(("wild", "forced"), [(300, 0), (1e4, 0), (1e5, 50), (1e12, 50)])
def test_a_wild_price_takes_as_few_others_as_it_may(wild, forced):
    values, weights = np.append(np.linspace(1, 200, 999), wild), np.ones(1000)
    assert forced_top_band(values, weights, 50) == forced
    assert forced_bottom_band(-values[::-1], weights, 50) == forced
    solver = Solver(values, weights, min_weight=50)
    assert solver.solve(5)[-2] == solver.restricted(np.arange(1000)).solve(5)[-2]


@given(st.integers(0, 10_000), st.integers(2, 7))
def test_breaks_agree_with_jenkspy(seed, k):
    values = np.random.default_rng(seed).lognormal(3, 0.7, 120)
    assert pricebands.jenks(values, k).breaks == list(jenkspy.jenks_breaks(values, n_classes=k))


def test_the_worked_example():
    bands = pricebands.jenks(TEN, gvf=0.8)
    assert (bands.edges, bands.breaks, counts(bands)) == ([20, 30], [9, 12, 23, 45], [6, 3, 1])
    assert [trial["k"] for trial in bands.details["tried"]] == [2, 3]
    assert [band.center for band in pricebands.kmedoids(TEN, 3).bands] == [11, 21, 45]


def test_cents_survive_beside_a_trillion_among_many_prices():
    ordinary = skewed(40_000)
    beside = pricebands.jenks(np.append(ordinary, 2_349_823_490_234), 6)
    assert beside.edges[:-1] == pricebands.jenks(ordinary, 5).edges
