"""What holds for every registered method."""

import json

import jsonschema
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import counts, mixture

import pricebands
from pricebands.analyses.fit.band_file import SCHEMA_PATH
from pricebands.core.documents import to_json
from pricebands.methods import METHODS

VARIANTS = {
    "jenks": [
        {"k": 4},
        {"k": 3, "round": True, "min_share": 0.1},
        {"k": 3, "algorithm": "caspall"},
        {"k": 3, "algorithm": "jenkspy"},
    ],
    "kmeans": [{"k": 3, "algorithm": "lloyd", "init": "random", "seed": 3}],
    "kmedoids": [{"k": 3, "round": True}],
    "canopy": [{"seed": 1}, {"refine": True}],
    "classic": [{"rule": "stddev"}, {"rule": "boxplot"}, {"rule": "maxbreaks", "k": 3}],
    "quantile": [{"at": [10, 50, 90]}],
    "auto": [{"k": 6}, {"round": False}],
    "fixed": [{"k": 4}, {"edges": [10, 50]}],
}
DEFAULTS = {"fixed": {"step": 250}}
CASES = [(name, o) for name in METHODS for o in (DEFAULTS.get(name, {}), *VARIANTS.get(name, ()))]
PRICES = st.lists(
    st.integers(1, 200_000).map(lambda cents: cents / 100) | st.sampled_from([9.99, 20, 0.3]),
    min_size=1,
    max_size=50,
)
SCHEMA = jsonschema.Draft7Validator(json.loads(SCHEMA_PATH.read_bytes()))
briefly = settings(max_examples=15)


@pytest.fixture(params=CASES, ids=str)
def case(request):
    return request.param


@pytest.fixture(params=["linear", "log"])
def fit(case, request):
    name, options = case
    return lambda prices, **more: getattr(pricebands, name)(
        prices, **options, **more, scale=request.param
    )


@briefly
@given(prices=PRICES, random=st.randoms(use_true_random=False))
def test_row_order_does_not_matter(fit, prices, random):
    shuffled = random.sample(prices, len(prices))
    assert to_json(fit(prices).to_dict()) == to_json(fit(shuffled).to_dict())


@briefly
@given(prices=PRICES)
def test_weights_are_repeats(fit, prices):
    weights = [1 + int(price) % 4 for price in prices]
    weighted, repeated = fit(prices, weights=weights), fit(np.repeat(prices, weights))
    assert (weighted.edges, weighted.scores) == (repeated.edges, repeated.scores)
    assert [band.weight for band in weighted.bands] == counts(repeated)


@briefly
@given(prices=PRICES)
def test_the_edges_reproduce_the_counts_and_equal_prices_share_a_band(fit, prices):
    bands = fit(prices)
    by_hand = [1 + sum(price >= edge for edge in bands.edges) for price in prices]
    assert bands.assign(prices).tolist() == by_hand
    assert [by_hand.count(band.band) for band in bands.bands] == counts(bands)
    assert bands.edges == sorted(set(bands.edges))


@pytest.mark.parametrize("prices", [[7.5], [9.99] * 40, [1, 2], mixture(3, 0)], ids=len)
def test_the_band_file_meets_the_schema_and_opens_whole(fit, prices):
    bands = fit(prices)
    saved = json.loads(to_json(bands.to_dict()))
    SCHEMA.validate(saved)
    assert pricebands.loads(json.dumps(saved)) == bands
    assert sum(counts(bands)) == saved["input"]["used"] == len(prices)


def test_a_group_gets_the_bands_that_it_would_get_alone(fit):
    first, second = mixture(2, 1), 3 * mixture(3, 2)
    names = ["a"] * len(first) + ["b"] * len(second) + ["lone"]
    bands = fit([*first, *second, 5], by=names)
    assert bands.groups["a"].edges == fit(first).edges
    assert bands.groups["b"].scores == fit(second).scores
    assert sum(counts(bands.groups["lone"])) == 1
    assert bands.edges == fit([*first, *second, 5]).edges


def test_a_log_scale_sets_aside_what_is_not_positive(case):
    name, options = case
    bands = getattr(pricebands, name)([0, -3, *mixture(2, 3)], **options, scale="log")
    assert bands.input.skipped.not_positive == 2
    assert bands.assign([0, -3, 1e-9]).tolist() == [0, 0, 1]


@briefly
@given(prices=st.lists(st.floats(-1e15, 1e15) | st.floats(0, 1), min_size=1, max_size=12))
def test_wild_prices_give_bands_or_a_clear_error(fit, prices):
    try:
        bands = fit(prices)
    except pricebands.DataError as error:
        assert str(error).endswith(".")
    else:
        SCHEMA.validate(json.loads(to_json(bands.to_dict())))
        assert sum(counts(bands)) + bands.input.skipped.not_positive == len(prices)
