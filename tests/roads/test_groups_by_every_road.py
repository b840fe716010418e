"""By every road, each group of `report --by` gets the reference's report of its rows."""

import os
from copy import copy
from random import Random

import pytest
from roads import answers, questions, reference
from roads.cases import Case, assert_right
from roads.roads import Refusal
from roads.shop import make_shop


def _figures(answer):
    return {key: value for key, value in answer.items() if key != "input"}


class GroupedCase(Case):
    """The reference reports on all the rows, and then on those of each group."""

    def right_answer(self, finds_totals=True):
        whole = super().right_answer(finds_totals)
        if isinstance(whole, Refusal):
            return whole
        reading, groups = reference.Reading(self.shop, self.options, finds_totals), {}
        for key, name in reading.names(self.options["by"]).items():
            own = copy(reading)
            own.rows, own.points = (
                [row for row in rows if reading.group_of(row) == key]
                for rows in (reading.rows, reading.points)
            )
            groups[name] = _figures(answers.plain(reference.report(own, self.shop.columns)))
        return whole | {"groups": groups}

    def answer_by(self, road):
        found = road.run(self.job, self.shop, self.options, self.saved)
        if isinstance(found, Refusal):
            return found
        groups = {name: _figures(answers.report(one)) for name, one in found["groups"].items()}
        return answers.plain(answers.report(found) | {"groups": groups})


@pytest.mark.parametrize("seed", range(int(os.environ.get("ROAD_SEEDS", 12))))
def test_a_road_gives_each_group_its_report(road, seed):
    shop, random = make_shop(f"report by {seed}"), Random(f"options report by {seed}")
    while True:
        options = questions.for_report(shop, random) | {"by": random.choice(["city", "item"])}
        try:
            (case := GroupedCase("report", shop, options)).right_answer()
            break
        except reference.Refused:  # one group alone would be refused, though the whole is not
            continue
    assert_right(road, case)
