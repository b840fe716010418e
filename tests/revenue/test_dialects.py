"""However a shop spells its export, the revenue is right or withheld, and mostly right."""

from functools import cache
from typing import NamedTuple

import pytest
from revenue.dialects import Export, generate

import pricebands

SEEDS = range(150)
every_seed = pytest.mark.parametrize("seed", SEEDS)


class Reading(NamedTuple):
    """An export and its report, which is None if the revenue was withheld."""

    export: Export
    report: dict | None

    @property
    def amount(self):
        return self.report["all"]["amount"] if self.report else None

    @property
    def is_right(self):
        return self.amount == pytest.approx(self.export.truth, abs=self.export.tolerance)

    def __str__(self):
        got = "withheld" if self.report is None else self.amount
        return f"{got} for a truth of {self.export.truth}, in {self.export.description}"


def read(export, folder):
    """Reports on an export with no options. A refusal withholds the revenue."""
    try:
        report = pricebands.report(export.write(folder)).to_dict()
    except pricebands.PriceBandsError:
        return Reading(export, None)
    return Reading(export, report if report["has_revenue"] else None)


@pytest.fixture(scope="module")
def reading_of(tmp_path_factory):
    """Gives a seed's reading, which is made once for all the tests."""
    folder = tmp_path_factory.mktemp("dialects")
    return cache(lambda seed: read(generate(seed), folder / str(seed)))


@every_seed
def test_revenue_is_right_or_withheld(reading_of, seed):
    reading = reading_of(seed)
    assert reading.report is None or reading.is_right, str(reading)


def test_nine_in_ten_are_right(reading_of):
    missed = [str(reading) for reading in map(reading_of, SEEDS) if not reading.is_right]
    assert len(missed) <= len(SEEDS) // 10, "\n".join([f"{len(missed)} missed:", *missed])


@every_seed
def test_the_steps_add_up_to_the_revenue(reading_of, seed):
    reading = reading_of(seed)
    if reading.report:
        steps = reading.report["revenue"]["steps"]
        assert all(step.keys() >= {"step", "column", "amount"} for step in steps)
        total = sum(step["amount"] for step in steps)
        assert total == pytest.approx(reading.amount, abs=0.005), f"{steps}: {reading}"


@every_seed
def test_the_order_of_rows_and_columns_changes_nothing(reading_of, seed, tmp_path):
    reading = reading_of(seed)
    shuffled = read(reading.export.shuffled(seed), tmp_path)
    assert shuffled.amount == pytest.approx(reading.amount, abs=0.005), str(reading)
