"""The same rows give the same firmness by every road, and in any order."""

import pytest
from roads.questions import keywords
from roads.roads import as_arrow
from roads.shop import make_shop

import pricebands


def firmness_in(document):
    fits = {"": document, **document.get("groups", {})}
    return {name: fit["details"]["firmness"] for name, fit in fits.items()}


@pytest.mark.parametrize(
    "reading",
    [
        {"column": "price", "weights": "qty", "by": "city"},
        {"column": "total", "sum_per": "order"},
    ],
)
def test_a_road_gives_the_firmness_of_the_rows_in_reverse(road, reading):
    shop, options = make_shop(0, set()), reading | {"k": 3, "firmness": True}
    rows = as_arrow(shop)
    backwards = rows.take(list(reversed(range(len(rows)))))
    right = pricebands.jenks(backwards, **keywords(shop, options)).to_dict()
    assert firmness_in(road.run("fit", shop, options)) == firmness_in(right)
