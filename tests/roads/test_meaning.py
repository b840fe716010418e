"""With guessing on, every road finds a story's truth, and `inspect`'s command finds it again.

Set STORY_SEEDS to try more files of each story.
"""

import os
import shlex
from decimal import Decimal

import pytest
from roads import story_reference
from roads.roads import Refusal
from roads.stories import STORIES, make_story

SEEDS = range(int(os.environ.get("STORY_SEEDS", 1)))
EDGES = [9.5, 45]
CELL = "rows", "units", "amount", "sums", "means"
REPEATABLE = {"status", "across", "sum", "mean", "count"}


def rounded(answer):
    """Shares of a Subtotal and means are quotients, so they are compared to six decimals."""
    if isinstance(answer, dict):
        return {key: rounded(value) for key, value in answer.items()}
    if isinstance(answer, list):
        return [rounded(value) for value in answer]
    return round(float(answer), 6) if isinstance(answer, float | Decimal) else answer


def figures(report):
    assert not isinstance(report, Refusal), report.message
    skipped = report["input"]["skipped"]
    filled = (band for band in report["bands"] if band["rows"])
    return {
        "kind": report["kind"],
        "used": report["input"]["used"],
        "not_sold": skipped["not_sold"],
        "superseded": skipped["superseded"],
        "left_out": {
            (line["column"], line["value"]): [line["rows"], line["amount"]]
            for line in report["left_out"]
        },
        "all": {key: report["all"][key] for key in CELL},
        "bands": {band["band"]: {key: band[key] for key in CELL} for band in filled},
    }


def options_in(command):
    words = shlex.split(command)
    words, options = words[words.index("--no-guess") + 1 :], {"no_guess": True}
    for flag, value in zip(words[::2], words[1::2], strict=True):
        key = {"--weight": "weights"}.get(flag, flag[2:].replace("-", "_"))
        options[key] = [*options.get(key, ()), value] if key in REPEATABLE else value
    return options


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", STORIES)
def test_a_road_understands_a_story(road, name, seed):
    story = make_story(name, seed)
    found = road.run("report", story.shop, story.options | {"edges": EDGES})
    if story.is_shopify and road.is_lazy:
        assert "path" in found.message
        return
    assert rounded(figures(found)) == rounded(story_reference.report(story, EDGES))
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
    found = road.run("report", story.shop, story.options | {"edges": EDGES})
    inspected = road.run("inspect", story.shop, story.options)
    for key in "kind", "price_is", "has_revenue", "columns", "input", "left_out":
        assert inspected[key] == found[key]

    outright = road.run("report", story.shop, options_in(inspected["command"]) | {"edges": EDGES})
    assert not isinstance(outright, Refusal), outright.message
    assert outright["columns"]["guessed"] == []
    for key in "kind", "bands", "all", "across", "over_time", "input", "left_out":
        assert outright[key] == found[key]
