import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import silhouette_score

from pricebands.engine import points as feature_space
from pricebands.engine.points import FeatureSpace

ROWS = st.tuples(st.integers(0, 6), st.integers(-50, 50), st.sampled_from([0, 1, 4]))


@pytest.mark.parametrize("distance", ["euclidean", "manhattan"])
@pytest.mark.parametrize("at_once", [1, 50, 10_000])
@given(rows=st.lists(ROWS, min_size=3, max_size=30))
def test_the_silhouette_is_that_of_scikit_learn(monkeypatch, distance, at_once, rows):
    monkeypatch.setattr(feature_space, "_DISTANCES_AT_ONCE", at_once)
    points, labels = np.array(rows, float)[:, :2], np.array(rows)[:, 2]
    assume(1 < len(set(labels)) < len(rows))
    found = FeatureSpace("linear", [0, 0], [1, 1], distance).silhouette(points, labels)
    assert found == pytest.approx(silhouette_score(points, labels, metric=distance), abs=1e-12)
