"""One sentence says how a file was understood."""

import pytest

from pricebands.core.plan import Evidence, Meaning, Plan, Planned
from pricebands.core.revenue_advice import how_to_get_revenue
from pricebands.results.report.understanding import understanding


def plan(meaning, **names):
    columns = (Planned(role, name, "name") for role, name in ({"price": "P"} | names).items())
    return Plan(tuple(columns), meaning)


@pytest.mark.parametrize(
    ("made", "words"),
    [
        (plan(Meaning()), "catalogue of what is on offer, because no column shows"),
        (plan(Meaning("sales", "order"), order="O"), '("O"); with no quantity, each row counts as'),
        (
            plan(Meaning("sales", "dated", Evidence("unit", "arithmetic", "T")), qty="Q"),
            '("T" equals it times the quantity), so revenue is "P" × "Q".',
        ),
        (
            plan(Meaning("sales", "order", Evidence("line_total", "vote")), qty="Q", divide_by="Q"),
            'so it is the revenue and the bands are of "P" ÷ "Q".',
        ),
        (
            plan(Meaning("listings", "count_sold", Evidence("unit", "layout")), qty="Q"),
            'revenue is estimated as "P" × "Q".',
        ),
        (plan(Meaning("sales", "order"), qty="Q"), "so no revenue is given."),
        (plan(Meaning(snapshots=3, snapshot_column="D")), 'saved on 3 dates ("D")'),
    ],
)
def test_the_sentence_says_what_was_decided(made, words):
    assert words in understanding(made)
    assert (how_to_get_revenue(made) is not None) == ("no revenue" in words)
