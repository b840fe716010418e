"""Sums by group and key, against a Counter."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pricebands.engine import sums as keyed_sums
from pricebands.engine.sums import KeyedSums, Run


def run_of(keys, group=0):
    return Run(np.full(len(keys), group, np.int16), np.array(keys, float), [np.ones(len(keys))])


@given(st.lists(st.tuples(st.lists(st.integers(0, 40)), st.integers(0, 2)), min_size=1))
def test_the_sums_equal_a_counter_whenever_they_are_asked_for(monkeypatch, batches):
    monkeypatch.setattr(keyed_sums, "BUFFER_ROWS", 4)
    sums, expected = KeyedSums(), Counter()
    for keys, group in batches:
        sums.add(run_of(keys, group))
        expected.update((group, key) for key in keys)
        if group:
            sums.merged()
    for groups, keys, (counts,) in sums.merged(), sums.merged():
        found = zip(zip(groups, keys, strict=True), counts, strict=True)
        assert list(found) == sorted(expected.items())


@pytest.mark.parametrize(("different", "rows_at_next_merge"), [(90, 136), (91, 274)])
def test_a_merge_that_freed_little_puts_off_the_next(monkeypatch, different, rows_at_next_merge):
    sizes, combined = [], keyed_sums.combined
    monkeypatch.setattr(keyed_sums, "BUFFER_ROWS", 0)
    monkeypatch.setattr(
        keyed_sums, "combined", lambda run: sizes.append(len(run.keys)) or combined(run)
    )
    sums = KeyedSums()
    sums.add(run_of([at % different for at in range(100)]))
    while len(sizes) < 2:
        sums.add(run_of([0]))
    assert sizes == [100, rows_at_next_merge]
