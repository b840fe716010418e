"""Two shops give the same comparison by every road, and each side has its report's figures."""

from contextlib import ExitStack

import pytest
from roads.roads import FrameRoad, as_arrow, as_csv
from roads.shop import make_shop

import pricebands

SAME = "band", "rows", "units", "amount"


def compared(road, shops, options, cli, file):
    if isinstance(road, FrameRoad):
        frames = [road._convert(as_arrow(shop)) for shop in shops]
        return pricebands.versus(frames, sides=["a", "b"], **options).to_dict()
    words = ["--sides", "a,b", *(["--no-guess"] if options["no_guess"] else [])]
    words += (word for column in options["column"] for word in ("-c", column))
    with ExitStack() as stack:
        first = stack.enter_context(road._input(shops[0]))
        return cli.json("versus", first, file(as_csv(shops[1]).decode(), "b.csv"), *words)


@pytest.mark.parametrize("no_guess", [False, True])
@pytest.mark.parametrize("dirt", [set(), {"returns", "blanks"}, {"odd groups", "nan"}])
def test_a_road_gives_the_same_comparison(road, dirt, no_guess, cli, file):
    shops = [make_shop(seed, dirt) for seed in (0, 1)]
    options = {"column": [shop.columns["price"] for shop in shops], "no_guess": no_guess}
    found = compared(road, shops, options, cli, file)
    usual = pricebands.versus([as_arrow(shop) for shop in shops], **options).to_dict()
    assert (found["edges"], found["measure"]) == (usual["edges"], usual["measure"])
    for side, other, shop in zip(found["sides"], usual["sides"], shops, strict=True):
        assert side["median"] == other["median"]
        assert [band["share"] for band in side["bands"]] == [one["share"] for one in other["bands"]]
        own = options | {"column": shop.columns["price"], "scale": "log"}
        alone = pricebands.report(as_arrow(shop), edges=found["edges"], **own).to_dict()
        cells = [
            [[band[key] for key in SAME] for band in one["bands"] if band["rows"]]
            for one in (side, alone)
        ]
        assert cells[0] == cells[1]


def by_city(command, road, shop, cli):
    price, city = shop.columns["price"], shop.columns["city"]
    options = {"column": price, "by": city, "edges": [10, 50]}
    usual = getattr(pricebands, command)(as_arrow(shop), **options).to_dict()
    if isinstance(road, FrameRoad):
        frame = road._convert(as_arrow(shop))
        return getattr(pricebands, command)(frame, **options).to_dict(), usual
    with road._input(shop) as path:
        return cli.json(command, path, "-c", price, "--by", city, "--edges", "10,50"), usual


@pytest.mark.parametrize("dirt", [set(), {"returns", "blanks"}])
def test_a_road_gives_the_same_sides_of_one_file(road, dirt, cli):
    found, usual = by_city("versus", road, make_shop(0, dirt), cli)
    assert found["rows_in_no_side"] == usual["rows_in_no_side"]
    for side, other in zip(found["sides"], usual["sides"], strict=True):
        for key in "name", "median", "lowest", "commonest", "highest", "all", "bands":
            assert side[key] == other[key]


def test_a_road_gives_the_same_best_sellers(road, cli):
    found, usual = (
        [band["best_seller"] for one in (whole, *whole["groups"].values()) for band in one["bands"]]
        for whole in by_city("report", road, make_shop(0, {"returns", "blanks"}), cli)
    )
    assert found == usual and any(found)
