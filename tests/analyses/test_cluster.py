import numpy as np
import pandas as pd
import pytest
from support import rows_of, table_text

import pricebands
from pricebands.analyses import cluster as clustering

XS = [7, 2, 6, 1, 1, 3, 8, 9, 10, 5, 7, 9, 2, 5, 5]
YS = [7, 3, 8, 4, 2, 1, 2, 10, 7, 5, 6, 3, 8, 11, 2]
POINTS = np.array([XS, YS]).T


def blobs(rows):
    centers = np.repeat([[10, 10], [50, 10], [30, 60]], rows, axis=0)
    return np.random.default_rng(0).normal(centers, 2)


def test_starting_from_given_rows():
    found = pricebands.cluster(POINTS, init_rows=[1, 2])
    assert found.centers == pytest.approx(np.array([[7 / 3, 10 / 3], [22 / 3, 59 / 9]]))
    scores = found.scores.sse, found.scores.silhouette, found.scores.calinski_harabasz
    assert scores == pytest.approx((138.888889, 0.37644027, 11.92256))
    with pytest.raises(pricebands.DataError, match="row 16"):
        pricebands.cluster(POINTS, init_rows=[1, 16])


def test_medoids_are_the_rows_with_the_least_manhattan_distance():
    def distance(centers):
        return abs(POINTS[:, None] - np.array(centers)).sum(axis=2).min(axis=1).sum()

    found = pricebands.cluster(POINTS, 2, method="kmedoids").centers
    assert distance(found) == min(distance([a, b]) for a in POINTS for b in POINTS)


@pytest.mark.parametrize("method", ["kmeans", "kmedoids"])
def test_many_rows_are_sampled_and_say_so(monkeypatch, method):
    monkeypatch.setattr(clustering, "PAM_ROWS", 100)
    monkeypatch.setattr(clustering, "SILHOUETTE_ROWS", 200)
    points = blobs(500)
    found = pricebands.cluster(points, 3, method=method)
    assert (found.sizes, found.scores.silhouette_sample) == ([500] * 3, 200)
    assert found == pricebands.cluster(points[::-1], 3, method=method)


def test_k_comes_from_canopies_or_from_the_silhouette():
    assert pricebands.cluster(blobs(50), t1=30, t2=20).k == pricebands.cluster(blobs(50)).k == 3


def test_one_dominant_column_is_named_and_standardizing_cures_it():
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"close": np.repeat([2, 20], 50), "volume": random.normal(1e6, 1e5, 100)})
    assert '"volume"' in pricebands.cluster(frame, 2).notices[0].message
    even = pricebands.cluster(frame, 2, standardize=True)
    assert not even.notices and even.assign(frame).tolist() == [1] * 50 + [2] * 50
    assert [center[0] for center in even.centers] == pytest.approx([2, 20])


@pytest.mark.parametrize("options", [[], ["--standardize", "--scale", "log"]], ids=str)
def test_label_reproduces_the_sizes(cli, file, saved, options):
    path = file(table_text(["x", "y"], [*POINTS, ["n/a", 3]]))
    bands = saved("cluster", path, "-c", "x", "-c", "y", "-k", 3, *options)
    labels = [row["cluster"] for row in rows_of(cli.out("label", path, "--bands", bands))]
    assert [labels.count(str(n)) for n in (1, 2, 3)] == pricebands.load(bands).sizes
    assert labels[-1] == ""


@pytest.mark.parametrize(("stretch", "said"), [(2.9, False), (3.1, True)])
def test_a_column_with_nine_tenths_of_the_variance_is_pointed_out(stretch, said):
    clusters = pricebands.cluster(np.array([XS, np.multiply(XS[::-1], stretch)]).T, 2)
    assert ("one_column_decides" in str(clusters.to_dict()["notices"])) == said
