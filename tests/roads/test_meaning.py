"""With guessing on, every road finds a story's truth. So do `inspect`'s command and its layout.

Set STORY_SEEDS to try more files of each story.
"""

import os
import shlex
from dataclasses import replace
from decimal import Decimal
from itertools import cycle
from random import Random

import pytest
from roads import story_reference
from roads.questions import Condition
from roads.roads import FILES, FRAMES, Refusal, as_csv
from roads.stories import STORIES, make_story

import pricebands

SEEDS = range(int(os.environ.get("STORY_SEEDS", 1)))
EDGES = [9.5, 45]
CELL = "rows", "units", "amount", "sums", "means"
REPEATABLE = {"status", "across", "sum", "mean", "count", "role", "per_order", "less"}
FLAGS = {"no_guess", "reconcile"}
SALES = [name for name in STORIES if make_story(name, 0).kind == "sales"]
# Naming the order of a till's totals settles their revenue, so it does not stay as it is.
NUMBERED_SALES = [name for name in SALES if name != "till totals"]
CITIES = ["cork", "lyon"]


def in_turn(names):
    """Pair each story with one road, where all the pairs would take too long."""
    roads = cycle([*FILES, *FRAMES])
    return [("csv" if make_story(name, 0).is_shopify else next(roads), name) for name in names]


def near(answer):
    """Shares of an order's total and means are quotients, so they are allowed some rounding."""
    if isinstance(answer, dict):
        return {key: near(value) for key, value in answer.items()}
    if isinstance(answer, list):
        return [near(value) for value in answer]
    is_number = isinstance(answer, float | Decimal)
    return pytest.approx(float(answer), rel=0, abs=1e-6) if is_number else answer


def reported(road, story, options):
    found = road.run("report", story.shop, options | {"edges": EDGES})
    assert not isinstance(found, Refusal), found.message
    return found


def by_status(lines):
    return {(line["column"], line["value"]): [line["rows"], line["amount"]] for line in lines}


def books(report, story):
    """Give the figures that a group has too. Its steps must add up to its revenue."""
    steps = report["revenue"]["steps"] if report["revenue"] else []
    assert bool(steps) == story.has_revenue
    assert not steps or sum(step["amount"] for step in steps) == near(report["all"]["amount"])
    taken_off = {column for _, column, _ in story.taken_off}
    filled = (band for band in report["bands"] if band["rows"])
    return {
        "left_out": by_status(report["left_out"]),
        "kept": by_status(line for line in report["kept"] if line["column"] in story.statuses),
        "steps": {
            (step["step"], step["column"]): step["amount"]
            for step in steps
            if step["column"] in taken_off
        },
        "all": {key: report["all"][key] for key in CELL},
        "bands": {band["band"]: {key: band[key] for key in CELL} for band in filled},
    }


def figures(report, story):
    skipped = report["input"]["skipped"]
    return books(report, story) | {
        "kind": report["kind"],
        "has_revenue": report["has_revenue"],
        "used": report["input"]["used"],
        "not_sold": skipped["not_sold"],
        "superseded": skipped["superseded"],
    }


def options_in(text):
    words, options = iter(shlex.split(text)), {}
    for flag in words:
        key = {"--weight": "weights"}.get(flag, flag[2:].replace("-", "_"))
        value = True if key in FLAGS else next(words)
        options[key] = [*options.get(key, ()), value] if key in REPEATABLE else value
    return options


def in_cities(story, sum_per=None):
    """Groups and conditions cut through orders, unless those are to be added up."""
    keys = (line[sum_per] if sum_per else at for at, line in enumerate(story.lines))
    cities = (Random(key).choice(CITIES) for key in keys)
    lines = [line | {"city": city} for line, city in zip(story.lines, cities, strict=True)]
    return replace(story, lines=lines)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", STORIES)
def test_a_road_understands_a_story(road, name, seed):
    story = make_story(name, seed)
    if story.is_shopify and road.is_lazy:
        assert "path" in road.run("report", story.shop, story.options).message
        return
    found = reported(road, story, story.options)
    assert figures(found, story) == near(story_reference.report(story, EDGES))
    assert found["price_is"] == story.price_is


