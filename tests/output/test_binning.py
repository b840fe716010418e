"""No bar of a histogram mixes two bands, and no price is lost between bars."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pricebands.core.model import Prices
from pricebands.engine.edges import band_of
from pricebands.output.binning import Bins

CENTS = st.integers(1, 3000) | st.sampled_from([1999, 2000, 39900, 40000])


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    rows=st.dictionaries(CENTS, st.integers(1, 2000), min_size=1, max_size=30),
    cuts=st.sets(CENTS, max_size=12),
    scale=st.sampled_from(["linear", "log"]),
    count=st.integers(8, 72),
    one_per_bin=st.booleans(),
)
def test_each_bar_holds_one_band_and_no_price_is_lost(rows, cuts, scale, count, one_per_bin):
    prices = Prices.of(np.repeat(list(rows), list(rows.values())) / 100)
    edges = [cut / 100 for cut in sorted(cuts)]
    bins = Bins.over(prices, scale, edges, count)
    bars = bins.bars(edges, one_per_bin)
    expected = np.zeros(len(bars.bands))
    for at, price in enumerate(prices.values):
        alone = bars.weights(prices[at : at + 1])
        if alone.any():
            (bar,) = np.flatnonzero(alone)
            assert bars.bands[bar] == band_of(price, edges)
            assert bars.limits[bar] <= price <= bars.limits[bar + 1]
            expected[bar] += prices.weights[at]
        else:
            assert bins.more_below if price < bins.ends[0] else bins.more_above
    assert bars.weights(prices).tolist() == expected.tolist()
    assert expected.sum() >= 0.996 * prices.rows
    if one_per_bin:
        assert len(bars.bands) == max(count, len(bins.inside(edges)) + 1)


@pytest.mark.parametrize("one_per_bin", [False, True])
def test_even_prices_make_level_bars_whatever_their_widths(one_per_bin):
    prices, edges = Prices.of(np.linspace(1, 100, 100_000)), [7, 11, 50]
    heights = Bins.over(prices, "linear", edges, 20).bars(edges, one_per_bin).heights(prices)
    assert heights == pytest.approx(1 / 20, rel=0.01)


@pytest.mark.parametrize(("width", "counted_as"), [(0.1, 0.5), (0.6, 0.6)])
def test_a_sliver_counts_as_half_a_bar(width, counted_as):
    edges = [5, 5 + width]
    bars = Bins.over(Prices.of(np.arange(11.0)), "linear", edges, 10).bars(edges)
    assert bars.widths[bars.bands == 2] == pytest.approx([counted_as])


def test_a_price_on_the_last_edge_has_a_bar_that_can_be_seen():
    prices = Prices.of(np.array([5.0, 10, 20]))
    bars = Bins.over(prices, "log", [20], 10).bars([20])
    assert (bars.bands[-1], bars.weights(prices)[-1]) == (2, 1)
    assert bars.limits[-1] > 21
