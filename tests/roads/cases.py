"""A case is one job on one shop with random options. Every road must answer it alike."""

from dataclasses import dataclass
from functools import cache
from random import Random

from roads import answers, questions, reference
from roads.reference import Reading, Refused
from roads.roads import Refusal, as_arrow
from roads.shop import Shop, make_shop

import pricebands

JOBS = "fit", "label", "check", "report"
DESCRIBING = {"where", "by", "across", "count", "date"}


@dataclass(frozen=True)
class Case:
    """A case knows its right answer, and asks a road for its own."""

    job: str
    shop: Shop
    options: dict
    fitted: dict | None = None  # the options behind the saved bands, for label and check
    saved: "pricebands.Bands | None" = None

    def __str__(self):
        return f"{self.job} {self.options}, fitted {self.fitted}, on {sorted(self.shop.dirt)}"

    def in_force(self):
        """This gives the options together with those that the band file brings."""
        if self.fitted is None:
            return self.options
        options = self.fitted | self.options
        if self.job == "label" and "sum_per" not in options:
            options.pop("weights", None)
        if self.job == "check" and not options["where"]:
            options["where"] = [one for one in self.fitted["where"] if one.role != "date"]
        return options

    def right_answer(self, finds_totals=True):
        currency = self.fitted and Reading(self.shop, self.fitted).currency
        try:
            reading = Reading(self.shop, self.in_force(), finds_totals, currency)
            answer = {
                "fit": lambda: reference.fit(reading),
                "label": lambda: reference.label(reading, self.shop, self.saved.to_dict()),
                "check": lambda: reference.check(reading, self.saved.to_dict()),
                "report": lambda: reference.report(reading, self.shop.columns),
            }[self.job]()
        except Refused as cause:
            return Refusal(str(cause))
        return answers.plain(answer)

    def answer_by(self, road):
        found = road.run(self.job, self.shop, self.options, self.saved)
        if isinstance(found, Refusal):
            return found
        return answers.plain(getattr(answers, self.job)(found))


def saved_bands(shop, random, **fixed):
    """This draws options until some have an answer, and gives them with their bands."""
    while True:
        options = questions.for_fit(shop, random) | fixed
        if not isinstance(Case("fit", shop, options).right_answer(), Refusal):
            break
    # The totals row is left off, so that these bands do not rest on finding it.
    orders = as_arrow(shop).slice(0, len(shop.lines) - ("totals row" in shop.dirt))
    method = pricebands.fixed if "edges" in options else pricebands.jenks
    return options, method(orders, **questions.keywords(shop, options))


@cache
def make_case(job, seed):
    shop, random = make_shop(f"{job} {seed}"), Random(f"options {job} {seed}")
    if job in ("label", "check"):
        fitted, saved = saved_bands(shop, random)
        return Case(job, shop, questions.for_saved_bands(shop, random, fitted), fitted, saved)
    return Case(job, shop, getattr(questions, f"for_{job}")(shop, random))


def assert_right(road, case):
    """A lazy frame has no order of rows, so it finds no totals and no first lines."""
    right, found = case.right_answer(finds_totals=not road.is_lazy), case.answer_by(road)
    if isinstance(right, Refusal):
        assert isinstance(found, Refusal), f"not refused, though {right.message}: {case}"
        return
    if road.is_lazy and case.shop.on_first_line:
        options, first = case.in_force(), case.shop.on_first_line
        wants_path = isinstance(found, Refusal) and "path" in found.message
        if first & questions.roles_in(options, DESCRIBING):
            assert wants_path, f"not told to pass the path: {case}"
        # An amount or a currency on the first line is right without filling it in.
        if wants_path and first & {"currency", *questions.roles_in(options, options.keys())}:
            return
    assert not isinstance(found, Refusal), f"refused with {found.message!r}: {case}"
    assert found == right, str(case)
