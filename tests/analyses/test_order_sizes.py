from collections import Counter

import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pricebands
from pricebands.engine.chance import OrderSizes


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.tuples(st.integers(0, 8), st.booleans()), max_size=50))
def test_no_choice_of_rows_passes_the_bound(rows):
    sizes = OrderSizes(Counter(Counter(order for order, _ in rows).values()))
    chosen = Counter(order for order, is_chosen in rows if is_chosen)
    count, squares = chosen.total(), sum(lines**2 for lines in chosen.values())
    tight = sizes.lines_per_order_among(count, len(chosen))
    assert squares <= count * tight + 1e-9 and tight <= sizes.lines_per_order(count)


def test_the_bound_takes_the_largest_orders_first():
    sizes = OrderSizes({1: 10, 3: 2})
    assert [sizes.lines_per_order(rows) for rows in (2, 6, 16)] == [2, 3, 28 / 16]
    assert [sizes.lines_per_order_among(6, orders) for orders in (6, 4, 2)] == [1, 2, 3]


@pytest.mark.parametrize(("lines", "found"), [(2, True), (50, False)])
def test_a_lazy_frame_and_shuffled_rows_have_the_same_findings(lines, found):
    rows = {
        "order id": [f"A{at // lines}" if at % 100 else None for at in range(1000)],
        "brand": ["a"] * 500 + ["b"] * 500,
        "price": [5] * 350 + [20] * 500 + [5] * 150,
    }
    frames = pd.DataFrame(rows).sample(frac=1, random_state=1), pl.LazyFrame(rows)
    shuffled, lazy = (pricebands.report(frame, edges=[10]).findings for frame in frames)
    assert shuffled == lazy and ("stands_out" in [one.code for one in lazy]) == found
