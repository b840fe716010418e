"""Whatever result a caller in Python can reach is a public one."""

import pickle

import pandas as pd
import pytest

import pricebands
from pricebands.api.results import Public

ORDERS = pd.DataFrame({"price": [9, 10, 11, 21, 23, 45] * 20, "shop": ["a"] * 60 + ["b"] * 60})


def test_groups_and_a_reports_fit_are_bands_that_can_assign():
    grouped = pricebands.jenks(ORDERS, k=3, by="shop")
    reopened = pickle.loads(pickle.dumps(grouped))
    for bands in grouped.groups["a"], reopened.groups["a"], pricebands.report(ORDERS, 3).fit:
        assert isinstance(bands, pricebands.Bands)
        assert bands.assign([9, 45]).tolist() == [1, 3]


@pytest.mark.parametrize("study", [pricebands.choose_k, pricebands.compare])
def test_a_study_and_its_groups_are_public_and_can_be_pickled(study):
    result = study(ORDERS, by="shop")
    assert isinstance(result.groups["a"], Public)
    assert pickle.loads(pickle.dumps(result)) == result


def test_the_summary_waits_for_its_first_use():
    bands = pricebands.jenks([9, 10, 11, 21, 23, 45], k=3)
    assert "_summary" not in vars(bands)
    assert bands.scores.gvf > 0.9
    assert "_summary" in vars(bands)
