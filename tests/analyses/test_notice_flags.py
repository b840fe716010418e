"""An error that becomes a notice keeps its plain flags, whoever the caller is."""

import pytest

import pricebands


def test_an_error_names_a_keyword_in_python():
    with pytest.raises(pricebands.DataError, match="Give a larger step="):
        pricebands.fixed([1, 50, 90_000], step=1)


def test_the_same_error_as_a_notice_names_a_flag():
    notices = pricebands.compare([1, 50, 90_000], step=1).notices
    assert any(notice.message.endswith("Give a larger --step.") for notice in notices)


def test_a_group_that_borrows_its_edges_is_told_in_flags():
    prices, groups = [1, 2, 3, 4, 5, 9], ["a"] * 5 + ["b"]
    bands = pricebands.canopy(prices, by=groups, t1=3, t2=2, min_size=2)
    assert "--min-size 2 leaves none" in bands.groups["b"].notices[0].message
