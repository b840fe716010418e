"""The same rows give the reference's answer, or a refusal, by every road.

Set ROAD_SEEDS to try more shops than the usual few.
"""

import os

import pytest
from roads import questions
from roads.cases import JOBS, Case, assert_right, make_case
from roads.questions import DOLLARS, YEN, Condition
from roads.roads import Refusal, as_arrow
from roads.shop import DIRT, make_shop

import pricebands
from pricebands.reading import tally

SEEDS = range(int(os.environ.get("ROAD_SEEDS", 18)))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("job", JOBS)
def test_a_road_gives_the_right_answer(road, job, seed):
    assert_right(road, make_case(job, seed))


@pytest.mark.parametrize("seed", SEEDS[:3])
@pytest.mark.parametrize("job", JOBS)
def test_a_road_is_right_through_the_tables_of_cents(road, job, seed, monkeypatch):
    """The shops are too small to reach them otherwise."""
    monkeypatch.setattr(tally, "TABLE_FROM_ROWS", 1)
    assert_right(road, make_case(job, seed))


def test_the_seeds_reach_every_kind_of_dirt_and_every_option():
    cases = [make_case(job, seed) for job in JOBS for seed in SEEDS]
    answered = [case for case in cases if not isinstance(case.right_answer(), Refusal)]
    assert len(cases) / 2 < len(answered) < len(cases)
    assert {kind for case in answered for kind in case.shop.dirt} == DIRT.keys()
    given = {key for case in answered for key, value in case.options.items() if value}
    naming = questions.NAMING_A_COLUMN | questions.NAMING_COLUMNS
    assert given >= naming | {"where", "currency", "every", "edges", "k"}


@pytest.mark.parametrize("job", ["label", "check"])
def test_dollar_bands_refuse_rows_in_yen(road, job):
    shop = make_shop(0, {"two currencies"})
    fitted = {"column": "price", "where": [DOLLARS], "edges": [20]}
    saved = pricebands.fixed(as_arrow(shop), **questions.keywords(shop, fitted))
    assert isinstance(Case(job, shop, {"where": [YEN]}, fitted, saved).answer_by(road), Refusal)


@pytest.mark.parametrize(
    ("dirt", "condition", "figure"),
    [
        ("shopify", Condition("order_total", ">", "100"), {"sum": ["order_total"]}),
        ("shopify", Condition("order_total", ">", "100"), {"count": ["order_total"]}),
        ("shopify", Condition("city", "!=", "tokyo"), {"across": ["city"]}),
        ("wild quantity", Condition("qty", "!=", "1"), {"sum": ["qty", "total"]}),
        ("totals row", Condition("price", ">", "5"), {"count": ["item"], "across": ["order"]}),
    ],
)
def test_one_more_figure_never_changes_which_rows_are_used(road, dirt, condition, figure):
    shop = make_shop(0, {dirt, "odd groups", "blanks", "nan", "returns"})
    options = {"column": "price", "edges": [20], "no_guess": True, "where": [condition]}

    def rows_used(options):
        found = Case("report", shop, options).answer_by(road)
        if isinstance(found, Refusal):
            assert road.is_lazy and shop.on_first_line, found.message
            return None
        bands = {band: (cell["rows"], cell["amount"]) for band, cell in found["bands"].items()}
        return found["input"], bands

    assert rows_used(options | figure) == rows_used(options)