@pytest.mark.parametrize("name", ["line total by vote", "statuses", "snapshots of listings"])
def test_inspect_tells_how_a_road_reads_a_story(road, name):
    assert_inspected_truly(road, make_story(name, 0))


@pytest.mark.parametrize("road", ["csv"], indirect=True)
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", STORIES)
def test_the_command_of_inspect_gives_the_same_figures(road, name, seed):
    assert_inspected_truly(road, make_story(name, seed))


def assert_inspected_truly(road, story):
    found = reported(road, story, story.options)
    inspected = road.run("inspect", story.shop, story.options)
    for key in "kind", "price_is", "has_revenue", "columns", "input", "left_out", "kept", "revenue":
        assert inspected[key] == found[key]

    command = inspected["command"]
    assert_same(reported(road, story, options_in(command[command.index("--no-guess") :])), found)


def assert_same(outright, found):
    assert outright["columns"]["guessed"] == []
    for key in "kind", "has_revenue", "bands", "all", "across", "over_time", "input":
        assert outright[key] == found[key]
    for key in "left_out", "kept":
        assert outright[key] == found[key]
    if found["revenue"]:
        assert outright["revenue"]["steps"] == found["revenue"]["steps"]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("road", "name"), in_turn(STORIES), indirect=["road"])
def test_the_layout_of_inspect_gives_the_same_figures(road, name, seed, tmp_path):
    story, export, layout = make_story(name, seed), tmp_path / "first.csv", tmp_path / "shop.toml"
    export.write_bytes(as_csv(story.shop))
    layout.write_text(pricebands.inspect(export, **story.options).to_layout(), encoding="utf-8")
    outright = reported(road, story, {"layout": str(layout)})
    assert_same(outright, reported(road, story, story.options))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("road", "name"), in_turn(reversed(SALES)), indirect=["road"])
def test_a_group_has_the_figures_of_its_condition(road, name, seed):
    story = make_story(name, seed)
    story = in_cities(story, story.options.get("sum_per"))
    whole = reported(road, story, story.options | {"by": "city"})
    assert figures(whole, story)["all"] == near(story_reference.report(story, EDGES)["all"])
    assert_groups_add_up(whole)
    for city in CITIES:
        where = [Condition("city", "=", city)]
        alone = reported(road, story, story.options | {"where": where})
        assert figures(alone, story) == near(story_reference.report(story, EDGES, where))
        assert books(whole["groups"][city], story) == near(books(alone, story))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("road", "name"), in_turn(NUMBERED_SALES), indirect=["road"])
def test_bands_of_orders_leave_revenue_as_it_is(road, name, seed):
    story = make_story(name, seed)
    options = story.options | {"sum_per": story.order[0]}
    story = in_cities(story, options["sum_per"])
    whole = reported(road, story, options | {"by": "city"})
    found, right = figures(whole, story), story_reference.report(story, EDGES)
    for key in "all", "steps", "kept", "left_out":
        assert found[key] == near(right[key])
    assert_groups_add_up(whole)
    alone = reported(road, story, options | {"where": [Condition("city", "=", CITIES[0])]})
    assert books(whole["groups"][CITIES[0]], story) == near(books(alone, story))


def assert_groups_add_up(whole):
    for key in "rows", "units", "amount":
        parts = (group["all"][key] or 0 for group in whole["groups"].values())
        assert sum(parts) == near(whole["all"][key] or 0)


@pytest.mark.parametrize("name", ["no evidence", "doubtful discount", "till totals"])
def test_the_options_of_a_possible_reading_give_its_sum(road, name):
    story = make_story(name, 0)
    readings = reported(road, story, {})["readings"]
    assert len({reading["amount"] for reading in readings}) > 1
    for reading in readings:
        found = reported(road, story, options_in(reading["options"]))
        assert found["revenue"]["basis"] == "option"
        assert found["all"]["amount"] == near(reading["amount"])
