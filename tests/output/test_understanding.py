"""Short sentences say how a file was understood."""

import pytest

from pricebands.analyses.report.words import understanding
from pricebands.core.plan import Doubt, Evidence, Meaning, Plan, Planned
from pricebands.core.revenue import why_no_revenue


def plan(meaning, **names):
    columns = (Planned(role, name, "name") for role, name in ({"price": "P"} | names).items())
    return Plan(tuple(columns), meaning)


def shown(kind, sign, evidence):
    return Meaning(kind, sign, evidence=evidence, basis="arithmetic")


@pytest.mark.parametrize(
    ("made", "words"),
    [
        (plan(Meaning()), "catalogue of what is on offer, because no column shows"),
        (
            plan(Meaning("sales", "order", basis="name"), order="O"),
            '("O"). With no quantity, each row counts as',
        ),
        (
            plan(shown("sales", "dated", Evidence("unit", "arithmetic", "T")), qty="Q"),
            '("T" follows from it times the quantity). Revenue is "P" × "Q".',
        ),
        (
            plan(shown("sales", "order", Evidence("line_total", "vote")), qty="Q", divide_by="Q"),
            'It is the revenue. The bands are of "P" ÷ "Q".',
        ),
        (
            plan(shown("listings", "count_sold", Evidence("unit", "layout")), qty="Q"),
            'Revenue is estimated as "P" × "Q".',
        ),
        (plan(Meaning(snapshots=3, snapshot_column="D")), 'saved on 3 dates ("D")'),
    ],
)
def test_the_sentence_says_what_was_decided(made, words):
    assert words in understanding(made)
    assert why_no_revenue(made) == []


def test_withheld_revenue_has_a_reason_and_no_formula():
    made = plan(Meaning("sales", "order", doubt=Doubt("unit_or_total")), qty="Q")
    assert "Revenue is" not in understanding(made)
    assert why_no_revenue(made)[0].startswith('No revenue is given. Nothing shows whether "P"')
