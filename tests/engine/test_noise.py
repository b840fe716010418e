import numpy as np
import pytest

from pricebands.core.model import Prices
from pricebands.engine.tiers import NoisyEdges, snapped


@pytest.mark.parametrize(
    ("written", "meant"),
    [(49.99996, 50), (49.99994, 49.99994), (123.45001, 123.45), (123.45601, 123.45601)],
)
def test_a_price_within_a_millionth_of_one_with_five_digits_is_that_price(written, meant):
    assert snapped(Prices.of(np.array([written]))).values.tolist() == [meant]


@pytest.mark.parametrize(("rows", "noisy"), [(9, False), (11, True)])
def test_an_edge_is_noisy_if_a_thousandth_of_the_rows_lie_just_under_it(rows, noisy):
    prices = Prices.of(np.repeat([49.99999, 70], [rows, 10_000 - rows]))
    assert NoisyEdges(prices).among(np.array([50.0, 60.0])).tolist() == [noisy, False]
