"""On a short price list, `auto` makes no narrow tier for a single price."""

import numpy as np
import pytest

import pricebands
from pricebands.core.model import Prices
from pricebands.engine.solver.prefix_costs import PrefixCosts
from pricebands.engine.tiers import TierSearch
from pricebands.methods.auto import Auto

MENU = {0.5: 560, 0.8: 400, 1.95: 130, 2.6: 420, 2.95: 1430, 3.95: 940, 4.95: 300, 5.95: 900}
MENU |= {7.95: 300, 8.95: 1170, 9.95: 560, 10.95: 130, 11.95: 90, 12.95: 140, 17.95: 20}


def rows_of(menu):
    return np.repeat(list(menu), list(menu.values()))


def test_a_menu_has_its_wide_band_split_instead():
    assert pricebands.auto(rows_of(MENU)).edges == [1, 5, 8]


@pytest.mark.parametrize(
    ("menu", "kept", "is_avoided"),
    [
        ({4: 10, 5.5: 10, 7: 10}, (), True),
        ({4: 10, 5.5: 10, 7: 9}, (), False),
        ({4: 10, 5.5: 10, 8: 10}, (), True),
        ({4: 10, 5.5: 10, 8.01: 10}, (), False),
        ({4: 100, 5.25: 1, 5.5: 99, 7: 100}, (), True),
        ({4: 100, 5.25: 2, 5.5: 98, 7: 100}, (), False),
        ({4: 10, 5.5: 10, 7: 10}, (5,), True),
        ({4: 10, 5.5: 10, 7: 10}, (5, 6), False),
    ],
)
def test_which_tiers_count_as_narrow_ones_for_one_price(menu, kept, is_avoided):
    prices = Prices.of(rows_of(menu))
    costs = PrefixCosts(prices.values, prices.weights, "squared")
    tiers = TierSearch(prices, costs, np.array([5.0, 6.0]), 0.05, kept=kept).best(3)
    assert tiers.edges == [5, 6]  # the rule gives way when there is no other choice
    assert (tiers.crowding > 0) == is_avoided


@pytest.mark.parametrize("method", [Auto(), Auto(4), Auto(round=False), Auto().for_products()])
@pytest.mark.parametrize("scale", [None, "log"])
@pytest.mark.parametrize(
    "menu",
    [MENU, {9: 50, 29: 30, 99: 20}, {101: 9, 103: 20, 104: 20, 108: 9}, {4: 1, 5: 2}, {7: 40}],
)
def test_a_refit_has_the_edges_of_a_whole_cut(method, scale, menu):
    prices = Prices.of(rows_of(menu).astype(float))
    assert method.refit(prices, scale) == method.cut(prices, scale).edges
