"""The packed sort gives the order that `np.lexsort` does."""

import numpy as np
import pytest

from pricebands.engine.sums import PACKED_FROM_ROWS, order_of

KEYS = {
    "cents": lambda rng, n: rng.lognormal(3, 1, n).round(2),
    "signed": lambda rng, n: rng.normal(0, 3, n).round(),
    "float32": lambda rng, n: rng.normal(0, 3, n).astype(np.float32),
    "last bits": lambda rng, n: rng.choice([-1e15, -1, 1, 1e15], n) * (1 + rng.random(n) * 1e-14),
    "fingerprints": lambda rng, n: rng.integers(0, 2**64, n, dtype=np.uint64),
    "far apart": lambda rng, n: rng.choice([-(2**63), 2**63 - 50], n) + rng.integers(0, 50, n),
    "days": lambda rng, n: rng.integers(-400, 400, n, dtype=np.int32),
    "one": lambda _, n: np.full(n, 9.99),
}


@pytest.mark.parametrize("rows", [PACKED_FROM_ROWS - 1, PACKED_FROM_ROWS, 4096, 4097])
@pytest.mark.parametrize("groups", [(0, 1), (-1, 3), (0, 2**15)])
@pytest.mark.parametrize("kind", KEYS)
def test_rows_are_in_stable_order_of_group_and_key(kind, groups, rows):
    rng = np.random.default_rng(rows)
    numbers, keys = rng.integers(*groups, rows, dtype=np.int16), KEYS[kind](rng, rows)
    before = keys.copy()
    assert order_of(numbers, keys).tolist() == np.lexsort((keys, numbers)).tolist()
    assert (keys == before).all()
