"""`versus` names its largest gaps, and its tables show what the sentences rest on."""

import pyarrow as pa
import pytest

import pricebands
from pricebands.analyses.versus.words import detail_tables, share_table, summary_of


def compared(**sides):
    """Compare sides, each given as its units at the prices 5 and 20."""
    frames = {
        name: pa.table({"Price": [5.0, 20.0], "Quantity": units}) for name, units in sides.items()
    }
    return pricebands.versus(frames, edges=[10], qty="Quantity")


def said_of_gaps(versus):
    """These sides have two rows each, which the last sentence says."""
    *sentences, of_few_rows = summary_of(versus).findings
    assert of_few_rows.startswith("The shares of us and them rest on under 30 rows")
    return sentences


def test_the_largest_gaps_are_named_without_being_findings():
    versus = compared(us=[1, 3], them=[3, 1])
    assert not versus.findings
    assert said_of_gaps(versus) == [
        'Beside them, us is thinnest in the band "Under 10": 25.0% of its units are there, '
        "against 75.0%.",
        'Beside them, us is thickest in the band "10 and up": 75.0% of its units are there, '
        "against 25.0%.",
        "These shares are exact, but no large gap is shown to be more than chance.",
    ]


@pytest.mark.parametrize(("more", "sentences"), [(4, 0), (6, 3)])
def test_a_gap_too_small_to_show_is_not_named(more, sentences):
    versus = compared(us=[5000 + more, 5000 - more], them=[1, 1])
    assert len(said_of_gaps(versus)) == sentences


def test_a_gap_is_positive_where_the_first_side_has_more_except_in_json():
    versus = compared(us=[1, 3], them=[3, 1])
    assert share_table(versus).rows[1].cells == ["10 and up", 0.75, 0.25, 50]
    assert versus.to_dict()["sides"][1]["bands"][1]["gap"] == -0.5


def test_the_average_of_several_others_is_shown():
    table = detail_tables(compared(us=[1, 3], one=[3, 1], two=[1, 3]))[0]
    assert table.rows[0].cells == ["Under 10", 0.25, 0.5, -25]


def test_shares_that_returns_make_impossible_are_withheld():
    versus = compared(us=[-1, 5], them=[0, 1])
    assert [row.cells[1:] for row in share_table(versus).rows[:2]] == [
        [None, 0, None],
        [None, 1, None],
    ]
    assert not said_of_gaps(versus)
