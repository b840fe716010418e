"""The sentences of `growth` account for the change, whether or not chance could have made it."""

import pyarrow as pa
import pytest

import pricebands
from pricebands.analyses.growth.words import band_table, mover_table, summary_of, tables_of


def sold(then, now):
    """Compare two years, each a list of a product, its quantity and its price."""
    rows = [
        {"Date": f"{year}-03-01", "Product": name, "Qty": units, "Unit price": float(price)}
        for year, lines in ((2025, then), (2026, now))
        for name, units, price in lines
    ]
    return pricebands.growth(pa.Table.from_pylist(rows), then="2025", now="2026", edges=[50])


def test_every_effect_is_named_from_the_largest_without_being_a_finding():
    growth = sold(
        [("Mug", 9, 10), ("Sofa", 1, 900), ("Pen", 1, 30)],
        [("Mug", 6, 8), ("Sofa", 6, 900), ("Lamp", 1, 70)],
    )
    assert not growth.findings
    assert tables_of(growth)[0].lead[:6] == [
        "Revenue rose 441.0%, from 1,020 in 2025 to 5,518 in 2026.",
        "Sales shifted to dearer products, which added 4,272.",
        "Units sold of the same products rose 20.0%, which added 198.",
        "New products earned 40 more than the dropped ones had: 70 against 30.",
        "Prices of the same products fell 0.2% on average, which cost 12.",
        "These amounts are exact, but no large one is shown to be more than chance.",
    ]


def test_only_a_finding_is_said_to_be_more_than_chance():
    growth = sold([("Mug", 1, 10)] * 200, [("Mug", 1, 12)] * 200)
    said = "Chance alone is unlikely to explain these steps: Price."
    assert summary_of(growth).findings[-1] == said


@pytest.mark.parametrize(("units", "part", "tile"), [(11, 10, "+1,000.0%"), (12, None, "1 to 12")])
def test_growth_on_a_tiny_base_is_given_as_amounts(units, part, tile):
    growth = sold([("Mug", 1, 10)], [("Mug", units, 10)])
    summary = summary_of(growth)
    assert ["%" in sentence for sentence in tables_of(growth)[0].lead[:2]] == [bool(part)] * 2
    assert summary.totals[-1] == ("Units", tile)
    assert list(band_table(growth).rows[-1].cells[-2:]) == [part, part]


@pytest.mark.parametrize(("price", "shown"), [(49.996, "49.996"), (49.994, "49.99")])
def test_a_price_is_not_rounded_across_an_edge(price, shown):
    table = mover_table(sold([("Mug", 1, price)], [("Mug", 2, price)]))
    assert table.columns[2].text(table.rows[0].cells[2]) == shown
