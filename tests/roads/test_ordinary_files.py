"""Small files with a known answer give that answer, or a refusal, by every road."""

from decimal import Decimal
from types import SimpleNamespace
from unittest import mock

import pytest
from roads import roads
from roads.roads import Refusal


@pytest.fixture
def report(road):
    """Reports on rows under a header whose first column is the item and second the price."""

    def run(header, rows, **options):
        columns = dict(zip(("item", "price", "qty"), header, strict=False))
        lines = [dict(zip(columns, row, strict=True)) for row in rows]
        shop = SimpleNamespace(columns=columns, lines=lines)
        words = [word for key, name in options.items() for word in (f"--{key}", name)]
        with (
            mock.patch.object(roads, "arguments", lambda *_: ["--edges", "50", *words]),
            mock.patch.object(roads, "keywords", lambda *_: {"edges": [50], **options}),
        ):
            return road.run("report", shop, {})

    return run


ORDERS = [("Mug", 10, 2), ("Lamp", 20, 3), ("Pen", 5, 4), ("Desk", 100, 1)]


@pytest.mark.parametrize("footer", [("Total", 200, 10), ("Average", Decimal("33.75"), None)])
@pytest.mark.parametrize(("options", "amount"), [({}, 135), ({"qty": "Quantity"}, 200)])
def test_a_footer_is_skipped_whatever_is_asked(road, report, footer, options, amount):
    rows = ORDERS if road.is_lazy else [*ORDERS, footer]  # a lazy frame has no last row
    found = report(("Item", "price", "Quantity"), rows, **options)["all"]
    assert (found["rows"], found["amount"]) == (4, amount)


def test_a_return_that_is_negative_twice_is_netted_in_its_band(report):
    found = report(("Item", "price", "n"), [("a", 10, 1), ("b", 90, 2), ("b", -90, -1)], qty="n")
    assert [band["amount"] for band in found["bands"]] == [10, 90]


def test_a_header_must_fit_the_signs(report):
    rows = [("a", "€5"), ("b", "€70")]
    assert isinstance(report(("Item", "Price (JPY)"), rows), Refusal)
    assert report(("Item", "Price (EUR)"), rows)["all"]["amount"] == 75


def test_a_summed_column_is_in_one_currency(report):
    header = "Item", "price", "Profit"
    mixed = report(header, [("a", "$5", "$2"), ("b", "$70", "€3")], sum="Profit")
    assert "Profit" in mixed.message
    other = report(header, [("a", "$5", "€2"), ("b", "$70", "€3")], sum="Profit")
    assert other["all"]["sums"]["Profit"] == 5


def test_another_column_proves_the_mark(report):
    found = report(("Item", "price", "litres"), [("a", "1,799", "40,5"), ("b", "1,659", "12,25")])
    assert found["all"]["amount"] == pytest.approx(3.458)
    assert not found["notices"]


def test_a_mark_that_is_assumed_is_shown(report):
    found = report(("Item", "price"), [("a", "1,799"), ("b", "1,659")])
    assert found["all"]["amount"] == 3458
    assert "'1,799' in 'price' as 1799" in found["notices"][0]["message"].replace('"', "'")
